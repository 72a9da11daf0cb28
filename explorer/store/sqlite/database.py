"""Connections and transactions on one file, for any number of threads."""

import json
import os
import re
import sqlite3
import stat
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from explorer.errors import DamagedWorkspaceError, WorkspaceBusyError, WorkspaceError
from explorer.store.sqlite.files import PRIVATE, create_private, drafted, is_on_network, side_files

LISTED = "(SELECT value FROM json_each(?))"
"""Follows IN, and takes one parameter made by `listed`, however long the list is."""

_BUSY_SECONDS = 30
_READERS_WAIT_SECONDS = 0.25
# A reader does as well with the system's cache, which all of the window's processes share.
_WRITER_KILOBYTES, _READER_KILOBYTES = 256 * 1024, 8 * 1024


def listed(values: Iterable[object]) -> str:
    values = list(values)
    return json.dumps(values, ensure_ascii=False) if values else "[]"


class _Thread(threading.local):
    reading: sqlite3.Connection | None = None


class Database:
    def __init__(self, path: Path) -> None:
        self.path = self._file = path
        self._idle: list[sqlite3.Connection] = []
        self._thread = _Thread()
        self._scratch: TemporaryDirectory[str] | None = None
        self._closed = self._refuses_changes = False
        self._is_sound: bool | None = None
        self._verifying = threading.Lock()
        with suppress(OSError):  # SQLite's own attempt gives the message.
            create_private(path)
        mode = stat.S_IMODE(path.stat().st_mode) | PRIVATE if path.exists() else PRIVATE
        self._writer = FileLock(f"{path}.lock", mode=mode)

    @property
    def is_read_only(self) -> bool:
        return not (os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK))

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """A connection outside any transaction, which no other thread uses meanwhile."""
        with self._explaining():
            try:
                sql = self._idle.pop()
            except IndexError:
                sql = self._connect()
            try:
                sql.execute(
                    f"PRAGMA cache_size = -{_WRITER_KILOBYTES if self._writer.is_locked else _READER_KILOBYTES}"
                )
                yield sql
            finally:
                sql.rollback()
                self._idle.append(sql)
                if self._closed:
                    self.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Reads within a read share its transaction."""
        if self._thread.reading:
            with self._explaining():
                yield self._thread.reading
            return
        began = time.monotonic()
        try:
            with self.connection() as sql:
                sql.execute("BEGIN")
                self._thread.reading = sql
                yield sql
        finally:
            self._thread.reading = None
            # A writer may have given up waiting for this read.
            if time.monotonic() - began > _READERS_WAIT_SECONDS:
                self.fold_log(0)

    @contextmanager
    def changing(self, *, revises: bool = True) -> Iterator[sqlite3.Connection]:
        if self._refuses_changes:
            raise self._unwritable()
        self.verify()
        with self.connection() as sql:
            sql.execute("BEGIN IMMEDIATE")
            yield sql
            if revises:
                sql.execute("UPDATE state SET revision = revision + 1")
            sql.commit()
        if not self._writer.is_locked:
            self.fold_log(_READERS_WAIT_SECONDS)

    @contextmanager
    def writer(self, wait_seconds: float = _BUSY_SECONDS) -> Iterator[None]:
        try:
            held = self._writer.acquire(timeout=wait_seconds)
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
            try:
                yield
            finally:
                if self._writer.lock_counter == 1:
                    self.fold_log(_READERS_WAIT_SECONDS)

    def verify(self) -> None:
        """Writing to a damaged file spreads the damage, so the first change looks the whole file over."""
        with self._verifying:
            if self._is_sound is None:
                with self.connection() as sql:
                    self._is_sound = sql.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
        if not self._is_sound:
            raise self.damaged()

    def fold_log(self, seconds: float) -> None:
        """Empty the write-ahead log into the file: a copy of the file is then whole, and deleted text is gone.

        It waits that long for readers. If it fails, the log is as safe as before.
        """
        with suppress(OSError, WorkspaceError):
            if self._is_sound is not False and Path(f"{self._file}-wal").stat().st_size:
                with self.connection() as sql:
                    sql.execute(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")
                    try:
                        sql.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
                    finally:
                        sql.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")

    def choose_journal(self, *, is_new: bool) -> None:
        """A write-ahead log needs shared memory, which a network share lacks.

        A file never goes back to one: the machine that holds the share cannot tell who else has the file open.
        """
        with self.connection() as sql:
            if is_on_network(self.path):
                sql.execute("PRAGMA journal_mode = DELETE").fetchall()
                sql.execute("PRAGMA synchronous = FULL")
            elif is_new:
                sql.execute("PRAGMA journal_mode = WAL").fetchall()
                sql.execute("PRAGMA synchronous = NORMAL")
        self.fold_log(0)

    def back_up(self, target: Path) -> None:
        """One revision of the file, page by page. The target appears whole or not at all."""
        with drafted(target) as draft, self.connection() as sql, closing(sqlite3.connect(draft)) as copy:
            sql.backup(copy)

    def move_to_scratch_copy(self) -> None:
        """Go on with a temporary copy, damaged or not, which is deleted on closing."""
        scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        self.back_up(copy := Path(scratch.name, "copy.graph"))
        self._close_idle()
        self._scratch, self._file, self._is_sound = scratch, copy, True

    def refuse_changes(self) -> None:
        self._refuses_changes = True

    def make_private(self) -> None:
        for file in (self.path, *side_files(self.path)):
            with suppress(OSError):
                file.chmod(PRIVATE)

    def revision(self) -> int:
        with self.reading() as sql:
            return int(sql.execute("SELECT revision FROM state").fetchall()[0][0])

    def close(self) -> None:
        self._closed = True
        self._close_idle()
        if self._scratch:
            self._scratch.cleanup()

    def damaged(self) -> WorkspaceError:
        """From now on nothing is written."""
        self._is_sound = False
        return DamagedWorkspaceError(
            "{path} is damaged, and nothing is written to it. Restore a backup, or salvage it into a new workspace.",
            path=self.path,
        )

    def _close_idle(self) -> None:
        # Another thread may take the last one at any moment.
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _connect(self) -> sqlite3.Connection:
        # On a read-only drive SQLite cannot make its side files, and reads only if told that nothing will change.
        frozen = self._file.exists() and not os.access(self._file.parent, os.W_OK)
        frozen = frozen and not Path(f"{self._file}-wal").exists()
        address = f"{self._file.as_uri()}?immutable=1" if frozen else self._file
        sql = sqlite3.connect(address, _BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=frozen)
        try:
            sql.executescript(
                "PRAGMA secure_delete = ON;"
                "PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 16000; PRAGMA trusted_schema = OFF"
            )
            # Only a write-ahead log survives a power cut with fewer flushes.
            if sql.execute("PRAGMA journal_mode").fetchall() == [("wal",)]:
                sql.execute("PRAGMA synchronous = NORMAL")
        except sqlite3.Error:
            sql.close()
            raise
        sql.create_function("regexp", 2, lambda pattern, text: bool(re.fullmatch(pattern, text)), deterministic=True)
        return sql

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        if self._closed:
            raise WorkspaceError("The workspace {name} is closed.", name=self.path.name)
        try:
            yield
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error

    def _unwritable(self) -> WorkspaceError:
        return WorkspaceError("Cannot write to {path}. Check that its folder exists and is writable.", path=self.path)

    def _explain(self, error: sqlite3.DatabaseError) -> WorkspaceError:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_NOTADB:
                return WorkspaceError(
                    "{path} is not a GraphRAG Explorer workspace. It was left untouched.", path=self.path
                )
            case sqlite3.SQLITE_CORRUPT:
                return self.damaged()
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
                return self._unwritable()
        return WorkspaceError("Cannot use the workspace {path}: {cause}.", path=self.path, cause=error)
