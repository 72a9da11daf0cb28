"""What the canvas draws, as arrays. Points are complex numbers. A scene is built off the UI thread."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from explorer.graph.palette import theme_color, type_color
from explorer.model.as_of import is_undated
from explorer.model.graph import Relation, Theme
from explorer.ui.canvas import LEAF_ROOM
from explorer.ui.shell.state import Colouring, Filters, Highlight, Selection, View, visible

Points = NDArray[np.complex128]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

_SMALLEST, _LARGEST = 6.0, 19.0
_LINES_OF_THE_LARGEST = 8
_BEND = 26.0
_MOST_DODGING = 500_000
_CLEARANCE = 24
_TWO_LEVELS = 400


@dataclass(frozen=True)
class Camera:
    scale: float = 1.0
    offset: complex = 0j

    def to_world(self, point: complex) -> complex:
        return (point - self.offset) / self.scale

    def zoomed(self, factor: float, around: complex) -> "Camera":
        scale = min(5.0, max(0.01, self.scale * factor))
        return Camera(scale, around - self.to_world(around) * scale)


@dataclass(frozen=True)
class Emphasis:
    """`lit` parts are in front and the rest is dimmed, if `dims`. `drawn` says which edges show at all."""

    dims: bool
    selected: Mask
    lit: Mask
    lit_edges: Mask
    drawn: Mask
    selected_edge: int


class Scene:
    def __init__(
        self, view: View, filters: Filters, hidden: frozenset[str], colouring: Colouring, themes: Sequence[Theme]
    ) -> None:
        nodes, relations = visible(view, filters, hidden)
        self.nodes = sorted(nodes, key=lambda node: (-node.importance, node.id))
        self.relations = sorted(relations, key=lambda relation: relation.key in view.minor)
        self.is_tree = view.layout == "tree"
        self.index = {node.id: i for i, node in enumerate(self.nodes)}
        self.edge_index = {relation.key: i for i, relation in enumerate(self.relations)}
        self.points: Points = np.array([complex(*view.positions[node.id]) for node in self.nodes], complex)
        self.pinned: Mask = self._mask(view.pinned)
        self.sources: Indices = np.array([self.index[r.source] for r in self.relations], np.intp)
        self.targets: Indices = np.array([self.index[r.target] for r in self.relations], np.intp)
        self.major: Mask = np.array([filters.every_tie or r.key not in view.minor for r in self.relations], bool)
        ends = np.concatenate([self.sources[self.major], self.targets[self.major]])
        self.degrees: Indices = np.bincount(ends, minlength=len(self.nodes))
        self.facts: Mask = np.array([r.is_fact for r in self.relations], bool)
        self.ended: Mask = np.array([r.qualifiers.ended for r in self.relations], bool)
        self.undated: Mask = np.array([bool(filters.as_of) and is_undated(r) for r in self.relations], bool)
        self.denials: Mask = np.array([r.negated for r in self.relations], bool)
        self._contains: Mask = np.array([r.type == "contains" for r in self.relations], bool)
        self.widths: Floats = np.clip(0.6 + 0.6 * np.array([r.weight for r in self.relations], float), 0.9, 3.4)
        self._bends = _bends(self.relations)
        self._is_first = self._bends == 0
        if not self.is_tree and len(self.nodes) * len(self.relations) <= _MOST_DODGING:
            self._bends = np.where(self._is_first, self._dodges(), self._bends)
        self.is_tag: Mask = np.array([node.role == "tag" for node in self.nodes], bool)
        self._is_part: Mask = np.array([node.role != "entity" for node in self.nodes], bool)
        self.parents: set[int] = set()
        self.tags: dict[int, list[int]] = {}
        for relation in self.relations if self.is_tree else ():
            if relation.type == "contains":
                self.parents.add(self.index[relation.source])
            elif relation.type == "tagged":
                self.tags.setdefault(self.index[relation.source], []).append(self.index[relation.target])

        importance = np.sqrt(np.array([max(node.importance, 0) for node in self.nodes], float))
        low, high = importance.min(initial=1), importance.max(initial=2.5)
        self.radii: Floats = _SMALLEST + (_LARGEST - _SMALLEST) * (importance - low) / (high - low)
        if self.is_tree:
            self.radii = np.array(
                [{"folder": 13.0, "document": 13.0, "section": 9.0, "tag": 10.0}.get(n.role, 6.5) for n in self.nodes]
            )

        # A hub is a node that looks like one: by its lines or by its size.
        size = (self.radii - _SMALLEST) / (_LARGEST - _SMALLEST)
        self.prominence: Floats = self.degrees + _LINES_OF_THE_LARGEST * size

        home = {node: number for number, theme in enumerate(themes) for node in theme.nodes}
        homes = [home.get(node.id, -1) for node in self.nodes]
        by_theme = colouring == "theme"
        keys: list[str | int] = list(homes) if by_theme else [node.type for node in self.nodes]
        tints = {key: theme_color(key) if isinstance(key, int) else type_color(key) for key in set(keys)}
        self.colours = [tints[key] for key in keys]
        self.homes: Indices = np.array(homes, np.intp)
        self.islands: list[tuple[Theme, str, Indices]] = []
        if by_theme and view.kind == "overview" and not self.is_tree:
            groups = ((number, np.flatnonzero(self.homes == number)) for number in sorted(set(homes) - {-1}))
            islands = [(themes[n], tints[n], _core(self.points, group)) for n, group in groups if len(group) > 1]
            self.islands = islands if _lie_apart(self.points, [members for _, _, members in islands]) else []

    def on_screen(self, camera: Camera) -> tuple[Points, Floats]:
        """Nodes shrink more slowly than the distances between them, but never so slowly that they touch."""
        size = min(camera.scale**0.5, camera.scale * 1.7, 1.35)
        return self.points * camera.scale + camera.offset, np.maximum(self.radii * size, 1.5)

    def curves(self, points: Points, edges: Indices, scale: float) -> tuple[Points, Points, Points, Points]:
        """The four points of each edge's cubic curve."""
        start, end = points[self.sources[edges]], points[self.targets[edges]]
        gap = end - start
        aside = 1j * gap / np.maximum(np.abs(gap), 1e-6) * self._bends[edges] * min(scale**0.5, 1.3)
        first, second = start + gap / 3 + aside, end - gap / 3 + aside
        if self.is_tree:
            across = np.abs(gap.real) > 1
            first, second = np.where(across, start + gap.real / 2, first), np.where(across, end - gap.real / 2, second)
        return start, first, second, end

    def emphasis(self, selection: Selection, highlight: Highlight) -> Emphasis:
        selected = self._mask(selection.nodes)
        edge = self.edge_index.get(selection.relation.key, -1) if selection.relation else -1
        lit, lit_edges = self._mask(highlight.nodes), np.zeros(len(self.relations), bool)
        lit_edges[[self.edge_index[key] for key in highlight.relations if key in self.edge_index]] = True
        touching = selected[self.sources] | selected[self.targets]
        if lit.any():
            touching &= self.major
            crowded = lit_edges.sum() > 1.5 * lit.sum()
            lit_edges &= self.major | (not crowded)
        elif selected.sum() > 1:
            touching = selected[self.sources] & selected[self.targets] & self.major
        if edge >= 0:
            touching[edge] = True
        if self.is_tree:
            touching |= self._branches_under(self.sources[touching & (selected & self.is_tag)[self.targets]])
        touching |= self._branches_over(np.flatnonzero(selected & self._is_part))
        # Where a stated fact joins two nodes, their being named together says nothing more.
        lit_edges = (lit_edges | touching) & (self.major | self._is_first)
        if edge >= 0:
            lit_edges[edge] = True
        lit |= selected
        lit[self.sources[lit_edges]] = lit[self.targets[lit_edges]] = True
        drawn = self.major | lit_edges
        if self.is_tree and edge < 0:
            # A tag is written beside whatever has it, so its lines would only cross the names.
            drawn &= self.major | ~self.is_tag[self.targets]
        return Emphasis(bool(lit.any()), selected, lit, lit_edges, drawn, edge)

    def free_sides(self, points: Points, edges: Indices) -> list[str]:
        """For each node, its sides (see `labels.around`) from the one that the fewest of these edges leave by."""
        heading = points[self.targets[edges]] - points[self.sources[edges]]
        heading /= np.maximum(np.abs(heading), 1e-6)
        costs = np.tile([0.0, 0.05, 0.3, 0.35], (len(points), 1))
        # A label over an arrowhead hides the direction, so that counts for more.
        for ends, way, weight in ((self.sources, heading, 1.0), (self.targets, -heading, 2.0)):
            crossed = np.array([way.imag > 0.3, way.imag < -0.3, way.real > 0.75, way.real < -0.75]).T
            np.add.at(costs, ends[edges], crossed * weight * np.where(self.facts[edges], 1, 0.3)[:, None])
        return ["".join(order) for order in np.array(list("barl"))[costs.argsort(axis=1)].tolist()]

    def node_at(self, camera: Camera, point: complex) -> int | None:
        points, radii = self.on_screen(camera)
        gaps = np.abs(points - point) - radii
        return int(gaps.argmin()) if gaps.min(initial=np.inf) <= 3 else None

    def edge_at(self, camera: Camera, point: complex, drawn: Mask) -> int | None:
        points = self.on_screen(camera)[0] - point
        start, end = points[self.sources], points[self.targets]
        edges = np.flatnonzero(drawn & (np.abs(start) + np.abs(end) < 1.2 * np.abs(end - start) + 40))
        if not len(edges):
            return None
        curve = self.curves(points, edges, camera.scale)
        steps = np.array([along(curve, t) for t in np.linspace(0, 1, 9)])
        origins, runs = steps[:-1], np.diff(steps, axis=0)
        share = np.clip(-(origins * runs.conj()).real / np.maximum(np.abs(runs) ** 2, 1e-9), 0, 1)
        gaps = np.abs(origins + share * runs).min(axis=0)
        return int(edges[gaps.argmin()]) if gaps.min() <= 6 else None

    def nodes_within(self, camera: Camera, corner: complex, opposite: complex) -> list[str]:
        points = self.on_screen(camera)[0]
        a, b = points - corner, points - opposite
        return [self.nodes[i].id for i in np.flatnonzero((a.real * b.real <= 0) & (a.imag * b.imag <= 0))]

    def node_towards(self, origin: int, direction: complex) -> int:
        """The nearest node that lies roughly that way, or the origin."""
        gaps = (self.points - self.points[origin]) / direction
        cost = np.where(gaps.real > 0.3 * np.abs(gaps.imag), gaps.real + 2.5 * np.abs(gaps.imag), np.inf)
        return int(cost.argmin()) if np.isfinite(cost).any() else origin

    def framing(self, ids: Collection[str], width: float, top: float, bottom: float) -> Camera:
        """Room is left for labels. A tall tree is shown from its top, at a size that can be read."""
        chosen = self._mask(ids)
        points = self.points[chosen] if chosen.any() else self.points
        if not len(points):
            return Camera()
        low = complex(points.real.min(), points.imag.min())
        span = complex(points.real.max(), points.imag.max()) - low
        if self.is_tree:
            branches = self.points[(chosen | ~chosen.any()) & ~self.is_tag].real
            # What a part lies in is framed with it.
            reach = min(_TWO_LEVELS, low.real - self.points.real.min())
            low, span = low - reach, span + reach
            span = complex(max(span.real, branches.max(initial=0) + LEAF_ROOM - low.real), span.imag)
        left, right, above, below = (62, 20, 20, 20) if self.is_tree else (64, 64, 66 if self.islands else 28, 34)
        room = complex(max(width - left - right, 100), max(bottom - top - above - below, 60))
        across, down = room.real / max(span.real, 1), room.imag / max(span.imag, 1)
        scale = min(max(min(across, down), 0.5 if self.is_tree else 0.01), 0.75 if self.is_tree else 1.3)
        slack = room - span * scale
        if self.is_tree and slack.real < 0:
            # The folders give way, so that the leaves can be read.
            parts = self.points[np.array([node.role not in ("folder", "tag") for node in self.nodes], bool)].real
            low += min(-slack.real / scale, max(0, parts.min(initial=np.inf) - low.real))
        return Camera(scale, complex(left + max(slack.real, 0) / 2, top + above + max(slack.imag, 0) / 2) - low * scale)

    def points_in(self, old: "Scene") -> Points:
        """Where the nodes were in an earlier scene. New ones start from a neighbour that was there."""
        places = np.array([old.index.get(node.id, -1) for node in self.nodes], np.intp)
        known = places >= 0
        points = np.where(known, old.points[places], self.points)
        for near, far in ((self.sources, self.targets), (self.targets, self.sources)):
            grown = self.major & known[near] & ~known[far]
            points[far[grown]] = points[near[grown]]
        return points

    def _branches_under(self, nodes: Indices) -> Mask:
        """The edges down from these nodes to their leaves, which inherit their tags."""
        branches = np.zeros(len(self.relations), bool)
        while len(nodes):
            level = self._contains & ~branches & np.isin(self.sources, nodes)
            branches |= level
            nodes = self.targets[level]
        return branches

    def _branches_over(self, nodes: Indices) -> Mask:
        """The edges up from these nodes to all that they lie in."""
        branches = np.zeros(len(self.relations), bool)
        while len(nodes):
            level = self._contains & ~branches & np.isin(self.targets, nodes)
            branches |= level
            nodes = self.sources[level]
        return branches

    def _dodges(self) -> Floats:
        """An edge that ran through a third node would seem to end there, so it bows away."""
        if not self.relations:
            return np.zeros(0)
        start = self.points[self.sources, None]
        run = self.points[self.targets, None] - start
        seen = (self.points - start) * run.conj() / np.maximum(np.abs(run), 1e-6)
        between = (seen.real > _CLEARANCE) & (seen.real < np.abs(run) - _CLEARANCE)
        sideways = np.where(between, seen.imag, np.inf)
        nearest = sideways[np.arange(len(run)), np.abs(sideways).argmin(axis=1)]
        return np.where(np.abs(nearest) < _CLEARANCE, nearest - np.copysign(1.5 * _CLEARANCE, nearest), 0.0)

    def _mask(self, ids: Collection[str]) -> Mask:
        mask = np.zeros(len(self.nodes), bool)
        mask[[self.index[node] for node in ids if node in self.index]] = True
        return mask


