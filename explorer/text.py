"""The one definition of a word, a sentence and an id, and of text that is safe to encode."""

import hashlib
import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

import Stemmer

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
_HAN_RUN = re.compile(f"[{HAN}]+")
_WORD = re.compile(rf"[{HAN}]+|[^\W_{HAN}]+(?:\+\+|#(?!\w))?")
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:\+\+|#(?!\w))?")
_CYRILLIC = re.compile("[а-я]")
# Accents and invisible characters go; the breve stays on и, where it makes another letter.
_IGNORED = re.compile("[\u0300-\u0305\u0307-\u036f\u00ad\u200b-\u200d\u2060\ufeff]|(?<!и)\u0306")
# One class comes first because the search for it is fast, and the rest is possessive to stay linear in a row of dots.
_SENTENCE_END = re.compile(
    r"[。！？.!?…](?:(?<=[。！？])[。！？]*[”’」』）]*"
    r"|(?<![.!?…]{2})[.!?…]*+[\"'»”’)\]]*+(?=\s+[\"'«“(\[—–-]?\s?[^\W_a-zа-яё]))"
)
_ABBREVIATION = re.compile(
    r"(?<![\w'’])(?:[^\W\d_]|Mrs?|Ms|Dr|Prof|St|Mt|Ft|Jr|Sr|Gen|Col|Lt|Sgt|Capt|Rev|Gov|Sen|Rep|Hon|No|Fig|Vol|Bros"
    r"|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|vs|ca|cf|approx|гг|ул|им|см|См|рис|стр|ст|тыс|проф|акад|напр|англ|лат|пос|св|Дж)$"
)
_GAP = re.compile("[ \n]")
_QUOTE_REACH = 400
_stemmers = threading.local()
_CLAUSE = re.compile(r"\d{1,3}(?:(?:\.\d{1,3})+\.?|\.) +(?P<words>[\"«“]?[^\W\d][^.:;\n]{0,70})")


def stable_id(*parts: object, length: int = 16) -> str:
    """Hex digits that depend on the parts alone, so they are the same in every run and store."""
    joined = "\x1f".join(map(str, parts)).encode("utf-8", "surrogatepass")
    return hashlib.blake2b(joined, digest_size=16).hexdigest()[:length]


def fold(text: str) -> str:
    """The text without letter case, accents, stress marks or width; ё becomes е, and 臺灣 becomes 台湾."""
    if text.isascii():
        return text.lower()
    return simplified(unicodedata.normalize("NFC", _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())))


def simplified(text: str) -> str:
    """Traditional Chinese characters as simplified ones, one for one, so that offsets hold."""
    return text.translate(_simplifications()) if not text.isascii() and _HAN_RUN.search(text) else text


@cache
def _simplifications() -> dict[int, str]:
    from opencc import OpenCC

    # Each is converted alone, so that a word is the same in a question and in any sentence.
    characters = [chr(code) for code in range(0x3400, 0xA000)]
    pairs = zip(characters, OpenCC("t2s").convert(" ".join(characters)).split(" "), strict=True)
    return {ord(old): new for old, new in pairs if old != new and is_han(new)}


def words(text: str) -> list[str]:
    """Folded words, unstemmed. A run of Chinese characters is one word."""
    return _ASCII_WORD.findall(text.lower()) if text.isascii() else _WORD.findall(fold(text))


def is_han(text: str) -> bool:
    """Whether it begins with a character of the script that has no spaces or letter case."""
    return "\u3400" <= text[:1] <= "\ufaff" and bool(_HAN_RUN.match(text))


def tokens(text: str) -> list[str]:
    """What the keyword index holds: stemmed words, and Chinese as overlapping pairs of characters."""
    return [token for word in words(text) for token in _word_tokens(word)]


def name_key(name: str) -> str:
    """The same for spellings of a name that differ in case, endings or punctuation."""
    return " ".join(tokens(name))


@lru_cache(maxsize=200_000)
def _word_tokens(word: str) -> tuple[str, ...]:
    if _HAN_RUN.match(word):
        return tuple(word[i : i + 2] for i in range(max(1, len(word) - 1)))
    # A stemmer holds state, so each thread has its own.
    if not hasattr(_stemmers, "russian"):
        _stemmers.english, _stemmers.russian = Stemmer.Stemmer("english"), Stemmer.Stemmer("russian")
    return ((_stemmers.russian if _CYRILLIC.search(word) else _stemmers.english).stemWord(word),)


def sentences(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int]]:
    """Offsets of the sentences in `text[start:end]`, without the space around them."""
    end = len(text) if end is None else end
    for stop in _SENTENCE_END.finditer(text, start, end):
        if stop.group() == "." and _ABBREVIATION.search(text, max(start, stop.start() - 8), stop.start()):
            continue
        yield trimmed(text, start, stop.end())
        start = stop.end()
    start, end = trimmed(text, start, end)
    if start < end:
        yield start, end


def sentence_around(text: str, start: int, end: int, low: int = 0, high: int | None = None) -> tuple[int, int]:
    """The sentence within `text[low:high]` that holds a span, cut where it runs on too far to quote."""
    high = len(text) if high is None else high
    if low < start - _QUOTE_REACH:
        gap = _GAP.search(text, start - _QUOTE_REACH, start)
        low = gap.end() if gap else start - _QUOTE_REACH
    if high > end + _QUOTE_REACH:
        high = last_gap(text, end, end + _QUOTE_REACH)
    first, last, reach = start, end, max(end, start + 1)
    for sentence_start, sentence_end in sentences(text, low, high):
        if sentence_end > start and sentence_start < reach:
            first, last = min(first, sentence_start), max(last, sentence_end)
        if sentence_end >= reach:
            break
    return first, last


def last_gap(text: str, start: int, end: int) -> int:
    """Where to cut `text[start:end]` so that no word or address is broken; `end` if it has no space."""
    gap = max(text.rfind(space, start, end + 1) for space in " \n")
    return end if gap < 0 else gap


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    while start < end and text[start].isspace():
        start += 1
    while end > start and text[end - 1].isspace():
        end -= 1
    return start, end


def shortened(text: str, longest: int) -> str:
    """One line of at most `longest` characters."""
    text = " ".join(text[: 4 * longest].split())
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def clause_title(text: str, start: int = 0) -> str:
    """The number and the opening words of a clause that begins here, such as "2.3 Launch timing"; else empty."""
    found = _CLAUSE.match(text, start)
    return shortened(found[0], 60) if found and not found["words"][0].islower() else ""


def estimate_tokens(text: str) -> int:
    """Roughly how many tokens a multilingual embedder makes of the text, erring high, with no tokenizer."""
    han = 0 if text.isascii() else sum(map(len, _HAN_RUN.findall(text)))
    return max(round(han * 0.9 + (len(text) - han) / 3.4), round(text.count(" ") * 1.3)) + 1


def well_formed(text: str) -> str:
    """JSON and damaged files can carry half of a surrogate pair, which no file, server or tokenizer takes."""
    return text.encode("utf-8", "replace").decode()


def typed(text: str) -> str:
    """Under a non-UTF-8 locale, an argument or a file's name in UTF-8 arrives as escaped bytes."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
