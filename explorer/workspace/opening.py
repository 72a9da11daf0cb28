"""From what the user typed to an open store."""

from pathlib import Path

from explorer.errors import InputError
from explorer.store.protocol import Store
from explorer.store.sqlite import SqliteStore


def open_store(location: str, *, create: bool, kind: str | None) -> Store:
    if kind not in (None, "sqlite"):
        raise InputError(f"There is no store called {kind}.")
    return SqliteStore(Path(location).expanduser(), create=create)


def own_paths(location: str) -> frozenset[Path]:
    """The workspace's files, which an ingest of the folder around them must pass over."""
    path = Path(location).expanduser().resolve()
    return frozenset(Path(f"{path}{ending}") for ending in ("", "-wal", "-shm", "-journal", ".lock"))
