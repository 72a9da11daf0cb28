"""The strategies, from a question to a checked answer."""

from contextlib import AbstractContextManager

from explorer.errors import Cancelled
from explorer.llm.protocol import Request
from explorer.llm.tokens import request_tokens
from explorer.messages import Message
from explorer.model.answer import Answer, Preview, Stopped, room_warning
from explorer.query import adaptive
from explorer.query.agent import Agent
from explorer.query.context import FROM_MEMORY
from explorer.query.debate import PLAN_SCHEMA, Debate
from explorer.query.inquiry import OFF_TOPIC, Inquiry

_MORE_TO_COME = Message("This is the first request. Later ones carry the passages that are found on the way.")
_NO_EVIDENCE = Message("There is no evidence to send, so no request is made and the answer is: not found.")


def answer(inquiry: Inquiry, with_tools: AbstractContextManager[None]) -> Answer:
    """The agent works inside `with_tools`."""
    try:
        match inquiry.strategy:
            case "direct":
                return inquiry.answer_freely(FROM_MEMORY)
            case "rag":
                return inquiry.answer_from(inquiry.material(inquiry.search()))
            case "adaptive":
                return adaptive.answer(inquiry)
            case "agent":
                with with_tools:
                    return Agent(inquiry).answer()
            case "debate":
                return Debate(inquiry).answer()
    except Cancelled as cancelled:
        stopped = Stopped("The answer was stopped.")
        stopped.answer = inquiry.stopped()
        raise stopped from cancelled


def preview(inquiry: Inquiry, with_tools: AbstractContextManager[None]) -> Preview:
    """Built by the code that builds the real request. It makes no request to the LLM."""
    note: str = _MORE_TO_COME
    match inquiry.strategy:
        case "direct":
            context = inquiry.compose(FROM_MEMORY)
            request, note = Request(context.messages), ""
        case "rag":
            context = inquiry.evidence(inquiry.material(inquiry.search()))
            request, note = Request(context.messages), ""
            if not context.sources:
                request, note = Request(()), OFF_TOPIC if inquiry.nearest else _NO_EVIDENCE
        case "adaptive":
            instructions, schema = adaptive.routing(inquiry)
            context = inquiry.compose(instructions)
            request = Request(context.messages, schema=schema)
        case "agent":
            with with_tools:
                agent = Agent(inquiry)
            context, request = agent.opening(), agent.request()
        case "debate":
            context = Debate(inquiry).plan("for", inquiry)
            request = Request(context.messages, schema=PLAN_SCHEMA)
    connection, provider = inquiry.chat.connection, inquiry.chat.provider
    return Preview(
        inquiry.question,
        inquiry.strategy,
        provider.chat_url,
        connection.destination,
        connection.is_remote,
        tuple(request.messages),
        provider.body(request) if request.messages else {},
        context.sources,
        context.left_out,
        request_tokens(request),
        inquiry.budget,
        tuple(
            filter(
                None,
                [
                    note,
                    inquiry.web.notice if inquiry.web else "",
                    *inquiry.search_warnings,
                    room_warning(context.left_out),
                ],
            )
        ),
        inquiry.found,
    )
