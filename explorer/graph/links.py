"""A weighted graph as a sparse matrix, the same whatever the order of its nodes and edges."""

import math
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Edge = tuple[str, str, float]
Links: TypeAlias = "csr_array[np.float64, tuple[int, int]]"
Indices = NDArray[np.intp]
Floats = NDArray[np.float64]


def link_matrix(node_ids: Sequence[str], edges: Iterable[Edge]) -> Links:
    """Symmetric, with parallel edges summed. Loops, unknown ends and weights that are not positive are passed over."""
    place = {node: index for index, node in enumerate(node_ids)}
    rows = [
        (place[a], place[b], weight)
        for a, b, weight in edges
        if a != b and a in place and b in place and 0 < weight < math.inf
    ]
    table = np.array(rows, dtype=float).reshape(-1, 3)
    low, high = np.sort(table[:, :2].astype(np.intp), axis=1).T
    # Sums of floats depend on their order.
    order = np.lexsort((table[:, 2], high, low))
    half = csr_array((table[order, 2], (low[order], high[order])), shape=(len(place), len(place)))
    return csr_array(half + half.T)


def entries(links: Links) -> tuple[Indices, Indices, Floats]:
    """The row, column and weight of each entry, by row. An edge appears once in each direction."""
    rows = np.repeat(np.arange(links.shape[0]), np.diff(links.indptr))
    return rows, links.indices.astype(np.intp), links.data


def totals(groups: Indices, values: Floats, size: int = 0) -> Floats:
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def merged(links: Links, groups: Indices) -> Links:
    """The graph of the groups. Weight inside a group becomes its loop."""
    rows, columns, weights = entries(links)
    size = int(groups.max()) + 1
    return csr_array((weights, (groups[rows], groups[columns])), shape=(size, size))
