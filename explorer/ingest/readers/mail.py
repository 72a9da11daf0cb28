"""E-mail with its attachments, mailboxes, and web pages saved as MHTML."""

import email
import io
import mimetypes
import re
from collections.abc import Iterator
from dataclasses import replace
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message as Mail
from email.utils import parsedate_to_datetime

from explorer.ingest.readers import plain
from explorer.ingest.readers.builder import Builder
from explorer.ingest.readers.decoding import decode
from explorer.ingest.readers.dispatch import read_embedded, read_source
from explorer.ingest.readers.source import MAX_ATTACHMENT_DEPTH, Source
from explorer.messages import Message
from explorer.model.parsed import Parsed

# A mailbox's "From " line has a date, or in Thunderbird nothing at all, and a header follows it.
_NEXT_MESSAGE = re.compile(
    rb"^From (?:.*\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .{0,20}\d:\d\d.*|[- ]*\r?)\n(?=[\w-]+:)", re.MULTILINE
)
_ENCODED_WORDS = re.compile(r"=\?[^?\s]+\?[bq]\?[^?]*\?=(?: ?=\?[^?\s]+\?[bq]\?[^?]*\?=)*", re.IGNORECASE)
_UNREAD_TYPES = re.compile(
    r"application/(?:x-)?(?:pgp|pkcs7)-signature|text/(?:css|x-amp-html)|message/delivery-status"
)


def read(source: Source) -> Parsed:
    data = source.whole()
    if data[:2] in (b"\xff\xfe", b"\xfe\xff") or b"\0" in data[:4]:
        data = decode(data).text.encode()
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    # Spaces that a relay added at the ends of lines would undo the soft line breaks of quoted-printable.
    data = re.sub(rb"=[ \t]+(?=\r?\n)", b"=", data)
    written = _NEXT_MESSAGE.split(data)[1:] if _NEXT_MESSAGE.match(data) else [data]
    builder = Builder(source.alive)
    if len(written) > 1:
        for number, one in enumerate(written, 1):
            read_embedded(builder, source, f"message-{number}.eml", one, titled=False)
        return builder.finish()
    message = email.message_from_bytes(written[0])
    if not message.keys():
        return plain.read(source)
    if message.get_content_type() == "multipart/related" and not message["to"] and not message["message-id"]:
        pages = [part for part in message.walk() if part.get_content_type() == "text/html"]
        if pages:
            return _read_web_archive(source, pages)
    encoding = _add_message(builder, source, message, rank=1)
    return builder.finish(title=_header(message, "subject"), date=_date(message), encoding=encoding)


def _read_web_archive(source: Source, pages: list[Mail]) -> Parsed:
    """The first page, unless it only holds the others in frames, as a workbook saved by Excel does."""
    first = _payload(pages[0])
    if len(pages) == 1 or b"<frameset" not in first.lower():
        charset = pages[0].get_content_charset()
        return read_source(
            replace(source, name="page.html", stream=io.BytesIO(first), size=len(first), charset=charset)
        )
    builder = Builder(source.alive)
    for page in pages[1:]:
        outer = replace(source, charset=page.get_content_charset())
        read_embedded(builder, outer, "frame.html", _payload(page), titled=False)
    return builder.finish()


def _header(message: Mail, name: str) -> str:
    values = [value for key, value in message.raw_items() if key.lower() == name]
    return ", ".join(_words(value, message.get_content_charset()) for value in values)


def _words(value: str, charset: str | None) -> str:
    """A header's text. Old programs put raw bytes there, or name the wrong charset."""
    value = " ".join(decode(value.encode("utf-8", "surrogateescape"), charset).text.split())
    return _ENCODED_WORDS.sub(_decoded_words, value)


def _decoded_words(found: re.Match[str]) -> str:
    try:
        pieces = decode_header(found.group())
    except HeaderParseError:
        return found.group()
    return "".join(piece if isinstance(piece, str) else decode(piece, label).text for piece, label in pieces)


def _date(message: Mail) -> str | None:
    try:
        return parsedate_to_datetime(_header(message, "date")).date().isoformat()
    except (ValueError, OverflowError):
        return None


