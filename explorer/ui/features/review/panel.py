"""Names that may be one thing, and the corrections made so far."""

from functools import partial
from typing import TYPE_CHECKING

from explorer.model.graph import Node
from explorer.ui.features.corrections.actions import Corrector
from explorer.ui.locale import tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell import excerpts
from explorer.ui.shell.cards import node_row
from explorer.ui.shell.excerpts import Excerpt
from explorer.ui.shell.panel import Panel, titled
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Feed, Part, Text, button, column, row, section

if TYPE_CHECKING:
    from explorer.workspace import Workspace
    from explorer.workspace.corrections import Correction

Candidate = tuple[Node, list[Excerpt]]
_PAIRS, _CORRECTIONS = 10, 40


def read_review(workspace: "Workspace") -> tuple[list[list[Candidate]], list["Correction"]]:
    def candidate(node: Node) -> Candidate:
        return node, excerpts.of_mentions(workspace, excerpts.most_telling(workspace.graph.mentions(node.id, 100), 1))

    return [list(map(candidate, pair)) for pair in workspace.edits.suggestions(_PAIRS)], workspace.edits.history()


class ReviewPanel(Panel):
    def build(self) -> None:
        self.feed = Feed(spacing=8)
        self.setLayout(titled(tr("Review"), [], self.feed))

    def load(self) -> None:
        if not self.shell.workspace:
            self._show([], [])
        self.shell.read(read_review, lambda found: self._show(*found), key="review")

    def _show(self, pairs: list[list[Candidate]], history: list["Correction"]) -> None:
        parts: list[Part] = [section(tr("Are these the same?")), *map(self._pair, pairs)]
        if not pairs:
            parts.append(Text(tr("No names look alike enough to ask about."), "muted"))
        done = [correction for correction in history if not correction.undone]
        links = [
            button(text, partial(self.shell.part(Corrector).apply, name), "link")
            for text, name, possible in ((tr("Undo"), "undo", done), (tr("Redo"), "redo", len(done) < len(history)))
            if possible
        ]
        parts.append(section(tr("Your corrections"), *links))
        parts += [
            Text(localised(c.summary), "muted" if c.undone else "", lines=3) for c in reversed(history[-_CORRECTIONS:])
        ]
        if not history:
            parts.append(
                Text(
                    tr("Right-click a node to merge, split, rename or reject it. Corrections outlast updates."), "muted"
                )
            )
        self.feed.fill(*parts, keep_place=True)

    def _pair(self, pair: list[Candidate]) -> Card:
        apply, ids = self.shell.part(Corrector).apply, [node.id for node, _ in pair]
        parts: list[Part] = []
        for node, quotes in pair:
            aside = trn("{n} mention", "{n} mentions", node.mentions)
            lines = (
                Card(
                    Text(e.text, "small", marks=e.marks, lines=3),
                    on_click=partial(self.shell.show_quote, e.quote),
                    flat=True,
                )
                for e in quotes
            )
            parts.append(
                column(
                    node_row(self.shell, node, partial(self.shell.show_node, node.id), aside, strong=True),
                    *lines,
                    spacing=0,
                )
            )
        merge, apart = (
            button(tr("Merge"), partial(apply, "merge", *ids)),
            button(tr("Keep apart"), partial(apply, "dismiss", *ids)),
        )
        card = Card(*parts, row(6, merge, apart, None))
        card.body.setContentsMargins(4, 6, 4, 10)
        return card


def install(shell: Shell) -> None:
    shell.add_panel("review", tr("Review"), ReviewPanel(shell), icon="review")
