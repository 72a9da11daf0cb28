"""Reads files in child processes, so that one which hangs or kills its parser costs only itself."""

import gc
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path, PurePosixPath
from queue import Empty, Full, Queue
from typing import NamedTuple

import psutil

from explorer.batches import batches
from explorer.errors import Cancelled, ExplorerError
from explorer.index_settings import IndexSettings
from explorer.messages import Message
from explorer.model.evidence import Document, DocumentEvidence
from explorer.model.parsed import State
from explorer.processes import Child, ChildDied, ChildSilent, ChildTooLarge

_TICK_SECONDS = 0.2
_BUNDLE_BYTES = 200_000
_SMALLEST_FILE_BYTES = 4_000
_SLOWEST_CHARACTERS_A_SECOND = 1_000
_MOST_WORKERS = 8


class Job(NamedTuple):
    file: Path
    path: str
    size: int
    stamp: str


@dataclass(frozen=True, slots=True)
class Limits:
    """How long a parser may show no sign of life, and how much memory one file may take."""

    silent_seconds: float = 120
    memory_bytes: int = 4 * 2**30


_USUAL_LIMITS = Limits()

Analyser = Callable[[Job, IndexSettings, Callable[[float], None]], DocumentEvidence]
"""Its last argument is a sign of life, which also asks for that many extra seconds."""


def read_and_analyse(job: Job, settings: IndexSettings, alive: Callable[[float], None]) -> DocumentEvidence:
    from explorer.ingest.analyse import analyse
    from explorer.ingest.readers import read

    parsed = read(job.file, lambda: alive(0))
    # Analysis shows no sign of life, so its time is asked for beforehand. The thorough tagger must load first.
    seconds = len(parsed.text) // _SLOWEST_CHARACTERS_A_SECOND
    if seconds > 10 or settings.thorough:
        alive(10 * seconds + 600 if settings.thorough else seconds)
    return analyse(parsed, job.path, job.stamp, settings)


def unread(job: Job, state: State, reason: str) -> DocumentEvidence:
    return DocumentEvidence(Document(job.path, PurePosixPath(job.path).stem, state, reason, stamp=job.stamp))


def analyse_files(
    jobs: Sequence[Job], settings: IndexSettings, limits: Limits = _USUAL_LIMITS, analyser: Analyser = read_and_analyse
) -> Generator[DocumentEvidence | None, None, None]:
    """Evidence for each job as it is ready, and None as a heartbeat. Closing the iterator ends the children."""
    bundles = deque(batches(jobs, _BUNDLE_BYTES, lambda job: max(job.size, _SMALLEST_FILE_BYTES)))
    results: Queue[DocumentEvidence | Exception] = Queue(maxsize=500)
    stop = threading.Event()
    workers = min(len(bundles), os.cpu_count() or 1, _MOST_WORKERS, max(1, psutil.virtual_memory().total >> 31))
    threads = [_Feeder(bundles, results, stop, (analyser, settings), limits) for _ in range(workers)]
    try:
        for thread in threads:
            thread.start()
        remaining = len(jobs)
        while remaining:
            try:
                result = results.get(timeout=_TICK_SECONDS)
            except Empty:
                yield None
                continue
            if isinstance(result, Exception):
                raise result
            remaining -= 1
            yield result
    finally:
        stop.set()
        for thread in threads:
            if thread.ident:
                thread.join()


class _Feeder(threading.Thread):
    """Feeds one child process, and replaces it when a file brings it down."""

    def __init__(
        self,
        bundles: deque[list[Job]],
        results: "Queue[DocumentEvidence | Exception]",
        stop: threading.Event,
        task: tuple[Analyser, IndexSettings],
        limits: Limits,
    ) -> None:
        super().__init__(name="file reader", daemon=True)
        self._bundles, self._results, self._stopping, self._task, self._limits = bundles, results, stop, task, limits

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
                    self._deliver(self._result(child))
                    bundle.popleft()
        except (ChildDied, ChildSilent, ChildTooLarge) as fault:
            if not bundle:
                raise ExplorerError("The process that reads files could not start. Try reinstalling.") from fault
            self._deliver(self._blamed(bundle.popleft(), fault))
            if bundle:
                self._bundles.appendleft(list(bundle))
        finally:
            child.stop()

    def _result(self, child: Child) -> DocumentEvidence | Exception:
        """Before it come any number of signs of life, each of which asks for extra seconds."""
        message: DocumentEvidence | Exception | float = 0
        while isinstance(message, int | float):
            message = child.receive(self._check_wanted, self._limits.silent_seconds + message)
        return message

    def _blamed(self, job: Job, fault: Exception) -> DocumentEvidence:
        seconds, size = self._limits.silent_seconds, self._limits.memory_bytes >> 20
        if isinstance(fault, ChildSilent):
            return unread(job, "failed", Message("Reading it made no progress for {seconds:g} s.", seconds=seconds))
        if isinstance(fault, ChildTooLarge):
            reason = Message("Reading it took over {size} MB of memory. Split the file.", size=size)
            return unread(job, "too_large", reason)
        return unread(job, "failed", Message("Its parser crashed. The file may be damaged: save it again."))

    def _check_wanted(self) -> None:
        if self._stopping.is_set():
            raise Cancelled("Cancelled.")

    def _deliver(self, result: DocumentEvidence | Exception) -> None:
        while not self._stopping.is_set():
            with suppress(Full):
                return self._results.put(result, timeout=_TICK_SECONDS)
        return None


def _serve(connection: Connection, analyser: Analyser, settings: IndexSettings) -> None:
    # There is a process for each core already, and their records hold no cycles worth collecting often.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    gc.set_threshold(100_000)
    connection.send("ready")
    while True:
        for job in connection.recv():
            result: DocumentEvidence | Exception
            try:
                result = analyser(job, settings, connection.send)
            except ExplorerError as error:
                result = error  # A missing model is no fault of this file, and would fail them all.
            except MemoryError:
                result = unread(job, "too_large", Message("Reading it ran out of memory. Split the file."))
            except Exception as error:
                result = unread(
                    job,
                    "failed",
                    Message("It could not be analysed ({kind}: {cause}).", kind=type(error).__name__, cause=error),
                )
            connection.send(result)
