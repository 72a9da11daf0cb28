"""Objects that are embedded in an office file: workbooks, documents, PDFs and packaged files."""

import io
import re
from struct import unpack_from
from typing import Any

import olefile

from explorer.ingest.readers.builder import Builder
from explorer.ingest.readers.decoding import decode
from explorer.ingest.readers.source import Source
from explorer.messages import Message

_WHOLE_DOCUMENTS = {"WordDocument": ".doc", "PowerPoint Document": ".ppt", "__properties_version1.0": ".msg"}
_STREAMS = {"Package": "", "package_stream": "", "CONTENTS": ".pdf", "Workbook": ".xls"}
_PACKAGED_FILE = "\x01Ole10Native"
# Its label, its path, eight bytes, the path of a temporary copy, and the size.
_PACKAGE_HEAD = re.compile(rb".{4}\x02\0([^\0]+)\0[^\0]*\0.{8}[^\0]*\0(?=.{4})", re.DOTALL)


def attach_object(builder: Builder, source: Source, name: str, data: bytes, hidden: bool = False) -> None:
    """An object as a package or a compound file holds it."""
    if not data.startswith(olefile.MAGIC):
        source.attach(name.removesuffix(".bin"), data, hidden=hidden or builder.is_hiding)
        return
    with olefile.OleFileIO(io.BytesIO(data)) as container:
        stem = name.rpartition(".")[0] or name
        if ending := next((ending for stream, ending in _WHOLE_DOCUMENTS.items() if container.exists(stream)), None):
            source.attach(stem + ending, data, hidden=hidden or builder.is_hiding)
        else:
            attach_storage(builder, source, stem, container, [], hidden)


def attach_storage(
    builder: Builder, source: Source, stem: str, container: Any, path: list[str], hidden: bool = False
) -> None:
    """An object that is a storage inside a compound file."""
    hidden = hidden or builder.is_hiding
    for stream, ending in _STREAMS.items():
        if container.exists([*path, stream]):
            data = container.openstream([*path, stream]).read()
            if ending != ".pdf" or data.startswith(b"%PDF"):
                source.attach(stem + ending, data, hidden=hidden)
                return
    if container.exists([*path, _PACKAGED_FILE]):
        data = container.openstream([*path, _PACKAGED_FILE]).read()
        if head := _PACKAGE_HEAD.match(data):
            start, (size,) = head.end() + 4, unpack_from("<I", data, head.end())
            source.attach(decode(head[1]).text.rpartition("\\")[2], data[start : start + size], hidden=hidden)
        return  # Otherwise it is a picture from Paint.
    note_unread_object(builder)


def note_unread_object(builder: Builder) -> None:
    builder.problems.append(Message("An embedded object, such as an old equation, was not read. Save the file as PDF."))
