"""One question on its way to an answer: its settings, its requests so far, and what they cost."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from explorer.errors import InputError
from explorer.llm.chat import Chat, Reply
from explorer.llm.protocol import Json, Request, TooLongError
from explorer.llm.tokens import request_tokens
from explorer.messages import Message
from explorer.model.answer import (
    NOT_FOUND,
    ROUNDS,
    Answer,
    Conversation,
    Event,
    LeftOut,
    OnEvent,
    Status,
    Step,
    Strategy,
    Usage,
    ignore,
    room_warning,
)
from explorer.model.evidence import Passage, place
from explorer.model.graph import Quote, quote_of
from explorer.model.search import SearchResult
from explorer.query.citations import check_citations, without_citations
from explorer.query.context import FROM_SOURCES, NO_ANSWER, Context, compose
from explorer.query.library import Library, Material, is_off_topic, merged, search_material, theme_material
from explorer.query.retrieve.intent import is_vague
from explorer.query.tools import Tool

if TYPE_CHECKING:
    from explorer.query.web import WebSearch

SHRINK, MOST_SHRINKS = 0.6, 4
MOST_NEAREST = 3
OFF_TOPIC = Message(
    "The search judged the question off-topic, so no passage was sent. That estimate can be wrong. "
    "To send the nearest ones, use Send to LLM in the window, --anyway in a command, or anyway=True in Python."
)
_SAYS_NO_ANSWER = re.compile(rf"\W*{NO_ANSWER}\W*", re.IGNORECASE)


def says_no_answer(reply: Reply) -> bool:
    return reply.finish == "complete" and bool(_SAYS_NO_ANSWER.fullmatch(without_citations(reply.text)))


@dataclass
class Inquiry:
    """`found` is the search for the question, once made. `context` is that of the latest request.

    `nearest` are the passages that were held back as off-topic. `tools` are those that the agent has beside its own.
    """

    question: str
    strategy: Strategy
    chat: Chat
    library: Library
    k: int
    conversation: Conversation = field(default_factory=Conversation)
    unticked: Sequence[Passage] = ()
    found: SearchResult | None = None
    anyway: bool = False
    on_event: OnEvent = ignore
    scope: tuple[str, ...] = ()
    rounds: int = ROUNDS
    tools: list[Tool] = field(default_factory=list)
    briefing: Material | None = None
    """What the agent is shown before its first step."""
    web: "WebSearch | None" = None
    usage: Usage = field(default_factory=Usage)
    trace: list[Step] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    search_warnings: list[str] = field(default_factory=list)
    context: Context = field(default_factory=lambda: Context(()))
    nearest: tuple[Quote, ...] = ()

    def __post_init__(self) -> None:
        self.budget = self.chat.connection.prompt_tokens
        self._text = self._shown = self._reasoning = ""
        self._shrinks = 0
        if self.scope:
            self.search_warnings.append(
                Message("Searched only the documents under discussion: {files}.", files=self.scope)
            )

    def search(self, query: str = "") -> SearchResult:
        """With no query, the search for the question itself."""
        if query:
            found = self.library.search(query, self.k)
        else:
            self.found = self.found or self.library.search_here(self.conversation.query or self.question, self.k)
            found = self.library.cleared(self.found)
        self.search_warnings += found.warnings
        return found

    def material(self, found: SearchResult) -> Material:
        """Nothing if the search doubts its own hits, unless the user wants them `anyway`."""
        if not found.relevant and is_vague(found) and not self.scope:
            # Its words lead nowhere in particular, so the model gets the folder's key passages too.
            return merged([search_material(self.library, found), theme_material(self.library)])
        if self.anyway or not is_off_topic(found):
            return search_material(self.library, found)
        self.nearest = self.nearest or tuple(quote_of(hit.passage) for hit in found.hits[:MOST_NEAREST])
        return Material()

    def compose(self, instructions: str, material: Material | None = None) -> Context:
        context = compose(instructions, self.question, self.conversation, self.budget, material)
        unticked = (LeftOut(place(each.document, each.page), "unticked", each.id) for each in self.unticked)
        return replace(context, left_out=(*unticked, *context.left_out)) if material else context

    def step(self, step: Step) -> None:
        self.trace.append(step)
        self.on_event(Event("step", f"{step.action} {step.detail}".strip(), step))

    def send(self, request: Request, *, aloud: bool = True) -> Reply:
        """Only the text of a request made `aloud` is passed on as the answer's."""
        self.unsay()
        reply = self.chat.complete(request, self.hear if aloud else lambda _: self.on_event(Event("waiting")))
        self.usage += reply.usage
        self.warnings += reply.warnings
        return reply

    def send_fitted(self, make: Callable[[], Context], schema: Json | None = None) -> Reply:
        """If the server finds the context too long, have a shorter one made."""
        self.context = make()
        while True:
            request = Request(self.context.messages, schema=schema)
            try:
                return self.send(request, aloud=schema is None)
            except TooLongError as error:
                self.shrink(request, error)
                try:
                    self.context = make()
                except InputError:
                    raise error from None

    def shrink(self, request: Request, error: TooLongError) -> None:
        """Our count of tokens is an estimate, and the server's window may be smaller than the connection says."""
        self._shrinks += 1
        if self._shrinks > MOST_SHRINKS:
            raise error
        self.budget = int(min(self.budget, request_tokens(request)) * SHRINK)
        self.warnings.append(Message("The server found the request too long, so a shorter one was sent."))

    def answer_from(self, material: Material) -> Answer:
        self.context = self.evidence(material)
        if not self.context.sources:
            self.warnings += [OFF_TOPIC] if self.nearest else []
            return replace(self.not_found(), nearest=self.nearest)
        return self.checked(self.send_fitted(lambda: self.evidence(material)), " ".join(material.notes))

    def evidence(self, material: Material) -> Context:
        context = self.compose(FROM_SOURCES, material)
        if not context.sources and any(left.reason == "no room" and left.passage for left in context.left_out):
            raise InputError("No passage fits the model's window. Raise the context length, or use a larger model.")
        return context

    def answer_freely(self, instructions: str) -> Answer:
        reply = self.send_fitted(lambda: self.compose(instructions))
        return self.end(reply.text, reply.finish, reply.fault)

    def checked(self, reply: Reply, also_known: str = "") -> Answer:
        if says_no_answer(reply):
            return self.not_found()
        told = [self.question, self.conversation.note, also_known]
        told += [message.content for message in self.conversation.history if message.role == "user"]
        citations, doubts, unsupported = check_citations(reply.text, self.context.sources, "\n".join(told))
        if reply.text and reply.finish != "refused":
            self.warnings += doubts
        return replace(self.end(reply.text, reply.finish, reply.fault), citations=citations, unsupported=unsupported)

    def stopped(self) -> Answer:
        self.on_event = ignore
        fault = Message("The answer was stopped and is incomplete.")
        answer = self.end(self._shown, "stopped", fault)
        return replace(answer, citations=check_citations(answer.text, answer.sources).citations)

    def unsay(self) -> None:
        shown, self._text, self._shown = self._shown, "", ""
        if shown:
            self.on_event(Event("reset"))

    def hear(self, event: Event) -> None:
        if event.kind == "reset":
            self.unsay()
        elif event.kind == "text":
            self._text += event.text
            opening = self._text.lstrip()
            # Neither the sign for "no answer" nor a tool call written as JSON is for the reader.
            calling = self.strategy == "agent" and opening.startswith(("{", "`", "<tool"))
            self.show(self._shown if calling or NO_ANSWER.startswith(opening.rstrip(". \n")) else self._text)
        else:
            self._reasoning += event.text if event.kind == "reasoning" else ""
            self.on_event(event)

    def show(self, text: str) -> None:
        if not text.startswith(self._shown.rstrip()):
            self.unsay()
        piece, self._shown = text[len(self._shown) :], text
        self.on_event(Event("text", piece) if piece else Event("waiting"))

    def not_found(self) -> Answer:
        return self.end(NOT_FOUND, "not_found")

    def end(self, text: str, status: Status, fault: str = "") -> Answer:
        if text != self._shown.rstrip():
            self.show(text)
        return Answer(
            self.question,
            text,
            status,
            warnings=tuple(dict.fromkeys(filter(None, [fault, *self.warnings, room_warning(self.context.left_out)]))),
            reasoning=self._reasoning.strip(),
            sources=self.context.sources,
            left_out=self.context.left_out,
            trace=tuple(self.trace),
            usage=self.usage,
            strategy=self.strategy,
            model=self.chat.connection.model,
            search_warnings=tuple(dict.fromkeys(self.search_warnings)),
            scope=self.scope,
        )
