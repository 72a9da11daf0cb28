"""The parts of the search index that are kept in memory between queries, and read as they are needed."""

import sqlite3
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.model.search import Filter
from explorer.store.search_protocol import LENGTH_WEIGHT, SATURATION, Vector
from explorer.store.sqlite.database import listed
from explorer.store.sqlite.rows import filter_condition
from explorer.store.subjects import Subjects

Rows = NDArray[np.intp]

_OFFSET_BITS = 24
_MOST_REMEMBERED = 6_000_000
_ENTRY_COST = 60
_MOST_FILTERS = 32
_VECTORS_AT_ONCE = 4096


class Postings(NamedTuple):
    """The rows that hold a phrase, ascending, and how often each does."""

    rows: Rows
    counts: NDArray[np.float32]


_NO_POSTINGS = Postings(np.empty(0, np.intp), np.empty(0, np.float32))


def pack_subjects(subjects: Subjects) -> str:
    return "\n".join("\t".join(keys) for keys in subjects)


def integers(joined: str | None) -> NDArray[np.int64]:
    """What `group_concat` made of whole numbers: far quicker than fetching them as rows."""
    return np.fromstring(joined or "", np.int64, sep=",")


class Passages:
    """Every passage as a row, in the order they were stored, as of one `version` of the text."""

    def __init__(self, sql: sqlite3.Connection, version: int) -> None:
        self.version = version
        entries = sql.execute("SELECT * FROM search_entries ORDER BY passage")
        numbers, ids, digests, starts, lengths, subjects = list(zip(*entries, strict=True)) or [()] * 6
        self.ids: Sequence[str] = ids
        self.digests: Sequence[str] = digests
        self._starts: Sequence[int] = starts
        self._packed_subjects: Sequence[str] = subjects
        self.row_of = {id_: row for row, id_ in enumerate(self.ids)}
        self.lengths = np.array(lengths, np.float32)
        self.mean_length = float(sum(lengths) / max(1, len(lengths)))
        self._numbers = np.array(numbers, np.int64)
        self._damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * self.lengths / (self.mean_length or 1))
        self._places: dict[str, NDArray[np.int64]] = {}
        self._postings: dict[str, Postings] = {}
        self._remembered = 0
        self._allowed: dict[tuple[Filter, int], NDArray[np.bool_]] = {}

    def subjects(self, row: int) -> Subjects:
        main, _, loose = self._packed_subjects[row].partition("\n")
        return Subjects(tuple(main.split("\t")) if main else (), tuple(loose.split("\t")) if loose else ())

    @cached_property
    def by_subject(self) -> dict[str, list[int]]:
        """Rows by start and id."""
        found: dict[str, list[int]] = {}
        for _, _, row in sorted(zip(self._starts, self.ids, range(len(self.ids)), strict=True)):
            for key in self._packed_subjects[row].replace("\n", "\t").split("\t"):
                found.setdefault(key, []).append(row)
        found.pop("", None)
        return found

    def postings(self, sql: sqlite3.Connection, phrases: Collection[str]) -> list[Postings]:
        if self._remembered > _MOST_REMEMBERED:
            self._places, self._postings, self._remembered = {}, {}, 0
        if new := {phrase: phrase.split(" ") for phrase in phrases if phrase not in self._postings}:
            self._read_places(sql, {token for tokens in new.values() for token in tokens}.difference(self._places))
            for phrase, tokens in new.items():
                found = self._postings[phrase] = self._match(tokens)
                self._remembered += _ENTRY_COST + len(found.rows)
        return [self._postings[phrase] for phrase in phrases]

    def rows_numbered(self, numbers: NDArray[np.int64]) -> Rows:
        return self._numbers.searchsorted(numbers)

    def bm25(self, terms: Sequence[Postings]) -> NDArray[np.float32]:
        scores = np.zeros(len(self.ids), np.float32)
        for rows, counts in terms:
            rarity = np.float32(np.log1p((len(self.ids) - len(rows) + 0.5) / (len(rows) + 0.5)))
            scores[rows] += rarity * counts / (counts + self._damping[rows])
        return scores

    def allowed(self, sql: sqlite3.Connection, within: Filter | None) -> NDArray[np.bool_] | None:
        """Which rows pass the filter; None if there is no filter."""
        if not within:
            return None
        key = within, sql.execute("SELECT revision FROM state").fetchone()[0]
        if key not in self._allowed:
            condition, values = filter_condition(within)
            query = "SELECT group_concat(p.number) FROM documents d CROSS JOIN passages p ON d.number = p.document"
            numbers = integers(sql.execute(f"{query} WHERE {condition}", values).fetchone()[0])
            if len(self._allowed) >= _MOST_FILTERS:
                self._allowed.clear()
            self._allowed[key] = np.isin(self._numbers, numbers)
        return self._allowed[key]

    def best(self, scores: NDArray[np.float32], rows: Rows, limit: int) -> dict[str, float]:
        if len(rows) > limit > 0:
            chosen = scores[rows]
            rows = rows[chosen >= np.partition(chosen, -limit)[-limit]]
        ranked = sorted(zip((-scores[rows]).tolist(), map(self.ids.__getitem__, rows.tolist()), strict=True))
        return {id_: -score for score, id_ in ranked[:limit]}

    def _read_places(self, sql: sqlite3.Connection, tokens: Collection[str]) -> None:
        """A place is a passage's number and a token's offset in it, in one integer."""
        query = f"""SELECT value, (SELECT group_concat(doc << {_OFFSET_BITS} | offset) FROM passage_places
            WHERE term = value) FROM json_each(?)"""
        for token, joined in sql.execute(query, (listed(tokens),)) if tokens else ():
            places = self._places[token] = integers(joined)
            self._remembered += _ENTRY_COST + len(places)

    def _match(self, tokens: Sequence[str]) -> Postings:
        by_rarity = sorted(enumerate(map(self._places.__getitem__, tokens)), key=lambda pair: len(pair[1]))
        starts = by_rarity[0][1] - by_rarity[0][0]
        for offset, places in by_rarity[1:]:
            wanted = starts + offset
            starts = starts[places.take(places.searchsorted(wanted), mode="clip") == wanted]
        if not len(starts):
            return _NO_POSTINGS
        numbers = starts >> _OFFSET_BITS
        is_edge = np.ones(len(numbers) + 1, np.bool_)
        is_edge[1:-1] = numbers[1:] != numbers[:-1]
        edges = is_edge.nonzero()[0]
        return Postings(self.rows_numbered(numbers[edges[:-1]]), (edges[1:] - edges[:-1]).astype(np.float32))


