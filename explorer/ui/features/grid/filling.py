"""Keeps the grid's cells in step with its questions, the filters and the documents."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from explorer.errors import Cancelled, ExplorerError
from explorer.model.grid import Column, Grid
from explorer.ui.features.grid import jobs
from explorer.ui.features.grid.table import Cells
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.background import Job
from explorer.ui.shell.shell import Shell

if TYPE_CHECKING:
    from explorer.llm.connections import Connection
    from explorer.workspace import Workspace


class Filling(QObject):
    """One question is asked at a time. After Cancel or a failure it is `paused`, and nothing starts by itself."""

    changed = Signal()
    arranged = Signal()
    """The rows or the questions are other ones."""
    idle = Signal()

    def __init__(self, shell: Shell, parent: QObject) -> None:
        super().__init__(parent)
        self._shell, self.cells = shell, Cells(self)
        self.rows: Grid | None = None
        self.questions: tuple[str, ...] = ()
        self.paused, self._stamp, self._asking = False, "", ""
        self._warnings: dict[str, tuple[str, ...]] = {}
        """By question, for the columns that are complete."""
        self._job: Job | None = None
        self._saving: Job | None = None
        shell.workspace_changed.connect(self._forget)

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    @property
    def waiting(self) -> list[str]:
        return [question for question in self.questions if question not in self._warnings]

    @property
    def grid(self) -> Grid:
        """With the columns that are complete."""
        assert self.rows
        done = [question for question in self.questions if question in self._warnings]
        warnings = (*self.rows.warnings, *(warning for question in done for warning in self._warnings[question]))
        columns = tuple(Column(question, dict(self.cells.cells[question])) for question in done)
        return replace(self.rows, columns=columns, warnings=tuple(dict.fromkeys(warnings)))

    def catch_up(self) -> None:
        """Documents that change while cells are being filled are taken in afterwards, or no column would ever end."""
        within = self._shell.state.filters.value.within

        def read(workspace: "Workspace") -> tuple[str, Grid, list[str]]:
            return workspace.grid.stamp(), workspace.grid.rows(within), workspace.grid.questions()

        def compare(found: tuple[str, Grid, list[str]]) -> None:
            stamp, rows, questions = found
            if not self.rows:
                self.questions = tuple(questions)
            is_same_choice = self.rows is not None and self.rows.within == within
            if is_same_choice and (self.is_busy or (stamp, rows) == (self._stamp, self.rows)):
                return
            self.rows, self._stamp = rows, stamp
            self.start_again()

        self._shell.read(read, compare, key="grid_rows")

    def start_again(self) -> None:
        self._drop_job()
        self._warnings.clear()
        self.cells.cells.clear()
        self.arranged.emit()
        self._go_on()

    def ask(self, title: str, questions: Iterable[str]) -> None:
        """These in place of the present ones. `title` is the change's name for Undo."""
        before, after = self.questions, tuple(dict.fromkeys(filter(None, (" ".join(q.split()) for q in questions))))
        if before != after:
            self._shell.undo.record(title, partial(self._set, before), partial(self._set, after))
            self._set(after)

    def resume(self) -> None:
        self.paused = False
        self._go_on()

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def add_values(self, llm: "Connection") -> None:
        def done(warnings: Sequence[str]) -> None:
            if warnings:
                self._shell.show_notice(" ".join(map(localised, warnings)))
            self._ended()

        def failed(error: ExplorerError) -> None:
            self._shell.show_error(error)
            self._ended()

        self._drop_job()
        self._job = self._shell.run(
            jobs.add_values,
            self.grid,
            llm,
            engine=jobs.ENGINE,
            done=done,
            on_event=self._put,
            failed=failed,
            status=tr("Picking out values…"),
        )
        self.changed.emit()

    def remove_values(self) -> None:
        self._shell.read(lambda workspace: workspace.grid.forget_values(), lambda _: self.start_again())

    def _set(self, questions: tuple[str, ...]) -> None:
        self.questions = questions
        self._save()
        if self._asking and self._asking not in questions:
            self._drop_job()
        self.arranged.emit()
        self.resume()

    def _save(self) -> None:
        """One write at a time, so that the last one stands."""
        questions = self.questions

        def saved(_: None) -> None:
            if questions != self.questions:
                self._save()

        if not (self._saving and self._saving.running):
            self._saving = self._shell.read(lambda workspace: workspace.grid.keep(questions), saved)

    def _go_on(self) -> None:
        if self.rows and self.waiting and not (self.is_busy or self.paused):
            self._asking = self.waiting[0]
            self._job = self._shell.run(
                jobs.fill,
                self._asking,
                self.rows.within,
                engine=jobs.ENGINE,
                done=self._filled,
                on_event=self._put,
                failed=self._stopped,
                status=tr("Searching…"),
            )
        self.changed.emit()

    def _put(self, filled: jobs.Filled) -> None:
        self.cells.put(filled.question, {filled.path: filled.cell})

    def _filled(self, found: tuple[Column, tuple[str, ...]]) -> None:
        column, self._warnings[self._asking] = found
        self.cells.put(column.question, column.cells)
        self._ended()

    def _stopped(self, error: ExplorerError) -> None:
        self.paused = True
        if not isinstance(error, Cancelled):
            self._shell.show_error(error, (tr("Try again"), self.resume))
        self._ended()

    def _ended(self) -> None:
        # Cancel may have come just as a column ended.
        self.paused |= bool(self._job and self._job.cancelled_at and self.waiting)
        self._job, self._asking = None, ""
        self._go_on()
        if not self.is_busy:
            self.idle.emit()

    def _drop_job(self) -> None:
        if self._job:
            self._job.cancel()
            self._job.discard()
        self._job, self._asking = None, ""

    def _forget(self) -> None:
        self.rows, self.questions, self.paused, self._saving = None, (), False, None
        self.start_again()
