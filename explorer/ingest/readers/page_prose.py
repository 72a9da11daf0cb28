"""From the lines of printed pages to paragraphs, headings and list items."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from explorer.ingest.readers.builder import Builder, Line, is_unspaced
from explorer.ingest.readers.page_layout import Note, Page, Span, regions
from explorer.ingest.readers.page_margins import without_margins
from explorer.ingest.readers.page_tables import Table, lines_and_tables
from explorer.ingest.readers.plain import BULLET, LABEL, SENTENCE_END
from explorer.lang import ANY, CAPITAL

_NUMBERED = re.compile(r"\d{1,2}(?:\.\d{1,2})*(?=\.?\s+\w)")
_CLAUSE = re.compile(rf"\d{{1,2}}(?:\.\d{{1,2}})+\.?\s+[^\W\d]|\[\d+\] [{CAPITAL}]")
_HYPHENATED = re.compile(ANY.grammar.hyphenated)


class _Printed(NamedTuple):
    """A line in its column. `room` is the space left after it, and `pitch` the column's usual line spacing."""

    span: Span
    page: int
    opens_region: bool
    room: float
    pitch: float


@dataclass
class _Paragraph:
    lines: list[_Printed]
    heading_rank: float = 0


def add_pages(builder: Builder, pages: list[Page], alive: Callable[[], None]) -> None:
    sizes: Counter[float] = Counter()
    bold = 0
    for page in pages:
        for span in page.spans:
            sizes[round(span.size * 2) / 2] += len(span.text)
            bold += len(span.text) * span.bold
    body = sizes.most_common(1)[0][0] if sizes else 10
    units: list[_Paragraph | tuple[int, Table]] = []
    pages = without_margins(pages, body)
    for number, page in enumerate(pages):
        for found in _printed(page.spans, number):
            if not isinstance(found, _Printed):
                units.append((number, found))
            elif units and isinstance(last := units[-1], _Paragraph) and _continues(last.lines, found, body):
                last.lines.append(found)
            elif not (found.opens_region and _resume(units, found, body)):
                units.append(_Paragraph([found]))
        alive()
    paragraphs = [unit for unit in units if isinstance(unit, _Paragraph)]
    for paragraph in paragraphs:
        paragraph.heading_rank = _heading_rank(paragraph.lines, body, bold * 2 < sizes.total())
    writer = _Writer(builder, pages, sorted({p.heading_rank for p in paragraphs} - {0}, reverse=True))
    for unit in units:
        if isinstance(unit, _Paragraph):
            # Notes go before a paragraph that leaves their page, so that they are found on it.
            writer.notes_before(min(unit.lines[0].page + 1, unit.lines[-1].page))
            writer.paragraph(unit)
        else:
            writer.table(*unit)
    writer.notes_before(len(pages))
    writer.reach(len(pages) - 1, builder.size)


