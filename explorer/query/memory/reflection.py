"""The model proposes which memories to join and which to retire. A proposal counts only if it passes our checks."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from explorer.errors import ModelError
from explorer.lang import ANY
from explorer.llm.chat import Chat
from explorer.llm.protocol import STRING, Request, array_of, object_of
from explorer.llm.quoting import DATA_RULE, quoted
from explorer.llm.reply_text import json_in
from explorer.llm.tokens import count_tokens
from explorer.model.answer import Event, OnEvent, Usage
from explorer.model.chat import MemoryChange, UserFact
from explorer.query.details import Known, details_in
from explorer.query.memory.changes import change_of
from explorer.query.memory.user_graph import last_said, note_of, sentence
from explorer.query.retrieve.intent import content_tokens

_MOST_PROPOSALS, _FRAMING = 8, 60
_OWN_WORDS, _KEPT_WORDS = 0.8, 0.5
_INSTRUCTIONS = f"""You tidy the long-term memory of an assistant. Here is what a user has said, the oldest first.
Reply with JSON alone: \
{{"retire": [{{"memory": 1, "replaced_by": 3}}], "join": [{{"memories": [2, 4], "text": "..."}}]}}
Retire a memory that a later one contradicts or ends. For a plan whose date has passed, replaced_by is 0.
Join notes that repeat each other or are about the very same thing. The text is in the user's own voice, language and \
words, keeps every name, figure and denial, and adds nothing.
Leave the lists empty unless you are sure.
{DATA_RULE}"""
_NUMBER, _FEW = {"type": "integer"}, {"maxItems": _MOST_PROPOSALS}
_SCHEMA = object_of(
    retire=array_of(object_of(memory=_NUMBER, replaced_by=_NUMBER)) | _FEW,
    join=array_of(object_of(memories=array_of(_NUMBER) | _FEW, text=STRING)) | _FEW,
)
_DENIAL = re.compile(ANY.chat.denial, re.IGNORECASE)


def proposals(facts: Sequence[UserFact], chat: Chat, on_event: OnEvent, turn: str) -> tuple[list[MemoryChange], Usage]:
    """One request, about the latest memories that fit. Raises `ModelError` if the reply cannot be read."""
    room = chat.connection.prompt_tokens - count_tokens(_INSTRUCTIONS) - _FRAMING
    shown: list[UserFact] = []
    for fact in sorted(facts, key=last_said, reverse=True):
        if (room := room - count_tokens(_line(999, fact)) - 1) >= 0:
            shown.insert(0, fact)
    if len(shown) < 2 and not any(map(_may_have_passed, shown)):
        return [], Usage()
    listed = "\n".join(_line(number, fact) for number, fact in enumerate(shown, 1))
    request = Request.of(_INSTRUCTIONS, f"Today is {date.today()}.\n{quoted('memory', listed)}", _SCHEMA)
    reply = chat.complete(request, lambda _: on_event(Event("waiting")))
    plan = json_in(reply.text) or {}
    if not any(isinstance(plan.get(key), list) for key in ("retire", "join")):
        raise ModelError("The model's reply could not be read.")
    return list(_checked(plan, {str(number): fact for number, fact in enumerate(shown, 1)}, turn)), reply.usage


def _checked(plan: dict[str, Any], by_number: dict[str, UserFact], turn: str) -> Iterator[MemoryChange]:
    for row in _listed(plan.get("retire"), dict):
        old, new = by_number.get(str(row.get("memory"))), by_number.get(str(row.get("replaced_by")))
        if old and (_may_replace(new, old) if new else not row.get("replaced_by") and _may_have_passed(old)):
            yield change_of("retired", [old], [], turn, because=new)
    for row in _listed(plan.get("join"), dict):
        numbers = {str(number) for number in _listed(row.get("memories"), int | str)}
        parts = [fact for number, fact in by_number.items() if number in numbers and fact.is_note]
        text = " ".join(row["text"].split()) if isinstance(row.get("text"), str) else ""
        if len(parts) == len(numbers) > 1 and _is_faithful(text, [part.value for part in parts]):
            said = tuple(dict.fromkeys(said for part in parts for said in part.said))
            kind = next((part for part in reversed(parts) if part.lasting), parts[-1]).relation
            yield change_of("joined", parts, [note_of(text, kind, said)], turn)


def _may_replace(new: UserFact, old: UserFact) -> bool:
    """Between two facts, the rules have already decided all but such as a planned trip that was made."""
    if last_said(new) <= last_said(old):
        return False
    is_alike = _kind(new) == _kind(old) and (new.is_note or old.is_note)
    return is_alike or not set(content_tokens(new.value)).isdisjoint(content_tokens(old.value))


def _may_have_passed(fact: UserFact) -> bool:
    return not fact.lasting and _day(fact) < date.today()


def _is_faithful(text: str, parts: Sequence[str]) -> bool:
    """Whether it has their names, figures, dates and denials and no others, in much the same words."""
    whole, own = "\n".join(parts), set(content_tokens(text))
    theirs = [set(content_tokens(part)) for part in parts]
    return (
        0 < len(text) <= len(whole) + 20
        and all(map(Known(whole).has, details_in(text)))
        and all(map(Known(text).has, details_in(whole)))
        and bool(_DENIAL.search(text)) == bool(_DENIAL.search(whole))
        and len(own & set().union(*theirs)) >= _OWN_WORDS * len(own)
        and all(len(own & words) >= _KEPT_WORDS * len(words) for words in theirs)
    )


def _kind(fact: UserFact) -> str:
    return fact.relation if fact.is_note else "background" if fact.lasting else "task"


def _day(fact: UserFact) -> date:
    """A turn's id begins with its time in nanoseconds."""
    return date.fromtimestamp(int(last_said(fact)[:20] or 0) / 1e9)


def _line(number: int, fact: UserFact) -> str:
    return f"{number}. {_day(fact)}, " + (f"note: {fact.value}" if fact.is_note else f"fact: {sentence(fact)}")


def _listed(value: object, kind: Any) -> list[Any]:
    return [each for each in value if isinstance(each, kind)] if isinstance(value, list) else []
