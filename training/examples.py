"""A sentence with its names, and what is known of each ordered pair of them."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from explorer.ingest.extract.learned.prose import is_name
from explorer.lang import LANGUAGES
from explorer.lang.found import LOCATION, ORGANIZATION, PERSON, Sentence, Span, apart
from explorer.llm.facts.slots import BEGINS, CONTINUES, FAMILIES, FAMILY_OF, MUTUAL, OUTSIDE

Triple = tuple[int, str, int]

ENDS = {
    "work": ((PERSON,), (ORGANIZATION,)),
    "owns": ((PERSON, ORGANIZATION), (ORGANIZATION,)),
    "founded": ((PERSON, ORGANIZATION), (ORGANIZATION,)),
    "based": ((ORGANIZATION,), (LOCATION,)),
    "supplies": ((ORGANIZATION,), (ORGANIZATION,)),
    "partners": ((ORGANIZATION,), (ORGANIZATION,)),
    "spouse": ((PERSON,), (PERSON,)),
    "parent": ((PERSON,), (PERSON,)),
    "studied": ((PERSON,), (ORGANIZATION,)),
}
UNKNOWN = -100

# Where a sentence has such a word, a pair that nobody judged may well be a fact.
_SUSPECT = {
    "work": ".",
    "owns": r"acqui|own|subsidiar|stake|invest|b[uo]+(?:y|ght)|purchas|parent|division|unit|merge|sold|part of"
    "|влад|принадлеж|дочер|куп|приобре|акци|вход|контрол|股|收购|旗下|子公司|控",
    "founded": "found|establish|start|creat|form|launch|основ|созда|учре|创|成立",
    "based": r"based|headquarter|locat|offices?\b|business|§ (?:in|of|at) §|§, §|штаб|распол|наход|§ в §|总部|位于",
    "supplies": "suppl|customer|client|provid|contract|deliver|постав|закуп|заказ|клиент|供|客户|采购",
    "partners": "partner|collabor|joint|allian|cooperat|agreement|team|партн|сотруднич|совмест|соглаш"
    "|合作|联|合资|共同",
    "spouse": "wife|husband|marri|wed|spouse|widow|consort|son of|daughter of|жен|муж|супру|брак|妻|夫",
    "parent": "son|daughter|father|mother|child|born to|parent|сын|доч|от[ец]|мат[ье]|子|女|父|母",
    "studied": "stud|graduat|degree|educat|attend|alumn|окончи|учи|выпускн|毕业|就读",
}
_SUSPECT_SHARE = 0.15
_LIST_GAP = re.compile(r"(?:[\W_]|\band\b|\bи\b|\bthe\b|[和与及§])*")
_LANGUAGES = {language.code: language for language in LANGUAGES}


class Thing(NamedTuple):
    spans: tuple[tuple[int, int], ...]
    type: str = ORGANIZATION
    is_role: bool = False


@dataclass(slots=True)
class Example:
    """`marked` are the names that the model is told of. `things` says which of `names` are one thing.

    `labels` gives each ordered pair of things a target and a weight for every family. Examples of one `group` are
    held out together.
    """

    source: str
    language: str
    text: str
    marked: list[Span]
    names: list[Span]
    things: list[int]
    labels: dict[tuple[int, int], np.ndarray]
    group: str
    tags: list[int] = field(default_factory=list)


class Read(NamedTuple):
    """What the rules find in a sentence. A fact is a family between two names."""

    names: list[Span]
    facts: set[tuple[str, str, str]]


def by_rules(language: str, text: str, known: Sequence[Span] = ()) -> Read:
    found = _LANGUAGES[language].find([Sentence(text, 0, known=tuple(known))])
    names = apart([*known, *(span for span in found.spans if is_name(span) and not span.tentative)])
    stated = (fact for fact in found.facts if not fact.negated)
    return Read(names, {fact for own in stated if (fact := family_fact(own.subject, own.type, own.object))})


def family_fact(subject: Span, type: str, object: Span) -> tuple[str, str, str] | None:
    if not (family := FAMILY_OF.get(type)):
        return None
    if family[0] == "<":
        subject, family, object = object, family[1:], subject
    sources, targets = ENDS[family]
    return (subject.name, family, object.name) if subject.type in sources and object.type in targets else None


def types_by(facts: Collection[Triple]) -> dict[int, str]:
    """What these facts make of their ends."""
    types = {b: ENDS[family][1][0] for _, family, b in facts}
    return {a: ENDS[family][0][0 if family == "founded" else -1] for a, family, _ in facts} | types


def triples(facts: str, by_slot: Mapping[str, Sequence[int]]) -> tuple[set[Triple], set[Triple]]:
    """The stated and the unjudged ones of `P1 work O1 O2; O2 ?owns O1`."""
    stated, unjudged = set(), set()
    for subject, family, *objects in (fact.split() for fact in facts.split("; ") if fact):
        for a, b in product(by_slot.get(subject, ()), (b for slot in objects for b in by_slot.get(slot, ()))):
            (unjudged if family[0] == "?" else stated).add((a, family.lstrip("?"), b))
    return stated, unjudged


def judged(
    source: str,
    language: str,
    text: str,
    things: Sequence[Thing] = (),
    stated: Collection[Triple] = (),
    *,
    unjudged: Collection[Triple] = (),
    families: Collection[str] = FAMILIES,
    pairs: Collection[Collection[int]] | None = None,
    others: float | None = None,
    read: Read | None = None,
    group: str = "",
) -> Example:
    """`stated` are all the facts of these `families` between these `pairs` of things, by default between any two.

    `others` is how sure it is that any other pair is unrelated, unless the rules say otherwise. None is quite sure.
    """
    roles = sorted(
        Span(*span, thing.type, f"role {thing.spans}") for thing in things if thing.is_role for span in thing.spans
    )
    read = read or by_rules(language, text, roles)
    is_tagged = not _LANGUAGES[language].script.spaced
    names, owners = _aligned(things, read.names, keeps_rules=not is_tagged)
    by_name = dict(zip((name.name for name in names), owners, strict=True))
    ruled = {(by_name[a], family, by_name[b]) for a, family, b in read.facts if a in by_name and b in by_name}
    stated, ruled = ({*facts, *((b, f, a) for a, f, b in facts if f in MUTUAL)} for facts in (stated, ruled))
    unjudged = {*unjudged, *_implied(stated)}
    masked = list(text)
    for name in names:
        masked[name.start : name.end] = ["§", *[""] * (name.end - name.start - 1)]
    suspects = {family for family, words in _SUSPECT.items() if re.search(words, "".join(masked), re.IGNORECASE)}
    alike = _listed_together(names, owners, masked)
    listed = pairs and {frozenset(pair) for pair in pairs}
    types = dict(zip(owners, (name.type for name in names), strict=True))

    def label(a: int, family: str, b: int) -> tuple[float, float]:
        if (a, family, b) in stated:
            return 1, 1
        if (a, family, b) in unjudged or (b, family, a) in unjudged:
            return 0, 0
        is_judged = max(a, b) < len(things) and family in families and (not listed or frozenset((a, b)) in listed)
        if others is None or is_judged or (b, family, a) in stated:
            return 0, 1
        if (a, family, b) in ruled:
            return 1, 0.7
        if any((x, family, y) in stated or (x, family, y) in ruled for x in alike[a] for y in alike[b]):
            return 0, 0
        sources, targets = ENDS[family]
        may_be = family in suspects and (b, family, a) not in ruled and types[a] in sources and types[b] in targets
        return 0, others * (_SUSPECT_SHARE if may_be else 1)

    labels = {
        (a, b): np.array([label(a, family, b) for family in FAMILIES], np.float32).T
        for a, b in permutations(sorted(set(owners)), 2)
    }
    example = Example(source, language, text, read.names if is_tagged else names, names, owners, labels, group or text)
    if is_tagged:
        example.tags = _tags(text, things, read.names)
    return example


def _implied(stated: Collection[Triple]) -> set[Triple]:
    """A founder may work at the firm or own it, and so on: one sentence seldom settles these."""
    near = {"founded": ("work", "owns"), "owns": ("work",), "supplies": ("partners",), "partners": ("supplies",)}
    owned = [(a, b) for a, family, b in stated if family == "owns"]
    through = {(a, "owns", c) for a, b in owned for owner, c in owned if owner == b}
    return through | {(a, other, b) for a, family, b in stated for other in near.get(family, ())}


def _aligned(things: Sequence[Thing], found: Sequence[Span], *, keeps_rules: bool) -> tuple[list[Span], list[int]]:
    """The names in order, and the thing that each is. A labelled name takes the rules' bounds and type if it can."""
    owner: dict[Span, int] = {}
    for index, thing in enumerate(things):
        for start, end in thing.spans:
            own = Span(start, end, thing.type, f"thing {index}")
            match = next((span for span in found if _overlap(span, own) >= 0.4), own)
            owner.setdefault(match if keeps_rules else own._replace(name=match.name), index)
    names = apart([*owner, *found])
    by_name = {span.name: index for span, index in owner.items()}
    return names, [owner[s] if s in owner else by_name.setdefault(s.name, len(things) + len(by_name)) for s in names]


def _overlap(a: Span, b: Span) -> float:
    return (min(a.end, b.end) - max(a.start, b.start)) / (max(a.end, b.end) - min(a.start, b.start))


def _listed_together(names: Sequence[Span], owners: Sequence[int], masked: Sequence[str]) -> dict[int, set[int]]:
    """What is said of one member of a list is mostly said of the others."""
    together = {owner: {owner} for owner in owners}
    for i, j in permutations(range(len(names)), 2):
        gap = "".join(masked[names[min(i, j)].end : names[max(i, j)].start])
        if _LIST_GAP.fullmatch(gap) and (names[i].type == PERSON) == (names[j].type == PERSON):
            together[owners[i]].add(owners[j])
    return together


def _tags(text: str, things: Sequence[Thing], found: Sequence[Span]) -> list[int]:
    tags = [OUTSIDE] * len(text)
    for span in found:
        if span.type not in (PERSON, LOCATION):
            tags[span.start : span.end] = [UNKNOWN] * (span.end - span.start)
    for thing in things:
        for start, end in thing.spans if thing.type == ORGANIZATION and not thing.is_role else ():
            tags[start:end] = [BEGINS, *[CONTINUES] * (end - start - 1)]
    return tags
