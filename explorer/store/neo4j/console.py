"""Runs a typed Cypher query: read-only, for a limited time, and for a limited number of rows."""

import math
from dataclasses import dataclass, field
from typing import Any

from neo4j import exceptions, graph, spatial, time

from explorer.errors import InputError
from explorer.model.graph import Relation
from explorer.store.neo4j.database import Database
from explorer.store.neo4j.guard import check_plan, check_text
from explorer.store.neo4j.rows import RELATIONS


@dataclass(slots=True)
class Table:
    """Cells hold what JSON can. `nodes` and `relations` are those of this workspace that occur anywhere in them."""

    columns: list[str]
    rows: list[list[Any]] = field(default_factory=list)
    truncated: bool = False
    nodes: list[str] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)


def run_query(database: Database, query: str, most_rows: int, seconds: float) -> Table:
    check_text(query)
    server, parameters = database.server, {"workspace": database.scope["workspace"]}
    with server.explaining(), server.session(writes=False, fetch_size=most_rows + 1) as session:
        try:
            # The transaction is never committed.
            transaction = session.begin_transaction(timeout=seconds)
            summary = transaction.run(f"EXPLAIN {query}", parameters).consume()
            check_plan(summary.query_type, summary.plan)
            result = transaction.run(query, parameters)
            columns, records = list(result.keys()), result.fetch(most_rows + 1)
            cells = _Cells()
            rows = [list(map(cells.plain, record)) for record in records[:most_rows]]
        except exceptions.Neo4jError as error:
            if "TransactionTimedOut" in (error.code or ""):
                raise InputError(
                    "The query ran for more than {seconds:g} s, and was stopped.", seconds=seconds
                ) from error
            if isinstance(error, exceptions.ClientError) and "Security" not in (error.code or ""):
                raise InputError("Neo4j cannot run this query: {cause}", cause=error.message) from error
            raise
    return Table(columns, rows, len(records) > most_rows, *cells.ours(database))


class _Cells:
    def __init__(self) -> None:
        self._nodes: dict[str, None] = {}
        self._relationships: dict[graph.Relationship, None] = {}

    def plain(self, value: Any) -> Any:
        match value:
            case graph.Node():
                self._nodes[value.element_id] = None
                return {"labels": sorted(value.labels), "properties": self._properties(value)}
            case graph.Relationship():
                self._nodes |= dict.fromkeys(end.element_id for end in value.nodes if end is not None)
                self._relationships[value] = None
                return {"type": value.type, "properties": self._properties(value)}
            case graph.Path():
                steps = zip(value.relationships, value.nodes[1:], strict=True)
                return self.plain([value.start_node, *(part for step in steps for part in step)])
            case dict():
                return {key: self.plain(item) for key, item in value.items()}
            case time.Duration():
                return str(value)
            case list() | spatial.Point():
                return list(map(self.plain, value))
            case float() if not math.isfinite(value):
                return str(value)
            case None | bool() | int() | float() | str():
                return value
        return str(value)

    def ours(self, database: Database) -> tuple[list[str], list[Relation]]:
        """A relationship comes without the properties of its ends, so the server is asked whose they are."""
        query = """UNWIND $elements AS element MATCH (n) WHERE elementId(n) = element
            WITH element, n WHERE n:GraphRAG_Node AND n._key STARTS WITH $w RETURN element, n.id"""
        ids: dict[str, str] = dict(database.read(query, elements=list(self._nodes))) if self._nodes else {}
        relations = []
        for r in self._relationships:
            source, target = (ids.get(end.element_id) if end is not None else None for end in r.nodes)
            if source and target and "_type" in r:
                row = [source, r["_type"], target, *(r[name] for name in RELATIONS.columns), r.get("_extra", "")]
                relations.append(RELATIONS.record(row))
        return list(ids.values()), relations

    def _properties(self, entity: graph.Entity) -> dict[str, Any]:
        return {key: self.plain(value) for key, value in sorted(entity.items()) if not key.startswith("_")}
