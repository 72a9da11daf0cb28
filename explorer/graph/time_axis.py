"""Events on a time axis, as shapes that the window and a picture both draw.

A few events get a label each, and a crowd among them one label. Many are counted in columns by day, month or year.
A date that gives only its year or its month is a pale bar over all that time, and never a point on its first day.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from math import sqrt
from statistics import median_low
from typing import Literal, NamedTuple

from explorer.model.dates import period
from explorer.model.timeline import Event
from explorer.text import shortened

Ink = Literal["start", "end", "denial", "document", "text", "muted", "rule"]
Span = tuple[float, float]
"""In days, as `date.toordinal` counts them. The second is the first moment after it."""

ENDING = "#c4851d"
LANE, FOOT = 20, 26
_DOT, _GAP, _NARROWEST_COLUMN, _NARROWEST_TICK = 8, 5, 15, 84
_LABEL_LENGTHS, _REACHES = (90, 60, 44, 32), (0, 12, 30, 70)
_CROWD, _MOST_LABELLED = 3, 60
_MONTH = 30.44
_STEPS = (1, 7, *(_MONTH * months for months in (1, 3, 12, 24, 60, 120, 300, 600, 1_200, 6_000, 24_000)))
_LAST_DAY = date.max.toordinal()


class Shape(NamedTuple):
    """A box, or with `text` a line of it that begins at `x`. `events` are the indices of those that it stands for."""

    x: float
    y: float
    width: float
    height: float
    ink: Ink
    text: str = ""
    events: tuple[int, ...] = ()
    is_vague: bool = False
    leads_up: bool = False
    """Whether it is a label before its mark, which must end there in a font of any width."""

    @property
    def opacity(self) -> float:
        return 0.35 if self.is_vague else 1

    @property
    def corner(self) -> float:
        """One event is round, and a count of them is square."""
        return min(_DOT, self.width, self.height) / 2 if len(self.events) == 1 else 0


def span_of(event: Event) -> Span:
    first, last = period(event.date)
    return first.toordinal(), last.toordinal() + 1


def framing(spans: Sequence[Span]) -> Span:
    """All of them, with a margin."""
    first, last = min(span[0] for span in spans), max(span[1] for span in spans)
    margin = max(2, (last - first) / 25)
    return first - margin, last + margin


class Axis:
    """`shapes` lie in `size`, from `top` down, and show the events within `shown`.

    `measure` gives a text's width, and `many` the words for a number of events.
    """

    def __init__(
        self,
        events: Sequence[Event],
        shown: Span,
        size: tuple[float, float],
        measure: Callable[[str], float],
        many: Callable[[int], str],
    ) -> None:
        (width, height), self._measure, self._many = size, measure, many
        self._events, self._shown, self._width = events, shown, width
        self._base, self._scale = height - FOOT, width / (shown[1] - shown[0])
        spans = enumerate(map(span_of, events))
        self._spans = {index: span for index, span in spans if span[0] < shown[1] and span[1] > shown[0]}
        reaches = _REACHES if len(self._spans) <= _MOST_LABELLED else ()
        tries = (self._labelled(groups, n) for groups in map(self._clustered, reaches) for n in _LABEL_LENGTHS)
        marks = next(filter(None, tries), None) or list(self._counted())
        self.top = min((mark.y for mark in marks), default=self._base)
        self.shapes = [*self._ticks(), *marks]

    def _x(self, day: float) -> float:
        return min(max((day - self._shown[0]) * self._scale, 0), self._width)

    def _ticks(self) -> Iterator[Shape]:
        step = self._step(_NARROWEST_TICK)
        yield Shape(0, self._base, self._width, 1, "muted")
        day = next((edge for edge in _around(self._shown[0], step) if edge >= self._shown[0]), _LAST_DAY)
        while day < min(self._shown[1], _LAST_DAY):
            words = date.fromordinal(int(day)).isoformat()[: 10 if step < _MONTH else 7 if step < 365 else 4]
            yield Shape(self._x(day), self.top, 1, self._base - self.top + 16, "rule")
            if self._x(day) + 4 + (width := self._measure(words)) <= self._width:
                yield Shape(self._x(day) + 4, self._base + 3, width, LANE, "muted", words)
            day = _around(day, step)[1]

    def _step(self, narrowest: float) -> float:
        return next((step for step in _STEPS if step * self._scale >= narrowest), _STEPS[-1])

    def _clustered(self, reach: float) -> list[list[int]]:
        """Each event by itself, except where a crowd lies within so many pixels."""
        runs: list[list[int]] = []
        for index in sorted(self._spans, key=self._spans.__getitem__):
            if runs and (self._spans[index][1] - self._spans[runs[-1][0]][0]) * self._scale < reach:
                runs[-1].append(index)
            else:
                runs.append([index])
        return [group for run in runs for group in ([run] if len(run) >= _CROWD else [[index] for index in run])]

    def _labelled(self, groups: Sequence[Sequence[int]], longest: int) -> list[Shape]:
        """Empty if some label finds no room."""
        lanes: list[list[Span]] = [[] for _ in range(int((self._base - _GAP) // LANE))]
        shapes = []
        for group in groups:
            first, last = self._spans[group[0]][0], max(self._spans[index][1] for index in group)
            left, right = self._x(first), self._x(last)
            is_vague = len(group) == 1 and last - first > 1
            if right - left < _DOT or not (is_vague or len(group) > 1):
                left = min(max((left + right - _DOT) / 2, 0), self._width - _DOT)
                right = left + _DOT
            words = self._many(len(group)) if len(group) > 1 else shortened(self._events[group[0]].text, longest)
            width = self._measure(words)
            is_inside = is_vague and right - left >= width + 2 * _GAP
            starts = [left + _GAP] if is_inside else [right + _GAP, left - _GAP - width]
            extents = {x: (min(left, x) - _GAP, max(right, x + width) + _GAP) for x in starts}
            free = (
                (lane, x)
                for lane, taken in enumerate(lanes)
                for x, (low, high) in extents.items()
                if 0 <= x <= self._width - width and not any(a < high and low < b for a, b in taken)
            )
            if not (place := next(free, None)):
                return []
            lane, x = place
            lanes[lane].append(extents[x])
            y, thickness = self._base - _GAP - (lane + 1) * LANE, LANE - 3 if is_inside or len(group) > 1 else _DOT
            box = left, y + (LANE - thickness) / 2, right - left, thickness
            shapes.append(Shape(*box, self._ink(group), "", tuple(group), is_vague))
            shapes.append(Shape(x, y, width, LANE, "text", words, tuple(group), leads_up=x < left))
        return shapes

    def _counted(self) -> Iterator[Shape]:
        # Where most dates give only a year or a month, finer columns would hold the lesser part.
        usual = median_low([last - first for first, last in self._spans.values()] or [1])
        step = self._step(max(_NARROWEST_COLUMN, 0.9 * usual * self._scale))
        columns, vague = defaultdict[Span, list[int]](list), defaultdict[Span, list[int]](list)
        for index, span in self._spans.items():
            column = _around(span[0], step)
            (columns[column] if span[1] <= column[1] else vague[span]).append(index)
        # Years lie above months, and both above the columns.
        rows = sorted({last - first > 31 for first, last in vague}, reverse=True)
        for (first, last), inside in vague.items():
            y: float = _GAP + LANE * rows.index(last - first > 31)
            left, right = self._x(first), self._x(last)
            yield Shape(left, y, max(right - left - 1, 1), LANE - 3, self._ink(inside), "", tuple(inside), True)
            yield from self._count(inside, left, right, y - 1)
        room = self._base - LANE * (len(rows) + 1) - _GAP
        tallest = max(map(len, columns.values()), default=1)
        for (first, last), inside in columns.items():
            # By the square root, so that a lone event shows beside a busy month.
            y, left, right = self._base, self._x(first), self._x(last)
            height = max(_DOT / 2, room * sqrt(len(inside) / max(tallest, 9)))
            facts = [index for index in inside if self._events[index].kind != "document"]
            parts: list[tuple[Ink, int]] = [(self._ink(facts), len(facts)), ("document", len(inside) - len(facts))]
            for ink, count in parts:
                if part := height * count / len(inside):
                    y -= part
                    yield Shape(left + 1, y, max(right - left - 2, 1), part, ink, "", tuple(inside))
            yield from self._count(inside, left, right, y - LANE + 2)

    def _count(self, inside: Sequence[int], left: float, right: float, y: float) -> Iterator[Shape]:
        if (width := self._measure(words := str(len(inside)))) <= right - left:
            yield Shape((left + right - width) / 2, y, width, LANE, "muted", words, tuple(inside))

    def _ink(self, indices: Sequence[int]) -> Ink:
        kinds = {self._events[index].kind for index in indices}
        return kinds.pop() if len(kinds) == 1 else "start"


def _around(day: float, step: float) -> Span:
    """The day, the week or the run of months that holds it."""
    whole = min(max(int(day), 1), _LAST_DAY)
    if step < _MONTH:
        return (first := whole - (whole - 1) % step), first + step
    months, held = round(step / _MONTH), date.fromordinal(whole)
    month = (held.year * 12 + held.month - 1) // months * months
    return _first_of(month), _first_of(month + months)


def _first_of(month: int) -> int:
    year = month // 12
    return 1 if year < 1 else _LAST_DAY + 1 if year > date.max.year else date(year, month % 12 + 1, 1).toordinal()
