"""Whether two forms of one block are the same thing, might be, or are not."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import combinations
from operator import attrgetter
from typing import NamedTuple

from rapidfuzz.distance import OSA

from explorer.ingest.resolve.keys import COMMON, SCOPE, key_words
from explorer.lang import ANY, language_of
from explorer.lang.spelling import consonants, is_declined, sound, stem

NAMED_TYPES = frozenset({"person", "organization", "location"})
_PLURAL = re.compile("ies$|(?<![siu])s$")
_SQUASHED = attrgetter("squashed")
_NUMERAL = re.compile("x{0,2}(?:ix|iv|v?i{0,3})")
MOST_COMPARED = 60
"""Forms are compared in pairs only in groups up to this size; in a larger one a suggestion would be noise."""

MOST_BARE_NAMESAKES = 3


class Form(NamedTuple):
    """All uses of one form. `subject` tells that some document is about it. The rest follows from `key`."""

    id: str
    key: str
    type: str
    spellings: frozenset[tuple[str, ...]]
    subject: bool
    words: tuple[str, ...]
    squashed: str
    scoped: bool
    common: bool
    declined: bool

    @classmethod
    def of(cls, id: str, key: str, type: str, spellings: frozenset[tuple[str, ...]], subject: bool) -> "Form":
        words = key_words(key)
        traits = SCOPE in key, key.startswith(COMMON), is_declined(key)
        return cls(id, key, type, spellings, subject, words, squashed(words), *traits)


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
    return short == full or ((len(short) == 1 or short in ANY.names.long_initials) and full.startswith(short))


def same_pairs(forms: Sequence[Form]) -> Iterator[Pair]:
    shared = [form for form in forms if not form.scoped]
    proper = [form for form in shared if not form.common]
    for group in _groups(proper, _SQUASHED):
        yield from _chain(group)
    if len(proper) < len(shared):
        for group in _groups([form for form in shared if form.common or form.type not in NAMED_TYPES], _singular):
            if any(form.common for form in group):
                yield from _chain(group)
    if declined := [form for form in proper if form.declined]:
        for group in _groups(proper, lambda form: tuple(map(sound, form.words))):
            yield from _across_scripts(group)
        yield from _inflections(declined)
    yield from _fuller_names([form for form in shared if form.type == "person"])
    # One word is a whole name, as Aristotle is, when a document is about a person of that name.
    for group in _groups(forms, _SQUASHED) if len(shared) < len(forms) else ():
        if subjects := [form for form in group if form.subject and form.type == "person" and not form.scoped]:
            yield from ((subjects[0], form) for form in group if form.scoped)


def doubtful_pairs(forms: Sequence[Form]) -> Iterator[Pair]:
    """A bare name that many documents use, as they do "William", is no reason to ask."""
    bare = Counter(form.words for form in forms if form.scoped)
    # A term that one paper defines is scoped too, and belongs to no other.
    forms = [f for f in forms if not f.scoped or (f.type == "person" and bare[f.words] <= MOST_BARE_NAMESAKES)]
    if len(forms) <= MOST_COMPARED:
        yield from (pair for pair in combinations(forms, 2) if _look_alike(*pair))


def _singular(form: Form) -> str:
    """For terms only: a capitalised plural, as "Windows" is, may be another thing."""
    if (len(form.words) > 1 or form.common) and re.search("[aeiouy]..", form.words[-1]):
        return _PLURAL.sub(lambda ending: "y" if ending[0] == "ies" else "", form.squashed)
    return form.squashed


def squashed(words: Sequence[str]) -> str:
    """Spaces and hyphens do not count, except before a number."""
    text = "".join([f" {word}" if word[0].isdigit() else word for word in words])
    for letter, same in ANY.names.same_letters:
        text = text.replace(letter, same)
    return text


def _groups(forms: Sequence[Form], key: Callable[[Form], Hashable]) -> list[list[Form]]:
    if len(forms) < 2:
        return []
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
    declined = [form for form in group if form.declined]
    if len({form.squashed for form in declined}) == 1 and len(declined[0].squashed) > 3:
        yield from ((declined[0], form) for form in group if _agree(declined[0], form))


def _inflections(declined: Sequence[Form]) -> Iterator[Pair]:
    """Names whose dictionary forms were guessed differently, as those of unknown words can be."""
    for group in _groups(declined, lambda form: tuple(map(stem, form.words))):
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
            fuller = called_so if called_so and not short.declined else fuller
            fullest = max(fuller, key=lambda form: len(form.key), default=None)
            if fullest and all(shortens(f.words, fullest.words) for f in fuller) and _is_safely_short(short, fuller):
                yield short, fullest


def _is_safely_short(short: Form, fuller: Sequence[Form]) -> bool:
    """One initial is too little. A patronymic is often dropped, but a middle name may tell a son from his father."""
    if len(short.words[0]) == 1 or short.words[0] in ANY.names.long_initials:
        return len(short.words) > 2
    if short.declined or any(short.words in form.spellings for form in fuller):
        return True
    only_initials = all(len(word) == 1 for form in fuller for word in form.words[1:-1])
    return not short.subject and (only_initials or all(len(form.words) == len(short.words) for form in fuller))


def _look_alike(a: Form, b: Form) -> bool:
    if a.squashed == b.squashed:
        return not a.common and not b.common
    if a.scoped or b.scoped or not _agree(a, b):
        return False
    if a.type == b.type == "person" and (shortens(a.words, b.words) or shortens(b.words, a.words)):
        return True
    if len(a.words) != len(b.words) or min(len(a.key), len(b.key)) < 5:
        return False
    if a.declined != b.declined:
        ours, theirs = list(map(consonants, a.words)), list(map(consonants, b.words))
        return ours == theirs and (a.type in NAMED_TYPES or len("".join(ours)) > 3)
    if a.type != b.type and not NAMED_TYPES.isdisjoint((a.type, b.type)):
        return False
    for x, y in zip(a.words, b.words, strict=True):
        if x != y and not (_is_one_letter_off(x, y) and (not a.common or x[:2] == y[:2])):
            return False
        # A term's plural is no slip of the pen, and "sites" is none for "suites".
        if x != y and a.type != "person" and (_is_plural(x, y) or all(map(language_of(x).is_everyday, (x, y)))):
            return False
    return a.type != "person" or a.words[0] == b.words[0] or list(map(stem, a.words)) != list(map(stem, b.words))


def _is_plural(a: str, b: str) -> bool:
    return a.removesuffix("s") == b.removesuffix("s")


def _is_one_letter_off(a: str, b: str) -> bool:
    return len(a) > 4 and len(b) > 4 and a.isalpha() and OSA.distance(a, b) == 1
