"""Brings the stored evidence in step with the files on disk."""

import os
import time
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from explorer.index_settings import IndexSettings, is_at
from explorer.ingest.documents import Entry, Job, Outcome, Unavailable, Unchanged, path_of
from explorer.ingest.refine import with_refinements
from explorer.ingest.sources import Source, Sources
from explorer.ingest.sources.removal import large_removal
from explorer.ingest.sources.scan import Scan, ScannedFile, scan
from explorer.ingest.sources.stamps import LARGEST_HASHED_BYTES, Stamp, hash_of_file
from explorer.ingest.web.pages import Pages
from explorer.ingest.workers import analyse_files
from explorer.messages import Message
from explorer.model.evidence import Document, DocumentEvidence
from explorer.progress import Progress, Report
from explorer.store.protocol import Store
from explorer.text import stable_id

ANALYSIS_VERSION = 3
"""Raise it when readers or extractors change what they find: the next ingest then reads every file again."""

_BATCH_CHARACTERS = 600_000
_BATCH_SECONDS = 2
_NOTICE_CHARACTERS, _NOTICE_SHRINKAGE = 600, 5


@dataclass(slots=True)
class Changes:
    read: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    unchanged: int = 0
    unconfirmed: int = 0
    warnings: list[str] = field(default_factory=list)


