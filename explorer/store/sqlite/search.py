"""The keyword index, the subjects and the vectors.

FTS5 keeps the places of tokens, and scoring is done on arrays. It also keeps the tokens themselves, so that a passage
can be removed after an upgrade has changed the stemmer.
"""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice

import numpy as np

from explorer.model.evidence import BLOCK_LENGTH, Passage
from explorer.model.graph import RELATED, STRUCTURE_RELATIONS, Node, Relation
from explorer.model.search import Filter
from explorer.progress import Report
from explorer.store.index_entries import indexed_words
from explorer.store.search_protocol import Holders, Measures, NodeMention, Totals, Vector
from explorer.store.sqlite.database import LISTED, Database, listed
from explorer.store.sqlite.rows import NODE_COLUMNS, NODES, RELATION_COLUMNS, RELATIONS, filter_condition
from explorer.store.sqlite.search_memory import Passages, Vectors, integers, pack_subjects
from explorer.store.subjects import subjects_of


def index_passages(sql: sqlite3.Connection, passages: Mapping[int, Passage]) -> None:
    """Called in the transaction that stores the passages, which are keyed by row number."""
    words, entries = [], []
    for (number, passage), own in zip(passages.items(), indexed_words(passages.values()), strict=True):
        subjects = pack_subjects(subjects_of(passage))
        words.append((number, own.words))
        entries.append((number, passage.id, passage.digest, passage.start, own.length, subjects))
    sql.executemany("INSERT INTO passage_words (rowid, words) VALUES (?, ?)", words)
    sql.executemany("INSERT INTO search_entries VALUES (?, ?, ?, ?, ?, ?)", entries)
    sql.execute("UPDATE search_state SET text_version = text_version + 1")


def unindex_passages(sql: sqlite3.Connection, documents: Collection[int]) -> None:
    for table in ("search_entries", "passage_words"):
        sql.execute(
            f"DELETE FROM {table} WHERE rowid IN (SELECT number FROM passages WHERE document IN {LISTED})",
            (listed(documents),),
        )
    sql.execute("UPDATE search_state SET text_version = text_version + 1")


def prune(sql: sqlite3.Connection) -> None:
    _drop_vectors(sql, "digest NOT IN (SELECT digest FROM passages)")
    # Until its segments are merged, FTS5 keeps the words of deleted rows.
    sql.execute("INSERT INTO passage_words (passage_words) VALUES ('optimize')")


def _drop_vectors(sql: sqlite3.Connection, condition: str, *values: object) -> None:
    if sql.execute(f"DELETE FROM vectors WHERE {condition}", values).rowcount:
        sql.execute("UPDATE search_state SET vector_epoch = vector_epoch + 1")


