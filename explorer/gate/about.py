"""What in a document is about a hidden person or firm, and would give it away if the name alone were blotted."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import PurePosixPath

from explorer.gate.redaction import Redactor, Span, blotted, is_name_like
from explorer.lang import ANY
from explorer.lang.sentences import sentences
from explorer.model.evidence import Document, DocumentEvidence
from explorer.model.parsed import CELL_SEPARATOR
from explorer.text import words

_SAME_PERSON = re.compile(ANY.names.same_person, re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?。！？]\W*$")
_LINES_UNDER_A_NAME = 4
_LONGEST_LABEL = 80


def is_about(document: Document, names: Redactor) -> bool:
    return bool(names.find(PurePosixPath(document.path).stem) or names.find(document.title))


def spans_about(evidence: DocumentEvidence, names: Redactor, *, people: bool) -> list[Span]:
    """Sentences and rows with one of the names, and all that stands under such a heading.

    If `people` are among them, also the sentences that go on about the same person.
    """
    if not names:
        return []
    text = evidence.text
    spans = [(passage.start, passage.end) for passage in evidence.passages if names.find(passage.heading)]
    others = _other_people(evidence, names)
    hits = [
        start
        for start, end in names.find(text)
        if is_name_like(text, start, end) and not any(first <= start and end <= last for first, last in others)
    ]
    if hits:
        spans += _rows(text, hits)
        spans += _prose(text, hits, [start for start, _ in others], names, people)
    return spans


def _other_people(evidence: DocumentEvidence, names: Redactor) -> list[Span]:
    forms = {name.form for name in evidence.findings.names if name.type == "person" and names.is_namesake(name.name)}
    return [(mention.start, mention.end) for mention in evidence.findings.mentions if mention.form in forms]


def _lines(text: str) -> list[re.Match[str]]:
    return list(re.finditer(r".+", text))


def _first_in(offsets: Sequence[int], start: int, end: int) -> int | None:
    index = bisect_left(offsets, start)
    return offsets[index] if index < len(offsets) and offsets[index] < end else None


def _rows(text: str, hits: Sequence[int]) -> Iterator[Span]:
    """A name over a column makes every row of its table tell of that name."""
    for is_table, run in groupby(_lines(text), lambda line: CELL_SEPARATOR.strip() in line[0]):
        if is_table:
            rows = list(run)
            after_first_cell = rows[0].start() + rows[0][0].index(CELL_SEPARATOR.strip())
            if _first_in(hits, after_first_cell, rows[0].end()) is not None:
                yield rows[0].start(), rows[-1].end()
            yield from (row.span() for row in rows if _first_in(hits, *row.span()) is not None)


def _prose(text: str, hits: Sequence[int], others: Sequence[int], names: Redactor, people: bool) -> Iterator[Span]:
    is_topic, lines_to_go = False, 0
    for line in _lines(text):
        is_label = len(line[0]) <= _LONGEST_LABEL and not _SENTENCE_END.search(line[0])
        is_label = is_label and CELL_SEPARATOR.strip() not in line[0]
        if lines_to_go and is_label and _first_in(others, *line.span()) is None:
            lines_to_go -= 1
            yield line.span()
            continue
        is_named = _first_in(hits, *line.span()) is not None
        lines_to_go = _LINES_UNDER_A_NAME if is_named and is_label and _is_only_a_name(line[0], names) else 0
        for start, end in sentences(text, *line.span()) if is_named or is_topic else ():
            other = _first_in(others, start, end)
            if _first_in(hits, start, end) is not None:
                is_topic = people
                yield start, end
            elif is_topic and (pointer := _SAME_PERSON.search(text[start:end])):
                is_topic = other is None or start + pointer.start() < other
                yield start, end
            elif other is not None:
                is_topic = False


def _is_only_a_name(line: str, names: Redactor) -> bool:
    """As in a signature or a form, where the lines below give the post, the address and the phone."""
    value = line.rpartition(":")[2]
    return len(words(blotted(value, names.find(value)))) <= 1 and bool(names.find(value))
