"""The review grid: its questions, its cells, their short values, and the spreadsheet."""

import os
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from explorer.errors import InputError
from explorer.gate import Clearance, Gate
from explorer.gate.grid import cleared_grid
from explorer.llm.chat import Chat
from explorer.llm.connections import Connection
from explorer.llm.tokens import request_tokens
from explorer.messages import Message
from explorer.model.answer import Usage
from explorer.model.graph import Quote
from explorer.model.grid import Cell, Column, Grid
from explorer.model.search import Filter
from explorer.progress import Progress, Report, silent
from explorer.query.grid import OnCell, fill_column, rows_of
from explorer.query.grid.reply import column_material
from explorer.query.grid.values import REPLY_TOKENS, KeptValues, value_in, value_request, with_value
from explorer.query.library import Material
from explorer.query.retrieve import Retriever
from explorer.store.protocol import Record, Store
from explorer.store.snapshots import in_one_snapshot
from explorer.text import stable_id, well_formed
from explorer.workspace.browse import Browser
from explorer.workspace.targets import refuse_source

_QUESTIONS = ("setting", "grid_questions")


@dataclass(frozen=True, slots=True)
class ValuesEstimate:
    """Of the `quotes` that may be sent, the `cached` ones cost nothing."""

    quotes: int
    cached: int
    usage: Usage
    destination: str
    remote: bool

    def __str__(self) -> str:
        work = f"{self.quotes - self.cached} quotes to send ({self.cached} done before)"
        return f"{work}: {self.usage}. To {self.destination}."


def _unseen(question: str, path: str, cell: Cell) -> None:
    """For a caller that waits for the whole grid."""


