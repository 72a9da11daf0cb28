"""Finished spans, named by OpenTelemetry's conventions for generative AI and by LangFuse's."""

import json
import secrets
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

INPUT, OUTPUT = "langfuse.observation.input", "langfuse.observation.output"

Role = Literal["agent", "chain", "generation", "retriever", "tool", "span"]
Attributes = dict[str, str | int | float | bool | tuple[str, ...]]


@dataclass(slots=True)
class Span:
    """Times are nanoseconds since 1970.

    Whatever may hold words of a document, or of a model that read one, belongs in `text` and never in `attributes`.
    `fault` is a fixed word.
    """

    name: str
    role: Role
    start: int
    end: int
    attributes: Attributes = field(default_factory=dict)
    text: Attributes = field(default_factory=dict)
    fault: str = ""
    id: str = field(default_factory=lambda: secrets.token_hex(8))


@dataclass(slots=True)
class Trace:
    """Every span carries the `shared` attributes, since LangFuse filters span by span. `scored` is an ISO time."""

    root: Span
    children: list[Span] = field(default_factory=list)
    shared: Attributes = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)
    scored: str = ""
    id: str = field(default_factory=lambda: secrets.token_hex(16))

    def drop_text(self) -> None:
        for span in (self.root, *self.children):
            span.text = {}


class Item(NamedTuple):
    """A question of a dataset, as its receiver may know it."""

    id: str
    question: str
    answers: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
