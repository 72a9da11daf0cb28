"""A document's own date. A date that it merely speaks of is never taken for it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath

from explorer.ingest.card.page import Page
from explorer.lang import sieve
from explorer.lang.card_rules import AGREEMENTS, DATE_MARK, CardRules, Side
from explorer.lang.quantities import Date
from explorer.model.card import CardValue

_COVER, _CLOSING, _AROUND_PARTIES = 3_000, 1_500, 600
_LONGEST_DATELINE, _MOST_DATELINES, _CLOSING_LINES = 130, 2, 6
_AFTER_DATELINE = re.compile(r"[\s.,|)）]*(?:$|[^\W\d]{1,4}\.? ?[^\W\da-z][\w-]+$|.{0,6}[№#]|\d\d?:\d\d)")
_COMPACT = re.compile(r"(?<!\d)((?:19|20)\d\d)[_ ]?(0[1-9]|1[0-2])[_ ]?([0-3]\d)(?!\d)")
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)_(\d\d?)_(\d{4})(?!\d)")


class _Dates:
    """The dates in a part of the text, and that part with each overwritten by a mark."""

    def __init__(self, page: Page, rules: CardRules, start: int, end: int) -> None:
        self._page, self._start = page, max(0, start)
        text = page.text[self._start : end]
        self.at = {date.start: date for date in rules.find_dates(text) if len(date.iso) > len("2021")}
        marked = list(text)
        for date in self.at.values():
            marked[date.start : date.end] = DATE_MARK * (date.end - date.start)
        self.marked = "".join(marked)

    def value(self, date: Date) -> CardValue:
        return self._page.value("date", date.iso, self._start + date.start, self._start + date.end)

    def matching(self, patterns: Iterable[str], but: str = "(?!)") -> Iterator[CardValue]:
        """`but` matches what stands before the date of another document."""
        for pattern in patterns if self.at else ():
            for found in sieve.finditer(re.compile(pattern, re.IGNORECASE), self.marked):
                before = self.marked[max(0, found.start() - 120) : found.start()]
                if found.start("date") in self.at and not re.search(but, before, re.IGNORECASE):
                    yield self.value(self.at[found.start("date")])


def date_in_text(
    page: Page, rules: CardRules, kind: str, title: CardValue | None, sides: Sequence[Side]
) -> CardValue | None:
    return next(_candidates(page, rules, kind, title, sides), None)


def _candidates(
    page: Page, rules: CardRules, kind: str, title: CardValue | None, sides: Sequence[Side]
) -> Iterator[CardValue]:
    signed = re.search(rules.signatures, page.text, re.IGNORECASE) if kind in AGREEMENTS else None
    cover = _Dates(page, rules, 0, min(_COVER, signed.start()) if signed else _COVER)
    cited = rf"(?:{rules.cites})[^.\n{DATE_MARK}]{{0,40}}$" if kind in AGREEMENTS and kind != "contract" else "(?!)"
    if kind in AGREEMENTS:
        start, end = (sides[0].start, sides[-1].reach) if sides else (0, _COVER // 2)
        yield from _Dates(page, rules, start - _AROUND_PARTIES, end).matching(rules.preamble_dates, cited)
    labelled = list(cover.matching(rules.labelled_dates))
    if kind == "law":  # Its text is that of the last revision.
        labelled.sort(key=lambda date: date.value, reverse=True)
    # A log or a diary has many such lines, and no one date.
    if kind or len({value.value for value in labelled}) <= _MOST_DATELINES:
        yield from labelled
    datelines = list(_datelines(page, rules, cover, kind, title))
    if kind or len({value.value for value in datelines}) < _MOST_DATELINES:
        yield from datelines
    if not kind:
        return
    start = signed.start() if signed else len(page.text) - _CLOSING
    closing = _Dates(page, rules, start, start + _CLOSING)
    if kind != "report":
        # A paper is made when the last side signs it.
        yield from sorted(closing.matching(rules.labelled_dates), key=lambda date: date.value, reverse=True)
    if kind in ("report", "minutes"):
        yield from cover.matching(rules.cover_dates)
    last_lines = list(re.finditer(r"\S.*", closing.marked))[-_CLOSING_LINES:]
    for line in last_lines:
        if date := _dateline(closing, rules, *line.span()):
            yield closing.value(date)


def _datelines(page: Page, rules: CardRules, cover: _Dates, kind: str, title: CardValue | None) -> Iterator[CardValue]:
    """Lines near the top with a date and little else. In a document of no known kind, only those above its prose."""
    in_table = False
    for line in page.top:
        start, end = line.start, line.start + len(line.text)
        in_table = line.block.kind == "header" or (in_table and line.block.kind == "row")
        if len(line.text) > _LONGEST_DATELINE and not kind:
            return
        if title and title.start <= start < title.end and kind != "report":
            cited = re.compile(rules.cites, re.IGNORECASE).search(page.text, start, end)
            own = (date for at, date in cover.at.items() if start <= at < (cited.start() if cited else end))
            yield from map(cover.value, own)
        elif line.block.kind == "item" or (in_table and line.block.kind == "row"):
            continue
        elif date := _dateline(cover, rules, start, end):
            yield cover.value(date)


def _dateline(dates: _Dates, rules: CardRules, start: int, end: int) -> Date | None:
    date = next((date for at, date in dates.at.items() if start <= at < end), None)
    if not date or end - start > _LONGEST_DATELINE:
        return None
    before, after = dates.marked[start : date.start].lstrip(" |"), dates.marked[date.end : end]
    return date if re.fullmatch(rules.before_dateline, before) and _AFTER_DATELINE.match(after) else None


def date_in_name(path: str, languages: Iterable[CardRules]) -> CardValue | None:
    """Only a name with one date in it dates its file. A year alone is too little: it is often the subject."""
    name = PurePosixPath(path).name
    stem = _COMPACT.sub(r"\1-\2-\3", PurePosixPath(path).stem)
    stem = _YEAR_LAST.sub(r"\1/\2/\3", stem).replace("_", " ")
    stem = re.sub(r"(?<=[^\W\d])[-.](?=\d)", " ", stem)
    for rules in languages:
        dates = {date.iso for date in rules.find_dates(stem) if len(date.iso) > len("2021")}
        if len(dates) == 1:
            return CardValue("date", dates.pop(), "file name", name)
    return None
