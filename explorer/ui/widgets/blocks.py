"""What a panel's content is built from: cards, notes, folds and the column that scrolls them."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QScrollArea, QWidget

from explorer.ui.widgets.controls import button
from explorer.ui.widgets.icons import icon
from explorer.ui.widgets.layout import Part, column, restyle, row
from explorer.ui.widgets.text import Text, label, menu_text

Tone = Literal["card", "notice", "error"]


class Dot(QWidget):
    def __init__(self, colour: str | Callable[[], str]) -> None:
        super().__init__()
        self._colour = colour
        self.setFixedSize(10, 16)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self._colour if isinstance(self._colour, str) else self._colour()))
            painter.drawEllipse(QPointF(5, 8), 4.5, 4.5)


class Card(QFrame):
    """A column of parts. With `on_click` it is a button, for the mouse and the keyboard; `flat` has no background."""

    clicked = Signal()

    def __init__(self, *parts: Part, on_click: Callable[[], object] | None = None, flat: bool = False) -> None:
        super().__init__()
        self.setProperty("kind", "row" if flat else "card")
        self.body = column(*parts, spacing=1 if flat else 4, margin=(6, 3, 6, 3) if flat else (10, 8, 10, 8))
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
            feed = self.parentWidget()
            while feed and not isinstance(feed, Feed):
                feed = feed.parentWidget()
            if isinstance(feed, Feed):
                feed.step(self, 1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)


class Feed(QScrollArea):
    """A scrolling column whose content is replaced as a whole. Up and Down go from card to card."""

    left_upwards = Signal()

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
        content.setLayout(
            column(*parts, None, spacing=self._spacing, margin=(self._margin, 8, self._margin, self._margin))
        )
        self.setWidget(content)
        self.verticalScrollBar().setValue(place)

    def step(self, card: Card | None, by: int = 1) -> None:
        """Give the keyboard to the next or the previous card; from None, to the first."""
        content = self.widget()
        cards = (
            [each for each in content.findChildren(Card) if each.property("clickable") and each.isVisible()]
            if content
            else []
        )
        place = cards.index(card) + by if card else 0
        if place < 0:
            self.left_upwards.emit()
        elif place < len(cards):
            cards[place].setFocus()
            self.ensureWidgetVisible(cards[place], 0, 24)

    def texts(self) -> list[str]:
        content = self.widget()
        return [text.text() for text in content.findChildren(Text)] if content else []


class Callout(QFrame):
    """A few words on a tinted ground."""

    def __init__(self, words: str = "", tone: Tone = "card", *, title: str = "", lines: int = 0) -> None:
        super().__init__()
        self.title, self.words = Text(kind="strong"), Text(lines=lines)
        self.setLayout(column(self.title, self.words, spacing=2, margin=(10, 8, 10, 8)))
        self.setStyleSheet("QFrame { border: none; border-radius: 8px; }")
        self.tell(words, tone, title)

    def tell(self, words: str, tone: Tone, title: str = "") -> None:
        for text, content in ((self.title, title), (self.words, words)):
            text.setText(content)
            text.setHidden(not content)
        restyle(self, tone)


class Fold(QWidget):
    """A link that shows or hides what `make` returns. That is made when it is first shown."""

    def __init__(self, title: str, make: Callable[[], QWidget]) -> None:
        super().__init__()
        self._make = make
        self.body: QWidget | None = None
        self.is_open = False
        self.link = button("", lambda: self.set_open(not self.is_open), "link")
        self._layout = column(row(self.link, None), spacing=3)
        self.setLayout(self._layout)
        self.set_title(title)

    def set_title(self, title: str) -> None:
        self._title = title
        self.link.setText(("▾ " if self.is_open else "▸ ") + menu_text(title))
        self.link.setAccessibleName(title)

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        if is_open and not self.body:
            self.body = self._make()
            self._layout.addWidget(self.body)
        if self.body:
            self.body.setVisible(is_open)
        self.set_title(self._title)


def section(title: str, *extras: Part) -> QBoxLayout:
    """A caption above a group, with room before it."""
    return column(8, row(label(title, "caption"), None, *extras), spacing=0)


def empty_state(icon_name: str, title: str, advice: str) -> QBoxLayout:
    picture = QLabel()
    picture.setPixmap(icon(icon_name).pixmap(32, 32))
    picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return column(36, picture, Text(title, "strong", centred=True), Text(advice, "muted", centred=True), margin=10)
