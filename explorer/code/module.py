"""One file of source: its classes and functions, and what their statements name."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from explorer.model.diagnosis import TOP_LEVEL

UNKNOWN = "?"
"""In a target, a receiver whose type the source does not tell."""

Target = tuple[str, ...]
"""A dotted name as an import would spell it."""

_TEST_NAME = re.compile(r"tests?|conftest|test_.*|.*_tests?")


class Reference(NamedTuple):
    target: Target
    line: int
    kind: Literal["call", "use", "import", "base"]


class Step(NamedTuple):
    """A statement, or the head of a compound one from `line` to `last`, whose body goes on to `end`."""

    line: int
    last: int
    end: int
    references: tuple[Reference, ...] = ()
    reads: frozenset[str] = frozenset()
    writes: frozenset[str] = frozenset()
    is_loop: bool = False


@dataclass(eq=False, slots=True)
class Unit:
    """A function with those nested in it, the body of a class, or the top level of a file.

    It runs from `start`, its first decorator, to `end`. `line` has its name, and `body` its first statement.
    """

    document: str
    name: str
    kind: Literal["file", "class", "function"]
    start: int
    line: int
    body: int
    end: int
    parent: "Unit | None" = None
    steps: list[Step] = field(default_factory=list)
    parameters: tuple[str, ...] = ()

    @property
    def own_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def in_tests(self) -> bool:
        return is_of_tests(dotted(self.document))

    @property
    def is_test(self) -> bool:
        return self.kind == "function" and self.own_name.startswith("test") and self.in_tests

    @property
    def references(self) -> list[Reference]:
        return [reference for step in self.steps for reference in step.references]


@dataclass(eq=False)
class Module:
    """`units` are in the order of the text, the top level first. `fault` is a syntax error, with its line."""

    path: str
    text: str
    units: list[Unit] = field(default_factory=list)
    fault: tuple[int, str] | None = None

    def __post_init__(self) -> None:
        self.units.append(Unit(self.path, TOP_LEVEL, "file", 1, 1, 1, len(self._starts)))

    def unit_at(self, line: int) -> Unit:
        """The innermost one."""
        unit = self.units[max(0, bisect_right(self.units, line, key=lambda unit: unit.start) - 1)]
        while unit.parent and unit.end < line:
            unit = unit.parent
        return unit

    def span(self, first: int, last: int = 0) -> tuple[int, int]:
        """The offsets of these lines, less the last line's end."""
        starts, last = self._starts, last or first
        return starts[min(first, len(starts)) - 1], starts[last] - 1 if last < len(starts) else len(self.text)

    def line(self, number: int) -> str:
        return self.text[slice(*self.span(number))].strip() if 0 < number <= len(self._starts) else ""

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]


def dotted(path: str) -> Target:
    """A file's path as the name of a module."""
    parts = tuple(str(PurePosixPath(path).with_suffix("")).replace("/", ".").split("."))
    return parts[:-1] if parts[-1] == "__init__" else parts


def is_of_tests(module: Target) -> bool:
    return any(map(_TEST_NAME.fullmatch, module))
