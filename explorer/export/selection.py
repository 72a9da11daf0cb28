"""Choosing the nodes, relations and quotes of an export, from what the gate lets through."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from explorer.export.content import Content
from explorer.gate import Gate
from explorer.model.as_of import as_of, changes_with_time
from explorer.model.graph import Node, Quote, Relation, RelationKey, ends_of
from explorer.model.schema import SCHEMA, Schema
from explorer.store.protocol import Store

_ALL = 2**31 - 1
_TIES_TRIED = 3
_NODES_WITH_FACTS = 1_000
_FEWEST_FACTS = 6


@dataclass(frozen=True)
class Part:
    """What was asked for; None is everything. `undrawn` nodes are left out of it, but not out of its text.

    It also takes the nodes that it is `about`, and the `facts` with their ends. These come first.
    With a `day`, relations are as they were then.
    """

    nodes: Collection[str] | None
    relations: Collection[RelationKey] | None
    undrawn: Collection[str] = ()
    about: Sequence[str] = ()
    facts: Sequence[RelationKey] = ()
    day: str | None = None

    def __bool__(self) -> bool:
        return self.nodes is not None or self.relations is not None


@dataclass(frozen=True)
class Limits:
    """How much a format holds; None is everything. The quotes are counted for each node or relation.

    With `facts_alone`, other ties are left out of a graph that is over the limit and has enough facts. If it has few
    and is mostly an outline, as checklists are, the outline's top levels stand for it.
    """

    nodes: int | None = None
    relations: int | None = None
    mentions: int | None = 0
    evidence: int | None = 0
    facts_alone: bool = False


def select(store: Store, gate: Gate, part: Part, limits: Limits, schema: Schema = SCHEMA) -> Content:
    then: dict[RelationKey, list[Quote]] = {}
    nodes = gate.nodes(node for node in _candidates(store, part) if node.id not in part.undrawn)

    def among(some: Sequence[Node]) -> list[Relation]:
        relations = store.graph.relations_among([node.id for node in some])
        if part.relations is not None:
            wanted = {*part.relations, *part.facts}
            relations = [relation for relation in relations if relation.key in wanted]
        relations = gate.relations(relations)
        if not part.day:
            return relations
        said = gate.evidence([relation.key for relation in relations if changes_with_time(relation)])
        held = [each for r in relations if (each := as_of(r, said.get(r.key, []), part.day, schema))]
        then.update((relation.key, quotes) for relation, quotes in held if quotes)
        return [each.relation for each in held]

    is_crowded = limits.facts_alone and len(nodes) > (limits.nodes or _ALL)
    facts = [each for each in among(nodes[:_NODES_WITH_FACTS]) if each.is_fact] if is_crowded else []
    if len(facts) >= _FEWEST_FACTS:
        chosen = _ends_of_main_facts(nodes, facts, limits)
        relations = [relation for relation in among(chosen) if relation.is_fact]
    elif is_crowded and (chosen := _top_of_outline(store, nodes, limits.nodes or _ALL)):
        relations = [relation for relation in among(chosen) if relation.type == "contains"]
    else:
        chosen = nodes[: limits.nodes]
        relations = among(chosen)
        if len(chosen) < len(nodes) and (bare := {node.id for node in chosen}.difference(ends_of(relations))):
            ties = gate.relations(store.graph.relations(bare, _TIES_TRIED))
            chosen = _with_neighbours(nodes, bare, ties, len(chosen))
            relations = among(chosen)
    if limits.relations is not None:
        relations = _most_telling_first(relations)

    content = Content(chosen, relations[: limits.relations], as_of=part.day)
    content.nodes_over_limit = len(nodes) - len(content.nodes)
    content.relations_over_limit = len(relations) - len(content.relations)
    if limits.mentions != 0:
        content.mentions = gate.mentions([node.id for node in chosen], limits.mentions)
    if limits.evidence != 0:
        content.evidence = gate.evidence([relation.key for relation in content.relations], limits.evidence)
        content.evidence |= {key: then[key][: limits.evidence] for key in content.evidence.keys() & then}
    return content


def _candidates(store: Store, part: Part) -> list[Node]:
    if not part:
        return store.graph.top_nodes(_ALL)
    lit = set(ends_of(part.facts))
    ids = {*(ends_of(part.relations or ()) if part.nodes is None else part.nodes), *part.about, *lit}
    nodes = store.graph.nodes(ids).values()
    return sorted(nodes, key=lambda node: (node.id not in part.about, node.id not in lit, -node.importance, node.id))


def _ends_of_main_facts(nodes: Sequence[Node], facts: Sequence[Relation], limits: Limits) -> list[Node]:
    rank = {node.id: number for number, node in enumerate(nodes)}
    chosen: set[str] = set()
    for fact in sorted(facts, key=lambda fact: max(rank[fact.source], rank[fact.target]))[: limits.relations]:
        if len(more := chosen | {fact.source, fact.target}) <= (limits.nodes or _ALL):
            chosen = more
    return [node for node in nodes if node.id in chosen]


def _top_of_outline(store: Store, nodes: Sequence[Node], limit: int) -> list[Node]:
    """The documents, and as many whole levels below them as fit. None, if not even one does."""
    parts = {node.id for node in nodes if node.role in ("section", "item")}
    level = documents = {node.id for node in nodes if node.role == "document"}
    chosen: set[str] = set()
    while level and len(chosen) + len(level) <= limit and 2 * len(parts) >= len(nodes):
        chosen |= level
        ties = store.graph.relations_of_type(["contains"], level)
        level = {tie.target for tie in ties if tie.source in level} & parts - chosen
    return [node for node in nodes if node.id in chosen] if chosen > documents else []


def _with_neighbours(nodes: Sequence[Node], bare: Collection[str], ties: Sequence[Relation], limit: int) -> list[Node]:
    """The most important nodes. One that would be left `bare` brings its closest neighbour, however minor."""
    allowed = {node.id for node in nodes}
    ends = ((end, tie.other_end(end)) for tie in reversed(ties) for end in (tie.source, tie.target))
    closest = {end: far for end, far in ends if end in bare and far in allowed}
    chosen: set[str] = set()
    for node in nodes:
        if len(chosen) + len(new := {node.id, closest.get(node.id, node.id)} - chosen) > limit:
            break
        chosen |= new
    return [node for node in nodes if node.id in chosen]


def _most_telling_first(relations: Sequence[Relation]) -> list[Relation]:
    """Facts, then every node's heaviest tie, then its second heaviest, so that a cut leaves no node bare."""
    ties: Counter[str] = Counter()
    turn = {}
    for relation in sorted(relations, key=lambda relation: (not relation.is_fact, relation.type != "contains")):
        turn[relation.key] = -1 if relation.is_fact else min(ties[relation.source], ties[relation.target])
        ties.update((relation.source, relation.target))
    return sorted(relations, key=lambda relation: turn[relation.key])
