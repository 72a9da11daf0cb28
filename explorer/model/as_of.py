"""The one rule for what the graph looked like on a date. The slider and `export --as-of` both follow it."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Generic, NamedTuple

from explorer.model.dates import is_date, last_day, period
from explorer.model.facts import Qualifiers
from explorer.model.graph import AMENDS, ANNEX_OF, PARTY_TO, REPLIES_TO, Relation, RelationKey
from explorer.model.history import T, Testimony, held_within, spells_of, values_of
from explorer.model.schema import SCHEMA, Schema

_AS_OLD_AS_THE_DOCUMENT = (PARTY_TO, AMENDS, ANNEX_OF, REPLIES_TO)


class Said(NamedTuple):
    """A sentence without its words, or what the user gave with no sentence."""

    qualifiers: Qualifiers
    document: str = ""
    date: str | None = None


class Held(NamedTuple, Generic[T]):
    relation: Relation
    said: list[T]


def changes_with_time(relation: Relation) -> bool:
    """Any other relation is the same on every date, whatever its sentences."""
    return bool(relation.qualifiers.stated or relation.history) or relation.type in _AS_OLD_AS_THE_DOCUMENT


def as_of(relation: Relation, said: Sequence[T], day: str, schema: Schema = SCHEMA) -> Held[T] | None:
    """The relation with the value of that day, and the sentences behind it. None if it cannot have held.

    A partial `day` means any day of that year or month.
    """
    last = last_day(day)
    if relation.type in _AS_OLD_AS_THE_DOCUMENT:
        kept = [one for one in said if (one.date or "") <= last]
        return Held(relation, kept) if kept or not said else None
    if not changes_with_time(relation):
        return Held(relation, list(said))
    is_event = relation.type in schema and schema[relation.type].event
    told: Sequence[Testimony] = said or [Said(relation.qualifiers)]
    holding = [one for one in told if (one.qualifiers.since or "") <= last] if is_event else _in_force(told, day)
    if not holding:
        return None
    value, earlier = values_of(holding)
    # It ended on that day or later. An ending with no date may have come before.
    value = value._replace(ended=False) if value.until else value
    then = relation._replace(qualifiers=value, history=earlier, support=min(relation.support, len(holding)))
    return Held(then, list(filter(set(holding).__contains__, said)))


def is_undated(relation: Relation) -> bool:
    """Whether this fact stays on a date only because nothing says when it began, or when it ended."""
    value = relation.qualifiers
    return relation.is_fact and (not value.since or (value.ended and not value.until))


def turning_days(relations: Iterable[Relation], said: Mapping[RelationKey, Sequence[Said]]) -> list[date]:
    """The days from which these relations may look different, and the day before the first."""
    days = set()
    for relation in relations:
        goes_by_paper = relation.history or relation.type in _AS_OLD_AS_THE_DOCUMENT
        for value, _, written in said.get(relation.key) or [Said(relation.qualifiers)]:
            if is_date(start := value.since or (written if goes_by_paper else None)):
                days.add(period(start)[0].toordinal())
            if is_date(end := value.until or (written if value.ended else None)):
                days.add(period(end)[1].toordinal() + 1)
    days.add(min(days, default=0) - 1)
    return [date.fromordinal(day) for day in sorted(days) if 0 < day <= date.max.toordinal()]


def _in_force(said: Sequence[T], day: str) -> list[T]:
    """A value with no start of its own is as old as its paper: it stands in only until another is known."""
    possible, started = set(held_within(said, day, day)), ""
    spells = []
    for spell in spells_of(said):
        # No value is older than the one that it follows.
        started = spell.value.since or started
        if started <= last_day(day) and spell.said[0] in possible:
            spells.append(spell)
    known = [spell for spell in spells if spell.known_from <= last_day(day)] or spells[:1]
    if len({spell.value.share for spell in known}) > 1:
        # Two posts may be held at once, but not two shares. Those of one moment are a conflict, and both stay.
        known = [spell for spell in known if spell.known_from == known[-1].known_from]
    return [one for spell in known for one in spell.said]
