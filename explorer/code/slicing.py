"""Back from a failure: the functions on its trace, those whose results reach the failing lines, and what they call."""

import heapq
import re
from collections.abc import Iterator
from itertools import count
from typing import Literal, NamedTuple

from explorer.code.module import Step, Unit
from explorer.code.program import Link, Program
from explorer.model.diagnosis import Failure, Frame

_OUTER_FRAME, _LEAST_FRAME = 0.8, 0.4
_FEEDS, _RAN_BEFORE, _CALLED, _NAMED_BY_TEST = 0.85, 0.3, 0.7, 1.25
_FAINTEST, _MOST_LEADS = 0.01, 400


class Lead(NamedTuple):
    """Why a function may have had a part in one failure. `source` leads to it, at its `source_line`."""

    strength: float
    kind: Literal["raised", "trace", "feeds", "before", "prepares", "called", "named", "test"]
    line: int = 0
    source: Unit | None = None
    source_line: int = 0
    error: str = ""


def leads(program: Program, failure: Failure) -> dict[Unit, Lead]:
    """The strongest for each function. The frames are placed already."""
    order, found = count(), dict[Unit, Lead]()
    waiting = [(-lead.strength, next(order), unit, lead) for unit, lead in _first_leads(program, failure)]
    heapq.heapify(waiting)
    while waiting and len(found) < _MOST_LEADS:
        *_, unit, lead = heapq.heappop(waiting)
        if unit in found:
            continue
        found[unit] = lead
        if lead.kind in ("raised", "trace"):
            continue  # Only what came before its line ran, and that is among the first leads.
        steps = [step for step in unit.steps if step.line == lead.line]
        for link in _links(program, unit, steps) if steps else program.callees(unit):
            # A helper of the tests stands between a test and its subject, and is not itself a step away.
            strength = lead.strength * link.certainty * (0.9 if unit.in_tests else _CALLED)
            if strength >= _FAINTEST and link.unit not in found:
                heapq.heappush(waiting, (-strength, next(order), link.unit, Lead(strength, "called", link.line, unit)))
    words = _words(failure.test.partition("[")[0].rpartition("/")[2].partition(".py")[2] or failure.test)
    return {
        unit: lead._replace(strength=lead.strength * _NAMED_BY_TEST) if _words(unit.own_name) in words else lead
        for unit, lead in found.items()
    }


def _first_leads(program: Program, failure: Failure) -> Iterator[tuple[Unit, Lead]]:
    test = program.test_of(failure) if failure.test else None
    traces = (*failure.causes, failure)
    for trace in traces:
        frames = [frame for frame in trace.frames if frame.document]
        # An error that was raised in handling another mostly only reports it.
        weight = 1.0 if trace is traces[0] else 0.9
        for depth, frame in enumerate(reversed(frames)):
            unit, strength = program.unit_of(frame), weight * max(_LEAST_FRAME, _OUTER_FRAME**depth)
            yield unit, Lead(strength, "trace" if depth else "raised", frame.line, error=trace.error)
            yield from _sliced(program, unit, frame, strength)
        # "total() takes 1 positional argument" is raised in the caller.
        for name in re.findall(r"([\w.]+)\(\) (?:takes|missing|got)", trace.error):
            yield from ((unit, Lead(1.0, "named")) for unit in program.named(name))
    if test:
        is_traced = any(f.document and program.unit_of(f) is test for trace in traces for f in trace.frames)
        if not is_traced:
            yield test, Lead(_RAN_BEFORE if failure.frames and failure.frames[0].document else 1.0, "test")
        yield from ((unit, Lead(0.5, "prepares", source=test)) for unit in program.preparing(test))


def _sliced(program: Program, unit: Unit, frame: Frame, strength: float) -> Iterator[tuple[Unit, Lead]]:
    """A statement matters if it sets or may change a name that a later one reads, or decides whether that one runs."""
    last = max((step.end for step in unit.steps if step.is_loop and step.line <= frame.line <= step.end), default=0)
    steps = [step for step in unit.steps if step.line <= max(frame.line, last)]
    failing = [step for step in steps if step.line <= frame.line <= step.last]
    kept, wanted = list(failing), {name for step in failing for name in step.reads}
    feeding, before = list[Step](), list[Step]()
    for step in reversed(steps):
        if step in failing:
            continue
        guards = any(step.last < each.line <= step.end for each in kept)
        if guards or not wanted.isdisjoint(step.writes):
            kept.append(step)
            feeding.append(step)
            wanted |= step.reads
        else:
            before.append(step)
    for own, weight in ((failing, _FEEDS), (feeding, _FEEDS * 0.9), (before, _RAN_BEFORE)):
        for link in _links(program, unit, own):
            kind: Literal["before", "feeds"] = "before" if own is before else "feeds"
            yield link.unit, Lead(strength * weight * link.certainty, kind, link.line, unit, frame.line)


def _links(program: Program, unit: Unit, steps: list[Step]) -> list[Link]:
    return program.links(unit, (reference for step in steps for reference in step.references))


def _words(name: str) -> str:
    """With a gap at either end, so that one can be looked for in another."""
    return f" {' '.join(re.findall(r'[A-Z]?[^A-Z_:.]+|[A-Z]+', name)).lower() or '_'} "