class Vectors:
    """The stored vectors as one matrix. It grows as they are added, until one is removed and the `epoch` changes."""

    def __init__(self, epoch: int) -> None:
        self.epoch = epoch
        self.newest = 0
        self._matrix: NDArray[np.float32] = np.empty((0, 0), np.float32)
        self._size = 0
        self._slot_of: dict[str, int] = {}
        self._aligned: tuple[tuple[int, int], Rows] | None = None

    def catch_up(self, sql: sqlite3.Connection, newest: int, expected: int) -> None:
        """`expected` is how many there will be in the end, so that the matrix is seldom copied."""
        if newest <= self.newest:
            return
        cursor = sql.execute(
            """SELECT digest, vector FROM vectors
            WHERE number > ? AND length(vector) = (SELECT length(vector) FROM vectors LIMIT 1) ORDER BY number""",
            (self.newest,),
        )
        while batch := cursor.fetchmany(_VECTORS_AT_ONCE):
            block = np.frombuffer(b"".join(blob for _, blob in batch), "<f4").reshape(len(batch), -1)
            start, end = self._size, self._size + len(batch)
            if end > len(self._matrix):
                grown = np.empty((max(end, expected, start * 5 // 4), block.shape[1]), np.float32)
                if start:
                    grown[:start] = self._matrix[:start]
                self._matrix = grown
            self._matrix[start:end] = block
            self._slot_of.update((digest, slot) for slot, (digest, _) in enumerate(batch, start))
            self._size = end
        self.newest = newest

    def cosines(self, passages: Passages, vector: Vector, rows: Rows | None = None) -> NDArray[np.float32]:
        """For the rows, or for all; NaN where a passage has no vector."""
        slots = self._slots(passages) if rows is None else self._slots(passages)[rows]
        if self._matrix.shape[1] != len(vector):
            return np.full(len(slots), np.nan, np.float32)
        # einsum, unlike BLAS, gives a row the same result wherever it lies in the matrix, and starts no threads.
        if rows is None:
            cosines = np.einsum("ij,j->i", self._matrix[: self._size], vector)[slots]
        else:
            cosines = np.einsum("ij,j->i", self._matrix[np.maximum(slots, 0)], vector)
        return np.where(slots < 0, np.float32("nan"), cosines)

    def _slots(self, passages: Passages) -> Rows:
        key = passages.version, self.newest
        if self._aligned is None or self._aligned[0] != key:
            self._aligned = key, np.array([self._slot_of.get(digest, -1) for digest in passages.digests], np.intp)
        return self._aligned[1]
