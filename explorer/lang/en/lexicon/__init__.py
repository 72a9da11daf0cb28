"""The large word lists: common words by class, personal names and places. NOTICE.md credits their sources."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple


class Lexicon(NamedTuple):
    words: dict[str, str]
    """A lower-case word's usual tag, as in `tokens`."""
    given_names: dict[str, str]
    """female, male or either."""
    surnames: frozenset[str]
    places: dict[str, str]
    """country, region, city or town."""


@cache
def lexicon() -> Lexicon:
    people, places = _groups("people.txt"), _groups("places.txt")
    return Lexicon(
        {word: tag for tag, words in _groups("words.txt").items() for word in words},
        {name: gender for gender in ("female", "male", "either") for name in people[gender]},
        frozenset(people["surname"]),
        {name.replace("_", " "): rank for rank in ("town", "region", "city", "country") for name in places[rank]},
    )


def _groups(file: str) -> dict[str, list[str]]:
    sections = (files(__name__) / file).read_text(encoding="utf-8").split("[")[1:]
    return {name: entries.split() for name, _, entries in (section.partition("]") for section in sections)}
