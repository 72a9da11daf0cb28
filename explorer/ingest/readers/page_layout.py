"""From positioned text to reading order: running headers go, columns are read in turn, tables become cells."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from explorer.ingest.readers.plain import BULLET

_PAGE_NUMBER = re.compile(
    r"[-–—\s]*(?:page|p\.|стр\.?|страница|第)?\s*(?:\d{1,4}|[ivx]{1,5})\s*页?(?:\s*(?:/|of|из|共)\s*\d{1,4}\s*页?)?[-–—\s]*",
    re.IGNORECASE,
)
_MARKER = re.compile(r"\(?(?:\d{1,2}\.?)+\)?|[^\w\s]|\[\d+\]|\(?\w[.)]|o")
_EDGE_ROWS = 3


class Span(NamedTuple):
    """Words that follow each other closely on one baseline. `order` is their place in the file."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool
    order: int
    turn: int = 0


class Page(NamedTuple):
    spans: list[Span]
    height: float


Row = list[Span]
Table = list[list[list[str]]]
"""Rows of cells, each cell as its lines."""


def rows_of(spans: list[Span]) -> list[Row]:
    rows: list[Row] = []
    for span in sorted(spans, key=lambda span: span.y):
        if rows and span.y - rows[-1][0].y < 0.5 * max(span.size, rows[-1][0].size):
            rows[-1].append(span)
        else:
            rows.append([span])
    for row in rows:
        row.sort(key=lambda span: span.left)
    return rows


def merged(row: Row) -> Span:
    if len(row) == 1:
        return row[0]
    text = row[0].text
    for before, span in pairwise(row):
        if span.text != before.text or abs(span.left - before.left) > 0.2 * span.size:  # else overprinted for bold
            text += " " * (abs(span.left - before.right) > 0.1 * span.size) + span.text
    main = max(row, key=lambda span: len(span.text))
    right = max(span.right for span in row)
    return main._replace(text=text, left=row[0].left, right=right, bold=main.bold and row[-1].bold)


def without_running_text(pages: list[Page], body_size: float) -> list[list[Span]]:
    """Each page's spans, less page numbers and lines repeated in the margins. A first page keeps its letterhead."""
    places: dict[tuple[str, int], list[tuple[int, Row]]] = defaultdict(list)
    dropped: set[tuple[int, int]] = set()
    for number, page in enumerate(pages):
        for row in _margin_rows(page, body_size):
            text = merged(row).text
            if _PAGE_NUMBER.fullmatch(text) and not (text.isdecimal() and int(text) > len(pages) + 1500):
                dropped.update((number, span.order) for span in row)
                continue
            if len(row) > 1 and str(number + 1) in (row[0].text, row[-1].text) and row[0].size < 0.95 * body_size:
                is_top = all(span.y > row[0].y - 1 for span in page.spans if span.turn == row[0].turn)
                dropped.update((number, span.order) for span in row if is_top and number > 0)
            height = round(row[0].y / max(1, page.height) * 30)
            # Besides exact repeats, a number that keeps step with the page is part of a running line.
            keys = {text} | {
                f"{text[: found.start()]}\0{int(found.group()) - number}\0{text[found.end() :]}"
                for found in re.finditer(r"\d{1,5}", text[:200])
            }
            for key in keys:
                places[key, height].append((number, row))
    for seen in places.values():
        if len(seen) >= (2 if len(pages) <= 5 else 3):
            for number, row in seen:
                if number > 0 or any(span.y < row[0].y - 4 * span.size for span in pages[0].spans):
                    dropped.update((number, span.order) for span in row)
    return [[span for span in page.spans if (n, span.order) not in dropped] for n, page in enumerate(pages)]


def _margin_rows(page: Page, body_size: float) -> Iterator[Row]:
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


def regions(spans: list[Span]) -> Iterator[list[Row]]:
    """Stretches of a page that are each read from top to bottom."""
    for turn, _ in Counter(span.turn for span in spans).most_common():
        yield from _columns([span for span in spans if span.turn == turn], 4)


