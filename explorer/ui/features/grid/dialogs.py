"""The two ways in which the grid leaves the window: to an LLM, and to a spreadsheet."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from explorer.model.graph import Node
from explorer.model.grid import Grid
from explorer.ui.features.assistant.estimate import EstimateDialog
from explorer.ui.features.export.saving import SavingDialog, tell_saved
from explorer.ui.features.grid import jobs
from explorer.ui.locale import tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Text

if TYPE_CHECKING:
    from explorer.llm.connections import Connection
    from explorer.workspace.grids import ValuesEstimate


class ValuesDialog(EstimateDialog):
    def __init__(
        self, shell: Shell, grid: Grid, start: Callable[["Connection"], object], remove: Callable[[], object]
    ) -> None:
        super().__init__(shell, tr("Short values"), tr("Send"), 520, "grid")
        self._grid = grid
        about = tr(
            "The model gets each quote with its question, and picks out the few words that answer. A value is kept "
            "only if the quote has those words. A quote in which the model sees no answer is marked as doubtful."
        )
        self.add_button(tr("Remove all values"), remove).clicked.connect(self.reject)
        self.present(
            Text(about, "muted"),
            self.picker,
            self.estimate,
            accepted=lambda: self.picker.connection and start(self.picker.connection),
        )
        self.picker.changed.connect(self._estimate)
        self._estimate()

    def _estimate(self) -> None:
        self._count(jobs.estimate, self._grid, self.picker.connection, engine=jobs.ENGINE, done=self._show)

    def _show(self, estimate: "ValuesEstimate") -> None:
        work = trn("{n} quote to send", "{n} quotes to send", estimate.quotes - estimate.cached)
        self._offer(work, estimate.cached, estimate.usage, possible=bool(estimate.quotes))


class SpreadsheetDialog(SavingDialog):
    def __init__(self, shell: Shell, grid: Grid, hidden: Sequence[Node]) -> None:
        super().__init__(shell, tr("Export the grid"), tr("Save"), tr("Review grid"), {"xlsx": "Excel (XLSX)"}, hidden)

        def save() -> None:
            out, choices = self._out(), {name: self.clearance()[name] for name in ("hidden", "excluded")}

            def done(notes: Sequence[str]) -> None:
                tell_saved(shell, out, *map(localised, notes))

            shell.run(jobs.export, grid, out, choices, engine=jobs.ENGINE, done=done, status=tr("Exporting…"))

        about = tr("The spreadsheet has the grid, a row for each of its cells, and the files that could not be read.")
        self.present(Text(about, "muted"), self.fields(), self.withheld if hidden else 0, accepted=save)
        shell.workspace_changed.connect(self.reject)
