"""Words as the keyword index holds them."""

import threading
from functools import lru_cache

import Stemmer

from explorer.lang import language_of
from explorer.model.graph import Node
from explorer.text import is_han, words

_stemmers = threading.local()


def tokens(text: str) -> list[str]:
    """Stemmed words. A script with no spaces gives overlapping pairs of characters."""
    return [token for word in words(text) for token in _word_tokens(word)]


def name_key(name: str) -> str:
    """The same for spellings of a name that differ in case, endings or punctuation."""
    return " ".join(tokens(name))


def name_keys(node: Node) -> set[str]:
    """What an exact look-up by name matches."""
    return {name_key(name) for name in (node.name, *node.aliases, *(own.value for own in node.identifiers))} - {""}


@lru_cache(maxsize=200_000)
def _word_tokens(word: str) -> tuple[str, ...]:
    if is_han(word):
        return tuple(word[i : i + 2] for i in range(max(1, len(word) - 1)))
    if not (name := language_of(word).stemmer):
        return (word,)
    # A stemmer holds state, so each thread has its own.
    if not hasattr(_stemmers, name):
        setattr(_stemmers, name, Stemmer.Stemmer(name))
    return (getattr(_stemmers, name).stemWord(word),)
