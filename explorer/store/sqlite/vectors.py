"""The nearest vectors: a scan of 8-bit copies in memory picks the candidates, and the stored floats rank them."""

import sqlite3

import numpy as np
from numpy.typing import NDArray

from explorer.store.search_protocol import Vector
from explorer.store.sqlite.database import listed
from explorer.store.sqlite.passage_rows import Change, Mask, PassageRows, Rows
from explorer.store.sqlite.rows import integers

Floats = NDArray[np.float32]

_AT_ONCE = 4096
_SPARE_ROWS = 1.25
_DEVIATIONS = 5
_FEW_ALLOWED = 0.2


class Vectors:
    """By the rows of `passages`. The copies are made when the first search needs them."""

    dimensions: int
    _epoch: int
    _newest: int
    _largest_step: float
    _numbers: NDArray[np.int64]
    """Of each row's vector in the file, or 0."""
    _copied: NDArray[np.int64]
    """Of the vector that each row's codes were made from."""
    _codes: NDArray[np.int8]
    _steps: Floats

    def __init__(self, passages: PassageRows) -> None:
        self._passages = passages
        self._start_again(-1, 0)

    @property
    def embedded(self) -> int:
        return int(np.count_nonzero(self._numbers))

    def catch_up(self, sql: sqlite3.Connection, change: Change) -> None:
        [(epoch, newest, size)] = sql.execute(
            """SELECT vector_epoch, (SELECT coalesce(max(number), 0) FROM vectors),
            coalesce((SELECT length(vector) FROM vectors LIMIT 1), 0) FROM search_state"""
        )
        if (epoch, size // 4) != (self._epoch, self.dimensions):
            self._start_again(epoch, size // 4)
        passages = self._passages
        self._numbers = np.pad(self._numbers, (0, len(passages.ids) - len(self._numbers)))
        self._numbers[change.removed] = 0
        if not self._newest and newest:
            self._link(sql, "passages p JOIN vectors v USING (digest)")
        if self._newest and len(change.added):
            first = int(passages.numbers[change.added[0]])
            self._link(sql, "passages p CROSS JOIN vectors v USING (digest) WHERE p.number >= ?", first)
        if 0 < self._newest < newest:
            self._link(sql, "vectors v CROSS JOIN passages p USING (digest) WHERE v.number > ?", self._newest)
        self._newest = max(self._newest, newest)

    def cosines(self, sql: sqlite3.Connection, vector: Vector, rows: Rows) -> Floats:
        """Exact; NaN where a passage has no vector."""
        cosines = np.full(len(rows), np.nan, np.float32)
        embedded = self._numbers[rows].nonzero()[0] if len(vector) == self.dimensions else rows[:0]
        for start in range(0, len(embedded), _AT_ONCE):
            part = embedded[start : start + _AT_ONCE]
            # einsum, unlike BLAS, gives a row the same result wherever it lies in the matrix, and starts no threads.
            cosines[part] = np.einsum("ij,j->i", self._stored(sql, rows[part]), vector)
        return cosines

    def nearest(self, sql: sqlite3.Connection, vector: Vector, limit: int, allowed: Mask) -> dict[str, float]:
        allowed = allowed & (self._numbers > 0)
        if len(vector) != self.dimensions or limit < 1:
            return {}
        rows = self._candidates(sql, vector, limit, allowed) if allowed.sum() > limit else allowed.nonzero()[0]
        return self._passages.best(rows, self.cosines(sql, vector, rows), limit)

    def _candidates(self, sql: sqlite3.Connection, vector: Vector, limit: int, allowed: Mask) -> Rows:
        """All that rounding may have pushed out of the first places."""
        import numkong

        self._copy_new(sql)
        is_narrow = np.count_nonzero(allowed) < _FEW_ALLOWED * len(allowed)
        scanned = allowed.nonzero()[0] if is_narrow else slice(len(allowed))
        [code], [step] = _rounded(vector[None].astype(np.float32))
        products = np.asarray(numkong.cdist(self._codes[scanned], code[None], "dot"), np.float32).ravel()
        cosines = products * self._steps[scanned]
        cosines[~allowed[scanned]] = -np.inf
        # Rounding a unit vector to steps of s moves a cosine by s / sqrt(12), as a standard deviation.
        doubt = _DEVIATIONS * np.hypot(self._largest_step, step) / np.sqrt(6)
        near = (cosines >= np.partition(cosines, -limit)[-limit] - doubt / step).nonzero()[0]
        rows: Rows = near if isinstance(scanned, slice) else scanned[near]
        return rows

    def _start_again(self, epoch: int, dimensions: int) -> None:
        self._epoch, self.dimensions, self._newest, self._largest_step = epoch, dimensions, 0, 0.0
        self._numbers, self._copied = np.empty(0, np.int64), np.empty(0, np.int64)
        self._codes, self._steps = np.empty((0, dimensions), np.int8), np.empty(0, np.float32)

    def _link(self, sql: sqlite3.Connection, pairs: str, *values: int) -> None:
        [(joined,)] = sql.execute(f"SELECT group_concat(p.number || ',' || v.number) FROM {pairs}", values)
        passages, vectors = integers(joined).reshape(-1, 2).T
        self._numbers[self._passages.numbered(passages)] = vectors

    def _copy_new(self, sql: sqlite3.Connection) -> None:
        size = len(self._numbers)
        if size > len(self._codes):
            # Rows that are never written take no memory.
            codes = np.zeros((int(size * _SPARE_ROWS), self.dimensions), np.int8)
            codes[: len(self._codes)], more = self._codes, (0, len(codes) - len(self._codes))
            self._codes, self._steps, self._copied = codes, np.pad(self._steps, more), np.pad(self._copied, more)
        new = (self._numbers > self._copied[:size]).nonzero()[0]
        new = new[self._numbers[new].argsort()]
        for start in range(0, len(new), _AT_ONCE):
            rows = new[start : start + _AT_ONCE]
            self._codes[rows], self._steps[rows] = _rounded(self._stored(sql, rows))
            self._copied[rows] = self._numbers[rows]
            self._largest_step = max(self._largest_step, float(self._steps[rows].max()))

    def _stored(self, sql: sqlite3.Connection, rows: Rows) -> Floats:
        """One of another size, which `check` reports, is near to nothing."""
        query = """SELECT iif(length(vector) = ?2, vector, zeroblob(?2))
            FROM json_each(?1) CROSS JOIN vectors ON number = value"""
        found = sql.execute(query, (listed(self._numbers[rows].tolist()), 4 * self.dimensions))
        return np.frombuffer(b"".join([blob for (blob,) in found]), "<f4").reshape(len(rows), self.dimensions)


def _rounded(vectors: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Each vector as whole multiples of a step of its own."""
    steps = np.maximum(np.abs(vectors).max(axis=1), np.float32(1e-9)) / np.float32(127)
    return np.rint(vectors / steps[:, None]).astype(np.int8), steps
