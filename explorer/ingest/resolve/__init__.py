"""Identity across documents: which uses of names are one entity."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product

from explorer.ingest.resolve.groups import Groups
from explorer.ingest.resolve.keys import SCOPE, SUBJECT_SALIENCE, key_words
from explorer.ingest.resolve.registered import CLEAR_MAJORITY, Part, are_registered_apart, by_identifier, parts_of
from explorer.ingest.resolve.sameness import NAMED_TYPES, Form, doubtful_pairs, same_pairs, squashed
from explorer.lang.firms import firm_of
from explorer.lang.spelling import is_declined, name_words
from explorer.model.evidence import Identity, Name, NameUse, block_of
from explorer.text import stable_id

__all__ = ["resolve"]

MOST_LOOKALIKES = 8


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

    groups = Groups[str]()
    doubts: list[tuple[str, str]] = []
    for ids in blocks.values():
        if len(ids) > 1:
            forms = [summary for id in ids if (summary := _form(by_form[id])).words]
            for a, b in same_pairs(forms):
                groups.join(a.id, b.id)
            doubts += [(a.id, b.id) for a, b in doubtful_pairs(forms)]
    doubts += _follow_definitions(uses, meanings, groups)

    units: dict[str, dict[tuple[str, str], list[NameUse]]] = defaultdict(dict)
    for use, meaning in zip(uses, meanings, strict=True):
        units[groups.find(meaning)].setdefault((use.document, meaning), []).append(use)
    parts: list[Part] = []
    numbers: dict[str, range] = {}
    unsure: list[tuple[int, int]] = []
    for group, own in sorted(units.items()):
        namesakes, pairs = parts_of(group, list(own.values()))
        numbers[group] = own_numbers = range(len(parts), len(parts) + len(namesakes))
        unsure += [(own_numbers[a], own_numbers[b]) for a, b in pairs]
        parts += namesakes
    for first, second in doubts:
        if (first := groups.find(first)) != (second := groups.find(second)):
            unsure += product(numbers.get(first, ()), numbers.get(second, ()))
    return _identities(parts, unsure, groups)


def _identities(parts: Sequence[Part], unsure: list[tuple[int, int]], groups: Groups[str]) -> list[Identity]:
    """`unsure` pairs of parts become lookalikes, unless they turn out to be one."""
    joined = Groups[int]()
    for a, b, is_sure in by_identifier(parts):
        if is_sure:
            joined.join(a, b)
        else:
            unsure.append((a, b))
    members: dict[int, list[Part]] = defaultdict(list)
    for number, part in enumerate(parts):
        members[joined.find(number)].append(part)
    identities = {number: _identity(own, groups) for number, own in members.items()}
    alike: dict[int, set[str]] = defaultdict(set)
    for a, b in unsure:
        a, b = joined.find(a), joined.find(b)
        if a != b and not are_registered_apart(identities[a].uses, identities[b].uses):
            alike[a].add(identities[b].id)
            alike[b].add(identities[a].id)
    for number, others in alike.items():
        identities[number].lookalikes = tuple(sorted(others)[:MOST_LOOKALIKES])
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


def _follow_definitions(uses: Sequence[NameUse], meanings: Sequence[str], groups: Groups[str]) -> list[tuple[str, str]]:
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
    if any(use.name.type == "organization" and firm_of(use.name.name).legal_form for use in uses):
        return "organization"
    votes: dict[str, float] = defaultdict(float)
    for use in uses:
        name = use.name
        certainty = 1.0 if name.type in NAMED_TYPES else 0.4 if name.type == "concept" else 1.5
        # Less is known of a short form than of the name that it stands for.
        certainty *= 0.3 if name.stands_for and name.type not in NAMED_TYPES else 1
        votes[name.type] += certainty * max(1.0, name.salience) * (1 if name.mentions else 0.01)
    return max(votes, key=lambda type: (votes[type], type))


def _identity(parts: Sequence[Part], groups: Groups[str]) -> Identity:
    uses = [use for part in parts for use in part.uses]
    if len(uses) == 1 and not parts[0].contested:
        only = uses[0].name
        return Identity(only.form, only.name, only.type, only.role, uses)
    # An abbreviation's form may belong to another identity too, so only a group's own forms can give the id.
    own = [(use.name, part) for part in parts for use in part.uses if groups.find(use.name.form) == part.group]
    long_forms = {use.name.stands_for for use in uses} - {use.name.form for use in uses if use.name.stands_for}
    own = [(name, part) for name, part in own if name.form in long_forms] or own
    first, part = min(own, key=lambda pair: (SCOPE in pair[0].key, pair[0].form, pair[1].contested))
    id = block_of(first.form) + stable_id(first.form, part.contested, length=8) if part.contested else first.form
    type = _type(uses)
    name = _display_name([name for name, _ in own], uses, type)
    # Whatever "OEM" was taken for, its long form in small letters is a term.
    is_term = name.islower() and all(other.type == "concept" for other, _ in own if other.name == name)
    return Identity(id, name, "concept" if is_term and type in NAMED_TYPES else type, first.role, uses)


def _display_name(candidates: Sequence[Name], uses: Sequence[NameUse], type: str) -> str:
    if all(use.name.name == uses[0].name.name for use in uses):
        return uses[0].name.name
    # A firm's own papers know its name best.
    candidates = [name for name in candidates if name.standing == "party" and type == "organization"] or candidates
    votes = Counter(name.name for name in candidates if name.mentions) or Counter(name.name for name in candidates)
    # Nobody looks up HTTP by its long form.
    usual, documents = Counter(use.name.name for use in uses).most_common(1)[0]
    if usual.isupper() and " " not in usual and documents >= 3 * votes.total():
        return usual

    def merit(name: str) -> tuple[bool, bool, bool, int, int, str]:
        has_initial = type == "person" and any(len(word) == 1 for word in name_words(name, type)[:1])
        is_bare = "@" in name or (type == "person" and " " not in name)
        return not is_bare, not has_initial, not (name.isupper() and " " in name), votes[name], len(name), name

    return max(votes, key=merit)
