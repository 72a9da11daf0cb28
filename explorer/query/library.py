"""What answering may read of a workspace, and the material that it gathers there."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations, zip_longest
from typing import NamedTuple, Protocol

from explorer.lang.tokens import tokens
from explorer.model.answer import Outside
from explorer.model.conflicts import Conflict
from explorer.model.evidence import Passage
from explorer.model.facts import Qualifiers
from explorer.model.graph import RELATED, Hop, Node, Quote, Relation, RelationKey, Subgraph, Theme
from explorer.model.matches import FindResult
from explorer.model.paper import Paper
from explorer.model.search import Hit, SearchResult
from explorer.model.timeline import Timeline
from explorer.model.wording import qualified, user_marks
from explorer.query.retrieve.intent import is_vague

MOST_FACTS = 16
MOST_VALUES = 4
MOST_PATH_ENDS = 3
MOST_TIES, MOST_OWN_FACTS = 100, 6


class Library(Protocol):
    """Read-only, and all but `search_here` is cleared to leave. Nodes are named by id."""

    def search_here(self, question: str, k: int) -> SearchResult:
        """For the user's own eyes, with the passages that may not be sent."""

    def cleared(self, found: SearchResult) -> SearchResult: ...

    def search(self, question: str, k: int) -> SearchResult: ...

    def matches(self, query: str) -> FindResult:
        """Every file that matches, each with its first match."""

    def find(self, name: str) -> Sequence[Node]:
        """By id, name or alias, the best match first."""

    def neighbours(self, node: str, limit: int) -> Subgraph: ...

    def paths(self, source: str, target: str) -> Sequence[Sequence[Hop]]: ...

    def dossier(self, node: str, limit: int) -> Paper: ...

    def timeline(self, nodes: Collection[str]) -> Timeline:
        """With no nodes, of the whole folder."""

    def conflicts(self, nodes: Collection[str]) -> Sequence[Conflict]:
        """With no nodes, all of them."""

    def themes(self) -> Sequence[Theme]: ...

    def passages(self, ids: Collection[str]) -> Mapping[str, Passage]: ...

    def mentions(self, node: str, limit: int) -> Sequence[Quote]: ...

    def evidence(self, keys: Collection[RelationKey]) -> Mapping[RelationKey, Sequence[Quote]]: ...


class Fact(NamedTuple):
    """A relation in words, and the sentences that state it: any one of them, unless it `needs_all`."""

    text: str
    quotes: tuple[Quote, ...]
    needs_all: bool = False


@dataclass(frozen=True, slots=True)
class Material:
    """The best comes first in each. A chain is one fact, or the hops of a path. `notes` have no source of their own.

    `copies` has, by a passage's document, the other files with the same whole text. `hits` are by passage id, and tell
    which sentence may stand for a passage. `outside` marks, by document, the passages that are not the workspace's.
    """

    passages: tuple[Passage, ...] = ()
    chains: tuple[tuple[Fact, ...], ...] = ()
    notes: tuple[str, ...] = ()
    copies: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    hits: Mapping[str, Hit] = field(default_factory=dict)
    outside: Mapping[str, Outside] = field(default_factory=dict)


def outside_material(texts: Sequence[tuple[Outside, str]]) -> Material:
    """Each text becomes a source that can be cited. Its passage has no id."""
    passages = (Passage("", of.document, 0, len(text), None, of.title if of.url else "", text) for of, text in texts)
    return Material(tuple(passages), outside={of.document: of for of, _ in texts})


def merged(parts: Sequence[Material]) -> Material:
    """The best of every part first, so that each step of a search is heard when room is short."""
    passages = chain.from_iterable(zip_longest(*(part.passages for part in parts)))
    chains = chain.from_iterable(zip_longest(*(part.chains for part in parts)))
    notes = chain.from_iterable(part.notes for part in parts)
    return Material(
        tuple(dict.fromkeys(filter(None, passages))),
        tuple(dict.fromkeys(filter(None, chains))),
        tuple(dict.fromkeys(notes)),
        {path: copies for part in parts for path, copies in part.copies.items()},
        {id_: hit for part in reversed(parts) for id_, hit in part.hits.items()},
        {document: of for part in parts for document, of in part.outside.items()},
    )


