"""Choosing a part of the graph that is small enough to look at, and keeping views by name."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from explorer.batches import batches
from explorer.errors import InputError
from explorer.model.evidence import Document, DocumentEvidence, Role, block_of, document_form
from explorer.model.graph import Node, Relation, Theme
from explorer.model.search import Filter
from explorer.store.protocol import Record, Store
from explorer.workspace.browse import Browser
from explorer.workspace.cards import Cards
from explorer.workspace.cast import cast
from explorer.workspace.listing import Listing
from explorer.workspace.reading import EntitySpan, entities_in
from explorer.workspace.view_nodes import VIEW_KIND

_GRIDS = (4, 6, 9, 12, 16, 20, 24)
"""Numbers of themes that fill rows evenly."""
_FEW_ENTITIES = 12
_MOST_SIFTED = 30_000
_MOST_TIES = 2_000


class Views:
    """Each choice is a list of node ids, for `Browser.subgraph`."""

    def __init__(self, store: Store, browser: Browser) -> None:
        self._store, self._browser = store, browser
        self.listing = Listing(browser, store.revision)
        self._cards: Cards | None = None
        self._page_starts: dict[tuple[str, str], tuple[int, ...]] = {}

    def overview(self, themes: Sequence[Theme], limit: int, within: Filter | None = None) -> list[str]:
        """The main entities, taken in turn from the main themes; with few entities, the documents too."""
        top = [node.id for node in islice(self._top(["entity"], within), limit + 1)]
        if len(top) < _FEW_ENTITIES:
            return top + [n.id for n in islice(self._top(("document", "section", "tag"), within), limit - len(top))]
        if within or len(top) <= limit:
            return top[:limit]
        shown = themes[: max(n for n in _GRIDS if n == _GRIDS[0] or n <= min(limit / 6, 1.25 * limit**0.5))]
        in_turn = (node for rank in zip_longest(*(theme.nodes for theme in shown)) for node in rank if node)
        themed = {node for theme in shown for node in theme.nodes}
        leaders = [node for node in top[: limit // 8] if node in themed]
        return list(dict.fromkeys(chain(leaders, in_turn, top)))[:limit]

    def without_types(self, off: Collection[str], limit: int, within: Filter | None = None) -> list[str]:
        """The main nodes of each other type in turn.

        As in the overview, documents and their parts stay out, unless the choice was among them or leaves no entity.
        """
        graph = self._store.graph
        roles = {
            node.type: node.role for kind in graph.counts().node_types for node in graph.top_nodes(1, types=[kind])
        }
        entities = [kind for kind, role in roles.items() if role == "entity" and kind not in off]
        is_about_parts = not entities or any(roles.get(kind, "entity") != "entity" for kind in off)
        kinds = [kind for kind in roles if kind not in off] if is_about_parts else entities
        ranks = zip_longest(*(islice(self._top((), within, [kind]), limit) for kind in kinds))
        return list(islice((node.id for rank in ranks for node in rank if node), limit))

    def cast(self, limit: int) -> list[str]:
        """The parties and people who matter, and their documents. Empty where few documents have parties."""
        return cast(self._store.graph, limit)

    def around(self, node_ids: Collection[str], limit_each: int = 100) -> list[str]:
        """Entities with the entities next to them and the documents that name them; other nodes with any neighbour."""
        graph, chosen = self._store.graph, dict.fromkeys(node_ids)
        for node in graph.nodes(node_ids).values():
            near = (other for _, other in self.next_neighbours(node, (), limit_each))
            if node.role == "entity":
                near = (other for other in near if other.role in ("entity", "document"))
                paths = sorted({use.document for use in self._store.derivation.uses(node.id) if use.name.mentions})
                chosen |= dict.fromkeys(map(document_form, paths[:limit_each]))
            chosen |= dict.fromkeys(other.id for other in islice(near, limit_each))
        return list(chosen)

    def structure(
        self, limit: int, within: Filter | None = None, roots: Collection[str] = (), *, whole_levels: bool = True
    ) -> list[str]:
        """Documents, or `roots`, with as many levels below them as fit, and their tags."""
        graph = self._store.graph
        documents = list(roots) or [node.id for node in islice(self._top(["document"], within), limit)]
        chosen, level = dict.fromkeys(documents), set(documents)
        tags: dict[str, None] = {}
        while level:
            outward = [relation for relation in graph.relations(level, _MOST_TIES) if relation.source in level]
            tags |= dict.fromkeys(relation.target for relation in outward if relation.type == "tagged")
            below = [r.target for r in outward if r.type == "contains" and r.target not in chosen]
            if len(chosen) + len(below) > limit:
                chosen |= dict.fromkeys(below[: 0 if whole_levels else max(0, limit - len(chosen))])
                break
            chosen |= dict.fromkeys(below)
            level = set(below)
        return [*chosen, *islice(tags, limit // 4)]

    def in_reading_order(self, nodes: Sequence[Node]) -> list[Node]:
        """Documents by name, and their parts as they follow each other in the text."""
        first = self._store.graph.mentions([node.id for node in nodes if node.role in ("section", "item")], 1)
        return sorted(nodes, key=lambda n: (first[n.id][0].start if n.id in first else 0, n.name.casefold(), n.id))

    def next_neighbours(
        self, node: Node, present: Collection[str], limit: int, within: Filter | None = None
    ) -> Iterator[tuple[Relation, Node]]:
        """Neighbours that are not yet `present`: by stated facts, then of the node's own kind, then by weight."""
        graph = self._store.graph
        ties = [r for r in graph.relations([node.id], _MOST_TIES) if r.other_end(node.id) not in present]
        others = graph.nodes({tie.other_end(node.id) for tie in ties})
        pairs = [(tie, others[far]) for tie in ties if (far := tie.other_end(node.id)) in others]
        is_entity = node.role == "entity"
        pairs.sort(key=lambda pair: (not pair[0].is_fact, (pair[1].role == "entity") != is_entity))
        for batch in batches(pairs, limit):
            supported = graph.evidence([tie.key for tie, _ in batch], 1, within) if within else None
            yield from (pair for pair in batch if supported is None or pair[0].key in supported)

    def document(self, path: str) -> DocumentEvidence:
        if not (found := self._store.evidence.load([path])):
            raise InputError("{file} is no longer there.", file=path)
        return replace(found[0], document=self.ledger().get(path, found[0].document))

    def entities_in(self, evidence: DocumentEvidence) -> list[EntitySpan]:
        return entities_in(self._store, evidence)

    def ledger(self) -> dict[str, Document]:
        """By path. It is read again only after a change."""
        cards = self._cards
        if cards is None or cards.revision != self._store.revision():
            cards = self._cards = Cards(self._store, cards)
        return cards.ledger

    def page_starts(self, document: Document) -> tuple[int, ...]:
        if (key := (document.path, document.stamp)) not in self._page_starts:
            self._page_starts[key] = self.document(document.path).page_starts
        return self._page_starts[key]

    def node_of(self, path: str) -> str:
        """The id of a document's own node."""

        form = document_form(path)
        return next((use.node for use in self._store.derivation.names([block_of(form)]) if use.name.form == form), form)

    def write_picture(self, out: Path, content: bytes) -> None:
        """Whole or not at all, and never over a document."""
        from explorer.export.files import write_files
        from explorer.workspace.targets import refuse_source

        refuse_source(self._store, out)
        write_files({out: content})

    def lacks_vectors(self) -> bool:
        return bool(self._store.search.unembedded())

    def saved(self) -> dict[str, Any]:
        return {record.key: record.value for record in self._store.records.find(VIEW_KIND)}

    def save(self, name: str, view: Any) -> None:
        """`view` is anything that JSON holds. It replaces a view of that name."""
        if not name.strip():
            raise InputError("A view needs a name.")
        self._store.records.put([Record(VIEW_KIND, name.strip(), view)])

    def delete(self, name: str) -> None:
        self._store.records.delete(VIEW_KIND, [name])

    def _top(self, roles: Collection[Role], within: Filter | None, types: Collection[str] = ()) -> Iterator[Node]:
        graph, offset, step = self._store.graph, 0, 500
        while offset < _MOST_SIFTED and (batch := graph.top_nodes(step, offset=offset, roles=roles, types=types)):
            inside = self._browser.passing(batch, within) if within else None
            yield from (node for node in batch if inside is None or node.id in inside)
            offset, step = offset + step, 2 * step
