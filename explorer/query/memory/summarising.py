"""The running summary, brought up to date after an answer so that the next question waits for nothing."""

from collections.abc import Sequence

from explorer.llm.chat import Chat
from explorer.llm.protocol import Request
from explorer.llm.quoting import DATA_RULE, quoted
from explorer.llm.tokens import clip, count_tokens
from explorer.model.answer import Event, OnEvent, Usage
from explorer.model.chat import MemoryKind, Turn
from explorer.query.memory.recall import Summary, exchange, memory_budget, note_budget, whole_turns

_LONGEST_SUMMARY, _TOKENS_A_WORD, _FRAMING = 500, 3, 60
_INSTRUCTIONS = (
    "Update the summary of a conversation with its new turns. Keep names, figures, conclusions and what the user "
    "said about themselves. Write in the language of the conversation, in at most {words} words. "
    f"Reply with the summary alone.\n{DATA_RULE}"
)


def summarised(
    kind: MemoryKind, summary: Summary, turns: Sequence[Turn], chat: Chat, on_event: OnEvent
) -> tuple[Summary, Usage]:
    """One request at most. The summary comes back unchanged if nothing is due or the reply is of no use."""
    budget = memory_budget(chat.connection.prompt_tokens)
    older = turns[: len(turns) - len(whole_turns(kind, turns, budget))]
    due = [turn for turn in older if turn.id > summary.through]
    length = min(_LONGEST_SUMMARY, note_budget(budget))
    if kind not in ("summary", "buffer-summary") or not due or length < 2 * _TOKENS_A_WORD:
        return summary, Usage()
    instructions = _INSTRUCTIONS.format(words=length // _TOKENS_A_WORD)
    text = f"Summary so far: {clip(summary.text, length) or 'none'}\n\nNew turns:"
    room, through = chat.connection.prompt_tokens - count_tokens(instructions) - _FRAMING, ""
    for turn in due:
        longer = f"{text}\n{exchange(turn)}"
        if through and count_tokens(longer) > room:
            break
        text, through = clip(longer, room), turn.id
    reply = chat.complete(Request.of(instructions, quoted("memory", text)), lambda _: on_event(Event("waiting")))
    usable = reply.text and reply.finish in ("complete", "cut_off")
    return Summary(clip(reply.text, length), through) if usable else summary, reply.usage
