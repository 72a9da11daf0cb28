"""What a follow-up leaves unsaid, found with no LLM."""

import re
from collections.abc import Sequence

from explorer.model.chat import Turn
from explorer.query.citations import mentions, without_citations
from explorer.query.memory.names import FindNames, Named
from explorer.text import tokens

_MOST_NAMES, _LONGEST_CONTEXT, _LONGEST_READ, _FEW_WORDS = 3, 300, 600, 3
_PROPER = ("person", "organization", "location")

_POINTS_BACK = re.compile(
    r"\b(?:it|its|he|him|his|she|her|they|them|their|(?<!is )(?<!are )(?<!was )there|these|those|this"
    r"|(?:^|(?<=is )|(?<=was )|(?<=of )|(?<=did )|(?<=about )|(?<=does ))that|that(?=\W*$)|the (?:same|latter|former)"
    r"|он[аои]?|н?его|н?е[её]|н?ему|н?ей|н?ею|н?их|н?им|н?ими|н[её]м|эт(?:о|от|а|и|у|ой|ого|ому|ом|им|их)|там|туда|тогда)\b"
    r"|(?<!其)[他她它]|[这那该]|其(?!他)",
    re.IGNORECASE,
)
_SAME_OF_ANOTHER = re.compile(r"^\W*(?:(?:and )?(?:what|how) about|а (?:что |как )?насч[её]т)\b|呢\W*$", re.IGNORECASE)
_GOES_ON = re.compile(
    r"^\W*(?:(?:and|but|so|also|then|а|и|но|ещ[её])\b|还有)|\b(?:else|more|подробнее)\b", re.IGNORECASE
)
_ABOUT_US = re.compile(
    r"(?:(?:and|so|а|и) )?(?:(?:do you (?:remember|know)|remind me|напомни(?:те)?|(?:ты )?помнишь),? )?(?:"
    r"who am i|(?:what(?: is|['’]s| are) )?my (?:name|job|employer|interests?|hobb(?:y|ies))|who is my employer"
    r"|(?:what|where|who|which languages?) (?:(?:do|did|am) )?i (?:work|live|study|like|speak|use|from|go|meet|visit"
    r"|interested in|working on|learning)(?: for| at)?|what do you (?:know|remember) about me"
    r"|what (?:did i (?:just )?(?:ask|say|tell you)|was my (?:first|last|previous) question"
    r"|did we (?:discuss|talk about))"
    r"|кто я|как меня зовут|(?:где|кем|чем|что|откуда|куда|над чем)(?: я)? (?:работаю|живу|учусь|люблю|интересуюсь"
    r"|увлекаюсь|изучаю|еду)|(?:откуда|куда|где|что|о ч[её]м) я(?: ездила?| была?| спрашивала?| спросила?)?"
    r"|что (?:ты|вы) (?:обо мне (?:зна|помн)\w+|(?:зна|помн)\w+ обо мне)|о ч[её]м мы говорили"
    r"|我是谁|我叫什么(?:名字)?|我在哪[里儿]?(?:工作|上班)|我住在?哪[里儿]?|我喜欢什么"
    r"|我对什么感兴趣|我刚才问了什么)",
    re.IGNORECASE,
)


def is_about_us(question: str) -> bool:
    """Whether all of it asks about the user or the chat, of which the documents know nothing."""
    parts = [part.strip() for part in re.split(r"(?i)[?？.!。，]|,? (?:and|и) |, (?=wh|где|чем|кем)", question)]
    return any(parts) and all(_ABOUT_US.fullmatch(part) for part in parts if part)


def missing_context(question: str, turns: Sequence[Turn], find_names: FindNames) -> str:
    """Words to search for along with the question; none if it stands alone."""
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
