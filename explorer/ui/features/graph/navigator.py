"""Moving through the graph: the overview, expanding, hiding, highlighting, and coming back."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer.errors import ExplorerError
from explorer.model.graph import Point, Subgraph, Theme
from explorer.ui.features.graph import jobs
from explorer.ui.features.graph.jobs import LARGEST_VIEW, OVERVIEW_SIZE, Plan, Survey
from explorer.ui.features.graph.snapshot import filters_in, view_in
from explorer.ui.locale import set_relation_types, tr
from explorer.ui.shell.shell import Shell
from explorer.ui.shell.state import Filters, Highlight, Layout, Selection, View

_THEME_SIZE = 40
_ENOUGH_ENTITIES = 4


@dataclass(frozen=True)
class Place:
    view: View
    selection: Selection
    highlight: Highlight


@dataclass(frozen=True)
class Move:
    """A new view on its way.

    A `quiet` one leaves the centre to the page that has it, and one that is not a `step` leaves nothing for Back
    either. With a `change`, Undo takes it back under that title.
    """

    plan: Plan
    then: Callable[[], object] | None = None
    quiet: bool = False
    step: bool = True
    change: str = ""


class Navigator(QObject):
    """`first_view` is called in place of `home` once a workspace has been surveyed."""

    look_at = Signal(object, bool)
    """Asks the canvas to frame some node ids (none for all); if `gently`, to move only when they are out of sight."""
    moved = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell, self._state = shell, shell.state
        self.first_view: Callable[[], object] | None = None
        self.busy = False
        self._is_hierarchy = False
        self._filtered = Filters()
        self._waiting: Move | None = None
        shell.workspace_changed.connect(self._start_afresh)
        shell.data_changed.connect(self._survey)
        shell.subgraph_requested.connect(self.show_subgraph)
        shell.node_requested.connect(self.reveal)
        self._state.filters.watch(self._filters_changed)

    @property
    def view(self) -> View:
        return self._state.view.value

    def here(self) -> Place | None:
        state = self._state
        return Place(self.view, state.selection.value, state.highlight.value) if self.view.nodes else None

    def go_to(self, place: Place) -> None:
        if place.view is not self.view:
            self._put_back(place.view)
        self._state.selection.set(place.selection)
        self._state.highlight.set(place.highlight)
        self.look_at.emit(list(place.highlight.nodes), False)

    def home(self, *, step: bool = True) -> None:
        if self._is_hierarchy:
            self.structure(step=step)
        else:
            self.go(View("overview"), self._arrive, choose=OVERVIEW_SIZE, step=step)

    def structure(self, roots: Collection[str] = (), *, step: bool = True) -> None:
        def arrive() -> None:
            self._state.colouring.set("type")
            self._arrive()

        self.go(View("structure", layout="tree"), arrive, choose=OVERVIEW_SIZE, roots=tuple(roots), step=step)

    def show_more(self) -> None:
        view = View("overview") if self.view.in_islands else self.view
        # Twice the nodes around an old layout would squeeze it into the middle.
        view = view if view.pinned else replace(view, positions={})
        self.go(view, self._frame_all, choose=min(LARGEST_VIEW, max(OVERVIEW_SIZE + 1, 2 * len(self.view.ids))))

    def show_only(self, ids: Collection[str], title: str, layout: Layout = "force") -> None:
        self.go(View("nodes", title, layout, tuple(ids)), self._arrive)

    def show_theme(self, theme: Theme) -> None:
        self.show_only(theme.nodes[:_THEME_SIZE], theme.label)

    def show_subgraph(self, graph: Subgraph, title: str, alone: bool = False, quietly: bool = False) -> None:
        ids = [node.id for node in graph.nodes]
        entities = [node.id for node in graph.nodes if node.role == "entity"]
        # The passages already name their documents, so in a network only a short chain needs them drawn.
        is_chain = len(graph.relations) < len(ids) <= 6
        if not alone and not is_chain and self.view.layout == "force" and len(entities) >= _ENOUGH_ENTITIES:
            ids = entities
        # Many newcomers would crowd the present view, and are clearer by themselves.
        newcomers = len(set(ids) - (self.view.nodes.keys() - self.view.guests))
        if not ids:
            self._state.highlight.set(Highlight())
        elif alone:
            self._unhide(graph)
            self.show_only(ids[:LARGEST_VIEW], title)
        else:

            def highlight() -> None:
                if self._is_in_sight():
                    self._state.select()
                self._state.highlight.set(Highlight(title, frozenset(ids), frozenset(r.key for r in graph.relations)))
                self.look_at.emit(ids, False)

            fits = newcomers <= (0 if self.view.in_islands else 0.7 if self.view.layout == "tree" else 0.35) * len(ids)
            # In a tall tree, tests of different sets lie screens apart.
            fits &= len(self.view.nodes) <= OVERVIEW_SIZE or all(node.type != "test" for node in graph.nodes)
            view = self.view if fits else View("nodes", title)
            hosts = [node for node in view.ids if node not in view.guests]
            self.go(replace(view, ids=(*hosts, *ids), guests=frozenset(ids) - set(hosts)), highlight, quiet=quietly)

    def reveal(self, node_id: str) -> None:
        """A node that is new to the view comes with its closest neighbours."""

        def select() -> None:
            if node := self.view.nodes.get(node_id):
                self._unhide(Subgraph((node,)))
            self._state.select(node_id)
            # In a tall tree, a node's tags and entities may lie screens away from it.
            brought = self.view.expanded.get(node_id, ()) if self.view.layout == "force" else ()
            self.look_at.emit([node_id, *brought], True)

        if node_id in self.view.nodes:
            self._shell.show_panel("graph")
            select()
        elif self.view.in_islands:
            self._focus([node_id])
        else:
            self.go(replace(self.view, ids=(*self.view.ids, node_id)), select, expand=(node_id,))

    def expand(self, ids: Collection[str]) -> None:
        if self.view.in_islands:
            self._focus(ids)
            return
        before = set(self.view.ids)

        def frame() -> None:
            self._state.highlight.set(Highlight())
            if new := [node for node in self.view.ids if node not in before]:
                self.look_at.emit([*ids, *new], True)
            else:
                self._shell.show_notice(tr("All of its neighbours are already shown, hidden or filtered out."))

        view = replace(self.view, ids=(*self.view.ids, *ids), guests=frozenset())
        self.go(view, frame, expand=tuple(ids), change=tr("Expand"))

    def collapse(self, ids: Collection[str]) -> None:
        if (view := self.view.collapsed(ids)) is not self.view:
            self.go(view, change=tr("Collapse"))

    def hide(self, ids: Collection[str]) -> None:
        self._state.select()
        self._shell.undo.change(tr("Hide"), self._state.hidden, self._state.hidden.value | set(ids))

    def unhide_all(self) -> None:
        self._shell.undo.change(tr("Show hidden nodes"), self._state.hidden, frozenset())

    def toggle_pins(self, ids: Collection[str]) -> None:
        pinned = self.view.pinned
        pinned = pinned - set(ids) if pinned >= set(ids) else pinned | set(ids)
        self._change_view(tr("Pin or unpin"), replace(self.view, pinned=pinned))

    def place(self, positions: Mapping[str, Point]) -> None:
        """Nodes that the user has dragged stay where they were put."""
        view = self.view
        moved = replace(view, positions={**view.positions, **positions}, pinned=view.pinned | {*positions})
        self._change_view(tr("Move nodes"), moved)

    def lay_out(self, layout: Layout) -> None:
        view = self.view
        if layout == "tree" and not any(relation.type == "contains" for relation in view.relations):
            self.structure()
            return
        pinned = view.pinned if layout == view.layout else frozenset()
        positions = {node: view.positions[node] for node in pinned if node in view.positions}
        self.go(
            replace(view, layout=layout, positions=positions, pinned=pinned),
            self._frame_all,
            change=tr("Lay out again"),
        )

    def open_saved(self, name: str, saved: dict[str, Any]) -> None:
        def arrive() -> None:
            self._state.colouring.set(saved["colouring"])
            self._arrive()

        self._set_filters(filters_in(saved))
        self._state.hidden.set(frozenset(saved["hidden"]))
        self.go(view_in(saved, name), arrive)

    def go(
        self,
        view: View,
        then: Callable[[], object] | None = None,
        *,
        choose: int = 0,
        expand: tuple[str, ...] = (),
        roots: tuple[str, ...] = (),
        **how: Any,
    ) -> None:
        """`how` has the other fields of a `Move`."""
        desk, state = self._shell.desk, self._state
        page = desk.pages["graph"].widget if self._is_in_sight() else desk
        room = max(page.width() - 130, 200), max(page.height() - 185, 200)
        self._send(Move(Plan(view, state.filters.value, state.hidden.value, choose, expand, roots, *room), then, **how))

    def _focus(self, ids: Collection[str]) -> None:
        """Islands have no room for a node's neighbours, so it gets a view of its own."""

        def arrive() -> None:
            nodes = tuple(self.view.nodes[node] for node in ids if node in self.view.nodes)
            self._unhide(Subgraph(nodes))
            self._state.view.set(replace(self.view, title=", ".join(node.name for node in nodes[:3])))
            self._arrive()
            self._state.select(*ids)

        self.go(View("nodes", ids=tuple(ids)), arrive, expand=tuple(ids), change=tr("Expand"))

    def _change_view(self, title: str, view: View) -> None:
        def back_to(kept: View) -> None:
            self._shell.show_panel("graph")
            self._put_back(kept)

        self._shell.undo.record(title, partial(back_to, self.view), partial(back_to, view))
        self._show(view)

    def _put_back(self, view: View) -> None:
        """It shows at once and is read again, since the graph may have been corrected meanwhile."""
        self._show(view)
        self.go(view, step=False)

    def _show(self, view: View) -> None:
        if view.in_islands != self.view.in_islands:
            self._state.colouring.set("theme" if view.in_islands else "type")
        self._state.view.set(view)

    def _is_in_sight(self) -> bool:
        return "graph" in self._shell.desk.shown

    def _send(self, move: Move) -> None:
        shell = self._shell

        def arrived(view: View) -> None:
            self._waiting, self.busy = None, False
            with shell.desk.history.step() if move.step else shell.desk.history.unrecorded():
                if move.step and not move.quiet:
                    shell.show_panel("graph")
                if move.change:
                    self._change_view(move.change, view)
                else:
                    self._show(view)
                if move.then:
                    move.then()
            self.moved.emit()

        def failed(error: ExplorerError) -> None:
            self._waiting, self.busy = None, False
            self.moved.emit()
            shell.show_error(error)

        self._waiting, self.busy = move, True
        themes = self._state.themes.value
        job = shell.run(jobs.arrange, move.plan, themes, engine="graph", done=arrived, failed=failed, key="view")
        shell.show_progress(job, tr("Laying out the graph…"), cancellable=False)
        self.moved.emit()

    def _arrive(self) -> None:
        if self._is_in_sight():
            self._state.select()
        self._state.highlight.set(Highlight())
        self._frame_all()

    def _frame_all(self) -> None:
        self.look_at.emit([], False)

    def _unhide(self, graph: Subgraph) -> None:
        filters = self._state.filters.value
        self._state.hidden.set(self._state.hidden.value - {node.id for node in graph.nodes})
        self._set_filters(replace(filters, node_types=filters.node_types - {node.type for node in graph.nodes}))

    def _set_filters(self, filters: Filters) -> None:
        """Without choosing the nodes anew."""
        self._filtered = filters
        self._state.filters.set(filters)

    def _start_afresh(self) -> None:
        self._waiting, self.first_view, self.busy = None, None, True
        self.moved.emit()

    def _survey(self) -> None:
        def failed(error: ExplorerError) -> None:
            self.busy = False
            self.moved.emit()
            self._shell.show_error(error, (tr("Try again"), self._survey))

        self._shell.run(jobs.survey, engine="graph", done=self._surveyed, failed=failed, key="survey")

    def _surveyed(self, survey: Survey) -> None:
        state, before = self._state, self._state.counts.value
        self._is_hierarchy, self.busy = survey.is_hierarchy, True
        set_relation_types(survey.relation_types)
        state.themes.set(survey.themes)
        state.counts.set(survey.counts)
        much_changed = before is not None and abs(survey.counts.passages - before.passages) > before.passages / 4
        first_view, self.first_view = self.first_view, None
        if self._waiting:
            self._send(self._waiting)
        elif first_view:
            first_view()
        elif not self.view.nodes or (much_changed and self.view.kind != "nodes"):
            self.home(step=False)
        else:
            # New documents may bring nodes that belong in a small overview or a small tree.
            grew = before is not None and before.passages != survey.counts.passages and not self.view.in_islands
            self.go(self.view, step=False, choose=OVERVIEW_SIZE if grew else 0)

    def _filters_changed(self, filters: Filters) -> None:
        before, self._filtered, view = self._filtered, filters, self.view
        has_new_types, has_new_sources = filters.node_types != before.node_types, filters.within != before.within
        if self._state.counts.value is None:
            return
        if has_new_types and view.kind == "overview":
            # The nodes that stay keep their places, if they are most of the new view.
            kept = View(layout=view.layout) if view.in_islands else replace(view, ids=(), expanded={})
            self.go(kept, self._frame_all, step=False, choose=OVERVIEW_SIZE)
        elif has_new_types and not self._state.visible()[0]:
            self.go(View(), self._arrive, choose=OVERVIEW_SIZE)
        elif filters.within.tags not in ((), before.within.tags) and "test" in self._state.counts.value.node_types:
            self.go(View(), self._arrive, step=view.kind == "nodes", choose=OVERVIEW_SIZE)
        elif has_new_sources and view.kind == "nodes":
            self.go(view, self._frame_all, step=False)
        elif has_new_sources:
            self.go(View(view.kind, layout=view.layout), self._frame_all, step=False, choose=OVERVIEW_SIZE)
        elif filters.as_of and not before.as_of and (move := self._waiting):
            self._send(replace(move, plan=replace(move.plan, filters=filters)))
        elif filters.as_of and not before.as_of:
            self.go(view, step=False)
