"""A document as lines that can be cut, joined and reordered with their markup, and the way back to a document."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from explorer.model.checklist import Fields
from explorer.model.parsed import Block, BlockKind, Mark, Parsed
from explorer.text import trimmed


class Case(NamedTuple):
    """What is known of a test besides its place. One that was a heading ends the sections of that `rank`."""

    name: str
    fields: Fields = ()
    rank: int = 0


class Line(NamedTuple):
    """A block or a cell. `origin` is its offset in the document; `marks` and `cells` count from its own start."""

    text: str
    kind: BlockKind = "paragraph"
    level: int = 0
    origin: int = 0
    marks: tuple[Mark, ...] = ()
    cells: tuple[tuple[int, int], ...] = ()
    hidden: bool = False
    case: Case | None = None
    is_detail: bool = False
    """Whether it belongs to the test before it."""

    @property
    def is_strong(self) -> bool:
        return any(mark.kind == "strong" and mark.end - mark.start >= len(self.text) - 1 for mark in self.marks)

    @property
    def is_aside(self) -> bool:
        """Hidden and struck text is kept as it is, and is neither a test nor a field."""
        return self.hidden or self.kind == "struck"

    def part(self, start: int, end: int | None = None) -> "Line":
        start, end = trimmed(self.text, start, len(self.text) if end is None else end)
        marks = (m._replace(start=max(m.start, start) - start, end=min(m.end, end) - start) for m in self.marks)
        return Line(self.text[start:end], origin=self.origin + start, marks=tuple(m for m in marks if m.start < m.end))

    def split(self) -> list["Line"]:
        return [self.part(*cell) for cell in self.cells]

    def made(self, kind: BlockKind, level: int = 0) -> "Line":
        return self._replace(kind=kind, level=level, cells=())

    def as_detail(self) -> "Line":
        return (self.made("paragraph") if self.kind in ("heading", "item") else self)._replace(is_detail=True)


def joined(parts: Iterable[Line | str]) -> Line:
    text, marks, origin = "", list[Mark](), 0
    for part in parts:
        if isinstance(part, Line):
            marks += _shifted(part.marks, len(text))
            origin = max(origin, part.origin)
        text += part if isinstance(part, str) else part.text
    return Line(text, origin=origin, marks=tuple(marks))


def with_tags(line: Line, tags: Iterable[str]) -> Line:
    return joined([line, *(f" #{'-'.join(tag.split())}" for tag in dict.fromkeys(tags))])


def lines_of(parsed: Parsed) -> list[Line]:
    starts, lines = [mark.start for mark in parsed.marks], []
    for block in parsed.blocks:
        marks = _shifted(parsed.marks[bisect_left(starts, block.start) : bisect_left(starts, block.end)], -block.start)
        cells = tuple((start - block.start, end - block.start) for start, end in block.cells)
        text = parsed.text[block.start : block.end]
        lines.append(Line(text, block.kind, block.level, block.start, marks, cells, block.hidden))
    return lines


def document_of(lines: Sequence[Line], parsed: Parsed) -> Parsed:
    """A block for each line. The text stays as it was unless lines were rewritten."""
    if [(line.origin, line.text) for line in lines] == [(b.start, parsed.text[b.start : b.end]) for b in parsed.blocks]:
        return replace(parsed, blocks=tuple(_block(line, line.origin) for line in lines))
    text = "\n".join(line.text for line in lines)
    starts = list(accumulate((len(line.text) + 1 for line in lines), initial=0))
    reached = list(accumulate((line.origin for line in lines), max))
    marks = (mark for line, start in zip(lines, starts, strict=False) for mark in _shifted(line.marks, start))
    return replace(
        parsed,
        text=text,
        blocks=tuple(map(_block, lines, starts)),
        marks=tuple(marks),
        page_starts=tuple(min(starts[bisect_left(reached, page)], len(text)) for page in parsed.page_starts),
    )


def _block(line: Line, start: int) -> Block:
    cells = tuple((start + first, start + last) for first, last in line.cells)
    return Block(line.kind, start, start + len(line.text), line.level, cells, line.hidden)


def _shifted(marks: Iterable[Mark], by: int) -> tuple[Mark, ...]:
    return tuple(mark._replace(start=mark.start + by, end=mark.end + by) for mark in marks)
