"""Quotes made ready to read: the sentence around a mention, and the sentence of a hit that matters most."""

import re
from collections.abc import Collection, Sequence
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from explorer.lang.sentences import sentence_around
from explorer.lang.tokens import tokens
from explorer.model.evidence import Passage
from explorer.model.graph import Quote
from explorer.model.search import Hit
from explorer.text import HAN, is_han

if TYPE_CHECKING:
    from explorer.workspace import Workspace

_WORD = re.compile(rf"(?=([{HAN}]{{2}}))|([^\W_{HAN}]+)")
_LEAD, _LONGEST = 110, 600


class Excerpt(NamedTuple):
    """`text` is what a card shows, with `marks` as offsets into it; `quote` is what the source highlights."""

    quote: Quote
    text: str
    marks: tuple[tuple[int, int], ...] = ()


def of_mentions(workspace: "Workspace", mentions: Sequence[Quote]) -> list[Excerpt]:
    passages = workspace.graph.passages({mention.passage for mention in mentions})
    found = (_around(mention, passages.get(mention.passage)) for mention in mentions)
    return list({excerpt.quote: excerpt for excerpt in found}.values())


def most_telling(mentions: Sequence[Quote], limit: int) -> list[Quote]:
    """One from each document in turn, starting with the documents that name it most."""
    by_document: dict[str, list[Quote]] = {}
    for mention in mentions:
        by_document.setdefault(mention.document, []).append(mention)
    ranks = zip_longest(*sorted(by_document.values(), key=len, reverse=True))
    return list(islice((mention for rank in ranks for mention in rank if mention), limit))


def of_quote(quote: Quote, names: Collection[str] = ()) -> Excerpt:
    """The names are marked in any of their case endings. Of ООО «Севлед», the legal form is not: others have it too."""
    text = _flowed(quote.text[:_LONGEST])
    return Excerpt(quote, text, marked(text, {token for name in names for token in tokens(name.split("«", 1)[-1])}))


def of_hit(hit: Hit, question: str) -> Excerpt:
    """The passage from the sentence that answers."""
    passage, why = hit.passage, hit.why
    start, end = (at - passage.start for at in hit.sentence) if hit.sentence else sentence_around(passage.text, 0, 0)
    quote = _quote(passage, start, end)
    shown = ("… " if start else "") + " ".join(passage.text[start : start + _LONGEST].split())
    reasons = {token for reason in why for token in tokens(reason)}
    telling = [token for token in tokens(question) if len(token) > 3 or is_han(token)]
    return Excerpt(quote, shown, marked(shown, reasons or telling))


def marked(text: str, wanted: Collection[str]) -> tuple[tuple[int, int], ...]:
    spans: list[tuple[int, int]] = []
    for match in _WORD.finditer(text):
        start, end = match.span(match.lastindex or 0)
        if any(token in wanted for token in tokens(text[start:end])):
            joins = spans and text[spans[-1][1] : start] in ("", " ", "-")
            spans.append((spans.pop()[0] if joins else start, end))
    return tuple(span for span in spans if span[1] - span[0] > 1)


def _around(mention: Quote, passage: Passage | None) -> Excerpt:
    if not (passage and passage.start <= mention.start and mention.end <= passage.end):
        return of_quote(mention)
    text, first, last = passage.text, mention.start - passage.start, mention.end - passage.start
    line_end = text.find("\n", last)
    start, end = sentence_around(text, first, last, text.rfind("\n", 0, first) + 1, line_end if line_end >= 0 else None)
    cut = start if first - start <= _LEAD else max(text.find(" ", first - _LEAD, first) + 1, first - _LEAD)
    lead = ("… " if cut > start else "") + text[cut:first]
    shown = _flowed(lead + text[first : min(end, first + _LONGEST)])
    is_all = (first, last) == (start, end)
    return Excerpt(
        _quote(passage, start, end)._replace(page=mention.page),
        shown,
        () if is_all else ((len(lead), len(lead) + last - first),),
    )


def _quote(passage: Passage, start: int, end: int) -> Quote:
    offset = passage.start
    return Quote(passage.document, passage.page, offset + start, offset + end, passage.text[start:end], passage.id)


def _flowed(text: str) -> str:
    """On one line, with every offset kept."""
    return re.sub(r"\s", " ", text)
