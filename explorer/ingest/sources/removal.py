"""Tells a removal that may be an accident, such as another drive at the same path, from everyday deleting."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from explorer.ingest.sources.scan import ScannedFile
from explorer.ingest.sources.stamps import LARGEST_HASHED_BYTES, Stamp, hash_of_file
from explorer.model.evidence import Document

_MANY, _LARGE_SHARE, _VERY_MANY = 10, 0.25, 200


def large_removal(owned: Sequence[Document], gone: Collection[str], found: Mapping[str, ScannedFile]) -> int:
    """How many of a source's documents would be lost, if that needs a yes; or else 0. A moved file is not lost."""
    lost = [document for document in owned if document.path in gone]
    if not _is_large(lost, owned):
        return 0
    contents = set()
    for path in found.keys() - {document.path for document in owned}:
        if not found[path].is_placeholder and found[path].size <= LARGEST_HASHED_BYTES:
            with suppress(OSError):
                contents.add(hash_of_file(found[path].file))
    moved: set[str] = set()
    for document in sorted(lost, key=lambda document: document.path):
        if document.container in moved or Stamp.parse(document.stamp).content in contents:
            moved.add(document.path)
    lost = [document for document in lost if document.path not in moved]
    return len(lost) if _is_large(lost, owned) else 0


def _is_large(lost: Sequence[Document], owned: Sequence[Document]) -> bool:
    is_everything = len(lost) == len(owned) and sum(not document.container for document in lost) > 1
    return is_everything or len(lost) >= min(_VERY_MANY, max(_MANY, _LARGE_SHARE * len(owned)))
