"""Saving a report or a dossier."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QLineEdit

from explorer.model.graph import Node
from explorer.ui.features.export.saving import SavingDialog, suggested_file, tell_saved, with_hidden_nodes
from explorer.ui.locale import language, tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.shell import Shell

if TYPE_CHECKING:
    from explorer.workspace.papers import PaperReport


class PaperDialog(SavingDialog):
    def __init__(
        self, shell: Shell, heading: str, title: str, hidden: Sequence[Node], then: Callable[[Path, Any], object]
    ) -> None:
        formats = {"docx": tr("Word document (DOCX)"), "html": tr("Web page (HTML)"), "md": "Markdown"}
        super().__init__(shell, heading, tr("Save"), title, formats, hidden)
        self.title = QLineEdit(title)
        self.title.selectAll()
        self.title.textEdited.connect(self._follow_title)

        def save() -> None:
            then(self._out(), {"title": self.title.text().strip(), "language": language(), **self.clearance()})

        fields = self.fields((tr("Title"), self.title))
        self.present(fields, self.withheld if hidden else 0, self.hidden_text, accepted=save)
        self.title.setFocus()

    def _follow_title(self, title: str) -> None:
        if not (self.file.isModified() or self._confirmed):
            self.file.setText(str(self._out().with_stem(suggested_file(self._shell, title, "md").stem)))


def save_paper(
    shell: Shell,
    heading: str,
    title: str,
    job: Callable[..., "PaperReport"],
    *arguments: Any,
    titled: Callable[[str], object] = str,
) -> None:
    """Ask, and run `job(workspace, emit, out, options, *arguments)`. `titled` hears the title that was chosen."""

    def saved(written: "PaperReport") -> None:
        tell_saved(shell, written.file, *map(localised, written.left_out))

    def write(out: Path, options: dict[str, Any]) -> None:
        titled(options["title"])
        # The engine that saves corrections takes its jobs in turn, so the last of them is in the paper.
        shell.run(job, out, options, *arguments, engine="graph", done=saved, status=tr("Exporting…"))

    with_hidden_nodes(shell, lambda hidden: PaperDialog(shell, heading, title, hidden, write))
