"""The memories. Each turns a chat into messages and a note that fit the conversation's share of the window."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.lang.sentences import sentences
from explorer.llm.tokens import PER_MESSAGE, clip, count_tokens
from explorer.model.answer import ChatMessage, Conversation
from explorer.model.chat import NOTED, MemoryKind, Turn, UserFact
from explorer.query.citations import without_citations
from explorer.query.context import CONVERSATION_SHARE, FROM_SOURCES
from explorer.query.memory import user_graph

RECENT_TURNS, BUFFER_TURNS, SIMILAR_TURNS = 4, 12, 4
_FRAMING, _DIGEST_TOKENS = 24, 50
_KEEP_IN_MIND = "Keep in mind what I have told you before:"


class Summary(NamedTuple):
    """An LLM's summary of the turns up to and including the one with the id `through`."""

    text: str = ""
    through: str = ""


@dataclass(frozen=True, slots=True)
class Past:
    """`likeness` says, by turn id, how near each turn is to the new question."""

    turns: Sequence[Turn]
    summary: Summary = field(default_factory=Summary)
    facts: Sequence[UserFact] = ()
    likeness: Mapping[str, float] = field(default_factory=dict)


def memory_budget(prompt_tokens: int, question: str = "") -> int:
    room = prompt_tokens - count_tokens(FROM_SOURCES + question) - 2 * PER_MESSAGE - _FRAMING
    return max(0, int(room * CONVERSATION_SHARE))


def note_budget(budget: int) -> int:
    return max(0, budget // 2 - _FRAMING)


def recall(kind: MemoryKind, past: Past, question: str, budget: int) -> Conversation:
    whole, note, notes = whole_turns(kind, past.turns, budget), "", ""
    if kind in ("summary", "buffer-summary"):
        note = _summary_note(past.summary, past.turns[: len(past.turns) - len(whole)], note_budget(budget))
    elif kind in ("graph", "episodic", "reflective"):
        if kind == "reflective":
            notes = _listed(_KEEP_IN_MIND, user_graph.note_lines(past.facts, question), note_budget(budget) * 2 // 3)
        lines, spent = user_graph.lines(past.facts, question), count_tokens(notes) + _FRAMING if notes else 0
        note = _listed("What the user has said about themselves:", lines, note_budget(budget) - spent)
    room = budget - sum(count_tokens(text) + _FRAMING for text in (note, notes) if text)
    if kind == "vector":
        whole = _with_similar(past, room)
    # The user's wishes are meant to be followed, so they go as the user's own message and not as quoted data.
    opening = (ChatMessage("user", notes), ChatMessage("assistant", NOTED)) if notes else ()
    return Conversation((*opening, *(message for turn in whole for message in _messages(turn, room))), note)


def whole_turns(kind: MemoryKind, turns: Sequence[Turn], budget: int) -> Sequence[Turn]:
    """The latest turns, which are sent as they were. The very last is shortened sooner than left out."""
    most = {"buffer": BUFFER_TURNS, "buffer-summary": RECENT_TURNS, "reflective": RECENT_TURNS, "summary": 0}.get(
        kind, 1
    )
    room, count = budget if kind == "buffer" else budget // 2, 0
    for turn in reversed(turns):
        room -= _size(turn)
        if count == most or (count and room < 0):
            break
        count += 1
    return turns[len(turns) - count :]


def exchange(turn: Turn) -> str:
    return f"User: {turn.question}\nAssistant: {_reply(turn)}"


def _with_similar(past: Past, room: int) -> list[Turn]:
    chosen = list(past.turns[-1:])
    room -= sum(map(_size, chosen))
    for turn in sorted(past.turns[:-1], key=lambda turn: -past.likeness.get(turn.id, 0))[:SIMILAR_TURNS]:
        if past.likeness.get(turn.id, 0) > 0 and _size(turn) <= room:
            chosen.append(turn)
            room -= _size(turn)
    return sorted(chosen, key=lambda turn: turn.id)


def _summary_note(summary: Summary, older: Sequence[Turn], room: int) -> str:
    """Turns that no LLM has summarised yet stand as their opening words, so recalling needs no request."""
    title = "Earlier in this conversation:"
    room -= count_tokens(title) + 2
    pending = [turn for turn in older if turn.id > summary.through]
    text = clip(summary.text, max(0, room // 2 if pending else room)) if older else ""
    digests = _fitting(map(_digest, reversed(pending)), room - count_tokens(text))
    return "\n".join(filter(None, [title, text, *reversed(digests)])) if text or digests else ""


def _digest(turn: Turn) -> str:
    reply = " ".join(_reply(turn).split())
    opening = reply[slice(*next(sentences(reply), (0, 0)))]
    return f"- User: {clip(' '.join(turn.question.split()), _DIGEST_TOKENS)} Assistant: {clip(opening, _DIGEST_TOKENS)}"


def _listed(title: str, lines: Iterable[str], room: int) -> str:
    kept = _fitting(lines, room - count_tokens(title) - 1)
    return "\n".join([title, *kept]) if kept else ""


def _fitting(lines: Iterable[str], room: int) -> list[str]:
    kept = []
    for line in lines:
        if (room := room - count_tokens(line) - 1) < 0:
            break
        kept.append(line)
    return kept


def _reply(turn: Turn) -> str:
    return without_citations(turn.answer.text) or "(no answer)"


def _size(turn: Turn) -> int:
    return 2 * PER_MESSAGE + count_tokens(turn.question) + count_tokens(_reply(turn))


def _messages(turn: Turn, room: int) -> tuple[ChatMessage, ...]:
    room = max(0, room - 2 * PER_MESSAGE)
    question = clip(turn.question, max(room // 2, room - count_tokens(_reply(turn))))
    reply = clip(_reply(turn), room - count_tokens(question))
    return (ChatMessage("user", question), ChatMessage("assistant", reply)) if question and reply else ()
