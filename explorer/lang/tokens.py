"""Words as the keyword index holds them."""

import re
import threading
from functools import lru_cache

import Stemmer

from explorer.lang import CAPITAL, SMALL, language_of
from explorer.model.graph import Node
from explorer.text import is_han, words

_stemmers = threading.local()
# Unicode does not take these letters apart as it does é, and few keyboards have them.
_PLAIN = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "ŧ": "t", "æ": "ae", "œ": "oe", "þ": "th"}
)
_ENDING = re.compile(r"\.[A-Za-z]\w{0,4}(?=/|$)")
_JOINT = re.compile(rf"(?<=[{SMALL}\d])(?=[{CAPITAL}][{SMALL}])|(?<=[{SMALL}]{{4}})(?=[{CAPITAL}\d])")


def tokens(text: str) -> list[str]:
    """Stemmed words. A script with no spaces gives overlapping pairs of characters."""
    return [token for word in words(text) for token in _word_tokens(word)]


def plain(word: str) -> str:
    """A folded word in the letters of an English keyboard, if it is in Latin ones."""
    return word.translate(_PLAIN)


def path_tokens(path: str) -> list[str]:
    """The words of a file's name and of its folders, with no endings. "RoofWarranty2024" is also read as three."""
    bare = _ENDING.sub("", path)
    return list(dict.fromkeys([*tokens(_JOINT.sub(" ", bare)), *tokens(bare)]))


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
    word = plain(word)
    if not (name := language_of(word).stemmer):
        return (word,)
    # A stemmer holds state, so each thread has its own.
    if not hasattr(_stemmers, name):
        setattr(_stemmers, name, Stemmer.Stemmer(name))
    return (getattr(_stemmers, name).stemWord(word),)
