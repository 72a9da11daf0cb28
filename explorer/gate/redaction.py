"""Finding and blotting the names that must not leave, however they are written."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import permutations

from explorer.lang import CAPITAL, SMALL, language_of
from explorer.lang.spelling import name_words, sound
from explorer.lang.tokens import tokens
from explorer.text import HAN, fold

BLOT = "█"
Span = tuple[int, int]

# Where names have no spaces around them, each character stands alone. Digits and "camelCase" part words too.
_LETTER = rf"[^\W\d_{HAN}][\u0300-\u036f\u00ad\u200b-\u200d]*"
_UNIT = re.compile(rf"[{HAN}]|\d+|{_LETTER}(?:(?!(?<=[{SMALL}])[{CAPITAL}]){_LETTER})*(?:\+\+|#(?!\w))?")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w.-]*\w")
_SHORTEST_WORD = 2
_SHORTEST_INSIDE_ADDRESS = 4


class Redactor:
    """Knows `phrases` in any letter case, spacing or case ending.

    Of `people`, given as all the spellings of each, it also knows one word of the name alone, the name in another
    script, and the name run together as in a mail address.
    """

    def __init__(self, phrases: Iterable[str] = (), people: Iterable[Sequence[str]] = ()) -> None:
        self._by_first: defaultdict[str, set[tuple[str, ...]]] = defaultdict(set)
        self._wordless: list[str] = []
        for phrase in set(phrases):
            for written in {phrase, fold(phrase)}:
                if keys := tuple(map(_key, _UNIT.findall(written))):
                    self._by_first[keys[0]].add(keys)
            if not keys and phrase.strip():
                self._wordless.append(phrase.strip())
        self._surnames: set[str] = set()
        self._given_names: set[str] = set()
        self._joined: set[str] = set()
        for spellings in people:
            self._add_person(spellings)

    def __bool__(self) -> bool:
        return bool(self._by_first or self._wordless)

    def __call__(self, text: str) -> str:
        return blotted(text, self.find(text))

    def find(self, text: str) -> list[Span]:
        if not self:
            return []
        found = [match.span() for symbols in self._wordless for match in re.finditer(re.escape(symbols), text)]
        units = list(_UNIT.finditer(text))
        keys = tuple(_key(unit[0]) for unit in units)
        for index, key in enumerate(keys):
            for phrase in self._by_first.get(key, ()):
                if keys[index : index + len(phrase)] == phrase:
                    found.append((units[index].start(), units[index + len(phrase) - 1].end()))
        if self._surnames:
            found += self._people_in(text, units)
        return sorted(found)

    def is_namesake(self, name: str) -> bool:
        """Whether a person's name is that of somebody else, who may share a surname with a hidden one."""
        sounds = {sound(word) for word in name_words(name, "person") if len(word) >= _SHORTEST_WORD}
        return bool(sounds - self._surnames) and sounds.isdisjoint(self._given_names)

    def _add_person(self, spellings: Sequence[str]) -> None:
        """The first spelling is the dictionary form, which ends with the surname."""
        names = [[word for word in name_words(each, "person") if len(word) >= _SHORTEST_WORD] for each in spellings]
        if not names[0] or not language_of(names[0][-1]).script.spaced:
            return
        *given, surname = names[0]
        surnames = _sounds_of(surname)
        self._surnames |= surnames
        self._given_names |= {each for name in names for word in name for each in _sounds_of(word)} - surnames
        for first in map(sound, given):
            shortened = {first, first[0], "".join(sound(word)[0] for word in given)}
            pairs = [(each, sound(surname)) for each in shortened] + [(first, sound(surname)[0])]
            self._joined |= {sound("".join(order)) for pair in pairs for order in permutations(pair)}

    def _people_in(self, text: str, units: Sequence[re.Match[str]]) -> Iterator[Span]:
        for unit, following in zip(units, [*units[1:], None], strict=False):
            heard = _sound(unit[0])
            if heard in self._surnames or heard in self._joined:
                yield unit.span()
            elif heard in self._given_names and is_name_like(text, *unit.span()):
                # A given name before another surname is somebody else's.
                goes_on = following and text[unit.end() : following.start()] == " " and following[0].istitle()
                if not (following and goes_on) or _sound(following[0]) in self._surnames | self._given_names:
                    yield unit.span()
        long_surnames = [surname for surname in self._surnames if len(surname) >= _SHORTEST_INSIDE_ADDRESS]
        for address in _ADDRESS.finditer(text) if "@" in text else ():
            heard = _sound(address[0])
            if any(surname in heard for surname in long_surnames):
                yield address.span()


def is_name_like(text: str, start: int, end: int) -> bool:
    """False for a lone word in small letters, as when Mr Brown is hidden and a text speaks of brown coal."""
    is_plain_word = text[start:end].islower() and text[start:end].isalpha() and language_of(text[start]).script.spaced
    return not is_plain_word or bool(re.search(r"[\d_@/]|\.\w", text[max(0, start - 1) : end + 2]))


def blotted(text: str, spans: Iterable[Span]) -> str:
    """Lengths are kept, and so are offsets."""
    pieces, done = [], 0
    for start, end in merged(spans):
        pieces += [text[done:start], BLOT * (end - start)]
        done = end
    return "".join(pieces) + text[done:]


def merged(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that touch or overlap joined."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        elif start < end:
            joined.append((start, end))
    return joined


def _sounds_of(word: str) -> set[str]:
    return set(map(sound, language_of(word).name_forms(word)))


@lru_cache(maxsize=100_000)
def _sound(unit: str) -> str:
    return sound(fold(unit))


@lru_cache(maxsize=100_000)
def _key(unit: str) -> str:
    """The stem of the stem: a stemmer takes the end of some surnames for a case ending, but only in the nominative."""
    return " ".join(tokens(" ".join(tokens(unit)))) or fold(unit)
