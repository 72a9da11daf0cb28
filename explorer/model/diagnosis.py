"""Failing tests as their log tells of them, and the functions that may be at fault."""

import os
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from explorer.model.graph import Quote

TOP_LEVEL = "<module>"
"""The function's name for code that is in none."""

PYTHON_ENDINGS = (".py", ".pyw")
ROOT_CAUSE = "Why do the tests fail? Give the root cause, quote the faulty line, and suggest a fix."

RunFile: TypeAlias = str | os.PathLike[str] | bytes
"""A log or a report of coverage: its path, or as bytes its content."""


class Frame(NamedTuple):
    """A line of a trace. `file` is as the log spells it, and `document` is empty for code outside the workspace."""

    file: str
    line: int
    function: str = ""
    code: str = ""
    document: str = ""


class Failure(NamedTuple):
    """`frames` go from the test to where `error` was raised. `causes` led to it, the first cause first.

    A trace outside any test has no `test`.
    """

    test: str
    error: str = ""
    frames: tuple[Frame, ...] = ()
    causes: tuple["Failure", ...] = ()


@dataclass(frozen=True, slots=True)
class Suspect:
    """`function` is `name` or `Class.name`. `quote` is its most suspect `line`, and `ochiai` that line's measure."""

    document: str
    function: str
    line: int
    why: tuple[str, ...]
    score: float
    quote: Quote
    ochiai: float | None = None


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """The likeliest suspect comes first. The traces of `failures` are shortened."""

    suspects: tuple[Suspect, ...]
    failures: tuple[Failure, ...]
    warnings: tuple[str, ...] = ()
