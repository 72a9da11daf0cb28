"""A person's name in the nominative, given name first.

«Валентина Корнилова» is a woman, or a man in the genitive. Each reading is scored by the dictionary, by the
sentence's grammar and by the other ways in which the document writes the name.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from explorer.lang.ru.declension import familiarity, guesses
from explorer.lang.ru.morphology import CASES, PERSONAL, has_mark, readings, with_case_of
from explorer.lang.ru.nominative import to_nominative
from explorer.lang.ru.tokens import DASHES, QUOTES, Entity, Line, Token
from explorer.lang.ru.vocabulary import GOVERNED_CASES, KIN, OWNERLESS_POSTS

GENDERS = ("masc", "femn")
_LONGEST_BODY = 8
_GENERATIONS = ("младш", "старш")
_DECLINED_SURNAME = re.compile("...(?:(?:ов|ев|ёв|ин|ын)(?:а|у|ым|е|ой)|[сц]к(?:ого|ому|им|ом|ой|ую))$")

_PATRONYMIC = re.compile(r"\w+(?:ич|[вч]на)")
_MANS_SURNAME = re.compile("..(?:ов|ев|ёв|ин|[сц]кий)$")

_Table = dict[tuple[str, str], tuple[float, str]]


class _Option(NamedTuple):
    score: float
    words: tuple[str, ...]
    gender: str
    case: str


def name_people(lines: Sequence[Line]) -> None:
    people = [(line, entity) for line in lines for entity in line.entities if entity.type == "person"]
    options = [_options(line, entity) for line, entity in people]
    spellings: dict[tuple[str, str], set[str]] = defaultdict(set)
    for (line, entity), own in zip(people, options, strict=True):
        written = [token.lower for token in _words(line, entity)]
        for option in own:
            for word, spelling in zip(option.words, written, strict=True):
                spellings[word, option.gender].add(spelling)

    settled: set[tuple[str, str]] = set()

    def merit(option: _Option) -> float:
        keys = [(word, option.gender) for word in option.words if len(word) > 1]
        explained = sum(min(2, len(spellings[key]) - 1) for key in keys)
        return option.score + 0.8 * explained + (5 if len(option.words) == 1 else 1) * sum(k in settled for k in keys)

    # Full names go first, since they carry more evidence, and a bare surname then follows them.
    for (line, entity), own in sorted(zip(people, options, strict=True), key=lambda pair: -len(pair[1][0].words)):
        best = max(own, key=merit)
        if len(best.words) > 1:
            settled.update((word, best.gender) for word in best.words)
        written = [_as_usual(token.text) for token in _words(line, entity)]
        entity.name = in_order(list(map(with_case_of, written, best.words)))
        entity.gender, entity.case = best.gender, best.case
    _tell_namesakes_apart([entity for _, entity in people])


def _tell_namesakes_apart(people: Sequence[Entity]) -> None:
    """Where a man and a woman share a surname such as «Шевченко», the grammar around it says which is meant."""
    bearers: dict[str, dict[str, str]] = defaultdict(dict)
    for person in people:
        if " " in person.name:
            bearers[person.name.split()[-1]][person.name] = person.gender
    for person in people:
        namesakes = bearers.get(person.name, {})
        if len(namesakes) > 1 and len(fitting := [n for n, own in namesakes.items() if own == person.gender]) == 1:
            person.name = fitting[0]


def _as_usual(word: str) -> str:
    """Forms and deeds write names in capitals."""
    return word.title() if word.isupper() and not word.isascii() else word


def _words(line: Line, entity: Entity) -> list[Token]:
    return [token for token in line.tokens[entity.first : entity.stop] if token.is_word]


def _options(line: Line, entity: Entity) -> list[_Option]:
    tokens = _words(line, entity)
    tables = [_nominatives(token.lower) if token.is_capitalised else {} for token in tokens]
    options = []
    for (gender, case), score in _context(line, entity).items():
        words = []
        for token, table in zip(tokens, tables, strict=True):
            unchanged = (-3.0 if token is tokens[-1] else _as_foreign(token.lower), token.lower)
            merit, word = max(table.get((gender, case), unchanged), unchanged) if table else (0.0, token.lower)
            tagged = 1.4 * (token.grammar.case == case) + 0.4 * (token.grammar.gender == gender)
            score += merit + tagged / len(tokens) ** 0.5
            words.append(word)
        options.append(_Option(score, tuple(words), gender, case))
    best = max(option.score for option in options)
    return [option for option in options if option.score > best - 6]


def _context(line: Line, entity: Entity) -> dict[tuple[str, str], float]:
    """How far the words around a name speak for each gender and case."""
    before, after = line[entity.first - 1], line[entity.stop]
    scores = {(g, c): 0.3 * (c == "nomn") + 0.2 * (g == "masc") for g in GENDERS for c in CASES}

    def favour(by: float, genders: Sequence[str], cases: Sequence[str]) -> None:
        for key in product(genders, cases):
            scores[key] += by

    favour(2.0, GENDERS, GOVERNED_CASES.get(before.lower, ()))
    favour(1.0 * (not entity.first), GENDERS, ["nomn"])
    favour(4.0 * (_is_listed(line, entity) or _follows_own_post(line, entity)), GENDERS, ["nomn"])
    if before.pos == "VERB" and before.grammar.number == "plur" and after.lower not in ("и", ","):
        favour(-2.0, GENDERS, ["nomn"])
    if after.pos in ("VERB", "AUX") and not after.grammar.case and after.grammar.number == "sing":
        genders = [gender for gender in GENDERS if after.grammar.gender in (gender, "")]
        favour(1.5 if before.pos == "NOUN" else 4.0, genders, ["nomn"])
    if before.pos == "NOUN" and before.is_russian and "anim" in (noun := before.reading).marks and noun.case in CASES:
        # «жена Александра Орлова» may be his wife, while «его жена Александра Орлова» can only name her.
        has_owner = line[entity.first - 2].lemma in ("его", "ее", "их", "он", "она", "свой", "мой", "наш")
        strength = 6.0 if has_owner else 0.0 if noun.lemma in KIN else 3.0 * (noun.gender == "femn")
        favour(strength, ["femn"] if noun.gender == "femn" and "ms-f" not in noun.marks else GENDERS, [noun.case])
        # «Адвокат Валентина Корнилова» is often his lawyer, but a firm's accountant or director belongs to no person.
        is_post = noun.lemma in OWNERLESS_POSTS and (noun.case, noun.number) == ("nomn", "sing")
        if is_post and after.grammar.gender != "masc" and _is_womans_name(line[entity.first].lower):
            favour(6.0, ["femn"], ["nomn"])
    return scores


def _is_listed(line: Line, entity: Entity) -> bool:
    """Nothing governs «Панкова А. В.» in a list of those present or under a signature, so she is no Панков."""
    before, words = line[entity.first - 1], _words(line, entity)
    if all(len(word.text) > 1 for word in words) or line[entity.stop].pos == "VERB":
        return False
    if before.lower in (",", "и"):
        previous = next((e for e in line.entities if e.stop == entity.first - 1 and e.type == "person"), None)
        return bool(previous and any(_MANS_SURNAME.search(word.lower) for word in _words(line, previous)))
    if before.text == ":":
        return line[entity.first - 2].lemma not in OWNERLESS_POSTS
    return not entity.first or before.text in (";", "/", "_", *DASHES)


def _follows_own_post(line: Line, entity: Entity) -> bool:
    """«Судья областного суда Е. В. Лаптева»: initials after a post and its body are those of its holder."""
    if all(len(word.text) > 1 for word in _words(line, entity)):
        return False
    for token in reversed(line.tokens[max(0, entity.first - _LONGEST_BODY) : entity.first]):
        if token.is_russian and token.lemma in OWNERLESS_POSTS:
            return (token.grammar.case, token.grammar.number) == ("nomn", "sing")
        if token.pos not in ("NOUN", "PROPN", "ADJ") and token.text not in QUOTES:
            return False
    return False


def _is_womans_name(word: str) -> bool:
    return any(r.known and {"Name", "femn", "nomn"} <= r.marks for r in readings(word))


def _as_foreign(word: str) -> float:
    """The score of a first word left as it is; a Russian given name always declines."""
    return -1.0 if len(word) > 4 and has_mark(word, {"Name"}) else familiarity(word) - 0.8


@lru_cache(maxsize=30_000)
def _nominatives(word: str) -> _Table:
    """For each gender and case, the best score and the nominative that earns it. Empty if it cannot decline."""
    if len(word) < 3 or not "а" <= word[-1] <= "ё":
        return {}
    first, _, second = word.rpartition("-")
    is_double = first and (second.startswith(_GENERATIONS) or _is_declined(first))
    if is_double and (both := _both_declined(first, second)):
        return both
    found = [(guess.gender, guess.case, guess.score, guess.nominative) for guess in guesses(word)]
    for reading in readings(word):
        if reading.known and reading.marks & PERSONAL and reading.number == "sing":
            nominative = reading.inflected("nomn", "sing", reading.gender) or word
            score = familiarity(nominative) + (1.5 if "Surn" in reading.marks else 2.5)
            genders = [reading.gender] if reading.gender in GENDERS and "ms-f" not in reading.marks else GENDERS
            found += [(gender, reading.case, score, nominative) for gender in genders]
    table: _Table = {}
    for gender, case, score, nominative in found:
        entry = (score, nominative.replace("ё", "е"))
        table[gender, case] = max(entry, table.get((gender, case), entry))
    return table


def _is_declined(word: str) -> bool:
    """Whether the first half of a double name is in an oblique case: «Жан» in «Жан-Поля» is not."""
    cases = {reading.case for reading in readings(word) if reading.known and "Name" in reading.marks}
    return bool(_DECLINED_SURNAME.search(word) or (cases and "nomn" not in cases))


def _both_declined(first: str, second: str) -> _Table:
    """«Анне-Марии», «Орлову-Денисову», «Орлову-младшему»."""
    heads, tails = _nominatives(first), _nominatives(second)
    if second.startswith(_GENERATIONS):
        adjectives = (r for r in readings(second) if r.pos == "ADJF" and r.gender in GENDERS)
        tails = {(r.gender, r.case): (2.0, to_nominative(r, "sing", r.gender) or second) for r in adjectives}
    return {key: (score, f"{heads[key][1]}-{tail}") for key, (score, tail) in tails.items() if key in heads}


def is_patronymic(word: str) -> bool:
    return bool(_PATRONYMIC.fullmatch(word)) and has_mark(word, {"Patr"})


def in_order(words: list[str]) -> str:
    """Lists and official papers put the surname first."""
    lower = [word.lower() for word in words]
    is_initial = [(len(word) == 1 and word not in "IVX") or word == "Дж" for word in words]
    if len(words) > 1 and not is_initial[0]:
        ends_in_patronymic = len(words) == 3 and is_patronymic(lower[2]) and not is_patronymic(lower[1])
        ends_in_patronymic = ends_in_patronymic and (has_mark(lower[1], {"Name"}) or not has_mark(lower[0], {"Name"}))
        starts_with_surname = lower[0].endswith(
            ("ов", "ев", "ёв", "ин", "ова", "ева", "ина", "ский", "ская", "ко", "ук")
        )
        is_reversed = len(words) < 4 and starts_with_surname and not has_mark(lower[0], {"Name"})
        is_reversed = (
            is_reversed and has_mark(lower[1], {"Name"}) and (len(words) == 3 or not has_mark(lower[1], {"Surn"}))
        )
        if all(is_initial[1:]) or is_reversed or ends_in_patronymic:
            words, is_initial = [*words[1:], words[0]], [*is_initial[1:], False]
    return " ".join(word + "." * initial for word, initial in zip(words, is_initial, strict=True))
