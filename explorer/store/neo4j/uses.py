"""What a `Use` node holds as JSON: its name, its mentions, and the statements that it is an end of."""

import json
from collections import defaultdict
from typing import Any, NamedTuple

from explorer.model.evidence import DocumentEvidence, Name, block_of
from explorer.model.facts import Origin, Statement
from explorer.model.parsed import page_at
from explorer.store.neo4j.layout import to_json


class StoredMention(NamedTuple):
    start: int
    end: int
    page: int | None
    passage: str
    text: str


class StoredStatement(NamedTuple):
    """A statement as one of its ends sees it. `position` is its place among those of the document."""

    outward: bool
    other: str
    type: str
    start: int
    end: int
    negated: bool
    strength: float
    origin: Origin
    passage: str
    fingerprint: str
    page: int | None
    position: int

    def statement(self, subject: str) -> Statement:
        return Statement(subject, self.type, self.other, *self[3:10])


def use_rows(evidence: DocumentEvidence) -> list[list[Any]]:
    """For each name: its form, the block it stands for, three pieces of JSON, how many statements, its passages."""
    findings, pages = evidence.findings, evidence.page_starts
    mentions: dict[str, dict[tuple[int, int], Any]] = defaultdict(dict)
    for form, start, end, passage in findings.mentions:
        mentions[form].setdefault((start, end), (start, end, page_at(pages, start), passage, evidence.text[start:end]))
    statements: dict[str, list[Any]] = defaultdict(list)
    for position, s in enumerate(findings.statements):
        rest = (s.type, *s[3:], page_at(pages, s.start), position)
        statements[s.subject].append((True, s.object, *rest))
        if s.object != s.subject:
            statements[s.object].append((False, s.subject, *rest))
    return [
        [
            name.form,
            block_of(name.stands_for) or None,
            to_json(name),
            to_json(sorted(mentions[name.form].values())),
            to_json(statements[name.form]),
            len(statements[name.form]),
            " ".join(sorted({mention[3] for mention in mentions[name.form].values()})),
        ]
        for name in findings.names
    ]


def name_from(stored: str) -> Name:
    values = json.loads(stored)
    values[7] = tuple(values[7])
    return Name._make(values)


def mentions_from(stored: str) -> list[StoredMention]:
    return list(map(StoredMention._make, json.loads(stored)))


def statements_from(stored: str) -> list[StoredStatement]:
    return list(map(StoredStatement._make, json.loads(stored)))
