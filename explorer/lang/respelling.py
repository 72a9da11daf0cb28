"""One token for all the ways to write a number, a date, a word with an umlaut or an abbreviation.

The index holds these beside a passage's own tokens, and a question is searched for with its own.
"""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from explorer.lang import ANY, LANGUAGES
from explorer.lang.tokens import tokens
from explorer.text import HAN, fold

ABBREVIATION_MARK = "#"
"""Ends the token of "IT" or "WHO", to tell it from that of "it" or "who"."""

_SPACE = " \u00a0\u202f\u2009"
_DASH = r"\-‐‑–"
# The patterns that read whole texts open with one class of characters, which is searched for far faster.
_DIGIT_GROUPS = re.compile(rf"[+\d]\d*(?:[{_SPACE}().,'’{_DASH}]{{1,3}}\d+)*")
_THOUSANDS = re.compile(rf"(?<![\d.,])[1-9]\d{{0,2}}([{_SPACE},.'’])\d{{3}}(?:\1\d{{3}})*(?!\d)")
_BETWEEN_GROUPS = rf"(?:[{_SPACE}]?[(){_DASH}][{_SPACE}{_DASH}]?|[{_SPACE}.])"
# A phone may have another number beside it, so it is also read up to its last dash, and as groups with no space.
_PHONES = (
    re.compile(rf"\+?\d+(?:{_BETWEEN_GROUPS}\d+)*"),
    re.compile(rf"\+?(?<!\d)(?:\d+{_BETWEEN_GROUPS}){{0,3}}?\d+(?:[{_DASH}]\d+)+(?![()\d])"),
    re.compile(rf"(?<!\d)\d+(?:[.{_DASH}]\d+)+"),
)
_NOT_DIGITS = re.compile(r"\D+")
_LOCAL, _NATIONAL, _INTERNATIONAL, _LONGEST_NUMBER = 7, 10, 13, 34
_SHORTEST_GROUPED = 5
_LABEL = rf"[^\W\d_{HAN}]"
_LABELLED = re.compile(rf"({_LABEL}{{1,8}})(\d{{5,}})")
_IN_FIGURES = re.compile(r"(\d(?<![\d.]\d)\d?)([./-])(\d\d?)\2((?:19|20)?\d\d)(?!\.?\d)")
_ISO = re.compile(r"(?<![\d.-])(\d{4})-(\d\d)-(\d\d)(?![\d-])")
_YEAR = re.compile(r"[12〇](?:(?<=1)[5-9]\d\d|(?<=2)0\d\d|(?<=〇))")
_DAY = re.compile(r"(?<!\d)\d\d?(?!\d)|(?i:day of|th of|first|second|third)|〇")
_BEFORE_YEAR, _AFTER_YEAR = 40, 14
_LETTERS = [(re.compile(f"[{language.script.letters}]"), language) for language in LANGUAGES]
_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_UMLAUT = re.compile("[äöüøåÄÖÜØÅ]")
_WORD = re.compile(rf"{_LABEL}+")
_CAPITALS = re.compile(r"[A-ZА-Я](?<!\w\w)[A-ZА-Я]{1,3}\b")
_FUNCTION_WORDS = frozenset(map(fold, ANY.questions.function_words))
_NEIGHBOURHOOD = 20
_LONGEST_WRITTEN = 70


class Respelling(NamedTuple):
    start: int
    end: int
    token: str


def respellings(text: str) -> list[Respelling]:
    """A date's token is its digits, year first: 20240305."""
    return [*_numbers(text), *_dates(text), *_umlauts(text), *_abbreviations(text)]


def places_of(digits: str, text: str) -> set[tuple[int, int]]:
    """Where a long text has a number or a date with this token. Only what lies around its last digits is read."""
    hint = rf"{digits[-3]}\D{{0,3}}{digits[-2]}\D{{0,3}}{digits[-1]}(?!\d)"
    if len(digits) == 8 and _day_token(int(digits[:4]), int(digits[4:6]), int(digits[6:])):
        hint += rf"|{digits[:4]}|[./-]{digits[2:4]}(?!\d)|〇"
    places = set()
    for found in re.finditer(hint, text):
        start = max(0, found.start() - _LONGEST_WRITTEN)
        around = text[start : found.end() + _LONGEST_WRITTEN]
        for first, last, token in (*_numbers(around), *_dates(around)):
            if token == digits and start + first <= found.start() < start + last:
                places.add((start + first, start + last))
    return places


