"""Reading what is left of a damaged file. The file itself is never opened by SQLite, which might write to it."""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from explorer.errors import WorkspaceError
from explorer.store.protocol import Record
from explorer.store.sqlite import SqliteStore

# Where the file's header keeps them.
_PAGE_SIZE, _PAGE_COUNT = slice(16, 18), slice(28, 32)
_MOST_PADDING = 2**36


class Remains(NamedTuple):
    """`paths` are the documents that are known of; any read from `store` may fail. `lost_records` is a lower bound."""

    store: SqliteStore
    paths: list[str]
    records: list[Record]
    lost_records: int


@contextmanager
def remains_of(path: Path) -> Iterator[Remains]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, ExitStack() as stack:
        copy = Path(folder, path.name)
        try:
            _copy_whole(path, copy)
        except OSError as error:
            raise WorkspaceError("Cannot use {path}: {cause}.", path=path, cause=error.strerror) from error
        try:
            store = stack.enter_context(closing(SqliteStore(copy, untouched=True)))
        except WorkspaceError as error:
            raise WorkspaceError("Nothing can be read from {path}. Restore a backup.", path=path) from error
        with closing(sqlite3.connect(copy)) as sql:
            paths = [row and row[0] for row in _rows(sql, "documents", "path", index="path")]
            stored = _rows(sql, "records", "kind, key, value, digest", index="kind, key")
        records = []
        for kind, key, value, digest in filter(None, stored):
            with suppress(ValueError, TypeError):
                records.append(Record(kind, key, json.loads(value), digest))
        yield Remains(store, sorted(filter(None, paths)), records, len(stored) - len(records))


def _copy_whole(path: Path, copy: Path) -> None:
    """A file that was cut short gets its length back, or SQLite would read none of it."""
    shutil.copyfile(path, copy)
    for ending in ("-wal", "-journal"):
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{path}{ending}", f"{copy}{ending}")
    with copy.open("rb+") as file:
        header = file.read(_PAGE_COUNT.stop)
        length = int.from_bytes(header[_PAGE_SIZE]) * int.from_bytes(header[_PAGE_COUNT])
        if header.startswith(b"SQLite") and copy.stat().st_size < length < _MOST_PADDING:
            file.truncate(length)


def _rows(sql: sqlite3.Connection, table: str, columns: str, *, index: str) -> list[Any]:
    """Each row that the table or its index knows of, or None where it cannot be read. A scan stops at a bad page."""
    numbers: set[int] = set()
    for order in ("NOT INDEXED ORDER BY rowid", "NOT INDEXED ORDER BY rowid DESC", f"ORDER BY {index}"):
        with suppress(sqlite3.DatabaseError):
            numbers.update(number for (number,) in sql.execute(f"SELECT rowid FROM {table} {order}"))
    rows = []
    for number in sorted(numbers):
        try:
            rows.append(sql.execute(f"SELECT {columns} FROM {table} WHERE rowid = ?", (number,)).fetchone())
        except sqlite3.DatabaseError:
            rows.append(None)
    return rows
