"""The failures in what pytest, unittest or Python itself printed, on a terminal or in CI, or in a JUnit report."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.model.diagnosis import Failure, Frame

_LONGEST_LINE, _LONGEST_ERROR, _MOST_PREFIXES = 1_000, 300, 50
_NOISE = re.compile(r"(?:\x1b|\^\[|␛|#x1B)\[[\d;?]*[A-Za-z]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|##\[\w+\]")
_LANDMARK = re.compile(
    r"(?P<banner>(?<!=)={3,} (?:FAILURES|ERRORS|short test summary info|test session starts) =+|(?<!=)={70}$)"
    r"|Traceback \(most recent call last\):$|(?<!_)_{3,} \S.* _{3,}$|\bFAILED \S+\.py::"
)
_BANNER = re.compile(r"=+ (.+?) =+")
_CAPTURED = re.compile(r"-+ (?:Captured|generated|coverage:) .* -+|Std(?:out|err):")
_PYTEST_HEAD = re.compile(r"_+ (?:ERROR (?:at \w+ of|collecting) |\[doctest\] )?(?!_ |_$|coverage: )(\S.*?) _+")
_UNITTEST_HEAD = re.compile(r"(?:FAIL|ERROR): (\S+) \(([\w.]+)\).*")
_TEST_ID = r"(\S.*?\.py(?:::[^\s\[]+(?:\[.*?\])?)?)"
_SUMMARY = re.compile(rf"(?:\[gw\d+\] (?:\[.*?\] )?)?(?:FAILED|ERROR|SUBFAILED[\[(].*?[\])]) {_TEST_ID}(?: - (.*))?")
_VERBOSE = re.compile(rf"{_TEST_ID}(?: <- \S+)? (?:FAILED|ERROR)(?: +\[.*\])?()")
_FRAME = re.compile(r'(\s*)File "(.+)", line (\d+)(?:,? in (\S+))?')
_PYTEST_FRAME = re.compile(r"((?:[A-Za-z]:)?[^\s:>'\"=][^:'\"=]*\.pyw?):(\d+):(?: in (\S+)| (.*))?")
_GROUP_MARGIN = re.compile(r"^\s*[|+](?: |$)")
_ERROR = re.compile(r"(?:[\w<>]+\.)*[^\W\d]\w*(?::.*)?")
_REMARK = re.compile(r"\w*Warning\b|(?:error|warning|note):|\[?[A-Z]{1,3}\d+")
_NEXT_TRACE = ("During handling of the above exception", "The above exception was the direct cause")


class TestName(NamedTuple):
    """pytest, unittest and coverage.py each spell it their own way, and each may leave out its beginning."""

    parts: tuple[str, ...]
    parameters: str

    @classmethod
    def of(cls, test: str) -> "TestName":
        file, _, rest = test.partition("::") if "::" in test.partition("[")[0] else ("", "", test)
        name, _, parameters = rest.partition("[")
        name = name if name.endswith(".py") else name.partition(" ")[0]
        parts = re.split(r"[./\\:]+", f"{file.removesuffix('.py')}.{name.removesuffix('.py')}")
        return cls(tuple(filter(None, parts)) or ("",), "" if " " in rest[: len(name) + 1] else parameters)

    def matches(self, other: "TestName") -> bool:
        shared = min(len(self.parts), len(other.parts))
        is_same_case = self.parameters == other.parameters or not (self.parameters and other.parameters)
        return is_same_case and self.parts[-shared:] == other.parts[-shared:]


@dataclass
class _Trace:
    frames: list[Frame] = field(default_factory=list)
    error: str = ""
    is_reversed: bool = False


def read_failures(log: str) -> list[Failure]:
    """A trace outside any test's report counts only if no test has one: tests that pass print traces too."""
    reports, listed = _reports(_lines(log))
    failures = [failure for test, lines in reports if test for failure in _failures(test, lines)]
    waiting: dict[str, list[int]] = {}
    for at, failure in enumerate(failures):
        waiting.setdefault(TestName.of(failure.test).parts[-1], []).append(at)
    untraced = []
    for test, error in listed.items():
        name = TestName.of(test)
        namesakes = waiting.get(name.parts[-1], [])
        if (own := next((at for at in namesakes if name.matches(TestName.of(failures[at].test))), None)) is None:
            untraced.append(Failure(test, error))
        else:
            namesakes.remove(own)
            failures[own] = failures[own]._replace(test=test, error=failures[own].error or error)
    if not any(failure.frames for failure in failures):
        loose = [failure for test, lines in reports if not test for failure in _failures("", lines)]
        # With --tb=line the places come in the order of the list of tests.
        if len(loose) == len(untraced):
            untraced = [own._replace(test=named.test) for own, named in zip(loose, untraced, strict=True)]
        elif not (untraced or failures):
            failures = loose
    return list(dict.fromkeys(failures + untraced))


def junit_failures(cases: Iterable[tuple[str, str]]) -> list[Failure]:
    """Each case is a test's name, and the text of its failure."""
    return [failure for test, text in cases for failure in _failures(test, _lines(text))]