class SqliteSearch:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._passages: Passages | None = None
        self._vectors: Vectors | None = None
        self._totals: tuple[int, Totals] | None = None

    @contextmanager
    def _reading(self) -> Iterator[tuple[sqlite3.Connection, Passages]]:
        """The lock is taken first, so that what is in memory is never newer than the transaction."""
        with self._lock, self._database.reading() as sql:
            version = sql.execute("SELECT text_version FROM search_state").fetchone()[0]
            if self._passages is None or self._passages.version != version:
                self._passages = Passages(sql, version)
            yield sql, self._passages

    def _current_vectors(self, sql: sqlite3.Connection, passages: Passages) -> Vectors:
        epoch, newest = sql.execute(
            "SELECT vector_epoch, (SELECT max(number) FROM vectors) FROM search_state"
        ).fetchone()
        if self._vectors is None or self._vectors.epoch != epoch:
            self._vectors = Vectors(epoch)
        self._vectors.catch_up(sql, newest or 0, len(passages.ids))
        return self._vectors

    def totals(self) -> Totals:
        with self._reading() as (sql, passages):
            revision = sql.execute("SELECT revision FROM state").fetchone()[0]
            if self._totals is None or self._totals[0] != revision:
                embedded, size = sql.execute(
                    """SELECT (SELECT count(*) FROM passages JOIN vectors USING (digest)),
                    (SELECT length(vector) FROM vectors LIMIT 1)"""
                ).fetchone()
                self._totals = revision, Totals(len(passages.ids), embedded, passages.mean_length, (size or 0) // 4)
            return self._totals[1]

    def keyword(
        self, queries: Sequence[Sequence[str]], limit: int, within: Filter | None = None
    ) -> list[dict[str, float]]:
        found = []
        with self._reading() as (sql, passages):
            allowed = passages.allowed(sql, within)
            for query in queries:
                scores = passages.bm25(passages.postings(sql, query))
                matching = scores > 0 if allowed is None else (scores > 0) & allowed
                found.append(passages.best(scores, matching.nonzero()[0], limit))
        return found

    def nearest(self, vector: Vector, limit: int, within: Filter | None = None) -> dict[str, float]:
        with self._reading() as (sql, passages):
            cosines = self._current_vectors(sql, passages).cosines(passages, vector)
            allowed = passages.allowed(sql, within)
        embedded = ~np.isnan(cosines)
        return passages.best(cosines, (embedded if allowed is None else embedded & allowed).nonzero()[0], limit)

    def holding(self, phrases: Collection[str], limit: int, within: Filter | None = None) -> dict[str, Holders]:
        with self._reading() as (sql, passages):
            allowed, postings = passages.allowed(sql, within), passages.postings(sql, phrases)
        found = {}
        for phrase, (rows, _) in zip(phrases, postings, strict=True):
            if len(rows) > limit:
                found[phrase] = Holders(len(rows), [])
            elif len(rows):
                kept = rows if allowed is None else rows[allowed[rows]]
                found[phrase] = Holders(len(rows), sorted(map(passages.ids.__getitem__, kept.tolist())))
        return found

    def about(self, phrases: Collection[str], limit_each: int, within: Filter | None = None) -> dict[str, list[str]]:
        with self._reading() as (sql, passages):
            allowed, by_subject = passages.allowed(sql, within), passages.by_subject
        found = {}
        for phrase in filter(by_subject.__contains__, phrases):
            rows = by_subject[phrase] if allowed is None else filter(allowed.__getitem__, by_subject[phrase])
            if ids := [passages.ids[row] for row in islice(rows, limit_each)]:
                found[phrase] = ids
        return found

    def measure(
        self, ids: Sequence[str], phrases: Sequence[str], vector: Vector | None, within: Filter | None = None
    ) -> Measures:
        with self._reading() as (sql, passages):
            rows = np.array([passages.row_of[id_] for id_ in ids if id_ in passages.row_of], np.intp)
            if (allowed := passages.allowed(sql, within)) is not None:
                rows = rows[allowed[rows]]
            postings = passages.postings(sql, phrases)
            if vector is None:
                cosines = np.full(len(rows), np.nan, np.float32)
            else:
                cosines = self._current_vectors(sql, passages).cosines(passages, vector, rows)
        counts = np.zeros((len(phrases), len(rows)), np.float32)
        for column, (holders, times) in zip(counts, postings, strict=True):
            if len(holders):
                at = holders.searchsorted(rows)
                np.multiply(times.take(at, mode="clip"), holders.take(at, mode="clip") == rows, out=column)
        subjects = list(map(passages.subjects, rows.tolist()))
        return Measures(
            [passages.ids[row] for row in rows.tolist()], counts.T, passages.lengths[rows], cosines, subjects
        )

    def documents(self, within: Filter) -> set[str]:
        condition, values = filter_condition(within)
        query = f"""SELECT d.path FROM documents d
            WHERE EXISTS (SELECT 1 FROM passages p WHERE p.document = d.number AND {condition})"""
        with self._database.reading() as sql:
            return {path for (path,) in sql.execute(query, values)}

    def passages_of(self, paths: Collection[str]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        with self._database.reading() as sql:
            query = f"""SELECT d.path, p.id FROM documents d CROSS JOIN passages p ON p.document = d.number
                WHERE d.path IN {LISTED} ORDER BY p.start, p.end"""
            for path, passage in sql.execute(query, (listed(paths),)):
                found[path].append(passage)
        return dict(found)

    def entities_named(self, phrases: Collection[str], limit_each: int) -> dict[str, list[Node]]:
        found: dict[str, list[Node]] = defaultdict(list)
        with self._database.reading() as sql:
            rows = sql.execute(
                f"""SELECT k.key, {NODE_COLUMNS} FROM json_each(?) j CROSS JOIN node_keys k ON k.key = j.value
                CROSS JOIN nodes ON nodes.id = k.node WHERE role = 'entity' ORDER BY importance DESC, nodes.id""",
                (listed(set(phrases)),),
            )
            for phrase, *node in rows:
                if len(found[phrase]) < limit_each:
                    found[phrase].append(NODES.record(node))
        return dict(found)

    def mentions_in(self, ids: Collection[str]) -> dict[str, list[NodeMention]]:
        found: dict[str, list[NodeMention]] = defaultdict(list)
        with self._database.reading() as sql:
            rows = sql.execute(
                f"""SELECT p.id, m.start, m.end, nodes.id NOT NULL, {NODE_COLUMNS} FROM passages p
                CROSS JOIN mentions m ON m.passage = p.number CROSS JOIN names n ON n.number = m.name
                LEFT JOIN nodes ON nodes.id = n.node WHERE p.id IN {LISTED} AND n.role = 'entity' AND (
                    nodes.id NOT NULL OR substr(n.form, 1, {BLOCK_LENGTH}) NOT IN (SELECT block FROM pending_blocks)
                ) ORDER BY m.start, m.end, nodes.id""",
                (listed(ids),),
            )
            for passage, start, end, has_node, *node in rows:
                found[passage].append(NodeMention(start, end, NODES.record(node) if has_node else None))
        return dict(found)

    def mentioning(
        self, node_ids: Collection[str], limit_each: int, within: Filter | None = None
    ) -> dict[str, list[str]]:
        with self._reading() as (sql, passages):
            allowed = passages.allowed(sql, within)
            rows = sql.execute(
                """SELECT value, (SELECT group_concat(DISTINCT m.passage) FROM names n
                CROSS JOIN mentions m ON m.name = n.number WHERE n.node = value) FROM json_each(?)""",
                (listed(node_ids),),
            ).fetchall()
        found = {}
        for node, joined in rows:
            own = passages.rows_numbered(integers(joined))
            if len(own := own if allowed is None else own[allowed[own]]):
                found[node] = sorted(map(passages.ids.__getitem__, own.tolist()))[:limit_each]
        return found

    def stated_in(self, ids: Collection[str], limit: int) -> list[Relation]:
        with self._database.reading() as sql:
            rows = sql.execute(
                f"""SELECT DISTINCT {RELATION_COLUMNS} FROM passages p CROSS JOIN statements s ON s.passage = p.number
                CROSS JOIN names a ON a.number = s.subject CROSS JOIN names b ON b.number = s.object
                CROSS JOIN relations r ON r.source = iif(s.type = ?2, min(a.node, b.node), a.node)
                AND r.target = iif(s.type = ?2, max(a.node, b.node), b.node)
                AND r.type = s.type AND r.negated = s.negated
                WHERE p.id IN (SELECT value FROM json_each(?1))
                ORDER BY r.type IN {LISTED}, r.type = ?2, r.weight DESC, r.source, r.type, r.target, r.negated
                LIMIT ?""",
                (listed(ids), RELATED, listed(STRUCTURE_RELATIONS), limit),
            )
            return list(map(RELATIONS.record, rows))

    def unembedded(self) -> list[str]:
        with self._database.reading() as sql:
            query = "SELECT min(id) FROM passages WHERE digest NOT IN (SELECT digest FROM vectors) GROUP BY digest"
            return [passage for (passage,) in sql.execute(query)]

    def vectors(self, digests: Collection[str]) -> dict[str, Vector]:
        with self._database.reading() as sql:
            rows = sql.execute(f"SELECT digest, vector FROM vectors WHERE digest IN {LISTED}", (listed(digests),))
            return {digest: np.frombuffer(blob, "<f4") for digest, blob in rows}

    def put_vectors(self, vectors: Mapping[str, Vector]) -> None:
        with self._database.changing() as sql:
            _drop_vectors(sql, f"digest IN {LISTED}", listed(vectors))
            sql.executemany(
                "INSERT INTO vectors SELECT NULL, ?1, ?2 WHERE EXISTS (SELECT 1 FROM passages WHERE digest = ?1)",
                ((digest, vector.astype("<f4").tobytes()) for digest, vector in vectors.items()),
            )

    def tidy_vectors(self, report: Report) -> None:
        """They are scanned as one matrix, which has no order to keep."""

    def clear_vectors(self) -> None:
        with self._database.changing() as sql:
            _drop_vectors(sql, "1")

    def check(self) -> list[str]:
        with self._database.reading() as sql:
            passages, indexed = sql.execute(
                """SELECT (SELECT count(*) FROM passages), (SELECT count(*) FROM passages p
                JOIN search_entries e ON e.passage = p.number JOIN passage_words w ON w.rowid = p.number)"""
            ).fetchone()
        return [] if passages == indexed else [f"The keyword index holds {indexed} of {passages} passages."]
