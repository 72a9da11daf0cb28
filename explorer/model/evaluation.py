"""Questions with known answers, and how each set-up did on them."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from explorer.messages import StoredMessage
from explorer.model.answer import Answer, Strategy, Usage
from explorer.model.evidence import Passage
from explorer.model.search import Mode

Label = Literal["file", "marked good", "model-labelled"]
Verdict = Literal["correct", "incorrect", "unparsed"]


@dataclass(frozen=True, slots=True)
class Question:
    """Any one of `answers` is right, and all of `documents` are needed. `hops` and `line` are 0 if unknown."""

    question: str
    answers: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()
    label: Label = "file"
    hops: int = 0
    line: int = 0


@dataclass(frozen=True, slots=True)
class QuestionSet:
    """`problems` name what was left out, such as a malformed row. `usage` is what generating the questions cost."""

    name: StoredMessage
    questions: tuple[Question, ...]
    problems: tuple[StoredMessage, ...] = ()
    usage: Usage = field(default_factory=Usage)


@dataclass(frozen=True, slots=True)
class ModelUsed:
    """Not the connection itself: a workspace from elsewhere must not choose where a key or a passage is sent."""

    model: str
    fingerprint: str


@dataclass(frozen=True, slots=True)
class Run:
    """`done` of `total` steps have a result. `started` is an ISO time in UTC.

    `sent` counts the steps that each trace receiver has taken, and `unsent` says why one lacks the rest.
    """

    id: str
    name: StoredMessage
    started: str
    questions: int
    modes: tuple[Mode, ...]
    strategies: tuple[Strategy, ...] = ()
    llm: ModelUsed | None = None
    judge: ModelUsed | None = None
    revision: int = 0
    done: int = 0
    total: int = 0
    warnings: tuple[StoredMessage, ...] = ()
    sent: dict[str, int] = field(default_factory=dict, hash=False)
    unsent: tuple[StoredMessage, ...] = ()

    @property
    def finished(self) -> bool:
        return self.done >= self.total


@dataclass(frozen=True, slots=True)
class Outcome:
    """One question, numbered from 1, under one `setup`: a search mode or a strategy.

    `passages` are the ids that a search found, and `missed` the needed files that it did not rank high enough.
    With an `error`, the step is tried again when the run is resumed.
    """

    number: int
    setup: str
    scores: dict[str, float] = field(default_factory=dict)
    milliseconds: float = 0.0
    failed: bool = False
    passages: tuple[str, ...] = ()
    missed: tuple[str, ...] = ()
    answer: Answer | None = None
    verdict: Verdict | None = None
    judge_reasoning: StoredMessage = ""
    judge_usage: Usage = field(default_factory=Usage)
    error: StoredMessage = ""


class Estimate(NamedTuple):
    """A mean over `questions`, with its 95% confidence interval."""

    value: float
    low: float
    high: float
    questions: int


@dataclass(frozen=True, slots=True)
class Result:
    """A line of the table. `gains` are differences from the `direct` strategy on the same questions."""

    setup: str
    questions: int
    scores: dict[str, Estimate]
    median_ms: float
    p95_ms: float
    gains: dict[str, Estimate] = field(default_factory=dict)
    usage: Usage = field(default_factory=Usage)
    judge_usage: Usage = field(default_factory=Usage)
    unparsed: int = 0
    errors: int = 0


class Failure(NamedTuple):
    number: int
    setup: str
    question: str
    reason: Literal["missed", "incorrect", "unparsed", "mismatch", "error"]


@dataclass(frozen=True, slots=True)
class Scorecard:
    run: Run
    retrieval: tuple[Result, ...]
    answers: tuple[Result, ...]
    failures: tuple[Failure, ...]
    problems: tuple[str, ...] = ()
    model_labelled: int = 0


@dataclass(frozen=True, slots=True)
class Case:
    """An outcome opened for reading. `passages` are those that the search found and the workspace still has."""

    question: Question
    outcome: Outcome
    passages: tuple[Passage, ...] = ()
