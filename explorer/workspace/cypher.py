"""Read-only Cypher on a workspace that lives in Neo4j."""

import json
import time
from dataclasses import dataclass
from typing import Any

from explorer.errors import InputError
from explorer.model.graph import Subgraph
from explorer.store.protocol import Store

MOST_ROWS = 1_000
MOST_SECONDS = 15.0
_LONGEST_QUERY = 20_000


@dataclass(frozen=True, slots=True)
class CypherResult:
    """Cells hold what JSON can. `graph` has this workspace's nodes and relations that occur anywhere in them."""

    columns: list[str]
    rows: list[list[Any]]
    truncated: bool
    graph: Subgraph
    elapsed_ms: float


def run_cypher(store: Store, query: str, rows: int, seconds: float) -> CypherResult:
    if not query.strip() or len(query) > _LONGEST_QUERY:
        raise InputError("A query takes from 1 to {count:,} characters.", count=_LONGEST_QUERY)
    if not (1 <= rows <= 100_000 and 0.001 <= seconds <= 3_600):
        raise InputError("The limits must be from 1 to 100,000 rows, and above 0 up to 3,600 seconds.")
    if not (run := getattr(store, "cypher", None)):
        raise InputError("Cypher needs a workspace in Neo4j. Copy this one to a server first.")
    started = time.perf_counter()
    table = run(query, rows, seconds)
    nodes = store.graph.nodes(table.nodes)
    relations = tuple(r for r in table.relations if r.source in nodes and r.target in nodes)
    graph = Subgraph(tuple(nodes.values()), relations, len(nodes))
    return CypherResult(table.columns, table.rows, table.truncated, graph, 1000 * (time.perf_counter() - started))


def cell_text(value: Any) -> str:
    """A cell on one line, with nodes and relationships in Cypher's own notation."""
    match value:
        case {"labels": list(labels), "properties": dict(properties)}:
            shown = [label for label in labels if not str(label).startswith("GraphRAG_")] or labels
            content = properties.get("name") or properties
            return f"({''.join(f':{label}' for label in shown)} {cell_text(content)})"
        case {"type": str(kind), "properties": dict()}:
            return f"[:{kind}]"
        case list():
            return f"[{', '.join(map(cell_text, value))}]"
        case dict():
            return "{" + ", ".join(f"{key}: {cell_text(item)}" for key, item in value.items()) + "}"
        case str():
            return " ".join(value.split())
    return json.dumps(value)
