"""The dictionary form of a phrase: its head and the adjectives before it change, and the rest stays."""

import re
from functools import lru_cache

from explorer.lang.ru.declension import familiarity, guesses
from explorer.lang.ru.morphology import ADJECTIVES, PERSONAL, Reading, readings, with_case_of
from explorer.lang.ru.tokens import OPENING_QUOTES, Line, Token
from explorer.lang.ru.vocabulary import ORGANIZATION_KINDS, WORK_KINDS
from explorer.lang.word_lists import listed

_ADJECTIVE_ENDINGS = tuple(listed("й ая яя ья ое ее ье ые ие го му ым им ом ем ю х ми"))
_INFLECTED_ABBREVIATION = re.compile(r"([А-ЯЁ]{2,})(?:а|у|е|ом)")


def _agree(adjective: Reading, noun: Reading) -> bool:
    same_gender = noun.number == "plur" or adjective.gender == noun.gender or "ms-f" in noun.marks
    return adjective.case == noun.case and adjective.number == noun.number and same_gender


def agreeing(token: Token, noun: Reading) -> Reading | None:
    if not token.lower.endswith(_ADJECTIVE_ENDINGS):
        return None
    return next((r for r in readings(token.lower) if r.pos in ADJECTIVES and _agree(r, noun)), None)


@lru_cache(maxsize=50_000)
def to_nominative(reading: Reading, number: str, gender: str = "") -> str | None:
    if reading.pos == "ADJF" and "Supr" in reading.marks:
        # The dictionary files «высший» and «высочайший» under one word, and inflects both to the same one of them.
        ending = "ие" if number == "plur" else {"femn": "ая", "neut": "ее"}.get(gender, "ий")
        return f"{reading.source.word.rpartition('ш')[0]}ш{ending}"
    is_lemma = reading.pos == "NOUN" or (reading.pos == "ADJF" and gender == "masc")
    if is_lemma and number == "sing" and not reading.marks & {"Pltm", *PERSONAL}:
        return reading.lemma
    if reading.pos == "ADJF" and not reading.source:
        return reading.lemma[:-2] + ("ие" if number == "plur" else {"femn": "ая", "neut": "ое"}.get(gender, "ий"))
    return reading.inflected("nomn", number, gender if number == "sing" else "")


def proper_name(line: Line, first: int, stop: int, type: str) -> str:
    """The name of an organisation or a place. It keeps its number: «Нидерланды», «Соединённые Штаты»."""
    if line[first - 1].text in OPENING_QUOTES and _follows_its_kind(line, first - 1):
        return line.text(first, stop)
    head = first
    while head + 1 < stop and _is_modifier(line, head):
        head += 1
    token = line[head]
    if match := _INFLECTED_ABBREVIATION.fullmatch(token.text):
        return line.respelled(first, stop, {head: match[1]})
    if not token.is_russian or (token.text.isupper() and len(token.text) < 7):
        return line.text(first, stop)
    modifiers = [index for index in range(first, head) if line[index].is_russian and line[index].lower != "и"]
    candidates = [r for r in readings(token.lower) if r.pos in ("NOUN", "ADJF") and (r.known or modifiers)]
    if not candidates or (type == "location" and all(r.marks & PERSONAL for r in candidates)):
        # In a foreign name of several words it is the last that declines.
        last = stop - 1 if type == "location" and line[stop - 1].is_russian and not candidates else head
        return line.respelled(first, stop, {last: _unknown(line[last])})

    def fit(reading: Reading) -> float:
        score = 3.0 * sum(bool(agreeing(line[index], reading)) for index in modifiers) + reading.score
        score += 1.5 * bool(reading.marks & {"Geox", "Orgn"}) - 2 * bool(reading.marks & PERSONAL)
        return score + (reading.case == token.grammar.case) + 0.7 * (reading.number == "sing")

    noun = max(candidates, key=fit)
    changed = {head: to_nominative(noun, noun.number, noun.gender if noun.pos == "ADJF" else "")}
    for index in modifiers:
        if adjective := agreeing(line[index], noun):
            changed[index] = to_nominative(adjective, noun.number, noun.gender)
    return line.respelled(first, stop, {i: with_case_of(line[i].text, word) for i, word in changed.items() if word})


def _follows_its_kind(line: Line, quote: int) -> bool:
    """After «компании» or «завода» a quoted name is already in the nominative."""
    return line[quote - 1].is_russian and line[quote - 1].lemma in ORGANIZATION_KINDS | WORK_KINDS


def _is_modifier(line: Line, index: int) -> bool:
    token, following = line[index], line[index + 1]
    if token.text[0].isdigit() or token.lower in ("и", ","):
        return True
    if not token.is_russian or not following.is_word or (token.text.isupper() and not following.text.isupper()):
        return False
    return any(r.pos in ADJECTIVES and (r.score > 0.03 or token.pos == "ADJ") for r in readings(token.lower))


def _unknown(token: Token) -> str:
    """Places and firms, unlike people, have an accusative that looks like the nominative."""
    options = [(familiarity(token.lower) + 1.5 * (token.grammar.case in ("nomn", "accs", "")), token.lower)]
    for guess in guesses(token.lower):
        if guess.nominative != token.lower:
            options.append((guess.score + 1.2 * (guess.case == token.grammar.case), guess.nominative))
    for reading in readings(token.lower):
        if "Geox" in reading.marks and (word := to_nominative(reading, reading.number)):
            options.append((familiarity(word) + 1.3 * (reading.case == token.grammar.case), word))
    return with_case_of(token.text, max(options)[1])