def _printed(spans: list[Span], page: int) -> Iterator[_Printed | Table]:
    for rows in regions(spans):
        rights = sorted(row[-1].right for row in rows)
        right = rights[len(rights) * 9 // 10]
        drops = sorted((b[0].y - a[0].y) / b[0].size for a, b in pairwise(rows))
        pitch = min(2.4, max(1.15, drops[len(drops) // 3])) if len(drops) > 1 else 1.3
        for index, found in enumerate(lines_and_tables(rows)):
            yield _Printed(found, page, index == 0, right - found.right, pitch) if isinstance(found, Span) else found


def _resume(units: list[_Paragraph | tuple[int, Table]], line: _Printed, body: float) -> bool:
    """Continue a paragraph that footnotes or a stamp in the margin cut off at the foot of a column."""
    for index in range(len(units) - 1, max(-1, len(units) - 12), -1):
        unit = units[index]
        if not isinstance(unit, _Paragraph):
            return False
        last = unit.lines[-1]
        if last.span.size < 0.93 * line.span.size or last.span.turn != line.span.turn:
            continue
        if line.page - last.page > 1 or not _continues(unit.lines, line, body):
            return False
        # The notes go first where that keeps them on their own page.
        if unit.lines[0].page == last.page != line.page:
            units.append(units.pop(index))
        unit.lines.append(line)
        return True
    return False


def _continues(lines: list[_Printed], line: _Printed, body: float) -> bool:
    last = lines[-1]
    before, span = last.span, line.span
    size = before.size
    ended = bool(SENTENCE_END.search(before.text[-6:]))
    lower = span.text[0].islower() and not BULLET.match(span.text)
    if abs(span.size - size) > (0.25 if lower else 0.08) * size or span.turn != before.turn:
        return False
    first_word = 1 if is_unspaced(span.text) else len(span.text.partition(" ")[0])
    needs = (span.right - span.left) * (first_word + 1) / len(span.text)
    width = before.right - before.left
    full = last.room < needs + max(size, 0.08 * width) and width > 8 * size
    if line.opens_region:
        plain_start = span.bold == before.bold and not (BULLET.match(span.text) or _CLAUSE.match(span.text))
        is_wide = width > 14 * size or is_unspaced(span.text)
        return not ended and (lower or (full and plain_start and is_wide and not LABEL.match(span.text)))
    drop = (span.y - before.y) / size
    if lower and not ended:
        return drop < max(2.1, line.pitch * 1.3)
    widest_drop = max(line.pitch * 1.22, 1.7 if full and not ended else 0)
    if drop > widest_drop or (span.bold != before.bold and not (lower or (full and not ended))):
        return False
    if BULLET.match(span.text) or _CLAUSE.match(span.text):
        return span.text[0] in "-–·" and full and not ended and not BULLET.match(lines[0].span.text)
    if size > 1.15 * body:
        return not ended and (last.room < needs + width / 2 and width > 12 * size)
    if ended and span.left - before.left > 0.7 * size and not (len(lines) == 1 and BULLET.match(before.text)):
        return False
    return full and not (LABEL.match(span.text) and LABEL.match(before.text))


def _heading_rank(lines: list[_Printed], body: float, bold_stands_out: bool) -> float:
    """Higher for a more prominent heading, and 0 for other text."""
    first = lines[0].span
    if len(lines) > 3 or first.turn != lines[-1].span.turn:
        return 0
    text = " ".join(line.span.text for line in lines)
    if len(text) > 200 or text[0].islower() or text[-1] in ",;。" or len(re.findall(r"[^\W\d]", text)) < 2:
        return 0
    if text[-1] == "." and len(text) > 50:
        return 0
    numbered = _NUMBERED.match(text)
    rank = round(first.size) - (0.1 * numbered.group().count(".") if numbered else 0)
    if first.size >= 1.15 * body:
        return rank
    is_bold = bold_stands_out and all(line.span.bold for line in lines) and first.size >= 0.95 * body
    is_label = LABEL.match(text) or text[-1] in ":." or (BULLET.match(text) and not numbered)
    return rank if is_bold and len(text) <= 100 and not is_label else 0


class _Writer:
    def __init__(self, builder: Builder, pages: list[Page], ranks: list[float]) -> None:
        self.builder = builder
        self.pages = pages
        self.ranks = ranks
        self.indents: list[float] = []
        self.header: list[str] = []
        self.table_end = (0, -1)
        self.noted_pages = 0
        self.said: set[Note] = set()

    @cached_property
    def vocabulary(self) -> set[str]:
        """The words and compounds that the document writes unbroken."""
        words: set[str] = set()
        for page in self.pages:
            broken = False
            for span in page.spans:
                found = re.findall(r"\w+(?:-\w+)*", span.text.lower())
                words.update(found[broken : len(found) - span.text.endswith("-")])
                broken = span.text.endswith("-")
        return words

    def reach(self, page: int, offset: int) -> None:
        while len(self.builder.page_starts) <= page:
            self.builder.page(offset)

    def notes_before(self, page: int) -> None:
        for number in range(self.noted_pages, page):
            for note in self.pages[number].notes:
                if not (note.once and note in self.said):
                    self.said.add(note)
                    self.reach(number, self.builder.size)
                    line = Line()
                    line.add(note.text, look=note.look)
                    self.builder.add("paragraph", line)
            self.noted_pages = number + 1

    def table(self, page: int, table: Table) -> None:
        rows = [[self._joined(cell)[0] for cell in row] for row in table]
        header = [cell.text for cell in rows[0]]
        # A table that runs over a page break goes on under the header it had, whether or not that is repeated.
        runs_on = self.table_end == (page - 1, self.builder.size) and len(header) == len(self.header)
        size = self.builder.size
        self.notes_before(page)
        is_interrupted = self.builder.size > size
        self.reach(page, self.builder.size)
        if runs_on and is_interrupted:
            self.builder.row([Line(name) for name in self.header], header=True)
        for index, row in enumerate(rows[runs_on and header == self.header :]):
            self.builder.row(row, header=index == 0 and not runs_on)
        self.header = self.header if runs_on else header
        self.table_end = (page, self.builder.size)

    def paragraph(self, paragraph: _Paragraph) -> None:
        first = paragraph.lines[0].span
        texts = [line.span.text for line in paragraph.lines]
        bullet = None if paragraph.heading_rank else BULLET.match(first.text)
        text, starts = self._joined(texts)
        whole_size = text.size
        text = text.without(own.end()) if bullet and (own := BULLET.match(text.text)) else text
        for line, start in zip(paragraph.lines, starts, strict=True):
            self.reach(line.page, self.builder.size + max(0, start - whole_size + text.printed_size))
        if bullet:
            self.indents = [left for left in self.indents if 0.5 * first.size < first.left - left < 8 * first.size]
            self.indents.append(first.left)
            self.builder.add("item", text, len(self.indents))
            return
        self.indents = []
        if paragraph.heading_rank:
            self.builder.add("heading", text, min(6, self.ranks.index(paragraph.heading_rank) + 1))
        else:
            self.builder.add("paragraph", text)

    def _joined(self, texts: list[str]) -> tuple[Line, list[int]]:
        """The lines as one, with broken words mended, and the offset at which each line begins."""
        line, starts = Line(), []
        for text, following in zip(texts, [*texts[1:], ""], strict=False):
            starts.append(line.size)
            if following and text.endswith("-") and text[-2:-1].isalnum():
                line.add(text if self._keeps_hyphen(text, following) else text[:-1])
            else:
                line.add(text)
                line.wrap()
        return line, starts

    def _keeps_hyphen(self, text: str, following: str) -> bool:
        head = re.split(r"[^\w-]", text[-60:-1])[-1]
        tail = re.split(r"[^\w-]", following[:60])[0]
        if not (head[-1:].isalpha() and tail[:1].isalpha()):
            return True
        changes_case = head[-1].isupper() != tail[0].isupper() and len(head) > 1
        head, tail = head.lower(), tail.lower()
        if head + tail in self.vocabulary:
            return False
        if changes_case or f"{head}-{tail}" in self.vocabulary or _HYPHENATED.fullmatch(f"{head}-{tail}"):
            return True
        return all(len(part) > 3 and part in self.vocabulary for part in (head, tail))
