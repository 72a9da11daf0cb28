"""An mbox file. Each message is a member, named by its own content, so that no other message changes its path."""

import hashlib
import re
from collections.abc import Iterator
from email.parser import BytesHeaderParser
from functools import partial
from typing import BinaryIO

from explorer.ingest.readers.mail_headers import header, sent_at
from explorer.ingest.readers.source import MAX_MEMBER_BYTES, Refusal, Source
from explorer.messages import Message
from explorer.model.parsed import Parsed

# A mailbox's "From " line has a date, or in Thunderbird nothing at all, and a header follows it.
NEXT_MESSAGE = re.compile(rb"From (?:.*\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .{0,20}\d:\d\d.*|[- ]*\r?)\n(?=[\w-]+:)")
_BLANK_LINE = re.compile(rb"\n\r?\n")
_NOT_IN_A_NAME = re.compile(r'[\s/\\:*?"<>|\[\]]+')
_DELETED_IN_THUNDERBIRD = re.compile(r"[\da-f]{3}[89a-f]")
_LONGEST_SUBJECT = 60
_LINES_PER_BEAT = 100_000


def read_mailbox(source: Source, stream: BinaryIO) -> Parsed:
    def load(start: int, end: int) -> bytes:
        if end - start > MAX_MEMBER_BYTES:
            raise Refusal.over_limit(Message("The file"), MAX_MEMBER_BYTES)
        stream.seek(start)
        return stream.read(end - start).rstrip() + b"\n"

    names = set()
    for start, end in list(_spans(source, stream)):
        source.alive()
        name = _name(load(start, min(end, start + MAX_MEMBER_BYTES)))
        if name and name not in names:
            names.add(name)
            source.attach(name, partial(load, start, end))
    return Parsed()


def _spans(source: Source, stream: BinaryIO) -> Iterator[tuple[int, int]]:
    stream.seek(0)
    start, position, previous = None, 0, b""
    for number, line in enumerate(stream):
        if previous.startswith(b"From ") and NEXT_MESSAGE.match(previous + line):
            if start is not None:
                yield start, position - len(previous)
            start = position
        if number % _LINES_PER_BEAT == 0:
            source.alive()
        position, previous = position + len(line), line
    if start is not None:
        yield start, position


def _name(data: bytes) -> str | None:
    """None for a deleted message that still awaits compaction. Flags such as "read" have no part in a name."""
    head, *body = _BLANK_LINE.split(data, maxsplit=1)
    message = BytesHeaderParser().parsebytes(head + b"\n\n")
    if _DELETED_IN_THUNDERBIRD.fullmatch(header(message, "x-mozilla-status")):
        return None
    identity = "\n".join(header(message, name) for name in ("message-id", "from", "to", "cc", "date", "subject"))
    digest = hashlib.sha256(identity.encode(errors="replace") + b"".join(body).replace(b"\r", b"")).hexdigest()[:8]
    sent = sent_at(message)
    subject = _NOT_IN_A_NAME.sub(" ", header(message, "subject")).strip(" .~")
    if len(subject) > _LONGEST_SUBJECT:
        subject = subject[:_LONGEST_SUBJECT].rsplit(" ", 1)[0]
    return " ".join(filter(None, (sent.date().isoformat() if sent else "", subject, f"{digest}.eml")))
