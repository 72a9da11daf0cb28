"""Connections and transactions on one file, for any number of threads."""

import json
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from explorer.errors import WorkspaceBusyError, WorkspaceError

LISTED = "(SELECT value FROM json_each(?))"
"""Follows IN, and takes one parameter made by `listed`, however long the list is."""

_BUSY_SECONDS = 30


def listed(values: Iterable[object]) -> str:
    values = list(values)
    return json.dumps(values, ensure_ascii=False) if values else "[]"


def unlisted(stored: str) -> tuple[str, ...]:
    return () if stored == "[]" else tuple(json.loads(stored))


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: list[sqlite3.Connection] = []
        self._closed = False
        self._verified = False

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """A connection outside any transaction, which no other thread uses meanwhile."""
        if self._closed:
            raise WorkspaceError("The workspace {name} is closed.", name=self.path.name)
        try:
            try:
                sql = self._idle.pop()
            except IndexError:
                sql = self._connect()
            try:
                yield sql
            finally:
                sql.rollback()
                self._idle.append(sql)
                if self._closed:
                    self.close()
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self.connection() as sql:
            sql.execute("BEGIN")
            yield sql

    @contextmanager
    def changing(self, *, revises: bool = True) -> Iterator[sqlite3.Connection]:
        with self.connection() as sql:
            # Writing to a damaged file spreads the damage, so the first real change looks the whole file over.
            if revises and not self._verified:
                if sql.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
                    raise self._damaged()
                self._verified = True
            sql.execute("BEGIN IMMEDIATE")
            yield sql
            if revises:
                sql.execute("UPDATE state SET revision = revision + 1")
            sql.commit()

    def empty_log(self) -> None:
        """Deleted text is overwritten in the file, but the write-ahead log still holds the old pages."""
        with self.connection() as sql:
            sql.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def revision(self) -> int:
        with self.connection() as sql:
            return int(sql.execute("SELECT revision FROM state").fetchall()[0][0])

    def close(self) -> None:
        self._closed = True
        # Another thread may take the last one at any moment.
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _connect(self) -> sqlite3.Connection:
        # On a read-only drive SQLite cannot make its side files, and reads only if told that nothing will change.
        frozen = self.path.exists() and not os.access(self.path.parent, os.W_OK)
        frozen = frozen and not Path(f"{self.path}-wal").exists()
        address = f"{self.path.as_uri()}?immutable=1" if frozen else self.path
        sql = sqlite3.connect(address, _BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=frozen)
        try:
            sql.executescript(
                "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA cache_size = -262144;"
                "PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 16000; PRAGMA trusted_schema = OFF"
            )
        except sqlite3.Error:
            sql.close()
            raise
        sql.create_function("regexp", 2, lambda pattern, text: bool(re.fullmatch(pattern, text)), deterministic=True)
        return sql

    def _damaged(self) -> WorkspaceError:
        return WorkspaceError("{path} is damaged. Restore a copy, or ingest into a new workspace.", path=self.path)

    def _explain(self, error: sqlite3.DatabaseError) -> WorkspaceError:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_NOTADB:
                return WorkspaceError(
                    "{path} is not a GraphRAG Explorer workspace. It was left untouched.", path=self.path
                )
            case sqlite3.SQLITE_CORRUPT:
                return self._damaged()
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                return WorkspaceError(
                    "The disk that holds {path} is full or failing ({cause}). "
                    "What was saved is intact: free some space and run this again.",
                    path=self.path,
                    cause=error,
                )
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                return WorkspaceBusyError(
                    "Another program is writing to {name}. Try again shortly.", name=self.path.name
                )
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY:
                return WorkspaceError(
                    "Cannot write to {path}. Check that its folder exists and is writable.", path=self.path
                )
        return WorkspaceError("Cannot use the workspace {path}: {cause}.", path=self.path, cause=error)
