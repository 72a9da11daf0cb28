"""What of a message is worth keeping.

The model only chooses among the user's own sentences: it can invent nothing, and no document or tool has a say.
"""

import re
from typing import NamedTuple

from stdnum import luhn

from explorer.errors import ModelError
from explorer.lang import ANY
from explorer.llm.chat import Chat
from explorer.llm.protocol import STRING, Request, array_of, object_of
from explorer.llm.quoting import DATA_RULE, quoted
from explorer.llm.reply_text import json_in
from explorer.llm.tokens import clip, count_tokens
from explorer.model.answer import Event, OnEvent, Usage
from explorer.model.chat import NOTE_KINDS
from explorer.query.memory.statements import told

_MOST_SENTENCES, _LONGEST_SENTENCE, _FRAMING = 20, 400, 60
_PASSING = "passing"
_INSTRUCTIONS = f"""You guard the long-term memory of an assistant. Here are the numbered sentences of a user's message.
Reply with JSON alone, with a kind for each: {{"sentences": [{{"number": 1, "kind": "..."}}]}}
The kinds:
- {_PASSING}: a request or question for now, small talk, pasted text, a guess, or what makes no sense by itself
- wish: how the user wants all answers to be from now on
- background: a lasting fact about the user, their work or their clients
- task: what the user is working on or plans, which will matter in later chats
Most sentences are {_PASSING}.
{DATA_RULE}"""
_VERDICT = object_of(number={"type": "integer"}, kind=STRING | {"enum": [_PASSING, *NOTE_KINDS]})
_SECRET = re.compile(ANY.chat.secret, re.IGNORECASE)
_KEY = re.compile(r"\b(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{24,}", re.IGNORECASE | re.ASCII)
_CARD = re.compile(r"(?<!\d)\d{4}(?:[ -]?\d{4}){3}(?!\d)")


class Worthy(NamedTuple):
    sentence: str
    kind: str


def worth_keeping(message: str, chat: Chat, on_event: OnEvent) -> tuple[list[Worthy], Usage]:
    """One request, or none for a message that only asks. Raises `ModelError` if the reply cannot be read."""
    offered = [each for each in dict.fromkeys(told(message)) if len(each) <= _LONGEST_SENTENCE][:_MOST_SENTENCES]
    if not offered:
        return [], Usage()
    room = chat.connection.prompt_tokens - count_tokens(_INSTRUCTIONS) - _FRAMING
    listed = clip("\n".join(f"{number}. {each}" for number, each in enumerate(offered, 1)), max(0, room))
    rows = array_of(_VERDICT) | {"maxItems": len(offered)}
    request = Request.of(_INSTRUCTIONS, quoted("memory", listed), object_of(sentences=rows))
    reply = chat.complete(request, lambda _: on_event(Event("waiting")))
    if not isinstance(verdicts := (json_in(reply.text) or {}).get("sentences"), list):
        raise ModelError("The model's reply could not be read.")
    kinds = {str(verdict.get("number")): verdict.get("kind") for verdict in verdicts if isinstance(verdict, dict)}
    judged = (Worthy(each, str(kinds.get(str(number)))) for number, each in enumerate(offered, 1))
    return [each for each in judged if each.kind in NOTE_KINDS], reply.usage


def holds_secret(sentence: str) -> bool:
    """A memory goes with every later question, to whichever model is chosen then."""
    cards = (re.sub(r"\D", "", number) for number in _CARD.findall(sentence))
    return bool(_SECRET.search(sentence) or _KEY.search(sentence)) or any(map(luhn.is_valid, cards))
