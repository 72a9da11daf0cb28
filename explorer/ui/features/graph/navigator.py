"""Moving through the graph: the overview, expanding, hiding, highlighting, and back and forward."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from explorer.errors import ExplorerError
from explorer.model.graph import Point, Subgraph, Theme
from explorer.ui.features.graph import jobs
from explorer.ui.features.graph.history import History, Place
from explorer.ui.features.graph.jobs import LARGEST_VIEW, OVERVIEW_SIZE, Plan, Survey
from explorer.ui.locale import set_relation_types, tr
from explorer.ui.shell.shell import Shell
from explorer.ui.shell.state import Filters, Highlight, Layout, View

_THEME_SIZE = 40
_ENOUGH_ENTITIES = 4


class Navigator(QObject):
    look_at = Signal(object, bool)
    """Asks the canvas to frame some node ids (none for all); if `gently`, to move only when they are out of sight."""
    moved = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell, self._state = shell, shell.state
        self.history = History(shell.state)
        self.busy = False
        self._is_hierarchy = False
        self._within = Filters().within
        self._waiting: tuple[Plan, Callable[[], object] | None, bool] | None = None
        shell.workspace_changed.connect(self._start_afresh)
        shell.data_changed.connect(self._survey)
        shell.subgraph_requested.connect(self.show_subgraph)
        shell.node_requested.connect(self.reveal)
        self._state.filters.watch(self._filters_changed)

    @property
    def view(self) -> View:
        return self._state.view.value

    def home(self) -> None:
        if self._is_hierarchy:
            self.structure()
        else:
            self.overview()

    def overview(self) -> None:
        def arrive() -> None:
            self._state.colouring.set("theme" if self.view.in_islands else "type")
            self._arrive()

        self._go(View("overview"), arrive, choose=OVERVIEW_SIZE)

    def structure(self, roots: Collection[str] = ()) -> None:
        def arrive() -> None:
            self._state.colouring.set("type")
            self._arrive()

        self._go(View("structure", layout="tree"), arrive, choose=OVERVIEW_SIZE, roots=tuple(roots))

    def show_more(self) -> None:
        view = View("overview") if self.view.in_islands else self.view
        self._go(view, self._frame_all, choose=min(LARGEST_VIEW, max(OVERVIEW_SIZE + 1, 2 * len(self.view.ids))))

    def show_only(self, ids: Collection[str], title: str) -> None:
        self._go(View("nodes", title, ids=tuple(ids)), self._arrive)

    def show_theme(self, theme: Theme) -> None:
        self.show_only(theme.nodes[:_THEME_SIZE], theme.label)

    def show_subgraph(self, graph: Subgraph, title: str, alone: bool = False) -> None:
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
                self._state.select()
                self._state.highlight.set(Highlight(title, frozenset(ids), frozenset(r.key for r in graph.relations)))
                self.look_at.emit(ids, False)

            fits = newcomers <= (0 if self.view.in_islands else 0.7 if self.view.layout == "tree" else 0.35) * len(ids)
            view = self.view if fits else View("nodes", title)
            hosts = [node for node in view.ids if node not in view.guests]
            self._go(replace(view, ids=(*hosts, *ids), guests=frozenset(ids) - set(hosts)), highlight)

    def reveal(self, node_id: str) -> None:
        """A node that is new to the view comes with its closest neighbours."""

        def select() -> None:
            if node := self.view.nodes.get(node_id):
                self._unhide(Subgraph((node,)))
            self._state.select(node_id)
            self.look_at.emit([node_id, *self.view.expanded.get(node_id, ())], True)

        if node_id in self.view.nodes:
            select()
        elif self.view.in_islands:
            self._focus([node_id])
        else:
            self._go(replace(self.view, ids=(*self.view.ids, node_id)), select, expand=(node_id,))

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
        self._go(view, frame, expand=tuple(ids))

    def collapse(self, ids: Collection[str]) -> None:
        if (view := self.view.collapsed(ids)) is not self.view:
            self._go(view)

    def hide(self, ids: Collection[str]) -> None:
        self._remember()
        self._state.select()
        self._state.hidden.set(self._state.hidden.value | set(ids))

    def unhide_all(self) -> None:
        self._remember()
        self._state.hidden.set(frozenset())

    def toggle_pins(self, ids: Collection[str]) -> None:
        pinned = self.view.pinned
        self._state.view.set(replace(self.view, pinned=pinned - set(ids) if pinned >= set(ids) else pinned | set(ids)))

    def place(self, positions: Mapping[str, Point]) -> None:
        """Nodes that the user has dragged stay where they were put."""
        view = self.view
        self._state.view.set(
            replace(view, positions={**view.positions, **positions}, pinned=view.pinned | {*positions})
        )

    def lay_out(self, layout: Layout) -> None:
        view = self.view
        if layout == "tree" and not any(relation.type == "contains" for relation in view.relations):
            self.structure()
            return
        pinned = view.pinned if layout == view.layout else frozenset()
        positions = {node: view.positions[node] for node in pinned if node in view.positions}
        self._go(replace(view, layout=layout, positions=positions, pinned=pinned), self._frame_all)

    def restore(self, view: View, filters: Filters, hidden: frozenset[str]) -> None:
        self._remember()
        self._within = filters.within
        self._state.filters.set(filters)
        self._state.hidden.set(hidden)
        self._go(view, self._arrive, remember=False)

    def back(self) -> None:
        self._return_to(self.history.step(forward=False))

    def forward(self) -> None:
        self._return_to(self.history.step(forward=True))

    def _focus(self, ids: Collection[str]) -> None:
        """Islands have no room for a node's neighbours, so it gets a view of its own."""

        def arrive() -> None:
            nodes = tuple(self.view.nodes[node] for node in ids if node in self.view.nodes)
            self._unhide(Subgraph(nodes))
            self._state.view.set(replace(self.view, title=", ".join(node.name for node in nodes[:3])))
            self._arrive()
            self._state.select(*ids)

        self._go(View("nodes", ids=tuple(ids)), arrive, expand=tuple(ids))

    def _return_to(self, place: Place | None) -> None:
        if not place:
            return

        def settle() -> None:
            self._state.hidden.set(place.hidden)
            self._state.selection.set(place.selection)
            self._state.highlight.set(place.highlight)
            self.look_at.emit(list(place.highlight.nodes), False)

        # Read again, since the graph may have been corrected meanwhile.
        self._go(place.view, settle, remember=False)

    def _remember(self) -> None:
        self.history.remember()
        self.moved.emit()

    def _go(
        self,
        view: View,
        then: Callable[[], object] | None = None,
        *,
        remember: bool = True,
        choose: int = 0,
        expand: tuple[str, ...] = (),
        roots: tuple[str, ...] = (),
    ) -> None:
        centre, state = self._shell.window.centre, self._state
        room = max(centre.width() - 130, 200), max(centre.height() - 185, 200)
        self._send(Plan(view, state.filters.value, state.hidden.value, choose, expand, roots, *room), then, remember)

    def _send(self, plan: Plan, then: Callable[[], object] | None, remember: bool) -> None:
        def finish() -> None:
            self._waiting, self.busy = None, False
            self.moved.emit()

        def arrived(view: View) -> None:
            if remember:
                self._remember()
            self._state.view.set(view)
            if then:
                then()
            finish()

        def failed(error: ExplorerError) -> None:
            finish()
            self._shell.show_error(error)

        self._waiting, self.busy = (plan, then, remember), True
        themes = self._state.themes.value
        job = self._shell.run(jobs.arrange, plan, themes, engine="graph", done=arrived, failed=failed, key="view")
        self._shell.show_progress(job, tr("Laying out the graph…"), cancellable=False)
        self.moved.emit()

    def _arrive(self) -> None:
        self._state.select()
        self._state.highlight.set(Highlight())
        self._frame_all()

    def _frame_all(self) -> None:
        self.look_at.emit([], False)

    def _unhide(self, graph: Subgraph) -> None:
        filters = self._state.filters.value
        self._state.hidden.set(self._state.hidden.value - {node.id for node in graph.nodes})
        self._state.filters.set(replace(filters, node_types=filters.node_types - {node.type for node in graph.nodes}))

    def _start_afresh(self) -> None:
        self.history, self._waiting, self.busy = History(self._state), None, True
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
        if self._waiting:
            self._send(*self._waiting)
        elif not self.view.nodes or (much_changed and self.view.kind != "nodes"):
            self.home()
        else:
            # New documents may bring nodes that belong in a small overview or a small tree.
            grew = before is not None and before.passages != survey.counts.passages and not self.view.in_islands
            self._go(self.view, remember=False, choose=OVERVIEW_SIZE if grew else 0)

    def _filters_changed(self, filters: Filters) -> None:
        if filters.within != self._within:
            self._within = filters.within
            if self._state.counts.value is None:
                return
            if self.view.kind == "nodes":
                self._go(self.view, self._frame_all, remember=False)
            else:
                fresh = View(self.view.kind, layout=self.view.layout)
                self._go(fresh, self._frame_all, remember=False, choose=OVERVIEW_SIZE)
