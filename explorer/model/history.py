"""From all that is said of one relation to its values in order of time."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from explorer.model.facts import Qualifiers
from explorer.model.graph import Relation

UNQUALIFIED = Qualifiers()
_LAST = "~"
"""Sorts after every date, and after a partial date it means the end of that year or month."""


class Testimony(Protocol):
    """What one sentence says. `date` is its document's."""

    @property
    def qualifiers(self) -> Qualifiers: ...

    @property
    def document(self) -> str: ...

    @property
    def date(self) -> str | None: ...


T = TypeVar("T", bound=Testimony)


class _Spell(NamedTuple):
    value: Qualifiers
    witnesses: list[int]


class Spell(NamedTuple, Generic[T]):
    """One value, and the sentences that tell of it. It is `known_from` its start, or else from its first paper."""

    value: Qualifiers
    said: list[T]
    known_from: str


def spells_of(said: Sequence[T]) -> list[Spell[T]]:
    """Oldest first. In each, the sentence that says most comes first."""
    moments = _moments(said)
    return [
        Spell(value, latest_first([said[index] for index in witnesses]), value.since or moments[witnesses[0]])
        for value, witnesses in _spells(said)
    ]


def values_of(said: Sequence[Testimony]) -> tuple[Qualifiers, tuple[Qualifiers, ...]]:
    """The latest value, and the earlier ones, oldest first."""
    if all(one.qualifiers == UNQUALIFIED for one in said):
        return UNQUALIFIED, ()
    *earlier, latest = (spell.value for spell in _spells(said))
    return latest, tuple(earlier)


def as_told_by(relation: Relation, said: Sequence[Testimony]) -> Relation:
    """With the values that these sentences give it. Whoever leaves sources out must not show what only those say."""
    latest, earlier = values_of(said)
    return relation._replace(qualifiers=latest, history=earlier)


def latest_first(said: Sequence[T]) -> list[T]:
    """First the sentence that says most of the latest value. With no qualifiers, the order stays."""
    if all(one.qualifiers == UNQUALIFIED for one in said):
        return list(said)

    def telling(index: int) -> tuple[bool, int, int]:
        qualifiers = said[index].qualifiers
        return not qualifiers.ended, -len(qualifiers.stated), index

    return [said[index] for spell in reversed(_spells(said)) for index in sorted(spell.witnesses, key=telling)]


def held_within(said: Sequence[T], since: str | None, until: str | None) -> list[T]:
    """The sentences of the values that may have held on some day of this period, in their order.

    A value lasts until its end, or else until the next one starts. An undated ending precedes its document.
    """
    if not (since or until):
        return list(said)
    spells, kept = _spells(said), set()
    starts = [spell.value.since for spell in spells]
    for spell, start, next_start in zip(spells, starts, [*starts[1:], None], strict=False):
        told = [date for index in spell.witnesses if said[index].qualifiers.ended and (date := said[index].date)]
        end = spell.value.until or min(told, default=None) or next_start
        if not ((since and end and end + _LAST < since) or (until and start and start > until + _LAST)):
            kept.update(spell.witnesses)
    return [one for index, one in enumerate(said) if index in kept]


def _spells(said: Sequence[Testimony]) -> list[_Spell]:
    """Sentences that follow each other in time and do not disagree make one spell: "joined in 2010", "left in 2015"."""
    moments = _moments(said)
    order = sorted(range(len(said)), key=lambda index: (moments[index], repr(said[index].qualifiers)))
    dated = {said[index].qualifiers for index in order if moments[index]}
    spells: list[_Spell] = []
    echoes = []
    for index in order:
        value = said[index].qualifiers
        if not moments[index] and any(_joined(value, other) == other for other in dated):
            echoes.append(index)
        elif spells and (joined := _joined(spells[-1].value, value)) is not None:
            spells[-1].witnesses.append(index)
            spells[-1] = spells[-1]._replace(value=joined)
        else:
            spells.append(_Spell(value, [index]))
    # An undated sentence that only repeats a dated value belongs with the last such value.
    for index in echoes:
        holders = [spell for spell in spells if _joined(said[index].qualifiers, spell.value) == spell.value]
        (holders or spells)[-1].witnesses.append(index)
    return spells


def _moments(said: Sequence[Testimony]) -> list[str]:
    """The time that each sentence speaks of: its own date, or else its document's, or else "" for long ago."""
    endings = [one for one in said if one.qualifiers.ended]
    last_ending = max((one.qualifiers.until or "" for one in endings), default="")
    ended_in = {one.document for one in endings}
    ended_shares = {one.qualifiers.share for one in endings}

    def moment(one: Testimony) -> str:
        value = one.qualifiers
        if value.ended:
            # "Former" with no date at all is the ending that others date, or else it follows all that is known.
            return (value.until or one.date or last_ending) + _LAST
        if endings and value.share is not None and ended_shares.isdisjoint((value.share, None)):
            # "Held 51% until 2019", and "owns 82%": what ended was another stake.
            return value.since or (one.date or last_ending) + 2 * _LAST
        # A document that tells of the ending does not revive the fact by naming it once more.
        return value.since or (one.date if one.document not in ended_in else None) or ""

    return list(map(moment, said))


def _joined(earlier: Qualifiers, later: Qualifiers) -> Qualifiers | None:
    """The one value that both describe, if they can."""
    if earlier.ended and not later.ended:
        return None
    joined = earlier.stated
    for name, value in later.stated.items():
        known = joined.setdefault(name, value)
        if name in ("since", "until") and (known.startswith(value) or value.startswith(known)):
            joined[name] = max(known, value, key=len)
        elif known != value and not (name == "title" and known.casefold() == value.casefold()):
            return None
    return Qualifiers(**joined)