def _columns(spans: list[Span], depth: int) -> Iterator[list[Row]]:
    rows = rows_of(spans)
    starts = Counter(round(span.left) for span in spans)
    margin = min(starts) + 5 * spans[0].size
    edges = sorted([x for x, count in starts.most_common(8) if count >= 2 and x > margin]) if depth else []
    best: list[tuple[bool, list[Row]]] = [(False, rows)]
    best_edge, most = 0.0, 0
    slack = 0.5 * median(span.size for span in spans)  # Opening quotes hang into the gutter.
    for edge in edges:
        bands = list(_bands(rows, edge - slack))
        in_columns = sum(len(band) for is_split, band in bands if is_split)
        if in_columns > most:
            best, best_edge, most = bands, edge - slack, in_columns
    for is_split, group in groupby(best, key=lambda band: band[0]):
        band = [row for _, part in group for row in part]
        if is_split:
            yield from _columns([span for row in band for span in row if span.left < best_edge], depth - 1)
            yield from _columns([span for row in band for span in row if span.left >= best_edge], depth - 1)
        elif most:
            yield from _columns([span for row in band for span in row], depth - 1)
        else:
            yield band


def _bands(rows: list[Row], edge: float) -> Iterator[tuple[bool, list[Row]]]:
    """Runs of rows, and whether each is two columns divided at `edge`."""
    for crosses, group in groupby(rows, key=lambda row: any(span.left < edge < span.right for span in row)):
        band = list(group)
        if crosses or _drawn_as_columns(band, edge):
            yield not crosses, band
            continue
        cuts = [i for i in range(1, len(band)) if band[i][0].y - band[i - 1][0].y > 2.6 * band[i][0].size]
        for start, end in pairwise([0, *cuts, len(band)]):
            part = band[start:end]
            yield _drawn_as_columns(part, edge) or _filled_as_columns(part, edge), part


def _drawn_as_columns(rows: list[Row], edge: float) -> bool:
    """Programs draw a column whole before the next one, and a table row by row."""
    spans = sorted((span for row in rows for span in row), key=lambda span: span.order)
    sides = [(right, list(group)) for right, group in groupby(spans, key=lambda span: span.left >= edge)]
    if not 2 <= len(sides) <= 2 + len(rows) // 12:
        return False
    left, right = ([span for side, group in sides if side == wanted for span in group] for wanted in (False, True))
    side_by_side = min(span.y for span in right) < max(span.y for span in left) - left[0].size
    return side_by_side and all(sum(_is_prose(span) for span in side) >= 2 for side in (left, right))


def _filled_as_columns(rows: list[Row], edge: float) -> bool:
    """Prose fills its column line after line and runs on, which a table's cells seldom do."""
    widths = []
    for side in (
        [near[-1] for row in rows if (near := [span for span in row if span.left < edge])],
        [near[0] for row in rows if (near := [span for span in row if span.left >= edge])],
    ):
        if len(side) < 3:
            return False
        widths.append(max(span.right - span.left for span in side))
        full = sum(_is_prose(span) and span.right - span.left > 0.7 * widths[-1] for span in side)
        running_on = sum(span.text[0].islower() or span.text[0] >= "\u3400" for span in side)
        if full < 0.6 * len(side) or running_on < 0.3 * len(side):
            return False
    return min(widths) > 0.65 * max(widths)


def _is_prose(span: Span) -> bool:
    return span.right - span.left > 8 * span.size


def lines_and_tables(rows: list[Row]) -> Iterator[Span | Table]:
    cells = [_cells(row) for row in rows]
    index = 0
    while index < len(rows):
        end, columns = _table_extent(cells, index)
        if end > index:
            yield _table(cells[index:end], columns)
        else:
            yield merged(rows[index])
        index = max(end, index + 1)


