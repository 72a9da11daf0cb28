"""Where a document speaks of its parties: by name, by a short name or by a role."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from explorer.lang import ANY
from explorer.lang.card_rules import Side
from explorer.lang.found import Sentence, Span, apart

# A word that opens its sentence has a capital anyway.
_WORD_BEFORE = re.compile(r"[\w,;(“\"«] ?\b(\w+) $")
_WORD_AFTER = re.compile(r" (\w+)")


def with_parties(sentences: Sequence[Sentence], sides: Sequence[Side], text: str) -> list[Sentence]:
    """The sentences, each with the parties in it as its `known` names."""
    names = (span for side in sides for span in _spans(side, side.spellings, text))
    short = (span for side in sides for span in _spans(side, side.short_names, text) if _stands_alone(span, text))
    roles = (
        span._replace(by_role=True)
        for side in sides
        for span in _spans(side, side.roles, text)
        if _stands_alone(span, text)
    )
    spans = apart(span for group in (names, short, roles) for span in sorted(group, key=lambda s: s.start - s.end))
    if not spans:
        return list(sentences)
    marked, ends = [], [span.end for span in spans]
    for sentence in sentences:
        # A name that runs over two lines of a heading counts in the last.
        inside = spans[bisect_right(ends, sentence.start) : bisect_right(ends, sentence.end)]
        clipped = (span._replace(start=max(span.start, sentence.start)) for span in inside)
        known = tuple(span for span in clipped if not _is_reported(span, sentence))
        marked.append(sentence._replace(known=known) if known else sentence)
    return marked


def _spans(side: Side, patterns: Sequence[str], text: str) -> Iterator[Span]:
    return (Span(*found.span(), side.type, side.name) for pattern in patterns for found in re.finditer(pattern, text))


def _stands_alone(span: Span, text: str) -> bool:
    """The "Company" of "Investment Company Act" is no party, nor is the "Acme" of "Acme Products"."""
    if text[span.start : span.end].lower() in ANY.questions.function_words:
        return True
    before = _WORD_BEFORE.search(text, max(0, span.start - 30), span.start) if text[span.start].isupper() else None
    after = _WORD_AFTER.match(text, span.end) if not text[span.start : span.end].islower() else None
    neighbours = (word[1] for word in (before, after) if word)
    return not any(word[0].isupper() and word.lower() not in ANY.questions.function_words for word in neighbours)


def _is_reported(span: Span, sentence: Sentence) -> bool:
    """A "we" inside quotation marks is somebody else's. A role alone in them is being defined."""
    if sentence.text.startswith(tuple('"”»'), span.end - sentence.start):
        return False
    before = sentence.text[: span.start - sentence.start]
    opened = sum(map(before.count, "“«")) - sum(map(before.count, "”»")) + before.count('"') % 2
    return span.by_role and opened > 0
