"""The agent strategy: plan, call a tool, read the result, and so on until there is an answer or no step is left."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from explorer.errors import InputError
from explorer.llm.chat import Reply
from explorer.llm.protocol import Json, NoToolsError, Request, TooLongError, ToolSpec, tool_arguments
from explorer.llm.quoting import DATA_RULE
from explorer.llm.reply_text import json_in
from explorer.llm.tokens import clip, request_tokens
from explorer.messages import Message
from explorer.model.answer import Answer, ChatMessage, Step, ToolCall
from explorer.query.context import ANSWER_RULES, Context, compose
from explorer.query.inquiry import Inquiry
from explorer.query.library import Material, merged
from explorer.query.sources import Rendering, Sources, one_line
from explorer.query.tools import TOOLS, run_call, tool_of

MOST_STEPS = 8
RESULT_SHARE, OPENING_SHARE, BRIEFING_SHARE = 0.45, 0.35, 0.55
SMALLEST_RESULT, LONGEST_THOUGHT = 150, 200

_TASK = (
    "You answer questions about a folder of documents, which you can reach only through tools. "
    "Say in a sentence what you need next, call one tool, read its result, and go on until you can answer. "
    f"You have {MOST_STEPS} calls. Then answer from the numbered sources alone. {ANSWER_RULES}\n{DATA_RULE}"
)
_CALLING_BY_TEXT = (
    'To call a tool, reply with JSON alone: {"thought": "...", "tool": "NAME", "arguments": {...}}\n'
    "To give the final answer, reply with plain text. The tools:"
)
_DROPPED = "This result was dropped to make room. Call the tool again if you need it."


@dataclass(slots=True)
class _Turn:
    """A reply may make several calls. `reply` is its number, and `echo` what its server wants back."""

    thought: str
    call: ToolCall
    result: Rendering
    reply: int
    echo: Json | None


class Agent:
    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._native = inquiry.chat.connection.native_tools
        self._tools = [*(tool_of(function, inquiry.library) for function in TOOLS.values()), *inquiry.tools]
        self._specs = tuple(tool.spec for tool in self._tools)
        self._sources = Sources(ids=True)
        self._turns: list[_Turn] = []
        self._gathered: list[Material] = [inquiry.briefing] if inquiry.briefing else []
        self._briefings: dict[int, Rendering] = {}

    def answer(self) -> Answer:
        inquiry = self._inquiry
        while len(self._turns) < MOST_STEPS and (reply := self._next_reply()):
            thought, calls = _intent(reply)
            if not calls:
                if self._sources.numbered or reply.finish != "complete":
                    notes = " ".join(merged(self._gathered).notes)
                    return inquiry.checked(replace(reply, text=_final_text(reply.text)), notes)
                break
            inquiry.unsay()
            number = len(self._turns)
            for call in calls[: MOST_STEPS - number]:
                self._act(thought, call, number, reply.echo)
                thought = ""
        inquiry.unsay()
        if len(self._turns) >= MOST_STEPS:
            inquiry.step(Step("limit", f"{MOST_STEPS} steps"))
            inquiry.warnings.append(
                Message("The agent used all {count} steps, and answered from what it had by then.", count=MOST_STEPS)
            )
        if not self._sources.numbered:
            # What the model says with no source is no answer from the documents.
            inquiry.warnings.append(Message("The agent gathered no evidence, so the question itself was searched for."))
            found = inquiry.search()
            self._gathered.append(inquiry.material(found))
            inquiry.step(Step("search", found.question))
        return inquiry.answer_from(merged(self._gathered))

    def opening(self) -> Context:
        inquiry = self._inquiry
        listed = [] if self._native else [_CALLING_BY_TEXT, *map(_signature, self._specs)]
        instructions = "\n".join([_TASK, *listed])
        fixed = request_tokens(Request.of(instructions, inquiry.question)) + 8
        budget = fixed + int(max(0, inquiry.budget - fixed) * OPENING_SHARE)
        context = compose(instructions, inquiry.question, inquiry.conversation, min(budget, inquiry.budget))
        if not (briefing := self._briefing()).text:
            return context
        *earlier, last = context.messages
        messages = (*earlier, replace(last, content=f"{briefing.text}\n\n{last.content}"))
        return Context(messages, tuple(self._sources.numbered), (*briefing.left_out, *context.left_out))

    def request(self) -> Request:
        messages = list(self.opening().messages)
        for _, together in groupby(self._turns, lambda turn: turn.reply):
            messages += (_as_native_calls if self._native else _as_text)(list(together))
        return Request(messages, self._specs if self._native else ())

    def _briefing(self) -> Rendering:
        """Made anew only if the server has found a request too long."""
        material, budget = self._inquiry.briefing, self._inquiry.budget
        if material and budget not in self._briefings:
            room = budget - request_tokens(Request(Request.of(_TASK, self._inquiry.question).messages, self._specs))
            self._briefings[budget] = self._sources.render(material, int(room * BRIEFING_SHARE))
        return self._briefings.get(budget, Rendering())

    def _next_reply(self) -> Reply | None:
        """None when the window has no room for another step."""
        inquiry = self._inquiry
        while self._make_room(0 if self._turns else SMALLEST_RESULT, spare_latest=True) >= 0:
            request = self.request()
            left_out = [left for turn in self._turns for left in turn.result.left_out if not self._has(left.passage)]
            inquiry.context = Context(
                tuple(request.messages),
                tuple(self._sources.numbered),
                tuple(dict.fromkeys([*left_out, *self.opening().left_out])),
            )
            try:
                return inquiry.send(request)
            except NoToolsError:
                if not self._native:
                    raise
                self._native = False
                inquiry.step(
                    Step("retry", Message("The model has no native tool calls, so they are asked for as text."))
                )
            except TooLongError as error:
                inquiry.shrink(request, error)
        inquiry.step(Step("limit", Message("the model's window")))
        inquiry.warnings.append(Message("The model's window had no room for more steps of the agent."))
        return None

    def _act(self, thought: str, call: ToolCall, reply: int, echo: Json | None) -> None:
        inquiry = self._inquiry
        same = [turn for turn in self._turns if replace(turn.call, id=call.id) == call and turn.result.text != _DROPPED]
        call = call if call.id else replace(call, id=f"call{len(self._turns):05}")
        turn = _Turn(clip(thought, LONGEST_THOUGHT), call, Rendering(), reply, echo)
        self._turns.append(turn)
        try:
            if same:
                raise InputError("You have made this call already. Try something else, or answer.")
            material = run_call(self._tools, call)
        except InputError as error:
            turn.result.text = f"Error: {one_line(str(error))}"
        else:
            self._gathered.append(material)
            wanted = int(inquiry.budget * RESULT_SHARE)
            room = wanted + min(0, self._make_room(wanted, spare_latest=False))
            visible = {number for earlier in self._turns for number in earlier.result.shown} | self._briefing().shown
            turn.result = self._sources.render(material, room - 10, visible)
            turn.result.text = turn.result.text or "Nothing found."
        action = next((tool.shown_as for tool in self._tools if tool.spec.name == call.name), "") or call.name
        inquiry.step(Step(action, json.dumps(call.arguments, ensure_ascii=False), turn.result.text, thought))

    def _make_room(self, wanted: int, *, spare_latest: bool) -> int:
        """Drop the oldest results until so many tokens are free. Returns the surplus, negative if there is none."""
        droppable = [turn for turn in self._turns[: -1 if spare_latest else None] if turn.result.shown]
        while (surplus := self._inquiry.budget - request_tokens(self.request()) - wanted) < 0 and droppable:
            droppable.pop(0).result = Rendering(_DROPPED)
        return surplus

    def _has(self, passage: str) -> bool:
        return any(source.heading and source.quote.passage == passage for source in self._sources.numbered)


def _as_native_calls(turns: list[_Turn]) -> Iterator[ChatMessage]:
    """Calls that were made together go back together: Gemini signs only the first of them."""
    yield ChatMessage("assistant", turns[0].thought, tuple(turn.call for turn in turns), echo=turns[0].echo)
    yield from (ChatMessage("tool", turn.result.text, answers=turn.call) for turn in turns)


def _as_text(turns: list[_Turn]) -> Iterator[ChatMessage]:
    for turn in turns:
        written = {"thought": turn.thought, "tool": turn.call.name, "arguments": turn.call.arguments or {}}
        yield ChatMessage("assistant", json.dumps(written, ensure_ascii=False))
        yield ChatMessage("user", f"Result of {turn.call.name}:\n{turn.result.text}")


def _intent(reply: Reply) -> tuple[str, tuple[ToolCall, ...]]:
    """The model's thought and calls. Even one with native calls sometimes writes a call as text."""
    if reply.finish != "complete":
        return "", ()
    if reply.calls:
        return reply.text, reply.calls
    written = json_in(reply.text) or {}
    arguments = written.get("arguments", written.get("parameters"))
    name = written.get("tool") or (arguments is not None and written.get("name"))
    if not isinstance(name, str):
        return "", ()
    return str(written.get("thought") or ""), (ToolCall(name, tool_arguments(arguments)),)


def _final_text(text: str) -> str:
    """A model that has been writing JSON may wrap its answer in it too."""
    wrapped = (json_in(text) or {}).get("answer") if text.startswith(("{", "```")) else None
    return wrapped if isinstance(wrapped, str) and wrapped else text


def _signature(tool: ToolSpec) -> str:
    required = tool.parameters["required"]
    names = (name if name in required else f"{name}?" for name in tool.parameters["properties"])
    return f"- {tool.name}({', '.join(names)}): {tool.description}"
