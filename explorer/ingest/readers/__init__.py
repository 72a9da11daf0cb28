"""Reads a file of any supported format into text and structure. Each format's module loads on first use."""

from collections.abc import Callable
from pathlib import Path

from explorer.ingest.readers.dispatch import read_source
from explorer.ingest.readers.source import Source
from explorer.model.parsed import Parsed

__all__ = ["read"]


def read(path: Path, alive: Callable[[], None] = lambda: None) -> Parsed:
    """The file's own text, without its members. Never raises for bad content: `state` and `reason` tell of it."""
    with path.open("rb") as stream:
        return read_source(Source(path.name, stream, path.stat().st_size, alive))
