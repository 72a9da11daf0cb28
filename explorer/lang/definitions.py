"""Names that a document declares to be the same: abbreviations, and terms glossed in another script."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from explorer.lang import ANY
from explorer.lang.found import Span
from explorer.text import words

_OPENS = re.compile(rf"[»”\"]?\s*[(（]\s*(?:(?:{ANY.names.hereinafter}|{ANY.names.in_short})[\s—–:,-]*)?[«“\"]?")
_CLOSES = re.compile(r"[»”\"]?\s*[)）,;，]")
_MINOR_WORDS = ANY.names.minor_words


def is_abbreviation(name: str) -> bool:
    capitals = sum(letter.isupper() for letter in name)
    return 2 <= len(name) <= 10 and " " not in name and capitals >= 2 and capitals * 2 > len(name)


def abbreviates(short: str, long: str) -> bool:
    """Whether the letters of `short` run through `long` from its first one, taking in the start of most words."""
    letters, parts = "".join(words(short)), words(long)
    if not letters or not parts or letters in parts or len(letters) >= len("".join(parts)) or letters[0] != parts[0][0]:
        return False
    rest = iter("".join(parts))
    major = [word for word in parts if word not in _MINOR_WORDS]
    return (
        all(letter in rest for letter in letters) and sum(word[0] not in letters for word in major) <= len(major) // 3
    )


def definitions(spans: Sequence[Span], text: str) -> Iterator[tuple[Span, Span]]:
    """Pairs of a short form and its long form, from `Long Form (LF)` and `LF (Long Form)`."""
    for before, inside in pairwise(spans):
        if not _OPENS.fullmatch(text, before.end, inside.start) or not _CLOSES.match(text, inside.end):
            continue
        if is_abbreviation(inside.name) and abbreviates(inside.name, before.name):
            yield inside, before
        elif is_abbreviation(before.name) and abbreviates(before.name, inside.name):
            yield before, inside
        elif re.search(ANY.names.hereinafter, text[before.end : inside.start]) and is_abbreviation(inside.name):
            yield inside, before


def undeclared(spans: Sequence[Span]) -> Iterator[tuple[Span, Span]]:
    """Abbreviations of three letters or more that are the exact initials of just one name in the document."""
    distinct = {span.name: span for span in spans}
    short = [span for name, span in distinct.items() if len(name) > 2 and name.isupper() and name.isalpha()]
    by_initials = defaultdict(list)
    for name, span in distinct.items() if short else ():
        if span.type in ("organization", "location") and " " in name:
            by_initials["".join(word[0] for word in words(name) if word not in _MINOR_WORDS)].append(span)
    for span in short:
        if len(long := by_initials.get(span.name.lower(), [])) == 1:
            yield span, long[0]
