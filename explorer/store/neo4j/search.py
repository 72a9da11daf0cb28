"""Words and phrases, in a full-text index of the workspace's own: another workspace's text cannot sway its scores."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from explorer.batches import batches
from explorer.model.search import Filter
from explorer.store.neo4j.database import Database, State
from explorer.store.neo4j.filters import filter_values, passage_condition
from explorer.store.neo4j.layout import MOST_CLAUSES, document_id, fulltext_index, seek
from explorer.store.neo4j.links import Neo4jLinks
from explorer.store.neo4j.memory import Memory
from explorer.store.neo4j.passages import subject_id, subjects_from
from explorer.store.neo4j.vectors import ITS_VECTOR, Neo4jVectors, unpack
from explorer.store.search_protocol import Holders, Measures, Totals, Vector
from explorer.store.subjects import Subjects

_SPARE_FOR_TIES = 20


class _Entry(NamedTuple):
    words: str
    length: int
    subjects: Subjects
    vector: Vector


def passage_label(database: Database) -> str:
    return f"GraphRAG_Passage_{database.prefix}"


def search_schema(database: Database) -> dict[str, str]:
    return {_words_index(database): fulltext_index(_words_index(database), passage_label(database), "_words")}


def _words_index(database: Database) -> str:
    return f"graphrag_words_{database.prefix}"


class Neo4jSearch(Neo4jVectors, Neo4jLinks):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._index = _words_index(database)
        self._totals: tuple[State, Totals] | None = None
        self._memory = Memory(database)

    def totals(self) -> Totals:
        state = self._database.state()
        if not self._totals or self._totals[0] != state:
            [(passages, embedded, length)] = self._database.read(
                f"""{seek("p", "Passage", "STARTS WITH $w", "_digest")}
                RETURN count(*), sum(COUNT {{ {ITS_VECTOR} }}), sum(p._length)"""
            )
            self._totals = state, Totals(passages, embedded, length / max(1, passages), embedded and state.dimensions)
        return self._totals[1]

    def keyword(
        self, queries: Sequence[Sequence[str]], limit: int, within: Filter | None = None
    ) -> list[dict[str, float]]:
        parts = [
            [number, " ".join(map(_quoted, part))]
            for number, tokens in enumerate(queries)
            for part in batches(tokens, MOST_CLAUSES)
        ]
        rows = self._database.table(
            f"""UNWIND $parts AS part CALL (part) {{
                CALL db.index.fulltext.queryNodes($index, part[1], $options) YIELD node AS p, score
                WHERE {passage_condition(within)} WITH p, score LIMIT $limit
                RETURN collect(p.id) AS ids, collect(score) AS scores
            }}""",
            "part[0], ids, scores",
            parts=parts,
            index=self._index,
            options={} if within else {"limit": limit + _SPARE_FOR_TIES},
            limit=limit + _SPARE_FOR_TIES,
            **filter_values(within),
        )
        found: list[dict[str, float]] = [{} for _ in queries]
        for number, ids, scores in rows:
            for id_, score in zip(ids, scores, strict=False):
                found[number][id_] = found[number].get(id_, 0) + score
        return [dict(sorted(scores.items(), key=lambda item: (-item[1], item[0]))[:limit]) for scores in found]

    def holding(self, phrases: Collection[str], limit: int, within: Filter | None = None) -> dict[str, Holders]:
        def fetch(new: list[str]) -> dict[str, Holders]:
            [rows] = self._database.column(
                f"""UNWIND $queries AS query CALL (query) {{
                    CALL db.index.fulltext.queryNodes($index, query) YIELD node RETURN collect(node) AS nodes
                }} RETURN collect([size(nodes), CASE WHEN size(nodes) > $limit THEN []
                    ELSE [p IN nodes WHERE {passage_condition(within)} | p.id] END])""",
                queries=list(map(_quoted, new)),
                index=self._index,
                limit=limit,
                **filter_values(within),
            )
            found = zip(new, rows, strict=True)
            return {phrase: Holders(total, sorted(filter(None, ids))) for phrase, (total, ids) in found if total}

        return self._memory.recall(("holding", limit, within), list(filter(str.strip, phrases)), fetch)

    def about(self, phrases: Collection[str], limit_each: int, within: Filter | None = None) -> dict[str, list[str]]:
        inside = f"WITH s {seek('p', 'Passage', '= $w + s.passage')} AND {passage_condition(within)}" if within else ""

        def fetch(new: list[str]) -> dict[str, list[str]]:
            by_id = {subject_id(phrase): phrase for phrase in new}
            rows = self._database.table(
                f"""UNWIND split($ids, ' ') AS id CALL (id) {{
                    {seek("s", "Subject", "STARTS WITH $w + id")} {inside} RETURN s ORDER BY s._key LIMIT $limit
                }} WITH id, collect(s.passage) AS passages""",
                "id, passages",
                ids=" ".join(by_id),
                limit=limit_each,
                **filter_values(within),
            )
            return {by_id[id_]: passages for id_, passages in rows}

        return self._memory.recall(("about", limit_each, within), phrases, fetch)

    def documents(self, within: Filter) -> set[str]:
        query = f"""{seek("d", "Document", "STARTS WITH $w")} AND EXISTS {{
            UNWIND d.passages AS id {seek("p", "Passage", "= $w + id")} AND {passage_condition(within)} RETURN p
        }} RETURN d.path"""
        return set(self._database.column(query, **filter_values(within)))

    def passages_of(self, paths: Collection[str]) -> dict[str, list[str]]:
        query = f"UNWIND $ids AS id {seek('d', 'Document', '= $w + id')} RETURN d.path, d.passages"
        return {path: ids for path, ids in self._database.read(query, ids=list(map(document_id, paths))) if ids}

    def measure(
        self, ids: Sequence[str], phrases: Sequence[str], vector: Vector | None, within: Filter | None = None
    ) -> Measures:
        def fetch(new: list[str]) -> dict[str, _Entry]:
            [rows] = self._database.column(
                f"""UNWIND $ids AS id {seek("p", "Passage", "= $w + id")} AND {passage_condition(within)}
                RETURN collect([id, p._words, p._length, p._phrases, COLLECT {{ {ITS_VECTOR} RETURN v.packed }}])""",
                ids=new,
                **filter_values(within),
            )
            return {
                id_: _Entry(words, length, subjects_from(subjects), unpack(packed[0] if any(packed) else b""))
                for id_, words, length, subjects, packed in rows
                if words is not None and subjects is not None
            }

        found = self._memory.recall(("measure", within), ids, fetch)
        ids = [id_ for id_ in ids if id_ in found]
        entries = [found[id_] for id_ in ids]
        padded = [f" {phrase} " for phrase in phrases]
        counts = np.array([_occurrences(f" {entry.words} ", padded) for entry in entries], np.float32)
        lengths = np.array([entry.length for entry in entries], np.float32)
        cosines = np.full(len(ids), np.nan, np.float32)
        if vector is not None and (rows := [row for row, e in enumerate(entries) if len(e.vector) == len(vector)]):
            cosines[rows] = np.einsum("ij,j->i", [entries[row].vector for row in rows], vector)
        return Measures(ids, counts.reshape(len(ids), len(phrases)), lengths, cosines, [e.subjects for e in entries])


def _quoted(phrase: str) -> str:
    """Lucene parses a query even when it is a parameter. Inside quotes only these two characters mean anything."""
    return '"' + phrase.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _occurrences(text: str, parts: Sequence[str]) -> list[int]:
    return [_overlapping(text, part) if part in text else 0 for part in parts]


def _overlapping(text: str, part: str) -> int:
    count, at = 0, text.find(part)
    while at >= 0:
        count, at = count + 1, text.find(part, at + 1)
    return count
