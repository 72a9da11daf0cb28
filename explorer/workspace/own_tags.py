"""Which passages the user's own tags select. Evidence stays as it was read, so filters look them up in a record."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from explorer.model.evidence import DocumentEvidence, block_of, tag_form
from explorer.model.graph import Node
from explorer.model.search import OWN_TAG
from explorer.store.protocol import Record, Store
from explorer.text import fold

_ALL = 10**7


class _Selected(NamedTuple):
    """The nodes of each tag and the passages of each node, as they were at that revision."""

    revision: int
    carriers: dict[str, set[str]]
    passages: dict[str, set[str]]


_remembered: WeakKeyDictionary[Store, _Selected] = WeakKeyDictionary()


def index_own_tags(store: Store, revision: int, derived: Collection[str]) -> None:
    """The caller holds the writer's lock, and has done nothing since that `revision` but derive these blocks."""
    tags = {node.id: node for node in store.graph.top_nodes(_ALL, roles=["tag"])}
    carriers: dict[str, set[str]] = {}
    selected: dict[str, set[str]] = {}
    unread = set(tags)
    if tags and (before := _remembered.get(store)) and before.revision == revision:
        selected = {node: own for node, own in before.passages.items() if block_of(node) not in derived}
        unread = {tag for tag in tags if block_of(tag) in derived}
        for tag in before.carriers.keys() & tags.keys() - unread:
            carriers[tag] = before.carriers[tag] & selected.keys()
        unread |= {use.node for use in store.derivation.names(derived)}
    for relation in store.graph.relations_of_type(["tagged"], unread) if unread else ():
        if relation.target in tags and (relation.origin == "user" or _is_renamed(tags[relation.target])):
            carriers.setdefault(relation.target, set()).add(relation.source)
    selected |= _passages(store, set[str]().union(*carriers.values()) - selected.keys())
    wanted = {
        fold(tags[tag].name): sorted(set[str]().union(*map(selected.__getitem__, nodes)) - {""})
        for tag, nodes in carriers.items()
        if nodes
    }
    stored = {record.key: record.value for record in store.records.find(OWN_TAG)}
    if wanted != stored:
        store.records.put([Record(OWN_TAG, tag, passages) for tag, passages in wanted.items()])
        store.records.delete(OWN_TAG, stored.keys() - wanted.keys())
        # Records raise no revision, and what readers remember of a filter must go.
        store.derivation.replace_relations([], [])
    _remembered[store] = _Selected(store.revision(), carriers, selected)


def _is_renamed(tag: Node) -> bool:
    """Passages carry a tag as it is written, so they know nothing of a new name or a merge."""
    return bool(tag.aliases) or tag.id != tag_form(tag.name)


def _passages(store: Store, node_ids: Collection[str]) -> dict[str, set[str]]:
    """By node: those that mention an entity, and those that lie in a folder, a document or a part of one."""
    if not node_ids:
        return {}
    nodes = store.graph.nodes(node_ids).values()
    named = store.graph.mentions([node.id for node in nodes if node.role in ("entity", "tag")])
    passages = {node: {quote.passage for quote in named.get(node, ())} for node in node_ids}
    forms: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for node in nodes:
        for use in store.derivation.uses(node.id) if node.role not in ("entity", "tag") else ():
            if use.name.mentions:
                forms[use.document][node.id].add(use.name.form)
    for path, by_node in forms.items():
        for evidence in store.evidence.load([path]):
            for node_id, own in by_node.items():
                spans = list(_spans(evidence, own))
                inside = (p for p in evidence.passages if any(p.start < b and a < p.end for a, b in spans))
                passages[node_id].update(passage.id for passage in inside)
    return passages


def _spans(evidence: DocumentEvidence, forms: Collection[str]) -> Iterator[tuple[int, int]]:
    """A part runs on until the next one that is not inside it."""
    findings = evidence.findings
    parts = {name.form for name in findings.names if name.role in ("section", "item")}
    if not parts.issuperset(forms):
        yield 0, len(evidence.text)
        return
    parents = {each.object: each.subject for each in findings.statements if each.type == "contains"}
    starts = sorted((mention.start, mention.form) for mention in findings.mentions if mention.form in parts)
    for (start, form), (end, _) in zip(starts, [*starts[1:], (len(evidence.text), "")], strict=True):
        while form in parts and form not in forms:
            form = parents.get(form, "")
        if form in forms:
            yield start, end
