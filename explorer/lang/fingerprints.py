"""Recognising the same words again, whatever their case, spacing and punctuation, without keeping them."""

import re
from typing import NamedTuple

from explorer.lang.sentences import sentences
from explorer.text import fold, stable_id

_NOT_A_LETTER = re.compile(r"[\W_]+")
_LINE = re.compile(r"[^\n]+")


class Sentence(NamedTuple):
    """`size` counts its letters and digits."""

    start: int
    end: int
    fingerprint: str
    size: int


def letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", fold(text))


def fingerprint(text: str) -> str:
    return stable_id(letters(text), length=12)


def fingerprinted_sentences(text: str) -> list[Sentence]:
    spans = (span for line in _LINE.finditer(text) for span in sentences(text, *line.span()))
    spelt = ((start, end, letters(text[start:end])) for start, end in spans)
    return [Sentence(start, end, stable_id(said, length=12), len(said)) for start, end, said in spelt if said]
