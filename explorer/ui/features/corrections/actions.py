"""The Edit menu: corrections to the graph, with undo and redo."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence

from explorer.model.graph import Node
from explorer.ui.features.corrections import dialogs, jobs
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.shell import Shell

if TYPE_CHECKING:
    from explorer.workspace.corrections import Correction


class Corrector(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell

    def apply(self, verb: str, *arguments: Any, **options: Any) -> None:
        """`verb` is a method of `Workspace.edits`."""
        shell = self._shell

        def done(correction: "Correction") -> None:
            shell.refresh()
            if correction.undone:
                shell.show_notice(
                    tr("Undone: {what}", what=localised(correction.summary)), (tr("Redo"), lambda: self.apply("redo"))
                )
            else:
                shell.show_notice(localised(correction.summary), (tr("Undo"), lambda: self.apply("undo")))
            if verb in ("reject", "unrelate"):
                shell.state.select()
            elif verb == "merge":
                shell.show_node(correction.nodes[0])
            elif verb in ("split", "relate"):
                shell.show_node(correction.nodes[-1])

        job = shell.run(jobs.correct, verb, arguments, options, engine="graph", done=done)
        shell.show_progress(job, tr("Saving the correction…"), cancellable=False)


def install(shell: Shell) -> None:
    apply, state, keys = Corrector(shell).apply, shell.state, QKeySequence.StandardKey
    undo = shell.add_action("edit", tr("Undo"), lambda: apply("undo"), shortcut=keys.Undo, name="undo", separated=True)
    redo = shell.add_action("edit", tr("Redo"), lambda: apply("redo"), shortcut=keys.Redo, name="redo")
    shell.window.menus["edit"].addSeparator()
    fitting: dict[str, range] = {}

    def add(
        name: str, text: str, ask: Callable[[Shell, list[Node], dialogs.Apply], None], counts: range, key: str = ""
    ) -> None:
        def with_nodes() -> None:
            ids = state.selection.value.nodes

            def found(nodes: dict[str, Node]) -> None:
                if nodes:
                    ask(shell, [nodes[node] for node in ids if node in nodes], apply)

            shell.read(lambda workspace: workspace.graph.nodes(ids), found)

        fitting[name] = counts
        shell.add_action("edit", text, with_nodes, shortcut=key, name=name)

    def reject() -> None:
        selection = state.selection.value
        if relation := selection.relation:
            apply("unrelate", relation.source, relation.type, relation.target, negated=relation.negated)
        else:
            apply("reject", *selection.nodes)

    def enable_for_selection() -> None:
        selection = state.selection.value
        for name, counts in fitting.items():
            shell.actions[name].setEnabled(len(selection.nodes) in counts)
        shell.actions["reject"].setEnabled(bool(selection))

    def enable_for_history(history: list["Correction"]) -> None:
        undo.setEnabled(any(not correction.undone for correction in history))
        redo.setEnabled(any(correction.undone for correction in history))

    one = range(1, 2)
    add("rename", tr("Rename…"), dialogs.rename, one, "F2")
    add("retype", tr("Change type…"), dialogs.retype, one)
    add("merge", tr("Merge…"), dialogs.merge, range(1, 21), "Ctrl+M")
    add("split", tr("Split namesakes…"), dialogs.split, one)
    add("relate", tr("Add a relation…"), dialogs.relate, range(1, 3), "Ctrl+R")
    add("tag", tr("Add a tag…"), dialogs.tag, one)
    add("note", tr("Note…"), dialogs.note, one)
    shell.add_action("edit", tr("Reject as wrong"), reject, shortcut=keys.Delete, name="reject")
    state.selection.watch(lambda _: enable_for_selection())
    shell.workspace_changed.connect(enable_for_selection)
    shell.data_changed.connect(
        lambda: shell.read(lambda workspace: workspace.edits.history(), enable_for_history, key="history")
    )
