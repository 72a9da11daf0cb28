"""Nominatives of names that no dictionary has, worked out from their endings."""

import re
from functools import lru_cache
from math import log10
from typing import NamedTuple

from explorer.lang.ru.morphology import CASES, frequency

_OBLIQUE = "gent datv ablt loct"
_CONSONANT = "[бвгджзклмнпрстфхцчшщ]"
_POSSESSIVE = "(?:ов|ев|ёв|ин|ын)"
# What comes before the ending, the ending, the nominative's ending, the genders, the cases, how usual the pattern is.
_RULES: tuple[tuple[str, str, str, str, str, float], ...] = (
    (f"{_CONSONANT}|[йь]", "", "", "masc", "nomn", 0.5),
    (f"{_CONSONANT}|[йь]", "", "", "femn", " ".join(CASES), 0.0),
    ("[оеёиюыэ]|[уи]а|[аеиоу]у|ых|их", "", "", "masc femn", " ".join(CASES), 0.0),
    (f"{_CONSONANT}у", "", "", "masc femn", " ".join(CASES), -1.2),
    (_CONSONANT, "а", "", "masc", "gent accs", 0.3),
    (_CONSONANT, "у", "", "masc", "datv", 0.3),
    (_CONSONANT, "[ое]м", "", "masc", "ablt", 0.8),
    (_CONSONANT, "е", "", "masc", "loct", 0.2),
    (_POSSESSIVE, "ым", "", "masc", "ablt", 2.0),
    *(
        rule
        for before, soft in (("[аеиоуэ]", "й"), ("[лрнд]", "ь"))
        for rule in (
            (before, "я", soft, "masc", "gent accs", 0.0),
            (before, "ю", soft, "masc", "datv", 0.0),
            (before, "ем", soft, "masc", "ablt", 0.5),
            (before, "[еи]", soft, "masc", "loct", -0.5),
        )
    ),
    ("ск|цк", "ого", "ий", "masc", "gent accs", 2.0),
    ("ск|цк", "ому", "ий", "masc", "datv", 2.0),
    ("ск|цк", "им", "ий", "masc", "ablt", 2.0),
    ("ск|цк", "ом", "ий", "masc", "loct", 2.0),
    ("ск|цк|н", "ой", "ая", "femn", _OBLIQUE, 0.6),
    ("ск|цк|н", "ую", "ая", "femn", "accs", 1.0),
    *(
        rule
        for ending in ("ый", "ой")
        for rule in (
            (_CONSONANT, "ого", ending, "masc", "gent accs", 0.5),
            (_CONSONANT, "ому", ending, "masc", "datv", 0.5),
            (_CONSONANT, "ым", ending, "masc", "ablt", 0.0),
        )
    ),
    (_POSSESSIVE, "а", "а", "femn", "nomn", 0.5),
    (_POSSESSIVE, "ой", "а", "femn", _OBLIQUE, 1.5),
    (f"(?<!ов|ев|ёв)(?<={_CONSONANT})", "а", "а", "masc", "nomn", 0.0),
    (".", "а", "а", "femn", "nomn", 0.2),
    (".", "я", "я", "masc femn", "nomn", 0.2),
    (_CONSONANT, "ы", "а", "masc femn", "gent", 0.5),
    ("[гкхжчшщ]", "и", "а", "masc femn", "gent", -0.2),
    (_CONSONANT, "е", "а", "masc femn", "datv loct", -0.2),
    (_CONSONANT, "у", "а", "masc femn", "accs", 0.0),
    (_CONSONANT, "[ое]й", "а", "masc femn", "ablt", 0.3),
    ("[иье]", "и", "я", "masc femn", "gent datv loct", 0.5),
    ("[лрнст]", "и", "я", "femn", "gent", -0.7),
    ("[ьелрнст]", "е", "я", "masc femn", "datv loct", -0.5),
    ("[иьелрнст]", "ю", "я", "masc femn", "accs", 0.0),
    ("[иьелрнст]", "ей", "я", "masc femn", "ablt", 0.0),
)
_COMPILED = [(re.compile(f"(?:{rule[0]})({rule[1]})$"), *rule[2:]) for rule in _RULES]


class Guess(NamedTuple):
    nominative: str
    gender: str
    case: str
    score: float


@lru_cache(maxsize=30_000)
def guesses(word: str) -> tuple[Guess, ...]:
    """Every way to read a lower-case name. A nominative that the news has seen scores higher."""
    found = []
    for pattern, ending, genders, cases, usual in _COMPILED:
        if (match := pattern.search(word)) and (match.start(1) > 1 or not match[1]):
            nominative = word[: match.start(1)] + ending
            score = usual + familiarity(nominative)
            found += [Guess(nominative, g, c, score) for g in genders.split() for c in cases.split()]
    return tuple(found)


def familiarity(nominative: str) -> float:
    count = frequency(nominative)
    return 0.7 * log10(count) if count else 0.0
