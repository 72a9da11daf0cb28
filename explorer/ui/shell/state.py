"""What is visible, selected and filtered. It knows nothing of Qt: widgets observe it, and tests can drive it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Generic, Literal, TypeVar

from explorer.graph.palette import theme_color, type_color
from explorer.model.as_of import Said, as_of
from explorer.model.evidence import Document
from explorer.model.graph import Counts, Node, Point, Relation, RelationKey, Theme
from explorer.model.search import Filter
from explorer.ui.locale import relation_types

T = TypeVar("T")
Layout = Literal["force", "tree"]
Colouring = Literal["type", "theme"]


class Observable(Generic[T]):
    def __init__(self, value: T) -> None:
        self.value = value
        self._watchers: list[Callable[[T], object]] = []

    def set(self, value: T) -> None:
        if value != self.value:
            self.value = value
            for watcher in list(self._watchers):
                watcher(self.value)

    def watch(self, watcher: Callable[[T], object]) -> None:
        """Call it after every change, for as long as the window lives."""
        self._watchers.append(watcher)

    def forget_watchers(self) -> None:
        self._watchers.clear()


@dataclass(frozen=True, eq=False)
class View:
    """A laid-out part of the graph.

    `ids` is what was asked for, and `nodes` what the filter on sources leaves of it. `expanded` holds the nodes that
    each expansion brought, and `guests` those that only the present highlight brought. `minor` relations are drawn
    only beside the selection. A view `in_islands` shows a sample of each theme, set apart.
    While the filters have a date, `said` tells when each relation held.
    """

    kind: Literal["overview", "structure", "nodes"] = "overview"
    title: str = ""
    layout: Layout = "force"
    ids: tuple[str, ...] = ()
    nodes: Mapping[str, Node] = field(default_factory=dict)
    relations: tuple[Relation, ...] = ()
    minor: frozenset[RelationKey] = frozenset()
    positions: Mapping[str, Point] = field(default_factory=dict)
    pinned: frozenset[str] = frozenset()
    expanded: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    guests: frozenset[str] = frozenset()
    in_islands: bool = False
    said: Mapping[RelationKey, tuple[Said, ...]] = field(default_factory=dict)

    def collapsed(self, ids: Collection[str]) -> "View":
        """Without what these nodes brought in, and in a tree all that they contain. Pinned nodes stay."""
        below = {node: list(brought) for node, brought in self.expanded.items()}
        for relation in self.relations if self.layout == "tree" else ():
            if relation.type == "contains":
                below.setdefault(relation.source, []).append(relation.target)
        gone, waiting = set[str](), list(ids)
        while waiting:
            brought = set(below.pop(waiting.pop(), ())) - self.pinned - set(ids)
            gone |= brought
            waiting += brought
        if not gone:
            return self
        expanded = {node: brought for node, brought in self.expanded.items() if node in below}
        return replace(self, ids=tuple(node for node in self.ids if node not in gone), expanded=expanded)


@dataclass(frozen=True)
class Selection:
    """Some nodes, by id, or one relation."""

    nodes: tuple[str, ...] = ()
    relation: Relation | None = None

    def __bool__(self) -> bool:
        return bool(self.nodes or self.relation)


@dataclass(frozen=True)
class Highlight:
    """The part of the view that a question, a path or a theme stands on. The rest is dimmed."""

    title: str = ""
    nodes: frozenset[str] = frozenset()
    relations: frozenset[RelationKey] = frozenset()


@dataclass(frozen=True)
class Filters:
    """`node_types` and `relation_types` are those switched off. The graph is drawn `as_of` a day, if there is one."""

    node_types: frozenset[str] = frozenset()
    relation_types: frozenset[str] = frozenset()
    least_weight: float = 0.0
    every_tie: bool = False
    within: Filter = field(default_factory=Filter)
    least_confidence: float = 0.0
    as_of: str | None = None

    def allow(self, relation: Relation) -> bool:
        is_sure = relation.weight >= self.least_weight and relation.confidence >= self.least_confidence
        return is_sure and relation.type not in self.relation_types


class State:
    """`counts` is None until the open workspace has been read. `concealing` has the documents with hidden text."""

    def __init__(self) -> None:
        self.counts = Observable[Counts | None](None)
        self.view = Observable(View())
        self.selection = Observable(Selection())
        self.highlight = Observable(Highlight())
        self.filters = Observable(Filters())
        self.hidden = Observable(frozenset[str]())
        self.colouring = Observable[Colouring]("type")
        self.themes = Observable[tuple[Theme, ...]](())
        self.concealing = Observable[Mapping[str, Document]]({})

    def reset(self) -> None:
        for name, fresh in vars(State()).items():
            getattr(self, name).set(fresh.value)

    def forget_watchers(self) -> None:
        for observable in vars(self).values():
            observable.forget_watchers()

    def watch_sources(self, watcher: Callable[[], object]) -> None:
        """Of the filters' changes, only those that choose other passages."""
        known = Observable(self.filters.value.within)
        known.watch(lambda _: watcher())
        self.filters.watch(lambda filters: known.set(filters.within))

    def select(self, *ids: str) -> None:
        self.selection.set(Selection(tuple(dict.fromkeys(ids))))

    def toggle(self, node_id: str) -> None:
        chosen = self.selection.value.nodes
        self.select(*([other for other in chosen if other != node_id] if node_id in chosen else [*chosen, node_id]))

    def colour_of(self, node: Node) -> str:
        """As on the canvas, since types and themes share one palette."""
        if self.colouring.value == "type":
            return type_color(node.type)
        return theme_color(next((i for i, theme in enumerate(self.themes.value) if node.id in theme.nodes), -1))

    def visible(self) -> tuple[list[Node], list[Relation]]:
        return visible(self.view.value, self.filters.value, self.hidden.value)


def visible(view: View, filters: Filters, hidden: frozenset[str]) -> tuple[list[Node], list[Relation]]:
    nodes = visible_nodes(view, filters, hidden)
    relations = [relation for relation in view.relations if passes(relation, nodes, filters)]
    if day := filters.as_of:
        held = (as_of(relation, view.said.get(relation.key, ()), day, relation_types) for relation in relations)
        relations = [each.relation for each in held if each]
    return list(nodes.values()), relations


def visible_nodes(view: View, filters: Filters, hidden: frozenset[str]) -> dict[str, Node]:
    return {i: node for i, node in view.nodes.items() if i not in hidden and node.type not in filters.node_types}


def passes(relation: Relation, nodes: Collection[str], filters: Filters) -> bool:
    return relation.source in nodes and relation.target in nodes and filters.allow(relation)
