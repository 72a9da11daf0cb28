"""Bytes to text."""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from typing import NamedTuple

import chardet
from chardet.registry import lookup_encoding

from explorer.ingest.readers.source import Refusal
from explorer.messages import Message

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# With all of chardet's code pages on offer, a few words of Russian come out as Tajik.
_IN_COMMON_USE = (
    *(f"cp{number}" for number in (866, 874, 932, 949, *range(1250, 1259))),
    *("koi8-r", "koi8-u", "mac-cyrillic", "iso8859-2", "iso8859-5", "gb18030", "big5", "euc-jp", "iso-2022-jp"),
)
# Programs write these when they do not know.
_EMPTY_LABELS = (None, "iso8859-1", "cp1252", *_UNICODE)
_WILD_GUESS = 0.012
_CONTROL = re.compile(rb"[\0-\x08\x0b\x0c\x0e-\x1f\x7f]")
_DECLARATION = re.compile(rb"charset|coding", re.IGNORECASE)
_DECLARED_WITHIN = 8_192


class Decoded(NamedTuple):
    text: str
    encoding: str
    problem: str | None = None


def decode(data: bytes, declared: str | None = None) -> Decoded:
    """The text with no BOM and with LF line ends. `declared` is the label that a page or a message gives it."""
    label = lookup_encoding(declared or "")
    if label in _EMPTY_LABELS and (plain := _plainly_utf8(data)):
        return Decoded(_with_line_feeds(plain), "ascii" if plain.isascii() else "utf-8")
    legacy = _IN_COMMON_USE if label in _EMPTY_LABELS else (str(label),)
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        compat_names=False,
        include_encodings=(*_UNICODE, *legacy),
        no_match_encoding="utf-8",
    )
    if not (encoding := found["encoding"]):
        raise Refusal("unsupported", "The file holds binary data, not text. Save it as PDF, DOCX or plain text.")
    text = data.decode(encoding, "replace")
    problem = None
    if "\ufffd" in text and (lost := len(text) - len(data.decode(encoding, "ignore"))):
        problem = Message(
            "{count:,} of its characters could not be read as {encoding}. Save the file again as UTF-8.",
            count=lost,
            encoding=encoding,
        )
    elif found["confidence"] < _WILD_GUESS and len(legacy) > 1:
        problem = Message("Its encoding is unclear, so letters may be wrong. Save the file again as UTF-8.")
    return Decoded(_with_line_feeds(text.removeprefix("\ufeff")), encoding, problem)


def _plainly_utf8(data: bytes) -> str:
    """Empty if anything leaves a doubt. chardet would agree, but takes long to guess the language as well."""
    if not (data.startswith(BOM_UTF8) or _CONTROL.search(data) or _DECLARATION.search(data, 0, _DECLARED_WITHIN)):
        with suppress(UnicodeDecodeError):
            return data.decode()
    return ""


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def unfenced(text: str) -> str:
    """Data pasted from a chat often keeps the Markdown fence around it."""
    if text.startswith("```") and text.rstrip().endswith("\n```"):
        return text.partition("\n")[2].rstrip().removesuffix("```")
    return text
