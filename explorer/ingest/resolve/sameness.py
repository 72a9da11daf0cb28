"""Whether two forms of one block are the same thing, might be, or are not."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from rapidfuzz.distance import OSA

from explorer.ingest.resolve.spelling import COMMON, SCOPE, consonants, is_cyrillic, key_words, sound, stem

NAMED_TYPES = frozenset({"person", "organization", "location"})
GENERATIONS = frozenset({"jr", "sr", "ii", "iii", "iv", "младший", "старший"})
_PLURAL = re.compile("ies$|(?<![siu])s$")
MOST_COMPARED = 60
"""Forms are compared in pairs only in groups up to this size; in a larger one a suggestion would be noise."""


class Form(NamedTuple):
    """All uses of one form. `subject` tells that some document is about it."""

    id: str
    key: str
    type: str
    spellings: frozenset[tuple[str, ...]]
    subject: bool

    @property
    def words(self) -> tuple[str, ...]:
        return key_words(self.key)

    @property
    def scoped(self) -> bool:
        return SCOPE in self.key


Pair = tuple[Form, Form]


def shortens(short: Sequence[str], full: Sequence[str]) -> bool:
    """Whether one person's name is another with middle names dropped or given names cut to initials."""
    if not 2 <= len(short) <= len(full) or short[-1] != full[-1] or not _abbreviates(short[0], full[0]):
        return False
    middle = iter(full[1:-1])
    return all(any(_abbreviates(word, other) for other in middle) for word in short[1:-1])


def _abbreviates(short: str, full: str) -> bool:
    return short == full or ((len(short) == 1 or short == "дж") and full.startswith(short))


def same_pairs(forms: Sequence[Form]) -> Iterator[Pair]:
    shared = [form for form in forms if not form.scoped]
    for group in _groups(shared, _spelling):
        yield from _chain([form for form in group if not _is_common(form)])
        yield from _chain([form for form in group if _is_common(form) or form.type not in NAMED_TYPES])
    for group in _groups([form for form in shared if not _is_common(form)], lambda f: tuple(map(sound, f.words))):
        yield from _across_scripts(group)
    yield from _inflections(shared)
    yield from _fuller_names([form for form in shared if form.type == "person"])
    # One word is a whole name, as Aristotle is, when a document is about a person of that name.
    for group in _groups(forms, _spelling):
        if subjects := [form for form in group if form.subject and form.type == "person" and not form.scoped]:
            yield from ((subjects[0], form) for form in group if form.scoped)


def doubtful_pairs(forms: Sequence[Form]) -> Iterator[Pair]:
    if len(forms) <= MOST_COMPARED:
        yield from (pair for pair in combinations(forms, 2) if _look_alike(*pair))


def _is_common(form: Form) -> bool:
    return form.key.startswith(COMMON)


def _spelling(form: Form) -> str:
    """Spaces and hyphens do not count, except between digits; nor does the plural of an English term."""
    joined = squashed(form.words)
    if form.type not in NAMED_TYPES and (len(form.words) > 1 or _is_common(form)) and len(form.words[-1]) > 3:
        joined = _PLURAL.sub(lambda ending: "y" if ending[0] == "ies" else "", joined)
    return joined


def squashed(words: Sequence[str]) -> str:
    return "".join(f" {word}" if word[0].isdigit() else word for word in words).replace("э", "е")


def _groups(forms: Iterable[Form], key: Callable[[Form], Hashable]) -> list[list[Form]]:
    groups = defaultdict(list)
    for form in forms:
        groups[key(form)].append(form)
    return [group for group in groups.values() if len(group) > 1]


def _chain(forms: Sequence[Form]) -> Iterator[Pair]:
    return ((forms[0], form) for form in forms[1:])


def _agree(a: Form, b: Form) -> bool:
    return a.type == b.type or not {a.type, b.type} <= NAMED_TYPES


def _across_scripts(group: Sequence[Form]) -> Iterator[Pair]:
    """Short words sound alike by chance, and so do two Cyrillic names that one Latin spelling would join."""
    cyrillic = [form for form in group if is_cyrillic(form.key)]
    if len({_spelling(form) for form in cyrillic}) == 1 and len(_spelling(cyrillic[0])) > 3:
        yield from ((cyrillic[0], form) for form in group if _agree(cyrillic[0], form))


def _inflections(forms: Sequence[Form]) -> Iterator[Pair]:
    """Russian names whose dictionary forms were guessed differently, as those of unknown words can be."""
    russian = [form for form in forms if is_cyrillic(form.key) and not _is_common(form)]
    for group in _groups(russian, lambda form: tuple(map(stem, form.words))):
        for a, b in combinations(group[:MOST_COMPARED], 2):
            # A man's name in the genitive is spelled as a woman's, so people need the same given name too.
            if "person" in (a.type, b.type) and (len(a.words) < 2 or a.words[0] != b.words[0]):
                continue
            if _agree(a, b) and (a.spellings & b.spellings or a.words in b.spellings or b.words in a.spellings):
                yield a, b


def _fuller_names(people: Sequence[Form]) -> Iterator[Pair]:
    """A short name joins the fuller ones only if those are all one person."""
    for group in _groups(people, lambda form: form.words[-1]):
        for short in group if len(group) <= MOST_COMPARED else ():
            fuller = [form for form in group if form is not short and shortens(short.words, form.words)]
            if fuller and _is_safely_short(short):
                fullest = max(fuller, key=lambda form: len(form.key))
                if all(shortens(form.words, fullest.words) for form in fuller):
                    yield short, fullest


def _is_safely_short(form: Form) -> bool:
    """One initial is too little, and a dropped middle name tells father from son outside Russian."""
    initials = sum(len(word) == 1 for word in form.words)
    return initials > 1 or (len(form.words[0]) > 2 and (is_cyrillic(form.key) or not form.subject))


def _look_alike(a: Form, b: Form) -> bool:
    if _spelling(a) == _spelling(b):
        return not _is_common(a) and not _is_common(b)
    if not _agree(a, b) or a.scoped or b.scoped:
        return False
    if a.type == b.type == "person" and (shortens(a.words, b.words) or shortens(b.words, a.words)):
        return True
    if len(a.words) != len(b.words) or min(len(a.key), len(b.key)) < 5:
        return False
    if is_cyrillic(a.key) != is_cyrillic(b.key):
        return list(map(consonants, a.words)) == list(map(consonants, b.words))
    if a.type == "person" and list(map(stem, a.words)) == list(map(stem, b.words)) and a.words[0] != b.words[0]:
        return False
    changed = [(x, y) for x, y in zip(a.words, b.words, strict=True) if x != y]
    return all(x.isalpha() and min(len(x), len(y)) > 4 and OSA.distance(x, y) == 1 for x, y in changed)
