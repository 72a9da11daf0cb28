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

_SPARE_WORDS = 5
_MOST_BRIDGES, _MOST_ALIASES = 8, 4


class Bridge(NamedTuple):
    """One thing that the question asks about, by the tokens `asked`. The others are phrases of the index."""

    asked: tuple[str, ...]
    written: tuple[str, ...]
    under: tuple[str, ...] = ()
    wording: str = ""
    """How papers mostly say it."""
    is_figure: bool = False


@cache
def _glossary() -> dict[str, list[Bridge]]:
    """By the first token that asks for it."""
    found: dict[str, list[Bridge]] = {}
    for term in glossary():
        written = tuple(dict.fromkeys(map(name_key, (*term.written, *term.asked))))
        wording = ", ".join((*(term.written or term.asked)[:2], *term.under[:1]))
        for phrase in term.asked:
            own = tuple(tokens(phrase))
            under = tuple(map(name_key, term.under))
            found.setdefault(own[0], []).append(Bridge(own, written, under, wording, term.figure))
    return found


def is_term(token: str) -> bool:
    return any(len(bridge.asked) == 1 for bridge in _glossary().get(token, ()))


def bridges(question: str, words: Sequence[Word], index: SearchIndex) -> list[Bridge]:
    asked = [word.token for word in words]
    found = [
        bridge
        for at, token in enumerate(asked)
        for bridge in _glossary().get(token, ())
        if _is_asked(bridge.asked, asked, at)
    ]
    found.sort(key=lambda bridge: -len(bridge.asked))
    # "Cost of sales" does not also ask for sales.
    kept = [one for one in found if not any(set(one.asked) < set(other.asked) for other in found)]
    distinct = {bridge.written: bridge for bridge in reversed([*kept, *_defined(question, words, index)])}
    return list(reversed(distinct.values()))[:_MOST_BRIDGES]


def _is_asked(phrase: Sequence[str], asked: Sequence[str], at: int) -> bool:
    """Words may come in any order and with a few between them. Letters and pairs of characters may not."""
    if is_han(phrase[0]) or any(len(token) == 1 or is_function_word(token) for token in phrase):
        return tuple(asked[at : at + len(phrase)]) == phrase
    reach = len(phrase) + _SPARE_WORDS
    return set(phrase) <= set(asked[max(0, at - reach) : at + reach])


def _defined(question: str, words: Sequence[Word], index: SearchIndex) -> Iterator[Bridge]:
    """An abbreviation that some document spells out is known to the graph by both names."""
    short = {word.token for word in words if is_abbreviation(question[word.start : word.end])}
    for token, [node] in sorted(index.entities_named(short, 1).items()) if short else ():
        names = [name for name in (node.name, *node.aliases) if " " in name_key(name)][:_MOST_ALIASES]
        if names:
            yield Bridge((token,), tuple(dict.fromkeys((*map(name_key, names), token))), wording=names[0])
