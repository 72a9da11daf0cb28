"""Concepts: noun phrases that recur or are set off, abbreviations and coined names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import log10
from typing import NamedTuple

from explorer.lang.ru import vocabulary as v
from explorer.lang.ru.latin import latin_terms
from explorer.lang.ru.morphology import Reading, frequency, is_common_word, readings, with_case_of
from explorer.lang.ru.nominative import agreeing, to_nominative
from explorer.lang.ru.tokens import CLOSING_QUOTES, DASHES, OPENING_QUOTES, Entity, Line, Token
from explorer.lang.word_lists import listed
from explorer.text import fold

MOST_WORDS = 5
PASSING_WORD = 0.3
"""A single noun that a document uses and never defines or sets off is worth this share of one that it does."""

_ABBREVIATION = re.compile(r"[А-ЯЁ]{2,6}(?:-?\d+)?")
_CAPITAL = re.compile(r"\b[А-ЯЁ](?=[а-яё])")
_EMPTY_PARTICIPLES = listed("данный определённый указанный используемый полученный называемый распространённый")
_QUANTITIES = frozenset({"набор", "серия", "совокупность", "название", "комплекс", "сочетание", "список"})


class _Group(NamedTuple):
    """A noun at `head`, and the adjectives from `first` that agree with it."""

    first: int
    head: int
    noun: Reading | None


class _Phrase(NamedTuple):
    first: int
    stop: int
    name: str
    key: str
    set_off: bool
    is_heading: bool
    """Set off only by being a heading, which may as well be a label such as «Цены», or a title."""


def find_terms(lines: Sequence[Line]) -> None:
    """Adds concepts to each line's entities, where no name stands."""
    lower_case = {token.text for line in lines for token in line.tokens if token.text == token.lower}
    phrases = [list(_phrases(line)) for line in lines]
    phrases = _without_labels(phrases)
    counts = Counter(phrase.key for own in phrases for phrase in own)
    set_off = {phrase.key for own in phrases for phrase in own if phrase.set_off}
    for line, own in zip(lines, phrases, strict=True):
        taken = [owner is not None for owner in line.owners()]
        chosen = []
        for phrase in sorted(
            own, key=lambda phrase: (not phrase.set_off, phrase.first - phrase.stop, -counts[phrase.key])
        ):
            uses = counts[phrase.key]
            is_term = phrase.key in set_off or (uses > 1 and uses >= _uses_needed(phrase.key))
            if is_term and not any(taken[phrase.first : phrase.stop]):
                rarity = _specificity(phrase.key)
                taken[phrase.first : phrase.stop] = [True] * (phrase.stop - phrase.first)
                tentative = phrase.key not in set_off
                rarity *= PASSING_WORD if tentative and " " not in phrase.key and "-" not in phrase.key else 1
                chosen.append(
                    Entity(phrase.first, phrase.stop, "concept", phrase.name, tentative=tentative, specificity=rarity)
                )
        line.add(chosen)
        line.add(list(latin_terms(line, lower_case)))
        line.add(list(_coined_names(line, lower_case)))


def _without_labels(phrases: list[list[_Phrase]]) -> list[list[_Phrase]]:
    """A heading is a node already. It is a term too only if the text goes on to use it."""
    uses = Counter(phrase.key for own in phrases for phrase in own if not phrase.is_heading)
    defined = {phrase.key for own in phrases for phrase in own if phrase.set_off and not phrase.is_heading}
    return [
        [p for p in own if not p.is_heading or p.key in defined or uses[p.key] + 1 >= _uses_needed(p.key)]
        for own in phrases
    ]


def _uses_needed(key: str) -> int:
    return 2 if " " in key or (rarity := _specificity(key)) > 0.55 else 3 if rarity > 0.25 else 5


@lru_cache(maxsize=50_000)
def _specificity(key: str) -> float:
    """From 1 for a word that the news hardly uses down to 0.1 for an everyday one. A phrase is narrower than a word."""
    rarities = [min(1.0, max(0.1, (4.6 - log10(1 + _lemma_frequency(word))) / 1.8)) for word in key.split()]
    return round(rarities[0] if len(rarities) == 1 else min(1.0, 0.45 + max(rarities)), 2)


@lru_cache(maxsize=50_000)
def _lemma_frequency(word: str) -> int:
    """From the word's commonest forms. Guessing them is ten times as fast as asking the dictionary."""
    base = re.sub("(?<=...)(?:[ыио]й|[аяоеыи][яех]|[аеиоыьяй])$", "", word)
    endings = ("", "а", "я", "ы", "и", "ов", "ия", "ий", "ый", "ого", "ых")
    return sum(map(frequency, {word, *(base + ending for ending in endings)})) // 2


def _groups(line: Line) -> Iterator[_Group]:
    owners = line.owners()
    for index, token in enumerate(line.tokens):
        if owners[index] or not token.is_word:
            continue
        if token.text.isupper() and (_is_abbreviation(line, index) or (token.is_latin and len(token.text) > 1)):
            if not line[index - 1].is_latin and not line[index + 1].is_latin and line[index + 1].text != "/":
                yield _Group(index, index, None)
        elif token.is_russian and len(token.text) > 2 and (noun := _as_noun(line, index)):
            first = index
            while index - first < 3 and not owners[first - 1] and _is_attribute(line[first - 1], noun):
                first -= 1
            yield _Group(first, index, noun)


