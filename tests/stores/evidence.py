"""Evidence made by hand, so that what a store must answer does not depend on any extractor."""

import re

import numpy as np

from explorer.edits.journal import Journal
from explorer.edits.replay import Replay
from explorer.ingest.derive import derive
from explorer.model.evidence import Document, DocumentEvidence, Findings, Mention, Name, Passage, form_id
from explorer.model.facts import Statement
from explorer.model.parsed import page_at
from explorer.text import fold, stable_id

TYPES = {"Ida": "person", "Пётр": "person", "Acme": "organization", "Oslo": "location", "北京": "location"}
IDA, PETR, ACME, OSLO, BEIJING = (form_id(name, name) for name in TYPES)
VERBS = {"leads": "leads", "likes": "related", "is in": "located_in"}


def document(path, *lines, date=None, tags=(), page_starts=()):
    """Each line is a passage. One with two names and a verb states a relation, and with "never" denies it."""
    text, passages, mentions, statements, start = "\n".join(lines), [], [], [], 0
    for line in lines:
        end, id_ = start + len(line), stable_id(path, start)
        passages.append(Passage(id_, path, start, end, page_at(page_starts, start), "", line, tags * ("#" in line)))
        named = list(re.finditer("|".join(TYPES), line))
        mentions += [Mention(form_id(m[0], m[0]), start + m.start(), start + m.end(), id_) for m in named]
        for kind in (kind for verb, kind in VERBS.items() if verb in line and len(named) == 2):
            ends = mentions[-2].form, kind, mentions[-1].form
            statements.append(Statement(*ends, start, end, "never" in line, 1.0, "rules", id_, stable_id(line)))
        start = end + 1
    names = tuple(
        Name(form_id(name, name), fold(name), name, kind, mentions=text.count(name), spellings=(f"{name}'s",))
        for name, kind in TYPES.items()
        if name in text
    )
    findings = Findings(names, tuple(mentions), tuple(statements))
    ledger = Document(path, path.upper(), "indexed", None, "utf-8", date, "stamp")
    return DocumentEvidence(ledger, text, page_starts, tuple(passages), findings)


FOLDER = [
    document("a.md", "Ida leads Acme.", "Acme is in Oslo. #hq", date="2024-01-05", tags=("hq",), page_starts=(0, 16)),
    document(
        "notes/b.md", "😀 Today Ida leads Acme still.", "Oslo likes Ida.", "Ida likes Oslo too.", date="2025-03-01"
    ),
    document("notes/в.md", "Пётр never leads Acme.", "北京 likes Acme.", "C++ AND (who?) say say say"),
]


def fill(store, documents=FOLDER):
    with store.writing():
        store.evidence.replace(documents)
        settle(store)
    return store


def settle(store):
    derive(store, Replay(Journal(store)))
    store.evidence.prune()


def passage(text):
    return next(p for file in FOLDER for p in file.passages if text in p.text)


def unit(*values, size=384):
    vector = np.zeros(size, np.float32)
    vector[: len(values)] = values
    return vector / np.linalg.norm(vector)
