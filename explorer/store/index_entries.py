"""What every store keeps of a text so that search can find it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from explorer.lang.respelling import respellings
from explorer.lang.tokens import path_tokens, tokens
from explorer.model.evidence import Passage
from explorer.text import stable_id, stretches

_BREAK = "#"
"""No text gives this token, so no phrase runs across it."""


class IndexedWords(NamedTuple):
    """`words` are tokens joined by spaces. `length` counts only the passage's own."""

    words: str
    length: int


def indexed_words(passages: Iterable[Passage]) -> Iterator[IndexedWords]:
    """Each passage's tokens, then their other spellings. A document's first passage also stands for its path."""
    document = None
    for passage in passages:
        own = tokens(passage.embedded_text)
        held = set(own)
        more = [found.token for found in respellings(passage.embedded_text)]
        if passage.document != document:
            document = passage.document
            more += path_tokens(document) + [found.token for found in respellings(re.sub("_+", " ", document))]
        more = [token for token in dict.fromkeys(more) if token not in held]
        yield IndexedWords(" ".join([*own, _BREAK, *more] if more else own), len(own))


def text_digest(text: str) -> str:
    """The same for copies of a file, however their lines are broken; empty for no text."""
    spaced = " ".join(filter(None, (" ".join(stretch.split()) for stretch in stretches(text))))
    return stable_id(spaced, length=24) if spaced else ""