def _cells(row: Row) -> Row:
    """The row divided at its wide gaps. The gap after a bullet and those of justified prose divide nothing."""
    if len(row) == 1:
        return row
    gaps = [after.left - before.right for before, after in pairwise(row)]
    stretched = len(row) > 3 and max(gaps) - min(gaps) < 0.15 * row[0].size and max(gaps) < 3 * row[0].size
    if stretched and sum(span.text[0].islower() for span in row) >= 2:
        return [merged(row)]
    groups = [[row[0]]]
    for gap, span in zip(gaps, row[1:], strict=True):
        if gap < 0.8 * span.size:
            groups[-1].append(span)
        else:
            groups.append([span])
    first = groups[0][0]
    if len(groups) == 2 and _MARKER.fullmatch(first.text) and groups[1][0].left - first.right < 2.5 * first.size:
        return [merged(row)]
    return [merged(group) for group in groups]


def _table_extent(rows: list[Row], start: int) -> tuple[int, list[float]]:
    """Where a table that opens at `start` ends, and its columns' left edges. Its columns never overlap."""
    if len(rows[start]) < 2:
        return start, []
    columns = [(cell.left, cell.right) for cell in rows[start]]
    end, divided, edges = start, 1, []
    for index in range(start + 1, len(rows)):
        row, size = rows[index], rows[index][0].size
        drop = row[0].y - rows[index - 1][0].y
        widened: list[tuple[float, float]] = []
        for left, right in sorted(columns + [(cell.left, cell.right) for cell in row]):
            if widened and left < widened[-1][1] + 0.3 * size:
                widened[-1] = (widened[-1][0], max(right, widened[-1][1]))
            else:
                widened.append((left, right))
        if drop > 3.5 * size or len(widened) < len(columns):
            break
        if len(row) == 1 and (drop > 2.2 * size or size > 1.1 * rows[start][0].size):
            break
        columns = widened
        divided += len(row) > 1
        wraps = end == index and drop < 1.5 * size and not BULLET.match(row[0].text)
        if len(row) > 1 or (wraps and (row[0].left >= columns[1][0] or row[0].order < rows[index - 1][-1].order)):
            end, edges = index + 1, [left for left, _ in columns]
    widest = max(after[0] - before[1] for before, after in pairwise(columns))
    if divided >= 3 or (divided == 2 and widest > 1.5 * rows[start][0].size):
        return end, edges
    return start, []


def _stands_alone(above: Row, row: Row, edges: list[float]) -> bool:
    """Whether a line of cells is no wrapped rest of the one above, since its first word had room there."""
    if len(row) < 2 or any(cell.text[0].islower() for cell in row):
        return False
    column = bisect_right(edges, row[0].left + 0.01)
    over = [cell for cell in above if bisect_right(edges, cell.left + 0.01) == column]
    needs = (row[0].right - row[0].left) * len(row[0].text.partition(" ")[0]) / len(row[0].text) + 1.5 * row[0].size
    return column < len(edges) and bool(over) and over[-1].right + needs < edges[column]


def _table(rows: list[Row], edges: list[float]) -> Table:
    # A row's cells are drawn one after another, so lines that interleave in the file belong to one row.
    interleaved = [False] + [min(c.order for c in b) < max(c.order for c in a) for a, b in pairwise(rows)]
    by_column = len(rows) > 2 and all(interleaved[1:])
    table: Table = []
    latest = -1
    for index, row in enumerate(rows):
        places = [max(0, bisect_right(edges, cell.left + 0.01) - 1) for cell in row]
        close = index > 0 and row[0].y - rows[index - 1][0].y < 1.45 * row[0].size
        runs_on = close and len(row) < len(edges) and (places[0] > 0 or row[0].text[0].islower())
        drawn_within = not by_column and min(cell.order for cell in row) < latest
        if not (runs_on or (drawn_within and not _stands_alone(rows[index - 1], row, edges))):
            table.append([[] for _ in edges])
            latest = -1
        latest = max(latest, *(cell.order for cell in row))
        for place, cell in zip(places, row, strict=True):
            table[-1][place].append(cell.text)
    return table
