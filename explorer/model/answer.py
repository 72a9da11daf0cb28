"""What is said to an LLM and what comes back."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal

from explorer.errors import Cancelled
from explorer.messages import Message, StoredMessage
from explorer.model.graph import Quote
from explorer.model.search import SearchResult

Strategy = Literal["direct", "rag", "adaptive", "agent", "debate"]
Status = Literal["complete", "not_found", "cut_off", "refused", "empty", "interrupted", "stopped"]

UNSUPPORTED = Message("[not in the cited source]")
NOT_FOUND = "Not found in the documents."
ROUNDS, MOST_ROUNDS = 2, 5


@dataclass(frozen=True, slots=True)
class ToolCall:
    """`arguments` is None when the model wrote something other than a JSON object.

    `echo`, here and in a message, holds the server's own fields, which it wants back unchanged.
    """

    name: str
    arguments: dict[str, Any] | None
    id: str = ""
    echo: dict[str, Any] | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class OutsideCall:
    """A call of an MCP server's tool that waits for the user's yes. `description` is in the server's own words."""

    server: str
    tool: str
    arguments: dict[str, Any]
    description: str
    place: str
    remote: bool

    @property
    def text(self) -> str:
        """All that would be sent. A character that cannot be seen is written as its code."""
        written = json.dumps(self.arguments, ensure_ascii=False, indent=2)
        return "".join(each if each.isprintable() or each == "\n" else json.dumps(each)[1:-1] for each in written)


Approve = Callable[[OutsideCall], bool | Literal["always"]]
"""With "always", the tool runs without asking from then on. It may raise `Cancelled` to stop the answer."""


@dataclass(frozen=True, slots=True)
class ChatMessage:
    """An assistant's message may make `calls`; a tool's message gives the result of the call it `answers`."""

    role: Literal["system", "user", "assistant", "tool"]
    content: str
    calls: tuple[ToolCall, ...] = ()
    answers: ToolCall | None = None
    echo: dict[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class Conversation:
    """What came before a question.

    `history` is the earlier turns, oldest first, and `note` whatever a memory wants the model to know.
    `query` is searched for in place of the question, which as a follow-up may not stand alone. `chat` is its name.
    """

    history: tuple[ChatMessage, ...] = ()
    note: str = ""
    query: str = ""
    chat: str = ""


@dataclass(frozen=True, slots=True)
class Usage:
    """Token counts. They are `estimated` when a server reported none."""

    prompt_tokens: int = 0
    completion_tokens: int = 0
    requests: int = 0
    estimated: bool = False

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.prompt_tokens + other.prompt_tokens,
            self.completion_tokens + other.completion_tokens,
            self.requests + other.requests,
            self.estimated or other.estimated,
        )

    def __str__(self) -> str:
        about, plural = "about " if self.estimated else "", "" if self.requests == 1 else "s"
        return f"{about}{self.prompt_tokens} tokens in, {self.completion_tokens} out, {self.requests} request{plural}"


@dataclass(frozen=True, slots=True)
class Outside:
    """Where a source comes from that is no document of the workspace: a web page, or the output of a tool."""

    kind: Literal["web", "tool"]
    title: str
    url: str = ""

    @property
    def document(self) -> str:
        """What stands for a path in its quotes, so that it is marked wherever it is cited."""
        return f"{self.kind}: {self.url or self.title}"


@dataclass(frozen=True, slots=True)
class Source:
    """A passage, or the sentence behind a fact, as the model saw it under `number`.

    `copies` are the other files with the same whole text.
    """

    number: int
    quote: Quote
    heading: str = ""
    copies: tuple[str, ...] = ()
    outside: Outside | None = None


@dataclass(frozen=True, slots=True)
class LeftOut:
    """`passage` is the passage's id, or empty for a fact, a path or a part of the conversation."""

    label: StoredMessage
    reason: Literal["unticked", "no room", "shortened"]
    passage: str = ""


