"""Parts a name's uses by what their documents tell of them, and joins those that share a number or a mail address."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from explorer.ingest.resolve.keys import is_address, key_words
from explorer.ingest.resolve.namesakes import UNSTATED, WORDING, Bearer, Profile, bearers, profile_of
from explorer.lang import ANY
from explorer.lang.spelling import consonants, sound
from explorer.model.evidence import NameUse
from explorer.model.identifiers import REGISTRATIONS, Identifier

CLEAR_MAJORITY = 2 / 3
"""The share of documents that must agree on what a short name means before it is read that way in the others."""

MOST_NAMES_OF_AN_ADDRESS = 4
_SHARED_BOX = re.compile(rf"(?:^|[._+-]){ANY.mail.shared_box}(?:[._+-][^@]*)?@")
_MAY_BE_LEFT_OUT = WORDING | {"region"}


class Part(NamedTuple):
    """The uses of one group of forms that mean one thing. `contested` tells it from its namesakes, if it has any."""

    group: str
    uses: list[NameUse]
    contested: tuple[tuple[str, str], ...] = ()


def parts_of(group: str, units: Sequence[Sequence[NameUse]]) -> tuple[list[Part], list[tuple[int, int]]]:
    """Also the pairs of parts that may be one after all. A unit is a name with its document's short forms of it."""
    if len(units) == 1:
        return [Part(group, list(units[0]))], []
    found = bearers(list(map(_profile, units)))
    members = {index: list(bearer.members) for index, bearer in enumerate(found)}
    unspecified = next((index for index, bearer in enumerate(found) if not bearer.rivals), None)
    if unspecified is not None and len(found) > 1 and (usual := _usual(found)) is not None:
        members[usual] += members.pop(unspecified)
    parts = [
        Part(group, [use for member in sorted(own) for use in units[member]], found[index].contested)
        for index, own in members.items()
    ]
    doubts = [
        (a, b)
        for (a, first), (b, second) in combinations(enumerate(members), 2)
        if second not in found[first].rivals or _differ_in_wording(parts[a], parts[b])
    ]
    return parts, doubts


def are_registered_apart(first: Sequence[NameUse], second: Sequence[NameUse]) -> bool:
    """Whether a number or a year of birth tells them apart, so that there is nothing to ask."""
    profiles = [frozenset(entry for entry in _profile(uses) if entry[0] not in WORDING) for uses in (first, second)]
    return len(bearers(profiles)) > 1


def _profile(uses: Sequence[NameUse]) -> Profile:
    traits = (trait for use in uses for trait in use.name.traits)
    return profile_of(traits, (identifier for use in uses for identifier in use.name.identifiers))


def _usual(found: Sequence[Bearer]) -> int | None:
    """Who is meant by "Paris" or "Siemens" alone. Nobody is, where namesakes differ by a number or a year."""
    rivals = {index: bearer for index, bearer in enumerate(found) if bearer.rivals}
    if any(kind not in _MAY_BE_LEFT_OUT for bearer in rivals.values() for kind, _ in bearer.contested):
        return None
    total = sum(len(bearer.members) for bearer in rivals.values())
    named_so = (index for index, bearer in rivals.items() if ("legal_form", UNSTATED) in bearer.contested)
    usual = (index for index, bearer in rivals.items() if len(bearer.members) >= CLEAR_MAJORITY * total)
    return next(named_so, next(usual, None))


def _differ_in_wording(a: Part, b: Part) -> bool:
    """And in nothing else, with no document that names both."""
    kinds = {kind for kind, _ in a.contested} & {kind for kind, _ in b.contested}
    return kinds <= WORDING and {use.document for use in a.uses}.isdisjoint(use.document for use in b.uses)


def by_identifier(parts: Sequence[Part]) -> Iterator[tuple[int, int, bool]]:
    """Pairs of parts that share an identifier, and whether that makes them one for certain."""
    holders: dict[tuple[str, str], dict[int, list[NameUse]]] = defaultdict(lambda: defaultdict(list))
    for index, part in enumerate(parts):
        for use in part.uses:
            for identifier in use.name.identifiers:
                holders[identifier.scheme, identifier.canonical][index].append(use)
    for (scheme, value), own in holders.items():
        if scheme in REGISTRATIONS:
            first, *others = own
            yield from ((first, other, True) for other in others)
        elif scheme == "email" and len(own) > 1:
            yield from _by_address(Identifier("email", value), own, parts)


def _by_address(
    address: Identifier, holders: dict[int, list[NameUse]], parts: Sequence[Part]
) -> Iterator[tuple[int, int, bool]]:
    """An office, a family or a robot may write under several names from one address, so the names must fit."""
    names = {index: uses[0].name for index, uses in holders.items()}
    if _SHARED_BOX.search(address.value):
        return
    full = {i: key_words(name.key) for i, name in names.items() if _is_full(name.key, name.type)}
    if len(set(full.values())) > MOST_NAMES_OF_AN_ADDRESS:
        return
    pairs = [
        (a, b, names[a].type == names[b].type == "person" and _fit(full[a], full[b]))
        for a, b in combinations(full, 2)
        if parts[a].group != parts[b].group
    ]
    yield from (pair for pair in pairs if names[pair[0]].type == names[pair[1]].type == "person")
    if all(sure for _, _, sure in pairs) and len({parts[index].group for index in full}) == len(full):
        first, *others = (*full, *(index for index in names if index not in full))
        yield from ((first, other, True) for other in others)


def _is_full(key: str, type: str) -> bool:
    return not is_address(key) and (type != "person" or len(key_words(key)) > 1)


def _fit(a: Sequence[str], b: Sequence[str]) -> bool:
    """In any order and script, with initials, or with a new surname. Two given names may be those of relatives."""
    if sound(a[0]) == sound(b[0]) and len(a[0]) > 1:
        return True
    shorter, longer = sorted((a, b), key=len)
    initials = {sound(word)[:1] for word in longer}
    shares_a_word = not {consonants(word) for word in a if len(word) > 1}.isdisjoint(map(consonants, b))
    return shares_a_word and all(sound(word)[:1] in initials for word in shorter)
