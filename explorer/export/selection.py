"""Choosing the nodes, relations and quotes of an export."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from explorer.batches import batches
from explorer.export.content import Content
from explorer.model.graph import Node, Quote, Relation, RelationKey, ends_of
from explorer.model.history import as_told_by
from explorer.model.search import Filter
from explorer.store.protocol import Store
from explorer.text import name_key

_BATCH = 5_000
_ALL = 2**31 - 1


@dataclass(frozen=True)
class Scope:
    """What was asked for. `excluded` holds the paths of documents."""

    nodes: Collection[str] | None
    relations: Collection[RelationKey] | None
    hidden: frozenset[str]
    within: Filter | None
    excluded: frozenset[str]

    @property
    def is_partial(self) -> bool:
        return self.nodes is not None or self.relations is not None or bool(self.within)

    @property
    def narrows_sources(self) -> bool:
        return bool(self.excluded or self.within)

    def permitted(self, quotes: Sequence[Quote]) -> list[Quote]:
        return [quote for quote in quotes if quote.document not in self.excluded]


@dataclass(frozen=True)
class Limits:
    """How much a format holds; None is everything. The quotes are counted for each node or relation."""

    nodes: int | None = None
    relations: int | None = None
    mentions: int | None = 0
    evidence: int | None = 0


def matching_paths(store: Store, globs: Sequence[str]) -> dict[str, frozenset[str]]:
    """The documents that each glob names. Letter case is ignored: a slip there must not let a file out."""
    paths = [document.path for document in store.evidence.documents()] if globs else []
    patterns = {glob: re.compile(Filter(paths=(glob,)).path_pattern, re.IGNORECASE) for glob in globs}
    return {glob: frozenset(filter(pattern.fullmatch, paths)) for glob, pattern in patterns.items()}


def select(store: Store, scope: Scope, limits: Limits) -> Content:
    content = Content([], [])
    candidates = _candidates(store, scope)
    if scope.narrows_sources:
        candidates = _still_mentioned(store, scope, candidates, content, limits.mentions)
    content.nodes = list(islice(candidates, limits.nodes))
    content.nodes_over_limit = sum(1 for _ in candidates)
    ids = [node.id for node in content.nodes]
    if not scope.narrows_sources and limits.mentions != 0:
        content.mentions = store.graph.mentions(ids, limits.mentions)
    content.mentions = {node: content.mentions[node] for node in ids if node in content.mentions}

    relations = store.graph.relations_among(ids)
    if scope.relations is not None:
        wanted = set(scope.relations)
        relations = [relation for relation in relations if relation.key in wanted]
    if scope.narrows_sources:
        relations = _still_supported(store, scope, relations, content, limits.evidence)
    if limits.relations is not None:
        relations = _most_telling_first(relations)
    content.relations = relations[: limits.relations]
    content.relations_over_limit = len(relations) - len(content.relations)
    keys = [relation.key for relation in content.relations]
    if not scope.narrows_sources and limits.evidence != 0:
        content.evidence = store.graph.evidence(keys, limits.evidence)
    content.evidence = {key: content.evidence[key] for key in keys if key in content.evidence}
    return content


def _candidates(store: Store, scope: Scope) -> Iterator[Node]:
    ids = scope.nodes
    if ids is None and scope.relations is not None:
        ids = ends_of(scope.relations)
    if ids is None:
        nodes = store.graph.top_nodes(_ALL)
    else:
        nodes = sorted(store.graph.nodes(ids).values(), key=lambda node: (-node.importance, node.id))
    return (node for node in nodes if node.id not in scope.hidden)


def _still_mentioned(
    store: Store, scope: Scope, nodes: Iterator[Node], content: Content, limit: int | None
) -> Iterator[Node]:
    """The nodes that the remaining sources name, as those sources know them."""
    for some in batches(nodes, _BATCH):
        batch = {node.id: node for node in some}
        everywhere = store.graph.mentions(batch)
        allowed = store.graph.mentions(batch, within=scope.within) if scope.within else everywhere
        remaining = {node: scope.permitted(allowed.get(node, ())) for node in batch}
        implied = _implied(store, scope, [node for node in batch.values() if not remaining[node.id]])
        for node in batch.values():
            quotes, kept = everywhere.get(node.id, []), remaining[node.id]
            if kept or node.id in implied or (node.origin == "user" and not quotes):
                content.mentions[node.id] = kept[:limit]
                yield node if len(kept) == len(quotes) else _as_known_from(store, node, kept, quotes)


def _implied(store: Store, scope: Scope, nodes: Sequence[Node]) -> set[str]:
    """An untitled document and a front-matter tag are mentioned nowhere: the quotes of their relations place them."""
    documents, tags = ({node.id for node in nodes if node.role == role} for role in ("document", "tag"))
    keys = [r.key for r in store.graph.relations(documents | tags) if r.source in documents or r.target in tags]
    kept = [key for key, quotes in store.graph.evidence(keys, within=scope.within).items() if scope.permitted(quotes)]
    return documents & {key.source for key in kept} | tags & {key.target for key in kept}


def _as_known_from(store: Store, node: Node, kept: Sequence[Quote], everywhere: Sequence[Quote]) -> Node:
    """A full name, an alias or a description may come from a source that is left out."""
    spellings = Counter(" ".join(quote.text.split()) for quote in kept)
    known = {name_key(spelling) for spelling in spellings}
    aliases = [alias for alias in node.aliases if name_key(alias) in known]
    name = node.name
    if node.role == "entity" and name_key(name) not in known and not _named_by_user(store, node, everywhere):
        name = max(aliases, key=len, default=spellings.most_common(1)[0][0])
    return node._replace(
        name=name,
        aliases=tuple(alias for alias in aliases if alias != name),
        description=node.description if {q.document for q in kept} == {q.document for q in everywhere} else "",
        mentions=len(kept),
        documents=len({quote.document for quote in kept}),
    )


def _named_by_user(store: Store, node: Node, mentions: Sequence[Quote]) -> bool:
    """Whether no document gives the node its name, either as written or in its dictionary form."""
    key = name_key(node.name)
    if any(name_key(quote.text) == key for quote in mentions):
        return False
    return all(name_key(use.name.name) != key for use in store.derivation.uses(node.id))


def _still_supported(
    store: Store, scope: Scope, relations: Sequence[Relation], content: Content, limit: int | None
) -> list[Relation]:
    evidence = store.graph.evidence([relation.key for relation in relations], within=scope.within)
    supported = []
    for relation in relations:
        kept = scope.permitted(evidence.get(relation.key, ()))
        if kept or relation.origin == "user":
            content.evidence[relation.key] = kept[:limit]
            supported.append(as_told_by(relation, kept)._replace(support=min(relation.support, len(kept))))
    return supported


def _most_telling_first(relations: Sequence[Relation]) -> list[Relation]:
    """Facts, then every node's heaviest tie, then its second heaviest, so that a cut leaves no node bare."""
    ties: Counter[str] = Counter()
    turn = {}
    for relation in sorted(relations, key=lambda relation: (not relation.is_fact, relation.type != "contains")):
        turn[relation.key] = -1 if relation.is_fact else min(ties[relation.source], ties[relation.target])
        ties.update((relation.source, relation.target))
    return sorted(relations, key=lambda relation: turn[relation.key])
