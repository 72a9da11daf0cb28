"""Saving the matches as a spreadsheet."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit

from explorer.model.graph import Node
from explorer.model.search import Filter
from explorer.ui.features.export.saving import globs_in, suggested_file, tell_saved
from explorer.ui.features.export.withheld import Withheld
from explorer.ui.features.find import jobs
from explorer.ui.locale import tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import Dialog, choose_path, form
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Text


class MatchesDialog(Dialog):
    def __init__(self, shell: Shell, query: str, within: Filter, hidden: Sequence[Node]) -> None:
        super().__init__(shell.window, tr("Export the matches"), tr("Save as…"))
        self._shell, self._query, self._within = shell, query, within
        self.excluded, self.withheld = QLineEdit(placeholderText="private/*; *.eml"), Withheld(hidden)
        self.hidden_text = QCheckBox(tr("Include text that the files hide"))
        about = tr(
            "The spreadsheet lists the files, every match with its sentence, and the files that could not be read."
        )
        self.present(
            Text(about, "muted"),
            form((tr("Leave out sources"), self.excluded)),
            self.withheld if hidden else 0,
            self.hidden_text,
            accepted=self._choose_file,
        )

    def _choose_file(self) -> None:
        shell, query = self._shell, self._query
        choices = {
            "within": self._within,
            "hidden": self.withheld.ticked(),
            "hidden_text": self.hidden_text.isChecked(),
            "excluded": globs_in(self.excluded),
        }

        def export(paths: list[Path]) -> None:
            def done(written: tuple[int, tuple[str, ...]]) -> None:
                listed = trn("It lists {n} file.", "It lists {n} files.", written[0])
                tell_saved(shell, paths[0], listed, *map(localised, written[1]))

            shell.run(jobs.export, query, paths[0], choices, engine=jobs.ENGINE, done=done, status=tr("Exporting…"))

        start, pattern = suggested_file(shell, query, "xlsx"), "Excel (*.xlsx);;CSV (*.csv)"
        choose_path(shell.window, "save", tr("Export the matches"), export, start=start, pattern=pattern, suffix="xlsx")
