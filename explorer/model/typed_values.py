"""The dates, share, sum and post that a user types for a fact."""

import re
from datetime import date
from typing import Any, TypedDict

from explorer.errors import InputError
from explorer.model.dates import period
from explorer.model.facts import Qualifiers
from explorer.model.schema import RelationType

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:,\d{3}){2,}|,\d{3}(?=\.))(?:\.\d+)?", re.ASCII)
_PLAIN = re.compile(r"\d{1,18}(?:\.\d+|,(?!\d{3}$)\d+)?|0,\d+", re.ASCII)


class Values(TypedDict, total=False):
    """None leaves a value as it is, and an empty one clears it. A number may be given as text."""

    since: str | None
    until: str | None
    ended: bool | None
    share: float | str | None
    amount: float | str | None
    currency: str | None
    title: str | None


def with_values(known: Qualifiers, given: Values, type: str, declared: RelationType | None) -> Qualifiers:
    """A type that the schema lacks may have any."""
    if unknown := given.keys() - Qualifiers._fields:
        raise TypeError(f"A fact has no {', '.join(sorted(unknown))}.")
    read: dict[str, Any] = {name: _read(name, value) for name, value in given.items() if value is not None}
    if "until" in read and "ended" not in read:
        read["ended"] = bool(read["until"] and period(read["until"])[0] <= date.today())
    if "amount" in read and read["amount"] is None:
        read.setdefault("currency", None)
    value = known._replace(**read)
    kept = declared.kept(value) if declared else value
    if refused := [name for name in read if getattr(kept, name) != read[name]]:
        raise InputError("A fact of the type {type:term} cannot have: {names}.", type=type, names=refused)
    if kept.since and kept.until and period(kept.until)[1] < period(kept.since)[0]:
        raise InputError("It cannot end in {until}, before it begins in {since}.", until=kept.until, since=kept.since)
    if kept.currency and kept.amount is None:
        raise InputError("Give the sum along with its currency.")
    return kept


def _read(name: str, value: object) -> object:
    if name == "ended":
        return bool(value)
    if not (text := " ".join(str(value).split())):
        return None
    if name in ("since", "until"):
        period(text)
    elif name == "currency":
        if not re.fullmatch("[A-Za-z]{3}", text):
            raise InputError("“{text}” is no currency. Give its three letters, such as EUR or RUB.", text=text)
        return text.upper()
    elif name != "title":
        number = _number(text.removesuffix("%") if name == "share" else text)
        if name == "share" and not 0 < number <= 100:
            raise InputError("A share is more than 0% and at most 100%.")
        return number
    return text


def _number(text: str) -> float:
    """Whether "1,900" is nearly two or nearly two thousand depends on the writer, so it is refused."""
    digits = text.replace(" ", "")
    if _GROUPED.fullmatch(digits):
        digits = digits.replace(",", "")
    if not _PLAIN.fullmatch(digits):
        raise InputError("“{text}” is no plain number. Write it as 1900000 or 12.5.", text=text)
    number = float(digits.replace(",", "."))
    return int(number) if number.is_integer() else number
