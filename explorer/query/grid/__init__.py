"""One question to every document: each is searched by itself, and then their answers are compared."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from explorer.messages import Message
from explorer.model.evidence import Document
from explorer.model.grid import Cell, Column, Grid
from explorer.model.search import Filter
from explorer.query.grid.judging import judged
from explorer.query.grid.offers import HITS_READ, Offer, offers_in
from explorer.query.retrieve import Retriever
from explorer.store.protocol import Store

__all__ = ["OnCell", "fill_column", "rows_of"]

OnCell = Callable[[str, str, Cell], object]
"""Takes the question, the document's path and the cell."""


def rows_of(store: Store, within: Filter, *, hidden_text: bool) -> Grid:
    """A file with no text to judge it by may belong, so it stays unless its path rules it out."""
    ledger = sorted(store.evidence.documents(), key=lambda document: document.path.casefold())
    passing = store.search.documents(within) if within.needs_text else None
    containers = {document.container for document in ledger}
    with_text = store.search.documents(Filter(documents=tuple(containers)))
    documents = tuple(
        document
        for document in ledger
        if within.admits_path(document.path)
        if passing is None or document.path in passing or (document.is_problem and document.state != "partial")
        # An archive or a mailbox says nothing itself, and what it holds has rows.
        if document.path not in containers or document.path in with_text or document.is_problem
    )
    warnings = []
    wider = store.search.documents(replace(within, undated=True)) if within.is_dated else set()
    if undated := len(wider.difference(passing or ())):
        warnings.append(Message("Files with no date were left out: {count:,}.", count=undated))
    if not hidden_text and (hiding := sum(bool(document.hidden) for document in documents)):
        warnings.append(Message("Documents whose hidden text was withheld: {count:,}.", count=hiding))
    return Grid(documents, (), within, hidden_text, tuple(warnings))


def fill_column(
    store: Store,
    retriever: Retriever,
    grid: Grid,
    question: str,
    warnings: list[str],
    on_cell: OnCell,
    report: Callable[[int], object],
) -> Column:
    """Each document is read in a snapshot of its own, so that a long run holds up no writer."""
    ranked = retriever.asking(question, HITS_READ, warnings)

    def read(document: Document) -> list[Offer]:
        ranking = ranked(replace(grid.within, documents=(document.path,)))
        shown = [h for h in ranking.hits if grid.hidden_text or not document.hides(h.passage.start, h.passage.end)]
        return offers_in(store.search, replace(ranking, hits=shown))

    offers, drafts = [], []
    for done, document in enumerate(grid.documents):
        report(done)
        offers.append(store.snapshot(partial(read, document)))
        drafts.append(_for(document, judged(offers[-1:])[0]))
        on_cell(question, document.path, drafts[-1])
    cells = {each.path: _for(each, cell) for each, cell in zip(grid.documents, judged(offers), strict=True)}
    for (path, cell), draft in zip(cells.items(), drafts, strict=True):
        if cell != draft:
            on_cell(question, path, cell)
    return Column(question, cells)


def _for(document: Document, cell: Cell) -> Cell:
    return Cell("unread") if cell.state == "blank" and document.is_problem else cell
