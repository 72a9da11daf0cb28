"""A finished evaluation run for trace receivers: a dataset, and an experiment for each mode and strategy."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Any

from explorer.batches import batches
from explorer.errors import Cancelled, ExplorerError
from explorer.gate import Clearance, Gate
from explorer.messages import Message
from explorer.model.evaluation import Outcome, Question, Run
from explorer.model.graph import quote_of
from explorer.progress import Progress, Report
from explorer.query.evaluation.ledger import Ledger
from explorer.query.evaluation.metrics import CUTOFFS
from explorer.services import Services
from explorer.services.traces import INPUT, OUTPUT, Item, Receiver, Span, Trace, as_json
from explorer.store.protocol import Store
from explorer.text import stable_id
from explorer.workspace.tracing import DETAIL, describe_answer, listed, usage_of

Recorded = Mapping[tuple[str, str], Trace]
"""By question and strategy."""

_EXPERIMENT = "langfuse.experiment."
_BARE_AT_ONCE, _WITH_TEXT_AT_ONCE = 100, 5
_LONGEST_NAP = 0.25


def awaiting(run: Run) -> list[Receiver]:
    """The receivers that are on and do not have all of a finished run."""
    return [each for each in Services().on(Receiver) if run.finished and _gone(run, each) < run.total]


def send_run(store: Store, run: Run, recorded: Recorded, report: Report) -> Run:
    """What a receiver does not take is left for the next time, and `unsent` says why."""
    sending, faults = _Sending(store, run, recorded, report), []
    try:
        receivers = awaiting(run)
    except ExplorerError as error:
        return sending.note(unsent=(str(error),))
    for receiver in receivers:
        try:
            sending.to(receiver)
        except Cancelled:
            raise
        except ExplorerError as error:
            faults.append(Message("The run was not sent to {name}. {cause}", name=receiver.name, cause=error))
    return sending.note(unsent=tuple(faults)) if receivers else run


def _gone(run: Run, receiver: Receiver) -> int:
    return run.sent.get(stable_id(receiver.project), 0)


class _Sending:
    def __init__(self, store: Store, run: Run, recorded: Recorded, report: Report) -> None:
        self._run, self._recorded, self._report = run, recorded, report
        self._store, self._ledger = store, Ledger(store.records)

    @cached_property
    def _gate(self) -> Gate:
        return Gate(self._store, Clearance())

    def to(self, receiver: Receiver) -> None:
        def wait(seconds: float) -> None:
            until = time.monotonic() + seconds
            while True:
                self._report(Progress("evaluate", _gone(self._run, receiver), self._run.total, "Sending the run"))
                if (left := until - time.monotonic()) <= 0:
                    break
                time.sleep(min(left, _LONGEST_NAP))
            if receiver not in Services().on(Receiver):
                raise ExplorerError("It was turned off or changed meanwhile.")

        receiver.check_installed()
        name, items = self._run.name, list(self._items(receiver.document_text))
        dataset = receiver.save_dataset(name, items, wait) or stable_id(name)
        outcomes = sorted(self._ledger.outcomes(self._run), key=lambda outcome: (outcome.number, outcome.setup))
        at_once = _WITH_TEXT_AT_ONCE if receiver.document_text else _BARE_AT_ONCE
        for batch in batches(outcomes[_gone(self._run, receiver) :], at_once):
            receiver.send([self._trace(outcome, items[outcome.number - 1], dataset) for outcome in batch], wait)
            self.note(sent=self._run.sent | {stable_id(receiver.project): _gone(self._run, receiver) + len(batch)})

    def note(self, **changes: Any) -> Run:
        self._run = replace(self._run, **changes)
        self._ledger.save(self._run, [])
        return self._run

    def _items(self, with_text: bool) -> Iterator[Item]:
        """An id depends on the question's words, so runs over an edited file are still compared on the same ones."""
        uses = Counter[str]()
        for number, question in enumerate(self._ledger.questions(self._run).questions, 1):
            uses[question.question] += 1
            item_id = stable_id(self._run.name, question.question, uses[question.question], length=32)
            if with_text and not self._may_hold_hidden_text(question):
                yield Item(item_id, question.question, question.answers, question.documents)
            else:  # A model wrote it from a passage, or an earlier answer added words to it.
                yield Item(item_id, question.question if question.label == "file" else f"Question {number}")

    def _may_hold_hidden_text(self, question: Question) -> bool:
        return question.label == "marked good" and bool(self._gate.documents_with_hidden_text)

    def _trace(self, outcome: Outcome, item: Item, dataset: str) -> Trace:
        run, key = self._run, (self._run.id, self._run.started, outcome.number, outcome.setup)
        trace = self._answering(outcome) if outcome.answer else self._searching(outcome)
        root = trace.root = replace(trace.root, id=stable_id(*key))
        root.attributes = root.attributes | {DETAIL + name: value for name, value in outcome.scores.items()}
        root.attributes[INPUT] = item.question
        if item.answers:
            root.text = root.text | {_EXPERIMENT + "item.expected_output": as_json(item.answers)}
        if outcome.answer and outcome.answer.question != item.question:
            trace.drop_text()
        trace.shared = trace.shared | {
            _EXPERIMENT + "id": stable_id(run.id, run.started, outcome.setup),
            _EXPERIMENT + "name": f"{outcome.setup} {run.started[:10]} {run.id}",
            _EXPERIMENT + "dataset.id": dataset,
            _EXPERIMENT + "metadata.setup": outcome.setup,
            _EXPERIMENT + "item.id": item.id,
            _EXPERIMENT + "item.root_observation_id": root.id,
            "langfuse.environment": "experiment",
        }
        return replace(trace, id=stable_id(*key, length=32), scores=outcome.scores, scored=run.started)

    def _searching(self, outcome: Outcome) -> Trace:
        root = Span(f"search {outcome.setup}", "retriever", *self._times(outcome))
        best = outcome.passages[: max(CUTOFFS)]
        cleared = self._gate.passages(best)
        root.text[OUTPUT] = listed(quote_of(cleared[key]) for key in best if key in cleared)
        return Trace(root)

    def _answering(self, outcome: Outcome) -> Trace:
        """Of an answer that an earlier program gave, only the totals are known."""
        given = outcome.answer
        assert given
        if recorded := self._recorded.get((given.question, outcome.setup)):
            children = [replace(span, id=stable_id(span.id, outcome.number)) for span in recorded.children]
            trace = Trace(replace(recorded.root), children, recorded.shared)
        else:
            times = self._times(outcome)
            requests = Span(f"chat {given.model}", "generation", *times, usage_of(given.model, given.usage))
            trace = Trace(Span(f"ask {outcome.setup}", "chain", *times), [requests] if given.usage.requests else [])
            describe_answer(trace.root, given)
        trace.root.text = trace.root.text | {DETAIL + "judge": outcome.judge_reasoning}
        if not self._gate.admits(given.drew_on):
            trace.drop_text()
        return trace

    def _times(self, outcome: Outcome) -> tuple[int, int]:
        start = int(datetime.fromisoformat(self._run.started).timestamp() * 1e6) * 1000
        return start, start + int(outcome.milliseconds * 1e6)
