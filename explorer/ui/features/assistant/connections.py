"""The saved connections as the window knows them, and where each sends text."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from explorer.errors import ExplorerError
from explorer.graph.palette import NEUTRAL, type_color
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Dot, Text, column, row, tooltip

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
