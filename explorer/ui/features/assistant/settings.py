"""LLM settings: the list of connections, and the dialog that edits and tests one."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from explorer.errors import ExplorerError
from explorer.llm.connections import Connection, Connections
from explorer.ui.features.assistant import connection_jobs as jobs
from explorer.ui.features.assistant.connection_form import ConnectionForm, FieldError
from explorer.ui.features.assistant.connections import SavedConnections, Whereabouts
from explorer.ui.features.assistant.server_dialog import ENGINE, ServerDialog
from explorer.ui.features.assistant.wording import provider_names
from explorer.ui.locale import decimal, tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import Dialog, confirm
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Feed, Part, Text, button, icon_button, label, row

if TYPE_CHECKING:
    from explorer.llm.checking import Checked


def open_settings(shell: Shell, parent: QWidget) -> None:
    """With no connection yet, straight to making the first."""
    saved = SavedConnections.of(shell)
    if saved.all is None:
        saved.reload(partial(open_settings, shell, shell.window))
    elif saved.all or saved.fault:
        ConnectionsDialog(shell, parent)
    else:
        ConnectionDialog(shell, parent)


class ConnectionsDialog(Dialog):
    def __init__(self, shell: Shell, parent: QWidget) -> None:
        super().__init__(parent, tr("LLM settings"), width=560)
        self._shell, self._saved = shell, SavedConnections.of(shell)
        self.feed = Feed(margin=0, spacing=8)
        self.feed.setMinimumHeight(290)
        self.add_button(tr("Add a connection…"), self._edit)
        self._saved.changed.connect(self._fill)
        self._fill()
        self.present(Text(tr("All workspaces, and the command line, share these connections."), "muted"), self.feed)
        self._saved.reload()

    def _fill(self) -> None:
        nothing = Text(self._saved.fault, "error") if self._saved.fault else Text(tr("No LLM is set up"), "muted")
        self.feed.fill(*map(self._card, self._saved.all or ()) if self._saved.all else [nothing], keep_place=True)

    def _card(self, connection: Connection) -> Card:
        default: Part = button(tr("Make default"), partial(self._make_default, connection), "link")
        if connection.name == self._saved.default:
            default = label(tr("Default"), "small")
        edit = icon_button("edit", tr("Edit {name}", name=connection.name), partial(self._edit, connection))
        remove = icon_button("close", tr("Delete {name}", name=connection.name), partial(self._remove, connection))
        about = " · ".join((provider_names()[connection.provider], connection.model, connection.address))
        head = row(Text(connection.name, "strong", lines=1), None, default, 6, edit, remove, spacing=2)
        card = Card(head, Text(about, "small", lines=2), Whereabouts(connection))
        card.body.setSpacing(2)
        return card

    def _edit(self, connection: Connection | None = None) -> None:
        ConnectionDialog(self._shell, self, connection)

    def _make_default(self, connection: Connection) -> None:
        saved = self._saved
        self._shell.call(lambda: Connections().save(connection, make_default=True), lambda _: saved.reload())

    def _remove(self, connection: Connection) -> None:
        shell, saved = self._shell, self._saved
        words = tr("{name} and its key in the keyring will be deleted. Chats are kept.", name=connection.name)
        remove = partial(shell.run, jobs.remove, connection.name, engine=ENGINE, done=lambda _: saved.reload())
        confirm(self, tr("Delete this connection?"), tr("Delete"), words, remove)


class ConnectionDialog(ServerDialog):
    def __init__(self, shell: Shell, parent: QWidget, earlier: Connection | None = None) -> None:
        super().__init__(shell, parent, tr("Edit the connection") if earlier else tr("Connect an LLM"))
        self._earlier, self._saved = earlier, SavedConnections.of(shell)
        self.form = ConnectionForm(earlier, self._list_models)
        self.whereabouts = Whereabouts()
        self.test = self.add_button(tr("Test"), self._test)
        self.form.edited.connect(self._edited)
        self._edited()
        self.present(self.form, self.whereabouts, self.outcome)
        self.form.provider.setFocus()
        self._look_up_key(self.form.key, jobs.keyring_state, earlier)
        self.finished.connect(self._leave)
        shell.workspace_changed.connect(self._edited)

    def accept(self) -> None:
        if not (connection := self._connection()):
            return
        if not connection.model:
            self._refuse(FieldError(tr("Choose a model, or type its name."), self.form.model))
        elif not connection.name or (not self._earlier and self._saved.named(connection.name)):
            self._refuse(FieldError(tr("Give it a name that no other connection has."), self.form.fields["name"]))
        else:
            self._save(connection)

    def _save(self, connection: Connection) -> None:
        saved, is_new = self._saved, self._earlier is None

        def done(_: None) -> None:
            saved.reload(partial(saved.saved.emit, connection.name) if is_new else None)
            super(ConnectionDialog, self).accept()

        self._start(tr("Saving…"), done, jobs.save, connection, self.form.key.typed, self.form.key.forgets)
        for widget in (self.form, self.test, self.confirm):
            widget.setEnabled(False)

    def _list_models(self) -> None:
        def done(names: list[str]) -> None:
            self.form.offer_models(names)
            if not names:
                self._tell(tr("The server has no models."), "error")
                return
            self._tell(trn("The server has {n} model.", "The server has {n} models.", len(names)), "notice")
            self.form.model.setFocus()
            if len(names) > 1:
                self.form.model.showPopup()

        if connection := self._connection():
            self._start(tr("Asking the server for its models…"), done, jobs.list_models, *self._keyed(connection))

    def _test(self) -> None:
        def done(checked: "Checked") -> None:
            self.form.learn(checked.connection)
            if checked.models:
                self.form.offer_models(list(checked.models))
            self.whereabouts.show_for(self.form.target())
            message = localised(checked.message)
            if checked.seconds is not None:  # The line above says where the text goes.
                answered = tr("Answered in {seconds} s.", seconds=decimal(checked.seconds))
                message = " ".join([answered, *map(localised, checked.warnings)])
            self._tell(message, "notice" if checked.ok else "error")

        if connection := self._connection():
            self._start(tr("Testing. No document text is sent…"), done, jobs.check, *self._keyed(connection))

    def _keyed(self, connection: Connection) -> tuple[Connection, str]:
        """A connection with no name would be handed the provider's usual key, whatever its address."""
        return connection.changed(name=connection.name or "unsaved"), self.form.key.typed

    def _failed(self, error: ExplorerError) -> None:
        self._edited()
        super()._failed(error)

    def _connection(self) -> Connection | None:
        try:
            connection = self.form.connection()
        except FieldError as error:
            self._refuse(error)
            return None
        if connection.key_variable and self.form.key.typed:
            self._refuse(FieldError(tr("Give either a key or a variable, not both."), self.form.key))
            return None
        return connection

    def _refuse(self, error: FieldError) -> None:
        self._tell(str(error), "error")
        self.form.point_at(error.field)

    def _edited(self) -> None:
        """A verdict on the earlier settings says nothing of these."""
        self.wait_for(None)
        for widget in (self.form, self.test, self.confirm):
            widget.setEnabled(True)
        self.outcome.hide()
        self.whereabouts.show_for(self.form.target(), tr("The address is not complete"))
        if self.isVisible():
            self.fit()

    def _leave(self) -> None:
        self._saved.reload()
