"""Rows of cells to blocks: a header and rows, or the headings and items of a checklist."""

import re
from collections.abc import Sequence

from explorer.ingest.readers.builder import Builder, Line
from explorer.ingest.readers.cells import BLANK, Continued, Sheet
from explorer.ingest.readers.metadata import split_tags
from explorer.lang import ANY
from explorer.text import fold

Rows = Sequence[Sequence[Line]]

_ROLE_OF = {name: role for role, names in ANY.documents.checklist_headers.items() for name in names}
_LEVELS = ("article", "layer", "set")
_DEFAULT_NAME = re.compile(rf"{ANY.documents.default_sheet} ?\d*")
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
    for index, row in enumerate(rows[: min(_HEADER_WITHIN, len(rows) - 1)]):
        if columns := _checklist_columns(row):
            if not alone and index == 0 and "article" not in columns:
                builder.add("heading", name, 1)
            _add_checklist(builder, rows[:index], row, rows[index + 1 :], columns)
            return
    used = sorted({index for row in rows for index, cell in enumerate(row) if cell})
    if not (alone and _DEFAULT_NAME.fullmatch(name)):
        builder.add("heading", name, 2 if alone else 1)
    if len(used) == 1:
        for row in rows:
            builder.add("paragraph", row[used[0]])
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


def is_checklist_header(names: Sequence[str]) -> bool:
    return bool(_checklist_columns([Line(name) for name in names]))


def _key(name: str) -> str:
    """A name repeated down a column is the same one, however it was typed each time."""
    return fold(name).rstrip(".。")


def _joined(row: Sequence[Line]) -> Line:
    line = Line()
    for cell in row:
        line.extend(cell)
    return line


def _checklist_columns(row: Sequence[Line]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, cell in enumerate(row):
        if cell.size < 40 and (role := _ROLE_OF.get(re.sub(r"[\W_]+", " ", fold(cell.text)).strip())):
            columns.setdefault(role, index)
    return columns if "test" in columns and len(columns.keys() & {"layer", "set", "tags"}) >= 2 else {}


def _add_checklist(builder: Builder, above: Rows, header: Sequence[Line], rows: Rows, columns: dict[str, int]) -> None:
    for index, row in enumerate(above):
        if (
            index == 0
            and "article" not in columns
            and sum(map(bool, row)) == 1
            and not _joined(row).text.startswith("#")
        ):
            builder.add("heading", _joined(row), 1)
        else:
            builder.add("paragraph", _joined(row))
    labels = dict(enumerate(cell.text for cell in header))
    path = dict.fromkeys(_LEVELS, "")
    for row in rows:
        if _checklist_columns(row) == columns:
            continue
        values = {role: row[index].text for role, index in columns.items() if index < len(row)}
        tags = "".join(f" #{'-'.join(tag.split())}" for tag in split_tags(values.get("tags")))
        opened = [level for level in _LEVELS if values.get(level) and _key(values[level]) != _key(path[level])]
        for rank, level in enumerate(_LEVELS, 1):
            if opened and rank > _LEVELS.index(opened[0]):
                path[level] = values.get(level, "")
                own_tags = tags if level == opened[-1] and not values.get("test") else ""
                builder.add("heading", path[level] + own_tags, rank)
        # A test may be merged down beside its steps.
        if values.get("test") and not isinstance(row[columns["test"]], Continued):
            builder.add("item", values["test"] + tags, 1)
        others = [(labels.get(i), cell.text) for i, cell in enumerate(row) if cell.size and i not in columns.values()]
        builder.add("paragraph", "; ".join(f"{label}: {text}" if label else text for label, text in others))
        if any(cell.hidden or cell.struck for cell in row):
            whole, asides = _joined(row), Line()
            asides.hidden, asides.struck = whole.hidden, whole.struck
            builder.add("paragraph", asides)
