"""From the model's link to a fact: cue words pick its type, and the rules give its values or veto it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explorer.lang.assertion import stance
from explorer.lang.cue_words import OBJECT, SUBJECT, CueWord, cues_of
from explorer.lang.found import CONCEPT, LOCATION, ORGANIZATION, PERSON, PRODUCT, Cue, Fact, Sentence, Span
from explorer.lang.protocol import Language
from explorer.lang.qualifiers import qualified
from explorer.lang.quantities import Date
from explorer.lang.wording import Parse, Place
from explorer.llm.facts.model import Link

_CUE_REACH, _FORMER_REACH = 50, 40
_MOST_DATES = 2
"""More make several periods, and no grammar has said which is this fact's."""

_FIRM_LIKE = (CONCEPT, PRODUCT)
_PLAIN_WORDS = re.compile(r"(?:[\w-]++ ){0,3}[\w-]*$")
_QUESTION = re.compile(r"[?？]\W*$")


class Family(NamedTuple):
    """`type` is its most general one. `floor` is the confidence that it needs, and `bare_floor` that with no cue word.

    A name that the rules could not type always needs a cue word.
    """

    type: str
    subjects: tuple[str, ...]
    object: str
    floor: float
    bare_floor: float | None = None


FAMILIES = {
    "work": Family("works_at", (PERSON,), ORGANIZATION, 0.75, 0.8),
    "owns": Family("owns", (ORGANIZATION, PERSON), ORGANIZATION, 0.6),
    "founded": Family("founded", (PERSON, ORGANIZATION), ORGANIZATION, 0.7),
    "based": Family("located_in", (ORGANIZATION,), LOCATION, 0.75, 0.85),
    "supplies": Family("supplies", (ORGANIZATION,), ORGANIZATION, 0.6),
    "partners": Family("partner_of", (ORGANIZATION,), ORGANIZATION, 0.6),
    "spouse": Family("spouse_of", (PERSON,), PERSON, 0.8),
    "parent": Family("parent_of", (PERSON,), PERSON, 0.8),
    "studied": Family("studied_at", (PERSON,), ORGANIZATION, 0.7, 0.9),
}


def may_join(family: Family, subject: Span, object: Span) -> bool:
    return subject.name != object.name and _may_be(subject, family.subjects) and _may_be(object, (family.object,))


def _may_be(name: Span, types: Sequence[str]) -> bool:
    """What the rules could not type, or took for a product, may be a firm. It is seldom a person or a place."""
    return name.type in types or (types[0] == ORGANIZATION and name.type in _FIRM_LIKE)


def _bare_floor(family: Family, subject: Span, object: Span) -> float | None:
    return family.bare_floor if subject.type in family.subjects and object.type == family.object else None


def may_state_a_fact(text: str, pairs: Sequence[tuple[Span, Span]], language: Language) -> bool:
    """Whether anything that the model might say of these pairs would be accepted. Most sentences need no reading."""
    for name, family in FAMILIES.items():
        own = [pair for pair in pairs if may_join(family, *pair)]
        if any(_bare_floor(family, *pair) for pair in own):
            return True
        if own and any(word.pattern.search(text) for word in cues_of(language).by_family[name]):
            return True
    return False


class _Match(NamedTuple):
    distance: int
    place: Place
    word: CueWord


def facts_of(links: Sequence[Link], sentence: Sentence, language: Language) -> list[Fact]:
    """Offsets are the document's, and `sentence.known` has all its names."""
    if not links or _QUESTION.search(sentence.text):
        return []
    # A term with a capital, such as "Board", may be the very cue. One with digits might pass for a date.
    ends = {end[:2] for link in links for end in (link.subject, link.object)}
    names = [n for n in sentence.known if n.type != CONCEPT or n[:2] in ends or any(map(str.isdigit, n.name))]
    parse = Parse(sentence, names, language.wording())
    parse.verbs = cues_of(language).find_verbs(parse)
    facts = qualified((fact for link in links for fact in _judged(link, parse, language)), parse)
    if sum(isinstance(quantity.value, Date) for quantity in parse.quantities) <= _MOST_DATES:
        return facts
    return [fact._replace(qualifiers=fact.qualifiers._replace(since=None, until=None)) for fact in facts]


def _judged(link: Link, parse: Parse, language: Language) -> Iterator[Fact]:
    family, cues, sentence = FAMILIES[link.family], cues_of(language), parse.sentence
    subject, object = link.subject.shifted(-sentence.start), link.object.shifted(-sentence.start)
    letters = list(parse.text)
    for name, letter in ((subject, SUBJECT), (object, OBJECT)):
        letters[name.start : name.end] = letter * (name.end - name.start)
    text, (first, second) = "".join(letters), sorted((subject, object))
    matches = _matches(cues.by_family[link.family], family, text, first, second)
    floor = family.floor if matches else _bare_floor(family, subject, object)
    if floor is None or link.confidence < max(floor, cues.floor):
        return
    # In "served as head of", the post gives the type and the verb the time.
    matches.sort(key=lambda match: (not match.word.phase, not match.word.type))
    best, typed = next(iter(matches), None), [match for match in matches if match.word.type]
    start, end = best.place if best else (first.end, second.start)
    clause = max((found.end() for found in cues.clause_start.finditer(text, 0, start)), default=0)
    rest = cues.clause_start.split(text[second.end :], 1)[0]
    if cues.unreal.search(text, clause, max(end, second.start)) or cues.failed.search(rest):
        return
    type, ends = typed[0].word.type if typed else family.type, (link.subject, link.object)
    source, target = map(_typed, ends, (family.subjects[0], family.object))
    if type[0] == "<":
        type, source, target = type[1:], target, source
    if best and not best.word.asserts:
        start = _with_former(text, start, parse)
    cue = Cue(sentence.start + start, sentence.start + end)
    fact = Fact(source, type, target, sentence.start, sentence.end, confidence=link.confidence, cue=cue)
    # Even what a noun takes for granted is checked as a claim: the model is less sure than the rules are.
    if stance(fact, parse) == "asserted":
        phase, asserts = (best.word.phase, best.word.asserts) if best else ("", False)
        yield fact._replace(cue=cue._replace(phase=phase, asserts=asserts))


def _with_former(text: str, start: int, parse: Parse) -> int:
    """Where a post begins, with the "retired" of "retired vice chairman"."""
    before = _PLAIN_WORDS.search(text, max(0, start - _FORMER_REACH), start)
    former = before and parse.wording.former.search(text, before.start(), start + 1)
    return former.start() if former else start


def _typed(name: Span, type: str) -> Span:
    return name._replace(type=type) if name.type in _FIRM_LIKE else name


def _matches(words: Sequence[CueWord], family: Family, text: str, first: Span, second: Span) -> list[_Match]:
    """The cues that name the pair or stand between it. With none there, those beside it. The nearest come first."""
    between, beside = [], []
    for word in words:
        # A verb beside the names may be another pair's, so it gives no type or time.
        is_own = not (word.asserts and (word.phase or word.type not in ("", family.type)))
        for found in word.pattern.finditer(text):
            start, end = place = found.span(found.lastgroup or 0)
            if word.pattern.groups or (first.end <= start and end <= second.start):
                between.append(_Match(abs(second.start - end), place, word))
            elif (distance := max(first.start - end, start - second.end)) <= _CUE_REACH:
                beside.append(_Match(distance, place, word if is_own else CueWord(word.pattern, asserts=False)))
    return sorted(between or beside, key=lambda match: match.distance)
