"""E-mail, and web pages saved as MHTML."""

import email
import io
import mimetypes
import re
from collections.abc import Iterator
from dataclasses import replace
from email.generator import BytesGenerator
from email.message import Message as Mail
from functools import partial
from itertools import groupby

from explorer.ingest.readers import plain
from explorer.ingest.readers.builder import Builder
from explorer.ingest.readers.decoding import decode
from explorer.ingest.readers.dispatch import read_embedded, read_source
from explorer.ingest.readers.mail_headers import add_headers, header, words
from explorer.ingest.readers.mailbox import NEXT_MESSAGE, read_mailbox
from explorer.ingest.readers.source import Source
from explorer.messages import Message
from explorer.model.parsed import Parsed

_UNREAD_TYPES = re.compile(
    r"application/(?:x-)?(?:pgp|pkcs7)-signature|text/(?:css|x-amp-html)|message/delivery-status"
)
# Some programs quote with a bar, but a table's row ends with one too.
_QUOTED_LINE = re.compile(r"(?P<marks>(?: {0,4}> ?|\|(?!.*\S.*\|\s*$)(?: |$))*)(?P<text>.*)")
_ENCRYPTED_TYPES = ("pkcs7-mime", "pgp-encrypted")


def read(source: Source) -> Parsed:
    if source.suffix != ".eml" and NEXT_MESSAGE.match(source.stream.read(4096)):
        return read_mailbox(source, source.stream)
    data = source.whole()
    if data[:2] in (b"\xff\xfe", b"\xfe\xff") or b"\0" in data[:4]:
        data = decode(data).text.encode()
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    if NEXT_MESSAGE.match(data) and (source.suffix != ".eml" or re.search(b"\n" + NEXT_MESSAGE.pattern, data)):
        return read_mailbox(source, io.BytesIO(data))
    # Spaces that a relay added at the ends of lines would undo the soft line breaks of quoted-printable.
    message = email.message_from_bytes(re.sub(rb"=[ \t]+(?=\r?\n)", b"=", data))
    if not message.keys():
        return plain.read(source)
    if message.get_content_type() == "multipart/related" and not message["to"] and not message["message-id"]:
        pages = [part for part in message.walk() if part.get_content_type() == "text/html"]
        if pages:
            return _read_web_archive(source, pages)
    return read_message(source, message)


def read_message(source: Source, message: Mail) -> Parsed:
    """Attachments, forwarded messages among them, become documents of their own."""
    body, encoding = Builder(source.alive), None
    quoted: list[tuple[int, int]] = []
    for part in _leaves(message):
        kind = part.get_content_type()
        if kind.endswith(_ENCRYPTED_TYPES) and _is_envelope(part):
            reason = Message("The message is encrypted. Open it in a mail program and save a decrypted copy.")
            body.problems.append(reason)
            break
        if kind == "message/rfc822":
            for inner in _forwarded(part):
                name = _file_name(part).removesuffix(".eml") or header(inner, "subject").replace("/", " ")[:80]
                source.attach(f"{name or 'message'}.eml", partial(_as_bytes, inner))
        elif _is_body(part):
            text, encoding, problem = decode(_payload(part), part.get_content_charset())
            body.problems += [problem] if problem else []
            quoted += _add_body(body, part, text)
        elif not _UNREAD_TYPES.fullmatch(kind) and not _is_decoration(part):
            name = _file_name(part) or "attachment" + (mimetypes.guess_extension(kind) or "")
            source.attach(name, partial(_payload, part), part.get_content_charset())
    builder = Builder(source.alive)
    headers = add_headers(builder, message, [attachment.name for attachment in source.attachments])
    headers = headers._replace(quoted=tuple((start + builder.size, end + builder.size) for start, end in quoted))
    builder.include(body.finish(), demote=1)
    builder.problems = body.problems
    date = headers.sent and headers.sent.partition("T")[0]
    return replace(builder.finish(title=header(message, "subject"), date=date, encoding=encoding), mail=headers)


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
        read_embedded(builder, outer, "frame.html", _payload(page))
    return builder.finish()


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
    if content := _signed_content(part):
        yield from _leaves(email.message_from_bytes(content))
    elif part.get_content_maintype() != "multipart" or not part.is_multipart():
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


def _is_envelope(part: Mail) -> bool:
    """Whether the part wraps the message itself, and is no signed file that was attached to it."""
    return _file_name(part).lower() in ("", "smime.p7m") or "pgp" in part.get_content_type()


def _signed_content(part: Mail) -> bytes | None:
    if not part.get_content_type().endswith("pkcs7-mime") or not _is_envelope(part):
        return None
    from explorer.ingest.readers.signed import signed_content

    return signed_content(_payload(part))


def _forwarded(part: Mail) -> Iterator[Mail]:
    for inner in _children(part):
        if part.get("content-transfer-encoding", "").lower() == "base64" and not inner.keys():
            inner["content-transfer-encoding"] = "base64"
            inner = email.message_from_bytes(_payload(inner))
        yield inner


def _as_bytes(message: Mail) -> bytes:
    written = io.BytesIO()
    BytesGenerator(written, mangle_from_=False, maxheaderlen=0).flatten(message)
    return written.getvalue()


def _file_name(part: Mail) -> str:
    headers = Mail()
    for key, value in part.raw_items():
        headers[key] = decode(value.encode("utf-8", "surrogateescape")).text
    return re.split(r"[/\\]", words(headers.get_filename("")))[-1]


def _is_decoration(part: Mail) -> bool:
    """A logo or a picture inside the body, as opposed to an attached scan."""
    is_inline = part.get_content_disposition() != "attachment" and bool(part["content-id"] or part["content-location"])
    return part.get_content_maintype() == "image" and is_inline


def _add_body(builder: Builder, part: Mail, text: str) -> list[tuple[int, int]]:
    """Returns the spans whose lines began with quotation marks."""
    if part.get_content_type() == "text/html":
        from explorer.ingest.readers.webpage import add_fragment

        add_fragment(builder, text)
        return []
    quoted = []
    lines = (_QUOTED_LINE.fullmatch(line) for line in text.split("\n"))
    for depth, run in groupby(filter(None, lines), lambda line: len(line["marks"].replace(" ", ""))):
        start, own = builder.size, "\n".join(line["text"] for line in run)
        if str(part.get_param("format", "")).lower() == "flowed":
            own = re.sub(r"(?<!^--) \n", "" if part.get_param("delsp") == "yes" else " ", own, flags=re.MULTILINE)
        plain.add_text(builder, own)
        if depth:
            quoted.append((start, builder.size))
    return quoted
