"""Assembles readable text together with the offsets of its blocks, marks and pages."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from explorer.messages import sentences
from explorer.model.parsed import Block, BlockKind, Mark, Parsed
from explorer.text import HAN

CELL_SEPARATOR = " | "
_INVISIBLE = re.compile("\x1b\\[[\\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_UNSPACED = re.compile(f"[{HAN}\u3001-\u303f\uff01-\uff5e]")
_CHECKBOX = re.compile(r"(?:\[[ xXхХ]?\]|[☐☑☒□✓✔✅])\s+")
_BLOCKS_PER_BEAT = 2000


def is_unspaced(character: str) -> bool:
    """Whether the character belongs to a script that puts no space between words."""
    return bool(_UNSPACED.match(character))


class Line:
    """The text of one block or cell, fed run by run. White space collapses as it does in a browser."""

    __slots__ = ("_gap", "_latest", "_listed", "_parts", "marks", "size")

    def __init__(self, text: str = "") -> None:
        self._parts: list[str] = []
        self._latest: dict[str, int] = {}
        self._gap = ""
        self._listed = False
        self.marks: list[Mark] = []
        self.size = 0
        self.add(text)

    @classmethod
    def listing(cls, lines: Iterable["Line"]) -> "Line":
        """A cell's lines as one."""
        whole = cls()
        for line in lines:
            whole.separate()
            whole.extend(line)
        return whole

    def __bool__(self) -> bool:
        return self.size > 0

    @property
    def text(self) -> str:
        return "".join(self._parts)

    @property
    def all_strong(self) -> bool:
        return any(mark.kind == "strong" and mark.end - mark.start == self.size for mark in self.marks)

    def add(self, text: str, strong: bool = False, code: bool = False, link: str = "") -> None:
        if not text:
            return
        if not text.isprintable():
            text = _INVISIBLE.sub("", text)
        words = " ".join(text.split())
        if text[:1].isspace():
            self._gap = " "
        if not words:
            return
        if self._listed:
            self._listed = False
            if (
                (self._parts[-1][-1].isalnum() or self._parts[-1][-1] in ")»")
                and words[0].isalnum()
                and not words[0].islower()
            ):
                self._parts.append(";")
                self.size += 1
        before = self.size
        if before and self._gap and not (self._gap == "\n" and is_unspaced(self._parts[-1][-1]) and is_unspaced(words)):
            self._parts.append(" ")
            self.size += 1
        start = self.size
        self._parts.append(words)
        self.size += len(words)
        self._gap = " " if text[-1].isspace() else ""
        if strong:
            self._mark("strong", before, start)
        if code:
            self._mark("code", start, start)
        if link:
            self._mark("link", before, start, link)

    def wrap(self) -> None:
        """A line end that only the layout caused: a space, except inside Chinese."""
        self._gap = self._gap or "\n"

    def separate(self) -> None:
        """A break inside a cell. Names listed one to a line must not run together."""
        self._listed = self.size > 0
        self._gap = " "

    def extend(self, other: "Line") -> None:
        """Append another line after a space."""
        self.add(" " + other.text)
        shift = self.size - other.size
        self.marks += [Mark(kind, start + shift, end + shift, target) for kind, start, end, target in other.marks]

    def without(self, count: int) -> "Line":
        """The line with its first characters, such as a bullet, cut off."""
        rest = Line(self.text[count:])
        cut = self.size - rest.size
        rest.marks = [Mark(kind, max(0, a - cut), b - cut, target) for kind, a, b, target in self.marks if b > cut]
        return rest

    def _mark(self, kind: Literal["strong", "code", "link"], joins_at: int, start: int, target: str = "") -> None:
        index = self._latest.get(kind)
        if index is not None and self.marks[index].end == joins_at and self.marks[index].target == target:
            self.marks[index] = self.marks[index]._replace(end=self.size)
        else:
            self._latest[kind] = len(self.marks)
            self.marks.append(Mark(kind, start, self.size, target))


class Builder:
    """Blocks go in, in reading order, and a `Parsed` comes out. Anything in `problems` makes it partial."""

    def __init__(self, alive: Callable[[], None] = lambda: None, problem: str | None = None) -> None:
        self.alive = alive
        self._parts: list[str] = []
        self.size = 0
        self.blocks: list[Block] = []
        self.marks: list[Mark] = []
        self.page_starts: list[int] = []
        self.problems = [problem] if problem else []

    def add(self, kind: BlockKind, line: Line | str, level: int = 0) -> None:
        if isinstance(line, str):
            line = Line(line)
        if kind == "item" and (checkbox := _CHECKBOX.match(line.text)):
            line = line.without(checkbox.end())
        if line:
            self._mark(line.marks, self.size)
            self._append(kind, line.text, level)

    def code(self, text: str) -> None:
        if text := _INVISIBLE.sub("", text).strip("\n").rstrip():
            self._append("code", text)

    def row(self, cells: Sequence[Line], header: bool = False) -> None:
        if not any(cells):
            return
        spans, start = [], self.size
        for cell in cells:
            spans.append((start, start + cell.size))
            self._mark(cell.marks, start)
            start += cell.size + len(CELL_SEPARATOR)
        self._append("header" if header else "row", CELL_SEPARATOR.join(cell.text for cell in cells), 0, tuple(spans))

    def page(self, offset: int | None = None) -> None:
        self.page_starts.append(self.size if offset is None else offset)

    def include(self, other: Parsed, demote: int = 0) -> None:
        """Append another document, with its headings lowered by `demote` ranks."""
        shift = self.size
        for kind, start, end, level, cells in other.blocks:
            spans = tuple((a + shift, b + shift) for a, b in cells)
            self.blocks.append(Block(kind, start + shift, end + shift, level + demote * (kind == "heading"), spans))
        self._mark(other.marks, shift)
        if other.text:
            self._parts.append(other.text)
            self.size += len(other.text) + 1

    def finish(
        self, title: str = "", tags: Iterable[str] = (), date: str | None = None, encoding: str | None = None
    ) -> Parsed:
        text = "\n".join(self._parts)
        return Parsed(
            text=text,
            blocks=tuple(self.blocks),
            marks=tuple(sorted(self.marks, key=lambda mark: mark.start)),
            page_starts=tuple(min(start, len(text)) for start in self.page_starts),
            title=Line(title).text,
            tags=tuple(dict.fromkeys(tags)),
            date=date,
            encoding=encoding,
            state="partial" if self.problems else "indexed",
            reason=sentences(*dict.fromkeys(self.problems)) or None,
        )

    def _mark(self, marks: Iterable[Mark], shift: int) -> None:
        for kind, start, end, target in marks:
            self.marks.append(Mark(kind, start + shift, end + shift, target))

    def _append(self, kind: BlockKind, text: str, level: int = 0, cells: tuple[tuple[int, int], ...] = ()) -> None:
        self.blocks.append(Block(kind, self.size, self.size + len(text), level, cells))
        self._parts.append(text)
        self.size += len(text) + 1
        if len(self.blocks) % _BLOCKS_PER_BEAT == 0:
            self.alive()
