"""Showing text so that Qt never reads it as markup."""

import html
import re
from collections.abc import Sequence
from typing import Literal

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from explorer.text import shortened
from explorer.ui.widgets.theme import colours, scaled_font

Kind = Literal["", "title", "heading", "strong", "muted", "caption", "small", "source", "link", "error"]
Span = tuple[int, int]

_BOLD, _NORMAL = QFont.Weight.DemiBold, QFont.Weight.Normal
_FONTS = {
    "title": (1.6, _BOLD),
    "heading": (1.22, _BOLD),
    "strong": (1.0, _BOLD),
    "caption": (0.9, _BOLD),
    "small": (0.9, _NORMAL),
    "source": (0.9, _NORMAL),
}
_INKS = {"muted": "muted", "caption": "muted", "small": "muted", "source": "link", "link": "link", "error": "danger"}
_LEADING = 1.1


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so make it markup that shows exactly the text."""
    return f'<span style="white-space: pre-wrap">{html.escape(text)}</span>' if text else ""


def menu_text(text: str, longest: int = 60) -> str:
    """For menus, buttons and check boxes, where & marks a shortcut and a tab starts one."""
    return shortened(text, longest).replace("&", "&&")


def utf16_length(text: str) -> int:
    """Qt counts in UTF-16 units, and quotes in code points."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Text(QWidget):
    """Plain text that wraps anywhere it must, may have marked spans, and ends in … after `lines` lines."""

    def __init__(
        self, text: str = "", kind: Kind = "", *, lines: int = 0, marks: Sequence[Span] = (), centred: bool = False
    ) -> None:
        super().__init__()
        self._kind, self._lines, self._centred = kind, lines, centred
        self.setFont(scaled_font(*_FONTS.get(kind, (1.0, _NORMAL))))
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(lines != 1)
        self.setSizePolicy(policy)
        self.setText(text, marks)

    def text(self) -> str:
        return self._text

    def setText(self, text: str, marks: Sequence[Span] = ()) -> None:
        self._text, self._marks = text, marks
        self._heights: dict[int, int] = {}
        self.setAccessibleName(text)
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self._text[:200]) + 4
        return QSize(width if self._lines == 1 else min(width, 420), self._line_height())

    def minimumSizeHint(self) -> QSize:
        return QSize(12, self._line_height())

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            count = self._lay_out(width).lineCount()
            self._heights[width] = max(1, min(count, self._lines or count)) * self._line_height()
        return self._heights[width]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(getattr(colours(), _INKS.get(self._kind, "text"))))
            if self._lines == 1:
                # A source ends in its page, which a long file name must not push out.
                cut_at = Qt.TextElideMode.ElideMiddle if self._kind == "source" else Qt.TextElideMode.ElideRight
                shown = self.fontMetrics().elidedText(shortened(self._text, 300), cut_at, self.width())
                across = Qt.AlignmentFlag.AlignHCenter if self._centred else Qt.AlignmentFlag.AlignLeft
                painter.drawText(self.rect(), across | Qt.AlignmentFlag.AlignVCenter, shown)
                return
            layout, marks = self._lay_out(self.width()), self._marks
            if self._lines and layout.lineCount() > self._lines:
                last = layout.lineAt(self._lines - 1)
                cut = last.xToCursor(self.width() - 2 * self.fontMetrics().horizontalAdvance("…"))
                kept = self._text.encode("utf-16-le", "surrogatepass")[: 2 * cut].decode("utf-16-le", "ignore")
                kept = re.sub(r"\s+\S{0,14}$", "", kept)
                layout = self._lay_out(self.width(), kept + "…")
                marks = [(start, min(end, len(kept))) for start, end in marks if start < len(kept)]
            spare = max(0, self.height() - self.heightForWidth(self.width()))
            layout.draw(painter, QPointF(0, spare // 2), [self._marked(span) for span in marks])

    def _line_height(self) -> int:
        return round(max(self.fontMetrics().height() * _LEADING, self.fontInfo().pixelSize() * 1.38))

    def _marked(self, span: Span) -> QTextLayout.FormatRange:
        marked = QTextLayout.FormatRange()
        marked.start, marked.length = utf16_length(self._text[: span[0]]), utf16_length(self._text[span[0] : span[1]])
        marked.format.setBackground(QColor(colours().mark))
        marked.format.setForeground(QColor(colours().text))
        return marked

    def _lay_out(self, width: int, text: str | None = None) -> QTextLayout:
        layout = QTextLayout((text or self._text).replace("\n", "\u2028"), self.font())
        option = QTextOption(Qt.AlignmentFlag.AlignHCenter if self._centred else Qt.AlignmentFlag.AlignLeft)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.beginLayout()
        step = self._line_height()
        baseline = (step - self.fontMetrics().height()) / 2 + self.fontMetrics().ascent()
        while not (self._lines and layout.lineCount() > self._lines) and (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            line.setPosition(QPointF(0, line.lineNumber() * step + baseline - line.ascent()))
        layout.endLayout()
        return layout


def label(text: str = "", kind: Kind = "") -> QLabel:
    """For a few words that never wrap or shrink, such as a form's captions."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("kind", "muted" if kind == "small" else kind)
    made.setFont(scaled_font(*_FONTS.get(kind, (1.0, _NORMAL))))
    return made
