"""The years and quarters that a question asks about, and those that a document covers."""

import re
from typing import NamedTuple

from explorer.lang import LANGUAGES
from explorer.lang.quantities import Date
from explorer.lang.search_words import search_words
from explorer.model.evidence import Document

_WORDS = search_words()
_YEAR = re.compile(
    rf"(?:\b{_WORDS.before_year} ?|(?<![\d$])(?<!\d[.,]))(?P<long>(?:19|20)\d\d)(?![\d%]|[.,]\d)"
    rf"|\b{_WORDS.before_year}(?P<short>\d\d)(?!\d)",
    re.IGNORECASE,
)
_QUARTERS = {int(number): re.compile(pattern, re.IGNORECASE) for number, pattern in _WORDS.quarters.items()}
_LATEST, _OVER_TIME = (re.compile(pattern, re.IGNORECASE) for pattern in (_WORDS.latest, _WORDS.over_time))
_WHOLE_DATE = re.compile(r"(?<!\d)(?:\d{4}[-_.]\d\d[-_.]\d\d|\d\d?[-_.]\d\d?[-_.]\d{4})(?!\d)")
_QUARTER_REACH = 16
_BY_YEARS_LATER = {1: 0.3, -1: 0.1}


class Period(NamedTuple):
    """0 stands for a part that is not told."""

    year: int = 0
    quarter: int = 0


class Asked(NamedTuple):
    """`spans` are the places in the question that name the periods. `days` are whole dates."""

    periods: tuple[Period, ...]
    days: frozenset[str]
    latest: bool
    over_time: bool
    spans: tuple[tuple[int, int], ...]


def asked_periods(question: str) -> Asked:
    periods, spans = _periods(question)
    days = _days(question) if periods else []
    latest = _LATEST.search(question)
    spans += [(day.start, day.end) for day in days] + ([latest.span()] if latest else [])
    over_time = bool(_OVER_TIME.search(question))
    return Asked(tuple(periods), frozenset(day.iso for day in days), bool(latest), over_time, tuple(spans))


def named_period(document: Document) -> Period:
    """From the name of its file, of its folders, or its title. A whole date there is the day it was made."""
    for name in (*reversed(document.path.split("/")), document.title if document.kind else ""):
        name = _WHOLE_DATE.sub(" ", name).replace("_", " ")
        found = _periods(name)[0] if _YEAR.search(name) else []
        if found and not _days(name):
            return found[0]
    return Period()


def fit(asked: Period, named: Period, document: Document) -> float:
    """From -1 to 1. A report also looks back a year, or is dated a year late, and forecasts the next."""
    is_report, date = document.kind == "report", document.date or ""
    year = named.year or int(date[:4] or 0)
    if not year:
        return 0
    if asked.year in (0, year):
        worth = (0.6 if named.year else 0.5) if asked.year else 0
    else:
        worth = _BY_YEARS_LATER.get(year - asked.year, -0.3) if is_report or named.year else -0.3
    if asked.quarter and named.quarter:
        return worth + (0.4 if asked.quarter == named.quarter else -0.3)
    if asked.quarter and is_report and not named.year and len(date) > len("2021"):
        return worth + (0.3 if (int(date[5:7]) + 2) // 3 == asked.quarter else 0)
    return worth - {0: 0, 4: 0.06}.get(named.quarter, 0.15)


def _periods(text: str) -> tuple[list[Period], list[tuple[int, int]]]:
    years = [(int(found["long"] or f"20{found['short']}"), found.span()) for found in _YEAR.finditer(text)]
    quarters = [(number, found.span()) for number, pattern in _QUARTERS.items() for found in pattern.finditer(text)]

    def gap(first: tuple[int, int], second: tuple[int, int]) -> int:
        return max(first[0] - second[1], second[0] - first[1])

    periods, alone = [], dict.fromkeys(years)
    for number, span in sorted(quarters, key=lambda quarter: quarter[1]):
        year = min(years, key=lambda year: gap(year[1], span), default=None)
        periods.append(Period(year[0] if year else 0, number))
        if year and gap(year[1], span) <= _QUARTER_REACH:
            alone.pop(year, None)
    periods += (Period(year) for year, _ in alone if not any(period.year == year for period in periods))
    return list(dict.fromkeys(periods)), [span for _, span in (*years, *quarters)]


def _days(text: str) -> list[Date]:
    dates = (date for language in LANGUAGES for date in language.quantities.find_dates(text))
    return [date for date in dates if len(date.iso) == len("2021-05-04")]
