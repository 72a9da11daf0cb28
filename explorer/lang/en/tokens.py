"""A sentence as words with one tag letter each, so that rules can be regular expressions over the tags.

C capitalised   I initial     F capitalised function word   p name particle   D number    q quotation mark
n noun          j adjective   v verb     d past or participle   g gerund      r adverb    t determiner
b "be"          h auxiliary   m modal    ! negation             i preposition s "'s"      a "and" or "or"
R pronoun       H possessive  w relative x conjunction          , ( ) themselves          ; a break   . the rest
"""

import re
from functools import lru_cache
from itertools import accumulate
from operator import sub

from explorer.lang.en.lexicon import lexicon
from explorer.lang.en.vocabulary import LEGAL_FORMS, MODERN_NOUNS, NOUNS
from explorer.lang.found import Sentence
from explorer.lang.word_lists import by_word, listed

_TOKEN = re.compile(
    r"\s*+(?:[a-z]++(?=[ ,])|,|[A-Z][a-z]++(?=[ ,])|(?:[A-Z]\.){2,}|[A-Z]\.(?= ?[A-Z])|Ph\.D\.|S\.p\.A\.|S\.r\.l\."
    r"|[A-Z]/[A-Z]\b|\d+(?:[.,]\d+)+|['’](?:s|ll|d|ve)\b|(?!They)[A-Z][a-z]{3,}(?=['’](?:ll|d|ve)\b)|\.NET\b"
    r"|(?:St|Mt|Ft|Dr|Mrs?|Ms|Prof|Jr|Sr|Gen|Col|Lt|Sgt|Capt|Rev|Gov|Sen|Rep|Co|Bros|Jan|Feb|Aug|Sept|Oct|Nov|Dec)\."
    r"|\w+(?:(?:-(?!(?:based|born|led|owned|backed|listed|made|run|speaking|language|style|era|like|winning)\b)"
    r"|&|['’](?!s\b)|\.(?=(?:js|com|io|org|net)\b))\w+)*(?:\+\+|#)?|\S)"
)
_CLOSED = by_word(
    t="the a an this these those each every any some all both another either",
    b="is are was were be been being am became become becomes remains remained",
    h="has have had having do does did 've",
    m="""will would may might can could shall should must cannot won't wouldn't can't couldn't shouldn't mustn't
    mightn't needn't shan't 'll 'd""",
    i="""of in on at by for from with to into as about after before between during through under over near since until
    against among within without across along around behind beside outside inside per via upon towards toward onto
    despite throughout alongside like unlike including above below beyond off up out down""",
    a="and or but nor &",
    R="he she it they him them we i you me us there here nobody someone everyone nothing something everything what",
    H="his her its their our my your",
    w="who which that whom whose",
    x="if whether unless because although though while when where whereas why how so than whenever once",
    p="de del della der den di da dos das du la le van von bin ibn al el y ter zu des af",
    r="""also then now still later however already currently today yesterday first please just even only yes thus too
    hi hello hey""",
    D="one two three four five six seven eight nine ten eleven twelve twenty hundred thousand million billion % $ € £",
    s="'s",
    q='" “ ” « »',
)
_CLOSED |= by_word(
    **{
        "!": "not never no neither isn't aren't wasn't weren't doesn't don't didn't hasn't haven't hadn't ain't",
        ",": ",",
        "(": "( [",
        ")": ") ]",
        ";": "; : — – - | • ! ?",
    }
)
_CLOSED |= {
    f"{pronoun}'{verb}": "R"
    for pronoun in listed("i you he she it we they who what there")
    for verb in listed("m re ve ll d")
}
_NAMES_IN_CAPITALS = frozenset(("US", "IT", "WHO"))
_ENDINGS = (
    (("ly",), "r"),
    (("ing",), "g"),
    (("ed",), "d"),
    (("ous", "ful", "less", "able", "ible", "ive", "ical", "ional"), "j"),
)
_PLAIN_ENDINGS = ("ally", "ously", "ingly", "edly", "tion", "tions", "ment", "ments", "ness", "izing", "ating", "ized")


class Line:
    """A sentence's words, with their offsets in it and their tags."""

    __slots__ = ("ends", "sentence", "starts", "tags", "words")

    def __init__(self, sentence: Sentence) -> None:
        pieces = _TOKEN.findall(sentence.text.rstrip())
        self.sentence = sentence
        self.words: list[str] = list(map(str.lstrip, pieces))
        self.ends: list[int] = list(accumulate(map(len, pieces)))
        self.starts: list[int] = list(map(sub, self.ends, map(len, self.words)))
        self.tags = "".join(map(tag_of, self.words))

    def text(self, first: int, end: int) -> str:
        return self.sentence.text[self.starts[first] : self.ends[end - 1]]

    def offsets(self, first: int, end: int) -> tuple[int, int]:
        return self.sentence.start + self.starts[first], self.sentence.start + self.ends[end - 1]

    def word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""


@lru_cache(maxsize=200_000)
def tag_of(word: str) -> str:
    lower = word.lower().replace("’", "'")
    closed = _CLOSED.get(lower)
    if word[0].isdigit():
        is_coined = word[-1].isupper() or (len(word) > 4 and word[1].isupper())  # 3M, 1Life
        return "C" if is_coined and len(word) > 1 and word.isalnum() and word[1].isalpha() else "D"
    if word in LEGAL_FORMS:
        return "C"
    if word.lower() != word:
        if len(word) == 2 and word[1] == ".":
            return "I"
        is_name = not closed or closed in "pD" or word in _NAMES_IN_CAPITALS or word in ("May", "Will")
        return "C" if is_name else "F"
    if closed or not word[0].isalpha():
        return closed or "."
    if word in MODERN_NOUNS or (word in NOUNS and word not in ("general", "single", "musical")):
        return "n"
    words = lexicon().words
    tail = word.rpartition("-")[2]
    tag = words.get(word) or words.get(tail) or next((tag for ends, tag in _ENDINGS if word.endswith(ends)), "n")
    return "j" if tail != word and tag != "n" and not word.startswith(("co-", "re-")) else tag


@lru_cache(maxsize=100_000)
def is_common(word: str) -> bool:
    """Whether the word is an everyday one when written in lower case."""
    lower = word.lower()
    words = lexicon().words
    if lower in words or lower.endswith(_PLAIN_ENDINGS) or (lower in _CLOSED and _CLOSED[lower] != "p"):
        return True
    if lower.removesuffix("s") in MODERN_NOUNS:
        return True
    if "-" in lower:
        return all(part in ("co", "re", "non", "pre") or is_common(part) for part in lower.split("-") if part)
    return len(lower) > 5 and lower[-1] == "s" and lower[:-1] in words and word not in lexicon().surnames


def is_plain(word: str) -> bool:
    """An everyday word that is not also a usual name."""
    return is_common(word) and word not in lexicon().given_names and word not in lexicon().places


def singular(noun: str) -> str:
    if noun[-1:] != "s" or noun.endswith(("ss", "us", "is", "ics", "news", "series", "species")):
        return noun
    if noun.endswith("ies") and noun[:-1] not in lexicon().words:
        return noun[:-3] + "y"
    return noun[:-2] if noun.endswith(("sses", "xes", "ches", "shes")) and noun != "caches" else noun[:-1]
