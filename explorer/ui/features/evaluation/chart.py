"""A bar for each set-up, with its confidence interval."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from explorer.ui.widgets.theme import colours, scaled_font, translucent

_THICKNESS, _GAP = 10, 8


class Bar(NamedTuple):
    """`length` and the ends of `interval` are shares of the chart's width."""

    name: str
    figure: str
    length: float
    interval: tuple[float, float] | None = None


class BarChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bars: Sequence[Bar] = ()
        self.setFont(scaled_font(0.9))

    def show_bars(self, bars: Sequence[Bar]) -> None:
        self.bars = bars
        self.setFixedHeight(len(bars) * self._step())
        self.setAccessibleName("; ".join(f"{bar.name} {bar.figure}" for bar in bars))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        ink, width, line = colours(), self.width() - 1, self.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, bar in enumerate(self.bars):
                words = QRectF(0, place * self._step(), width, line)
                painter.setPen(QColor(ink.text))
                painter.drawText(words, Qt.AlignmentFlag.AlignLeft, bar.name)
                painter.setPen(QColor(ink.muted))
                painter.drawText(words, Qt.AlignmentFlag.AlignRight, bar.figure)
                track = QRectF(0, words.bottom() + 2, width, _THICKNESS)
                painter.setPen(Qt.PenStyle.NoPen)
                for colour, share in ((QColor(ink.hover), 1.0), (translucent(ink.accent, 0.75), bar.length)):
                    painter.setBrush(colour)
                    painter.drawRoundedRect(QRectF(0, track.top(), width * share, _THICKNESS), 3, 3)
                if bar.interval:
                    low, high = (max(1.0, width * end) for end in bar.interval)
                    painter.setPen(QPen(QColor(ink.text), 1.2))
                    painter.drawLine(QLineF(low, track.center().y(), high, track.center().y()))
                    for end in (low, high):
                        painter.drawLine(QLineF(end, track.top() + 2, end, track.bottom() - 2))

    def _step(self) -> int:
        return self.fontMetrics().height() + 2 + _THICKNESS + _GAP
