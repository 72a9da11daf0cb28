"""The workspace as it may be shown to others."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from urllib.parse import unquote_plus

from explorer.batches import batches
from explorer.gate.cards import Cards
from explorer.gate.clearance import Clearance
from explorer.gate.cuts import rest_of
from explorer.gate.local_paths import without_folders, without_home
from explorer.gate.redaction import blotted, merged
from explorer.gate.withholding import Withholding
from explorer.lang.tokens import name_key
from explorer.messages import Message
from explorer.model.card import CardValue, Party
from explorer.model.evidence import Document, Passage, document_form
from explorer.model.facts import Qualifiers
from explorer.model.graph import (
    LABEL_JOINT,
    PARTY_TO,
    Hop,
    Node,
    Quote,
    Relation,
    RelationKey,
    Subgraph,
    Theme,
    ends_of,
)
from explorer.model.history import as_told_by
from explorer.model.search import OWN_TAG, Filter, Hit, SearchResult
from explorer.store.protocol import DocumentText, Store

_NODES_AT_ONCE = 5_000
_NAMES_IN_A_NEW_LABEL = 2


class Gate:
    """Whatever comes through has only what the cleared text bears out. It holds for one revision of the workspace.

    Paths come through with hidden names blotted, and are given back to it in that form.
    """

    def __init__(self, store: Store, clearance: Clearance) -> None:
        self._store, self._within, self.clearance = store, clearance.within or None, clearance
        self._revision = store.revision()
        self._withheld = Withholding(store, clearance)
        self.narrows = bool(self._within or self._withheld)
        self._cards = Cards(store, self._withheld, self._inside if self._within else None)

    def renewed(self) -> "Gate":
        """For a reader that goes on while the documents change."""
        return self if self._revision == self._store.revision() else Gate(self._store, self.clearance)

    @property
    def withholds(self) -> bool:
        """Whether anything is kept back, other than by the choice of a part."""
        return bool(self.withheld_documents or self.clearance.hidden or self.documents_with_hidden_text)

    @property
    def withheld_documents(self) -> int:
        return len(self._withheld.documents)

    @property
    def documents_with_hidden_text(self) -> int:
        return 0 if self.clearance.hidden_text else sum(bool(each.hidden) for each in self._withheld.ledger.values())

    @property
    def undated_left_out(self) -> int:
        """How many documents a date filter drops because it cannot judge them."""
        if not (self._within and self._within.is_dated) or self._within.undated:
            return 0
        wider = self._store.search.documents(replace(self._within, undated=True))
        return len((wider - self._chosen) & self._withheld.ledger.keys())

    def notes(self) -> list[Message]:
        """What is kept back, for the user."""
        notes = (
            Message("Hidden nodes, withheld with what is about them: {count:,}.", count=len(self.clearance.hidden)),
            Message("Excluded documents: {count:,}.", count=self.withheld_documents),
            Message("Documents whose hidden text was withheld: {count:,}.", count=self.documents_with_hidden_text),
        )
        return [note for note in notes if note.values["count"]]

    def title(self, text: str) -> str:
        return self._withheld.redact(without_folders(text))

    def prose(self, text: str) -> str:
        """A text from outside the documents, such as a note or an answer."""
        return self._withheld.prose(without_home(text))

    def shown(self, path: str) -> str | None:
        """A document's real path as it comes through. None if the document is withheld."""
        return self._shown.get(path)

    def documents(self, paths: Collection[str] | None = None) -> list[Document]:
        """All of them, or those with these paths."""
        return [self._document(path) for path, shown in self._shown.items() if paths is None or shown in paths]

    def cards(self, ids: Collection[str], paths: Collection[str]) -> dict[str, Document]:
        """The documents with these node ids or paths, by id. The former come with the parties that may be named."""
        wanted = (node for node, path in self._paths.items() if node in ids or self._shown[path] in paths)
        cards = {node: self._document(self._paths[node]) for node in wanted}
        ties = self._store.graph.relations_of_type([PARTY_TO], cards.keys() & set(ids))
        ties = self.relations([tie for tie in ties if tie.target in cards and not tie.negated])
        nodes = {node.id: node for node in self.nodes(self._store.graph.nodes({tie.source for tie in ties}).values())}
        for tie in (tie for tie in ties if tie.source in nodes):
            party = Party(nodes[tie.source].name, tie.qualifiers.title or "", node=tie.source)
            cards[tie.target] = replace(cards[tie.target], parties=(*cards[tie.target].parties, party))
        return cards

    def with_parties(self, paths: Collection[str]) -> dict[str, Document]:
        """The cards of these documents, by path."""
        return {card.path: card for card in self.cards({document_form(self._real[p]) for p in paths}, ()).values()}

    def chosen(self) -> list[str]:
        """The documents of which anything may leave."""
        return [shown for path, shown in self._shown.items() if path in self._chosen]

    def unread(self) -> tuple[list[str], list[str]]:
        """The chosen documents that were not read in full, and those with no text for the filter to judge."""
        within, chosen, unjudged = self._within or Filter(), list[str](), list[str]()
        for path, document in self._withheld.ledger.items():
            if document.is_problem and within.admits_path(path):
                if path in self._chosen or not within.needs_text:
                    chosen.append(self._shown[path])
                elif document.state != "partial":
                    unjudged.append(self._shown[path])
        return chosen, unjudged

    def texts(self, documents: Collection[str]) -> list[DocumentText]:
        """Whole texts with all that stays here blotted, so that offsets hold."""
        texts = self._store.evidence.texts(self._chosen.intersection(map(self._real.__getitem__, documents)))
        return list(map(self._text, texts))

    def text(self, document: str) -> tuple[str, list[tuple[int, int]]]:
        """A document's text, and the spans of it that may leave. Hidden names in them are blotted."""
        path = self._real[document]
        text, cuts = self._store.evidence.text(path), self._withheld.cuts(path)
        passages = self._cards.chosen(path)
        chosen = [(0, len(text))] if passages is None else [(passage.start, passage.end) for passage in passages]
        return cuts.cleared(text, 0), [rest for span in chosen for rest in rest_of(span, cuts.gaps)]

    def passages(self, ids: Collection[str]) -> dict[str, Passage]:
        found = self._store.evidence.passages(self._inside(ids))
        return {key: cleared for key, passage in found.items() if (cleared := self._passage(passage))}

    def admits(self, quotes: Collection[Quote]) -> bool:
        """Whether these quotes, taken earlier, may all leave now."""
        passages = {quote.passage for quote in quotes}
        return len(self._inside(passages)) == len(passages) and all(map(self._withheld.allows, quotes))

    def quotes(self, quotes: Collection[Quote]) -> list[Quote]:
        """Those of these quotes, taken earlier, that may leave now."""
        inside = self._inside({quote.passage for quote in quotes})
        return self._quotes([quote for quote in quotes if quote.passage in inside])

    def mentions(self, ids: Collection[str], limit_each: int | None = None) -> dict[str, list[Quote]]:
        found = self._store.graph.mentions(ids, None if self._withheld else limit_each, self._within)
        return {node: kept[:limit_each] for node, quotes in found.items() if (kept := self._quotes(quotes))}

    def evidence(self, keys: Collection[RelationKey], limit_each: int | None = None) -> dict[RelationKey, list[Quote]]:
        found = self._store.graph.evidence(keys, None if self._withheld else limit_each, self._within)
        return {key: kept[:limit_each] for key, quotes in found.items() if (kept := self._quotes(quotes))}

    def nodes(self, nodes: Iterable[Node]) -> list[Node]:
        """Those that the cleared text names, as that text knows them."""
        nodes = [node for node in nodes if node.id not in self.clearance.hidden]
        if self.narrows:
            nodes = [kept for batch in batches(nodes, _NODES_AT_ONCE) for kept in self._still_named(batch)]
        return list(map(self._node, nodes))

    def relations(self, relations: Sequence[Relation]) -> list[Relation]:
        """Those that the cleared text states, with the values that it gives them. The caller clears their ends."""
        if not self.narrows:
            return list(relations)
        evidence = self.evidence([relation.key for relation in relations])
        # One that the user added with no quote has nothing to withhold. One taken from a quote goes with it.
        own = {relation.key for relation in relations if relation.origin == "user"} - evidence.keys()
        quoted = self._store.graph.evidence(own) if own else {}
        own -= {key for key, quotes in quoted.items() if any(quote.origin == "user" for quote in quotes)}
        return [
            as_told_by(relation, quotes)._replace(support=min(relation.support, len(quotes)))
            for relation in relations
            if (quotes := evidence.get(relation.key, [])) or relation.key in own
        ]

    def subgraph(self, graph: Subgraph) -> Subgraph:
        nodes = {node.id: node for node in self.nodes(graph.nodes)}
        relations = self.relations([r for r in graph.relations if r.source in nodes and r.target in nodes])
        return Subgraph(tuple(nodes.values()), tuple(relations), len(nodes))

    def paths(self, paths: Sequence[Sequence[Hop]]) -> list[list[Hop]]:
        """Those of which every hop may leave."""
        steps = list({hop.relation.key: hop.relation for path in paths for hop in path}.values())
        graph = self.subgraph(Subgraph(tuple(self._store.graph.nodes(ends_of(steps)).values()), tuple(steps)))
        nodes, quotes = {node.id: node for node in graph.nodes}, self.evidence([r.key for r in graph.relations])
        hops = {r.key: Hop(r, nodes[r.source], nodes[r.target], tuple(quotes.get(r.key, ()))) for r in graph.relations}
        keys = ([hop.relation.key for hop in path] for path in paths)
        return [[hops[key] for key in path] for path in keys if hops.keys() >= set(path)]

    def search_result(self, found: SearchResult) -> SearchResult:
        if not self.narrows:
            return replace(found, graph=self.subgraph(found.graph))
        inside = self._inside([hit.passage.id for hit in found.hits])
        hits = tuple(
            replace(hit, passage=passage, date=self._cards[hit.passage.document].date, copies=self._copies(hit))
            for hit in found.hits
            if hit.passage.id in inside and (passage := self._passage(hit.passage))
        )
        warnings = found.warnings
        if count := sum(self._withheld.is_hidden_text(hit.passage) for hit in found.hits):
            warnings += (Message("Passages of hidden text that were found and not sent: {count:,}.", count=count),)
        if count := sum(hit.undated and hit.passage.id not in inside for hit in found.hits):
            warnings += (Message("Passages of undated files that were found and not sent: {count:,}.", count=count),)
        graph, answers = self.subgraph(found.graph), tuple(self.quotes(found.answers))
        return replace(found, hits=hits, graph=graph, warnings=warnings, answers=answers, silent=())

    def theme(self, theme: Theme, nodes: Mapping[str, Node]) -> Theme:
        """The theme with those of its members that are among the cleared `nodes`, and labelled by them alone.

        A summary does not say which passage it tells of, so it stays only if nothing at all is kept back.
        """
        members = tuple(node for node in theme.nodes if node in nodes)
        label = theme.label
        if self.narrows or len(members) < len(theme.nodes):
            names = [nodes[node].name for node in members]
            kept = [part for part in label.split(LABEL_JOINT) if part in names]
            label = LABEL_JOINT.join(kept or names[:_NAMES_IN_A_NEW_LABEL])
        return Theme(theme.id, label, members, theme.passages, "" if self.narrows else theme.summary)

    def _inside(self, passages: Collection[str]) -> Collection[str]:
        return set(self._store.search.measure(list(passages), [], None, self._within).ids) if self._within else passages

    def _copies(self, hit: Hit) -> tuple[str, ...]:
        return tuple(self._shown[path] for path in hit.copies if path in self._chosen)

    def _text(self, own: DocumentText) -> DocumentText:
        text, passages = self._withheld.cuts(own.path).cleared(own.text, 0), own.passages
        if added := self._own_tags:
            passages = tuple(each._replace(tags=(*each.tags, *added.get(each.id, ()))) for each in passages)
        if self._within and (self._within.tags or self._within.types):
            inside = self._inside([passage.id for passage in passages])
            if len(inside) < len(passages):
                passages = tuple(passage for passage in passages if passage.id in inside)
                text = blotted(text, rest_of((0, len(text)), merged((each.start, each.end) for each in passages)))
        if self._withheld.blots:
            passages = tuple(each._replace(tags=tuple(map(self._withheld.redact, each.tags))) for each in passages)
        return DocumentText(self._shown[own.path], text, own.page_starts, passages)

    def _document(self, path: str) -> Document:
        document = self._cards[path]
        return replace(
            document,
            path=self._shown[path],
            reason=document.reason and self.title(document.reason),
            number=document.number and self.title(document.number),
            card=tuple(CardValue(value.field, "", value.basis) for value in document.card),
            tables=(),
            url=None if self._withheld.redact.find(unquote_plus(document.url or "")) else document.url,
            container=self._shown.get(document.container, ""),
        )

    def _passage(self, passage: Passage) -> Passage | None:
        cleared = self._withheld.passage(passage)
        return cleared and replace(cleared, document=self._shown[passage.document])

    def _quotes(self, quotes: list[Quote]) -> list[Quote]:
        if not self.narrows:
            return quotes
        kept = list(map(self._cards.undated, filter(self._withheld.allows, quotes)))
        return list(map(self._blotted, kept)) if self._withheld.blots else kept

    def _blotted(self, quote: Quote) -> Quote:
        redact = self._withheld.redact
        qualifiers = Qualifiers._make(redact(each) if isinstance(each, str) else each for each in quote.qualifiers)
        return quote._replace(
            document=self._shown[quote.document],
            text=self._withheld.cuts(quote.document).cleared(quote.text, quote.start),
            statement=quote.statement and quote.statement._replace(qualifiers=qualifiers),
        )

    def _node(self, node: Node) -> Node:
        if node.note:
            node = node._replace(note=self.prose(node.note) if self.clearance.notes else "")
        if self.narrows and node.role == "document" and node.id in self._paths:
            node = self._cards.named(node, self._paths[node.id])
        if not (redact := self._withheld.redact):
            return node
        aliases = tuple(alias for alias in node.aliases if not redact.find(alias))
        node = node._replace(identifiers=tuple(own for own in node.identifiers if not redact.find(own.value)))
        node = node._replace(fields=tuple((redact(name), self.prose(value)) for name, value in node.fields))
        return node._replace(name=redact(node.name), aliases=aliases, description=self.prose(node.description))

    def _still_named(self, nodes: Sequence[Node]) -> Iterable[Node]:
        ids = [node.id for node in nodes]
        everywhere = self._store.graph.mentions(ids)
        inside = self._store.graph.mentions(ids, within=self._within) if self._within else everywhere
        remaining = {node: list(filter(self._withheld.allows, inside.get(node, ()))) for node in ids}
        implied = self._implied([node for node in nodes if not remaining[node.id]])
        for node in nodes:
            quotes, kept = everywhere.get(node.id, []), remaining[node.id]
            if kept or node.id in implied or (node.origin == "user" and not quotes):
                yield node if len(kept) == len(quotes) else self._as_known_from(node, kept, quotes)

    def _implied(self, nodes: Sequence[Node]) -> set[str]:
        """Folders, untitled documents and front-matter tags are mentioned nowhere: their relations place them."""
        documents = {node.id for node in nodes if node.role in ("document", "folder")}
        tags = {node.id for node in nodes if node.role == "tag"}
        relations = self._store.graph.relations(documents | tags)
        kept = self.evidence([r.key for r in relations if r.source in documents or r.target in tags])
        return documents & {key.source for key in kept} | tags & {key.target for key in kept}

    def _as_known_from(self, node: Node, kept: Sequence[Quote], everywhere: Sequence[Quote]) -> Node:
        """A full name, an alias or anything else about it may come from withheld text, so it is built anew."""
        spellings = Counter(" ".join(quote.text.split()) for quote in kept)
        known = {name_key(spelling) for spelling in spellings}
        aliases = [alias for alias in node.aliases if name_key(alias) in known]
        name = node.name
        if name_key(name) not in known and not self._is_named_by_user(node, everywhere):
            if node.role == "entity":
                name = max(aliases, key=len, default=spellings.most_common(1)[0][0])
            elif node.role == "document" and everywhere[0].document in self._withheld.ledger:
                name = self._cards[everywhere[0].document].title
        return Node(
            node.id,
            name,
            node.type,
            node.role,
            aliases=tuple(alias for alias in aliases if alias != name),
            mentions=len(kept),
            documents=len({quote.document for quote in kept}),
            importance=node.importance,
            note=node.note,
            origin=node.origin,
        )

    def _is_named_by_user(self, node: Node, mentions: Sequence[Quote]) -> bool:
        """Whether no document gives the node its name, either as written or in its dictionary form."""
        key = name_key(node.name)
        if any(name_key(quote.text) == key for quote in mentions):
            return False
        return all(name_key(use.name.name) != key for use in self._store.derivation.uses(node.id))

    @cached_property
    def _own_tags(self) -> dict[str, list[str]]:
        """Those that the user has given, by passage."""
        tags: dict[str, list[str]] = defaultdict(list)
        for record in self._store.records.find(OWN_TAG):
            for passage in record.value:
                tags[passage].append(record.key)
        return tags

    @cached_property
    def _chosen(self) -> set[str]:
        ledger = self._withheld.ledger
        return self._store.search.documents(self._within) & ledger.keys() if self._within else set(ledger)

    @cached_property
    def _shown(self) -> dict[str, str]:
        """Blotted paths that still tell documents apart."""
        shown, uses = {}, Counter[str]()
        for path in self._withheld.ledger:
            blotted = self._withheld.redact(path)
            uses[blotted] += 1
            shown[path] = blotted if uses[blotted] == 1 else f"{blotted} ({uses[blotted]})"
        return shown

    @cached_property
    def _paths(self) -> dict[str, str]:
        """By the ids of the documents' nodes."""
        return {document_form(path): path for path in self._withheld.ledger}

    @cached_property
    def _real(self) -> dict[str, str]:
        return {shown: path for path, shown in self._shown.items()}
