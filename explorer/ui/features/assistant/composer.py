"""The foot of the chat panel: the question, and the connection, strategy and memory that it is asked with."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePosixPath

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QSpinBox

from explorer.model.answer import MOST_ROUNDS, ROUNDS
from explorer.model.chat import DEFAULT_MEMORY
from explorer.ui.features.assistant.picker import ConnectionPicker
from explorer.ui.features.assistant.tool_switch import ToolSwitch
from explorer.ui.features.assistant.web_switch import WebSwitch
from explorer.ui.features.assistant.wording import memories, strategies
from explorer.ui.locale import tr
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import (
    QuestionField,
    Text,
    boxed,
    button,
    column,
    explained_drop_down,
    having,
    icon_button,
    label,
    row,
    tooltip,
)


class Composer(QFrame):
    submitted = Signal(bool)
    """Carries whether a preview was asked for."""
    stopped = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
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
        self.rounds = having(QSpinBox(minimum=1, maximum=MOST_ROUNDS), accessibleName=tr("Rounds"))
        self.rounds.setValue(int(str(settings.value("llm/rounds", ROUNDS))))
        self.rounds.valueChanged.connect(partial(settings.setValue, "llm/rounds"))
        strategy, self._rounds, memory = (
            boxed(column(label(box.accessibleName(), "small"), box, spacing=2))
            for box in (self.strategy, self.rounds, self.memory)
        )
        self._rounds.setFixedWidth(72)
        self.settings = boxed(column(self.picker, row(strategy, self._rounds, memory)))
        self.settings.hide()
        self.fold = icon_button(
            "settings", tr("Connection, strategy and memory"), lambda: self.unfold(self.settings.isHidden())
        )
        self.fold.setCheckable(True)
        self._summary = Text(kind="small", lines=1)
        self.web = WebSwitch(shell, self.strategy)
        for signal in (self.picker.changed, self.strategy.currentIndexChanged, self.web.toggled):
            signal.connect(self._summarise)
        # Where the text goes stays in sight while the settings are folded.
        about = column(self._summary, self.picker.whereabouts, self.web.whereabouts, spacing=0)
        foot = row(self.fold, about, self.preview, 4, self._stop, self.send, grow=about)
        self.keeps_scope, self._scope_name = True, Text(kind="small", lines=2)
        self.widen = icon_button("close", tr("Search all documents"), partial(self.show_scope, (), kept=False))
        self.scope = boxed(row(self._scope_name, self.widen, margin=(8, 0, 0, 0), grow=self._scope_name), "chosen")
        self.scope.hide()
        self.tools = ToolSwitch(shell, self.strategy)
        self.setLayout(column(self.settings, self.scope, self.field, self.web, self.tools, foot, margin=(14, 8, 14, 8)))
        self._summarise()

    def show_scope(self, paths: Sequence[str], *, kept: bool = True) -> None:
        """The documents under discussion. Once they are not `kept`, the next question is put to all."""
        self.keeps_scope = kept
        names = ", ".join(PurePosixPath(path).name for path in paths)
        self._scope_name.setText(tr("Follow-ups stay in {files}", files=names))
        self.scope.setToolTip(tooltip("\n".join(paths)))
        self.scope.setVisible(bool(paths))

    def unfold(self, shown: bool = True) -> None:
        self.settings.setVisible(shown)
        self.fold.setChecked(shown)

    def showEvent(self, event: QShowEvent) -> None:
        self.picker.reread()
        self.web.reread()
        self.tools.reread()
        if not self.picker.connection:
            self.unfold()

    def event(self, event: QEvent) -> bool:
        """A service may have been turned on or off meanwhile, in a dialog or by a command."""
        if event.type() in (QEvent.Type.WindowActivate, QEvent.Type.WindowUnblocked) and self.isVisible():
            self.web.reread()
            self.tools.reread()
        return super().event(event)

    def _summarise(self) -> None:
        model = self.picker.connection.model if self.picker.connection else tr("Choose a connection")
        self._summary.setText(f"{model} · {self.strategy.currentText()}")
        self._rounds.setVisible(self.strategy.currentData() == "debate")
        # With the web, even a local model's words leave this computer.
        llm, searches = self.picker.connection, self.web.isChecked()
        self.picker.whereabouts.setVisible(not (searches and llm and not llm.is_remote))
        self.web.whereabouts.setVisible(searches)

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
