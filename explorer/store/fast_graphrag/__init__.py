"""fast-graphrag working directories: ones that we write, and ones that the stock library built."""

from collections.abc import Sequence
from pathlib import Path

from explorer.errors import WorkspaceError
from explorer.store.fast_graphrag.files import WORKSPACE_FILE, stock_folder
from explorer.store.fast_graphrag.own import OwnDirectory
from explorer.store.fast_graphrag.stock import StockDirectory
from explorer.store.protocol import Record, Store

__all__ = ["OwnDirectory", "StockDirectory", "open_folder"]


def open_folder(path: Path, *, create: bool, first_records: Sequence[Record] = ()) -> Store:
    try:
        if (path / WORKSPACE_FILE).exists():
            return OwnDirectory(path, create=create, first_records=first_records)
        if path.is_dir() and (folder := stock_folder(path)):
            return StockDirectory(path, folder)
        if create and (not path.exists() or (path.is_dir() and not any(path.iterdir()))):
            return OwnDirectory(path, create=True, first_records=first_records)
    except OSError as error:
        raise WorkspaceError("Cannot use {path}: {cause}.", path=path, cause=error.strerror) from error
    if not path.exists():
        raise WorkspaceError("There is no workspace at {path}. Ingest a folder to make one.", path=path)
    raise WorkspaceError(
        "{path} is not a fast-graphrag working directory, and was left untouched. "
        "For a new workspace, name a .graph file or an empty folder.",
        path=path,
    )
