"""The Edit menu: corrections to the graph, with undo and redo."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence

from explorer.errors import ExplorerError
from explorer.model.graph import Node, can_merge
from explorer.ui.features.corrections import dialogs, jobs
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.shell import Shell

if TYPE_CHECKING:
    from explorer.workspace.corrections import Correction


class Corrector(QObject):
    """`undone` counts the corrections that can be redone."""

    counted = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._saving = self.undone = 0
        shell.data_changed.connect(self._count)
        shell.workspace_changed.connect(self._start_afresh)

    def step(self, verb: Literal["undo", "redo"]) -> None:
        """The last thing done or undone, be it a change to the view or a correction."""
        stack = self._shell.undo
        if not (change := stack.undo() if verb == "undo" else stack.redo()):
            self.apply(verb)
        elif verb == "undo":
            self._shell.show_notice(tr("Undone: {what}", what=change.title), (tr("Redo"), lambda: self.step("redo")))
        else:
            self._shell.show_notice(tr("Redone: {what}", what=change.title))

    def apply(self, verb: str, *arguments: Any, **options: Any) -> None:
        """`verb` is a method of `Workspace.edits`."""
        shell = self._shell

        def ended() -> None:
            self._saving -= 1
            self._count()

        def failed(error: ExplorerError) -> None:
            ended()
            shell.show_error(error)

        def done(correction: "Correction") -> None:
            ended()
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
            elif verb == "add_node" or (verb == "relate" and "quote" in options):
                # The user is reading, so the document stays in sight.
                shell.state.select(correction.nodes[0])
            elif verb in ("split", "relate"):
                shell.show_node(correction.nodes[-1])

        # Counted at once, since the next Ctrl+Z may come before this is saved.
        self._saving += 1
        shell.undo.corrections += -1 if verb == "undo" else 1
        if verb not in ("undo", "redo"):
            shell.undo.undone.set(())
        job = shell.run(jobs.correct, verb, arguments, options, engine="graph", done=done, failed=failed)
        shell.show_progress(job, tr("Saving the correction…"), cancellable=False)

    def _count(self) -> None:
        def keep(history: list["Correction"]) -> None:
            if not self._saving:
                own = [correction for correction in history if correction.own]
                self.undone = sum(correction.undone for correction in own)
                self._shell.undo.corrections = len(own) - self.undone
                self.counted.emit()

        self._shell.read(lambda workspace: workspace.edits.history(), keep, key="history")

    def _start_afresh(self) -> None:
        self._saving = self.undone = 0


def install(shell: Shell) -> None:
    corrector = Corrector(shell)
    apply, state, keys = corrector.apply, shell.state, QKeySequence.StandardKey
    undo = shell.add_action(
        "edit", tr("Undo"), lambda: corrector.step("undo"), shortcut=keys.Undo, name="undo", separated=True
    )
    redo = shell.add_action("edit", tr("Redo"), lambda: corrector.step("redo"), shortcut=keys.Redo, name="redo")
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
        ids, known = selection.nodes, state.view.value.nodes
        shell.discard("mergeable")
        offer_merge({node: known[node] for node in ids if node in known})
        if len(ids) in fitting["merge"] and not known.keys() >= set(ids):
            shell.read(lambda workspace: workspace.graph.nodes(ids), offer_merge, key="mergeable")

    def offer_merge(nodes: dict[str, Node]) -> None:
        shell.actions["merge"].setEnabled(len(nodes) in fitting["merge"] and can_merge(list(nodes.values())))

    def enable_steps() -> None:
        undo.setEnabled(bool(shell.undo.done.value or shell.undo.corrections))
        redo.setEnabled(bool(shell.undo.next_to_redo() or corrector.undone))

    one = range(1, 2)
    add("rename", tr("Rename…"), dialogs.rename, one, "F2")
    add("retype", tr("Change type…"), dialogs.retype, one)
    add("merge", tr("Merge…"), dialogs.merge, range(1, 21), "Ctrl+M")
    add("split", tr("Split namesakes…"), dialogs.split, one)
    add("relate", tr("Add a relation…"), dialogs.relate, range(1, 3), "Ctrl+R")
    add("tag", tr("Add a tag…"), dialogs.tag, range(1, sys.maxsize))
    add("note", tr("Note…"), dialogs.note, one)
    shell.add_action("edit", tr("Reject as wrong"), reject, shortcut=keys.Delete, name="reject")
    state.selection.watch(lambda _: enable_for_selection())
    shell.workspace_changed.connect(enable_for_selection)
    corrector.counted.connect(enable_steps)
    for steps in (shell.undo.done, shell.undo.undone):
        steps.watch(lambda _: enable_steps())
