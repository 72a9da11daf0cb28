"""Documents with their parties."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from explorer.errors import InputError
from explorer.model.card import Party
from explorer.model.evidence import Document, document_form
from explorer.model.graph import PARTY_TO, ends_of
from explorer.store.protocol import Store


class DocumentCard(NamedTuple):
    """The document has its own title, kind, date and number, and in `card` the words that say so."""

    document: Document
    parties: tuple[Party, ...]


class Cards:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self, paths: Collection[str] | None = None) -> list[DocumentCard]:
        """By path. Parties come in the order in which their document names them."""
        documents = [d for d in self._store.evidence.documents() if paths is None or d.path in paths]
        graph = self._store.graph
        ties = graph.relations_of_type([PARTY_TO], None if paths is None else list(map(document_form, paths)))
        nodes, quotes = graph.nodes(ends_of(ties)), graph.evidence([tie.key for tie in ties], 1)
        parties: dict[str, list[Party]] = defaultdict(list)
        for tie in ties:
            party = Party(nodes[tie.source].name, tie.qualifiers.title or "", node=tie.source)
            for quote in quotes.get(tie.key, ()):
                party = party._replace(quote=quote.text, start=quote.start, end=quote.end)
            parties[tie.target].append(party)
        return [
            DocumentCard(document, tuple(sorted(parties[document_form(document.path)], key=_in_reading_order)))
            for document in documents
        ]

    def of(self, path: str) -> DocumentCard:
        if not (found := self.all([path])):
            raise InputError("There is no document {path}. `status` lists them.", path=path)
        return found[0]


def _in_reading_order(party: Party) -> tuple[bool, int, str]:
    return not party.quote, party.start, party.name
