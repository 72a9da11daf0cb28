"""One question and its answer: first as it is being written, then with its sources, doubts and cost."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from explorer.model.answer import UNSUPPORTED, Answer, Citation, Event, OutsideCall, Source, Step, room_warning
from explorer.model.chat import NOTED, MemoryChange, Turn
from explorer.model.graph import Quote, Subgraph
from explorer.text import shortened
from explorer.ui.features.assistant import jobs
from explorer.ui.features.assistant.answer_text import AnswerText
from explorer.ui.features.assistant.approval import ApprovalCard
from explorer.ui.features.assistant.changes import ChangeCard
from explorer.ui.features.assistant.outside import outside_card, outside_place, show_outside
from explorer.ui.features.assistant.trace import TraceView
from explorer.ui.features.assistant.wording import (
    left_out_words,
    status_title,
    strategies,
    usage_words,
    warning_words,
)
from explorer.ui.locale import language, number, tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.cards import place_of, quote_card
from explorer.ui.shell.excerpts import of_quote
from explorer.ui.shell.pinning import Pinnable, offer_pin, pin_button
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import (
    Callout,
    Card,
    Fold,
    Part,
    Text,
    below,
    boxed,
    button,
    column,
    having,
    icon_button,
    link_row,
    popup_menu,
    row,
)

_CITATIONS_SHOWN = 4
_LONGEST_REASONING = 20_000


class TurnView(QWidget):
    """`turn` is set once the answer has been saved."""

    retry_requested = Signal()

    def __init__(self, shell: Shell, question: str) -> None:
        super().__init__()
        self._shell, self.question = shell, question
        self.turn: Turn | None = None
        self.answer: Answer | None = None
        self.approval: ApprovalCard | None = None
        self._changes: QWidget | None = None
        self._thoughts = ""
        self.reasoning = Text(kind="small")
        self.trace = TraceView()
        self.reasoning_fold = Fold(tr("Reasoning"), lambda: self.reasoning)
        self.trace_fold = Fold("", lambda: self.trace)
        self.text, self.progress, self.verdict = AnswerText(), Text(tr("Waiting for the model…"), "muted"), Callout()
        self.text.cited.connect(self._open_citation)
        offer_pin(self, self.pinned)
        parts = self.trace_fold, self.reasoning_fold, self.text, self.progress, self.verdict
        self._layout = column(Callout(question, "notice"), *parts, spacing=6)
        self.setLayout(self._layout)
        for part in (self.trace_fold, self.reasoning_fold, self.text, self.verdict):
            part.hide()
        for folded in (self.reasoning, self.trace):
            folded.setParent(self)
            folded.hide()

    def hear(self, event: Event) -> None:
        if event.kind == "waiting":
            if event.text:
                self.progress.setText(localised(event.text))
        elif event.kind == "reasoning":
            self._think(self._thoughts + event.text)
            self.progress.setText(tr("Thinking…"))
        elif event.step:
            self._add_step(event.step)
            # A debate's searches go on between its speeches, and must not push them about.
            self.trace_fold.set_open(not self.text.words)
            self.progress.setText(tr("Working…"))
        else:
            self.text.stream(self.text.words + event.text if event.kind == "text" else "")
            self.text.setVisible(bool(self.text.words))
            self.progress.setText(tr("Writing…"))

    def ask_leave(self, call: OutsideCall, reply: Callable[[object], None], *, always: bool) -> None:
        def decided(verdict: object) -> None:
            if self.approval:
                self._drop_approval()
                self.progress.setText(tr("Working…"))
                reply(verdict)

        self.approval = ApprovalCard(call, decided, always=always)
        self._layout.addWidget(self.approval)
        self.progress.setText(tr("Waiting for your decision…"))

    def _drop_approval(self) -> None:
        if self.approval:
            self.approval.hide()
            self.approval.deleteLater()
            self.approval = None

    def finish(self, outcome: Turn | Answer) -> None:
        self.turn, answer = (outcome, outcome.answer) if isinstance(outcome, Turn) else (None, outcome)
        self.answer = answer
        self._drop_approval()
        self.progress.hide()
        self._think(answer.reasoning)
        for step in answer.trace[len(self.trace.steps) :]:
            self._add_step(step)
        self.trace_fold.set_open(False)
        resolved = _quotes_by_number(answer) if answer.sources else None
        words = tr("Noted.") if answer.text == NOTED else answer.flagged(localised(UNSUPPORTED))
        self.text.settle(tr("Not found in the documents.") if answer.status == "not_found" else words, resolved)
        self.text.setVisible(bool(answer.text))
        warnings = [localised(warning) for warning in answer.warnings if warning != room_warning(answer.left_out)]
        if not answer.complete:
            why = warnings.pop(0) if warnings else ""
            self.verdict.tell("" if answer.status == "stopped" else why, "error", status_title(answer.status))
            self.verdict.show()
        self._layout.addLayout(column(*self._details(answer, warnings), spacing=6))

    def show_changes(self, changes: Iterable[MemoryChange], undone: Callable[[], object]) -> None:
        """Of the memory's changes, those that this message led to."""
        if self._changes:
            self._changes.hide()
            self._changes.deleteLater()
        cards = [ChangeCard(self._shell, each, undone) for each in changes if self.turn and each.turn == self.turn.id]
        self._changes = _stack(cards) if cards else None
        if self._changes:
            self._layout.insertWidget(self._layout.indexOf(self.verdict) + 1, self._changes)

    def fail(self, reason: str) -> None:
        """Whatever had come stays in sight, but is no answer."""
        self._drop_approval()
        self.progress.hide()
        self.verdict.tell(localised(reason), "error", tr("No answer"))
        self.verdict.show()
        self._layout.addLayout(link_row(tr("Try again"), self.retry_requested.emit))

    def show_in_graph(self, *, quietly: bool = False) -> None:
        def show(answer: Answer, graph: Subgraph) -> None:
            self._shell.show_subgraph(graph, answer.question, quietly=quietly)

        self._with_graph(show)

    def export(self) -> None:
        def export(answer: Answer, graph: Subgraph) -> None:
            text = written_out(answer, with_references=False)
            drew_on = [None if source.outside else source.quote for source in answer.sources]
            offer = partial(self._shell.export_answer, graph, answer.question, text, drew_on)
            if turn := self.turn:
                self._shell.read(lambda workspace: turn.recalled(workspace.chats.read(turn.chat)), offer)

        self._with_graph(export, key="answer_export")

    def pinned(self) -> Pinnable | None:
        """Only a saved answer tells what it drew on."""
        if not ((turn := self.turn) and (answer := turn.answer).text):
            return None
        text, doubts = answer.flagged(localised(UNSUPPORTED)), [warning_words(each, answer) for each in answer.warnings]
        return lambda workspace: workspace.findings.pins(language()).answer(
            answer, turn.recalled(workspace.chats.read(turn.chat)), text, doubts
        )

    def copy(self) -> None:
        if self.answer:
            QApplication.clipboard().setText(written_out(self.answer))

    def _with_graph(self, then: Callable[[Answer, Subgraph], None], key: str = "answer_graph") -> None:
        if self.answer:
            self._shell.run(jobs.graph_behind, self.answer, done=partial(then, self.answer), key=key)

    def _think(self, thoughts: str) -> None:
        self._thoughts = thoughts
        self.reasoning.setText("…" * (len(thoughts) > _LONGEST_REASONING) + thoughts[-_LONGEST_REASONING:].strip())
        self.reasoning_fold.setVisible(bool(thoughts.strip()))

    def _add_step(self, step: Step) -> None:
        self.trace.add(step)
        self.trace_fold.set_title(tr("Steps: {count}", count=len(self.trace.steps)))
        self.trace_fold.show()

    def _details(self, answer: Answer, warnings: list[str]) -> list[Part]:
        parts: list[Part] = []
        if warnings:
            lines = (Text(warning, "small", lines=6) for warning in warnings)
            parts.append(Card(Text(tr("Check before you rely on it"), "error"), *lines))
        first, rest = answer.citations[:_CITATIONS_SHOWN], answer.citations[_CITATIONS_SHOWN:]
        parts += map(self._citation_card, first)
        folds = []
        if rest:
            title = tr("More citations: {count}", count=len(rest))
            folds.append(Fold(title, lambda: _stack(map(self._citation_card, rest))))
        if answer.sources:
            title = tr("Sources sent: {count}", count=len(answer.sources))
            folds.append(Fold(title, lambda: _stack(map(self._source_card, answer.sources))))
        if answer.left_out:
            title = tr("Left out: {count}", count=number(len(answer.left_out)))
            folds.append(Fold(title, lambda: _stack(Text(left_out_words(left), "small") for left in answer.left_out)))
        limits = [
            warning_words(limit, answer) for limit in (room_warning(answer.left_out), *answer.search_warnings) if limit
        ]
        if answer.strategy == "direct" and answer.text:
            limits.append(tr("Answered without the documents."))
        return [*parts, column(*folds, spacing=0), *(Text(limit, "small") for limit in limits), *self._footer(answer)]

    def _footer(self, answer: Answer) -> list[Part]:
        about = [answer.model, strategies()[answer.strategy][0]]
        cost = usage_words(answer.usage) if answer.usage.requests else ""
        self.about = Text("\n".join(filter(None, (" · ".join(about), cost))), "small")
        if not answer.text:
            return [self.about]
        self.good = having(button("", self._mark, "link"), checkable=True)
        self.good.setToolTip(tr("Good answers become reference questions for evaluation."))
        self._show_mark()
        self.more = icon_button("more", tr("More actions"), self._show_menu)
        locate = icon_button("graph", tr("Show in the graph"), self.show_in_graph)
        locate.setEnabled(bool(answer.drew_on))
        self.good.setEnabled(self.turn is not None and answer.complete)
        export = icon_button("export", tr("Export this answer…"), self.export)
        # Of an answer that was cut off unsaved, nothing tells what it drew on.
        export.setEnabled(self.turn is not None and bool(answer.sources))
        self.pin = having(pin_button(self._shell, self.pinned), enabled=self.turn is not None)
        return [self.about, row(self.good, None, self.pin, locate, export, self.more, spacing=0)]

    def _show_menu(self) -> None:
        menu = popup_menu(self)
        menu.addAction(tr("Copy with the citations"), self.copy)
        menu.addAction(tr("Ask again"), self.retry_requested.emit)
        menu.popup(below(self.more))

    def _mark(self) -> None:
        if turn := self.turn:
            good = not turn.good
            self._show_mark()
            self._shell.read(lambda workspace: workspace.chats.mark_good(turn.chat, turn.id, good), self._marked)

    def _marked(self, turn: Turn) -> None:
        if isValid(self):
            self.turn = turn
            self._show_mark()

    def _show_mark(self) -> None:
        good = bool(self.turn and self.turn.good)
        self.good.setChecked(good)
        self.good.setText(f"★ {tr('Marked as good')}" if good else f"☆ {tr('Mark as good')}")

    def _citation_card(self, citation: Citation) -> Card:
        if citation.outside:
            return outside_card(self._shell, self._source(citation.number), citation.quote)
        return self._numbered(citation.number, quote_of(citation))

    def _source_card(self, source: Source) -> Card:
        if source.outside:
            return outside_card(self._shell, source, source.quote.text)
        return self._numbered(source.number, source.quote)

    def _source(self, place: int) -> Source:
        return next(source for source in (self.answer.sources if self.answer else ()) if source.number == place)

    def _numbered(self, place: int, quote: Quote) -> Card:
        excerpt = of_quote(quote)
        return quote_card(self._shell, excerpt._replace(text=f"[{place}] {' '.join(excerpt.text.split())}"), lines=3)

    def _open_citation(self, place: int) -> None:
        for citation in self.answer.citations if self.answer else ():
            if citation.number == place and citation.outside:
                show_outside(self._shell, self._source(place))
                return
            if citation.number == place:
                self._shell.show_quote(quote_of(citation))


