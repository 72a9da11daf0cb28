"""Facts, dates and documents in the reader's language."""

import tomllib
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import Any

from explorer.model.evidence import Document
from explorer.model.facts import Qualifiers
from explorer.model.graph import Hop, Quote
from explorer.model.history import spells_of
from explorer.model.paper import Block, Line, Words, bullets, remark, table
from explorer.model.schema import Schema
from explorer.model.wording import qualified, term_of, user_marks
from explorer.text import shortened

WORDS: dict[str, dict[str, Any]] = tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))
"""By language."""

_MOST_PARTIES, _LONGEST_TITLE = 3, 140


class Wording:
    """A list is cut after `limit` lines, and says how many more there are."""

    def __init__(self, language: str, schema: Schema, limit: int | None = None) -> None:
        self.language, self.schema, self.limit = language if language in WORDS else "en", schema, limit
        self.words = WORDS[self.language]

    def __call__(self, key: str, /, **values: object) -> str:
        return str(self.words[key]).format(**values)

    def term(self, name: str) -> str:
        return term_of(name, self.language, self.schema)

    def value(self, value: Qualifiers, type: str = "") -> str:
        """Such as "82%, since 2021"."""
        return qualified("", type, value, self.language, self.schema)

    def share(self, share: float | None, at_least: bool = False) -> str:
        written = self.value(Qualifiers(share=share))
        return self("unknown_share") if share is None else self("at_least", share=written) if at_least else written

    def fact(self, fact: Hop, value: Qualifiers, *remarks: str) -> str:
        verb = self.term(fact.relation.type)
        words = self("fact", source=fact.source.name, verb=verb, target=fact.target.name)
        words = with_asides(words, self.value(value, fact.relation.type), *remarks)
        return self("denied", fact=words) if fact.relation.negated else words

    def when(self, value: Qualifiers, dates: Iterable[str | None]) -> str:
        """Its own dates. If they give no end, also the date of the last paper that tells of it, which may be old."""
        stated = max(filter(None, dates), default="") if not value.until else ""
        own = self.value(Qualifiers(value.since, value.until))
        return "; ".join(filter(None, (own, stated and self("ended_by" if value.ended else "stated", date=stated))))

    def origin(self, quotes: Sequence[Quote]) -> str:
        """Who vouches for it, where that is not simply the text."""
        if not quotes:
            return self("no_source")
        is_learned = all(quote.origin in ("learned", "llm") for quote in quotes)
        return "; ".join(user_marks(quotes, self.language)) or self("by_model") * is_learned

    def document(self, document: Document) -> str:
        title, parties = shortened(document.title or document.path, _LONGEST_TITLE), document.parties
        names = ", ".join([*(party.name for party in parties[:_MOST_PARTIES]), *["…"] * (len(parties) > _MOST_PARTIES)])
        about = ": ".join(filter(None, (document.kind and self.term(document.kind), names)))
        basis = dated.basis if document.date and (dated := document.value("date")) else ""
        return with_asides(title, about, self.words.get(f"dated_by_{basis.replace(' ', '_')}", ""))

    def table(self, columns: str, rows: Sequence[Sequence[Words]], count: int = 0) -> list[Block]:
        """`count` is how many rows there are, if not all were made."""
        return [table(self.words[columns], rows[: self.limit]), *self._more(count or len(rows))] if rows else []

    def bullets(self, lines: Sequence[Line]) -> list[Block]:
        return [bullets(lines[: self.limit]), *self._more(len(lines))] if lines else []

    def _more(self, count: int) -> list[Block]:
        return [remark(self("more", count=count - self.limit))] if self.limit and count > self.limit else []


def with_asides(words: str, *asides: str) -> str:
    return f"{words} ({said})" if (said := "; ".join(filter(None, asides))) else words


def values_told(fact: Hop) -> list[tuple[Qualifiers, list[Quote]]]:
    """Each value with its sentences, oldest first. A fact of the user's own may have no sentence."""
    return [(spell.value, spell.said) for spell in spells_of(fact.quotes)] or [(fact.relation.qualifiers, [])]


def backing(quotes: Iterable[Quote | None], enough: int = 2) -> tuple[Quote, ...]:
    """Those that give each of a value's parts, and then others from other documents until there are `enough`."""
    kept: list[Quote] = []
    real = [quote for quote in quotes if quote]
    for quote in real:
        if not kept or quote.qualifiers.stated.keys() - {part for each in kept for part in each.qualifiers.stated}:
            kept.append(quote)
    for quote in real:
        if len(kept) < enough and all(quote.document != each.document for each in kept):
            kept.append(quote)
    return tuple(kept)
