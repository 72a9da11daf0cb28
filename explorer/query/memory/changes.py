"""The record of what the reflective memory did. Each change holds what it took away, so that it can be undone."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from explorer.errors import InputError
from explorer.model.chat import ChangeKind, MemoryChange, UserFact


def change_of(
    action: ChangeKind,
    before: Iterable[UserFact],
    after: Iterable[UserFact],
    turn: str,
    because: UserFact | None = None,
) -> MemoryChange:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return MemoryChange(secrets.token_hex(4), now, action, tuple(before), tuple(after), because, turn)


@dataclass
class Memories:
    """One person's facts by id, and the changes behind them, the oldest first."""

    facts: dict[str, UserFact]
    changes: list[MemoryChange]

    def apply(self, change: MemoryChange) -> None:
        self._swap(change.before, change.after)
        self.changes.append(replace(change, order=self.changes[-1].order + 1 if self.changes else 0))

    def is_open_to(self, proposal: MemoryChange) -> bool:
        """Not if what it rests on has changed since the model read it, nor if the user has undone its like."""
        grounds = [*proposal.before, *filter(None, [proposal.because])]
        refused = (change for change in self.changes if change.undone and change.action == proposal.action)
        return all(self.facts.get(fact.id) == fact for fact in grounds) and not any(
            _ids(change.before) <= _ids(proposal.before) for change in refused
        )

    def undo(self, change_id: str) -> MemoryChange:
        """With no id, the latest."""
        standing = [change for change in self.changes if not change.undone]
        change = next((each for each in reversed(standing) if change_id in ("", each.id)), None)
        if change is None:
            raise InputError("The memory has no such change to undo.")
        if any(_ids(later.before) & _ids(change.after) for later in standing[standing.index(change) + 1 :]):
            raise InputError("A later change rests on this one. Undo that first.")
        undone = replace(change, after=tuple(self.facts.get(fact.id, fact) for fact in change.after), undone=True)
        self._swap(change.after, change.before)
        self.changes[self.changes.index(change)] = undone
        return undone

    def every_fact(self) -> list[UserFact]:
        """With those that only a change still holds."""
        return [*self.facts.values(), *(fact for change in self.changes for fact in (*change.before, *change.after))]

    def rewrite(self, rewritten: Callable[[UserFact], UserFact | None]) -> None:
        """Wherever a fact is held. One that becomes None leaves no trace."""
        self.facts = {key: new for key, fact in self.facts.items() if (new := rewritten(fact))}
        changes, self.changes = self.changes, []
        for change in changes:
            before, after = (tuple(filter(None, map(rewritten, facts))) for facts in (change.before, change.after))
            is_whole = (len(before), len(after)) == (len(change.before), len(change.after))
            if is_whole or (change.action == "replaced" and (before or after)):
                action = change.action if before and after else "retired" if before else "kept"
                because = change.because and rewritten(change.because)
                self.changes.append(replace(change, action=action, before=before, after=after, because=because))

    def leave_chat(self, chat: str) -> None:
        """A note that was joined from several chats falls into its parts, so that this chat's can go."""
        mixed = set()
        for change in reversed(self.changes):
            if change.action == "joined" and any(said.chat == chat for said in change.after[0].said):
                if is_held := not change.undone and change.after[0].id in self.facts:
                    self._swap(change.after, change.before)
                # The joined text may be one part's own.
                mixed |= _ids(change.after) - (_ids(change.before) if is_held or change.undone else set())

        def rest_of(fact: UserFact) -> UserFact | None:
            said = tuple(said for said in fact.said if said.chat != chat)
            return replace(fact, said=said) if said and fact.id not in mixed else None

        self.rewrite(rest_of)

    def _swap(self, gone: Sequence[UserFact], come: Sequence[UserFact]) -> None:
        self.facts = {key: fact for key, fact in self.facts.items() if key not in _ids(gone)}
        for fact in come:
            # If the user has said it again meanwhile, both sayings must be found when it is erased.
            again = self.facts[fact.id].said if fact.id in self.facts else ()
            self.facts[fact.id] = replace(fact, said=tuple(dict.fromkeys([*fact.said, *again])))


def _ids(facts: Iterable[UserFact]) -> set[str]:
    return {fact.id for fact in facts}
