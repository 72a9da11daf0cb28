"""Chats and the user's facts as records. A turn is a record of its own, so two programs cannot overwrite each other."""

import base64
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from explorer.model.chat import ChatInfo, MemoryChange, Turn, UserFact
from explorer.query.memory.changes import Memories
from explorer.query.memory.recall import Summary
from explorer.query.memory.user_graph import heaviest_first
from explorer.store.protocol import Record, RecordStore
from explorer.text import stable_id

_CHAT, _SUMMARY, _FACT, _TURN, _VECTOR = "chat", "chat-summary", "user-fact", "chat-turn", "chat-vector"
_PERSON, _CHANGE = "chat-person", "memory-change"
_infos, _turns, _facts = TypeAdapter(ChatInfo), TypeAdapter(Turn), TypeAdapter(UserFact)
_changes = TypeAdapter(MemoryChange)


class Archive:
    """One person's. Without one it is a file's, or what release 0.1 left on a server, where it named nobody."""

    def __init__(self, records: RecordStore, person: str = "") -> None:
        self._records, self._person = records, person

    def chats(self) -> list[ChatInfo]:
        return [_infos.validate_python(record.value) for record in self._records.find(self._kind(_CHAT))]

    def chat(self, name: str) -> ChatInfo | None:
        stored = self._records.get(self._kind(_CHAT), name)
        return _infos.validate_python(stored) if stored else None

    def turns(self, name: str) -> list[Turn]:
        return [_turns.validate_python(record.value) for record in self._records.find(self._of_chat(_TURN, name))]

    def save(self, info: ChatInfo, turns: Sequence[Turn]) -> None:
        kind = self._of_chat(_TURN, info.name)
        records = [Record(kind, turn.id, _turns.dump_python(turn, mode="json")) for turn in turns]
        if self._person:
            records.append(Record(_PERSON, self._person, True))
        self._records.put([Record(self._kind(_CHAT), info.name, _infos.dump_python(info, mode="json")), *records])

    def copy_chat(self, info: ChatInfo, target: "Archive") -> None:
        """With its summary, and the facts that were stated in it and that the target lacks."""
        known = {fact.id for fact in target.facts()}
        stated = (replace(f, said=tuple(said for said in f.said if said.chat == info.name)) for f in self.facts())
        target.replace_facts([], [fact for fact in stated if fact.said and fact.id not in known])
        target.save_summary(info.name, self.summary(info.name))
        target.save(info, self.turns(info.name))

    def delete(self, name: str) -> None:
        """The chat leaves the list last, so an interrupted deletion can be seen and repeated."""
        self.drop_derived(name)
        self._clear(self._of_chat(_TURN, name))
        self._records.delete(self._kind(_CHAT), [name])

    def drop_derived(self, name: str) -> None:
        self._records.delete(self._kind(_SUMMARY), [name])
        self._clear(self._of_chat(_VECTOR, name))

    def summary(self, name: str) -> Summary:
        return Summary(*self._records.get(self._kind(_SUMMARY), name) or ())

    def save_summary(self, name: str, summary: Summary) -> None:
        self._records.put([Record(self._kind(_SUMMARY), name, list(summary))])

    def vectors(self, name: str, model: str) -> dict[str, NDArray[Any]]:
        stored = {record.key: record.value for record in self._records.find(self._of_chat(_VECTOR, name))}
        return {key: np.frombuffer(base64.b64decode(data), "<f4") for key, (by, data) in stored.items() if by == model}

    def save_vectors(self, name: str, model: str, vectors: Mapping[str, NDArray[Any]]) -> None:
        encoded = {key: base64.b64encode(vector.astype("<f4").tobytes()).decode() for key, vector in vectors.items()}
        self._records.put([Record(self._of_chat(_VECTOR, name), key, [model, data]) for key, data in encoded.items()])

    def facts(self) -> list[UserFact]:
        return heaviest_first(_facts.validate_python(record.value) for record in self._records.find(self._kind(_FACT)))

    def replace_facts(self, old: Collection[UserFact], new: Collection[UserFact]) -> None:
        self._records.put(
            [Record(self._kind(_FACT), f.id, _facts.dump_python(f, mode="json")) for f in new if f not in old]
        )
        if gone := {fact.id for fact in old} - {fact.id for fact in new}:
            self._records.delete(self._kind(_FACT), gone)

    def changes(self) -> list[MemoryChange]:
        """The oldest first."""
        stored = (_changes.validate_python(record.value) for record in self._records.find(self._kind(_CHANGE)))
        return sorted(stored, key=lambda change: change.order)

    @contextmanager
    def changing_memories(self) -> Iterator[Memories]:
        """The changes are saved first: what an interrupted save has taken away can then be brought back."""
        facts, changes, kind = self.facts(), {change.id: change for change in self.changes()}, self._kind(_CHANGE)
        yield (memories := Memories({fact.id: fact for fact in facts}, list(changes.values())))
        altered = (change for change in memories.changes if changes.get(change.id) != change)
        self._records.put([Record(kind, change.id, _changes.dump_python(change, mode="json")) for change in altered])
        self.replace_facts(facts, memories.facts.values())
        if gone := changes.keys() - {change.id for change in memories.changes}:
            self._records.delete(kind, gone)

    def _clear(self, kind: str) -> None:
        self._records.delete(kind, [record.key for record in self._records.find(kind)])

    def _kind(self, kind: str) -> str:
        return _owned(kind, self._person)

    def _of_chat(self, kind: str, chat: str) -> str:
        return self._kind(f"{kind}:{stable_id(chat)}")


def everyones_archives(records: RecordStore) -> list[Archive]:
    return [Archive(records), *(Archive(records, record.key) for record in records.find(_PERSON))]


def handed_over(records: Sequence[Record], giver: str, taker: str) -> list[Record]:
    """A workspace's records for its copy, in which the giver's chats are the taker's. A file gets nobody else's."""
    kept, own = {}, {}
    for record in records:
        kind, _, owner = record.kind.partition("@")
        is_personal = kind.partition(":")[0] in (_CHAT, _SUMMARY, _FACT, _TURN, _VECTOR, _CHANGE)
        if is_personal and owner == giver:
            own[_owned(kind, taker), record.key] = record._replace(kind=_owned(kind, taker))
        elif taker or not (kind == _PERSON or (is_personal and owner)):
            kept[record.kind, record.key] = record
    if taker and own:
        own[_PERSON, taker] = Record(_PERSON, taker, True)
    return list((kept | own).values())


def _owned(kind: str, person: str) -> str:
    return f"{kind}@{person}" if person else kind
