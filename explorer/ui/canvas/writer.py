"""The text of a picture: the names of themes, nodes and relations, hubs before leaves."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter

from explorer.model.graph import Theme
from explorer.ui.canvas import LEAF_ROOM
from explorer.ui.canvas.labels import Lettering, Room, around
from explorer.ui.canvas.scene import Camera, Emphasis, Floats, Indices, Mask, Points, Scene, along
from explorer.ui.locale import relation_label
from explorer.ui.widgets.theme import colours, mixed, scaled_font, translucent

Label = tuple[QRectF, Literal["node", "edge", "theme"], int | Theme]

MOST_LABELS = 320
_CROWD = 700
_LABELS_IN_A_CROWD = 60
_MOST_HUBS, _HUB_PROMINENCE = 60, 4
_MOST_CHIPS = 3
_SHORTER = ((90, 2), (100, 1), (64, 1))


@cache
def lettering(scale: float, bold: bool = False) -> Lettering:
    return Lettering(scaled_font(scale, QFont.Weight.DemiBold if bold else QFont.Weight.Normal))


class Writer:
    def __init__(
        self,
        painter: QPainter,
        room: Room,
        scene: Scene,
        emphasis: Emphasis,
        camera: Camera,
        places: tuple[Points, Floats],
    ) -> None:
        self._painter, self._room, self._scene, self._emphasis, self._scale = (
            painter,
            room,
            scene,
            emphasis,
            camera.scale,
        )
        self._points, self._radii = places
        self._colours = colours()
        self.labels: list[Label] = []
        self._sides = ["barl"] * len(scene.nodes)
        if len(scene.nodes) <= _CROWD:
            edges = emphasis.lit_edges if emphasis.dims else emphasis.drawn
            self._sides = scene.free_sides(self._points, np.flatnonzero(edges))

    def captions(self, shores: Sequence[QRectF]) -> None:
        letters = lettering(1.0 if self._scale > 0.3 else 0.92, bold=True)
        for (theme, colour, _), shore in zip(self._scene.islands, shores, strict=True):
            # Always above its own island, and no wider: anywhere else it would seem to name a neighbour.
            lines = 2 if self._scale > 0.26 else 1
            text, width, height = letters.fit(theme.label, _stepped(max(60, min(shore.width() - 4, 400))), lines)
            place = QRectF(shore.center().x() - width / 2, shore.top() - height, width, height)
            if box := self._room.take([place], over_nodes=True):
                self._write((box, "theme", theme), text, letters, mixed(colour, self._colours.text, 0.75), 0.7)

    def names(self, chosen: Mask, opacity: float) -> Iterator[None]:
        scene, ink = self._scene, translucent(self._colours.text, opacity)
        crowded = bool(chosen.sum() > _CROWD)
        is_sparse = bool(chosen.sum() <= 130)
        insisted = 0 if opacity < 1 or scene.islands or scene.is_tree else _MOST_HUBS
        nodes = np.flatnonzero(chosen)
        # An island's hub is in its middle, where no place is free, and would lose out to the leaves at its shore.
        is_centre = np.zeros(len(scene.nodes), bool)
        for _, _, members in scene.islands if opacity == 1 else ():
            is_centre[members[scene.prominence[members].argmax()]] = True
        if not scene.is_tree:
            nodes = nodes[np.lexsort((-scene.prominence[nodes], ~is_centre[nodes]))]
        for rank, node in enumerate(nodes[: _LABELS_IN_A_CROWD if crowded else MOST_LABELS].tolist()):
            about, selected = scene.nodes[node], bool(self._emphasis.selected[node])
            point, radius = self._points[node], float(self._radii[node]) + 3 * selected
            is_main = node in scene.parents and about.role == "document" if scene.is_tree else scene.radii[node] > 15
            letters = lettering(0.92, selected or bool(is_main))
            name = f"#{about.name}" if about.role == "tag" else about.name
            chips = [(tag, *lettering(0.8).fit(f"#{scene.nodes[tag].name}", 110)) for tag in scene.tags.get(node, ())]
            chips = chips[: 2 if node in scene.parents else _MOST_CHIPS]
            chips_width = sum(chip[2] for chip in chips)
            if not scene.is_tree:
                widest, lines, order = 100.0 if is_centre[node] else 130.0, 2, self._sides[node]
            elif node in scene.parents:
                widest, lines, order = max(60, 195 * self._scale), 2, "ab"
            else:
                room = min(self._room.width - point.real - radius - 16, max(LEAF_ROOM * self._scale * 1.25, 520))
                widest, lines, order = max(60, room - chips_width), 1, "r"
            # A hub's neighbours crowd it, so its name may cover them.
            insists = (
                selected
                or bool(is_centre[node])
                or (rank < insisted and (crowded or (not is_sparse and scene.prominence[node] >= _HUB_PROMINENCE)))
            )
            # Where the whole name has no room, its beginning is better than a bare dot.
            shorter = () if scene.is_tree or opacity < 1 or not (is_sparse or insists) else _SHORTER
            for form in ((_stepped(widest), lines), *shorter):
                text, width, height = letters.fit(name, *form)
                if box := self._room.take(around(point, radius, width, height, order), over_nodes=insists):
                    break
            if box:
                self._write(
                    (box, "node", node), text, letters, ink, 0 if scene.islands and not insists else 0.78 * opacity
                )
                under = complex(point.real - chips_width / 2, point.imag + radius + 9)
                self._chips(chips, under if node in scene.parents else complex(box.right() + 3, point.imag), opacity)
            yield

    def relation_names(self, edges: Indices) -> Iterator[None]:
        scene, letters = self._scene, lettering(0.8)
        if len(edges) > MOST_LABELS or (scene.islands and not self._emphasis.dims and self._scale < 0.8):
            return
        curve = scene.curves(self._points, edges, self._scale)
        heading = (curve[3] - curve[2]) / np.maximum(np.abs(curve[3] - curve[2]), 1e-6)
        arrowheads = curve[3] - heading * (self._radii[scene.targets[edges]] + 5)
        self._room.add_nodes(arrowheads, np.full(len(edges), 3.0))
        spots = np.array([along(curve, t) for t in (0.5, 0.42, 0.58, 0.34, 0.66, 0.26)]).T.tolist()
        for edge, run, places in zip(edges.tolist(), (curve[3] - curve[0]).tolist(), spots, strict=True):
            relation = scene.relations[edge]
            text, width, height = letters.fit(relation_label(relation, brief=True), 220)
            choices = [QRectF(p.real - width / 2, p.imag - height / 2, width, height) for p in places]
            if (abs(run.real) > width + 30 or abs(run.imag) > height + 30) and (box := self._room.take(choices)):
                ink = self._colours.danger if relation.negated else self._colours.muted
                self._write((box, "edge", edge), text, letters, QColor(ink), 0.92)
            yield

    def _chips(self, chips: Sequence[tuple[int, str, float, float]], start: complex, opacity: float) -> None:
        for tag, text, width, height in chips:
            if box := self._room.take([QRectF(start.real, start.imag - height / 2, width - 3, height)]):
                ink = QColor(mixed(self._scene.colours[tag], self._colours.text, 0.8))
                ink.setAlphaF(opacity)
                self._write((box, "node", tag), text, lettering(0.8), ink, 0)
            start += width + 1

    def _write(self, label: Label, text: str, letters: Lettering, ink: QColor, veil: float) -> None:
        painter = self._painter
        if veil:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(translucent(self._colours.canvas, veil))
            painter.drawRoundedRect(label[0], 4, 4)
        painter.setFont(letters.font)
        painter.setPen(ink)
        painter.drawText(label[0], Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
        self.labels.append(label)


def _stepped(width: float) -> int:
    """Widths come in steps, so that measured names can be used again while the camera moves."""
    return int(width) // 10 * 10
