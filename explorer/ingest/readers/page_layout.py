"""From positioned text to reading order: columns are read in turn, tables become cells."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from explorer.ingest.readers.builder import PLAIN, Look, Script, scripted


class Span(NamedTuple):
    """Words that follow each other closely on one baseline.

    `order` is their place in the file, and `turn` their direction in quarter turns.
    """

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool
    order: int
    turn: int = 0
    after_rule: bool = False


class Note(NamedTuple):
    """Text that belongs to no line of its page, and is read after it. A watermark is read only `once` a document."""

    text: str
    look: Look = PLAIN
    once: bool = False


class Page(NamedTuple):
    """`top` is the `y` of its upper edge."""

    spans: list[Span]
    height: float
    notes: tuple[Note, ...] = ()
    top: float = 0


Row = list[Span]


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


def script_of(y: float, size: float, line: Span) -> Script:
    """Whether type of this size, on this baseline, is raised or lowered in the line."""
    rise = (line.y - y) / line.size
    if size < 0.9 * line.size and (rise > 0.15 or rise < -0.07):
        return "super" if rise > 0 else "sub"
    return "super" if rise > 0.3 and size == line.size else ""


def merged(row: Row) -> Span:
    if len(row) == 1:
        return row[0]
    text = row[0].text
    for before, span in pairwise(row):
        if span.text != before.text or abs(span.left - before.left) > 0.2 * span.size:  # else overprinted for bold
            touches = abs(span.left - before.right) <= 0.1 * span.size
            script = script_of(span.y, span.size, before) if any(map(str.isdecimal, span.text)) else PLAIN.script
            text += scripted(span.text, script) if touches else f" {span.text}"
    main = max(row, key=lambda span: len(span.text))
    right = max(span.right for span in row)
    return main._replace(
        text=text, after_rule=row[0].after_rule, left=row[0].left, right=right, bold=main.bold and row[-1].bold
    )


def _justified(spans: list[Span]) -> Iterator[Span]:
    """Rejoin lines that were stretched to the margin. Their evenly spread words would pass for cells."""
    margins = sorted(span.right for span in spans if is_prose(span) and " " in span.text)
    run: Row = []
    for span in spans:
        if run and (abs(span.y - run[0].y) > 0.3 * span.size or span.left < run[-1].right or span.text.count(" ") > 1):
            yield from run
            run = []
        if span.text.count(" ") > 1:
            yield span
            continue
        run.append(span)
        slack = 0.3 * span.size
        if bisect(margins, span.right + slack) - bisect(margins, span.right - slack) >= 2:
            bullet = len(run) > 2 and not run[0].text[0].isalpha() and len(run[0].text) < 5
            gaps = [after.left - before.right for before, after in pairwise(run[bullet:])]
            has_words = any(word.text[0].islower() for word in run) or (len(gaps) > 1 and span.text[0].isalpha())
            is_even = gaps and max(gaps) - min(gaps) < slack and not any(word.after_rule for word in run[1:])
            yield from [merged(run)] if is_even and has_words else run
            run = []
    yield from run


def regions(spans: list[Span]) -> Iterator[list[Row]]:
    """Stretches of a page that are each read from top to bottom."""
    spans = list(_justified(spans))
    turns = Counter(span.turn for span in spans)
    for turn in sorted(turns, key=lambda turn: -turns[turn]):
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
    return side_by_side and all(sum(is_prose(span) for span in side) >= 2 for side in (left, right))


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
        full = sum(is_prose(span) and span.right - span.left > 0.7 * widths[-1] for span in side)
        running_on = sum(span.text[0].islower() or span.text[0] >= "\u3400" for span in side)
        if full < 0.6 * len(side) or running_on < 0.3 * len(side):
            return False
    return min(widths) > 0.65 * max(widths)


def is_prose(span: Span) -> bool:
    return span.right - span.left > 8 * span.size
