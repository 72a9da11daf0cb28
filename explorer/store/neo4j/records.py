"""Small JSON values by kind and key."""

import json
from collections.abc import Collection, Sequence
from typing import Any

from explorer.store.neo4j.database import Database
from explorer.store.neo4j.layout import seek
from explorer.store.protocol import Record
from explorer.text import stable_id

_CHOSEN = f"UNWIND $ids AS id {seek('n', 'Record', '= $w + id')}"
PUT_RECORDS = """FOREACH (row IN $records | MERGE (n:GraphRAG_Record {_key: $w + row.id})
    SET n.workspace = $workspace, n.kind = row.kind, n.key = row.key, n.value = row.value, n.digest = row.digest)"""


class Neo4jRecords:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, kind: str, key: str) -> Any:
        return self.get_many(kind, [key]).get(key)

    def get_many(self, kind: str, keys: Collection[str]) -> dict[str, Any]:
        rows = self._database.read(f"{_CHOSEN} RETURN n.key, n.value", ids=[record_id(kind, key) for key in keys])
        return {key: json.loads(value) for key, value in rows}

    def find(self, kind: str | None = None) -> list[Record]:
        rows = self._database.read(
            f"{seek('n', 'Record', 'STARTS WITH $w + $start')} RETURN n.kind, n.key, n.value, n.digest",
            start="" if kind is None else stable_id(kind),
        )
        return [Record(kind, key, json.loads(value), digest) for kind, key, value, digest in sorted(rows)]

    def put(self, records: Sequence[Record]) -> None:
        self._database.write(PUT_RECORDS, revises=False, records=record_rows(records))

    def delete(self, kind: str, keys: Collection[str]) -> None:
        ids = list({record_id(kind, key) for key in keys})
        self._database.write(f"{_CHOSEN} DETACH DELETE n", revises=False, ids=ids)


def record_rows(records: Sequence[Record]) -> list[dict[str, str]]:
    return [r._asdict() | {"id": record_id(r.kind, r.key), "value": json.dumps(r.value)} for r in records]


def record_id(kind: str, key: str) -> str:
    """Hashed, because an index takes no key longer than about 8 kB."""
    return stable_id(kind) + stable_id(key, length=32)
