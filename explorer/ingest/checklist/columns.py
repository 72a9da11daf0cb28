"""What each column of a table is for, by its header and by the shape of what it holds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from explorer.ingest.checklist.vocabulary import INNER, LEVELS, NAMES, is_number, plain, role_of, status_of

Texts = Sequence[str]

_MOSTLY = 0.7
_OF_TESTS = {"steps", "expected", "status", "result", "preconditions", "priority", "actual"}
_AMOUNT = re.compile(r"[\d\s.,%]+|=.*")


@dataclass
class Column:
    index: int
    label: str
    cells: Texts
    role: str = ""

    @cached_property
    def values(self) -> list[str]:
        return [text for text in self.cells if text]

    @cached_property
    def entries(self) -> int:
        """A value that is repeated or merged down counts once."""
        return sum(1 for _ in groupby(self.values))

    @cached_property
    def is_text(self) -> bool:
        return bool(self.values) and not self.holds(lambda text: is_number(text) or not re.search(r"[^\W\d]", text))

    @property
    def is_grouped(self) -> bool:
        """Whether it has few values, each over a run of rows."""
        return self.is_text and self.entries <= min(0.6 * len(self.cells), 1.3 * len(set(self.values)))

    @cached_property
    def _has_pluses(self) -> bool:
        return "+" in self.values

    def status(self, text: str) -> str:
        """A dash is a blank, except among pluses."""
        return "failed" if text in ("-", "–", "−") and self._has_pluses else status_of(text)

    def avoids(self, other: "Column") -> bool:
        return not any(map(all, zip(self.cells, other.cells, strict=True)))

    def holds(self, kind: Callable[[str], object]) -> bool:
        sample = self.values[:200]
        return bool(sample) and sum(bool(kind(text)) for text in sample) >= _MOSTLY * len(sample)


@dataclass(frozen=True, slots=True)
class Layout:
    """`levels` go from the outermost. A layout `is_sure` if a header names the test's column, and nothing competes."""

    columns: list[Column]
    test: Column | None
    levels: list[Column]
    is_sure: bool

    def having(self, *roles: str) -> list[Column]:
        return [column for column in self.columns if column.role in roles and column is not self.test]

    @property
    def looks_like_tests(self) -> bool:
        """A table that counts tests and has no results is an index to them."""
        if self.having("count") and not self.having("steps", "expected", "status", "result"):
            return False
        return bool(self.test) and (self.is_sure or bool(self.having(*_OF_TESTS)))


def is_header(cells: Texts) -> bool:
    filled = [text for text in dict.fromkeys(cells) if text]
    roles = [role for role in map(role_of, filled) if role]
    if len(roles) < 2 or any(map(status_of, filled[1:2])) or any(text.endswith((":", "：")) for text in filled[::2]):
        return False
    # Labels that alternate with their values are a card's.
    if len(filled) % 2 == 0 and not any(map(role_of, filled[1::2])) and any(map(is_number, filled[1::2])):
        return False
    return len(roles) > len(filled) / 2 or (len(set(roles)) > 2 and any(map(role_of, filled[1::2])))


def names_its_levels(header: Texts) -> bool:
    """Such a sheet is a checklist under any profile."""
    roles = set(map(role_of, header))
    return "test" in roles and len(roles & {"layer", "set", "tags"}) >= 2


def layout_of(header: Texts, rows: Sequence[Texts], chosen: int | None = None) -> Layout:
    """`header` is empty for a table that has none. `chosen` is the column that the user gave for the test."""
    width = max(map(len, (header, *rows)))
    columns = [
        Column(i, header[i] if i < len(header) else "", [row[i] if i < len(row) else "" for row in rows])
        for i in range(width)
    ]
    for column in columns:
        column.role = _role(column)
    if chosen is not None:
        test, is_sure = columns[chosen] if 0 <= chosen < width else None, True
    elif _is_summary(columns) or _lists_bugs(columns):
        test, is_sure = None, True
    else:
        test, is_sure = _test_column(columns, names_its_levels(header))
    if test:
        for column in columns[test.index + 1 :]:
            if column.role == "scenario" and not column.is_grouped:
                column.role = "steps"
    return Layout(columns, test, _levels(columns, test) if test else [], is_sure)


