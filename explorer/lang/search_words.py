"""What search must know of a language: how clauses and periods are named, and its glossary.

A language's `search.py` holds `SEARCH`. Each entry of its `glossary.toml` has phrases divided by commas: `asked` are
an analyst's words for a thing, `written` are what papers say in their place, and `under` are the headings that it
stands under. `figure` marks what accounts give as a number.
The words of an `asked` phrase may come in any order, and such a phrase also counts as written.
"""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import NamedTuple

from explorer.lang import LANGUAGES, merged
from explorer.lang.protocol import Regex


class SearchWords(NamedTuple):
    """All but `article` are matched in any letter case."""

    article: Regex = ""
    """A word and a number that open an article of a law, a contract or a filing."""
    before_year: Regex = ""
    """Written onto a year, which may then have two digits."""
    quarters: Mapping[str, Regex] = {}
    """By number."""
    period: Regex = ""
    """Words that only belong to the naming of a period."""
    latest: Regex = ""
    over_time: Regex = ""
    kinds: Mapping[str, Regex] = {}
    """By a card's kind: how a question names such a document."""
    paper: Regex = ""
    """Words for a document of any kind, which tell neither one from another nor one passage from another."""
    leads_up: Regex = ""
    """Little words before a name or a period, which mean nothing without it."""
    filler: frozenset[str] = frozenset()
    """Words of asking, which the answer does not repeat."""
    for_example: Regex = ""
    nested: Regex = ""
    """Opens a clause that describes a thing which the question does not name."""
    asks_when: Regex = ""
    duration: Regex = ""
    """A unit of time, as an answer to such a question has it."""
    asks_amount: Regex = ""
    asks_who: Regex = ""


class Term(NamedTuple):
    asked: tuple[str, ...]
    written: tuple[str, ...] = ()
    under: tuple[str, ...] = ()
    figure: bool = False


@cache
def search_words() -> SearchWords:
    """Of all languages at once."""
    words: SearchWords = merged([import_module(f"explorer.lang.{each.code}.search").SEARCH for each in LANGUAGES])
    return words


def glossary() -> Iterator[Term]:
    for language in LANGUAGES:
        text = files(f"explorer.lang.{language.code}").joinpath("glossary.toml").read_text(encoding="utf-8")
        for entry in tomllib.loads(text).values():
            asked, written, under = (tuple(filter(None, entry.get(own, "").split(", "))) for own in Term._fields[:3])
            yield Term(asked, written, under, entry.get("figure", False))
