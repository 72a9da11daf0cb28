"""The extractor for mail: who wrote to whom, and who signs as what. It also reads printed messages and memos."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

from explorer.ingest.extract.cleaning import Cleaned
from explorer.ingest.extract.mail.layout import Head, Layout, Stretch
from explorer.ingest.extract.mail.signatures import signature
from explorer.lang import ANY
from explorer.lang.found import Fact, Found, Sentence
from explorer.model.facts import Origin, Qualifiers
from explorer.model.graph import WROTE_TO
from explorer.model.parsed import Block, Parsed
from explorer.text import stable_id, words

__all__ = ["Mail", "bare_subject"]

Part = TypeVar("Part", Sentence, Block)

_PREFIXES = re.compile(
    rf"^(?:\s*(?:(?:{ANY.mail.reply_prefix}|{ANY.mail.forward_prefix})(?:\[\d+\])?\s?[:：]|\[[^\]]*\]))+", re.IGNORECASE
)
_OPENING_LINES, _OPENING_WORDS, _TELLING_WORDS = 12, 40, 8


class Mail:
    origin: Origin = "rules"

    def __init__(self, cleaned: Cleaned, parsed: Parsed) -> None:
        self._layout = Layout(cleaned, parsed.mail, parsed.title)
        self.repeated = self._layout.repeated

    def outside_heads(self, parts: Sequence[Part]) -> Sequence[Part]:
        """Other extractors would misread the headers."""
        heads = self._layout.heads
        return [p for p in parts if not any(head.start <= p.start < head.end for head in heads)] if heads else parts

    def find(self, earlier: Found) -> Found:
        layout, found = self._layout, Found()
        for head, lines in layout.sections():
            found.spans += [*head.authors, *head.recipients, *head.others]
            # The message that a reply quotes is nearly always in the folder itself.
            if head is layout.heads[0] or (head.is_forwarded and head.date):
                found.facts += self._wrote_to(head, lines)
            found.extend(signature(layout.text, head, lines, earlier.spans))
        found.spans.sort()
        return found

    def _wrote_to(self, head: Head, lines: Sequence[Stretch]) -> Iterator[Fact]:
        """A list's archive has no recipients, but a reply tells whom it answers."""
        heads = self._layout.heads
        answered = heads[1] if head is heads[0] and len(heads) > 1 and not heads[1].is_forwarded else head
        quoted = head if head.recipients else answered
        fingerprint, date = self._fingerprint(head, lines), Qualifiers(since=head.date)
        for author in head.authors:
            for recipient in head.recipients or answered.authors:
                fact = Fact(author, WROTE_TO, recipient, quoted.start, quoted.end, qualifiers=date)
                yield fact._replace(fingerprint=fingerprint)

    def _fingerprint(self, head: Head, lines: Sequence[Stretch]) -> str:
        """The same for a message and its forwarded copy, whose time is in another zone."""
        opening = [word for start, end in lines[:_OPENING_LINES] for word in words(self._layout.text[start:end])]
        time = head.time if len(opening) < _TELLING_WORDS else ""
        return stable_id(head.date, time, bare_subject(head.subject), opening[:_OPENING_WORDS], length=12)


def bare_subject(subject: str) -> str:
    """Its words, without "Re:", "Fwd:" or a list's tag."""
    return " ".join(words(_PREFIXES.sub("", subject)))
