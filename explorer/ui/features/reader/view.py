"""What the two forms of a document share: scrolling, marks, selection and clicks on entities.

A document is a column of pieces, which are pages or blocks of text. Only those in sight are measured and drawn.
Every mark is a span of the stored text.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame, QToolTip

from explorer.text import shortened
from explorer.ui.locale import term, tr
from explorer.ui.widgets import tooltip
from explorer.ui.widgets.theme import Colours, colours, translucent

if TYPE_CHECKING:
    from explorer.workspace.reading import EntitySpan

Span = tuple[int, int]

NOTHING: Span = (0, 0)
_LINE_STEP = 28
_FOUND = "#f28c28"


class DocumentView(QAbstractScrollArea):
    """`starts` has the offset at which each piece begins. `match` is the one of `matches` that Find is at.

    `concealed` has the text that the file holds but does not show.
    """

    entity_clicked = Signal(str)
    zoom_asked = Signal(float)
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.starts: Sequence[int] = ()
        self.entities: Sequence[EntitySpan] = ()
        self.concealed: Sequence[Span] = ()
        self.matches: Sequence[Span] = ()
        self.quote = self.match = self.selection = NOTHING
        self.chosen_nodes: Sequence[str] = ()
        self.zoom = 1.0
        self.is_loading = False
        self._heights: list[float] = []
        self._tops: list[float] = [0]
        self._hovered: EntitySpan | None = None
        self._pressed: tuple[int, QPointF] | None = None
        self._pointer = QPointF()
        self._is_adjusting = False
        self._drag_scroll = QTimer(self, interval=30)
        self._drag_scroll.timeout.connect(self._select_to_pointer)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName(tr("Document"))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setMouseTracking(True)
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.setSingleStep(_LINE_STEP)

    # What a form provides. Points and boxes are relative to the piece's top left corner.

    def estimate_heights(self) -> list[float]:
        raise NotImplementedError

    def measure(self, index: int) -> float:
        return self._heights[index]

    def widths(self) -> tuple[float, float]:
        """Of the column that is centred, and of the widest piece."""
        raise NotImplementedError

    def paint_ground(self, painter: QPainter, index: int) -> None:
        raise NotImplementedError

    def paint_ink(self, painter: QPainter, index: int) -> None:
        raise NotImplementedError

    def boxes(self, index: int, span: Span) -> list[QRectF]:
        raise NotImplementedError

    def nearest_offset(self, index: int, point: QPointF) -> int:
        raise NotImplementedError

    def paper(self) -> Colours:
        return colours()

    def backdrop(self) -> str:
        return colours().panel

    @property
    def scroll_place(self) -> float:
        """The piece at the top, plus the share of it that has been scrolled past."""
        if not self._heights:
            return 0
        top = self.verticalScrollBar().value()
        index = self.index_under(0)
        return index + (top - self._tops[index]) / self._heights[index]

    def lay_out(self, place: float | None = None) -> None:
        """After a change of content, width or zoom. It keeps the place, unless given another."""
        place = self.scroll_place if place is None else place
        self._heights = self.estimate_heights()
        self._tops = [0, *accumulate(self._heights)]
        self.scroll_to(place)

    def scroll_to(self, place: float, lead: float = 0) -> None:
        """`lead` is how far below the top of the view that place is put."""
        self._is_adjusting, bar, room = True, self.verticalScrollBar(), self.viewport().height()
        top = 0.0
        if self._heights:
            index = min(int(place), len(self._heights) - 1)
            self._measure_around(index)
            top = self._tops[index] + (place - index) * self._heights[index] - lead
        bar.setPageStep(max(room - 2 * _LINE_STEP, _LINE_STEP))
        bar.setMaximum(max(0, round(self._tops[-1] - room + _LINE_STEP)))
        bar.setValue(round(top))
        self.horizontalScrollBar().setPageStep(self.viewport().width())
        self.horizontalScrollBar().setMaximum(
            max(0, round(self._margin() + self.widths()[1] - self.viewport().width()))
        )
        self._is_adjusting = False
        self.viewport().update()
        self.moved.emit()

    def reveal(self, span: Span, *, at_top: bool = False) -> None:
        if not (self.starts and self._heights):
            return
        index = self.index_of(span[0])
        self.scroll_to(index)
        box = next(iter(self.boxes(index, (span[0], max(span[1], span[0] + 8)))), QRectF())
        self.scroll_to(index + box.top() / self._heights[index], 12 if at_top else self.viewport().height() / 4)
        if not 0 <= box.left() + self._origin(index).x() < self.viewport().width() - 60:
            self.horizontalScrollBar().setValue(round(box.left()) - 60)

    def index_of(self, offset: int) -> int:
        return max(0, min(bisect_right(self.starts, offset), len(self._heights)) - 1)

    def span_of(self, index: int) -> Span:
        start, end, *_ = *self.starts[index : index + 2], len(self.text), len(self.text)
        return start, end

    def index_under(self, y: float) -> int:
        return max(0, min(bisect_right(self._tops, self.verticalScrollBar().value() + y), len(self._heights)) - 1)

    def in_sight(self) -> range:
        return range(self.index_under(0), self.index_under(self.viewport().height()) + 1) if self._heights else range(0)

    def offset_at(self, point: QPointF) -> int:
        if not self._heights:
            return 0
        index = self.index_under(point.y())
        return self.nearest_offset(index, point - self._origin(index))

    def boxes_on_screen(self, span: Span) -> list[QRectF]:
        return [box.translated(self._origin(i)) for i in self.in_sight() for box in self.boxes(i, span)]

    def select(self, span: Span) -> None:
        self.selection = min(span), max(span)
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(self.backdrop()))
            if self.is_loading and not self._heights:
                painter.setPen(QColor(colours().muted))
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, tr("Opening the document…"))
            for index in self.in_sight():
                painter.save()
                painter.translate(self._origin(index))
                self.paint_ground(painter, index)
                self._paint_marks(painter, index)
                self.paint_ink(painter, index)
                painter.restore()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if not self._is_adjusting:
            bar = self.verticalScrollBar()
            at_end = 0 < bar.maximum() == bar.value()
            self.scroll_to(len(self._heights) if at_end else self.scroll_place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.lay_out()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_asked.emit(1.001 ** event.angleDelta().y())
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        bar, backwards = self.verticalScrollBar(), event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            bar.setValue(0 if event.key() == Qt.Key.Key_Home else bar.maximum())
        elif event.key() == Qt.Key.Key_Space:
            bar.setValue(bar.value() + (-bar.pageStep() if backwards else bar.pageStep()))
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
            return
        offset = self.offset_at(event.position())
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier and self.selection != NOTHING:
            anchor = self.selection[0] if offset >= self.selection[0] else self.selection[1]
        else:
            anchor = offset
        self._pressed = anchor, event.position()
        self.select((anchor, offset))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._pressed is None:
            self._hover(self.entity_at(self._pointer))
        elif (self._pointer - self._pressed[1]).manhattanLength() >= QApplication.startDragDistance() / 2:
            self._select_to_pointer()
            self._drag_scroll.start()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click, self._pressed = self._pressed and self.selection[0] == self.selection[1], None
        self._drag_scroll.stop()
        if was_click and (entity := self.entity_at(event.position())):
            self.entity_clicked.emit(entity.node)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        offset = self.offset_at(event.position())
        words = re.compile(r"\w+(?:[-'’.,]\w+)*").finditer(self.text, max(0, offset - 80), offset + 80)
        self.select(next((word.span() for word in words if word.start() <= offset <= word.end()), NOTHING))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            entity = self.entity_at(QPointF(event.pos()))
            words = f"{shortened(entity.name, 200)}\n{term(entity.type)}" if entity else ""
            QToolTip.showText(event.globalPos(), tooltip(words), self)
            return True
        if event.type() == QEvent.Type.Leave:
            self._hover(None)
        return super().viewportEvent(event)

    def entity_at(self, point: QPointF) -> "EntitySpan | None":
        offset = self.offset_at(point)
        near = (self.entities[i] for i in touching(self.entities, (offset - 1, offset + 1)))
        return next(
            (e for e in near if any(box.contains(point) for box in self.boxes_on_screen((e.start, e.end)))), None
        )

    def _paint_marks(self, painter: QPainter, index: int) -> None:
        paper, span = self.paper(), self.span_of(index)
        fills = [(self.concealed[i], translucent(paper.danger, 0.18)) for i in touching(self.concealed, span)]
        fills.append((self.quote, QColor(paper.mark)))
        fills += [(self.matches[i], translucent(_FOUND, 0.25)) for i in touching(self.matches, span)]
        fills += [(self.match, translucent(_FOUND, 0.5)), (self.selection, translucent(paper.accent, 0.33))]
        for entity in (self.entities[i] for i in touching(self.entities, span)):
            if entity is self._hovered or entity.node in self.chosen_nodes:
                fills.append(((entity.start, entity.end), translucent(paper.link, 0.16)))
            # Terms are on every line, and underlining them all would drown the names.
            if entity.type != "concept":
                painter.setPen(QPen(translucent(paper.link, 0.7), 1, Qt.PenStyle.DotLine))
                for box in self.boxes(index, (entity.start, entity.end)):
                    painter.drawLine(QLineF(box.bottomLeft(), box.bottomRight()))
        for (start, end), colour in fills:
            for box in self.boxes(index, (start, end)) if max(start, span[0]) < min(end, span[1]) else ():
                painter.fillRect(box, colour)

    def _measure_around(self, index: int) -> None:
        """A screenful above too, so that nothing jumps as it scrolls into sight."""
        is_changed = False
        for pieces in (range(index, len(self._heights)), range(index - 1, -1, -1)):
            room = 1.2 * self.viewport().height()
            for piece in pieces:
                height = self.measure(piece)
                is_changed |= height != self._heights[piece]
                self._heights[piece] = height
                room -= 0 if piece == index else height
                if room < 0:
                    break
        if is_changed:
            self._tops = [0, *accumulate(self._heights)]

    def _margin(self) -> int:
        return max(0, round((self.viewport().width() - self.widths()[0]) / 2))

    def _origin(self, index: int) -> QPointF:
        left = self._margin() - self.horizontalScrollBar().value()
        return QPointF(left, round(self._tops[index]) - self.verticalScrollBar().value())

    def _select_to_pointer(self) -> None:
        if self._pressed:
            y, bar = self._pointer.y(), self.verticalScrollBar()
            bar.setValue(bar.value() + round(min(y, 0) + max(y - self.viewport().height(), 0)))
            self.select((self._pressed[0], self.offset_at(self._pointer)))

    def _hover(self, entity: "EntitySpan | None") -> None:
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if entity else Qt.CursorShape.IBeamCursor)
        if entity is not self._hovered:
            self._hovered = entity
            self.viewport().update()


def touching(spans: "Sequence[Span] | Sequence[EntitySpan]", span: Span) -> range:
    """Of ordered spans that do not overlap, the places of those that reach into this one."""
    every = range(len(spans))
    first = bisect_right(every, span[0], key=lambda i: spans[i][1])
    return range(first, bisect_left(every, span[1], key=lambda i: spans[i][0]))
