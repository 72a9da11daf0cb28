"""Excel 97-2003 workbooks."""

import io
from typing import Any

import xlrd
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from explorer.ingest.readers.builder import Builder, Line
from explorer.ingest.readers.cells import cell_line, cell_text, repeat_merged
from explorer.ingest.readers.source import Refusal, Source
from explorer.ingest.readers.tables import add_sheets
from explorer.model.parsed import Parsed

_LAST_DAY = 2_900_000


def read(source: Source) -> Parsed:
    data = source.whole()
    try:
        book = _open(data, with_formats=True)
    except Exception:  # Programs that export reports write style records that xlrd rejects.
        book = _open(data, with_formats=False)
    formats = [
        BUILTIN_FORMATS.get(style.format_key) or getattr(book.format_map.get(style.format_key), "format_str", "")
        for style in book.xf_list
    ]
    epoch = MAC_EPOCH if book.datemode else WINDOWS_EPOCH

    def shown(cell: Any) -> Line:
        value = cell.value
        style = formats[cell.xf_index] if cell.xf_index in range(len(formats)) else ""
        if cell.ctype == xlrd.XL_CELL_ERROR:
            value = ""
        elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
            value = bool(value)
        elif cell.ctype == xlrd.XL_CELL_DATE and 0 <= value < _LAST_DAY:
            value = from_excel(value, epoch, timedelta=is_timedelta_format(style))
        return cell_line(cell_text(value, style))

    sheets = []
    for sheet in book.sheets():
        rows = [list(map(shown, row)) for row in sheet.get_rows()]
        repeat_merged(rows, [(left, top, bottom) for top, bottom, left, _ in sheet.merged_cells])
        sheets.append((sheet.name, rows))
        source.alive()
    builder = Builder(source.alive)
    add_sheets(builder, sheets)
    return builder.finish()


def _open(data: bytes, with_formats: bool) -> Any:
    try:
        return xlrd.open_workbook(
            file_contents=data, logfile=io.StringIO(), ragged_rows=True, formatting_info=with_formats
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise Refusal.locked() from None
        raise
