"""One way to talk to any provider: streamed, stoppable, retried within bounds and counted."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import TypeVar

from explorer.errors import InputError
from explorer.llm.connections import Connection
from explorer.llm.failures import explained, timed_out
from explorer.llm.gigachat import GigaChat
from explorer.llm.line import HEARTBEAT, Line, listen
from explorer.llm.ollama import Ollama
from explorer.llm.openai import OpenAICompatible
from explorer.llm.protocol import Delta, Finish, Json, Provider, Request, ServiceError
from explorer.llm.thinking import ThinkingSplitter
from explorer.llm.tokens import count_tokens, request_tokens
from explorer.messages import Message, sentences
from explorer.model.answer import Event, OnEvent, ToolCall, Usage, ignore
from explorer.text import well_formed

T = TypeVar("T")
FIRST_PAUSE, LONGEST_PAUSE = 0.5, 60.0
_LONGEST_TOKEN, _LONGEST_REASONING, _TIMEOUTS_IN_A_REPLY = 16, 1_000_000, 12
_PROVIDERS: dict[str, Callable[[Connection], Provider]] = {
    "ollama": Ollama,
    "openai": OpenAICompatible,
    "gigachat": GigaChat,
}


@dataclass(frozen=True, slots=True)
class Reply:
    """Unless it is complete, `fault` says what is wrong with it."""

    text: str
    finish: Finish = "complete"
    fault: str = ""
    reasoning: str = ""
    calls: tuple[ToolCall, ...] = ()
    usage: Usage = field(default_factory=Usage)
    warnings: tuple[str, ...] = ()
    echo: Json | None = None


class Chat:
    """A reply is cut off once its text is over `longest_text` characters, however long the model has reasoned."""

    def __init__(self, connection: Connection, longest_text: int | None = None) -> None:
        if not connection.model.strip():
            raise InputError("No model is chosen. Give the name of one that the server has.")
        self.connection = connection
        self.provider = provider_for(connection)
        self._longest_text = longest_text or _LONGEST_TOKEN * connection.reply_tokens

    def complete(self, request: Request, on_event: OnEvent = ignore) -> Reply:
        """A failure before the reply begins is raised; one after that gives an interrupted reply."""
        return with_retries(self.connection, lambda: self._attempt(request, on_event), on_event)

    def _attempt(self, request: Request, on_event: OnEvent) -> Reply:
        said = ThinkingSplitter()
        calls: tuple[ToolCall, ...] = ()
        warnings: dict[str, None] = {}
        finish, usage, echo = None, None, None
        broke: str = Message("The stream ended early.")
        try:
            with closing(listen(lambda line: self._deltas(request, line))) as deltas:
                for delta in _bounded(deltas, self.connection, self._longest_text):
                    if delta is None:
                        on_event(Event("waiting"))
                        continue
                    for event in (*said.add_reasoning(delta.reasoning), *said.add_text(delta.text)):
                        on_event(event)
                    calls, finish, usage = calls + delta.calls, delta.finish or finish, delta.usage or usage
                    warnings[delta.warning], echo = None, delta.echo or echo
        except ServiceError as error:
            if not (said.text or said.reasoning):
                raise
            finish, broke = "interrupted", str(error)
        for event in said.finish():
            on_event(event)
        if finish is None and not (said.text or said.reasoning):
            raise ServiceError(
                Message("The server at {address} ended its reply early.", address=self.connection.address),
                transient=True,
            )
        text = said.text.strip()
        finish = "empty" if finish == "complete" and not (text or calls) else finish or "interrupted"
        usage = usage or Usage(request_tokens(request), count_tokens(said.reasoning + text), 1, estimated=True)
        reply = Reply(text, finish, "", said.reasoning.strip(), calls, usage, tuple(filter(None, warnings)), echo)
        return replace(reply, fault=self._fault(reply, broke))

    def _deltas(self, request: Request, line: Line) -> Iterator[Delta]:
        with explained(self.connection):
            for delta in self.provider.stream(request, line):
                yield replace(delta, text=well_formed(delta.text), reasoning=well_formed(delta.reasoning))

    def _fault(self, reply: Reply, broke: str) -> str:
        count = self.connection.reply_tokens
        match reply.finish:
            case "cut_off" if not (reply.text or reply.calls):  # Some servers keep the reasoning to themselves.
                return Message(
                    "The reply was cut off: reasoning used up the output length of {count} tokens. "
                    "Raise it, or switch thinking off.",
                    count=count,
                )
            case "cut_off":
                return Message(
                    "The reply was cut off at the output length of {count} tokens and is incomplete.", count=count
                )
            case "refused":
                return Message("The model or its content filter refused to answer.")
            case "empty":
                return Message("The model gave an empty reply.")
            case "interrupted":
                return sentences(Message("The reply broke off and is incomplete."), broke)
        return ""


def _bounded(deltas: Iterable[Delta | None], connection: Connection, longest_text: int) -> Iterator[Delta | None]:
    """A server may ignore the output length, or keep the line alive and say nothing."""
    began = last_word = time.monotonic()
    text = reasoning = 0
    for delta in deltas:
        yield delta
        now = time.monotonic()
        if delta and (delta.text or delta.reasoning):
            last_word, text, reasoning = now, text + len(delta.text), reasoning + len(delta.reasoning)
        if text > longest_text or reasoning > _LONGEST_REASONING:
            yield Delta(finish="cut_off")
            return
        if now - last_word > connection.timeout or now - began > _TIMEOUTS_IN_A_REPLY * connection.timeout:
            raise timed_out(connection)


def provider_for(connection: Connection) -> Provider:
    return _PROVIDERS[connection.provider](connection)


def with_retries(connection: Connection, attempt: Callable[[], T], on_event: OnEvent = ignore) -> T:
    for tried in range(connection.retries):
        try:
            return attempt()
        except ServiceError as error:
            if not error.transient or error.retry_after > LONGEST_PAUSE:
                raise
            resume = time.monotonic() + (error.retry_after or min(LONGEST_PAUSE, FIRST_PAUSE * 2**tried))
            while (left := resume - time.monotonic()) > 0:
                on_event(Event("waiting", sentences(error, Message("Trying again."))))
                time.sleep(min(left, HEARTBEAT))
    return attempt()
