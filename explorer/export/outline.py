"""Where the parts of documents stand, and which tags they inherit."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

from explorer.export.content import Content
from explorer.gate import Gate
from explorer.model.graph import Node
from explorer.store.protocol import Store

_PARTS = ("section", "item")
_NESTED = ("folder", "document", *_PARTS)


def add_outline(store: Store, gate: Gate, content: Content) -> None:
    """A part keeps its place and its tags even if what stands above it is not exported."""
    exported = {node.id: node for node in content.nodes}
    parents, documents = _ancestry(store, gate, [node for node in content.nodes if node.role in _NESTED])
    tags = defaultdict(list)
    for tie in gate.relations(store.graph.relations_of_type(["tagged"], set(parents.values()))):
        tags[tie.source].append(tie.target)
    for node in content.nodes:
        above = list(_above(node.id, parents))
        if parent := next((each for each in above if each in exported), None):
            content.parents[node.id] = parent
        # An attachment does not take the tags of its message.
        givers = [higher for lower, higher in pairwise([node.id, *above]) if lower not in documents]
        if inherited := [tag for giver in givers for tag in tags.get(giver, ()) if tag in exported]:
            content.inherited_tags[node.id] = list(dict.fromkeys(inherited))
        if node.role in _PARTS and (mentions := content.mentions.get(node.id)):
            content.offsets[node.id] = mentions[0].start


def _ancestry(store: Store, gate: Gate, nodes: Collection[Node]) -> tuple[dict[str, str], set[str]]:
    """What contains each of these and each of those in turn, and which of them all are documents."""
    parents, documents = dict[str, str](), set[str]()
    while level := {node.id for node in nodes}:
        documents |= {node.id for node in nodes if node.role == "document"}
        ties = gate.relations([r for r in store.graph.relations_of_type(["contains"], level) if r.target in level])
        parents |= {tie.target: tie.source for tie in ties}
        nodes = store.graph.nodes({tie.source for tie in ties} - parents.keys()).values()
    return parents, documents


def _above(node: str, parents: Mapping[str, str]) -> Iterator[str]:
    seen = {node}
    while (node := parents.get(node, node)) not in seen:
        seen.add(node)
        yield node
