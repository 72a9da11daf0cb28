"""A passage as sentences and table rows, and how each matches a question."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.lang.sentences import sentences
from explorer.lang.tokens import tokens
from explorer.model.evidence import HEADING_JOINT, Passage
from explorer.model.parsed import CELL_SEPARATOR
from explorer.text import is_han, last_gap, trimmed

LONGEST_ANSWER = 500

_LINE = re.compile(r"[^\n]+")
_FIGURE = re.compile(r"\|[\s$(]*(?!(?:19|20)\d\d\b)\d[\d,. )%]*(?:\||$)")
_PAUSES = (re.compile(r"[;:；：]\s*"), re.compile(r"[,，]\s*(?!\d)"))
_TITLE_TOKENS, _LONGEST_TITLE = 7, 60
_ROOT_LETTERS = 5


class Sentence(NamedTuple):
    """Offsets are into the passage's text. `key` is its tokens, with a space before and after each."""

    start: int
    end: int
    key: str
    line: int
    is_row: bool
    header: int = -1
    """For a row, the number of the sentence that heads its table here; that may be itself."""

    @property
    def length(self) -> int:
        return self.key.count(" ") - 1


class Text(NamedTuple):
    """`titles` are the keys of the passage's own heading and of its context, and `path` that of all above it."""

    sentences: tuple[Sentence, ...]
    titles: tuple[str, ...]
    path: str
    key: str


@lru_cache(maxsize=2_000)
def text_of(passage: Passage) -> Text:
    text, header = passage.text, -1
    found: list[Sentence] = []
    for number, line in enumerate(_LINE.finditer(text)):
        is_row = CELL_SEPARATOR in line[0]
        if not is_row:
            header = -1
        elif not (found[-1].is_row if found else _goes_on(passage, line[0])) and not _FIGURE.search(line[0]):
            header = len(found)
        for start, end in _spans(text, *line.span(), is_row):
            found.append(Sentence(start, end, _key(text[start:end]), number, is_row, header))
    context = [part for line in passage.context.split("\n") for part in line.split(" · ")]
    titles = tuple(map(_key, filter(None, [passage.heading.rpartition(HEADING_JOINT)[2], *context])))
    path, key = _key(passage.heading) + "".join(titles), "".join(sentence.key for sentence in found)
    return Text(tuple(found), titles, path, key)


def held_roots(keys: Sequence[str], terms: Sequence[str]) -> NDArray[np.float32]:
    """Coarser than stems: the first letters of a word, and single characters where pairs of them are the tokens."""
    roots = (token if is_han(token) else [f" {token} "[: 1 + _ROOT_LETTERS]] for token in terms)
    return _containing(keys, list(dict.fromkeys(chain(*roots))))


def held(keys: Sequence[str], phrases: Sequence[str]) -> NDArray[np.float32]:
    """A row for each key and a column for each phrase: 1 where it holds the phrase."""
    return _containing(keys, [f" {phrase} " for phrase in phrases])


def _containing(keys: Sequence[str], parts: Sequence[str]) -> NDArray[np.float32]:
    whole, ends = "".join(keys), list(accumulate(map(len, keys)))
    found = np.zeros((len(keys), len(parts)), np.float32)
    for column, part in enumerate(parts):
        at = whole.find(part)
        while at >= 0:
            row = bisect_right(ends, at)
            found[row, column] = 1
            at = whole.find(part, ends[row])
    return found


def _goes_on(passage: Passage, row: str) -> bool:
    """Whether its first row is a later one of a table, and not the header that its context has."""
    columns = passage.context.rpartition("\n")[2]
    return CELL_SEPARATOR in columns and not columns.startswith(row.strip(CELL_SEPARATOR).partition(CELL_SEPARATOR)[0])


def _key(text: str) -> str:
    return f" {' '.join(tokens(text))} "


def _spans(text: str, start: int, end: int, is_row: bool) -> Iterator[tuple[int, int]]:
    """A clause's number and title stay with the sentence after them."""
    opening = None
    for first, last in [trimmed(text, start, end)] if is_row else sentences(text, start, end):
        is_title = last < end and last - start < _LONGEST_TITLE and _is_title(text[first:last])
        opening = first if opening is None else opening
        if not is_title:
            yield from _cut(text, opening, last)
            opening = None
    if opening is not None:
        yield trimmed(text, opening, end)


def _is_title(text: str) -> bool:
    parts = [part for part in text.split() if part[0].isalpha()]
    is_capitalised = len(parts) <= _TITLE_TOKENS and not any(part.islower() and len(part) > 3 for part in parts)
    return (
        text[-1] == "." and (is_capitalised or len(parts) < 3) and not any(map(str.isdigit, "".join(text.split()[2:])))
    )


def _cut(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """One that is too long to quote is parted at its longest pauses."""
    while end - start > LONGEST_ANSWER:
        least, most = start + LONGEST_ANSWER // 2, min(start + LONGEST_ANSWER, end - LONGEST_ANSWER // 5)
        pauses = (max((found.end() for found in own.finditer(text, least, most)), default=0) for own in _PAUSES)
        stop = next(filter(None, pauses), 0) or last_gap(text, least, most)
        yield trimmed(text, start, stop)
        start = trimmed(text, stop, end)[0]
    if start < end:
        yield start, end
