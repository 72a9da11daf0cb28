"""Spares a long pattern the texts that lack what it cannot match without.

`re` tries such a pattern at every letter, while a plain string is found many times faster. The strings are read off
the pattern's own parse tree, so there is no second list to keep in step. What is not understood there demands nothing.
"""

import re
import sys
from collections.abc import Iterable
from functools import cache
from re import _parser  # type: ignore[attr-defined]
from typing import Any, NamedTuple

_Choice = frozenset[str]
"""Strings in folded case, of which one is needed."""

_NOTHING: _Choice = frozenset({""})
_MOST_SPELLINGS, _MOST_CHOICES = 8, 2
_TELLING, _TELLING_ENOUGH = 2, 5


def search(pattern: re.Pattern[str], text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
    return pattern.search(text, start, end) if _may_match(pattern, text[start:end]) else None


def finditer(pattern: re.Pattern[str], text: str, start: int = 0, end: int = sys.maxsize) -> Iterable[re.Match[str]]:
    return pattern.finditer(text, start, end) if _may_match(pattern, text[start:end]) else ()


def _may_match(pattern: re.Pattern[str], text: str) -> bool:
    folded = _folded(text)
    for choice in needed_by(pattern.pattern, pattern.flags):
        for string in choice:
            if string in folded:
                break
        else:
            return False
    return True


def _folded(text: str) -> str:
    """To a pattern that ignores case, the Turkish dotted and dotless letters are both an i."""
    return text.lower() if text.isascii() else text.replace("İ", "i").replace("ı", "i").casefold()


@cache
def needed_by(pattern: str, flags: int = 0) -> list[_Choice]:
    """A text that the pattern matches holds a string of each choice."""
    choices = sorted(set(_of_sequence(_parser.parse(pattern, flags)).choices), key=_worth, reverse=True)
    return [
        frozenset(string for string in choice if not any(other in string for other in choice - {string}))
        for choice in choices[:_MOST_CHOICES]
        if _worth(choice)[0] >= _TELLING
    ]


def _worth(choice: _Choice) -> tuple[int, int, list[str]]:
    """The rarer its commonest string, the better. A sign or a Chinese character tells as much as several letters."""

    def rarity(string: str) -> int:
        return sum(0 if c.isspace() else 1 if c.islower() or c.isdigit() or c in ".,-" else 3 for c in string)

    return min(_TELLING_ENOUGH, *map(rarity, choice)), -len(choice), sorted(choice)


class _Demand(NamedTuple):
    """`whole` has all that a part of a pattern can match, where that is a few strings."""

    whole: _Choice | None = None
    choices: tuple[_Choice, ...] = (_NOTHING,)


def _of_sequence(parts: Iterable[tuple[Any, Any]]) -> _Demand:
    choices, run, is_whole = list[_Choice](), _NOTHING, True
    for operator, argument in parts:
        whole, own = _of_part(str(operator), argument)
        choices += own
        if whole and len(run) * len(whole) <= _MOST_SPELLINGS:
            run = frozenset([before + after for before in run for after in whole])
        else:
            choices.append(run)
            run, is_whole = whole or _NOTHING, False
    return _Demand(run if is_whole else None, (*choices, run))


def _of_part(operator: str, argument: Any) -> _Demand:
    match operator:
        case "LITERAL":
            return _Demand(frozenset({_folded(chr(argument))}), ())
        case "IN" if len(argument) <= _MOST_SPELLINGS and all(str(kind) == "LITERAL" for kind, _ in argument):
            return _Demand(frozenset(_folded(chr(code)) for _, code in argument), ())
        case "AT" | "ASSERT_NOT":
            return _Demand(_NOTHING, ())
        case "ASSERT" if argument[0] > 0:
            return _Demand(_NOTHING, _of_sequence(argument[1]).choices)
        case "SUBPATTERN":
            return _of_sequence(argument[-1])
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT" if argument[0]:
            return _Demand(None, _of_sequence(argument[2]).choices)
        case "BRANCH":
            ways = list(map(_of_sequence, argument[1]))
            wholes = [way.whole for way in ways if way.whole]
            best = frozenset[str]().union(*(max(set(way.choices), key=_worth) for way in ways))
            return _Demand(frozenset[str]().union(*wholes) if len(wholes) == len(ways) else None, (best,))
    return _Demand()
