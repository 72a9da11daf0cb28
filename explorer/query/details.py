"""The numbers, dates and names in an answer, and whether a source has them, however each is written."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from explorer.lang import LANGUAGES, language_of
from explorer.lang.detection import by_language
from explorer.lang.found import LOCATION, ORGANIZATION, PERSON, Sentence
from explorer.lang.sentences import sentences
from explorer.lang.spelling import consonants, name_words, stem
from explorer.text import fold, words

_LIST_NUMBER = re.compile(r"^[\s#*]*\d+[.)、](?!\d)", re.MULTILINE)
_FIGURE = re.compile(r"\d{1,3}(?:[ ,.'\u00a0\u202f]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*")
_YEAR_LENGTH = 4


class Detail(NamedTuple):
    """`kind` is date, scaled, figure or a name's type.

    `value` is a date in ISO form, a number as `_value` writes it, or a name in its dictionary form.
    """

    start: int
    end: int
    kind: str
    value: str
    text: str


def details_in(answer: str) -> list[Detail]:
    """In order, with no overlaps. A bare single digit is let pass: it is mostly the model's own counting."""
    answer = _LIST_NUMBER.sub(lambda number: " " * len(number[0]), answer)
    readers = [language.quantities for language in LANGUAGES]
    measured = [(found.start, found.end) for each in readers for found in each.find_sums(answer)]
    measured += [(found.start, found.end) for each in readers for found in each.find_shares(answer)]
    figures = (f for f in _figures(answer) if len(f.text) > 1 or any(a <= f.start < b for a, b in measured))
    details: list[Detail] = []
    for detail in (*_longest_first(_dates(answer)), *_longest_first(_scaled(answer)), *_names(answer), *figures):
        if all(detail.end <= other.start or other.end <= detail.start for other in details):
            details.append(detail)
    return sorted(details)


class Known:
    def __init__(self, text: str) -> None:
        self._text, self._folded = text, fold(text)

    def has(self, detail: Detail) -> bool:
        match detail.kind:
            case "date":
                return self._has_date(detail)
            case "scaled":
                return detail.value in self._scaled | self._figures or self._has_in_a_table(detail)
            case "figure":
                return detail.value in self._scaled | self._figures
        return self._has_name(detail)

    def _has_date(self, date: Detail) -> bool:
        """A text may give the year once, and then days and months alone."""
        year = date.value[:_YEAR_LENGTH]
        day = " ".join(word for word in words(date.text) if word != year)
        is_given_in_parts = year in self._folded and f" {day} " in f" {' '.join(words(self._text))} "
        return is_given_in_parts or any(known.value.startswith(date.value) for known in _dates(self._text))

    def _has_in_a_table(self, scaled: Detail) -> bool:
        """There the scale stands once, as "in millions", and the figures are bare."""
        bare = self._text
        for found in _scaled(self._text):
            bare = bare.replace(found.text, " ")
        figure, *_ = _figures(scaled.text)
        scale = fold(scaled.text[figure.end :].strip())
        return scale in fold(bare) and any(known.value == figure.value for known in _figures(bare))

    def _has_name(self, name: Detail) -> bool:
        """A name in a script that the text does not use is compared by sound. A place or a firm may be translated."""
        language = language_of(name.text)
        known = words(self._text)
        own = [word for word in known if language_of(word) is language]
        can_be_heard = all(language_of(word).script.spaced for word in (name.text, *known))
        is_foreign = sum(map(len, own)) * language.script.weight < sum(map(len, known)) / 2
        if is_foreign and not (name.kind == PERSON and can_be_heard):
            return True
        if not language.script.spaced:
            return all(word in self._folded for word in name_words(name.value, name.kind))
        stems = {stem(word) for word in own}
        sounds = {
            consonants(form) for word in known if language_of(word) is not language for form in (word, stem(word))
        }
        return all(
            stem(word) in stems
            or consonants(word) in sounds
            or not stems.isdisjoint(map(stem, language.name_forms(word)))
            for word in name_words(name.value, name.kind)
            if len(word) > 1
        )

    @cached_property
    def _scaled(self) -> set[str]:
        return {found.value for found in _scaled(self._text)}

    @cached_property
    def _figures(self) -> set[str]:
        in_words = {
            _value(f"{numbers.value(found[0]):f}")
            for numbers in (language.quantities.NUMBERS for language in LANGUAGES)
            for found in re.finditer(numbers.pattern, self._text)
            if not found[0][0].isdigit()
        }
        parts = {_value(digits) for digits in re.findall(r"\d+", self._folded)}
        return {figure.value for figure in _figures(self._folded)} | parts | in_words


def _longest_first(details: Iterator[Detail]) -> list[Detail]:
    return sorted(details, key=lambda detail: detail.start - detail.end)


def _dates(text: str) -> Iterator[Detail]:
    """A year alone counts as a figure."""
    for language in LANGUAGES:
        for start, end, iso in language.quantities.find_dates(text):
            if len(iso) > _YEAR_LENGTH:
                yield Detail(start, end, "date", iso, text[start:end])


def _scaled(text: str) -> Iterator[Detail]:
    for numbers in (language.quantities.NUMBERS for language in LANGUAGES):
        for found in numbers.scaled(text):
            yield Detail(*found.span(), "scaled", _value(f"{numbers.value(found[0]):f}"), found[0])


def _figures(text: str) -> Iterator[Detail]:
    return (Detail(*found.span(), "figure", _value(fold(found[0])), found[0]) for found in _FIGURE.finditer(text))


def _names(text: str) -> Iterator[Detail]:
    spans = (span for line in re.finditer(".+", text) for span in sentences(text, *line.span()))
    for language, own in by_language([Sentence(text[start:end], start) for start, end in spans]):
        for name in language.find(own).spans:
            if name.type in (PERSON, ORGANIZATION, LOCATION):
                yield Detail(name.start, name.end, name.type, name.name, text[name.start : name.end])


def _value(figure: str) -> str:
    """The same for 1,200.50 and 1 200,5."""
    whole, _, fraction = re.sub(r"(?<=\d)(?<!^0)\D(?=\d{3}(?!\d))", "", figure).replace(",", ".").partition(".")
    return f"{whole.lstrip('0')}.{fraction.rstrip('0')}"
