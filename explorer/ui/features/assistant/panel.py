"""The chat panel."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStackedWidget

from explorer.errors import Cancelled, ExplorerError
from explorer.model.answer import Answer, Event
from explorer.model.chat import ChatInfo, MemoryChange, Turn
from explorer.model.diagnosis import RunFile
from explorer.model.search import SearchResult
from explorer.ui.features.assistant import jobs
from explorer.ui.features.assistant.composer import Composer
from explorer.ui.features.assistant.connections import SavedConnections
from explorer.ui.features.assistant.history import History, delete_chat, export_chat
from explorer.ui.features.assistant.jobs import Question
from explorer.ui.features.assistant.preview import PreviewDialog
from explorer.ui.features.assistant.transcript import Transcript
from explorer.ui.features.assistant.turn import TurnView
from explorer.ui.locale import tr
from explorer.ui.shell.background import Job
from explorer.ui.shell.engine_process import Prompt
from explorer.ui.shell.panel import Panel
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import (
    Part,
    Text,
    below,
    boxed,
    button,
    centred,
    column,
    empty_state,
    icon_button,
    link_row,
    menu_text,
    popup_menu,
    row,
)

if TYPE_CHECKING:
    from explorer.workspace import Workspace

_TURNS_AT_FIRST = 12


class ChatPanel(Panel):
    """`name` is the open chat's, and empty until its first answer has been saved."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.name = ""
        self._saved = SavedConnections.of(shell)
        self._job: Job | None = None
        self._handed: SearchResult | None = None
        self._failing: dict[str, tuple[RunFile, RunFile | None]] = {}
        """The log and the coverage that go with a question of this chat."""
        self._held_back: frozenset[str] = frozenset()
        self._is_outdated = False
        self._wanted = ""
        shell.workspace_changed.connect(partial(self.go_to, ""))

    @property
    def busy(self) -> bool:
        return self._job is not None

    def build(self) -> None:
        shell = self.shell
        self.heading = Text(tr("Chat"), "heading", lines=1)
        self.switch = button(tr("All chats"), lambda: self.show_history(not self.history.isVisible()), "link")
        self.new = icon_button("plus", tr("New chat"), self.new_chat)
        self.more = icon_button("more", tr("More actions"), self._show_menu)
        head = row(
            self.heading, self.switch, 6, self.new, self.more, spacing=0, grow=self.heading, margin=(14, 9, 8, 4)
        )
        self.history, self.transcript = History(shell), Transcript()
        self.history.opened.connect(self._open_listed)
        self.history.deleted.connect(self._deleted)
        self.composer = Composer(shell)
        self.composer.submitted.connect(self.submit)
        self.composer.stopped.connect(self.stop)
        self._pages = QStackedWidget()
        self._pages.addWidget(boxed(column(self.transcript, self.composer, spacing=0)))
        self._pages.addWidget(self.history)
        self.setLayout(centred(column(head, self._pages, spacing=0), 860))
        self._saved.changed.connect(self._connections_changed)
        self.composer.picker.changed.connect(self._connections_changed)
        shell.workspace_changed.connect(self._leave_workspace)
        self.new_chat()
        self._saved.reload(self._connections_changed)

    def load(self) -> None:
        self._enable()
        if self._wanted and self._wanted != self.name:
            self.open_chat(self._wanted)
        self._wanted = ""

    def here(self) -> str | None:
        return self._wanted or self.name or None

    def go_to(self, name: str) -> None:
        """It is read once the chat is in sight."""
        self._wanted = name
        self.invalidate()

    def hand_over(self, found: SearchResult) -> None:
        """A search from the question panel begins a chat of its own. It waits here if there is no LLM to send it to."""
        if self._begin_with(found.question):
            self._handed = found
            self._saved.reload(self._connections_changed)

    def explain_failure(self, question: str, log: RunFile, coverage: RunFile | None) -> None:
        """It begins a chat of its own too, and is shown before it is sent."""

        def offer() -> None:
            self._connections_changed()
            self.submit(preview=True)

        if self._begin_with(question):
            self._failing = {question: (log, coverage)}
            self._saved.reload(offer)

    def _begin_with(self, question: str) -> bool:
        self._wanted = ""
        self.shell.show_panel("chat")
        if self.busy:
            self.shell.show_notice(tr("An answer is still being written. Wait for it, or stop it."))
            return False
        self.new_chat()
        self.composer.field.setPlainText(question)
        return True

    def new_chat(self) -> None:
        self._failing = {}
        self.shell.discard("chat")
        self.name, self._handed, self._held_back = "", None, frozenset()
        self._read_scope()
        self.show_history(False)
        self._invite()

    def open_chat(self, name: str, most: int = _TURNS_AT_FIRST) -> None:
        def read(workspace: "Workspace") -> tuple[list[ChatInfo], list[Turn]]:
            chats = [chat for chat in workspace.chats.all() if chat.name == name]
            return chats, workspace.chats.read(name) if chats else []

        def show(found: tuple[list[ChatInfo], list[Turn]]) -> None:
            if self.busy or not found[0]:
                return
            (chat, *_), turns = found
            self.name, self._handed, self._held_back = name, None, _held_back(turns)
            self.composer.memory.setCurrentIndex(self.composer.memory.findData(chat.memory))
            earlier = link_row(tr("Show earlier turns"), partial(self.open_chat, name, most + 3 * _TURNS_AT_FIRST))
            self.transcript.start(*[earlier] * (len(turns) > most))
            for turn in turns[-most:]:
                self._add_view(turn.question).finish(turn)
            self._read_changes()
            self._read_scope()
            self.show_history(False)

        self.shell.read(read, show, key="chat")

    def reread(self) -> None:
        """After facts were erased, which also blanks them in the chats."""
        self._is_outdated = self.busy
        if self.name and not self.busy:
            self.open_chat(self.name)

    def show_history(self, shown: bool = True) -> None:
        self._pages.setCurrentIndex(int(shown))
        self.heading.setText(tr("Chats") if shown else tr("Chat"))
        self.switch.setText(menu_text(tr("Back") if shown else tr("All chats")))
        self.setFocusProxy(self.history if shown else self.composer.field)
        if shown:
            self.history.load()
        if self.isVisible():
            self.setFocus()
        self._enable()

    def submit(self, preview: bool) -> None:
        """Text never leaves this computer unseen."""
        text, handed = self.composer.text, self._handed
        if not (question := self._question(text, handed if handed and handed.question == text else None)):
            return
        if preview or question.llm.is_remote:
            PreviewDialog(self.shell, question, self._ask)
        else:
            self._ask(question)

    def stop(self) -> None:
        if self._job:
            self._job.cancel()
            self.transcript.views[-1].progress.setText(tr("Stopping…"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.busy:
            self.stop()
        elif event.key() == Qt.Key.Key_Escape and self.history.isVisible():
            self.show_history(False)
        else:
            super().keyPressEvent(event)

    def _open_listed(self, name: str) -> None:
        with self.shell.desk.history.step():
            self.name = name
        self.open_chat(name)

    def _ask(self, question: Question) -> None:
        if not self.transcript.views:
            self.transcript.start()
        self._handed, self._held_back = None, question.unticked
        self.composer.strategy.setCurrentIndex(self.composer.strategy.findData(question.strategy))
        self.composer.picker.refill()
        view = self._add_view(question.text, question.found)

        def done(outcome: Turn | Answer) -> None:
            self._ended()
            view.finish(outcome)
            self.name = outcome.chat if isinstance(outcome, Turn) else self.name
            if isinstance(outcome, Turn):
                self._read_scope()
                if question.memory == "reflective":
                    self._read_changes()
            if view.answer and view.answer.drew_on and view.answer.text and view.answer.status != "not_found":
                view.show_in_graph(quietly=True)
            if self._is_outdated:
                self.reread()

        def failed(error: ExplorerError) -> None:
            if isinstance(error, Cancelled):
                done(
                    Answer(
                        question.text, view.text.words, "stopped", strategy=question.strategy, model=question.llm.model
                    )
                )
            else:
                self._ended()
                view.fail(str(error))

        def heard(event: Event | Prompt) -> None:
            if isinstance(event, Event):
                view.hear(event)
                return
            self.transcript.follow(view)
            view.ask_leave(event.about, job.reply, always=not question.hidden_text)
            if not self.isVisible():
                self.shell.show_notice(tr("The agent is waiting for your yes in the chat."))

        status = tr("Asking {model}…", model=question.llm.model)
        job = self._job = self.shell.run(
            jobs.ask, question, engine=jobs.ENGINE, done=done, on_event=heard, failed=failed, status=status
        )
        self.composer.field.clear()
        self.composer.field.setFocus()
        self._enable()

    def _read_scope(self) -> None:
        self.shell.discard("chat_scope")
        self.composer.show_scope(())
        if self.name:
            show = self.composer.show_scope
            self.shell.run(
                jobs.scope, self.name, engine=jobs.ENGINE, done=show, failed=lambda _: None, key="chat_scope"
            )

    def _read_changes(self) -> None:
        def show(changes: list[MemoryChange]) -> None:
            for view in self.transcript.views:
                view.show_changes(changes, self._read_changes)

        self.shell.read(lambda workspace: workspace.chats.changes(), show, key="chat_changes")

    def _ended(self) -> None:
        self._job = None
        self.composer.tools.reread()
        self._enable()

    def _add_view(self, text: str, found: SearchResult | None = None) -> TurnView:
        view = TurnView(self.shell, text)
        view.retry_requested.connect(partial(self._retry, view, found))
        self.transcript.add(view)
        return view

    def _question(self, text: str, found: SearchResult | None) -> Question | None:
        """With the present choices. None if nothing can be asked now."""
        composer = self.composer
        llm = composer.picker.connection
        if self.busy or not (text and llm and self.shell.workspace):
            return None
        choices = composer.memory.currentData(), composer.strategy.currentData(), self.state.filters.value.within
        question = Question(
            text, llm, self.name, *choices, found, self._held_back, outside_tools=composer.tools.isChecked()
        )
        if failing := self._failing.get(text):
            question = replace(question, strategy="agent", log=failing[0], coverage=failing[1])
        return replace(
            question, keeps_scope=composer.keeps_scope, web=composer.web.isChecked(), rounds=composer.rounds.value()
        )

    def _retry(self, view: TurnView, found: SearchResult | None) -> None:
        if not (question := self._question(view.question, None if self.state.filters.value.within else found)):
            return

        def ask(question: Question) -> None:
            draft = self.composer.field.toPlainText()
            if view.turn is None:
                self.transcript.remove(view)
            self._ask(question)
            self.composer.field.setPlainText(draft)

        if question.llm.is_remote:
            PreviewDialog(self.shell, question, ask)
        else:
            ask(question)

    def _connections_changed(self) -> None:
        if not self.transcript.views:
            self._invite()
        self._enable()
        if self._handed and self.composer.picker.connection:
            self.submit(preview=True)
            self._handed = None

    def _invite(self) -> None:
        advice = tr("Answers come from your documents, with citations that open the sentence they stand on.")
        parts: list[Part] = [empty_state("chat", tr("Ask, then follow up"), advice)]
        if self._saved.all is None:
            parts = []
        elif not self._saved.all:
            advice = tr(
                "Search and the graph work without one. For written answers with checked citations, connect Ollama "
                "on this computer, an OpenAI-compatible server or GigaChat."
            )
            self.connect_button = button(tr("Connect an LLM…"), self.shell.actions["llm_settings"].trigger, "primary")
            parts = [empty_state("chat", tr("No LLM is set up"), advice), row(None, self.connect_button, None), 6]
            if self._saved.fault:
                parts.append(Text(self._saved.fault, "error", centred=True))
            elif self._handed:
                parts.append(Text(tr("Your question is kept until then."), "small", centred=True))
        elif not self.shell.workspace:
            parts = [empty_state("chat", tr("No documents yet"), tr("Drop a folder anywhere on this window."))]
        self.transcript.start(*parts)
        self.composer.setVisible(bool(self._saved.all))
        if self._handed and self._saved.all == []:
            self.connect_button.setFocus()

    def _enable(self) -> None:
        self.composer.setVisible(bool(self._saved.all) or self.busy)
        self.composer.set_busy(self.busy)
        for control in (self.new, self.switch):
            control.setEnabled(not self.busy)

    def _show_menu(self) -> None:
        menu, shell, name = popup_menu(self), self.shell, self.name
        title = self.transcript.views[0].question if self.transcript.views else name
        for action in (
            menu.addAction(tr("Export as Markdown…"), partial(export_chat, shell, name)),
            menu.addAction(
                tr("Delete the chat…"), partial(delete_chat, shell, name, title, partial(self._deleted, name))
            ),
        ):
            action.setEnabled(bool(name) and not self.busy and not self.history.isVisible())
        menu.addSeparator()
        menu.addActions([shell.actions["memory"], shell.actions["llm_settings"]])
        menu.popup(below(self.more))

    def _deleted(self, name: str) -> None:
        if name == self.name:
            self.name, self._held_back = "", frozenset()
            self._read_scope()
            self._invite()
        self.show_history(self.history.isVisible())

    def _leave_workspace(self) -> None:
        self._job = None
        self.composer.field.clear()
        self.new_chat()


def _held_back(turns: Sequence[Turn]) -> frozenset[str]:
    """The passages that were unticked in this chat, and not sent since."""
    held: set[str] = set()
    for answer in (turn.answer for turn in turns):
        held -= {source.quote.passage for source in answer.sources}
        held |= {left.passage for left in answer.left_out if left.reason == "unticked"}
    return frozenset(held)
