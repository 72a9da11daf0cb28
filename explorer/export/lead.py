"""What a page made for a question opens on: the sentences that answer, and the facts that they state."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from explorer.gate import Gate
from explorer.lang.citation_markers import MARKER, numbers_in, with_plain_markers
from explorer.lang.tokens import tokens
from explorer.model.graph import Node, Quote, RelationKey, ends_of
from explorer.model.parsed import page_at
from explorer.store.protocol import Store

_FACTS_READ = 200


@dataclass
class Lead:
    """`quotes` are by the numbers that an `answer` cites, and `contexts` has the passage around each."""

    question: str = ""
    answer: str = ""
    quotes: dict[int, Quote] = field(default_factory=dict)
    contexts: dict[int, Quote] = field(default_factory=dict)
    facts: list[RelationKey] = field(default_factory=list)

    def names(self, nodes: Sequence[Node]) -> list[str]:
        """The ids of those that it is about."""
        text = self.answer or " ".join(quote.text for quote in self.quotes.values())
        said = set(tokens(f"{self.question} {text}"))
        spellings = ((node.id, tokens(name)) for node in nodes for name in (node.name, *node.aliases))
        return list(dict.fromkeys(node for node, words in spellings if words and said.issuperset(words)))


def lead_of(store: Store, gate: Gate, question: str, answer: str, drew_on: Sequence[Quote | None]) -> Lead:
    """An `answer` goes only if all that it `drew_on` may, and takes along the passages that it cites.

    It cites them by their places from 1. None holds the place of a source from outside the workspace.
    """
    answer = with_plain_markers(answer, len(drew_on))
    lead = Lead(gate.title(question), gate.prose(answer) if gate.admits(list(filter(None, drew_on))) else "")
    cited = {number for references in MARKER.findall(answer) for number in numbers_in(references)}
    numbered = dict(enumerate(drew_on, 1))
    chosen = {number: quote for number, quote in numbered.items() if number in cited} or numbered
    own = {number: _on_its_page(store, quote) for number, quote in chosen.items() if quote}
    lead.quotes = {number: cleared for number, quote in own.items() for cleared in gate.quotes([quote])}
    passages = gate.passages({quote.passage for quote in lead.quotes.values()})
    for number, quote in lead.quotes.items():
        if (passage := passages.get(quote.passage)) and passage.start <= quote.start <= quote.end <= passage.end:
            lead.contexts[number] = quote._replace(start=passage.start, end=passage.end, text=passage.text)
    lead.facts = _facts_stated(store, gate, list(lead.quotes.values()))
    if lead.answer:
        # Whole passages state much that the answer does not use.
        named = set(lead.names(gate.nodes(store.graph.nodes(ends_of(lead.facts)).values())))
        lead.facts = [key for key in lead.facts if key.source in named and key.target in named]
    return lead


def _on_its_page(store: Store, quote: Quote) -> Quote:
    """A passage knows only the page on which it begins."""
    for evidence in store.evidence.load([quote.document]) if quote.page else ():
        return quote._replace(page=page_at(evidence.page_starts, quote.start))
    return quote


def _facts_stated(store: Store, gate: Gate, quotes: Sequence[Quote]) -> list[RelationKey]:
    """In the order of the quotes."""
    if not quotes:
        return []
    stated = store.search.stated_in({quote.passage for quote in quotes}, _FACTS_READ)
    evidence = gate.evidence([relation.key for relation in stated if relation.is_fact])
    found = (
        key
        for quote in quotes
        for key, proofs in evidence.items()
        if any(p.document == quote.document and p.start < quote.end and quote.start < p.end for p in proofs)
    )
    return list(dict.fromkeys(found))
