"""The types of thing that each relation joins, for the English and Chinese rules."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explorer.lang.found import CONCEPT, EVENT, LOCATION, ORGANIZATION, PERSON, PRODUCT, WORK, Found, Span

MOST_PAIRS = 60
"""Two long lists in one sentence say too little about any one pair."""


class Rule(NamedTuple):
    relation: str
    reverse: bool


_AGENTS, _THINGS = (PERSON, ORGANIZATION), (WORK, PRODUCT, CONCEPT)
_ANY = (*_AGENTS, *_THINGS, LOCATION, EVENT)
_ENDS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "works_at": ((PERSON,), (ORGANIZATION,)),
    "leads": ((PERSON,), (ORGANIZATION, LOCATION)),
    "founded": (_AGENTS, (ORGANIZATION, LOCATION, EVENT, PRODUCT)),
    "owns": ((*_AGENTS, LOCATION), (ORGANIZATION, LOCATION, PRODUCT, WORK)),
    "acquired": (_AGENTS, (ORGANIZATION, LOCATION, PRODUCT)),
    "part_of": ((ORGANIZATION, LOCATION, EVENT, *_THINGS), (ORGANIZATION, LOCATION, EVENT, *_THINGS)),
    "located_in": ((ORGANIZATION, LOCATION, EVENT), (LOCATION,)),
    "operates_in": ((ORGANIZATION,), (LOCATION,)),
    "member_of": ((*_AGENTS, LOCATION), (ORGANIZATION,)),
    "created": (_AGENTS, _THINGS),
    "uses": ((*_AGENTS, PRODUCT, CONCEPT), (PRODUCT, CONCEPT)),
    "is_a": ((PRODUCT, CONCEPT), (CONCEPT,)),
    "born_in": ((PERSON,), (LOCATION,)),
    "died_in": ((PERSON,), (LOCATION,)),
    "lives_in": ((PERSON,), (LOCATION,)),
    "citizen_of": ((PERSON,), (LOCATION,)),
    "studied_at": ((PERSON,), (ORGANIZATION,)),
    "spouse_of": ((PERSON,), (PERSON,)),
    "parent_of": ((PERSON,), (PERSON,)),
    "relative_of": ((PERSON,), (PERSON,)),
    "partner_of": (_AGENTS, _AGENTS),
    "supplies": (_AGENTS, (ORGANIZATION, LOCATION)),
    "invested_in": (_AGENTS, (ORGANIZATION, PRODUCT)),
    "lent_to": (_AGENTS, _AGENTS),
    "hired": (_AGENTS, _AGENTS),
    "met": ((PERSON,), (PERSON,)),
    "appears_in": ((PERSON,), (WORK,)),
    "took_part_in": ((*_AGENTS, LOCATION), (EVENT,)),
}
"""The types that each end may have. A name of unknown type fits any end."""

_IMPLIED = {
    "works_at": (PERSON, ORGANIZATION),
    "leads": (PERSON, ""),
    "founded": ("", ORGANIZATION),
    "owns": ("", ORGANIZATION),
    "acquired": (ORGANIZATION, ORGANIZATION),
    "supplies": (ORGANIZATION, ORGANIZATION),
    "invested_in": ("", ORGANIZATION),
    "member_of": ("", ORGANIZATION),
    "located_in": ("", LOCATION),
    "studied_at": (PERSON, ORGANIZATION),
    **dict.fromkeys(("born_in", "died_in", "lives_in", "citizen_of"), (PERSON, LOCATION)),
    **dict.fromkeys(("spouse_of", "parent_of", "relative_of", "met"), (PERSON, PERSON)),
}
"""The type that a fact gives to an end whose type was unknown."""


def rules_of(relations: str) -> tuple[Rule, ...]:
    """`<owns member_of` offers two readings, and `<` makes the object the source."""
    return tuple(Rule(name.lstrip("<"), name[0] == "<") for name in relations.split())


def stated(
    subjects: Sequence[Span], rules: Sequence[Rule], objects: Sequence[Span]
) -> Iterator[tuple[Span, str, Span]]:
    """For each pair, the first reading that fits its types."""
    for subject in subjects if len(subjects) * len(objects) <= MOST_PAIRS else ():
        for other in objects:
            for rule in rules:
                source, target = (other, subject) if rule.reverse else (subject, other)
                sources, targets = _ENDS[rule.relation]
                if source.name != target.name and _fits(source, sources) and _fits(target, targets):
                    yield source, rule.relation, target
                    break


def _fits(span: Span, types: Sequence[str]) -> bool:
    return span.type in types or _is_untyped(span)


def _is_untyped(span: Span) -> bool:
    return span.type == CONCEPT and not span.name.islower()


def typed_by_facts(found: Found) -> Found:
    """What is acquired is a company, and what someone is born in is a place."""
    implied: dict[str, str] = {}
    for fact in found.facts:
        for span, kind in zip((fact.subject, fact.object), _IMPLIED.get(fact.type, ()), strict=False):
            if kind and _is_untyped(span):
                implied.setdefault(span.name, kind)
    if not implied:
        return found

    def typed(span: Span) -> Span:
        return span._replace(type=implied[span.name], tentative=False) if span.name in implied else span

    facts = [fact._replace(subject=typed(fact.subject), object=typed(fact.object)) for fact in found.facts]
    return Found(list(map(typed, found.spans)), facts)
