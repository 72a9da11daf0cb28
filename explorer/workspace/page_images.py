"""A page of a PDF as a picture, with the place of a quote on it."""

import ctypes
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from explorer.errors import InputError

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""

_TALLEST = 5_000
_PIECE = 24


@dataclass(frozen=True, slots=True)
class PageImage:
    """`pixels` are rows of RGB, `stride` bytes each. `boxes` is empty where the words are not found, as on a scan."""

    page: int
    pages: int
    width: int
    height: int
    stride: int
    pixels: bytes
    boxes: tuple[Box, ...]


def page_image(file: Path, number: int, width: int, quote: str = "", before: str = "") -> PageImage:
    """`before` is the text that leads up to the quote; it tells repeats of the same words apart."""
    import pypdfium2 as pdfium

    try:
        document = pdfium.PdfDocument(file)
    except (pdfium.PdfiumError, OSError) as error:
        raise InputError("{name} cannot be shown as pages: {cause}", name=file.name, cause=error) from error
    try:
        number = max(1, min(number, len(document)))
        page = document[number - 1]
        scale = min(width / page.get_width(), _TALLEST / page.get_height())
        bitmap = page.render(scale=scale, rev_byteorder=True, force_bitmap_format=pdfium.raw.FPDFBitmap_BGR)
        size = bitmap.width, bitmap.height
        boxes = _boxes(page, size, _letters(quote), _letters(before)[-_PIECE:]) if quote else ()
        return PageImage(number, len(document), *size, bitmap.stride, bytes(bitmap.buffer), boxes)
    finally:
        document.close()


def _letters(text: str) -> str:
    """Spaces, hyphens and ligatures differ between the page and the text that was read from it."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _boxes(page: Any, size: tuple[int, int], quote: str, before: str) -> tuple[Box, ...]:
    from pypdfium2 import raw

    text = page.get_textpage()
    characters = (chr(raw.FPDFText_GetUnicode(text, index)) for index in range(text.count_chars()))
    placed = [(index, letter) for index, character in enumerate(characters) for letter in _letters(character)]
    boxes = []
    for start, end in _spans("".join(letter for _, letter in placed), quote, before):
        first, last = placed[start][0], placed[end - 1][0]
        for index in range(text.count_rects(first, last - first + 1)):
            left, bottom, right, top = text.get_rect(index)
            corners = []
            for x, y in ((left, top), (right, bottom)):
                across, down = ctypes.c_int(), ctypes.c_int()
                raw.FPDF_PageToDevice(page, 0, 0, *size, 0, x, y, across, down)
                corners.append((across.value, down.value))
            (x1, x2), (y1, y2) = map(sorted, zip(*corners, strict=True))
            boxes.append((x1, y1, x2, y2))
    return tuple(boxes)


def _spans(letters: str, quote: str, before: str) -> list[tuple[int, int]]:
    """The whole quote, or else those pieces of it that are here: it may run over columns, cells or pages."""
    for lead in (before, ""):
        if quote and (found := letters.find(lead + quote)) >= 0:
            return [(found + len(lead), found + len(lead) + len(quote))]
    spans: list[tuple[int, int]] = []
    for start in range(0, len(quote), _PIECE):
        piece = quote[max(0, min(start, len(quote) - _PIECE)) :][:_PIECE]
        onward = letters.find(piece, spans[-1][0]) if spans else -1
        if (found := onward if onward >= 0 else letters.find(piece)) < 0:
            continue
        if spans and spans[-1][0] <= found <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(spans[-1][1], found + len(piece)))
        else:
            spans.append((found, found + len(piece)))
    return spans
