"""One question to every document: each is searched by itself, and then their answers are compared."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from explorer.messages import Message, quoted
from explorer.model.evidence import Document
from explorer.model.grid import Cell, Column, Grid
from explorer.model.search import Filter
from explorer.query.grid.judging import judged
from explorer.query.grid.offers import HITS_READ, Offer, is_foreign, offers_in, unknown_words
from explorer.query.retrieve import Retriever
from explorer.query.retrieve.hybrid import Ranking
from explorer.query.retrieve.relevance import script_of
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
    wordings = [retriever.asking(each, HITS_READ, warnings) for each in _wordings(question)]
    by_wording: defaultdict[int, list[_Reading]] = defaultdict(list)
    cells = {}
    for done, document in enumerate(grid.documents):
        report(done)
        reading = store.snapshot(partial(_read, store, grid, wordings, document))
        by_wording[reading.wording].append(reading)
        cells[document.path] = reading.cell(judged([reading.offers])[0])
        on_cell(question, document.path, cells[document.path])
    for readings in by_wording.values():
        for reading, found in zip(readings, judged([each.offers for each in readings]), strict=True):
            if (cell := reading.cell(found)) != cells[path := reading.document.path]:
                cells[path] = cell
                on_cell(question, path, cell)
    unknown = dict.fromkeys(word for readings in by_wording.values() for each in readings for word in each.unknown)
    if unknown:
        warnings.append(Message("No document has these words, which may be misspelt: {words}.", words=quoted(unknown)))
    return Column(question, cells)


class _Reading(NamedTuple):
    """`wording` is the number of the one that the document was asked in."""

    document: Document
    wording: int
    offers: list[Offer]
    unknown: Sequence[str] = ()
    is_foreign: bool = False

    def cell(self, found: Cell) -> Cell:
        """Only a search that could have found the answer leaves a blank."""
        if found.state == "blank" and self.document.is_problem:
            return Cell("unread")
        return Cell("foreign") if found.state == "blank" and self.is_foreign else found


def _wordings(question: str) -> list[str]:
    """Its translations follow a bar. A bar between words of one language is only a part of the question."""
    parts = [part.strip() for part in question.split("|") if part.strip()]
    return parts if len(set(map(script_of, parts))) == len(parts) > 1 else [question]


def _read(store: Store, grid: Grid, wordings: Sequence[Callable[[Filter], Ranking]], document: Document) -> _Reading:
    foreign = []
    for number, ranked in enumerate(wordings):
        ranking = ranked(replace(grid.within, documents=(document.path,)))
        shown = [h for h in ranking.hits if grid.hidden_text or not document.hides(h.passage.start, h.passage.end)]
        offers = offers_in(store.search, replace(ranking, hits=shown))
        if not is_foreign(ranking):
            return _Reading(document, number, offers, unknown_words(ranking) if offers else ())
        foreign.append(_Reading(document, number, offers, is_foreign=True))
    return foreign[0]