def _lines(log: str) -> list[str]:
    """CI begins each line with a time, a job or a step. Whatever stands before a known line shows that shape."""
    lines = [line[:_LONGEST_LINE].rstrip() for line in _NOISE.sub("", log).replace("\xa0", " ").splitlines()]
    shapes: set[str] = set()
    for line in lines:
        if len(shapes) < _MOST_PREFIXES and (found := _LANDMARK.search(line)) and (prefix := line[: found.start()]):
            is_own = prefix.startswith(("E ", ">", "[gw")) or not prefix.strip(" |+") or "Exception Group" in prefix
            if not is_own or (found["banner"] and prefix.isspace()):
                shapes.add(re.sub(r"\d+", r"\\d+", re.escape(prefix.rstrip())) + _gap(prefix))
    if not shapes:
        return lines
    prefixes = re.compile("|".join(sorted(shapes, key=len, reverse=True)))
    return [line[found.end() :] if (found := prefixes.match(line)) else line for line in lines]


def _gap(prefix: str) -> str:
    return rf"\s{{0,{len(prefix) - len(prefix.rstrip())}}}"


def _reports(lines: Iterable[str]) -> tuple[list[tuple[str, list[str]]], dict[str, str]]:
    """The lines about each test, and the tests that are listed as failed, with their errors."""
    reports: list[tuple[str, list[str]]] = [("", [])]
    listed: dict[str, str] = {}
    section, is_output = "", False
    for line in lines:
        if banner := _BANNER.fullmatch(line):
            section, is_output = banner[1], False
            reports.append(("", []))
        elif section in ("PASSES", "XFAILURES", "XPASSES", "warnings summary", "rerun test summary info"):
            section = "" if re.match(r"-- Docs: |\d+ (?:passed|failed).* in \d", line) else section
        elif section in ("", "FAILURES", "ERRORS") and (head := _PYTEST_HEAD.fullmatch(line)):
            reports.append((head[1], []))
            is_output = False
        elif head := _UNITTEST_HEAD.fullmatch(line):
            is_whole = head[2].endswith(f".{head[1]}")
            reports.append((head[2] if is_whole else f"{head[2]}.{head[1]}", []))
            is_output = False
        elif named := _SUMMARY.fullmatch(line) or _VERBOSE.fullmatch(line):
            listed[named[1]] = named[2] or listed.get(named[1], "")
        elif _CAPTURED.fullmatch(line):
            is_output = True
        elif re.match(r"Ran \d+ tests? in ", line):
            reports.append(("", []))
        elif not is_output or (not reports[-1][0] and _PYTEST_FRAME.fullmatch(line)):
            reports[-1][1].append(line)
    return reports, listed


def _failures(test: str, lines: Iterable[str]) -> Iterator[Failure]:
    """A test has one failure. Outside a test, each chain of traces is one."""
    chains = [[trace for trace in chain if trace.frames or trace.error] for chain in _chains(lines, apart=not test)]
    if test:
        chains = [[trace for chain in reversed(chains) for trace in chain] or [_Trace()]]
    for chain in chains:
        told = [Failure("", t.error[:_LONGEST_ERROR], tuple(t.frames[:: -1 if t.is_reversed else 1])) for t in chain]
        if test or any(each.frames for each in told):
            yield told[-1]._replace(test=test, causes=tuple(told[:-1]))


def _chains(lines: Iterable[str], *, apart: bool) -> list[list[_Trace]]:
    """Each has the first cause first. The members of an exception group follow the chain that ends in the group."""
    chains, marked, indent, in_group = [[_Trace()]], "", -1, False
    for line in lines:
        in_group = in_group or line.lstrip().startswith("+ Exception Group Traceback")
        line = _GROUP_MARGIN.sub("", line) if in_group else line
        words, trace = line.strip(), chains[-1][-1]
        indent = -1 if line.startswith("_ _ ") else indent
        # In pytest's long style such a line is source, even if a docstring in it shows a trace.
        if not apart and indent < 0 and line.startswith("    "):
            continue
        if words.startswith(_NEXT_TRACE):
            chains[-1].append(_Trace())
        elif words.endswith(("(most recent call last):", "(most recent call first):")):
            if trace.frames:
                chains.append([_Trace()])
            chains[-1][-1].is_reversed = words.endswith("first):")
        elif line.startswith("E "):
            # A syntax error names its place with no function. Other traces here are a part of the message.
            if (frame := _FRAME.fullmatch(line[1:])) and not (frame[4] or trace.error):
                trace.frames.append(Frame(frame[2], int(frame[3])))
            elif not trace.error and (not _is_syntax_error(trace) or re.match(r"E +\w+Error: ", line)):
                trace.error = words[1:].strip()
        elif frame := _FRAME.fullmatch(line):
            if not trace.error:
                trace.frames.append(Frame(frame[2], int(frame[3]), frame[4] or ""))
                indent = len(frame[1])
        elif frame := _PYTEST_FRAME.fullmatch(line):
            if apart and _REMARK.match(frame[4] or ""):
                continue
            trace.frames.append(Frame(frame[1], int(frame[2]), frame[3] or "", marked))
            trace.error, marked, indent = trace.error or frame[4] or "", "", 0 if frame[3] else -1
            if apart and frame[4]:
                chains.append([_Trace()])
        elif line.startswith("> "):
            marked = words[1:].strip()
        elif words and trace.frames and indent >= 0 and not trace.error:
            depth = len(line) - len(line.lstrip())
            if depth < max(indent, 1) and _ERROR.fullmatch(words) and (indent or _is_class(words)):
                trace.error = words
            elif depth > indent and not trace.frames[-1].code:
                trace.frames[-1] = trace.frames[-1]._replace(code=words)
    return chains


def _is_syntax_error(trace: _Trace) -> bool:
    return len(trace.frames) > 1 and not (trace.frames[-1].function or trace.frames[-1].code)


def _is_class(words: str) -> bool:
    return words.partition(":")[0].rpartition(".")[2][:1].isupper()
