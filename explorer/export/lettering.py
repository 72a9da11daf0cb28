"""The size of text that no font is at hand to measure, and room for it."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from explorer.text import HAN

LINE_HEIGHT = 1.18
_PIECE = re.compile(rf"\s*(?:[{HAN}]|[^\s{HAN}]{{1,28}})")
_CELL = 4
_WIDE = (" M", " W", " ZHE", " EM", " EF", " SHA", " SHCHA", " YERU", " YU", "PERCENT SIGN")


def text_width(text: str, size: float) -> float:
    return size * sum(map(_letter_width, text))


def wrapped(text: str, size: float, width: float) -> list[str]:
    """Whole, in lines of about even length. A long text gets wider lines."""
    text = " ".join(text.split())
    whole = text_width(text, size)
    width = max(width, min(2.2 * width, whole / 2.5))
    width = min(width, 1.25 * whole / math.ceil(whole / width or 1))
    lines = [""]
    for piece in _PIECE.findall(text):
        if lines[-1] and text_width(lines[-1] + piece, size) > width:
            lines.append(piece.lstrip())
        else:
            lines[-1] += piece
    return lines


def text_size(lines: Iterable[str], size: float) -> complex:
    widths = [text_width(line, size) for line in lines]
    return complex(max(widths, default=0), len(widths) * size * LINE_HEIGHT)


class Room:
    """Which parts of a picture are taken."""

    def __init__(self) -> None:
        self._taken: set[tuple[int, int]] = set()
        self.corners: list[complex] = []

    def take(self, places: Iterable[complex], size: complex) -> complex | None:
        """The first of these centres where a box of this size is free."""
        for centre in places:
            low, high = (centre - size / 2) / _CELL, (centre + size / 2) / _CELL
            columns, rows = range(round(low.real), round(high.real)), range(round(low.imag), round(high.imag))
            if self._taken.isdisjoint((column, row) for column in columns for row in rows):
                self._taken.update((column, row) for column in columns for row in rows)
                self.corners += (centre - size / 2, centre + size / 2)
                return centre
        return None


@cache
def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter in " .,:;!'()-ijltfrI":
        return 0.33
    return 0.82 if unicodedata.name(letter, "").endswith(_WIDE) else 0.71 if letter.isupper() else 0.58
