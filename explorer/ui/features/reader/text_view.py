"""A document's text, with its headings, lists and tables."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QPainter,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)

from explorer.ui.features.reader.view import DocumentView, Span, touching
from explorer.ui.widgets import utf16_length
from explorer.ui.widgets.theme import colours, scaled_font

if TYPE_CHECKING:
    from explorer.workspace.reading import Reading, TextBlock

_BODY, _CODE = 1.1, 0.95
_GUTTER, _BLANK_LINE, _WIDEST_CODE = 30, 14, 4_000
_HEADINGS = (1.7, 1.38, 1.2, 1.1)
_LEADING = 1.56
_LINE_CHARACTERS = 92
_MARGIN, _INDENT, _CELL_PAD = 24, 22, 8
_NARROWEST_CELL = 16
_MOST_KEPT = 1_000


class Run(NamedTuple):
    """A paragraph or a cell, laid out. `start` is its offset in the document."""

    start: int
    text: str
    layout: QTextLayout
    box: QRectF


class TextView(DocumentView):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: tuple[TextBlock, ...] = ()
        self._bold: tuple[Span, ...] = ()
        self._code: tuple[Span, ...] = ()
        self._runs: dict[int, list[Run]] = {}
        self._column = self._widest = self._character = 1.0

    def show_text(self, reading: "Reading | None") -> None:
        self.text, self.blocks = (reading.text, reading.blocks) if reading else ("", ())
        self._bold, self._code = (reading.bold, reading.code) if reading else ((), ())
        self.starts = [block.start for block in self.blocks]
        self.lay_out(0)

    def estimate_heights(self) -> list[float]:
        font = scaled_font(_BODY * self.zoom)
        self._character, line = QFontMetricsF(font).horizontalAdvance("n") * 0.92, _line_height(font)
        self._column = min(self.viewport().width() - 2 * _MARGIN, _LINE_CHARACTERS * self._character)
        self._runs, self._widest, per_line = {}, self._column, max(1, int(self._column / self._character))
        return [line * (1.4 + (block.end - block.start) // per_line) for block in self.blocks]

    def measure(self, index: int) -> float:
        bottom = max(run.box.bottom() for run in self._laid_out(index))
        return math.ceil(bottom + (_CELL_PAD / 2 if self.blocks[index].columns else 0))

    def widths(self) -> tuple[float, float]:
        return self._column, self._widest

    def paint_ground(self, painter: QPainter, index: int) -> None:
        block, runs = self.blocks[index], self._laid_out(index)
        if block.columns:
            top = runs[0].box.top() - _CELL_PAD / 2
            box = QRectF(0, top, runs[-1].box.right() + _CELL_PAD, self.measure(index) - top - 1)
            painter.fillRect(box, QColor(colours().card if block.kind == "header" else colours().panel))
            painter.setPen(QColor(colours().border))
            painter.drawLine(QLineF(box.bottomLeft(), box.bottomRight()))
        elif block.kind == "line":
            font, box = runs[0].layout.font(), runs[0].box
            painter.setPen(QColor(colours().muted))
            painter.setFont(font)
            place = QRectF(-_MARGIN, box.top(), _MARGIN + box.left() - _CELL_PAD, _line_height(font))
            painter.drawText(place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, str(block.level))
        elif block.kind == "item":
            font = runs[0].layout.font()
            painter.setPen(QColor(colours().muted))
            painter.setFont(font)
            place = QRectF(runs[0].box.left() - _INDENT, runs[0].box.top(), _INDENT, _line_height(font))
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, "•" if block.level % 2 else "◦")

    def paint_ink(self, painter: QPainter, index: int) -> None:
        painter.setPen(QColor(colours().text))
        for run in self._laid_out(index):
            run.layout.draw(painter, run.box.topLeft())

    def boxes(self, index: int, span: Span) -> list[QRectF]:
        boxes = []
        for run in self._laid_out(index):
            first, last = (utf16_length(run.text[: max(0, offset - run.start)]) for offset in span)
            for line in map(run.layout.lineAt, range(run.layout.lineCount())):
                start, end = max(first, line.textStart()), min(last, line.textStart() + line.textLength())
                if start < end:
                    left, right = sorted(line.cursorToX(place)[0] for place in (start, end))  # type: ignore[index]
                    boxes.append(QRectF(left, line.y(), right - left, line.height()).translated(run.box.topLeft()))
        return boxes

    def nearest_offset(self, index: int, point: QPointF) -> int:
        runs = self._laid_out(index)
        run = next((run for run in runs if point.x() < run.box.right() + _CELL_PAD), runs[-1])
        inside = point - run.box.topLeft()
        number = int(inside.y() // _line_height(run.layout.font()))
        units = run.layout.lineAt(max(0, min(number, run.layout.lineCount() - 1))).xToCursor(inside.x())
        return run.start + len(run.text.encode("utf-16-le")[: 2 * units].decode("utf-16-le", "ignore"))

    def _laid_out(self, index: int) -> list[Run]:
        if index not in self._runs:
            if len(self._runs) > _MOST_KEPT:
                self._runs = {}
            self._runs[index] = self._lay_out_block(index)
        return self._runs[index]

    def _lay_out_block(self, index: int) -> list[Run]:
        block, top = self.blocks[index], self._room_above(index) * self.zoom
        text = self.text[block.start : block.end]
        scale = _HEADINGS[min(block.level, len(_HEADINGS) - 1)] if block.kind == "heading" else _BODY
        weight = QFont.Weight.DemiBold if block.kind in ("heading", "header") else QFont.Weight.Normal
        font = scaled_font((1.0 if block.columns else scale) * self.zoom, weight)
        if block.kind == "line":
            # Source code is never wrapped to the page: it scrolls sideways.
            font, left = scaled_font(_CODE * self.zoom), _GUTTER * self.zoom
            run = self._run(block.start, text, font, QPointF(left, top), _WIDEST_CODE)
            self._widest = max(self._widest, left + run.layout.lineAt(0).naturalTextWidth())
            return [run]
        if not block.columns:
            left = _INDENT * min(block.level, 8) if block.kind == "item" else 0
            return [self._run(block.start, text, font, QPointF(left, top), self._column - left)]
        runs, x = [], 0.0
        for (start, cell), width in zip(block.cells(self.text), self._cell_widths(block.columns), strict=True):
            runs.append(self._run(start, cell, font, QPointF(x + _CELL_PAD, top + _CELL_PAD / 2), width))
            x += width + 2 * _CELL_PAD
        self._widest = max(self._widest, x)
        return runs

    def _room_above(self, index: int) -> int:
        block, before = self.blocks[index], self.blocks[index - 1] if index else None
        if not before or block.kind == "heading":
            return 6 if before and before.kind == "heading" else 22
        if block.kind == "line":
            return min(block.level - before.level - 1, 2) * _BLANK_LINE if block.level > before.level else 0
        is_same_listing = any(
            self._code[i][1] > block.start for i in touching(self._code, (before.end - 1, before.end))
        )
        if is_same_listing or (block.columns and block.columns == before.columns):
            return 0
        return 3 if block.kind == before.kind == "item" else 10

    def _cell_widths(self, lengths: tuple[int, ...]) -> list[float]:
        """Long columns give way to fit the text's width. A table of many columns scrolls sideways."""
        wanted = [(length + 2) * self._character * 1.1 for length in lengths]
        least = [min(width, _NARROWEST_CELL * self._character) for width in wanted]
        spare = max(0, self._column - sum(least) - 2 * _CELL_PAD * len(lengths))
        share = min(1, spare / max(sum(wanted) - sum(least), 1))
        return [low + share * (width - low) for low, width in zip(least, wanted, strict=True)]

    def _run(self, start: int, text: str, font: QFont, corner: QPointF, width: float) -> Run:
        layout, option = QTextLayout(text, font), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.setFormats(list(self._formats(start, text)))
        layout.setCacheEnabled(True)
        metrics, step = QFontMetricsF(font), _line_height(font)
        baseline = (step - metrics.height()) / 2 + metrics.ascent()
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            line.setPosition(QPointF(0, line.lineNumber() * step + baseline - line.ascent()))
        layout.endLayout()
        return Run(start, text, layout, QRectF(corner.x(), corner.y(), width, layout.lineCount() * step))

    def _formats(self, start: int, text: str) -> Iterator[QTextLayout.FormatRange]:
        bold, code = QTextCharFormat(), QTextCharFormat()
        bold.setFontWeight(QFont.Weight.DemiBold)
        code.setFontFamilies([QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()])
        for spans, look in ((self._bold, bold), (self._code, code)):
            for index in touching(spans, (start, start + len(text))):
                first, last = (utf16_length(text[: max(0, offset - start)]) for offset in spans[index])
                styled = QTextLayout.FormatRange()
                styled.start, styled.length, styled.format = first, last - first, look
                yield styled


def _line_height(font: QFont) -> float:
    return round(QFontMetricsF(font).ascent() * _LEADING)
