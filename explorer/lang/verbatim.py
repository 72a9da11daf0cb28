"""Typed words in a printed text."""

import re
from itertools import islice

MOST_MATCHES = 10_000
# What a keyboard types for a character that print sets otherwise.
_ALIKE = ("'’‘", '"“”„«»', "-‐‑–—", "\u0435\u0451")


def find_all(text: str, words: str) -> list[tuple[int, int]]:
    """Case, line breaks and the kinds of quotes and dashes do not matter."""

    def either(character: str) -> str:
        return "[" + re.escape(next((kind for kind in _ALIKE if character.lower() in kind), character)) + "]"

    pattern = r"\s+".join("".join(map(either, word)) for word in words.split())
    found = re.finditer(pattern, text, re.IGNORECASE) if pattern else ()
    return [match.span() for match in islice(found, MOST_MATCHES)]
