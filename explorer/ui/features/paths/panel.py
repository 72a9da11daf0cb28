"""How is A tied to B?"""

from functools import partial

from explorer.errors import ExplorerError
from explorer.model.graph import Hop, Node, Subgraph
from explorer.text import shortened
from explorer.ui.features.paths import jobs
from explorer.ui.locale import has_arrow, relation_label, tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell import excerpts
from explorer.ui.shell.cards import node_row, quote_card
from explorer.ui.shell.finder import Finder
from explorer.ui.shell.panel import Panel, titled
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Feed, Part, Text, column, empty_state, icon_button, row, section


class PathsPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.paths: list[list[Hop]] = []
        self.start, self.goal = Finder(shell, tr("From")), Finder(shell, tr("To"))
        self.feed = Feed()
        swap = icon_button("swap", tr("Swap"), lambda: self.between(self.goal.node, self.start.node))
        self.setLayout(titled(tr("How is A tied to B?"), [row(column(self.start, self.goal), swap)], self.feed))
        self.setFocusProxy(self.start)
        for finder in (self.start, self.goal):
            finder.chosen.connect(lambda _: self.between(self.start.node, self.goal.node))
        shell.workspace_changed.connect(lambda: self._set(None, None))

    def between(self, start: Node | None, goal: Node | None) -> None:
        self.shell.show_panel("paths")
        self._set(start, goal)
        if not (start and goal):
            (self.goal if start else self.start).setFocus()

    def load(self) -> None:
        self._find(highlight=False)

    def _set(self, start: Node | None, goal: Node | None) -> None:
        self.start.set_node(start)
        self.goal.set_node(goal)
        self._find(highlight=True)

    def _find(self, *, highlight: bool) -> None:
        start, goal = self.start.node, self.goal.node

        def failed(error: ExplorerError) -> None:
            self.feed.fill(Text(localised(error), "error"))

        def found(paths: list[list[Hop]]) -> None:
            assert start and goal
            self.paths = paths
            self._show(start, goal, 0, highlight)

        if start and goal and self.shell.workspace:
            self.shell.run(jobs.paths, start.id, goal.id, engine="graph", done=found, failed=failed, key="paths")
        else:
            self.shell.discard("paths")
            advice = tr("You get the most telling chains between them, with a quote for every step.")
            self.feed.fill(empty_state("path", tr("Choose two nodes"), advice))

    def _show(self, start: Node, goal: Node, chosen: int, highlight: bool = True) -> None:
        if not self.paths:
            advice = tr("The documents do not tie these two together within four steps.")
            self.feed.fill(empty_state("path", tr("No path"), advice))
            return
        path = self.paths[chosen]
        stops = _stops(start, path)
        parts: list[Part] = [self._stop(stops[0])]
        for hop, stop in zip(path, stops[1:], strict=True):
            parts += [row(16, self._hop(hop, stop), spacing=0), self._stop(stop)]
        if len(self.paths) > 1:
            parts.append(section(tr("Other paths")))
        for index, other in enumerate(self.paths):
            if index != chosen:
                between = " › ".join(shortened(node.name, 40) for node in _stops(start, other)[1:-1])
                route = between or relation_label(other[0].relation, brief=True)
                past = [tr("through a past tie")] if any(hop.relation.qualifiers.ended for hop in other) else []
                steps = Text(" · ".join([trn("{n} step", "{n} steps", len(other)), *past]), "small")
                parts.append(Card(Text(route), steps, on_click=partial(self._show, start, goal, index)))
        self.feed.fill(*parts)
        if highlight:
            graph = Subgraph(tuple(stops), tuple(hop.relation for hop in path))
            self.shell.show_subgraph(graph, f"{shortened(start.name, 30)} … {shortened(goal.name, 30)}")

    def _stop(self, node: Node) -> Card:
        return node_row(node, partial(self.shell.show_node, node.id), strong=True)

    def _hop(self, hop: Hop, reached: Node) -> Card:
        relation = hop.relation
        arrow = "↕" if not has_arrow(relation.type) else "↓" if relation.target == reached.id else "↑"
        words = Text(f"{arrow}  {relation_label(relation)}", "error" if relation.negated else "caption")
        if not hop.quotes:
            return Card(words, Text(tr("Added by you"), "small"))
        names = [name for node in (hop.source, hop.target) for name in (node.name, *node.aliases)]
        return quote_card(self.shell, excerpts.of_quote(hop.quotes[0], names), above=words)


def _stops(start: Node, path: list[Hop]) -> list[Node]:
    stops = [start]
    for hop in path:
        stops.append(hop.target if hop.source.id == stops[-1].id else hop.source)
    return stops


def install(shell: Shell) -> None:
    panel = PathsPanel(shell)

    def from_selection() -> None:
        ids = shell.state.selection.value.nodes[:2]

        def ask(nodes: dict[str, Node]) -> None:
            panel.between(*[*map(nodes.get, ids), None, None][:2])

        shell.read(lambda workspace: workspace.graph.nodes(ids), ask)

    shell.add_panel("paths", tr("Paths"), panel, icon="path")
    shell.add_action(
        "graph", tr("Find paths"), from_selection, shortcut="Ctrl+P", icon="path", name="tie", separated=True
    )