@lru_cache(maxsize=60_000)
def _common_nouns(word: str) -> list[Reading]:
    return [r for r in readings(word) if r.pos == "NOUN" and not r.marks & {"Name", "Surn", "Patr", "Geox", "Abbr"}]


def _as_noun(line: Line, index: int) -> Reading | None:
    token = line[index]
    if token.pos not in ("NOUN", "PROPN", "X", "ADJ") and (token.pos != "VERB" or frequency(token.lower)):
        return None
    if token.pos == "ADJ" and line[index + 1].pos == "NOUN" and token.grammar.case == line[index + 1].grammar.case:
        return None
    nouns = _common_nouns(token.lower)
    if (
        not nouns
        or (token.pos != "NOUN" and readings(token.lower)[0].pos != "NOUN")
        or line[index + 1].text == "-" * (line[index + 1].start == token.end)
    ):
        return None
    before = line[index - 1]
    if (
        token.pos == "PROPN"
        and token.text.istitle()
        and not is_common_word(token.lower)
        and "-" not in token.text
        and not line.opens_clause(index)
    ):
        return None
    if token.pos == "ADJ" and line[index + 1].pos == "NOUN" and any(r.pos == "ADJF" for r in readings(token.lower)):
        return None

    def fit(noun: Reading) -> float:
        agrees = before.pos in ("ADJ", "VERB") and agreeing(before, noun) is not None
        score = 2 * agrees + (noun.case == token.grammar.case) + 0.5 * (noun.number == token.grammar.number)
        if not noun.known:
            score += 0.5 * log10(1 + frequency(noun.lemma)) - 1.2 * ("anim" in noun.marks or noun.lemma.endswith("о"))
        return score + noun.score

    return max(nouns, key=fit) if len(nouns) > 1 else nouns[0]


def _is_attribute(token: Token, noun: Reading) -> bool:
    if not token.is_russian or token.pos in ("ADP", "DET", "CCONJ", "PRON", "PART", "NUM", "ADV"):
        return False
    adjective = agreeing(token, noun)
    if not adjective or adjective.marks & {"Apro", "Anum"} or adjective.lemma in v.EMPTY_ADJECTIVES:
        return False
    if "Supr" in adjective.marks:
        return token.lower.startswith(("высш", "низш"))  # These name a kind, and the others only praise.
    if adjective.pos == "PRTF":
        return "pssv" in adjective.marks and to_nominative(adjective, "sing", "masc") not in _EMPTY_PARTICIPLES
    return token.pos != "NOUN" or readings(token.lower)[0].pos == "ADJF"


def _is_abbreviation(line: Line, index: int) -> bool:
    """Capitals among capitals are a heading, and a long word in capitals is only emphasis."""
    token = line[index]
    if not _ABBREVIATION.fullmatch(token.text) or not token.text.strip("Х") or token.lower in v.LEGAL_FORMS:
        return False
    if any(line[i].text.isupper() and line[i].is_russian and len(line[i].text) > 3 for i in (index - 1, index + 1)):
        return False
    found = readings(token.lower)
    return (
        not found[0].known or token.lower in v.COMMON_ABBREVIATIONS or any("Abbr" in reading.marks for reading in found)
    )


def _phrases(line: Line) -> Iterator[_Phrase]:
    """Each noun with and without its adjectives, and with the genitives that follow it."""
    groups = list(_groups(line))
    for position, group in enumerate(groups):
        if not group.noun:
            continue
        stops = [group.head + 1]
        for following in groups[position + 1 : position + 4]:
            if following.first != stops[-1] or not _continues(line, following):
                break
            stops.append(following.head + 1)
        for first in range(group.first, group.head + 1):
            for stop in stops:
                if stop - first <= MOST_WORDS and (phrase := _phrase(line, group, first, stop)):
                    yield phrase
        # «Тестирование на проникновение»: a preposition belongs to a term only where the whole is set off.
        rest = [g for g in groups[position + 1 : position + 5] if g.first == stops[-1] + 1]
        if rest and line[stops[-1]].pos == "ADP":
            whole = (group.first, rest[0].head + 1)
            if (_is_defined(line, *whole) or _is_heading(line, *whole)) and (phrase := _phrase(line, group, *whole)):
                yield phrase


def _continues(line: Line, group: _Group) -> bool:
    token = line[group.head]
    if group.noun is None or token.lower == "методом":
        return True
    return group.noun.case == "gent" or (token.can_be("gent") and token.grammar.case in ("gent", ""))


