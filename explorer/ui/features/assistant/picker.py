"""The widget that chooses a connection."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from explorer.text import words
from explorer.ui.features.assistant.connections import SavedConnections, Whereabouts
from explorer.ui.locale import tr
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import column, icon_button, narrow_drop_down, row

if TYPE_CHECKING:
    from explorer.llm.connections import Connection


def _title(connection: "Connection") -> str:
    is_named_after_model = words(connection.name) == words(connection.model)
    return connection.model if is_named_after_model else f"{connection.name} · {connection.model}"


class ConnectionPicker(QWidget):
    """`connection` is the chosen one, or None. Pickers with the same `purpose` start from the last choice for it."""

    changed = Signal()

    def __init__(self, shell: Shell, purpose: str = "chat", *, follows_new: bool = True) -> None:
        super().__init__()
        self._shell, self._saved, self._setting = shell, SavedConnections.of(shell), f"llm/{purpose}"
        self.connection: Connection | None = None
        self.box = narrow_drop_down(tr("LLM connection"))
        self.box.activated.connect(lambda _: self.choose(self.box.currentData()))
        self.whereabouts = Whereabouts()
        line = row(
            self.box, icon_button("settings", tr("LLM settings…"), self._open_settings), spacing=4, grow=self.box
        )
        self.setLayout(column(line, self.whereabouts, spacing=4))
        self.setFocusProxy(self.box)
        self._saved.changed.connect(self.refill)
        if follows_new:
            self._saved.saved.connect(self.choose)
        self.refill()

    def choose(self, name: str) -> None:
        self._shell.settings.setValue(self._setting, name)
        self.refill()

    def refill(self) -> None:
        saved = self._saved
        # With no choice and no default, none is taken in their place: it might be remote.
        chosen = saved.named(str(self._shell.settings.value(self._setting, ""))) or saved.named(saved.default)
        self.box.clear()
        for connection in saved.all or ():
            self.box.addItem(_title(connection), connection.name)
        self.box.setPlaceholderText(tr("Choose a connection") if saved.all else tr("No LLM is set up"))
        self.box.setCurrentIndex(self.box.findData(chosen.name) if chosen else -1)
        self.box.setEnabled(bool(saved.all))
        self.whereabouts.show_for(chosen, saved.fault or tr("Nothing is sent anywhere"))
        if chosen != self.connection:
            self.connection = chosen
            self.changed.emit()

    def reread(self) -> None:
        self.refill()
        self._saved.reload()

    def showEvent(self, event: QShowEvent) -> None:
        self.reread()

    def _open_settings(self) -> None:
        from explorer.ui.features.assistant.settings import open_settings

        open_settings(self._shell, self.window())
