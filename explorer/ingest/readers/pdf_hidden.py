"""Text that a PDF page holds and does not show.

Ink and position make a word a suspect. The page is then drawn with and without the suspects, and a word that makes
no difference is hidden. A scan's own text layer makes none either, but stands for the words in the picture.
"""

import math
import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from explorer.ingest.readers.builder import UNSPACED
from explorer.ingest.readers.pdf_drawings import Area, Box, Drawings
from explorer.ingest.readers.pdf_layer import Layer, Word

# Pictures fill at least this share of a scanned page.
_SCAN_SHARE = 0.5
# Text is hidden a word at a time, and in Chinese a character at a time.
_UNIT = re.compile(f"(?P<blank>_{{3,}})|[{UNSPACED}]|(?:(?!___)[^{UNSPACED}])+")
_SMALLEST_LEGIBLE = 2
# Steps of a colour channel, out of 255.
_NOTICEABLE, _CLOSE_COLOUR, _PRINT_CONTRAST, _DARK = 12, 40, 60, 90
_MOST_PIXELS_A_SIDE = 2400
_WORDS_AT_ONCE = 500


class Hidden(NamedTuple):
    """Indexes of the layer's characters. `blacked_out` are those of `characters` where the page is dark."""

    characters: set[int]
    blacked_out: set[int]
    has_scan_layer: bool = False


def hidden_on(page: Any, layer: Layer, words: list[Word], drawings: Drawings) -> Hidden:
    tiny = [word for word in words if word.ink.size <= _SMALLEST_LEGIBLE and word.ink.opacity]
    # A font with no metrics makes all type look tiny.
    hidden = {index for word in tiny for index in range(word.start, word.end)} if len(tiny) < len(words) else set()
    suspects = _suspects(words, drawings.areas)
    if not suspects:
        return Hidden(hidden, set())
    region = Box.around(word.box for word in suspects)
    painted = (word for word in suspects if word.ink.opacity)
    objects = [layer.text_object(index) for word in painted for index in range(word.start, word.end)]
    with left_out(objects):
        ground = _Picture(page, drawings.shown, region)
    whole = _Picture(page, drawings.shown, region) if objects else ground
    shows = whole.differences_from(ground)
    unseen = [unit for word in suspects for unit in _unseen_units(word, layer, shows)]
    scanned = _scan_layer(unseen, len(words), drawings, ground)
    blacked_out: set[int] = set()
    for word in unseen:
        if (
            _is_blotted_out(word, drawings.areas, ground)
            if word in scanned
            else not _is_outlined(word, drawings, ground)
        ):
            hidden.update(range(word.start, word.end))
            if ground.is_black(word.box):
                blacked_out.update(range(word.start, word.end))
    return Hidden(hidden, blacked_out, bool(scanned))


def with_corrections_in_place(words: list[Word], hidden: set[int]) -> list[Word]:
    """Words that were typed over hidden ones take their place in the line, however much later they were painted."""
    if not hidden:
        return words
    covered = [word for word in words if word.ink.opacity and hidden.issuperset(range(word.start, word.end))]
    level = sorted((word.box.centre[1], word) for word in words if word.start not in hidden and word.ink.opacity)
    typed_over: dict[int, list[Word]] = {}
    moved: set[int] = set()
    for old in covered:
        on_line = level[bisect(level, (old.box.bottom,)) : bisect(level, (old.box.top,))]
        if new := [word for _, word in on_line if word.order > old.order and word.box.touches(_middle(old.box))]:
            typed_over[old.start] = sorted(word for word in new if word.start not in moved)
            moved.update(word.start for word in new)
    return [one for word in words if word.start not in moved for one in typed_over.get(word.start, [word])]


@contextmanager
def left_out(objects: Sequence[Any]) -> Iterator[None]:
    """The page is drawn without these meanwhile."""
    for drawn in objects:
        pdfium.FPDFPageObj_SetIsActive(drawn, False)
    try:
        yield
    finally:
        for drawn in objects:
            pdfium.FPDFPageObj_SetIsActive(drawn, True)


def _suspects(words: list[Word], areas: list[Area]) -> list[Word]:
    """Words that are faint or may be masked, that something is painted over, or that match their ground."""
    faint = {ink for ink in {word.ink for word in words} if (255 - min(ink.colour)) * ink.opacity < _CLOSE_COLOUR}
    doubtful = [word.maskable or word.ink in faint for word in words]
    if areas:
        left, bottom, right, top = np.array([area.box for area in areas]).T
        orders = np.array([area.order for area in areas])
        colours = np.array([area.colour or (math.inf,) * 3 for area in areas])
        for start in range(0, len(words), _WORDS_AT_ONCE):
            batch = words[start : start + _WORDS_AT_ONCE]
            starts, bottoms, ends, tops = np.array([word.box for word in batch]).T[:, :, None]
            x, y, reach = (starts + ends) / 2, (bottoms + tops) / 2, np.maximum(0, (ends - starts) / 2 - 2)
            which, where = np.nonzero((bottom < y) & (y < top) & (left < x + reach) & (x - reach < right))
            is_over = orders[where] > np.array([word.order for word in batch])[which]
            contrast = np.abs(colours[where] - np.array([word.ink.colour for word in batch])[which]).max(axis=1)
            for index in which[is_over | (contrast < _CLOSE_COLOUR)]:
                doubtful[start + index] = True
    return [word for word, is_doubtful in zip(words, doubtful, strict=True) if is_doubtful]


