"""Dates, sums of money and percentages in running text. Each language gives its own words to these readers."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple, TypeVar

from explorer.lang import sieve
from explorer.lang.word_lists import by_word, listed


class Date(NamedTuple):
    """`iso` has only what the text states: "2021", "2021-05" or "2021-05-04"."""

    start: int
    end: int
    iso: str


class Sum(NamedTuple):
    start: int
    end: int
    amount: float
    currency: str


class Share(NamedTuple):
    start: int
    end: int
    percent: float


_Quantity = TypeVar("_Quantity", Date, Sum, Share)

YEAR = r"(?<![\d$€£¥₽#№])(?<!\d[.,/])(?P<year>(?:1[5-9]|20)\d\d)(?!\d|[.,]\d{1,3}(?!\d)|\s?%)"
DAY = r"(?<!\d)(?P<day>[0-3]?\d)(?!\d)"
_FIRST_DIGIT = re.compile(r"\d(?<!\d\d)")
_LETTER = r"[A-Za-z\u0400-\u04ff]"
_FULL_YEAR = r"(?P<year>(?:1[5-9]|20)\d\d)"
_NUMERIC_DATES = (
    rf"(?<![\d./-]){_FULL_YEAR}(?P<mark>[-./])(?P<month>[01]?\d)(?P=mark){DAY}",
    rf"(?<![\d./-]){DAY}\.(?P<month>[01]?\d)\.{_FULL_YEAR}(?!\d)",
    rf"(?<![\d./-]){DAY}[/-](?P<month_or_day>[0-3]?\d)[/-]{_FULL_YEAR}(?!\d)",
)
_CODES = listed("USD EUR GBP RUB CNY JPY CHF HKD AUD CAD SGD INR SEK NOK DKK PLN KZT UAH BYN AED BRL KRW")
_SIGNS = {code: code for code in _CODES} | by_word(
    USD="$ US$ U.S.$",
    EUR="€",
    GBP="£",
    RUB="₽ RUR",
    CNY="RMB",
    INR="₹",
    HKD="HK$",
    AUD="A$ AU$",
    CAD="C$ CA$",
    SGD="S$",
    NZD="NZ$",
    TWD="NT$",
    BRL="R$",
)


def any_of(words: Iterable[str]) -> str:
    """A pattern that tries the longest word first."""
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))


def _apart(found: Iterable[_Quantity]) -> list[_Quantity]:
    """In the order of the text, those that overlap none given before them."""
    kept, taken = [], set[int]()
    for quantity in found:
        if taken.isdisjoint(range(quantity.start, quantity.end)):
            kept.append(quantity)
            taken.update(range(quantity.start, quantity.end))
    return sorted(kept)


class Numbers:
    """Reads "1.2 billion", «двести тысяч» and 三千五百万. `scales` multiply what stands before them."""

    def __init__(self, digits: str, group_marks: str, words: Mapping[str, float], scales: Mapping[str, float]) -> None:
        self._values = {word: Decimal(str(value)) for word, value in {**words, **scales}.items()}
        self._scales = scales
        self._group_marks = re.compile(group_marks)
        word, scale = (f"(?i:{any_of(own)})(?!{_LETTER})" for own in (words, scales))
        self._part = re.compile(f"{digits}|(?i:{any_of(self._values)})")
        first = rf"(?<!\d)(?<!\d[.,])(?:{digits})|(?<!{_LETTER}){word}"
        scaled = rf"{scale}(?:\.(?=\s?[a-z\u0430-\u044f]))?(?:\s?(?:{digits})(?=\s?{scale}))?"
        self.pattern = rf"(?:{first})(?:[\s-]?(?:{scaled}|{word}))*"

    def scaled(self, text: str) -> list[re.Match[str]]:
        """The numbers that have digits and a scale, such as "9 billion"."""
        return [found for found in re.finditer(self.pattern, text) if found[0][0].isdigit() and found[0][-1].isalpha()]

    def value(self, text: str) -> float:
        terms: list[Decimal] = []
        for part in self._part.findall(text):
            if part[0].isdigit():
                terms.append(Decimal(self._group_marks.sub("", part).replace(",", ".")))
            elif part.lower() in self._scales:
                scale, count = self._values[part.lower()], Decimal(0)
                while terms and terms[-1] < scale:
                    count += terms.pop()
                terms.append((count or (terms.pop() if terms and terms[-1] == scale else 1)) * scale)
            else:
                terms.append(self._values[part.lower()])
        total = sum(terms)
        return int(total) if total == int(total) else float(total)


class DateReader:
    """Each pattern has the group `year`, and may have `month` and `day`. Earlier patterns win an overlap.

    `words` gives the number for a month or a day that is written out, by its beginning. 03/04/2021 can be read in
    two ways, so it gives only its year, unless the language always puts the day first.

    The patterns are tried only where a number or `opening` begins, and in a text that has a `year`. Both should start
    with one class of characters, which is searched for far faster.
    """

    def __init__(
        self,
        words: Mapping[str, int],
        patterns: Sequence[str],
        opening: str,
        *,
        year: str = r"[12]\d{3}",
        day_first: bool = False,
    ) -> None:
        self._words, self._day_first = words, day_first
        self._opening, self._year = re.compile(opening), re.compile(year)
        self._word = re.compile(any_of(words))
        self._patterns = [re.compile(pattern) for pattern in (*_NUMERIC_DATES, *patterns)]

    def __call__(self, text: str) -> list[Date]:
        if not self._year.search(text):
            return []
        matches = self._matches(text)
        return _apart(Date(*match.span(), iso) for match in matches if (iso := self._iso(match.groupdict())))

    def _matches(self, text: str) -> Iterator[re.Match[str]]:
        starts = sorted(found.start() for opening in (_FIRST_DIGIT, self._opening) for found in opening.finditer(text))
        for pattern in self._patterns:
            end = 0
            for start in starts:
                if start >= end and (match := pattern.match(text, start)):
                    end = match.end()
                    yield match

    def _iso(self, groups: Mapping[str, str | None]) -> str:
        year = int("".join(str(self._number(digit)) for digit in groups["year"] or ""))
        month, day = self._number(groups.get("month")), self._number(groups.get("day"))
        if other := self._number(groups.get("month_or_day")):
            if other > 12:
                month, day = day, other
            elif day > 12 or day == other or self._day_first:
                month = other
            else:
                day = 0
        try:
            whole = date(year, month or 1, day or 1).isoformat()
        except ValueError:
            return ""
        return whole[: 10 if day and month else 7 if month else 4]

    def _number(self, text: str | None) -> int:
        if not text or text.isdigit():
            return int(text or 0)
        word = self._word.match(text.lower())
        return self._words[word[0]] if word else 0


class SumReader:
    """`currencies` has a pattern for each ISO 4217 code, such as "dollars?". Signs and codes are known already."""

    def __init__(self, numbers: Numbers, currencies: Mapping[str, str], between: str = r"\s?") -> None:
        self._numbers = numbers
        self._currencies = [(code, re.compile(pattern, re.IGNORECASE)) for code, pattern in currencies.items()]
        sign, name = any_of(_SIGNS), "|".join(f"(?i:{pattern})" for pattern in currencies.values())
        number, after = f"(?P<number>{numbers.pattern})", rf"{between}(?P<after>{sign}|{name})(?!{_LETTER})"
        self._patterns = (
            re.compile(rf"(?<![A-Za-z])(?P<before>{sign})\s?{number}(?:{after}(?!\s?\d))?"),
            re.compile(number + after),
        )

    def __call__(self, text: str) -> list[Sum]:
        matches = (match for pattern in self._patterns for match in sieve.finditer(pattern, text))
        return _apart(Sum(*match.span(), self._numbers.value(match["number"]), self._code(match)) for match in matches)

    def _code(self, match: re.Match[str]) -> str:
        """In "$5 million Canadian dollars" the word says more than the sign, and in "A$5 dollars" less."""
        before = match.groupdict().get("before")
        written = match["after"] if match["after"] and before in (None, "$") else before or ""
        return _SIGNS.get(written) or next(code for code, name in self._currencies if name.fullmatch(written))


class ShareReader:
    """In each pattern, {number} stands for the percentage. `fractions` are patterns such as "half"."""

    def __init__(self, numbers: Numbers, patterns: Sequence[str], fractions: Mapping[str, float]) -> None:
        self._numbers = numbers
        number = f"(?P<number>{numbers.pattern})"
        self._patterns = [re.compile(own.replace("{number}", number)) for own in (r"{number}\s?[%％]", *patterns)]
        self._fractions = [(re.compile(pattern, re.IGNORECASE), percent) for pattern, percent in fractions.items()]

    def __call__(self, text: str) -> list[Share]:
        matches = (match for pattern in self._patterns for match in sieve.finditer(pattern, text))
        found = [Share(*match.span(), self._numbers.value(match["number"])) for match in matches]
        for name, percent in self._fractions:
            found += [Share(*match.span(), percent) for match in sieve.finditer(name, text)]
        return _apart(share for share in found if 0 < share.percent <= 100)
