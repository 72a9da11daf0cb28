"""The review grid: documents as rows, questions as columns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from explorer.model.evidence import Document
from explorer.model.graph import Quote
from explorer.model.search import Filter

CellState = Literal["answer", "doubtful", "blank", "unread", "foreign", "withheld"]
"""`blank`: the document was searched and no answer found. `unread`: none was found, but some or all of the file could
not be read. `foreign`: none was found, but the document is in another language than the question. `withheld`: there is
a quote, and it may not leave."""


class Cell(NamedTuple):
    """An `answer` and a `doubtful` cell have a `quote`. `value` is the few words of it that an LLM picked out."""

    state: CellState
    quote: Quote | None = None
    value: str = ""


@dataclass(frozen=True, slots=True)
class Column:
    """`cells` are by the document's path."""

    question: str
    cells: Mapping[str, Cell]

    def count(self, state: CellState) -> int:
        return sum(cell.state == state for cell in self.cells.values())


@dataclass(frozen=True, slots=True)
class Grid:
    """`within` chose the `documents`. What they hold but do not show is quoted only with `hidden_text`."""

    documents: tuple[Document, ...]
    columns: tuple[Column, ...] = ()
    within: Filter = field(default_factory=Filter)
    hidden_text: bool = False
    warnings: tuple[str, ...] = ()
