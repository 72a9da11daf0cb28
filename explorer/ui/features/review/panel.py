"""Names that may be one thing, doubtful facts, work that has lost its place, and the corrections made so far."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from explorer.model.graph import Node, Quote, Relation, ends_of
from explorer.ui.features.corrections import dialogs
from explorer.ui.features.corrections.actions import Corrector
from explorer.ui.locale import decimal, number, relation_label, tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell import excerpts
from explorer.ui.shell.cards import node_row
from explorer.ui.shell.excerpts import Excerpt
from explorer.ui.shell.panel import Panel, titled
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Feed, Part, Text, button, column, label, row, section

if TYPE_CHECKING:
    from explorer.workspace import Workspace
    from explorer.workspace.corrections import Correction

Candidate = tuple[Node, list[Excerpt]]
_PAIRS, _FACTS, _CORRECTIONS = 10, 10, 40


class Doubt(NamedTuple):
    fact: Relation
    source: Node
    target: Node
    excerpt: Excerpt


class Review(NamedTuple):
    """`lost` counts, by document, the LLM's relations whose sentences were changed."""

    pairs: list[list[Candidate]]
    history: list["Correction"]
    lost: dict[str, int]
    doubts: Sequence[Doubt] = ()


def read_review(workspace: "Workspace") -> Review:
    def candidate(node: Node) -> Candidate:
        return node, excerpts.of_mentions(workspace, excerpts.most_telling(workspace.graph.mentions(node.id, 100), 1))

    pairs = [list(map(candidate, pair)) for pair in workspace.edits.suggestions(_PAIRS)]
    return Review(pairs, workspace.edits.history(), workspace.refiner.lost(), list(_doubts(workspace)))


def _doubts(workspace: "Workspace") -> Iterator[Doubt]:
    facts = workspace.edits.doubtful(_FACTS)
    nodes = workspace.graph.nodes(ends_of(facts))
    for fact in facts:
        source, target = nodes[fact.source], nodes[fact.target]
        for quote in workspace.graph.evidence(fact.key, 1):
            names = (source.name, *source.aliases, target.name, *target.aliases)
            yield Doubt(fact, source, target, excerpts.of_quote(quote, names))


class ReviewPanel(Panel):
    def build(self) -> None:
        self.feed = Feed(spacing=8)
        self.setLayout(titled(tr("Review"), [], self.feed))

    def load(self) -> None:
        if not self.shell.workspace:
            self._show(Review([], [], {}))
        self.shell.read(read_review, self._show, key="review")

    def _show(self, review: Review) -> None:
        pairs, history = review.pairs, review.history
        parts = self._unplaced([each for each in history if each.missing and not each.undone], review.lost)
        parts += [section(tr("Are these the same?")), *map(self._pair, pairs)]
        if not pairs:
            parts.append(Text(tr("No names look alike enough to ask about."), "muted"))
        if review.doubts:
            parts += [section(tr("Does the sentence say this?")), *map(self._doubt, review.doubts)]
        own = [correction for correction in history if correction.own]
        done = [correction for correction in own if not correction.undone]
        links = [
            button(text, partial(self.shell.part(Corrector).apply, name), "link")
            for text, name, possible in ((tr("Undo"), "undo", done), (tr("Redo"), "redo", len(done) < len(own)))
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

    def _unplaced(self, corrections: list["Correction"], lost: dict[str, int]) -> list[Part]:
        if not (corrections or lost):
            return []
        parts: list[Part] = [section(tr("Could not be placed"))]
        if corrections:
            parts.append(Text(tr("Their nodes are no longer found. Each holds again if its node comes back."), "muted"))
        # A rejected node that is gone needs nothing done.
        parts += map(self._waiting, sorted(corrections, key=lambda each: each.kind == "reject")[:_CORRECTIONS])
        for path, count in list(lost.items())[:_CORRECTIONS]:
            words = trn(
                "{n} of the LLM's relations lost its sentence. Refine the file again.",
                "{n} of the LLM's relations lost their sentences. Refine the file again.",
                count,
            )
            show = partial(self.shell.show_quote, Quote(path, None, 0, 0, ""))
            parts.append(Card(Text(path, lines=2), Text(words, "small"), on_click=show))
        if more := len(corrections[_CORRECTIONS:]) + len(list(lost)[_CORRECTIONS:]):
            parts.append(Text(tr("And {n} more.", n=number(more)), "muted"))
        return parts

    def _waiting(self, correction: "Correction") -> Card:
        apply = self.shell.part(Corrector).apply
        answers = [button(tr("Discard"), partial(apply, "discard", correction.number))]
        if correction.kind not in ("split", "node", "fact", "correct", "confirm", "settle"):
            answers.insert(0, button(tr("Place on…"), partial(dialogs.place, self.shell, correction, apply)))
        return Card(Text(localised(correction.summary), lines=3), row(*answers, None))

    def _doubt(self, doubt: Doubt) -> Card:
        fact, apply = doubt.fact, self.shell.part(Corrector).apply
        claim = f"{doubt.source.name} — {relation_label(fact)} — {doubt.target.name}"
        yes, no = (
            button(text, partial(apply, verb, fact.source, fact.type, fact.target, negated=fact.negated))
            for text, verb in ((tr("Confirm"), "confirm"), (tr("Reject"), "unrelate"))
        )
        confidence = label(tr("Confidence {value}", value=decimal(fact.confidence, ".2f")), "small")
        quote = Text(doubt.excerpt.text, "small", marks=doubt.excerpt.marks, lines=8)
        shown = Card(quote, on_click=partial(self.shell.show_quote, doubt.excerpt.quote), flat=True)
        return Card(Text(claim, lines=4), shown, row(yes, no, None, confidence))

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
