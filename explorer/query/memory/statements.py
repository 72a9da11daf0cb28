"""What a message says about the person who wrote it. Questions, wishes and other people's words say nothing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from explorer.query.memory.names import FindNames
from explorer.query.memory.wordings import RELATIONS, WORDINGS
from explorer.text import HAN, sentences

_MOST_WORDS, _MOST_CHARACTERS, _LONGEST_CLAUSE = 6, 60, 300


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_CLAUSE_END = _pattern(
    r"(\s*[,;:，；：、]\s*(?:(?:and|but|so|и|а|но)\s+)?|\s+(?:and|but|и|но)\s+|\s+[—–]\s+(?=i\b|я ))"
)
_QUOTED = _pattern(r'["“«「][^"”»」]*(?:\bi\b|\bmy\b|\bя\b|\bменя\b|ю\b|我)[^"”»」]*["”»」]')
_ASKS = _pattern(
    r"^(?:who|what|where|when|why|how|which|do|did|am i|is|are|can|should|кто|что|где|когда|почему|как|какой|чем|кем"
    r"|разве|неужели)\b|\bли\b|[吗呢]|什么|哪|谁|是否"
)
_UNREAL = _pattern(
    r"\b(?:if|suppose|imagine|pretend|assuming|wish|maybe|perhaps|translate|said|says|wrote|writes|если|бы|допустим"
    r"|представь\w*|предположим|возможно|переведи\w*|сказала?|говорит|пишет|написала?)\b|如果|假如|假设|要是|也许|翻译|[他她]说"
)
_FILLER = _pattern(
    r"\b(?:actually|really|also|still|now|currently|just|recently|already|anymore|any more|any longer|too|very much"
    r"|these days|yesterday|today|tomorrow|(?:last|next|this) (?:week|month|year)|by the way|вообще-то|на самом деле"
    r"|кстати|теперь|сейчас|уже|больше|ещ[её]|тоже|также|очень|давно|недавно|раньше|никогда|вчера|сегодня|завтра"
    r"|(?:на|в) (?:прошло|следующе|это)[йм] (?:неделе|месяце|году))\b"
    r"|其实|现在|目前|已经|非常|[昨今明]天|[上下]周|最近"
    r"|(?<=我)[也很还]|^[也很还]|了$"
)
_CONTRACTIONS = [(_pattern(short), full) for short, full in (
    (r"\bi['’]m\b", "I am"), (r"\bi['’]ve\b", "I have"), (r"\bi['’]ll\b", "I will"), (r"\bwon['’]t\b", "will not"),
    (r"n['’]t\b", " not"), (r"\bname['’]s\b", "name is"),
)]  # fmt: skip
_SELF = _pattern(r"^(?:(?:and|but|а|и|но) )?(?:i |я |我)")
# These open a clause about the speaker with no "I" before them.
_IMPLIES_SELF = _pattern(
    r"(?:my |(?:please |you can |do not )?call me|мо[еёйя] |меня |мне |зови|(?:не )?\w+(?:ю|у|[юу]сь) )"
)
_PAST_RU = _pattern(r"(?:не )?(?:уволил|уш[её]?л|устроил|переш|переехал|работал|родил|разлюбил|ездил|съездил)\w* ")
_GREETING = _pattern(
    r"(?:hi|hello|hey|thanks|thank you|ok|no|yes|sorry"
    r"|привет|здравствуй(?:те)?|добрый день|спасибо|нет|да|[你您]好|谢谢)?"
)
_NOT_A_THING = _pattern(
    r"(?:it|this|that|these|those|them|you|your|him|her|to|how|what|whether|why|who|when|where|which|knowing|finding"
    r"|эт\w{1,3}|его|е[её]|их|тебя|вас|тво\w+|ваш\w*|как\w*|что|кто|где|когда|почему|сколько)\b"
    r"|[这那它他她你]"
)
_TAIL = _pattern(r"\s+(?:since|because|for \d|when|which|who|that|where|while|потому|с \d|уже \d|котор\w+)\b.*")
_DENIED = _pattern(r"(?:not|не) (?:(?:at|in|for|во?|на) )?")
_PREPOSITION = _pattern(r"(?:at|in|for|во?|на) ")
_NOW = _pattern(r"\b(?:now|теперь|сейчас)\b")
_LISTED = frozenset({"interested_in", "likes", "speaks", "uses", "learns", "visited", "met", "worked_at", "works_on"})
_IS_HAN = re.compile(f"[{HAN}]")


class Stated(NamedTuple):
    """`value` is in dictionary form where the extractor knows one, and `quote` is the clause as it was written."""

    relation: str
    value: str
    type: str
    negated: bool
    quote: str


class _Claim(NamedTuple):
    """`lead` is what stands before the `words`, and `needs` the kind of words that the wording takes."""

    relation: str
    words: str
    negated: bool
    needs: str
    lead: str


def stated_facts(message: str, find_names: FindNames) -> list[Stated]:
    return [fact for facts in _clauses(message, find_names) for fact in facts or ()]


def only_introduces(message: str, find_names: FindNames) -> bool:
    """Whether the message tells of its writer and asks for nothing. An interest alone is a request to search."""
    clauses = list(_clauses(message, find_names))
    relations = {fact.relation for facts in clauses for fact in facts or ()}
    return None not in clauses and bool(relations - {"interested_in", "works_on"})


def _clauses(message: str, find_names: FindNames) -> Iterator[list[Stated] | None]:
    """The facts of each clause; None for one that is neither a fact nor a greeting."""
    for line in message.splitlines():
        for start, end in sentences(line):
            sentence = line[start:end]
            if line.lstrip().startswith(">") or _UNREAL.search(sentence) or _QUOTED.search(sentence):
                yield None
            else:
                yield from _read(sentence, find_names)


def _read(sentence: str, find_names: FindNames) -> Iterator[list[Stated] | None]:
    clauses = _split(sentence.rstrip(" .!?…。！？"))
    # "I work at Acme, who owns it?" states and then asks. With no question word, all of it is the question.
    asked = next((index for index, clause in enumerate(clauses) if _ASKS.search(clause)), None)
    if asked is None:
        asked = 0 if re.search(r"[?？]\W*$", sentence) else len(clauses)
    last: _Claim | None = None
    for clause in clauses[:asked]:
        plain = _plain(clause[:_LONGEST_CLAUSE])
        if _GREETING.fullmatch(plain):
            yield []
            continue
        claims = _claims(plain, speaking=last is not None) or _continued(plain, clause, last)
        facts = [fact for claim in claims if (fact := _fact(claim, clause, find_names))]
        last = claims[0] if facts else None
        yield facts or None
    if asked < len(clauses):
        yield None


def _split(sentence: str) -> list[str]:
    """An "and" before a bare name ends a clause only in a list: one employer may be called Marks and Spencer."""
    first, *rest = _CLAUSE_END.split(sentence)
    clauses = [first]
    for joint, clause in zip(rest[::2], rest[1::2], strict=True):
        is_name = joint.strip() in ("and", "и") and clause.istitle()
        if is_name and any(c.relation == "works_at" for c in _claims(_plain(clauses[-1]), speaking=True)):
            clauses[-1] += joint + clause
        else:
            clauses.append(clause)
    return clauses


def _plain(clause: str) -> str:
    """Without contractions, and without the fillers that are not part of a name."""
    for short, full in _CONTRACTIONS:
        clause = short.sub(full, clause)
    clause = _FILLER.sub(lambda found: found[0] if found.start() and found[0][0].isupper() else "", clause)
    return " ".join(clause.split())


def _claims(clause: str, *, speaking: bool) -> list[_Claim]:
    """`speaking` is true after a clause about the speaker, whose "I" carries over."""
    rest = _SELF.sub("", clause)
    explicit = rest != clause
    if not (explicit or speaking or _IMPLIES_SELF.match(rest) or _PAST_RU.match(rest)):
        return []
    for relation, wording in WORDINGS:
        if not (found := wording.fullmatch(rest)):
            continue
        parts = {name: text for name, text in found.groupdict().items() if text}
        needs = next(name for name in ("x", "named", "person") if name in parts)
        if not explicit and (
            needs == "person" or (relation == "works_as" and not speaking and "работаю" not in rest.lower())
        ):
            continue
        lead = clause[: len(clause) - len(rest) + found.start(needs)]
        claims = [_Claim(relation, parts[needs], "no" in parts or "not" in parts, needs, lead)]
        if more := parts.get("rest"):
            word, _, value = more.strip().partition(" ")
            claims.append(
                _Claim("works_as" if word.lower() == "as" else "works_at", value, False, "x", clause[: -len(value)])
            )
            return claims[:1] if claims[0].negated else claims
        return claims
    return []


def _continued(clause: str, written: str, last: _Claim | None) -> list[_Claim]:
    """The next item of a list, or the other half of "not X but Y"."""
    if last is None or _SELF.match(clause):
        return []
    if denial := _DENIED.match(clause):
        return [last._replace(words=clause[denial.end() :], negated=True, needs="whole")]
    if last.relation == "worked_at" and (found := _PREPOSITION.match(clause)) and _NOW.search(written):
        return [last._replace(relation="works_at", words=clause[found.end() :], needs="whole")]
    if last.negated and (last.relation == "named" or _PREPOSITION.match(clause)):
        words = clause[found.end() :] if (found := _PREPOSITION.match(clause)) else clause
        return [last._replace(words=words, negated=False, needs="whole")]
    return [last._replace(words=clause, needs="whole")] if last.relation in _LISTED else []


def _fact(claim: _Claim, clause: str, find_names: FindNames) -> Stated | None:
    words = re.sub(r"(?i)^(?:the|an?) ", "", _TAIL.sub("", claim.words)).strip(" \"'«»“”")
    if not words or (_NOT_A_THING.match(words) and not words.isupper()):
        return None
    # The next item of a list is read after the list's own verb, which tells its grammatical case.
    context = f"{claim.lead}{words}."
    start = len(claim.lead)
    inside = [name for name in find_names(context) if name.start >= start]
    type = RELATIONS[claim.relation].type
    name = next((n for n in inside if n.end - n.start >= len(words) - 1), None)
    if type != "concept" and not re.search(" (?:and|и|&) ", words):
        name = name or next((n for n in inside if n.type == type), None)
        name = name or next((n for n in inside if n.start == start and n.type != "location"), None)
    if claim.needs == "person" and not (name and name.type == "person" and name.start == start):
        return None
    if claim.relation in ("works_at", "worked_at") and claim.needs == "named" and name and name.type == "location":
        return None
    if name is None:
        capitalised = words[0].isupper() or bool(_IS_HAN.match(words))
        if claim.needs == "named" and not capitalised:
            return None
        if claim.needs == "whole" and len(words.split()) > (2 if capitalised else 1):
            return None
        if claim.relation == "named" and not capitalised and " " in words:
            return None
        if len(words.split()) > _MOST_WORDS or len(words) > _MOST_CHARACTERS:
            return None
    value = name.name if name else words
    return Stated(claim.relation, value, name.type if name and type == "concept" else type, claim.negated, clause)
