"""Nodes and relations as sorted pages, for tables."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from explorer.model.graph import Node, Relation, Subgraph
from explorer.model.search import Filter
from explorer.text import fold
from explorer.workspace.browse import Browser

MOST_ENTITIES = 50_000
"""Of a larger graph, only the most important are sorted, and those whose names are searched for."""
_MOST_FOLLOWED, _TIES_EACH = 500, 100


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


@dataclass(frozen=True)
class Wanted:
    """Which rows a table lists, and in what order. `node_types` and `relation_types` are those switched off.

    Every word of `text` must be in a row's names or its type. `type_words` has the types as the table words them.
    """

    order: str
    descending: bool
    text: str = ""
    node_types: frozenset[str] = frozenset()
    relation_types: frozenset[str] = frozenset()
    least_weight: float = 0
    least_confidence: float = 0
    within: Filter = field(default_factory=Filter)
    type_words: Mapping[str, str] = field(default_factory=dict)

    def entities(self, nodes: Iterable[Node]) -> list[Node]:
        kept = (n for n in nodes if n.type not in self.node_types and self._is_in(n.folded_names, n.type))
        return sorted(kept, key=NODE_ORDERS[self.order], reverse=self.descending)

    def relations(self, nodes: Iterable[Node], relations: Iterable[Relation]) -> list[RelationRow]:
        names = {node.id: node.name for node in nodes if node.type not in self.node_types}
        rows = (
            RelationRow(r, names[r.source], names[r.target])
            for r in relations
            if r.source in names
            and r.target in names
            and r.type not in self.relation_types
            and r.weight >= self.least_weight
            and r.confidence >= self.least_confidence
        )
        kept = (row for row in rows if self._is_in(f"{row.source}\n{row.target}", row.relation.type))
        return sorted(kept, key=RELATION_ORDERS[self.order], reverse=self.descending)

    def _is_in(self, names: str, type: str) -> bool:
        written = fold(f"{names}\n{self.type_words.get(type, type)}") if self.text else ""
        return all(word in written for word in fold(self.text).split())


class Listing:
    """The whole workspace, read once for each set of sources and sorted once for the pages of one table."""

    def __init__(self, browser: Browser, revision: Callable[[], int]) -> None:
        self._browser, self._revision = browser, revision
        self._graph: tuple[object, Subgraph] = (None, Subgraph())
        self._sorted: tuple[object, list[Any]] = (None, [])

    def entities(self, wanted: Wanted, offset: int, limit: int) -> tuple[list[Node], int]:
        """A page of the rows, and how many there are in all."""
        if (wanted.order, wanted.descending) == ("importance", True) and not (
            wanted.text or wanted.node_types or wanted.within
        ):
            return self._browser.top_nodes(limit, offset=offset, roles=["entity"]), self._browser.counts().entities

        def rows() -> list[Node]:
            return wanted.entities(self._inside(wanted).nodes if wanted.within else self._entities(wanted.text))

        return self._page(("entities", wanted), rows, offset, limit)

    def relations(self, wanted: Wanted, offset: int, limit: int) -> tuple[list[RelationRow], int]:
        """Those between two entities."""

        def rows() -> list[RelationRow]:
            graph = self._inside(wanted)
            return wanted.relations(graph.nodes, graph.relations)

        return self._page(("relations", wanted), rows, offset, limit)

    def _page(self, what: object, rows: Callable[[], list[Any]], offset: int, limit: int) -> tuple[list[Any], int]:
        if (asked := (what, self._revision())) != self._sorted[0]:
            self._sorted = (asked, rows())
        return self._sorted[1][offset : offset + limit], len(self._sorted[1])

    def _entities(self, text: str) -> list[Node]:
        top = self._browser.top_nodes(MOST_ENTITIES, roles=["entity"])
        return list({node.id: node for node in (*top, *self._named(text))}.values())

    def _inside(self, wanted: Wanted) -> Subgraph:
        """Of a large graph, a search reads the ties of the names that it finds, wherever they lead."""
        text = wanted.text if self._is_large() else ""
        if (asked := (wanted.within, text, self._revision())) != self._graph[0]:
            ids, within = [node.id for node in self._named(text)], wanted.within or None
            if ids:
                ties = self._browser.relations(ids[:_MOST_FOLLOWED], _TIES_EACH).nodes
                ids += [node.id for node in ties if node.role == "entity"]
            self._graph = (asked, self._browser.subgraph(ids or [node.id for node in self._entities("")], within))
        return self._graph[1]

    def _named(self, text: str) -> list[Node]:
        return self._browser.entities_containing(text, MOST_ENTITIES) if text and self._is_large() else []

    def _is_large(self) -> bool:
        return self._browser.counts().entities > MOST_ENTITIES
