"""What stands in a printed page's margins and is no part of its text: page numbers, running heads, line numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from explorer.ingest.readers.builder import is_unspaced
from explorer.ingest.readers.page_layout import Note, Page, Row, Span, is_prose, merged, rows_of
from explorer.ingest.readers.plain import SENTENCE_END
from explorer.lang import ANY

_PAGE_NUMBER = re.compile(
    rf"[-–—\s]*{ANY.documents.page_before}?\s*(?:(?:[a-z]-)?\d{{1,4}}|[ivx]{{1,5}})\s*{ANY.documents.page_after}?"
    rf"(?:\s*(?:/|{ANY.documents.page_of})\s*\d{{1,4}}\s*{ANY.documents.page_after}?)?[-–—\s]*",
    re.IGNORECASE,
)
_NAMES_A_PAGE = re.compile(rf"(?<!\w){ANY.documents.page_before}\s*$", re.IGNORECASE)
_NAMES_A_SERIAL = re.compile(r"(?:[№#]|\bN[or]?\.?)\s*$|\w[-/]?$")
_EDGE_ROWS = 3
# Of the page's height. Word processors begin the body at about a tenth, and print headers at about a twentieth.
_MARGIN = 0.08
_MOST_FRONT_PAGES = 40
_FOOT = -1000

_Place = tuple[int, Row]


def without_margins(pages: list[Page], body_size: float) -> list[Page]:
    """The first of each running head or foot stays, as a note, since it is often the only line to name the issuer."""
    pages = _without_line_numbers(pages)
    edges = [(number, row) for number, page in enumerate(pages) for row in _edge_rows(page, body_size)]
    dropped = {(number, span.order) for number, row in _page_numbers(edges, pages) for span in row}
    notes: dict[int, list[Note]] = defaultdict(list)
    for places in _running_lines([(n, row) for n, row in edges if (n, row[0].order) not in dropped], pages, body_size):
        first, row = places[0]
        if (first, row[0].order) not in dropped:
            notes[first].append(Note(merged(row).text, once=True))
        dropped.update((number, span.order) for number, row in places for span in row)
    return [
        page._replace(spans=[s for s in page.spans if (n, s.order) not in dropped], notes=(*notes[n], *page.notes))
        for n, page in enumerate(pages)
    ]


def _edge_rows(page: Page, body_size: float) -> Iterator[Row]:
    """Rows at the top or the bottom that a gap sets apart from the body."""
    turn = Counter(span.turn for span in page.spans).most_common(1)
    rows = rows_of([span for span in page.spans if span.turn == turn[0][0]])
    for edge in (rows, rows[::-1]):
        for count in range(1, min(_EDGE_ROWS + 1, len(rows))):
            if abs(edge[count][0].y - edge[count - 1][0].y) > 1.9 * min(body_size, edge[count - 1][0].size):
                yield from (row for row in edge[:count] if _may_run(row, body_size))
                break


def _may_run(row: Row, body_size: float) -> bool:
    line = merged(row)
    is_sentence = line.size >= body_size and line.text.endswith((".", "。")) and len(line.text) > 25
    return line.size <= 1.15 * body_size and not is_sentence


def _in_margin(row: Row, page: Page) -> bool:
    return not _MARGIN * page.height < row[0].y - page.top < (1 - _MARGIN) * page.height


def _page_numbers(edges: list[_Place], pages: list[Page]) -> Iterator[_Place]:
    """A bare number is the page's if it is in the margin or keeps step with the pages. A total does neither."""
    bare: dict[int, list[_Place]] = defaultdict(list)
    for number, row in edges:
        text = merged(row).text
        if text.isdecimal() and len(text) <= 4:
            bare[int(text) - number].append((number, row))
        elif _PAGE_NUMBER.fullmatch(text):
            yield number, row
    for first, places in bare.items():
        for number, row in places:
            is_near = abs(first) < max(_MOST_FRONT_PAGES, len(pages))
            if first == 1 or (len(places) > 1 and first < 1500) or (is_near and _in_margin(row, pages[number])):
                yield number, row


