"""The keyword index, the subjects and the vectors.

FTS5 keeps the places of tokens, and scoring is done on arrays. It also keeps the tokens themselves, so that a passage
can be removed after an upgrade has changed the stemmer.
"""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np

from explorer.model.evidence import BLOCK_LENGTH, Passage
from explorer.model.graph import RELATED, STRUCTURE_RELATIONS, Node, Relation
from explorer.model.search import Filter
from explorer.progress import Report
from explorer.store.index_entries import indexed_words
from explorer.store.search_protocol import Holders, Measures, NodeMention, Reach, Sought, Totals, Vector
from explorer.store.sqlite.database import LISTED, Database, listed
from explorer.store.sqlite.passage_rows import PassageRows, pack_subjects, unpack_subjects
from explorer.store.sqlite.postings import Words
from explorer.store.sqlite.rows import NODE_COLUMNS, NODES, RELATION_COLUMNS, RELATIONS, filter_condition, integers
from explorer.store.sqlite.vectors import Vectors
from explorer.store.subjects import subjects_of

_MOST_ROWS_UNUSED = 10_000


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
    unused = "SELECT number FROM vectors WHERE digest NOT IN (SELECT digest FROM passages)"
    sql.execute(f"DELETE FROM vectors WHERE number IN ({unused})")
    # Until its segments are merged, FTS5 keeps the words of deleted rows.
    sql.execute("INSERT INTO passage_words (passage_words) VALUES ('optimize')")


