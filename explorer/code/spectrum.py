"""Which tests ran each line, from coverage.py's JSON, and how well that tells the failing from the passing."""

import json
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from explorer.code.logs import TestName
from explorer.code.module import Unit
from explorer.code.program import Program
from explorer.errors import InputError
from explorer.messages import Message

_PHASES = ("setup", "run", "teardown")
_WHOLE_RUN = "*"

Coverage = Mapping[str, Mapping[int, Collection[str]]]
"""By file and line, the contexts that ran it. The empty one is for imports, and all else outside a test."""


class Suspicion(NamedTuple):
    """A function's most suspect `lines`, and how many failing and passing tests ran them."""

    ochiai: float
    failed: int
    passed: int
    lines: tuple[int, ...]


def read_coverage(data: bytes) -> Coverage:
    """One with no contexts is taken as the run of a single test."""
    try:
        files: dict[str, Any] = json.loads(data)["files"]
        tests = {context for file in files.values() for own in file.get("contexts", {}).values() for context in own}
        if len(tests) < 2 and not any(map(_test_in, tests)):
            return {path: {int(n): [_WHOLE_RUN] for n in file["executed_lines"]} for path, file in files.items()}
        names = {context: _test_in(context) for context in tests}
        return {
            path: {int(line): {names[context] for context in own} for line, own in file.get("contexts", {}).items()}
            for path, file in files.items()
        }
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            "The coverage is not coverage.py's JSON report. Write one with: coverage json --show-contexts"
        ) from error


def _test_in(context: str) -> str:
    """pytest-cov adds the phase, and coverage.py may put a context of the whole run first."""
    test, _, phase = context.rpartition("|")
    test = test if phase in _PHASES else context
    return test.split("|", test.partition("[")[0].count("|"))[-1]


class Spectrum:
    """`failures` has the names that each failing test may go by, the surest first."""

    def __init__(self, program: Program, coverage: Coverage, failures: Iterable[Sequence[TestName]]) -> None:
        self.warnings: list[str] = []
        self._program = program
        self._lines = self._placed(coverage)
        tests = {test for lines in self._lines.values() for own in lines.values() for test in own} - {""}
        self.has_tests = tests != {_WHOLE_RUN}
        self._failing = _failing(tests, failures) if self.has_tests else tests
        self.failed, self.passed = len(self._failing), len(tests - self._failing)
        if not self._lines:
            self.warnings.append(Message("The coverage is of no file in this workspace, so it was not used."))
        elif not self.has_tests:
            self.warnings.append(
                Message(
                    "The coverage does not say which test ran each line, so it only rules out code that never ran. "
                    "Run pytest with --cov-context=test, and then: coverage json --show-contexts"
                )
            )
        elif not self._failing:
            self.warnings.append(Message("No failing test of the log is in the coverage, so it was not used."))

    def suspicions(self) -> dict[Unit, Suspicion]:
        found: dict[Unit, Suspicion] = {}
        for path, lines in self._lines.items():
            for line, tests in sorted(lines.items()):
                if not (failed := len(self._failing.intersection(tests))):
                    continue
                unit = self._program.module(path).unit_at(line)
                # Running a `def` only defines the function.
                if line < unit.body:
                    continue
                passed = len(tests) - failed - ("" in tests)
                own = Suspicion(failed / math.sqrt(self.failed * (failed + passed)), failed, passed, (line,))
                best = found.setdefault(unit, own)
                if own.ochiai > best.ochiai:
                    found[unit] = own
                elif own.ochiai == best.ochiai and own is not best:
                    found[unit] = best._replace(lines=(*best.lines, line))
        return found

    def never_ran(self, unit: Unit) -> bool:
        """Nothing is known of a file that was not measured."""
        lines = self._lines.get(unit.document)
        return lines is not None and not any(line in lines for line in range(unit.body, unit.end + 1))

    def _placed(self, coverage: Coverage) -> Coverage:
        """A file of which a blank line or a comment is said to have run is another file, or another version."""
        placed, changed = {}, set()
        for file, lines in coverage.items():
            if len(paths := self._program.documents_like(file)) == 1:
                text = self._program.texts[paths[0]].split("\n")
                if all(n <= len(text) and text[n - 1].strip()[:1] not in ("", "#") for n in lines if n > 1):
                    placed[paths[0]] = lines
                else:
                    changed.add(paths[0])
        if changed := changed - placed.keys():
            self.warnings.append(
                Message(
                    "The coverage is of another version of {files}, and was not used there.", files=sorted(changed)[:5]
                )
            )
        return placed


def _failing(tests: Iterable[str], failures: Iterable[Sequence[TestName]]) -> set[str]:
    by_name = defaultdict(list)
    for test in tests:
        name = TestName.of(test)
        by_name[name.parts[-1]].append((test, name))
    failing: set[str] = set()
    for names in failures:
        matching = ([test for test, own in by_name[name.parts[-1]] if name.matches(own)] for name in names)
        failing.update(next(filter(None, matching), ()))
    return failing
