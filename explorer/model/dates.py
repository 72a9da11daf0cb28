"""Dates that may be partial: "2021", "2021-05" or "2021-05-04"."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date
from typing import TypeGuard

from explorer.errors import InputError
from explorer.model.facts import Qualifiers

_ISO = re.compile(r"\d{4}(-\d\d){0,2}", re.ASCII)


def period(partial: str) -> tuple[date, date]:
    """Its first and its last day."""
    if _ISO.fullmatch(partial):
        year, *rest = map(int, partial.split("-"))
        first_month, last_month = rest[:1] * 2 or (1, 12)
        with suppress(ValueError):
            first, last = rest[1:] * 2 or (1, monthrange(year, last_month)[1])
            return date(year, first_month, first), date(year, last_month, last)
    raise InputError("“{text}” is not a date. Write it as 2021, 2021-05 or 2021-05-04.", text=partial)


def is_date(text: str | None) -> TypeGuard[str]:
    """A date that another program stored may be anything."""
    try:
        return bool(text and period(text))
    except InputError:
        return False


def last_day(partial: str) -> str:
    return period(partial)[1].isoformat()


def is_over(value: Qualifiers) -> bool:
    """Whether it has ended, or its term has run out by today."""
    return value.ended or (is_date(value.until) and period(value.until)[1] < date.today())
