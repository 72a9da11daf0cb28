"""The open conflicts of a workspace."""

from collections.abc import Collection

from explorer.gate import Gate
from explorer.graph.conflicts import find_conflicts
from explorer.model.conflicts import Conflict
from explorer.model.graph import StatedFact, ends_of
from explorer.store.protocol import Store
from explorer.workspace.indexing import stored_settings


def conflicts_of(store: Store, gate: Gate | None = None, ids: Collection[str] | None = None) -> list[Conflict]:
    """Those that concern these nodes, or any. With a gate, only those that the cleared text bears out."""
    graph = store.graph
    relations = graph.relations_of_type((), ids)
    if ids is not None:
        # The other holders of a company or a post, and who owns them in turn.
        relations = graph.relations_of_type((), ends_of(relations))
    evidence = (gate or graph).evidence([relation.key for relation in relations])
    nodes = graph.nodes(ends_of(evidence))
    nodes = {node.id: node for node in gate.nodes(nodes.values())} if gate else nodes
    facts = (StatedFact(relation, quote) for relation in relations for quote in evidence.get(relation.key, ()))
    found = find_conflicts(facts, nodes, stored_settings(store).all_profiles.relation_types)
    return [conflict for conflict in found if ids is None or not conflict.nodes.isdisjoint(ids)]
