"""From what the user typed to an open store."""

from collections.abc import Sequence
from pathlib import Path

from explorer.errors import InputError, WorkspaceError
from explorer.store.neo4j.address import Address, is_address
from explorer.store.neo4j.credentials import DEFAULT_USERNAME, Credentials, remember_credentials
from explorer.store.protocol import Record, Store
from explorer.store.sqlite import SqliteStore
from explorer.store.sqlite.files import side_files

STORE_KINDS = ("sqlite", "neo4j", "fast-graphrag")
UNFINISHED_COPY = ("unfinished-copy", "started")
"""The record that a copy writes first and deletes last."""


def open_store(location: str, *, create: bool, kind: str | None) -> Store:
    store = open_any_store(location, create=create, kind=kind)
    try:
        refuse_unfinished_copy(store, location)
    except BaseException:
        store.close()
        raise
    return store


def refuse_unfinished_copy(store: Store, location: str) -> None:
    if store.records.get(*UNFINISHED_COPY):
        raise WorkspaceError(
            "{path} is a copy that is still running or was interrupted. Wait for it, or run the copy again.",
            path=location,
        )


def open_any_store(location: str, *, create: bool, kind: str | None, first_records: Sequence[Record] = ()) -> Store:
    """Even an unfinished copy. A new store has `first_records` from its first moment."""
    if kind not in (None, *STORE_KINDS):
        raise InputError("There is no store called {kind}. Choose from {known}.", kind=kind, known=list(STORE_KINDS))
    if kind == "neo4j" or is_address(location):
        address = Address.parse(location)
        if kind not in (None, "neo4j"):
            raise InputError(
                "{address} is a Neo4j address, and cannot hold a {kind} workspace.", address=address, kind=kind
            )
        from explorer.store.neo4j.store import Neo4jStore

        return Neo4jStore(address, create=create, first_records=first_records)
    path = Path(location).expanduser()
    if kind == "fast-graphrag" or (kind is None and path.is_dir()):
        from explorer.store.fast_graphrag import open_folder

        return open_folder(path, create=create, first_records=first_records)
    return SqliteStore(path, create=create, first_records=first_records)


def own_paths(location: str) -> frozenset[Path]:
    """The workspace's files, which an ingest of the folder around them must pass over."""
    if is_address(location):
        return frozenset()
    path = Path(location).expanduser().resolve()
    return frozenset((path, *side_files(path)))


def server_workspaces(location: str, username: str = "", password: str = "") -> list[str]:
    """The names of the workspaces on a Neo4j server. With no password, the one already known is tried."""
    address = Address.parse(location)
    from explorer.store.neo4j.store import list_workspaces

    return list_workspaces(address, Credentials(username or DEFAULT_USERNAME, password) if password else None)


def remember_password(location: str, username: str, password: str) -> bool:
    """Returns whether the keyring took it. If not, it lasts until the program ends."""
    return remember_credentials(Address.parse(location), Credentials(username or DEFAULT_USERNAME, password))
