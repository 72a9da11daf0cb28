"""One file in, the evidence of each document that it holds out: messages, attachments, archived files, and itself."""

import io
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from explorer.errors import ExplorerError
from explorer.index_settings import IndexSettings
from explorer.ingest.readers.dispatch import our_fault, read_source
from explorer.ingest.readers.members import members, opened, unpacked
from explorer.ingest.readers.source import MAX_TEXT_BYTES, Attachment, Refusal, Source
from explorer.ingest.sources.stamps import LARGEST_HASHED_BYTES, Stamp, hash_of, signature_of
from explorer.ingest.web.pages import Page, Pages
from explorer.messages import Message
from explorer.model.card import CardValue
from explorer.model.evidence import Document, DocumentEvidence
from explorer.model.parsed import Parsed, State

_SLOWEST_CHARACTERS_A_SECOND = 1_000
_SLOWEST_BYTES_A_SECOND = 100_000


@dataclass(frozen=True, slots=True)
class Job:
    """`known` has the stamps of the members that are stored. `done` names those that a fallen process has seen to.

    For a web `page`, `file` is a scratch copy of it.
    """

    file: Path
    path: str
    size: int
    stamp: Stamp
    known: Mapping[str, str] = field(default_factory=dict)
    done: frozenset[str] = frozenset()
    page: Page | None = None


class Entry(NamedTuple):
    """A document that is about to be read."""

    path: str
    stamp: str = ""
    container: str = ""

    def unread(self, state: State, reason: str) -> DocumentEvidence:
        title = PurePosixPath(self.path).stem
        return DocumentEvidence(Document(self.path, title, state, reason, stamp=self.stamp, container=self.container))


class Unchanged(NamedTuple):
    """A member that is as stored, with all that it holds."""

    path: str


class Unavailable(NamedTuple):
    """A file that cannot be had at present. That says nothing about its content."""

    path: str
    cause: str


Outcome = DocumentEvidence | Unchanged | Unavailable
Tell = Callable[[float | Entry], None]
"""A sign of life: how many extra seconds are needed, or which document is next."""


def path_of(outcome: Outcome) -> str:
    return outcome.document.path if isinstance(outcome, DocumentEvidence) else outcome.path


def read_and_analyse(job: Job, settings: IndexSettings, tell: Tell) -> Iterator[Outcome]:
    """A document comes after its members, so a stored stamp vouches for all below it. The file comes last."""
    try:
        with _snapshot(job.file, lambda: tell(0)) as (source, content, signature):
            stamp = Stamp(job.stamp.version, content, signature)
            if page := job.page:
                source = replace(source, name=PurePosixPath(job.path).name, charset=page.charset)
            for outcome in _Walk(job, settings, tell).documents(source, Entry(job.path, str(stamp))):
                if page and isinstance(outcome, DocumentEvidence):
                    outcome = replace(outcome, document=replace(outcome.document, url=page.url, fetched=page.fetched))
                yield outcome
    except OSError as error:
        yield Unavailable(job.path, error.strerror or str(error))


def original_bytes(file: Path, path: str) -> bytes | None:
    """The file's bytes or, given a path inside it, that member's. None if it is no longer there."""
    try:
        with file.open("rb") as stream:
            source = Source(file.name, stream, file.stat().st_size, lambda: None)
            return unpacked(source, path) if path else stream.read()
    except (OSError, Refusal):
        return None


def kept_bytes(pages: Pages, document: str) -> bytes | None:
    """The same for a document from the web."""
    for path in (PurePosixPath(document), *PurePosixPath(document).parents):
        if (data := pages.original(str(path))) is not None:
            within = document.removeprefix(str(path)).lstrip("/")
            with suppress(Refusal):
                return (
                    unpacked(Source(path.name, io.BytesIO(data), len(data), lambda: None), within) if within else data
                )
    return None


