"""A PDF page's text layer: its characters, and its words with their places and inks."""

import ctypes
import math
import re
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from explorer.ingest.readers.pdf_drawings import Box, Colour, Drawings, fill_of, is_maskable

# PDFium writes a hyphen at a line's end as U+0002 or U+FFFE, with no line break after it.
WORD = re.compile("[^\\s\x02\ufffe]+[\x02\ufffe]?")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-medi(?!um)|cmbx|sfbx|\.B$", re.IGNORECASE)
_UNPAINTED = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
_UNPLACED = (0, 1.0, False)


class Ink(NamedTuple):
    """`turn` is the direction of writing in quarter turns, and `size` is the size of type in points."""

    colour: Colour
    opacity: float
    size: float
    turn: int
    slanted: bool


class Word(NamedTuple):
    """`start` and `end` count the layer's characters. The ink, `order` and `maskable` are its first character's."""

    start: int
    end: int
    box: Box
    ink: Ink
    order: int
    maskable: bool


class Layer:
    """Asks PDFium about words, not characters, wherever it can: each call is costly."""

    def __init__(self, text_page: Any, drawings: Drawings) -> None:
        self._handle = text_page.raw
        self._placings = drawings.placings
        self._rectangle = pdfium.FS_RECTF()
        self._matrix = pdfium.FS_MATRIX()
        self._font = ctypes.create_string_buffer(128)
        self._boxes: dict[int, Box] = {}
        self._paints: dict[bytes, tuple[Ink, int, bool]] = {}
        self.characters = _characters(text_page)
        self.words = [self.word(*found.span()) for found in WORD.finditer(self.characters)]

    def word(self, start: int, end: int) -> Word:
        first, last = self.box(start), self.box(end - 1)
        if first.top == last.top and first.left <= last.left:
            box = Box(first.left, first.bottom, last.right, first.top)
        else:
            box = Box.around((first, last))
        return Word(start, end, box, *self._paint(start))

    def box(self, index: int) -> Box:
        """A character's cell, which is as high for a comma as for a capital."""
        if not (box := self._boxes.get(index)):
            found = self._rectangle
            pdfium.FPDFText_GetLooseCharBox(self._handle, index, found)
            box = self._boxes[index] = Box(found.left, found.bottom, found.right, found.top)
        return box

    def glyph_box(self, index: int) -> Box:
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))
        pdfium.FPDFText_GetCharBox(self._handle, index, left, right, bottom, top)
        return Box(left.value, bottom.value, right.value, top.value)

    def baseline(self, index: int, turn: int) -> float:
        """As a reader who turned the page upright sees it, with y downwards."""
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(self._handle, index, x, y)
        return (-y.value, x.value, y.value, -x.value)[turn]

    def ink(self, index: int) -> Ink:
        return self._paint(index)[0]

    def text_object(self, index: int) -> Any:
        return pdfium.FPDFText_GetTextObject(self._handle, index)

    def is_bold(self, index: int) -> bool:
        self._font.value = b""
        pdfium.FPDFText_GetFontInfo(self._handle, index, self._font, len(self._font), None)
        return bool(_BOLD_FONT.search(self._font.value))

    def _paint(self, index: int) -> tuple[Ink, int, bool]:
        drawn = self.text_object(index)
        key = bytes(drawn)
        if paint := self._paints.get(key):
            return paint
        matrix = self._matrix
        pdfium.FPDFText_GetMatrix(self._handle, index, matrix)
        quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        turn = round(quarters) % 4
        size = abs(pdfium.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.c, matrix.d)
        if not 2 < size < 500:  # Type 3 fonts have units of their own.
            _, _, top, bottom = self.box(index).upright(turn)
            size = max(1.0, bottom - top)
        order, form_opacity, in_mask = self._placings.get(key, _UNPLACED)
        colour, opacity = fill_of(drawn)
        opacity = 0 if pdfium.FPDFTextObj_GetTextRenderMode(drawn) in _UNPAINTED else opacity * form_opacity
        ink = Ink(colour, opacity, round(size, 1), turn, abs(quarters - round(quarters)) > 0.15)
        paint = self._paints[key] = ink, order, in_mask or is_maskable(drawn)
        return paint


def _characters(text_page: Any) -> str:
    """The page's text, with one character for each of PDFium's indexes."""
    count = text_page.count_chars()
    text: str = text_page.get_text_range(errors="replace") if count > 0 else ""
    if len(text) == count:
        return text
    return "".join(chr(min(pdfium.FPDFText_GetUnicode(text_page.raw, index), 0x10FFFF)) for index in range(count))
