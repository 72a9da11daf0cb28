"""OpenAI's chat completions, in the dialects of the many servers that copy them."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

import httpx

from explorer.llm.connections import Connection
from explorer.llm.http import Http, byte_lines
from explorer.llm.line import Line
from explorer.llm.protocol import (
    Delta,
    Finish,
    Json,
    ModelInfo,
    Request,
    ServiceError,
    function_tools,
    tool_arguments,
    without_unset,
)
from explorer.messages import Message
from explorer.model.answer import ChatMessage, ToolCall, Usage

_SAMPLING = {"temperature", "top_k", "top_p", "min_p", "seed", "stop", "presence_penalty", "frequency_penalty"}
# llama.cpp knows the first name and vLLM the second.
_REPEAT_PENALTY = ("repeat_penalty", "repetition_penalty")
_DISPENSABLE = _SAMPLING | {*_REPEAT_PENALTY, "max_tokens", "stream_options", "response_format", "reasoning_effort"}
_REASONING = "reasoning_content"
_DEPLOYMENT = re.compile("/deployments/[^/]*$")
_FINISHES: dict[str, Finish] = {
    "length": "cut_off",
    "model_length": "cut_off",
    "max_tokens": "cut_off",
    "content_filter": "refused",
    "blacklist": "refused",
    "error": "interrupted",
    "abort": "interrupted",
    "insufficient_system_resource": "interrupted",
}


@dataclass(slots=True)
class _Call:
    index: int | None
    id: str = ""
    name: str = ""
    arguments: str = ""
    echo: Json | None = None


class OpenAICompatible:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._http = Http(connection)
        self._api, self._query = _api_of(connection)
        self._demands_reasoning = False
        self._rejected = {"max_tokens"} if connection.host == "api.openai.com" else set()

    @property
    def chat_url(self) -> str:
        return f"{self._api}/chat/completions{self._query}"

    def body(self, request: Request) -> Json:
        settings = self._connection
        shape = {"type": "json_schema", "json_schema": {"name": "reply", "schema": request.schema}}
        body = {
            "model": settings.model,
            "messages": [_message(message, self._demands_reasoning) for message in request.messages],
            "stream": True,
            "stream_options": {"include_usage": True},
            "max_completion_tokens" if "max_tokens" in self._rejected else "max_tokens": settings.reply_tokens,
            "tools": function_tools(request.tools),
            "response_format": shape if request.schema else None,
            "reasoning_effort": settings.reasoning_effort or None,
            **settings.model_dump(mode="json", include=_SAMPLING),
            **dict.fromkeys(_REPEAT_PENALTY, settings.repeat_penalty),
        }
        return without_unset({name: value for name, value in body.items() if name not in self._rejected})

    def stream(self, request: Request, line: Line) -> Iterator[Delta]:
        """A server that rejects a setting by name is asked again without it, and is never sent it again."""
        while True:
            body = self.body(request)
            try:
                with self._http.open(self.chat_url, body, line) as response:
                    yield from self._deltas(response)
                return
            except ServiceError as error:
                words = set(re.findall(r"\w+", error.said))
                named = _DISPENSABLE & body.keys() & words
                if type(error) is not ServiceError or error.status not in (400, 422):
                    raise
                if _REASONING in words and not self._demands_reasoning:
                    self._demands_reasoning = True
                elif not named:
                    raise
                self._rejected |= named
                for name in sorted(named - {"max_tokens", "stream_options", "response_format"}):
                    yield Delta(
                        warning=Message("The server does not take the setting {name}, so it was left out.", name=name)
                    )

    def models(self) -> list[ModelInfo]:
        listed = self._http.call(f"{_DEPLOYMENT.sub('', self._api) if self._query else self._api}/models{self._query}")
        return [ModelInfo(model["id"]) for model in (listed if isinstance(listed, list) else listed["data"] or ())]

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        body = {"model": self._connection.model, "input": list(texts)}
        rows = self._http.call(f"{self._api}/embeddings{self._query}", body)
        return [row["embedding"] for row in sorted(rows["data"], key=lambda row: row.get("index") or 0)]

    def _deltas(self, response: httpx.Response) -> Iterator[Delta]:
        calls: list[_Call] = []
        reasoning: list[str] = []
        finish: Finish | None = None
        refused = False
        for data in _events(response):
            if data == b"[DONE]":
                finish = finish or "complete"
                break
            part = self._http.parse(data)
            if (usage := part.get("usage")) and usage.get("prompt_tokens") is not None:
                yield Delta(usage=Usage(int(usage["prompt_tokens"]), int(usage.get("completion_tokens") or 0), 1))
            for choice in (part.get("choices") or ())[:1]:
                delta = choice.get("delta") or choice.get("message") or {}
                refused = refused or bool(delta.get("refusal"))
                for fragment in delta.get("tool_calls") or ():
                    _gather(calls, fragment)
                if reason := choice.get("finish_reason"):
                    finish = _FINISHES.get(reason, "complete")
                if isinstance(thought := delta.get(_REASONING), str):
                    reasoning.append(thought)
                text = _text(delta.get("content")) or delta.get("refusal") or ""
                yield Delta(text, thought or delta.get("reasoning") or "")
        made = (ToolCall(call.name, tool_arguments(call.arguments), call.id, call.echo) for call in calls)
        echo = {_REASONING: "".join(reasoning)} if reasoning else None
        yield Delta(calls=tuple(made), finish="refused" if refused else finish, echo=echo)


def _api_of(connection: Connection) -> tuple[str, str]:
    """The root of the API, and the query that Azure's dated addresses need. There a model is a deployment."""
    address, mark, query = connection.address.partition("?")
    address = re.sub("/(?:chat/completions|embeddings)$", "", address.rstrip("/"))
    path = urlsplit(address).path
    if query and path in ("", "/openai"):
        address = f"{connection.server}/openai/deployments/{quote(connection.model, safe='')}"
    elif not path:
        address += "/v1"
    return address, mark + query


