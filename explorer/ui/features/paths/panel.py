"""How is A tied to B?"""

from collections.abc import Callable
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
from explorer.ui.shell.pinning import Pinnable, offer_pin, pin_button, pinned_fact, worded
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Callout, Card, Feed, Part, Text, button, column, empty_state, icon_button, row


class PathsPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.paths: list[list[Hop]] = []
        self.ruled_out: list[Node] = []
        self.start, self.goal = Finder(shell, tr("From")), Finder(shell, tr("To"))
        self.feed = Feed()
        swap = icon_button("swap", tr("Swap"), lambda: self.between(self.goal.node, self.start.node))
        self._pin: Pinnable | None = None
        self.pin = pin_button(shell, lambda: self._pin)
        offer_pin(self, lambda: self._pin)
        ends = row(column(self.start, self.goal), column(swap, self.pin))
        self.setLayout(titled(tr("How is A tied to B?"), [ends], self.feed))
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
        self.ruled_out = []
        self.start.set_node(start)
        self.goal.set_node(goal)
        self._find(highlight=True)

    def _find(self, *, highlight: bool) -> None:
        start, goal = self.start.node, self.goal.node
        self._offer(None)

        def failed(error: ExplorerError) -> None:
            self.feed.fill(Text(localised(error), "error"))

        def found(paths: list[list[Hop]]) -> None:
            assert start and goal
            self.paths = paths
            self._show(start, goal, 0 if paths and jobs.is_stated(paths[0]) else None, highlight)

        if start and goal and self.shell.workspace:
            avoid = {node.id for node in self.ruled_out}
            self.shell.run(jobs.paths, start.id, goal.id, avoid, engine="graph", done=found, failed=failed, key="paths")
        else:
            self.shell.discard("paths")
            advice = tr("You get the most telling chains between them, with a quote for every step.")
            self.feed.fill(empty_state("path", tr("Choose two nodes"), advice))

    def _offer(self, pin: Pinnable | None) -> None:
        self._pin = pin
        self.pin.setEnabled(pin is not None)

    def _rule_out(self, nodes: list[Node]) -> None:
        self.ruled_out = nodes
        self._find(highlight=True)

    def _show(self, start: Node, goal: Node, chosen: int | None, highlight: bool = True) -> None:
        """A chain that no sentences state is shown only when it is chosen."""
        parts: list[Part] = []
        if self.ruled_out:
            names = Text(tr("Ruled out: {names}", names=", ".join(node.name for node in self.ruled_out)), "small")
            parts.append(row(names, button(tr("Clear"), partial(self._rule_out, []), "link"), grow=names))
        if not self.paths:
            parts.append(
                empty_state("path", tr("No path"), tr("The documents do not tie these two together within four steps."))
            )
        elif not jobs.is_stated(self.paths[0]):
            advice = tr("No chain of stated facts joins these two within four steps.")
            parts.append(Callout(advice, "notice", title=tr("No stated tie")))
        if chosen is not None:
            hops = self.paths[chosen]
            self._offer(worded(lambda pins: pins.path(start, hops)))
            parts += self._chain(start, hops)
        for title, stated in ((tr("Other stated ties"), True), (tr("Only named together, which proves no tie"), False)):
            others = [i for i, path in enumerate(self.paths) if i != chosen and jobs.is_stated(path) == stated]
            cards = [self._summary(start, self.paths[i], partial(self._show, start, goal, i)) for i in others]
            parts += [8, Text(title, "caption"), *cards] if cards else []
        self.feed.fill(*parts)
        if highlight:
            path = [] if chosen is None else self.paths[chosen]
            graph = Subgraph(tuple(_stops(start, path)) if path else (), tuple(hop.relation for hop in path))
            self.shell.show_subgraph(graph, f"{shortened(start.name, 30)} … {shortened(goal.name, 30)}")

    def _chain(self, start: Node, path: list[Hop]) -> list[Part]:
        parts: list[Part] = [self._stop(start)]
        for hop, stop in zip(path, _stops(start, path)[1:], strict=True):
            line = self._stop(stop)
            leave_out = partial(self._rule_out, [*self.ruled_out, stop])
            links = [] if hop is path[-1] else [button(tr("Rule out"), leave_out, "link")]
            parts += [row(16, self._hop(hop, stop), spacing=0), row(line, *links, grow=line)]
        return parts

    def _summary(self, start: Node, path: list[Hop], on_click: Callable[[], object]) -> Card:
        between = " › ".join(shortened(node.name, 40) for node in _stops(start, path)[1:-1])
        past = [tr("through a past tie")] if any(hop.relation.qualifiers.ended for hop in path) else []
        steps = Text(" · ".join([trn("{n} step", "{n} steps", len(path)), *past]), "small")
        return Card(Text(between or relation_label(path[0].relation, brief=True)), steps, on_click=on_click)

    def _stop(self, node: Node) -> Card:
        return node_row(self.shell, node, partial(self.shell.show_node, node.id), strong=True)

    def _hop(self, hop: Hop, reached: Node) -> Card:
        relation = hop.relation
        arrow = "↕" if not has_arrow(relation.type) else "↓" if relation.target == reached.id else "↑"
        words = Text(f"{arrow}  {relation_label(relation)}", "error" if relation.negated else "caption")
        if not hop.quotes:
            return Card(words, Text(tr("Added by you"), "small"))
        names = [name for node in (hop.source, hop.target) for name in (node.name, *node.aliases)]
        fact = partial(pinned_fact, relation.key, hop.quotes[0])
        return quote_card(self.shell, excerpts.of_quote(hop.quotes[0], names), above=words, pin=fact)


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
