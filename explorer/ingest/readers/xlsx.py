"""Excel workbooks: the values as last calculated, sheet by sheet."""

import datetime
import io
import re
import warnings
import zipfile
from typing import Any, BinaryIO

from explorer.ingest.readers.builder import Builder, Line
from explorer.ingest.readers.package import Package
from explorer.ingest.readers.tables import add_sheets
from explorer.model.parsed import Parsed

_STRICT = b"http://purl.oclc.org/ooxml/"
_STRICT_NAME = re.compile(re.escape(_STRICT) + rb"(\w+)/")


def read_package(package: Package, main: str) -> Parsed:
    import openpyxl

    parts = [name for name in package.parts if name.endswith((".xml", ".rels"))]
    if _STRICT in package.data(main):
        stream = _transitional(package, parts)
    else:
        package.count(sum(package.parts[name].file_size for name in parts))
        stream = package.source.stream
    builder = Builder(package.source.alive)
    sheets = []
    empty = Line()
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        for sheet in book.worksheets:
            # Some programs write a wrong extent, which would cut the sheet short.
            sheet.reset_dimensions()
            rows = []
            for number, cells in enumerate(sheet.iter_rows()):
                row = [empty if cell.value is None else Line(shown_value(cell)) for cell in cells]
                while row and not row[-1]:
                    row.pop()
                if row:
                    rows.append(row)
                if number % 1000 == 0:
                    package.source.alive()
            sheets.append((sheet.title, rows))
    add_sheets(builder, sheets)
    return builder.finish()


def cell_text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def shown_value(cell: Any) -> str:
    if isinstance(cell.value, int | float):
        style = cell.number_format or ""
        if style.endswith("%"):
            return f"{cell.value * 100:.10g}%"
        if isinstance(cell.value, int) and set(style) == {"0"}:
            return str(cell.value).zfill(len(style))
    return cell_text(cell.value)


def _transitional(package: Package, parts: list[str]) -> BinaryIO:
    """A copy of a strict workbook under the namespaces that openpyxl knows."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as archive:
        for name in parts:
            data = _STRICT_NAME.sub(rb"http://schemas.openxmlformats.org/\1/2006/", package.data(name))
            archive.writestr(package.parts[name].filename, data)
    return copy
