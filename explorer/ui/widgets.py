"""Small parts that panels are built from. None of them reads its text as markup."""

import html
import re
from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

from PySide6.QtCore import QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QFont,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from explorer.ui.icons import icon
from explorer.ui.theme import colours, scaled_font

Kind = Literal["", "title", "heading", "strong", "muted", "caption", "small", "source", "link", "error"]
Span = tuple[int, int]
W = TypeVar("W", bound=QWidget)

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


def shortened(text: str, longest: int) -> str:
    text = " ".join(text[: 4 * longest].split())
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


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
                shown = self.fontMetrics().elidedText(
                    shortened(self._text, 300), Qt.TextElideMode.ElideRight, self.width()
                )
                across = Qt.AlignmentFlag.AlignHCenter if self._centred else Qt.AlignmentFlag.AlignLeft
                painter.drawText(self.rect(), across | Qt.AlignmentFlag.AlignVCenter, shown)
                return
            layout = self._lay_out(self.width())
            if self._lines and layout.lineCount() > self._lines:
                last = layout.lineAt(self._lines - 1)
                cut = last.xToCursor(self.width() - 2 * self.fontMetrics().horizontalAdvance("…"))
                kept = self._text.encode("utf-16-le", "surrogatepass")[: 2 * cut].decode("utf-16-le", "ignore")
                layout = self._lay_out(self.width(), re.sub(r"\s+\S{0,14}$", "", kept) + "…")
            spare = max(0, self.height() - self.heightForWidth(self.width()))
            layout.draw(painter, QPointF(0, spare // 2), [self._marked(span) for span in self._marks])

    def _line_height(self) -> int:
        return round(max(self.fontMetrics().height() * _LEADING, self.fontInfo().pixelSize() * 1.38))

    def _marked(self, span: Span) -> QTextLayout.FormatRange:
        marked = QTextLayout.FormatRange()
        marked.start, marked.length = utf16_length(self._text[: span[0]]), utf16_length(self._text[span[0] : span[1]])
        marked.format.setBackground(QColor(colours().mark))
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


class Dot(QWidget):
    def __init__(self, colour: str) -> None:
        super().__init__()
        self._colour = QColor(colour)
        self.setFixedSize(10, 16)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._colour)
            painter.drawEllipse(QPointF(5, 8), 4.5, 4.5)


Part = QWidget | QLayout | int | None
"""In `row` and `column`, a number is a gap and None is stretch."""


class Card(QFrame):
    """A column of parts. With `on_click` it is a button, for the mouse and the keyboard; `flat` has no background."""

    clicked = Signal()

    def __init__(self, *parts: Part, on_click: Callable[[], object] | None = None, flat: bool = False) -> None:
        super().__init__()
        self.setProperty("kind", "row" if flat else "card")
        self.body = column(*parts, spacing=1 if flat else 4)
        self.body.setContentsMargins(*((6, 3, 6, 3) if flat else (10, 8, 10, 8)))
        self.setLayout(self.body)
        if on_click:
            self.setProperty("clickable", True)
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            self.setAccessibleName(", ".join(text.text() for text in self.findChildren(Text)))
            self.clicked.connect(on_click)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.setAccepted(bool(self.property("clickable")))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.rect().contains(event.position().toPoint()):
            self.clicked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.clicked.emit()
        elif event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self.focusNextPrevChild(event.key() == Qt.Key.Key_Down)
        else:
            super().keyPressEvent(event)


class Feed(QScrollArea):
    """A scrolling column whose content is replaced as a whole."""

    def __init__(self, margin: int = 14, spacing: int = 6) -> None:
        super().__init__()
        self._margin, self._spacing = margin, spacing
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def fill(self, *parts: Part, keep_place: bool = False) -> None:
        place = self.verticalScrollBar().value() if keep_place else 0
        # The old content may hold the card whose click is being handled.
        if old := self.takeWidget():
            old.setParent(self)
            old.deleteLater()
        content = QWidget(self.viewport())
        layout = column(*parts, None, spacing=self._spacing)
        layout.setContentsMargins(self._margin, 8, self._margin, self._margin)
        content.setLayout(layout)
        self.setWidget(content)
        self.verticalScrollBar().setValue(place)

    def texts(self) -> list[str]:
        content = self.widget()
        return [text.text() for text in content.findChildren(Text)] if content else []


def having(widget: W, **properties: object) -> W:
    """Sets inherited Qt properties, which PySide's constructors accept but its type stubs do not."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def label(text: str = "", kind: Kind = "") -> QLabel:
    """For a few words that never wrap or shrink, such as a form's captions."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("kind", "muted" if kind == "small" else kind)
    made.setFont(scaled_font(*_FONTS.get(kind, (1.0, _NORMAL))))
    return made


def button(text: str, on_click: Callable[[], object], kind: Literal["", "primary", "link"] = "") -> QPushButton:
    made = QPushButton(menu_text(text))
    made.setProperty("kind", kind)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: on_click())
    if kind == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    return made


def icon_button(name: str, hint: str, on_click: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(name))
    made.setIconSize(QSize(18, 18))
    made.setToolTip(tooltip(hint))
    made.setAccessibleName(hint)
    made.clicked.connect(lambda: on_click())
    return made


def action_button(action: QAction, *, with_text: bool = False) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setIconSize(QSize(18, 18))
    if with_text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def row(*parts: Part, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin)


def boxed(layout: QLayout, kind: str = "", name: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(name)
    frame.setProperty("kind", kind)
    frame.setLayout(layout)
    return frame


def section(title: str, *extras: Part) -> QBoxLayout:
    """A caption above a group, with room before it."""
    return column(8, row(label(title, "caption"), None, *extras), spacing=0)


def empty_state(icon_name: str, title: str, advice: str) -> QBoxLayout:
    picture = QLabel()
    picture.setPixmap(icon(icon_name).pixmap(32, 32))
    picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return column(36, picture, Text(title, "strong", centred=True), Text(advice, "muted", centred=True), margin=10)


def restyle(widget: QWidget, kind: str) -> None:
    widget.setProperty("kind", kind)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def _filled(layout: QBoxLayout, parts: Sequence[Part], spacing: int, margin: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part, int(isinstance(part, Feed)))
    return layout
