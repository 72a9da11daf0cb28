"""What the agent has in a workspace of source code. A tool's docstring is what a model reads."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Annotated

from pydantic import Field

from explorer.code.module import Unit
from explorer.errors import InputError
from explorer.gate.redaction import BLOT
from explorer.model.diagnosis import Failure, RunFile
from explorer.model.evidence import HEADING_JOINT, Passage
from explorer.model.graph import Quote
from explorer.query.library import Fact, Material
from explorer.query.tools import Tool, tool_of
from explorer.store.protocol import Store
from explorer.text import trimmed
from explorer.workspace.diagnosing import Code, cleared_code
from explorer.workspace.library import Library

_SUSPECTS, _READ_AT_ONCE, _FAILURES, _NAMESAKES, _LINKS = 8, 3, 3, 3, 12

Function = Annotated[str, Field(min_length=1, description="A name, such as parse, Cart.total or shop.cart.Cart")]


class CodeTools:
    """All is worked out from the text that the gate lets through, so no reason can name what it keeps back."""

    def __init__(self, store: Store, library: Library) -> None:
        self._store, self._library = store, library

    def tools(self) -> list[Tool]:
        return [tool_of(function, self) for function in (CodeTools.read_function, CodeTools.callers)]

    def read_function(self, name: Function) -> Material:
        """Read the source of a function or a class, and list what it calls."""
        units, program = self._named(name), self._code.program
        called = (link.unit for unit in units for link in program.callees(unit) if link.certainty >= 0.5)
        names = "; ".join([*dict.fromkeys(map(_label, called))][:_LINKS])
        passages = (passage for unit in units for passage in self._passages(unit.document, unit.start, unit.end))
        return Material(tuple(passages), notes=(f"It calls or uses: {names}",) if names else ())

    def callers(self, name: Function) -> Material:
        """List the lines that call a function, those of tests last."""
        found = [(*each, unit) for unit in self._named(name) for each in self._code.program.callers(unit)]
        found.sort(key=lambda each: (each[0].in_tests, -each[2]))
        chains = [
            (Fact(f"{caller.name}, line {reference.line}, {'calls' if sure == 1 else 'may call'} {unit.name}", quotes),)
            for caller, reference, sure, unit in found[:_LINKS]
            if (quotes := self._quotes(caller.document, reference.line))
        ]
        return Material(chains=tuple(chains), notes=(f"Places that may call {name}: {len(found)}.",))

    def briefing(self, log: RunFile, coverage: RunFile | None) -> Material:
        """Of the log, only tests' names and errors leave: its output and its values of variables stay."""
        found = self._code.diagnosis(log, coverage, _SUSPECTS)
        suspects = [own for own in found.suspects if self._quotes(own.document, own.line)]
        if not suspects:
            raise InputError("Nothing in the log leads to code that may be sent.")
        notes = [f"Failures: {len(found.failures)}.", *map(self._told, found.failures[:_FAILURES])]
        notes += (
            f"Suspect {rank}: {own.function} in {own.document}, line {own.line}. {' '.join(own.why)}"
            for rank, own in enumerate(suspects, 1)
        )
        places = [(own.document, own.line) for own in suspects[:_READ_AT_ONCE]]
        places[1:1] = [(frame.document, frame.line) for frame in found.failures[0].frames if frame.document][:1]
        passages = (passage for document, line in places for passage in self._passages(document, line, line))
        return Material(tuple(dict.fromkeys(passages)), notes=tuple(notes))

    @cached_property
    def _code(self) -> Code:
        return cleared_code(self._store, self._library)

    def _named(self, name: str) -> list[Unit]:
        """A model may write a name as pytest does."""
        name = name.strip().removesuffix("()").replace(".py::", ".").replace("::", ".").replace("/", ".")
        if not (units := self._code.program.named(name)):
            raise InputError("No function or class is named {name}. Try another spelling, or search.", name=name)
        return sorted(units, key=lambda unit: (unit.name != name, unit.in_tests))[:_NAMESAKES]

    def _passages(self, document: str, first: int, last: int) -> Iterator[Passage]:
        module = self._code.program.module(document)
        ids = self._code.passages(document, *module.span(first, last))
        cleared = self._library.passages(ids)
        for passage in (cleared[key] for key in ids if key in cleared):
            start, end = (module.text.count("\n", 0, offset) + 1 for offset in (passage.start, passage.end))
            yield replace(passage, heading=f"{passage.heading.rpartition(HEADING_JOINT)[2]}, lines {start}-{end}")

    def _quotes(self, document: str, line: int) -> tuple[Quote, ...]:
        module = self._code.program.module(document)
        start, end = trimmed(module.text, *module.span(line))
        quote = self._code.placed(Quote(document, None, start, end, module.text[start:end]))
        return () if BLOT in quote.text else tuple(self._library.gate.quotes([quote]))

    def _told(self, failure: Failure) -> str:
        def trace(own: Failure) -> str:
            frames = (f"{f.function} ({f.document}, line {f.line})" for f in own.frames if f.document)
            return f"{' > '.join(frames)}: {own.error}"

        gate = self._library.gate
        causes = "".join(f" Caused by: {trace(cause)}" for cause in reversed(failure.causes[:2]))
        return gate.prose(gate.title(f"{failure.test or 'The program'} failed. {trace(failure)}{causes}"))


def _label(unit: Unit) -> str:
    return f"{unit.name} ({unit.document})"
