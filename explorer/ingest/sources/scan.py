"""Finds the files of a source."""

import errno
import os
import stat
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from explorer.ingest.sources import Source
from explorer.progress import Progress, Report

_SKIPPED_NAMES = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__", "node_modules", "$recycle.bin"}
_SKIPPED_PREFIXES = (".", "~$")
_WORKSPACE_SUFFIXES = (".graph", ".graph-wal", ".graph-shm", ".graph-journal", ".graph.lock")


class ScannedFile(NamedTuple):
    """`signature` changes whenever the file may have: it holds the size and both of its times."""

    file: Path
    size: int
    signature: str


@dataclass(slots=True)
class Scan:
    """Both are by document path. What lies below a `closed` folder is unknown, not deleted."""

    files: dict[str, ScannedFile] = field(default_factory=dict)
    closed: dict[str, str] = field(default_factory=dict)


def is_skipped(name: str) -> bool:
    return name.startswith(_SKIPPED_PREFIXES) or name.endswith(_WORKSPACE_SUFFIXES) or name.lower() in _SKIPPED_NAMES


def scan(source: Source, is_own: Callable[[Path], bool], report: Report) -> Scan:
    """`is_own` tells the workspace's own files. Linked folders are followed, each real folder once."""
    found = Scan()
    visited: set[Path] = set()
    # Real folders go before links, so that a folder reached both ways keeps its real path.
    waiting, links = [source.root], list[Path]()
    while waiting or links:
        path = waiting.pop() if waiting else links.pop()
        try:
            status = path.stat()
            if stat.S_ISREG(status.st_mode):
                signature = f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"
                found.files[source.document_path(path)] = ScannedFile(path, status.st_size, signature)
            elif stat.S_ISDIR(status.st_mode) and (real := path.resolve()) not in visited:
                if real != source.root and source.root.is_relative_to(real):
                    continue
                visited.add(real)
                report(Progress("scan", len(found.files)))
                with os.scandir(path) as entries:
                    for entry in sorted(entries, key=lambda entry: entry.name, reverse=True):
                        if not is_skipped(entry.name) and not is_own(child := path / entry.name):
                            (links if entry.is_symlink() else waiting).append(child)
        except FileNotFoundError:
            continue
        except OSError as error:
            if error.errno != errno.ELOOP:
                found.closed[source.document_path(path)] = error.strerror or str(error)
    return found
