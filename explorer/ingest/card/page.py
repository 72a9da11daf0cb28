"""The text as the card's rules read it."""

import re
from typing import NamedTuple

from explorer.model.card import CardValue, Field
from explorer.model.parsed import Block, Parsed
from explorer.text import last_gap, trimmed

LONGEST_QUOTE = 400
_TOP_BLOCKS, _TOP_CHARACTERS = 25, 3_000
_UNREAD = re.compile(r"[^\S \n]|[\ue000\u00ad\u200b]|[-_=]{3,}")


class Line(NamedTuple):
    text: str
    start: int
    block: Block


class Page:
    """`text` has the document's offsets, one line for each block, and none of what is hidden, struck out or code."""

    def __init__(self, parsed: Parsed) -> None:
        self._original = parsed.text
        shown = [block for block in parsed.blocks if not block.hidden and block.kind not in ("struck", "code")]
        pieces, position = [], 0
        for block in shown:
            own = parsed.text[block.start : block.end]
            # Lines of a letterhead or a dateline are short, and lines that the page's width made are not.
            own = re.sub(r"(?<=[^\n]{50})\n|\n(?=[ >]*[a-z])", " ", own) if "\n" in own else own
            pieces += ["\n".rjust(block.start - position) if block.start > position else "", own]
            position = block.end
        self.text = _UNREAD.sub(lambda found: " " * len(found[0]), "".join(pieces))
        self.top = [
            Line(line[0].rstrip(), line.start(), block)
            for block in shown[:_TOP_BLOCKS]
            if block.start < _TOP_CHARACTERS
            for line in re.compile(r"\S.*").finditer(self.text, block.start, block.end)
        ][: 2 * _TOP_BLOCKS]
        """The lines where a title, a number or a dateline may be."""

    def line_around(self, start: int, end: int) -> tuple[int, int]:
        """The line that holds a span, cut where it is too long to quote."""
        first, last = self.text.rfind("\n", 0, start) + 1, self.text.find("\n", end)
        last = len(self.text) if last < 0 else last
        if start - first > LONGEST_QUOTE // 4:
            first = min(start, last_gap(self.text, first, start - LONGEST_QUOTE // 4))
        if last - end > LONGEST_QUOTE // 4:
            last = last_gap(self.text, end, end + LONGEST_QUOTE // 4)
        return first, last

    def quote(self, start: int, end: int) -> tuple[str, int, int]:
        if end - start > LONGEST_QUOTE:
            end = last_gap(self.text, start + 1, start + LONGEST_QUOTE)
        start, end = trimmed(self.text, start, end)
        return self._original[start:end], start, end

    def value(self, field: Field, value: str, start: int, end: int) -> CardValue:
        return CardValue(field, value, "text", *self.quote(*self.line_around(start, end)))
