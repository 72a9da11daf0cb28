"""A small graph on a sheet of a given size, with room for every name and every relation's label."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]
"""A size is a point too: width + height × j."""

_SWEEPS, _TRIES = 36, 20
_NODE_GAP, _LABEL_GAP, _ARROW_ROOM = 14, 8, 18
# What each fault costs, in units of a line's length.
_OVERLAP, _CROSSING, _THROUGH_A_NAME, _THROUGH_A_LABEL, _DRIFT = 900, 130, 260, 50, 1.2


def arranged(
    start: Sequence[complex],
    sizes: Sequence[complex],
    links: Sequence[tuple[int, int, complex]],
    sheet: complex,
    *,
    keep_shape: bool = False,
) -> list[complex]:
    """The centres of boxes of these `sizes`. A link has the size of its label, or 0 if it is a faint line with none.

    The `start` is stretched over the sheet. Each box in turn then tries places nearby, in ever smaller steps.
    """
    if not start:
        return []
    search = _Search(np.array(start, complex), np.array(sizes, complex), links, sheet, keep_shape)
    random = np.random.default_rng(0)
    for reach in np.geomspace(sheet.real / (12 if keep_shape else 4), 8, _SWEEPS):
        for node in range(len(start)):
            search.move(node, reach * random.normal(size=(_TRIES, 2)) @ np.array([1, 0.7j]))
    return list(search.points.tolist())


class _Search:
    def __init__(
        self, start: Points, sizes: Points, links: Sequence[tuple[int, int, complex]], sheet: complex, keep_shape: bool
    ) -> None:
        self._sizes, self._sheet, self._drift = sizes, sheet, _DRIFT if keep_shape else 0
        self._a, self._b = (np.array([link[end] for link in links], int) for end in (0, 1))
        self._labels = np.array([label for _, _, label in links], complex)
        self._weights = np.where(self._labels != 0, 1, 0.15)
        self._short = 0.85 * (sheet.real * sheet.imag / max(len(start), 12)) ** 0.5
        self._start = np.asarray(
            _stretched(start.real) * sheet.real + 1j * _stretched(start.imag) * sheet.imag, complex
        )
        self.points = self._inside(self._start, sizes)

    def move(self, node: int, steps: Points) -> None:
        places = self._inside(self.points[node] + np.append(0, steps), self._sizes[node])
        self.points[node] = places[np.argmin(self._costs(node, places))]

    def _inside(self, points: Points, size: Points) -> Points:
        low, high = size / 2, self._sheet - size / 2
        return np.asarray(np.clip(points.real, low.real, high.real) + 1j * np.clip(points.imag, low.imag, high.imag))

    def _costs(self, node: int, places: Points) -> NDArray[np.float64]:
        """Axes are the places tried, the node's own links, and whatever they may run into."""
        points, size, is_own = self.points, self._sizes[node], (self._a == node) | (self._b == node)
        is_other = np.arange(len(points)) != node
        boxes, box_sizes = points[is_other], self._sizes[is_other]
        a, b, weights = points[self._a[~is_own]], points[self._b[~is_own]], self._weights[~is_own]
        middles, labels = ((a + b) / 2)[weights == 1], self._labels[~is_own][weights == 1]
        here = places[:, None]
        overlap = _overlap(here, size, boxes, box_sizes, _NODE_GAP).sum(1)
        overlap += _overlap(here, size, middles, labels, _ARROW_ROOM).sum(1)
        costs = _THROUGH_A_NAME * _passes(a, b, here, size) @ weights + self._drift * abs(places - self._start[node])
        # Unrelated boxes spread out a little.
        costs += (4_000 / (abs(here - boxes) + 40)).sum(1) * min(1, 6 / len(points))

        far_nodes, own_weights = (self._a + self._b - node)[is_own], self._weights[is_own]
        far, here = points[far_nodes][:, None], places[:, None, None]
        is_third = np.flatnonzero(is_other) != far_nodes[:, None]
        faults = np.maximum(abs(here - far)[..., 0], self._short) + _CROSSING * _crosses(here, far, a, b) @ weights
        faults += _THROUGH_A_NAME * (_passes(here, far, boxes, box_sizes) & is_third).sum(2)
        faults += _THROUGH_A_LABEL * _passes(here, far, middles, labels).sum(2)
        costs += faults @ own_weights

        mine, my_sizes = ((here + far) / 2)[:, own_weights == 1], self._labels[is_own][own_weights == 1][:, None]
        costs += _THROUGH_A_LABEL * (_passes(a, b, mine, my_sizes) @ weights).sum(1)
        overlap += _overlap(mine, my_sizes, boxes, box_sizes, _ARROW_ROOM).sum((1, 2))
        overlap += _overlap(mine, my_sizes, here, size, _ARROW_ROOM).sum((1, 2))
        overlap += _overlap(mine, my_sizes, middles, labels, _LABEL_GAP).sum((1, 2))
        overlap += np.triu(_overlap(mine, my_sizes, mine.swapaxes(1, 2), my_sizes.T, _LABEL_GAP), 1).sum((1, 2))
        return np.asarray(costs + _OVERLAP * overlap)


def _stretched(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Into 0…1, and partly by rank, which thins crowds out."""
    if not (span := np.ptp(values)):
        return np.full(len(values), 0.5)
    ranks = np.searchsorted(np.sort(values), values) / (len(values) - 1)
    return np.asarray(0.05 + 0.45 * ((values - values.min()) / span + ranks))


def _overlap(one: Points, size: Points, other: Points, other_size: Points, gap: float) -> NDArray[np.float64]:
    """0 for boxes that are a `gap` apart, and about 1 where one covers the other."""
    reach, distance = (size + other_size) / 2, one - other
    depth = np.minimum(reach.real - abs(distance.real), reach.imag - abs(distance.imag)) + gap
    return np.asarray(np.maximum(depth, 0) / (15 + gap))


def _cross(one: Points, other: Points) -> NDArray[np.float64]:
    return np.asarray((one.conj() * other).imag)


def _crosses(a: Points, b: Points, c: Points, d: Points) -> NDArray[np.bool_]:
    apart = _cross(b - a, c - a) * _cross(b - a, d - a) < -1
    return np.asarray(apart & (_cross(d - c, a - c) * _cross(d - c, b - c) < -1))


def _passes(a: Points, b: Points, centre: Points, size: Points) -> NDArray[np.bool_]:
    """Whether the line from `a` to `b` meets a box."""
    half, run, gap = size / 2 + 3 + 3j, (b - a) / 2, (a + b) / 2 - centre
    is_near = (abs(gap.real) < half.real + abs(run.real)) & (abs(gap.imag) < half.imag + abs(run.imag))
    return np.asarray(is_near & (abs(_cross(run, gap)) < half.real * abs(run.imag) + half.imag * abs(run.real)))
