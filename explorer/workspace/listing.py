"""Nodes and relations as sorted pages, for tables."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from explorer.model.graph import Node, Relation
from explorer.text import fold
from explorer.workspace.browse import Browser

_BATCH = 20_000


class RelationRow(NamedTuple):
    relation: Relation
    source: str
    target: str


NODE_ORDERS: dict[str, Callable[[Node], Any]] = {
    "name": lambda node: fold(node.name),
    "type": lambda node: node.type,
    "mentions": lambda node: node.mentions,
    "documents": lambda node: node.documents,
    "importance": lambda node: node.importance,
}
RELATION_ORDERS: dict[str, Callable[[RelationRow], Any]] = {
    "source": lambda row: fold(row.source),
    "type": lambda row: (row.relation.type, row.relation.negated),
    "target": lambda row: fold(row.target),
    "weight": lambda row: row.relation.weight,
    "support": lambda row: row.relation.support,
}


class Listing:
    """The store sorts by importance alone. Any other order reads every row once, and is kept for its later pages."""

    def __init__(self, browser: Browser, revision: Callable[[], int]) -> None:
        self._browser, self._revision = browser, revision
        self._sorted: tuple[object, list[Any]] = (None, [])

    def entities(self, order: str, descending: bool, offset: int, limit: int) -> list[Node]:
        if (order, descending) == ("importance", True):
            return self._browser.top_nodes(limit, offset=offset, roles=["entity"])
        return self._rows(self._entities, NODE_ORDERS[order], descending)[offset : offset + limit]

    def relations(self, order: str, descending: bool, offset: int, limit: int) -> list[RelationRow]:
        """Those between two entities."""
        return self._rows(self._relations, RELATION_ORDERS[order], descending)[offset : offset + limit]

    def _rows(self, read: Callable[[], Iterator[Any]], key: Callable[[Any], Any], descending: bool) -> list[Any]:
        asked = (key, descending, self._revision())
        if asked != self._sorted[0]:
            self._sorted = (asked, sorted(read(), key=key, reverse=descending))
        return self._sorted[1]

    def _entities(self) -> Iterator[Node]:
        offset = 0
        while batch := self._browser.top_nodes(_BATCH, offset=offset, roles=["entity"]):
            yield from batch
            offset += len(batch)

    def _relations(self) -> Iterator[RelationRow]:
        graph = self._browser.subgraph([node.id for node in self._entities()])
        return iter(relation_rows(graph.nodes, graph.relations))


def relation_rows(nodes: Collection[Node], relations: Collection[Relation]) -> list[RelationRow]:
    names = {node.id: node.name for node in nodes}
    return [RelationRow(relation, names[relation.source], names[relation.target]) for relation in relations]
