"""Where sentences begin and end, in any of the languages."""

import re
from collections.abc import Iterator

from explorer.lang import ANY, SMALL
from explorer.text import last_gap, trimmed

# One class comes first because the search for it is fast, and the rest is possessive to stay linear in a row of dots.
_SENTENCE_END = re.compile(
    r"[。！？.!?…](?:(?<=[。！？])[。！？]*[”’」』）]*"
    rf"|(?<![.!?…]{{2}})[.!?…]*+[\"'»”’)\]]*+(?=\s+[\"'«“(\[—–-]?\s?[^\W_{SMALL}]))"
)
_ABBREVIATION = re.compile(rf"(?<![\w'’])(?:[^\W\d_]|{ANY.grammar.abbreviations})$")
_GAP = re.compile("[ \n]")
_QUOTE_REACH = 400


def sentences(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int]]:
    """Offsets of the sentences in `text[start:end]`, without the space around them."""
    end = len(text) if end is None else end
    for stop in _SENTENCE_END.finditer(text, start, end):
        if stop.group() == "." and _ABBREVIATION.search(text, max(start, stop.start() - 8), stop.start()):
            continue
        yield trimmed(text, start, stop.end())
        start = stop.end()
    start, end = trimmed(text, start, end)
    if start < end:
        yield start, end


def sentence_around(text: str, start: int, end: int, low: int = 0, high: int | None = None) -> tuple[int, int]:
    """The sentence within `text[low:high]` that holds a span, cut where it runs on too far to quote."""
    high = len(text) if high is None else high
    if low < start - _QUOTE_REACH:
        gap = _GAP.search(text, start - _QUOTE_REACH, start)
        low = gap.end() if gap else start - _QUOTE_REACH
    if high > end + _QUOTE_REACH:
        high = last_gap(text, end, end + _QUOTE_REACH)
    first, last, reach = start, end, max(end, start + 1)
    for sentence_start, sentence_end in sentences(text, low, high):
        if sentence_end > start and sentence_start < reach:
            first, last = min(first, sentence_start), max(last, sentence_end)
        if sentence_end >= reach:
            break
    return first, last
