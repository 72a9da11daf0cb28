"""Backups, going back to one, and saving what is left of a damaged workspace. A backup is a workspace file."""

from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from explorer.errors import DamagedWorkspaceError, InputError, WorkspaceError
from explorer.messages import Message
from explorer.progress import Progress, Report
from explorer.store.neo4j.address import Address
from explorer.store.protocol import Record, Store
from explorer.store.sqlite import SqliteStore
from explorer.store.sqlite.files import drafted
from explorer.store.sqlite.salvage import remains_of
from explorer.workspace import copying
from explorer.workspace.copying import CopyReport
from explorer.workspace.opening import UNFINISHED_COPY, refuse_unfinished_copy
from explorer.workspace.publishing import refuse_new_sources


def back_up(store: Store, target: Path, report: Report) -> None:
    """The file appears whole or not at all."""
    if target.exists():
        raise InputError("{path} exists already, and was left untouched. Give the backup a new name.", path=target)
    if isinstance(store, SqliteStore):
        store.back_up(target)
    else:
        with drafted(target) as draft:
            copying.copy_workspace(store, str(draft), "sqlite", report)


def restore(backup: Path, location: str, kind: str | None, report: Report) -> CopyReport:
    """What the workspace held until now is backed up first, and a warning says where."""
    if backup.suffix == ".neo4j":
        return _restore_dump(backup, location, report)
    with closing(SqliteStore(backup, untouched=True)) as source:
        refuse_unfinished_copy(source, str(backup))
        source.verify()
        try:
            with copying.open_target(location, kind) as target, target.writing():
                if isinstance(target, SqliteStore) and target.path == source.path:
                    raise InputError("{path} is the workspace itself. Choose one of its backups.", path=backup)
                refuse_new_sources(target)
                notes = [_set_aside(target, backup, report)] if copying.holds_work(target) else []
                done = copying.overwrite(target, source, report)
        except DamagedWorkspaceError as error:
            raise DamagedWorkspaceError(
                "{path} is damaged, and was left untouched. Restore the backup under a new name.", path=location
            ) from error
    return replace(done, warnings=(*notes, *done.warnings))


def salvage(damaged: Path, location: str, kind: str | None, report: Report) -> CopyReport:
    """Copy every document, correction, chat and other record that can still be read to a new workspace."""
    with remains_of(damaged) as remains, copying.new_target(location, kind) as target:
        copying.begin_copy(target, report)
        embedded: set[str] = set()
        for number, path in enumerate(remains.paths):
            report(Progress("copy", number, len(remains.paths), "Copying"))
            try:
                loaded = remains.store.evidence.load([path])
            except (WorkspaceError, ValueError):
                continue
            target.evidence.replace(loaded)
            with suppress(DamagedWorkspaceError):
                copying.copy_vectors(remains.store, target, loaded, embedded)
        copying.put_records(target, remains.records)
        done = copying.finish_copy(target, report)
    notes = [
        Message(
            "Corrections, chats, settings and other records: {saved:,} saved, {lost:,} known to be lost.",
            saved=len(remains.records),
            lost=remains.lost_records,
        ),
        Message("Ingest the new workspace again, to read the documents and make the vectors that were lost."),
    ]
    return replace(done, warnings=(*notes, *done.warnings))


def _restore_dump(backup: Path, location: str, report: Report) -> CopyReport:
    """The workspace is left in its older format, until this release opens it again."""
    from explorer.store.neo4j.dumps import check_dump, load_dump
    from explorer.store.neo4j.store import Neo4jStore

    check_dump(backup, address := Address.parse(location))
    guard = Record(*UNFINISHED_COPY, True)
    with closing(Neo4jStore(address, create=True, first_records=[guard])) as target, target.writing():
        notes = (_set_aside(target, backup, report),) if copying.holds_work(target) else ()
        target.records.put([guard])
        return CopyReport(*load_dump(target.database, backup, UNFINISHED_COPY), notes)


def _set_aside(store: Store, backup: Path, report: Report) -> Message:
    beside = store.path if isinstance(store, SqliteStore) else backup
    kept = beside.with_name(f"{beside.stem}.before-restore-{datetime.now():%Y-%m-%d-%H%M%S}.graph")
    back_up(store, kept, report)
    return Message("What the workspace held until now is in {path}.", path=kept)
