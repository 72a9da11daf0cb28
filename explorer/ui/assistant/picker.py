"""The saved connections as the window knows them, and the widget that chooses one."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from explorer.errors import ExplorerError
from explorer.graph.palette import NEUTRAL, type_color
from explorer.text import words
from explorer.ui.i18n import tr
from explorer.ui.messages import localised
from explorer.ui.shell import Shell
from explorer.ui.widgets import Dot, Text, column, icon_button, narrow_drop_down, row, tooltip

if TYPE_CHECKING:
    from explorer.llm.connections import Connection


class SavedConnections(QObject):
    """`all` is None until the file has been read. `fault` says why it could not be."""

    changed = Signal()
    saved = Signal(str)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self.all: list[Connection] | None = None
        self.default = self.fault = ""

    @classmethod
    def of(cls, shell: Shell) -> "SavedConnections":
        return shell.findChild(cls) or cls(shell)

    def named(self, name: str) -> "Connection | None":
        return next((connection for connection in self.all or () if connection.name == name), None)

    def reload(self, then: Callable[[], object] | None = None) -> None:
        """The command line shares the file, so it is read again whenever a picker is shown."""

        def read() -> tuple[list["Connection"], str]:
            from explorer.llm.connections import Connections

            default = Connections().default()
            return Connections().all(), default.name if default else ""

        def keep(found: tuple[list["Connection"], str], fault: str = "") -> None:
            if (*found, fault) != (self.all, self.default, self.fault):
                (self.all, self.default), self.fault = found, fault
                self.changed.emit()
            if then:
                then()

        def failed(error: ExplorerError) -> None:
            keep(([], ""), localised(error))

        self._shell.call(read, keep, failed=failed)


class Whereabouts(QWidget):
    """Says plainly whether text stays on this computer."""

    def __init__(self, connection: "Connection | None" = None) -> None:
        super().__init__()
        self._calm, self._loud = Text(kind="small"), Text(kind="strong")
        self._dots = {None: Dot(NEUTRAL), False: Dot(type_color("location")), True: Dot(type_color("person"))}
        texts = column(self._calm, self._loud, spacing=0)
        layout = row(column(*self._dots.values(), None, spacing=0), texts, grow=texts)
        self.setLayout(layout)
        self.show_for(connection)

    def show_for(self, connection: "Connection | None", otherwise: str = "") -> None:
        for remote, dot in self._dots.items():
            dot.setVisible(remote == (connection.is_remote if connection else None))
        for text in (self._calm, self._loud):
            text.setText(whereabouts(connection) if connection else otherwise)
            text.setVisible((text is self._loud) == bool(connection and connection.is_remote))
        self.setToolTip(tooltip(connection.address if connection else ""))


def whereabouts(connection: "Connection") -> str:
    if not connection.is_remote:
        return tr("Local: text stays on this computer")
    host = (connection.relayed_to or "ollama.com") if connection.is_loopback else connection.host
    return tr("Remote: text goes to {host}", host=host)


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

    def showEvent(self, event: QShowEvent) -> None:
        self.refill()
        self._saved.reload()

    def _open_settings(self) -> None:
        from explorer.ui.assistant.settings import open_settings

        open_settings(self._shell, self.window())
