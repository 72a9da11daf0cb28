"""Finding room for labels, so that none covers another."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF

from explorer.text import shortened
from explorer.ui.canvas.scene import Floats, Points

_CELL = 2


class Room:
    """The screen as grids of cells: those under a label, and those under a node."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self._height = width, height
        self._labels = np.zeros((height // _CELL + 2, width // _CELL + 2), bool)
        self._nodes = np.zeros_like(self._labels)

    def add_nodes(self, points: Points, radii: Floats) -> None:
        for point, radius in zip(points.tolist(), (radii * 0.8).tolist(), strict=True):
            self._nodes[_cells(QRectF(point.real - radius, point.imag - radius, 2 * radius, 2 * radius))] = True

    def reserve(self, box: QRectF) -> None:
        self._labels[_cells(box)] = True

    def take(self, choices: Sequence[QRectF], *, over_nodes: bool = False) -> QRectF | None:
        """The first choice that is wholly on screen and free. `over_nodes` allows covering nodes as a last resort."""
        inside = (b for b in choices if b.x() >= 0 <= b.y() and b.right() < self.width and b.bottom() < self._height)
        spare = None
        for box in inside:
            cells = _cells(box)
            if not self._labels[cells].any():
                if not self._nodes[cells].any():
                    spare = box
                    break
                spare = spare or (box if over_nodes else None)
        if spare:
            self.reserve(spare)
        return spare


def around(point: complex, radius: float, width: float, height: float, order: str) -> list[QRectF]:
    """Places beside a node, in an order of the letters b(elow), a(bove), r(ight) and l(eft)."""
    x, y, gap = point.real, point.imag, radius + 2
    corners = {
        "b": (x - width / 2, y + gap),
        "a": (x - width / 2, y - gap - height),
        "r": (x + gap, y - height / 2),
        "l": (x - gap - width, y - height / 2),
    }
    return [QRectF(round(corners[side][0]), round(corners[side][1]), width, height) for side in order]


class Lettering:
    """One font, with the measured forms of names kept between frames."""

    def __init__(self, font: QFont) -> None:
        self.font, self._metrics = font, QFontMetricsF(font)
        self._line = round(self._metrics.height())
        self.fit = lru_cache(maxsize=20_000)(self._fit)

    def _fit(self, name: str, widest: int, lines: int = 1) -> tuple[str, float, float]:
        """The text to draw, with its width and height."""
        rest, rows = shortened(name, 160), list[str]()
        while len(rows) < lines - 1 and self._metrics.horizontalAdvance(rest) > widest:
            fitting = len(self._metrics.elidedText(rest, Qt.TextElideMode.ElideRight, widest))
            if (cut := rest.rfind(" ", 3, fitting + 1)) < 0:
                break
            rows.append(rest[:cut].removesuffix(" ·"))
            rest = rest[cut + 1 :].removeprefix("· ")
        rows.append(self._metrics.elidedText(rest, Qt.TextElideMode.ElideRight, widest))
        return "\n".join(rows), round(max(map(self._metrics.horizontalAdvance, rows))) + 6, self._line * len(rows)


def _cells(box: QRectF) -> tuple[slice, slice]:
    left, top = box.x(), box.y()
    rows = slice(max(0, int(top // _CELL)), max(0, int(-(-(top + box.height()) // _CELL))))
    return rows, slice(max(0, int(left // _CELL)), max(0, int(-(-(left + box.width()) // _CELL))))
