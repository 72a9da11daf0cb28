"""What every file that the window writes for others has in common."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QStandardPaths, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from explorer.model.graph import Node
from explorer.ui.features.export.withheld import Withheld
from explorer.ui.locale import tr
from explorer.ui.shell.dialogs import Dialog, choose_path, confirm, form
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import drop_down, icon_button, row


class SavingDialog(Dialog):
    """What every file for others is asked: its format and place, and what to withhold."""

    def __init__(
        self, shell: Shell, title: str, verb: str, name: str, formats: Mapping[str, str], hidden: Sequence[Node]
    ) -> None:
        super().__init__(shell.window, title, verb, 560)
        self._shell = shell
        self._confirmed: Path | None = None
        self.format = drop_down(formats)
        self.file = QLineEdit(str(suggested_file(shell, name, self.format.currentData())))
        self.excluded = QLineEdit(placeholderText=tr("For example: drafts/; *.eml"))
        self.withheld, self.hidden_text = Withheld(hidden), QCheckBox(tr("Include text that the files hide"))
        self.format.currentIndexChanged.connect(self._format_changed)
        self.file.textChanged.connect(lambda text: self.confirm.setEnabled(bool(text.strip())))

    def fields(self, *first: tuple[str, QWidget]) -> QFormLayout:
        return form(
            *first,
            (tr("Format"), self.format),
            (tr("Leave out sources"), self.excluded),
            (tr("Save as"), row(self.file, icon_button("folder", tr("Browse…"), self._browse))),
        )

    def clearance(self) -> dict[str, Any]:
        return {
            "hidden": self.withheld.ticked(),
            "hidden_text": self.hidden_text.isChecked(),
            "excluded": globs_in(self.excluded),
        }

    def accept(self) -> None:
        def overwrite() -> None:
            self._confirmed = out
            self.accept()

        out = self._out()
        if out.is_file() and out != self._confirmed:
            confirm(self, tr("Replace the file?"), tr("Replace"), tr("{file} already exists.", file=out), overwrite)
        else:
            super().accept()

    def _out(self) -> Path:
        out = Path(self.file.text().strip()).expanduser().absolute()
        return out if out.suffix or out.is_dir() else out.with_suffix(f".{self.format.currentData()}")

    def _format_changed(self) -> None:
        ending = self.format.currentData()
        self.file.setText(re.sub(r"\.\w+$", "", self.file.text()) + f".{ending}")

    def _browse(self) -> None:
        def chosen(paths: list[Path]) -> None:
            self._confirmed = paths[0]
            self.file.setText(str(paths[0]))

        choose_path(self, "save", self.windowTitle(), chosen, start=self._out(), suffix=self.format.currentData())


def suggested_file(shell: Shell, title: str, ending: str) -> Path:
    """In the folder of the last export, and named after the title."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = Path(str(shell.settings.value("export_folder", documents)))
    stem = " ".join(re.findall(r"[\w-]+", title))[:60].strip() or "export"
    return (folder if folder.is_dir() else Path.home()) / f"{stem}.{ending}"


def tell_saved(shell: Shell, file: Path, *notes: str) -> None:
    shell.settings.setValue("export_folder", str(file.parent))
    opening = tr("Open"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(file))
    shell.show_notice(" ".join((tr("Saved {file}.", file=file.name), *notes)), opening)


def with_hidden_nodes(shell: Shell, then: Callable[[list[Node]], object]) -> None:
    """For the dialog that asks which of them to blot out."""
    ids = shell.state.hidden.value
    shell.read(lambda workspace: list(workspace.graph.nodes(ids).values()), then, key="export")


def globs_in(field: QLineEdit) -> list[str]:
    return [glob.strip() for glob in field.text().split(";") if glob.strip()]
