"""Phrases of a text that might be a known name."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from explorer.lang.tokens import tokens
from explorer.query.retrieve.cases import nominative_stem
from explorer.query.retrieve.intent import is_function_word
from explorer.text import HAN, is_han

_LETTERS = rf"[^\W_{HAN}]"
_WORD = re.compile(rf"([{HAN}]+|{_LETTERS}+(?:[\u0300-\u036f\u00ad]{_LETTERS}*)*(?:\+\+|#(?!\w))?)")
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


class Phrase(NamedTuple):
    """`marked` is false if it has no capital, or only the one that opens its sentence."""

    key: str
    start: int
    end: int
    marked: bool


@lru_cache(maxsize=50_000)
def _tokens(word: str) -> tuple[str, ...]:
    return tuple(tokens(word))


def scan(text: str) -> list[Word]:
    return list(map(Word._make, _scan(text)))


def _scan(text: str) -> list[tuple[str, int, int, bool, bool, bool]]:
    found: list[tuple[str, int, int, bool, bool, bool]] = []
    parts = _WORD.split(text)
    end = previous_length = 0
    for gap, written in zip(parts[::2], parts[1::2], strict=False):
        start = end + len(gap)
        end = start + len(written)
        opens = stop = not found
        if gap != " " and found:
            # A full stop after an initial ends no sentence.
            opens = previous_length > 2 and bool(_SENTENCE_GAP.search(gap))
            stop = opens or gap not in _WITHIN_A_NAME
        previous_length, initial = len(written), written[0]
        if initial >= "\u3400" and is_han(initial):
            pairs = enumerate(tokens(written), start)
            found += ((pair, at, at + len(pair), True, False, stop and at == start) for at, pair in pairs)
        else:
            for token in _tokens(written):
                found.append((token, start, end, initial.isupper() or initial.isdigit(), opens, stop))
    return found


def question_phrases(words: list[Word]) -> list[Phrase]:
    """Every run of words, since people type names in any letter case. A declined name is also tried as a nominative."""
    runs = [phrase for first in range(len(words)) for phrase in _runs(words, first)]
    shorter = {word.token: nominative_stem(word.token) for word in words}
    if all(token == stem for token, stem in shorter.items()):
        return runs
    restemmed = (run._replace(key=" ".join(shorter[token] for token in run.key.split())) for run in runs if run.marked)
    return list(dict.fromkeys([*runs, *restemmed]))


def _runs(words: list[Word], first: int) -> Iterator[Phrase]:
    key, marked, start = "", False, words[first].start
    for token, _, end, is_marked, opens, _ in words[first : first + _LONGEST_IN_QUESTION]:
        key = f"{key} {token}" if key else token
        marked = marked or (is_marked and not opens and not token.isdigit())
        if marked or not is_function_word(key):
            yield Phrase(key, start, end, marked)


def passage_phrases(text: str) -> list[tuple[str, int, int, bool]]:
    """Runs that begin as a name does, and end as one does or at a stop. Chinese is left to the extractor.

    They are many and few are names, so they come as the bare fields of a `Phrase`.
    """
    words, found = _scan(text), []
    can_end = [word[3] or following[5] for word, following in pairwise(words)] + [True]
    for first, (key, start, end, is_marked, opens, _) in enumerate(words):
        if not is_marked or is_han(key):
            continue
        marked = not opens and not key.isdigit()
        if marked or not is_function_word(key):
            found.append((key, start, end, marked))
        for last in range(first + 1, min(len(words), first + _LONGEST_IN_PASSAGE)):
            token, _, end, is_marked, opens, _ = words[last]
            if opens:
                break
            key = f"{key} {token}"
            marked = marked or (is_marked and not token.isdigit())
            if can_end[last]:
                found.append((key, start, end, marked))
    return found


def longest_first(phrases: list[Phrase]) -> list[Phrase]:
    """Reading from the left, the longest phrase at each place, and none that lies inside another."""
    kept: list[Phrase] = []
    for phrase in sorted(phrases, key=lambda phrase: (phrase.start, -phrase.end)):
        if not kept or phrase.end > kept[-1].end:
            kept.append(phrase)
    return kept
