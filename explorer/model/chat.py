"""Saved conversations, and what is remembered about the user."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from explorer.model.answer import Answer
from explorer.model.graph import Quote

MemoryKind = Literal["buffer", "summary", "buffer-summary", "vector", "graph", "episodic", "reflective"]
ChangeKind = Literal["kept", "replaced", "joined", "retired"]

DEFAULT_MEMORY: MemoryKind = "buffer-summary"
NOTE_KINDS = ("wish", "background", "task")
NOTED = "Noted."


@dataclass(frozen=True, slots=True)
class ChatInfo:
    """`title` is the start of the first question. `updated` is an ISO time in UTC."""

    name: str
    title: str = ""
    memory: MemoryKind = DEFAULT_MEMORY
    turns: int = 0
    updated: str = ""


@dataclass(frozen=True, slots=True)
class Turn:
    """A question and its answer. `context` holds the words that earlier turns added to its search.

    `withheld` are the ids of the earlier turns that were kept from the model when it was asked.
    """

    id: str
    chat: str
    time: str
    answer: Answer
    context: str = ""
    good: bool = False
    withheld: tuple[str, ...] = ()

    @property
    def question(self) -> str:
        return self.answer.question

    def recalled(self, chat: Sequence["Turn"]) -> list[Quote]:
        """The sources of the earlier turns that were not kept from the model, which it may have repeated."""
        earlier = takewhile(lambda turn: turn.id != self.id, chat)
        return [quote for turn in earlier if turn.id not in self.withheld for quote in turn.answer.drew_on]


@dataclass(frozen=True, slots=True)
class Said:
    """The user's own words behind a fact."""

    chat: str
    turn: str
    quote: str


@dataclass(frozen=True, slots=True)
class UserFact:
    """An edge from the user to `value`, a node of `type`. A trait is `lasting`; an event or a plan is not.

    A note has a whole sentence of the user's as its `value`.
    """

    id: str
    relation: str
    value: str
    type: str = "concept"
    negated: bool = False
    lasting: bool = True
    weight: float = 1.0
    said: tuple[Said, ...] = ()

    @property
    def is_note(self) -> bool:
        return self.relation in NOTE_KINDS


@dataclass(frozen=True, slots=True)
class MemoryChange:
    """The reflective memory put `after` in the place of `before`, upon the message with the id `turn`, if any.

    `because` is the later memory for which one was retired. `time` is in UTC.
    """

    id: str
    time: str
    action: ChangeKind
    before: tuple[UserFact, ...] = ()
    after: tuple[UserFact, ...] = ()
    because: UserFact | None = None
    turn: str = ""
    undone: bool = False
    order: int = 0
