"""The child's side of an engine: it runs one job at a time on its own connection to the workspace. No Qt here."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from explorer.errors import Cancelled, ExplorerError
from explorer.progress import Progress, Report

Emit = Callable[[Any], None]
"""Sends an event to the window. It raises `Cancelled` once the job has been cancelled."""

CANCEL = "cancel"
_PROGRESS_SECONDS = 0.1


@dataclass
class Prompt:
    """An event that holds its job up until the window gives `Job.reply`. When `emit` returns, `reply` has that."""

    about: Any
    reply: Any = None


def explained(error: Exception) -> ExplorerError:
    """An expected failure as it is; any other is logged, and described in a sentence."""
    if isinstance(error, ExplorerError):
        return error
    logging.getLogger(__name__).error("Unexpected failure", exc_info=error)
    return ExplorerError(
        "Unexpected {kind}: {cause}. Details are in the log (see the Help menu).",
        kind=type(error).__name__,
        cause=error,
    )


def sparingly(emit: Emit) -> Report:
    """Passes on each new stage, and a few steps a second within one."""
    last = ("", 0.0)

    def report(progress: Progress) -> None:
        nonlocal last
        if progress.stage != last[0] or time.monotonic() > last[1] + _PROGRESS_SECONDS:
            last = (progress.stage, time.monotonic())
            emit(progress)

    return report


def serve(connection: Connection, location: str | None) -> None:
    from explorer.logs import start_logging
    from explorer.workspace import Workspace

    start_logging()
    workspace, is_cancelled = None, False

    def emit(event: Any) -> None:
        nonlocal is_cancelled
        # Unless a job prompts it, the window sends nothing but a cancellation.
        if is_cancelled or connection.poll():
            raise Cancelled("Cancelled.")
        connection.send(("event", event))
        if isinstance(event, Prompt):
            if is_cancelled := (reply := connection.recv()) == CANCEL:
                raise Cancelled("Cancelled.")
            [event.reply] = reply

    try:
        while True:
            if (request := connection.recv()) == CANCEL:
                continue
            (job, arguments), is_cancelled = request, False
            try:
                if workspace is None and location is not None:
                    workspace = Workspace(location, create=False)
                connection.send(("done", job(workspace, emit, *arguments)))
            except Exception as error:
                connection.send(("failed", explained(error)))
    finally:
        if workspace:
            workspace.close()
