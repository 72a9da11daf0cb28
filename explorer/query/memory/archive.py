"""Chats and the user's facts as records. A turn is a record of its own, so two programs cannot overwrite each other."""

import base64
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from explorer.model.chat import ChatInfo, Turn, UserFact
from explorer.query.memory.recall import Summary
from explorer.query.memory.user_graph import heaviest_first
from explorer.store.protocol import Record, RecordStore
from explorer.text import stable_id

_CHAT, _SUMMARY, _FACT, _TURN, _VECTOR = "chat", "chat-summary", "user-fact", "chat-turn", "chat-vector"
_infos, _turns, _facts = TypeAdapter(ChatInfo), TypeAdapter(Turn), TypeAdapter(UserFact)


class Archive:
    def __init__(self, records: RecordStore) -> None:
        self._records = records

    def chats(self) -> list[ChatInfo]:
        return [_infos.validate_python(record.value) for record in self._records.find(_CHAT)]

    def chat(self, name: str) -> ChatInfo | None:
        stored = self._records.get(_CHAT, name)
        return _infos.validate_python(stored) if stored else None

    def turns(self, name: str) -> list[Turn]:
        return [_turns.validate_python(record.value) for record in self._records.find(_own(_TURN, name))]

    def save(self, info: ChatInfo, turns: Sequence[Turn]) -> None:
        kind = _own(_TURN, info.name)
        records = [Record(kind, turn.id, _turns.dump_python(turn, mode="json")) for turn in turns]
        self._records.put([Record(_CHAT, info.name, _infos.dump_python(info, mode="json")), *records])

    def delete(self, name: str) -> None:
        """The chat leaves the list last, so an interrupted deletion can be seen and repeated."""
        self.drop_derived(name)
        self._clear(_own(_TURN, name))
        self._records.delete(_CHAT, [name])

    def drop_derived(self, name: str) -> None:
        self._records.delete(_SUMMARY, [name])
        self._clear(_own(_VECTOR, name))

    def summary(self, name: str) -> Summary:
        return Summary(*self._records.get(_SUMMARY, name) or ())

    def save_summary(self, name: str, summary: Summary) -> None:
        self._records.put([Record(_SUMMARY, name, list(summary))])

    def vectors(self, name: str, model: str) -> dict[str, NDArray[Any]]:
        stored = {record.key: record.value for record in self._records.find(_own(_VECTOR, name))}
        return {key: np.frombuffer(base64.b64decode(data), "<f4") for key, (by, data) in stored.items() if by == model}

    def save_vectors(self, name: str, model: str, vectors: Mapping[str, NDArray[Any]]) -> None:
        encoded = {key: base64.b64encode(vector.astype("<f4").tobytes()).decode() for key, vector in vectors.items()}
        self._records.put([Record(_own(_VECTOR, name), key, [model, data]) for key, data in encoded.items()])

    def facts(self) -> list[UserFact]:
        return heaviest_first(_facts.validate_python(record.value) for record in self._records.find(_FACT))

    def replace_facts(self, old: Collection[UserFact], new: Collection[UserFact]) -> None:
        self._records.put([Record(_FACT, f.id, _facts.dump_python(f, mode="json")) for f in new if f not in old])
        if gone := {fact.id for fact in old} - {fact.id for fact in new}:
            self._records.delete(_FACT, gone)

    def _clear(self, kind: str) -> None:
        self._records.delete(kind, [record.key for record in self._records.find(kind)])


def _own(kind: str, chat: str) -> str:
    return f"{kind}:{stable_id(chat)}"
