"""An answer's way, recorded for the trace receivers that the user has turned on."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace

from explorer.errors import Cancelled, ExplorerError
from explorer.llm.chat import Chat, Reply
from explorer.llm.protocol import Json, Request
from explorer.messages import Message, sentences
from explorer.model.answer import Answer, ChatMessage, Event, OnEvent, Step, Stopped, Usage, ignore
from explorer.model.graph import Quote
from explorer.query.inquiry import Inquiry
from explorer.query.tools import TOOLS
from explorer.services import Services
from explorer.services.traces import INPUT, OUTPUT, Attributes, Receiver, Role, Span, Trace, as_json
from explorer.settings import installation_id
from explorer.text import stable_id

DETAIL = "langfuse.observation.metadata."
_WHY = "langfuse.observation.status_message"
_SETTINGS = ("temperature", "top_p", "top_k", "max_tokens", "seed")


def traced(
    inquiry: Inquiry, answer: Callable[[], Answer], keep: Callable[[Trace], object] | None, *, hidden_text: bool
) -> Answer:
    """A trace that cannot be sent costs only a warning. With `keep`, the trace is handed to it and not sent."""
    receivers, faults = _receivers()
    if not receivers:
        return _warned(answer(), faults)
    recorder = _Recorder(inquiry)

    def deliver(outcome: Answer | ExplorerError) -> list[str]:
        trace = recorder.finished(outcome)
        if hidden_text:  # It was let out to that model, which may be a local one, and not to a receiver.
            trace.drop_text()
        if keep:
            keep(trace)
            return []
        # One that was turned off or changed while the model wrote has not been agreed to any more.
        receivers, faults = _receivers()
        return faults + [fault for receiver in receivers if (fault := _sent(receiver, trace))]

    try:
        given = answer()
    except Stopped as stopped:
        stopped.answer = _warned(stopped.answer, deliver(stopped.answer))
        raise
    except ExplorerError as error:
        deliver(error)
        raise
    return _warned(given, deliver(given))


def describe_answer(root: Span, given: Answer) -> None:
    root.attributes |= {
        DETAIL + "status": given.status,
        DETAIL + "sources": len(given.sources),
        DETAIL + "citations": len(given.citations),
        DETAIL + "unsupported_claims": len(given.unsupported),
    }
    cited = [{"number": c.number, "document": c.document, "page": c.page, "quote": c.quote} for c in given.citations]
    root.text |= {OUTPUT: given.text, DETAIL + "cited": as_json(cited), _WHY: " ".join(given.warnings)}
    root.fault = "" if given.complete or given.status == "stopped" else given.status


def usage_of(model: str, usage: Usage) -> Attributes:
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": model,
        "gen_ai.usage.input_tokens": usage.prompt_tokens,
        "gen_ai.usage.output_tokens": usage.completion_tokens,
        DETAIL + "tokens_estimated": usage.estimated,
    }


def listed(quotes: Iterable[Quote]) -> str:
    return as_json([{"document": quote.document, "page": quote.page, "text": quote.text} for quote in quotes])


class _Recorder(Chat):
    """It stands in for the inquiry's chat and listens to its steps. A step began when the span before it ended."""

    def __init__(self, inquiry: Inquiry) -> None:
        super().__init__(inquiry.chat.connection)
        self._inquiry, self._on_event = inquiry, inquiry.on_event
        inquiry.chat, inquiry.on_event = self, self._hear
        self._clock = time.time_ns() - time.perf_counter_ns()
        self._began = self._now()
        self._spans: list[Span] = []

    def complete(self, request: Request, on_event: OnEvent = ignore) -> Reply:
        llm = self.connection
        settings = {f"gen_ai.request.{name}": value for name in _SETTINGS if (value := getattr(llm, name)) is not None}
        span = Span(f"chat {llm.model}", "generation", self._now(), 0, settings)
        span.attributes |= usage_of(llm.model, Usage()) | {"gen_ai.provider.name": llm.provider}
        span.text[INPUT] = as_json(list(map(_message, request.messages)))
        self._spans.append(span)
        try:
            reply = super().complete(request, on_event)
        except ExplorerError as error:
            _blame(span, error)
            raise
        finally:
            span.end = self._now()
        span.attributes |= usage_of(llm.model, reply.usage) | {"gen_ai.response.finish_reasons": (reply.finish,)}
        said = _message(ChatMessage("assistant", reply.text, reply.calls))
        span.text |= {OUTPUT: as_json(said), DETAIL + "reasoning": reply.reasoning, _WHY: reply.fault}
        span.fault = "" if reply.finish == "complete" else reply.finish
        return reply

    def finished(self, outcome: Answer | ExplorerError) -> Trace:
        inquiry, now = self._inquiry, self._now()
        role: Role = "chain" if inquiry.strategy in ("direct", "rag") else "agent"
        root = Span(f"ask {inquiry.strategy}", role, self._began, now, {INPUT: inquiry.question})
        if isinstance(outcome, Answer):
            describe_answer(root, outcome)
        else:
            _blame(root, outcome)
        if inquiry.strategy == "rag" and inquiry.found:  # Its one search is not announced as a step.
            search = Span("search", "retriever", self._began, self._spans[0].start if self._spans else now)
            search.text = {INPUT: inquiry.found.question, OUTPUT: listed(s.quote for s in inquiry.context.sources)}
            self._spans.insert(0, search)
        trace = Trace(root, self._spans, {"langfuse.trace.tags": (inquiry.strategy,)})
        if chat := inquiry.conversation.chat:
            trace.shared["session.id"] = stable_id(installation_id(), chat)
        return trace

    def _hear(self, event: Event) -> None:
        if event.step:
            self._spans.append(self._span_of(event.step))
        self._on_event(event)

    def _span_of(self, step: Step) -> Span:
        span = Span(step.action, "span", self._spans[-1].end if self._spans else self._began, self._now())
        span.text = {INPUT: step.detail, OUTPUT: step.observation, DETAIL + "thought": step.thought}
        failed = step.observation.startswith("Error:")
        if step.action in (*TOOLS, *(tool.shown_as or tool.spec.name for tool in self._inquiry.tools)):
            span.role = "retriever" if step.action == "search" else "tool"
            span.attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": step.action}
            span.fault = "failed" if failed else ""
        elif failed:  # The name is the model's invention, so it may come from a document.
            span.name, span.role, span.fault = "unknown tool", "tool", "failed"
        return span

    def _now(self) -> int:
        """Unlike the wall clock, it never goes back."""
        return self._clock + time.perf_counter_ns()


def _blame(span: Span, error: ExplorerError) -> None:
    """A server's complaint may quote the prompt."""
    if not isinstance(error, Cancelled):
        span.fault = span.attributes["error.type"] = type(error).__name__
        span.text[_WHY] = str(error)


def _message(message: ChatMessage) -> Json:
    calls = [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": as_json(call.arguments)}}
        for call in message.calls
    ]
    return {"role": message.role, "content": message.content} | ({"tool_calls": calls} if calls else {})


def _receivers() -> tuple[list[Receiver], list[str]]:
    try:
        return Services().on(Receiver), []
    except ExplorerError as error:
        return [], [str(error)]


def _sent(receiver: Receiver, trace: Trace) -> str:
    """Why not, if it was not."""
    try:
        receiver.check_installed()
        receiver.send([trace])
    except ExplorerError as error:
        return sentences(Message("The trace was not sent to {name}.", name=receiver.name), error)
    return ""


def _warned(given: Answer, warnings: list[str]) -> Answer:
    return replace(given, search_warnings=tuple(dict.fromkeys([*given.search_warnings, *warnings])))
