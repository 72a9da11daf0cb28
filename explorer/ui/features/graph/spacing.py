"""Fitting a small force layout to the canvas, so that its names and relations have room to be read."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse.csgraph import shortest_path

from explorer.graph.links import Edge, link_matrix
from explorer.model.graph import Point

_LINK = 115.0
_CELL = 128 + 72j
"""The width and height that a node and its name need."""
_GAP, _CAPTIONED_GAP = 250 + 150j, 160 + 235j
"""Between islands, for the names at their edges or for their captions."""


def evened(positions: Mapping[str, Point], edges: Sequence[Edge], aspect: float) -> dict[str, Point]:
    """Links of about one length (by stress majorisation), in a shape near `aspect`, with no two names colliding."""
    ids = sorted(positions)
    if len(ids) < 3:
        return {node: (1.6 * x, 1.6 * y) for node, (x, y) in positions.items()}
    links = link_matrix(ids, edges)
    links.data[:] = 1
    degree = np.sqrt(links.sum(axis=1))
    # A hub needs a wider ring for its neighbours.
    lengths = links.toarray() * (0.72 + 0.085 * (degree[:, None] + degree))
    hops = shortest_path(lengths, directed=False)
    apart = np.isinf(hops)
    wanted = _LINK * np.where(apart, 0.3 * len(ids) ** 0.5 + 1, hops**0.88)
    weights = np.where(apart, 0.3, 1) / np.maximum(wanted, 1) ** 2 * (wanted > 0)
    points = np.array([complex(*positions[node]) for node in ids])
    for _ in range(200):
        gaps = points[:, None] - points
        goals = points + wanted * gaps / np.maximum(np.abs(gaps), 1e-6)
        points = 0.2 * points + 0.8 * (weights * goals).sum(axis=1) / weights.sum(axis=1)

    points -= points.mean()
    points *= np.exp(-0.5j * np.angle((points**2).sum())) * (1 if aspect >= 1 else 1j)
    points *= np.exp(0.5j) if len(ids) < 7 else 1
    stretch = np.clip(aspect * max(np.ptp(points.imag), 1) / max(np.ptp(points.real), 1), 0.6, 1.7) ** 0.5
    cells = points.real * stretch / _CELL.real + 1j * points.imag / stretch / _CELL.imag
    for _ in range(60):
        gaps = cells[:, None] - cells
        distances = np.maximum(np.abs(gaps), 1e-6)
        cells += 0.35 * (gaps / distances * np.maximum(1 - distances, 0)).sum(axis=1)
    return {node: (z.real * _CELL.real, z.imag * _CELL.imag) for node, z in zip(ids, cells.tolist(), strict=True)}


def grown(placed: Mapping[str, Point], new: Sequence[str], edges: Sequence[Edge]) -> dict[str, Point]:
    """Each new node takes the free spot nearest to its neighbours. No placed node moves."""
    cells = {node: complex(x / _CELL.real, y / _CELL.imag) for node, (x, y) in placed.items()}
    ties: dict[str, list[tuple[str, float]]] = {node: [] for node in new}
    for a, b, weight in edges:
        ties.get(a, []).append((b, weight))
        ties.get(b, []).append((a, weight))
    steps = np.arange(1, 900)
    spiral = 0.45 * np.sqrt(steps) * np.exp(2.39996j * steps)
    waiting = list(new)
    while waiting:
        node = next((node for node in waiting if any(other in cells for other, _ in ties[node])), waiting[0])
        waiting.remove(node)
        taken = np.array(list(cells.values()))
        anchors = [(cells[other], weight) for other, weight in ties[node] if other in cells]
        goal = sum(z * w for z, w in anchors) / sum(w for _, w in anchors) if anchors else complex(taken.mean())
        spots = goal + spiral
        room = np.abs(spots[:, None] - taken).min(axis=1)
        # With no neighbour, it stands clear of the rest, where its own neighbours will find room.
        reach = np.abs((spots - goal).real * _CELL.real + 1j * (spots - goal).imag * _CELL.imag)
        free = room >= (1.05 if anchors else 2.6 if ties[node] else 1.3)
        cells[node] = complex(spots[np.where(free, reach, np.inf).argmin() if free.any() else room.argmax()])
    return {**placed, **{node: (cells[node].real * _CELL.real, cells[node].imag * _CELL.imag) for node in new}}


def shelved(islands: Sequence[Mapping[str, Point]], aspect: float, *, captioned: bool) -> dict[str, Point]:
    """Islands in centred rows, as wide as fill the page best."""
    gap = _CAPTIONED_GAP if captioned else _GAP
    corners, sizes = [], []
    for island in islands:
        xs, ys = zip(*island.values(), strict=True)
        corners.append(complex(min(xs), min(ys)))
        sizes.append(complex(max(xs), max(ys)) - corners[-1] + gap)

    def extent(row: range) -> complex:
        return complex(sum(sizes[i].real for i in row), max(sizes[i].imag for i in row))

    def rows_within(width: float) -> list[range]:
        rows = [range(1)]
        for index in range(1, len(sizes)):
            longer = range(rows[-1].start, index + 1)
            rows[-1:] = [longer] if extent(longer).real <= width else [rows[-1], range(index, index + 1)]
        return rows

    def page(rows: list[range]) -> float:
        width, height = max(extent(row).real for row in rows), sum(extent(row).imag for row in rows)
        return max((width - gap.real) / aspect, height - gap.imag)

    square = (aspect * sum(size.real * size.imag for size in sizes)) ** 0.5
    points: dict[str, Point] = {}
    top = 0.0
    for row in min(map(rows_within, square * np.linspace(0.7, 1.8, 23)), key=page):
        left = -extent(row).real / 2
        for index in row:
            shift = complex(left, top + (extent(row).imag - sizes[index].imag) / 2) - corners[index]
            points |= {node: (x + shift.real, y + shift.imag) for node, (x, y) in islands[index].items()}
            left += sizes[index].real
        top += extent(row).imag
    return points
