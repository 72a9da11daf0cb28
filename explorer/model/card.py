"""What a document says of itself: its title, kind, date, number and parties."""

from typing import Literal, NamedTuple, get_args

Kind = Literal[
    "contract", "amendment", "annex", "invoice", "report", "notice", "letter", "mail", "minutes", "ruling", "extract",
    "charter", "law", "article", "checklist",
]  # fmt: skip
KINDS: tuple[Kind, ...] = get_args(Kind)

Field = Literal["title", "kind", "date", "number"]
FIELDS: tuple[Field, ...] = get_args(Field)

Basis = Literal["text", "header", "file name", "properties", "user"]
"""A `header` is front matter, a mail header or a page's metadata; `properties` are those of a PDF or an Office file."""


class CardValue(NamedTuple):
    """One value as it was read. Where its `basis` is the text, `quote` is the text from `start` to `end`."""

    field: Field
    value: str
    basis: Basis = "text"
    quote: str = ""
    start: int = 0
    end: int = 0


class Party(NamedTuple):
    """A contract's or a case's side, a report's issuer or a letter's sender. `role` is as the document words it."""

    name: str
    role: str = ""
    quote: str = ""
    start: int = 0
    end: int = 0
    node: str = ""
