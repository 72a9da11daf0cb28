"""Assembles readable text together with the offsets of its blocks, marks and pages."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from explorer.ingest.readers.source import MAX_CHARACTERS, MAX_LINES, Refusal
from explorer.messages import sentences
from explorer.model.parsed import CELL_SEPARATOR, Block, BlockKind, Mark, Parsed
from explorer.text import HAN

_INVISIBLE = re.compile("\x1b\\[[\\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
UNSPACED = f"{HAN}\u3001-\u303f\uff01-\uff5e"
_UNSPACED = re.compile(f"[{UNSPACED}]")
_NUMBERED = re.compile(r"[(（]?\w+[.)）、]")
_BLOCKS_PER_BEAT = 2000
_MARKS_LOOKED_BACK = 16
_SCRIPTS = {
    "super": str.maketrans("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾"),
    "sub": str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎"),
}
# A lone letter that ends no ordinal, as in 1º or 2e, or letters among digits and signs.
_EXPONENT = re.compile(r"[b-df-np-zA-Z]|(?=.*[a-zA-Z])(?=.*[\d+=−])[\w+=−/()-]+")

Script = Literal["", "super", "sub"]


class Look(NamedTuple):
    """What changes the meaning of a run of text."""

    hidden: bool = False
    struck: bool = False
    script: Script = ""


PLAIN = Look()
HIDDEN = Look(hidden=True)


def scripted(text: str, script: Script) -> str:
    """Raised or lowered text in characters that keep it apart from its neighbours: 10⁶, CO₂, 2^k."""
    if script == "super" and _EXPONENT.fullmatch(text):
        return f"^{text}" if len(text) == 1 else f"^({text})"
    return text.translate(_SCRIPTS[script]) if script else text


def is_unspaced(character: str) -> bool:
    """Whether the character belongs to a script that puts no space between words."""
    return bool(_UNSPACED.match(character))


class Line:
    """The text of one block or cell, fed run by run. White space collapses as it does in a browser.

    `text` is what is shown and in force. Other runs are set aside in `hidden` and `struck`.
    `marker` is a list item's number and a space: it stands in the document's text, before the item's block.
    """

    __slots__ = ("_gap", "_listed", "_parts", "hidden", "indent", "marker", "marks", "size", "struck")

    def __init__(self, text: str = "") -> None:
        self._parts: list[str] = []
        self._gap = ""
        self._listed = False
        self.marks: list[Mark] = []
        self.size = 0
        self.marker = ""
        self.hidden: Line | None = None
        self.struck: Line | None = None
        self.indent = 0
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
        return self.size > 0 or self.hidden is not None or self.struck is not None

    @property
    def text(self) -> str:
        return "".join(self._parts)

    @property
    def printed_size(self) -> int:
        return len(self.marker) + self.size

    @property
    def all_strong(self) -> bool:
        return any(mark.kind == "strong" and mark.end - mark.start == self.size for mark in self.marks)

    def add(self, text: str, strong: bool = False, code: bool = False, link: str = "", look: Look = PLAIN) -> None:
        if not text:
            return
        if look.script:
            text = scripted(text, look.script)
        if look.hidden or look.struck:
            self._set_aside(text, look.hidden)
            return
        if self.hidden or self.struck:
            self._interrupt_asides()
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
        for aside in filter(None, (self.hidden, self.struck)):
            aside.wrap()

    def separate(self) -> None:
        """A break inside a cell. Names listed one to a line must not run together."""
        self._listed = self.size > 0
        self._gap = " "
        self._interrupt_asides()

    def extend(self, other: "Line") -> None:
        """Append another line after a space."""
        self.add(" " + other.text)
        shift = self.size - other.size
        self.marks += [Mark(kind, start + shift, end + shift, target) for kind, start, end, target in other.marks]
        if other.hidden:
            self._set_aside(other.hidden.text, hidden=True)
        if other.struck:
            self._set_aside(other.struck.text, hidden=False)

    def without(self, count: int) -> "Line":
        """The line with its first characters, such as a bullet, cut off. A number becomes its marker."""
        rest = Line(self.text[count:])
        cut = self.size - rest.size
        rest.marks = [Mark(kind, max(0, a - cut), b - cut, target) for kind, a, b, target in self.marks if b > cut]
        rest.hidden, rest.struck = self.hidden, self.struck
        rest.marker = self.text[:cut] if _NUMBERED.match(self.text[:cut]) else ""
        return rest

    def concealed(self) -> "Line":
        """The same line with all of it hidden."""
        line = Line()
        line.add(" ".join(part.text for part in (self, self.hidden) if part), look=HIDDEN)
        if self.struck:
            line.add(f" ~~{self.struck.text}~~", look=HIDDEN)
        return line

    def _set_aside(self, text: str, hidden: bool) -> None:
        aside = (self.hidden if hidden else self.struck) or Line()
        aside.add(text)
        if aside and hidden:
            self.hidden = aside
        elif aside:
            self.struck = aside
        if " " in text:
            self._gap = " "

    def _interrupt_asides(self) -> None:
        for aside in filter(None, (self.hidden, self.struck)):
            aside.add(" ")

    def _mark(self, kind: Literal["strong", "code", "link"], joins_at: int, start: int, target: str = "") -> None:
        recent = reversed(range(max(0, len(self.marks) - _MARKS_LOOKED_BACK), len(self.marks)))
        index = next((index for index in recent if self.marks[index].kind == kind), None)
        if index is not None and self.marks[index].end == joins_at and self.marks[index].target == target:
            self.marks[index] = self.marks[index]._replace(end=self.size)
        else:
            self.marks.append(Mark(kind, start, self.size, target))


class Builder:
    """Blocks go in, in reading order, and a `Parsed` comes out. Anything in `problems` makes it partial.

    The hidden and struck runs of a paragraph or a table follow it as blocks of their own.
    """

    def __init__(self, alive: Callable[[], None] = lambda: None, problem: str | None = None) -> None:
        self.alive = alive
        self._parts: list[str] = []
        self.size = 0
        self.blocks: list[Block] = []
        self.marks: list[Mark] = []
        self.page_starts: list[int] = []
        self.problems = [problem] if problem else []
        self.is_hiding = False
        self._header: Sequence[Line] = ()
        self._rows_with_asides: list[Sequence[Line]] = []

    @contextmanager
    def hiding(self, hidden: bool = True) -> Iterator[None]:
        """Blocks that are added meanwhile are hidden."""
        if not hidden or self.is_hiding:
            yield
            return
        self.end_table()
        self.is_hiding = True
        yield
        self.end_table()
        self.is_hiding = False

    def add(self, kind: BlockKind, line: Line | str, level: int = 0) -> None:
        if isinstance(line, str):
            line = Line(line)
        if not line:
            return
        self.end_table()
        if line.size:
            marker = "" if self.is_hiding else line.marker
            self._mark(line.marks, self.size + len(marker))
            self._append(kind, line.text, level, marker=marker)
        if line.struck:
            self._append("struck", f"~~{line.struck.text}~~")
        if line.hidden:
            with self.hiding():
                self.add(*(("paragraph", line.hidden, 0) if line.size else (kind, line.hidden, level)))

    def code(self, text: str) -> None:
        if text := _INVISIBLE.sub("", text).strip("\n").rstrip():
            self.end_table()
            self._append("code", text)

    def row(self, cells: Sequence[Line], header: bool = False) -> None:
        if header:
            self.end_table()
            self._header = cells
        if any(cell.hidden or cell.struck for cell in cells):
            self._rows_with_asides.append(cells)
        if not any(cell.size for cell in cells):
            return
        spans, start = [], self.size
        for cell in cells:
            spans.append((start, start + cell.size))
            if cell.marks:
                self._mark(cell.marks, start)
            start += cell.size + len(CELL_SEPARATOR)
        text, indent = CELL_SEPARATOR.join(cell.text for cell in cells), max(cell.indent for cell in cells)
        self._append("header" if header else "row", text, indent, tuple(spans))

    def end_table(self) -> None:
        """Write what the table's rows set aside. Any block but a row does so too."""
        header, rows = self._header, self._rows_with_asides
        self._header, self._rows_with_asides = (), []
        for row in rows:
            if struck := [f"~~{cell.struck.text}~~" for cell in row if cell.struck]:
                self._append("struck", CELL_SEPARATOR.join(struck))
        if rows := [row for row in rows if any(cell.hidden for cell in row)]:
            with self.hiding():
                self._add_hidden_table(header, rows)

    def _add_hidden_table(self, header: Sequence[Line], rows: list[Sequence[Line]]) -> None:
        """The header and the first column come along, to tell what each hidden cell is about."""
        columns = sorted({0} | {index for row in rows for index, cell in enumerate(row) if cell.hidden})
        for row in [header, *(row for row in rows if row is not header)]:
            cells = [(index, row[index] if index < len(row) else Line()) for index in columns]
            self.row(
                [cell.hidden or Line(cell.text if row is header or index == 0 else "") for index, cell in cells],
                header=row is header,
            )

    def page(self, offset: int | None = None) -> None:
        if offset is None and self._rows_with_asides:
            self.end_table()
        self.page_starts.append(self.size if offset is None else offset)

    def include(self, other: Parsed, demote: int = 0) -> None:
        """Append another document, with its headings lowered by `demote` ranks."""
        self.end_table()
        shift = self.size
        for kind, start, end, level, cells, hidden in other.blocks:
            spans = tuple((a + shift, b + shift) for a, b in cells)
            rank = level + demote if kind == "heading" else level
            self.blocks.append(Block(kind, start + shift, end + shift, rank, spans, hidden or self.is_hiding))
        self._mark(other.marks, shift)
        if other.text:
            self._parts.append(other.text)
            self.size += len(other.text) + 1

    def finish(
        self, title: str = "", tags: Iterable[str] = (), date: str | None = None, encoding: str | None = None
    ) -> Parsed:
        self.end_table()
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

    def _append(
        self, kind: BlockKind, text: str, level: int = 0, cells: tuple[tuple[int, int], ...] = (), marker: str = ""
    ) -> None:
        start = self.size + len(marker)
        self.blocks.append(Block(kind, start, start + len(text), level, cells, self.is_hiding))
        self._parts.append(marker + text)
        self.size = start + len(text) + 1
        if len(self.blocks) % _BLOCKS_PER_BEAT == 0:
            self.alive()
        if len(self.blocks) > MAX_LINES or self.size > MAX_CHARACTERS:
            raise Refusal.too_long()
