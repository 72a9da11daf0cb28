"""From the analyst's words to the paper's, by the glossary and by the folder's own definitions."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from explorer.lang.definitions import is_abbreviation
from explorer.lang.search_words import glossary
from explorer.lang.tokens import name_key, tokens
from explorer.query.retrieve.intent import is_function_word
from explorer.query.retrieve.spotting import Word
from explorer.store.search_protocol import SearchIndex
from explorer.text import is_han

_SPARE_WORDS, _LATER_WORTH = 5, 0.6
_MOST_BRIDGES, _MOST_ALIASES = 8, 4


class Bridge(NamedTuple):
    """One thing that the question asks about, by the tokens `asked`. The others are phrases of the index."""

    asked: tuple[str, ...]
    written: tuple[str, ...]
    under: tuple[str, ...] = ()
    is_figure: bool = False
    worth: float = 1


@cache
def _glossary() -> dict[str, list[Bridge]]:
    """By the first token that asks for it."""
    found: dict[str, list[Bridge]] = {}
    for term in glossary():
        written = tuple(dict.fromkeys(map(name_key, (*term.written, *term.asked))))
        for phrase in term.asked:
            own = tuple(tokens(phrase))
            under = tuple(map(name_key, term.under))
            found.setdefault(own[0], []).append(Bridge(own, written, under, term.figure))
    return found


def is_term(token: str) -> bool:
    return any(len(bridge.asked) == 1 for bridge in _glossary().get(token, ()))


def bridges(question: str, words: Sequence[Word], index: SearchIndex) -> list[Bridge]:
    """A word asks for one thing: "cost of sales" does not also ask for sales. What comes first is worth most."""
    found = [
        (places, bridge)
        for at, word in enumerate(words)
        for bridge in _glossary().get(word.token, ())
        if (places := _places(bridge.asked, words, at))
    ]
    kept: dict[tuple[str, ...], tuple[int, Bridge]] = {}
    taken: set[int] = set()
    for places, bridge in sorted(found, key=lambda own: (-len(own[0]), max(own[0]) - min(own[0]))):
        if not taken.issuperset(places):
            taken.update(places)
            kept.setdefault(bridge.written, (min(places), bridge))
    ordered = [*(bridge for _, bridge in sorted(kept.values())), *_defined(question, words, index)][:_MOST_BRIDGES]
    return [bridge._replace(worth=_LATER_WORTH if number else 1) for number, bridge in enumerate(ordered)]


def _places(phrase: Sequence[str], words: Sequence[Word], at: int) -> list[int]:
    """Words may come in any order, with a few between them but no stop. Letters and pairs of characters may not."""
    if is_han(phrase[0]) or any(len(token) == 1 or is_function_word(token) for token in phrase):
        places = list(range(at, min(len(words), at + len(phrase))))
        return places if tuple(words[place].token for place in places) == phrase else []
    reach = len(phrase) + _SPARE_WORDS
    near = sorted(range(max(0, at - reach), min(len(words), at + reach)), key=lambda place: -abs(place - at))
    nearest = {words[place].token: place for place in near}
    places = [nearest[token] for token in phrase if token in nearest]
    is_parted = any(word.follows_stop for word in words[min(places) + 1 : max(places) + 1])
    return places if len(places) == len(phrase) and not (is_parted and max(places) - min(places) > len(phrase)) else []


def _defined(question: str, words: Sequence[Word], index: SearchIndex) -> Iterator[Bridge]:
    """An abbreviation that some document spells out is known to the graph by both names."""
    short = {word.token for word in words if is_abbreviation(question[word.start : word.end])}
    for token, [node] in sorted(index.entities_named(short, 1).items()) if short else ():
        names = [name for name in (node.name, *node.aliases) if " " in name_key(name)][:_MOST_ALIASES]
        if names:
            yield Bridge((token,), tuple(dict.fromkeys((*map(name_key, names), token))))
