"""The default store: one SQLite file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from explorer.errors import WorkspaceBusyError, WorkspaceError
from explorer.store.sqlite.database import Database
from explorer.store.sqlite.derivation import SqliteDerivation
from explorer.store.sqlite.evidence import SqliteEvidence
from explorer.store.sqlite.graph import SqliteGraph
from explorer.store.sqlite.migrations import migrate
from explorer.store.sqlite.records import SqliteRecords
from explorer.store.sqlite.search import SqliteSearch

WRITER_WAIT_SECONDS = 5


class SqliteStore:
    def __init__(self, path: Path, *, create: bool = False) -> None:
        if path.is_dir():
            raise WorkspaceError("{path} is a folder, not a workspace file.", path=path)
        if not create and not path.exists():
            raise WorkspaceError("There is no workspace at {path}. Ingest a folder to make one.", path=path)
        self.path = path.resolve()
        self._database = Database(self.path)
        try:
            migrate(self._database, create=create)
        except BaseException:
            self._database.close()
            raise
        self._writer = FileLock(f"{self.path}.lock")
        self.evidence = SqliteEvidence(self._database)
        self.derivation = SqliteDerivation(self._database)
        self.graph = SqliteGraph(self._database)
        self.search = SqliteSearch(self._database)
        self.records = SqliteRecords(self._database)

    def revision(self) -> int:
        return self._database.revision()

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            held = self._writer.acquire(timeout=WRITER_WAIT_SECONDS)
        except Timeout as error:
            raise WorkspaceBusyError(
                "Another ingest or correction is writing to {name}. Try again when it has finished.",
                name=self.path.name,
            ) from error
        except OSError as error:
            raise WorkspaceError(
                "Cannot write beside {path}: {cause}.", path=self.path, cause=error.strerror
            ) from error
        with held:
            yield

    def check(self) -> list[str]:
        with self._database.reading() as sql:
            faults = [line for (line,) in sql.execute("PRAGMA integrity_check") if line != "ok"]
        return faults or self.search.check()

    def close(self) -> None:
        self._database.close()
