"""Memories and their changes in words."""

from collections.abc import Sequence

from explorer.model.chat import MemoryChange, UserFact


def fact_line(fact: UserFact) -> str:
    return f"{'not ' * fact.negated}{fact.relation} → {fact.value}"


def change_line(change: MemoryChange) -> str:
    told = " with ".join(map(_facts, filter(None, (change.before, change.after))))
    if change.action == "joined":
        told = f"{_facts(change.before)} into {_facts(change.after)}"
    reason = f", because of {_facts([change.because])}" if change.because else ""
    return f"{change.id}  {change.action} {told}{reason}{' (undone)' * change.undone}"


def _facts(facts: Sequence[UserFact]) -> str:
    return " and ".join(f"“{fact.value}”" if fact.is_note else fact_line(fact) for fact in facts)
