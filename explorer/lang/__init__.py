"""All that knows a language. Each folder here is one; the rest of the program uses `LANGUAGES` and `ANY`."""

import re
from collections.abc import Mapping, Sequence
from importlib import import_module
from itertools import chain
from pkgutil import iter_modules
from typing import Any

from explorer.lang.protocol import Language, Words

LANGUAGES: tuple[Language, ...] = tuple(
    import_module(f"{__name__}.{folder.name}").LANGUAGE for folder in iter_modules(__path__) if folder.ispkg
)
DEFAULT = next(language for language in LANGUAGES if language.code == "en")
"""Reads what no other language claims."""

SMALL = "".join(language.script.small for language in LANGUAGES)
CAPITAL = "".join(language.script.capital for language in LANGUAGES)
_OWN_LETTER = [(re.compile(f"[{other.script.letters}]"), other) for other in LANGUAGES if other is not DEFAULT]


def merged(values: Sequence[Any]) -> Any:
    """Patterns as one group of alternatives, lists and sets joined, and records and mappings field by field."""
    first = values[0]
    if isinstance(first, str):
        return f"(?:{'|'.join(filter(None, values)) or '(?!)'})"
    if isinstance(first, Mapping):
        keys = dict.fromkeys(chain(*values))
        return {key: merged([value[key] for value in values if key in value]) for key in keys}
    if hasattr(first, "_fields"):
        return type(first)(*map(merged, zip(*values, strict=True)))
    return type(first)(chain(*values))


ANY: Words = merged([language.words for language in LANGUAGES])
"""The words of all languages at once, for text whose language is unknown or mixed."""


def language_of(text: str) -> Language:
    """By script: a word or a name with a letter of another language is in that language."""
    if text.isascii():
        return DEFAULT
    return next((language for letter, language in _OWN_LETTER if letter.search(text)), DEFAULT)
