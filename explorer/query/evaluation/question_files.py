"""Questions from JSON lines, CSV or a workbook. A bad row is named by its line, and the others are kept."""

import csv
import io
import json
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import get_args

from explorer.errors import InputError
from explorer.lang import ANY
from explorer.messages import Message, sentences
from explorer.model.evaluation import Label, Question, QuestionSet
from explorer.query.evaluation.metrics import file_key
from explorer.text import well_formed, words

_COLUMNS = {**ANY.questions.file_headers, "label": ("label",), "hops": ("hops",)}
_FIELD_OF = {heading: name for name, headings in _COLUMNS.items() for heading in headings}
_HEADER_WITHIN = 30
# A comma parts two files only after an extension: a name may hold one too.
_BETWEEN_FILES = re.compile(r"[;|\n；]|(\.[A-Za-z]\w{0,7})\s*[,，]")

Row = tuple[int, Mapping[str, object] | str]
"""A line's number, and its fields or what is wrong with it."""


def from_text(name: str, text: str) -> QuestionSet:
    opening = text.lstrip()[:1]
    is_json = name.lower().endswith((".jsonl", ".ndjson", ".json")) or opening == "{"
    return _collected(name, _json_rows(text) if is_json else _csv_rows(name, text))


def from_workbook(name: str, data: bytes, cell_text: Callable[[object], str]) -> QuestionSet:
    """The first sheet that has the header is read."""
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = []
            for sheet in book.worksheets:
                sheet.reset_dimensions()
                sheets.append([["" if c.value is None else cell_text(c) for c in row] for row in sheet.iter_rows()])
    except Exception as error:
        raise InputError(
            "{name} cannot be read as a workbook ({cause}). Save it again as .xlsx or CSV.", name=name, cause=error
        ) from error
    for rows in sheets:
        if any(map(_header, rows[:_HEADER_WITHIN])):
            return _collected(name, _table_rows(enumerate(rows, 1)))
    raise _no_header(name)


def as_json_lines(questions: Iterable[Question]) -> Iterator[str]:
    for each in questions:
        answer = each.answers[0] if len(each.answers) == 1 else each.answers
        row = {"question": each.question, "answer": answer, "documents": each.documents, "label": each.label}
        yield json.dumps(row | ({"hops": each.hops} if each.hops else {}), ensure_ascii=False) + "\n"


def _no_header(name: str) -> InputError:
    return InputError("{name} has no header row with the column question, and answer or documents.", name=name)


def _collected(name: str, rows: Iterable[Row]) -> QuestionSet:
    questions, problems = [], []
    for line, row in rows:
        try:
            if isinstance(row, str):
                raise ValueError(row)
            questions.append(_question(line, row))
        except ValueError as fault:
            problems.append(Message("{name}, line {line}: {fault}", name=name, line=line, fault=fault))
    if not questions:
        raise InputError(sentences(Message("{name} holds no usable question.", name=name), *problems[:3]))
    return QuestionSet(name, tuple(questions), tuple(problems))


def _question(line: int, row: Mapping[str, object]) -> Question:
    fields = {_field(key): value for key, value in reversed(list(row.items()))}
    if not isinstance(text := fields.get("question"), str) or not text.strip():
        raise ValueError(Message("there is no question."))
    answers = _texts(fields.get("answer"), "answer")
    documents = {file_key(name): name for name in _texts(_files(fields.get("documents")), "documents")}
    if not (answers or documents):
        raise ValueError(Message("there is neither an answer nor a document to score against."))
    label: Label = next((label for label in get_args(Label) if label == fields.get("label")), "file")
    hops = {"1": 1, "2": 2}.get(str(fields.get("hops")), 0)
    return Question(" ".join(_texts(text, "question")[0].split()), answers, (*documents.values(),), label, hops, line)


def _texts(value: object, name: str) -> tuple[str, ...]:
    items = [item for item in (value if isinstance(value, list) else [value]) if item is not None]
    if not all(isinstance(item, str | int | float) for item in items):
        raise ValueError(Message("{name} must be text, or a list of texts.", name=name))
    texts = (("yes" if item else "no") if isinstance(item, bool) else str(item).strip() for item in items)
    return tuple(well_formed(text) for text in texts if text)


def _files(value: object) -> object:
    if not isinstance(value, str):
        return value
    listed = value.strip()
    if listed.startswith("[") and listed.endswith("]"):
        listed = re.sub(r"""(["'])\s*,\s*(?=["'])""", ";", listed[1:-1])
    return [name.strip(" \"'") for name in _BETWEEN_FILES.sub("\\1\n", listed).split("\n")]


def _field(heading: str) -> str:
    return _FIELD_OF.get(" ".join(words(heading)), "")


def _json_rows(text: str) -> Iterator[Row]:
    """Objects one after another, be they one to a line, indented, or in a list."""
    decoder, between = json.JSONDecoder(), re.compile(r"(?:[\s,\]\ufeff\x1a]|\[(?=\s*\{))*")
    position = counted = 0
    line = 1
    while (gap := between.match(text, position)) and (position := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, position = decoder.raw_decode(text, position)
            yield line, value if isinstance(value, dict) else Message("this is not a JSON object.")
        except (ValueError, RecursionError) as error:
            yield (
                line,
                Message("this is not valid JSON ({cause}).", cause=getattr(error, "msg", "too deep or too long")),
            )
            position = text.find("\n", position) + 1 or len(text)


def _csv_rows(name: str, text: str) -> Iterator[Row]:
    lines = io.StringIO(text).readlines()
    for separator in ",;\t|":
        opening = islice(_records(lines, separator), _HEADER_WITHIN)
        if any(not isinstance(cells, str) and _header(cells) for _, cells in opening):
            return _table_rows(_records(lines, separator))
    raise _no_header(name)


def _records(lines: Sequence[str], separator: str) -> Iterator[tuple[int, Sequence[str] | str]]:
    """Each record gets a reader of its own, so a stray quotation mark costs one line and not all that follow."""
    padding = re.compile(rf'(?<=[^"{separator}]") +(?=$|[{separator}])')
    start = 0
    while start < len(lines):
        rest = (padding.sub("", lines[index]) for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            yield start + 1, next(reader)
            start += reader.line_num
        except csv.Error:
            yield start + 1, Message("a quotation mark is unclosed or out of place.")
            start += 1


def _header(cells: Sequence[str]) -> bool:
    fields = set(map(_field, cells))
    return "question" in fields and bool(fields & {"answer", "documents"})


def _table_rows(records: Iterable[tuple[int, Sequence[str] | str]]) -> Iterator[Row]:
    header: Sequence[str] = ()
    for line, cells in records:
        if isinstance(cells, str):
            yield from [(line, cells)] if header else []
        elif _header(cells):
            header = cells
        elif header and any(cell.strip() for cell in cells[len(header) :]):
            yield (
                line,
                Message("it has more cells than the header. Put text that holds the separator in quotation marks."),
            )
        elif header and any(cell.strip() for cell in cells):
            yield line, dict(zip(header, cells, strict=False))
