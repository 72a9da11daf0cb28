"""Force layout: communities are placed first, then their nodes, then the components around each other."""

import math
from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from explorer.graph.communities import community_numbers
from explorer.graph.forces import Points, Repulsion, as_rows, centres, members, near_repulsion, scatter, summed
from explorer.graph.links import Edge, Floats, Indices, Links, entries, link_matrix, merged, totals
from explorer.graph.packing import box_middle, pack, separate
from explorer.model.graph import Point

LINK_LENGTH = 90.0
MIN_DISTANCE = 48.0
"""Between the centres of any two nodes, unless both were placed by the caller."""

_GRAVITY = 0.5
_COHESION = 0.4
_BETWEEN_COMMUNITIES = 0.2


def force_layout(
    node_ids: Sequence[str],
    edges: Sequence[Edge],
    placed: Mapping[str, Point] = MappingProxyType({}),
    pinned: Collection[str] = (),
) -> dict[str, Point]:
    """A position for every node, whatever their order.

    `placed` nodes only give way a little to new ones, and those of them that are `pinned` stay exactly where they are.
    """
    ids = sorted(set(node_ids))
    known = {node: placed[node] for node in ids if node in placed and all(map(math.isfinite, placed[node]))}
    if len(known) == len(ids):
        return known
    links = _springs(link_matrix(ids, edges))
    held = {node: known[node] for node in pinned if node in known}
    mobility = np.array([0.0 if node in held else 0.03 if node in known else 1.0 for node in ids])
    points = np.array([complex(*known.get(node, (0, 0))) for node in ids]) / LINK_LENGTH

    components = connected_components(links, directed=False)[1].astype(np.intp)
    anchored = np.isin(components, components[mobility < 1])
    if anchored.any():
        grown = _grow(_part(links, anchored), points[anchored], mobility[anchored] == 1)
        points[anchored] = separate(grown, mobility[anchored], MIN_DISTANCE / LINK_LENGTH)
    if not anchored.all():
        taken = _outline(_part(links, anchored), points[anchored])
        points[~anchored] = _fresh(_part(links, ~anchored), taken)
    moved = {node: (z.real, z.imag) for node, z in zip(ids, (points * LINK_LENGTH).tolist(), strict=True)}
    return moved | held


def _part(links: Links, chosen: NDArray[np.bool_]) -> Links:
    indices = np.flatnonzero(chosen)
    return csr_array(links[indices][:, indices])


def _springs(links: Links) -> Links:
    """Weights on a gentle scale around 1, so that no edge crushes its ends together."""
    if links.nnz:
        links.data = np.clip(np.sqrt(links.data / np.median(links.data)), 0.4, 2.5)
    return links


def _outline(links: Links, points: Points) -> Points:
    """The nodes and some points along their edges: the ground that a drawing covers."""
    a, b, _ = entries(links)
    return np.concatenate((points, (2 * points[a] + points[b]) / 3))


def _fresh(links: Links, taken: Points) -> Points:
    components = connected_components(links, directed=False)[1].astype(np.intp)
    points = _untangle(links, components)
    a, b, _ = entries(links)
    groups, edge_groups = members(components), members(np.append(components[a], components.max() + 1))
    shapes = []
    for group, own in zip(groups, edge_groups, strict=False):
        if len(group) > 1:
            points[group] = _fit(points[group], float(np.median(np.abs(points[a[own]] - points[b[own]]))))
        else:
            points[group] = 0
        shapes.append(np.concatenate((points[group], (2 * points[a[own]] + points[b[own]]) / 3)))
    return points + pack(shapes, taken)[components]


def _fit(points: Points, link_length: float) -> Points:
    """One component, centred, lying on its long side, with links of unit length where there is room for that."""
    points = points - complex(points.mean())
    points *= np.exp(-0.5j * np.angle((points**2).sum()))
    if len(points) <= 4:
        # On a slant, or their labels would lie on one line with the edges.
        points *= np.exp(0.6j)
    if len(points) == 2:
        return points / link_length
    spacing = float(np.median(KDTree(as_rows(points)).query(as_rows(points), [2])[0]))
    # A small graph is read with all its labels, which need more room than its nodes.
    gap = float(np.interp(len(points), (100, 600), (0.85, MIN_DISTANCE / LINK_LENGTH)))
    points = separate(points * max(1 / link_length, 0.72 / spacing), np.ones(len(points)), gap)
    return points - box_middle(points)


