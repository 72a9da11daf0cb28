"""Brings nodes and relations in line with the evidence, redoing only the blocks that changed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from explorer.batches import batches
from explorer.garbage import fewer_collections
from explorer.graph.weights import importance, weigh
from explorer.ingest.code import referred_definitions
from explorer.ingest.links import linked_document
from explorer.ingest.resolve import resolve
from explorer.ingest.threads import answered_messages
from explorer.model.evidence import Claim, Identity, NameUse, block_of
from explorer.model.graph import Node, RelationKey
from explorer.progress import Progress, Report, silent
from explorer.store.protocol import Store

_BLOCKS_AT_ONCE = 8_000
_NODES_AT_ONCE = 10_000
_ORDINARY_MENTIONS = 5
_MOST_ALIASES = 30


class Corrections(Protocol):
    def linked_blocks(self, blocks: set[str]) -> set[str]:
        """The blocks that a correction ties to these, and that must be derived with them."""

    def correct_identities(self, identities: dict[str, Identity], blocks: Collection[str]) -> None: ...

    def correct_relations(self, node_ids: Collection[str]) -> tuple[list[Claim], set[RelationKey]]:
        """Claims to add and relations to drop, with an end among these nodes."""


def is_derived(store: Store) -> bool:
    return not (store.derivation.pending_blocks() or store.derivation.stale_nodes())


def derive(store: Store, corrections: Corrections, report: Report = silent) -> set[str]:
    """Returns the blocks that it redid. The caller holds the writer's lock. The next call finishes a stopped one."""
    with fewer_collections():
        blocks, hubs = _derive_nodes(store, corrections, report)
        _derive_relations(store, corrections, hubs, report)
    return blocks


def _derive_nodes(store: Store, corrections: Corrections, report: Report) -> tuple[set[str], dict[str, int]]:
    """Returns the blocks, and for how many ordinary nodes each much mentioned one counts."""
    pending = store.derivation.pending_blocks()
    done, hubs = set[str](), dict[str, int]()
    for index, batch in enumerate(batches(pending, _BLOCKS_AT_ONCE)):
        report(Progress("graph", index * _BLOCKS_AT_ONCE, 2 * len(pending)))
        blocks, uses = _closure(store, set(batch) - done, corrections)
        done |= blocks
        found = resolve([use for use in uses if use.name.role == "entity"])
        found += _structure_identities([use for use in uses if use.name.role not in ("entity", "identifier")])
        identities = {identity.id: identity for identity in found}
        for reply, message in answered_messages([use for use in uses if use.name.role == "identifier"]):
            identities[message].uses.append(reply)
        for reference, definition in referred_definitions(uses):
            identities[definition].uses.append(reference)
        corrections.correct_identities(identities, blocks)
        node_of = {(use.document, use.name.form): i.id for i in identities.values() for use in i.uses}
        moved = [
            NameUse(use.document, use.name, node)
            for use in uses
            if (node := node_of.get((use.document, use.name.form), "")) != use.node
        ]
        nodes = [_node(identity, identities) for identity in identities.values()]
        store.derivation.replace_nodes(blocks, nodes, moved)
        hubs |= {node.id: size for node in nodes if (size := node.mentions // _ORDINARY_MENTIONS) > 1}
    return done, hubs


def _closure(store: Store, blocks: set[str], corrections: Corrections) -> tuple[set[str], list[NameUse]]:
    """The blocks with all that are tied to them, or were, and their uses in an order that no store affects."""
    uses: dict[tuple[str, str], NameUse] = {}
    closed: set[str] = set()
    while blocks:
        closed |= blocks
        reached = corrections.linked_blocks(blocks)
        found = store.derivation.names(blocks)
        uses.update({(use.document, use.name.form): use for use in found})
        reached.update(map(block_of, {id for _, name, node in found for id in (name.form, name.stands_for, node)}))
        blocks = reached - closed - {""}
    return closed, [uses[key] for key in sorted(uses)]


def _structure_identities(uses: Sequence[NameUse]) -> list[Identity]:
    by_form: dict[str, list[NameUse]] = defaultdict(list)
    namesakes: dict[str, dict[str, str]] = defaultdict(dict)
    bearers: dict[str, list[str]] = defaultdict(list)
    for use in uses:
        by_form[use.name.form].append(use)
        if use.name.stands_for and not use.name.mentions:
            bearers[use.name.form].append(use.name.stands_for)
        elif use.name.stands_for:
            namesakes[block_of(use.name.stands_for)][use.document] = use.name.form
    identities = {}
    for form, group in by_form.items():
        if named := [use.name for use in group if use.name.mentions]:
            identities[form] = Identity(form, _commonest([n.name for n in named]), named[0].type, named[0].role, group)
    # A contract's number or date leads to it only if no other bears the same.
    for reference, documents in bearers.items():
        if len(documents) == 1:
            identities[documents[0]].uses += by_form[reference]
    for link in uses:
        forms = namesakes.get(block_of(link.name.form), {})
        if forms and (path := linked_document(link.name.key, link.document, forms)):
            identities[forms[path]].uses.append(link)
    return list(identities.values())


def _commonest(names: Sequence[str]) -> str:
    if len(names) == 1:
        return names[0]
    counts = Counter(names)
    return min(counts, key=lambda name: (-counts[name], name))


def _node(identity: Identity, identities: Collection[str]) -> Node:
    uses = [use for use in identity.uses if use.name.mentions]
    spellings: dict[str, int] = defaultdict(int)
    mentions, description, origins = 0, "", set()
    for _, name, _ in uses:
        mentions += name.mentions
        origins.add(name.origin)
        if name.description:
            description = max(description, name.description, key=lambda text: (len(text), text))
        for spelling in {name.name, *name.spellings}:
            spellings[spelling] += 1
    spellings.pop(identity.name, None)
    aliases = sorted(spellings, key=lambda spelling: (-spellings[spelling], spelling)) if spellings else ()
    lookalikes = {i for i in identity.lookalikes if i in identities and i != identity.id} if identity.lookalikes else ()
    return Node(
        identity.id,
        identity.name,
        identity.type,
        identity.role,
        aliases=tuple(aliases[:_MOST_ALIASES]),
        mentions=mentions,
        documents=len({use.document for use in uses}),
        importance=importance(uses),
        description=description,
        note=identity.note,
        lookalikes=tuple(sorted(lookalikes)),
        origin=max(origins) if origins else "user",
        identifiers=tuple(sorted({own for use in uses for own in use.name.identifiers})),
        traits=tuple(sorted({own for use in uses for own in use.name.traits if own.kind in ("born", "region")})),
        fields=uses[0].name.fields if uses else (),
    )


def _derive_relations(store: Store, corrections: Corrections, hubs: Mapping[str, int], report: Report) -> None:
    stale = store.derivation.stale_nodes()
    if not stale:
        return
    waiting = set(stale)
    # A small change to a large workspace touches mostly hubs, whose claims together would fill a gigabyte.
    for batch in batches(stale, _NODES_AT_ONCE, lambda node: hubs.get(node, 1)):
        report(Progress("graph", 2 * len(stale) - len(waiting), 2 * len(stale)))
        ids = set(batch)
        waiting -= ids
        added, dropped = corrections.correct_relations(ids)
        claims = store.derivation.claims(batch) + added
        # A relation is written once, with whichever of its ends comes last.
        relations = weigh(c for c in claims if c.source not in waiting and c.target not in waiting)
        store.derivation.replace_relations(batch, [r for r in relations if not dropped or r.key not in dropped])
