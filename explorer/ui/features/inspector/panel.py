"""The selection, and the quotes behind it."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCursor, QKeyEvent
from PySide6.QtWidgets import QApplication, QBoxLayout

from explorer.model.graph import RELATED, WROTE_TO, Node, Quote, Relation, RelationKey, can_merge
from explorer.model.identifiers import Identifier
from explorer.model.search import Filter
from explorer.text import shortened
from explorer.ui.features.checklists.details import placed_parts
from explorer.ui.features.corrections.facts import own_marks, verdicts
from explorer.ui.features.graph.page import show_menu
from explorer.ui.features.inspector.particulars import particulars
from explorer.ui.locale import decimal, has_arrow, number, relation_label, relation_words, term, tr, trn, value_words
from explorer.ui.shell import excerpts
from explorer.ui.shell.cards import node_dot, node_row, quote_card
from explorer.ui.shell.excerpts import Excerpt
from explorer.ui.shell.panel import Panel
from explorer.ui.shell.pinning import offer_pin, pin_button, pinned_fact
from explorer.ui.shell.shell import Shell
from explorer.ui.shell.state import Selection
from explorer.ui.widgets import (
    Card,
    Feed,
    Part,
    Text,
    action_button,
    below,
    button,
    column,
    icon_button,
    label,
    link_row,
    row,
    section,
)

if TYPE_CHECKING:
    from explorer.graph.coverage import Placed
    from explorer.workspace import Workspace

_STEP = 8
_COVERED = 340


@dataclass(frozen=True)
class NodeDetails:
    """Each list holds up to one more than is shown, which tells whether there are more."""

    node: Node
    facts: list[tuple[Relation, Node, Excerpt | None]]
    ties: list[tuple[Relation, Node]]
    mentions: list[Excerpt]
    more_mentions: bool
    leads: dict[Identifier, list[Node]]
    placed: "Placed | None"
    own_tags: set[str]
    tests: list[Node]


def read_node(workspace: "Workspace", node_id: str, limit: int, within: Filter | None) -> NodeDetails | None:
    graph = workspace.graph
    around = graph.relations([node_id], 20 * limit, within)
    nodes = {node.id: node for node in around.nodes}
    if not (node := nodes.get(node_id)):
        return None
    pairs = [(relation, nodes[relation.other_end(node_id)]) for relation in around.relations]
    facts = []
    for relation, other in [pair for pair in pairs if pair[0].is_fact][: limit + 1]:
        quotes = graph.evidence(relation.key, 1, within)
        facts.append((relation, other, excerpts.of_quote(quotes[0], [other.name, *other.aliases]) if quotes else None))
    stated = {other.id for _, other, _ in facts}
    ties = [
        (relation, other)
        for relation, other in pairs
        if not relation.is_fact
        and other.id not in stated
        and not (relation.type == "mentions" and node.role == "entity")
    ]
    ties.sort(key=lambda pair: pair[0].type in (RELATED, "mentions"))
    mentions = excerpts.most_telling(graph.mentions(node_id, 40 * limit, within), limit + 1)
    quoted = excerpts.of_mentions(workspace, mentions[:limit])
    placed = None if node.role in ("entity", "tag") else workspace.checklists.place(node_id)
    own_tags = {r.target for r in graph.relations([node_id]).relations if r.type == "tagged"} if placed else set()
    tests = [other for relation, other in pairs if relation.type == "mentions" and other.type == "test"][: limit + 1]
    more = len(mentions) > limit
    return NodeDetails(node, facts, ties[: limit + 1], quoted, more, graph.leads(node), placed, own_tags, tests)


def read_relation(
    workspace: "Workspace", key: RelationKey, limit: int, within: Filter | None
) -> tuple[Relation, Node, Node, list[Quote]] | None:
    between = workspace.graph.subgraph([key.source, key.target])
    relation = next((relation for relation in between.relations if relation.key == key), None)
    return relation and (relation, between.nodes[0], between.nodes[1], workspace.graph.evidence(key, limit + 1, within))


def _messages(relation: Relation) -> str:
    """How many messages there were, and when; nothing for any other relation."""
    if relation.type != WROTE_TO or relation.origin == "user":
        return ""
    days = sorted({value.since for value in (*relation.history, relation.qualifiers) if value.since})
    period = " – ".join(dict.fromkeys(days[:1] + days[-1:]))
    return ", ".join(filter(None, (trn("{n} message", "{n} messages", relation.support), period)))


class Inspector(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._limit = _STEP
        self.state.selection.watch(self._selected)
        self.state.filters.watch(self.invalidate)

    def build(self) -> None:
        self.feed = Feed()
        close = icon_button("close", tr("Close"), self.state.select)
        head = row(label(tr("Details"), "caption"), None, close, margin=(14, 5, 6, 0))
        self.setLayout(column(head, self.feed, spacing=0))

    def load(self) -> None:
        selection, within, limit = self.state.selection.value, self.state.filters.value.within or None, self._limit
        read = partial(self.shell.read, key="inspector")
        if relation := selection.relation:
            read(lambda workspace: read_relation(workspace, relation.key, limit, within), self._show_relation)
        elif len(selection.nodes) == 1:
            read(lambda workspace: read_node(workspace, selection.nodes[0], limit, within), self._show_node)
        elif selection.nodes:
            read(lambda workspace: list(workspace.graph.nodes(selection.nodes[: 4 * limit]).values()), self._show_many)
        else:
            self.shell.discard("inspector")
            self.feed.fill()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.state.select()
        else:
            super().keyPressEvent(event)

    def _selected(self, selection: Selection) -> None:
        self._limit = _STEP
        self.invalidate()
        window = self.shell.window
        is_in_the_way = (
            window.rect().adjusted(window.width() - _COVERED, 0, 0, 0).contains(window.mapFromGlobal(QCursor.pos()))
        )
        if not selection:
            window.hide_details()
        elif window.details.isHidden() and is_in_the_way:
            # It would open under the pointer, and take the second half of a double click.
            QTimer.singleShot(QApplication.doubleClickInterval(), self, self._appear)
        else:
            self._appear()

    def _appear(self) -> None:
        if self.state.selection.value:
            self.shell.show_panel("inspector")

    def _show_node(self, details: NodeDetails | None) -> None:
        if not details:
            self.state.select()
            return
        node, limit = details.node, self._limit
        counts = trn("{n} mention", "{n} mentions", node.mentions), trn("{n} document", "{n} documents", node.documents)
        about = Text(
            " · ".join((term(node.type), *(counts if node.role in ("entity", "tag") else ()))), "small", lines=1
        )
        parts: list[Part] = [
            Text("#" * (node.role == "tag") + shortened(node.name, 400), "heading"),
            row(node_dot(self.shell, node), about),
        ]
        if node.aliases:
            parts.append(Text(tr("Also written: {names}", names=", ".join(node.aliases[:12])), "small", lines=3))
        if node.description:
            parts.append(Text(node.description, lines=6))
        parts.append(self._buttons("expand", "tie"))
        parts += particulars(self.shell, node, details.leads, limit)
        parts += self._more(len(node.identifiers) > limit)
        if node.note:
            parts += [section(tr("Your note")), Card(Text(node.note), on_click=self.shell.actions["note"].trigger)]
        if details.placed:
            parts += placed_parts(self.shell, details.placed, details.own_tags)
        if details.tests:
            tests = (node_row(self.shell, n, partial(self.shell.show_node, n.id)) for n in details.tests[:limit])
            parts += [section(tr("Tests")), column(*tests, spacing=0), *self._more(len(details.tests) > limit)]
        if details.facts:
            parts += [section(tr("Stated facts")), *(self._fact(node, *fact) for fact in details.facts[:limit])]
            parts += self._more(len(details.facts) > limit)
        if details.mentions:
            parts += [section(tr("In the documents")), *(quote_card(self.shell, each) for each in details.mentions)]
            parts += self._more(details.more_mentions)
        if details.ties:
            rows = (self._tie(node, relation, other) for relation, other in details.ties[:limit])
            parts += [section(tr("Other ties")), column(*rows, spacing=0), *self._more(len(details.ties) > limit)]
        self.feed.fill(*parts, keep_place=limit > _STEP)

    def _fact(self, node: Node, relation: Relation, other: Node, excerpt: Excerpt | None) -> Card:
        words = relation_words(relation.type, relation.negated)
        name = button(shortened(other.name, 26), partial(self.shell.show_node, other.id), "link")
        verb = label(words, "error" if relation.negated else "strong")
        head: QBoxLayout = row(verb, label("→", "muted"), name, None, spacing=5)
        if relation.target == node.id:
            head = row(name, label("→", "muted"), verb, None, spacing=5)
        if value := _messages(relation) or value_words(relation.type, relation.qualifiers):
            head = column(head, Text(value, "caption"), spacing=2)
        if excerpt:
            fact = partial(pinned_fact, relation.key, excerpt.quote)
            marks = " · ".join(own_marks(excerpt.quote))
            below = Text(marks, "small") if marks else 0
            card = quote_card(self.shell, excerpt, above=head, below=below, lines=4, pin=fact)
            ends = (node, other) if relation.source == node.id else (other, node)
            for text, act in verdicts(self.shell, relation, *ends, excerpt.quote).items():
                card.addAction(text).triggered.connect(lambda _=False, act=act: act())
            return card
        card = Card(head, Text(tr("Added by you"), "small"), on_click=partial(self._select, relation))
        return offer_pin(card, partial(pinned_fact, relation.key))

    def _tie(self, node: Node, relation: Relation, other: Node) -> Card:
        words = relation_words(relation.type)
        aside = "" if relation.type == RELATED else words if relation.source == node.id else f"{words} →"
        return node_row(self.shell, other, partial(self._select, relation), aside)

    def _show_relation(self, found: tuple[Relation, Node, Node, list[Quote]] | None) -> None:
        if not found:
            self.state.select()
            return
        relation, source, target, quotes = found
        words = ("↓  " if has_arrow(relation.type) else "↕  ") + relation_label(relation)
        first, last = (
            node_row(self.shell, n, partial(self.shell.show_node, n.id), term(n.type), strong=True)
            for n in (source, target)
        )
        origins = {"user": tr("Added by you"), "llm": tr("Found by an LLM")}
        sentences = trn("{n} independent sentence", "{n} independent sentences", relation.support)
        support = _messages(relation) or sentences
        about = tr("Weight {weight}", weight=decimal(relation.weight, ".2f")), origins.get(relation.origin, support)
        names = (source.name, *source.aliases, target.name, *target.aliases)
        cards = [
            self._evidence(relation, source, target, excerpts.of_quote(quote, names)) for quote in quotes[: self._limit]
        ]
        values = () if relation.type == WROTE_TO else relation.history
        earlier = [Text(relation_label(relation._replace(qualifiers=old)), "muted") for old in values]
        history: list[Part] = [section(tr("Earlier")), column(*reversed(earlier), spacing=2)] if earlier else []
        evidence: list[Part] = [section(tr("Evidence")), *cards] if cards else []
        self.feed.fill(
            4,
            column(first, row(6, Text(words, "error" if relation.negated else "muted")), last, spacing=2),
            row(
                6,
                Text(" · ".join(about), "small"),
                None,
                pin_button(self.shell, partial(pinned_fact, relation.key)),
                button(tr("Reject"), self.shell.actions["reject"].trigger, "link"),
            ),
            *history,
            *evidence,
            *self._more(len(quotes) > self._limit),
            keep_place=self._limit > _STEP,
        )

    def _evidence(self, relation: Relation, source: Node, target: Node, excerpt: Excerpt) -> Card:
        """Above the sentence stand its own qualifiers, and below it any doubt and the user's verdict."""
        quote = excerpt.quote
        value = value_words(relation.type, quote.qualifiers)
        finders = {"llm": tr("Found by an LLM"), "learned": tr("Found by the model")}
        notes = [finders[quote.origin]] if quote.origin in finders else []
        notes += own_marks(quote)
        if quote.confidence < 1:
            notes.append(tr("Confidence {value}", value=decimal(quote.confidence, ".2f")))
        links = [
            button(text, act, "link") for text, act in verdicts(self.shell, relation, source, target, quote).items()
        ]
        lines: list[Part] = [Text(" · ".join(notes), "small")] if notes else []
        lines += [row(*links, None, spacing=12)] if links else []
        above, below = Text(value, "caption") if value else 0, column(*lines, spacing=2) if lines else 0
        return quote_card(
            self.shell, excerpt, above=above, below=below, lines=10, pin=partial(pinned_fact, relation.key, quote)
        )

    def _show_many(self, nodes: list[Node]) -> None:
        count = len(self.state.selection.value.nodes)
        rows = (node_row(self.shell, node, partial(self.shell.show_node, node.id), term(node.type)) for node in nodes)
        title = Text(tr("Selected: {count}", count=number(count)), "heading")
        actions = self._buttons("tie" if count == 2 else "isolate", "merge" if can_merge(nodes) else "tag")
        self.feed.fill(4, title, actions, column(*rows, spacing=0), *self._more(count > 4 * self._limit))

    def _buttons(self, *names: str) -> QBoxLayout:
        more = icon_button("more", tr("More actions"), lambda: show_menu(self.shell, below(more)))
        buttons = [action_button(self.shell.actions[name], with_text=True) for name in names]
        for each in (*buttons, more):
            each.setProperty("kind", "outlined")
        return row(*buttons, more, None, spacing=4)

    def _more(self, there_is_more: bool) -> list[Part]:
        def more() -> None:
            self._limit += 2 * _STEP
            self.load()

        return [link_row(tr("Show more"), more)] if there_is_more else []

    def _select(self, relation: Relation) -> None:
        self.state.selection.set(Selection(relation=relation))


def install(shell: Shell) -> None:
    def toggle() -> None:
        if shell.window.details.isVisible():
            shell.window.hide_details()
        elif shell.state.selection.value:
            shell.show_panel("inspector")

    shell.window.add_details("inspector", Inspector(shell))
    shell.add_action("view", tr("Show or hide the details"), toggle, shortcut="Ctrl+I", separated=True)
