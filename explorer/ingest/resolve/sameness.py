"""Whether two forms of one block are the same thing, might be, or are not."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from rapidfuzz.distance import OSA

from explorer.ingest.resolve.spelling import COMMON, SCOPE, consonants, is_cyrillic, key_words, sound, stem

NAMED_TYPES = frozenset({"person", "organization", "location"})
GENERATIONS = frozenset({"jr", "sr", "ii", "iii", "iv", "младший", "старший"})
_PLURAL = re.compile("ies$|(?<![siu])s$")
_NUMERAL = re.compile("x{0,2}(?:ix|iv|v?i{0,3})")
MOST_COMPARED = 60
"""Forms are compared in pairs only in groups up to this size; in a larger one a suggestion would be noise."""


MOST_BARE_NAMESAKES = 3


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
    # Rulers are told apart by exactly the words that other people drop: "James I of Scotland", "James IV of Scotland".
    if "of" in full or _NUMERAL.fullmatch(full[-1]) or any(len(w) > 1 and _NUMERAL.fullmatch(w) for w in full[1:]):
        return tuple(short) == tuple(full)
    middle = iter(full[1:-1])
    return all(any(_abbreviates(word, other) for other in middle) for word in short[1:-1])


def _abbreviates(short: str, full: str) -> bool:
    return short == full or ((len(short) == 1 or short == "дж") and full.startswith(short))


def same_pairs(forms: Sequence[Form]) -> Iterator[Pair]:
    shared = [form for form in forms if not form.scoped]
    for group in _groups([form for form in shared if not _is_common(form)], _spelling):
        yield from _chain(group)
    for group in _groups([form for form in shared if _is_common(form) or form.type not in NAMED_TYPES], _singular):
        if any(map(_is_common, group)):
            yield from _chain(group)
    for group in _groups([form for form in shared if not _is_common(form)], lambda f: tuple(map(sound, f.words))):
        yield from _across_scripts(group)
    yield from _inflections(shared)
    yield from _fuller_names([form for form in shared if form.type == "person"])
    # One word is a whole name, as Aristotle is, when a document is about a person of that name.
    for group in _groups(forms, _spelling):
        if subjects := [form for form in group if form.subject and form.type == "person" and not form.scoped]:
            yield from ((subjects[0], form) for form in group if form.scoped)


def doubtful_pairs(forms: Sequence[Form]) -> Iterator[Pair]:
    """A bare name that many documents use, as they do "William", is no reason to ask."""
    bare = Counter(form.words for form in forms if form.scoped)
    forms = [form for form in forms if not form.scoped or bare[form.words] <= MOST_BARE_NAMESAKES]
    if len(forms) <= MOST_COMPARED:
        yield from (pair for pair in combinations(forms, 2) if _look_alike(*pair))


def _is_common(form: Form) -> bool:
    return form.key.startswith(COMMON)


def _spelling(form: Form) -> str:
    return squashed(form.words)


def _singular(form: Form) -> str:
    """For terms only: a capitalised plural, as "Windows" is, may be another thing."""
    if (len(form.words) > 1 or _is_common(form)) and re.search("[aeiouy]..", form.words[-1]):
        return _PLURAL.sub(lambda ending: "y" if ending[0] == "ies" else "", _spelling(form))
    return _spelling(form)


def squashed(words: Sequence[str]) -> str:
    """Spaces and hyphens do not count, except before a number."""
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
            # A document that calls a person by the short name settles it, unless another does so for someone else.
            called_so = [form for form in fuller if short.words in form.spellings]
            fuller = called_so if called_so and not is_cyrillic(short.key) else fuller
            fullest = max(fuller, key=lambda form: len(form.key), default=None)
            if fullest and all(shortens(f.words, fullest.words) for f in fuller) and _is_safely_short(short, fuller):
                yield short, fullest


def _is_safely_short(short: Form, fuller: Sequence[Form]) -> bool:
    """One initial is too little. A patronymic is often dropped, but a middle name may tell a son from his father."""
    if len(short.words[0]) == 1 or short.words[0] == "дж":
        return len(short.words) > 2
    if is_cyrillic(short.key) or any(short.words in form.spellings for form in fuller):
        return True
    only_initials = all(len(word) == 1 for form in fuller for word in form.words[1:-1])
    return not short.subject and (only_initials or all(len(form.words) == len(short.words) for form in fuller))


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
        ours, theirs = list(map(consonants, a.words)), list(map(consonants, b.words))
        return ours == theirs and (a.type in NAMED_TYPES or len("".join(ours)) > 3)
    if a.type == "person" and list(map(stem, a.words)) == list(map(stem, b.words)) and a.words[0] != b.words[0]:
        return False
    changed = [(x, y) for x, y in zip(a.words, b.words, strict=True) if x != y]
    return all(
        x.isalpha() and not (_is_common(a) and x[:2] != y[:2]) and min(len(x), len(y)) > 4 and OSA.distance(x, y) == 1
        for x, y in changed
    )
