"""A panel that reads its content only while it is on screen."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QPlainTextEdit, QWidget

from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Part, Text, column


class Panel(QWidget):
    """`build` runs when it is first shown, which keeps the start quick. `load` runs whenever it is shown stale."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.shell, self.state = shell, shell.state
        self._built, self._stale = False, True
        shell.workspace_changed.connect(self.invalidate)
        shell.data_changed.connect(self.invalidate)

    def build(self) -> None:
        """Not needed by a panel whose parts are filled before it is first shown."""

    def load(self) -> None:
        raise NotImplementedError

    def invalidate(self, *_: object) -> None:
        self._stale = True
        if self.isVisible():
            self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()
        # Qt has laid it out before this event, when it may have had no parts yet.
        if layout := self.layout():
            layout.activate()

    def _catch_up(self) -> None:
        if not self._built:
            self._built = True
            self.build()
            leave_drops_to_the_window(self)
        if self._stale:
            self._stale = False
            self.load()


def leave_drops_to_the_window(widget: QWidget) -> None:
    """A text field would take a dropped folder for its address."""
    for field in (*widget.findChildren(QLineEdit), *widget.findChildren(QPlainTextEdit)):
        field.setAcceptDrops(False)


def titled(title: str, head: list[Part], *body: Part) -> QBoxLayout:
    """The layout of a side panel: its title and controls, above what scrolls."""
    return column(column(Text(title, "heading"), *head, spacing=8, margin=(14, 12, 14, 4)), *body, spacing=0)
