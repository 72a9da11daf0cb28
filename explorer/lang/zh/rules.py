"""Names, terms and facts in Chinese text, by a dictionary and rules."""

import re
from collections.abc import Iterable, Iterator, Sequence

from explorer.lang.ends import typed_by_facts
from explorer.lang.found import CONCEPT, ORGANIZATION, PERSON, Found, Sentence, Span, apart
from explorer.lang.zh.facts import FactReader
from explorer.lang.zh.names import spans_in
from explorer.lang.zh.vocabulary import LEGAL_FORMS

_LEGAL_FORM = re.compile(f"(?:{'|'.join(LEGAL_FORMS)})$")
_LONGEST_ECHO = 16


def find(sentences: Sequence[Sentence]) -> Found:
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
