"""The dictionary: readings of a word, its inflection, and how common it is in the news."""

import re
from collections.abc import Container
from functools import cache, lru_cache
from typing import Any, NamedTuple

from rapidfuzz.distance import Prefix

from explorer.lang.ru.models import embedding

CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")
PROPER = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"})
PERSONAL = frozenset({"Name", "Surn", "Patr"})
ADJECTIVES = frozenset({"ADJF", "PRTF"})
VERBS = frozenset({"VERB", "INFN", "PRTF", "PRTS", "GRND"})
_SAME_CASE = {"gen2": "gent", "loc2": "loct", "acc2": "accs", "voct": "nomn"}
_RELATIVE_ADJECTIVE = re.compile("(?<=.[сц]к)(?:ий|ого|ому|им|ом|ая|ой|ую|ое|ие|их|ими)$")
_PARTS_OF_SPEECH: dict[str, Container[str]] = {
    "NOUN": {"NOUN"},
    "PROPN": {"NOUN"},
    "ADJ": {"ADJF", "ADJS", "PRTF"},
    "DET": {"ADJF"},
    "VERB": VERBS,
    "AUX": {"VERB", "INFN"},
    "ADV": {"ADVB", "COMP"},
    "ADP": {"PREP"},
    "PRON": {"NPRO"},
    "CCONJ": {"CONJ"},
    "SCONJ": {"CONJ"},
    "PART": {"PRCL"},
    "NUM": {"NUMR"},
}


class Grammar(NamedTuple):
    """What the tagger makes of a word in its sentence; cases, numbers and genders have the dictionary's names."""

    pos: str
    case: str = ""
    number: str = ""
    gender: str = ""


class Reading(NamedTuple):
    """One way the dictionary reads a word. For a word that it does not know, a guess from the ending."""

    lemma: str
    pos: str
    case: str
    number: str
    gender: str
    marks: frozenset[str]
    known: bool
    score: float
    source: Any

    def inflected(self, *marks: str) -> str | None:
        form = self.source.inflect({mark for mark in marks if mark}) if self.source else None
        return str(form.word) if form else None


@cache
def grammar(tag: str) -> Grammar:
    pos, *features = tag.split("|")
    values = dict(feature.split("=") for feature in features)
    cases = dict(zip(("Nom", "Gen", "Dat", "Acc", "Ins", "Loc"), CASES, strict=True))
    gender = {"Masc": "masc", "Fem": "femn", "Neut": "neut"}.get(values.get("Gender", ""), "")
    return Grammar(pos, cases.get(values.get("Case", ""), ""), values.get("Number", "").lower(), gender)


@cache
def _analyser() -> Any:
    import natasha  # noqa: F401  (importing it mends pymorphy2 for Python 3.11 and later)
    import pymorphy2
    import pymorphy2_dicts_ru

    return pymorphy2.MorphAnalyzer(path=pymorphy2_dicts_ru.get_path())


@cache
def _features(tag: Any) -> tuple[str, str, str, str, frozenset[str]]:
    case = str(tag.case or "")
    marks = frozenset(map(str, tag.grammemes))
    return str(tag.POS or ""), _SAME_CASE.get(case, case), str(tag.number or ""), str(tag.gender or ""), marks


@lru_cache(maxsize=60_000)
def readings(word: str) -> tuple[Reading, ...]:
    """Of a word in lower case, the likeliest first. There is always one."""
    if len(word) > 40 or not re.search("[а-яё]$", word):
        return (Reading(word, "", "", "", "", frozenset(), False, 1.0, None),)
    found = tuple(
        Reading(parse.normal_form.replace("ё", "е"), *_features(parse.tag), _is_known(parse), parse.score, parse)
        for parse in _analyser().parse(word)
    )
    # The dictionary has «Никитинский» as a surname or a village, or not at all; it is an adjective as well.
    if (ending := _RELATIVE_ADJECTIVE.search(word)) and not any(reading.pos == "ADJF" for reading in found):
        lemma = word[: ending.start()] + "ий"
        found += tuple(
            r._replace(lemma=lemma, known=False, source=None)
            for r in readings("городск" + ending[0].replace("ий", "ой"))
            if r.pos == "ADJF"
        )
    return found


def _is_known(parse: Any) -> bool:
    return len(parse.methods_stack) == 1 and type(parse.methods_stack[0][0]).__name__ == "DictionaryAnalyzer"


@lru_cache(maxsize=100_000)
def best_reading(word: str, tagged: Grammar, capitalised: bool = False) -> Reading:
    def fit(reading: Reading) -> float:
        agrees = 3 * (reading.pos in _PARTS_OF_SPEECH.get(tagged.pos, ())) + 1.2 * (reading.case == tagged.case)
        agrees += 0.6 * (reading.number == tagged.number) + 0.3 * (reading.gender == tagged.gender)
        is_proper = bool(reading.marks & PROPER)
        return agrees + 1.5 * reading.score + (is_proper if capitalised else -4 * is_proper)

    return max(readings(word), key=fit)


def is_common_word(word: str) -> bool:
    """Whether the dictionary has it, and never as a name."""
    found = readings(word)
    return found[0].known and not any(reading.marks & PROPER for reading in found)


def has_mark(word: str, marks: frozenset[str] | set[str]) -> bool:
    return any(reading.known and reading.marks & marks for reading in readings(word))


def frequency(word: str) -> int:
    """Uses of this very form in a billion words of news; 0 below about fifty."""
    vocabulary = embedding().vocab
    index = vocabulary.word_ids.get(word.replace("ё", "е"))
    return 0 if index is None else int(vocabulary.counts[index])


@lru_cache(maxsize=100_000)
def with_case_of(written: str, word: str) -> str:
    """`word` in the letter case of `written`, which is another form of it, and with its choice of е or ё."""
    pieces = written.split("-")
    if len(pieces) > 1 and len(pieces) == word.count("-") + 1:
        return "-".join(map(with_case_of, pieces, word.split("-")))
    same = Prefix.similarity(written.lower().replace("ё", "е"), word.replace("ё", "е"))
    if not same:
        return word.capitalize() if written[:1].isupper() else word
    return written[:same] + (word[same:].upper() if written.isupper() and len(written) > 1 else word[same:])
