"""The graph as it was left, at the next start."""

from typing import Any

from PySide6.QtCore import QObject

from explorer.model.graph import RelationKey
from explorer.ui.features.graph.navigator import Navigator, Place
from explorer.ui.features.graph.snapshot import filters_in, snapshot, view_in
from explorer.ui.shell.shell import Shell
from explorer.ui.shell.state import Highlight, Selection


class GraphMemory(QObject):
    def __init__(self, shell: Shell, navigator: Navigator) -> None:
        super().__init__(shell)
        self._state, self._navigator = shell.state, navigator
        self._saved: dict[str, Any] | None = None
        shell.session.keep("graph", self._save, self._resume)
        shell.workspace_changed.connect(self._forget)

    def _forget(self) -> None:
        self._saved = None

    def _save(self) -> dict[str, Any] | None:
        state, view, lit = self._state, self._state.view.value, self._state.highlight.value
        if not (state.counts.value and view.nodes):
            return self._saved
        return snapshot(state) | {
            "title": view.title,
            "passages": state.counts.value.passages,
            "selected": state.selection.value.nodes,
            "highlight": [lit.title, sorted(lit.nodes), sorted(lit.relations)],
        }

    def _resume(self, saved: dict[str, Any]) -> None:
        state, navigator = self._state, self._navigator
        view, selection = view_in(saved, saved["title"]), Selection(tuple(saved["selected"]))
        title, nodes, relations = saved["highlight"]
        lit = Highlight(title, frozenset(nodes), frozenset(RelationKey(*key) for key in relations))
        passages, colouring = saved["passages"], saved["colouring"]

        def arrive() -> None:
            if navigator.view.nodes:
                state.colouring.set(colouring)
                navigator.go_to(Place(navigator.view, selection, lit))
            else:
                navigator.home(step=False)

        def start() -> None:
            # An overview that nobody arranged is worth less than one with the documents that have come since.
            is_outdated = state.counts.value and state.counts.value.passages != passages
            if is_outdated and view.kind != "nodes" and not view.pinned:
                navigator.home(step=False)
            else:
                navigator.go(view, arrive, step=False)

        state.filters.set(filters_in(saved))
        state.hidden.set(frozenset(saved["hidden"]))
        self._saved, navigator.first_view = saved, start
