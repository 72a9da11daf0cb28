"""The parts of a message: whose words stand where, and which of them only repeat other messages."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from explorer.ingest.extract.cleaning import Cleaned
from explorer.ingest.extract.mail.correspondents import correspondent, correspondents
from explorer.lang import ANY, LANGUAGES, SMALL
from explorer.lang.found import Span
from explorer.model.parsed import MailHeaders
from explorer.text import trimmed

Stretch = tuple[int, int]

OPENING = 400
"""A printed message or a memo has its first header within this many characters."""

_MAIL = ANY.mail
_LABEL = rf"(?:{'|'.join(f'(?P<{name}>{label})' for name, label in _MAIL.fields.items())})\s?[:：][\s|*]*"
_FIELD = re.compile(rf"[\s*]*{_LABEL}", re.IGNORECASE)
_NEXT_FIELD = re.compile(rf"(?<=[\s;])(?=(?-i:[^{SMALL}])){_LABEL}", re.IGNORECASE)
_FORWARDED = re.compile(rf"\W*{_MAIL.forwarded}", re.IGNORECASE)
_ORIGINAL = re.compile(rf"\W*{_MAIL.original}\W*$", re.IGNORECASE)
_FORWARDED_BY = re.compile(r"\s+(?=\w)")
_FORWARD_PREFIX = re.compile(rf"\s*{_MAIL.forward_prefix}\s?[:：]", re.IGNORECASE)
_TIME = r"\d[:：]\d\d(?::\d\d)?(?:\W?[aApP]\.?[mM]\b\.?)?(?: \(?(?:[A-Z]{2,3}T|UTC|MSK|[+-]\d\d:?\d\d)\)?)*"
_WHEN = re.compile(rf"(?:.*{_TIME}|[^<@]*\d{{4}}(?: [{SMALL}]\.)?)[\s,，]*")
_WROTE = re.compile(rf"(?:\s?{_MAIL.wrote}|(?<=>))\s?[:：]$", re.IGNORECASE)
_DISCLAIMER = re.compile(_MAIL.disclaimer, re.IGNORECASE)
_LINE = re.compile(r"\S[^\n]*")
_LONGEST_ATTRIBUTION = 250


@dataclass(slots=True)
class Head:
    """The headers of the message itself, or of one that it quotes. An attribution has only an author."""

    start: int
    end: int
    authors: list[Span] = field(default_factory=list)
    recipients: list[Span] = field(default_factory=list)
    date: str | None = None
    time: str = ""
    subject: str = ""
    is_forwarded: bool = False
    others: list[Span] = field(default_factory=list)


class Layout:
    """`heads` are in order, the message's own first. With none, the document is no message."""

    def __init__(self, cleaned: Cleaned, headers: MailHeaders | None, subject: str) -> None:
        self.text = cleaned.with_addresses
        self.heads: list[Head] = []
        self.repeated: list[Stretch] = []
        self.lines: list[Stretch] = []
        if headers:
            self.heads.append(self._own_head(cleaned, headers, subject))
        elif not any(_FIELD.match(line) for line in self.text[:OPENING].split("\n")):
            return
        body = self.heads[0].end if headers else 0
        blocks = [block for block in cleaned.blocks if block.start >= body and block.kind not in ("code", "struck")]
        self.lines = [
            trimmed(self.text, *line.span())
            for block in blocks
            for line in _LINE.finditer(self.text, block.start, block.end)
        ]
        self.heads += self._written_heads()
        if not headers and not (self.heads and _opens_a_message(self.heads[0])):
            self.heads = []
            return
        quotes = [(cleaned.offset(start), cleaned.offset(end)) for start, end in headers.quoted] if headers else []
        self.repeated = [*quotes, *self._quoted(quotes)]
        self.repeated += [(b.start, b.end) for b in blocks if _DISCLAIMER.search(self.text[b.start : b.end])]
        for head in self.heads[1:2]:
            head.is_forwarded = head.is_forwarded or bool(_FORWARD_PREFIX.match(self.heads[0].subject))

    def sections(self) -> Iterator[tuple[Head, list[Stretch]]]:
        """Each head with the lines below it. What the sender wrote under a marked quotation is the sender's."""
        ends = [head.start for head in self.heads[1:]] + [len(self.text)]
        below = [
            self.lines[bisect_left(self.lines, (head.end,)) : bisect_left(self.lines, (end,))]
            for head, end in zip(self.heads, ends, strict=False)
        ]
        for lines in below[1:]:
            answers = [line for line in lines if not any(start <= line[0] < end for start, end in self.repeated)]
            below[0] += answers
            lines[:] = sorted(set(lines).difference(answers))
        return zip(self.heads, below, strict=True)

    def _own_head(self, cleaned: Cleaned, headers: MailHeaders, subject: str) -> Head:
        at = cleaned.offset
        senders, recipients = (
            [span for own in addresses if (span := correspondent(self.text, at(own.start), at(own.end)))]
            for addresses in (headers.senders, headers.to + headers.cc + headers.bcc)
        )
        end = at(headers.body)
        start = next((block.start for block in cleaned.blocks if block.kind != "heading"), end)
        date, _, time = (headers.sent or "").partition("T")
        return Head(*trimmed(self.text, min(start, end), end), senders, recipients, date or None, time[:5], subject)

    def _written_heads(self) -> Iterator[Head]:
        index = 0
        while index < len(self.lines):
            start, end = self.lines[index]
            forwarded = _FORWARDED.match(self.text, start, end)
            is_announced = bool(forwarded or _ORIGINAL.match(self.text, start, end))
            fields, following = self._fields(index + is_announced)
            if is_announced or (len(fields) > 1 and not {"from", "to"}.isdisjoint(name for name, _, _ in fields)):
                head = self._head(Head(start, self.lines[following - 1][1], is_forwarded=bool(forwarded)), fields)
                if forwarded and (sender := _FORWARDED_BY.match(self.text, forwarded.end(), end)):
                    head.others += filter(None, [correspondent(self.text, sender.end(), end)])
                yield head
                index = following
                continue
            if end - start < _LONGEST_ATTRIBUTION and (attribution := self._attribution(start, end)):
                yield attribution
            index += 1

    def _fields(self, index: int) -> tuple[list[tuple[str, int, int]], int]:
        """Those in the lines from `index` on, and the line after them."""
        fields: list[tuple[str, int, int]] = []
        while index < len(self.lines):
            start, end = self.lines[index]
            if label := _FIELD.match(self.text, start, end):
                labels = [label, *_NEXT_FIELD.finditer(self.text, label.end() - 1, end)]
                ends = [following.start() for following in labels[1:]] + [end]
                fields += [(str(own.lastgroup), own.end(), stop) for own, stop in zip(labels, ends, strict=True)]
            elif fields and fields[-1][0] in ("to", "cc") and self._runs_on(fields[-1][2], index):
                fields[-1] = (*fields[-1][:2], end)
            else:
                break
            index += 1
        return fields, index

    def _runs_on(self, end: int, index: int) -> bool:
        """Whether this line goes on with a list of recipients."""
        is_between = any(_FIELD.match(self.text, *line) for line in self.lines[index + 1 : index + 2])
        return is_between or self.text[end - 1] in ",;" or "@" in self.text[slice(*self.lines[index])].split()[0]

    def _head(self, head: Head, fields: Sequence[tuple[str, int, int]]) -> Head:
        for name, start, end in fields:
            value = self.text[start:end]
            if name == "from":
                head.authors += filter(None, [correspondent(self.text, start, end)])
            elif name == "subject":
                head.subject = value
            elif name == "date":
                dates = (date.iso for language in LANGUAGES for date in language.quantities.find_dates(value))
                head.date = max(dates, key=len, default=None)
                head.time = time[0].zfill(5) if (time := re.search(r"\d\d?:\d\d", value)) else ""
            else:
                head.recipients += correspondents(self.text, start, end)
        return head

    def _attribution(self, start: int, end: int) -> Head | None:
        """Such as "On 4 May 2021 at 10:00, Ida Berg <ida@acme.example> wrote:"."""
        if not (wrote := _WROTE.search(self.text, start, end)):
            return None
        when = _WHEN.match(self.text, start, wrote.start())
        if not when and not (self.text[start : wrote.start()].endswith(">") and wrote[0][0] != ":"):
            return None
        author = correspondent(self.text, when.end() if when else start, wrote.start())
        return Head(start, end, [author] if author else [])

    def _quoted(self, quotes: Sequence[Stretch]) -> Iterator[Stretch]:
        """Where a quotation has no marks, it runs to the end. With them, the author may answer below it."""
        for head, following in zip_longest(self.heads[1:], self.heads[2:]):
            is_marked = any(start <= head.end + 2 and head.start < end for start, end in quotes)
            yield head.start, head.end if is_marked else following.start if following else len(self.text)


def _opens_a_message(head: Head) -> bool:
    return head.start < OPENING and bool(head.authors and head.recipients and (head.subject or head.date))
