"""A document for people to read, such as a report or a dossier. All its text is plain, and each writer keeps it so."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from explorer.model.graph import Quote

BlockKind = Literal["heading", "paragraph", "remark", "bullets", "table", "quotation", "picture", "rule"]


class Line(NamedTuple):
    """A sentence, an item or a cell. The numbers of its `quotes` follow it, so give all that it rests on."""

    text: str
    quotes: tuple[Quote, ...] = ()
    strong: bool = False


Words = Line | str


@dataclass(frozen=True, slots=True)
class Block:
    """A row is an item, a table's cells or a paragraph's sentences, and is withheld whole."""

    kind: BlockKind
    rows: tuple[tuple[Line, ...], ...]
    level: int = 0
    columns: tuple[str, ...] = ()
    svg: str = ""
    drawn_from: tuple[Quote, ...] = ()

    @property
    def lines(self) -> list[Line]:
        return [line for row in self.rows for line in row]

    @property
    def line(self) -> Line:
        return self.rows[0][0]


def heading(text: str, level: int = 1) -> Block:
    """Levels are 1 to 3, under the paper's title."""
    return Block("heading", _rows([[text]]), level=level)


def paragraph(*sentences: Words) -> Block:
    return Block("paragraph", _rows([sentences]))


def remark(words: Words) -> Block:
    """A quiet line, such as a caveat."""
    return Block("remark", _rows([[words]]))


def bullets(items: Iterable[Words]) -> Block:
    return Block("bullets", _rows([item] for item in items))


def table(columns: Sequence[str], rows: Iterable[Sequence[Words]]) -> Block:
    return Block("table", _rows(rows), columns=tuple(columns))


def quotation(quote: Quote) -> Block:
    """Its words, set apart, with the file and the page."""
    return Block("quotation", _rows([[Line(quote.text, (quote,))]]))


def picture(svg: str, caption: Words = "", drawn_from: Iterable[Quote] = ()) -> Block:
    """Once pinned, it leaves the laptop only if all that it was `drawn_from` may."""
    return Block("picture", _rows([[caption]]), svg=svg, drawn_from=tuple(map(placed, drawn_from)))


def rule() -> Block:
    """Ends what stands under a heading, where no other follows."""
    return Block("rule", ((),))


def placed(quote: Quote) -> Quote:
    """Only the place and the words, which make it one source wherever it is cited."""
    return Quote(*quote[:5])


def quotes_in(blocks: Iterable[Block]) -> Iterator[Quote]:
    """In reading order, with repeats."""
    return (quote for block in blocks for line in block.lines for quote in line.quotes)


@dataclass(frozen=True, slots=True)
class Paper:
    """`remarks` are said of some sources, such as that the file has changed."""

    title: str
    blocks: Sequence[Block]
    subtitle: str = ""
    language: str = "en"
    remarks: Mapping[Quote, str] = field(default_factory=dict)

    def sources(self) -> dict[Quote, int]:
        """Numbered from 1, in the order in which they are first cited."""
        return {quote: number for number, quote in enumerate(dict.fromkeys(quotes_in(self.blocks)), 1)}


def _rows(rows: Iterable[Sequence[Words]]) -> tuple[tuple[Line, ...], ...]:
    return tuple(tuple(map(_line, row)) for row in rows)


def _line(words: Words) -> Line:
    if isinstance(words, Line):
        return Line(words.text, tuple(dict.fromkeys(map(placed, words.quotes))), words.strong)
    return Line(words)
