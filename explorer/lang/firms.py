"""A firm's name taken apart: its legal form, its trade, and the words that are its own."""

import re
from functools import lru_cache
from typing import NamedTuple

from explorer.lang import ANY
from explorer.text import words

_CODES = list(ANY.identity.legal_forms)
_FORM = "|".join(f"({pattern})" for pattern in ANY.identity.legal_forms.values())
_LEADING = re.compile(rf"(?:{_FORM})(?=[\s«\"“])", re.IGNORECASE)
_TRAILING = re.compile(rf"[\s,]+\(?(?:{_FORM})\.?\)?$", re.IGNORECASE)
_QUOTED = re.compile(r"[\s«\"“]*?(?P<trade>(?:[^\W\d_][\w-]*\s+){0,3})[«\"“](?P<own>\w[^«»\"“”]*)[»\"”]*")
_TRADE = re.compile(rf"{ANY.identity.trades}\s+", re.IGNORECASE)


class Firm(NamedTuple):
    """`legal_form` is a code of `IdentityWords.legal_forms`. `trade` is in initials: «Страховая компания» is "ск"."""

    own: str
    legal_form: str = ""
    trade: str = ""


@lru_cache(maxsize=100_000)
def firm_of(name: str) -> Firm:
    own, code = name, ""
    if trailing := _TRAILING.search(name):
        own, code = name[: trailing.start()], _code(trailing)
    # "Limited Brands" and "SA Water" do not begin with their legal forms.
    elif (leading := _LEADING.match(name)) and (not leading[0].isascii() or _leads(leading[0])):
        own, code = name[leading.end() :].lstrip(), _code(leading)
    quoted = _QUOTED.fullmatch(own)
    if quoted and (code or _TRADE.fullmatch(quoted["trade"])):
        parts = words(quoted["trade"])
        is_abbreviated = len(parts) == 1 and quoted["trade"].isupper() and len(parts[0]) <= 4
        return Firm(quoted["own"], code, parts[0] if is_abbreviated else "".join(part[0] for part in parts))
    return Firm(own, code) if words(own) else Firm(name)


def _code(form: re.Match[str]) -> str:
    return _CODES[(form.lastindex or 1) - 1]


def _leads(form: str) -> bool:
    return form.lower() in ANY.names.leading_legal_forms