def _events(response: httpx.Response) -> Iterator[bytes]:
    """The data of each server-sent event, or the whole reply of a server that does not stream."""
    lines = byte_lines(response)
    for line in lines:
        field, _, value = line.removeprefix(b"\xef\xbb\xbf").partition(b":")
        if field == b"data" and value.strip():
            yield value.strip()
        elif field == b"error":
            yield b'{"error":' + value + b"}"
        elif line.lstrip().startswith((b"{", b"<")):
            yield b"\n".join([line, *lines])
            yield b"[DONE]"


def _gather(calls: list[_Call], fragment: Json) -> None:
    """Calls come in fragments, matched by index. Some servers give each call whole, with no index or all with one."""
    index, key, function = fragment.get("index"), fragment.get("id") or "", fragment.get("function") or {}
    name, arguments = function.get("name") or "", function.get("arguments") or ""
    call = next((call for call in reversed(calls) if index is not None and call.index == index), None)
    if call is None or (name and call.arguments and key and key != call.id):
        calls.append(call := _Call(index))
    call.id = call.id or key
    call.name += name if name != call.name else ""
    call.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)
    if extra := fragment.get("extra_content"):  # Gemini's thought signature.
        call.echo = {"extra_content": extra}


def _text(content: str | list[Json] | None) -> str:
    return "".join(part.get("text") or "" for part in content) if isinstance(content, list) else content or ""


def _message(message: ChatMessage, with_reasoning: bool) -> Json:
    """DeepSeek wants the reasoning even of a message that had none, or whose reasoning was not kept."""
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(call.arguments or {}, ensure_ascii=False)},
            **(call.echo or {}),
        }
        for call in message.calls
    ]
    answers = {"tool_call_id": message.answers.id} if message.answers else {}
    echo = ({_REASONING: ""} if with_reasoning and message.role == "assistant" else {}) | (message.echo or {})
    return without_unset({"role": message.role, "content": message.content, "tool_calls": calls} | answers | echo)
