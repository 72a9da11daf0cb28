"""A workspace's nodes and relationships just as the server holds them, as a file: the copy that precedes a migration.

It is lines of JSON in gzip: a header, and then batches of nodes and of relationships. No format's layout is read, so
the release that wrote a workspace can use it again once it is loaded.
"""

import base64
import gzip
import json
import zlib
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from explorer.batches import batches
from explorer.errors import InputError
from explorer.settings import app_folder
from explorer.store.neo4j.address import Address
from explorer.store.neo4j.database import WORKSPACE, Database, Transaction
from explorer.store.neo4j.layout import INDEXED, OURS, seek
from explorer.store.neo4j.records import record_id
from explorer.store.neo4j.vector_index import VectorIndex
from explorer.store.sqlite.files import drafted
from explorer.text import stable_id

_ROWS_AT_ONCE = 500
_KINDS = (*INDEXED, "Record")


def dump_path(address: Address, stored_format: int) -> Path:
    """One name on two servers gives two files."""
    server = stable_id(address.server, address.database or "", length=6)
    return app_folder("data") / f"{address.name}.{server}.before-upgrade-{stored_format}.neo4j"


def write_dump(database: Database, target: Path) -> None:
    """The caller is the one writer. The file appears whole or not at all."""
    with drafted(target) as draft, gzip.open(draft, "wt", compresslevel=1, encoding="utf-8") as file:
        for line in _lines_of(database):
            print(json.dumps(line, default=lambda data: {"base64": base64.b64encode(data).decode()}), file=file)


def check_dump(source: Path, address: Address) -> None:
    """Reads it to its end, where gzip keeps its checksum."""
    lines = _lines_in(source)
    # Keys, labels and tokens are made from the name.
    if (name := next(lines)["workspace"]["workspace"]) != address.name:
        raise InputError("{path} can be restored only to a Neo4j address that ends in #{name}.", path=source, name=name)
    deque(lines, maxlen=0)


def load_dump(database: Database, source: Path, guard: tuple[str, str]) -> tuple[int, int, int]:
    """In place of what the workspace holds. The caller is the one writer, and closes the store afterwards.

    `guard` is the kind and key of a record that keeps the workspace from being opened. The last step deletes it.
    Returns the counts of documents, passages and vectors.
    """
    lines, guard_id = _lines_in(source), record_id(*guard)
    workspace = next(lines)["workspace"]
    for kind in _KINDS:
        ours = f"{seek('n', kind, 'STARTS WITH $w')} AND n._key <> $w + '{guard_id}'"
        database.repeat(f"{ours} WITH n LIMIT {_ROWS_AT_ONCE} DETACH DELETE n")
    for line in lines:
        if "nodes" in line:
            database.write("UNWIND $rows AS row CREATE (n:$(row[0])) SET n = row[1]", rows=line["nodes"])
        else:
            database.write(
                f"""UNWIND $rows AS row {seek("a", "Node", "= row[0]")} {seek("b", "Node", "= row[1]")}
                CREATE (a)-[r:$(row[2])]->(b) SET r = row[3]""",
                rows=line["relationships"],
            )
    if workspace["dimensions"]:
        VectorIndex(database).start(workspace["dimensions"])

    def finish(transaction: Transaction) -> None:
        # The counters never go back, and the vector index stays in its slot.
        transaction.run(
            f"""{WORKSPACE} SET w.format = $old.format, w.dimensions = $old.dimensions,
            w.has_leftovers = $old.has_leftovers, w.changes = w.changes + $old.changes""",
            old=workspace,
        )
        transaction.run(f"{seek('n', 'Record', '= $w + $id')} DELETE n", id=guard_id)
        transaction.run(f"{seek('n', 'Lease', 'STARTS WITH $w')} DELETE n")

    database.change(finish)
    return _count(database, "Document"), _count(database, "Passage"), _count(database, "Vector")


def _count(database: Database, kind: str) -> int:
    return int(database.column(f"{seek('n', kind, 'STARTS WITH $w')} RETURN count(*)")[0])


def _lines_of(database: Database) -> Iterator[dict[str, Any]]:
    [workspace] = database.column(f"{WORKSPACE} RETURN properties(w)")
    yield {"workspace": workspace}
    queries = [("nodes", f"{seek('n', kind, 'STARTS WITH $w')} RETURN labels(n), properties(n)") for kind in _KINDS]
    related = f"{seek('a', 'Node', 'STARTS WITH $w')} WITH a MATCH (a)-[r]->(b:GraphRAG_Node) WHERE {OURS}"
    queries.append(("relationships", f"{related} RETURN a._key, b._key, type(r), properties(r)"))
    with database.server.explaining(), database.server.session(writes=False, fetch_size=_ROWS_AT_ONCE) as session:
        for part, query in queries:
            for rows in batches(map(_storable, session.run(query, database.scope)), _ROWS_AT_ONCE):
                yield {part: rows}


def _storable(row: tuple[Any, ...]) -> list[Any]:
    """A user may have given our nodes dates or points of their own, which JSON cannot hold."""

    def is_plain(value: object) -> bool:
        return all(map(is_plain, value)) if type(value) is list else isinstance(value, str | int | float | bytes)

    *others, properties = row
    return [*others, {name: value for name, value in properties.items() if is_plain(value)}]


def _lines_in(source: Path) -> Iterator[dict[str, Any]]:
    def with_bytes(value: dict[str, Any]) -> object:
        return base64.b64decode(value["base64"]) if value.keys() == {"base64"} else value

    damaged = InputError("{path} is not a whole copy of a Neo4j workspace. Nothing was changed.", path=source)
    try:
        with gzip.open(source, "rt", encoding="utf-8") as file:
            header = json.loads(file.readline())
            if not isinstance(header, dict) or "workspace" not in header:
                raise damaged
            yield header
            yield from (json.loads(line, object_hook=with_bytes) for line in file)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise damaged from error
