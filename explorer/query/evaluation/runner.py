"""Does the steps of a run that have no result yet. Whatever stops it, no finished step is lost or repeated."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from explorer.errors import InputError, ModelError
from explorer.llm.chat import Chat
from explorer.messages import Message
from explorer.model.answer import Answer, OnEvent, Strategy
from explorer.model.evaluation import Outcome, Question, Run
from explorer.model.search import Mode, SearchResult
from explorer.progress import Progress, Report
from explorer.query.evaluation import metrics
from explorer.query.evaluation.judge import judged
from explorer.query.evaluation.ledger import Ledger

_SEARCHES_A_SAVE, _MOST_ERRORS_RUNNING = 50, 3


@dataclass(frozen=True, slots=True)
class Subject:
    """What is being evaluated."""

    search: Callable[[str, Mode, int], SearchResult]
    ask: Callable[[str, Strategy, OnEvent], Answer]
    judge: Chat | None


def count_steps(questions: Sequence[Question], modes: Sequence[Mode], strategies: Sequence[Strategy]) -> int:
    return len(modes) * sum(bool(q.documents) for q in questions) + len(strategies) * len(questions)


class Runner:
    def __init__(self, ledger: Ledger, run: Run, subject: Subject, report: Report) -> None:
        self._ledger, self._run, self._subject, self._report = ledger, run, subject, report
        self._questions = list(enumerate(ledger.questions(run).questions, 1))
        self._outcomes = {(outcome.number, outcome.setup): outcome for outcome in ledger.outcomes(run)}
        self._unsaved: list[Outcome] = []
        self._done = sum(not outcome.error for outcome in self._outcomes.values())
        self._warnings = dict.fromkeys(run.warnings)

    def finish(self) -> None:
        try:
            for mode in self._run.modes:
                self._search_all(mode)
            self._answer_all()
        finally:
            self._save()

    def _search_all(self, mode: Mode) -> None:
        due = [(n, q) for n, q in self._questions if q.documents and (n, mode) not in self._outcomes]
        if due:
            # Loading a model or an index is not part of a question's time.
            self._tell(f"Searching: {mode}")
            self._subject.search("warm up", mode, 1)
        for number, question in due:
            self._tell(f"Searching: {mode}")
            found = self._subject.search(question.question, mode, metrics.PASSAGES_SEARCHED)
            if found.hits:
                self._warnings |= dict.fromkeys(found.warnings)
            ranks = metrics.file_ranks(question.documents, ((hit.passage.document, *hit.copies) for hit in found.hits))
            missed = tuple(name for name, rank in ranks.items() if rank > max(metrics.PASS_MARK, len(ranks)))
            scores, ids = metrics.retrieval_scores(list(ranks.values())), tuple(hit.passage.id for hit in found.hits)
            self._keep(Outcome(number, mode, scores, found.elapsed_ms, bool(missed), ids, missed))
            if len(self._unsaved) == _SEARCHES_A_SAVE:
                self._save()

    def _answer_all(self) -> None:
        """Question by question, so that a stopped run compares the strategies on the same ones."""
        steps = [(n, question, strategy) for n, question in self._questions for strategy in self._run.strategies]
        fresh = [step for step in steps if (step[0], step[2]) not in self._outcomes]
        # Steps that failed before come last: if they fail for good, they must not block the rest.
        again = [step for step in steps if (old := self._outcomes.get((step[0], step[2]))) and old.error]
        errors = 0
        for number, question, strategy in fresh + again:
            outcome = self._outcomes.get((number, strategy)) or Outcome(number, strategy)
            try:
                if outcome.answer is None:
                    outcome = self._answered(number, question, strategy)
                    self._keep(replace(outcome, error=Message("The judge has not seen this answer yet.")))
                outcome, errors = self._judged(replace(outcome, error=""), question), 0
            except (ModelError, InputError) as error:
                outcome, errors = replace(outcome, error=str(error)), errors + 1
            self._keep(outcome)
            self._save()
            if errors == _MOST_ERRORS_RUNNING:
                raise ModelError(
                    "{error} Run {id} is saved as far as it came, and can be resumed.",
                    error=outcome.error,
                    id=self._run.id,
                )

    def _answered(self, number: int, question: Question, strategy: Strategy) -> Outcome:
        self._tell(label := f"Answering: {strategy}")
        started = time.perf_counter()
        answer = self._subject.ask(question.question, strategy, lambda _: self._tell(label))
        if answer.status == "interrupted":
            raise ModelError(answer.warnings[0])
        scores, milliseconds = metrics.answer_scores(answer, question), (time.perf_counter() - started) * 1000
        return Outcome(number, strategy, scores, milliseconds, scores.get("contains") == 0, answer=answer)

    def _judged(self, outcome: Outcome, question: Question) -> Outcome:
        if not (self._subject.judge and question.answers and outcome.answer):
            return outcome
        if not (text := outcome.answer.text):
            outcome = replace(outcome, verdict="incorrect", judge_reasoning=Message("There was no answer to judge."))
        else:
            self._save()
            said = judged(self._subject.judge, question, text, lambda _: self._tell("Judging"))
            outcome = replace(outcome, verdict=said.verdict, judge_reasoning=said.reasoning, judge_usage=said.usage)
        correct = {} if outcome.verdict == "unparsed" else {"correct": float(outcome.verdict == "correct")}
        return replace(outcome, scores=outcome.scores | correct, failed=outcome.verdict != "correct")

    def _keep(self, outcome: Outcome) -> None:
        self._outcomes[outcome.number, outcome.setup] = outcome
        self._unsaved.append(outcome)
        self._done += not outcome.error

    def _save(self) -> None:
        latest = {(outcome.number, outcome.setup): outcome for outcome in self._unsaved}
        self._ledger.save(replace(self._run, done=self._done, warnings=tuple(self._warnings)), list(latest.values()))
        self._unsaved = []

    def _tell(self, detail: str) -> None:
        self._report(Progress("evaluate", self._done, self._run.total, detail))
