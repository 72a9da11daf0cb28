"""Checks what a model says of a fact against the fact's quote. Each value that is kept is read from the quote."""

import re
from collections.abc import Mapping

from explorer.lang import DEFAULT, language_of
from explorer.lang.wording import Wording
from explorer.model.facts import Qualifiers
from explorer.text import any_spacing

_ISO = re.compile(r"\d{4}(?:-\d\d){0,2}")


def is_retracted(quote: str) -> bool:
    return bool(language_of(quote).wording().retracts.search(quote))


def borne_out(claimed: Mapping[str, object], quote: str) -> Qualifiers:
    """`claimed` has the fields of `Qualifiers`, as ISO dates and numbers or as the quote writes them."""
    wording = language_of(quote).wording()
    said = {field: "" if value is None else str(value).strip() for field, value in claimed.items()}
    since, until = (_date(said.get(field, ""), quote, wording) for field in ("since", "until"))
    shares, amounts = (_numbers(said.get(field, ""), wording) for field in ("share", "amount"))
    share = next((own.percent for own in wording.find_shares(quote) if own.percent in shares), None)
    paid = next((own for own in wording.find_sums(quote) if own.amount in amounts), None)
    title = re.search(any_spacing(said.get("title", "")), quote, re.IGNORECASE)
    endings = (wording.former, wording.formerly, wording.no_longer, wording.leaves)
    ended = said.get("ended", "").lower() == "true" and bool(until or any(words.search(quote) for words in endings))
    amount, currency = (paid.amount, paid.currency) if paid else (None, None)
    return Qualifiers(since, until, ended, share, amount, currency, title[0] or None if title else None)


def _date(claimed: str, quote: str, wording: Wording) -> str | None:
    """Models make "2021-01-01" of "2021", so the date is only as exact as both give it."""
    wanted = [claimed] if _ISO.fullmatch(claimed) else [date.iso for date in wording.find_dates(claimed)]
    pairs = ((date.iso, own) for own in wanted for date in wording.find_dates(quote))
    return max((min(a, b) for a, b in pairs if a.startswith(b) or b.startswith(a)), default=None)


def _numbers(claimed: str, wording: Wording) -> set[float]:
    numbers: set[float] = set()
    for own in (wording, DEFAULT.wording()):
        numbers |= {found.amount for found in own.find_sums(claimed) or own.find_sums(f"${claimed}")}
        numbers |= {found.percent for found in own.find_shares(claimed)}
    return numbers