def _payload(part: Mail) -> bytes:
    if transfer := part["content-transfer-encoding"]:  # The library does not know the name with a space after it.
        part.replace_header("content-transfer-encoding", str(transfer).strip())
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _children(part: Mail) -> list[Mail]:
    payload = part.get_payload()
    return [child for child in payload if isinstance(child, Mail)] if isinstance(payload, list) else []


def _leaves(part: Mail) -> Iterator[Mail]:
    """The parts to read. Of alternatives, that is the richest one that holds anything."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
    elif part.get_content_subtype() == "alternative":
        choices = [list(_leaves(child)) for child in _children(part)]
        readable = [leaves for leaves in choices if any(_is_body(leaf) and _payload(leaf).strip() for leaf in leaves)]
        yield from readable[-1] if readable else [leaf for leaves in choices for leaf in leaves]
    else:
        for child in _children(part):
            yield from _leaves(child)


def _is_body(part: Mail) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"
    return is_text and not part.get_filename()


def _add_message(builder: Builder, source: Source, message: Mail, rank: int) -> str | None:
    """Returns the encoding of the message's body."""
    # Among other messages, one with no heading would read as a part of the one before.
    builder.add("heading", _header(message, "subject") or (_header(message, "from") if source.depth else ""), rank)
    for name in ("From", "To", "Cc"):
        if value := _header(message, name.lower()):
            builder.add("paragraph", f"{name}: {value}".replace('"', ""))
    if date := _date(message):
        builder.add("paragraph", f"Date: {date}")
    encoding = None
    for part in _leaves(message):
        kind, charset = part.get_content_type(), part.get_content_charset()
        if kind == "message/rfc822" and source.depth >= MAX_ATTACHMENT_DEPTH:
            builder.problems.append(
                Message("Messages nested over {depth} deep were not read. Save them apart.", depth=MAX_ATTACHMENT_DEPTH)
            )
        elif kind == "message/rfc822":
            for inner in _children(part):
                if part.get("content-transfer-encoding", "").lower() == "base64" and not inner.keys():
                    inner["content-transfer-encoding"] = "base64"
                    inner = email.message_from_bytes(_payload(inner))
                _add_message(builder, replace(source, depth=source.depth + 1), inner, rank=2)
        elif kind.endswith(("pkcs7-mime", "pgp-encrypted")):
            builder.problems.append(
                Message("The message is encrypted. Open it in a mail program and save a decrypted copy.")
            )
            break
        elif _is_body(part):
            text, encoding, problem = decode(_payload(part), charset)
            builder.problems += [problem] if problem else []
            body = Builder(source.alive)
            _add_body(body, part, text)
            builder.include(body.finish(), demote=rank)
        elif not _UNREAD_TYPES.fullmatch(kind) and not _is_decoration(part):
            name = _file_name(part) or "attachment" + (mimetypes.guess_extension(kind) or "")
            read_embedded(builder, replace(source, charset=charset), name, _payload(part))
    return encoding


def _file_name(part: Mail) -> str:
    headers = Mail()
    for key, value in part.raw_items():
        headers[key] = decode(value.encode("utf-8", "surrogateescape")).text
    return _words(headers.get_filename(""), None)


def _is_decoration(part: Mail) -> bool:
    """A logo or a picture inside the body, as opposed to an attached scan."""
    is_inline = part.get_content_disposition() != "attachment" and bool(part["content-id"] or part["content-location"])
    return part.get_content_maintype() == "image" and is_inline


def _add_body(builder: Builder, part: Mail, text: str) -> None:
    if part.get_content_type() == "text/html":
        from explorer.ingest.readers.webpage import add_fragment

        add_fragment(builder, text)
        return
    text = re.sub(r"(?m)^(?:> ?)+", "", text)
    if str(part.get_param("format", "")).lower() == "flowed":
        text = re.sub(r"(?<!^--) \n", "" if part.get_param("delsp") == "yes" else " ", text, flags=re.MULTILINE)
    plain.add_text(builder, text)