def _untangle(links: Links, components: Indices) -> Points:
    """Every component laid out around the origin."""
    size = len(components)
    communities = community_numbers(links)
    a, b, weights = entries(links)
    degree = np.bincount(a, minlength=size)
    weights = weights / np.minimum(degree[a], degree[b]) ** 0.9
    weights *= np.where(communities[a] == communities[b], 1, _BETWEEN_COMMUNITIES)
    springs = csr_array((weights, (a, b)), shape=links.shape)

    mass = np.bincount(communities).astype(float)
    homes = np.zeros(len(mass), np.intp)
    homes[communities] = components
    coarse = merged(springs, communities)
    start = _by_distance(coarse, homes) * np.sqrt(totals(homes, mass) / _GRAVITY)[homes]
    sites = _relax(coarse, start, homes, np.arange(len(mass)), mass, 80)
    start = sites[communities] + scatter(size) * np.sqrt(mass[communities])
    return _relax(springs, start, components, communities, np.ones(size), 160)


def _by_distance(links: Links, components: Indices) -> Points:
    """A start within the unit disc that unrolls chains and trees: classical scaling of hops from a few pivots."""
    points = scatter(len(components))
    for group in members(components):
        if len(group) > 4:
            hops = dijkstra(
                links[group][:, group], unweighted=True, indices=np.arange(0, len(group), len(group) // 30 + 1)
            )
            squares = hops**2 - (hops**2).mean(axis=0)
            _, spread, axes = np.linalg.svd(squares - squares.mean(axis=1, keepdims=True), full_matrices=False)
            flat = axes[0] * spread[0] + 1j * axes[1] * spread[1]
            points[group] = flat / np.abs(flat).max() + 0.05 * points[group]
    return points


def _relax(
    springs: Links, points: Points, components: Indices, communities: Indices, mass: Floats, steps: int
) -> Points:
    a, b, weights = entries(springs)
    stiffness = totals(a, weights * (a != b), len(points)) + mass * (_GRAVITY + _COHESION + 0.5)
    pull = totals(a, weights, len(points))
    repulsion = Repulsion(components, mass)
    speed = np.zeros_like(points)
    for heat in np.geomspace(2.0, 0.03, steps):
        force = repulsion(points) + springs @ points - pull * points
        force += _COHESION * (centres(communities, points)[communities] - points)
        # Stronger from above and below, for a landscape shape.
        force -= _GRAVITY * mass * (0.85 * points.real + 1.15j * points.imag)
        speed = _capped(0.7 * speed + 0.6 * force / stiffness, heat * np.sqrt(mass))
        points = points + speed
    return points


def _capped(vectors: Points, limit: Floats | float) -> Points:
    return np.asarray(vectors * np.minimum(1, limit / (np.abs(vectors) + 1e-12)))


def _grow(links: Links, points: Points, new: NDArray[np.bool_]) -> Points:
    """Place the new nodes of components whose other nodes stay put."""
    if not new.any():
        return points
    size = len(points)
    a, b, weights = entries(links)
    nearest = dijkstra(links, unweighted=True, indices=np.flatnonzero(~new), min_only=True, return_predecessors=True)
    hops, anchors = nearest[0], nearest[2]
    if new.mean() > 0.75:
        # Too little is placed to build on: lay out everything, and carry each part over to its nearest placed node.
        whole = _fresh(links, np.empty(0, complex))
        old, now = whole[~new] - whole[~new].mean(), points[~new] - points[~new].mean()
        whole = min(
            (_turned(whole, old, now), _turned(whole.conj(), old.conj(), now)), key=lambda w: np.std((points - w)[~new])
        )
        shift = (points - whole)[anchors]
        for _ in range(30):
            shift = np.where(new, (shift + summed(a, weights * shift[b], size)) / (1 + totals(a, weights, size)), shift)
        return np.where(new, whole + shift, points)

    crowd = np.bincount(anchors[new], minlength=size)[anchors]
    points = np.where(new, points[anchors] + scatter(size) * (hops + 0.4 * np.sqrt(crowd)), points)
    stiffness = totals(a, weights, size) + 1.5
    for heat in np.geomspace(2.0, 0.03, 70):
        gap = points[b] - points[a]
        force = summed(a, weights * (gap - 0.7 * gap / (np.abs(gap) + 1e-9)), size) + near_repulsion(points, 2.0)
        points = points + new * _capped(0.7 * force / stiffness, heat)
    return points


def _turned(points: Points, these: Points, onto: Points) -> Points:
    """The points under the rotation that best lays `these` on `onto`."""
    return np.asarray(points * np.exp(1j * np.angle((these.conj() * onto).sum())))
