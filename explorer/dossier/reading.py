"""The facts, documents and sentences that a dossier or a timeline is made of."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from explorer.batches import batches
from explorer.export.names import names_by_language
from explorer.gate import Gate
from explorer.gate.cuts import cleared_sentence
from explorer.gate.redaction import BLOT, Span
from explorer.model.card import FIELDS
from explorer.model.evidence import Document, document_form
from explorer.model.graph import Hop, Node, Quote, Subgraph, ends_of
from explorer.store.protocol import DocumentText, Store

_TEXTS_AT_ONCE = 50
_WORD = re.compile(r"[^\W\d_]{2}")


class Naming(NamedTuple):
    """A document, and the places in it that name the subjects."""

    document: Document
    mentions: Sequence[Quote] = ()


class Reader:
    """Nodes come with their names in the script of the `language`, where the documents give them one."""

    def __init__(self, store: Store, gate: Gate, language: str) -> None:
        self.store, self.gate, self._language = store, gate, language

    def nodes(self, ids: Collection[str]) -> list[Node]:
        found = self.store.graph.nodes(ids)
        return list(map(self.named, self.gate.nodes(found[node] for node in dict.fromkeys(ids) if node in found)))

    def named(self, node: Node) -> Node:
        name = names_by_language(self.store, node, [self._language]).get(self._language)
        return node._replace(name=name, aliases=(node.name, *node.aliases)) if name else node

    def facts(self, ids: Collection[str] | None, types: Collection[str] = ()) -> list[Hop]:
        """What is stated or denied of these nodes, or of any, with every sentence behind it."""
        relations = self.store.graph.relations_of_type(types, ids)
        ends = self.store.graph.nodes(ends_of(relations)).values()
        graph = self.gate.subgraph(Subgraph(tuple(ends), tuple(relations)))
        nodes, said = (
            {node.id: self.named(node) for node in graph.nodes},
            self.gate.evidence([r.key for r in graph.relations]),
        )
        facts = (Hop(r, nodes[r.source], nodes[r.target], tuple(said.get(r.key, ()))) for r in graph.relations)
        return sorted(
            facts, key=lambda fact: (fact.relation.type, -len(fact.quotes), fact.source.name, fact.target.name)
        )

    def documents(self, subjects: Sequence[Node] | None) -> list[Naming]:
        """Those that name the subjects or are among them, or all, by path."""
        mentions: dict[str, list[Quote]] = defaultdict(list)
        ids = {node.id for node in subjects or ()}
        for quotes in self.gate.mentions(ids).values():
            for quote in quotes:
                mentions[quote.document].append(quote)
        paths = [p for p in self.gate.chosen() if subjects is None or p in mentions or document_form(p) in ids]
        cards = self.gate.with_parties(paths)
        return [Naming(cards[path], sorted(mentions[path], key=lambda quote: quote.start)) for path in paths]

    def sources(self, namings: Sequence[Naming], *, dated: bool = False) -> dict[str, tuple[Quote, ...]]:
        """For each document, the first sentence that names the subjects, or else its title or its first line.

        With `dated`, the line that gives its date stands before that, or in place of a title.
        """
        by_path, found = {naming.document.path: naming for naming in namings}, {}
        for text in self.texts(by_path):
            card = self._cards.get(text.path, {})
            spans = [card["date"]] if dated and "date" in card else []
            spans += [(mention.start, mention.end) for mention in by_path[text.path].mentions[:1]]
            opening = _WORD.search(text.text)
            others = filter(None, (card.get("title"), opening and opening.span()))
            spans = _cleared(text, spans) or _cleared(text, others)[:1]
            quotes = dict.fromkeys(sentence_at(text, *span) for span in spans)
            found[text.path] = tuple(quotes) or (Quote(text.path, None, 0, 0, ""),)
        return found

    def texts(self, paths: Collection[str]) -> Iterable[DocumentText]:
        return (text for batch in batches(list(paths), _TEXTS_AT_ONCE) for text in self.gate.texts(batch))

    @cached_property
    def _cards(self) -> dict[str, dict[str, Span]]:
        """Where a date and a title stand in the text, which the gate's own cards leave out."""
        return {
            shown: {v.field: (v.start, v.end) for v in map(each.value, FIELDS) if v and v.quote and v.basis == "text"}
            for each in self.store.evidence.documents()
            if (shown := self.gate.shown(each.path))
        }


def _cleared(text: DocumentText, spans: Iterable[Span]) -> list[Span]:
    return [span for span in spans if BLOT not in text.text[slice(*span)]]


def sentence_at(own: DocumentText, start: int, end: int) -> Quote:
    return own.quote(*cleared_sentence(own.text, start, end))
