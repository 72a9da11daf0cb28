"""Reading the graph a part at a time."""

from collections.abc import Collection, Sequence

from rapidfuzz import fuzz

from explorer.errors import InputError
from explorer.graph.paths import find_paths
from explorer.lang.tokens import name_key, name_keys, tokens
from explorer.messages import Message, quoted, sentences
from explorer.model.evidence import Passage, Role, block_of, is_id
from explorer.model.graph import Counts, Hop, Node, Quote, Relation, RelationKey, StatedFact, Subgraph, Theme, ends_of
from explorer.model.history import as_told_by, held_within
from explorer.model.identifiers import Identifier
from explorer.model.search import Filter
from explorer.store.protocol import Store
from explorer.store.snapshots import in_one_snapshot
from explorer.text import fold, words
from explorer.workspace.themes import themes

_CANDIDATES = 300
_MOST_FRAGMENTS = 40
_LEAST_LIKENESS = 70
_LEAST_DIGITS = 5
_MOST_NAMESAKES = 10
_MOST_TIES = 400
_TIES_TRIED = 12


class Browser:
    def __init__(self, store: Store) -> None:
        self._store = store

    def counts(self) -> Counts:
        return self._store.graph.counts()

    def themes(self) -> list[Theme]:
        return themes(self._store)

    def nodes(self, ids: Collection[str]) -> dict[str, Node]:
        return self._store.graph.nodes(ids)

    def top_nodes(
        self, limit: int, *, offset: int = 0, roles: Collection[Role] = (), types: Collection[str] = ()
    ) -> list[Node]:
        return self._store.graph.top_nodes(limit, offset=offset, roles=roles, types=types)

    def entities_containing(self, text: str, limit: int) -> list[Node]:
        """Those with the most of its words in their names first."""
        nodes = self._store.graph.nodes_containing(fold(text).split()[:_MOST_FRAGMENTS], limit)
        return [node for node in nodes if node.role == "entity"]

    def find(self, text: str, limit: int = 10) -> list[Node]:
        """Nodes for what is being typed, best first. Case endings, script, unfinished words and typos are forgiven."""
        stems, folded = tokens(text)[:_MOST_FRAGMENTS], " ".join(words(text))
        if not stems:
            return []
        if holders := self._numbered(text):
            return holders[:limit]
        graph = self._store.graph
        candidates = graph.nodes_named(text) + graph.nodes_containing(stems, _CANDIDATES)
        respelt = []
        if not any(all(stem in node.folded_names for stem in stems) for node in candidates):
            respelt = self._sounding_like(text)
            triples = dict.fromkeys(word[i : i + 3] for word in words(text) for i in range(len(word) - 2))
            openings = [word[:2] for word in words(text)]
            candidates += graph.nodes_containing([*openings, *triples][:_MOST_FRAGMENTS], _CANDIDATES)
        likeness = {node: _likeness(folded, stems, node) for node in candidates} | dict.fromkeys(respelt, 115)
        good = [node for node in likeness if likeness[node] >= _LEAST_LIKENESS]
        return sorted(good, key=lambda n: (-likeness[n], n.role != "entity", -n.importance, n.id))[:limit]

    def leads(self, node: Node) -> dict[Identifier, list[Node]]:
        """Who else has each of its phones, addresses and accounts."""
        holders = {own: [n for n in self._holders(own.value) if n.id != node.id] for own in node.identifiers}
        return {identifier: others for identifier, others in holders.items() if others}

    def node(self, name_or_id: str, *, sure: bool = False) -> Node:
        """The node with this id or name. Of namesakes it is the most important, unless the caller must be `sure`."""
        named = self._named(name_or_id, by_sound=not sure)
        return self._only(name_or_id, named) if sure else named[0]

    def meant(self, name_or_id: str) -> Node:
        """The one node that a typed name means, in either script. Namesakes are listed in an error."""
        return self._only(name_or_id, self._named(name_or_id, by_sound=True))

    def ids(self, names_or_ids: Collection[str]) -> set[str]:
        """A name must mean exactly one node. An id need not: its node may have gone since it was chosen."""
        return {given if is_id(given) else self.node(given, sure=True).id for given in names_or_ids}

    @in_one_snapshot
    def subgraph(self, ids: Collection[str], within: Filter | None = None) -> Subgraph:
        """These nodes and the relations among them; with a filter, those that have evidence inside it."""
        graph = self._store.graph
        nodes = graph.nodes(ids)
        relations = self._inside(graph.relations_among(nodes), within)
        if within:
            kept = {*self.passing(nodes.values(), within), *ends_of(relations)}
            nodes = {node_id: node for node_id, node in nodes.items() if node_id in kept}
        return Subgraph(tuple(nodes[i] for i in dict.fromkeys(ids) if i in nodes), tuple(relations), len(ids))

    @in_one_snapshot
    def relations(self, ids: Collection[str], limit_each: int | None = None, within: Filter | None = None) -> Subgraph:
        """The relations that touch these nodes, with the nodes at both ends. A limit keeps facts first."""
        relations = self._inside(self._store.graph.relations(ids, limit_each), within)
        nodes = self._store.graph.nodes({*ids, *ends_of(relations)})
        relations = [r for r in relations if r.source in nodes and r.target in nodes]
        return Subgraph(tuple(nodes.values()), tuple(relations), len(nodes))

    @in_one_snapshot
    def neighbours(self, ids: Collection[str], limit_each: int = 25, within: Filter | None = None) -> Subgraph:
        """These nodes and their closest neighbours, with every relation among them."""
        relations = self._inside(self._store.graph.relations(ids, limit_each), within)
        return self.subgraph(list(dict.fromkeys([*ids, *ends_of(relations)])), within)

    def mentions(self, node_id: str, limit: int | None = None, within: Filter | None = None) -> list[Quote]:
        return self._store.graph.mentions([node_id], limit, within).get(node_id, [])

    @in_one_snapshot
    def evidence(self, key: RelationKey, limit: int | None = None, within: Filter | None = None) -> list[Quote]:
        return self._store.graph.evidence([key], limit, within).get(key, [])

    @in_one_snapshot
    def facts(
        self,
        ids: Collection[str] | None = None,
        types: Collection[str] = (),
        since: str | None = None,
        until: str | None = None,
        within: Filter | None = None,
    ) -> list[StatedFact]:
        """Each sentence that states or denies something of these nodes, or of any, and may hold in the period."""
        relations = self._store.graph.relations_of_type(types, ids)
        evidence = self._store.graph.evidence([relation.key for relation in relations], within=within)
        return [
            StatedFact(relation, quote)
            for relation in relations
            for quote in held_within(evidence.get(relation.key, ()), since, until)
        ]

    @in_one_snapshot
    def passages(self, ids: Collection[str], within: Filter | None = None) -> dict[str, Passage]:
        if within:
            ids = self._store.search.measure(list(ids), [], None, within).ids
        return self._store.evidence.passages(ids)

    def text(self, document: str) -> str:
        return self._store.evidence.text(document)

    @in_one_snapshot
    def paths(
        self, start: str, goal: str, limit: int = 5, *, avoid: Collection[str] = (), stated_only: bool = False
    ) -> list[list[Hop]]:
        """How two nodes, given by name or id, are tied. The best path comes first; none means there is no tie.

        No path runs through the ids in `avoid`. With `stated_only`, every step is a fact that a sentence states.
        """
        graph = self._store.graph

        def ties(ids: Collection[str]) -> list[Relation]:
            allowed = (r for r in graph.relations(ids, _MOST_TIES) if r.source not in avoid and r.target not in avoid)
            return [relation for relation in allowed if relation.is_fact or not stated_only]

        ends = self.meant(start).id, self.meant(goal).id
        found = find_paths(*ends, ties, graph.degrees, limit=limit)
        relations = {relation for path in found for relation in path}
        nodes, quotes = graph.nodes(ends_of(relations)), graph.evidence([r.key for r in relations], 3)
        return [
            [Hop(r, nodes[r.source], nodes[r.target], tuple(quotes.get(r.key, ()))) for r in path] for path in found
        ]

    def _named(self, name_or_id: str, *, by_sound: bool) -> list[Node]:
        if found := self._store.graph.nodes([name_or_id]):
            return [found[name_or_id]]
        named = self._store.graph.nodes_named(name_or_id) or self._numbered(name_or_id)
        named = named or (self._sounding_like(name_or_id) if by_sound else [])
        if not named:
            similar = quoted(node.name for node in self.find(name_or_id, 3))
            hint = Message("Similar: {names}.", names=similar) if similar else ""
            raise InputError(sentences(Message("No node is called “{name}”.", name=name_or_id), hint))
        exact = [node for node in named if fold(node.name) == fold(name_or_id)]
        return [node for node in exact or named if node.role == "entity"] or exact or named

    def _only(self, name: str, named: Sequence[Node]) -> Node:
        if len(named) == 1:
            return named[0]
        first = self._store.graph.mentions([node.id for node in named[:_MOST_NAMESAKES]], 1)
        choices = "; ".join(
            f"{node.id} ({node.type} “{node.name}”{''.join(f', {quote.document}' for quote in first.get(node.id, ()))})"
            for node in named[:_MOST_NAMESAKES]
        )
        raise InputError("Several nodes are called “{name}”. Give one of these ids: {ids}.", name=name, ids=choices)

    def _numbered(self, typed: str) -> list[Node]:
        """The holders of a number, however it is spaced or labelled."""
        if sum(map(str.isdigit, typed)) < _LEAST_DIGITS:
            return []
        from explorer.ingest.extract.requisites import identifiers_typed

        return list(dict.fromkeys(node for value in identifiers_typed(typed) for node in self._holders(value)))

    def _holders(self, value: str) -> list[Node]:
        named = self._store.graph.nodes_named(value)
        return [node for node in named if any(own.value == value for own in node.identifiers)]

    def _sounding_like(self, name: str) -> list[Node]:
        """Nodes with this name in the other script, the most important first."""
        from explorer.ingest.resolve.keys import form_of, key_words
        from explorer.lang.spelling import sound

        if not (typed := words(name)):
            return []
        sounds = list(map(sound, typed))
        uses = self._store.derivation.names([block_of(form_of(" ".join(typed)))])
        found = self._store.graph.nodes({u.node for u in uses if list(map(sound, key_words(u.name.key))) == sounds})
        return sorted(found.values(), key=lambda node: (-node.importance, node.id))

    def passing(self, nodes: Collection[Node], within: Filter) -> set[str]:
        """The ids of those that are named inside the filter. No text names an untitled document: its own ties tell."""
        graph = self._store.graph
        named = set(graph.mentions([node.id for node in nodes], 1, within))
        documents = {node.id for node in nodes if node.role == "document"} - named
        untitled = documents - graph.mentions(documents, 1).keys() if documents else ()
        ties = graph.relations(untitled, _TIES_TRIED) if untitled else ()
        own = [tie.key for tie in ties if tie.source in untitled]
        return named | {key.source for key in (graph.evidence(own, 1, within) if own else ())}

    def _inside(self, relations: Sequence[Relation], within: Filter | None) -> list[Relation]:
        if not within:
            return list(relations)
        evidence = self._store.graph.evidence
        valued = {relation.key for relation in relations if relation.qualifiers.stated or relation.history}
        said = evidence([relation.key for relation in relations if relation.key not in valued], 1, within)
        said |= evidence(valued, None, within) if valued else {}
        return [as_told_by(relation, said[relation.key]) for relation in relations if relation.key in said]


def _likeness(typed: str, stems: Sequence[str], node: Node) -> float:
    """Whole names beat names that hold the words, which beat names within a typo or two of them."""
    if name_key(typed) in name_keys(node):
        return 120
    names = [words(name) for name in (node.name, *node.aliases)]
    if any(all(any(word.startswith(stem) for word in name) for stem in stems) for name in names):
        return 110 if node.role in ("entity", "tag") else 105
    if all(stem in node.folded_names for stem in stems):
        return 100
    width = typed.count(" ") + 1
    runs = (" ".join(name[i : i + width]) for name in names for i in range(max(1, len(name) - width + 1)))
    return round(max(fuzz.ratio(typed, run) for run in runs))
