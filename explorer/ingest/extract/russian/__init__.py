"""Names, terms and facts in Russian text."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from explorer.ingest.extract.found import Found, Sentence, Span

_TYPES = {"PER": "person", "ORG": "organization", "LOC": "location"}


@cache
def _tagger() -> Any:
    from natasha import NewsEmbedding, NewsNERTagger

    return NewsNERTagger(NewsEmbedding())


def find(sentences: Sequence[Sentence]) -> Found:
    found = Found()
    for sentence, markup in zip(sentences, _tagger().map([sentence.text for sentence in sentences]), strict=True):
        for span in markup.spans:
            name = sentence.text[span.start : span.stop]
            found.spans.append(Span(sentence.start + span.start, sentence.start + span.stop, _TYPES[span.type], name))
    return found
