"""All the source of a workspace. A file is parsed when something first leads to it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from explorer.code.logs import TestName
from explorer.code.module import UNKNOWN, Module, Reference, Target, Unit, dotted
from explorer.code.syntax import read_module
from explorer.code.targets import is_standard, meant
from explorer.model.diagnosis import Failure, Frame

_DEFINED = re.compile(r"^[ \t]*(?:async +)?(?:def|class) +(\w+)|^(\w+) *(?::[^=\n]+)?=", re.MULTILINE)
_LIBRARY = re.compile(r"/(?:(?:site|dist)-packages|lib/(?:python|pypy)[\d.]+t?|(?:python[\d.]*|x64|x86)/lib)/")
_MAKERS = ("__init__", "__new__", "__post_init__")
_SET_UP = ("setUp", "setUpClass", "asyncSetUp", "setup_method", "setup_class")
_COMMON_METHODS = {name for kind in (str, list, dict, set) for name in dir(kind)}
_MOST_NAMESAKES = 12


class Link(NamedTuple):
    """Code that a name may lead to. `certainty` is 1 for a plain call. A variable has the `line` that sets it."""

    unit: Unit
    certainty: float
    line: int = 0


class Program:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = texts
        self._modules: dict[str, Module] = {}
        self._defining: dict[str, list[str]] = defaultdict(list)
        self._files: dict[str, list[str]] = defaultdict(list)
        self._links: dict[tuple[str, Target], list[Link]] = {}
        self._callees: dict[Unit, list[Link]] = {}
        for path, text in texts.items():
            self._files[PurePosixPath(path).name.casefold()].append(path)
            for name in {found[1] or found[2] for found in _DEFINED.finditer(text)}:
                self._defining[name].append(path)

    def module(self, path: str) -> Module:
        if path not in self._modules:
            self._modules[path] = read_module(path, self.texts[path])
        return self._modules[path]

    def named(self, name: str) -> list[Unit]:
        """The classes and functions with this name, which may begin with that of their class or module."""
        parts = tuple(name.split("."))
        units = (unit for path in self._defining.get(parts[-1], ()) for unit in self.module(path).units)
        return [unit for unit in units if (*dotted(unit.document), *unit.name.split("."))[-len(parts) :] == parts]

    def documents_like(self, file: str) -> list[str]:
        """Those whose paths end most like a path on any machine. A folder that differs rules out a bare name."""
        parts, shared = _slashed(file).split("/"), {}
        for path in self._files.get(parts[-1], ()):
            own = path.casefold().split("/")
            pairs = list(zip(reversed(own), reversed(parts), strict=False))
            count = next((at for at, (ours, theirs) in enumerate(pairs) if ours != theirs), len(pairs))
            if count > 1 or count == len(pairs):
                shared[path] = count, count == len(own)
        return [path for path, fit in shared.items() if fit == max(shared.values())]

    def placed(self, frame: Frame) -> tuple[Frame, bool]:
        """With its document, and its function and line as they are there; and whether those differ from the log's."""
        is_library = bool(_LIBRARY.search("/" + _slashed(frame.file)))
        similar = self.documents_like(frame.file)
        # An exact line tells our file from a namesake, whatever folders are above it.
        for path in dict.fromkeys([*similar, *self._files.get(_slashed(frame.file).rpartition("/")[2], ())]):
            module = self.module(path)
            is_named = path in similar and len(similar) == 1 and not (is_library and "/" not in path)
            if _is_at(frame, module, frame.line) and (is_named or frame.code):
                return _at(frame, module, frame.line), False
            if is_named:
                lines = [n for n in range(1, module.units[0].end + 1) if frame.code and _is_at(frame, module, n)]
                lines = lines or [unit.body for unit in module.units if unit.own_name == frame.function]
                if lines or not is_library:
                    return _at(frame, module, min(lines, key=lambda n: abs(n - frame.line), default=frame.line)), True
        return frame, False

    def unit_of(self, frame: Frame) -> Unit:
        return self.module(frame.document).unit_at(frame.line)

    def test_of(self, failure: Failure) -> Unit | None:
        """A test that a class inherits is found by its trace, or by its file and its own name."""
        name = TestName.of(failure.test)
        traced = (self.unit_of(frame) for frame in failure.frames if frame.document)
        if unit := next((unit for unit in traced if unit.own_name == name.parts[-1]), None):
            return unit
        for wanted in (name, name._replace(parts=name.parts[:-2] + name.parts[-1:])):
            for unit in self.named(name.parts[-1]):
                if wanted.matches(full_name(unit)):
                    return unit
        return None

    def preparing(self, test: Unit) -> Iterator[Unit]:
        """Its fixtures, and the methods that set it up."""
        folders = PurePosixPath(test.document).parents
        places = [test.document, *(str(folder / "conftest.py") for folder in folders)]
        names = list(test.parameters)
        for name in names:
            found = [unit for unit in self.named(name) if unit.document in places and unit.kind == "function"]
            if fixture := min(found, key=lambda unit: places.index(unit.document), default=None):
                names += [each for each in fixture.parameters if each not in names]
                yield fixture
        yield from (u for u in self.module(test.document).units if u.parent is test.parent and u.own_name in _SET_UP)

    def callees(self, unit: Unit) -> list[Link]:
        if unit not in self._callees:
            self._callees[unit] = self.links(unit, unit.references)
        return self._callees[unit]

    def callers(self, unit: Unit) -> Iterator[tuple[Unit, Reference, float]]:
        """Each place that may lead to it, with the certainty of that."""
        name = unit.parent.own_name if unit.parent and unit.own_name in _MAKERS else unit.own_name
        for path in (path for path, text in self.texts.items() if name in text):
            for other in self.module(path).units:
                for reference in (each for each in other.references if each.target[-1] == name):
                    if certainties := [link.certainty for link in self.links(other, [reference]) if link.unit is unit]:
                        yield other, reference, certainties[0]

    def links(self, source: Unit, references: Iterable[Reference]) -> list[Link]:
        """Each unit once, with the surest way to it. What is only named may be called later, or never."""
        best: dict[Unit, Link] = {}
        for target, _, kind in references:
            if kind != "import":
                if (key := (source.document, target)) not in self._links:
                    self._links[key] = list(self._resolved(*key))
                for link in self._links[key]:
                    link = link if kind == "call" else link._replace(certainty=0.8 * link.certainty)
                    if link.unit is not source and link.certainty > best.get(link.unit, Link(source, 0)).certainty:
                        best[link.unit] = link
        return list(best.values())

    def _resolved(self, source: str, target: Target) -> Iterator[Link]:
        """Where the imports do not tell which is meant, any of that name may be: so may a method that overrides."""
        name, paths = target[-1], self._defining.get(target[-1], [])
        if is_crowded := len(paths) > _MOST_NAMESAKES:
            paths = [path for path in paths if path == source or set(dotted(path)[-1:]) <= set(target)]
        found = [link for path in paths for link in _definitions(self.module(path), name)]
        sure = meant(
            target, source, ((link.unit.document, name if link.line else link.unit.name, link) for link in found)
        )
        methods = [link for link in found if link.unit.parent and link.unit.parent.kind == "class"]
        if sure:
            others = methods if sure in methods else []
        else:
            others = [] if is_standard(target) else methods if target[0] == UNKNOWN else found
        others = [link for link in others if link != sure and (link.unit.document == source or not link.unit.in_tests)]
        doubt = 0.3 if sure or is_crowded or name in _COMMON_METHODS else 0.9
        yield from self._entered(sure) if sure else ()
        for link in others:
            yield from self._entered(link._replace(certainty=link.certainty * doubt / len(others) ** 0.5))

    def _entered(self, link: Link) -> Iterator[Link]:
        """Naming a class may make an object, and Python calls that object's special methods unasked."""
        if link.unit.kind != "class":
            yield link
            return
        if any(step.writes for step in link.unit.steps[1:]):
            yield link._replace(certainty=0.3 * link.certainty)
        for unit in self.module(link.unit.document).units:
            if unit.parent is link.unit and unit.own_name.startswith("__") and unit.own_name.endswith("__"):
                yield Link(unit, link.certainty * (0.9 if unit.own_name in _MAKERS else 0.5))


def full_name(unit: Unit) -> TestName:
    return TestName((*dotted(unit.document), *unit.name.split(".")), "")


def _definitions(module: Module, name: str) -> Iterator[Link]:
    units = [unit for unit in module.units[1:] if unit.own_name == name]
    yield from (Link(unit, 1.0) for unit in reversed(units))
    steps = () if units else module.units[0].steps
    yield from [Link(module.units[0], 0.5, step.line) for step in steps if name in step.writes][:1]


def _slashed(file: str) -> str:
    return re.sub(r"[\\/]+", "/", file).removeprefix("./").casefold()


def _is_at(frame: Frame, module: Module, line: int) -> bool:
    if frame.code:
        return module.line(line) == frame.code
    unit, name = module.unit_at(line), frame.function.rpartition(".")[2]
    is_inside = name.startswith("<") or name in module.text[slice(*module.span(unit.start, unit.end))]
    return bool(module.line(line)) and is_inside


def _at(frame: Frame, module: Module, line: int) -> Frame:
    return Frame(frame.file, line, module.unit_at(line).name, module.line(line), module.path)
