"""Facts in a form in which they can be compared: one wording for each kind, and sentences grouped by what they say."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from math import isclose

from explorer.graph.conflicts.periods import Period, period_of
from explorer.lang import ANY
from explorer.lang.conflict_words import CHAIRMAN
from explorer.model.facts import Qualifiers
from explorer.model.graph import Node, Quote, Relation, StatedFact
from explorer.model.schema import Schema, is_directed
from explorer.text import fold

OWNS, WORKS_AT = "owns", "works_at"
Topic = tuple[str, str, str]
"""A source, a type and a target, however the sentence puts them."""

_ROUNDING = 0.02
_POSTS = {post: re.compile(titles, re.IGNORECASE) for post, titles in ANY.conflicts.sole_posts.items()}
_CHAIRS = re.compile(ANY.conflicts.chairs, re.IGNORECASE)
_IN_A_UNIT = re.compile(ANY.conflicts.unit, re.IGNORECASE)
_SHARED = re.compile(ANY.conflicts.shared_post, re.IGNORECASE)
_SHARED_BEFORE = re.compile(rf"{ANY.conflicts.shared_post}[\s.-]*\Z", re.IGNORECASE)
_TITLE_JOINT = re.compile(rf"\s*[,&/、]\s*|\s(?:{'|'.join(ANY.grammar.and_words)})\s|{ANY.conflicts.also}")


@dataclass(frozen=True)
class Version:
    """The sentences that give one relation the same qualifiers. `kin` are those that date anything of its topic."""

    topic: Topic
    relation: Relation
    quotes: tuple[Quote, ...]
    kin: tuple[Quote, ...]

    @property
    def value(self) -> Qualifiers:
        return self.relation.qualifiers

    @cached_property
    def posts(self) -> frozenset[str]:
        return frozenset(post for quote in self.quotes for post in sole_posts(quote))

    @cached_property
    def periods(self) -> dict[Quote, Period]:
        alike = [] if self.relation.negated else [quote for quote in self.kin if self._tells_of_it(quote)]
        return {quote: period for quote in self.quotes if (period := period_of(quote, alike))}

    def beside(self, other: "Version") -> list[Quote]:
        """Its sentences that speak of a time of which the other speaks too."""
        theirs = set(other.periods.values())
        return [quote for quote, period in self.periods.items() if any(map(period.meets, theirs))]

    def _tells_of_it(self, quote: Quote) -> bool:
        theirs = quote.qualifiers
        is_same_post = not (self.posts and theirs.title) or not self.posts.isdisjoint(sole_posts(quote))
        return is_same_post and theirs.share in (None, self.value.share)


def by_topic(facts: Iterable[StatedFact], schema: Schema) -> dict[Topic, list[Version]]:
    said: dict[Topic, dict[Relation, list[Quote]]] = defaultdict(lambda: defaultdict(list))
    for relation, quote in facts:
        own = relation._replace(qualifiers=quote.qualifiers, history=())
        said[_topic(own, schema)][own].append(quote)
    return {topic: list(_versions(topic, readings)) for topic, readings in sorted(said.items())}


def sole_posts(quote: Quote) -> set[str]:
    """Those in its title that only one person holds at a time."""
    title = " ".join((quote.qualifiers.title or "").split())
    if not title:
        return (
            {CHAIRMAN} if quote.statement and quote.statement.type == "leads" and _CHAIRS.search(quote.text) else set()
        )
    before = " ".join(quote.text.split()).partition(title)[0]
    parts = _TITLE_JOINT.split(_IN_A_UNIT.sub("", title))[bool(_SHARED_BEFORE.search(before)) :]
    own = [part.strip() for part in parts if not _SHARED.search(part)]
    return {post for post, titles in _POSTS.items() if any(map(titles.fullmatch, own))}


def same_title(first: Version, second: Version) -> bool:
    return bool(first.posts & second.posts) or fold(first.value.title or "") == fold(second.value.title or "")


def is_promotion(first: Version, second: Version) -> bool:
    """One post under two longer titles, each with a start of its own."""
    titles = {fold(version.value.title or "") for version in (first, second)}
    return len(titles) > 1 and any(map(_TITLE_JOINT.search, titles))


def may_be_one(first: Node, second: Node) -> bool:
    """As "Ron Delia" and "Ronald Delia" may. Whether they are is for a merge to say."""
    (a, *rest), (b, *other) = (fold(node.name).split() or [""] for node in (first, second))
    is_shortened = bool(rest) and rest[-1:] == other[-1:] and (a.startswith(b) or b.startswith(a))
    return first.id == second.id or second.id in first.lookalikes or is_shortened


def same_date(first: str, second: str) -> bool:
    return first.startswith(second) or second.startswith(first)


def same_figure(first: float, second: float) -> bool:
    """One may be the other rounded a little: 33% is 33.3% and 26 billion is 26.2 billion, but 100% is not 99%."""
    last_digit = max(int(Decimal(str(figure)).normalize().as_tuple().exponent) for figure in (first, second))
    step = 10.0 ** (last_digit if max(first, second) > 100 else min(last_digit, 0))
    return 2 * abs(first - second) < step and isclose(first, second, rel_tol=_ROUNDING)


def _topic(relation: Relation, schema: Schema) -> Topic:
    source, type, target, _ = relation.key
    if type == "part_of":
        return target, OWNS, source
    if type == "leads":
        return source, WORKS_AT, target
    return (source, type, target) if is_directed(type, schema) or source < target else (target, type, source)


def _versions(topic: Topic, readings: dict[Relation, list[Quote]]) -> Iterator[Version]:
    kin = tuple(quote for relation, quotes in readings.items() if not relation.negated for quote in quotes)
    dated = tuple(quote for quote in kin if quote.qualifiers.since or quote.qualifiers.until or quote.qualifiers.ended)
    return (Version(topic, relation, tuple(quotes), dated) for relation, quotes in readings.items())
