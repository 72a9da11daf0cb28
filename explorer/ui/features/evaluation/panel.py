"""Saved evaluation runs: their scores, and the questions that failed."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.errors import ExplorerError
from explorer.ui.features.evaluation import jobs
from explorer.ui.features.evaluation.wording import reason_words, run_title, setup_name
from explorer.ui.features.export.saving import suggested_file, tell_saved
from explorer.ui.locale import number, tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell.background import Job
from explorer.ui.shell.desk import Page
from explorer.ui.shell.dialogs import choose_path, confirm
from explorer.ui.shell.panel import Panel, titled
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import (
    Callout,
    Card,
    Feed,
    Part,
    Text,
    button,
    centred,
    drop_down,
    empty_state,
    icon_button,
    link_row,
    narrow_drop_down,
    row,
    section,
)

if TYPE_CHECKING:
    from explorer.model.evaluation import Case, Failure, Run, Scorecard
    from explorer.workspace import Workspace

_KEY = "evaluation"
_STEP, _PROBLEMS_SHOWN = 30, 20


class EvaluationPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.card: Scorecard | None = None
        self.job: Job | None = None
        self._wanted = self._only = ""
        self._awaiting: list[str] = []
        self._limit, self._place, self._reading = _STEP, 0, False
        shell.workspace_changed.connect(self._forget)

    def build(self) -> None:
        self.new = button(tr("New run…"), self.plan, "primary")
        self.runs = narrow_drop_down(tr("Saved runs"))
        self.runs.activated.connect(lambda _: self._switch(self.runs.currentData()))
        self.save = icon_button("export", tr("Save the results or the questions…"), self._export)
        self.remove = button(tr("Delete"), self._delete, "link")
        self.feed = Feed()
        self.setFocusProxy(self.new)
        head: list[Part] = [row(self.new, None, self.remove, self.save), self.runs]
        self.setLayout(centred(titled(tr("Evaluation"), head, self.feed)))

    def load(self) -> None:
        wanted = self._wanted

        def read(workspace: "Workspace") -> "tuple[list[Run], Scorecard | None, list[str]]":
            runs = workspace.evaluations.runs()
            chosen = next((run for run in runs if run.id == wanted), runs[0] if runs else None)
            if chosen is None:
                return runs, None, []
            return runs, workspace.evaluations.scorecard(chosen.id), workspace.evaluations.awaiting(chosen)

        if self.shell.workspace is None:
            self._keep(([], None, []))
        self.shell.read(read, self._keep, key=_KEY)

    def plan(self) -> None:
        from explorer.ui.features.evaluation.planning import PlanDialog

        self.shell.show_panel(_KEY)
        if not self.job:
            PlanDialog(self.shell, partial(self._launch, jobs.start))

    def _forget(self) -> None:
        self.job, self._reading = None, False

    def _switch(self, run_id: str) -> None:
        self._wanted, self._limit, self._reading = run_id, _STEP, False
        self.invalidate()

    def _keep(self, found: "tuple[list[Run], Scorecard | None, list[str]]") -> None:
        runs, self.card, self._awaiting = found
        self.runs.clear()
        for run in runs:
            self.runs.addItem(run_title(run), run.id)
        self.runs.setCurrentIndex(self.runs.findData(self.card.run.id) if self.card else -1)
        for control in (self.runs, self.save, self.remove):
            control.setVisible(bool(runs))
        self.new.setEnabled(self.shell.workspace is not None and not self.job)
        self.remove.setEnabled(not self.job)
        if not self._reading:
            self._show()

    def _show(self) -> None:
        from explorer.ui.features.evaluation.comparison import Comparison

        if not (card := self.card):
            advice = tr("Give questions with known answers, and see which search mode and which strategy do best.")
            self.feed.fill(empty_state("chart", tr("No runs yet"), advice))
            return
        parts = self._about(card)
        if card.retrieval:
            parts += [section(tr("Retrieval")), Comparison(card.retrieval, "time", "recall@5")]
        if card.answers:
            parts += [section(tr("Answers")), Comparison(card.answers, "tokens", "correct" if card.run.judge else "f1")]
            apart = (
                (tr("Verdicts that could not be read, and are not counted"), sum(r.unparsed for r in card.answers)),
                (tr("Requests that failed, and are not counted"), sum(r.errors for r in card.answers)),
                (
                    tr("The judge's tokens"),
                    sum(r.judge_usage.prompt_tokens + r.judge_usage.completion_tokens for r in card.answers),
                ),
            )
            parts += [Text(f"{words}: {number(count)}", "small") for words, count in apart if count]
        self.feed.fill(*parts, *self._failures(card), keep_place=True)

    def _failures(self, card: "Scorecard") -> list[Part]:
        counts = Counter(failure.setup for failure in card.failures)
        if not counts:
            return []
        setups = filter(counts.get, (*card.run.modes, *card.run.strategies))
        titles = {setup: f"{setup_name(setup)} ({number(counts[setup])})" for setup in setups}
        self.only = drop_down(
            {"": f"{tr('All')} ({number(counts.total())})"} | titles, self._only, tr("Failed questions")
        )
        self.only.activated.connect(self._narrow)
        shown = [failure for failure in card.failures if self.only.currentData() in ("", failure.setup)]
        more = [link_row(tr("Show more"), self._show_more)] if len(shown) > self._limit else []
        return [section(tr("Failed questions")), self.only, *map(self._failure, shown[: self._limit]), *more]

    def _narrow(self) -> None:
        self._only, self._limit = self.only.currentData(), _STEP
        self._show()

    def _about(self, card: "Scorecard") -> list[Part]:
        run = card.run
        facts = [trn("{n} question", "{n} questions", run.questions)]
        facts += [f"{tr('model-labelled')}: {card.model_labelled}"] if card.model_labelled else []
        facts += [run.llm.model] if run.llm else []
        facts += [tr("judge: {model}", model=run.judge.model)] if run.judge else []
        parts: list[Part] = [Text(" · ".join(facts), "small")]
        if not run.finished:
            state = Text(tr("{done} of {total} steps are done.", done=number(run.done), total=number(run.total)))
            resume = button(tr("Resume"), partial(self._launch, jobs.resume, run.id))
            resume.setEnabled(not self.job)
            parts.append(Card(row(state, None, resume)))
        if self._awaiting:
            lacking = tr("Not sent to {names} yet.", names=", ".join(self._awaiting))
            state = Text(" ".join(map(localised, run.unsent)) or lacking)
            send = button(tr("Send"), partial(self._launch, jobs.send, run.id))
            send.setEnabled(not self.job)
            parts.append(Card(row(state, send, grow=state)))
        parts += [Callout(localised(warning), "notice") for warning in run.warnings]
        if card.problems:
            listed = "\n".join(map(localised, card.problems[:_PROBLEMS_SHOWN])) + "\n…" * (
                len(card.problems) > _PROBLEMS_SHOWN
            )
            parts.append(Callout(listed, "error", title=tr("Problems with the questions")))
        return parts

    def _show_more(self) -> None:
        self._limit += _STEP
        self._show()

    def _failure(self, failure: "Failure") -> Card:
        why = Text(f"{setup_name(failure.setup)} · {reason_words(failure.reason)}", "small")
        return Card(Text(failure.question, lines=3), why, on_click=partial(self._open, failure))

    def _open(self, failure: "Failure") -> None:
        from explorer.ui.features.evaluation.case import case_parts

        def show(cases: "list[Case]") -> None:
            case = next(case for case in cases if case.outcome.setup == failure.setup)
            self._place, self._reading = self.feed.verticalScrollBar().value(), True
            self.feed.fill(link_row(tr("← All results"), self._back), *case_parts(self.shell, case))

        if card := self.card:
            self.shell.read(lambda workspace: workspace.evaluations.cases(card.run.id, failure.number), show, key=_KEY)

    def _back(self) -> None:
        self._reading = False
        self._show()
        self.feed.verticalScrollBar().setValue(self._place)

    def _launch(self, function: "Callable[..., Scorecard]", argument: Any) -> None:
        def ended(result: "Scorecard | ExplorerError") -> None:
            self.job = None
            if isinstance(result, ExplorerError):
                self.shell.show_error(result)
                self.invalidate()
            else:
                self._switch(result.run.id)

        def saved(run: "Run") -> None:
            self._switch(run.id)

        self.job = self.shell.run(
            function, argument, engine=_KEY, on_event=saved, done=ended, failed=ended, status=tr("Evaluating")
        )
        self.invalidate()

    def _export(self) -> None:
        def write(files: list[Path]) -> None:
            shell.run(jobs.export, run_id, files[0], engine="files", done=lambda _: tell_saved(shell, files[0]))

        shell, run_id = self.shell, self.runs.currentData()
        title, start = tr("Save the results or the questions…"), suggested_file(shell, tr("Evaluation"), "xlsx")
        pattern = f"{tr('Results')} (*.xlsx *.csv);;{tr('Questions')} (*.jsonl)"
        choose_path(self, "save", title, write, start=start, pattern=pattern, suffix="xlsx")

    def _delete(self) -> None:
        def delete() -> None:
            self.shell.read(lambda workspace: workspace.evaluations.delete(run_id), lambda _: self._switch(""))

        run_id = self.runs.currentData()
        words = tr("Its questions, answers and scores are removed from the workspace.")
        confirm(self, tr("Delete this run"), tr("Delete"), words, delete)


def install(shell: Shell) -> None:
    panel = EvaluationPanel(shell)
    shell.add_page(_KEY, Page(tr("Evaluation"), "chart", panel, stays=True, daily=False))
    shell.add_action("tools", tr("New evaluation…"), panel.plan, name="evaluate")
