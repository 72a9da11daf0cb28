"""JSON and JSON Lines. Flat records become a table, and anything else lines of "key: value"."""

import json
import re
from contextlib import suppress
from typing import Any

import pyjson5

from explorer.ingest.readers import plain
from explorer.ingest.readers.builder import Builder, Line
from explorer.ingest.readers.cells import cell_line
from explorer.ingest.readers.decoding import decode, unfenced
from explorer.ingest.readers.source import MAX_NESTING, Refusal, Source
from explorer.ingest.readers.tables import add_table
from explorer.lang import ANY
from explorer.messages import Message
from explorer.model.parsed import Parsed

_VALUE_START = re.compile(r"[^\s,]")
_BLOB = re.compile(r"(?:data:[\w/+.-]+;base64,)?[A-Za-z0-9+/=]{500,}")
_DECIMAL = re.compile(r"-?\d+\.\d+")
_TITLE_KEYS = ANY.documents.keys["title"]
_LONG_VALUE = 200
_MOST_COLUMNS = 60


def read(source: Source) -> Parsed:
    text, encoding, problem = decode(source.whole_text(), source.charset)
    builder = Builder(source.alive, problem)
    text = unfenced(text)
    values, bad_lines = _values(text)
    if bad_lines and not values and source.suffix not in (".json", ".jsonl", ".ndjson"):
        return plain.read(source)
    if bad_lines:
        first, others = bad_lines[0][0], len(bad_lines) - 1 if values else 0
        where = Message("{line} (and {count} more)", line=first, count=others) if others else first
        builder.problems.append(
            Message("Line {line} is not valid JSON, and was read as plain text. Mend it.", line=where)
        )
    _add(builder, values[0] if len(values) == 1 else values, "", 0)
    for line in [line for _, line in bad_lines] if values else text.split("\n") if bad_lines else ():
        builder.add("paragraph", line)
    return builder.finish(encoding=encoding)


def _values(text: str) -> tuple[list[Any], list[tuple[int, str]]]:
    """The file's values with numbers as written, and the lines that hold none."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
    values, position = [], 0
    try:
        while start := _VALUE_START.search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        first_fault = error.lineno
    else:
        return values, []
    with suppress(pyjson5.Json5Exception):
        return _lax_values(text), []
    values, bad_lines = [], []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            values += _lax_values(line)
        except pyjson5.Json5Exception:
            bad_lines.append((number, line))
    if len(values) <= len(bad_lines) and len(bad_lines) > 1:
        return [], [(first_fault, "")]
    return values, bad_lines


def _lax_values(text: str) -> list[Any]:
    """JSON5, which allows the comments and trailing commas that editors do."""
    written = {float(number): number for number in _DECIMAL.findall(text)}

    def as_written(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: as_written(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return list(map(as_written, value))
        if isinstance(value, float):
            return written.get(value, str(value))
        return str(value) if type(value) is int else value

    return list(map(as_written, pyjson5.decode(f"[{text}\n]", MAX_NESTING)))


def _scalar(value: Any) -> str | None:
    """The text of a value that fits a cell, or None for a nested one."""
    if isinstance(value, str):
        return "" if _BLOB.fullmatch(value) else value
    if isinstance(value, list):
        return ", ".join(value) if all(isinstance(part, str) and len(part) < 60 for part in value) else None
    if isinstance(value, dict):
        return None
    return "" if value is None else json.dumps(value)


def _add(builder: Builder, value: Any, label: str, depth: int) -> None:
    if depth > MAX_NESTING:
        raise Refusal.too_deep()
    text = _scalar(value)
    if text is not None and (len(text) > _LONG_VALUE or not label):
        plain.add_text(builder, text)
    elif text is not None:
        builder.add("paragraph", f"{label}: {text}" if text.strip() else "")
    elif isinstance(value, dict):
        title = next((key for key in value if key.lower() in _TITLE_KEYS and isinstance(value[key], str)), None)
        if title and len(value[title]) <= _LONG_VALUE:
            builder.add("heading", value.pop(title), min(6, depth + 1))
        elif label:
            builder.add("paragraph", f"{label}:")
        for key, inner in value.items():
            _add(builder, inner, key, depth + 1)
    else:
        builder.add("paragraph", f"{label}:" if label else "")
        if not _add_records(builder, value):
            for inner in value:
                _add(builder, inner, "", depth + 1)


def _add_records(builder: Builder, records: list[Any]) -> bool:
    if not all(isinstance(record, dict) for record in records):
        return False
    keys = list(dict.fromkeys(key for record in records for key in record))
    if not 2 <= len(keys) <= _MOST_COLUMNS:
        return False
    rows = [[Line(key) for key in keys]]
    for record in records:
        cells = [_scalar(record.get(key)) for key in keys]
        if any(cell is None or len(cell) > _LONG_VALUE for cell in cells):
            return False
        rows.append([cell_line(cell or "") for cell in cells])
    add_table(builder, rows)
    return True
