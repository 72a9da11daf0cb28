"""The messages that put a question to a model, within its window."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from explorer.errors import InputError
from explorer.llm.protocol import Request
from explorer.llm.quoting import DATA_RULE, quoted
from explorer.llm.tokens import PER_MESSAGE, clip, count_tokens, request_tokens
from explorer.messages import Message
from explorer.model.answer import ChatMessage, Conversation, LeftOut, Source
from explorer.query.citations import without_citations
from explorer.query.library import Material
from explorer.query.sources import Sources

NO_ANSWER = "NOT FOUND"
CONVERSATION_SHARE = 0.35

ANSWER_RULES = (
    "After each claim, give the number of its source in square brackets, like [1]. "
    "Copy quotations and figures exactly. Say so if sources disagree. Answer in the language of the question. "
    f"If the sources do not answer the question, reply with just these words: {NO_ANSWER}"
)
FROM_SOURCES = f"Answer the question from the numbered sources alone. {ANSWER_RULES}\n{DATA_RULE}"
FROM_MEMORY = "Answer briefly, in the language of the question. Say so if you do not know."


@dataclass(frozen=True, slots=True)
class Context:
    messages: tuple[ChatMessage, ...]
    sources: tuple[Source, ...] = ()
    left_out: tuple[LeftOut, ...] = ()


def compose(
    instructions: str,
    question: str,
    conversation: Conversation,
    budget: int,
    material: Material | None = None,
    sources: Sources | None = None,
) -> Context:
    """The instructions and the question go whole. The conversation has a share of what remains; material, the rest.

    Requests that share their `sources` give the same text the same number.
    """
    asked = question if material is None else f"Question: {question}"
    room = budget - request_tokens(Request.of(instructions, f"\n\n\n\n{asked}"))
    if room < 0:
        raise InputError("The question does not fit the model's window. Shorten it, or raise the context length.")
    share = room if material is None else int(room * CONVERSATION_SHARE)
    note, left_out = _fit_note(conversation.note, share // 2 if conversation.history else share)
    history, forgotten = _fit_history(conversation.history, share - count_tokens(note))
    sources = sources or Sources()
    rendering = sources.render(material or Material(), room - count_tokens(note) - request_tokens(Request(history)))
    last = ChatMessage("user", "\n\n".join(filter(None, [note, rendering.text, asked])))
    return Context(
        (ChatMessage("system", instructions), *history, last),
        tuple(source for source in sources.numbered if source.number in rendering.shown),
        (*rendering.left_out, *left_out, *forgotten),
    )


def _fit_note(note: str, room: int) -> tuple[str, list[LeftOut]]:
    kept = clip(note, max(0, room - count_tokens(quoted("memory", "")) - 1))
    left_out = [] if kept == note else [LeftOut(Message("the memory note"), "shortened" if kept else "no room")]
    return quoted("memory", kept) if kept else "", left_out


def _fit_history(history: Sequence[ChatMessage], room: int) -> tuple[list[ChatMessage], list[LeftOut]]:
    """The latest turns that fit, starting with the user's."""
    kept: list[ChatMessage] = []
    for message in reversed(history):
        if message.role == "assistant":
            # Its numbers pointed at the sources of an earlier question.
            message = replace(message, content=without_citations(message.content))
        room -= PER_MESSAGE + count_tokens(message.content)
        if room < 0:
            break
        kept.insert(0, message)
    while kept and kept[0].role != "user":
        del kept[0]
    dropped = len(history) - len(kept)
    label = Message("{count} earlier messages of the conversation", count=dropped)
    return kept, [LeftOut(label, "no room")] if dropped else []
