"""Finds the tables of tests among a section's rows. Preambles, cards, steps and summaries stay as they are."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from explorer.ingest.checklist.cards import labelled
from explorer.ingest.checklist.columns import Layout, is_header, layout_of, names_its_levels
from explorer.ingest.checklist.lines import Line
from explorer.ingest.checklist.reshaping import one_test_a_row, upright
from explorer.ingest.checklist.rows import Row, tests_in
from explorer.ingest.checklist.vocabulary import NAMES, is_number, plain, role_of, status_of
from explorer.model.checklist import TableReading
from explorer.text import shortened, stable_id

_PREAMBLE = 30
_SHOWN_ROWS, _SHOWN_CHARACTERS = 6, 80


@dataclass(slots=True)
class Tables:
    """`chosen` has the user's test columns, by key. `guesses` lets a table that shows no sign of tests be one of them.

    With `only_plain`, a table must name its levels.
    """

    chosen: Mapping[str, int]
    are_sheets: bool
    guesses: bool = False
    only_plain: bool = False
    readings: dict[str, TableReading] = field(default_factory=dict)

    def read(self, lines: Sequence[Line], rank: int, *, in_a_test: bool, is_aside: bool) -> Iterator[Line]:
        """`rank` is that of the heading above. A table `in_a_test` with no column for a name holds its steps."""
        rows = [[cell._replace(level=line.level) for cell in line.split()] for line in lines]
        if not self.only_plain and (turned := upright(rows)):
            yield from self._table(turned, _texts(turned), True, rank, is_aside) or lines
            return
        texts = _texts(rows)
        starts = self._headers(texts)
        for start, end in pairwise([*([] if 0 in starts else [0]), *starts, len(rows)]):
            has_header = start in starts
            labels = sum(bool(labelled(line)) for line in lines[start:end])
            if not has_header and (starts or self.only_plain or 2 * labels >= end - start):
                in_a_test |= any(role in ("id", *NAMES) for line in lines[start:end] for role, _ in labelled(line))
                yield from lines[start:end]
                continue
            is_steps = in_a_test and not any(role_of(text) in NAMES[:3] for text in texts[start])
            found = None if is_steps else self._table(rows[start:end], texts[start:end], has_header, rank, is_aside)
            yield from found or lines[start:end]

    def _headers(self, texts: Sequence[list[str]]) -> list[int]:
        """A header comes again above each page or part of a long sheet. Other rows of labels there are tests."""
        starts: list[int] = []
        for number, row in enumerate(texts):
            if starts and row == texts[starts[-1]]:
                starts.append(number)
            elif names_its_levels(row) if self.only_plain else is_header(row):
                roles = set(map(role_of, row))
                if not starts or (not any(map(is_number, row)) and len(roles - {""}) > 2 and number > starts[-1] + 1):
                    starts.append(number)
            elif self.only_plain and not starts and number > _PREAMBLE:
                break
        if starts or self.only_plain:
            return starts
        # One known word will do where the rest are names of browsers, builds or people.
        named = (n for n, row in enumerate(texts[:_PREAMBLE]) if _opens_a_table(row, texts[n + 1 : n + 6]))
        return list(named)[:1]

    def _table(
        self, rows: Sequence[Row], texts: Sequence[list[str]], has_header: bool, rank: int, is_aside: bool
    ) -> list[Line]:
        header, skipped = (texts[0], 1) if has_header else ([], 0)
        if has_header and len(texts) > 2 and _continues_header(header, texts[1]):
            header, skipped = _stacked(header, texts[1]), 2
        if has_header and texts[skipped:] and _numbers_the_columns(texts[skipped]):
            skipped += 1
        if not texts[skipped:]:
            return []
        width = max(map(len, texts))
        key = stable_id(*map(plain, header), width * (not header), length=8)
        body: Sequence[Row] = [[*row, *[Line("")] * (width - len(row))] for row in rows[skipped:]]
        if key not in self.chosen:
            header, body = one_test_a_row([*header, *[""] * (width - len(header))], body)
        layout = layout_of(header, [[cell.text for cell in row] for row in body], self.chosen.get(key))
        is_read = key in self.chosen or self._is_of_tests(layout, is_aside)
        test = layout.test if is_read else None
        shown = tuple(tuple(shortened(text, _SHOWN_CHARACTERS) for text in row) for row in texts[:_SHOWN_ROWS])
        reading = TableReading(key, shown, test.index if test else None, layout.is_sure or not test)
        if key not in self.readings or (test and self.readings[key].column is None):
            self.readings[key] = reading
        if not test:
            return []
        return tests_in(body, layout, test, rank + 1 if layout.having("article") else max(rank, 1) + 1)

    def _is_of_tests(self, layout: Layout, is_aside: bool) -> bool:
        if is_aside:
            return bool(layout.test and layout.test.role == "test" and layout.having("steps", "expected"))
        return self.guesses or layout.looks_like_tests


def _texts(rows: Sequence[Row]) -> list[list[str]]:
    return [[cell.text for cell in row] for row in rows]


def _numbers_the_columns(row: Sequence[str]) -> bool:
    return len(row) > 2 and list(row) == [str(number + 1) for number in range(len(row))]


def _opens_a_table(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    filled = [text for text in row if text]
    if not filled or any(map(status_of, filled)) or any(text.endswith(":") or is_number(text) for text in filled[:1]):
        return False
    over_statuses = any(text and status_of(r[i]) for r in below for i, text in enumerate(row) if i < len(r))
    is_wide = len(filled) > 2 or len(row) == 1 or len(filled) < len(row)
    return (over_statuses and len(filled) > 1) or (
        is_wide and any(role_of(text) in ("id", "sort", *NAMES) for text in filled)
    )


def _continues_header(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether a second row divides a header, as "Chrome" and "Firefox" do under "Result"."""
    own = [index for index, text in enumerate(lower) if text and (index >= len(upper) or text != upper[index])]
    if own and any(text == above and role_of(text) for text, above in zip(lower, upper, strict=False)):
        return True  # A header that is merged down.
    if len(own) < 2 or any(status_of(lower[index]) or lower[index].isdigit() for index in own):
        return False
    names = [index for index, text in enumerate(upper) if role_of(text) in ("id", *NAMES)]
    fills_gaps = any(index >= len(upper) or not upper[index] for index in own)
    divided = {index for index in own if role_of(lower[index]) == "sort"}
    return bool(names) and fills_gaps and not set(names).intersection(own) - divided


def _stacked(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    width = max(len(upper), len(lower))
    return [(lower[i] if i < len(lower) else "") or (upper[i] if i < len(upper) else "") for i in range(width)]
