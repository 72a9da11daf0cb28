"""Reads a file of any supported format into text and structure. Each format's module loads on first use."""

import os
import stat
from collections.abc import Callable
from pathlib import Path

from explorer.ingest.readers.dispatch import read_source
from explorer.ingest.readers.source import Source
from explorer.messages import Message, sentences
from explorer.model.parsed import Parsed

__all__ = ["read"]


def read(path: Path, alive: Callable[[], None] = lambda: None) -> Parsed:
    """Never raises for a bad file: `state` and `reason` say what happened.

    Slow readers call `alive` after each page or batch of blocks, so that a caller can tell slow from stuck.
    """
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            return Parsed(state="unsupported", reason=Message("This is a folder, a pipe or a device, not a file."))
        with path.open("rb") as stream:
            return read_source(Source(path.name, stream, status.st_size, alive))
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        remedy = Message("Check that it exists, that you may read it and that no other program holds it.")
        return Parsed(
            state="failed", reason=sentences(Message("The file cannot be opened ({cause}).", cause=cause), remedy)
        )
