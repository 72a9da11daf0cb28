"""Choosing the nodes, relations and quotes of an export, from what the gate lets through."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from explorer.export.content import Content
from explorer.gate import Gate
from explorer.model.graph import Node, Relation, RelationKey, ends_of
from explorer.store.protocol import Store

_ALL = 2**31 - 1


@dataclass(frozen=True)
class Part:
    """What was asked for; None is everything. `undrawn` nodes are left out of it, but not out of its text."""

    nodes: Collection[str] | None
    relations: Collection[RelationKey] | None
    undrawn: Collection[str] = ()

    def __bool__(self) -> bool:
        return self.nodes is not None or self.relations is not None


@dataclass(frozen=True)
class Limits:
    """How much a format holds; None is everything. The quotes are counted for each node or relation."""

    nodes: int | None = None
    relations: int | None = None
    mentions: int | None = 0
    evidence: int | None = 0


def select(store: Store, gate: Gate, part: Part, limits: Limits) -> Content:
    nodes = gate.nodes(node for node in _candidates(store, part) if node.id not in part.undrawn)
    ids = [node.id for node in nodes[: limits.nodes]]
    relations = store.graph.relations_among(ids)
    if part.relations is not None:
        wanted = set(part.relations)
        relations = [relation for relation in relations if relation.key in wanted]
    relations = gate.relations(relations)
    if limits.relations is not None:
        relations = _most_telling_first(relations)

    content = Content(nodes[: limits.nodes], relations[: limits.relations])
    content.nodes_over_limit = len(nodes) - len(content.nodes)
    content.relations_over_limit = len(relations) - len(content.relations)
    if limits.mentions != 0:
        content.mentions = gate.mentions(ids, limits.mentions)
    if limits.evidence != 0:
        content.evidence = gate.evidence([relation.key for relation in content.relations], limits.evidence)
    return content


def _candidates(store: Store, part: Part) -> list[Node]:
    if not part:
        return store.graph.top_nodes(_ALL)
    ids = ends_of(part.relations or ()) if part.nodes is None else part.nodes
    return sorted(store.graph.nodes(ids).values(), key=lambda node: (-node.importance, node.id))


def _most_telling_first(relations: Sequence[Relation]) -> list[Relation]:
    """Facts, then every node's heaviest tie, then its second heaviest, so that a cut leaves no node bare."""
    ties: Counter[str] = Counter()
    turn = {}
    for relation in sorted(relations, key=lambda relation: (not relation.is_fact, relation.type != "contains")):
        turn[relation.key] = -1 if relation.is_fact else min(ties[relation.source], ties[relation.target])
        ties.update((relation.source, relation.target))
    return sorted(relations, key=lambda relation: turn[relation.key])
