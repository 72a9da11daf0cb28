"""What a follow-up leaves unsaid, found with no LLM."""

import re
from collections.abc import Sequence

from explorer.lang import ANY
from explorer.lang.tokens import tokens
from explorer.model.chat import Turn
from explorer.query.citations import mentions, without_citations
from explorer.query.memory.names import FindNames, Named

_MOST_NAMES, _LONGEST_CONTEXT, _LONGEST_READ, _FEW_WORDS = 3, 300, 600, 3
_PROPER = ("person", "organization", "location")

_CHAT = ANY.chat
_POINTS_BACK = re.compile(_CHAT.points_back, re.IGNORECASE)
_SAME_OF_ANOTHER = re.compile(_CHAT.same_of_another, re.IGNORECASE)
_GOES_ON = re.compile(_CHAT.goes_on, re.IGNORECASE)
_ABOUT_US = re.compile(f"(?:{_CHAT.opener} )?(?:{_CHAT.reminder},? )?{_CHAT.about_us}", re.IGNORECASE)
_QUESTION_END = re.compile(
    f"[?？.!。，]|,? (?:{'|'.join(sorted(ANY.grammar.and_words))}) |, (?={_CHAT.next_question})", re.IGNORECASE
)


def is_about_us(question: str) -> bool:
    """Whether all of it asks about the user or the chat, of which the documents know nothing."""
    parts = [part.strip() for part in _QUESTION_END.split(question)]
    return any(parts) and all(_ABOUT_US.fullmatch(part) for part in parts if part)


def missing_context(question: str, turns: Sequence[Turn], find_names: FindNames, *, in_one_file: bool = False) -> str:
    """Words to search for along with the question; none if it stands alone.

    `in_one_file`, the firms and places named before would only lead back to its preamble or to the last answer.
    """
    pointer, another = _POINTS_BACK.search(question), _SAME_OF_ANOTHER.search(question)
    goes_on = _GOES_ON.search(question)
    if not turns or not (pointer or another or goes_on or len(tokens(question)) <= _FEW_WORDS):
        return ""
    last = turns[-1]
    own = _names(question, find_names)
    if own and not (pointer and pointer.start() < own[0].start):
        repeats = another or (goes_on and len(tokens(_without(question, own))) < _FEW_WORDS)
        return _without(last.question, _names(last.question, find_names))[:_LONGEST_CONTEXT] if repeats else ""
    reply = without_citations(last.answer.text) if last.answer.status != "not_found" else ""
    if in_one_file and (named := [*_names(reply, find_names), *_names(last.question, find_names)]):
        return ", ".join(list(dict.fromkeys(name.name for name in named if name.type == "person"))[:_MOST_NAMES])
    asked = [name.name for name in _names(last.question, find_names)]
    subject = ", ".join(asked[:_MOST_NAMES]) or last.context or last.question
    told = dict.fromkeys(name.name for name in _names(reply, find_names) if not mentions(subject, name.name))
    # A short reply is itself the thing meant, even if it holds no name.
    found = list(told)[:_MOST_NAMES] or ([reply.rstrip(".。")] if 0 < len(tokens(reply)) <= 2 * _FEW_WORDS else [])
    return ", ".join([*found, subject])[:_LONGEST_CONTEXT]


def _names(text: str, find_names: FindNames) -> list[Named]:
    return [n for n in find_names(text[:_LONGEST_READ]) if n.type in _PROPER or text[n.start].isupper()]


def _without(text: str, names: Sequence[Named]) -> str:
    for name in reversed(names):
        text = text[: name.start] + text[name.end :]
    return " ".join(text.split())