def _running_lines(edges: list[_Place], pages: list[Page], body_size: float) -> Iterator[list[_Place]]:
    """Lines that recur at one height, in the margin or in small type. A signature under each invoice is neither."""
    seen: dict[tuple[str, int], list[_Place]] = defaultdict(list)
    for number, row in edges:
        page, text = pages[number], merged(row).text
        height = round((row[0].y - page.top) / max(1, page.height) * 30)
        seen[text, height].append((number, row))
        # In a printed web page, the foot follows the text wherever that ends.
        is_foot = any(span.y < row[0].y - 4 * span.size for span in page.spans)
        for key in _less_page_number(text, number):
            seen[key, _FOOT if is_foot else height].append((number, row))
    for (key, height), places in seen.items():
        (first, row), (last, _) = places[0], places[-1]
        is_steady = 2 * len(places) > last - first
        is_set_apart = height == _FOOT or bool("\0" in key and _NAMES_A_PAGE.search(key.partition("\0")[0]))
        is_set_apart |= _in_margin(row, pages[first]) or (is_steady and row[0].size < 0.93 * body_size)
        if is_set_apart and len(places) >= (2 if len(pages) <= 5 else 3):
            yield places
    for number, row in edges:
        # A book's head names the chapter, so it may stand on one page only.
        is_numbered = len(row) > 1 and str(number + 1) in (row[0].text, row[-1].text) and row[0].size < 0.95 * body_size
        if is_numbered and number > 0 and all(s.y > row[0].y - 1 for s in pages[number].spans if s.turn == row[0].turn):
            yield [(number, row)]


def _less_page_number(text: str, page: int) -> Iterator[str]:
    """The line with one number put as its distance from the page's. An invoice's number keeps step too, but stays."""
    for found in re.finditer(r"\d+", text[:200]):
        before, offset = text[: found.start()], int(found.group()) - page
        if _NAMES_A_PAGE.search(before) or (abs(offset) <= _MOST_FRONT_PAGES and not _NAMES_A_SERIAL.search(before)):
            yield f"{before}\0{offset}\0{text[found.end() :]}"


def _without_line_numbers(pages: list[Page]) -> list[Page]:
    """Numbers beside a list or a table stay. Those beside wrapped or empty lines count lines, on every page."""
    columns = [list(_number_columns(page.spans)) for page in pages]
    margins = {
        round(column[-1].right)
        for page, found in zip(pages, columns, strict=True)
        for column in found
        if _counts_lines(column, page.spans)
    }
    kept = []
    for page, found in zip(pages, columns, strict=True):
        numbers = {s.order for c in found if any(abs(c[-1].right - x) < c[-1].size for x in margins) for s in c}
        kept.append(page._replace(spans=[span for span in page.spans if span.order not in numbers]))
    return kept


def _number_columns(spans: list[Span]) -> Iterator[list[Span]]:
    """Numbers that rise by one step, one under another, with no text farther out."""
    numbers = [span for span in spans if span.text.isdecimal() and len(span.text) <= 5]
    if len(numbers) < 3:
        return
    for side, outermost in ((-1, min), (1, max)):
        edge = outermost(numbers, key=lambda span: span.left + span.right)
        column = [s for s in numbers if s.turn == edge.turn and abs(s.right - edge.right) < 1.5 * edge.size]
        column.sort(key=lambda span: span.y)
        steps = Counter(int(below.text) - int(above.text) for above, below in pairwise(column))
        if len(column) < 3 or (step := steps.most_common(1)[0][0]) not in (1, 2, 3, 4, 5, 10):
            continue
        # The page's own number may stand in the same column.
        pairs = [pair for pair in pairwise(column) if int(pair[1].text) - int(pair[0].text) == step]
        column = list(dict.fromkeys(span for pair in pairs for span in pair))
        beside = [s for s in spans if s.turn == edge.turn and column[0].y - 1 < s.y < column[-1].y + 1]
        others = (span for span in beside if span not in column)
        is_outermost = all(s.left > edge.right if side < 0 else s.right < edge.left for s in others)
        if is_outermost and len(column) >= 3 and len(column) * step >= 4:
            yield column


def _counts_lines(column: list[Span], spans: list[Span]) -> bool:
    rows = rows_of([span for span in spans if span.turn == column[0].turn and span not in column])
    lines = [merged(row) for row in rows]
    margin = max((line.right for line in lines), default=0)
    wrapped = [
        line.y
        for row, above, line in zip(rows, lines, lines[1:], strict=False)
        if all(map(is_prose, row)) and not SENTENCE_END.search(above.text[-6:])
        if line.text[0].islower() or (is_unspaced(line.text) and above.right > margin - 2 * above.size)
    ]
    filled = [number for number in column if any(abs(line.y - number.y) < 0.5 * number.size for line in lines)]
    running_on = sum(any(abs(y - number.y) < 0.5 * number.size for y in wrapped) for number in filled)
    # A table centres its numbers beside tall rows, where they also meet no line.
    is_regular = len({round(below.y - above.y) // 2 for above, below in pairwise(column)}) <= 2
    is_ruled_paper = is_regular and len(column) >= 20 and 5 * len(filled) < 4 * len(column)
    is_table = any(span.after_rule for span in spans) and 2 * sum(len(row) > 1 for row in rows) > len(rows)
    return not is_table and (is_ruled_paper or (running_on >= 2 and 6 * running_on >= len(filled)))