class Grids:
    """`hidden` has names or ids of nodes, and `excluded` globs of documents. They withhold as they do in an export."""

    def __init__(self, store: Store, browser: Browser, retriever: Retriever) -> None:
        self._store, self._browser, self._retriever = store, browser, retriever
        self._values = KeptValues(store.records)

    def questions(self) -> list[str]:
        """Those that are kept with the workspace."""
        return list(self._store.records.get(*_QUESTIONS) or ())

    def keep(self, questions: Iterable[str]) -> None:
        self._store.records.put([Record(*_QUESTIONS, _distinct(questions))])

    def stamp(self) -> str:
        """Changes when the cells may. A correction or a new finding changes none."""
        totals, documents = self._store.search.totals(), self._store.evidence.documents()
        return stable_id(totals.embedded == totals.passages, *((d.path, d.stamp, d.kind, d.date) for d in documents))

    def rows(self, within: Filter | None = None, *, hidden_text: bool = False) -> Grid:
        """A grid with no columns yet."""
        return self._store.snapshot(partial(rows_of, self._store, within or Filter(), hidden_text=hidden_text))

    def fill(
        self,
        questions: Iterable[str] | None = None,
        *,
        within: Filter | None = None,
        hidden_text: bool = False,
        on_cell: OnCell = _unseen,
        progress: Report = silent,
    ) -> Grid:
        """Ask each document each question; with None, the kept ones.

        `on_cell(question, path, cell)` gets each cell at once, and again if the rest of its column changes it.
        """
        asked = self.questions() if questions is None else _distinct(questions)
        if not asked:
            raise InputError("The grid has no questions.")
        grid = self.rows(within, hidden_text=hidden_text)
        warnings, columns, size = list(grid.warnings), list[Column](), len(grid.documents)

        def report(done: int) -> None:
            progress(Progress("grid", len(columns) * size + done, len(asked) * size, asked[len(columns)]))

        for question in asked:
            columns.append(fill_column(self._store, self._retriever, grid, question, warnings, on_cell, report))
        return replace(grid, columns=tuple(columns), warnings=tuple(dict.fromkeys(warnings)))

    def page(self, question: str, within: Filter | None, skip: int, limit: int, *, hidden_text: bool) -> Material:
        """For a model: one question to some of the documents, through the gate."""
        rows = self.cleared(self.rows(within, hidden_text=hidden_text))
        paths = tuple(document.path for document in rows.documents[skip : skip + limit])
        notes = [f"{len(paths)} of {len(rows.documents)} files were asked.", *rows.warnings]
        if rest := len(rows.documents[skip + limit :]):
            notes.append(f"{rest} more files follow these. Ask with skip={skip + limit}.")
        if not paths:
            return Material(notes=tuple(notes))
        part = replace(within or Filter(), documents=paths)
        grid = self.cleared(self.fill([question], within=part, hidden_text=hidden_text))
        return column_material(grid.columns[0], notes)

    def estimate(
        self, grid: Grid, llm: Connection, *, hidden: Collection[str] = (), excluded: Collection[str] = ()
    ) -> ValuesEstimate:
        """What `add_values` would send, and where."""
        gate, usage, quotes, cached = self._gate(grid, hidden, excluded), Usage(estimated=True), 0, 0
        for column in grid.columns:
            known = self._values.of(column.question, _quotes(column), llm.model)
            for quote in _quotes(column):
                for cleared in gate.quotes([quote]):
                    quotes, cached = quotes + 1, cached + (quote in known)
                    if quote not in known:
                        usage += Usage(request_tokens(value_request(column.question, cleared)), REPLY_TOKENS, 1)
        return ValuesEstimate(quotes, cached, usage, llm.destination, llm.is_remote)

    def add_values(
        self,
        grid: Grid,
        llm: Connection,
        *,
        hidden: Collection[str] = (),
        excluded: Collection[str] = (),
        on_cell: OnCell = _unseen,
        progress: Report = silent,
    ) -> Grid:
        """Send each quote with its question, and keep the words that the model picks if the quote has them.

        Each reply is saved as it comes, so a run that was stopped goes on where it was.
        """
        chat, gate, warnings = Chat(llm), self._gate(grid, hidden, excluded), list(grid.warnings)
        waiting = [(column.question, quote) for column in grid.columns for quote in _quotes(column)]
        cells, dropped = {column.question: dict(column.cells) for column in grid.columns}, 0
        for done, (question, quote) in enumerate(waiting):
            tick = partial(progress, Progress("values", done, len(waiting), question))
            tick()
            gate = gate.renewed()
            if not (digest := self._digests([quote]).get(quote)) or not (cleared := gate.quotes([quote])):
                continue
            if quote in (known := self._values.of(question, [quote], llm.model)):
                value = known[quote]
            else:
                request = value_request(gate.prose(question), cleared[0])
                reply = chat.complete(request, _on_any(tick))
                warnings += filter(None, (*reply.warnings, reply.fault))
                value = None if reply.fault else value_in(reply.text, cleared[0])
                # What a model makes of a text with blots says nothing of the whole one.
                if not reply.fault and request == value_request(question, quote):
                    self._values.add(question, quote, digest, llm.model, value)
            dropped += value is None
            cell = cells[question][quote.document] = with_value(cells[question][quote.document], value)
            on_cell(question, quote.document, cell)
        if dropped:
            warnings.append(Message("Replies that gave no words of their quote, and were dropped: {n:,}.", n=dropped))
        columns = tuple(Column(*each) for each in cells.items())
        return replace(grid, columns=columns, warnings=tuple(dict.fromkeys(warnings)))

    def with_kept_values(self, column: Column) -> Column:
        """With what the last LLM said of its quotes. Nothing is sent."""
        known = self._values.of(column.question, _quotes(column))
        valued = {quote.document: with_value(column.cells[quote.document], value) for quote, value in known.items()}
        return Column(column.question, {**column.cells, **valued})

    def forget_values(self) -> None:
        self._values.clear()

    def export(
        self, grid: Grid, out: str | os.PathLike[str], *, hidden: Collection[str] = (), excluded: Collection[str] = ()
    ) -> Grid:
        """Write it as XLSX. Returns what was written, whose warnings tell what was withheld."""
        from explorer.export.grid_book import write_grid

        self.check_target(out := Path(out).expanduser())
        write_grid(written := self.cleared(grid, hidden=hidden, excluded=excluded), out)
        return written

    @in_one_snapshot
    def cleared(self, grid: Grid, *, hidden: Collection[str] = (), excluded: Collection[str] = ()) -> Grid:
        """As it may be shown to others."""
        quotes = {quote for column in grid.columns for quote in _quotes(column)}
        if len(self._digests(quotes)) < len(quotes):
            raise InputError("The documents have changed since the grid was filled. Fill it again.")
        return cleared_grid(self._gate(grid, hidden, excluded), grid)

    def check_target(self, out: Path) -> None:
        """Raises now what `export` would raise after the long work."""
        from explorer.export.grid_book import check_ending

        check_ending(out)
        refuse_source(self._store, out)

    def _gate(self, grid: Grid, hidden: Collection[str], excluded: Collection[str]) -> Gate:
        """A date filter lets no undated file out."""
        within = replace(grid.within, undated=False)
        return Gate(self._store, Clearance(within, excluded, self._browser.ids(hidden), hidden_text=grid.hidden_text))

    def _digests(self, quotes: Collection[Quote]) -> dict[Quote, str]:
        """Of the passages that still have these words in these places. The gate judges a quote by its place."""
        passages = self._store.evidence.passages({quote.passage for quote in quotes})
        return {
            quote: own.digest
            for quote in quotes
            if (own := passages.get(quote.passage))
            if own.text[quote.start - own.start : quote.end - own.start] == quote.text
        }


def _distinct(questions: Iterable[str]) -> list[str]:
    if isinstance(questions, str):
        raise InputError("Give the questions as a list.")
    return list(dict.fromkeys(filter(None, (" ".join(well_formed(each).split()) for each in questions))))


def _quotes(column: Column) -> list[Quote]:
    return [cell.quote for cell in column.cells.values() if cell.quote]


def _on_any(action: Callable[[], object]) -> Callable[[object], None]:
    def heard(event: object) -> None:
        action()

    return heard
