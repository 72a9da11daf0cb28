"""Where the words and phrases that were lately asked for occur. FTS5 gives the places, and arrays do the rest."""

import re
import sqlite3
from collections import OrderedDict, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.store.search_protocol import LENGTH_WEIGHT, SATURATION
from explorer.store.sqlite.database import LISTED, listed
from explorer.store.sqlite.passage_rows import Change, Mask, PassageRows, Rows
from explorer.store.sqlite.rows import integers

Places = NDArray[np.int64]
"""Ascending. A place is a passage's number and a token's offset in it, in one integer."""

_OFFSET_BITS = 24
_MOST_BYTES = 384 * 2**20
_ENTRY_BYTES = 500
_MOST_FOLLOWED = 5_000
_FTS_TOKEN = re.compile("[0-9a-z+#\x80-\U0010ffff]+")


class Postings(NamedTuple):
    """The rows that hold a phrase, ascending, and how often each does."""

    rows: Rows
    counts: NDArray[np.float32]


_NO_POSTINGS = Postings(np.empty(0, np.intp), np.empty(0, np.float32))


@dataclass(slots=True)
class _Entry:
    """Only a single token has `places`. The rest is made when it is needed, and `scores` are BM25's."""

    places: Places | None = None
    postings: Postings | None = None
    scores: NDArray[np.float32] | None = None

    @property
    def size(self) -> int:
        arrays = (self.places, *(self.postings or ()), self.scores)
        return _ENTRY_BYTES + sum(array.nbytes for array in arrays if array is not None)


class Words:
    """It keeps to a budget of memory, and forgets what has gone unused the longest."""

    def __init__(self, passages: PassageRows) -> None:
        self._passages = passages
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self._size = 0

    def catch_up(self, sql: sqlite3.Connection, change: Change) -> None:
        """A common word takes long to read again, so its places gain those in the new passages."""
        if not (len(change.added) or len(change.removed)):
            return
        kept = {key: entry.places for key, entry in self._entries.items() if entry.places is not None}
        if not kept or len(change.added) > _MOST_FOLLOWED:
            kept, change = {}, change._replace(added=change.added[:0])
        new: defaultdict[str, list[int]] = defaultdict(list)
        query = f"SELECT rowid, words FROM passage_words WHERE rowid IN {LISTED} ORDER BY rowid"
        for number, words in sql.execute(query, (listed(self._passages.numbers[change.added].tolist()),)):
            for place, token in enumerate(_FTS_TOKEN.findall(words), number << _OFFSET_BITS):
                if token in kept:
                    new[token].append(place)
        self._entries.clear()
        for token, places in new.items():
            kept[token] = np.concatenate([kept[token], places])
        self._entries.update((token, _Entry(places)) for token, places in kept.items())
        self._size = sum(entry.size for entry in self._entries.values())

    def postings(self, sql: sqlite3.Connection, phrases: Collection[str]) -> list[Postings]:
        while self._size > _MOST_BYTES:
            self._size -= self._entries.popitem(last=False)[1].size
        entries = [self._entry(phrase) for phrase in phrases]
        new = {p: entry for p, entry in zip(phrases, entries, strict=True) if entry.postings is None}
        places = self._places(sql, {token for phrase in new for token in phrase.split(" ")})
        for phrase, entry in new.items():
            found = entry.postings = self._match([places[token] for token in phrase.split(" ")])
            self._size += found.rows.nbytes + found.counts.nbytes
        return [entry.postings or _NO_POSTINGS for entry in entries]

    def best(self, sql: sqlite3.Connection, terms: Sequence[str], limit: int, allowed: Mask) -> dict[str, float]:
        """By BM25."""
        postings, scores = self.postings(sql, terms), np.zeros(len(allowed), np.float32)
        for term, own in zip(terms, postings, strict=True):
            np.add.at(scores, own.rows, self._scores(self._entries[term], own))
        # The best of those that hold a rare term set a bar, which spares ranking all that hold a common one.
        bar = np.finfo(np.float32).tiny
        for rows, _ in sorted(postings, key=lambda own: len(own.rows)):
            if len(held := scores[rows[allowed[rows]]]) >= limit > 0:
                bar = np.partition(held, -limit)[-limit]
                break
        rows = (scores >= bar).nonzero()[0]
        rows = rows[allowed[rows]]
        return self._passages.best(rows, scores[rows], limit)

    def _scores(self, entry: _Entry, postings: Postings) -> NDArray[np.float32]:
        if entry.scores is None:
            passages, (rows, counts) = self._passages, postings
            rarity = np.float32(np.log1p((passages.count - len(rows) + 0.5) / (len(rows) + 0.5)))
            damping = 1 - LENGTH_WEIGHT + LENGTH_WEIGHT * passages.lengths[rows] / (passages.mean_length or 1)
            entry.scores = rarity * counts / (counts + SATURATION * damping)
            self._size += entry.scores.nbytes
        return entry.scores

    def _entry(self, key: str) -> _Entry:
        if key in self._entries:
            self._entries.move_to_end(key)
        else:
            self._entries[key] = _Entry()
            self._size += _ENTRY_BYTES
        return self._entries[key]

    def _places(self, sql: sqlite3.Connection, tokens: Collection[str]) -> dict[str, Places]:
        found = {token: places for token in tokens if (places := self._entry(token).places) is not None}
        query = f"""SELECT value, (SELECT group_concat(doc << {_OFFSET_BITS} | offset) FROM passage_places
            WHERE term = value) FROM json_each(?)"""
        if new := [token for token in tokens if token not in found]:
            for token, joined in sql.execute(query, (listed(new),)):
                found[token] = self._entries[token].places = integers(joined)
                self._size += found[token].nbytes
        return found

    def _match(self, tokens: Sequence[Places]) -> Postings:
        by_rarity = sorted(enumerate(tokens), key=lambda pair: len(pair[1]))
        starts = by_rarity[0][1] - by_rarity[0][0] if by_rarity[0][0] else by_rarity[0][1]
        for offset, places in by_rarity[1:]:
            wanted = starts + offset
            starts = starts[places.take(places.searchsorted(wanted), mode="clip") == wanted]
        if not len(starts):
            return _NO_POSTINGS
        numbers = starts >> _OFFSET_BITS
        is_edge = np.ones(len(numbers) + 1, np.bool_)
        is_edge[1:-1] = numbers[1:] != numbers[:-1]
        edges = is_edge.nonzero()[0]
        rows, counts = self._passages.numbered(numbers[edges[:-1]]), (edges[1:] - edges[:-1]).astype(np.float32)
        if self._passages.count < len(self._passages.ids):
            is_alive = self._passages.alive[rows]
            rows, counts = rows[is_alive], counts[is_alive]
        return Postings(rows, counts)