def _unseen_units(word: Word, layer: Layer, shows: Callable[[Box], bool]) -> Iterator[Word]:
    for unit in _UNIT.finditer(layer.characters, word.start, word.end):
        if unit["blank"]:  # A form's field covers the line that it stands on.
            continue
        painted = range(*unit.span()) if word.ink.opacity else ()
        glyphs = [box for index in painted if (box := layer.glyph_box(index)).width and box.height]
        unseen = sum(not shows(_core(box)) for box in glyphs)
        # A cover that misses a letter or two still hides the word.
        if not word.ink.opacity or (unseen and unseen >= min(3, len(glyphs) / 2)):
            box = Box.around((layer.box(unit.start()), layer.box(unit.end() - 1)))
            yield word._replace(start=unit.start(), end=unit.end(), text=unit.group(), box=box)


def _core(glyph: Box) -> Box:
    """Without the top and the bottom, which stick out from under a careless cover."""
    margin = 0.25 * glyph.height if glyph.height > 4 else 0
    return Box(glyph.left, glyph.bottom + margin, glyph.right, glyph.top - margin)


def _scan_layer(unseen: list[Word], word_count: int, drawings: Drawings, ground: "_Picture") -> set[Word]:
    """The words that OCR laid over a picture of print, or under it."""
    pictures = [area for area in drawings.areas if area.is_picture]
    over = {word for word in unseen if not word.ink.opacity and any(_at(word, pictures))}
    under = {word for word in unseen if any(picture.order > word.order for picture in _at(word, pictures))}
    is_scan, is_main_text = drawings.picture_share > _SCAN_SHARE, 2 * len(over | under) > word_count
    layer = over | under if is_scan or is_main_text else over
    is_on_print = 2 * sum(ground.has_print(word.box) for word in layer) > len(layer)
    return layer if is_on_print or (is_scan and is_main_text and over) else set()


def _is_outlined(word: Word, drawings: Drawings, ground: "_Picture") -> bool:
    """Some programs draw letters as shapes with invisible text over them, or paint a gradient through such text."""
    if word.ink.opacity or ground.is_black(word.box):
        return False
    is_stencil = any(area.order == word.order + 1 for area in _at(word, drawings.areas)) and ground.has_print(word.box)
    return is_stencil or any(box.height < 2 * word.box.height and box.touches(word.box) for box in drawings.outlines)


def _is_blotted_out(word: Word, areas: list[Area], ground: "_Picture") -> bool:
    """Whether the scan does not show the word either. Blank paper is no proof, since layers are often askew."""
    if ground.has_print(word.box):
        return False
    shapes = (area for area in _at(word, areas) if not area.is_picture)
    first_picture = next((index for index, area in enumerate(areas) if area.is_picture), 0)
    return ground.is_black(word.box) or any(areas.index(shape) > first_picture for shape in shapes)


def _at(word: Word, areas: Iterable[Area]) -> Iterator[Area]:
    x, y = word.box.centre
    return (area for area in areas if area.box.holds(x, y))


class _Picture:
    """A region of the page as it is drawn now."""

    def __init__(self, page: Any, shown: Box, region: Box) -> None:
        self._scale = min(2, _MOST_PIXELS_A_SIDE / max(shown.width, shown.height))
        crop = [
            max(0, math.floor(margin - 2))
            for margin in (
                region.left - shown.left,
                region.bottom - shown.bottom,
                shown.right - region.right,
                shown.top - region.top,
            )
        ]
        self._left = shown.left + math.ceil(crop[0] * self._scale) / self._scale
        self._top = shown.top - math.ceil(crop[3] * self._scale) / self._scale
        upright = -page.get_rotation() % 360
        bitmap = page.render(scale=self._scale, rotation=upright, crop=crop)
        self._pixels: NDArray[np.uint8] = bitmap.to_numpy()[:, :, :3].copy()

    def differences_from(self, other: "_Picture") -> Callable[[Box], bool]:
        """Tells whether the two differ in a box. One that lies outside them is given the benefit of the doubt."""
        changed = np.maximum(self._pixels, other._pixels) - np.minimum(self._pixels, other._pixels) > _NOTICEABLE
        return lambda box: bool(np.count_nonzero(pixels := changed[self._place(box)]) or not pixels.size)

    def has_print(self, box: Box) -> bool:
        pixels = self._pixels[self._place(_middle(box))]
        return bool(pixels.size and np.ptp(pixels, axis=(0, 1)).max() > _PRINT_CONTRAST)

    def is_black(self, box: Box) -> bool:
        pixels = self._pixels[self._place(_middle(box))]
        return bool(pixels.size and np.median(pixels) < _DARK)

    def _place(self, box: Box) -> tuple[slice, slice]:
        rows = self._span(self._top - box.top, self._top - box.bottom)
        return rows, self._span(box.left - self._left, box.right - self._left)

    def _span(self, start: float, end: float) -> slice:
        return slice(max(0, math.floor(start * self._scale)), max(0, math.ceil(end * self._scale)))


def _middle(box: Box) -> Box:
    across, up = 0.15 * box.width, 0.3 * box.height
    return Box(box.left + across, box.bottom + up, box.right - across, box.top - up)
