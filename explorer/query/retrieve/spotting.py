"""Stretches of a text that might be a known name."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from explorer.query.retrieve.intent import is_function_word
from explorer.text import HAN, tokens

_WORD = re.compile(rf"[{HAN}]+|(?:[^\W_{HAN}]|[\u0300-\u036f\u00ad])+(?:\+\+|#(?!\w))?")
_SENTENCE_GAP = re.compile(r"[.?!…].*\s|[\n。？！]")
_WITHIN_A_NAME = frozenset({" ", "-", "'", "’", ".", ". ", " & "})
_LONGEST_IN_QUESTION, _LONGEST_IN_PASSAGE = 16, 9


class Word(NamedTuple):
    """One token. It is `marked` if it is written as names are: with a capital, in digits or in Chinese."""

    token: str
    start: int
    end: int
    marked: bool
    opens_sentence: bool
    follows_stop: bool


class Stretch(NamedTuple):
    """`marked` is false if it has no capital, or only the one that opens its sentence."""

    key: str
    start: int
    end: int
    marked: bool


@lru_cache(maxsize=50_000)
def _tokens(word: str) -> tuple[str, ...]:
    return tuple(tokens(word))


def is_chinese(text: str) -> bool:
    return "\u3400" <= text[:1] <= "\ufaff"


def scan(text: str) -> list[Word]:
    found: list[Word] = []
    previous_start = previous_end = 0
    for match in _WORD.finditer(text):
        written, (start, end) = match[0], match.span()
        gap = text[previous_end:start]
        # A full stop after an initial ends no sentence.
        opens = not found or (gap != " " and previous_end - previous_start > 2 and bool(_SENTENCE_GAP.search(gap)))
        stop = opens or gap not in _WITHIN_A_NAME
        if is_chinese(written):
            found += (
                Word(pair, at, at + len(pair), True, False, stop and at == start)
                for at, pair in enumerate(_tokens(written), start)
            )
        else:
            marked = written[0].isupper() or written[0].isdigit()
            for token in _tokens(written):
                found.append(Word(token, start, end, marked, opens, stop))
        previous_start, previous_end = start, end
    return found


def question_stretches(words: list[Word]) -> list[Stretch]:
    """Every run of words: people type names in any case.

    The stemmer cuts the dictionary form of many Russian names shorter than their other cases (Иванов is иван, Иванова
    is иванов), so a Russian run is also tried stemmed once more.
    """
    runs = [stretch for first in range(len(words)) for stretch, _ in _runs(words, first, _LONGEST_IN_QUESTION)]
    shorter = {word.token: "".join(_tokens(word.token)) for word in words if "а" <= word.token[0] <= "я"}
    if all(token == stem for token, stem in shorter.items()):
        return runs
    restemmed = (run._replace(key=" ".join(shorter.get(t, t) for t in run.key.split())) for run in runs if run.marked)
    return list(dict.fromkeys([*runs, *restemmed]))


def passage_stretches(text: str) -> list[Stretch]:
    """Runs that begin as a name does, and end as one does or at a stop. Chinese is left to the extractor."""
    words = scan(text)
    return [
        stretch
        for first, word in enumerate(words)
        if word.marked and not is_chinese(word.token)
        for stretch, last in _runs(words, first, _LONGEST_IN_PASSAGE)
        if words[last].marked or last + 1 == len(words) or words[last + 1].follows_stop
    ]


def _runs(words: list[Word], first: int, longest: int) -> Iterator[tuple[Stretch, int]]:
    key, marked, start = "", False, words[first].start
    for last, word in enumerate(words[first : first + longest], first):
        key = f"{key} {word.token}" if key else word.token
        marked = marked or (word.marked and not word.opens_sentence and not word.token.isdigit())
        if marked or not is_function_word(key):
            yield Stretch(key, start, word.end, marked), last


def longest_first(stretches: list[Stretch]) -> list[Stretch]:
    """Reading from the left, the longest stretch at each place, and none that lies inside another."""
    kept: list[Stretch] = []
    for stretch in sorted(stretches, key=lambda stretch: (stretch.start, -stretch.end)):
        if not kept or stretch.end > kept[-1].end:
            kept.append(stretch)
    return kept
