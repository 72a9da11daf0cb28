"""Brings the stored evidence in step with the files on disk."""

import hashlib
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from explorer.index_settings import IndexSettings
from explorer.ingest.refine import with_refinements
from explorer.ingest.sources import Source, Sources
from explorer.ingest.sources.moves import find_moves, moved_forms
from explorer.ingest.sources.scan import ScannedFile, scan
from explorer.ingest.workers import Job, analyse_files, unread
from explorer.messages import Message
from explorer.model.evidence import DocumentEvidence
from explorer.progress import Progress, Report
from explorer.store.protocol import Store
from explorer.text import stable_id

ANALYSIS_VERSION = 2
"""Raise it when readers or extractors change what they find: the next ingest then reads every file again."""

_BATCH_CHARACTERS = 600_000
_BATCH_SECONDS = 2
_LARGEST_HASHED_BYTES = 2**29


@dataclass(slots=True)
class Changes:
    read: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    unchanged: int = 0
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Pipeline:
    """The caller holds the writer's lock, and derives the graph after.

    `is_own` tells the workspace's own files. `on_move` is given a moved file's old path, its new one, and the new
    form for each that changed; None if nobody needs to know.
    """

    store: Store
    settings: IndexSettings
    is_own: Callable[[Path], bool]
    on_move: Callable[[str, str, Mapping[str, str]], None] | None
    report: Report

    def synchronise(self, sources: Sources, chosen: Sequence[Source], retry: Collection[str] = ()) -> Changes:
        """`retry` names documents to read again although their files are unchanged."""
        changes = Changes()
        files: dict[str, ScannedFile] = {}
        for source in chosen:
            files |= self._scan(sources, source, changes)
        stamps = {document.path: document.stamp for document in self.store.evidence.documents()}
        jobs = self._plan(files, {path: stamp for path, stamp in stamps.items() if path not in retry}, changes)
        moves = _moves(changes.removed, jobs, stamps) if self.on_move else {}
        # A moved file keeps its old entry until it has been read, so that the run after a stopped one sees the move.
        if deleted := set(changes.removed) - set(moves.values()):
            self.store.evidence.remove(deleted)
        with closing(analyse_files(jobs, self.settings)) as results:
            for batch in self._in_batches(results, len(jobs), changes):
                self._store(with_refinements(self.store, batch, self.settings.profile), moves)
        return changes

    def _scan(self, sources: Sources, source: Source, changes: Changes) -> dict[str, ScannedFile]:
        found = scan(source, self.is_own, self.report)
        # Asked after the scan, so that a drive unplugged during it deletes nothing either.
        if source.is_missing():
            changes.warnings.append(Message("{path} is missing. Its documents were kept.", path=source.root))
            return {}
        for path, reason in found.closed.items():
            changes.warnings.append(
                Message("Cannot open {path}: {cause}. Its documents were kept.", path=source.file(path), cause=reason)
            )
        for top in {path.partition("/")[0] for path in found.files}:
            if sources.owner(top) != source:
                changes.warnings.append(
                    Message("{path} was not read: another source has that name. Rename it.", path=source.file(top))
                )
                found.files = {path: file for path, file in found.files.items() if path.partition("/")[0] != top}
        unknown = tuple(f"{path}/".lstrip("/") for path in found.closed)
        changes.removed += [
            path
            for path in sources.owned_paths([source])
            if path not in found.files and not f"{path}/".startswith(unknown)
        ]
        return found.files

    def _plan(self, files: dict[str, ScannedFile], stamps: Mapping[str, str], changes: Changes) -> list[Job]:
        """A stamp holds the settings, the content's hash and the signature. A file is hashed if the last differs."""
        version = stable_id(ANALYSIS_VERSION, self.settings.model_dump_json(), length=8)
        jobs, touched, closed = [], {}, []
        for index, (path, (file, size, signature)) in enumerate(files.items()):
            stamp = stamps.get(path, "")
            if stamp.startswith(version) and stamp.endswith(f":{signature}"):
                changes.unchanged += 1
                continue
            self.report(Progress("scan", index, len(files), path))
            try:
                content = f"{version}:{_content_hash(file) if size <= _LARGEST_HASHED_BYTES else signature}:"
            except OSError as error:
                # With no stamp it is tried again next time: a lock or a permission is not in the content.
                closed.append(
                    unread(
                        Job(file, path, size, ""),
                        "failed",
                        Message("It cannot be opened: {cause}.", cause=error.strerror),
                    )
                )
                continue
            if stamp.startswith(content):
                changes.unchanged += 1
                touched[path] = content + signature
            else:
                jobs.append(Job(file, path, size, content + signature))
        if touched:
            self.store.evidence.restamp(touched)
        if closed:
            self.store.evidence.replace(closed)
        return jobs

    def _in_batches(
        self, results: Iterable[DocumentEvidence | None], total: int, changes: Changes
    ) -> Iterator[list[DocumentEvidence]]:
        batch: list[DocumentEvidence] = []
        characters, flushed = 0, time.monotonic()
        for evidence in results:
            if evidence:
                batch.append(evidence)
                characters += len(evidence.text)
                changes.read.append(evidence.document.path)
            overdue = time.monotonic() - flushed > _BATCH_SECONDS
            if batch and (overdue or characters > _BATCH_CHARACTERS or len(changes.read) == total):
                yield batch
                batch, characters, flushed = [], 0, time.monotonic()
            self.report(Progress("read", len(changes.read), total, changes.read[-1] if changes.read else ""))

    def _store(self, batch: Sequence[DocumentEvidence], moves: Mapping[str, str]) -> None:
        moved = {moves[new.document.path]: new for new in batch if new.document.path in moves}
        if moved and self.on_move:
            for old in self.store.evidence.load(moved):
                new = moved[old.document.path]
                self.on_move(old.document.path, new.document.path, moved_forms(old, new))
            self.store.evidence.remove(moved)
        self.store.evidence.replace(batch)


def _moves(removed: Iterable[str], jobs: Iterable[Job], stamps: Mapping[str, str]) -> dict[str, str]:
    """A copy that was there already, and is merely read again, is not where a file has moved to."""
    arrived = {job.path: _hash_in(job.stamp) for job in jobs}
    arrived = {path: content for path, content in arrived.items() if content != _hash_in(stamps.get(path, ""))}
    return find_moves({path: _hash_in(stamps[path]) for path in removed}, arrived)


def _hash_in(stamp: str) -> str:
    return stamp.partition(":")[2].partition(":")[0]


def _content_hash(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:24]
