"""Notices changes in the followed folders."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from os import fsdecode
from pathlib import Path
from typing import Self

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from explorer.ingest.readers.skipping import is_clutter
from explorer.ingest.sources import Source

_QUIET_SECONDS = 0.7
_LONGEST_DELAY_SECONDS = 10
# Network drives, linked folders and drives plugged back in send no events.
_LOOK_ANYWAY_SECONDS = 60
_MOST_FILES = 1_000


class Watcher(FileSystemEventHandler):
    def __init__(self, sources: Sequence[Source], is_own: Callable[[Path], bool]) -> None:
        self._sources, self._is_own = sources, is_own
        self._changed = threading.Event()
        self._lock = threading.Lock()
        self._files: set[Path] = set()
        self._next_look = time.monotonic() + _LOOK_ANYWAY_SECONDS
        self._observer = Observer()

    def __enter__(self) -> Self:
        self._observer.start()
        for source in self._sources:
            folder = source.root.parent if source.is_file else source.root
            with suppress(OSError):  # Missing, or past the system's limit on watches: the periodic look covers it.
                self._observer.schedule(self, str(folder), recursive=not source.is_file)
        return self

    def __exit__(self, *failure: object) -> None:
        self._observer.stop()
        self._observer.join()

    def on_any_event(self, event: FileSystemEvent) -> None:
        if event.event_type in ("opened", "closed_no_write") or (event.is_directory and event.event_type == "modified"):
            return
        paths = (Path(fsdecode(path)) for path in (event.src_path, event.dest_path) if path)
        if changed := list(filter(self._matters, paths)):
            with self._lock:
                if event.is_directory or len(self._files) > _MOST_FILES:
                    self._next_look = time.monotonic()
                else:
                    self._files.update(changed)
            self._changed.set()

    def wait(self, heartbeat: Callable[[], None]) -> frozenset[Path]:
        """The files that have changed, once the writing has paused; or none when it is time to look at all of them."""
        while not self._changed.wait(0.2) and time.monotonic() < self._next_look:
            heartbeat()
        deadline = time.monotonic() + _LONGEST_DELAY_SECONDS
        while self._changed.is_set() and time.monotonic() < deadline:
            self._changed.clear()
            heartbeat()
            time.sleep(_QUIET_SECONDS)
        with self._lock:
            files, self._files = self._files, set()
            if files and time.monotonic() < self._next_look:
                return frozenset(files)
            self._next_look = time.monotonic() + _LOOK_ANYWAY_SECONDS
        return frozenset()

    def _matters(self, path: Path) -> bool:
        inside = (path.relative_to(source.root) for source in self._sources if path.is_relative_to(source.root))
        return not self._is_own(path) and any(not any(map(is_clutter, relative.parts)) for relative in inside)
