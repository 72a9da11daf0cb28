"""From a name to its key and its block, the same way in every document and language."""

import re
from functools import lru_cache

from explorer.lang.spelling import ADDRESS_MARK, consonants, name_words, sound
from explorer.model.evidence import form_id

SCOPE = "@"
"""Follows the key of a name that means something only in one document, and precedes that document's path."""

NAMESAKE = "/"
"""Follows the key of a document's second bearer of one name, and precedes its number."""

COMMON = "~"
"""Starts the key of a lower-case term, which keeps the fruit apart from the company."""

SUBJECT_SALIENCE = 3.0
"""The salience of a name that its document is about."""

_UNSPACED_NAME = re.compile("[\u3400-\U0010ffff].")


def block(parts: tuple[str, ...]) -> str:
    """The first letter and the last word's consonants: initials, middle names, endings and script leave them alone."""
    initial = sound(parts[0])[:1]
    return f"{'a' if initial in 'aeiou' else initial} {consonants(parts[-1]).rstrip('ghmsv')}"


def form_key(name: str, type: str) -> str:
    """The normalised spelling, or "" for a name with no words."""
    key = " ".join(name_words(name, type))
    return COMMON + key if key and name.islower() else key


def scoped(key: str, type: str, document: str) -> str:
    """A surname or a given name alone means one person only within its document. Some scripts have no spaces."""
    is_bare = type == "person" and " " not in key and not _UNSPACED_NAME.match(key) and not is_address(key)
    return key + SCOPE + document if is_bare else key


def is_address(key: str) -> bool:
    return ADDRESS_MARK in key.partition(SCOPE)[0]


def key_words(key: str) -> tuple[str, ...]:
    return tuple(key.partition(SCOPE)[0].partition(NAMESAKE)[0].removeprefix(COMMON).split())


@lru_cache(maxsize=100_000)
def form_of(key: str) -> str:
    return form_id(block(key_words(key)), key)
