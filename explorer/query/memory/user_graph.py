"""Facts about the user as weighted relations. Time is counted in messages, so a holiday forgets nothing."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from explorer.lang import ANY
from explorer.lang.tokens import name_key
from explorer.llm.quoting import as_data
from explorer.model.chat import Said, UserFact
from explorer.query.citations import mentions
from explorer.query.memory.relations import RELATIONS
from explorer.query.memory.statements import Stated
from explorer.query.retrieve.intent import content_tokens
from explorer.text import stable_id, words

FIRST_WEIGHT, GAIN, HEAVIEST, LIGHTEST = 1.0, 0.5, 3.0, 0.2
FADING, EVENT_FADING = 0.95, 0.85

_FIRST_PERSON = re.compile(ANY.chat.first_person, re.IGNORECASE)


def called_for(facts: Iterable[UserFact], question: str) -> list[UserFact]:
    """Those that the question refers to without naming them, as "my employer" does."""
    if not _FIRST_PERSON.search(question):
        return []
    return [f for f in facts if not f.is_note and re.search(ANY.chat.cues[f.relation], question, re.IGNORECASE)]


def after_message(
    facts: Sequence[UserFact], question: str, stated: Sequence[Stated], chat: str, turn: str, *, episodic: bool
) -> list[UserFact]:
    """What the question used grows, the rest fades, and what it stated replaces whatever that contradicts."""
    asked = [] if stated else called_for(facts, question)
    weighed = (_used(f) if f in asked or mentions(question, f.value) else _faded(f, episodic) for f in facts)
    kept = {fact.id: fact for fact in weighed if fact.weight >= LIGHTEST}
    for new in stated:
        kept = with_stated(kept, new, chat, turn)
    return heaviest_first(kept.values())


def with_stated(facts: Mapping[str, UserFact], new: Stated, chat: str, turn: str) -> dict[str, UserFact]:
    relation = RELATIONS[new.relation]
    spelt = name_key(new.value) or new.value
    # A stored id may have been made from other tokens than today's.
    same = (k for k, f in facts.items() if f.relation == new.relation and name_key(f.value) == spelt)
    key = next(same, stable_id(new.relation, spelt))
    if relation.single and not new.negated:
        facts = {k: f for k, f in facts.items() if k == key or f.relation != new.relation or f.negated}
    fact = facts.get(key)
    if fact is None or fact.negated != new.negated:
        fact = UserFact(key, new.relation, new.value, new.type, new.negated, relation.lasting, FIRST_WEIGHT)
    return {**facts, key: replace(fact, said=(*fact.said, Said(chat, turn, new.quote)))}


def note_of(text: str, kind: str, said: tuple[Said, ...]) -> UserFact:
    return UserFact(stable_id("note", *words(text)), kind, text, lasting=RELATIONS[kind].lasting, said=said)


def with_note(facts: Mapping[str, UserFact], note: UserFact) -> dict[str, UserFact]:
    known = facts.get(note.id)
    return {**facts, note.id: replace(known, said=known.said + note.said) if known else note}


def last_said(fact: UserFact) -> str:
    """A turn's id, which sorts by time."""
    return max((said.turn for said in fact.said), default="")


def sendable(facts: Iterable[UserFact], withheld: Collection[str]) -> list[UserFact]:
    """A note may be joined from all that was said for it, while any one saying bears a fact out."""
    return [fact for fact in facts if not (any if fact.is_note else all)(said.turn in withheld for said in fact.said)]


def note_lines(facts: Iterable[UserFact], question: str) -> list[str]:
    """Wishes come first, then the notes that share words with the question, then the latest."""
    asked = set(content_tokens(question))

    def rank(note: UserFact) -> tuple[bool, int, str]:
        return note.relation == "wish", len(asked.intersection(content_tokens(note.value))), last_said(note)

    return [f"- {as_data(note.value)}" for note in sorted((f for f in facts if f.is_note), key=rank, reverse=True)]


def heaviest_first(facts: Iterable[UserFact]) -> list[UserFact]:
    order = list(RELATIONS)
    return sorted(facts, key=lambda fact: (-fact.weight, order.index(fact.relation), fact.value))


def lines(facts: Sequence[UserFact], question: str) -> list[str]:
    """For the model: those that the question needs come first."""
    asked = called_for(facts, question)
    ranked = sorted(facts, key=lambda fact: not (fact in asked or mentions(question, fact.value)))
    return [f"- {sentence(fact)}" for fact in ranked if not fact.is_note]


def sentence(fact: UserFact) -> str:
    claim = f"user {RELATIONS[fact.relation].phrase} {fact.value}"
    return f"It is not so, or no longer so, that the {claim}" if fact.negated else f"The {claim}"


def _used(fact: UserFact) -> UserFact:
    return replace(fact, weight=min(HEAVIEST, fact.weight + GAIN))


def _faded(fact: UserFact, episodic: bool) -> UserFact:
    if fact.is_note:
        return fact
    rate = FADING if not episodic else 1.0 if fact.lasting else EVENT_FADING
    return replace(fact, weight=round(fact.weight * rate, 4))