def _role(column: Column) -> str:
    role = role_of(column.label)
    if not role and status_of(column.label):
        return "count" if column.holds(_AMOUNT.fullmatch) else "verdict"
    if role in ("", "environment", "actual", "other") and column.holds(column.status):
        return {"": "result", "environment": "result", "actual": "status"}.get(role, role)
    if role in ("", *NAMES) and column.holds(is_number):
        return "id" if role or column.index == 0 else ""
    if role == "requirement" and column.index == 0 and column.holds(_AMOUNT.fullmatch):
        return "id"
    if role == "steps" and column.holds(is_number):
        return "other"
    if role == "status":
        # Statuses are few and short, so a "Result" that differs from row to row is the expected one.
        shortest = 2 if len(set(column.values)) > max(2, _MOSTLY * len(column.values)) else 4
        return "expected" if column.holds(lambda text: len(text.split()) >= shortest and not status_of(text)) else role
    return role


def _is_summary(columns: list[Column]) -> bool:
    counts = sum(column.role == "count" for column in columns)
    return counts > (1 if any(column.role in NAMES and column.is_text for column in columns) else 0)


def _lists_bugs(columns: list[Column]) -> bool:
    return columns[0].role == "bug" or (columns[0].role == "id" and columns[0].holds(_is_a_bugs_id))


def _is_a_bugs_id(text: str) -> bool:
    return role_of(re.sub(r"[\W\d_]+$", "", text)) == "bug"


def _test_column(columns: list[Column], is_plain: bool) -> tuple[Column | None, bool]:
    named = sorted((c for c in columns if c.role in NAMES and c.is_text), key=lambda c: NAMES.index(c.role))
    unknown = [column for column in columns if not column.role and column.is_text]
    if not named:
        return _unnamed_test_column(columns, unknown), False
    best = named[0]
    if is_plain:
        return best, True
    # A name that spans many numbered rows, or many finer names, is their set.
    ids = max((len(set(c.values)) for c in columns if c.role == "id"), default=0)
    beside = [column for column in unknown if column.index == best.index + 1 and not column.label]
    for finer in (*named[1:], *beside):
        is_finer = finer.entries >= 1.5 * best.entries and (finer.index > best.index or ids > best.entries)
        if is_finer and (not ids or ids >= _MOSTLY * finer.entries):
            return finer, bool(ids)
    has_rival = any(other.role == best.role and other.entries >= best.entries for other in named[1:])
    is_backed = best.role in ("test", "scenario") or any(column.role in _OF_TESTS for column in columns)
    return best, is_backed and not has_rival


def _unnamed_test_column(columns: list[Column], unknown: list[Column]) -> Column | None:
    """The deepest column of an indented outline, or else the first that is about as full as any."""
    if len(unknown) > 1 and all(one.avoids(other) for one, other in pairwise(unknown)):
        return unknown[-1]
    spare = [c for role in ("steps", "requirement", "group", "expected") for c in columns if c.role == role]
    candidates = [column for column in (*unknown, *spare) if column.is_text]
    most = max((column.entries for column in candidates if column.role != "steps"), default=0)
    return next((column for column in candidates if column.entries >= _MOSTLY * most), None)


def _levels(columns: list[Column], test: Column) -> list[Column]:
    others = [column for column in columns if column is not test and column.is_text]
    levels = [column for column in others if column.role in LEVELS]
    if any(column.role == "path" for column in levels):
        levels = [column for column in levels if column.role != "group"]
    before = (c for c in others if c.index < test.index and c.role in ("", *NAMES))
    levels += [c for c in others if c.index > test.index and c.role == "scenario"]
    least = 2 if levels else 1
    levels += [c for c in before if least <= c.entries <= _MOSTLY * test.entries or c.avoids(test)]
    if not levels:
        levels = [c for c in others if c.role == "type" and c.is_grouped and c.entries > 1 and c.index < test.index][:1]
    has_layer = any(column.role == "layer" for column in levels)

    def outermost(column: Column) -> tuple[int, bool, int, int]:
        """A tool lists its fields in any order after the test, so there the coarser one is the outer."""
        tier = {"article": 0, "layer": 1, "path": 3, "set": 2 + has_layer}.get(column.role, 2)
        if column.index < test.index:
            return tier, False, 0, column.index
        return tier, bool(INNER.match(plain(column.label))), len(set(column.values)), column.index

    return sorted(levels, key=outermost)
