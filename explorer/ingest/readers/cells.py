"""A spreadsheet's cells as text, the same whichever format holds them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.ingest.readers.builder import Line
from explorer.ingest.readers.number_formats import hides, shown_number
from explorer.ingest.readers.run_format import TICKED, UNTICKED, RunFormat, look_of, symbols
from explorer.ingest.readers.source import MAX_CELLS, Refusal

Merge = tuple[int, int, int]
"""The column, the first row and the row after the last of a cell that is merged downwards, all counted from 0."""

BLANK = Line()


class Continued(Line):
    """A cell that is merged downwards, in a row after its first."""

    __slots__ = ()


class Checkbox(NamedTuple):
    """It floats over a sheet. The height of its middle and its left edge are counted in rows and columns."""

    middle: float
    left: float
    is_ticked: bool
    label: str


@dataclass(slots=True)
class Sheet:
    """Cells may share a `Line`, so none is ever changed. `comments` are by row and column, which count from 0."""

    name: str
    rows: list[list[Line]] = field(default_factory=list)
    is_hidden: bool = False
    merges: list[Merge] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    comments: dict[tuple[int, int], str] = field(default_factory=dict)
    text_boxes: list[Line] = field(default_factory=list)

    def place(self, boxes: Iterable[Checkbox]) -> None:
        """Each box joins the cell that it lies on, so that it stays with its question."""
        for box in sorted(boxes, key=lambda box: (int(box.middle), box.left, box.middle)):
            number, column = int(box.middle), int(box.left)
            self.rows += [[] for _ in range(number + 1 - len(self.rows))]
            row = self.rows[number]
            row += [BLANK] * (column + 1 - len(row))
            row[column] = Line.listing([row[column], Line(f"{TICKED if box.is_ticked else UNTICKED} {box.label}")])

    def shown_rows(self) -> list[list[Line]]:
        repeat_merged(self.rows, self.merges)
        if not (self.hidden_rows or self.hidden_columns):
            return self.rows
        return [
            [cell.concealed() if cell and self._hides(number, column) else cell for column, cell in enumerate(row)]
            for number, row in enumerate(self.rows)
        ]

    def remarks(self) -> list[Line]:
        """Text boxes, and each comment after the first cell of its row, which tells what it is about."""
        remarks = list(self.text_boxes)
        for (row, column), text in sorted(self.comments.items()):
            cells = self.rows[row] if row < len(self.rows) else []
            shown = (cell.text for index, cell in enumerate(cells) if cell.size and index not in self.hidden_columns)
            label = next(shown, "")[:80]
            line = Line(f"{label}: {text}" if label else text)
            remarks.append(line.concealed() if self._hides(row, column) else line)
        return remarks

    def _hides(self, row: int, column: int) -> bool:
        return row in self.hidden_rows or column in self.hidden_columns


class CellCount:
    """Refuses a workbook as soon as it proves too large."""

    def __init__(self) -> None:
        self._cells = 0

    def add(self, cells: int) -> None:
        self._cells += cells
        if self._cells > MAX_CELLS:
            raise Refusal("too_large", "It has over {count:,} cells. Split it into smaller files.", count=MAX_CELLS)


def cell_line(text: str) -> Line:
    return Line.listing(map(Line, text.split("\n"))) if "\n" in text else Line(text)


def styled_cell(runs: Iterable[tuple[str, RunFormat]]) -> Line:
    lines, runs = [Line()], list(runs)
    for text, run in runs:
        for index, piece in enumerate(symbols(text, run.font).split("\n")):
            lines += [Line()] if index else []
            lines[-1].add(piece, look=look_of(run))
    cell = Line.listing(lines) if len(lines) > 1 else lines[0]
    for text, run in runs[:1] if cell.size else ():
        # A step of Excel's indent is three spaces wide. A single space is a slip.
        cell.indent = (3 * run.indent + len(text) - len(text.lstrip(" \u00a0"))) // 2
    return cell


def value_cell(value: str | float, number_format: str, run: RunFormat, since_1904: bool = False) -> Line:
    if hides(number_format, value):
        run = run._replace(hidden=True)
    return styled_cell([(value if isinstance(value, str) else shown_number(value, number_format, since_1904), run)])


def repeat_merged(rows: list[list[Line]], merges: Iterable[Merge]) -> None:
    """Give a merged cell to each row that it spans, so that every row can be read by itself."""
    for column, top, bottom in merges:
        if top < len(rows) and column < len(rows[top]):
            continued = Continued.listing([rows[top][column]])
            for row in filter(any, rows[top + 1 : bottom]):
                row += [BLANK] * (column + 1 - len(row))
                row[column] = row[column] or continued
