"""Outlook's MSG files, turned into the MIME message that they stand for."""

from email.message import Message as Mail
from email.mime.application import MIMEApplication
from email.mime.message import MIMEMessage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.parser import BytesParser, HeaderParser
from email.utils import format_datetime
from typing import Any

from oxmsg.domain import constants as tag
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from explorer.ingest.readers.decoding import decode
from explorer.ingest.readers.mail import read_message
from explorer.ingest.readers.source import Source
from explorer.model.parsed import Parsed

# [MS-OXMSG] 2.4.1: the bytes before the properties of a message, an attached message, and anything else.
_MESSAGE_HEADER, _ATTACHED_MESSAGE_HEADER, _OTHER_HEADER = 32, 24, 8
_ATTACHED_MESSAGE = "__substg1.0_3701000D"
_RECIPIENT_TYPE, _SHORT_FILE_NAME, _CONTENT_ID, _DELIVERY_TIME = 0x0C15, 0x3704, 0x3712, 0x0E06
_RECIPIENT_HEADERS = {1: "To", 2: "Cc", 3: "Bcc"}
_ID_HEADERS = {"Message-ID": 0x1035, "In-Reply-To": 0x1042, "References": 0x1039}


def read_container(source: Source, container: Any) -> Parsed:
    return read_message(source, _message(Storage.from_ole(container), _MESSAGE_HEADER))


class _Fields(Properties):
    """The library reads all 8-bit text of a recipient or an attachment as Latin, whatever the message's code page."""

    def __init__(self, storage: Storage, header: int, charset: str | None = None) -> None:
        super().__init__(storage, header)
        self._streams = {stream.name: stream.bytes_ for stream in storage.streams}
        page = self.int_prop_value(tag.PID_MESSAGE_CODEPAGE) or self.int_prop_value(tag.PID_INTERNET_CODEPAGE)
        self.charset = f"cp{page}" if page else charset

    def text(self, *tags: int) -> str:
        """The first of these properties that is set."""
        for number in tags:
            if wide := self._streams.get(f"__substg1.0_{number:04X}001F"):
                return wide.decode("utf-16-le", "replace").rstrip("\0")
            if narrow := self._streams.get(f"__substg1.0_{number:04X}001E", b"").rstrip(b"\0"):
                return decode(narrow, self.charset).text
        return ""


def _message(storage: Storage, header_size: int) -> Mail:
    fields = _Fields(storage, header_size)
    message = MIMEMultipart(boundary=f"part-of-{len(storage.path)}")
    for name, value in _headers(storage, fields).items():
        if value:
            message[name] = " ".join(value.split())
    html = fields.binary_prop_value(tag.PID_HTML)
    page = decode(html, fields.body_encoding).text if html else fields.text(tag.PID_BODY_HTML)
    message.attach(MIMEText(page or fields.text(tag.PID_BODY), "html" if page else "plain", "utf-8"))
    for attached in storage.iter_attachment_storages():
        message.attach(_attachment(attached, fields.charset))
    return message


def _headers(storage: Storage, fields: _Fields) -> dict[str, str]:
    """A message that came over the Internet keeps its headers. Others have only Outlook's own properties."""
    received = HeaderParser().parsestr(fields.text(tag.PID_TRANSPORT_MESSAGE_HEADERS))
    sent = fields.date_prop_value(tag.PID_CLIENT_SUBMIT_TIME) or fields.date_prop_value(_DELIVERY_TIME)
    own = {
        "From": _address(
            fields.text(tag.PID_SENDER_NAME, tag.PID_SENT_REPRESENTING_NAME),
            fields.text(tag.PID_SENDER_SMTP_ADDRESS, tag.PID_SENDER_EMAIL_ADDRESS),
        ),
        "Date": format_datetime(sent) if sent else "",
        **dict.fromkeys(_RECIPIENT_HEADERS.values(), ""),
        **{name: fields.text(number) for name, number in _ID_HEADERS.items()},
    }
    for recipient in (_Fields(one, _OTHER_HEADER, fields.charset) for one in storage.iter_recipient_storages()):
        name = _RECIPIENT_HEADERS.get(recipient.int_prop_value(_RECIPIENT_TYPE) or 1, "To")
        email = recipient.text(tag.PID_SMTP_ADDRESS, tag.PID_EMAIL_ADDRESS)
        own[name] = ", ".join(filter(None, (own[name], _address(recipient.text(tag.PID_DISPLAY_NAME), email))))
    return {"Subject": fields.text(tag.PID_SUBJECT)} | {name: received.get(name) or own[name] for name in own}


def _address(name: str, email: str) -> str:
    """Inside a company, Exchange gives a path in its directory in place of an address."""
    quoted = '"{}"'.format(name.replace('"', "")) if name else ""
    return f"{quoted} <{email}>".strip() if "@" in email else quoted


def _attachment(storage: Storage, charset: str | None) -> Mail:
    for inner in storage.storages:
        if inner.name == _ATTACHED_MESSAGE and any(one.name == "__properties_version1.0" for one in inner.streams):
            return MIMEMessage(_message(inner, _ATTACHED_MESSAGE_HEADER))
    fields = _Fields(storage, _OTHER_HEADER, charset)
    data, kind = fields.binary_prop_value(tag.PID_ATTACH_DATA_BINARY) or b"", fields.text(tag.PID_ATTACH_MIME_TAG)
    if kind == "multipart/signed":
        return BytesParser().parsebytes(data)
    part = MIMEApplication(data)
    if kind.startswith("image/") or "pkcs7" in kind:
        part.replace_header("Content-Type", kind.split()[0])
    if content_id := fields.text(_CONTENT_ID).split():
        part["Content-ID"] = content_id[0]
    name = fields.text(tag.PID_ATTACH_LONG_FILENAME, _SHORT_FILE_NAME, tag.PID_DISPLAY_NAME)
    part.add_header("Content-Disposition", "inline" if content_id else "attachment", filename=("utf-8", "", name))
    return part
