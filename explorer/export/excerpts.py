"""A few whole sentences for each node, in place of its bare mentions."""

import re
from collections import Counter
from collections.abc import Sequence

from explorer.export.content import Content, Excerpt
from explorer.gate import Gate
from explorer.lang import SMALL
from explorer.lang.sentences import sentence_around
from explorer.model.evidence import Passage
from explorer.model.graph import Quote

_SHOWN = 3
_CONSIDERED = 7
_CONTEXT = 200
# A line break inside a sentence is followed by a small letter; any other ends a heading, an item or a row.
_BREAK = re.compile(rf"\n(?![{SMALL}])")
_WHOLE = re.compile(r"[^…].{15,}[.!?。！？][\"»”)]?", re.DOTALL)


def add_excerpts(gate: Gate, content: Content) -> None:
    chosen = {node: _varied(quotes) for node, quotes in content.mentions.items()}
    passages = gate.passages({quote.passage for quotes in chosen.values() for quote in quotes})
    for node, quotes in chosen.items():
        excerpts = (_excerpt(quote, passages.get(quote.passage)) for quote in quotes)
        distinct = {excerpt.text: excerpt for excerpt in excerpts}.values()
        content.excerpts[node] = sorted(distinct, key=lambda excerpt: not _WHOLE.fullmatch(excerpt.text))[:_SHOWN]
    content.mentions = {}


def _varied(quotes: Sequence[Quote]) -> list[Quote]:
    """Documents take turns, those that say the most going first."""
    uses: Counter[str] = Counter()
    turn = {}
    for quote in quotes:
        turn[quote] = uses[quote.document]
        uses[quote.document] += 1
    return sorted(quotes, key=lambda quote: (turn[quote], -uses[quote.document]))[:_CONSIDERED]


def _excerpt(quote: Quote, passage: Passage | None) -> Excerpt:
    if passage is None or not passage.start <= quote.start <= quote.end <= passage.end:
        return Excerpt(quote.document, quote.page, quote.text)
    text = passage.text
    start, end = quote.start - passage.start, quote.end - passage.start
    breaks = [found.start() for found in _BREAK.finditer(text)]
    low = max((place + 1 for place in breaks if place < start), default=0)
    high = min((place for place in breaks if place >= end), default=None)
    first, last = sentence_around(text, start, end, low, high)
    left, right = max(first, start - _CONTEXT), min(last, end + _CONTEXT)
    before, after = "…" * (left > first) + text[left:start], text[end:right] + "…" * (right < last)
    mark = (len(before), len(before) + end - start)
    return Excerpt(quote.document, quote.page, before + text[start:end] + after, mark)
