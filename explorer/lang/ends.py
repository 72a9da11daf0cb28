"""Chooses among the readings of a wording, by the types of thing that each relation joins."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explorer.lang.found import CONCEPT, Found, Phase, Span
from explorer.model.schema import SCHEMA

MOST_PAIRS = 60
"""Two long lists in one sentence say too little about any one pair."""


class Rule(NamedTuple):
    relation: str
    reverse: bool = False
    phase: Phase = ""


_PHASES: dict[str, Phase] = {"+": "starts", "-": "ends"}


def rules_of(relations: str) -> tuple[Rule, ...]:
    """`<owns member_of` offers two readings, and `<` makes the object the source. `+` marks a start and `-` an end."""
    return tuple(Rule(name.strip("<+-"), name[0] == "<", _PHASES.get(name[-1], "")) for name in relations.split())


def stated(
    subjects: Sequence[Span], rules: Sequence[Rule], objects: Sequence[Span]
) -> Iterator[tuple[Span, Rule, Span]]:
    """For each pair, the first reading that fits its types."""
    for subject in subjects if len(subjects) * len(objects) <= MOST_PAIRS else ():
        for other in objects:
            for rule in rules:
                source, target = (other, subject) if rule.reverse else (subject, other)
                declared = SCHEMA[rule.relation]
                if source.name != target.name and _fits(source, declared.sources) and _fits(target, declared.targets):
                    yield source, rule, target
                    break


def _fits(span: Span, types: Sequence[str]) -> bool:
    return span.type in types or _is_untyped(span)


def _is_untyped(span: Span) -> bool:
    return span.type == CONCEPT and not span.name.islower()


def typed_by_facts(found: Found) -> Found:
    """What is acquired is a company, and what someone is born in is a place."""
    implied: dict[str, str] = {}
    for fact in found.facts:
        for span, kind in zip((fact.subject, fact.object), SCHEMA[fact.type].implies, strict=True):
            if kind and _is_untyped(span):
                implied.setdefault(span.name, kind)
    if not implied:
        return found

    def typed(span: Span) -> Span:
        return span._replace(type=implied[span.name], tentative=False) if span.name in implied else span

    facts = [fact._replace(subject=typed(fact.subject), object=typed(fact.object)) for fact in found.facts]
    return Found(list(map(typed, found.spans)), facts)
