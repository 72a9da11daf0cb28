"""The one definition of a word and an id, and of text that is safe to encode."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from functools import cache

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
_HAN_RUN = re.compile(f"[{HAN}]+")
_WORD = re.compile(rf"[{HAN}]+|[^\W_{HAN}]+(?:\+\+|#(?!\w))?")
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:\+\+|#(?!\w))?")
# Accents and invisible characters go; the breve stays on и, where it makes another letter.
_IGNORED = re.compile("[\u0300-\u0305\u0307-\u036f\u00ad\u200b-\u200d\u2060\ufeff]|(?<!\u0438)\u0306")
_STRETCH = re.compile(r".{1,100000}\S*", re.DOTALL)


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


def any_spacing(text: str) -> str:
    """A pattern for these very words, however they are spaced or broken into lines."""
    return r"\s+".join(map(re.escape, text.split()))


def stretches(text: str) -> Iterator[str]:
    """A long text in parts that break no word. A list of all its words would take ten times its own memory."""
    return (found[0] for found in _STRETCH.finditer(text))


def is_han(text: str) -> bool:
    """Whether it begins with a character of the script that has no spaces or letter case."""
    return "\u3400" <= text[:1] <= "\ufaff" and bool(_HAN_RUN.match(text))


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
