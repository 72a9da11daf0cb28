"""What tells whether a document must be read again."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

LARGEST_HASHED_BYTES = 2**28
"""A larger file is not held in memory, so its signature stands in for a hash."""

_HASH_LENGTH = 24


class Stamp(NamedTuple):
    """`version` covers the settings. A file is hashed only if its `signature` differs.

    In place of a signature, a member has what it takes over from its container.
    """

    version: str = ""
    content: str = ""
    signature: str = ""

    @classmethod
    def parse(cls, stored: str) -> "Stamp":
        return cls(*stored.split(":", 2))

    def __str__(self) -> str:
        return ":".join(self) if self.version else ""


def signature_of(status: os.stat_result) -> str:
    """Changes whenever the file may have: it holds the size and both of its times."""
    return f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"


def hash_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:_HASH_LENGTH]


def hash_of_file(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:_HASH_LENGTH]


def has_content(file: Path, content: str) -> bool:
    try:
        return file.is_file() and file.stat().st_size <= LARGEST_HASHED_BYTES and hash_of_file(file) == content
    except OSError:
        return False
