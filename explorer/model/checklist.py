"""Tests, their fields, and how a table of them was read."""

from typing import NamedTuple

STATUSES = ("failed", "blocked", "untested", "passed", "skipped")
"""A test that was run in several places has the first of these that it got. Other statuses stay as written."""

FIELDS = ("id", "status", "priority", "description", "preconditions", "data", "steps", "expected", "actual", "bug",
          "requirement")  # fmt: skip

Fields = tuple[tuple[str, str], ...]
"""Names and values: those of `FIELDS` in that order, then the status in each column of a matrix, by its header."""


class TableReading(NamedTuple):
    """The first rows of a table, and the column taken for the test, if any. Tables with one header have one `key`."""

    key: str
    rows: tuple[tuple[str, ...], ...]
    column: int | None
    is_sure: bool
