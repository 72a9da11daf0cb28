"""Opening a workspace on the server."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TypeVar

import neo4j

from explorer.errors import WorkspaceError
from explorer.store.neo4j.address import Address
from explorer.store.neo4j.console import Table, run_query
from explorer.store.neo4j.credentials import Credentials, find_credentials
from explorer.store.neo4j.database import Database
from explorer.store.neo4j.derivation import Neo4jDerivation
from explorer.store.neo4j.evidence import Neo4jEvidence
from explorer.store.neo4j.graph import Neo4jGraph
from explorer.store.neo4j.layout import seek, shared_schema
from explorer.store.neo4j.lease import Lease
from explorer.store.neo4j.memory import Memory
from explorer.store.neo4j.migrations import current_format, migrate, stored_format
from explorer.store.neo4j.records import PUT_RECORDS, Neo4jRecords, record_rows
from explorer.store.neo4j.search import Neo4jSearch, search_schema
from explorer.store.neo4j.server import Server
from explorer.store.protocol import Record
from explorer.store.snapshots import Snapshots

T = TypeVar("T")

_OLDEST_SERVER = (5, 26)


class Neo4jStore:
    def __init__(self, address: Address, *, create: bool = False, first_records: Sequence[Record] = ()) -> None:
        self.database = Database(Server(address, find_credentials(address)))
        try:
            self._open(create, first_records)
        except BaseException:
            self.close()
            raise
        self._lease = Lease(self.database)
        self._snapshots = Snapshots()
        memory = Memory(self.database)
        self.evidence = Neo4jEvidence(self.database, memory)
        self.derivation = Neo4jDerivation(self.database)
        self.graph = Neo4jGraph(self.database, memory)
        self.search = Neo4jSearch(self.database, memory)
        self.records = Neo4jRecords(self.database)

    def revision(self) -> int:
        return self.database.state().revision

    def writing(self) -> AbstractContextManager[None]:
        return self._lease.held()

    def snapshot(self, work: Callable[[], T]) -> T:
        return self._snapshots.run(self.database.isolated, work)

    def after_snapshot(self, action: Callable[[], object]) -> None:
        self._snapshots.after(action)

    def check(self) -> list[str]:
        states = self._index_states()
        if broken := [name for name in self._schema() if states.get(name) != "ONLINE"]:
            return [f"The index {name} has failed. Drop it, and it is made again at the next start." for name in broken]
        faults = []
        for kind, listed in (("Passage", "passages"), ("Use", "forms")):
            [(expected, found)] = self.database.read(
                f"""{seek("d", "Document", "STARTS WITH $w")} WITH sum(size(d.{listed})) AS expected
                RETURN expected, COUNT {{ {seek("n", kind, "STARTS WITH $w")} }}"""
            )
            if expected != found:
                faults.append(f"The documents list {expected} GraphRAG_{kind} nodes, and the database holds {found}.")
        return faults + self.search.vector_index.faults(states)

    def cypher(self, query: str, most_rows: int, seconds: float) -> Table:
        return run_query(self.database, query, most_rows, seconds)

    def close(self) -> None:
        self.database.server.close()

    def _open(self, create: bool, first_records: Sequence[Record]) -> None:
        database, address = self.database, self.database.server.address
        _require_version(database.server)
        found = stored_format(database)
        if not found and not create:
            known = ", ".join(_workspace_names(database.server)) or "none"
            raise WorkspaceError(
                "There is no workspace at {address}. Ingest a folder to make one. It has: {known}.",
                address=address,
                known=known,
            )
        if found and found > current_format():
            raise database.newer(found, current_format())
        self._make_indexes()
        database.format = found or current_format()
        if found:
            migrate(database)
            return
        database.server.run(
            f"""MERGE (w:GraphRAG_Workspace {{_key: $w}}) ON CREATE SET w.workspace = $workspace, w.format = $format,
            w.revision = 0, w.changes = 0, w.has_leftovers = false, w.dimensions = 0, w.vector_slot = 0,
            w.vectors_added = 0 WITH w WHERE w.changes = 0 {PUT_RECORDS}""",
            database.scope | {"format": database.format, "records": record_rows(first_records)},
            writes=True,
        )

    def _make_indexes(self) -> None:
        schema, states = self._schema(), self._index_states()
        if missing := [statement for name, statement in schema.items() if name not in states]:

            def make(session: neo4j.Session) -> None:
                with session.begin_transaction() as transaction:
                    for statement in missing:
                        transaction.run(statement).consume()

            self.database.server.attempt(make, writes=True)
        for name in schema:
            if states.get(name) not in ("ONLINE", "FAILED"):
                self.database.server.await_index(name)

    def _schema(self) -> dict[str, str]:
        return shared_schema() | search_schema(self.database)

    def _index_states(self) -> dict[str, str]:
        return dict(self.database.read("SHOW INDEXES YIELD name, state WHERE name STARTS WITH 'graphrag_'"))


def list_workspaces(address: Address, credentials: Credentials | None) -> list[str]:
    """The names of the workspaces in a database. It writes nothing, so it also serves to test a connection."""
    server = Server(address, credentials or find_credentials(address))
    try:
        _require_version(server)
        return _workspace_names(server)
    finally:
        server.close()


def _workspace_names(server: Server) -> list[str]:
    return sorted(name for (name,) in server.run("MATCH (w:GraphRAG_Workspace) RETURN w.workspace"))


def _require_version(server: Server) -> None:
    agent = server.attempt(lambda session: session.run("RETURN 1").consume().server.agent, writes=False)
    if tuple(map(int, re.findall(r"\d+", agent.partition("/")[2])[:2])) < _OLDEST_SERVER:
        raise WorkspaceError(
            "The server at {address} is {version}. Neo4j 5.26 or later is needed.",
            address=server.address.server,
            version=agent,
        )
