"""Columns and conditions that several parts of the store share."""

import json
import sqlite3
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.model.evidence import Document, DocumentEvidence, Mention, Name, Passage
from explorer.model.facts import Statement
from explorer.model.graph import PARTY_TO, Node, Quote, Relation
from explorer.model.parsed import page_at
from explorer.model.search import OWN_TAG, Filter
from explorer.store.codec import Codec
from explorer.store.sqlite.database import LISTED, listed

SEGMENT_LENGTH = 16_384
"""A document's text is kept in segments, so that a quote does not load all of a large file."""

DOCUMENTS = Codec(Document, "path title state reason encoding date stamp", flat=True)
CONTENTS = Codec(DocumentEvidence, "page_starts", joined="document text passages findings", flat=True)
PASSAGES = Codec(Passage, "id start end page heading text tags", joined="document", flat=True)
NAMES = Codec(Name, "form key name type role mentions salience spellings stands_for description origin", flat=True)
MENTIONS = Codec(Mention, "start end", joined="form passage", flat=True)
STATEMENTS = Codec(
    Statement, "type start end negated strength origin fingerprint", joined="subject object passage", flat=True
)
NODES = Codec(
    Node, "id name type role aliases mentions documents importance description note lookalikes origin", flat=True
)
RELATIONS = Codec(Relation, "source type target negated weight support origin", flat=True)


def columns(table: str, codec: Codec[Any]) -> str:
    return ", ".join(f"{table}.{name}" for name in codec.written)


@cache
def insert(table: str, *names: str, verb: str = "INSERT") -> str:
    return f"{verb} INTO {table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"


def integers(joined: str | None) -> NDArray[np.int64]:
    """What `group_concat` made of whole numbers: far quicker than fetching them as rows."""
    return np.fromstring(joined or "", np.int64, sep=",")


NAME_COLUMNS, NODE_COLUMNS, RELATION_COLUMNS = columns("n", NAMES), columns("nodes", NODES), columns("r", RELATIONS)
STATEMENT_COLUMNS = f"a.form, b.form, coalesce(p.id, ''), {columns('s', STATEMENTS)}"
"""Of `statements s`, its subject `names a`, its object `names b` and its `passages p`."""

COMMON_RELATIONS = ("related", "mentions", "contains")
IS_UNCOMMON = f"type NOT IN {COMMON_RELATIONS}"
"""The condition of a stored index, which serves only a query that repeats it."""

_HAS_TAG = f"""(EXISTS (SELECT 1 FROM json_each(p.tags) WHERE value IN {LISTED}) OR p.id IN (
    SELECT tagged.value FROM records own, json_each(own.value) tagged
    WHERE own.kind = '{OWN_TAG}' AND own.key IN {LISTED}))"""


def filter_condition(within: Filter | None) -> tuple[str, list[str]]:
    """A condition on `documents d` and `passages p`, and its parameters."""
    if not within:
        return "1", []
    or_undated = " OR d.date IS NULL" if within.undated else ""
    parts = {
        f"d.path IN {LISTED}": within.documents and listed(within.documents),
        f"d.path NOT IN {LISTED}": within.without and listed(within.without),
        "d.path REGEXP ?": within.paths and within.path_pattern,
        f"(d.date >= substr(?, 1, length(d.date)){or_undated})": within.since,
        f"(d.date <= ?{or_undated})": within.until,
        f"json_extract(nullif(d.extra, ''), '$.kind') IN {LISTED}": within.kinds and listed(within.kinds),
        "d.number IN (SELECT fn.document FROM relations fr JOIN names fn ON fn.form = fr.target AND fn.mentions"
        f" WHERE fr.type = '{PARTY_TO}' AND fr.source IN {LISTED})": within.parties and listed(within.parties),
        _HAS_TAG: within.tags and listed(within.folded_tags),
        "EXISTS (SELECT 1 FROM mentions fm JOIN names fn ON fn.number = fm.name JOIN nodes fo ON fo.id = fn.node"
        f" WHERE fm.passage = p.number AND fo.type IN {LISTED})": within.types and listed(within.types),
    }
    used = {condition: value for condition, value in parts.items() if value}
    return " AND ".join(used), [value for condition, value in used.items() for _ in range(condition.count("?"))]


class Quoter:
    """Cuts quotes out of stored text, within one transaction."""

    def __init__(self, sql: sqlite3.Connection) -> None:
        @lru_cache(maxsize=512)
        def segment(document: int, index: int) -> str:
            row = sql.execute("SELECT content FROM texts WHERE document = ? AND segment = ?", (document, index))
            return str((row.fetchone() or [""])[0])

        @lru_cache(maxsize=512)
        def page_starts(document: int) -> tuple[int, ...]:
            row = sql.execute("SELECT page_starts FROM documents WHERE number = ?", (document,))
            return tuple(json.loads(row.fetchone()[0]))

        self._segment, self._page_starts = segment, page_starts

    def quote(self, document: int, path: str, start: int, end: int, passage: str) -> Quote:
        first, offset = divmod(start, SEGMENT_LENGTH)
        text = "".join(self._segment(document, index) for index in range(first, (end - 1) // SEGMENT_LENGTH + 1))
        page = page_at(self._page_starts(document), start)
        return Quote(path, page, start, end, text[offset : offset + end - start], passage)
