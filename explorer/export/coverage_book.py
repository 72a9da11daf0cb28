"""A coverage table as an Excel workbook, with the tests behind it and those that say the same."""

import io
from collections.abc import Iterable, Sequence

from openpyxl import Workbook
from openpyxl.cell.cell import Cell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from explorer.export.tables import printable
from explorer.graph.coverage import Coverage, Placed
from explorer.model.checklist import FIELDS
from explorer.model.evidence import HEADING_JOINT
from explorer.model.graph import Node

_GAP = PatternFill("solid", fgColor="FDE2E0")
_WIDEST = 70


def coverage_book(coverage: Coverage, rows: str, columns: str) -> bytes:
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.creator = "GraphRAG Explorer"
    header = [rows.title(), "Tests", *(name or f"No {columns}" for name in coverage.columns)]
    counts = ([_place(row.trail), len(row.tests), *map(len, row.cells)] for row in coverage.rows)
    sheet = _sheet(book, "Coverage", header, counts)
    for line in sheet.iter_rows(min_row=2, min_col=2, max_col=2 + sum(map(bool, coverage.columns))):
        for cell in line:
            if not cell.value:
                cell.fill = _GAP
    titles = ["Set", "Test", "Tags", *map(str.title, FIELDS)]
    _sheet(book, "Tests", titles, map(_test_row, coverage.tests))
    twins = ([number, *_test_row(test)] for number, group in enumerate(coverage.duplicates, 1) for test in group)
    _sheet(book, "Near duplicates", ["Group", *titles], twins)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _place(trail: Sequence[Node]) -> str:
    return HEADING_JOINT.join(node.name for node in trail)


def _test_row(test: Placed) -> list[str | int]:
    fields = dict(test.node.fields)
    tags = ", ".join(tag.name for tag in test.tags)
    return [_place(test.trail), test.node.name, tags, *(fields.get(name, "") for name in FIELDS)]


def _sheet(book: Workbook, title: str, header: Sequence[str], rows: Iterable[Sequence[str | int]]) -> Worksheet:
    sheet: Worksheet = book.create_sheet(title)
    for row in (header, *rows):
        sheet.append([_cell(sheet, value) for value in row])
    for number, cells in enumerate(sheet.columns, 1):
        longest = max(len(str(cell.value or "")) for cell in cells)
        sheet.column_dimensions[get_column_letter(number)].width = min(_WIDEST, longest + 4)
        cells[0].font = Font(bold=True)
    sheet.freeze_panes, sheet.auto_filter.ref = "B2", sheet.dimensions
    return sheet


def _cell(sheet: Worksheet, value: str | int) -> Cell:
    cell = Cell(sheet, value=printable(value) if isinstance(value, str) else value)
    cell.alignment = Alignment(vertical="top", wrap_text=True)
    if isinstance(value, str):
        cell.data_type = "s"  # Never a formula.
    return cell
