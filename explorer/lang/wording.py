"""A language's words for when, how much and whether at all, and a sentence as the shared rules see it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from explorer.lang.found import Sentence, Span
from explorer.lang.quantities import Date, Share, Sum

Pattern: TypeAlias = re.Pattern[str]
Place: TypeAlias = tuple[int, int]
Role: TypeAlias = Literal["since", "until", "left", "point", "date", "price", "new share", "figure", "other"]

NAME = "§"
"""Stands for each letter of a name in the text that the patterns read."""

_LEAD_REACH = 90
_RANGE_DASH = re.compile(r"\s*[-–—~～]\s*")


def words(pattern: str) -> Pattern:
    return re.compile(rf"\b(?:{pattern})(?!\w)", re.IGNORECASE)


def lead(pattern: str, *, spaced: bool = True) -> Pattern:
    """Words that stand directly before a quantity."""
    return re.compile(rf"\b(?:{pattern})\s*\Z" if spaced else rf"(?:{pattern})\s*\Z", re.IGNORECASE)


@dataclass(frozen=True)
class Wording:
    find_dates: Callable[[str], list[Date]]
    find_sums: Callable[[str], list[Sum]]
    find_shares: Callable[[str], list[Share]]

    # Leads.
    since: Pattern
    until: Pattern
    between: Pattern
    left: Pattern
    """Ends the fact just stated, as "and left in" does."""
    point: Pattern
    dates_a_thing: Pattern
    """Before a whole date that is not the time of the action: "the agreement of"."""
    price: Pattern
    new_share: Pattern
    """Before a share that follows both names: "to", "with a"."""
    bound: Pattern
    """"More than", or the "from" of a change: the figure after it is not the value."""

    # Matched where a quantity ends.
    range_to: Pattern
    since_after: Pattern
    not_a_total: Pattern
    """"Per share", "premium"."""
    share_of: Pattern
    """All that may stand between a share and the name or the verb that it goes with."""

    former: Pattern
    formerly: Pattern
    no_longer: Pattern
    leaves: Pattern
    """Any other word that may tell of an ending. It only checks what a model claims."""
    stake: Pattern
    control: Pattern
    """A stake that makes its buyer the acquirer."""
    whole: Pattern
    """A stake whose sale leaves the seller with nothing."""
    remainder: Pattern
    """Says who holds the rest of a company that it does not name. Every name in it is a holder."""
    each: Pattern
    respectively: Pattern
    joiner: Pattern
    breaks: Pattern
    """Opens another clause or a phrase with a time of its own."""
    filler: Pattern
    """May stand beside a date that opens a sentence."""

    condition: Pattern
    hedge: Pattern
    """What follows is not asserted."""
    opener: Pattern
    """Opens a clause that another clause reports, asserts or doubts."""
    asserts: Pattern
    denies: Pattern
    doubts: Pattern
    """Beside a word that asserts or denies, it takes that back."""
    resumes: Pattern
    """Ends the reach of a hedge or an opener."""
    retracts: Pattern
    """Anywhere after a claim, it rejects the claim."""


class Quantity(NamedTuple):
    """A date, sum or share with the words that lead up to it. A `figure` is a sum or a share with no such words."""

    start: int
    end: int
    role: Role
    value: Date | Sum | Share


class Parse:
    """Offsets count from the start of the sentence. `openers` are where a reported clause opens with no word for it."""

    def __init__(self, sentence: Sentence, names: Sequence[Span], wording: Wording) -> None:
        self.sentence, self.wording, self._names = sentence, wording, names
        self.verbs: Sequence[Place] = ()
        self.openers: Sequence[int] = ()

    @cached_property
    def text(self) -> str:
        letters = list(self.sentence.text.replace(NAME, " "))
        for start, end in filter(None, map(self.place, self._names)):
            letters[start:end] = NAME * (end - start)
        return "".join(letters)

    def place(self, span: Span) -> Place | None:
        """None for a name in another sentence, which a pronoun stands for."""
        start = span.start - self.sentence.start
        return (start, span.end - self.sentence.start) if 0 <= start < len(self.sentence.text) else None

    @cached_property
    def quantities(self) -> list[Quantity]:
        return sorted([*self._dates(), *self._figures()], key=lambda quantity: quantity.start)

    def adverbials(self) -> list[Place]:
        """Dates and prices with their prepositions, which a grammar may read past."""
        if not any(map(str.isdigit, self.sentence.text)):
            return []
        return [(q.start, q.end) for q in self.quantities if q.role in ("since", "until", "point", "price")]

    def _lead(self, pattern: Pattern, start: int, floor: int) -> int | None:
        match = pattern.search(self.text, max(floor, start - _LEAD_REACH), start)
        return match.start() if match else None

    def _dates(self) -> Iterator[Quantity]:
        text, wording, dates = self.text, self.wording, self.wording.find_dates(self.text)
        floor, opens_range = 0, False
        for date, following in zip(dates, [*dates[1:], None], strict=False):
            closes_range = opens_range
            gap = text[date.end : following.start] if following else ""
            is_between = (
                wording.joiner.fullmatch(gap.strip()) and self._lead(wording.between, date.start, floor) is not None
            )
            is_range = is_between or _RANGE_DASH.fullmatch(gap) or wording.range_to.fullmatch(gap)
            opens_range = bool(is_range) and not closes_range
            role, start = self._role(date, floor)
            if closes_range:
                yield Quantity(floor, date.end, "until", date)
            elif opens_range:
                yield Quantity(start, date.end, "since", date)
            elif after := wording.since_after.match(text, date.end):
                yield Quantity(start, after.end(), "since", date)
            elif self._lead(wording.dates_a_thing, start, floor) is not None:
                yield Quantity(start, date.end, "other", date)
            else:
                yield Quantity(start, date.end, "point" if role == "date" and len(date.iso) == 10 else role, date)
            floor = date.end

    def _role(self, date: Date, floor: int) -> tuple[Role, int]:
        """By the words before the date, and where they start."""
        wording = self.wording
        leads: dict[Role, Pattern] = {
            "left": wording.left,
            "until": wording.until,
            "since": wording.since,
            "point": wording.point,
        }
        for role, pattern in leads.items():
            if (start := self._lead(pattern, date.start, floor)) is not None:
                return role, start
        return "date", date.start

    def _figures(self) -> Iterator[Quantity]:
        text, wording = self.text, self.wording
        figures: list[Sum | Share] = [*wording.find_sums(text), *wording.find_shares(text)]
        for figure in figures:
            is_sum = isinstance(figure, Sum)
            start = self._lead(wording.price if is_sum else wording.new_share, figure.start, 0)
            is_bound = self._lead(wording.bound, figure.start if start is None else start, 0) is not None
            is_range = bool(
                re.search(r"\d\s?[-–]\s?\Z", text[: figure.start]) or re.match(r"[-–]\d", text[figure.end :])
            )
            if is_bound or is_range or wording.not_a_total.match(text, figure.end):
                yield Quantity(figure.start, figure.end, "other", figure)
            elif start is None:
                yield Quantity(figure.start, figure.end, "figure", figure)
            else:
                yield Quantity(start, figure.end, "price" if is_sum else "new share", figure)
