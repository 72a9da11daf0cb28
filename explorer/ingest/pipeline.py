"""Brings the stored evidence in step with the files on disk."""

import hashlib
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from explorer.index_settings import IndexSettings
from explorer.ingest.refine import with_refinements
from explorer.ingest.scan import ScannedFile, scan
from explorer.ingest.sources import Source, Sources
from explorer.ingest.workers import Job, analyse_files, unread
from explorer.model.evidence import Document, DocumentEvidence
from explorer.progress import Progress, Report
from explorer.store.protocol import Store
from explorer.text import stable_id

ANALYSIS_VERSION = 1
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
    """`is_own` tells the workspace's own files. The caller holds the writer's lock, and derives the graph after."""

    store: Store
    settings: IndexSettings
    is_own: Callable[[Path], bool]
    report: Report

    def synchronise(self, sources: Sources, chosen: Sequence[Source], retry: Collection[str] = ()) -> Changes:
        """`retry` names documents to read again although their files are unchanged."""
        changes = Changes()
        files: dict[str, ScannedFile] = {}
        for source in chosen:
            files |= self._scan(sources, source, changes)
        ledger = {document.path: document for document in self.store.evidence.documents() if document.path not in retry}
        jobs = self._plan(files, ledger, changes)
        if changes.removed:
            self.store.evidence.remove(changes.removed)
        with closing(analyse_files(jobs, self.settings)) as results:
            self._store(results, len(jobs), changes)
        return changes

    def _scan(self, sources: Sources, source: Source, changes: Changes) -> dict[str, ScannedFile]:
        found = scan(source, self.is_own, self.report)
        # Asked after the scan, so that a drive unplugged during it deletes nothing either.
        if source.is_missing():
            changes.warnings.append(f"{source.root} is missing. Its documents were kept.")
            return {}
        for path, reason in found.closed.items():
            changes.warnings.append(f"Cannot open {source.file(path)}: {reason}. Its documents were kept.")
        for top in {path.partition("/")[0] for path in found.files}:
            if sources.owner(top) != source:
                changes.warnings.append(f"{source.file(top)} was not read: another source has that name. Rename it.")
                found.files = {path: file for path, file in found.files.items() if path.partition("/")[0] != top}
        unknown = tuple(f"{path}/".lstrip("/") for path in found.closed)
        changes.removed += [
            path
            for path in sources.owned_paths([source])
            if path not in found.files and not f"{path}/".startswith(unknown)
        ]
        return found.files

    def _plan(self, files: dict[str, ScannedFile], ledger: dict[str, Document], changes: Changes) -> list[Job]:
        """A stamp holds the settings, the content's hash and the signature. A file is hashed if the last differs."""
        version = stable_id(ANALYSIS_VERSION, self.settings.model_dump_json(), length=8)
        jobs, touched, closed = [], {}, []
        for index, (path, (file, size, signature)) in enumerate(files.items()):
            stamp = ledger[path].stamp if path in ledger else ""
            if stamp.startswith(version) and stamp.endswith(f":{signature}"):
                changes.unchanged += 1
                continue
            self.report(Progress("scan", index, len(files), path))
            try:
                content = f"{version}:{_content_hash(file) if size <= _LARGEST_HASHED_BYTES else signature}:"
            except OSError as error:
                # With no stamp it is tried again next time: a lock or a permission is not in the content.
                closed.append(unread(Job(file, path, size, ""), "failed", f"It cannot be opened: {error.strerror}."))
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

    def _store(self, results: Iterable[DocumentEvidence | None], total: int, changes: Changes) -> None:
        batch: list[DocumentEvidence] = []
        characters, flushed = 0, time.monotonic()
        for evidence in results:
            if evidence:
                batch.append(evidence)
                characters += len(evidence.text)
                changes.read.append(evidence.document.path)
            overdue = time.monotonic() - flushed > _BATCH_SECONDS
            if batch and (overdue or characters > _BATCH_CHARACTERS or len(changes.read) == total):
                self.store.evidence.replace(with_refinements(self.store, batch))
                batch, characters, flushed = [], 0, time.monotonic()
            self.report(Progress("read", len(changes.read), total, changes.read[-1] if changes.read else ""))


def _content_hash(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:24]
