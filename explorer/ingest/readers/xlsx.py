"""Excel workbooks: the values as last calculated, sheet by sheet."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, BinaryIO

from explorer.ingest.readers.builder import Builder, Line
from explorer.ingest.readers.cells import Merge, cell_line, cell_text, repeat_merged
from explorer.ingest.readers.package import Package, attribute
from explorer.ingest.readers.tables import add_sheets
from explorer.model.parsed import Parsed

_STRICT = b"http://purl.oclc.org/ooxml/"
_STRICT_NAME = re.compile(re.escape(_STRICT) + rb"(\w+)/")
_MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')


def read_package(package: Package, main: str) -> Parsed:
    import openpyxl

    parts = [name for name in package.parts if name.endswith((".xml", ".rels"))]
    if _STRICT in package.data(main):
        stream = _transitional(package, parts)
    else:
        package.count(sum(package.parts[name].file_size for name in parts))
        stream = package.source.stream
    relations = package.relations(main)
    part_of = {
        sheet.get("name"): relations.get(attribute(sheet, "id"), ("", ""))[1]
        for sheet in package.xml(main).iterfind("{*}sheets/{*}sheet")
    }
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
                row = [
                    empty if cell.value is None or cell.data_type == "e" else cell_line(shown_value(cell))
                    for cell in cells
                ]
                while row and not row[-1]:
                    row.pop()
                rows.append(row)
                if number % 1000 == 0:
                    package.source.alive()
            repeat_merged(rows, _merges(package, part_of.get(sheet.title, "")))
            sheets.append((sheet.title, rows))
    add_sheets(builder, sheets)
    return builder.finish()


def shown_value(cell: Any) -> str:
    return cell_text(cell.value, cell.number_format or "" if isinstance(cell.value, int | float) else "")


def _merges(package: Package, part: str) -> Iterator[Merge]:
    """openpyxl does not report them when it streams a sheet."""
    from openpyxl.utils import column_index_from_string

    if part in package:
        for column, top, bottom in _MERGE.findall(package.archive.read(package.parts[part.lower()])):
            yield column_index_from_string(column.decode()) - 1, int(top) - 1, int(bottom)


def _transitional(package: Package, parts: list[str]) -> BinaryIO:
    """A copy of a strict workbook under the namespaces that openpyxl knows."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as archive:
        for name in parts:
            data = _STRICT_NAME.sub(rb"http://schemas.openxmlformats.org/\1/2006/", package.data(name))
            archive.writestr(package.parts[name].filename, data)
    return copy
