"""What the dialogs of an LLM connection and of an outside service share: the key, and trying the server."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.errors import Cancelled, ExplorerError
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.background import Job
from explorer.ui.shell.dialogs import Dialog
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Callout, Text, Tone, button

ENGINE = "connections"


class KeyField(QLineEdit):
    """Its form also places `forget` and `advice`. With `forgets`, the stored key is to go when the form is saved."""

    described = Signal()

    def __init__(self, name: str, *, optional: bool = True) -> None:
        super().__init__(echoMode=QLineEdit.EchoMode.Password)
        self.setAccessibleName(name)
        self._is_optional, self._has_keyring = optional, True
        self._has_key = self._is_same_server = self.forgets = False
        self.forget, self.advice = button(tr("Forget"), self._forget), Text(kind="small")

    @property
    def typed(self) -> str:
        return self.text().strip()

    def set_keyring(self, state: tuple[bool, bool]) -> None:
        """Whether there is a keyring, and whether it holds the key of the settings as they were saved."""
        self._has_keyring, self._has_key = state
        self._describe()

    def set_same_server(self, is_same: bool) -> None:
        """A stored key serves only the server that it was saved for."""
        self._is_same_server = is_same
        self._describe()

    def _forget(self) -> None:
        self.forgets = True
        self.setFocus()
        self._describe()

    def _describe(self) -> None:
        held = self._has_key and self._is_same_server and not self.forgets
        self.forget.setVisible(held)
        self.setEnabled(self._has_keyring)
        if self._has_keyring:
            needed = tr("Only if the server needs one") if self._is_optional else ""
            self.setPlaceholderText(tr("Saved in the keyring") if held else needed)
            advice = tr("A key is kept in the system keyring, for this address only, or read from a variable.")
        else:
            self.clear()
            self.setPlaceholderText(tr("This computer has no keyring"))
            advice = tr(
                "If the server needs a key, put it in an environment variable before you start the program, "
                "and give that variable's name here."
            )
        self.advice.setText(advice)
        self.described.emit()


class ServerDialog(Dialog):
    """`outcome` tells how the last test or save went."""

    def __init__(self, shell: Shell, parent: QWidget, title: str) -> None:
        super().__init__(parent, title, tr("Save"), 600)
        self._shell, self.outcome = shell, Callout(lines=6)

    def wait_for(self, job: Job | None) -> None:
        """A silent server would hold up the next job, so the last one is stopped too."""
        if self._job:
            self._job.cancel()
        super().wait_for(job)

    def _look_up_key(self, key: KeyField, job: Callable[..., tuple[bool, bool]], saved: object) -> None:
        lookup = self._shell.run(job, saved, engine=ENGINE, done=key.set_keyring, failed=lambda error: None)
        key.described.connect(self.fit)
        self.finished.connect(lookup.discard)

    def _start(self, words: str, done: Callable[[Any], None], job: Callable[..., Any], *arguments: Any) -> None:
        self._tell(words, "card")
        self.wait_for(self._shell.run(job, *arguments, engine=ENGINE, done=done, failed=self._failed))

    def _failed(self, error: ExplorerError) -> None:
        if not isinstance(error, Cancelled):
            self._tell(localised(error), "error")

    def _tell(self, words: str, tone: Tone) -> None:
        self.outcome.tell(words, tone)
        self.outcome.show()
        self.fit()
