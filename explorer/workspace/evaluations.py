"""Evaluation runs, which are saved in the workspace."""

import os
import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import get_args

from explorer.errors import InputError, ModelError
from explorer.export.files import write_files
from explorer.llm.chat import Chat
from explorer.llm.connections import Connection, Connections
from explorer.messages import Message, sentences
from explorer.model.answer import Answer, OnEvent, Strategy
from explorer.model.evaluation import Case, ModelUsed, Question, QuestionSet, Run, Scorecard
from explorer.model.search import Mode
from explorer.progress import Report, silent
from explorer.query.citations import without_citations
from explorer.query.evaluation import question_files
from explorer.query.evaluation.generating import generated
from explorer.query.evaluation.ledger import Ledger
from explorer.query.evaluation.metrics import file_key, names_of
from explorer.query.evaluation.runner import Runner, Subject, count_steps
from explorer.query.evaluation.scorecard import scorecard, table
from explorer.services import ServiceFailure, Services
from explorer.services.traces import Receiver, Trace
from explorer.store.protocol import Store
from explorer.text import stable_id
from explorer.workspace.assistant import Assistant
from explorer.workspace.chats import Chats
from explorer.workspace.evaluation_files import read_questions, write_table
from explorer.workspace.experiments import awaiting, send_run
from explorer.workspace.library import Search
from explorer.workspace.targets import refuse_source

AnyPath = str | os.PathLike[str]

DEFAULT_STRATEGIES: tuple[Strategy, ...] = ("direct", "rag")
SELF_JUDGED = Message("The model judges its own answers, and may favour them. Choose another model as the judge.")
_CHANGED = Message("The workspace changed before this run was resumed, so its results mix two states.")
# These change nothing in a reply, so a run may be resumed with other values.
_TRANSPORT = {"name", "base_url", "timeout", "retries", "key_variable", "ca_bundle_file", "auth_url", "relayed_to"}


