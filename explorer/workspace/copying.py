"""A whole workspace from one store to another. The graph is not copied: it is derived again from the evidence."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass

from explorer.batches import batches
from explorer.edits.journal import Journal
from explorer.edits.replay import Replay
from explorer.errors import InputError, WorkspaceBusyError
from explorer.ingest.derive import derive
from explorer.model.evidence import DocumentEvidence
from explorer.progress import Progress, Report
from explorer.store.protocol import Record, Store
from explorer.workspace.indexing import stored_settings
from explorer.workspace.opening import UNFINISHED_COPY, open_any_store
from explorer.workspace.publishing import publish

_MOST_DOCUMENTS_AT_ONCE = 500
_CHARACTERS_AT_ONCE = 600_000
_VECTORS_AT_ONCE = 1_000
_RECORDS_AT_ONCE = 500
_STORES_OWN_RECORDS = ("fast-graphrag", UNFINISHED_COPY[0])
"""How the kinds begin that describe a store and not the workspace in it."""

Adapt = Callable[[Sequence[Record]], list[Record]]
"""Makes the records fit their new workspace."""


@dataclass(frozen=True, slots=True)
class CopyReport:
    documents: int
    passages: int
    vectors: int
    warnings: tuple[str, ...] = ()


def copy_workspace(source: Store, location: str, kind: str | None, report: Report, adapt: Adapt = list) -> CopyReport:
    """The target must be new, empty, or what an interrupted copy left."""
    with new_target(location, kind) as target:
        return overwrite(target, source, report, adapt)


def open_target(location: str, kind: str | None) -> closing[Store]:
    """If it is new, it is born as an unfinished copy, so a kill can leave no empty workspace that opens."""
    return closing(open_any_store(location, create=True, kind=kind, first_records=[Record(*UNFINISHED_COPY, True)]))


@contextmanager
def new_target(location: str, kind: str | None) -> Iterator[Store]:
    with open_target(location, kind) as target:
        _require_room(target, location)
        with target.writing():
            # Someone may have filled it while we waited to be its writer.
            _require_room(target, location)
            yield target


def overwrite(target: Store, source: Store, report: Report, adapt: Adapt = list) -> CopyReport:
    """The caller holds the target's writer's lock, as for the two steps below."""
    begin_copy(target, report)
    revision = source.revision()
    _copy_documents(source, target, report)
    put_records(target, adapt(source.records.find()))
    if source.revision() != revision:
        raise WorkspaceBusyError("The workspace changed while it was being copied. Run the copy again.")
    return finish_copy(target, report)


def begin_copy(target: Store, report: Report) -> None:
    target.records.put([Record(*UNFINISHED_COPY, True)])
    if paths := [document.path for document in target.evidence.documents()]:
        target.evidence.remove(paths)
    derive(target, Replay(Journal(target)), report)
    target.evidence.prune()
    target.search.clear_vectors()
    keys = defaultdict(list)
    for record in _workspaces_own(target.records.find()):
        keys[record.kind].append(record.key)
    for kind in keys:
        target.records.delete(kind, keys[kind])


def finish_copy(target: Store, report: Report) -> CopyReport:
    derive(target, Replay(Journal(target)), report)
    target.evidence.prune()
    target.search.tidy_vectors(report)
    warnings = publish(target, stored_settings(target).all_profiles, report)
    kind, key = UNFINISHED_COPY
    target.records.delete(kind, [key])
    counts = target.graph.counts()
    return CopyReport(counts.documents, counts.passages, target.search.totals().embedded, tuple(warnings))


def put_records(target: Store, records: Sequence[Record]) -> None:
    for batch in batches(_workspaces_own(records), _RECORDS_AT_ONCE):
        target.records.put(batch)


def holds_work(store: Store) -> bool:
    if store.records.get(*UNFINISHED_COPY):
        return False
    return bool(store.evidence.documents() or _workspaces_own(store.records.find()))


def _require_room(target: Store, location: str) -> None:
    if holds_work(target):
        raise InputError("{path} already holds a workspace, and was left untouched. Copy to a new one.", path=location)


def _workspaces_own(records: Sequence[Record]) -> list[Record]:
    return [record for record in records if not record.kind.startswith(_STORES_OWN_RECORDS)]


def _copy_documents(source: Store, target: Store, report: Report) -> None:
    paths = [document.path for document in source.evidence.documents()]
    embedded: set[str] = set()
    done, step = 0, 1
    while done < len(paths):
        report(Progress("copy", done, len(paths), "Copying"))
        loaded = source.evidence.load(paths[done : done + step])
        for batch in batches(loaded, _CHARACTERS_AT_ONCE, lambda evidence: len(evidence.text)):
            target.evidence.replace(batch)
            copy_vectors(source, target, batch, embedded)
        done += step
        # The ledger does not tell sizes, so the documents just seen stand in for the next ones.
        characters = sum(len(evidence.text) for evidence in loaded)
        step = max(1, min(4 * step, step * _CHARACTERS_AT_ONCE // (characters + 1), _MOST_DOCUMENTS_AT_ONCE))


def copy_vectors(source: Store, target: Store, batch: Sequence[DocumentEvidence], embedded: set[str]) -> None:
    digests = {passage.digest for evidence in batch for passage in evidence.passages} - embedded
    for part in batches(sorted(digests), _VECTORS_AT_ONCE):
        if vectors := source.search.vectors(part):
            target.search.put_vectors(vectors)
            embedded.update(vectors)
