"""Asking: the passages that answer a question, and the part of the graph behind them."""

from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from PySide6.QtWidgets import QWidget

from explorer.errors import ExplorerError
from explorer.model.search import Filter, Hit
from explorer.ui.features.ingest.ingestor import Ingestor
from explorer.ui.features.search import jobs
from explorer.ui.features.search.answers import answer_parts
from explorer.ui.features.search.hit_card import hit_card
from explorer.ui.features.search.jobs import Found, Placed
from explorer.ui.features.workspaces.opening import sample_choices
from explorer.ui.locale import mode_names, tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell.locations import location_name
from explorer.ui.shell.pinning import Pinnable, offer_pin, pin_button, worded
from explorer.ui.shell.samples import example_questions, sample_at
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import (
    Card,
    Feed,
    Part,
    QuestionField,
    Text,
    below,
    boxed,
    button,
    column,
    drop_down,
    empty_state,
    icon_button,
    link_row,
    menu_text,
    popup_menu,
    restyle,
    row,
    section,
    tooltip,
)

_PASSAGES = 8
_MOST_RECENT = 12


class QuestionPanel(QWidget):
    """`scope` is the one document that questions are limited to, if any."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.found: Found | None = None
        self._examples: list[str] = []
        self.recent: list[str] = []
        self.scope = ""
        self._asked = 0
        self._is_warm = False
        self.field = QuestionField(tr("Ask about your documents"))
        self.field.submitted.connect(self.search)
        self.field.textChanged.connect(self._typed)
        self.setFocusProxy(self.field)
        self.mode = drop_down(mode_names(), name=tr("Search mode"))
        self.mode.activated.connect(lambda _: self.search())
        self._search = button(tr("Search"), self.search, "primary")
        self.send = button(tr("Send to LLM"), self._send)
        self.export = icon_button("export", tr("Export this result"), self._export)
        self._tally = Text(kind="small", lines=1)
        self.pin = pin_button(shell, self._answer)
        offer_pin(self, self._answer)
        footer = row(self._tally, self.pin, self.export, self.send, spacing=3, margin=10, grow=self._tally)
        self._footer = boxed(footer, name="footer")
        self.feed = Feed(margin=10, spacing=6)
        self.field.left_downwards.connect(lambda: self.feed.step(None))
        self.feed.left_upwards.connect(self.field.setFocus)
        self._history = icon_button("recent", tr("Recent questions"), self._show_recent)
        self._scope_name = Text(kind="small", lines=1)
        self.widen = icon_button("close", tr("Search all documents"), lambda: self.search_in("", ""))
        self._scope = boxed(row(self._scope_name, self.widen, margin=(8, 0, 0, 0), grow=self._scope_name), "chosen")
        head = column(
            self.field, self._scope, row(self.mode, self._history, None, self._search), margin=(10, 10, 10, 2)
        )
        self.setLayout(column(head, self.feed, self._footer, spacing=0))
        shell.search_requested.connect(self.search_in)
        shell.session.keep("search", self._remembered, self._resume)
        shell.workspace_changed.connect(self._start_afresh)
        shell.data_changed.connect(self._read_examples)
        self._start_afresh()

    def ask(self, question: str) -> None:
        self.field.setPlainText(question)
        self.search()

    def search_in(self, document: str, question: str) -> None:
        self._set_scope(document)
        self._shell.window.show_panel("question", focus=True)
        self.ask(question or self.field.toPlainText())
        self.field.selectAll()

    def search(self, k: int = _PASSAGES, *, draws: bool = True) -> None:
        shell, question = self._shell, " ".join(self.field.toPlainText().split())

        def failed(error: ExplorerError) -> None:
            self.feed.fill(Text(localised(error), "error"))

        if question and shell.workspace:
            within = Filter(paths=(self.scope,)) if self.scope else shell.state.filters.value.within
            arguments = question, self.mode.currentData(), k, replace(within, undated=True)
            self._is_warm, self.found, self._asked = True, None, k
            self.recent = list(dict.fromkeys([question, *self.recent]))[:_MOST_RECENT]
            self._history.setEnabled(True)
            self._footer.hide()
            if k == _PASSAGES:
                self.feed.fill(24, Text(tr("Searching…"), "muted", centred=True))
            shell.run(jobs.search, *arguments, done=partial(self._show, k, draws), failed=failed, key="search")

    def _show(self, k: int, draws: bool, found: Found) -> None:
        self.found, result = found, found.result
        parts: list[Part] = [Text(localised(warning), "small") for warning in result.warnings]
        if found.lacks_vectors and not (ingestor := self._shell.part(Ingestor)).busy:
            parts.append(link_row(tr("Compute the vectors"), ingestor.add_vectors))
        if self._shell.state.filters.value.within and not self.scope:
            parts.append(Text(tr("Only the sources that pass the filters were searched."), "small"))
        if not result.hits:
            parts.append(empty_state("search", tr("Nothing found"), tr("Try other words, or the hybrid mode.")))
        elif not (result.relevant or result.silent):
            parts.append(Text(tr("Nothing here seems to answer this. These passages come closest."), "muted"))
        else:
            parts += answer_parts(self._shell, found)
        first_undated = next((hit for hit in result.hits if hit.undated), None)
        for hit, placed in zip(result.hits, found.placed, strict=True):
            if hit is first_undated:
                parts.append(section(tr("Undated: the date filter cannot judge these")))
            parts.append(self._card(hit, placed))
        if len(result.hits) == k:
            parts.append(link_row(tr("Show more"), lambda: self.search(k + _PASSAGES)))
        self.feed.fill(*parts, keep_place=k > _PASSAGES)
        self._tally.setText(trn("{n} passage", "{n} passages", len(result.hits)))
        self._footer.setVisible(bool(result.hits))
        self.pin.setEnabled(bool(result.answers))
        if draws:
            self._shell.show_subgraph(result.graph, result.question, quietly=True)

    def _card(self, hit: Hit, placed: Placed) -> Card:
        def mark_as_open() -> None:
            for other in self.feed.findChildren(Card):
                restyle(other, "chosen" if other is card else "card")

        card = hit_card(self._shell, hit, placed, is_scoped=bool(self.scope))
        card.clicked.connect(mark_as_open)
        return card

    def _set_scope(self, document: str) -> None:
        self.scope = document
        self._scope_name.setText(tr("Only in {file}", file=PurePosixPath(document).name))
        self._scope.setToolTip(tooltip(document))
        self._scope.setVisible(bool(document))

    def _show_recent(self) -> None:
        menu = popup_menu(self)
        for question in self.recent:
            menu.addAction(menu_text(question, 80), partial(self.ask, question))
        menu.addSeparator()
        menu.addAction(tr("Clear this list"), self._forget_recent)
        menu.popup(below(self._history))

    def _forget_recent(self) -> None:
        self.recent = []
        self._typed()

    def _remembered(self) -> dict[str, Any]:
        """The hits are found again, so none outlives its document."""
        asked = self.recent[0] if self._asked and self.recent else ""
        choices = {"mode": self.mode.currentData(), "scope": self.scope, "hits": self._asked}
        return {"typed": self.field.toPlainText(), "asked": asked, "recent": self.recent, **choices}

    def _resume(self, saved: dict[str, Any]) -> None:
        self.recent = list(saved["recent"])
        self.mode.setCurrentIndex(max(0, self.mode.findData(saved["mode"])))
        self._set_scope(saved["scope"])
        self._typed()
        self.field.setPlainText(saved["asked"])
        self.search(saved["hits"], draws=False)
        if saved["typed"] != saved["asked"]:
            self.field.setPlainText(saved["typed"])
        self.field.selectAll()

    def _send(self) -> None:
        if self.found:
            # The user has seen the passages, and their judgement outranks the search's.
            self._shell.send_to_llm.emit(replace(self.found.result, relevant=True))

    def _answer(self) -> Pinnable | None:
        if not (self.found and (result := self.found.result).answers):
            return None
        return worded(lambda pins: pins.found(result.question, result.answers))

    def _export(self) -> None:
        if self.found:
            result = self.found.result
            self._shell.export_answer(result.graph, result.question, drew_on=result.answers)

    def _typed(self) -> None:
        has_text = bool(self.field.toPlainText().strip())
        self._search.setEnabled(has_text and self._shell.workspace is not None)
        self._history.setEnabled(bool(self.recent))
        if not has_text:
            self._invite()
        elif not self._is_warm and self._shell.workspace and self.field.hasFocus():
            self._is_warm = True
            self._shell.run(jobs.warm_up, failed=lambda error: None)

    def _start_afresh(self) -> None:
        self._is_warm, self._examples, self.recent = False, [], []
        self._set_scope("")
        self.field.clear()
        self._typed()

    def _read_examples(self) -> None:
        def show(examples: list[str]) -> None:
            if examples != self._examples:
                self._examples = examples
                self._typed()

        self._shell.read(example_questions, show, key="examples")

    def _invite(self) -> None:
        self._shell.discard("search")
        self.found, self._asked = None, 0
        self._footer.hide()
        advice = tr("You get the passages that answer, and the part of the graph behind them. No LLM is needed.")
        parts: list[Part] = []
        unasked = [question for question in self._examples if question not in self.recent]
        for title, questions in ((tr("Recent questions"), self.recent), (tr("Try a question"), unasked)):
            cards = [Card(Text(question, lines=3), on_click=partial(self.ask, question)) for question in questions]
            parts += [section(title), *cards] if cards else []
        parts = parts or [empty_state("ask", tr("Ask in your own words"), advice)]
        if sample_at(self._shell.location):
            here = location_name(self._shell.location or "")
            others = (link_row(title, opening) for title, opening in sample_choices(self._shell) if title != here)
            parts += [
                section(tr("Next")),
                Text(tr("Drop a folder of your own anywhere on this window."), "muted"),
                *others,
            ]
        self.feed.fill(*parts)


def install(shell: Shell) -> None:
    shell.add_panel("question", tr("Ask"), QuestionPanel(shell), icon="ask")
