"""Which days a sentence vouches for. Two claims conflict only if they speak of one time; otherwise they are history."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from explorer.lang import ANY
from explorer.model.dates import period
from explorer.model.graph import Quote

GRACE = 183
"""For how many days around its date a document's "is" holds. Yearly reports lie further apart."""

_UNDATED = date.max.toordinal()
_EVER_SINCE, _STILL = (re.compile(words, re.IGNORECASE) for words in (ANY.conflicts.ever_since, ANY.conflicts.still))


class Period(NamedTuple):
    """It surely holds from day `first` to day `last`, and may hold from `earliest` to `latest`.

    In an undated document, the present is a day after all others.
    """

    earliest: int
    first: int
    last: int
    latest: int

    def meets(self, other: "Period") -> bool:
        return self._reaches(other) and other._reaches(self)

    def _reaches(self, other: "Period") -> bool:
        if _UNDATED in (self.first, other.first):
            # Nothing tells which is the older, unless one of them is known to have ended.
            return self.last < self.latest
        return self.earliest <= other.last and other.first <= self.latest


def days_of(iso: str) -> tuple[int, int]:
    """The first and the last day of a date that may be partial."""
    first, last = period(iso)
    return first.toordinal(), last.toordinal()


def period_of(quote: Quote, others: Sequence[Quote]) -> Period | None:
    """`others` tell of the same value, and may know when it began or ended. None for some unknown time in the past.

    A partial date counts as little as it can: "until 2019" and "since 2019" are a succession.
    """
    value = quote.qualifiers
    written = days_of(quote.date) if quote.date else (_UNDATED, _UNDATED)
    if value.until:
        last = days_of(value.until)[0] - 1
        first = min(days_of(value.since)[1], last) if value.since else last
        return Period(first if value.since else first - GRACE, first, last, last)
    if value.since:
        earliest = first = last = days_of(value.since)[1]
        if _STILL.search(quote.text):
            earliest -= GRACE
        if not value.ended and (_EVER_SINCE.search(quote.text) or quote.origin == "user"):
            last = max(first, written[1])
    elif value.ended:
        return None
    else:
        first, last = written
        starts = (days_of(since)[1] for other in others if (since := other.qualifiers.since))
        earliest = max([first - GRACE, *(start for start in starts if start <= last)])
        first = max(first, earliest)
    latest = min([last + GRACE, *(end for other in others if (end := _end(other, quote, first)) is not None)])
    return Period(earliest, first, min(last, latest), latest) if first <= latest else None


def _end(other: Quote, quote: Quote, first: int) -> int | None:
    """The last day that `other` leaves to what `quote` says. An older document's ending does not bind a newer one."""
    value = other.qualifiers
    if value.until:
        end = days_of(value.until)[0] - 1
        is_older = bool(other.date and quote.date and other.date < quote.date and end < first)
        return None if is_older or (quote.qualifiers.since or "") > value.until else end
    if value.ended and (other.date or "~") >= (quote.date or ""):
        return first if quote.qualifiers.since else (days_of(other.date)[0] if other.date else first) - 1
    return None
