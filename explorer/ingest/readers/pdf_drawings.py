"""What a PDF page paints beside its text, and in which order."""

import ctypes
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import repeat, takewhile
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

Colour = tuple[int, int, int]
_DEEPEST_FORM = 15
_CHANNELS = tuple(ctypes.c_uint() for _ in range(4))
_THICKEST_RULE = 3
_RECTANGLE_SEGMENTS = 6
_LARGEST_TICK_BOX = 24
# PDFium looks for a text's double on its own line, and among this many pieces of text before it.
_DOUBLES_LOOKED_BACK = 5
LIFT = 32768
"""Points. No page is half as high."""


class Box(NamedTuple):
    """In the page's own points, with y upwards."""

    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        return cls(min(lefts), min(bottoms), max(rights), max(tops))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top

    def touches(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.bottom < other.top and other.bottom < self.top

    def shared_area(self, other: "Box") -> float:
        width = min(self.right, other.right) - max(self.left, other.left)
        return max(0, width) * max(0, min(self.top, other.top) - max(self.bottom, other.bottom))

    def upright(self, turn: int) -> tuple[float, float, float, float]:
        """Left, right, top and bottom as a reader who turned the page upright sees them, with y downwards."""
        left, bottom, right, top = self
        match turn:
            case 0:
                return left, right, -top, -bottom
            case 1:
                return bottom, top, left, right
            case 2:
                return -right, -left, bottom, top
        return -top, -bottom, -right, -left


class Area(NamedTuple):
    """A shape or a picture that can cover text or lie under it. Only a flat fill has a `colour`."""

    box: Box
    order: float
    colour: Colour | None = None
    is_picture: bool = False


class Drawings:
    """`dots` may be bullets, `outlines` letters, `upright_rules` a table's borders; `level_rules` may strike text.

    `small_shapes`, each with its number of segments, may be boxes to tick and the ticks in them.
    """

    def __init__(self, page: Any) -> None:
        self.shown = Box(*page.get_bbox())
        self.dots: list[Box] = []
        self.upright_rules: list[Box] = []
        self.level_rules: list[Box] = []
        self.areas: list[Area] = []
        self.outlines: list[Box] = []
        self.small_shapes: list[tuple[Box, int]] = []
        self.path_segments = 0
        self.texts: list[Any] = []
        # The opacity that text takes over from the forms around it, and whether they may mask it.
        self.inherited: dict[bytes, tuple[float, bool]] = {}
        self._forms_around: dict[bytes, list[Any]] = {}
        self._edges = [ctypes.c_float() for _ in range(4)]
        count = pdfium.FPDFPage_CountObjects(page.raw)
        self._walk(map(pdfium.FPDFPage_GetObject, repeat(page.raw), range(count)), [], 1.0, False)
        self.orders = dict(zip(map(bytes, self.texts), range(len(self.texts)), strict=True))

    @property
    def picture_share(self) -> float:
        covered = sum(area.box.shared_area(self.shown) for area in self.areas if area.is_picture)
        return covered / max(1, self.shown.width * self.shown.height)

    @contextmanager
    def corrections_lifted(self) -> Iterator[None]:
        """Meanwhile, text that was typed on a cover over other text stands `LIFT` higher.

        PDFium drops a character that stands where an equal one does, as a way of making type bold.
        """
        moves = []
        for drawn in self._corrections():
            placed = pypdfium2.PdfMatrix()
            for matrix in self._forms_around.get(bytes(drawn), ()):
                placed = placed.multiply(matrix)
            if area := placed.a * placed.d - placed.b * placed.c:
                moves.append((drawn, -placed.c * LIFT / area, placed.a * LIFT / area))
        for drawn, x, y in moves:
            pdfium.FPDFPageObj_Transform(drawn, 1, 0, 0, 1, x, y)
        try:
            yield
        finally:
            for drawn, x, y in moves:
                pdfium.FPDFPageObj_Transform(drawn, 1, 0, 0, 1, -x, -y)

    def _corrections(self) -> list[Any]:
        @cache
        def box(order: int) -> Box:
            return self._box(self.texts[order], self._forms_around.get(bytes(self.texts[order]), []))

        def typed_on(cover: Box, first: int) -> list[int]:
            line = takewhile(lambda order: cover.bottom < box(order).centre[1] < cover.top, range(first - 1, -1, -1))
            nearby = {*line, *range(max(0, first - _DOUBLES_LOOKED_BACK), first)}
            under = [box(order) for order in nearby if box(order).touches(cover)]
            later = range(first, len(self.texts)) if under else ()
            return [order for order in later if box(order).touches(cover) and any(map(box(order).touches, under))]

        found = {order for area in self.areas for order in typed_on(area.box, int(area.order))}
        return [self.texts[order] for order in found]

    def _walk(self, objects: Iterable[Any], matrices: list[Any], opacity: float, maskable: bool) -> None:
        for drawn in objects:
            kind = pdfium.FPDFPageObj_GetType(drawn)
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                self.texts.append(drawn)
                if matrices:
                    self.inherited[bytes(drawn)] = opacity, maskable
                    self._forms_around[bytes(drawn)] = matrices
            elif kind == pdfium.FPDF_PAGEOBJ_PATH:
                self._add_path(drawn, self._box(drawn, matrices))
            elif kind != pdfium.FPDF_PAGEOBJ_FORM:
                is_picture = kind == pdfium.FPDF_PAGEOBJ_IMAGE
                self.areas.append(Area(self._box(drawn, matrices), len(self.texts), is_picture=is_picture))
            elif len(matrices) < _DEEPEST_FORM:
                inner = (pdfium.FPDFFormObj_GetObject(drawn, i) for i in range(pdfium.FPDFFormObj_CountObjects(drawn)))
                matrix = pdfium.FS_MATRIX()
                pdfium.FPDFPageObj_GetMatrix(drawn, matrix)
                placed = [pypdfium2.PdfMatrix.from_raw(matrix), *matrices]
                # What is inside may set an opacity of its own, so only drawing it can tell that it is invisible.
                self._walk(inner, placed, max(0.01, opacity * fill_of(drawn)[1]), maskable or is_maskable(drawn))

    def _box(self, drawn: Any, matrices: list[Any]) -> Box:
        pdfium.FPDFPageObj_GetBounds(drawn, *self._edges)
        box = Box(*[edge.value for edge in self._edges])
        for matrix in matrices:
            box = Box(*matrix.on_rect(*box))
        return box

    def _add_path(self, drawn: Any, box: Box) -> None:
        segments = pdfium.FPDFPath_CountSegments(drawn)
        self.path_segments += segments
        if segments > _RECTANGLE_SEGMENTS:
            self.outlines.append(box)
        width, height = box.width, box.height
        if min(width, height) > 2 and max(width, height) < _LARGEST_TICK_BOX:
            self.small_shapes.append((box, segments))
        if 2 < width < 7 and abs(height - width) < 0.5:
            self.dots.append(box)
        elif width < _THICKEST_RULE:
            if height > 8:
                self.upright_rules.append(box)
        elif height < _THICKEST_RULE:
            self.level_rules.append(box)
        else:
            filled, stroked, pen = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
            pdfium.FPDFPath_GetDrawMode(drawn, filled, stroked)
            if filled.value:
                self.areas.append(Area(box, len(self.texts), fill_of(drawn)[0]))
            elif pdfium.FPDFPageObj_GetStrokeWidth(drawn, pen) and pen.value > _THICKEST_RULE:
                self.areas.append(Area(box, len(self.texts)))
            elif height < 2 * _THICKEST_RULE:  # PDFium widens a stroke's box by its whole width on each side.
                self.level_rules.append(box)

    def cover_with(self, boxes: Iterable[Box]) -> None:
        """Annotations are painted after all else."""
        self.areas += [Area(box, math.inf) for box in boxes]


def fill_of(drawn: Any) -> tuple[Colour, float]:
    """The colour and the opacity."""
    red, green, blue, alpha = _CHANNELS
    if not pdfium.FPDFPageObj_GetFillColor(drawn, red, green, blue, alpha):
        return (0, 0, 0), 1
    return (red.value, green.value, blue.value), alpha.value / 255


def is_maskable(drawn: Any) -> bool:
    """Whether a clipping path may cut it off, or it is on a layer, which may be switched off."""
    if pdfium.FPDFClipPath_CountPaths(pdfium.FPDFPageObj_GetClipPath(drawn)) > 0:
        return True
    for index in range(pdfium.FPDFPageObj_CountMarks(drawn)):
        name, length = (ctypes.c_ushort * 3)(), ctypes.c_ulong()
        pdfium.FPDFPageObjMark_GetName(pdfium.FPDFPageObj_GetMark(drawn, index), name, ctypes.sizeof(name), length)
        if bytes(name) == "OC\0".encode("utf-16-le"):
            return True
    return False
