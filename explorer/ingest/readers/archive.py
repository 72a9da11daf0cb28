"""ZIP, 7z and tar archives, and single compressed files. An archive has no text: its files are its members."""

import bz2
import gzip
import lzma
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import IO, Any, NamedTuple

from explorer.ingest.readers.decoding import decode
from explorer.ingest.readers.skipping import is_clutter
from explorer.ingest.readers.source import MAX_MEMBER_BYTES, MAX_SOLID_BYTES, Refusal, Source
from explorer.messages import Message
from explorer.model.parsed import Parsed

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
_ENCRYPTED, _NAME_IN_UTF8, _UNICODE_NAME_FIELD = 0x1, 0x800, 0x7075
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)


class _Entry(NamedTuple):
    """A name in bytes is in the code page of the computer that packed it."""

    name: str | bytes
    size: int
    load: Callable[[], bytes]


def read(source: Source) -> Parsed:
    magic = source.stream.read(2)
    source.stream.seek(0)
    if magic == b"7z":
        return _attach(source, _seven_zip_entries(source))
    stream = _DECOMPRESSORS[magic](source.stream) if magic in _DECOMPRESSORS else source.stream
    is_tar = stream.read(tarfile.BLOCKSIZE)[257:262] == b"ustar"
    stream.seek(0)
    if is_tar:
        return _attach(source, _tar_entries(source, stream))
    data = stream.read(MAX_MEMBER_BYTES + 1)
    return _attach(source, iter([_Entry(source.name.rpartition(".")[0] or source.name, len(data), lambda: data)]))


def read_zip(source: Source, archive: zipfile.ZipFile) -> Parsed:
    files = (info for info in archive.infolist() if not info.is_dir() and not stat.S_ISLNK(info.external_attr >> 16))
    return _attach(source, (_Entry(_zip_name(i), i.file_size, partial(_unzipped, archive, i)) for i in files))


def _attach(source: Source, found: Iterator[_Entry]) -> Parsed:
    """Sizes are checked as they are declared, before anything is unpacked."""
    entries = []
    for entry in found:
        source.allowance.spend(entry.size)
        entries.append(entry)
    for name, entry in zip(_names(entries), entries, strict=True):
        if not any(is_clutter(part) for part in name.replace("\\", "/").split("/") if part.strip(".")):
            source.attach(name, entry.load if entry.size <= MAX_MEMBER_BYTES else _too_large)
    return Parsed()


def _too_large() -> bytes:
    raise Refusal.over_limit(Message("Unpacked, the file"), MAX_MEMBER_BYTES)


def _names(entries: Sequence[_Entry]) -> list[str]:
    """All names share a code page, and together they are long enough to tell it."""
    undecoded = b"\n".join(
        entry.name for entry in entries if isinstance(entry.name, bytes) and not entry.name.isascii()
    )
    encoding = decode(undecoded).encoding if undecoded else "ascii"
    return [name if isinstance(name, str) else name.decode(encoding, "replace") for name, _, _ in entries]


def _zip_name(info: zipfile.ZipInfo) -> str | bytes:
    if info.flag_bits & _NAME_IN_UTF8:
        return info.filename
    name, extra = info.orig_filename.encode("cp437"), info.extra
    while len(extra) >= 4:
        field, size = struct.unpack_from("<HH", extra)
        if field == _UNICODE_NAME_FIELD and extra[5:9] == struct.pack("<I", zlib.crc32(name)):
            return extra[9 : 4 + size].decode(errors="replace")
        extra = extra[4 + size :]
    return name


def _unzipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & _ENCRYPTED:
        raise Refusal.locked()
    if info.compress_type not in _ZIP_METHODS:
        raise Refusal("unsupported", "It is packed by a method that is not read. Unpack the archive into the folder.")
    with archive.open(info) as member:
        return member.read(info.file_size + 1)


def _tar_entries(source: Source, stream: IO[bytes]) -> Iterator[_Entry]:
    archive = tarfile.TarFile(fileobj=stream, encoding="utf-8")

    def load(info: tarfile.TarInfo) -> bytes:
        member = archive.extractfile(info)
        return member.read() if member else b""

    for info in archive:
        source.alive()
        if info.isfile():
            name = info.name if info.name.isprintable() else info.name.encode("utf-8", "surrogateescape")
            yield _Entry(name, info.size, partial(load, info))
        else:
            source.allowance.spend(info.size)


def _seven_zip_entries(source: Source) -> Iterator[_Entry]:
    """Its files are packed as one stream, so they are unpacked all at once."""
    import py7zr

    try:
        archive = py7zr.SevenZipFile(source.stream)
    except py7zr.PasswordRequired:
        raise Refusal.locked() from None
    if archive.needs_password():
        raise Refusal.locked()
    files = [info for info in archive.list() if info.is_file]
    if sum(info.uncompressed for info in files) > MAX_SOLID_BYTES:
        raise Refusal.over_limit(Message("Unpacked, the file"), MAX_SOLID_BYTES)

    @cache
    def unpacked() -> dict[str, py7zr.io.Py7zBytesIO]:
        factory = py7zr.io.BytesIOFactory(MAX_MEMBER_BYTES)
        archive.reset()
        archive.extractall(factory=factory)
        return factory.products

    def load(name: str) -> bytes:
        member = unpacked()[name]
        member.seek(0)
        return member.read()

    return (_Entry(info.filename, info.uncompressed, partial(load, info.filename)) for info in files)
