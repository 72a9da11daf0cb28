"""Trying a connection out: its server's models, and whether the chosen one answers."""

import time
from contextlib import suppress
from dataclasses import dataclass

from explorer.errors import Cancelled, ExplorerError
from explorer.llm.chat import Chat, provider_for
from explorer.llm.connections import Connection
from explorer.llm.failures import explained
from explorer.llm.protocol import ModelInfo, Request, ServiceError
from explorer.messages import Message, sentences
from explorer.model.answer import ChatMessage, OnEvent, ignore

LIST_TIMEOUT = 20
_CHARACTERS_ENOUGH = 40


@dataclass(frozen=True, slots=True)
class Checked:
    """`connection` is the one tested, with what the test learnt about where its text goes: save this one.

    If the model answered, `seconds` is how long it took, and `message` tells that and the `warnings`.
    """

    ok: bool
    message: str
    connection: Connection
    models: tuple[str, ...] = ()
    seconds: float | None = None
    warnings: tuple[str, ...] = ()


def list_models(connection: Connection) -> list[str]:
    return list(_names(_models(connection)))


def check_connection(connection: Connection, on_event: OnEvent = ignore) -> Checked:
    """List the models and have the chosen one say a word. No document text is sent, and a failure is not raised."""
    models: list[ModelInfo] = []
    try:
        if not connection.model:
            names = tuple(list_models(connection))
            message = Message("The server answers. Choose a model: it has {count}.", count=len(names))
            return Checked(True, message, connection, names)
        # Some servers have no list. If the fault is a real one, the chat below meets it too.
        with suppress(ServiceError):
            models = _models(connection)
        for model in models:
            if model.name in (connection.model, f"{connection.model}:latest"):
                connection = connection.changed(relayed_to=model.relayed_to)
        started = time.monotonic()
        # With its real output length: a model that reasons needs that before it says anything.
        brief = Chat(connection.changed(retries=0), _CHARACTERS_ENOUGH)
        reply = brief.complete(Request([ChatMessage("user", "Say OK.")]), on_event)
    except Cancelled:
        raise
    except ExplorerError as error:
        return Checked(False, str(error), connection, _names(models))
    if reply.finish not in ("complete", "cut_off") or (reply.finish == "cut_off" and not reply.text):
        return Checked(False, sentences(reply.fault, *reply.warnings), connection, _names(models))
    seconds = time.monotonic() - started
    message = sentences(f"Answered in {seconds:.1f} s: {connection.destination}.", *reply.warnings)
    return Checked(True, message, connection, _names(models), seconds, reply.warnings)


def _names(models: list[ModelInfo]) -> tuple[str, ...]:
    return tuple(sorted(model.name for model in models))


def _models(connection: Connection) -> list[ModelInfo]:
    with explained(connection):
        return provider_for(connection.changed(timeout=min(connection.timeout, LIST_TIMEOUT))).models()
