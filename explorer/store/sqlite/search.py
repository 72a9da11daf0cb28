"""The keyword index and the vectors."""

import sqlite3
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from explorer.model.evidence import Passage
from explorer.model.search import Filter
from explorer.store.search_protocol import Vector
from explorer.store.sqlite.database import LISTED, Database, listed
from explorer.store.sqlite.rows import filter_condition
from explorer.text import tokens

SEARCH_TABLES = """
CREATE VIRTUAL TABLE passage_words USING fts5(words, content='', tokenize="ascii tokenchars '+#'");
CREATE TABLE vectors (digest TEXT PRIMARY KEY, vector BLOB NOT NULL);
"""


def index_passages(sql: sqlite3.Connection, passages: Mapping[int, Passage]) -> None:
    """Called in the transaction that stores the passages, which are keyed by row number."""
    sql.executemany("INSERT INTO passage_words (rowid, words) VALUES (?, ?)", _words(passages))


def unindex_passages(sql: sqlite3.Connection, passages: Mapping[int, Passage]) -> None:
    sql.executemany("INSERT INTO passage_words (passage_words, rowid, words) VALUES ('delete', ?, ?)", _words(passages))


def prune(sql: sqlite3.Connection) -> None:
    sql.execute("DELETE FROM vectors WHERE digest NOT IN (SELECT digest FROM passages)")
    # Until its segments are merged, FTS5 keeps the words of deleted rows.
    sql.execute("INSERT INTO passage_words (passage_words) VALUES ('optimize')")


def _words(passages: Mapping[int, Passage]) -> list[tuple[int, str]]:
    return [(number, " ".join(tokens(passage.embedded_text))) for number, passage in passages.items()]


class SqliteSearch:
    def __init__(self, database: Database) -> None:
        self._database = database

    def keyword(self, tokens: Sequence[str], limit: int, within: Filter | None = None) -> dict[str, float]:
        if not tokens:
            return {}
        condition, values = filter_condition(within)
        with self._database.reading() as sql:
            rows = sql.execute(
                f"""SELECT p.id, -rank FROM passage_words JOIN passages p ON p.number = passage_words.rowid
                JOIN documents d ON d.number = p.document WHERE passage_words MATCH ? AND {condition}
                ORDER BY rank, p.id LIMIT ?""",
                (" OR ".join(f'"{token}"' for token in dict.fromkeys(tokens)), *values, limit),
            )
            return dict(rows)

    def nearest(self, vector: Vector, limit: int, within: Filter | None = None) -> dict[str, float]:
        condition, values = filter_condition(within)
        with self._database.reading() as sql:
            rows = sql.execute(
                f"""SELECT p.id, vector FROM passages p JOIN vectors USING (digest)
                JOIN documents d ON d.number = p.document WHERE {condition} ORDER BY p.id""",
                values,
            ).fetchall()
        cosines = np.frombuffer(b"".join(row[1] for row in rows), "<f4").reshape(-1, len(vector)) @ vector
        return {rows[i][0]: float(cosines[i]) for i in np.argsort(-cosines, kind="stable")[:limit]}

    def unembedded(self) -> list[str]:
        with self._database.reading() as sql:
            query = "SELECT min(id) FROM passages WHERE digest NOT IN (SELECT digest FROM vectors) GROUP BY digest"
            return [passage for (passage,) in sql.execute(query)]

    def vectors(self, digests: Collection[str]) -> dict[str, Vector]:
        with self._database.reading() as sql:
            rows = sql.execute(f"SELECT * FROM vectors WHERE digest IN {LISTED}", (listed(digests),))
            return {digest: np.frombuffer(blob, "<f4") for digest, blob in rows}

    def put_vectors(self, vectors: Mapping[str, Vector]) -> None:
        with self._database.changing() as sql:
            sql.executemany(
                "INSERT OR REPLACE INTO vectors SELECT ?1, ?2 WHERE EXISTS (SELECT 1 FROM passages WHERE digest = ?1)",
                ((digest, vector.astype("<f4").tobytes()) for digest, vector in vectors.items()),
            )

    def clear_vectors(self) -> None:
        with self._database.changing() as sql:
            sql.execute("DELETE FROM vectors")

    def check(self) -> list[str]:
        with self._database.reading() as sql:
            query = "SELECT (SELECT count(*) FROM passages), (SELECT count(*) FROM passage_words)"
            passages, indexed = sql.execute(query).fetchone()
        return [] if passages == indexed else [f"The keyword index holds {indexed} of {passages} passages."]