def room_warning(left_out: Sequence[LeftOut]) -> str:
    """Empty if everything fitted."""
    labels = [
        f"{left.label} (in part)" if left.reason == "shortened" else left.label
        for left in left_out
        if left.reason != "unticked"
    ]
    listed = "; ".join(labels[:3])
    if len(labels) > 3:
        listed = Message("{items}, and {count} more", items=listed, count=len(labels) - 3)
    return Message("Left out to fit the model's window: {items}.", items=listed) if labels else ""


@dataclass(frozen=True, slots=True)
class Preview:
    """The first request of a question, before it is sent.

    `body` is the JSON that goes to `url`. With no `messages` there is no evidence, and nothing would be sent.
    Asking with the same `found` and the same passages unticked sends exactly this.
    """

    question: str
    strategy: Strategy
    url: str
    destination: str
    remote: bool
    messages: tuple[ChatMessage, ...] = ()
    body: dict[str, Any] = field(default_factory=dict)
    sources: tuple[Source, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    tokens: int = 0
    budget: int = 0
    warnings: tuple[str, ...] = ()
    found: SearchResult | None = None
    scope: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return "\n\n".join(f"--- {message.role} ---\n{message.content}" for message in self.messages)


@dataclass(frozen=True, slots=True)
class Citation:
    """`quote` is exactly the document's text from `start` to `end`: the part of the source nearest the claim."""

    number: int
    document: str
    page: int | None
    quote: str
    start: int
    end: int
    passage: str
    outside: Outside | None = None


@dataclass(frozen=True, slots=True)
class Step:
    """One line of a trace. `action` is a tool's name, or route, rewrite, search, grade, retry or limit."""

    action: str
    detail: StoredMessage = ""
    observation: StoredMessage = ""
    thought: str = ""


@dataclass(frozen=True, slots=True)
class Event:
    """News of an answer under way.

    `text` and `reasoning` carry the next piece of each. After `reset`, the text so far was not the answer after all:
    clear it. `waiting` comes several times a second while the server is silent, so that Stop works then too.
    """

    kind: Literal["text", "reasoning", "reset", "step", "waiting"]
    text: str = ""
    step: Step | None = None


OnEvent = Callable[[Event], None]
"""Called on the asking thread. It may raise `Cancelled` to stop."""


def ignore(event: Event) -> None:
    """The callback of a caller that waits for the whole answer."""


@dataclass(frozen=True, slots=True)
class Answer:
    """`warnings` are reasons to doubt it; when it is not `complete`, the first says why.

    `search_warnings` tell how the search was limited, as by missing vectors. `nearest` are the best passages of a
    question that the search judged off-topic; the model did not see them. `unsupported` are the spans of `text` with a
    number, date or name that the sources cited there do not have. `scope` holds the documents that the search
    kept to, if it did.
    """

    question: str
    text: str
    status: Status = "complete"
    citations: tuple[Citation, ...] = ()
    warnings: tuple[StoredMessage, ...] = ()
    reasoning: str = ""
    sources: tuple[Source, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    trace: tuple[Step, ...] = ()
    usage: Usage = Usage()
    strategy: Strategy = "rag"
    model: str = ""
    search_warnings: tuple[StoredMessage, ...] = ()
    nearest: tuple[Quote, ...] = ()
    unsupported: tuple[tuple[int, int], ...] = ()
    scope: tuple[str, ...] = ()

    def flagged(self, flag: str = UNSUPPORTED) -> str:
        """The text with a flag after each unsupported span."""
        if not self.unsupported:
            return self.text
        ends = [0, *(end for _, end in self.unsupported), len(self.text)]
        return f" {flag}".join(self.text[start:end] for start, end in pairwise(ends))

    @property
    def drew_on(self) -> list[Quote]:
        """The workspace's own text that the model was given, by which the gate judges the answer."""
        return [source.quote for source in self.sources if not source.outside]

    @property
    def complete(self) -> bool:
        return self.status in ("complete", "not_found")


class Stopped(Cancelled):
    """What asking raises after its callback has cancelled it. `answer` holds what had come by then."""

    answer: Answer
