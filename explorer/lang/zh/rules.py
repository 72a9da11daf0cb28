"""Names, terms and facts in Chinese text, by a dictionary and rules."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from explorer.lang.ends import typed_by_facts
from explorer.lang.found import CONCEPT, ORGANIZATION, PERSON, Fact, Found, Sentence, Span, apart
from explorer.lang.zh.facts import FactReader
from explorer.lang.zh.names import spans_in
from explorer.lang.zh.vocabulary import LEGAL_FORMS
from explorer.text import simplified

_LEGAL_FORM = re.compile(f"(?:{'|'.join(LEGAL_FORMS)})$")
_LONGEST_ECHO = 16


def find(sentences: Sequence[Sentence]) -> Found:
    """The dictionary and the rules know simplified characters. Names keep those that they were written in."""
    simple = [sentence._replace(text=simplified(sentence.text)) for sentence in sentences]
    found = _find(simple)
    if simple == list(sentences):
        return found
    starts = [sentence.start for sentence in sentences]

    def as_written(span: Span) -> Span:
        sentence = sentences[bisect_right(starts, span.start) - 1]
        written = sentence.text[span.start - sentence.start :][: len(span.name)]
        return span._replace(name=written) if simplified(written) == span.name else span

    def with_written(fact: Fact) -> Fact:
        text, title = sentences[bisect_right(starts, fact.start) - 1].text, fact.qualifiers.title
        if title and (start := simplified(text).find(title)) >= 0:
            fact = fact._replace(qualifiers=fact.qualifiers._replace(title=text[start : start + len(title)]))
        return fact._replace(subject=as_written(fact.subject), object=as_written(fact.object))

    return Found(list(map(as_written, found.spans)), list(map(with_written, found.facts)))


def _find(sentences: Sequence[Sentence]) -> Found:
    first_pass = [apart(spans_in(sentence.text)) for sentence in sentences]
    known = _known(span for spans in first_pass for span in spans)
    found, reader = Found(), FactReader()
    for sentence, spans in zip(sentences, first_pass, strict=True):
        both = [*spans, *_echoes(sentence.text, known)]
        both.sort(key=lambda span: (span.tentative, span.type == CONCEPT, span.start - span.end))
        placed = apart([*sentence.known, *(span.shifted(sentence.start) for span in both)])
        found.spans += placed
        if sentence.kind != "heading":
            found.facts += dict.fromkeys(reader.read(sentence, placed))
    return typed_by_facts(found)


def _known(spans: Iterable[Span]) -> dict[str, dict[str, Span]]:
    """People, companies and defined terms, by first two characters and then by spelling, legal form or not."""
    known: dict[str, dict[str, Span]] = {}
    for span in spans:
        if span.type in (PERSON, ORGANIZATION, CONCEPT) and not span.tentative and not span.name.isascii():
            for spelling in (span.name, _LEGAL_FORM.sub("", span.name)):
                if 2 < len(spelling) <= _LONGEST_ECHO:
                    known.setdefault(spelling[:2], {}).setdefault(spelling, span)
    return known


def _echoes(text: str, known: dict[str, dict[str, Span]]) -> Iterator[Span]:
    """A name that one sentence makes plain is a name in the others too."""
    for start in range(len(text) - 2) if known else ():
        if spellings := known.get(text[start : start + 2]):
            for end in range(start + 3, min(len(text), start + _LONGEST_ECHO) + 1):
                if span := spellings.get(text[start:end]):
                    yield span._replace(start=start, end=end)
