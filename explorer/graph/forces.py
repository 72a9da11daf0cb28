"""Pushes and pulls on points in the plane. A point is a complex number, and one unit is the length of a link."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import fft
from scipy.spatial import KDTree

from explorer.graph.links import Floats, Indices

Points = NDArray[np.complex128]

_EXACT_UP_TO = 250
_SOFTNESS = 0.02


def summed(groups: Indices, vectors: Points, size: int = 0) -> Points:
    return np.asarray(np.bincount(groups, vectors.real, size) + 1j * np.bincount(groups, vectors.imag, size), complex)


def centres(groups: Indices, points: Points) -> Points:
    return summed(groups, points) / np.maximum(np.bincount(groups), 1)


def members(groups: Indices) -> list[Indices]:
    """The indices in each group."""
    return np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1])


def scatter(count: int) -> Points:
    """Points in the unit disc that look random and are the same every time."""
    radius, turn = np.random.default_rng(0).random((2, count))
    return np.asarray(np.sqrt(radius) * np.exp(2j * np.pi * turn))


def as_rows(points: Points) -> Floats:
    return np.column_stack((points.real, points.imag))


def close_pairs(points: Points, reach: float) -> tuple[Indices, Indices]:
    pairs = KDTree(as_rows(points)).query_pairs(reach, output_type="ndarray")
    return pairs[:, 0], pairs[:, 1]


def near_repulsion(points: Points, reach: float) -> Points:
    """A push of 1/distance that fades to nothing at `reach`."""
    a, b = close_pairs(points, reach)
    gap = points[a] - points[b]
    square = gap.real**2 + gap.imag**2
    push = gap * (1 - square / reach**2) / (square + _SOFTNESS)
    return summed(a, push, len(points)) - summed(b, push, len(points))


class Repulsion:
    """A push of mass/distance between all points of one component: exact in small ones, on a mesh in large ones."""

    def __init__(self, components: Indices, mass: Floats) -> None:
        groups = members(components)
        self._mass = mass
        self._large = [group for group in groups if len(group) > _EXACT_UP_TO]
        pairs = [group[_all_pairs(len(group))] for group in groups if 1 < len(group) <= _EXACT_UP_TO]
        self._a, self._b = np.concatenate([np.empty((2, 0), np.intp), *pairs], axis=1)
        self._product = mass[self._a] * mass[self._b]

    def __call__(self, points: Points) -> Points:
        gap = points[self._a] - points[self._b]
        push = gap * (self._product / (gap.real**2 + gap.imag**2 + _SOFTNESS))
        force = summed(self._a, push, len(points)) - summed(self._b, push, len(points))
        for group in self._large:
            force[group] = _mesh_repulsion(points[group], self._mass[group])
        return force


def _all_pairs(count: int) -> Indices:
    return np.array(np.triu_indices(count, 1))


def _mesh_repulsion(points: Points, mass: Floats) -> Points:
    """Spread the masses on a grid and convolve it with the force; add what the grid is too coarse to see."""
    side = 48 if len(points) < 900 else 96 if len(points) < 3000 else 128
    shifted = points - complex(points.real.min(), points.imag.min())
    cell = max(shifted.real.max(), shifted.imag.max(), 1.0) / (side - 2)
    (right, column), (down, row) = np.modf(shifted.real / cell), np.modf(shifted.imag / cell)
    corners = (row * side + column).astype(np.intp) + np.array([[0], [1], [side], [side + 1]])
    shares = np.array([(1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down]) * mass
    density = np.bincount(corners.ravel(), shares.ravel(), side * side).reshape(side, side).astype(np.complex64)
    field = fft.ifft2(fft.fft2(density, (2 * side, 2 * side)) * _kernel(side))[:side, :side].ravel()
    return np.asarray((field[corners] * shares).sum(axis=0) / cell + near_repulsion(points, min(1.5 * cell, 2.0)))


@cache
def _kernel(side: int) -> NDArray[np.complex64]:
    steps = np.fft.fftfreq(2 * side, 1 / (2 * side))
    gap = steps[None, :] + 1j * steps[:, None]
    return np.asarray(fft.fft2(gap / np.maximum(np.abs(gap) ** 2, 1)), np.complex64)
