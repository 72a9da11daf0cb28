"""Rows of cells to blocks: a header and rows."""

import re
from collections.abc import Sequence

from explorer.ingest.readers.builder import Builder, Line
from explorer.ingest.readers.cells import BLANK, Sheet
from explorer.lang import ANY

Rows = Sequence[Sequence[Line]]

DEFAULT_SHEET_NAME = re.compile(rf"{ANY.documents.default_sheet} ?\d*")
_HEADER_WITHIN = 20


def add_table(builder: Builder, rows: Rows) -> None:
    """A table inside a document. Its first row is the header."""
    for index, row in enumerate(row for row in rows if any(row)):
        builder.row(row, header=index == 0)
    builder.end_table()


def add_sheets(builder: Builder, sheets: Sequence[Sheet]) -> None:
    """A workbook. Each of several sheets is a part of its own, headed by its name."""
    sheets = [sheet for sheet in sheets if any(map(any, sheet.rows)) or any(sheet.remarks())]
    shown = [sheet for sheet in sheets if not sheet.is_hidden]
    for sheet in sheets:
        with builder.hiding(sheet.is_hidden):
            add_sheet(builder, sheet.shown_rows(), sheet.name, alone=len(shown) == 1 and not sheet.is_hidden)
            for remark in sheet.remarks():
                builder.add("paragraph", remark)


def add_sheet(builder: Builder, rows: Rows, name: str = "", alone: bool = True) -> None:
    """A sheet as people keep it: with a title above the header, and empty rows and columns."""
    rows = [row for row in rows if any(row)]
    if not rows:
        return
    used = sorted({index for row in rows for index, cell in enumerate(row) if cell})
    if not (alone and DEFAULT_SHEET_NAME.fullmatch(name)):
        builder.add("heading", name, 2 if alone else 1)
    if len(used) == 1:
        for row in rows:
            builder.add("paragraph", row[used[0]], row[used[0]].indent)
        return
    filled = [sum(cell.size > 0 for cell in row) for row in rows[:_HEADER_WITHIN]]
    header = next(index for index, count in enumerate(filled) if count >= min(max(filled), max(2, max(filled) / 2)))
    if _groups_columns(rows[header : header + 3]):
        header += 1
    for row in rows[:header]:
        builder.add("paragraph", _joined(row))
    width = 0
    for index, row in enumerate(rows[header:]):
        cells = [row[column] for column in used[: len(row)] if column < len(row)]
        while len(cells) > width and not cells[-1]:
            cells.pop()
        width = width or len(cells)
        builder.row(cells + [BLANK] * (width - len(cells)), header=index == 0)


def _groups_columns(rows: Rows) -> bool:
    """Whether the first row only labels groups of columns, and the second names them."""
    if len(rows) < 3:
        return False
    upper, lower, data = ([cell.text for cell in row if cell] for row in rows)
    has_digits = [bool(re.search(r"\d", "".join(texts))) for texts in (lower, data)]
    return len(upper) * 3 <= len(lower) * 2 and has_digits == [False, True]


def _joined(row: Sequence[Line]) -> Line:
    line = Line()
    for cell in row:
        line.extend(cell)
    return line
