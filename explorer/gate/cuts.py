"""What is cut out of one document."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace

from explorer.gate.redaction import BLOT, Span, blotted, merged
from explorer.lang.sentences import sentence_around
from explorer.model.evidence import Passage
from explorer.text import fold

OMISSION = "[…]"
_EDGE = re.compile(f"[\n{BLOT}]")
_SENTENCE_REACH = 800


@dataclass(frozen=True, slots=True)
class Cuts:
    """`gaps` are the spans that stay here. `blots` are names inside the rest. Each is in order, with no overlaps."""

    gaps: list[Span]
    blots: list[Span]
    withheld_lines: frozenset[str] = frozenset()
    """Folded lines that stand in the gaps alone. A title or a heading may repeat one."""

    @classmethod
    def of(cls, text: str, gaps: Iterable[Span], blots: Iterable[Span] = ()) -> "Cuts":
        gaps = merged(gaps)
        lines = {fold(line) for start, end in gaps for line in text[start:end].splitlines()}
        if lines:
            lines.difference_update(fold(blotted(text, gaps)).splitlines())
        return cls(gaps, merged(blots), frozenset(lines))

    def allows(self, start: int, end: int) -> bool:
        return not _overlapping(self.gaps, start, end)

    def withholds_line(self, line: str) -> bool:
        """Also if it is the opening of one, as a long heading is kept."""
        opening = fold(line).rstrip("…")
        return opening in self.withheld_lines or (
            line.endswith("…") and any(each.startswith(opening) for each in self.withheld_lines)
        )

    def cleared(self, text: str, start: int) -> str:
        """A stretch of the document that begins at `start`, with all that stays here blotted."""
        end = start + len(text)
        spans = _overlapping(self.gaps, start, end) + _overlapping(self.blots, start, end)
        return blotted(text, ((max(first, start) - start, min(last, end) - start) for first, last in spans))

    def passage(self, passage: Passage) -> Passage | None:
        text = self.cleared(passage.text, passage.start)
        if text == passage.text:
            return passage
        if not (rest := text.strip(BLOT + " \n")):
            return None
        start = passage.start + text.index(rest)
        return replace(passage, text=rest, start=start, end=start + len(rest))


UNCUT = Cuts([], [])


class Abridged:
    """The `kept` spans of a text, with a mark for each omission, and the way from old offsets to new."""

    def __init__(self, text: str, kept: Iterable[Span]) -> None:
        pieces: list[str] = []
        self._starts: list[int] = []
        self._shifts: list[int] = []
        done = size = 0
        for start, end in [*merged(kept), (len(text), len(text))]:
            omitted = text[done:start]
            between = f" {OMISSION} " if omitted.strip() else omitted
            pieces += [between, text[start:end]]
            self._starts.append(start)
            self._shifts.append(size + len(between) - start)
            done, size = end, size + len(between) + end - start
        self.text = "".join(pieces)

    def span(self, start: int, end: int) -> Span:
        shift = self._shifts[max(0, bisect_right(self._starts, start) - 1)]
        return start + shift, end + shift


def cleared_sentence(text: str, start: int, end: int) -> Span:
    """The sentence around a span of a blotted text. It stays in its paragraph or row, and out of what is withheld."""
    nearest = max(0, start - _SENTENCE_REACH)
    low = max(nearest, *(text.rfind(edge, nearest, start) + 1 for edge in ("\n", BLOT)))
    edge = _EDGE.search(text, end, end + _SENTENCE_REACH)
    return sentence_around(text, start, end, low, edge.start() if edge else None)


def rest_of(span: Span, gaps: list[Span]) -> list[Span]:
    """What the gaps, which are in order, leave of a span."""
    (start, end), rest = span, []
    for first, last in _overlapping(gaps, start, end):
        rest.append((start, first))
        start = last
    return merged([*rest, (start, end)])


def _overlapping(spans: list[Span], start: int, end: int) -> list[Span]:
    first = bisect_right(spans, start, key=lambda span: span[1])
    return spans[first : bisect_right(spans, end - 1, first, key=lambda span: span[0])]
