"""Excel 97-2003 workbooks."""

import io
from itertools import pairwise
from typing import Any

import xlrd

from explorer.ingest.readers.builder import Builder, Line
from explorer.ingest.readers.cells import BLANK, CellCount, Sheet, styled_cell, value_cell
from explorer.ingest.readers.number_formats import built_in_format
from explorer.ingest.readers.run_format import UNKNOWN, WHITE, RunFormat
from explorer.ingest.readers.source import Refusal, Source
from explorer.ingest.readers.tables import add_sheets
from explorer.ingest.readers.xls_shapes import add_shapes
from explorer.model.parsed import Parsed

_NO_FILL, _SOLID = 0, 1
_EXCEL_97 = 80


def read(source: Source) -> Parsed:
    data = source.whole()
    try:
        book = _open(data, with_formats=True)
    except Exception:  # Programs that export reports write style records that xlrd rejects.
        book = _open(data, with_formats=False)
    styles, count = dict(enumerate(_style(book, style) for style in book.xf_list)), CellCount()
    sheets = []
    for stored in book.sheets():
        count.add(sum(map(stored.row_len, range(stored.nrows))))
        sheets.append(_sheet(stored, styles))
        source.alive()
    if book.biff_version >= _EXCEL_97:
        add_shapes(data, sheets)
    builder = Builder(source.alive)
    add_sheets(builder, sheets)
    return builder.finish()


def _sheet(stored: Any, styles: dict[int, tuple[str, RunFormat]]) -> Sheet:
    def shown(row: int, column: int, cell: Any) -> Line:
        if cell.ctype in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK, xlrd.XL_CELL_ERROR):
            return BLANK
        unstyled = "yyyy-mm-dd" if cell.ctype == xlrd.XL_CELL_DATE else "General", RunFormat()
        number_format, run = styles.get(cell.xf_index, unstyled)
        if fonts := stored.rich_text_runlist_map.get((row, column)):
            runs = [(0, run), *((start, _with_font(stored.book, run, font)) for start, font in fonts), (None, run)]
            return styled_cell((cell.value[start:end], own) for (start, own), (end, _) in pairwise(runs))
        value = str(bool(cell.value)).upper() if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
        return value_cell(value, number_format, run, bool(stored.book.datemode))

    return Sheet(
        stored.name,
        [[shown(y, x, cell) for x, cell in enumerate(row)] for y, row in enumerate(stored.get_rows())],
        stored.visibility > 0,
        [(left, top, bottom) for top, bottom, left, _ in stored.merged_cells],
        {number for number, row in stored.rowinfo_map.items() if row.hidden},
        {number for number, column in stored.colinfo_map.items() if column.hidden},
        {place: note.text for place, note in stored.cell_note_map.items()},
    )


def _style(book: Any, style: Any) -> tuple[str, RunFormat]:
    key, fill = style.format_key, style.background
    # xlrd's own table of the formats that a file leaves out lacks the East Asian dates.
    written = next((one.format_str for one in book.format_list if one.format_key == key), None)
    ground = {_NO_FILL: WHITE, _SOLID: _colour(book, fill.pattern_colour_index)}.get(fill.fill_pattern) or UNKNOWN
    return written or built_in_format(key), _with_font(book, RunFormat(ground=ground), style.font_index)


def _with_font(book: Any, run: RunFormat, number: int) -> RunFormat:
    if number >= len(book.font_list):
        return run
    font = book.font_list[number]
    return run._replace(
        struck=bool(font.struck_out),
        script="super" if font.escapement == 1 else "sub" if font.escapement == 2 else "",
        font=font.name,
        points=font.height / 20,
        ink=_colour(book, font.colour_index),
    )


def _colour(book: Any, number: int) -> str:
    return bytes(book.colour_map.get(number) or ()).hex().upper()


def _open(data: bytes, with_formats: bool) -> Any:
    try:
        return xlrd.open_workbook(
            file_contents=data, logfile=io.StringIO(), ragged_rows=True, formatting_info=with_formats
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise Refusal.locked() from None
        raise
