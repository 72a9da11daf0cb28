"""The files of a working directory, and how to swap them all at once."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from explorer.store.sqlite.files import create_private

WORKSPACE_FILE = "explorer.graph"
GRAPH_FILE = "graph_igraph_data.pklz"
CHUNKS_FILE = "chunks_kv_data.pkl"
_INDEX_FILES = "entities_hnsw_index_*.bin"
# The library passes over folders with this prefix, and prefers a numbered folder to the files beside it.
_STAGING, _CHECKPOINT = "0__err_explorer", "1"


def stock_folder(directory: Path) -> Path | None:
    """Where the library would load from: its highest checkpoint, or else the directory itself."""
    checkpoints = [entry for entry in directory.iterdir() if entry.name.isdecimal() and entry.is_dir()]
    folder = max(checkpoints, key=lambda entry: int(entry.name), default=directory)
    return folder if (folder / GRAPH_FILE).exists() or (folder / CHUNKS_FILE).exists() else None


def fingerprint(folder: Path) -> str:
    digest = hashlib.sha256()
    for name in (GRAPH_FILE, CHUNKS_FILE):
        if (folder / name).is_file():
            with (folder / name).open("rb") as content:
                digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()


@contextmanager
def replacing(directory: Path) -> Iterator[Path]:
    """Yields an empty folder to write the new files in. At every moment the library finds one whole set.

    The folder becomes a checkpoint by one rename, and hides the old files while they are overwritten.
    """
    finish_replacing(directory)
    staging = directory / _STAGING
    staging.mkdir(0o700)
    try:
        yield staging
        for file in staging.iterdir():
            _flush(file)
        staging.rename(directory / _CHECKPOINT)
    finally:
        finish_replacing(directory)


def finish_replacing(directory: Path) -> None:
    """Clear up after a replacement, or one that a crash cut short."""
    staging, checkpoint = directory / _STAGING, directory / _CHECKPOINT
    shutil.rmtree(staging, ignore_errors=True)
    if not checkpoint.is_dir():
        return
    for index in directory.glob(_INDEX_FILES):
        index.unlink()
    for file in checkpoint.iterdir():
        create_private(directory / file.name)
        _flush(shutil.copyfile(file, directory / file.name))
    shutil.rmtree(checkpoint.rename(staging))


def _flush(file: Path) -> None:
    with file.open("rb+") as content:
        os.fsync(content.fileno())
