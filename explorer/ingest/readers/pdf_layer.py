"""A PDF page's text layer: its characters, and its words with their places and inks."""

import ctypes
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from explorer.ingest.readers.pdf_drawings import LIFT, Box, Colour, Drawings, fill_of, is_maskable

# PDFium writes a hyphen at a line's end as U+0002 or U+FFFE, with no line break after it.
WORD = re.compile("[^\\s\x02\ufffe]+[\x02\ufffe]?")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-medi(?!um)|cmbx|sfbx|\.B$", re.IGNORECASE)
_UNPAINTED = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)


class Ink(NamedTuple):
    """`turn` is the direction of writing in quarter turns, and `size` is the size of type in points."""

    colour: Colour
    opacity: float
    size: float
    turn: int
    slanted: bool


_BLACK = Ink((0, 0, 0), 1, 0, 0, False)


class Word(NamedTuple):
    """`start` and `end` count the layer's characters. The ink, `order` and `maskable` are its first character's."""

    start: int
    end: int
    text: str
    box: Box
    ink: Ink
    order: int
    maskable: bool


class Layer:
    """Asks PDFium about words, not characters, wherever it can: each call is costly.

    The text page is one that was loaded with the corrections lifted. All places are given as the page has them.
    """

    def __init__(self, text_page: Any, drawings: Drawings) -> None:
        self._handle = text_page.raw
        self._drawings = drawings
        self._rectangle = pdfium.FS_RECTF()
        self._edges = [ctypes.c_double() for _ in range(4)]
        self._matrix = pdfium.FS_MATRIX()
        self._font = ctypes.create_string_buffer(128)
        self.characters = _characters(text_page)
        self.words = list(self._words())

    def box(self, index: int) -> Box:
        """A character's cell, which is as high for a comma as for a capital."""
        return Box(*self._cell(index))

    def glyph_box(self, index: int) -> Box:
        left, right, bottom, top = self._edges
        pdfium.FPDFText_GetCharBox(self._handle, index, left, right, bottom, top)
        return Box(left.value, _lowered(bottom.value), right.value, _lowered(top.value))

    def baseline(self, index: int, turn: int) -> float:
        """As a reader who turned the page upright sees it, with y downwards."""
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(self._handle, index, x, y)
        height = _lowered(y.value)
        return (-height, x.value, height, -x.value)[turn]

    def size(self, index: int) -> float:
        return self._geometry(index)[0]

    def text_object(self, index: int) -> Any:
        return pdfium.FPDFText_GetTextObject(self._handle, index)

    def is_bold(self, index: int) -> bool:
        return bool(_BOLD_FONT.search(self.font(index)))

    def font(self, index: int) -> bytes:
        self._font.value = b""
        pdfium.FPDFText_GetFontInfo(self._handle, index, self._font, len(self._font), None)
        return bytes(self._font.value)

    def _cell(self, index: int) -> tuple[float, float, float, float]:
        cell = self._rectangle
        pdfium.FPDFText_GetLooseCharBox(self._handle, index, cell)
        return cell.left, _lowered(cell.bottom), cell.right, _lowered(cell.top)

    def _words(self) -> Iterator[Word]:
        line = painter = None
        geometry, ink, order, maskable = (0.0, 0, False), _BLACK, 0, False
        for start, end, box in self._places(WORD.finditer(self.characters)):
            drawn = self.text_object(start)
            if (key := bytes(drawn)) != painter:
                painter = key
                if (box.bottom, box.top) != line:
                    line, geometry = (box.bottom, box.top), self._geometry(start)
                order = self._drawings.orders.get(key, 0)
                form_opacity, in_mask = self._drawings.inherited.get(key, (1.0, False))
                colour, opacity = fill_of(drawn)
                opacity *= 0 if pdfium.FPDFTextObj_GetTextRenderMode(drawn) in _UNPAINTED else form_opacity
                if (colour, opacity, *geometry) != ink:
                    ink = Ink(colour, opacity, *geometry)
                maskable = in_mask or is_maskable(drawn)
            yield Word(start, end, self.characters[start:end], box, ink, order, maskable)

    def _places(self, words: Iterator[re.Match[str]]) -> Iterator[tuple[int, int, Box]]:
        for word in words:
            start, end = word.span()
            left, bottom, first_right, top = self._cell(start)
            last = last_left, _, right, last_top = self._cell(end - 1)
            if top == last_top and left <= last_left:
                yield start, end, Box(left, bottom, right, top)
            elif last_top <= bottom + 1 and word.group().isdecimal() and (cut := self._next_line(start, end)):
                # PDFium takes a column of numbers for one word that is written downwards.
                for part in ((start, cut), (cut, end)):
                    yield from self._places(WORD.finditer(self.characters, *part))
            else:
                yield start, end, Box.around((Box(left, bottom, first_right, top), Box(*last)))

    def _next_line(self, start: int, end: int) -> int | None:
        if self._geometry(start)[1]:
            return None
        bottom = self.box(start).bottom
        return next((index for index in range(start + 1, end) if self.box(index).centre[1] < bottom), None)

    def _geometry(self, index: int) -> tuple[float, int, bool]:
        """An ink's size, turn and slant."""
        matrix = self._matrix
        pdfium.FPDFText_GetMatrix(self._handle, index, matrix)
        quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        turn = round(quarters) % 4
        size = abs(pdfium.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.c, matrix.d)
        if not 2 < size < 500:  # Type 3 fonts have units of their own.
            _, _, top, bottom = self.box(index).upright(turn)
            size = max(1.0, bottom - top)
        return round(size, 1), turn, abs(quarters - round(quarters)) > 0.15


def _lowered(y: float) -> float:
    return y - LIFT if 2 * y > LIFT else y


def _characters(text_page: Any) -> str:
    """The page's text, with one character for each of PDFium's indexes."""
    count = text_page.count_chars()
    text: str = text_page.get_text_range(errors="replace") if count > 0 else ""
    if len(text) == count:
        return text
    return "".join(chr(min(pdfium.FPDFText_GetUnicode(text_page.raw, index), 0x10FFFF)) for index in range(count))
