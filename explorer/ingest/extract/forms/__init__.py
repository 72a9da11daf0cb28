"""Facts that a layout states with no sentence: tables, lists, registry extracts and signature blocks."""

from collections.abc import Sequence

from explorer.ingest.extract.forms.cells import Cells
from explorer.ingest.extract.forms.records import Records
from explorer.ingest.extract.forms.tables import Table
from explorer.lang.found import Fact, Found, Span
from explorer.model.facts import Origin
from explorer.model.parsed import Block


class Forms:
    """`issuer` is whose officers, owners and subsidiaries a list names, unless it says otherwise."""

    origin: Origin = "rules"

    def __init__(
        self, blocks: Sequence[Block], text: str, parties: Sequence[Span] = (), issuer: Span | None = None
    ) -> None:
        self._blocks, self._text, self._parties, self._issuer = blocks, text, parties, issuer

    def find(self, earlier: Found) -> Found:
        cells = Cells(self._text, earlier.spans)
        records, table = Records(cells, self._parties, self._issuer), None
        facts: list[Fact] = []
        for block in self._blocks:
            if block.kind != "row":
                table = Table.headed_by(block, cells)
            if table and table.names_both_ends:
                facts += table.facts(block) if block.kind == "row" else ()
                records.interrupt()
            elif block.kind not in ("code", "struck"):
                records.read(block, table)
        facts += records.facts()
        used = {span.name for fact in facts for span in (fact.subject, fact.object)}
        return Found([span for span in cells.coined if span.name in used], facts)
