"""Failures and coverage to a list of suspects, each with its reasons."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import assert_never

from explorer.code.logs import TestName
from explorer.code.module import Unit
from explorer.code.program import Program, full_name
from explorer.code.slicing import Lead, leads
from explorer.code.spectrum import Coverage, Spectrum, Suspicion
from explorer.messages import Message
from explorer.model.diagnosis import Diagnosis, Failure, Suspect
from explorer.model.graph import Quote
from explorer.text import trimmed

_MOST_SLICED, _MOST_FRAMES = 100, 12
_COVERAGE_SHARE, _ON_THE_TRACE = 0.85, 0.3
_IN_TESTS, _NO_FUNCTION = 0.15, 0.6


def diagnose(program: Program, failures: Sequence[Failure], coverage: Coverage | None, limit: int) -> Diagnosis:
    moved: set[str] = set()
    failures = list(dict.fromkeys(_shortened(program, failure, moved) for failure in failures))
    warnings: list[str] = []
    if moved:
        warnings.append(
            Message("The log is from another version of {files}, so lines may be off.", files=sorted(moved)[:5])
        )
    # Hundreds of failures mostly have one cause, and an even sample of them finds it.
    sliced = failures[:: -(-len(failures) // _MOST_SLICED)]
    found: dict[Unit, list[Lead]] = defaultdict(list)
    for failure in sliced:
        for unit, lead in leads(program, failure).items():
            found[unit].append(lead)
    scores = {unit: sum(lead.strength for lead in own) / len(sliced) for unit, own in found.items()}
    spectrum, suspicions = None, dict[Unit, Suspicion]()
    if coverage is not None:
        spectrum = Spectrum(program, coverage, (_names(program, failure) for failure in failures if failure.test))
        warnings += spectrum.warnings
        if suspicions := spectrum.suspicions():
            scores = _with_coverage(scores, suspicions, spectrum)
            # A log may show only some of the failures, and the others then count as passing. A trace is sure.
            for unit, own in found.items():
                traced = sum(lead.strength for lead in own if lead.kind in ("raised", "trace"))
                scores[unit] = scores.get(unit, 0) + _ON_THE_TRACE * traced / len(sliced)
    scores = {unit: score * _prior(unit, found.get(unit, ())) for unit, score in scores.items() if score}
    suspects: dict[tuple[str, str], Suspect] = {}
    for unit in sorted(scores, key=lambda unit: (-scores[unit], unit.document, unit.line)):
        if len(suspects) < limit and (unit.document, unit.name) not in suspects:
            own = sorted(found.get(unit, ()), key=lambda lead: -lead.strength)
            suspicion = suspicions.get(unit) if spectrum and spectrum.has_tests else None
            line = _line(unit, own, suspicion)
            why = (*_coverage_reasons(suspicion, spectrum, line), *_reasons(unit, own, len(sliced)))
            ochiai = round(suspicion.ochiai, 3) if suspicion else None
            suspects[unit.document, unit.name] = Suspect(
                unit.document, unit.name, line, why, round(scores[unit], 3), _quote(program, unit, line), ochiai
            )
    if not suspects:
        warnings.append(Message("Nothing in the log leads to code in this workspace. Is it the same project?"))
    return Diagnosis(tuple(suspects.values()), tuple(failures), tuple(warnings))


def _shortened(program: Program, failure: Failure, moved: set[str]) -> Failure:
    """Keeps the workspace's frames, a recursion's once, and the frame that raised the error."""
    outward = dict(map(program.placed, dict.fromkeys(reversed(failure.frames))))
    moved.update(frame.document for frame, differs in outward.items() if differs)
    frames = [frame for depth, frame in enumerate(outward) if frame.document or not depth][::-1]
    frames = frames if len(frames) <= _MOST_FRAMES else frames[:2] + frames[2 - _MOST_FRAMES :]
    return failure._replace(frames=tuple(frames), causes=tuple(_shortened(program, c, moved) for c in failure.causes))


def _names(program: Program, failure: Failure) -> list[TestName]:
    test = program.test_of(failure)
    return [TestName.of(failure.test), *([full_name(test)] if test else [])]


def _with_coverage(
    scores: dict[Unit, float], suspicions: dict[Unit, Suspicion], spectrum: Spectrum
) -> dict[Unit, float]:
    """What no failing test ran may still be at fault, if it ran on import or its result was cached."""
    highest = max((own.ochiai for unit, own in suspicions.items() if not unit.in_tests), default=1.0)
    strongest = max((score for unit, score in scores.items() if not unit.in_tests), default=1.0)
    weighed = {}
    for unit in {**scores, **suspicions}:
        sliced = (1 - _COVERAGE_SHARE) * min(1.0, scores.get(unit, 0) / strongest)
        if unit in suspicions:
            weighed[unit] = sliced + _COVERAGE_SHARE * min(1.0, suspicions[unit].ochiai / highest)
        elif not spectrum.never_ran(unit):
            weighed[unit] = sliced
    return weighed


def _prior(unit: Unit, own: Sequence[Lead]) -> float:
    """A test may be the one that is wrong, but is not the first place to look."""
    is_plain = unit.kind == "function" or any(lead.kind == "raised" for lead in own)
    return _IN_TESTS if unit.in_tests else 1.0 if is_plain else _NO_FUNCTION


def _line(unit: Unit, own: Sequence[Lead], suspicion: Suspicion | None) -> int:
    lines = [lead.line for lead in own if lead.line]
    if suspicion:
        return next((line for line in lines if line in suspicion.lines), suspicion.lines[0])
    return lines[0] if lines else unit.line


def _coverage_reasons(suspicion: Suspicion | None, spectrum: Spectrum | None, line: int) -> Iterator[str]:
    if suspicion and spectrum:
        yield Message(
            "Line {line} ran in {failed} of {failing} failing tests and {passed} of {passing} passing ones "
            "(Ochiai {ochiai:.2f}).",
            line=line,
            failed=suspicion.failed,
            failing=spectrum.failed,
            passed=suspicion.passed,
            passing=spectrum.passed,
            ochiai=suspicion.ochiai,
        )


def _reasons(unit: Unit, own: Sequence[Lead], failures: int) -> Iterator[str]:
    yield from [*dict.fromkeys(map(_reason, own))][:2]
    if own and failures > 1:
        yield Message("Failures that lead to it: {count} of {total}.", count=len(own), total=failures)
    if unit.in_tests:
        yield Message("It is a part of the tests.")


def _reason(lead: Lead) -> str:
    source = lead.source.name if lead.source else ""
    match lead.kind:
        case "raised":
            error = lead.error.partition(": ")[0].rpartition(".")[2] if lead.error[:7] != "assert " else ""
            if not error.isidentifier():
                return Message("The trace ends in it, at line {line}.", line=lead.line)
            return Message("The trace of {error} ends in it, at line {line}.", error=error, line=lead.line)
        case "trace":
            return Message("The trace passes through its line {line}.", line=lead.line)
        case "feeds":
            return Message(
                "Line {line} of {function}, on the trace, depends on it.", line=lead.source_line, function=source
            )
        case "before":
            return Message(
                "{function} uses it before line {line}, on the trace.", line=lead.source_line, function=source
            )
        case "prepares":
            return Message("It prepares {test}.", test=source)
        case "called":
            return Message("It is reached through {function}.", function=source)
        case "named":
            return Message("The error names it.")
        case "test":
            return Message("It is the test that failed.")
    assert_never(lead.kind)


def _quote(program: Program, unit: Unit, line: int) -> Quote:
    module = program.module(unit.document)
    start, end = trimmed(module.text, *module.span(line))
    return Quote(unit.document, None, start, end, module.text[start:end])