def _phrase(line: Line, group: _Group, first: int, stop: int) -> _Phrase | None:
    noun = group.noun
    assert noun
    is_defined = _is_defined(line, first, stop)
    is_heading = not is_defined and _is_heading(line, first, stop)
    set_off = is_defined or is_heading
    if stop - first == 1 and (noun.lemma in v.EMPTY_NOUNS or (not set_off and _is_role(noun))):
        return None
    if first == group.head and noun.lemma in v.FRAMING_NOUNS and not (set_off and line[stop].text == "("):
        return None
    if stop - 1 > group.head and line[stop - 1].lower == "методом":
        return None
    number = "plur" if "Pltm" in noun.marks else "sing"
    head = to_nominative(noun, number)
    if not head or (not noun.known and noun.number == "sing" and noun.case == "nomn"):
        head = line[group.head].lower
    changed = {group.head: head}
    for index in range(first, group.head):
        adjective = agreeing(line[index], noun)
        changed[index] = (adjective and to_nominative(adjective, number, noun.gender)) or line[index].lower
    for index in range(first, stop):
        token = line.tokens[index]
        written = token.text if token.text == token.lower else _uncapitalised(token)
        changed[index] = with_case_of(written, changed[index]) if index in changed else written
    name = line.respelled(first, stop, changed)
    return _Phrase(first, stop, name, fold(name), set_off, is_heading)


def _uncapitalised(token: Token) -> str:
    written = _CAPITAL.sub(lambda capital: capital[0].lower(), token.text)
    return written.lower() if token.is_russian and len(written) > 6 and written.isupper() else written


def _is_role(noun: Reading) -> bool:
    return noun.lemma in v.LEADERS or noun.lemma in v.OFFICIALS or noun.lemma in v.KIN


def _is_heading(line: Line, first: int, stop: int) -> bool:
    is_whole = line.sentence.kind == "heading" and (stop == len(line.tokens) or line[stop].text in "(:")
    return is_whole and line.is_first_word(first)


def _is_defined(line: Line, first: int, stop: int) -> bool:
    """Whether the tokens are a whole bold stretch, or what a sentence goes on to define or gloss."""
    after = line[stop]
    is_glossed = after.text == "(" and (line[stop + 1].is_latin or line[stop + 1].lower in ("англ", "далее"))
    if (is_glossed or (after.text in DASHES and line[stop + 1].lower == "это")) and line.is_first_word(first):
        return True
    if after.text == "(" and line[stop + 2].text == ")" and stop - first > 1:
        return "".join(token.lower[0] for token in line.tokens[first:stop]).upper() == line[stop + 1].text
    if not line.sentence.marks:
        return False
    start, end = line[first].start, line[stop - 1].end
    return any(
        mark.kind == "strong" and mark.start == start and (mark.end == end or (mark.end > end and is_glossed))
        for mark in line.sentence.marks
    ) and (stop - first > 1 or after.text != ":")


def _coined_names(line: Line, lower_case: set[str]) -> Iterator[Entity]:
    """Abbreviations, quoted titles, and capitalised words that no dictionary has."""
    owners, stop = line.owners(), 0
    for index, token in enumerate(line.tokens):
        if owners[index] or index < stop or not token.is_capitalised:
            continue
        if line[index - 1].text in OPENING_QUOTES and index > 1 and line[index - 2].text != ":":
            close = line.find(CLOSING_QUOTES, index + 1, index + 6)
            if close and not any(owners[index:close]) and line[close - 1].is_word:
                yield Entity(index, stop := close, "concept", line.text(index, close), specificity=0.5)
                continue
        if _is_abbreviation(line, index):
            yield Entity(index, index + 1, "concept", token.text, specificity=0.6)
        elif token.pos == "PROPN" and token.is_russian and not line.opens_clause(index) and len(token.text) > 3:
            if is_common_word(token.lower) or token.lower in lower_case:
                continue
            yield Entity(index, index + 1, "concept", with_case_of(token.text, token.lemma), tentative=True)


def genus(line: Line, index: int, case: str) -> tuple[str, Entity] | None:
    """The class that a definition names from `index` on, and how the defined term relates to it."""
    if line[index].lemma == "один" and line[index + 1].lower == "из":
        index, case = index + 2, "gent"
    group, *later = [group for group in _groups(line) if group.head >= index] or [_Group(index, index, None)]
    is_first = all(token.pos in ("ADJ", "DET") for token in line.tokens[index : group.first])
    if not group.noun or not is_first or not line[group.head].can_be(case):
        return None
    relation = "part_of" if group.noun.lemma == "часть" else "is_a"
    if group.noun.lemma in ("вид", "тип", "разновидность", "часть") and later and later[0].first == group.head + 1:
        group = later[0]
    owners = line.owners()
    is_relative = (following := owners[group.head + 1]) and following.type != "concept"
    if not group.noun or group.noun.lemma in v.FRAMING_NOUNS | _QUANTITIES or is_relative:
        return None
    if owner := owners[group.head]:
        return (relation, owner) if owner.first >= index and owner.type == "concept" else None
    phrase = _phrase(line, group, group.first, group.head + 1)
    if not phrase or any(owners[phrase.first : phrase.stop]):
        return None
    return relation, Entity(phrase.first, phrase.stop, "concept", phrase.name, specificity=_specificity(phrase.key) / 2)
