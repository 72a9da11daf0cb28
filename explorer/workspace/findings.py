"""The findings, and the report that they make. Each change is a journal entry, which `edits.undo` takes back."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.edits.findings import FindingChange
from explorer.edits.journal import Journal
from explorer.errors import InputError
from explorer.gate import Clearance, Gate
from explorer.messages import Message
from explorer.model.findings import Drawing, Finding, Pin
from explorer.model.paper import Paper
from explorer.model.search import Filter
from explorer.text import well_formed
from explorer.workspace.pinned import entries, put_pin, read_findings, twin_of
from explorer.workspace.quoting import quote_in
from explorer.workspace.recording import Correction, Recorder

if TYPE_CHECKING:
    from explorer.query.library import Material
    from explorer.workspace.papers import PaperReport
    from explorer.workspace.pins import Pins


class Findings(Recorder):
    """A finding is named by its `number`, which is that of the `Correction` that added it.

    A new or moved one goes `before` another, or else to the end.
    """

    def all(self) -> list[Finding]:
        """In the report's order, headings among them."""
        return self._store.snapshot(lambda: read_findings(self._store))

    def pins(self, language: str = "en") -> "Pins":
        from explorer.workspace.pins import Pins

        return Pins(self._store, language)

    def add(self, document: str, quote: str, note: str = "", *, before: int = 0) -> Correction:
        """Pin these words of a document."""
        return self.pin(self.pins().quote(quote_in(self._store, document, quote)), note, before=before)

    def heading(self, title: str, note: str = "", *, before: int = 0) -> Correction:
        return self.pin(Pin("heading", _heading(title)), note, before=before)

    def pin(self, pin: Pin, note: str = "", *, before: int = 0, once: bool = False) -> Correction:
        """With `once`, what is pinned already is refused, unless it is outdated: that is renewed in its place."""
        if not (pin.title or pin.blocks or pin.drawing or pin.kind == "text"):
            raise InputError("There is nothing to pin.")
        summaries = {"heading": Message("Add a heading"), "text": Message("Add a paragraph")}
        with self._store.writing():
            self._require([before] if before else [])
            twin = twin_of(self._store, pin) if once else None
            if twin and not twin.outdated:
                raise InputError("This is among the findings already.")
            put_pin(self._store, Journal(self._store, self._person).next_number(), pin)
            if twin:
                return self._change(
                    Message("Renew an outdated finding"), FindingChange(action="add", renews=twin.number)
                )
            change = FindingChange(action="add", before=before, note=_tidy(note) or None)
            return self._change(summaries.get(pin.kind, Message("Pinned to the findings")), change)

    def write(self, number: int, *, title: str | None = None, note: str | None = None) -> Correction:
        """Give it another title or note. None stays as it is."""
        if title is not None:
            is_heading = any(each.number == number and each.pin.kind == "heading" for each in self.all())
            title = _heading(title) if is_heading else " ".join(well_formed(title).split())
        change = FindingChange(action="write", numbers=(number,), title=title, note=note and _tidy(note))
        return self._change(Message("Change the wording of a finding"), change)

    def move(self, *numbers: int, before: int = 0) -> Correction:
        if before in numbers:
            raise InputError("A finding cannot go before itself.")
        return self._change(
            Message("Move findings"), FindingChange(action="move", numbers=_some(numbers), before=before)
        )

    def remove(self, *numbers: int) -> Correction:
        """What stood under a removed heading stays."""
        change = FindingChange(action="remove", numbers=_some(numbers))
        return self._change(Message("Remove findings: {count:,}", count=len(change.numbers)), change)

    def picture(self, drawing: Drawing, language: str = "en") -> str:
        """A pinned view as SVG, for the user's own eyes."""
        from explorer.export.report import drawn

        store, schema = self._store, self._schema
        return store.snapshot(lambda: drawn(store, Gate(store, Clearance(hidden_text=True)), drawing, language, schema))

    def report(
        self,
        out: str | os.PathLike[str],
        *,
        title: str = "",
        language: str = "",
        hidden: Collection[str] = (),
        excluded: Collection[str] = (),
        hidden_text: bool = False,
    ) -> "PaperReport":
        """Write DOCX, HTML or Markdown, by the ending. The last three withhold as they do in `export`."""
        from explorer.export.report import language_of_findings, report
        from explorer.gate.findings import cleared_findings
        from explorer.workspace.papers import publish_paper

        store, notes = self._store, list[Message]()

        def compose(gate: Gate) -> Paper:
            if not (findings := read_findings(store)):
                raise InputError("There are no findings yet. Pin some first.")
            cleared = cleared_findings(store, gate, findings, lost_too=True)
            counted = (
                Message("Findings that were withheld: {count:,}.", count=len(findings) - len(cleared)),
                Message("Findings withheld in part: {count:,}.", count=sum(not each.is_whole for each in cleared)),
                Message(
                    "Findings whose source has changed or is gone: {count:,}.",
                    count=sum(bool(each.finding.lost) for each in cleared),
                ),
                Message(
                    "Findings to pin again, since their facts were corrected: {count:,}.",
                    count=sum(each.finding.outdated for each in cleared),
                ),
            )
            notes[:] = [note for note in counted if note.values["count"]]
            wording = language or language_of_findings([each.finding for each in cleared])
            return report(store, gate, cleared, title, wording, self._schema)

        clearance = Clearance(hidden=self._browser.ids(hidden), excluded=excluded, hidden_text=hidden_text)
        written = publish_paper(store, Path(out), clearance, compose)
        return replace(written, left_out=(*notes, *written.left_out))

    def material(self, within: Filter | None, skip: int, limit: int, *, hidden_text: bool) -> "Material":
        """For a model: the lines that the documents bear out now. The user's own words stay here."""
        from explorer.gate.findings import cleared_findings
        from explorer.query.library import Fact, Material

        def gather() -> Material:
            gate = Gate(self._store, Clearance(within, hidden_text=hidden_text))
            cleared = cleared_findings(self._store, gate, read_findings(self._store), lost_too=False)
            facts = [
                Fact(
                    "Pinned quote" if block.kind == "quotation" else " | ".join(line.text for line in row),
                    quotes,
                    needs_all=True,
                )
                for finding, _ in cleared
                if not finding.outdated
                for block in finding.pin.blocks
                for row in block.rows
                if (quotes := tuple(quote for line in row for quote in line.quotes))
            ]
            notes = [f"Pinned lines: {len(facts)}."]
            notes += [f"More follow. Ask with skip={skip + limit}."] * (len(facts) > skip + limit)
            return Material(chains=tuple((fact,) for fact in facts[skip : skip + limit]), notes=tuple(notes))

        return self._store.snapshot(gather)

    def _change(self, summary: Message, change: FindingChange) -> Correction:
        with self._store.writing():
            self._require([*change.numbers, *filter(None, [change.before])])
            return self._record("finding", summary, (), finding=change)

    @contextmanager
    def _journal(self) -> Iterator[Journal]:
        """The graph stays as it is."""
        yield Journal(self._store, self._person)

    def _require(self, numbers: Sequence[int]) -> None:
        if numbers and (unknown := set(numbers) - entries(self._store).keys()):
            raise InputError("No finding has the number {number}. `findings list` shows them.", number=min(unknown))


def _some(numbers: Sequence[int]) -> tuple[int, ...]:
    if not numbers:
        raise InputError("Give the number of a finding.")
    return tuple(dict.fromkeys(numbers))


def _heading(title: str) -> str:
    if not title.strip():
        raise InputError("A heading cannot be empty.")
    return " ".join(well_formed(title).split())


def _tidy(note: str) -> str:
    return "\n".join(line.rstrip() for line in well_formed(note).strip().splitlines())
