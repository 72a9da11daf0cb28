"""What is stored with a passage so that search can find and measure it."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from explorer.model.evidence import DocumentEvidence, Passage
from explorer.store.neo4j.layout import to_json
from explorer.store.subjects import Subjects, subjects_of
from explorer.text import stable_id, tokens

PASSAGE = "p.id, p.document, p.start, p.end, [p.page], p.heading, p.text, p.tags"
CREATE_PASSAGES = """FOREACH (p IN row.passages |
    CREATE (:GraphRAG_Passage:$($searched) {
        _key: $w + p[0], _digest: $w + p[1], workspace: $workspace, id: p[0], document: path, date: date, start: p[2],
        end: p[3], page: p[4], heading: p[5], text: p[6], tags: p[7], _words: p[8], _length: p[9], _subjects: p[10],
        _about: p[11], _document: id, _forms: p[12], _mentions: p[13], _statements: p[14]
    })
    FOREACH (key IN p[11] | CREATE (:GraphRAG_Subject {_key: $w + key, passage: p[0]}))
)"""


def passage_rows(evidence: DocumentEvidence) -> Iterator[list[Any]]:
    """The rows that `CREATE_PASSAGES` reads."""
    findings = evidence.findings
    entities = {name.form for name in findings.names if name.role == "entity"}
    mentions: dict[str, set[tuple[int, int, str]]] = defaultdict(set)
    for mention in findings.mentions:
        mentions[mention.passage].add((mention.start, mention.end, mention.form))
    statements: dict[str, set[str]] = defaultdict(set)
    for s in findings.statements:
        statements[s.passage].add(f"{s.subject} {s.object} {int(s.negated)} {s.type}")
    for p in evidence.passages:
        words, subjects = tokens(p.embedded_text), subjects_of(p)
        yield [
            *(p.id, p.digest, p.start, p.end, p.page, p.heading, p.text, p.tags),
            " ".join(words),
            len(words),
            to_json(subjects),
            [f"{subject_id(phrase)}{p.start:010x}{p.id}" for phrases in subjects for phrase in phrases],
            " ".join(sorted({form for _, _, form in mentions[p.id]})),
            to_json(sorted(mention for mention in mentions[p.id] if mention[2] in entities)),
            "\n".join(sorted(statements[p.id])),
        ]


def subject_id(phrase: str) -> str:
    """A subject's key goes on with the passage's start and id, which is the order that they are asked for in."""
    return stable_id(phrase)


def passage_from(row: Sequence[Any]) -> Passage:
    id_, document, start, end, (page,), heading, text, tags = row
    return Passage(id_, document, start, end, page, heading, text, tuple(tags))


def subjects_from(stored: str) -> Subjects:
    return Subjects._make(map(tuple, json.loads(stored)))
