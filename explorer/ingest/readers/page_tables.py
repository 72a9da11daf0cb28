"""Finds the tables in a column of a printed page, by the alignment of its text and the order it was drawn in."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from explorer.ingest.readers.page_layout import Row, Span, merged, rows_of
from explorer.ingest.readers.plain import BULLET

Table = list[list[list[str]]]
"""Rows of cells, each cell as its lines."""

_MARKER = re.compile(r"\(?(?:\d{1,2}\.?){1,5}\)?|[^\w\s]|\[\d+\]|\(?\w[.)]|o")
_TALLEST_CELL = 8


def lines_and_tables(rows: list[Row]) -> Iterator[Span | Table]:
    cells = [_cells(row) for row in rows]
    index = 0
    while index < len(rows):
        end, edges = _extent(cells, index)
        yield _table(cells[index:end], edges) if end > index else merged(rows[index])
        index = max(end, index + 1)


def _cells(row: Row) -> Row:
    """The row divided at its wide gaps. The gap after a bullet divides nothing."""
    if len(row) == 1:
        return row
    groups = [[row[0]]]
    for before, span in pairwise(row):
        if span.left - before.right < 0.8 * span.size and not span.after_rule:
            groups[-1].append(span)
        else:
            groups.append([span])
    first, second = row[:2]
    is_bullet = _MARKER.fullmatch(first.text) and second.left - first.right < 2.5 * first.size and not second.after_rule
    if len(groups) == 2 and is_bullet:
        return [merged(row)]
    return [merged(group) for group in groups]


def _opens_tall_cell(rows: list[Row], start: int) -> bool:
    """Whether a lone line is the top of a cell whose neighbours, drawn before it, are centred lower down."""
    top = rows[start][0]
    for row in rows[start + 1 : start + _TALLEST_CELL]:
        if len(row) > 1:
            return row[0].order < top.order and row[0].right < top.left
    return False


def _extent(rows: list[Row], start: int) -> tuple[int, list[float]]:
    """Where a table that opens at `start` ends, and its columns' left edges. Its columns never overlap."""
    tall = len(rows[start]) == 1
    if tall and not _opens_tall_cell(rows, start):
        return start, []
    columns = [(cell.left, cell.right) for cell in rows[start]]
    end, divided, edges = start, int(not tall), []
    latest = max(cell.order for cell in rows[start])
    for index in range(start + 1, len(rows)):
        row, size = rows[index], rows[index][0].size
        drop = row[0].y - rows[index - 1][0].y
        widened: list[tuple[float, float]] = []
        for left, right in sorted(columns + [(cell.left, cell.right) for cell in row]):
            if widened and left < widened[-1][1] + 0.3 * size:
                widened[-1] = (widened[-1][0], max(right, widened[-1][1]))
            else:
                widened.append((left, right))
        if drop > 3.5 * size or len(widened) < max(len(columns), len(row)):
            break
        in_later_column = len(widened) > 1 and row[0].left >= widened[1][0]
        stands_apart = drop > 2.2 * size and (row[0].bold or not in_later_column)
        if len(row) == 1 and (stands_apart or size > 1.1 * rows[start][0].size):
            break
        columns = widened
        divided += len(row) > 1
        wraps = end == index and drop < 1.5 * size and not BULLET.match(row[0].text)
        if len(row) > 1 or (wraps and (in_later_column or row[0].order < latest)):
            end, edges = index + 1, [left for left, _ in columns]
        latest = max(latest, *(cell.order for cell in row))
    widest = max((after[0] - before[1] for before, after in pairwise(columns)), default=0)
    is_clear = widest > 1.5 * rows[start][0].size or rows[start][-1].after_rule
    if divided >= 3 or (divided == 2 and is_clear) or (tall and divided):
        return end, edges
    return start, []


def _column(cell: Span, edges: list[float]) -> int:
    return max(0, bisect_right(edges, cell.left + 0.01) - 1)


def _table(lines: list[Row], edges: list[float]) -> Table:
    table: Table = []
    above: Span | None = None
    for cells in _drawn_rows(lines, edges):
        first = min(cells, key=lambda cell: (cell.y, cell.left))
        is_one_line = all(cell.y - first.y < 0.5 * first.size for cell in cells)
        close = above is not None and first.y - above.y < 1.45 * first.size
        # Some programs draw a table line by line, and then a wrapped cell looks like a row with gaps.
        runs_on = len(cells) < len(edges) and (_column(cells[0], edges) > 0 or cells[0].text[0].islower())
        if not (is_one_line and close and runs_on):
            table.append([[] for _ in edges])
        for cell in cells:
            table[-1][_column(cell, edges)].append(cell.text)
        above = max(cells, key=lambda cell: cell.y)
    return table


def _drawn_rows(lines: list[Row], edges: list[float]) -> list[Row]:
    """The cells of each row. Most programs finish a row's cells, left to right, before they begin the next row."""
    groups: list[Row] = []
    for cell in sorted((cell for line in lines for cell in line), key=lambda cell: cell.order):
        last = groups[-1][-1] if groups else None
        step = _column(cell, edges) - _column(last, edges) if last else -1
        if last and (step > 0 or (step == 0 and cell.y - last.y < 1.7 * cell.size)):
            groups[-1].append(cell)
        else:
            groups.append([cell])
    if any(min(cell.y for cell in after) <= max(cell.y for cell in before) for before, after in pairwise(groups)):
        return lines
    rows = []
    for group in groups:
        inner = rows_of(group)
        rows += inner if any(_stands_alone(*pair, edges) for pair in pairwise(inner)) else [group]
    return rows


def _stands_alone(above: Row, line: Row, edges: list[float]) -> bool:
    """Whether a line of cells is no wrapped rest of the one above, since its first word had room there."""
    if len(line) < 2 or any(cell.text[0].islower() for cell in line):
        return False
    first = line[0]
    column = _column(first, edges)
    over = [cell for cell in above if _column(cell, edges) == column]
    needs = (first.right - first.left) * len(first.text.partition(" ")[0]) / len(first.text) + 1.5 * first.size
    return column + 1 < len(edges) and bool(over) and over[-1].right + needs < edges[column + 1]
