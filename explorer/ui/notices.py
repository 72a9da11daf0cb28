"""The banner for errors and notices, and the status bar's line of progress."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from explorer.ui.i18n import tr
from explorer.ui.widgets import Text, button, icon_button, menu_text, restyle, row

Line = tuple[str, int, int, Callable[[], object] | None]

_NOTICE_MILLISECONDS = 12_000


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.message = Text(lines=6)
        self.offer = button("", self._accept)
        self._action: Callable[[], object] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        layout = row(8, self.message, self.offer, icon_button("close", tr("Close"), self.hide), margin=10)
        layout.setStretchFactor(self.message, 1)
        self.setLayout(layout)
        self.hide()

    def present(self, text: str, offer: tuple[str, Callable[[], object]] | None, *, error: bool) -> None:
        self.message.setText(text)
        words, self._action = offer or ("", None)
        self.offer.setText(menu_text(words))
        self.offer.setVisible(offer is not None)
        restyle(self, "error" if error else "notice")
        self._timer.stop()
        if not error:
            self._timer.start(_NOTICE_MILLISECONDS if offer or len(text) > 90 else _NOTICE_MILLISECONDS // 3)
        self.raise_()
        self.show()

    def _accept(self) -> None:
        self.hide()
        if self._action:
            self._action()


class Activity(QWidget):
    """Of several things under way, it shows the latest that can be cancelled, or else the latest."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[str, Line] = {}
        self.text, self._bar = Text(kind="small", lines=1), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(140)
        self.cancel = button(tr("Cancel"), self._cancel, "link")
        self.setLayout(row(8, self._bar, self.cancel, self.text, None, spacing=8))
        self._show()

    def report(self, key: str, text: str, done: int, total: int, cancel: Callable[[], object] | None) -> None:
        self.lines[key] = (text, done, total, cancel)
        self._show()

    def end(self, key: str) -> None:
        self.lines.pop(key, None)
        self._show()

    def end_all(self) -> None:
        self.lines.clear()
        self._show()

    def _line(self) -> Line:
        return max(reversed(self.lines.values()), key=lambda line: line[3] is not None, default=("", 0, 0, None))

    def _show(self) -> None:
        text, done, total, cancel = self._line()
        self.text.setText(text)
        self._bar.setVisible(bool(self.lines))
        set_fraction(self._bar, done, total)
        self.cancel.setVisible(cancel is not None)
        self.changed.emit()

    def _cancel(self) -> None:
        if cancel := self._line()[3]:
            cancel()


def set_fraction(bar: QProgressBar, done: int, total: int) -> None:
    """A download's bytes do not fit the bar's integers. With no total it shows only that work goes on."""
    bar.setRange(0, 1000 if total else 0)
    bar.setValue(min(1000, 1000 * done // total) if total else 0)
