"""Groups of nodes that are tied more to each other than to the rest.

This is the Louvain method with whole-array steps: layout calls it beside a live window, where a loop over nodes in
Python would hold the interpreter for seconds.
"""

from collections.abc import Collection, Iterable

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from explorer.graph.links import Edge, Indices, Links, entries, link_matrix, merged, totals

_ROUNDS = 60


def find_communities(node_ids: Collection[str], edges: Iterable[Edge], resolution: float = 1.0) -> list[list[str]]:
    """Connected groups that hold every node once, the largest first. A higher `resolution` gives smaller ones."""
    ids = sorted(set(node_ids))
    groups: dict[int, list[str]] = {}
    for node, group in zip(ids, community_numbers(link_matrix(ids, edges), resolution).tolist(), strict=True):
        groups.setdefault(group, []).append(node)
    return sorted(groups.values(), key=lambda members: (-len(members), members[0]))


def community_numbers(links: Links, resolution: float = 1.0) -> Indices:
    """Each node's community, numbered from 0 with no gaps."""
    groups = np.arange(links.shape[0])
    if not links.nnz:
        return groups
    random = np.random.default_rng(0)
    coarse = damped = _damp_hubs(links)
    while True:
        joined = _improve(coarse, np.arange(coarse.shape[0]), resolution, random)
        if joined.max() + 1 == len(joined):
            # Nodes that were carried along with a group get a last chance to leave it.
            return _improve(damped, groups, resolution, random)
        groups, coarse = joined[groups], merged(coarse, joined)


def _damp_hubs(links: Links) -> Links:
    """A tie to something that is tied to everything says little."""
    rows, columns, weights = entries(links)
    strength = totals(rows, weights)
    return csr_array((weights / np.sqrt(strength[rows] * strength[columns]), (rows, columns)), shape=links.shape)


def _improve(links: Links, groups: Indices, resolution: float, random: np.random.Generator) -> Indices:
    """Move nodes to the neighbouring group that raises modularity most, until none wants to move."""
    size = len(groups)
    rows, columns, weights = entries(links)
    strength = totals(rows, weights, size)
    price = resolution * strength / strength.sum()
    apart = rows != columns
    rows, columns, weights = rows[apart], columns[apart], weights[apart]
    groups = groups.copy()
    for _ in range(_ROUNDS):
        node, group, tie = entries(csr_array((weights, (rows, groups[columns])), shape=links.shape))
        volume = totals(groups, strength, size)
        own = group == groups[node]
        staying = totals(node[own], tie[own], size) - price * (volume[groups] - strength)
        gain = np.where(own, 0, tie - price[node] * volume[group] - staying[node])
        best = np.full(size, 1e-12)
        np.maximum.at(best, node, gain)
        wishes = np.flatnonzero(gain == best[node])
        if not len(wishes):
            break
        wishes = wishes[np.unique(node[wishes], return_index=True)[1]]
        # If all moved at once, neighbours would swap groups for ever.
        wishes = wishes[random.random(len(wishes)) < 0.5]
        groups[node[wishes]] = group[wishes]
    inside = groups[rows] == groups[columns]
    pieces = csr_array((weights[inside], (rows[inside], columns[inside])), shape=links.shape)
    return connected_components(pieces, directed=False)[1].astype(np.intp)
