"""Export of the view, the selection, an answer or the whole workspace."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtWidgets import QCheckBox, QComboBox

from explorer.model.graph import Node, Quote, Subgraph
from explorer.ui.features.export import jobs
from explorer.ui.features.export.png import save_png
from explorer.ui.features.export.saving import SavingDialog, tell_saved, with_hidden_nodes
from explorer.ui.locale import language, tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell.locations import location_name
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Text, column

if TYPE_CHECKING:
    from explorer.export import ExportReport


class Answer(NamedTuple):
    graph: Subgraph
    question: str
    text: str
    drew_on: tuple[Quote | None, ...]
    recalled: tuple[Quote, ...]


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


def install(shell: Shell) -> None:
    def ask(answer: Answer | None = None) -> None:
        with_hidden_nodes(shell, lambda hidden: ExportDialog(shell, hidden, answer))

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
