"""What is laid over a PDF page's text: watermarks, lines that strike words out, and ticks."""

from bisect import bisect
from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from explorer.ingest.readers.pdf_annotations import TICKED, UNTICKED, Entry
from explorer.ingest.readers.pdf_drawings import Box
from explorer.ingest.readers.pdf_layer import Ink, Layer, Word

_FEWEST_TILES = 3
_MOST_SMALL_SHAPES = 600
_TICK_SEGMENTS = 4
_TYPED_TICKS = frozenset("xXvV✓✔✗✘×√●")


def watermarks(words: list[Word], page: Box) -> Iterator[tuple[list[Word], str]]:
    """Runs of words that belong to no line of the page, each with what it says, once.

    Such a run is slanted, or is two of these: pale, tiled, and laid across other text.
    """
    painted = sorted((word for word in words if word.ink.opacity), key=lambda word: word.order)
    for ink, group in groupby(painted, key=lambda word: word.ink):
        run = list(group)
        texts = [word.text for word in run]
        signs = _is_pale(ink) + (tiled := _is_tiled(run, texts, page))
        if ink.slanted or signs == 2 or (signs == 1 and _crosses(run, painted)):
            yield run, " ".join(dict.fromkeys(texts) if tiled else texts)


def _is_pale(ink: Ink) -> bool:
    """White is no watermark's colour, but that of text on a dark ground."""
    return 5 < (255 - sum(ink.colour) / 3) * ink.opacity < 135 or ink.opacity < 0.6


def _is_tiled(run: list[Word], texts: list[str], page: Box) -> bool:
    distinct = len(set(texts))
    if len(texts) < _FEWEST_TILES * distinct or len(set(pairwise(texts))) > distinct + 2:
        return False
    extent = Box.around(word.box for word in run)
    return min(extent.width / page.width, extent.height / page.height) > 0.15 and "".join(texts[:9]).strip(".-_ ") != ""


def _crosses(run: list[Word], words: list[Word]) -> bool:
    """Whether the run stands on the middle of other words, and is the lesser text."""
    others = [word.box.centre for word in words if word.ink != run[0].ink and not _is_pale(word.ink)]
    if not others or (len(run) > len(others) and len(run) > 400):
        return False
    x, y = np.array(others).T
    crossing = sum(
        bool(((box.left < x) & (x < box.right) & (box.bottom < y) & (y < box.top)).any())
        for box in (word.box for word in run)
    )
    return crossing > len(run) / 20


def struck_characters(layer: Layer, words: list[Word], rules: list[Box]) -> set[int]:
    """A line strikes out the characters that it runs through, if it ends where they do. A chart's grid does not."""
    if not rules:
        return set()
    level = sorted((word.box.bottom + word.box.height / 2, word) for word in words if word.ink.turn == 0)
    heights = [y for y, _ in level]
    struck: set[int] = set()
    for rule in rules:
        y = rule.centre[1]
        through = [
            index
            for _, word in level[bisect(heights, y - 4) : bisect(heights, y + 4)]
            if word.box.left < rule.right and rule.left < word.box.right
            if 0.15 < (y + layer.baseline(word.start, 0)) / word.ink.size < 0.5
            for index in range(word.start, word.end)
            if rule.left < layer.box(index).centre[0] < rule.right
        ]
        if through:
            extent = Box.around(map(layer.box, through))
            is_dense = sum(layer.box(index).width for index in through) > 0.5 * rule.width
            if is_dense and rule.width - extent.width < 2 * extent.height:
                struck.update(through)
    return struck


def drawn_boxes(shapes: list[tuple[Box, int]], words: list[Word]) -> list[Entry]:
    """The boxes of a form that was printed. Unlike icons and a chart's legend, some are marked and their twins not."""
    if len(shapes) > _MOST_SMALL_SHAPES:
        return []
    boxes: list[Box] = []
    for shape, segments in sorted(shapes, key=lambda found: -found[0].width):
        is_square = segments > _TICK_SEGMENTS and shape.width > 6 and abs(shape.width - shape.height) < 1
        if is_square and not any(box.holds(*shape.centre) for box in boxes):
            boxes.append(shape)
    entries = []
    for box in boxes:
        typed = {word.text for word in words if box.holds(*word.box.centre)}
        marked = any(
            box.holds(*shape.centre) and (segments <= _TICK_SEGMENTS or shape.width < 0.72 * box.width)
            for shape, segments in shapes
        )
        if typed <= _TYPED_TICKS and any(word.box.bottom < box.centre[1] < word.box.top for word in words):
            entries.append(Entry(TICKED if marked or typed else UNTICKED, box, False))
    return [
        entry
        for entry in entries
        if any(other.text != entry.text and abs(other.box.width - entry.box.width) < 2.5 for other in entries)
    ]
