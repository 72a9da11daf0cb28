"""Question files in, and tables of results out."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from explorer.errors import InputError
from explorer.export.files import check_target, write_files
from explorer.export.tables import csv_lines
from explorer.ingest.readers.decoding import decode, unfenced
from explorer.ingest.readers.number_formats import shown_number, shown_time
from explorer.messages import Message
from explorer.model.evaluation import QuestionSet
from explorer.query.evaluation import question_files
from explorer.text import typed

OUTPUT_SUFFIXES = (".csv", ".xlsx", ".jsonl")
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_questions(file: Path) -> QuestionSet:
    name = typed(file.name)
    try:
        data = file.read_bytes()
    except OSError as error:
        raise InputError("Cannot read {path}: {cause}.", path=file, cause=error.strerror) from error
    if data.startswith(_OLD_OFFICE):
        raise InputError("{name} is an old or password-protected workbook. Save it as plain .xlsx or CSV.", name=name)
    if data.startswith(_ZIP):
        return question_files.from_workbook(name, data, _shown_value)
    text, _, problem = decode(data)
    bare = unfenced(text)
    # The fence's line still counts, so that rows keep their numbers.
    read = question_files.from_text(name, bare if bare is text else f"\n{bare}")
    if not problem:
        return read
    return replace(read, problems=(Message("{name}: {problem}", name=name, problem=problem), *read.problems))


def _shown_value(cell: Any) -> str:
    if isinstance(cell.value, bool):
        return str(cell.value).upper()
    if isinstance(cell.value, int | float):
        return shown_number(float(cell.value), cell.number_format or "General")
    return shown_time(cell.value)


def check_output(path: Path) -> None:
    if path.suffix.lower() not in OUTPUT_SUFFIXES:
        raise InputError(
            "Cannot tell a format from the name {name}. End it in {endings}.",
            name=path.name,
            endings=list(OUTPUT_SUFFIXES),
        )
    check_target(path)


def write_table(path: Path, rows: Sequence[Sequence[object]]) -> None:
    check_output(path)
    if path.suffix.lower() == ".csv":
        write_files({path: csv_lines(list(map(str, rows[0])), rows[1:])})
    else:
        from explorer.export.workbook import Sheet, workbook

        cells = ([value if isinstance(value, str | int | float) else None for value in row] for row in rows[1:])
        write_files({path: workbook(Sheet("Sheet", list(map(str, rows[0])), cells))})