@contextmanager
def _snapshot(file: Path, alive: Callable[[], None]) -> Iterator[tuple[Source, str, str]]:
    """The file with its hash and signature. The bytes that are hashed are the very bytes that will be read."""
    # By its path, as the scan takes it: on Windows an open file reports another ctime.
    signature = signature_of(file.stat())
    with file.open("rb") as stream:
        if (size := os.fstat(stream.fileno()).st_size) > LARGEST_HASHED_BYTES:
            yield Source(file.name, stream, size, alive), signature, signature
            return
        data = stream.read()
    yield Source(file.name, io.BytesIO(data), len(data), alive), hash_of(data), signature


@dataclass(frozen=True, slots=True)
class _Walk:
    job: Job
    settings: IndexSettings
    tell: Tell

    def documents(
        self, source: Source, entry: Entry, hidden: bool = False, date: str | None = None
    ) -> Iterator[Outcome]:
        """`hidden` and `date` come from the container: a message dates an attachment that has no date of its own."""
        self.tell(entry)
        # A library shows no sign of life until it has parsed the whole.
        if seconds := min(source.size, MAX_TEXT_BYTES) // _SLOWEST_BYTES_A_SECOND:
            self.tell(seconds)
        try:
            parsed = read_source(source, as_code=self.settings.profile_of(entry.path).reads_code)
        except MemoryError:
            yield _out_of_memory(entry)
            return
        if self.job.page and not entry.container:
            parsed = _as_on_its_site(parsed, self.job.page)
        for member in members(source):
            inner = Entry(f"{entry.path}/{member.name}", container=entry.path)
            if inner.path not in self.job.done:
                member = member._replace(hidden=hidden or member.hidden)
                yield from self._member(source, member, inner, parsed.date if parsed.mail else date)
        if hidden:
            parsed = replace(parsed, blocks=tuple(b._replace(hidden=True) for b in parsed.blocks), title="", tags=())
        if source.attachments or seconds:
            self.tell(entry)
        evidence = self._analysed(parsed, entry)
        if date and not (document := evidence.document).date:
            dated = replace(document, date=date, card=(*document.card, CardValue("date", date, "header")))
            evidence = replace(evidence, document=dated)
        yield evidence

    def _member(self, outer: Source, member: Attachment, entry: Entry, date: str | None) -> Iterator[Outcome]:
        self.tell(entry)
        try:
            source = opened(outer, member)
        except Refusal as refusal:
            yield entry.unread(refusal.state, refusal.reason)
            return
        context = f"{date or ''}{'-hidden' if member.hidden else ''}"
        entry = entry._replace(stamp=str(Stamp(self.job.stamp.version, hash_of(source.stream.read()), context)))
        source.stream.seek(0)
        if self.job.known.get(entry.path) == entry.stamp:
            yield Unchanged(entry.path)
        else:
            yield from self.documents(source, entry, member.hidden, date)

    def _analysed(self, parsed: Parsed, entry: Entry) -> DocumentEvidence:
        from explorer.ingest.analyse import analyse

        # Analysis shows no sign of life, so its time is asked for beforehand. The thorough tagger must load first.
        seconds = len(parsed.text) // _SLOWEST_CHARACTERS_A_SECOND
        if seconds > 10 or self.settings.thorough:
            self.tell(10 * seconds + 600 if self.settings.thorough else seconds)
        try:
            return analyse(parsed, entry.path, entry.stamp, self.settings, entry.container)
        except ExplorerError:
            raise  # A missing model is no fault of this file, and would fail them all.
        except MemoryError:
            return _out_of_memory(entry)
        except Exception as error:
            return entry.unread("failed", our_fault(entry.path, error).reason)


def _as_on_its_site(parsed: Parsed, page: Page) -> Parsed:
    from explorer.ingest.web.addresses import link_within

    marks = (m._replace(target=link_within(m.target, page.url, page.folder)) if m.target else m for m in parsed.marks)
    return replace(parsed, marks=tuple(marks), created=parsed.created or page.published)


def _out_of_memory(entry: Entry) -> DocumentEvidence:
    return entry.unread("too_large", Message("Reading it ran out of memory. Split the file."))
