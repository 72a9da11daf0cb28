"""Which bearers of one name are different things, by what is known of each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from explorer.ingest.resolve.groups import Groups
from explorer.model.identifiers import REGISTRATIONS, Identifier, Trait

Profile = frozenset[tuple[str, str]]
"""The kinds and values of one bearer's traits and registration numbers."""

KIN = Trait("kin", "")
UNSTATED = "none"
"""The legal form or trade of a firm that is named without one beside its namesake."""

WORDING = frozenset({"legal_form", "trade"})
"""These are parts of a name, which writers get wrong and firms change."""


class Bearer(NamedTuple):
    """`members` are indexes of profiles. `rivals` are the other bearers that it cannot be, and `contested` says why."""

    members: list[int]
    rivals: frozenset[int] = frozenset()
    contested: tuple[tuple[str, str], ...] = ()


def profile_of(traits: Iterable[Trait], identifiers: Iterable[Identifier]) -> Profile:
    numbers = ((number.scheme, number.canonical) for number in identifiers if number.scheme in REGISTRATIONS)
    return frozenset((*traits, *numbers))


def bearers(profiles: Sequence[Profile]) -> list[Bearer]:
    """Profiles that disagree with just the same others are one bearer. So one that fits two rivals joins neither."""
    if len(set(filter(None, profiles))) < 2:
        return [Bearer(list(range(len(profiles))))]
    is_exact = any(KIN in profile for profile in profiles)
    pools = _by_registration(profiles)
    known = [_values(profiles[index] for index in pool) for pool in pools]
    classes: dict[frozenset[int], list[int]] = defaultdict(list)
    contested: list[set[tuple[str, str]]] = [set() for _ in pools]
    for own, ours in enumerate(known):
        clashes = {other: list(_clashes(ours, theirs, is_exact)) for other, theirs in enumerate(known)}
        contested[own] = {(kind, min(ours[kind])) for kinds in clashes.values() for kind in kinds}
        classes[frozenset(other for other, kinds in clashes.items() if kinds)].append(own)
    number = {pool: index for index, own in enumerate(classes.values()) for pool in own}
    return [
        Bearer(
            sorted(index for pool in own for index in pools[pool]),
            frozenset(number[pool] for pool in rivals),
            tuple(sorted(set().union(*(contested[pool] for pool in own)))),
        )
        for rivals, own in classes.items()
    ]


def _by_registration(profiles: Sequence[Profile]) -> list[list[int]]:
    """One registration number is one firm, whatever else its papers say."""
    groups = Groups[int]()
    first: dict[object, int] = {}
    for index, profile in enumerate(profiles):
        for shared in (profile, *(entry for entry in profile if entry[0] in REGISTRATIONS)):
            groups.join(first.setdefault(shared, index), index)
    pools = defaultdict(list)
    for index in range(len(profiles)):
        pools[groups.find(index)].append(index)
    return list(pools.values())


def _values(profiles: Iterable[Profile]) -> dict[str, set[str]]:
    values = defaultdict(set)
    for kind, value in frozenset().union(*profiles):
        values[kind].add(value)
    return values


def _clashes(ours: dict[str, set[str]], theirs: dict[str, set[str]], is_exact: bool) -> Iterator[str]:
    for kind in ours.keys() & theirs.keys():
        if not any(_fit(kind, a, b, is_exact) for a, b in product(ours[kind], theirs[kind])):
            yield kind


def _fit(kind: str, a: str, b: str, is_exact: bool) -> bool:
    if kind == "legal_form":
        return a == b or (not is_exact and a.partition("/")[0] == b.partition("/")[0])
    return all(x == y or "*" in (x, y) for x, y in zip(a.split("/"), b.split("/"), strict=False))
