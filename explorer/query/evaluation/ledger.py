"""Runs, their questions and their outcomes as records."""

from collections.abc import Sequence

from pydantic import TypeAdapter

from explorer.errors import InputError
from explorer.model.evaluation import Outcome, QuestionSet, Run
from explorer.store.protocol import Record, RecordStore

_RUN, _QUESTIONS, _OUTCOME = "evaluation", "evaluation-questions", "evaluation-outcome"
_runs, _sets, _outcomes = TypeAdapter(Run), TypeAdapter(QuestionSet), TypeAdapter(Outcome)


class Ledger:
    def __init__(self, records: RecordStore) -> None:
        self._records = records

    def runs(self) -> list[Run]:
        runs = (_runs.validate_python(record.value) for record in self._records.find(_RUN))
        return sorted(runs, key=lambda run: run.started, reverse=True)

    def run(self, run_id: str) -> Run:
        if (stored := self._records.get(_RUN, run_id)) is None:
            raise InputError("There is no evaluation run {run_id}.", run_id=run_id)
        return _runs.validate_python(stored)

    def questions(self, run: Run) -> QuestionSet:
        return _sets.validate_python(self._records.get(_QUESTIONS, run.id))

    def outcomes(self, run: Run) -> list[Outcome]:
        return [_outcomes.validate_python(record.value) for record in self._records.find(f"{_OUTCOME}:{run.id}")]

    def outcomes_of(self, run: Run, number: int) -> list[Outcome]:
        keys = [_key(number, setup) for setup in (*run.modes, *run.strategies)]
        stored = self._records.get_many(f"{_OUTCOME}:{run.id}", keys)
        return [_outcomes.validate_python(stored[key]) for key in keys if key in stored]

    def begin(self, run: Run, questions: QuestionSet) -> None:
        self._records.put([_header(run), Record(_QUESTIONS, run.id, _sets.dump_python(questions, mode="json"))])

    def save(self, run: Run, outcomes: Sequence[Outcome]) -> None:
        """Raises if the run has been deleted meanwhile."""
        self.run(run.id)
        kind = f"{_OUTCOME}:{run.id}"
        rows = [Record(kind, _key(o.number, o.setup), _outcomes.dump_python(o, mode="json")) for o in outcomes]
        self._records.put([_header(run), *rows])

    def delete(self, run: Run) -> None:
        kind = f"{_OUTCOME}:{run.id}"
        self._records.delete(_RUN, [run.id])
        self._records.delete(kind, [record.key for record in self._records.find(kind)])
        self._records.delete(_QUESTIONS, [run.id])


def _header(run: Run) -> Record:
    return Record(_RUN, run.id, _runs.dump_python(run, mode="json"))


def _key(number: int, setup: str) -> str:
    return f"{number:07} {setup}"