class Evaluations:
    def __init__(self, store: Store, search: Search, assistant: Assistant, chats: Chats) -> None:
        self._store, self._search, self._assistant, self._chats = store, search, assistant, chats
        self._ledger = Ledger(store.records)

    def read_questions(self, file: AnyPath) -> QuestionSet:
        """From JSON lines, CSV or XLSX. Malformed rows are left out and named in `problems`."""
        return read_questions(Path(file))

    def good_answers(self) -> QuestionSet:
        """The answers marked good, each with the files that it cites. A follow-up carries its context in brackets."""
        questions = tuple(
            Question(
                f"{turn.question} ({turn.context})" if turn.context else turn.question,
                (without_citations(turn.answer.text),),
                tuple(dict.fromkeys(each.document for each in turn.answer.citations if not each.outside)),
                "marked good",
            )
            for turn in self._chats.good()
        )
        if not questions:
            raise InputError("No answer is marked good yet. Mark some in a chat first.")
        return QuestionSet(Message("Answers marked good"), questions)

    def generate(self, count: int, llm: Connection, *, progress: Report = silent) -> QuestionSet:
        """One-hop and two-hop questions that the LLM writes from passages. They are marked as model-labelled."""
        return generated(self._store, Chat(llm), count, progress)

    def check_setups(self, modes: Sequence[Mode], strategies: Sequence[Strategy]) -> None:
        """Refuses what `start` would, so that it can be asked before questions are paid for."""
        for given, known in ((modes, get_args(Mode)), (strategies, get_args(Strategy))):
            if unknown := set(given) - set(known):
                raise InputError(
                    "There is no {unknown}. Choose from: {known}.", unknown=min(unknown), known=list(known)
                )
        if "vector" in modes and not self._store.search.totals().embedded:
            raise ModelError("The workspace has no vectors yet: ingest it with vectors to score that mode.")

    def start(
        self,
        questions: QuestionSet,
        *,
        modes: Sequence[Mode] = (),
        llm: Connection | None = None,
        strategies: Sequence[Strategy] = (),
        judge: Connection | None = None,
    ) -> Run:
        """Save a run for `finish` to carry out. An unfinished run of the same kind is returned in place of a new one.

        By default it has every mode that the workspace allows and, with an `llm`, the `direct` and `rag` strategies.
        """
        self.check_setups(modes, strategies)
        if llm is None and (strategies or judge):
            raise InputError("Answers can be scored only with an LLM to write them.")
        warnings = self._doubts(questions)
        chosen_modes = tuple(mode for mode in get_args(Mode) if mode in (modes or get_args(Mode)))
        if "vector" in chosen_modes and not self._store.search.totals().embedded:
            chosen_modes = tuple(mode for mode in chosen_modes if mode != "vector")
            warnings.append(Message("The workspace has no vectors, so the vector mode is left out."))
        chosen = tuple(each for each in get_args(Strategy) if llm and each in (strategies or DEFAULT_STRATEGIES))
        if llm and judge and _same_model(llm.model, judge.model):
            warnings.append(SELF_JUDGED)
        if not (total := count_steps(questions.questions, chosen_modes, chosen)):
            raise InputError("No question names its documents, so only answers can be scored, and that needs an LLM.")
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        models = _used(llm) if llm else None, _used(judge) if judge else None
        setup = chosen_modes, chosen, *models, self._store.revision()
        for old in self.runs():
            alike = (old.modes, old.strategies, old.llm, old.judge, old.revision) == setup
            if alike and not old.finished and self._ledger.questions(old).questions == questions.questions:
                return old
        run = Run(secrets.token_hex(3), questions.name, now, len(questions.questions), *setup, 0, total, (*warnings,))
        self._ledger.begin(run, questions)
        return run

    def finish(
        self, run_id: str, *, llm: Connection | None = None, judge: Connection | None = None, progress: Report = silent
    ) -> Scorecard:
        """Do what is left of a run. The models must be those it began with; if not given, saved ones are looked for."""
        run = self._ledger.run(run_id)
        if not run.finished:
            writer = _matching(run.llm, [llm] if llm else Connections().all())
            if run.llm and not writer:
                raise InputError(
                    "This run began with {model}. Resume it with that model and the same settings.", model=run.llm.model
                )
            assessor = _matching(run.judge, [judge] if judge else [writer, *Connections().all()])
            if run.judge and not assessor:
                raise InputError(
                    "This run's judge was {model}. Resume it with that judge and the same settings.",
                    model=run.judge.model,
                )

            recorded: dict[tuple[str, str], Trace] = {}

            def ask(question: str, strategy: Strategy, on_event: OnEvent) -> Answer:
                assert writer
                keep = partial(recorded.__setitem__, (question, strategy))
                return self._assistant.ask(question, writer, strategy=strategy, on_event=on_event, keep_trace=keep)

            if run.revision != self._store.revision():
                run = replace(run, warnings=(*run.warnings, _CHANGED))
            subject = Subject(
                lambda question, mode, k: self._search(question, mode=mode, k=k, within=None),
                ask,
                Chat(assessor) if assessor else None,
            )
            Runner(self._ledger, run, subject, progress).finish()
            send_run(self._store, self._ledger.run(run_id), recorded, progress)
        return self.scorecard(run_id)

    def send(self, run_id: str, *, progress: Report = silent) -> list[str]:
        """Give a finished run to the trace receivers that are on and lack it. Returns their names."""
        run = self._ledger.run(run_id)
        if not run.finished:
            raise InputError("Run {id} is not finished. Resume it first.", id=run.id)
        if not Services().on(Receiver):
            raise InputError("No trace receiver is turned on.")
        names = self.awaiting(run)
        if faults := send_run(self._store, run, {}, progress).unsent:
            raise ServiceFailure(sentences(*faults))
        return names

    def awaiting(self, run: Run) -> list[str]:
        """The names of the trace receivers that `send` would give it to."""
        try:
            return [receiver.name for receiver in awaiting(run)]
        except InputError:  # The saved services cannot be read, which `unsent` tells.
            return []

    def runs(self) -> list[Run]:
        """The latest first."""
        return self._ledger.runs()

    def scorecard(self, run_id: str) -> Scorecard:
        """Of the steps done so far."""
        run = self._ledger.run(run_id)
        return scorecard(run, self._ledger.questions(run), self._ledger.outcomes(run))

    def cases(self, run_id: str, number: int) -> list[Case]:
        """One question, numbered from 1, under each mode and strategy that has come to it."""
        run = self._ledger.run(run_id)
        if not (outcomes := self._ledger.outcomes_of(run, number)):
            raise InputError("Run {id} has no result for question {number}.", id=run.id, number=number)
        question = self._ledger.questions(run).questions[number - 1]
        found = self._store.evidence.passages({key for outcome in outcomes for key in outcome.passages})
        return [Case(question, o, tuple(found[key] for key in o.passages if key in found)) for o in outcomes]

    def export(self, run_id: str, out: AnyPath) -> None:
        """Every outcome to a .csv or .xlsx file, or the run's questions to a .jsonl file."""
        run, path = self._ledger.run(run_id), Path(out)
        refuse_source(self._store, path)
        questions = self._ledger.questions(run)
        if path.suffix.lower() == ".jsonl":
            write_files({path: question_files.as_json_lines(questions.questions)})
        else:
            write_table(path, list(table(questions, self._ledger.outcomes(run))))

    def delete(self, run_id: str) -> None:
        self._ledger.delete(self._ledger.run(run_id))

    def _doubts(self, questions: QuestionSet) -> list[str]:
        known = {name for document in self._store.evidence.documents() for name in names_of(document.path)}
        absent = sorted({name for q in questions.questions for name in q.documents if file_key(name) not in known})
        files = Message("{items}, and {count} more", items=absent[:5], count=len(absent) - 5) if absent[5:] else absent
        return [Message("Not in the workspace, so counted as missed: {files}.", files=files)] if absent else []


def _used(connection: Connection) -> ModelUsed:
    Chat(connection)  # It refuses a connection without a model.
    settings = connection.model_dump(exclude=_TRANSPORT, exclude_defaults=True)
    return ModelUsed(connection.model, stable_id(connection.is_remote and connection.host, sorted(settings.items())))


def _matching(used: ModelUsed | None, candidates: Sequence[Connection | None]) -> Connection | None:
    return next((each for each in candidates if each and each.model and _used(each) == used), None)


def _same_model(first: str, second: str) -> bool:
    first, second = (name.lower().rpartition("/")[2].removesuffix(":latest") for name in (first, second))
    return first == second
