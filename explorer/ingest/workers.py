"""Reads files in child processes, so that one which hangs or kills its parser costs only itself."""

import gc
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from queue import Empty, Full, Queue

import psutil
from threadpoolctl import threadpool_limits

from explorer.batches import batches
from explorer.errors import Cancelled, ExplorerError
from explorer.index_settings import IndexSettings
from explorer.ingest.documents import Entry, Job, Outcome, Tell, Unavailable, path_of, read_and_analyse
from explorer.logs import start_logging
from explorer.messages import Message
from explorer.model.evidence import DocumentEvidence
from explorer.processes import Child, ChildDied, ChildSilent, ChildTooLarge

_TICK_SECONDS = 0.2
_BUNDLE_BYTES = 200_000
_SMALLEST_FILE_BYTES = 4_000
_MOST_WORKERS = 8


@dataclass(frozen=True, slots=True)
class Limits:
    """How long a parser may show no sign of life, and how much memory one file may take."""

    silent_seconds: float = 120
    memory_bytes: int = 4 * 2**30


_USUAL_LIMITS = Limits()

Analyser = Callable[[Job, IndexSettings, Tell], Iterable[Outcome]]


def analyse_files(
    jobs: Sequence[Job], settings: IndexSettings, limits: Limits = _USUAL_LIMITS, analyser: Analyser = read_and_analyse
) -> Generator[Outcome | None, None, None]:
    """Each outcome as it is ready, and None as a heartbeat. Closing the iterator ends the children."""
    bundles = deque(batches(jobs, _BUNDLE_BYTES, lambda job: max(job.size, _SMALLEST_FILE_BYTES)))
    results: Queue[Outcome | Exception] = Queue(maxsize=2_000)
    stop = threading.Event()
    workers = min(len(bundles), os.cpu_count() or 1, _MOST_WORKERS, max(1, psutil.virtual_memory().total >> 31))
    threads = [_Feeder(bundles, results, stop, (analyser, settings), limits) for _ in range(workers)]
    try:
        for thread in threads:
            thread.start()
        remaining = {job.path for job in jobs}
        while remaining:
            try:
                result = results.get(timeout=_TICK_SECONDS)
            except Empty:
                yield None
                continue
            if isinstance(result, Exception):
                raise result
            remaining.discard(path_of(result))
            yield result
    finally:
        stop.set()
        for thread in threads:
            if thread.ident:
                thread.join()


class _Feeder(threading.Thread):
    """Feeds one child process, and replaces it when a document brings it down."""

    def __init__(
        self,
        bundles: deque[list[Job]],
        results: "Queue[Outcome | Exception]",
        stop: threading.Event,
        task: tuple[Analyser, IndexSettings],
        limits: Limits,
    ) -> None:
        super().__init__(name="file reader", daemon=True)
        self._bundles, self._results, self._stopping, self._task, self._limits = bundles, results, stop, task, limits
        self._current: Entry | None = None
        self._done: set[str] = set()

    def run(self) -> None:
        try:
            while self._bundles:
                self._check_wanted()
                self._run_child()
        except Exception as error:
            self._deliver(error)

    def _run_child(self) -> None:
        child, bundle = Child(_serve, *self._task, memory_bytes=self._limits.memory_bytes), deque[Job]()
        try:
            child.receive(self._check_wanted)
            while True:
                try:
                    bundle.extend(self._bundles.popleft())
                except IndexError:
                    return
                child.send(list(bundle))
                while bundle:
                    self._follow(child, bundle[0])
                    bundle.popleft()
        except (ChildDied, ChildSilent, ChildTooLarge) as fault:
            if not bundle:
                raise ExplorerError("The process that reads files could not start. Try reinstalling.") from fault
            job = bundle.popleft()
            self._deliver(blamed := self._blamed(job, fault))
            if path_of(blamed) != job.path:
                bundle.appendleft(replace(job, done=job.done | self._done | {path_of(blamed)}))
            if bundle:
                self._bundles.appendleft(list(bundle))
        finally:
            child.stop()

    def _follow(self, child: Child, job: Job) -> None:
        """Pass on a file's outcomes, and note how far the child has come with it."""
        self._current, self._done = None, set()
        extra_seconds, sleeps, is_doubtful = 0.0, child.sleeps, False
        while job.path not in self._done:
            message = child.receive(self._check_wanted, self._limits.silent_seconds + extra_seconds)
            extra_seconds = message if isinstance(message, int | float) else 0
            if isinstance(message, Exception):
                raise message
            if isinstance(message, Entry):
                self._current = message
            elif isinstance(message, DocumentEvidence):
                # A sleep runs out a parser's own timers. With no stamp it is read again, as is all that holds it.
                is_doubtful |= message.document.is_problem and child.sleeps > sleeps
                message = replace(message, document=replace(message.document, stamp="")) if is_doubtful else message
            if isinstance(message, Outcome):
                self._deliver(message)
                self._done.add(path_of(message))

    def _blamed(self, job: Job, fault: Exception) -> Outcome:
        seconds, size = self._limits.silent_seconds, self._limits.memory_bytes >> 20
        entry = self._current or Entry(job.path, str(job.stamp))
        if isinstance(fault, ChildSilent):
            if not self._current:
                return Unavailable(job.path, Message("its drive does not answer"))
            return entry.unread("failed", Message("Reading it made no progress for {seconds:g} s.", seconds=seconds))
        if isinstance(fault, ChildTooLarge):
            reason = Message("Reading it took over {size} MB of memory. Split the file.", size=size)
            return entry.unread("too_large", reason)
        return entry.unread("failed", Message("Its parser crashed. The file may be damaged: save it again."))

    def _check_wanted(self) -> None:
        if self._stopping.is_set():
            raise Cancelled("Cancelled.")

    def _deliver(self, result: Outcome | Exception) -> None:
        while not self._stopping.is_set():
            with suppress(Full):
                return self._results.put(result, timeout=_TICK_SECONDS)
        return None


def _serve(connection: Connection, analyser: Analyser, settings: IndexSettings) -> None:
    # There is a process for each core already. numpy has loaded by now; the variables are for what loads later.
    threadpool_limits(1)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    gc.set_threshold(100_000)  # Records hold no cycles worth collecting often.
    start_logging()
    connection.send("ready")
    while True:
        for job in connection.recv():
            try:
                for outcome in analyser(job, settings, connection.send):
                    connection.send(outcome)
            except ExplorerError as error:
                connection.send(error)
