"""What a reader makes of a file: readable text, and its structure as offsets into that text."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

State = Literal["indexed", "partial", "empty", "locked", "needs_ocr", "unsupported", "too_large", "failed"]
BlockKind = Literal["heading", "paragraph", "item", "header", "row", "code", "struck"]

CELL_SEPARATOR = " | "


class Block(NamedTuple):
    """One stretch of text. Blocks are in order and never overlap.

    `level` is a heading's rank or a list item's depth, from 1. An item's span leaves out its bullet.
    A table is a `header` and the `row`s after it, and `cells` holds the span of each cell, empty ones included.
    What the file holds but does not show is in `hidden` blocks, and what it shows crossed out is in `struck` ones.
    """

    kind: BlockKind
    start: int
    end: int
    level: int = 0
    cells: tuple[tuple[int, int], ...] = ()
    hidden: bool = False


class Mark(NamedTuple):
    """Inline markup that carries meaning. `target` is a link's address as written."""

    kind: Literal["strong", "code", "link"]
    start: int
    end: int
    target: str = ""


class Address(NamedTuple):
    """A sender or a recipient. `email` is in lower case, and either it or `name` may be empty.

    The offsets are those of the whole address in the message's text, which begins with the name if there is one.
    """

    name: str
    email: str
    start: int
    end: int


class MailHeaders(NamedTuple):
    """`sent` is ISO 8601, in the sender's time zone. Ids have no angle brackets. `body` is the offset of the body."""

    senders: tuple[Address, ...] = ()
    to: tuple[Address, ...] = ()
    cc: tuple[Address, ...] = ()
    bcc: tuple[Address, ...] = ()
    sent: str | None = None
    message_id: str = ""
    in_reply_to: str = ""
    references: tuple[str, ...] = ()
    body: int = 0
    quoted: tuple[tuple[int, int], ...] = ()
    """Where the body had quotation marks at the starts of its lines."""


@dataclass(frozen=True, slots=True)
class Parsed:
    """`title`, `tags` and `date` (YYYY-MM-DD) come from metadata. `page_starts` has one offset a page."""

    text: str = ""
    blocks: tuple[Block, ...] = ()
    marks: tuple[Mark, ...] = ()
    page_starts: tuple[int, ...] = ()
    title: str = ""
    tags: tuple[str, ...] = ()
    date: str | None = None
    encoding: str | None = None
    state: State = "indexed"
    reason: str | None = None
    mail: MailHeaders | None = None
    created: str | None = None
    """When a PDF or an Office file was made, by its own properties. It says less than `date` does."""

    @property
    def hidden(self) -> tuple[tuple[int, int], ...]:
        """The span of each run of hidden blocks."""
        runs = (list(run) for is_hidden, run in groupby(self.blocks, lambda block: block.hidden) if is_hidden)
        return tuple((run[0].start, run[-1].end) for run in runs)

    def page_at(self, offset: int) -> int | None:
        return page_at(self.page_starts, offset)


def page_at(page_starts: tuple[int, ...], offset: int) -> int | None:
    return max(1, bisect_right(page_starts, offset)) if page_starts else None
