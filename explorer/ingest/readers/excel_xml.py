"""Excel 2003's XML, which accounting programs still export under the name .xls."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from explorer.ingest.readers.builder import Line
from explorer.ingest.readers.cells import BLANK, Sheet, value_cell
from explorer.ingest.readers.package import attribute
from explorer.ingest.readers.run_format import WHITE, RunFormat, colour

_MOST_COLUMNS = 256
_NAMED_FORMATS = {"Percent": "0.00%", "Euro Currency": "€0.00"}
_Styles = dict[str, tuple[str, RunFormat]]


def read_sheets(root: Any) -> list[Sheet]:
    styles = {attribute(style, "ID"): _style(style) for style in root.iterfind("{*}Styles/{*}Style")}
    return [_sheet(element, styles) for element in root.iterfind("{*}Worksheet")]


def _style(style: Any) -> tuple[str, RunFormat]:
    font, written = style.find("{*}Font"), attribute(style.find("{*}NumberFormat"), "Format")
    run = RunFormat(
        struck=attribute(font, "StrikeThrough") == "1",
        ink=colour(attribute(font, "Color")),
        ground=colour(attribute(style.find("{*}Interior"), "Color")) or WHITE,
    )
    return _NAMED_FORMATS.get(written, written if re.search("[0#;]", written) else "General"), run


def _numbered(elements: Iterator[Any], span: str) -> Iterator[tuple[range, Any]]:
    """Each element with the places that it takes. It follows the one before unless it has an index."""
    place = 0
    for element in elements:
        place = max(place, min(_MOST_COLUMNS, int(attribute(element, "Index", "1"))) - 1)
        yield range(place, place := place + 1 + min(_MOST_COLUMNS, int(attribute(element, span, "0")))), element


def _sheet(element: Any, styles: _Styles) -> Sheet:
    sheet = Sheet(attribute(element, "Name"), is_hidden="Hidden" in (element.findtext("*/{*}Visible") or ""))
    for places, column in _numbered(element.iterfind("{*}Table/{*}Column"), "Span"):
        sheet.hidden_columns.update(places if attribute(column, "Hidden") == "1" else ())
    for row in element.iterfind("{*}Table/{*}Row"):
        if attribute(row, "Hidden") == "1":
            sheet.hidden_rows.add(len(sheet.rows))
        cells: list[Line] = []
        for places, cell in _numbered(row.iterfind("{*}Cell"), "MergeAcross"):
            cells += [*[BLANK] * (places.start - len(cells)), _cell(cell, styles)]
            if (comment := cell.find("{*}Comment")) is not None:
                sheet.comments[len(sheet.rows), places.start] = "".join(comment.itertext())
        sheet.rows.append(cells)
    return sheet


def _cell(cell: Any, styles: _Styles) -> Line:
    data, style = cell.find("{*}Data"), styles.get(attribute(cell, "StyleID"), ("General", RunFormat()))
    if attribute(data, "Type") == "Error":
        return BLANK
    text = attribute(cell, "Formula") if data is None else "".join(data.itertext())
    if attribute(data, "Type") == "Number":
        with suppress(ValueError):
            return value_cell(float(text), *style)
    return value_cell(re.sub(r"(?<=^\d{4}-\d\d-\d\d)T00:00:00(?:\.0+)?$", "", text), *style)
