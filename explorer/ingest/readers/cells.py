"""A spreadsheet's cells as text, the same whichever format holds them."""

import datetime
from collections.abc import Iterable

from explorer.ingest.readers.builder import Line

Merge = tuple[int, int, int]
"""The column, the first row and the row after the last of a cell that is merged downwards, all counted from 0."""


def cell_text(value: object, number_format: str = "") -> str:
    """Dates as YYYY-MM-DD and numbers in full. Of a number's format, only per cent and leading zeros carry meaning."""
    match value:
        case datetime.datetime():
            return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
        case datetime.time():
            return value.isoformat("seconds")
        case datetime.timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        case bool():
            return str(value).upper()
        case int() | float() if number_format.endswith("%"):
            return f"{value * 100:.10g}%"
        case int() | float() if value % 1 == 0 and abs(value) < 1e21:
            return str(int(value)).zfill(len(number_format) if set(number_format) == {"0"} else 0)
        case float():
            return f"{value:.15g}"
    return str(value)


def cell_line(text: str) -> Line:
    return Line.listing(map(Line, text.split("\n"))) if "\n" in text else Line(text)


def repeat_merged(rows: list[list[Line]], merges: Iterable[Merge]) -> None:
    """Give a merged cell to each row that it spans, so that every row can be read by itself."""
    for column, top, bottom in merges:
        if top < len(rows) and column < len(rows[top]):
            for row in filter(any, rows[top + 1 : bottom]):
                row += [Line()] * (column + 1 - len(row))
                row[column] = row[column] or rows[top][column]