class Pipeline:
    """One run. The caller holds the writer's lock, and derives the graph after.

    `is_own` tells the workspace's own files. `before_change` is given the paths whose documents are about to be
    written or removed.
    """

    def __init__(
        self,
        store: Store,
        settings: IndexSettings,
        is_own: Callable[[Path], bool],
        before_change: Callable[[Collection[str]], None],
        report: Report,
    ) -> None:
        self.store, self.settings, self.is_own, self.report = store, settings, is_own, report
        self._before_change = before_change
        self._changes = Changes()
        self._stored = {document.path: document for document in store.evidence.documents()}
        self._versions: dict[tuple[object, ...], str] = {}
        self._members: defaultdict[str, list[Document]] = defaultdict(list)
        """By the path of their file."""

    def synchronise(
        self,
        sources: Sources,
        chosen: Sequence[Source],
        retry: Collection[str],
        *,
        yes: bool,
        written: Collection[Path] = (),
    ) -> Changes:
        """`retry` names documents to read again although their files are unchanged. Without a `yes`, a source that
        would lose many documents is left as it is. `written` are, if that is known, the only files that changed."""
        on_disk, sites = [s for s in chosen if not s.site], {source.prefix for source in chosen if source.site}
        scans = self._scan_only(sources, on_disk, written) or (self._scan(sources, each, yes) for each in on_disk)
        jobs = [job for found in scans for job in self._plan(found, retry)]
        with ExitStack() as stack:
            if sites:
                jobs += self._plan_pages(sites, retry, Path(stack.enter_context(TemporaryDirectory())))
            self._remove(self._changes.removed)
            outcomes = stack.enter_context(closing(analyse_files(jobs, self.settings)))
            for batch in self._in_batches(outcomes, {job.path: job for job in jobs}):
                self._replace(with_refinements(self.store, batch, self.settings.all_profiles))
        return self._changes

    def _plan_pages(self, sites: Collection[str], retry: Collection[str], scratch: Path) -> list[Job]:
        """The kept pages are to these sources what its files are to a folder."""
        kept, again = Pages(self.store.records), _with_containers(retry)
        pages = {page.path: page for page in kept.all() if page.folder in sites and not page.is_forgotten}
        owned = [document for path, document in self._stored.items() if path.partition("/")[0] in sites]
        self._changes.removed += sorted(self._gone(owned, Scan({path: ScannedFile(scratch, 0, "") for path in pages})))
        jobs, unread = list[Job](), list[DocumentEvidence]()
        for path, page in pages.items():
            stored = self._stored.get(path)
            stamp = Stamp(self._version(path, page.url), page.content)
            if stored and path not in again and Stamp.parse(stored.stamp)[:2] == stamp[:2]:
                self._changes.unchanged += 1 + len(self._members[path])
            elif (original := kept.original(path)) is not None:
                self.report(Progress("scan", len(jobs), len(pages), path))
                (file := scratch / str(len(jobs))).write_bytes(original)
                known = {member.path: member.stamp for member in self._members[path] if member.path not in again}
                jobs.append(Job(file, path, len(original), stamp, known, page=page))
            elif (document := replace(Entry(path).unread(page.state, page.reason).document, url=page.url)) != stored:
                unread.append(DocumentEvidence(document))
        if unread:
            self._replace(unread)
        return jobs

    def _scan_only(self, sources: Sources, chosen: Sequence[Source], written: Collection[Path]) -> list[Scan]:
        """Nothing, unless files were simply saved. Whatever may mean a removal is left to a scan of everything."""
        present, names, found = set(filter(os.path.lexists, written)), set[str](), Scan()
        for source in (source for source in chosen if not source.is_foreign):
            own = {file for file in written if file.is_relative_to(source.root)}
            names.update(map(source.document_path, own))
            files = scan(source, self.is_own, self.report, own & present).files if own & present else {}
            found.files |= {path: file for path, file in files.items() if sources.owner(path) == source}
        is_plain = all(unicodedata.is_normalized("NFC", name) for name in names)
        if not (present and is_plain and {each.file for each in found.files.values()} == present):
            return []
        below = tuple(f"{name}/" for name in names)
        owned = [document for path, document in self._stored.items() if path in names or path.startswith(below)]
        if self._gone(owned, found):
            self._members.clear()
            return []
        sites = {source.prefix for source in sources.all if source.site}
        pages = sum(path.partition("/")[0] in sites for path in self._stored) if sites else 0
        self._changes.unchanged += len(self._stored) - len(owned) - pages
        return [found]

    def _scan(self, sources: Sources, source: Source, yes: bool) -> Scan:
        warnings = self._changes.warnings
        if source.is_foreign:
            warnings.append(
                Message(
                    "{path} was added on another machine. Its documents were kept; if you have it, relocate it.",
                    path=source.root,
                )
            )
            return Scan()
        found = scan(source, self.is_own, self.report)
        # Asked after the scan, so that a drive unplugged during it deletes nothing either.
        if source.is_missing():
            warnings.append(Message("{path} is missing. Its documents were kept.", path=source.root))
            return Scan()
        for path, cause in found.closed.items():
            self._warn_kept(source.file(path), cause)
        for top in {path.partition("/")[0] for path in (*found.files, *found.skipped)}:
            if sources.owner(top) != source:
                warnings.append(
                    Message("{path} was not read: another source has that name. Rename it.", path=source.file(top))
                )
                found.files = {path: file for path, file in found.files.items() if path.partition("/")[0] != top}
                found.skipped = {path: why for path, why in found.skipped.items() if path.partition("/")[0] != top}
        owned = [document for path, document in self._stored.items() if sources.owner(path) == source]
        gone = self._gone(owned, found)
        if gone and not (source.is_file or found.files or found.skipped):
            warnings.append(
                Message("{path} is empty. Its documents were kept; to remove them, forget it.", path=source.root)
            )
            return Scan()
        if not yes and (count := large_removal(owned, gone, found.files)):
            self._changes.unconfirmed += count
            warnings.append(
                Message(
                    "{path} lacks {count:,} of its {total:,} documents. "
                    "It was left as it was, since removing them needs a yes.",
                    path=source.root,
                    count=count,
                    total=len(owned),
                )
            )
            return Scan()
        self._changes.removed += sorted(gone)
        return found

    def _gone(self, owned: Sequence[Document], found: Scan) -> set[str]:
        gone, unknown = set(), tuple(f"{path}/".lstrip("/") for path in found.closed)
        for document in owned:
            if (path := document.path) in found.files or path in found.skipped:
                continue
            if document.container and (file := next((p for p in _above(path) if p in found.files), None)):
                self._members[file].append(document)
            elif not f"{path}/".startswith(unknown):
                gone.add(path)
        return gone

    def _plan(self, found: Scan, retry: Collection[str]) -> list[Job]:
        again = _with_containers(retry)
        jobs, touched = [], dict[str, str]()
        listed = [Entry(path).unread("unsupported", reason) for path, reason in found.skipped.items()]
        for index, (path, (file, size, signature, is_placeholder)) in enumerate(found.files.items()):
            stored = self._stored.get(path)
            old = Stamp.parse(stored.stamp if stored and not stored.container and path not in again else "")
            new, version = old, self._version(path)
            if is_placeholder and not (stored and stored.stamp):
                reason = Message("Skipped: it is only in the cloud. To have it read, keep it on this device.")
                listed.append(Entry(path).unread("unsupported", reason))
                continue
            if not is_placeholder and (old.version, old.signature) != (version, signature):
                self.report(Progress("scan", index, len(found.files), path))
                try:
                    new = Stamp(version, hash_of_file(file) if size <= LARGEST_HASHED_BYTES else signature, signature)
                except OSError as error:
                    listed += self._put_off(file, Unavailable(path, error.strerror or str(error)))
                    continue
            if (new.version, new.content) == (old.version, old.content):
                self._changes.unchanged += 1 + len(self._members[path])
                touched |= {path: str(new)} if new != old else {}
            else:
                known = {member.path: member.stamp for member in self._members[path] if member.path not in again}
                jobs.append(Job(file, path, size, new, known))
        if touched:
            self.store.evidence.restamp(touched)
        if listed := [entry for entry in listed if entry.document != self._stored.get(entry.document.path)]:
            self._replace(listed)
        return jobs

    def _version(self, path: str, *address: str) -> str:
        """Of the code and the settings that a file is read with. Most files share theirs. A page has its `address`."""
        settings = self.settings
        key = id(settings.profile_of(path)), address, *(own for own in settings.test_columns if is_at(own, path))
        if key not in self._versions:
            bearing = settings.for_file(path).model_dump_json(exclude={"learned_facts"})
            self._versions[key] = stable_id(ANALYSIS_VERSION, bearing, *address, length=8)
        return self._versions[key]

    def _put_off(self, file: Path, unavailable: Unavailable) -> list[DocumentEvidence]:
        """What is known stays. Its old stamp, or else none, has it tried again: a lock is not in the content."""
        path, cause = unavailable
        if path in self._stored and self._stored[path].stamp:
            self._warn_kept(file, cause)
            return []
        return [Entry(path).unread("failed", Message("It cannot be opened: {cause}.", cause=cause))]

    def _warn_kept(self, file: Path, cause: str) -> None:
        warning = Message("Cannot open {path}: {cause}. Its documents were kept.", path=file, cause=cause)
        self._changes.warnings.append(warning)

    def _in_batches(
        self, outcomes: Iterable[Outcome | None], jobs: Mapping[str, Job]
    ) -> Iterator[list[DocumentEvidence]]:
        batch: list[DocumentEvidence] = []
        read, unchanged = set[str](), set[str]()
        characters, finished, flushed, latest = 0, 0, time.monotonic(), ""
        for outcome in outcomes:
            latest = path_of(outcome) if outcome else latest
            finished += 1 if outcome and latest in jobs else 0
            if isinstance(outcome, Unchanged):
                unchanged.add(latest)
            elif isinstance(outcome, Unavailable):
                batch += self._put_off(jobs[latest].file, outcome)
            elif outcome and self._has_gone_blank(outcome, jobs):
                warning = Message(
                    "{address} now shows little or no text, so its earlier text was kept.", address=outcome.document.url
                )
                self._changes.warnings.append(warning)
            elif outcome:
                batch.append(outcome)
                characters += len(outcome.text)
                read.add(latest)
                self._changes.read.append(latest)
                self._drop_former_members(latest, read, unchanged)
            overdue = time.monotonic() - flushed > _BATCH_SECONDS
            if batch and (overdue or characters > _BATCH_CHARACTERS or finished == len(jobs)):
                yield batch
                batch, characters, flushed = [], 0, time.monotonic()
            self.report(Progress("read", finished, len(jobs), latest))

    def _has_gone_blank(self, read: DocumentEvidence, jobs: Mapping[str, Job]) -> bool:
        """A site in trouble, or one that checks for robots, sends a blank or a notice and calls it a success."""
        path = read.document.path
        is_page = path in jobs and jobs[path].page and path in self._stored and not self._members.get(path)
        is_short = is_page and len(read.text) < _NOTICE_CHARACTERS
        return bool(is_short and _NOTICE_SHRINKAGE * len(read.text) < len(self.store.evidence.text(path) or ""))

    def _drop_former_members(self, file: str, read: set[str], unchanged: set[str]) -> None:
        others = [member.path for member in self._members.get(file, ()) if member.path not in read]
        former = [path for path in others if unchanged.isdisjoint((path, *_above(path)))]
        self._changes.unchanged += len(others) - len(former)
        self._changes.removed += former
        self._remove(former)

    def _replace(self, batch: Sequence[DocumentEvidence]) -> None:
        self._before_change([evidence.document.path for evidence in batch])
        self.store.evidence.replace(batch)

    def _remove(self, paths: Collection[str]) -> None:
        if paths:
            self._before_change(paths)
            self.store.evidence.remove(paths)


def _with_containers(paths: Iterable[str]) -> set[str]:
    return {above for path in paths for above in (path, *_above(path))}


def _above(path: str) -> list[str]:
    return [str(parent) for parent in PurePosixPath(path).parents]
