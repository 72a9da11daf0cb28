"""Asking: the passages that answer a question, and the part of the graph behind them."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.errors import ExplorerError
from explorer.model.search import Hit
from explorer.ui.features.ingest.ingestor import Ingestor
from explorer.ui.features.search import jobs
from explorer.ui.features.search.jobs import Found
from explorer.ui.features.workspaces.opening import sample_choices
from explorer.ui.locale import mode_names, tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell.cards import quote_card
from explorer.ui.shell.excerpts import Excerpt
from explorer.ui.shell.locations import location_name
from explorer.ui.shell.panel import titled
from explorer.ui.shell.samples import example_questions, sample_at
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import (
    Card,
    Feed,
    Part,
    QuestionField,
    Text,
    boxed,
    button,
    drop_down,
    empty_state,
    icon_button,
    link_row,
    row,
    section,
)

_PASSAGES = 8


class QuestionPanel(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.found: Found | None = None
        self._examples: list[str] = []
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
        footer = row(self._tally, self.export, self.send, margin=10, grow=self._tally)
        self._footer = boxed(footer, name="footer")
        self.feed = Feed(spacing=8)
        self.setLayout(titled(tr("Ask"), [self.field, row(self.mode, None, self._search)], self.feed, self._footer))
        shell.workspace_changed.connect(self._start_afresh)
        shell.data_changed.connect(self._read_examples)
        self._start_afresh()

    def ask(self, question: str) -> None:
        self.field.setPlainText(question)
        self.search()

    def search(self, k: int = _PASSAGES) -> None:
        shell, question = self._shell, " ".join(self.field.toPlainText().split())

        def failed(error: ExplorerError) -> None:
            self.feed.fill(Text(localised(error), "error"))

        if question and shell.workspace:
            arguments = question, self.mode.currentData(), k, shell.state.filters.value.within
            self._is_warm, self.found = True, None
            self._footer.hide()
            if k == _PASSAGES:
                self.feed.fill(24, Text(tr("Searching…"), "muted", centred=True))
            shell.run(jobs.search, *arguments, done=partial(self._show, k), failed=failed, key="search")

    def _show(self, k: int, found: Found) -> None:
        self.found, result = found, found.result
        parts: list[Part] = [Text(localised(warning), "small") for warning in result.warnings]
        if found.lacks_vectors and not (ingestor := self._shell.part(Ingestor)).busy:
            parts.append(link_row(tr("Compute the vectors"), ingestor.add_vectors))
        if self._shell.state.filters.value.within:
            parts.append(Text(tr("Only the sources that pass the filters were searched."), "small"))
        if not result.hits:
            parts.append(empty_state("search", tr("Nothing found"), tr("Try other words, or the hybrid mode.")))
        elif not result.relevant:
            parts.append(Text(tr("Nothing here seems to answer this. These passages come closest."), "muted"))
        parts += [self._card(hit, excerpt) for hit, excerpt in zip(result.hits, found.excerpts, strict=True)]
        if len(result.hits) == k:
            parts.append(link_row(tr("Show more"), lambda: self.search(k + _PASSAGES)))
        self.feed.fill(*parts, keep_place=k > _PASSAGES)
        self._tally.setText(trn("{n} passage", "{n} passages", len(result.hits)))
        self._footer.setVisible(bool(result.hits))
        self._shell.show_subgraph(result.graph, result.question)

    def _card(self, hit: Hit, excerpt: Excerpt) -> Card:
        heading = Text(hit.passage.heading, "strong", lines=1) if hit.passage.heading else 0
        why = (
            Text(tr("Found through: {reasons}", reasons=" · ".join(map(localised, hit.why))), "small", lines=2)
            if hit.why
            else 0
        )
        return quote_card(self._shell, excerpt, above=heading, below=why, lines=4)

    def _send(self) -> None:
        if self.found:
            # The user has seen the passages, and their judgement outranks the search's.
            self._shell.send_to_llm.emit(replace(self.found.result, relevant=True))

    def _export(self) -> None:
        if self.found:
            self._shell.export_answer(self.found.result.graph, self.found.result.question)

    def _typed(self) -> None:
        has_text = bool(self.field.toPlainText().strip())
        self._search.setEnabled(has_text and self._shell.workspace is not None)
        if not has_text:
            self._invite()
        elif not self._is_warm and self._shell.workspace and self.field.hasFocus():
            self._is_warm = True
            self._shell.run(jobs.warm_up, failed=lambda error: None)

    def _start_afresh(self) -> None:
        self._is_warm, self._examples = False, []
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
        self.found = None
        self._footer.hide()
        advice = tr("You get the passages that answer, and the part of the graph behind them. No LLM is needed.")
        parts: list[Part] = [empty_state("ask", tr("Ask in your own words"), advice)]
        if self._examples:
            cards = (Card(Text(question), on_click=partial(self.ask, question)) for question in self._examples)
            parts = [section(tr("Try a question")), *cards]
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
