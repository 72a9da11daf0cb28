"""What the user has pinned for a report."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from explorer.model.graph import Point, Quote, RelationKey
from explorer.model.paper import Block, Line, quotes_in

FindingKind = Literal[
    "heading", "text", "quote", "fact", "path", "answer", "view", "dossier", "timeline", "conflict", "grid"
]
Standing = Literal["same", "edited", "changed", "gone"]
"""Of a quote's file since it was pinned. An `edited` one still has the words, and a `changed` one does not."""
LOST: tuple[Standing, ...] = ("changed", "gone")


@dataclass(frozen=True, slots=True)
class Drawing:
    """A part of the graph. It is drawn anew for each report, so that the gate decides what is in the picture."""

    nodes: tuple[str, ...]
    relations: tuple[RelationKey, ...]
    positions: tuple[Point, ...] = ()
    as_of: str | None = None


@dataclass(frozen=True, slots=True)
class Pin:
    """What was shown, as it will stand in the report under its `title`. It is kept as it is, with its quotes.

    It leaves the laptop only if all that it `drew_on`, cited or not, may.
    """

    kind: FindingKind
    title: str = ""
    blocks: tuple[Block, ...] = ()
    drawing: Drawing | None = None
    drew_on: tuple[Quote, ...] = ()

    def quotes(self) -> Iterator[Quote]:
        """Cited or not, with repeats."""
        yield from quotes_in(self.blocks)
        yield from (quote for block in self.blocks for quote in block.drawn_from)
        yield from self.drew_on

    def requoted(self, change: Callable[[Quote], Quote]) -> "Pin":
        def block_with(block: Block) -> Block:
            rows = tuple(tuple(map(line_with, row)) for row in block.rows)
            if block.kind == "quotation":
                rows = tuple(tuple(line._replace(text=line.quotes[0].text) for line in row) for row in rows)
            return replace(block, rows=rows, drawn_from=tuple(map(change, block.drawn_from)))

        def line_with(line: Line) -> Line:
            return line._replace(quotes=tuple(dict.fromkeys(map(change, line.quotes))))

        return replace(self, blocks=tuple(map(block_with, self.blocks)), drew_on=tuple(map(change, self.drew_on)))

    def only(self, may_stay: Callable[[Quote], bool]) -> "Pin":
        """Without each row and picture that rests on another quote. With no source left, it keeps only its kind."""
        if all(map(may_stay, self.quotes())):
            return self
        blocks: list[Block] = []
        for block in self.blocks:
            rows = tuple(row for row in block.rows if all(may_stay(quote) for line in row for quote in line.quotes))
            if rows and all(map(may_stay, block.drawn_from)):
                blocks.append(replace(block, rows=rows))
        rest = replace(self, blocks=tuple(blocks))
        # The title of a path or a conflict tells of all its parts.
        is_divisible = self.kind not in ("path", "conflict") and all(map(may_stay, self.drew_on))
        return rest if is_divisible and any(rest.quotes()) else Pin(self.kind)


@dataclass(frozen=True, slots=True)
class Finding:
    """Its quotes are where their words now stand, and `standings` tells of each one's file.

    `hidden` quotes were hidden text. `undrawn` counts the nodes and lines of a view that the graph no longer has.
    An `erased` one lost some or all of itself with a forgotten source. It is `outdated` if a fact that was read
    from its quotes has since been corrected or dropped.
    """

    number: int
    pin: Pin
    note: str = ""
    standings: Mapping[Quote, Standing] = field(default_factory=dict)
    hidden: frozenset[Quote] = frozenset()
    undrawn: int = 0
    erased: bool = False
    outdated: bool = False

    @property
    def gist(self) -> str:
        """What names it in a list."""
        texts = (line.text for block in self.pin.blocks for line in block.lines)
        return self.pin.title or next(filter(None, texts), self.note)

    @property
    def lost(self) -> list[Quote]:
        """The cited quotes that no document bears out now."""
        return [quote for quote in dict.fromkeys(quotes_in(self.pin.blocks)) if self.standings[quote] in LOST]
