"""Words and phrases, in a full-text index of the workspace's own: another workspace's text cannot sway its scores."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from explorer.batches import batches
from explorer.model.search import Filter
from explorer.store.neo4j.database import Database
from explorer.store.neo4j.filters import filter_values, passage_condition
from explorer.store.neo4j.layout import MOST_CLAUSES, fulltext_index, seek
from explorer.store.neo4j.links import Neo4jLinks
from explorer.store.neo4j.passages import subject_id, subjects_from
from explorer.store.neo4j.vectors import COSINE, ITS_VECTOR, Neo4jVectors
from explorer.store.search_protocol import Holders, Measures, Totals, Vector

_SPARE_FOR_TIES = 20
_MOST_REMEMBERED = 50_000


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
        self._totals: tuple[int, Totals] | None = None
        self._counted: tuple[int, dict[str, int]] = -1, {}

    def totals(self) -> Totals:
        revision, dimensions, _ = self._database.state()
        if not self._totals or self._totals[0] != revision:
            [(passages, embedded, length)] = self._database.read(
                f"""{seek("p", "Passage", "STARTS WITH $w", "_digest")}
                RETURN count(*), sum(COUNT {{ {ITS_VECTOR} }}), sum(p._length)"""
            )
            self._totals = revision, Totals(passages, embedded, length / max(1, passages), embedded and dimensions)
        return self._totals[1]

    def keyword(
        self, queries: Sequence[Sequence[str]], limit: int, within: Filter | None = None
    ) -> list[dict[str, float]]:
        parts = [
            [number, " ".join(map(_quoted, part))]
            for number, tokens in enumerate(queries)
            for part in batches(tokens, MOST_CLAUSES)
        ]
        rows = self._database.read(
            f"""UNWIND $parts AS part CALL (part) {{
                CALL db.index.fulltext.queryNodes($index, part[1], $options) YIELD node AS p, score
                WHERE {passage_condition(within)} WITH p, score LIMIT $limit
                RETURN collect(p.id) AS ids, collect(score) AS scores
            }} RETURN part[0], ids, scores""",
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
        # Counting a common word walks much of the index, and every question has a few.
        revision = self._database.seen_state().revision
        if self._counted[0] != revision or len(self._counted[1]) > _MOST_REMEMBERED:
            self._counted = revision, {}
        totals, ids = self._counted[1], {}
        if asked := [p for p in set(phrases) if p.strip() and (p not in totals or 0 < totals[p] <= limit)]:
            [rows] = self._database.column(
                f"""UNWIND $queries AS query CALL (query) {{
                    CALL db.index.fulltext.queryNodes($index, query) YIELD node RETURN collect(node) AS nodes
                }} RETURN collect([size(nodes), CASE WHEN size(nodes) > $limit THEN []
                    ELSE [p IN nodes WHERE {passage_condition(within)} | p.id] END])""",
                queries=list(map(_quoted, asked)),
                index=self._index,
                limit=limit,
                **filter_values(within),
            )
            for phrase, (total, holders) in zip(asked, rows, strict=True):
                totals[phrase], ids[phrase] = total, sorted(filter(None, holders))
        return {phrase: Holders(totals[phrase], ids.get(phrase, [])) for phrase in phrases if totals.get(phrase)}

    def about(self, phrases: Collection[str], limit_each: int, within: Filter | None = None) -> dict[str, list[str]]:
        by_id = {subject_id(phrase): phrase for phrase in phrases}
        inside = f"WITH s {seek('p', 'Passage', '= $w + s.passage')} AND {passage_condition(within)}" if within else ""
        rows = self._database.read(
            f"""UNWIND split($ids, ' ') AS id WITH id WHERE id <> '' CALL (id) {{
                {seek("s", "Subject", "STARTS WITH $w + id")} {inside} RETURN s ORDER BY s._key LIMIT $limit
            }} RETURN id, collect(s.passage)""",
            ids=" ".join(by_id),
            limit=limit_each,
            **filter_values(within),
        )
        return {by_id[id_]: passages for id_, passages in rows}

    def measure(
        self, ids: Sequence[str], phrases: Sequence[str], vector: Vector | None, within: Filter | None = None
    ) -> Measures:
        cosine = f"COLLECT {{ {ITS_VECTOR} AND size(v.vector) = size($vector) RETURN {COSINE} }}[0]"
        [found] = self._database.column(
            f"""UNWIND $ids AS id {seek("p", "Passage", "= $w + id")} AND {passage_condition(within)}
            RETURN collect([id, p._words, p._subjects, {"null" if vector is None else cosine}])""",
            ids=list(ids),
            vector=None if vector is None else vector.tolist(),
            **filter_values(within),
        )
        by_id = {row[0]: row for row in found if None not in row[:3]}
        rows = [by_id[id_] for id_ in ids if id_ in by_id]
        counts = np.array([_occurrences(row[1], phrases) for row in rows], np.float32).reshape(len(rows), len(phrases))
        lengths = np.array([row[1].count(" ") + bool(row[1]) for row in rows], np.float32)
        cosines = np.array([row[3] for row in rows], np.float32)
        return Measures([row[0] for row in rows], counts, lengths, cosines, [subjects_from(row[2]) for row in rows])


def _quoted(phrase: str) -> str:
    """Lucene parses a query even when it is a parameter. Inside quotes only these two characters mean anything."""
    return '"' + phrase.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _occurrences(words: str, phrases: Sequence[str]) -> list[int]:
    tokens, padded = Counter(words.split(" ")), f" {words} "
    return [_overlapping(padded, f" {phrase} ") if " " in phrase else tokens.get(phrase, 0) for phrase in phrases]


def _overlapping(text: str, part: str) -> int:
    count, at = 0, text.find(part)
    while at >= 0:
        count, at = count + 1, text.find(part, at + 1)
    return count
