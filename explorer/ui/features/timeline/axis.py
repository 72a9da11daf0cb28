"""The time axis, which pans and zooms."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from explorer.graph.time_axis import ENDING, Axis, Span, framing, span_of
from explorer.model.timeline import Event
from explorer.text import shortened
from explorer.ui.locale import tr, trn
from explorer.ui.widgets import tooltip
from explorer.ui.widgets.theme import colours, scaled_font, translucent

_FEWEST_DAYS, _MOST_IN_A_HINT, _REACH = 1, 8, 3


class TimeAxis(QWidget):
    """`shown` is the stretch of time in sight, and `marked` has the indices of the events to stand out."""

    moved = Signal()
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.events: Sequence[Event] = ()
        self.shown: Span = (0, 1)
        self.marked: set[int] = set()
        self._spans: list[Span] = []
        self._whole: Span = self.shown
        self._axis: Axis | None = None
        self._grip: tuple[float, Span] | None = None
        self.setFont(scaled_font(0.9))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("Time axis"))
        self.setMouseTracking(True)

    @property
    def axis(self) -> Axis:
        size, measure = (self.width(), self.height()), self.fontMetrics().horizontalAdvance
        self._axis = self._axis or Axis(
            self.events, self.shown, size, measure, lambda n: trn("{n} event", "{n} events", n)
        )
        return self._axis

    @property
    def is_zoomed(self) -> bool:
        return self.shown != self._whole

    def in_sight(self) -> list[int]:
        return [index for index, (a, b) in enumerate(self._spans) if a < self.shown[1] and b > self.shown[0]]

    def put(self, events: Sequence[Event], *, keep_place: bool = False) -> None:
        place = self.shown if keep_place and self.is_zoomed else None
        self.events, self._spans, self.marked = events, list(map(span_of, events)), set()
        self._whole = framing(self._spans) if events else (0, 1)
        self.show_span(place or self._whole)

    def fit(self) -> None:
        self.show_span(self._whole)

    def zoom(self, factor: float, anchor: float = 0.5) -> None:
        """The day at this part of the width stays where it is."""
        first, last = self.shown
        day, length = first + anchor * (last - first), max((last - first) / factor, _FEWEST_DAYS)
        self.show_span((day - anchor * length, day + (1 - anchor) * length))

    def show_span(self, span: Span) -> None:
        (low, high), length = self._whole, span[1] - span[0]
        first = min(max(span[0], low), high - length)
        self.shown, self._axis = self._whole if length >= high - low else (first, first + length), None
        self.update()
        self.moved.emit()

    def events_at(self, point: QPointF) -> tuple[int, ...]:
        near = (
            shape.events
            for shape in reversed(self.axis.shapes if self.events else ())
            if QRectF(*shape[:4]).adjusted(-_REACH, -_REACH, _REACH, _REACH).contains(point)
        )
        return next(filter(None, near), ())

    def paintEvent(self, event: QPaintEvent) -> None:
        c = colours()
        inks = {"start": c.link, "end": ENDING, "denial": c.danger, "document": c.edge}
        inks |= {"text": c.text, "muted": c.muted, "rule": c.border}
        with QPainter(self) as painter:
            for shape in self.axis.shapes if self.events else ():
                box, is_marked = QRectF(*shape[:4]), not self.marked.isdisjoint(shape.events)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, bool(shape.events))
                if shape.text:
                    painter.setPen(QColor(c.link if is_marked else inks[shape.ink]))
                    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, shape.text)
                else:
                    painter.setPen(QColor(c.text) if is_marked else QColor(0, 0, 0, 0))
                    painter.setBrush(translucent(inks[shape.ink], shape.opacity))
                    painter.drawRoundedRect(box, shape.corner, shape.corner)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._axis = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        if across := event.angleDelta().x():
            self._pan(-across / 1_200)
        else:
            self.zoom(1.3 ** (event.angleDelta().y() / 120), event.position().x() / self.width())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = Qt.Key
        if event.key() in (keys.Key_Left, keys.Key_Right):
            self._pan(0.2 if event.key() == keys.Key_Right else -0.2)
        elif event.key() in (keys.Key_Plus, keys.Key_Equal, keys.Key_Minus):
            self.zoom(1 / 1.5 if event.key() == keys.Key_Minus else 1.5)
        elif event.key() == keys.Key_Home:
            self.fit()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = (event.position().x(), self.shown) if event.button() == Qt.MouseButton.LeftButton else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip:
            x, (first, last) = self._grip
            shift = (x - event.position().x()) * (last - first) / self.width()
            self.show_span((first + shift, last + shift))
        else:
            shapes = Qt.CursorShape
            self.setCursor(shapes.PointingHandCursor if self.events_at(event.position()) else shapes.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        grip, self._grip = self._grip, None
        is_click = grip and abs(grip[0] - event.position().x()) < QApplication.startDragDistance()
        inside = self.events_at(event.position()) if is_click else ()
        if len(inside) > 1:
            starts, ends = zip(*(self._spans[index] for index in inside), strict=True)
            self.show_span((min(starts), max(ends)))
        elif inside:
            self.chosen.emit(inside[0])

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        inside = [self.events[index] for index in self.events_at(QPointF(event.pos()))]
        lines = [f"{each.date}  {shortened(each.text, 120)}" for each in inside[:_MOST_IN_A_HINT]]
        lines += [tr("and {count} more", count=len(inside) - len(lines))] * (len(inside) > len(lines))
        QToolTip.showText(event.globalPos(), tooltip("\n".join(lines)), self)
        return True

    def _pan(self, part: float) -> None:
        first, last = self.shown
        self.show_span((first + part * (last - first), last + part * (last - first)))
