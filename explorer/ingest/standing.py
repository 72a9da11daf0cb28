"""Where a block stands below its headings: in which clause, or under which table's caption and column headers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from explorer.lang import CAPITAL
from explorer.lang.search_words import search_words
from explorer.model.parsed import CELL_SEPARATOR, Parsed
from explorer.text import shortened

_ARTICLE = re.compile(rf"{search_words().article}[\s.:—–-]*[^\n.:;。：；]{{0,110}}")
_CLAUSE = re.compile(r"\d{1,3}(?:(?:\.\d{1,3})+\.?|\.)[^\S\t\n]+(?P<words>[\"«“]?[^\W\d][^.:;\n]{0,70})")
_TITLE_WORD = rf"[{CAPITAL}][\w'’/&-]*"
_RUN_IN = re.compile(
    rf"(?:\(\w{{1,3}}\) )?{_TITLE_WORD}(?:[,;]? (?:\w{{1,3}} )?{_TITLE_WORD}){{0,6}}(?<=\w{{2}})(?=[.:] )"
)
_FIGURE = re.compile(r"[\s$€£₽¥(−-]*(?!(?:19|20)\d\d\b)\d[\d,. ]*[%)]*")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_LABEL, _LONGEST_CAPTION, _LONGEST_COLUMNS = 110, 220, 200
_MOST_LABELS, _LABELS_INSIDE, _HEADER_ROWS = 5, 2, 3


class Standing(NamedTuple):
    """`before` is for a passage that begins with the block, and `inside` for one that begins within it."""

    before: tuple[str, ...]
    inside: tuple[str, ...]
    opens_clause: bool


def standings(parsed: Parsed) -> Iterator[Standing]:
    """One for each block. Hidden text tells nothing of what is shown."""
    article = clause = ""
    table: tuple[str, ...] = ()
    tables = dict(_tables(parsed))
    for index, block in enumerate(parsed.blocks):
        if block.kind == "heading" or block.hidden != parsed.blocks[index - 1].hidden:
            article = clause = ""
        table = tables.get(index, table if block.kind == "row" else ())
        opening = parsed.text[block.start : min(block.end, block.start + 2 * _LABEL)]
        is_prose = block.kind in ("paragraph", "item")
        if is_prose and (found := _ARTICLE.match(opening)):
            article, clause = shortened(found[0], _LABEL), ""
            yield Standing((), (article,), True)
        elif is_prose and (title := _numbered_title(opening) or _run_in_title(opening)):
            clause = title
            yield Standing((article,), (article, clause), True)
        else:
            lines = (article, *table) if table else (article, clause)
            yield Standing(lines, lines, False)


def _numbered_title(opening: str) -> str:
    """The number and the opening words of a clause, such as "2.3 Launch timing"."""
    found = _CLAUSE.match(opening)
    return shortened(found[0], 60) if found and not found["words"][0].islower() else ""


def _run_in_title(opening: str) -> str:
    """As in "Governing Law. This Agreement…", or a speaker's name before a colon."""
    found = _RUN_IN.match(opening)
    return found[0] if found else ""


def _tables(parsed: Parsed) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The caption and the column headers from each block on, for blocks where they change.

    A printed table is read in parts, since a label such as "Operating expenses:" ends one. A part that opens with
    figures goes on under the head of the part before it.
    """
    blocks, last_row = parsed.blocks, 0
    head: tuple[str, ...] = ()
    for index, block in enumerate(blocks):
        if block.kind == "header":
            labels = _labels_above(parsed, index)
            between = index - last_row - 1
            columns = _columns(parsed, index)
            is_same = blocks[last_row].hidden == block.hidden if head else False
            if columns or not is_same or between > min(_LABELS_INSIDE, len(labels)):
                head = (shortened(" · ".join(labels), _LONGEST_CAPTION), shortened(columns, _LONGEST_COLUMNS))
            else:
                yield from ((label, head) for label in range(index - between, index))
            yield index, head
        if block.kind in ("header", "row"):
            last_row = index


def _labels_above(parsed: Parsed, index: int) -> list[str]:
    """The short lines that lead to a table, or the sentence that introduces it."""
    labels: list[str] = []
    for block in reversed(parsed.blocks[max(0, index - _MOST_LABELS) : index]):
        text = parsed.text[block.start : block.end]
        if block.kind not in ("heading", "paragraph") or block.hidden != parsed.blocks[index].hidden:
            break
        if len(text) > _LABEL or (text[-1:] in ".。" and not text.isupper() and block.kind != "heading"):
            return [text.rpartition(". ")[2], *labels] if text[-1:] in ":：" else labels
        labels.insert(0, text)
    return labels


def _columns(parsed: Parsed, index: int) -> str:
    """The header with any rows that complete it. It is empty if the first row holds figures."""
    names: list[str] = []
    rows, is_open = parsed.blocks[index : index + _HEADER_ROWS], False
    for block in rows:
        cells = [parsed.text[start:end] for start, end in block.cells]
        if any(map(_FIGURE.fullmatch, cells)) or block.hidden != rows[0].hidden:
            break
        if block is not rows[0] and not (is_open and block.kind == "row" and any(map(_YEAR.search, cells[1:]))):
            break
        # Only a header that leaves its corner empty and names no year yet goes on in the next row.
        is_open = not cells[0] and not any(map(_YEAR.search, cells))
        names += filter(None, cells)
    return CELL_SEPARATOR.join(dict.fromkeys(names))
