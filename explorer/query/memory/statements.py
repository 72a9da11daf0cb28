"""What a message says about the person who wrote it. Questions, wishes and other people's words say nothing."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from explorer.lang import ANY
from explorer.lang.sentences import sentences
from explorer.query.memory.names import FindNames
from explorer.query.memory.relations import RELATIONS
from explorer.text import is_han

_MOST_WORDS, _MOST_CHARACTERS, _LONGEST_CLAUSE = 6, 60, 300


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_CHAT = ANY.chat
_AND = "|".join(sorted(ANY.grammar.and_words))
_WORDINGS = [(relation, _pattern(clause)) for relation, clause in _CHAT.statements]
_CLAUSE_END = _pattern(
    rf"(\s*[,;:，；：、]\s*(?:{_CHAT.opener}\s+)?|\s+{_CHAT.joiner}\s+|\s+[—–]\s+(?={_CHAT.speaker}))"
)
_QUOTED = _pattern(f'["“«「][^"”»」]*{_CHAT.quoted_speaker}[^"”»」]*["”»」]')
_ASKS, _UNREAL, _FILLER = _pattern(_CHAT.asks), _pattern(_CHAT.unreal), _pattern(_CHAT.filler)
_CONTRACTIONS = [(_pattern(short), full) for short, full in _CHAT.contractions]
_SELF = _pattern(f"^(?:{_CHAT.opener} )?{_CHAT.speaker}")
_IMPLIES_SELF, _OWN_JOB = _pattern(_CHAT.implies_speaker), _pattern(_CHAT.own_job)
_GREETING = _pattern(f"{_CHAT.greeting}?")
_NOT_A_THING = _pattern(_CHAT.not_a_thing)
_ARTICLE = _pattern(f"^(?:{'|'.join(sorted(ANY.grammar.articles))}) ")
_TAIL = _pattern(rf"\s+{_CHAT.tail}\b.*")
_DENIED = _pattern(f"{_CHAT.negation} (?:{_CHAT.preposition} )?")
_PREPOSITION, _AS_ROLE = _pattern(f"{_CHAT.preposition} "), _pattern(_CHAT.as_role)
_NOW = _pattern(rf"\b{_CHAT.now}\b")
_QUESTION_MARK = _pattern(r"[?？]\W*$")
_LISTED = frozenset({"interested_in", "likes", "speaks", "uses", "learns", "visited", "met", "worked_at", "works_on"})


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


def is_all_facts(sentence: str, find_names: FindNames) -> bool:
    """Whether its facts say all that it does."""
    return None not in list(_clauses(sentence, find_names))


def told(message: str, *, asking: bool = False) -> Iterator[str]:
    """Its sentences that are the writer's own. Of a question, only what comes before it, unless `asking` counts too."""
    for line in message.splitlines():
        for sentence in (line[start:end].strip() for start, end in sentences(line)):
            if line.lstrip().startswith(">") or _GREETING.fullmatch(sentence.rstrip(" .!。！")):
                continue
            if asking or not _QUESTION_MARK.search(sentence):
                yield sentence
                continue
            clauses = _split(sentence)
            stating = list(takewhile(lambda clause: not _ASKS.search(clause), clauses))
            if 0 < len(stating) < len(clauses) and (_SELF.match(sentence) or _IMPLIES_SELF.match(sentence)):
                yield sentence[: sentence.find(stating[-1]) + len(stating[-1])]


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
        asked = 0 if _QUESTION_MARK.search(sentence) else len(clauses)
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
        is_name = joint.strip() in ANY.grammar.and_words and clause.istitle()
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
    if not (explicit or speaking or _IMPLIES_SELF.match(rest)):
        return []
    for relation, wording in _WORDINGS:
        if not (found := wording.fullmatch(rest)):
            continue
        parts = {name: text for name, text in found.groupdict().items() if text}
        needs = next(name for name in ("x", "named", "person") if name in parts)
        if not explicit and (
            needs == "person" or (relation == "works_as" and not speaking and not _OWN_JOB.search(rest))
        ):
            continue
        lead = clause[: len(clause) - len(rest) + found.start(needs)]
        claims = [_Claim(relation, parts[needs], "no" in parts or "not" in parts, needs, lead)]
        if more := parts.get("rest"):
            word, _, value = more.strip().partition(" ")
            claims.append(
                _Claim("works_as" if _AS_ROLE.fullmatch(word) else "works_at", value, False, "x", clause[: -len(value)])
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
    words = _ARTICLE.sub("", _TAIL.sub("", claim.words)).strip(" \"'«»“”")
    if not words or (_NOT_A_THING.match(words) and not words.isupper()):
        return None
    # The next item of a list is read after the list's own verb, which tells its grammatical case.
    context = f"{claim.lead}{words}."
    start = len(claim.lead)
    inside = [name for name in find_names(context) if name.start >= start]
    type = RELATIONS[claim.relation].type
    name = next((n for n in inside if n.end - n.start >= len(words) - 1), None)
    if type != "concept" and not re.search(f" (?:{_AND}|&) ", words):
        name = name or next((n for n in inside if n.type == type), None)
        name = name or next((n for n in inside if n.start == start and n.type != "location"), None)
    if claim.needs == "person" and not (name and name.type == "person" and name.start == start):
        return None
    if claim.relation in ("works_at", "worked_at") and claim.needs == "named" and name and name.type == "location":
        return None
    if name is None:
        capitalised = words[0].isupper() or is_han(words)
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