def _numbers(text: str) -> Iterator[Respelling]:
    for run in _DIGIT_GROUPS.finditer(text):
        start, end = run.span()
        if end - start < _SHORTEST_GROUPED or _is_iso_date(run[0]):
            continue
        for number in _THOUSANDS.finditer(text, start, end):
            yield Respelling(*number.span(), _NOT_DIGITS.sub("", number[0]))
        if end - start >= _LOCAL:
            for span in dict.fromkeys(found.span() for way in _PHONES for found in way.finditer(text, start, end)):
                yield from _phones(text, *span)
        if text[start - 1 : start].isalpha() and (glued := _LABELLED.search(text, max(0, start - 8), end)):
            yield from (Respelling(*glued.span(part), token) for part in (1, 2) for token in tokens(glued[part]))


@lru_cache(maxsize=5_000)
def _is_iso_date(text: str) -> bool:
    return bool((found := _ISO.fullmatch(text)) and _day_token(*map(int, found.groups())))


def _phones(text: str, start: int, end: int) -> Iterator[Respelling]:
    """An account is grouped as a phone is. A phone is also dialled with no country's code, or with no area's."""
    written = text[start:end]
    digits = _NOT_DIGITS.sub("", written)
    if _LOCAL <= len(digits) <= _LONGEST_NUMBER:
        yield Respelling(start, end, digits)
    if _NATIONAL < len(digits) <= _INTERNATIONAL and (written[0] == "+" or len(digits) == _NATIONAL + 1):
        yield Respelling(start, end, digits[-_NATIONAL:])


def _dates(text: str) -> Iterator[Respelling]:
    for found in _IN_FIGURES.finditer(text):
        first, mark, second, year = found.groups()
        # With dots the day comes first. 03/04/2021 is read in both ways.
        for day, month in dict.fromkeys([(first, second), *[(second, first)] * (mark != ".")]):
            if token := _day_token(int(year) if len(year) == 4 else _in_full(int(year)), int(month), int(day)):
                yield Respelling(*found.span(), token)
    read = 0
    for year in _YEAR.finditer(text):
        # A ledger has one in every row, and they need no language.
        if (plain := _ISO.match(text, year.start())) and (token := _day_token(*map(int, plain.groups()))):
            yield Respelling(*plain.span(), token)
            read = plain.end()
            continue
        start = max(read, year.start() - _BEFORE_YEAR)
        around = text[start : year.end() + _AFTER_YEAR]
        if not _DAY.search(around):
            continue
        languages = [language for letter, language in _LETTERS if letter.search(around)] or LANGUAGES[:1]
        for first_at, last_at, iso in {own for each in languages for own in each.quantities.find_dates(around)}:
            if len(iso) == 10 and start + first_at <= year.start() < start + last_at:
                yield Respelling(start + first_at, start + last_at, iso.replace("-", ""))
                read = start + last_at


def _in_full(year: int) -> int:
    return year + (1900 if year > 68 else 2000)


@lru_cache(maxsize=5_000)
def _day_token(year: int, month: int, day: int) -> str:
    try:
        return date(year, month, day).strftime("%Y%m%d")
    except ValueError:
        return ""


def _umlauts(text: str) -> Iterator[Respelling]:
    if not text.isascii() and _UMLAUT.search(text):
        for word in _WORD.finditer(text):
            if _UMLAUT.search(word[0]):
                yield from (Respelling(*word.span(), token) for token in tokens(word[0].lower().translate(_DIGRAPHS)))


def _abbreviations(text: str) -> Iterator[Respelling]:
    """In a line of capitals, such a word is the common one."""
    for word in _CAPITALS.finditer(text):
        if (folded := word[0].lower()) in _FUNCTION_WORDS:
            before = _WORD.findall(text, max(0, word.start() - _NEIGHBOURHOOD), word.start())[-1:]
            after = _WORD.findall(text, word.end(), word.end() + _NEIGHBOURHOOD)[:1]
            if not (before + after and all(other.isupper() for other in before + after)):
                yield Respelling(*word.span(), folded + ABBREVIATION_MARK)
