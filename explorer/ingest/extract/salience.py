"""How much a document cares about a name, judged by where and how it is written."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from explorer.ingest.extract.cleaning import Cleaned
from explorer.ingest.resolve.keys import SUBJECT_SALIENCE
from explorer.lang import ANY
from explorer.lang.found import Sentence, Span
from explorer.text import words

IN_HEADING, DEFINED, BOLD, IN_LINK = 2.0, 2.0, 1.5, 0.5
CITED = 0.3
"""A name that only ever stands in brackets after a finished sentence is a source, not a topic."""

_DEFINES = re.compile(rf"\s*(?:\([^()]{{0,120}}\)\s*)?{ANY.grammar.defines}")
_CLOSED = re.compile(r"[.»”\"]\s*\($")
_CITATION_END = re.compile(r"[\d\s,.:-]{0,20}\)")
_BRACKETS = re.compile(r"\([^()]*\)")


class Prominence:
    def __init__(
        self, cleaned: Cleaned, sentences: Sequence[Sentence], title: str, repeated: Sequence[tuple[int, int]] = ()
    ) -> None:
        """A name that stands only in `repeated` text, as a quoted message is, has no salience."""
        self._repeated = repeated
        self._text, self._sentences = cleaned.text, sentences
        self._starts = [sentence.start for sentence in sentences]
        if not title and sentences and sentences[0].kind == "heading":
            title = sentences[0].text
        self._title = words(_BRACKETS.sub("", title))

    def salience(self, spans: Sequence[Span]) -> float:
        """The most prominent use decides; a word that is common in the language counts for less anywhere."""
        if len(spans) == 1:
            return round(self._of(spans[0]) * spans[0].specificity, 3)
        return round(max(map(self._of, spans)) * max(span.specificity for span in spans), 3)

    def _of(self, span: Span) -> float:
        if any(start <= span.start < end for start, end in self._repeated):
            return 0.0
        index = bisect_right(self._starts, span.start) - 1
        if index < 0 or (sentence := self._sentences[index]).end <= span.start:
            return 1.0
        if (
            span.start < 200
            and self._title
            and (span.start == sentence.start or sentence.kind == "heading")
            and words(self._text[span.start : span.end]) == self._title
        ):
            return SUBJECT_SALIENCE
        if sentence.kind == "heading":
            return IN_HEADING
        if span.start == sentence.start and _DEFINES.match(self._text, span.end):
            return DEFINED
        for mark in sentence.marks:
            covers = mark.start <= span.start and span.end <= mark.end
            if covers and mark.kind == "strong" and mark.end - mark.start < 3 * (span.end - span.start):
                return BOLD
            if covers and mark.kind == "link" and "://" in mark.target and sentence.kind == "item":
                return IN_LINK
        is_cited = _CLOSED.search(self._text, max(0, span.start - 5), span.start)
        return CITED if is_cited and _CITATION_END.match(self._text, span.end) else 1.0
