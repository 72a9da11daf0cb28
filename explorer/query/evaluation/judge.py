"""A model's opinion of an answer, given the reference."""

import re
from typing import NamedTuple

from explorer.llm.chat import Chat
from explorer.llm.protocol import STRING, Request, ServiceError, object_of
from explorer.llm.quoting import DATA_RULE, as_data
from explorer.llm.reply_text import json_in
from explorer.llm.tokens import clip, count_tokens
from explorer.model.answer import OnEvent, Usage
from explorer.model.evaluation import Question, Verdict
from explorer.query.citations import without_citations

INSTRUCTIONS = f"""You judge whether an answer to a question agrees with the reference. Trust the reference over \
what you know. Wording, language and added detail do not matter. An answer that contradicts the reference, leaves out \
a part of it, or hedges between alternatives is incorrect.
Reason step by step first: what the reference says, what the answer says, whether they agree. Then decide.
Reply with JSON alone: {{"reasoning": "...", "verdict": "correct" or "incorrect"}}
{DATA_RULE}"""
SCHEMA = object_of(reasoning=STRING, verdict=STRING | {"enum": ["correct", "incorrect"]})

_FRAMING = 90
_LAST_WORD = re.compile(r"(?:^|\n|verdict(?: is)?)[\s*:\"'`#]*((?:in)?correct)[\s*.!\"'`}]*\Z", re.IGNORECASE)


class Judgement(NamedTuple):
    verdict: Verdict
    reasoning: str
    usage: Usage


def judged(chat: Chat, question: Question, answer: str, on_event: OnEvent) -> Judgement:
    room = max(0, chat.connection.prompt_tokens - count_tokens(INSTRUCTIONS) - _FRAMING)
    asked, reference = clip(question.question, room // 3), clip("\nor: ".join(question.answers), room // 3)
    said = clip(without_citations(answer), room - count_tokens(asked + reference))
    parts = {"question": asked, "reference": reference, "answer": said}
    text = "\n".join(f'<source role="{role}">\n{as_data(part)}\n</source>' for role, part in parts.items())
    reply = chat.complete(Request.of(INSTRUCTIONS, text, SCHEMA), on_event)
    if reply.finish == "interrupted":
        raise ServiceError(reply.fault)
    verdict, reasoning = read_verdict(reply.text) if reply.finish == "complete" else ("unparsed", reply.text)
    return Judgement(verdict, "\n".join(filter(None, [reply.reasoning, reasoning, reply.fault])), reply.usage)


def read_verdict(text: str) -> tuple[Verdict, str]:
    """The word counts only as the JSON's verdict or as the reply's conclusion, never inside the reasoning."""
    stated = json_in(text) or {}
    last = _LAST_WORD.search(text)
    word = str(stated["verdict"]).strip(" .").lower() if "verdict" in stated else last[1].lower() if last else ""
    if word not in ("correct", "incorrect"):
        return "unparsed", text
    return "correct" if word == "correct" else "incorrect", str(stated.get("reasoning") or text)
