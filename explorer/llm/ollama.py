"""Ollama's own API. Unlike its OpenAI-compatible one, it can set the context length and refuse to cut a prompt."""

import re
from collections.abc import Iterator, Sequence

from explorer.llm.connections import Connection
from explorer.llm.http import Http, byte_lines
from explorer.llm.line import Line
from explorer.llm.protocol import Delta, Finish, Json, ModelInfo, Request, function_tools, tool_arguments, without_unset
from explorer.messages import Message
from explorer.model.answer import ChatMessage, ToolCall, Usage


class Ollama:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._http = Http(connection)
        self._api = re.sub(r"(?<!/)/(v1|api|api/chat)$", "", connection.address) + "/api"

    @property
    def chat_url(self) -> str:
        return f"{self._api}/chat"

    def body(self, request: Request) -> Json:
        settings = self._connection
        shared = {"temperature", "top_k", "top_p", "min_p", "seed", "stop"}
        penalties = {"repeat_penalty", "presence_penalty", "frequency_penalty"}
        options = settings.model_dump(mode="json", include=shared | penalties)
        return without_unset(
            {
                "model": settings.model,
                "messages": [_message(message) for message in request.messages],
                "stream": True,
                "think": settings.reasoning_effort != "none" and (settings.reasoning_effort or settings.think),
                "truncate": False,
                "tools": function_tools(request.tools),
                "format": None if settings.is_cloud_model else request.schema,
                # Always the same context length: a change makes Ollama load the model again.
                "options": {"num_ctx": settings.context_length, "num_predict": settings.reply_tokens}
                | without_unset(options),
            }
        )

    def stream(self, request: Request, line: Line) -> Iterator[Delta]:
        with self._http.open(self.chat_url, self.body(request), line) as response:
            for data in filter(bytes.strip, byte_lines(response)):
                part = self._http.parse(data)
                message = part.get("message") or {}
                calls = tuple(
                    ToolCall(call["function"]["name"], tool_arguments(call["function"].get("arguments")))
                    for call in message.get("tool_calls") or ()
                )
                yield Delta(message.get("content") or "", message.get("thinking") or "", calls)
                if part.get("remote_host") and not self._connection.is_remote:
                    yield Delta(
                        warning=Message(
                            "Ollama passed this request to {host}: it left this machine.", host=part["remote_host"]
                        )
                    )
                if part.get("done"):
                    finish: Finish = "cut_off" if part.get("done_reason") == "length" else "complete"
                    counted = Usage(int(part.get("prompt_eval_count") or 0), int(part.get("eval_count") or 0), 1)
                    yield Delta(finish=finish, usage=counted if "eval_count" in part else None)
                    return

    def models(self) -> list[ModelInfo]:
        listed = self._http.call(f"{self._api}/tags")["models"] or ()
        return [ModelInfo(model["name"], model.get("remote_host") or "") for model in listed]

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        body = {"model": self._connection.model, "input": list(texts), "truncate": False}
        return list(self._http.call(f"{self._api}/embed", body)["embeddings"])


def _message(message: ChatMessage) -> Json:
    calls = [{"function": {"name": call.name, "arguments": call.arguments or {}}} for call in message.calls]
    tool_name = message.answers.name if message.answers else None
    return without_unset(
        {"role": message.role, "content": message.content, "tool_calls": calls, "tool_name": tool_name}
    )
