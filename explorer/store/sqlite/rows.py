"""Columns and conditions that several parts of the store share."""

import json
import sqlite3
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from explorer.model.evidence import Name, Passage
from explorer.model.graph import Node, Quote, Relation
from explorer.model.parsed import page_at
from explorer.model.search import Filter
from explorer.store.sqlite.database import LISTED, listed, unlisted

SEGMENT_LENGTH = 16_384
"""A document's text is kept in segments, so that a quote does not load all of a large file."""

NAME_COLUMNS = ", ".join(f"n.{field}" for field in Name._fields)
NODE_COLUMNS = ", ".join(f"nodes.{field}" for field in Node._fields)
PASSAGE_COLUMNS = "p.id, d.path, p.start, p.end, p.page, p.heading, p.text, p.tags"


def name_from(row: Sequence[Any]) -> Name:
    return Name._make((*row[:7], unlisted(row[7]), *row[8:]))


def node_from(row: Sequence[Any]) -> Node:
    return Node._make((*row[:4], unlisted(row[4]), *row[5:10], unlisted(row[10]), row[11]))


def passage_from(row: Sequence[Any]) -> Passage:
    id_, document, start, end, page, heading, text, tags = row
    return Passage(id_, document, start, end, page, heading, text, unlisted(tags))


def relation_from(row: Sequence[Any]) -> Relation:
    return Relation._make((*row[:3], bool(row[3]), *row[4:]))


def filter_condition(within: Filter | None) -> tuple[str, list[str]]:
    """A condition on `documents d` and `passages p`, and its parameters."""
    if not within:
        return "1", []
    parts = {
        "d.path REGEXP ?": within.paths and within.path_pattern,
        "d.date >= ?": within.since,
        "d.date <= ?": within.until,
        f"EXISTS (SELECT 1 FROM json_each(p.tags) WHERE value IN {LISTED})": within.tags and listed(within.folded_tags),
        "EXISTS (SELECT 1 FROM mentions fm JOIN names fn ON fn.number = fm.name JOIN nodes fo ON fo.id = fn.node"
        f" WHERE fm.passage = p.number AND fo.type IN {LISTED})": within.types and listed(within.types),
    }
    used = {condition: value for condition, value in parts.items() if value}
    return " AND ".join(used), list(used.values())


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

    def quote(self, document: int, path: str, start: int, end: int, passage: str | None) -> Quote:
        first, offset = divmod(start, SEGMENT_LENGTH)
        text = "".join(self._segment(document, index) for index in range(first, (end - 1) // SEGMENT_LENGTH + 1))
        page = page_at(self._page_starts(document), start)
        return Quote(path, page, start, end, text[offset : offset + end - start], passage or "")
