"""Sentences that cannot all be true, side by side, and the user's verdicts on them."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from explorer.model.conflicts import Conflict, Side
from explorer.model.findings import Pin
from explorer.model.paper import Line, paragraph, placed, table
from explorer.text import fold
from explorer.ui.features.conflicts import jobs
from explorer.ui.features.corrections.actions import Corrector
from explorer.ui.features.corrections.facts import correct_fact, own_marks
from explorer.ui.features.memo.page import Steps
from explorer.ui.locale import number, relation_label, tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell import excerpts
from explorer.ui.shell.cards import place_of, quote_card
from explorer.ui.shell.dialogs import Dialog, form
from explorer.ui.shell.panel import Panel
from explorer.ui.shell.pinning import offer_pin, pin_button
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import (
    Card,
    Feed,
    Fold,
    Part,
    Text,
    boxed,
    button,
    centred,
    column,
    empty_state,
    having,
    link_row,
    row,
    search_field,
    section,
)

_STEP, _ABREAST, _MOST_OTHERS = 15, 2, 20


class ConflictsTab(Panel):
    def build(self) -> None:
        self._open: list[Conflict] = []
        self._settled: list[Conflict] = []
        self._limit = _STEP
        self.search, self.tally, self.feed = search_field(tr("Filter by a name")), Text("", "muted", lines=1), Feed()
        self.search.setFixedWidth(200)
        self.search.textChanged.connect(lambda _: self._show())
        head = row(self.tally, self.search, grow=self.tally, margin=(14, 10, 14, 2))
        self.setLayout(column(head, self.feed, spacing=0))
        self.setFocusProxy(self.search)

    def load(self) -> None:
        if self.shell.workspace:
            self.shell.run(jobs.conflicts, engine="graph", done=self._read, key="conflicts")
        else:
            self._read(([], []))

    def _read(self, found: tuple[list[Conflict], list[Conflict]]) -> None:
        self._open, self._settled = found
        self._show()

    def _show(self) -> None:
        typed = fold(self.search.text().strip())
        waiting, settled = (
            [each for each in group if any(typed in n.folded_names for s in each.sides for n in (s.source, s.target))]
            for group in (self._open, self._settled)
        )
        self.tally.setText(trn("{n} open conflict", "{n} open conflicts", len(waiting)))
        parts: list[Part] = list(map(self._conflict, waiting[: self._limit]))
        if not waiting:
            advice = tr("Denials, shares, sums, dates and posts are compared. A change over time is no conflict.")
            parts.append(empty_state("review", tr("No open conflicts"), advice))
        if settled:
            parts += [section(tr("Settled")), *map(self._conflict, settled[: self._limit])]
        if max(len(waiting), len(settled)) > self._limit:
            parts.append(link_row(tr("Show more"), self._more))
        self.feed.fill(centred(column(*parts, spacing=18), 1040), keep_place=True)

    def _more(self) -> None:
        self._limit += _STEP
        self._show()

    def _conflict(self, conflict: Conflict) -> QWidget:
        pin, verdict = partial(_pinned, conflict), conflict.verdict
        if verdict:
            answer = button(tr("Reopen"), partial(self.shell.part(Corrector).apply, "reopen", conflict.id))
        else:
            answer = button(tr("Settle…"), partial(self._settle, conflict, range(1, len(conflict.sides) + 1)))
        title, sides = Text(localised(conflict.about), "strong", lines=3), QGridLayout()
        for index, side in enumerate(conflict.sides):
            sides.addLayout(column(*self._side(conflict, index + 1, side, pin), spacing=3), *divmod(index, _ABREAST))
            sides.setColumnStretch(index % _ABREAST, 1)
        note = [Text(verdict.note, "muted")] if verdict and verdict.note else []
        head = row(title, answer, pin_button(self.shell, pin), grow=title)
        return offer_pin(boxed(column(head, sides, *note)), pin)

    def _side(self, conflict: Conflict, place: int, side: Side, pin: Callable[[], Pin]) -> list[Part]:
        quote, shell = side.quote, self.shell
        names = [name for node in (side.source, side.target) for name in (node.name, *node.aliases)]
        about = [
            tr("Dated {date}", date=quote.date) if quote.date else tr("The document has no date"),
            *own_marks(quote),
        ]
        if conflict.verdict:
            is_kept = place in conflict.verdict.kept
            below = row(Text(tr("Kept") if is_kept else tr("Overruled"), "strong" if is_kept else "error", lines=1))
        else:
            # Of shares that add up to too much, the user looks for the wrong one.
            others = [each for each in range(1, len(conflict.sides) + 1) if each != place]
            words, keep = (
                (tr("This is wrong…"), others) if conflict.kind == "total" else (tr("This is right…"), [place])
            )
            correct = partial(correct_fact, shell, side.relation, side.source, side.target, quote)
            links = (
                button(words, partial(self._settle, conflict, keep), "link"),
                button(tr("Correct…"), correct, "link"),
            )
            below = row(*links, None, spacing=12)
        card = quote_card(
            shell,
            excerpts.of_quote(quote, names),
            above=Text(_claim(side), "caption"),
            below=column(Text(" · ".join(about), "small"), None, below, spacing=4),
            lines=10,
            pin=pin,
        )
        if not (rest := side.quotes[1:]):
            return [card]

        def repeats() -> QWidget:
            return boxed(column(*(quote_card(shell, excerpts.of_quote(each, names)) for each in rest[:_MOST_OTHERS])))

        return [card, Fold(tr("Also stated in other places: {n}", n=number(len(rest))), repeats)]

    def _settle(self, conflict: Conflict, keep: Collection[int]) -> None:
        dialog, note = Dialog(self.shell.window, tr("Settle the conflict"), tr("Settle"), 560), QLineEdit()
        ticks, lines = list[QCheckBox](), list[Part]()
        for place, side in enumerate(conflict.sides, 1):
            tick, words = QCheckBox(), Text(f"{_claim(side)}\n{place_of(side.quote)}")
            tick.setAccessibleName(words.text())
            tick.setChecked(place in keep)
            tick.toggled.connect(lambda _: dialog.confirm.setEnabled(any(each.isChecked() for each in ticks)))
            ticks.append(tick)
            caption = having(Card(words, on_click=tick.toggle, flat=True), focusPolicy=Qt.FocusPolicy.NoFocus)
            lines.append(row(tick, caption, grow=caption, spacing=0))

        def accepted() -> None:
            kept = [place for place, tick in enumerate(ticks, 1) if tick.isChecked()]
            self.shell.part(Corrector).apply("settle", conflict.id, kept, note=note.text())

        advice = tr(
            "Tick what stands. The rest leaves the graph, and stays listed here. If it is no conflict, tick all."
        )
        dialog.present(Text(advice, "muted"), *lines, form((tr("Why"), note)), accepted=accepted)
        note.setFocus()


def _claim(side: Side) -> str:
    return f"{side.source.name} — {relation_label(side.relation)} — {side.target.name}"


def _pinned(conflict: Conflict) -> Pin:
    """The versions stand side by side if there are two."""
    verdict, sides = conflict.verdict, conflict.sides
    columns = [
        [Line(_claim(s), (s.quote,), strong=True), Line(" ".join(s.quote.text.split()), (s.quote,))] for s in sides
    ]
    for place, cells in enumerate(columns if verdict else (), 1):
        cells.append(Line(tr("Kept") if verdict and place in verdict.kept else tr("Overruled"), cells[0].quotes))
    if len(sides) == _ABREAST:
        shown = table([tr("One version"), tr("The other")], zip(*columns, strict=True))
    else:
        shown = table([tr("Version"), tr("Quote"), tr("Verdict")][: len(columns[0])], columns)
    ending = tr("Not settled.") if not verdict else verdict.note and tr("Why: {note}", note=verdict.note)
    blocks = (shown, paragraph(ending)) if ending else (shown,)
    return Pin("conflict", localised(conflict.about), blocks, drew_on=tuple(placed(side.quote) for side in sides))


def install(shell: Shell) -> None:
    shell.part(Steps).add("conflicts", tr("Conflicts"), ConflictsTab(shell))
