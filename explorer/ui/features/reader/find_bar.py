"""Find in the document."""

from bisect import bisect_left

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from explorer.lang.verbatim import MOST_MATCHES, find_all
from explorer.ui.features.reader.view import NOTHING, Span
from explorer.ui.locale import number, tr
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import button, having, icon_button, label, row


class FindBar(QFrame):
    changed = Signal(bool)
    """`matches` or `match` changed. It carries whether to scroll there."""
    closed = Signal()
    asked = Signal(str)

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.setObjectName("header")
        self._shell, self._text, self._offset = shell, "", 0
        self.matches: list[Span] = []
        self._index = 0
        self.field = having(QLineEdit(placeholderText=tr("Find in the document")), maximumWidth=380)
        self.field.setAcceptDrops(False)
        self.field.textChanged.connect(lambda: self._search(scroll=True))
        self.tally = label(kind="small")
        self._ask = button(tr("Search by meaning"), lambda: self.asked.emit(self.field.text()), "link")
        layout = row(
            self.field,
            icon_button("up", tr("Previous match"), lambda: self.step(-1)),
            icon_button("down", tr("Next match"), lambda: self.step(1)),
            self.tally,
            self._ask,
            None,
            icon_button("close", tr("Close"), self.dismiss),
            margin=(12, 4, 8, 4),
        )
        layout.setStretchFactor(self.field, 10)
        self.setLayout(layout)
        self.hide()

    @property
    def match(self) -> Span:
        return self.matches[self._index] if self.matches else NOTHING

    def begin(self, offset: int, words: str) -> None:
        """The first match will be the next one from this offset."""
        self._offset = offset
        self.show()
        self.field.setText(" ".join(words.split())[:200] or self.field.text())
        self.field.selectAll()
        self.field.setFocus()
        self._search(scroll=False)

    def set_text(self, text: str) -> None:
        self._text, self._offset = text, 0
        self._found("", [], scroll=False)
        self._search(scroll=False)

    def step(self, by: int) -> None:
        if self.matches:
            self._index = (self._index + by) % len(self.matches)
            self._offset = self.match[0]
            self._show(scroll=True)

    def dismiss(self) -> None:
        self.closed.emit()
        self.hide()
        self._search(scroll=False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)

    def _search(self, *, scroll: bool) -> None:
        text, words = self._text, "" if self.isHidden() else self.field.text()
        self._shell.call(
            lambda: find_all(text, words), lambda found: self._found(words, found, scroll), key="find in text"
        )

    def _found(self, words: str, matches: list[Span], scroll: bool) -> None:
        self.matches = matches
        self._index = bisect_left(matches, (self._offset, 0)) % max(len(matches), 1)
        self._ask.setVisible(bool(words.strip()) and not matches)
        self._show(scroll)

    def _show(self, scroll: bool) -> None:
        total = number(len(self.matches)) + ("+" if len(self.matches) == MOST_MATCHES else "")
        if self.matches:
            self.tally.setText(tr("{place} of {total}", place=number(self._index + 1), total=total))
        else:
            self.tally.setText("" if self._ask.isHidden() else tr("Not found"))
        self.changed.emit(scroll and bool(self.matches))
