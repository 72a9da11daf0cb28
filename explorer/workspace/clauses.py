"""The clauses of a contract or a law, which are mostly paragraphs with a number or a caption, and not headings."""

import re
from typing import NamedTuple

from explorer.lang import ANY
from explorer.model.parsed import CELL_SEPARATOR
from explorer.text import shortened, words

_NUMBER = re.compile(r"(?P<number>\d{1,3}(?:(?:\.\d{1,3})+\.?|\.))(?P<gap> *)(?P<quote>[\"«“]?)(?=[^\W\d])")
_OPENING = re.compile(r"(?P<words>(?>(?:\b\w\.){2,}|[^.:。：]){1,100})(?P<end>[.:。：]|$)")
_TERM = re.compile(r"[^\"»”\n]{1,60}[\"»”]")
_FEW_WORDS, _FEW_LETTERS, _SHORTEST_CAPTION, _SHORTEST_LAST_WORD = 4, 40, 4, 3
_REACH = 8_000


class Clause(NamedTuple):
    """`opening` is its caption, or the term that it defines, or else just its first words."""

    number: str
    opening: str
    is_captioned: bool = False
    defines: bool = False

    @property
    def title(self) -> str:
        return shortened(f"{self.number} {self.opening}", 80)

    @property
    def depth(self) -> int:
        return 1 + self.number.rstrip(".").count(".")

    def holds(self, inner: "Clause") -> bool:
        return not self.number or inner.number.startswith(self.number.rstrip(".") + ".")


def clause_from(text: str, start: int) -> Clause | None:
    """The one whose line begins here: "2.3 Launch timing. Each…", or with no number "GOVERNING LAW. This…"."""
    numbered = _NUMBER.match(text, start)
    first = numbered.end() if numbered else start
    line = text[first : first + 120].partition("\n")[0]
    opening = _OPENING.match(line)
    if CELL_SEPARATOR in line:
        return None
    if not numbered:
        is_caption = opening and opening["end"] == "." and _is_in_capitals(opening["words"])
        return Clause("", opening["words"], is_captioned=True) if opening and is_caption else None
    if numbered["quote"] and (term := _TERM.match(line)):
        return Clause(numbered["number"], numbered["quote"] + term[0], defines=True)
    if line[0].islower() or not (numbered["gap"] or line[0].isupper()):
        return None
    if opening and _is_caption(opening["words"], opening["end"]):
        return Clause(numbered["number"], opening["words"], is_captioned=True)
    return Clause(numbered["number"], line)


def clause_around(text: str, offset: int, heading: str = "") -> str:
    """Where a place stands below its `heading`: "8.2 Breach", or "8.2.1 · Breach" if 8.2.1 has no caption itself."""
    start, inner = offset + 1, None
    while start > max(0, offset - _REACH):
        start = text.rfind("\n", 0, start - 1) + 1
        if heading and text.startswith(heading, start):
            break
        if not (clause := clause_from(text, start)):
            continue
        if not inner and (clause.is_captioned or clause.defines):
            return clause.title
        if inner and clause.is_captioned and clause.holds(inner):
            return f"{inner.number} · {clause.opening}"
        inner = inner or clause
    return " · ".join(filter(None, (inner.number, heading))) if inner else ""


def _is_caption(opening: str, end: str) -> bool:
    """A short phrase, a line that is no sentence, or words in title case."""
    parts = opening.split()
    is_short = len(parts) <= _FEW_WORDS and len(opening) <= _FEW_LETTERS and end != "。"
    is_titled = len(parts) > 1 and all(not word[0].islower() for word in parts if len(word) > _FEW_WORDS)
    return is_short or is_titled or not (end or opening.endswith((",", ";", "；")))


def _is_in_capitals(opening: str) -> bool:
    """A firm or a person who signs is written in capitals too, and has its full stop after "INC" or an initial."""
    last = words(opening)[-1:]
    is_name = not last or len(last[0]) < _SHORTEST_LAST_WORD or last[0] in ANY.names.legal_forms
    return opening.isupper() and opening[0].isalpha() and len(opening) >= _SHORTEST_CAPTION and not is_name
