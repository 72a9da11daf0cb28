"""Asks where a workspace is, or is to be."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from explorer.errors import ExplorerError
from explorer.store.neo4j.credentials import SignInError
from explorer.ui.features.storage import jobs
from explorer.ui.features.storage.jobs import Place
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import Dialog, choose_path, form
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Text, button, column, drop_down, having, row

_SERVER_FIELDS = {"address": "neo4j://localhost:7687", "name": "default", "username": "neo4j"}


class PlaceDialog(Dialog):
    """It closes only once a server has answered, so that nothing typed is lost to a mistake."""

    def __init__(
        self, shell: Shell, title: str, verb: str, stores: Sequence[str], advice: str, then: Callable[[Place], object]
    ) -> None:
        super().__init__(shell.window, title, verb, 540)
        self._shell, self._then = shell, then
        titles = {"neo4j": tr("Neo4j server"), "fast-graphrag": tr("fast-graphrag folder"), "sqlite": tr("One file")}
        self.store = drop_down({store: titles[store] for store in stores})
        self.address, self.name, self.username = (
            QLineEdit(str(shell.settings.value(f"neo4j/{name}", default))) for name, default in _SERVER_FIELDS.items()
        )
        self.password = QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText=tr("The saved one, if any"))
        self.path = having(QLineEdit(), accessibleName=tr("Location"))
        self.test = button(tr("Test"), lambda: self._ask_server(jobs.workspaces_at, self._tested))
        self.outcome, self.problem = Text(kind="muted"), Text(kind="error")
        self.password.setAccessibleName(tr("Password"))
        self._form = form(
            (tr("Store"), self.store),
            (tr("Address"), self.address),
            (tr("Workspace name"), self.name),
            (tr("User"), self.username),
            (tr("Password"), row(self.password, self.test)),
            (tr("Location"), row(self.path, button(tr("Browse…"), self._browse))),
        )
        self.store.currentIndexChanged.connect(self._show_fields)
        for field in (self.address, self.name, self.username, self.password, self.path):
            field.textChanged.connect(self._edited)
        self.present(Text(advice, "muted"), self._form, column(self.outcome, self.problem))
        self._show_fields()

    def place(self) -> Place:
        store = self.store.currentData()
        if store != "neo4j":
            return Place(str(Path(self.path.text().strip()).expanduser().absolute()), store)
        address = self.address.text().strip()
        address = address if "://" in address else f"neo4j://{address}"
        location = address if "#" in address else f"{address}#{self.name.text().strip()}"
        return Place(location, store, self.username.text().strip(), self.password.text())

    def accept(self) -> None:
        if self.place().store == "neo4j":
            self._ask_server(jobs.sign_in, self._signed_in)
        else:
            self._finish()

    def _finish(self) -> None:
        place = self.place()
        super().accept()
        self._then(place)

    def _signed_in(self, password_is_kept: bool) -> None:
        for name in _SERVER_FIELDS:
            self._shell.settings.setValue(f"neo4j/{name}", getattr(self, name).text().strip())
        shell = self._shell
        self._finish()
        if not password_is_kept:
            words = tr("There is no system keyring, so the password is kept only until you quit.")
            if shell.opening.value:  # A workspace clears the banner as it opens.
                shell.workspace_changed.connect(
                    lambda: shell.show_notice(words), Qt.ConnectionType.SingleShotConnection
                )
            else:
                shell.show_notice(words)

    def _tested(self, names: list[str]) -> None:
        listed = ", ".join(names[:12]) + "…" * (len(names) > 12)
        self._say(
            tr("Connected. Workspaces there: {names}", names=listed) if names else tr("Connected. No workspaces yet.")
        )

    def _ask_server(self, work: Callable[[Place], Any], done: Callable[[Any], object]) -> None:
        def failed(error: ExplorerError) -> None:
            refused = isinstance(error, SignInError)
            self._say(problem=tr("The server did not accept this user and password.") if refused else localised(error))

        place = self.place()
        self._say(tr("Connecting…"))
        self.wait_for(self._shell.call(lambda: work(place), done, failed=failed))

    def _say(self, outcome: str = "", problem: str = "") -> None:
        for text, words in ((self.outcome, outcome), (self.problem, problem)):
            text.setText(words)
            text.setVisible(bool(words))
        self.fit()

    def _edited(self) -> None:
        """What the server said was about the fields as they were."""
        self.wait_for(None)
        self._say()
        needed = (self.address, self.name) if self.store.currentData() == "neo4j" else (self.path,)
        self.confirm.setEnabled(all(field.text().strip() for field in needed))

    def _show_fields(self) -> None:
        last = self._form.rowCount() - 1
        for index in range(1, last + 1):
            self._form.setRowVisible(index, (index == last) != (self.store.currentData() == "neo4j"))
        self._edited()

    def _browse(self) -> None:
        def chosen(paths: list[Path]) -> None:
            self.path.setText(str(paths[0]))

        if self.store.currentData() == "sqlite":
            choose_path(self, "save", self.windowTitle(), chosen, pattern="*.graph", suffix="graph")
        else:
            choose_path(self, "folder", self.windowTitle(), chosen)
