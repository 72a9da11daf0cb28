"""Export of the view, the selection, an answer or the whole workspace."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QStandardPaths, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from explorer.model.graph import Node, Quote, Subgraph
from explorer.ui.features.export import jobs
from explorer.ui.features.export.png import save_png
from explorer.ui.features.export.withheld import Withheld
from explorer.ui.locale import language, tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import Dialog, choose_path, confirm, form
from explorer.ui.shell.locations import location_name
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Text, column, drop_down, icon_button, row

if TYPE_CHECKING:
    from explorer.export import ExportReport


class Answer(NamedTuple):
    graph: Subgraph
    question: str
    text: str
    drew_on: tuple[Quote | None, ...]
    recalled: tuple[Quote, ...]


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
            "excluded": [glob.strip() for glob in self.excluded.text().split(";") if glob.strip()],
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


class ExportDialog(SavingDialog):
    def __init__(self, shell: Shell, hidden: list[Node], answer: Answer | None) -> None:
        formats = {
            "html": tr("Web page with search and quotes (HTML)"),
            "png": tr("Picture for a slide or a report (PNG)"),
            "svg": tr("Drawing (SVG)"),
            "graphml": "GraphML",
            "gexf": tr("GEXF, for Gephi"),
            "csv": tr("Tables of relations and nodes (CSV)"),
            "json": tr("JSON, with the documents' text"),
        }
        name = answer.question if answer else shell.state.view.value.title or location_name(shell.location or "")
        super().__init__(shell, tr("Export"), tr("Export"), name, formats, hidden)
        self._answer, state = answer, shell.state
        self.scope = QComboBox()
        if answer:
            self.scope.addItem(tr("The answer and the graph behind it"), "answer")
        self.scope.addItem(trn("The view: {n} node", "The view: {n} nodes", len(state.visible()[0])), "view")
        if chosen := len(state.selection.value.nodes):
            self.scope.addItem(trn("The selection: {n} node", "The selection: {n} nodes", chosen), "selection")
        self.scope.addItem(tr("The whole workspace"), "all")
        fields, self.notes = self.fields((tr("What"), self.scope)), QCheckBox(tr("Include my notes"))
        note = Text(tr("Left-out sources are absent from the file, and so are paths on this computer."), "small")
        choices = column(self.notes, self.hidden_text, spacing=2)
        self.present(fields, self.withheld if hidden else 0, choices, note, accepted=self._export)

    def _title(self) -> str:
        scope = self.scope.currentData()
        if scope == "answer" and self._answer:
            return self._answer.question
        return (scope != "all" and self._shell.state.view.value.title) or location_name(self._shell.location or "")

    def _selection(self) -> dict[str, Any]:
        state, scope = self._shell.state, self.scope.currentData()
        view, filters = state.view.value, state.filters.value
        chosen: dict[str, Any] = {
            "title": self._title(),
            "language": language(),
            "undrawn": state.hidden.value,
            "notes": self.notes.isChecked(),
            **self.clearance(),
        }
        if scope == "all":
            return chosen
        if scope == "answer" and self._answer:
            graph, question, text, drew_on, recalled = self._answer
            keys = [relation.key for relation in graph.relations]
            return chosen | {
                "nodes": [node.id for node in graph.nodes],
                "relations": keys,
                "question": question,
                "answer": text,
                "drew_on": drew_on,
                "recalled": recalled,
                "within": filters.within,
            }
        nodes, relations = state.visible()
        chosen_ids = state.selection.value.nodes if scope == "selection" else [node.id for node in nodes]
        # A view that was opened around some nodes is named after them.
        around = (node.id for node in nodes if node.id in view.expanded and node.name in view.title.split(", "))
        everything = scope == "selection" or filters.every_tie or view.layout == "tree"
        return chosen | {
            "nodes": chosen_ids,
            "about": [node for node in around if node in chosen_ids],
            "relations": [relation.key for relation in relations if everything or relation.key not in view.minor],
            "positions": dict(view.positions),
            "as_of": filters.as_of,
            "within": filters.within,
        }

    def _export(self) -> None:
        shell, out, ending = self._shell, self._out(), self.format.currentData()

        def done(report: "ExportReport") -> None:
            others = (tr("Saved {file}.", file=file.name) for file in report.files if file != out)
            tell_saved(shell, out, *others, *map(localised, report.left_out))

        def drawn(result: tuple[bytes, "ExportReport"]) -> None:
            svg, report = result
            shell.read(lambda workspace: save_png(workspace, out, svg), lambda _: done(replace(report, files=(out,))))

        if ending == "png":
            shell.run(jobs.drawing, self._selection(), engine="files", done=drawn, status=tr("Exporting…"))
        else:
            shell.run(jobs.export, out, ending, self._selection(), engine="files", done=done, status=tr("Exporting…"))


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


def install(shell: Shell) -> None:
    def ask(answer: Answer | None = None) -> None:
        hidden = shell.state.hidden.value
        shell.read(
            lambda workspace: workspace.graph.nodes(hidden),
            lambda nodes: ExportDialog(shell, list(nodes.values()), answer),
            key="export",
        )

    action = shell.add_action(
        "file",
        tr("Export…"),
        ask,
        shortcut="Ctrl+E",
        icon="export",
        name="export",
        separated=True,
    )
    shell.window.bar.add_button(action)
    shell.export_requested.connect(lambda *parts: ask(Answer(*parts)))
