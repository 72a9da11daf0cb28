"""Before sending: the exact text, where it goes, and the passages, any of which can be held back."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QKeyEvent
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QTabWidget

from explorer.errors import ExplorerError
from explorer.model.answer import Preview
from explorer.model.graph import Quote, quote_of
from explorer.ui.features.assistant import jobs
from explorer.ui.features.assistant.jobs import Question
from explorer.ui.features.assistant.picker import ConnectionPicker
from explorer.ui.features.assistant.wording import left_out_words, strategies, warning_words
from explorer.ui.locale import number, tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.cards import place_of
from explorer.ui.shell.dialogs import Dialog
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import (
    Callout,
    Card,
    Feed,
    Part,
    Text,
    boxed,
    column,
    explained_drop_down,
    having,
    row,
    section,
    tooltip,
)

_WIDTH, _LONGEST_SHOWN = 720, 600


class PreviewDialog(Dialog):
    """Send is on only while what is shown is what would be sent. `ticks` holds a box for each passage's id."""

    def __init__(self, shell: Shell, question: Question, send: Callable[[Question], object]) -> None:
        super().__init__(shell.window, tr("Before sending"), tr("Send"))
        self._shell, self.question = shell, question
        self.preview: Preview | None = None
        self.ticks: dict[str, QCheckBox] = {}
        self._offered: dict[str, Quote] = {}
        self._states: dict[str, Text] = {}
        self.picker = ConnectionPicker(shell)
        self.strategy = explained_drop_down(strategies(), question.strategy, tr("Strategy"))
        self.feed = Feed(margin=0)
        self.feed.setStyleSheet(
            "QCheckBox::indicator:focus { width: 11px; height: 11px; border: 2px solid palette(text); }"
        )
        self.exact, self.body = _page(), _page()
        self.body.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.tabs = QTabWidget()
        self.tabs.addTab(self.feed, tr("Passages"))
        for page, title in ((self.exact, tr("Exact text")), (self.body, tr("Request"))):
            page.setAccessibleName(title)
            self.tabs.addTab(boxed(column(8, page)), title)
        self.notes, self.size_line = Callout(lines=5), Text(kind="small")
        self._left_out = Text(kind="small")
        self.notes.hide()
        self.hidden_text = QCheckBox(tr("Also send text that the files hide"))
        self.hidden_text.toggled.connect(self._choose)
        self.picker.changed.connect(self._choose)
        self.strategy.currentIndexChanged.connect(self._choose)
        choices = row(self.picker, column(self.strategy, None), grow=self.picker)
        self.feed.fill(24, Text(tr("Searching…"), "muted", centred=True))
        asked = Text(question.text, "muted", lines=2)
        self.present(
            asked,
            choices,
            self.tabs,
            self.notes,
            self.hidden_text,
            self.size_line,
            accepted=lambda: send(self.question),
            grow=self.tabs,
        )
        self.tabs.setFocus()
        shell.workspace_changed.connect(self.reject)
        self._prepare()

    def fit(self) -> None:
        self.resize(_WIDTH, min(720, self._shell.window.height() - 100))

    def _choose(self) -> None:
        llm = self.picker.connection or self.question.llm
        self.question = replace(
            self.question, llm=llm, strategy=self.strategy.currentData(), hidden_text=self.hidden_text.isChecked()
        )
        self._prepare()

    def _tick(self, passage: str, ticked: bool) -> None:
        unticked = self.question.unticked
        self.question = replace(self.question, unticked=unticked - {passage} if ticked else unticked | {passage})
        self._prepare()

    def _prepare(self) -> None:
        self.preview = None
        self.confirm.setEnabled(False)
        self.size_line.setText(tr("Preparing the request…"))
        self.wait_for(
            self._shell.run(jobs.prepare, self.question, engine=jobs.ENGINE, done=self._show, failed=self._failed)
        )

    def _failed(self, error: ExplorerError) -> None:
        self.exact.clear()
        self.body.clear()
        self.size_line.setText("")
        if not self.ticks:
            self.feed.fill()
        self.notes.tell(localised(error), "error")
        self.notes.show()

    def _show(self, preview: Preview) -> None:
        self.preview, self.question = preview, replace(self.question, found=preview.found or self.question.found)
        self.exact.setPlainText(preview.text)
        body = json.dumps(preview.body, ensure_ascii=False, indent=2)
        self.body.setPlainText(f"POST {preview.url}\n\n{body}" if preview.messages else "")
        self.notes.tell(" ".join(warning_words(warning, preview) for warning in preview.warnings), "card")
        self.notes.setVisible(bool(preview.warnings))
        size = tr(
            "About {tokens} of {budget} tokens, to {url}",
            tokens=number(preview.tokens),
            budget=number(preview.budget),
            url=preview.url,
        )
        self.size_line.setText(size if preview.messages else tr("Nothing is sent anywhere"))
        self._list(preview)
        self.confirm.setEnabled(self.picker.connection is not None)

    def _list(self, preview: Preview) -> None:
        """Cards stay in place from one preview to the next, so that the keyboard keeps its place too."""
        found = self.question.found
        hits = found.hits if found and found.relevant and preview.strategy != "direct" else ()
        offered = {hit.passage.id: quote_of(hit.passage) for hit in hits}
        if preview.strategy == "rag":
            offered |= {key: quote for key, quote in self._offered.items() if key in self.question.unticked}
        for source in preview.sources:
            offered.setdefault(source.quote.passage, source.quote)
        offered.pop("", None)
        if not offered or not self.ticks or offered.keys() - self._offered.keys():
            self._offered, self.ticks, self._states = offered, {}, {}
            self._left_out = Text(kind="small")
            self._left_title = boxed(section(tr("Also left out")))
            cards: list[Part] = [self._card(quote) for quote in offered.values()]
            cards = cards or [24, Text(tr("This request holds no passages."), "muted", centred=True)]
            self.feed.fill(*cards, self._left_title, self._left_out, keep_place=True)
            for first, second in pairwise([self.tabs, *self.ticks.values()]):
                self.setTabOrder(first, second)
        for passage, state in self._states.items():
            state.setText(_state(preview, passage, passage in self.question.unticked))
        others = [left_out_words(left) for left in preview.left_out if left.passage not in self._states]
        self._left_out.setText("\n".join(others))
        self._left_title.setVisible(bool(others))

    def _card(self, quote: Quote) -> Card:
        place = place_of(quote, whole_path=True)
        tick = self.ticks[quote.passage] = having(QCheckBox(), accessibleName=place)
        tick.setChecked(quote.passage not in self.question.unticked)
        tick.toggled.connect(partial(self._tick, quote.passage))
        title, state = Text(place_of(quote), "strong", lines=1), Text(kind="small", lines=1)
        self._states[quote.passage] = state
        head = row(tick, title, state, spacing=2, grow=title)
        words = Text(" ".join(quote.text[:_LONGEST_SHOWN].split()), "muted", lines=2)
        card = _PassageCard(head, row(25, words, spacing=0), on_click=tick.toggle)
        card.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        card.setToolTip(tooltip(place))
        return card


class _PassageCard(Card):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter on its box sends. It must not tick a passage again."""
        event.ignore()


def _state(preview: Preview, passage: str, unticked: bool) -> str:
    numbers = " ".join(f"[{source.number}]" for source in preview.sources if source.quote.passage == passage)
    reason = next((left.reason for left in preview.left_out if left.passage == passage), "")
    if unticked:
        return tr("held back")
    if numbers:
        return tr("sent in part as {numbers}", numbers=numbers) if reason else tr("sent as {numbers}", numbers=numbers)
    if reason:
        return tr("no room")
    return tr("not sent") if preview.strategy in ("rag", "direct") else tr("may be sent later")


def _page() -> QPlainTextEdit:
    return having(QPlainTextEdit(readOnly=True, tabChangesFocus=True), acceptDrops=False)
