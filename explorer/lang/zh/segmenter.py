"""Cuts Chinese text into words by jieba's dictionary, weighing the dictionary's words against unlisted names.

Only the dictionary file is used: jieba's own tagger takes seconds to load and keeps a cache in a shared folder.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from math import log
from pathlib import Path
from typing import NamedTuple

from explorer.lang.zh import vocabulary as v
from explorer.text import HAN

NATIVE_NAME, FOREIGN_NAME, LATIN, OTHER = "person", "foreign", "latin", "x"

_LATIN_WORD = r"[A-Za-zÀ-ÖØ-öø-ɏ][A-Za-z0-9À-ÖØ-öø-ɏ]*(?:[-.&'][A-Za-z0-9]+)*(?:\+\+|#)?"
_PIECE = re.compile(
    rf"(?P<han>[{HAN}]+)|(?P<latin>(?![a-z]+\b){_LATIN_WORD}(?: (?:of |de |& )?(?=[A-Z]){_LATIN_WORD}){{0,7}})"
    r"|[a-z]+|\d+|."
)
_LONGEST = 12
# How likely a word is to be an unlisted name of each shape, as logarithms.
_ONE_GIVEN, _TWO_GIVEN, _FOREIGN = -7.0, -5.0, -6.0
_UNKNOWN = -19.0
_OWN_COUNT = "300"
_KINDS_OF_FIRM = ("银行", "公司", "集团")
"""The dictionary has compounds such as 银行行长, which would take the end off a name."""
_BEFORE_A_VERB = "曾现原历时兼"
"""After one of these, 任 is "to hold a post" and no surname."""


class Word(NamedTuple):
    start: int
    end: int
    text: str
    tag: str
    """The dictionary's part of speech, or one of this module's constants."""


class Dictionary:
    def __init__(self) -> None:
        fields = Path(str(distribution("jieba").locate_file("jieba/dict.txt"))).read_text(encoding="utf-8").split()
        # The rules look for whole words, so the names that they know must be words here.
        own = {"ns": v.PLACES, "nt": v.ORGANIZATIONS, "n": v.LEGAL_FORMS}
        fields[:0] = [field for tag, words in own.items() for word in words for field in (word, _OWN_COUNT, tag)]
        words, tags = fields[0::3], fields[2::3]
        self._rows = dict(zip(words, range(len(words)), strict=True))
        self._counts, self._tags = fields[1::3], tags
        self._total = log(sum(map(int, self._counts)))
        self.beginnings = {word[:3] for word in words if len(word) > 3}
        names = [word for word, tag in zip(words, tags, strict=True) if tag[:2] == "nr"]
        native = [name for name in names if len(name) == 3 and name[0] in v.SURNAMES]
        self.surnames = _shares("".join(name[0] for name in native))
        self.given = _shares("".join(name[1:] for name in native), v.NEVER_IN_NAMES)
        self.foreign = _shares("".join(name for name in names if v.FOREIGN.issuperset(name)) + "".join(v.FOREIGN))

    def entry(self, word: str) -> tuple[float, str] | None:
        row = self._rows.get(word)
        return None if row is None else (log(int(self._counts[row])) - self._total, self._tags[row])

    def __contains__(self, word: str) -> bool:
        return word in self._rows


def _shares(characters: str, barred: frozenset[str] = frozenset()) -> dict[str, float]:
    return {char: log(count / len(characters)) for char, count in Counter(characters).items() if char not in barred}


@cache
def dictionary() -> Dictionary:
    return Dictionary()


def words_of(text: str) -> list[Word]:
    words: list[Word] = []
    for piece in _PIECE.finditer(text):
        if piece.lastgroup == "han":
            words.extend(_likeliest(piece.group(), piece.start()))
        else:
            tag = (
                LATIN if piece.lastgroup and not piece.group().islower() else "m" if piece.group().isdigit() else OTHER
            )
            words.append(Word(*piece.span(), piece.group(), tag))
    return words


def _likeliest(run: str, offset: int) -> Iterator[Word]:
    best = [(0.0, 0, "")] * (len(run) + 1)
    for start in range(len(run) - 1, -1, -1):
        best[start] = max((score + best[end][0], end, tag) for end, score, tag in _readings(run, start))
    start = 0
    while start < len(run):
        _, end, tag = best[start]
        yield Word(offset + start, offset + end, run[start:end], tag)
        start = end


def _readings(run: str, start: int) -> Iterator[tuple[int, float, str]]:
    known = dictionary()
    yield start + 1, *(known.entry(run[start]) or (_UNKNOWN, "zg"))
    longest = _LONGEST if run[start : start + 3] in known.beginnings else 3
    for end in range(start + 2, min(len(run), start + longest) + 1):
        ends_a_name = end - start > 3 and run.startswith(_KINDS_OF_FIRM, start)
        if not ends_a_name and (entry := known.entry(run[start:end])):
            yield end, *entry
    is_double = run[start : start + 2] in v.DOUBLE_SURNAMES
    is_verb = run[start] == "任" and start > 0 and run[start - 1] in _BEFORE_A_VERB
    if is_double or (run[start] in known.surnames and not is_verb and run[start : start + 2] != "曾任"):
        score, given = (-1.0, start + 2) if is_double else (known.surnames[run[start]], start + 1)
        for end, prior in ((given + 1, _ONE_GIVEN), (given + 2, _TWO_GIVEN)):
            if end > len(run) or run[end - 1] not in known.given:
                break
            score += known.given[run[end - 1]]
            if run[start:end] not in known:
                yield end, prior + score, NATIVE_NAME
    score = _FOREIGN
    for end in range(start + 1, min(len(run), start + _LONGEST) + 1):
        if run[end - 1] not in known.foreign:
            break
        score += known.foreign[run[end - 1]] + 0.7
        if end - start > 1 and run[start:end] not in known:
            yield end, score - 2 * (end - start == 2), FOREIGN_NAME
