"""The review grid as a spreadsheet. It has come through the gate."""

from collections.abc import Iterator
from pathlib import Path

from explorer.errors import InputError
from explorer.export.files import write_files
from explorer.export.workbook import Flagged, Sheet, Value, workbook
from explorer.model.evidence import Document
from explorer.model.grid import Cell, Grid

_STATES = {
    "answer": "Answer",
    "doubtful": "Doubtful",
    "blank": "No answer found",
    "unread": "Not read",
    "foreign": "Other language",
    "withheld": "Withheld",
}
_KEY = (
    "A cell has the document's own words and their page. Search picked them: read the page before you rely on them.",
    "An empty cell means that the document was searched and no answer was found.",
    "[Doubtful] marks the nearest words, which may not answer the question.",
    "[Not read] means that some or all of the file could not be read, so it may have an answer.",
    "[Other language] means that the document is in another language than the question, so it may have an answer.",
    "[Withheld] means that there is a quote, and it was kept out of this file.",
)
_OF_VALUES = "A line above a quote is its short value: words of the quote that an LLM picked out."


def check_ending(out: Path) -> None:
    if out.suffix.lower() != ".xlsx":
        raise InputError("The grid is written as .xlsx, and {path} is not.", path=out)


def write_grid(grid: Grid, out: Path) -> None:
    """The first sheet is for reading, and the second has a row for each cell, for sorting and filtering."""
    columns, unread = grid.columns, [each for each in grid.documents if each.is_problem]
    rows = [[each.path, *(_shown(column.cells[each.path]) for column in columns)] for each in grid.documents]
    has_values = any(cell.value for column in columns for cell in column.cells.values())
    notes = [*_KEY, *[_OF_VALUES] * has_values, *grid.warnings]
    cell_header = ("File", "Question", "State", "Value", "Quote", "Page", "Title", "Kind", "Date")
    sheets = (
        Sheet("Grid", ("File", *(column.question for column in columns)), rows),
        Sheet("Cells", cell_header, (row for each in grid.documents for row in _cell_rows(grid, each))),
        Sheet("Not read", ("File", "State", "Reason"), [(each.path, each.state, each.reason) for each in unread]),
        Sheet("Notes", ("Note",), [(note,) for note in notes]),
    )
    write_files({out: workbook(*sheets)})


def _shown(cell: Cell) -> Value | Flagged:
    if cell.state == "blank":
        return None
    page = f" (p. {cell.quote.page})" if cell.quote and cell.quote.page else ""
    text = "\n".join(filter(None, (cell.value, _quote(cell) + page)))
    return text if cell.state == "answer" else Flagged(f"[{_STATES[cell.state]}] {text}".strip())


def _quote(cell: Cell) -> str:
    return " ".join(cell.quote.text.split()) if cell.quote else ""


def _cell_rows(grid: Grid, document: Document) -> Iterator[list[Value]]:
    for column in grid.columns:
        cell = column.cells[document.path]
        said: list[Value] = [_STATES[cell.state], cell.value, _quote(cell), cell.quote.page if cell.quote else None]
        yield [document.path, column.question, *said, document.title, document.kind, document.date]
