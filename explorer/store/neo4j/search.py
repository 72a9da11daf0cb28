"""Words and phrases, in a full-text index of the workspace's own: another workspace's text cannot sway its scores."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from explorer.batches import batches
from explorer.model.search import Filter
from explorer.store.neo4j.database import Database, State
from explorer.store.neo4j.filters import filter_values, passage_condition
from explorer.store.neo4j.layout import MOST_CLAUSES, document_id, fulltext_index, seek
from explorer.store.neo4j.links import Neo4jLinks, mentioning_each
from explorer.store.neo4j.memory import Memory
from explorer.store.neo4j.passages import subject_id, subjects_from
from explorer.store.neo4j.vectors import ITS_VECTOR, Neo4jVectors, unpack
from explorer.store.search_protocol import Holders, Measures, Reach, Sought, Totals, Vector
from explorer.store.subjects import Subjects

_SPARE_FOR_TIES = 20
_LEAST_FETCHED = 30
"""A search asks for a few hits first, and then for this many."""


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
    def __init__(self, database: Database, memory: Memory) -> None:
        super().__init__(database)
        self._index = _words_index(database)
        self._totals: tuple[State, Totals] | None = None
        self._memory = memory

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
        most = max(limit, _LEAST_FETCHED) + _SPARE_FOR_TIES

        def fetch(new: list[str]) -> dict[str, dict[str, float]]:
            parts = [
                [number, " ".join(map(_quoted, part))]
                for number, tokens in enumerate(new)
                for part in batches(tokens.splitlines(), MOST_CLAUSES)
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
                options={} if within else {"limit": most},
                limit=most,
                **filter_values(within),
            )
            found: dict[str, dict[str, float]] = {tokens: defaultdict(float) for tokens in new}
            for number, ids, scores in rows:
                for id_, score in zip(ids, scores, strict=False):
                    found[new[number]][id_] += score
            return found

        asked = ["\n".join(sorted(tokens)) for tokens in queries]
        known = self._memory.recall(("keyword", most, within), asked, fetch)
        return [dict(sorted(known[own].items(), key=lambda item: (-item[1], item[0]))[:limit]) for own in asked]

    def holding(self, phrases: Collection[str], limit: int, within: Filter | None = None) -> dict[str, Holders]:
        def fetch(new: list[str]) -> dict[str, Holders]:
            [rows] = self._database.column(
                f"RETURN {_holding_each('$queries', within)}",
                queries=list(map(_quoted, new)),
                index=self._index,
                most_holders=limit,
                **filter_values(within),
            )
            return _holders(new, rows)

        return self._memory.recall(("holding", limit, within), list(filter(str.strip, phrases)), fetch)

    def reach(self, sought: Sought, most_about: int, most_holders: int, within: Filter | None = None) -> Reach:
        """One query fills the memory of all three look-ups."""
        about, holders, mentioning = (
            self._memory.of((kind, limit, within))
            for kind, limit in (("about", most_about), ("holding", most_holders), ("mentioning", most_holders + 1))
        )
        phrases = {subject_id(phrase): phrase for phrase in sought.phrases if phrase not in about and phrase.strip()}
        names = {name: _quoted(name) for name in sought.names if name not in holders and name.strip()}
        nodes = [node for node in sought.nodes if node not in mentioning]
        if phrases or names or nodes:
            uncounted = {id_: _quoted(own) for id_, own in phrases.items() if own not in holders and own not in names}
            inside = f"WITH s {seek('p', 'Passage', '= $w + s.passage')} AND {passage_condition(within)}"
            # The server plans a query anew for each size of a list, unless that is inside a map.
            [(subjects, counted, held, mentioned)] = self._database.read(
                f"""WITH COLLECT {{ UNWIND $asked.subjects AS id CALL (id) {{
                    {seek("s", "Subject", "STARTS WITH $w + id")} {inside if within else ""}
                    RETURN s ORDER BY s._key LIMIT $most_about
                }} WITH id, collect(s.passage) AS passages RETURN [id, passages] }} AS subjects
                WITH subjects, [own IN subjects WHERE $asked.uncounted[own[0]] IS NOT NULL | own[0]] AS counted
                RETURN subjects, counted,
                    {_holding_each("$asked.names + [id IN counted | $asked.uncounted[id]]", within)},
                    {mentioning_each("$asked.nodes", "$most_holders + 1", within)}""",
                asked={"subjects": [*phrases], "uncounted": uncounted, "names": [*names.values()], "nodes": nodes},
                index=self._index,
                most_about=most_about,
                most_holders=most_holders,
                **filter_values(within),
            )
            counted = [*names, *map(phrases.__getitem__, counted)]
            about.update(dict.fromkeys(phrases.values()) | {phrases[id_]: passages for id_, passages in subjects})
            holders.update(dict.fromkeys(counted) | _holders(counted, held))
            mentioning.update(dict.fromkeys(nodes) | dict(mentioned))
        found = {phrase: about[phrase] for phrase in sought.phrases if about.get(phrase)}
        return Reach(
            found,
            self.holding({*sought.names, *found}, most_holders, within),
            self.mentioning(sought.nodes, most_holders + 1, within),
        )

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


def _holding_each(queries: str, within: Filter | None) -> str:
    """An expression: for each query in turn, the number of its passages and their ids."""
    return f"""COLLECT {{ UNWIND {queries} AS query CALL (query) {{
        CALL db.index.fulltext.queryNodes($index, query) YIELD node RETURN collect(node) AS nodes
    }} RETURN [size(nodes), CASE WHEN size(nodes) > $most_holders THEN []
        ELSE [p IN nodes WHERE {passage_condition(within)} | p.id] END] }}"""


def _holders(phrases: Sequence[str], rows: Sequence[tuple[int, list[str]]]) -> dict[str, Holders]:
    found = zip(phrases, rows, strict=True)
    return {phrase: Holders(total, sorted(filter(None, ids))) for phrase, (total, ids) in found if total}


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