class _Memory:
    """What is kept between questions, as of one revision."""

    def __init__(self) -> None:
        self.revision = -1
        self.passages = PassageRows()
        self.words, self.vectors = Words(self.passages), Vectors(self.passages)

    @property
    def is_wasteful(self) -> bool:
        unused = len(self.passages.ids) - self.passages.count
        return unused > max(_MOST_ROWS_UNUSED, self.passages.count // 5)

    def catch_up(self, sql: sqlite3.Connection, revision: int) -> None:
        change = self.passages.catch_up(sql)
        self.words.catch_up(sql, change)
        self.vectors.catch_up(sql, change)
        self.revision = revision


class SqliteSearch:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._memories: list[_Memory] = []
        """The latest first. A second one serves a thread whose snapshot began before that."""

    @contextmanager
    def _reading(self) -> Iterator[tuple[sqlite3.Connection, _Memory]]:
        with self._lock, self._database.reading() as sql:
            [(revision,)] = sql.execute("SELECT revision FROM state")
            memory = next((each for each in self._memories if each.revision <= revision), None) or _Memory()
            if memory.revision != revision:
                # It is set aside meanwhile, so that a failure leaves none half changed.
                self._memories = [each for each in self._memories[:1] if each.revision > revision]
                memory = _Memory() if memory.is_wasteful else memory
                memory.catch_up(sql, revision)
                self._memories.append(memory)
            yield sql, memory

    def totals(self) -> Totals:
        with self._reading() as (_, memory):
            passages, vectors = memory.passages, memory.vectors
            return Totals(passages.count, vectors.embedded, passages.mean_length, vectors.dimensions)

    def keyword(
        self, queries: Sequence[Sequence[str]], limit: int, within: Filter | None = None
    ) -> list[dict[str, float]]:
        with self._reading() as (sql, memory):
            allowed = memory.passages.allowed(sql, within)
            return [memory.words.best(sql, query, limit, allowed) for query in queries]

    def nearest(self, vector: Vector, limit: int, within: Filter | None = None) -> dict[str, float]:
        with self._reading() as (sql, memory):
            return memory.vectors.nearest(sql, vector, limit, memory.passages.allowed(sql, within))

    def holding(self, phrases: Collection[str], limit: int, within: Filter | None = None) -> dict[str, Holders]:
        found = {}
        with self._reading() as (sql, memory):
            allowed, ids = memory.passages.allowed(sql, within), memory.passages.ids
            for phrase, (rows, _) in zip(phrases, memory.words.postings(sql, phrases), strict=True):
                if len(rows) > limit:
                    found[phrase] = Holders(len(rows), [])
                elif len(rows):
                    found[phrase] = Holders(len(rows), sorted(map(ids.__getitem__, rows[allowed[rows]].tolist())))
        return found

    def reach(self, sought: Sought, most_about: int, most_holders: int, within: Filter | None = None) -> Reach:
        with self._reading() as (sql, memory):
            about = memory.passages.about(sought.phrases, most_about, memory.passages.allowed(sql, within))
        holders = self.holding({*sought.names, *about}, most_holders, within)
        return Reach(about, holders, self.mentioning(sought.nodes, most_holders + 1, within) if sought.nodes else {})

    def measure(
        self, ids: Sequence[str], phrases: Sequence[str], vector: Vector | None, within: Filter | None = None
    ) -> Measures:
        with self._reading() as (sql, memory):
            query = """SELECT e.passage, e.subjects FROM json_each(?) asked CROSS JOIN passages p ON p.id = asked.value
                CROSS JOIN search_entries e ON e.passage = p.number"""
            passages, packed = memory.passages, dict(sql.execute(query, (listed(ids),)))
            rows = passages.numbered(np.fromiter(packed, np.int64, len(packed)))
            rows = rows[passages.allowed(sql, within)[rows]]
            counts = np.zeros((len(phrases), len(rows)), np.float32)
            for column, (holders, times) in zip(counts, memory.words.postings(sql, phrases), strict=True):
                if len(holders):
                    at = holders.searchsorted(rows)
                    np.multiply(times.take(at, mode="clip"), holders.take(at, mode="clip") == rows, out=column)
            cosines = memory.vectors.cosines(sql, np.empty(0, np.float32) if vector is None else vector, rows)
            subjects = [unpack_subjects(packed[number]) for number in passages.numbers[rows].tolist()]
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
        found = {}
        with self._reading() as (sql, memory):
            passages, allowed = memory.passages, memory.passages.allowed(sql, within)
            rows = sql.execute(
                """SELECT value, (SELECT group_concat(DISTINCT m.passage) FROM names n
                CROSS JOIN mentions m ON m.name = n.number WHERE n.node = value) FROM json_each(?)""",
                (listed(node_ids),),
            )
            for node, joined in rows:
                own = passages.numbered(integers(joined))
                if len(own := own[allowed[own]]):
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
            # The inner query needs only the two indexes of digests.
            query = """SELECT min(id) FROM passages WHERE number IN (
                SELECT number FROM passages WHERE digest NOT IN (SELECT digest FROM vectors)
            ) GROUP BY +digest"""
            return [passage for (passage,) in sql.execute(query)]

    def vectors(self, digests: Collection[str]) -> dict[str, Vector]:
        with self._database.reading() as sql:
            rows = sql.execute(f"SELECT digest, vector FROM vectors WHERE digest IN {LISTED}", (listed(digests),))
            return {digest: np.frombuffer(blob, "<f4") for digest, blob in rows}

    def put_vectors(self, vectors: Mapping[str, Vector]) -> None:
        with self._database.changing() as sql:
            sql.execute(f"DELETE FROM vectors WHERE digest IN {LISTED}", (listed(vectors),))
            sql.executemany(
                "INSERT INTO vectors SELECT NULL, ?1, ?2 WHERE EXISTS (SELECT 1 FROM passages WHERE digest = ?1)",
                ((digest, vector.astype("<f4").tobytes()) for digest, vector in vectors.items()),
            )

    def tidy_vectors(self, report: Report) -> None:
        """They are scanned as one matrix, which has no order to keep."""

    def clear_vectors(self) -> None:
        with self._database.changing() as sql:
            sql.execute("DELETE FROM vectors")
            sql.execute("UPDATE search_state SET vector_epoch = vector_epoch + 1")

    def check(self) -> list[str]:
        with self._database.reading() as sql:
            passages, indexed = sql.execute(
                """SELECT (SELECT count(*) FROM passages), (SELECT count(*) FROM passages p
                JOIN search_entries e ON e.passage = p.number JOIN passage_words w ON w.rowid = p.number)"""
            ).fetchone()
        return [] if passages == indexed else [f"The keyword index holds {indexed} of {passages} passages."]
