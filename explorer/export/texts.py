"""The documents' texts for a JSON export: what was chosen of each, and quotes that point into that."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from explorer.export.content import Content
from explorer.gate import Gate
from explorer.gate.cuts import Abridged, rest_of
from explorer.gate.redaction import Span, merged
from explorer.lang.sentences import sentence_around
from explorer.model.graph import Quote


def add_documents(gate: Gate, content: Content, *, quoted_only: bool) -> None:
    """The whole ledger, or under a filter the documents that are quoted. `quoted_only` keeps only their sentences."""
    quoted: defaultdict[str, list[Quote]] = defaultdict(list)
    for quotes in (*content.mentions.values(), *content.evidence.values()):
        for quote in quotes:
            quoted[quote.document].append(quote)
    abridged: dict[str, Abridged] = {}
    for document in gate.documents(quoted if quoted_only or gate.clearance.within else None):
        text, cleared = gate.text(document.path)
        own = quoted.get(document.path, ())
        if quoted_only:
            cleared = list(_sentences(text, own, cleared))
        if text and cleared != [(0, len(text))]:
            abridged[document.path] = Abridged(text, [*cleared, *((quote.start, quote.end) for quote in own)])
            text = abridged[document.path].text
        content.documents.append((document, text))

    def moved(quotes: Sequence[Quote]) -> list[Quote]:
        spans = (abridged[q.document].span(q.start, q.end) if q.document in abridged else None for q in quotes)
        return [q._replace(start=span[0], end=span[1]) if span else q for q, span in zip(quotes, spans, strict=True)]

    if abridged:
        content.mentions = {node: moved(quotes) for node, quotes in content.mentions.items()}
        content.evidence = {key: moved(quotes) for key, quotes in content.evidence.items()}


def _sentences(text: str, quotes: Iterable[Quote], cleared: list[Span]) -> Iterable[Span]:
    withheld = rest_of((0, len(text)), merged(cleared))
    for start, end in {(quote.start, quote.end) for quote in quotes}:
        line_end = text.find("\n", end)
        sentence = sentence_around(text, start, end, text.rfind("\n", 0, start) + 1, None if line_end < 0 else line_end)
        yield from rest_of(sentence, withheld)
