"""The numbers that a word processor puts before headings and list items. Files store the rule, not the number."""

import re
from collections.abc import Mapping
from string import ascii_lowercase
from typing import NamedTuple

from explorer.ingest.readers.builder import Line
from explorer.ingest.readers.plain import BULLET
from explorer.lang import ANY
from explorer.lang.word_lists import lettered

_ROMAN = (
    (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl"),
    (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
)  # fmt: skip
_NUMERALS = {"a": lettered(ascii_lowercase)} | {numerals.one: numerals.write for numerals in ANY.documents.numerals}


class Level(NamedTuple):
    """`first` is how the number one is written: 1, 01, a, I, А, 一. In `template`, %2 is the second level's number."""

    template: str = ""
    first: str = "1"
    start: int = 1
    arabic_only: bool = False


class Counter:
    """One list's numbers so far. Levels count from 1."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def advance(self, levels: Mapping[int, Level], depth: int, restart: int | None = None) -> str:
        """The label of the next paragraph at this depth."""
        own = levels.get(depth, Level())
        numbers = {upper: self._numbers.get(upper, levels.get(upper, Level()).start) for upper in range(1, depth)}
        numbers[depth] = self._numbers.get(depth, own.start - 1) + 1 if restart is None else restart
        self._numbers = numbers

        def written(found: re.Match[str]) -> str:
            level = int(found[1])
            first = "1" if own.arabic_only else levels.get(level, Level()).first
            return _written(numbers[level], first) if level in numbers and first else ""

        return re.sub(r"%(10|\d)", written, own.template)


def numbered(label: str, line: Line, is_heading: bool) -> Line:
    """The line after its label. As with typed text, "2.3" or "Clause 4" is part of an item, and "3." its marker."""
    if not line.size or not any(map(str.isalnum, label)):
        return line
    whole = Line(label)
    whole.extend(line)
    is_marker = not is_heading and BULLET.match(f"{label.strip()} x")
    return whole.without(whole.size - line.size) if is_marker else whole


def _written(number: int, first: str) -> str:
    style = first.lower()
    if style == "i" and 0 < number < 4000:
        text = ""
        for value, letters in _ROMAN:
            count, number = divmod(number, value)
            text += letters * count
    elif style in _NUMERALS and number > 0:
        text = _NUMERALS[style](number)
    else:
        text = str(number).zfill(2 if first == "01" else 1)
    return text.upper() if first.isupper() else text
