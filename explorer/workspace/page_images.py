"""The pages of a PDF as pictures, with the place of the stored text on them."""

import ctypes
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from explorer.errors import InputError

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the page's width and height."""

_MOST_PIXELS = 16_000_000
_FINE_GRID = 100_000
_RUNS = (48, 24, 12, 6, 3, 1)
_SHORTEST_SURE_RUN = 12
_NEARBY = 40


class Pdf(NamedTuple):
    """An attachment or a member of an archive has no file of its own, and comes as bytes."""

    name: str
    content: Path | bytes


@dataclass(frozen=True, slots=True)
class PageImage:
    """`pixels` are rows of RGB, `stride` bytes each. `boxes` has one for each of `glyphs`; a scan has none."""

    width: int
    height: int
    stride: int
    pixels: bytes
    glyphs: str
    boxes: tuple[Box, ...]

    def place(self, text: str) -> dict[int, Box]:
        """The box of each character of this page's stored text, by its offset.

        The stored text lacks running heads, and may order columns and cells differently. So it is matched run by run,
        the longest run first, and a glyph serves once.
        """
        offsets = [(offset, glyph) for offset, character in enumerate(text) for glyph in _glyphs(character)]
        wanted, unused = "".join(glyph for _, glyph in offsets), self.glyphs
        placed: dict[int, Box] = {}
        at = on_page = 0
        while at < len(wanted):
            if (first := _find_run(wanted, at, unused, on_page)) < 0:
                at += 1
                continue
            on_page = first
            while at < len(wanted) and unused[on_page : on_page + 1] == wanted[at]:
                placed.setdefault(offsets[at][0], self.boxes[on_page])
                at, on_page = at + 1, on_page + 1
            unused = unused[:first] + " " * (on_page - first) + unused[on_page:]
        return placed


def page_sizes(pdf: Pdf) -> list[tuple[float, float]]:
    """In points. No page is loaded for it."""
    with _opened(pdf) as document:
        return [document.get_page_size(index) for index in range(len(document))]


def page_image(pdf: Pdf, index: int, width: int) -> PageImage:
    from pypdfium2 import raw

    with _opened(pdf) as document:
        page = document[index]
        scale = min(width / page.get_width(), (_MOST_PIXELS / page.get_width() / page.get_height()) ** 0.5)
        bitmap = page.render(scale=scale, rev_byteorder=True, force_bitmap_format=raw.FPDFBitmap_BGR)
        found = list(_glyphs_on(page))
        glyphs, boxes = "".join(glyph for glyph, _ in found), tuple(box for _, box in found)
        return PageImage(bitmap.width, bitmap.height, bitmap.stride, bytes(bitmap.buffer), glyphs, boxes)


@contextmanager
def _opened(pdf: Pdf) -> Iterator[Any]:
    """For one call only: on Windows an open file cannot be moved or saved over."""
    import pypdfium2 as pdfium

    try:
        with pdfium.PdfDocument(pdf.content) as document:
            yield document
    except (pdfium.PdfiumError, OSError) as error:
        raise InputError("{name} cannot be shown as pages: {cause}", name=pdf.name, cause=error) from error


def _glyphs(character: str) -> str:
    """Spaces, hyphens, ligatures and the bars between cells differ between a page and the text read from it."""
    plain = unicodedata.normalize("NFKC", character).casefold()
    return "".join(glyph for glyph in plain if glyph.isprintable() and glyph not in " -|")


def _glyphs_on(page: Any) -> Iterator[tuple[str, Box]]:
    from pypdfium2 import raw

    def share(x: float, y: float) -> tuple[float, float]:
        across, down = ctypes.c_int(), ctypes.c_int()
        raw.FPDF_PageToDevice(page, 0, 0, _FINE_GRID, _FINE_GRID, 0, x, y, across, down)
        return across.value / _FINE_GRID, down.value / _FINE_GRID

    text = page.get_textpage()
    for index in range(text.count_chars()):
        if glyphs := _glyphs(chr(raw.FPDFText_GetUnicode(text, index))):
            left, bottom, right, top = text.get_charbox(index, loose=True)
            (x1, y1), (x2, y2) = share(left, top), share(right, bottom)
            yield from ((glyph, (min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2))) for glyph in glyphs)


def _find_run(wanted: str, at: int, glyphs: str, expected: int) -> int:
    """Where the page has the text from `at`, or -1. A short run could be anywhere, so it counts only nearby."""
    for length in _RUNS:
        run = wanted[at : at + length]
        if len(run) < _SHORTEST_SURE_RUN:
            found = glyphs.find(run, expected, expected + (_NEARBY * len(run) if len(run) > 1 else 2))
        elif (found := glyphs.find(run, expected)) < 0:
            found = glyphs.find(run)
        if found >= 0:
            return found
    return -1
