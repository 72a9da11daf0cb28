"""Documents with their parties, which the graph holds."""

from collections import defaultdict
from dataclasses import replace

from explorer.model.card import Party
from explorer.model.evidence import Document, document_form
from explorer.model.graph import PARTY_TO
from explorer.store.protocol import Store


def with_parties(store: Store) -> list[Document]:
    """The ledger, by path. Parties come in the order in which their document names them."""
    graph = store.graph
    ties = graph.relations_of_type([PARTY_TO])
    nodes, quotes = graph.nodes({tie.source for tie in ties}), graph.evidence([tie.key for tie in ties], 1)
    parties: dict[str, list[Party]] = defaultdict(list)
    for tie in (tie for tie in ties if tie.source in nodes and not tie.negated):
        party = Party(nodes[tie.source].name, tie.qualifiers.title or "", node=tie.source)
        for quote in quotes.get(tie.key, ()):
            party = party._replace(quote=quote.text, start=quote.start, end=quote.end)
        parties[tie.target].append(party)
    return [
        replace(document, parties=tuple(sorted(own, key=_in_reading_order)))
        if (own := parties.get(document_form(document.path)))
        else document
        for document in store.evidence.documents()
    ]


def _in_reading_order(party: Party) -> tuple[bool, int, str]:
    return not party.quote, party.start, party.name
