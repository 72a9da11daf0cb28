"""Rows as an Excel workbook in which text stays text. The caller has taken them through the gate."""

import io
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from openpyxl import Workbook
from openpyxl.cell.cell import Cell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from explorer.errors import InputError
from explorer.export.tables import printable
from explorer.settings import PRODUCT_NAME

Value = str | int | float | None

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL, _LONGEST_TITLE = 1_048_576, 16_384, 32_767, 31
_WIDEST = 70
_TINT = PatternFill("solid", fgColor="FDE2E0")
_WRAPPED = Alignment(vertical="top", wrap_text=True)


class Flagged(NamedTuple):
    """A cell that is tinted, to draw the eye."""

    value: Value


class Sheet(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[Value | Flagged]]


def workbook(*sheets: Sheet) -> bytes:
    """Each sheet has its header and first column frozen, and a filter. Ingest knows the file by its author."""
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.creator = PRODUCT_NAME
    for title, header, rows in sheets:
        name = re.sub(r"[\\/*?:\[\]]", " ", printable(title))[:_LONGEST_TITLE].strip("' ")
        _fill(book.create_sheet(name), [header, *rows])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _fill(sheet: Worksheet, rows: Sequence[Sequence[Value | Flagged]]) -> None:
    if len(rows) > _MOST_ROWS or max(map(len, rows)) > _MOST_COLUMNS:
        raise InputError("The table is larger than a sheet of Excel can be. Narrow it with a filter.")
    for row in rows:
        sheet.append([_cell(sheet, value) for value in row])
    for number, cells in enumerate(sheet.columns, 1):
        longest = max(len(str(cell.value or "")) for cell in cells)
        sheet.column_dimensions[get_column_letter(number)].width = min(_WIDEST, longest + 4)
        cells[0].font = Font(bold=True)
    sheet.freeze_panes, sheet.auto_filter.ref = "B2", sheet.dimensions


def _cell(sheet: Worksheet, content: Value | Flagged) -> Cell:
    value = content.value if isinstance(content, Flagged) else content
    cell = Cell(sheet, value=_text(value) if isinstance(value, str) else value)
    cell.alignment = _WRAPPED
    if isinstance(value, str):
        # Never a formula or an error, and the format keeps it so when someone edits the cell.
        cell.data_type, cell.quotePrefix = "s", value.lstrip().startswith(("=", "+", "-", "@"))
    if isinstance(content, Flagged):
        cell.fill = _TINT
    return cell


def _text(value: str) -> str:
    # Excel reads _x0041_ as a letter, unless its first sign is escaped in the same way.
    text = re.sub(r"_(?=x[\dA-Fa-f]{4}_)", "_x005F_", printable(value))
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"
