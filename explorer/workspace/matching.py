"""Every match of a query: for the user's own eyes, and as a spreadsheet for others."""

from dataclasses import replace
from pathlib import Path

from explorer.errors import InputError
from explorer.gate import Clearance, Gate
from explorer.model.matches import FindResult
from explorer.model.search import Filter
from explorer.progress import Report
from explorer.query.find import find
from explorer.store.protocol import Store
from explorer.workspace.targets import refuse_source
from explorer.workspace.views import Views


def find_here(
    store: Store, views: Views, query: str, within: Filter | None, each: int | None, report: Report
) -> FindResult:
    if each is not None and each < 0:
        raise InputError("The number of matches from each file cannot be negative.")
    everything = Clearance(within, hidden_text=True)
    return store.snapshot(lambda: find(Gate(store, everything), query, each, ledger=views.ledger(), report=report))


def export_matches(store: Store, query: str, out: Path, clearance: Clearance, report: Report) -> FindResult:
    """What was written. Its warnings tell what was withheld. A date filter lets no undated file out."""
    from explorer.export.match_book import check_ending, write_matches

    check_ending(out)
    refuse_source(store, out)

    def gather() -> FindResult:
        gate = Gate(store, replace(clearance, within=clearance.within and replace(clearance.within, undated=False)))
        found = find(gate, query, None, report=report)
        return replace(found, query=gate.title(query), warnings=(*found.warnings, *gate.notes()))

    found = store.snapshot(gather)
    write_matches(found, out)
    return found
