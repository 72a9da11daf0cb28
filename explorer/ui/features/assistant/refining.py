"""Refine with LLM: choosing what, the estimate, the run, its report, and taking it back."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QListWidgetItem, QRadioButton

from explorer.errors import Cancelled, ExplorerError
from explorer.model.graph import Node
from explorer.text import fold
from explorer.ui.features.assistant import jobs
from explorer.ui.features.assistant.connections import SavedConnections
from explorer.ui.features.assistant.estimate import EstimateDialog
from explorer.ui.features.assistant.wording import usage_words
from explorer.ui.locale import number, tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import Dialog, confirm
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import (
    Card,
    Feed,
    Part,
    Text,
    boxed,
    button,
    column,
    having,
    label,
    menu_text,
    row,
    section,
)

if TYPE_CHECKING:
    from explorer.llm.connections import Connection
    from explorer.workspace import Workspace
    from explorer.workspace.refining import Estimate, RefineReport

_ENGINE = "refine"
_MOST_FAILURES_SHOWN = 100


class Refining(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self.busy = False
        shell.workspace_changed.connect(partial(self._set_busy, False))

    def offer(self) -> None:
        shell, ids = self._shell, self._shell.state.selection.value.nodes

        def read(workspace: "Workspace") -> tuple[list[Node], list[str], set[str]]:
            nodes = workspace.graph.nodes(ids).values()
            files = [document.path for document in workspace.status() if document.state in ("indexed", "partial")]
            parts = [node for node in nodes if node.role not in ("entity", "tag")]
            chosen = {quote.document for node in parts for quote in workspace.graph.mentions(node.id, 1)}
            return [node for node in nodes if node.role == "entity"], files, chosen

        shell.read(read, lambda found: RefineDialog(shell, self, *found), key="refine")

    def start(self, llm: "Connection", scope: Mapping[str, Any]) -> None:
        shell, again = self._shell, partial(self._resume, llm, scope)

        def done(outcome: "RefineReport") -> None:
            self._finished()
            ReportDialog(shell, self, outcome, again)

        def failed(error: ExplorerError) -> None:
            self._finished()
            if isinstance(error, Cancelled):
                shell.show_notice(tr("Stopped. What was refined so far is kept."), (tr("Continue"), again))
            else:
                shell.show_error(error, (tr("Try again"), again))

        if not self.busy:
            shell.run(jobs.refine, llm, scope, engine=_ENGINE, done=done, failed=failed, status=tr("Refining…"))
            self._set_busy(True)

    def undo(self) -> None:
        shell = self._shell

        def done(_: None) -> None:
            self._finished()
            shell.show_notice(tr("Everything that an LLM added has been taken out."))

        def failed(error: ExplorerError) -> None:
            self._finished()
            shell.show_error(error)

        def go() -> None:
            job = shell.run(jobs.undo_refining, engine=_ENGINE, done=done, failed=failed)
            shell.show_progress(job, tr("Taking out the LLM's additions…"), cancellable=False)
            self._set_busy(True)

        words = tr(
            "The entities, relations, descriptions and theme summaries of every run leave the graph. "
            "Refining the same passages with the same model again costs nothing."
        )
        confirm(shell.window, tr("Take out all that an LLM added?"), tr("Take out"), words, go)

    def _resume(self, llm: "Connection", scope: Mapping[str, Any]) -> None:
        """With any settings that were mended meanwhile, as long as the text goes to the same place."""
        latest = SavedConnections.of(self._shell).named(llm.name)
        self.start(latest if latest and latest.destination == llm.destination else llm, scope)

    def _finished(self) -> None:
        self._set_busy(False)
        self._shell.refresh()

    def _set_busy(self, busy: bool) -> None:
        self.busy = busy
        for name in ("refine", "unrefine"):
            self._shell.actions[name].setEnabled(not busy)


class RefineDialog(EstimateDialog):
    def __init__(
        self, shell: Shell, refining: Refining, entities: list[Node], files: list[str], ticked: set[str]
    ) -> None:
        super().__init__(shell, tr("Refine with LLM"), tr("Refine"), 580, "refine")
        self._entities = [node.id for node in entities]
        names = ", ".join(node.name for node in entities)
        about = tr("Passages about {names}", names=names) if names else tr("Passages about the selected entities")
        self.by_entity = having(QRadioButton(menu_text(about, 70)), enabled=bool(entities))
        self.by_file, self.whole = QRadioButton(tr("Chosen files")), QRadioButton(tr("The whole workspace"))
        self.search = QLineEdit(placeholderText=tr("Find a file"), clearButtonEnabled=True)
        self.files = having(QListWidget(), accessibleName=tr("Chosen files"), uniformItemSizes=True)
        self.files.setFixedHeight(170)
        self.files.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.files.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for file in sorted(files, key=lambda file: (file not in ticked, file)):
            item = QListWidgetItem(file, self.files)
            item.setCheckState(Qt.CheckState.Checked if file in ticked else Qt.CheckState.Unchecked)
        ticks = (
            button(text, partial(self._tick_shown, on), "link") for text, on in ((tr("All"), True), (tr("None"), False))
        )
        self._chooser = boxed(row(23, column(row(self.search, *ticks, spacing=10), self.files), spacing=0))
        self.themes = QCheckBox(tr("Also summarise the themes, from passages of the whole workspace"))
        (self.by_entity if entities else self.by_file).setChecked(True)
        self._chooser.setVisible(self.by_file.isChecked())
        intro = tr(
            "The model reads passages one by one, and adds the entities, relations and descriptions that the rules "
            "missed. A relation is kept only with a quote that is really there."
        )
        scopes = column(self.by_entity, self.by_file, self._chooser, self.whole, 4, self.themes, spacing=4)
        self.present(Text(intro, "muted"), self.picker, scopes, self.estimate, accepted=partial(self._start, refining))
        for signal in (self.picker.changed, self.files.itemChanged, self.themes.toggled):
            signal.connect(self._estimate)
        for choice in (self.by_entity, self.by_file, self.whole):
            choice.clicked.connect(self._estimate)
        self.search.textChanged.connect(self._narrow)
        self._estimate()

    def _items(self) -> list[QListWidgetItem]:
        return [self.files.item(index) for index in range(self.files.count())]

    def _narrow(self, typed: str) -> None:
        for item in self._items():
            item.setHidden(fold(typed.strip()) not in fold(item.text()))

    def _tick_shown(self, on: bool) -> None:
        self.files.blockSignals(True)
        for item in self._items():
            if not (on and item.isHidden()):
                item.setCheckState(Qt.CheckState.Checked if on else Qt.CheckState.Unchecked)
        self.files.blockSignals(False)
        self._estimate()

    def _scope(self) -> dict[str, Any] | None:
        """None while no file is ticked, which to the workspace would mean all of them."""
        scope: dict[str, Any] = {"themes": self.themes.isChecked()}
        if self.by_file.isChecked():
            files = [item.text() for item in self._items() if item.checkState() == Qt.CheckState.Checked]
            return scope | {"documents": files} if files else None
        return scope | ({"entities": self._entities} if self.by_entity.isChecked() else {})

    def _estimate(self) -> None:
        self._chooser.setVisible(self.by_file.isChecked())
        if scope := self._scope():
            self._count(jobs.estimate, self.picker.connection, scope, engine=_ENGINE, done=self._show)
        else:
            self._hold(tr("Tick the files to refine."))

    def _show(self, estimate: "Estimate") -> None:
        work = trn("{n} passage to send", "{n} passages to send", estimate.passages - estimate.cached)
        themes = [trn("{n} theme", "{n} themes", estimate.themes)] * bool(estimate.themes)
        self._offer(work, estimate.cached, estimate.usage, *themes, possible=bool(estimate.passages or estimate.themes))

    def _start(self, refining: Refining) -> None:
        if (llm := self.picker.connection) and (scope := self._scope()):
            refining.start(llm, scope)


class ReportDialog(Dialog):
    def __init__(self, shell: Shell, refining: Refining, report: "RefineReport", again: Callable[[], object]) -> None:
        did_something = report.refined or report.cached or report.themes
        super().__init__(
            shell.window, tr("Refining is done") if did_something else tr("Nothing was refined"), width=540
        )
        counts = {
            tr("Passages refined"): report.refined,
            tr("Taken from earlier runs"): report.cached,
            tr("Entities found"): report.entities,
            tr("Relations found"): report.relations,
            tr("Dropped, as the text does not bear them out"): report.dropped,
            tr("Themes summarised"): report.themes,
        }
        lines = [row(Text(title, "muted", lines=1), None, label(number(n))) for title, n in counts.items() if n]
        parts: list[Part] = [column(*lines, spacing=3), Text(usage_words(report.usage), "small")]
        parts += [Text(localised(warning), "small") for warning in report.warnings]
        self.feed = Feed(margin=0)
        if report.failures:
            failures = report.failures[:_MOST_FAILURES_SHOWN]
            self.feed.fill(
                *(Card(Text(f.place, "strong", lines=1), Text(localised(f.reason), "small")) for f in failures)
            )
            self.feed.setFixedHeight(min(240, 72 * len(failures) + 10))
            parts += [column(section(tr("Failed: {count}", count=number(len(report.failures)))), self.feed, spacing=0)]
            self._offer(tr("Try these again"), again)
        if did_something:
            self._offer(tr("Undo…"), refining.undo)
        shell.workspace_changed.connect(self.reject)
        self.present(*parts)

    def _offer(self, text: str, action: Callable[[], object]) -> None:
        def act() -> None:
            self.accept()
            action()

        self.add_button(text, act)
