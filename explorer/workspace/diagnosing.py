"""A failing run's files, set against the source in the workspace."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from explorer.code.logs import junit_failures, read_failures
from explorer.code.program import Program
from explorer.code.ranking import diagnose
from explorer.code.spectrum import Coverage, read_coverage
from explorer.errors import InputError
from explorer.gate.redaction import BLOT
from explorer.ingest.readers.decoding import decode
from explorer.ingest.readers.source import MB, Refusal
from explorer.messages import Message
from explorer.model.diagnosis import PYTHON_ENDINGS, Diagnosis, Failure, RunFile
from explorer.model.graph import Quote
from explorer.store.protocol import DocumentText, Store
from explorer.workspace.indexing import stored_settings
from explorer.workspace.library import Library

_MOST_MEGABYTES = 500


def diagnose_here(
    store: Store, log: RunFile, coverage: RunFile | None, limit: int, source_file: Callable[[str], Path | None]
) -> Diagnosis:
    """For the user's own eyes."""
    texts = store.snapshot(lambda: store.evidence.texts(_sources(store, _paths(store))))
    code = Code(texts)
    found = code.diagnosis(log, coverage, limit)
    documents = dict.fromkeys(suspect.document for suspect in found.suspects)
    changed = [path for path in documents if _differs(source_file(path), code.program.texts[path])]
    if not changed:
        return found
    stale = Message("Changed since they were read: {files}. Ingest the folder again.", files=changed)
    return replace(found, warnings=(stale, *found.warnings))


def cleared_code(store: Store, library: Library) -> "Code":
    """The source as a model may know it. What stays here is blotted, with its line ends put back."""

    def with_lines(own: DocumentText) -> DocumentText:
        pairs = zip(own.text, store.evidence.text(own.path), strict=False) if BLOT in own.text else None
        return own._replace(text="".join(real if real.isspace() else c for c, real in pairs)) if pairs else own

    def read() -> list[DocumentText]:
        gate = library.gate
        return list(map(with_lines, gate.texts(_sources(store, gate.chosen()))))

    return Code(store.snapshot(read))


class Code:
    def __init__(self, texts: Iterable[DocumentText]) -> None:
        self._texts = {own.path: own for own in texts}
        self.program = Program({path: own.text for path, own in self._texts.items()})

    def diagnosis(self, log: RunFile, coverage: RunFile | None, limit: int) -> Diagnosis:
        if not self._texts:
            raise InputError("There is no Python source to look in. Ingest the project with --profile code.")
        found = diagnose(self.program, _failures(log), None if coverage is None else _coverage(coverage), limit)
        return replace(found, suspects=tuple(replace(own, quote=self.placed(own.quote)) for own in found.suspects))

    def passages(self, document: str, start: int, end: int) -> list[str]:
        return [own.id for own in self._texts[document].passages if own.start < end and start < own.end]

    def placed(self, quote: Quote) -> Quote:
        return quote._replace(passage=next(iter(self.passages(quote.document, quote.start, quote.end)), ""))


def _paths(store: Store) -> list[str]:
    return [entry.path for entry in store.evidence.text_entries()]


def _sources(store: Store, paths: Iterable[str]) -> list[str]:
    profile_of = stored_settings(store).profile_of
    return [path for path in paths if path.lower().endswith(PYTHON_ENDINGS) and profile_of(path).reads_code]


def _differs(file: Path | None, text: str) -> bool:
    """A file that is not at hand, or lies in an archive, says nothing."""
    try:
        return bool(file and file.suffix in PYTHON_ENDINGS and file.read_text("utf-8-sig") != text)
    except (OSError, UnicodeError):
        return False


def _failures(log: RunFile) -> list[Failure]:
    data = _content(log)
    try:
        text = data.decode() if data.isascii() and b"\0" not in data else decode(data).text
    except Refusal:
        raise InputError("The log is not text. If it is an archive of logs, unpack it and give one of them.") from None
    is_junit = text.lstrip().startswith("<") and "<testsuite" in text[:1000]
    if failures := junit_failures(_failed_cases(data)) if is_junit else read_failures(text):
        return failures
    raise InputError("The log shows no failure. Give the output of pytest or unittest, a traceback, or JUnit XML.")


def _failed_cases(data: bytes) -> Iterator[tuple[str, str]]:
    from lxml import etree

    root: Any = etree.fromstring(data.lstrip(), etree.XMLParser(resolve_entities=False, recover=True))
    for fault in () if root is None else root.xpath("//testcase/failure | //testcase/error"):
        case = fault.getparent()
        yield ".".join(filter(None, (case.get("classname"), case.get("name")))), fault.text or ""


def _coverage(file: RunFile) -> Coverage:
    return read_coverage(_content(file))


def _content(file: RunFile) -> bytes:
    if isinstance(file, bytes):
        return file
    try:
        with Path(file).expanduser().open("rb") as stream:
            data = stream.read(_MOST_MEGABYTES * MB + 1)
    except OSError as error:
        raise InputError("Cannot read {path}: {cause}.", path=os.fspath(file), cause=error.strerror) from error
    if len(data) > _MOST_MEGABYTES * MB:
        raise InputError("{file} is over {size} MB. Run fewer tests.", file=os.fspath(file), size=_MOST_MEGABYTES)
    return data
