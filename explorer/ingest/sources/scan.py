"""Finds the files of a source."""

import errno
import filecmp
import os
import stat
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from explorer.ingest.readers.skipping import is_clutter, is_secret_name
from explorer.ingest.sources import Source, readable
from explorer.ingest.sources.stamps import signature_of
from explorer.messages import Message
from explorer.progress import Progress, Report

_RECALL_ON_OPEN, _RECALL_ON_DATA_ACCESS = 0x40000, 0x400000
_WINDOWS_PLACEHOLDER = stat.FILE_ATTRIBUTE_OFFLINE | _RECALL_ON_OPEN | _RECALL_ON_DATA_ACCESS
_WINDOWS_HIDDEN = stat.FILE_ATTRIBUTE_HIDDEN | stat.FILE_ATTRIBUTE_SYSTEM
_MACOS_DATALESS = 0x40000000


class ScannedFile(NamedTuple):
    """A placeholder's content is in the cloud, and opening it would download it."""

    file: Path
    size: int
    signature: str
    is_placeholder: bool = False


@dataclass(slots=True)
class Scan:
    """All are by document path, the last two with the reason. What lies below a `closed` path is unknown, not gone."""

    files: dict[str, ScannedFile] = field(default_factory=dict)
    closed: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)


def scan(source: Source, is_own: Callable[[Path], bool], report: Report, only: Collection[Path] = ()) -> Scan:
    """`is_own` tells the workspace's own files. Links are followed within the source, to each real folder once.

    With `only`, it goes straight to those files and lists no folder.
    """
    found = Scan()
    visited: set[Path] = set()
    on_the_way = {step for file in only for step in (file, *file.parents)}
    # Real folders go before links, so that a folder reached both ways keeps its real path.
    waiting, links = [(source.root, source.prefix)], list[tuple[Path, str]]()
    while waiting or links:
        is_link = not waiting
        path, name = (waiting or links).pop()
        try:
            status = path.stat()
            is_folder = stat.S_ISDIR(status.st_mode)
            if _has_flag(status, _WINDOWS_HIDDEN, stat.UF_HIDDEN) and path != source.root:
                continue
            # A junction is a link that calls itself a folder.
            real = path.resolve() if is_link or is_folder else path
            if real is not path and real != path and (reason := _why_not_followed(real, source, is_own)):
                found.skipped[name] = reason
            elif stat.S_ISREG(status.st_mode):
                is_placeholder = _has_flag(status, _WINDOWS_PLACEHOLDER, _MACOS_DATALESS)
                _add(found, source, name, ScannedFile(path, status.st_size, signature_of(status), is_placeholder))
            elif is_folder and real not in visited and (path == source.root or not _is_virtual_environment(path)):
                visited.add(real)
                report(Progress("scan", len(found.files)))
                for entry in sorted(_entries(path, on_the_way), key=lambda entry: entry.name, reverse=True):
                    if not is_clutter(entry.name) and not is_own(child := path / entry.name):
                        own = unicodedata.normalize("NFC", readable(entry.name))
                        (links if entry.is_symlink() else waiting).append((child, f"{name}/{own}" if name else own))
        except OSError as error:
            # What was listed a moment ago and is not found now may be on a share that has dropped.
            is_gone = isinstance(error, FileNotFoundError) and (is_link or source.is_file)
            if not is_gone and error.errno != errno.ELOOP:
                found.closed[name] = error.strerror or str(error)
    return found


def _entries(folder: Path, wanted: Collection[Path]) -> "list[os.DirEntry[str] | Path]":
    if wanted:
        return [path for path in wanted if path.parent == folder != path]
    with os.scandir(folder) as entries:
        return list(entries)


def _is_virtual_environment(folder: Path) -> bool:
    return (folder / "pyvenv.cfg").is_file()


def _has_flag(status: os.stat_result, on_windows: int, on_macos: int) -> bool:
    return bool(getattr(status, "st_file_attributes", 0) & on_windows or getattr(status, "st_flags", 0) & on_macos)


def _why_not_followed(target: Path, source: Source, is_own: Callable[[Path], bool]) -> str | None:
    root = source.root.resolve()
    if not target.is_relative_to(root):
        return Message("Skipped: it is a link to outside the folder. To have it read, add what it leads to.")
    if is_own(target) or any(map(is_clutter, target.relative_to(root).parts)) or is_secret_name(target.name):
        return Message("Skipped: it is a link to a file that is not read.")
    return None


def _add(found: Scan, source: Source, name: str, file: ScannedFile) -> None:
    """macOS spells accents apart (NFD). Where both spellings of a name exist and differ, each keeps its own."""
    twin = found.files.setdefault(name, file)
    if twin is not file and (
        file.is_placeholder or twin.is_placeholder or not filecmp.cmp(twin.file, file.file, False)
    ):
        found.files |= {source.document_path(one.file): one for one in (twin, file)}
