"""What is stored with a passage so that search can find and measure it."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from explorer.model.evidence import DocumentEvidence, Mention, Passage
from explorer.store.codec import decode, encode, encode_all, to_json
from explorer.store.index_entries import indexed_words
from explorer.store.neo4j.rows import PASSAGES, written
from explorer.store.subjects import Subjects, subjects_of
from explorer.text import stable_id

CREATE_PASSAGES = f"""FOREACH (p IN row.passages |
    CREATE (:GraphRAG_Passage:$($searched) {{
        _key: $w + p.id, _digest: $w + p.digest, workspace: $workspace, date: date, {written("p.record", PASSAGES)},
        _words: p.words, _length: p.length, _phrases: p.phrases, _about: p.about, _document: id, _forms: p.forms,
        _entities: p.entities
    }})
    FOREACH (key IN p.about | CREATE (:GraphRAG_Subject {{_key: $w + key, passage: p.id}}))
)"""


def passage_rows(evidence: DocumentEvidence) -> Iterator[dict[str, Any]]:
    """The rows that `CREATE_PASSAGES` reads."""
    findings = evidence.findings
    entities = {name.form for name in findings.names if name.role == "entity"}
    mentions: dict[str, set[Mention]] = defaultdict(set)
    for mention in findings.mentions:
        mentions[mention.passage].add(Mention(mention.form, mention.start, mention.end))
    for p, indexed in zip(evidence.passages, index_rows(evidence.passages), strict=True):
        yield indexed | {
            "digest": p.digest,
            "record": PASSAGES.row(p),
            "forms": " ".join(sorted({mention.form for mention in mentions[p.id]})),
            "entities": encode_all(Mention, sorted(m for m in mentions[p.id] if m.form in entities)),
        }


def index_rows(passages: Sequence[Passage]) -> Iterator[dict[str, Any]]:
    """The part of those rows that depends on how words are made into tokens."""
    for p, (words, length) in zip(passages, indexed_words(passages), strict=True):
        subjects = subjects_of(p)
        yield {
            "id": p.id,
            "words": words,
            "length": length,
            "phrases": to_json(encode(subjects)),
            "about": [f"{subject_id(phrase)}{p.start:010x}{p.id}" for phrases in subjects for phrase in phrases],
        }


def subject_id(phrase: str) -> str:
    """A subject's key goes on with the passage's start and id, which is the order that they are asked for in."""
    return stable_id(phrase)


def subjects_from(stored: str) -> Subjects:
    return decode(Subjects, json.loads(stored))
