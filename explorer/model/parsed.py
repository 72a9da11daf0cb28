"""What a reader makes of a file: readable text, and its structure as offsets into that text."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Literal, NamedTuple

State = Literal["indexed", "partial", "empty", "locked", "needs_ocr", "unsupported", "too_large", "failed"]
BlockKind = Literal["heading", "paragraph", "item", "header", "row", "code"]


class Block(NamedTuple):
    """One stretch of text. Blocks are in order and never overlap.

    `level` is a heading's rank or a list item's depth, from 1. An item's span leaves out its bullet and checkbox.
    A table is a `header` and the `row`s after it, and `cells` holds the span of each cell, empty ones included.
    """

    kind: BlockKind
    start: int
    end: int
    level: int = 0
    cells: tuple[tuple[int, int], ...] = ()


class Mark(NamedTuple):
    """Inline markup that carries meaning. `target` is a link's address as written."""

    kind: Literal["strong", "code", "link"]
    start: int
    end: int
    target: str = ""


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

    def page_at(self, offset: int) -> int | None:
        return page_at(self.page_starts, offset)


def page_at(page_starts: tuple[int, ...], offset: int) -> int | None:
    return max(1, bisect_right(page_starts, offset)) if page_starts else None
