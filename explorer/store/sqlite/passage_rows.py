"""What search keeps in memory of each passage. It follows a change by reading only what has changed."""

import heapq
import sqlite3
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.model.search import Filter
from explorer.store.sqlite.rows import filter_condition, integers
from explorer.store.subjects import Subjects

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]

_MOST_FILTERS = 32
_ROWS_AT_ONCE = 20_000


class Change(NamedTuple):
    added: Rows
    removed: Rows


def pack_subjects(subjects: Subjects) -> str:
    return "\n".join("\t".join(keys) for keys in subjects)


def unpack_subjects(packed: str) -> Subjects:
    main, _, loose = packed.partition("\n")
    return Subjects(tuple(main.split("\t")) if main else (), tuple(loose.split("\t")) if loose else ())


class PassageRows:
    """A row for each passage, in the order they were stored. One that is removed keeps its row, but is not `alive`.

    That works because no passage ever gets the number of an earlier one.
    """

    def __init__(self) -> None:
        self.ids: list[str] = []
        self.count = 0
        """Of those that are alive."""
        self.numbers: NDArray[np.int64] = np.empty(0, np.int64)
        self.lengths: NDArray[np.float32] = np.empty(0, np.float32)
        self.alive: Mask = np.empty(0, np.bool_)
        self.mean_length = 0.0
        self._row_by_number: Rows = np.empty(0, np.intp)
        self._starts: NDArray[np.int64] = np.empty(0, np.int64)
        self._subject_hashes: NDArray[np.int64] = np.empty(0, np.int64)
        self._subject_rows: Rows = np.empty(0, np.intp)
        self._version = -1
        self._allowed: dict[Filter, Mask] = {}

    def catch_up(self, sql: sqlite3.Connection) -> Change:
        """To a later revision."""
        self._allowed.clear()
        size, removed = len(self.ids), np.empty(0, np.intp)
        [(version,)] = sql.execute("SELECT text_version FROM search_state")
        if version != self._version:
            removed = self._drop_removed(sql) if size else removed
            self._read_new(sql)
            self.count = int(np.count_nonzero(self.alive))
            self.mean_length = float(self.lengths[self.alive].sum(dtype=np.float64)) / max(1, self.count)
            self._version = version
        return Change(np.arange(size, len(self.ids)), removed)

    def numbered(self, numbers: NDArray[np.int64]) -> Rows:
        return self._row_by_number.take(numbers)

    def about(self, phrases: Collection[str], limit_each: int, allowed: Mask) -> dict[str, list[str]]:
        """Ids by start and id. Subjects are found by their hashes, which take a tenth of the room of a dictionary."""
        hashes = np.fromiter(map(hash, phrases), np.int64, len(phrases))
        firsts, ends = (self._subject_hashes.searchsorted(hashes, side) for side in ("left", "right"))
        found = {}
        for phrase, first, end in compress(zip(phrases, firsts, ends, strict=True), (firsts < ends).tolist()):
            rows = self._subject_rows[first:end]
            rows = rows[allowed[rows]]
            rows = _greatest(rows, -self._starts[rows], limit_each)
            placed = zip(self._starts[rows].tolist(), map(self.ids.__getitem__, rows.tolist()), strict=True)
            if ids := [id_ for _, id_ in heapq.nsmallest(limit_each, placed)]:
                found[phrase] = ids
        return found

    def allowed(self, sql: sqlite3.Connection, within: Filter | None) -> Mask:
        """Which rows are alive and pass the filter."""
        if not within:
            return self.alive
        if (mask := self._allowed.get(within)) is None:
            if within.without:
                # The copies that are left out differ from question to question, and are few.
                others = self.allowed(sql, replace(within, without=()))
                mask = others & ~self._passing(sql, Filter(documents=within.without))
            else:
                mask = self._passing(sql, within)
            if len(self._allowed) >= _MOST_FILTERS:
                self._allowed.clear()
            self._allowed[within] = mask
        return mask

    def best(self, rows: Rows, scores: NDArray[np.float32], limit: int) -> dict[str, float]:
        """`scores` are those of the rows."""
        kept = _greatest(np.arange(len(rows)), scores, limit)
        ranked = sorted(zip((-scores[kept]).tolist(), map(self.ids.__getitem__, rows[kept].tolist()), strict=True))
        return {id_: -score for score, id_ in ranked[:limit]}

    def _passing(self, sql: sqlite3.Connection, within: Filter) -> Mask:
        condition, values = filter_condition(within)
        query = "SELECT group_concat(p.number) FROM documents d CROSS JOIN passages p ON d.number = p.document"
        mask = np.zeros(len(self.ids), np.bool_)
        mask[self.numbered(integers(sql.execute(f"{query} WHERE {condition}", values).fetchone()[0]))] = True
        return mask

    def _drop_removed(self, sql: sqlite3.Connection) -> Rows:
        count = "SELECT (SELECT count(*) FROM passages) - (SELECT count(*) FROM passages WHERE number > ?)"
        if sql.execute(count, (int(self.numbers[-1]),)).fetchone()[0] == self.count:
            return np.empty(0, np.intp)
        stored = integers(sql.execute("SELECT group_concat(number) FROM passages").fetchone()[0])
        removed = (self.alive & ~np.isin(self.numbers, stored)).nonzero()[0]
        self.alive[removed] = False
        for row in removed.tolist():
            self.ids[row] = ""
        return removed

    def _read_new(self, sql: sqlite3.Connection) -> None:
        cursor = sql.execute(
            "SELECT passage, start, length, id, subjects FROM search_entries WHERE passage > ? ORDER BY passage",
            (int(self.numbers.max(initial=0)),),
        )
        blocks = [np.stack([self.numbers, self._starts, self.lengths.astype(np.int64)])]
        subject_blocks = [np.empty((0, 2), np.int64)]
        while batch := cursor.fetchmany(_ROWS_AT_ONCE):
            *columns, ids, subjects = zip(*batch, strict=True)
            blocks.append(np.array(columns, np.int64))
            pairs = ((hash(key), row) for row, own in enumerate(subjects, len(self.ids)) for key in _keys(own) if key)
            subject_blocks.append(np.fromiter(pairs, np.dtype((np.int64, 2))))
            self.ids += ids
        self._index_subjects(*np.concatenate(subject_blocks).T)
        self.numbers, self._starts, lengths = np.concatenate(blocks, axis=1)
        self.lengths = lengths.astype(np.float32)
        # The numbers of long gone passages are never written to, and so take no memory.
        self._row_by_number = np.zeros(self.numbers.max(initial=0) + 1, np.intp)
        self._row_by_number[self.numbers] = np.arange(len(self.numbers))
        self.alive = np.concatenate([self.alive, np.ones(len(self.ids) - len(self.alive), np.bool_)])

    def _index_subjects(self, hashes: NDArray[np.int64], rows: Rows) -> None:
        order = hashes.argsort()
        places = self._subject_hashes.searchsorted(hashes[order])
        self._subject_hashes = np.insert(self._subject_hashes, places, hashes[order])
        self._subject_rows = np.insert(self._subject_rows, places, rows[order])


def _keys(packed: str) -> Sequence[str]:
    return packed.replace("\n", "\t").split("\t")


def _greatest(rows: Rows, values: NDArray[np.float32] | NDArray[np.int64], limit: int) -> Rows:
    """That many, and those that tie with the last."""
    return rows[values >= np.partition(values, -limit)[-limit]] if len(rows) > limit > 0 else rows
