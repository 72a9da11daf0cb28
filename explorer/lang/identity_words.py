"""What a language knows of requisites and of mail. Each language's `identity.py` has its `IDENTITY` and `MAIL`."""

from collections.abc import Mapping
from typing import NamedTuple


class IdentityWords(NamedTuple):
    """Every text is a regular expression that matches in any letter case, unless it says otherwise."""

    labels: Mapping[str, str] = {}
    """By scheme, and under `born`: what stands before a value, or heads its column."""
    label_words: str = ""
    """May stand between a label and its value."""
    phone_regions: tuple[str, ...] = ()
    """The countries in which to try a number that has no country code."""
    postal_address: str = ""
    """It minds letter case. The groups `street`, `house` and, if it is there, `town` tell it from others."""
    birth: str = ""
    """A phrase that holds a year of birth, and no year before that one."""
    requisites: str = ""
    """The words that may stand between a name and its number or address."""
    points_back: str = ""
    """A pronoun that may stand for the name."""
    not_the_holder: str = ""
    """Ends just before the name of a bank, a registrar or a building, inside somebody else's requisites."""
    legal_forms: Mapping[str, str] = {}
    """By code, as "joint-stock/public". A firm may move between the codes that begin alike, and keep its name."""
    trades: str = ""
    """What may stand before a name in quotation marks with no legal form."""


class MailWords(NamedTuple):
    """Regular expressions that match in any letter case."""

    fields: Mapping[str, str] = {}
    """The labels of `from`, `to`, `cc`, `date` and `subject` in a quoted or printed message."""
    reply_prefix: str = ""
    forward_prefix: str = ""
    original: str = ""
    """Stands above a quoted message."""
    forwarded: str = ""
    wrote: str = ""
    """Ends the line that says whose words are quoted."""
    on_behalf: str = ""
    """Parts a mailing list from the author, who follows."""
    via: str = ""
    """Parts the author from a mailing list, which follows."""
    valediction: str = ""
    disclaimer: str = ""
    shared_box: str = ""
    """A word in the address or the name of a department, a list or a robot."""
    post: str = ""
    """The main word of a job title."""
    unit: str = ""
    """Shows a name to be that of a part of the employer."""
    at_employer: str = ""
    """May stand between a post and an employer."""


def either(patterns: str) -> str:
    """Alternatives that are parted by white space."""
    return "|".join(patterns.split())
