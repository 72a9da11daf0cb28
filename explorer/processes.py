"""Child processes that behave alike on every platform and never outlive their parent."""

import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import Any

_TICK_SECONDS = 0.05
_SLEEP_SECONDS = 5
_starting = threading.Lock()


class ChildDied(Exception):
    pass


class ChildSilent(Exception):
    pass


class ChildTooLarge(Exception):
    pass


class Child:
    """Runs `serve(connection, *arguments)` in a new process, and watches it while waiting for what it sends.

    Whoever starts one must `stop` it, also after it has died or broken a limit. `sleeps` counts the times that
    the computer slept during a wait.
    """

    def __init__(self, serve: Callable[..., None], *arguments: Any, memory_bytes: float = math.inf) -> None:
        import psutil

        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=_run, args=(serve, theirs, *arguments))
        with _starting:
            # A spawned child runs the main module again, and with it any script that has no `__main__` guard.
            main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
            try:
                self._process.start()
            finally:
                sys.modules["__main__"] = main
        theirs.close()
        self._watched, self._memory_bytes, self._measured_at = psutil.Process(self._process.pid), memory_bytes, 0.0
        self.sleeps = 0

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def send(self, message: Any) -> None:
        try:
            self._connection.send(message)
        except OSError as error:
            raise ChildDied from error

    def receive(self, meanwhile: Callable[[], object], seconds: float = math.inf) -> Any:
        """Its next message, due within `seconds`. `meanwhile` is called often, and raises to give up the wait."""
        import psutil

        deadline = time.monotonic() + seconds
        try:
            while True:
                meanwhile()
                if time.monotonic() > self._measured_at + _TICK_SECONDS:
                    self._measured_at = time.monotonic()
                    if self._watched.memory_info().rss > self._memory_bytes:
                        raise ChildTooLarge
                before = time.monotonic()
                has_sent = self._connection.poll(_TICK_SECONDS)
                # On Windows this clock runs on while the computer sleeps, which is no fault of the child.
                if (waited := time.monotonic() - before) > _SLEEP_SECONDS:
                    deadline, self.sleeps = deadline + waited, self.sleeps + 1
                if has_sent:
                    return self._connection.recv()
                if time.monotonic() > deadline:
                    raise ChildSilent
        except (EOFError, OSError, psutil.Error) as error:
            raise ChildDied from error

    def stop(self, patience: float = 0) -> None:
        """An idle child ends when its pipe closes. After `patience` seconds it is killed, with what it has started."""
        import psutil

        helpers = []
        with suppress(psutil.Error):
            helpers = self._watched.children(recursive=True)
        with suppress(OSError):
            self._connection.close()
        self._process.join(patience)
        self._process.kill()
        for helper in helpers:
            with suppress(psutil.Error):
                helper.kill()
        self._process.join()
        self._process.close()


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
