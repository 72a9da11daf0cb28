"""A PDF's pages, one under another. They are rendered in an engine as they come into sight."""

from bisect import bisect_left
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QShowEvent

from explorer.errors import ExplorerError
from explorer.ui.features.reader import jobs
from explorer.ui.features.reader.view import DocumentView, Span
from explorer.ui.locale import number
from explorer.ui.shell.background import Job
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets.theme import LIGHT, Colours, colours

if TYPE_CHECKING:
    from explorer.workspace.page_images import Box, PageImage

_GAP = 10
_WIDEST_FIT = 1_150
_PAGES_KEPT = 3


class Sheet:
    """A rendered page. `text` is its part of the stored text, and `width` the pixels that were asked for."""

    def __init__(self, page: "PageImage", width: int) -> None:
        image = QImage(page.pixels, page.width, page.height, page.stride, QImage.Format.Format_RGB888)
        self.image = image.convertToFormat(QImage.Format.Format_RGB32)
        self.width, self._page = width, replace(page, pixels=b"")
        self._text, self._placed = "", list[tuple[int, "Box"]]()

    def placed(self, text: str) -> list[tuple[int, "Box"]]:
        """The characters of the page's stored text that are found on it, in order."""
        if text != self._text:
            self._text, self._placed = text, list(self._page.place(text).items())
        return self._placed


class PageView(DocumentView):
    failed = Signal(object)

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.document = ""
        self.sizes: list[tuple[float, float]] = []
        self.sheets: dict[int, Sheet] = {}
        self._job: Job | None = None
        self._waiting: tuple[Span, bool, float] | None = None
        self.moved.connect(self._render_next)

    def show_pages(self, document: str, sizes: list[tuple[float, float]], index: int = 0) -> None:
        if self._job:
            self._job.discard()
        self.document, self.sizes, self.sheets, self._job, self._waiting = document, sizes, {}, None, None
        self.text, self.starts = "", ()
        self.lay_out(index)

    @property
    def page(self) -> int:
        """The one being read, from 1."""
        bar = self.verticalScrollBar()
        if 0 < bar.maximum() == bar.value():
            return len(self.sizes)
        return self.index_under(self.viewport().height() / 3) + 1

    def reveal(self, span: Span, *, at_top: bool = False) -> None:
        """Where the words are on their page is known only once that is rendered."""
        super().reveal(span, at_top=at_top)
        self._waiting = None if self.index_of(span[0]) in self.sheets else (span, at_top, self.scroll_place)

    def showEvent(self, event: QShowEvent) -> None:
        self._render_next()

    def estimate_heights(self) -> list[float]:
        width = self.widths()[0]
        return [_GAP + round(width * min(down / max(across, 1), 20)) for across, down in self.sizes]

    def widths(self) -> tuple[float, float]:
        width = round(min(self.viewport().width() - 2 * _GAP, _WIDEST_FIT) * self.zoom)
        return width, width

    def paper(self) -> Colours:
        return LIGHT

    def backdrop(self) -> str:
        return colours().hover

    def paint_ground(self, painter: QPainter, index: int) -> None:
        painter.fillRect(self._frame(index), Qt.GlobalColor.white)

    def paint_ink(self, painter: QPainter, index: int) -> None:
        if sheet := self.sheets.get(index):
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, sheet.width != self._pixels())
            painter.drawImage(self._frame(index), sheet.image)
        else:
            painter.setPen(QColor(LIGHT.edge))
            painter.drawText(self._frame(index), Qt.AlignmentFlag.AlignCenter, number(index + 1))

    def boxes(self, index: int, span: Span) -> list[QRectF]:
        placed, base = self._placed(index), self.span_of(index)[0]
        first, last = (bisect_left(placed, offset - base, key=lambda pair: pair[0]) for offset in span)
        boxes: list[QRectF] = []
        for box in map(partial(_scaled, self._frame(index)), (box for _, box in placed[first:last])):
            reach = box.height() * 2
            if boxes and boxes[-1].adjusted(0, 0, reach, 0).contains(QPointF(box.left(), box.center().y())):
                boxes[-1] |= box
            else:
                boxes.append(box)
        return boxes

    def nearest_offset(self, index: int, point: QPointF) -> int:
        frame, base = self._frame(index), self.span_of(index)[0]
        x, y = point.x() / frame.width(), (point.y() - frame.top()) / frame.height()

        def distance(pair: tuple[int, "Box"]) -> float:
            left, top, right, bottom = pair[1]
            return max(left - x, x - right, 0) + 30 * max(top - y, y - bottom, 0)

        if not (placed := self._placed(index)):
            return base
        offset, (left, _, right, _) = min(placed, key=distance)
        return base + offset + (x > (left + right) / 2)

    def _placed(self, index: int) -> list[tuple[int, "Box"]]:
        start, end = self.span_of(index)
        return self.sheets[index].placed(self.text[start:end]) if index in self.sheets else []

    def _frame(self, index: int) -> QRectF:
        return QRectF(0, _GAP, self.widths()[0], self.measure(index) - _GAP)

    def _pixels(self) -> int:
        return round(self.widths()[0] * self.devicePixelRatioF())

    def _render_next(self) -> None:
        """One page at a time, so that pages which were only scrolled past are never rendered."""
        seen, width = self.in_sight(), self._pixels()
        if self._job or not (self.document and seen and self.isVisible()):
            return
        wanted = (index for index in (*seen, seen.stop, seen.start - 1) if 0 <= index < len(self.sizes))
        index = next((i for i in wanted if i not in self.sheets or self.sheets[i].width != width), None)
        if index is not None:
            done = partial(self._keep, index, width)
            arguments = self.document, index, width
            self._job = self._shell.run(jobs.render_page, *arguments, engine=jobs.PAGES, done=done, failed=self._fail)

    def _keep(self, index: int, width: int, page: "PageImage") -> None:
        seen = self.in_sight()
        kept = range(seen.start - _PAGES_KEPT, seen.stop + _PAGES_KEPT)
        self.sheets = {i: sheet for i, sheet in self.sheets.items() if i in kept} | {index: Sheet(page, width)}
        self._job = None
        if self._waiting and self.index_of(self._waiting[0][0]) == index:
            (span, at_top, place), self._waiting = self._waiting, None
            if abs(place - self.scroll_place) < 0.01:
                self.reveal(span, at_top=at_top)
        self.viewport().update()
        self._render_next()

    def _fail(self, error: ExplorerError) -> None:
        self.show_pages("", [])
        self.failed.emit(error)


def _scaled(frame: QRectF, box: "Box") -> QRectF:
    left, top, right, bottom = box
    width, height = frame.width(), frame.height()
    return QRectF(left * width, frame.top() + top * height, (right - left) * width, (bottom - top) * height)
