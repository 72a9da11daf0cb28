"""The foot of the chat panel: the question, and the connection, strategy and memory that it is asked with."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from explorer.model.chat import DEFAULT_MEMORY
from explorer.ui.features.assistant.picker import ConnectionPicker
from explorer.ui.features.assistant.wording import memories, strategies
from explorer.ui.locale import tr
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import QuestionField, button, column, explained_drop_down, label, row


class Composer(QFrame):
    submitted = Signal(bool)
    """Carries whether a preview was asked for."""
    stopped = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.setObjectName("footer")
        self._shell, self._busy, settings = shell, False, shell.settings
        self.picker = ConnectionPicker(shell)
        self.field = QuestionField(tr("Ask the LLM about your documents"))
        self.strategy = explained_drop_down(strategies(), settings.value("llm/strategy", "rag"), tr("Strategy"))
        self.memory = explained_drop_down(memories(), settings.value("llm/memory", DEFAULT_MEMORY), tr("Memory"))
        for key, box in (("llm/strategy", self.strategy), ("llm/memory", self.memory)):
            box.activated.connect(lambda _, key=key, box=box: settings.setValue(key, box.currentData()))
        self.preview = button(tr("Preview…"), partial(self.submitted.emit, True), "link")
        self.send = button(tr("Send"), partial(self.submitted.emit, False), "primary")
        self._stop = button(tr("Stop"), self.stopped.emit)
        self.field.submitted.connect(partial(self.submitted.emit, False))
        self.field.textChanged.connect(self._enable)
        choices = row(
            *(column(label(box.accessibleName(), "small"), box, spacing=2) for box in (self.strategy, self.memory))
        )
        buttons = row(self.preview, None, self._stop, self.send)
        self.setLayout(column(self.picker, choices, self.field, buttons, margin=10))

    @property
    def text(self) -> str:
        return self.field.toPlainText().strip()

    def set_busy(self, busy: bool) -> None:
        self._busy = busy
        self._stop.setVisible(busy)
        self.send.setVisible(not busy)
        self._enable()

    def _enable(self) -> None:
        for widget in (self.send, self.preview):
            widget.setEnabled(bool(self._shell.workspace and self.picker.connection and self.text) and not self._busy)
