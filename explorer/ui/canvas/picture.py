"""One frame of a scene. It is painted in short steps, so that a large one never holds up the event loop."""

from collections.abc import Generator, Iterator, Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from explorer.graph.palette import DENIAL
from explorer.ui.canvas.labels import Room
from explorer.ui.canvas.scene import Camera, Emphasis, Indices, Scene
from explorer.ui.canvas.writer import MOST_LABELS, Label, Writer
from explorer.ui.locale import has_arrow
from explorer.ui.widgets.theme import colours, mixed, translucent

_DETAILED_EDGES = 900
_DETAILED_NODES = 700
_DIM = 0.2
FADED = 0.6
_SHORE = 28


class Picture:
    """Run `steps` to its end; `image` is then complete, and `labels` tells what each piece of text belongs to."""

    def __init__(
        self, scene: Scene, emphasis: Emphasis, camera: Camera, size: QSize, ratio: float, covered: Sequence[QRectF]
    ) -> None:
        self.scene, self.emphasis, self.camera, self.size = scene, emphasis, camera, size
        self.image = QImage(size * ratio, QImage.Format.Format_RGB32)
        self.image.setDevicePixelRatio(ratio)
        self.labels: list[Label] = []
        self._points, self._radii = scene.on_screen(camera)
        self._colours = colours()
        self._room = Room(size.width(), size.height())
        for box in covered:
            self._room.reserve(box)
        self.steps = self._paint()

    def _paint(self) -> Generator[None, None, None]:
        scene, emphasis = self.scene, self.emphasis
        self.image.fill(QColor(self._colours.canvas))
        x, y, margin = self._points.real, self._points.imag, 30
        sides = (x < -margin) + 2 * (x > self.size.width() + margin) + 4 * (y < -margin)
        sides = sides + 8 * (y > self.size.height() + margin)
        nodes, edges = sides == 0, emphasis.drawn & (sides[scene.sources] & sides[scene.targets] == 0)
        lit = emphasis.lit if emphasis.dims else nodes
        lit_edges = emphasis.lit_edges if emphasis.dims else edges
        with QPainter(self.image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            shores = [self._island(painter, colour, members) for _, colour, members in scene.islands]
            yield from self._edges(painter, np.flatnonzero(edges & ~lit_edges), _DIM)
            yield from self._nodes(painter, np.flatnonzero(nodes & ~lit), _DIM)
            yield from self._edges(painter, np.flatnonzero(edges & lit_edges), 1)
            yield from self._nodes(painter, np.flatnonzero(nodes & lit), 1)
            largest = np.flatnonzero(nodes & lit)[:MOST_LABELS]
            self._room.add_nodes(self._points[largest], self._radii[largest])
            writer = Writer(painter, self._room, scene, emphasis, self.camera, (self._points, self._radii))
            self.labels = writer.labels
            if not emphasis.dims:
                writer.captions(shores)
            yield from writer.names(nodes & emphasis.selected, 1)
            yield from writer.names(nodes & lit & ~emphasis.selected, 1)
            yield from writer.relation_names(np.flatnonzero(edges & lit_edges & scene.facts))
            if nodes.sum() <= _DETAILED_NODES:
                self._room.add_nodes(self._points[nodes & ~lit], self._radii[nodes & ~lit])
                yield from writer.names(nodes & ~lit, FADED)

    def _island(self, painter: QPainter, colour: str, members: Indices) -> QRectF:
        outline = QPolygonF([_point(corner) for corner in _hull(self._points[members].tolist())])
        shore = _SHORE * min(1.6, 2.2 * self.camera.scale)
        tint = mixed(colour, self._colours.canvas, 0.035 if self.emphasis.dims else 0.085)
        painter.setPen(QPen(tint, 2 * shore, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        painter.setBrush(tint)
        painter.drawPolygon(outline)
        return outline.boundingRect().adjusted(-shore, -shore, shore, shore)

    def _edges(self, painter: QPainter, edges: Indices, opacity: float) -> Iterator[None]:
        if len(edges) > _DETAILED_EDGES:
            yield from self._hairlines(painter, edges, opacity)
            return
        scene, emphasis = self.scene, self.emphasis
        thin = min(1.0, 0.45 + self.camera.scale * 0.7)
        curves = zip(*(part.tolist() for part in scene.curves(self._points, edges, self.camera.scale)), strict=True)
        for edge, (start, first, second, end) in zip(edges.tolist(), curves, strict=True):
            relation, width = scene.relations[edge], float(scene.widths[edge]) * thin
            strength = 0.9 if relation.is_fact else 0.55 if emphasis.dims or relation.type == "contains" else 0.36
            if (
                scene.islands
                and not emphasis.dims
                and len({*scene.homes[[scene.sources[edge], scene.targets[edge]]]}) > 1
            ):
                strength = 0.16
            strength *= FADED if scene.undated[edge] else 1
            ink = translucent(DENIAL if relation.negated else self._colours.edge, strength * opacity)
            if edge == emphasis.selected_edge:
                ink, width = QColor(DENIAL if relation.negated else self._colours.link), width + 1.2
            pen = QPen(ink, width, c=Qt.PenCapStyle.FlatCap)
            if relation.negated:
                pen.setDashPattern([4, 3])
            elif relation.qualifiers.ended:
                pen.setCapStyle(Qt.PenCapStyle.RoundCap)
                pen.setDashPattern([0.1, 3])
            elif scene.undated[edge]:
                pen.setStyle(Qt.PenStyle.DashDotLine)
            heading = (end - second) / (abs(end - second) or 1)
            gap, head = float(self._radii[scene.targets[edge]]) + 2, 4.5 + 2 * width
            if has_arrow(relation.type) and not scene.is_tree and abs(end - start) > 2 * gap + head:
                tip = end - heading * gap
                end = tip - heading * head
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(ink)
                wing = heading * head * 0.42j
                painter.drawPolygon(QPolygonF([_point(tip), _point(end + wing), _point(end - wing)]))
                second = second if abs(second - tip) > head + gap else end
            path = QPainterPath(_point(start))
            path.cubicTo(_point(first), _point(second), _point(end))
            painter.strokePath(path, pen)
            yield

    def _hairlines(self, painter: QPainter, edges: Indices, opacity: float) -> Iterator[None]:
        """Opaque, one pixel wide and not smoothed: the only kind of line that is cheap by the thousand."""
        scene = self.scene
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        facts, denials = scene.facts[edges] & ~scene.ended[edges] & ~scene.undated[edges], scene.denials[edges]
        for chosen, colour, strength in (
            (~facts & ~denials, self._colours.edge, 0.24),
            (facts & ~denials, self._colours.edge, 0.42),
            (denials, DENIAL, 0.7),
        ):
            painter.setPen(QPen(mixed(colour, self._colours.canvas, strength * max(opacity, 0.4)), 0))
            start, end = self._points[scene.sources[edges[chosen]]], self._points[scene.targets[edges[chosen]]]
            for first in range(0, len(start), 500):
                a, b = start[first : first + 500], end[first : first + 500]
                painter.drawLines(list(map(QLineF, a.real.tolist(), a.imag.tolist(), b.real.tolist(), b.imag.tolist())))
                yield
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _nodes(self, painter: QPainter, nodes: Indices, opacity: float) -> Iterator[None]:
        scene, canvas, ratio = self.scene, self._colours.canvas, self.image.devicePixelRatio()
        nodes, many = nodes[::-1], len(nodes) > _DETAILED_NODES
        places = zip(nodes.tolist(), self._points[nodes].tolist(), self._radii[nodes].tolist(), strict=True)
        for count, (node, point, radius) in enumerate(places):
            role, fill = scene.nodes[node].role, mixed(scene.colours[node], canvas, opacity)
            if many:
                size = round(radius * 2) / 2
                stamp = _stamp(role, size, fill.rgb(), canvas, ratio)
                painter.drawImage(int(point.real - size - 1), int(point.imag - size - 1), stamp)
            else:
                painter.setPen(QPen(QColor(canvas), 1.5))
                painter.setBrush(fill)
                draw_shape(painter, role, point, radius)
            if not count % 100:
                yield
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(canvas))
        for node in nodes[scene.pinned[nodes]]:
            draw_shape(painter, "entity", self._points[node], self._radii[node] * 0.3)
        painter.setPen(QPen(QColor(self._colours.link), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for node in nodes[self.emphasis.selected[nodes]]:
            draw_shape(painter, scene.nodes[node].role, self._points[node], self._radii[node] + 3)
            yield


def draw_shape(painter: QPainter, role: str, point: complex, radius: float) -> None:
    """Entities are round, tags are diamonds, and the parts of documents are square."""
    if role == "entity":
        painter.drawEllipse(_point(point), radius, radius)
    elif role == "tag":
        painter.drawPolygon(QPolygonF([_point(point + radius * 1.2 * turn) for turn in (1, 1j, -1, -1j)]))
    else:
        half = radius * 0.92
        painter.drawRoundedRect(QRectF(point.real - half, point.imag - half, 2 * half, 2 * half), half / 3, half / 3)


@lru_cache(maxsize=4_000)
def _stamp(role: str, radius: float, fill: int, outline: str, ratio: float) -> QImage:
    side = int((2 * radius + 3) * ratio)
    stamp = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    stamp.setDevicePixelRatio(ratio)
    stamp.fill(0)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(outline), 0.6))
        painter.setBrush(QColor(fill))
        draw_shape(painter, role, complex(radius + 1.5, radius + 1.5), radius)
    return stamp


def _point(point: complex) -> QPointF:
    return QPointF(point.real, point.imag)


def _hull(points: Sequence[complex]) -> list[complex]:
    """Andrew's monotone chain. SciPy has one, but importing it would hold up the window."""
    ordered = sorted(points, key=lambda point: (point.real, point.imag))
    hull: list[complex] = []
    for sweep in (ordered, ordered[::-1]):
        side: list[complex] = []
        for point in sweep:
            while len(side) > 1 and ((side[-1] - side[-2]).conjugate() * (point - side[-2])).imag <= 0:
                side.pop()
            side.append(point)
        hull += side[:-1]
    return hull
