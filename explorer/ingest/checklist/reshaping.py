"""Tables whose tests stand side by side, turned so that each test has a row."""

from collections.abc import Sequence

from explorer.ingest.checklist.lines import Line
from explorer.ingest.checklist.rows import Row
from explorer.ingest.checklist.vocabulary import NAMES, role_of, status_of

_BLANK = Line("")


def upright(rows: list[list[Line]]) -> list[list[Line]] | None:
    """None unless the labels run down the first column, with a test in each of the others."""
    width = max(map(len, rows))
    if len(rows) < 3 or width < 3 or any(len(row) < width or role_of(row[1].text) for row in rows):
        return None
    roles = [role_of(row[0].text) for row in rows]
    if len(set(roles) - {""}) < 0.7 * len(rows) or {"steps", "expected"}.isdisjoint(roles):
        return None
    names = next((row for row, role in zip(rows, roles, strict=True) if role in NAMES), None)
    is_told_apart = names and len({cell.text for cell in names if cell.text}) == width
    if not is_told_apart or any(role_of(row[2].text) for row in rows):
        return None
    return list(map(list, zip(*rows, strict=True)))


def one_test_a_row(header: list[str], rows: Sequence[Row]) -> tuple[list[str], Sequence[Row]]:
    return _without_blocks(*_without_sorts(header, rows))


def _without_sorts(header: list[str], rows: Sequence[Row]) -> tuple[list[str], Sequence[Row]]:
    """Positive and negative tests that stand side by side get a row each, and their header as a tag."""
    sorts = [index for index, label in enumerate(header) if role_of(label) == "sort"]
    if len(sorts) < 2 or any(role_of(label) in NAMES[:2] for label in header):
        return header, rows
    single = []
    for row in rows:
        for own in [index for index in sorts if row[index].text] or sorts[:1]:
            cells = [row[own] if index == sorts[0] else _BLANK if index in sorts else c for index, c in enumerate(row)]
            single.append([*cells, Line(header[own].split()[0]) if row[own].text else _BLANK])
    return [*header[: sorts[0]], "test", *header[sorts[0] + 1 :], "tags"], single


def _without_blocks(header: list[str], rows: Sequence[Row]) -> tuple[list[str], Sequence[Row]]:
    """Lists that stand side by side, each with its own results, go one under another. Their names become sets."""
    for width in range(2, len(header) // 2 + 1):
        starts = range(0, len(header), width)
        rests = {tuple(header[start + 1 : start + width]) for start in starts}
        if len(rests) > 1 or "status" not in map(role_of, header[1:width]):
            continue
        if any(status_of(row[start].text) for row in rows for start in starts):
            break
        captions = {start: _BLANK if role_of(header[start]) in NAMES else Line(header[start]) for start in starts}
        single = [[captions[at], *row[at : at + width]] for at in starts for row in rows if row[at].text]
        return ["section", "test", *header[1:width]], single
    return header, rows
