"""From the sentences behind a relation to its weight, and from a node's uses to its importance."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from explorer.model.evidence import Claim, NameUse
from explorer.model.facts import Origin
from explorer.model.graph import RELATED, Relation, RelationKey
from explorer.model.history import values_of
from explorer.model.schema import is_directed

_ORIGINS: tuple[Origin, ...] = ("user", "structure", "rules", "llm", "learned")
_PARTY_SALIENCE, _ONLY_REPEATED = 10.0, 0.3
_Key = tuple[str, str, str, bool]


def relation_key(source: str, kind: str, target: str, negated: bool = False) -> RelationKey:
    if kind == RELATED and target < source:
        source, target = target, source
    return RelationKey(source, kind, target, negated)


def weigh(claims: Iterable[Claim]) -> list[Relation]:
    """One relation for each distinct claim, with weight = log2(1 + the sum over documents of their evidence).

    Copies of a sentence count once. Within a document the strongest sentence counts whole, the second a half,
    the third a third and so on: a writer who repeats a point is not an independent source.
    """
    grouped: dict[_Key, list[Claim]] = defaultdict(list)
    for claim in claims:
        key: _Key = claim.source, claim.type, claim.target, claim.negated
        if claim.source != claim.target:
            grouped[relation_key(*key) if claim.type == RELATED and claim.target < claim.source else key].append(claim)
    # A marriage that is told from both sides is one, with one history.
    for source, type, target, negated in [key for key in grouped if key[2] < key[0] and not is_directed(key[1])]:
        if others := grouped.get((target, type, source, negated)):
            others += grouped.pop((source, type, target, negated))
    return [_relation(key, grouped[key]) for key in sorted(grouped)]


@lru_cache(maxsize=1_000)
def _weight(evidence: float) -> float:
    return round(math.log2(1 + evidence), 4)


def _relation(key: _Key, claims: list[Claim]) -> Relation:
    if len(claims) == 1:
        [claim] = claims
        return Relation(*key, _weight(claim.strength), 1, claim.origin, claim.qualifiers, (), claim.confidence)
    seen: set[str] = set()
    repeats: dict[str, int] = defaultdict(int)
    evidence = 0.0
    for claim in sorted(claims, key=lambda claim: (-claim.strength, claim.document, claim.fingerprint)):
        if claim.fingerprint not in seen:
            seen.add(claim.fingerprint)
            repeats[claim.document] += 1
            evidence += claim.strength / repeats[claim.document]
    origin = min({claim.origin for claim in claims}, key=_ORIGINS.index)
    confidence = max(claim.confidence for claim in claims)
    return Relation(*key, _weight(evidence), len(seen), origin, *values_of(claims), confidence)


def importance(uses: Iterable[NameUse]) -> float:
    """The sum over documents of salience × (1 + ln mentions). A party counts for much more.

    What only recurs in the background of other people's papers, as a state or a regulator does, levels off.
    What is only ever quoted in mail, or stands in its disclaimers, counts once.
    """
    sums: dict[str, list[float]] = defaultdict(list)
    is_actor = False
    for _, name, _ in uses:
        salience = _PARTY_SALIENCE if name.standing == "party" else name.salience
        sums[name.standing].append(salience * (1 + math.log(name.mentions)))
        is_actor = is_actor or name.type in ("person", "organization")
    background = math.log1p(math.fsum(sums["background"])) * (2 if is_actor else 0.5)
    total = math.fsum([*sums[""], *sums["party"], background])
    return round(total, 4) if total or not any(sums.values()) else _ONLY_REPEATED
