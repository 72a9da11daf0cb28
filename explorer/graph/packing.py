"""Keeping nodes, and whole components, out of each other's way. Units are those of `forces`."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from explorer.graph.forces import Points, as_rows, close_pairs, scatter, summed
from explorer.graph.links import Floats

_LANDSCAPE = 1.45
_MARGIN = 1.1
_BERTH = 2.2
_MOST_DOCKED = 8
_MOST_SPOTS = 60_000


def separate(points: Points, mobility: Floats, gap: float) -> Points:
    """Move points until each one of mobility 1 is `gap` from all others. The less mobile give way to those a little."""
    loose = mobility == 1
    points = points.copy()
    points[loose] += scatter(int(loose.sum())) * 1e-3
    for _ in range(60):
        a, b = close_pairs(points, gap)
        matters = loose[a] | loose[b]
        a, b = a[matters], b[matters]
        if not len(a):
            return points
        apart = points[a] - points[b]
        distance = np.abs(apart) + 1e-9
        push = apart / distance * (1.1 * gap - distance) / (mobility[a] + mobility[b])
        points += 0.8 * mobility * (summed(a, push, len(points)) - summed(b, push, len(points)))
    a, b = close_pairs(points, gap)
    jammed = np.unique(np.where(loose[b], b, a)[loose[a] | loose[b]])
    if len(jammed):
        points[jammed] = _nearest_free(points[jammed], np.delete(points, jammed), gap * 1.01)
    return points


def _nearest_free(wanted: Points, taken: Points, gap: float) -> list[complex]:
    """For each wanted point, a spot of its own on a lattice, clear of the taken points."""
    tree, used, found = KDTree(as_rows(taken)), set[complex](), []
    for point in np.round(wanted / gap):
        reach, free = 2, list[complex]()
        while not free:
            steps = np.arange(-reach, reach + 1)
            spots = point + (steps[None, :] + 1j * steps[:, None]).ravel()
            clear = spots[tree.query(as_rows(spots * gap))[0] >= gap]
            free, reach = [spot for spot in clear.tolist() if spot not in used], reach * 2
        nearest = min(free, key=lambda spot: abs(spot - point))
        used.add(nearest)
        found.append(nearest * gap)
    return found


def pack(shapes: Sequence[Points], taken: Points) -> Points:
    """Where to put each shape's origin so that all gather around the taken points, in a landscape."""
    radii = np.array([np.abs(shape).max() for shape in shapes])
    order = np.argsort(-radii, kind="stable")
    large = order[: min(_MOST_DOCKED, int((radii > 2.5).sum()))]
    origins = np.zeros(len(shapes), complex)
    for index in large:
        ground = np.unique(np.round(shapes[index]))
        origins[index] = _dock(ground, np.unique(np.round(taken))) if len(taken) else 0
        taken = np.concatenate((taken, shapes[index] + origins[index]))
    if len(rest := order[len(large) :]):
        origins[rest] = _fill([shapes[index] for index in rest], radii[rest], taken)
    return origins


def box_middle(points: Points) -> complex:
    return complex(points.real.min() + points.real.max(), points.imag.min() + points.imag.max()) / 2


def _dock(shape: Points, taken: Points) -> complex:
    """Bring the shape up to the taken points from the side that leaves the whole largest on a screen."""
    tree, middle = KDTree(as_rows(taken)), box_middle(taken)
    spots = []
    for side in np.exp(2j * np.pi * np.arange(16) / 16):
        distance = np.abs(taken - middle).max() + np.abs(shape).max() + _BERTH
        while (
            distance > 0 and (slack := np.min(tree.query(as_rows(shape + middle + side * distance))[0]) - _BERTH) > 0.3
        ):
            distance -= slack
        spots.append(complex(middle + side * distance))

    def size(spot: complex) -> float:
        width, height = np.ptp(as_rows(np.concatenate((taken, shape + spot))), axis=0)
        return float(max(width / _LANDSCAPE, height) + 0.05 * abs(spot - middle))

    return min(spots, key=size)


def _fill(shapes: Sequence[Points], radii: Floats, taken: Points) -> Points:
    """Give each shape the free spot that is nearest to the middle."""
    middle = box_middle(taken) if len(taken) else 0j
    area = float(((2 * radii + 2 * _MARGIN) ** 2).sum())
    reach = np.abs(taken - middle).max(initial=0) + math.sqrt(area) / 2 + radii.max() + _MARGIN
    while (origins := _fill_within(shapes, radii, taken - middle, reach)) is None:
        reach *= 1.5
    return origins + middle


def _fill_within(shapes: Sequence[Points], radii: Floats, taken: Points, reach: float) -> Points | None:
    spots = _lattice(reach, max(_MOST_SPOTS, 8 * len(shapes)))
    rows = as_rows(spots)
    room = KDTree(as_rows(taken)).query(rows)[0] if len(taken) else np.full(len(spots), np.inf)
    origins = np.zeros(len(shapes), complex)
    order = np.argsort(-radii, kind="stable")
    lone = order[radii[order] == 0]
    for index in order[: len(order) - len(lone)]:
        fits = room >= radii[index] + _MARGIN
        if not fits.any():
            return None
        origins[index] = spots[fits.argmax()]
        distance = np.abs(spots - origins[index]) - radii[index]
        # A shape is rarely round, and smaller ones may lie along its real outline.
        near = distance < radii[index] + _MARGIN
        outline = KDTree(as_rows(shapes[index] + origins[index]))
        distance[near] = outline.query(rows[near])[0]
        room = np.minimum(room, distance)
    free = spots[room >= _MARGIN][: len(lone)]
    if len(free) < len(lone):
        return None
    origins[lone] = free
    return origins


def _lattice(reach: float, most: int) -> Points:
    """A honeycomb of spots, from the middle outwards."""
    pitch = max(_MARGIN, reach * math.sqrt(4.7 * _LANDSCAPE / most))
    across, down = math.ceil(reach * _LANDSCAPE / pitch), math.ceil(reach / pitch / 0.866)
    column, row = np.meshgrid(np.arange(-across, across + 1), np.arange(-down, down + 1))
    spots = (pitch * (column + row % 2 / 2 + 0.866j * row)).ravel()
    return np.asarray(spots[np.argsort(np.hypot(spots.real / _LANDSCAPE, spots.imag), kind="stable")])
