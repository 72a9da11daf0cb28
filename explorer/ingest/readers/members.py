"""The files inside a file, each read as a document of its own."""

import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import PurePosixPath

from explorer.ingest.readers.dispatch import read_source, refusing
from explorer.ingest.readers.source import MAX_ATTACHMENT_DEPTH, Attachment, Refusal, Source
from explorer.text import well_formed

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f]")
_LONGEST_PART = 255


def members(source: Source) -> Iterator[Attachment]:
    """What the reader found in the file, under names that are distinct and cannot lead out of it."""
    names = [_safe(attachment.name) for attachment in source.attachments]
    files, taken = set(names), set[str]()
    for name, attachment in zip(names, source.attachments, strict=True):
        path = PurePosixPath(name)
        if any(str(folder) in files for folder in path.parents):  # It would pass for that file's own member.
            path = PurePosixPath(name.replace("/", " "))
        spellings = (str(path if n == 1 else path.with_stem(f"{path.stem} ({n})")) for n in count(1))
        unique = next(one for one in spellings if one not in taken and (one == name or one not in files))
        taken.add(unique)
        yield attachment._replace(name=unique)


def opened(outer: Source, member: Attachment) -> Source:
    """Raises a `Refusal` if it cannot be unpacked."""
    if outer.depth >= MAX_ATTACHMENT_DEPTH:
        raise Refusal.too_far_inside()
    with refusing(member.name):
        data = member.load()
    return replace(
        outer,
        name=PurePosixPath(member.name).name,
        stream=io.BytesIO(data),
        size=len(data),
        depth=outer.depth + 1,
        charset=member.charset,
        attachments=[],
    )


def unpacked(source: Source, path: str) -> bytes | None:
    """The bytes of the member at this path inside the file, if there is one."""
    read_source(source)
    for member in members(source):
        if f"{path}/".startswith(f"{member.name}/"):
            inner = opened(source, member)
            return inner.stream.read() if path == member.name else unpacked(inner, path[len(member.name) + 1 :])
    return None


def _safe(name: str) -> str:
    name = unicodedata.normalize("NFC", _UNPRINTABLE.sub(" ", well_formed(name)))
    parts = (part.strip()[-_LONGEST_PART:] for part in re.split(r"[/\\]", name))
    return "/".join(part for part in parts if part.strip(".")) or "attachment"
