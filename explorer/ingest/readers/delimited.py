"""CSV and TSV, whichever separator they were saved with."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from explorer.ingest.readers.builder import Builder, Line
from explorer.ingest.readers.cells import CellCount, cell_line
from explorer.ingest.readers.decoding import decode, unfenced
from explorer.ingest.readers.source import MAX_TEXT_BYTES, Source
from explorer.ingest.readers.tables import add_sheet
from explorer.model.parsed import Parsed

_VALUES_SHARED = 20_000
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)


def read(source: Source) -> Parsed:
    text, encoding, problem = decode(source.whole_text(), source.charset)
    builder = Builder(source.alive, problem)
    text = unfenced(text)
    csv.field_size_limit(MAX_TEXT_BYTES)
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max("\t;,|", key=lambda candidate: _fit(text[:100_000], candidate))
        if not _fit(text[:100_000], separator):
            separator = "\x1f"
    try:
        rows = _rows(source, _records(text, separator, strict=True))
    except csv.Error:
        # A stray quote would swallow the rows after it, so each line is read by itself.
        rows = _rows(source, (record for line in text.split("\n") for record in _records(line, separator)))
    add_sheet(builder, rows)
    return builder.finish(encoding=encoding)


def _rows(source: Source, records: Iterator[list[str]]) -> list[list[Line]]:
    rows, count, line = [], CellCount(), lru_cache(_VALUES_SHARED)(cell_line)
    for number, record in enumerate(records):
        count.add(len(record) - record.count(""))
        rows.append(list(map(line, record)))
        if number % 10_000 == 0:
            source.alive()
    return rows


def _records(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    if strict:
        text = re.sub(rf'(?<=[^"{re.escape(separator)}\n]") +(?=$|{re.escape(separator)})', "", text, flags=re.M)
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _fit(sample: str, separator: str) -> int:
    """How many rows agree on a width. csv.Sniffer is misled by a title row and by decimal commas."""
    rows = [row for row in islice(_records(sample, separator), 200) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if widths.total() * 3 < len(rows) or not widths:
        return 0
    return widths.total() + max(widths.values())
