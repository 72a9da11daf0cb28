"""The graph's page: the canvas with its controls, the search field, and the Graph menu."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QFrame, QLineEdit, QStackedWidget

from explorer.model.graph import Node, Theme
from explorer.ui.canvas.widget import Canvas
from explorer.ui.features.graph.as_of import AsOfBar
from explorer.ui.features.graph.memory import GraphMemory
from explorer.ui.features.graph.navigator import Navigator
from explorer.ui.features.graph.overlays import Heading, Legend
from explorer.ui.features.graph.pin import on_the_canvas
from explorer.ui.features.ingest.ingestor import Ingestor
from explorer.ui.features.workspaces.welcome import Building, Welcome
from explorer.ui.locale import tr
from explorer.ui.shell.desk import Command, Page
from explorer.ui.shell.finder import Finder
from explorer.ui.shell.pinning import offer_pin, pin_action
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import action_button, boxed, column, fill_menu, having, popup_menu, row
from explorer.ui.widgets.icons import icon

NODE_MENU = (
    *("expand", "collapse", "isolate", "tie", "branch", "", "dossier", "timeline", "finding", "", "pin", "hide", ""),
    *("rename", "retype", "merge", "split", "relate", "tag", "note", "reject", "", "refine"),
)
_BACKGROUND_MENU = (
    "home",
    "fit",
    "rearrange",
    "select_all",
    "unhide",
    "",
    "timeline",
    "finding",
    "save_view",
    "export",
)


def install(shell: Shell) -> None:
    navigator, canvas = Navigator(shell), Canvas(shell)
    navigator.look_at.connect(canvas.look_at)
    canvas.dragged.connect(navigator.place)
    canvas.opened.connect(lambda it: navigator.show_theme(it) if isinstance(it, Theme) else navigator.expand([it.id]))
    canvas.menu_requested.connect(lambda position: show_menu(shell, position))
    GraphMemory(shell, navigator)
    offer_pin(canvas, partial(on_the_canvas, shell))
    shell.actions["finding"] = pin_action(shell, shell, partial(on_the_canvas, shell))
    pages = having(QStackedWidget(), objectName="graph")
    pages.setFocusProxy(canvas)
    commands: dict[Command, Callable[[], object]] = {
        "zoom_in": lambda: canvas.zoom(1.3),
        "zoom_out": lambda: canvas.zoom(1 / 1.3),
        "fit": canvas.look_at,
    }
    shell.add_page("graph", Page(tr("Graph"), "graph", pages, commands, navigator.here, navigator.go_to), "Alt+1")
    _add_graph_menu(shell, navigator, canvas)
    _add_view_menu(shell, navigator, canvas)
    _fill_top_bar(shell)
    _add_overlays(shell, navigator, canvas)
    _switch_pages(shell, navigator, canvas, pages)


def show_menu(shell: Shell, position: QPoint) -> None:
    """The actions that apply to the selection."""
    names = NODE_MENU if shell.state.selection.value else _BACKGROUND_MENU
    fill_menu(popup_menu(shell.window), shell.actions, names).popup(position)


def _add_graph_menu(shell: Shell, navigator: Navigator, canvas: Canvas) -> None:
    state, add = shell.state, shell.add_action
    keys = QKeySequence.StandardKey
    add("graph", tr("Overview"), navigator.home, shortcut="Alt+Home", icon="home", name="home")
    shell.window.menus["graph"].addSeparator()

    def on_selection(
        text: str, act: Callable[[Sequence[str]], object], shortcut: str, name: str, icon: str = ""
    ) -> QAction:
        return add("graph", text, lambda: act(state.selection.value.nodes), shortcut=shortcut, name=name, icon=icon)

    def isolate(ids: Sequence[str]) -> None:
        """One node alone says nothing, so it keeps the neighbours that are in view."""
        ends = (end for r in navigator.view.relations if ids[0] in (r.source, r.target) for end in (r.source, r.target))
        navigator.show_only([*ids, *(ends if len(ids) == 1 else ())], tr("Selection"))

    chosen_only = [
        on_selection(tr("Expand"), navigator.expand, "E", "expand", "expand"),
        on_selection(tr("Collapse"), navigator.collapse, "C", "collapse"),
        on_selection(tr("Show only this"), isolate, "O", "isolate"),
        on_selection(tr("Pin or unpin"), navigator.toggle_pins, "P", "pin", "pin"),
        on_selection(tr("Hide"), navigator.hide, "H", "hide", "hide"),
    ]
    branch = on_selection(tr("Show its structure"), navigator.structure, "", "branch")
    unhide = add("graph", tr("Show hidden nodes"), navigator.unhide_all, shortcut="Shift+H", name="unhide")
    everything = add(
        "graph",
        tr("Select all"),
        lambda: state.select(*(node.id for node in state.visible()[0])),
        shortcut=keys.SelectAll,
        name="select_all",
    )
    chosen_only[0].setShortcuts([QKeySequence("E"), QKeySequence("Return")])
    # Plain letters and Return must stay free for the panels.
    for action in (*chosen_only, unhide, everything):
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        canvas.addAction(action)

    def enable() -> None:
        ids, view = state.selection.value.nodes, navigator.view
        for action in chosen_only:
            action.setEnabled(bool(ids))
        chosen_only[1].setEnabled(bool(ids) and (view.layout == "tree" or any(node in view.expanded for node in ids)))
        roles = {view.nodes[node].role for node in ids if node in view.nodes}
        branch.setEnabled(bool(roles) and roles <= {"document", "section"})
        unhide.setEnabled(bool(state.hidden.value))

    navigator.moved.connect(enable)
    for observable in (state.selection, state.hidden):
        observable.watch(lambda _: enable())


def _add_view_menu(shell: Shell, navigator: Navigator, canvas: Canvas) -> None:
    state, add = shell.state, shell.add_action

    def on_page(text: str, command: Command, picture: str, *shortcuts: str) -> None:
        """The keys go to the current page. The canvas has buttons of its own."""

        def act() -> None:
            if answer := shell.desk.command(command):
                answer()

        add("view", text, act, separated=command == "zoom_in").setShortcuts([QKeySequence(keys) for keys in shortcuts])
        shell.actions[command] = QAction(icon(picture), text, shell, iconVisibleInMenu=False)
        shell.actions[command].triggered.connect(lambda: shell.desk.pages["graph"].commands[command]())

    on_page(tr("Zoom in"), "zoom_in", "plus", "Ctrl++", "Ctrl+=")
    on_page(tr("Zoom out"), "zoom_out", "minus", "Ctrl+-")
    on_page(tr("Fit to window"), "fit", "fit", "Ctrl+0")
    layouts = {
        "force": add(
            "view", tr("Network"), lambda: navigator.lay_out("force"), icon="graph", name="force", separated=True
        ),
        "tree": add("view", tr("Tree"), lambda: navigator.lay_out("tree"), shortcut="Ctrl+T", icon="tree", name="tree"),
    }
    add(
        "view",
        tr("Lay out again"),
        lambda: navigator.lay_out(navigator.view.layout),
        shortcut="Ctrl+L",
        name="rearrange",
    )
    colourings = {
        "type": add("view", tr("Colour by type"), lambda: state.colouring.set("type"), separated=True),
        "theme": add(
            "view", tr("Colour by theme"), lambda: state.colouring.set("theme"), icon="themes", name="by_theme"
        ),
    }
    for choices in (layouts, colourings):
        group = QActionGroup(shell)
        for action in choices.values():
            action.setCheckable(True)
            group.addAction(action)
    switch = shell.actions["colouring"] = QAction(icon("themes"), tr("Colour by theme"), shell, checkable=True)
    switch.triggered.connect(lambda on: state.colouring.set("theme" if on else "type"))

    def tick() -> None:
        layouts[navigator.view.layout].setChecked(True)
        colourings[state.colouring.value].setChecked(True)
        switch.setChecked(state.colouring.value == "theme")

    navigator.moved.connect(tick)
    state.colouring.watch(lambda _: tick())
    tick()


def _fill_top_bar(shell: Shell) -> None:
    finder = Finder(shell, tr("Find a name or a term"))
    finder.setObjectName("finder")
    finder.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
    finder.setMinimumWidth(190)
    finder.setMaximumWidth(380)

    def reveal(node: Node) -> None:
        finder.set_node(None)
        shell.show_node(node.id)
        shell.window.show_panel("graph", focus=True)

    finder.chosen.connect(reveal)
    finder.setEnabled(False)
    shell.workspace_changed.connect(lambda: finder.setEnabled(True))
    find = QKeySequence.StandardKey.Find
    shell.add_action("edit", tr("Find"), lambda: (shell.desk.command("find") or finder.setFocus)(), shortcut=find)
    shell.add_action("edit", tr("Find a node"), finder.setFocus, shortcut="Ctrl+K")
    shell.window.bar.middle.addWidget(finder)
    shell.window.bar.add_button(shell.actions["add"])


def _add_overlays(shell: Shell, navigator: Navigator, canvas: Canvas) -> None:
    def tools(*names: str) -> QFrame:
        return boxed(row(*(action_button(shell.actions[name]) for name in names), spacing=1, margin=2), "float")

    heading, legend, as_of = Heading(shell, navigator), Legend(shell), AsOfBar(shell)
    modes, zoom = tools("home", "force", "tree", "colouring", "as_of", "finding"), tools("zoom_out", "zoom_in", "fit")
    foot = row(column(None, legend, spacing=0), None, column(None, zoom), spacing=5)
    foot.setStretch(0, 1_000)
    canvas.setLayout(column(row(heading, None, column(modes, None)), None, foot, as_of, margin=10))

    def follow_captions() -> None:
        captioned = bool(canvas.scene and canvas.scene.islands)
        if captioned != legend.themes_are_captioned:
            legend.themes_are_captioned = captioned
            legend.refill()

    canvas.settled.connect(follow_captions)


def _switch_pages(shell: Shell, navigator: Navigator, canvas: Canvas, centre: QStackedWidget) -> None:
    ingestor = shell.part(Ingestor)
    welcome, building = Welcome(shell), Building(shell)
    for page in (welcome, building, canvas):
        centre.addWidget(page)

    def switch() -> None:
        counts = shell.state.counts.value
        is_busy = ingestor.busy or navigator.busy or shell.opening.value
        has_graph = bool(
            navigator.view.nodes
            or (counts and counts.node_types and (not navigator.busy or centre.currentWidget() is canvas))
        )
        centre.setCurrentWidget(canvas if has_graph else building if is_busy else welcome)
        building.title.setText(tr("Building the graph") if ingestor.busy else tr("Opening the workspace"))
        building.cancel.setVisible(ingestor.busy)
        welcome.unread.setVisible(bool(counts and counts.documents))

    for signal in (navigator.moved, ingestor.changed):
        signal.connect(switch)
    shell.opening.watch(lambda _: switch())
    switch()


def is_drawn(shell: Shell) -> bool:
    """Whether the graph's page shows a finished graph or the fact that there is none, or other pages are done."""
    canvas = shell.part(Canvas)
    if shell.state.counts.value is None or shell.part(Navigator).busy:
        return False
    is_quiet = shell.idle or shell.part(Ingestor).watching
    return canvas.is_settled if canvas.isVisible() else is_quiet and not shell.part(Building).isVisible()
