"""What every provider offers, and how it fails."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol, Self

from explorer.errors import ModelError
from explorer.llm.line import Line
from explorer.model.answer import ChatMessage, ToolCall, Usage

Finish = Literal["complete", "cut_off", "refused", "empty", "interrupted"]
Json = dict[str, Any]

STRING: Json = {"type": "string"}


class ToolSpec(NamedTuple):
    name: str
    description: str
    parameters: Json


@dataclass(frozen=True, slots=True)
class Request:
    """`schema` asks for JSON of that shape. Not every server can enforce it, so the prompt must ask too."""

    messages: Sequence[ChatMessage]
    tools: Sequence[ToolSpec] = ()
    schema: Json | None = None

    @classmethod
    def of(cls, instructions: str, text: str, schema: Json | None = None) -> Self:
        return cls([ChatMessage("system", instructions), ChatMessage("user", text)], schema=schema)


@dataclass(frozen=True, slots=True)
class Delta:
    """A piece of a reply. A stream that never gives a `finish` was broken off.

    `echo` is what the server wants back, unchanged, with the message that made the calls.
    """

    text: str = ""
    reasoning: str = ""
    calls: tuple[ToolCall, ...] = ()
    finish: Finish | None = None
    usage: Usage | None = None
    warning: str = ""
    echo: Json | None = None


class ModelInfo(NamedTuple):
    """`relayed_to` is the host that really runs the model, if the server passes requests on."""

    name: str
    relayed_to: str = ""


class Provider(Protocol):
    @property
    def chat_url(self) -> str: ...

    def body(self, request: Request) -> Json:
        """The JSON that `stream` sends."""

    def stream(self, request: Request, line: Line) -> Iterator[Delta]: ...

    def models(self) -> list[ModelInfo]: ...

    def embed(self, texts: Sequence[str]) -> list[list[float]]: ...


class ServiceError(ModelError):
    """`said` is the server's own message. A `transient` failure is worth another try, after `retry_after` seconds."""

    def __init__(
        self, message: str, *, status: int = 0, said: str = "", transient: bool = False, retry_after: float = 0
    ) -> None:
        super().__init__(message)
        self.status, self.said, self.transient, self.retry_after = status, said, transient, retry_after


class TooLongError(ServiceError):
    """The input does not fit the model."""


class NoToolsError(ServiceError):
    """The model or its server has no native tool calls."""


def object_of(**properties: Json) -> Json:
    """The JSON Schema of an object with just these properties, in the strict form that every server takes."""
    return {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}


def array_of(items: Json) -> Json:
    return {"type": "array", "items": items}


def tool_arguments(written: object) -> Json | None:
    """Some servers give an object, others its JSON text."""
    if isinstance(written, str):
        try:
            written = json.loads(written or "{}")
        except ValueError:
            return None
    return {} if written is None else written if isinstance(written, dict) else None


def without_unset(settings: Json) -> Json:
    return {name: value for name, value in settings.items() if value is not None and value != []}


def function_tools(tools: Sequence[ToolSpec]) -> list[Json]:
    return [{"type": "function", "function": tool._asdict()} for tool in tools]
