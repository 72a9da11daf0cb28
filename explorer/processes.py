"""Child processes that behave alike on every platform and never outlive their parent."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any

_starting = threading.Lock()


def start_process(serve: Callable[..., None], *arguments: Any) -> tuple[BaseProcess, Connection]:
    """Run `serve(connection, *arguments)` in a new process. Returns it with the other end of the connection."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_run, args=(serve, theirs, *arguments))
    with _starting:
        # A spawned child runs the main module again, and with it any script that has no `__main__` guard.
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            process.start()
        finally:
            sys.modules["__main__"] = main
    theirs.close()
    return process, ours


def _run(serve: Callable[..., None], *arguments: Any) -> None:
    # Ctrl+C reaches the whole process group, but it is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Standard output belongs to the parent's JSON.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        serve(*arguments)
    except (EOFError, ConnectionError):
        return


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