def is_off_topic(found: SearchResult) -> bool:
    """Whether there are hits that the search itself doubts. It can be wrong, so whoever obeys it offers a way round."""
    return bool(found.hits) and not found.relevant and not is_vague(found)


def search_material(library: Library, found: SearchResult) -> Material:
    """The hits, the paths between the entities that the question names, and the facts behind the hits."""
    asked = set(tokens(found.question))
    named = [
        node.id
        for node in found.graph.nodes
        if node.role == "entity"
        and any({*words} <= asked for words in map(tokens, (node.name, *node.aliases)) if words)
    ]
    paths = [path for ends in combinations(named[:MOST_PATH_ENDS], 2) for path in library.paths(*ends)[:1]]
    stated = [relation for relation in found.graph.relations if relation.is_fact]
    stated.sort(key=lambda relation: (relation.source not in named and relation.target not in named, -relation.weight))
    chains = path_chains(path for path in paths if len(path) > 1) + _own_facts(library, named[:MOST_PATH_ENDS])
    return Material(
        tuple(hit.passage for hit in found.hits),
        tuple(dict.fromkeys(chains + fact_chains(library, found.graph, stated[:MOST_FACTS]))),
        copies={hit.passage.document: hit.copies for hit in found.hits if hit.copies},
        hits={hit.passage.id: hit for hit in found.hits},
    )


def _own_facts(library: Library, nodes: Sequence[str]) -> tuple[tuple[Fact, ...], ...]:
    """The user's quote may name neither end, and then no search for them finds it."""
    chains: tuple[tuple[Fact, ...], ...] = ()
    for around in (library.neighbours(node, MOST_TIES) for node in nodes):
        own = [relation for relation in around.relations if relation.is_fact and relation.origin == "user"]
        chains += fact_chains(library, around, own[:MOST_OWN_FACTS]) if own else ()
    return chains


def theme_material(library: Library) -> Material:
    themes = library.themes()
    passages = library.passages([passage for theme in themes for passage in theme.passages])
    return merged(
        [
            Material(keys, notes=(f"Theme: {theme.label}. {theme.summary}".strip(),))
            for theme in themes
            if (keys := tuple(passages[key] for key in theme.passages if key in passages))
        ]
    )


def fact_chains(library: Library, graph: Subgraph, relations: Sequence[Relation]) -> tuple[tuple[Fact, ...], ...]:
    nodes = {node.id: node for node in graph.nodes}
    evidence = library.evidence([relation.key for relation in relations])
    return tuple(
        (fact,)
        for relation in relations
        if evidence.get(relation.key)
        for fact in _facts(relation, nodes, evidence[relation.key])[:MOST_VALUES]
    )


def path_chains(paths: Iterable[Sequence[Hop]]) -> tuple[tuple[Fact, ...], ...]:
    return tuple(
        tuple(
            _facts(hop.relation, {hop.source.id: hop.source, hop.target.id: hop.target}, hop.quotes)[0] for hop in path
        )
        for path in paths
    )


def _facts(relation: Relation, nodes: Mapping[str, Node], quotes: Sequence[Quote]) -> list[Fact]:
    """One for each value, the latest first. Each says only what its own quotes do, so its source bears it out."""
    verb = "is named together with" if relation.type == RELATED else relation.type.replace("_", " ")
    verb = f"DENIED: {verb}" if relation.negated else verb
    by_value: dict[Qualifiers, list[Quote]] = {} if quotes else {Qualifiers(): []}
    for quote in quotes:
        by_value.setdefault(quote.qualifiers, []).append(quote)
    source, target = nodes[relation.source].name, nodes[relation.target].name
    return [
        Fact(
            f"{'Also stated: ' if rank else ''}{source} ({qualified(verb, relation.type, value)}) {target}"
            + "".join(f", {mark}" for mark in user_marks(own)),
            tuple(own),
        )
        for rank, (value, own) in enumerate(by_value.items())
        if value.stated or not rank
    ]