def quote_of(citation: Citation) -> Quote:
    return Quote(citation.document, citation.page, citation.start, citation.end, citation.quote, citation.passage)


def _quotes_by_number(answer: Answer) -> dict[int, str]:
    """One source may be cited for several of its sentences."""
    lines: dict[int, list[str]] = {}
    for citation in answer.citations:
        where = outside_place(citation.outside) if citation.outside else place_of(quote_of(citation))
        lines.setdefault(citation.number, [where]).append(f"“{shortened(citation.quote, 600)}”")
    return {number: "\n".join(dict.fromkeys(each)) for number, each in lines.items()}


def written_out(answer: Answer, *, with_references: bool = True) -> str:
    """For use elsewhere, so it carries its references and every reason to doubt it. Outside ones always stay."""
    references = (
        f"[{citation.number}] {place_of(quote_of(citation), whole_path=True)}: “{' '.join(citation.quote.split())}”"
        for citation in answer.citations
        if with_references or citation.outside
    )
    doubts = (f"⚠ {warning_words(warning, answer)}" for warning in answer.warnings)
    return "\n\n".join(filter(None, (answer.flagged(localised(UNSUPPORTED)), "\n".join(doubts), "\n".join(references))))


def _stack(parts: Iterable[QWidget]) -> QWidget:
    return boxed(column(*parts, 4))
