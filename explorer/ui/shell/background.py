"""Work off the UI thread: short reads on threads, and anything heavy in an engine, which is a child process."""

import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from explorer.errors import Cancelled, ExplorerError
from explorer.processes import Child, ChildDied
from explorer.ui.locale import tr
from explorer.ui.shell.engine_process import CANCEL, explained, serve

_GRACE_SECONDS = 6
_REST = "rest"


@dataclass(eq=False)
class Job:
    """Its callbacks run on the UI thread: `on_event` any number of times, then `done` or `failed` once."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    done: Callable[[Any], object] | None
    failed: Callable[[ExplorerError], object]
    on_event: Callable[[Any], object] | None = None
    running: bool = True
    discarded: bool = False
    cancelled_at: float | None = None
    replies: list[Any] = field(default_factory=list)

    def reply(self, value: Any) -> None:
        """Once for each `Prompt` among its events."""
        self.replies.append(value)

    def cancel(self) -> None:
        """It ends with `failed(Cancelled)` at its next event. An engine that does not get there soon is replaced."""
        self.cancelled_at = self.cancelled_at or time.monotonic()

    def discard(self) -> None:
        """No callback runs any more. If it has not begun, it never will."""
        self.discarded = True


class Dispatcher(QObject):
    """Carries outcomes to the UI thread, and knows which jobs are still out."""

    ended = Signal(object)
    _arrived = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.out: set[Job] = set()
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def send(self, job: Job, kind: str, value: Any) -> None:
        self._arrived.emit(partial(self._call, job, kind, value))

    def _deliver(self, call: Callable[[], None]) -> None:
        call()

    def _call(self, job: Job, kind: str, value: Any) -> None:
        if kind != "event":
            job.running = False
            self.out.discard(job)
            self.ended.emit(job)
        callback = {"event": job.on_event, "done": job.done, "failed": job.failed}[kind]
        if callback and not job.discarded:
            callback(value)


class Readers:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._pool = ThreadPoolExecutor(3, thread_name_prefix="read")

    def submit(self, job: Job) -> None:
        self._pool.submit(self._run, job)

    def close(self) -> None:
        self._pool.shutdown()

    def _run(self, job: Job) -> None:
        try:
            self._dispatcher.send(job, "done", None if job.discarded else job.function(*job.arguments))
        except Exception as error:
            self._dispatcher.send(job, "failed", explained(error))


class Engine:
    """One child process, started at its first job and again after a crash. Jobs run in turn."""

    def __init__(self, dispatcher: Dispatcher, location: str | None) -> None:
        self._dispatcher, self._location = dispatcher, location
        self._jobs: queue.SimpleQueue[Job | str | None] = queue.SimpleQueue()
        self._child: Child | None = None
        self._closing = False
        self._thread = threading.Thread(target=self._work, name="engine", daemon=True)
        self._thread.start()

    def submit(self, job: Job) -> None:
        self._jobs.put(job)

    def rest(self) -> None:
        """Let the child go once the jobs so far are done, and its memory with it."""
        self._jobs.put(_REST)

    def close(self) -> None:
        """Returns at once; `join` waits for the child to be gone."""
        self._closing = True
        self._jobs.put(None)

    def join(self) -> None:
        self._thread.join()

    def _work(self) -> None:
        while job := self._jobs.get():
            if not isinstance(job, Job):
                self._stop_child(patience=1)
                continue
            try:
                self._dispatcher.send(job, *self._run(job))
            except ChildDied:
                self._stop_child()
                message = tr(
                    "A background process stopped unexpectedly, perhaps for lack of memory. "
                    "What was saved is intact. Please try again."
                )
                self._dispatcher.send(job, "failed", ExplorerError(message))
            except Exception as error:
                self._stop_child()
                self._dispatcher.send(job, "failed", explained(error))
        self._stop_child(patience=1)

    def _run(self, job: Job) -> tuple[str, Any]:
        if job.discarded or job.cancelled_at or self._closing:
            return "failed", Cancelled(tr("Cancelled."))
        if not (self._child and self._child.is_alive):
            self._stop_child()
            self._child = Child(serve, self._location)
        child, told = self._child, False

        def pass_on_cancellation() -> None:
            nonlocal told
            if self._closing or (job.cancelled_at and time.monotonic() > job.cancelled_at + _GRACE_SECONDS):
                raise Cancelled(tr("Cancelled."))
            if job.cancelled_at and not told:
                child.send(CANCEL)
                told = True
            if job.replies and not told:
                child.send([job.replies.pop(0)])

        child.send((job.function, job.arguments))
        while True:
            kind, value = child.receive(pass_on_cancellation)
            if kind != "event":
                return kind, value
            self._dispatcher.send(job, kind, value)

    def _stop_child(self, patience: float = 0) -> None:
        """An idle child closes the workspace as it ends. A workspace also survives a killed writer."""
        if self._child:
            child, self._child = self._child, None
            child.stop(patience)
