"""Small JSON values by kind and key."""

import json
import sqlite3
from collections.abc import Collection, Sequence
from typing import Any

from explorer.store.protocol import Record
from explorer.store.sqlite.database import LISTED, Database, listed


class SqliteRecords:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, kind: str, key: str) -> Any:
        return self.get_many(kind, [key]).get(key)

    def get_many(self, kind: str, keys: Collection[str]) -> dict[str, Any]:
        with self._database.reading() as sql:
            rows = sql.execute(
                f"SELECT key, value FROM records WHERE kind = ? AND key IN {LISTED}", (kind, listed(keys))
            )
            return {key: json.loads(value) for key, value in rows}

    def find(self, kind: str | None = None) -> list[Record]:
        condition, values = ("1", ()) if kind is None else ("kind = ?", (kind,))
        with self._database.reading() as sql:
            rows = sql.execute(f"SELECT * FROM records WHERE {condition} ORDER BY kind, key", values)
            return [Record(kind, key, json.loads(value), digest) for kind, key, value, digest in rows]

    def put(self, records: Sequence[Record]) -> None:
        with self._database.changing(revises=False) as sql:
            put_records(sql, records)

    def delete(self, kind: str, keys: Collection[str]) -> None:
        with self._database.changing(revises=False) as sql:
            sql.execute(f"DELETE FROM records WHERE kind = ? AND key IN {LISTED}", (kind, listed(keys)))


def put_records(sql: sqlite3.Connection, records: Sequence[Record]) -> None:
    sql.executemany(
        "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)",
        ((record.kind, record.key, json.dumps(record.value), record.digest) for record in records),
    )
