"""From the log of failing tests to the lines that may be at fault."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from explorer.errors import Cancelled, ExplorerError
from explorer.model.diagnosis import Diagnosis, Failure, RunFile, Suspect
from explorer.model.graph import Subgraph
from explorer.text import well_formed
from explorer.ui.features.assistant.panel import ChatPanel
from explorer.ui.features.defects import jobs
from explorer.ui.locale import tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell import excerpts
from explorer.ui.shell.cards import quote_card
from explorer.ui.shell.dialogs import choose_path
from explorer.ui.shell.panel import Panel, titled
from explorer.ui.widgets import Callout, Card, Feed, Fold, Part, Text, boxed, button, column, empty_state, row

_FAILURES_SHOWN = 20


class DefectPanel(Panel):
    def build(self) -> None:
        self._log: RunFile | None = None
        self._coverage: Path | None = None
        self.feed, self._chosen = Feed(), Text(kind="small", lines=2)
        self.open_log = button(tr("Open a log…"), partial(self._choose, is_log=True))
        self.paste = button(tr("Paste"), lambda: self.examine(well_formed(QApplication.clipboard().text()).encode()))
        self.add_coverage = button(tr("Add coverage…"), partial(self._choose, is_log=False), "link")
        self._drop_coverage = button(tr("Without it"), lambda: self.cover(None), "link")
        coverage = row(self.add_coverage, self._drop_coverage, None, spacing=12)
        self.setLayout(titled(tr("Find a defect"), [row(self.open_log, self.paste), self._chosen, coverage], self.feed))
        self.setFocusProxy(self.open_log)
        self.shell.workspace_changed.connect(self._forget)

    def load(self) -> None:
        self._diagnose(draws=False)

    def examine(self, log: RunFile) -> None:
        self._log = log
        self._diagnose(draws=True)

    def cover(self, coverage: Path | None) -> None:
        self._coverage = coverage
        self._diagnose(draws=True)

    def _forget(self) -> None:
        self._log = self._coverage = None
        self.invalidate()

    def _choose(self, *, is_log: bool) -> None:
        title, then = (tr("A log of failing tests"), self.examine) if is_log else (tr("Coverage as JSON"), self.cover)
        start = self._log.parent if isinstance(self._log, Path) else None
        choose_path(self, "file", title, lambda paths: then(paths[0]), start=start)

    def _diagnose(self, *, draws: bool) -> None:
        log, coverage = self._log, self._coverage
        names = [own.name if isinstance(own, Path) else tr("Pasted log") for own in (log, coverage) if own is not None]
        self._chosen.setText(" · ".join(names))
        self._chosen.setVisible(bool(names))
        self._drop_coverage.setVisible(coverage is not None)
        if log is None:
            self.shell.discard("defect")
            advice = tr("Open or paste what pytest or unittest printed. Your code is only read, never run.")
            self.feed.fill(empty_state("defect", tr("Which function is at fault?"), advice))
            return

        def failed(error: ExplorerError) -> None:
            self.feed.fill(0 if isinstance(error, Cancelled) else Text(localised(error), "error"))

        def done(found: tuple[Diagnosis, Subgraph]) -> None:
            self._show(found[0], log, coverage)
            if draws and found[1].nodes:
                self.shell.show_subgraph(found[1], tr("Suspects"), alone=True)

        status = tr("Looking for the defect…")
        self.shell.run(
            jobs.diagnose, log, coverage, engine="graph", done=done, failed=failed, key="defect", status=status
        )

    def _show(self, found: Diagnosis, log: RunFile, coverage: Path | None) -> None:
        parts: list[Part] = [Callout(localised(warning), "notice") for warning in found.warnings]
        title = trn("{n} failure", "{n} failures", len(found.failures))
        parts.append(Fold(title, lambda: boxed(column(*map(_failure, found.failures[:_FAILURES_SHOWN])))))
        if found.suspects:
            asked = tr("Why do the tests fail? Give the root cause, quote the faulty line, and suggest a fix.")
            explain = partial(self.shell.part(ChatPanel).explain_failure, asked, log, coverage)
            parts.append(button(tr("Explain with an LLM…"), explain))
        self.feed.fill(*parts, *(self._suspect(rank, suspect) for rank, suspect in enumerate(found.suspects, 1)))

    def _suspect(self, rank: int, suspect: Suspect) -> Card:
        name, place = Text(f"{rank}. {suspect.function}", "strong"), f"{suspect.document}:{suspect.line}"
        below = column(Text(place, "source"), Text(" ".join(map(localised, suspect.why)), "small"), spacing=3)
        return quote_card(self.shell, excerpts.of_quote(suspect.quote), above=name, below=below, lines=3, placed=True)


def _failure(failure: Failure) -> Card:
    parts = [Text(failure.test, "strong", lines=3)] if failure.test else []
    for trace in (*failure.causes, failure):
        places = (f"{frame.document or frame.file}:{frame.line} {frame.function}" for frame in trace.frames)
        parts += [Text("\n".join(places), "small"), Text(trace.error, "error", lines=4)]
    return Card(*(part for part in parts if part.text()))
