"""Names, terms and facts in Chinese text, by a dictionary and rules."""

import logging
from collections.abc import Sequence

from explorer.ingest.extract.found import Found, Sentence, Span

_TYPES = {"nr": "person", "ns": "location", "nt": "organization"}


def find(sentences: Sequence[Sentence]) -> Found:
    import jieba.posseg

    jieba.setLogLevel(logging.ERROR)
    found = Found()
    for sentence in sentences:
        start = sentence.start
        for word, tag in jieba.posseg.cut(sentence.text):
            if tag[:2] in _TYPES and len(word) > 1:
                found.spans.append(Span(start, start + len(word), _TYPES[tag[:2]], word))
            start += len(word)
    return found
