"""Asking: the passages that answer a question, and the part of the graph behind them."""

import json
import re
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from explorer.errors import ExplorerError
from explorer.model.search import Hit
from explorer.settings import samples_folder
from explorer.text import HAN
from explorer.ui import jobs
from explorer.ui.cards import quote_card
from explorer.ui.excerpts import Excerpt
from explorer.ui.i18n import language, mode_names, tr, trn
from explorer.ui.ingesting import Ingestor
from explorer.ui.jobs import Found
from explorer.ui.locations import location_name, sample_at
from explorer.ui.messages import localised
from explorer.ui.shell import Shell
from explorer.ui.widgets import (
    Card,
    Feed,
    Part,
    Text,
    boxed,
    button,
    column,
    empty_state,
    having,
    icon_button,
    row,
    section,
)
from explorer.ui.workspaces import sample_choices

if TYPE_CHECKING:
    from explorer.workspace import Workspace

_PASSAGES = 8


class QuestionField(QPlainTextEdit):
    submitted = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.submitted.emit()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Polish:
            self.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 22)
        return super().event(event)


class QuestionPanel(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.found: Found | None = None
        self._examples: list[str] = []
        self._is_warm = False
        self.field = QuestionField(placeholderText=tr("Ask about your documents"), tabChangesFocus=True)
        self.field.setAccessibleName(tr("Question"))
        self.field.submitted.connect(self.search)
        self.field.textChanged.connect(self._typed)
        self.setFocusProxy(self.field)
        self.mode = having(QComboBox(), accessibleName=tr("Search mode"))
        for mode, title in mode_names().items():
            self.mode.addItem(title, mode)
        self.mode.activated.connect(lambda _: self.search())
        self._search = button(tr("Search"), self.search, "primary")
        self.send = button(tr("Send to LLM"), self._send)
        self.export = icon_button("export", tr("Export this result"), self._export)
        self._tally = Text(kind="small", lines=1)
        footer = row(self._tally, self.export, self.send, margin=10)
        footer.setStretchFactor(self._tally, 1)
        self._footer = boxed(footer, name="footer")
        self.feed = Feed(spacing=8)
        head = column(Text(tr("Ask"), "heading"), self.field, row(self.mode, None, self._search), spacing=8)
        head.setContentsMargins(14, 12, 14, 4)
        self.setLayout(column(head, self.feed, self._footer, spacing=0))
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
            parts.append(row(button(tr("Compute the vectors"), ingestor.add_vectors, "link"), None))
        if self._shell.state.filters.value.within:
            parts.append(Text(tr("Only the sources that pass the filters were searched."), "small"))
        if not result.hits:
            parts.append(empty_state("search", tr("Nothing found"), tr("Try other words, or the hybrid mode.")))
        elif not result.relevant:
            parts.append(Text(tr("Nothing here seems to answer this. These passages come closest."), "muted"))
        parts += [self._card(hit, excerpt) for hit, excerpt in zip(result.hits, found.excerpts, strict=True)]
        if len(result.hits) == k:
            parts.append(row(button(tr("Show more"), lambda: self.search(k + _PASSAGES), "link"), None))
        self.feed.fill(*parts, keep_place=k > _PASSAGES)
        self._tally.setText(trn("{n} passage", "{n} passages", len(result.hits)))
        self._footer.setVisible(bool(result.hits))
        self._shell.show_subgraph(result.graph, result.question)

    def _card(self, hit: Hit, excerpt: Excerpt) -> Card:
        heading = Text(hit.passage.heading, "strong", lines=1) if hit.passage.heading else 0
        why = (
            Text(tr("Found through: {reasons}", reasons=" · ".join(map(_reason, hit.why))), "small", lines=2)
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
        def read(workspace: "Workspace") -> list[str]:
            if sample_at(workspace.location) != "due-diligence":
                return list(workspace.settings().profile.example_questions)
            return sample_questions()

        def show(examples: list[str]) -> None:
            if examples != self._examples:
                self._examples = examples
                self._typed()

        self._shell.read(read, show, key="examples")

    def _invite(self) -> None:
        self.found = None
        self._footer.hide()
        advice = tr("You get the passages that answer, and the part of the graph behind them. No LLM is needed.")
        parts: list[Part] = [empty_state("ask", tr("Ask in your own words"), advice)]
        if self._examples:
            cards = (Card(Text(question), on_click=partial(self.ask, question)) for question in self._examples)
            parts = [section(tr("Try a question")), *cards]
        if sample_at(self._shell.location):
            here = location_name(self._shell.location or "")
            others = (
                row(button(title, opening, "link"), None)
                for title, opening in sample_choices(self._shell)
                if title != here
            )
            parts += [
                section(tr("Next")),
                Text(tr("Drop a folder of your own anywhere on this window."), "muted"),
                *others,
            ]
        self.feed.fill(*parts)


def sample_questions() -> list[str]:
    """Two in each script, those in the interface's language first."""
    lines = (samples_folder() / "questions.jsonl").read_text("utf-8").splitlines()
    by_script: dict[str, list[str]] = {language(): []}
    for question in (json.loads(line)["question"] for line in lines if line.strip()):
        script = "en" if question.isascii() else "zh" if re.search(f"[{HAN}]", question) else "ru"
        by_script.setdefault(script, []).append(question)
    return [question for questions in by_script.values() for question in questions[:2]]


def _reason(why: str) -> str:
    """All the others are words of the documents or of the question."""
    return localised(why) if why == "similar meaning" else why


def install(shell: Shell) -> None:
    shell.add_panel("question", tr("Ask"), QuestionPanel(shell), icon="ask")
