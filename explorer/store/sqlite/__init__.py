"""The default store: one SQLite file."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TypeVar

from explorer.errors import WorkspaceError
from explorer.store.protocol import Record
from explorer.store.snapshots import Snapshots
from explorer.store.sqlite.database import Database
from explorer.store.sqlite.derivation import SqliteDerivation
from explorer.store.sqlite.evidence import SqliteEvidence
from explorer.store.sqlite.graph import SqliteGraph
from explorer.store.sqlite.migrations import prepare
from explorer.store.sqlite.records import SqliteRecords
from explorer.store.sqlite.search import SqliteSearch

T = TypeVar("T")

WRITER_WAIT_SECONDS = 5


class SqliteStore:
    """A new file is born with `first_records`. An `untouched` one is opened only to be read, and is not migrated."""

    def __init__(
        self, path: Path, *, create: bool = False, untouched: bool = False, first_records: Sequence[Record] = ()
    ) -> None:
        if path.is_dir():
            raise WorkspaceError("{path} is a folder, not a workspace file.", path=path)
        if not create and not path.exists():
            raise WorkspaceError("There is no workspace at {path}. Ingest a folder to make one.", path=path)
        self.path = path.resolve()
        self._database = Database(self.path)
        try:
            prepare(self._database, create=create, untouched=untouched, first_records=first_records)
        except BaseException:
            self._database.close()
            raise
        self._snapshots = Snapshots()
        self.evidence = SqliteEvidence(self._database)
        self.derivation = SqliteDerivation(self._database)
        self.graph = SqliteGraph(self._database)
        self.search = SqliteSearch(self._database)
        self.records = SqliteRecords(self._database)

    def revision(self) -> int:
        return self._database.revision()

    def writing(self) -> AbstractContextManager[None]:
        return self._database.writer(WRITER_WAIT_SECONDS)

    def snapshot(self, work: Callable[[], T]) -> T:
        return self._snapshots.run(self._isolated, work)

    def after_snapshot(self, action: Callable[[], object]) -> None:
        self._snapshots.after(action)

    def verify(self) -> None:
        """Raise `DamagedWorkspaceError` if the file is damaged."""
        self._database.verify()

    def back_up(self, target: Path) -> None:
        """A damaged file is refused, so that nobody relies on such a backup."""
        self.verify()
        self._database.back_up(target)

    def check(self) -> list[str]:
        with self._database.reading() as sql:
            faults = [line for (line,) in sql.execute("PRAGMA integrity_check") if line != "ok"]
            sizes = 0 if faults else sql.execute("SELECT count(DISTINCT length(vector)) FROM vectors").fetchone()[0]
        if faults:
            self._database.damaged()
        if sizes > 1:
            return ["The vectors differ in size, so two models made them. Embed again (--reembed)."]
        return faults or self.search.check()

    def close(self) -> None:
        self._database.close()

    def _isolated(self, work: Callable[[], T]) -> T:
        with self._database.reading():
            # The first read takes the file's lock. On a share it may wait, which it must not do under search's lock.
            self.revision()
            return work()
