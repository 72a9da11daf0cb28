"""A few whole sentences for each node, in place of its bare mentions. One that defines it comes first."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from explorer.export.content import Content, Excerpt
from explorer.gate import Gate
from explorer.lang import ANY, SMALL
from explorer.lang.sentences import sentence_around
from explorer.model.evidence import Passage
from explorer.model.graph import Node, Quote
from explorer.model.search import Filter
from explorer.store.protocol import Store

_SHOWN = 3
_OPENING_MENTIONS, _OTHER_MENTIONS = 6, 7
_CONTEXT, _REST = 200, 400
# A line break inside a sentence is followed by a small letter; any other ends a heading, an item or a row.
_BREAK = re.compile(rf"\n(?![{SMALL}])")
_WHOLE = re.compile(r"[^…].{15,}[.!?。！？…][\"»”)]?", re.DOTALL)
_DEFINES = re.compile(rf"[\"»”)]?(?:\s*\([^()]{{0,120}}\))?(?:\s*{ANY.grammar.defines}|{ANY.grammar.copula}|\s[—–-]\s)")
_OPENS = re.compile(r"\W*(?:[^().,;:]{1,80}\()?")


def add_excerpts(store: Store, gate: Gate, content: Content) -> None:
    nodes = [node for node in content.nodes if node.id in content.mentions and node.role != "document"]
    openings = {node.id: _in_its_own_document(store, gate, node, content.mentions[node.id]) for node in nodes}
    chosen = {node: [*own, *_varied(content.mentions[node])] for node, own in openings.items()}
    passages = gate.passages({quote.passage for quotes in chosen.values() for quote in quotes})
    for node, quotes in chosen.items():
        content.excerpts[node] = _best(quotes, len(openings[node]), passages)
    content.mentions = {}


def _in_its_own_document(store: Store, gate: Gate, node: Node, mentions: Sequence[Quote]) -> list[Quote]:
    """The first mentions in the document that cares most about it, as the article on a term does."""
    if node.documents < 2 or node.role != "entity":
        return list(mentions[:_OPENING_MENTIONS])
    uses = sorted(store.derivation.uses(node.id), key=lambda use: (-use.name.salience, -use.name.mentions))
    for use in uses[:_SHOWN]:
        own = [quote for quote in mentions if quote.document == use.document][:_OPENING_MENTIONS]
        if not own and len(mentions) < node.mentions:
            found = store.graph.mentions([node.id], _OPENING_MENTIONS, Filter(paths=(use.document,)))
            own = gate.quotes(found.get(node.id, []))
        if own:
            return own
    return []


def _varied(quotes: Sequence[Quote]) -> list[Quote]:
    """Documents take turns, those that say the most going first."""
    uses: Counter[str] = Counter()
    turn = {}
    for quote in quotes:
        turn[quote] = uses[quote.document]
        uses[quote.document] += 1
    return sorted(quotes, key=lambda quote: (turn[quote], -uses[quote.document]))[:_OTHER_MENTIONS]


def _best(quotes: Sequence[Quote], openings: int, passages: Mapping[str, Passage]) -> list[Excerpt]:
    """The best of the first `openings` quotes, then the best of the others."""

    def rank(excerpt: Excerpt) -> tuple[bool, bool]:
        start, end = excerpt.mark
        defines = _OPENS.fullmatch(excerpt.text, 0, start) and _DEFINES.match(excerpt.text, end)
        return not defines, not _WHOLE.fullmatch(excerpt.text)

    excerpts = [_excerpt(quote, passages.get(quote.passage)) for quote in quotes]
    own, others = sorted(excerpts[:openings], key=rank), sorted(excerpts[openings:], key=rank)
    distinct: dict[str, Excerpt] = {}
    for excerpt in (*own[:1], *others):
        distinct.setdefault(excerpt.text, excerpt)
    return list(distinct.values())[:_SHOWN]


def _excerpt(quote: Quote, passage: Passage | None) -> Excerpt:
    if passage is None or not passage.start <= quote.start <= quote.end <= passage.end:
        return Excerpt(quote.document, quote.page, quote.text)
    text = passage.text
    start, end = quote.start - passage.start, quote.end - passage.start
    breaks = [found.start() for found in _BREAK.finditer(text)]
    low = max((place + 1 for place in breaks if place < start), default=0)
    high = min((place for place in breaks if place >= end), default=None)
    first, last = sentence_around(text, start, end, low, high)
    left, right = max(first, start - _CONTEXT), min(last, end + _REST)
    before, after = "…" * (left > first) + text[left:start], text[end:right] + "…" * (right < last)
    mark = (len(before), len(before) + end - start)
    return Excerpt(quote.document, quote.page, before + text[start:end] + after, mark)
