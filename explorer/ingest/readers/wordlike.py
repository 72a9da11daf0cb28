"""What the readers of word-processor files share: structure that was typed by hand and not set with styles."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from explorer.ingest.readers.builder import Builder, Line
from explorer.ingest.readers.metadata import shown_title
from explorer.ingest.readers.numbering import numbered
from explorer.ingest.readers.plain import BULLET, SENTENCE_END
from explorer.ingest.readers.run_format import symbols
from explorer.ingest.readers.tables import Rows, add_table
from explorer.lang import ANY
from explorer.model.parsed import Parsed

_HEADING_STYLE = re.compile(rf"{ANY.documents.heading_style}[ _]*(?:20_)?([1-9])|title$", re.IGNORECASE)
_FIELD_LINK = re.compile(r'HYPERLINK\s+"([^"]+)"')
_FIELD_SYMBOL = re.compile(r'\s*SYMBOL\s+(\d{1,5})\b(?:.*\\f\s*"([^"]+)")?')
_FIELD_OF_PAGES = re.compile(r"\s*(?:PAGE|NUMPAGES|SECTIONPAGES)\b", re.IGNORECASE)
PAGE_NUMBER = "\ue000"
"""Readers write it in a header or a footer for the number of the page, or of all pages."""

_PAGE_LABEL = re.compile(
    rf"(?:(?<!\w){ANY.documents.page_before} ?|(?<!\S)[-–—] ?)?{PAGE_NUMBER}(?: ?{ANY.documents.page_after})?"
    rf"(?:[ ,，]*(?:{ANY.documents.page_of}|/) ?{PAGE_NUMBER}(?: ?{ANY.documents.page_after})?| ?[-–—]$)?",
    re.IGNORECASE,
)
_LONGEST_HEADING = 300


def style_rank(name: str) -> int:
    """The heading rank that a style's name stands for, or 0."""
    found = _HEADING_STYLE.match(name.strip())
    return int(found[1] or 1) if found else 0


def field_link(instruction: str) -> str:
    """Where a field leads, if it is a link."""
    found = _FIELD_LINK.search(instruction)
    return found[1].replace("\\\\", "\\") if found else ""


def field_symbol(instruction: str) -> str:
    """The sign that a field stands for, if it is of that kind. Such a field stores no result."""
    found = _FIELD_SYMBOL.match(instruction)
    return symbols(chr(int(found[1])), found[2] or "") if found else ""


def counts_pages(instruction: str) -> bool:
    return bool(_FIELD_OF_PAGES.match(instruction))


class Writer(Builder):
    def __init__(self, alive: Callable[[], None]) -> None:
        super().__init__(alive)
        self._margins: dict[str, Line] = {}

    def margin(self, lines: Iterable[Line], is_header: bool) -> None:
        """A page's header or footer, once however often it recurs. The letterhead comes first and the rest last."""
        line = Line.listing(Line(_PAGE_LABEL.sub("", one.text)) if PAGE_NUMBER in one.text else one for one in lines)
        key = line.concealed().hidden
        if key and key.text not in self._margins:
            is_letterhead = is_header and not self.blocks and line.size > 0
            self._margins[key.text] = Line() if is_letterhead else line
            self.add("paragraph", line if is_letterhead else "")

    def paragraph(self, line: Line, rank: int = 0, list_depth: int = 0) -> None:
        if rank and line.size <= _LONGEST_HEADING:
            self.add("heading", line, rank)
        elif list_depth:
            self.add("item", line, list_depth)
        elif not line.all_strong and (bullet := BULLET.match(line.text)):
            self.add("item", line.without(bullet.end()), 1)
        else:
            self.add("paragraph", line)

    def broken_paragraph(self, lines: list[Line], rank: int = 0, list_depth: int = 0, label: str = "") -> None:
        """A paragraph with line breaks in it. A heading stays whole; otherwise each line is a block."""
        first, *rest = [line for line in lines if line] or [Line()]
        while rank and rest:
            first.extend(rest.pop(0))
        self.paragraph(numbered(label, first, rank > 0), rank, list_depth)
        for line in rest:
            self.paragraph(line)

    def table(self, rows: Rows) -> None:
        add_table(self, rows)

    def break_page(self, within: int = 0) -> None:
        """Programs record one page break in several ways at once, so a break with no text since the last is one."""
        if not self.page_starts:
            self.page(0)
        if self.size + within > self.page_starts[-1] + 1:
            self.page(self.size + within)

    def document(self, title: str = "") -> Parsed:
        """In a file with no styled heading, a short bold line before ordinary text is one."""
        while len(self.page_starts) > 1 and self.page_starts[-1] >= self.size and any(self._margins.values()):
            self.page_starts.pop()
        for line in self._margins.values():
            self.add("paragraph", line)
        parsed = self.finish()
        blocks = list(parsed.blocks)
        if not any(block.kind == "heading" for block in blocks):
            bold = {(mark.start, mark.end) for mark in parsed.marks if mark.kind == "strong"}
            for index, (block, following) in enumerate(zip(blocks, parsed.blocks[1:], strict=False)):
                is_short = block.kind == "paragraph" and block.end - block.start <= 100
                stands_out = (block.start, block.end) in bold and (following.start, following.end) not in bold
                if is_short and stands_out and not SENTENCE_END.search(parsed.text[block.start : block.end]):
                    blocks[index] = block._replace(kind="heading", level=2)
        return replace(parsed, blocks=tuple(blocks), title=shown_title(title, parsed.text))
