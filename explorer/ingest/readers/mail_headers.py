"""A message's headers, as lines of its text and as data."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message as Mail
from email.utils import parsedate_to_datetime

from explorer.ingest.readers.builder import Builder, Line
from explorer.ingest.readers.decoding import decode
from explorer.model.parsed import Address, MailHeaders

_ENCODED_WORDS = re.compile(r"=\?[^?\s]+\?[bq]\?[^?]*\?=(?: ?=\?[^?\s]+\?[bq]\?[^?]*\?=)*", re.IGNORECASE)
# The library gives up on a whole header for one slip, and Outlook writes semicolons and a bare "Berg, Ida <…>".
_ONE_ADDRESS = re.compile(
    r'(?: ?[^\s,;<>@"]+, (?=[^,;<>@"]+<))?(?:"(?:\\.|[^"\\])*"|=\?\S+?\?=|\([^()]*\)|<[^<>]*>|[^,;])+'
)
_EMAIL = re.compile(r"[^\s<>()\[\]\"':,;@]+(?:'[\w.-]+)?@[\w.-]*\w")
# A list's archive garbles the address, or spells its @ out.
_ARCHIVED = re.compile(r'(?P<address>[^<>"()]*(?:@| at )[^<>"()]*?) \((?P<name>.+)\)')
_GROUP_NAME = re.compile(r'^[^"<>@:\[]*:(?!\S*@)')
_ID = re.compile(r"<([^<>\s]+)>")


def header(message: Mail, name: str) -> str:
    return _decoded(_raw(message, name))


def words(value: str, charset: str | None = None) -> str:
    return _decoded(_as_text(value, charset))


def sent_at(message: Mail) -> datetime | None:
    try:
        return parsedate_to_datetime(header(message, "date"))
    except (ValueError, OverflowError):
        return None


def add_headers(builder: Builder, message: Mail, attached: Sequence[str]) -> MailHeaders:
    builder.add("heading", header(message, "subject"), 1)
    senders, to, cc, bcc = (_add_addresses(builder, message, label) for label in ("From", "To", "Cc", "Bcc"))
    if sent := sent_at(message):
        builder.add("paragraph", f"Date: {sent.date().isoformat()}")
    if attached:
        builder.add("paragraph", f"Attachments: {'; '.join(attached)}")
    own_id, replied_to, references = (_ids(message, name) for name in ("message-id", "in-reply-to", "references"))
    return MailHeaders(
        senders,
        to,
        cc,
        bcc,
        sent.isoformat() if sent else None,
        next(iter(own_id), ""),
        next(iter(replied_to), ""),
        references,
        builder.size,
    )


def _add_addresses(builder: Builder, message: Mail, label: str) -> tuple[Address, ...]:
    line, addresses = Line(f"{label}:"), list[Address]()
    for name, email in _addresses(_raw(message, label.lower())):
        line.add(", " if addresses else " ")
        start = builder.size + line.size + 1
        line.add(f"{name} <{email}>" if name and email else name or email)
        addresses.append(Address(name, email.lower(), start, builder.size + line.size))
    if addresses:
        builder.add("paragraph", line)
    return tuple(addresses)


def _addresses(value: str) -> Iterator[tuple[str, str]]:
    for found in _ONE_ADDRESS.finditer(value.replace(", ", ",").replace(",", ", ")):
        written = _decoded(_GROUP_NAME.sub("", found[0]))
        if archived := _ARCHIVED.fullmatch(written.strip()):
            email = archived["address"].replace(" at ", "@")
            yield archived["name"], email if _EMAIL.fullmatch(email) else ""
            continue
        emails = _EMAIL.findall(written)
        name = re.sub(r'<[^<>]*>|\[[^\[\]]*@[^\[\]]*\]|\\?"', " ", written)
        name = Line(_EMAIL.sub(" ", name)).text.strip("' ")
        name = name[1:-1] if re.fullmatch(r"\([^()]*\)", name) else name
        if name or emails:
            yield name.strip(), Line(emails[-1]).text if emails else ""


def _ids(message: Mail, name: str) -> tuple[str, ...]:
    value = _raw(message, name)
    return tuple(_ID.findall(value) or value.split()[:1])


def _raw(message: Mail, name: str) -> str:
    values = (value for key, value in message.raw_items() if key.lower() == name)
    return ", ".join(_as_text(value, message.get_content_charset()) for value in values)


def _as_text(value: str, charset: str | None) -> str:
    """Old programs put raw bytes in a header, or name the wrong charset."""
    text = value if value.isprintable() else decode(value.encode("utf-8", "surrogateescape"), charset).text
    return " ".join(text.split())


def _decoded(text: str) -> str:
    def decoded_words(found: re.Match[str]) -> str:
        try:
            pieces = decode_header(found.group())
        except HeaderParseError:
            return found.group()
        return "".join(piece if isinstance(piece, str) else decode(piece, label).text for piece, label in pieces)

    return _ENCODED_WORDS.sub(decoded_words, text)
