"""A relation's qualifiers in words, for every label, table, path and prompt."""

import tomllib
from collections.abc import Sequence
from decimal import Decimal
from importlib.resources import files
from typing import Any

from explorer.model.facts import Qualifiers
from explorer.model.graph import Quote
from explorer.model.schema import SCHEMA, Schema, label_of

WORDS: dict[str, dict[str, Any]] = tomllib.loads((files(__package__) / "wording.toml").read_text("utf-8"))
"""By language."""


def term_of(name: str, language: str = "en", schema: Schema = SCHEMA) -> str:
    """A node type, a relation type or a kind of document in words. Unknown ones keep their own."""
    return WORDS.get(language, {}).get("terms", {}).get(name) or label_of(name, language, schema)


def qualified(
    verb: str, type: str, value: Qualifiers, language: str = "en", schema: Schema = SCHEMA, *, brief: bool = False
) -> str:
    """Such as "owns 82% (since 2021)" or "leads (chief executive, 2013 – 2021, past)". The verb may be empty.

    A `brief` one, for a line in a picture, has only the share, the sum and whether it is past.
    """
    if not (stated := value.stated):
        return verb
    words = WORDS.get(language, WORDS["en"])
    parts = {
        name: words.get(name, f"{name.replace('_', ' ')}: {{}}").format(_written(given, words))
        for name, given in stated.items()
    }
    if value.amount is not None:
        parts["amount"] = f"{_sum(value.amount, words)} {value.currency or ''}".strip()
    if value.since and value.until:
        parts["since"] = f"{value.since} – {value.until}"
        del parts["until"]
    elif value.since and type in schema and schema[type].event:
        parts["since"] = value.since
    parts.pop("currency", None)
    share = parts.pop("share", "")
    order = ("amount", "ended") if brief else ("title", "amount", "since", "until", "ended", *parts)
    details = [parts[name] for name in dict.fromkeys(order) if name in parts]
    if not verb:
        return ", ".join(filter(None, [share, *details]))
    head = f"{verb} {share}".strip()
    return f"{head} ({', '.join(details)})" if details else head


def user_marks(quotes: Sequence[Quote], language: str = "en") -> list[str]:
    """For readers other than the user: whether the user entered or confirmed what these sentences are taken to say."""
    marks = {"by_user": any(q.origin == "user" for q in quotes), "confirmed": any(q.confirmed for q in quotes)}
    return [WORDS.get(language, WORDS["en"])[name] for name, applies in marks.items() if applies]


def _written(value: object, words: dict[str, Any]) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return str(value)
    return f"{Decimal(str(value)).normalize():,f}".translate(str.maketrans(",.", words["separators"]))


def _sum(amount: float, words: dict[str, Any]) -> str:
    """In millions or more only if no digit is lost."""
    exact = Decimal(str(amount))
    for power, scale in reversed(list(enumerate(words["scales"], 2))):
        if (count := exact / 1000**power) >= 1 and count == round(count, 3):
            return f"{_written(count, words)} {scale}"
    return _written(exact, words)
