"""Identity across documents: which uses of names are one entity."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from explorer.ingest.resolve.keys import SCOPE, SUBJECT_SALIENCE, key_words
from explorer.ingest.resolve.sameness import NAMED_TYPES, Form, doubtful_pairs, same_pairs, squashed
from explorer.lang.spelling import is_declined, name_words
from explorer.model.evidence import Identity, Name, NameUse, block_of

__all__ = ["resolve"]

MOST_LOOKALIKES = 8
CLEAR_MAJORITY = 2 / 3
"""The share of an abbreviation's definitions that must agree before it is read that way in other documents."""


class _Groups:
    """Forms joined so far. A group is known by its least form, whatever the order of joining."""

    def __init__(self) -> None:
        self._parent: dict[str, str] = {}

    def find(self, form: str) -> str:
        while form in self._parent:
            form = self._parent[form]
        return form

    def join(self, a: str, b: str) -> None:
        least, other = sorted((self.find(a), self.find(b)))
        if least != other:
            self._parent[other] = least


def resolve(uses: Sequence[NameUse]) -> list[Identity]:
    """Group the entity uses of whole blocks, closed under `stands_for`. Their order does not matter."""
    uses = sorted(uses, key=lambda use: (use.name.form, use.document))
    meanings = _meanings(uses)
    by_form: dict[str, list[NameUse]] = defaultdict(list)
    for use in uses:
        by_form[use.name.form].append(use)
    blocks: dict[str, list[str]] = defaultdict(list)
    for form in by_form:
        blocks[block_of(form)].append(form)

    groups = _Groups()
    doubts: list[tuple[str, str]] = []
    for ids in blocks.values():
        if len(ids) > 1:
            forms = [summary for id in ids if (summary := _form(by_form[id])).words]
            for a, b in same_pairs(forms):
                groups.join(a.id, b.id)
            doubts += [(a.id, b.id) for a, b in doubtful_pairs(forms)]
    doubts += _follow_definitions(uses, meanings, groups)

    members: dict[str, list[NameUse]] = defaultdict(list)
    for use, meaning in zip(uses, meanings, strict=True):
        members[groups.find(meaning)].append(use)
    identities = {group: _identity(own, groups, group) for group, own in members.items()}
    alike: dict[str, set[str]] = defaultdict(set)
    for first, second in doubts:
        first, second = groups.find(first), groups.find(second)
        if first != second and first in identities and second in identities:
            alike[first].add(identities[second].id)
            alike[second].add(identities[first].id)
    for group, others in alike.items():
        identities[group].lookalikes = tuple(sorted(others)[:MOST_LOOKALIKES])
    return sorted(identities.values(), key=lambda identity: identity.id)


def _meanings(uses: Sequence[NameUse]) -> list[str]:
    """For each use, the form at the end of its own document's chain of definitions."""
    known = {use.name.form for use in uses}
    defined = {(u.document, u.name.form): u.name.stands_for for u in uses if u.name.stands_for in known}
    meanings = []
    for use in uses:
        if not use.name.stands_for:
            meanings.append(use.name.form)
            continue
        chain = [use.name.form]
        while (following := defined.get((use.document, chain[-1]))) and following not in chain:
            chain.append(following)
        meanings.append(min(chain[chain.index(following) :]) if following else chain[-1])
    return meanings


def _follow_definitions(uses: Sequence[NameUse], meanings: Sequence[str], groups: _Groups) -> list[tuple[str, str]]:
    """Read an abbreviation as other documents define it, if they agree. Returns the readings left in doubt."""
    defined = [
        (use.name.form, meaning) for use, meaning in zip(uses, meanings, strict=True) if meaning != use.name.form
    ]
    if not defined:
        return []
    keys = {use.name.form: use.name.key for use in uses}
    # "Life Cycle" and "Lifecycle" lie in different blocks, and meet only through their abbreviation.
    spelled: dict[tuple[str, str], str] = {}
    for short, meaning in defined:
        if SCOPE not in keys[meaning]:
            groups.join(spelled.setdefault((short, squashed(key_words(keys[meaning]))), meaning), meaning)
    # The first round joins long forms to their translations, and the second sees that their abbreviations agree.
    for _ in range(2):
        readings: dict[str, Counter[str]] = defaultdict(Counter)
        for short, meaning in defined:
            readings[groups.find(short)][groups.find(meaning)] += 1
        for short, counts in readings.items():
            reading, votes = max(counts.items(), key=lambda item: (item[1], item[0]))
            if votes >= CLEAR_MAJORITY * counts.total():
                groups.join(short, reading)
    return [(short, reading) for short, counts in readings.items() for reading in counts]


def _form(uses: Sequence[NameUse]) -> Form:
    name, type = uses[0].name, _type(uses)
    # Only people and declined names are matched by how they were written.
    written = {s for use in uses for s in use.name.spellings} if type == "person" or is_declined(name.key) else ()
    spellings = frozenset([name_words(spelling, type) for spelling in written])
    return Form.of(name.form, name.key, type, spellings, any(use.name.salience >= SUBJECT_SALIENCE for use in uses))


def _type(uses: Sequence[NameUse]) -> str:
    """By vote of the documents. "concept" is what a name gets when nothing is known, so it counts for less."""
    if len(uses) == 1:
        return uses[0].name.type
    votes: dict[str, float] = defaultdict(float)
    for use in uses:
        name = use.name
        certainty = 1.0 if name.type in NAMED_TYPES else 0.4 if name.type == "concept" else 1.5
        votes[name.type] += certainty * max(1.0, name.salience) * (1 if name.mentions else 0.01)
    return max(votes, key=lambda type: (votes[type], type))


def _identity(uses: list[NameUse], groups: _Groups, group: str) -> Identity:
    if len(uses) == 1:
        name = uses[0].name
        return Identity(name.form, name.name, name.type, name.role, uses)
    # An abbreviation's form may belong to another identity too, so only the group's own forms can give the id.
    own = [use.name for use in uses if groups.find(use.name.form) == group]
    long_forms = {use.name.stands_for for use in uses} - {use.name.form for use in uses if use.name.stands_for}
    own = [name for name in own if name.form in long_forms] or own
    type = _type(uses)
    id = min(own, key=lambda name: (SCOPE in name.key, name.form)).form
    return Identity(id, _display_name(own, uses, type), type, own[0].role, uses)


def _display_name(candidates: Sequence[Name], uses: Sequence[NameUse], type: str) -> str:
    if all(use.name.name == uses[0].name.name for use in uses):
        return uses[0].name.name
    votes = Counter(name.name for name in candidates if name.mentions) or Counter(name.name for name in candidates)
    # Nobody looks up HTTP by its long form.
    usual, documents = Counter(use.name.name for use in uses).most_common(1)[0]
    if usual.isupper() and " " not in usual and documents >= 3 * votes.total():
        return usual

    def merit(name: str) -> tuple[bool, bool, int, int, str]:
        has_initial = type == "person" and any(len(word) == 1 for word in name_words(name, type)[:1])
        return not has_initial, not (name.isupper() and " " in name), votes[name], len(name), name

    return max(votes, key=merit)
