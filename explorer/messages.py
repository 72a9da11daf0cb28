"""Errors, warnings and reasons: English text that remembers its template and values, so the window can translate it."""

import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any, Self, TypeAlias

Value: TypeAlias = str | int | float | tuple["Value", ...]

# Far less than `str.format` takes, since a template may come from somebody else's workspace.
PLACEHOLDER = re.compile(r"\{(\w+)(?::(,|g|\.\df|term))?\}")


class Message(str):
    """`Message("No file {path}.", path=path)`. The template is a literal, and text from outside is only ever a value.

    A value may be a message, an error or a list, which is written with commas. A number may take the formats `,`, `g`
    and `.1f`, and `{type:term}` marks a node's or relation's type. Any string operation gives plain text, so join
    messages with `sentences`.
    """

    template: str
    values: dict[str, Value]

    def __new__(cls, template: str, /, **values: object) -> Self:
        kept = {name: _value(value) for name, value in values.items()}
        message = super().__new__(cls, filled(template, kept, _in_english))
        message.template, message.values = template, kept
        return message

    def __str__(self) -> str:
        """So `str(error)` keeps the template of the error's message."""
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Value]]:
        return (self.template,), self.values


def sentences(*parts: object) -> Message:
    """Messages, errors or plain text, with spaces between them. Empty parts are left out."""
    values = {f"part{i}": part for i, part in enumerate(parts) if part}
    return Message(" ".join(f"{{{name}}}" for name in values), **values)


def quoted(names: Iterable[str]) -> list[Message]:
    """Each language has its own quotation marks."""
    return [Message("“{name}”", name=name) for name in names]


def filled(template: str, values: dict[str, Value], write: Callable[[str | int | float, str], str]) -> str:
    """`write` turns a value and its format into text."""

    def written(value: Value, style: str) -> str:
        return ", ".join(written(each, style) for each in value) if isinstance(value, tuple) else write(value, style)

    return PLACEHOLDER.sub(lambda at: written(values[at[1]], at[2] or "") if at[1] in values else at[0], template)


def message_to_json(value: Value) -> Any:
    """A message becomes an object. Plain text stays as it is."""
    if isinstance(value, Message):
        return {"template": value.template, "values": {k: message_to_json(v) for k, v in value.values.items()}}
    return [message_to_json(each) for each in value] if isinstance(value, tuple) else value


def message_from_json(stored: Any) -> Any:
    if isinstance(stored, dict):
        return Message(stored["template"], **{k: message_from_json(v) for k, v in stored["values"].items()})
    return [message_from_json(each) for each in stored] if isinstance(stored, list) else stored


class _KeepsTemplate:
    def __get_pydantic_core_schema__(self, source: object, handler: object) -> Any:
        from pydantic_core import core_schema

        writer = core_schema.plain_serializer_function_ser_schema(message_to_json, when_used="json")
        return core_schema.no_info_plain_validator_function(message_from_json, serialization=writer)


StoredMessage = Annotated[str, _KeepsTemplate()]
"""A field that pydantic stores: a message with its template and values, or plain text."""


def _in_english(value: str | int | float, style: str) -> str:
    if isinstance(value, str):
        return value.replace("_", " ") if style == "term" else value
    return format(value, style)


def _value(value: object) -> Value:
    if isinstance(value, list | tuple):
        return tuple(map(_value, value))
    return value if isinstance(value, int | float) else str(value)