def along(curve: tuple[Points, Points, Points, Points], t: float) -> Points:
    start, first, second, end = curve
    return np.asarray((1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * first + t * second) + t**3 * end)


def _bends(relations: Sequence[Relation]) -> Floats:
    """The first edge of a pair is straight, and the others bow out to either side in turn."""
    seen: Counter[tuple[str, str]] = Counter()
    bends = []
    for relation in relations:
        forward = relation.source < relation.target
        pair = (relation.source, relation.target) if forward else (relation.target, relation.source)
        lane = seen[pair]
        seen[pair] += 1
        bends.append(_BEND * ((lane + 1) // 2) * (1 if bool(lane % 2) == forward else -1))
    return np.array(bends, float)


def _core(points: Points, members: Indices) -> Indices:
    """Without the strays, such as a member that an expansion put beside another theme."""
    gaps = np.abs(points[members] - complex(np.median(points[members].real), np.median(points[members].imag)))
    return np.asarray(members[gaps <= 2.6 * np.median(gaps) + 60])


def _lie_apart(points: Points, groups: Sequence[Indices]) -> bool:
    """Whether nearly every node is closest to the middle of its own group. If not, outlines would only confuse."""
    if not groups:
        return False
    middles = np.array([points[group].mean() for group in groups])
    at_home = sum(int((np.abs(points[g, None] - middles).argmin(axis=1) == n).sum()) for n, g in enumerate(groups))
    return at_home >= 0.85 * sum(map(len, groups))
