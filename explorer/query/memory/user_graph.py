"""Facts about the user as weighted relations. Time is counted in messages, so a holiday forgets nothing."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from explorer.lang import ANY
from explorer.lang.tokens import name_key
from explorer.model.chat import Said, UserFact
from explorer.query.citations import mentions
from explorer.query.memory.relations import RELATIONS
from explorer.query.memory.statements import Stated
from explorer.text import stable_id

FIRST_WEIGHT, GAIN, HEAVIEST, LIGHTEST = 1.0, 0.5, 3.0, 0.2
FADING, EVENT_FADING = 0.95, 0.85

_FIRST_PERSON = re.compile(ANY.chat.first_person, re.IGNORECASE)


def called_for(facts: Iterable[UserFact], question: str) -> list[UserFact]:
    """Those that the question refers to without naming them, as "my employer" does."""
    if not _FIRST_PERSON.search(question):
        return []
    return [fact for fact in facts if re.search(ANY.chat.cues[fact.relation], question, re.IGNORECASE)]


def after_message(
    facts: Sequence[UserFact], question: str, stated: Sequence[Stated], chat: str, turn: str, *, episodic: bool
) -> list[UserFact]:
    """What the question used grows, the rest fades, and what it stated replaces whatever that contradicts."""
    asked = [] if stated else called_for(facts, question)
    weighed = (_used(f) if f in asked or mentions(question, f.value) else _faded(f, episodic) for f in facts)
    kept = {fact.id: fact for fact in weighed if fact.weight >= LIGHTEST}
    for new in stated:
        relation = RELATIONS[new.relation]
        spelt = name_key(new.value) or new.value
        # A stored id may have been made from other tokens than today's.
        same = (k for k, f in kept.items() if f.relation == new.relation and name_key(f.value) == spelt)
        key = next(same, stable_id(new.relation, spelt))
        if relation.single and not new.negated:
            kept = {k: f for k, f in kept.items() if k == key or f.relation != new.relation or f.negated}
        fact = kept.get(key)
        if fact is None or fact.negated != new.negated:
            fact = UserFact(key, new.relation, new.value, new.type, new.negated, relation.lasting, FIRST_WEIGHT)
        kept[key] = replace(fact, said=(*fact.said, Said(chat, turn, new.quote)))
    return heaviest_first(kept.values())


def heaviest_first(facts: Iterable[UserFact]) -> list[UserFact]:
    order = list(RELATIONS)
    return sorted(facts, key=lambda fact: (-fact.weight, order.index(fact.relation), fact.value))


def lines(facts: Sequence[UserFact], question: str) -> list[str]:
    """For the model: those that the question needs come first."""
    asked = called_for(facts, question)
    ranked = sorted(facts, key=lambda fact: not (fact in asked or mentions(question, fact.value)))
    return [f"- {sentence(fact)}" for fact in ranked]


def sentence(fact: UserFact) -> str:
    claim = f"user {RELATIONS[fact.relation].phrase} {fact.value}"
    return f"It is not so, or no longer so, that the {claim}" if fact.negated else f"The {claim}"


def _used(fact: UserFact) -> UserFact:
    return replace(fact, weight=min(HEAVIEST, fact.weight + GAIN))


def _faded(fact: UserFact, episodic: bool) -> UserFact:
    rate = FADING if not episodic else 1.0 if fact.lasting else EVENT_FADING
    return replace(fact, weight=round(fact.weight * rate, 4))
