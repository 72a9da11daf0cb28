"""Passages that follow the structure and fit the embedder's window."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from explorer.ingest.gist import window_tokens
from explorer.ingest.standing import standings
from explorer.ingest.structure import Outline, Part
from explorer.lang.sentences import sentences
from explorer.model.evidence import Passage
from explorer.model.parsed import Parsed
from explorer.text import estimate_tokens, stable_id, trimmed


class _Piece(NamedTuple):
    """A stretch that is never split. Pieces with the same `place` (section and page) may share a passage.

    `context` is that of a passage which begins with it.
    """

    start: int
    end: int
    tokens: int
    owner: Part
    place: tuple[int, int | None]
    context: str
    opens_clause: bool


def chunk(parsed: Parsed, path: str, outline: Outline, size: int, overlap: int) -> list[Passage]:
    """No passage crosses a heading, a page or the edge of hidden text.

    A block is split only if it is too long, and then between sentences. A clause is kept whole where it can be.
    """
    passages = []
    for (_, page), group in groupby(_pieces(parsed, outline, size), key=lambda piece: piece.place):
        pieces = list(group)
        heading = _heading(pieces[0].owner, size)
        for run in _runs(pieces, size - estimate_tokens(heading), overlap):
            start, end = run[0].start, run[-1].end
            tags = sorted({tag for owner in {piece.owner for piece in run} for tag in owner.inherited_tags()})
            id_, text = stable_id(path, start, end), parsed.text[start:end]
            passages.append(Passage(id_, path, start, end, page, heading, text, tuple(tags), run[0].context))
    return passages


def _heading(owner: Part, size: int) -> str:
    """At most a quarter of the passage: outer headings go first."""
    headings = list(owner.headings)
    while headings and estimate_tokens(" › ".join(headings)) > size // 4:
        headings.pop(0)
    return " › ".join(headings)


@lru_cache(maxsize=16)  # Every row of a table has the same.
def _context(lines: tuple[str, ...], heading: str, size: int) -> str:
    """At most a quarter of the passage, and nothing that its heading says: the column headers go last."""
    kept = [line for line in lines if line and line not in heading]
    while kept and window_tokens("\n".join(kept)) > size // 4:
        kept.pop(0)
    return "\n".join(kept)


def _pieces(parsed: Parsed, outline: Outline, size: int) -> Iterator[_Piece]:
    section = 0
    for index, (block, owner, standing) in enumerate(
        zip(parsed.blocks, outline.owners, standings(parsed), strict=True)
    ):
        heading = _heading(owner, size)
        before = outline.owners[index - 1]
        is_apart = owner is not before and (owner.stands_alone or before.stands_alone)
        if is_apart or owner.headings != before.headings or block.hidden != parsed.blocks[index - 1].hidden:
            section += 1
        if block.kind == "heading":
            section += 1
            following = [after for after in parsed.blocks[index + 1 : index + 2] if after.hidden == block.hidden]
            has_body = bool(following) and following[0].kind != "heading"
            # Passages carry their heading. One with no text of its own is a passage itself, to be found.
            if has_body and heading and not owner.headings[-1].endswith("…"):
                continue
            if following and not has_body and following[0].level > block.level and heading:
                continue
        context, inside = (_context(lines, heading, size) for lines in (standing.before, standing.inside))
        room, opens = size - estimate_tokens(heading) - _size(inside), standing.opens_clause
        pages = parsed.page_starts
        breaks = pages[bisect_right(pages, block.start) : bisect_left(pages, block.end)]
        for on_page in pairwise((block.start, *breaks, block.end)):
            for start, end, tokens in _fitted(parsed.text, *trimmed(parsed.text, *on_page), room):
                yield _Piece(start, end, tokens, owner, (section, parsed.page_at(start)), context, opens)
                context, opens = inside, False


@lru_cache(maxsize=16)
def _size(context: str) -> int:
    return window_tokens(context) if context else 0


def _fitted(text: str, start: int, end: int, room: int) -> Iterator[tuple[int, int, int]]:
    if start == end:
        return
    if (tokens := window_tokens(text[start:end])) <= room:
        yield start, end, tokens
        return
    for position, sentence_end in sentences(text, start, end):
        while position < sentence_end:
            stop = min(sentence_end, position + 4 * room)
            while (tokens := window_tokens(text[position:stop])) > room:
                stop = position + (stop - position) * 4 // 5
            if stop < sentence_end:
                middle = (position + stop) // 2
                gaps = (text.rfind(gap, middle, stop) for gap in "\n ，")
                stop = next((gap + 1 for gap in gaps if gap > 0), stop)
            yield *trimmed(text, position, stop), tokens
            position = trimmed(text, stop, sentence_end)[0]


def _runs(pieces: list[_Piece], room: int, overlap: int) -> Iterator[list[_Piece]]:
    run: list[_Piece] = []
    used = 0
    for piece, clause in zip(pieces, _clause_sizes(pieces), strict=True):
        left = room - used - _size(run[0].context) if run else room
        if run and clause > left and 2 * used > room:
            yield run
            run, used = [], 0
        elif run and piece.tokens > left:
            yield run
            used -= run[0].tokens
            run = run[1:]
            while run and used > min(overlap, room - piece.tokens - _size(run[0].context)):
                used -= run.pop(0).tokens
        run.append(piece)
        used += piece.tokens
    yield run


def _clause_sizes(pieces: list[_Piece]) -> list[int]:
    """For a piece that opens a clause, the tokens from it to the next such piece; 0 for the others."""
    sizes, opener = [0] * len(pieces), None
    for index, piece in enumerate(pieces):
        opener = index if piece.opens_clause else opener
        if opener is not None:
            sizes[opener] += piece.tokens
    return sizes
