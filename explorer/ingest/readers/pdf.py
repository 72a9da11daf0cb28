"""PDF: positioned text from PDFium, or from OCR for a page that has none. Layout and prose are rebuilt from it."""

import ctypes
import math
import re
import unicodedata
from bisect import bisect
from contextlib import closing
from dataclasses import replace
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from explorer.ingest.readers.builder import Builder
from explorer.ingest.readers.metadata import shown_title
from explorer.ingest.readers.ocr import LONGEST_SIDE, Ocr
from explorer.ingest.readers.page_layout import Page, Span
from explorer.ingest.readers.page_prose import add_pages
from explorer.ingest.readers.pdf_links import Link, link_marks, links_on
from explorer.ingest.readers.source import Refusal, Source
from explorer.lang import ANY
from explorer.messages import Message
from explorer.model.parsed import Parsed

# PDFium writes a hyphen at a line's end as U+0002 or U+FFFE, with no line break after it.
_WORD = re.compile("[^\\s\x02\ufffe]+[\x02\ufffe]?")
_HYPHEN = re.compile("[\x02\ufffe\u00ad]$")
_LIGATURE = re.compile("[\ufb00-\ufb06\u2e80-\u2fd5]")
_RADICALS = str.maketrans(dict(ANY.documents.glyph_twins))
_TEX_LIGATURE = re.compile("(?<=[a-zA-Z])↵")
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "˘": "\u0306", "ˇ": "\u030c", "˜": "\u0303", "ˆ": "\u0302"}
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])({ANY.documents.accented})")
_GARBLED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\x80-\x9f\ue000-\uefff\ufffd]")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-medi(?!um)|cmbx|sfbx|\.B$", re.IGNORECASE)
_STAMP_CHARACTERS = 120
_SPAN_GAP = 0.85
_MOST_BULLETS = 150

_Dot = tuple[float, float]
_Rule = tuple[float, float, float]


def read(source: Source) -> Parsed:
    try:
        document = pypdfium2.PdfDocument(source.stream)
    except pypdfium2.PdfiumError as error:
        if re.search("password|security", str(error), re.IGNORECASE):
            raise Refusal.locked() from None
        raise Refusal.damaged(Message("its PDF structure cannot be read")) from None
    builder, ocr = Builder(source.alive), Ocr(source.alive)
    pages: list[Page] = []
    links: list[list[Link]] = []
    with closing(document):
        for index in range(len(document)):
            try:
                with closing(document[index]) as page, closing(page.get_textpage()) as layer:
                    characters = _characters(layer)
                    printed = _read_page(page, layer, characters, index + 1, ocr)
                    linked = list(links_on(page, layer, characters))
            except pypdfium2.PdfiumError:
                printed, linked = Page([], 0), []
                ocr.miss(index + 1, Message("the page is damaged. Get another copy of the file."))
            pages.append(printed)
            links.append(linked)
            source.alive()
        try:
            title = document.get_metadata_value("Title")
        except UnicodeError:
            title = ""
    add_pages(builder, pages, source.alive)
    parsed = ocr.finish(builder)
    return replace(parsed, title=shown_title(title, parsed.text), marks=link_marks(parsed, links))


def _read_page(page: Any, layer: Any, characters: str, number: int, ocr: Ocr) -> Page:
    dots, rules = _drawings(page)
    spans = _Layer(layer.raw, rules).spans(characters)
    text = "".join(span.text for span in spans)
    garbled = len(_GARBLED.findall(text)) > 0.2 * len(text)
    if garbled or (len(text) < _STAMP_CHARACTERS and _looks_scanned(page, bool(text))):
        # A scan's page size is often arbitrary, so every page is drawn about as large as A4 at 300 dpi.
        scale = LONGEST_SIDE / max(page.get_size())
        seen = ocr.read(number, lambda: page.render(scale=scale, grayscale=True).to_pil())
        if garbled or sum(len(span.text) for span in seen.spans) > 1.5 * len(text):
            return seen
    if len(re.findall("[À-ÿ]", text)) > 0.4 * len(text):
        # Old Russian files map their fonts to Latin-1.
        cyrillic = {code: bytes([code]).decode("cp1251") for code in (0xA8, 0xB8, 0xB9, *range(0xC0, 0x100))}
        spans = [span._replace(text=span.text.translate(cyrillic)) for span in spans]
    return Page(_with_bullets(spans, dots), page.get_height())


def _drawings(page: Any) -> tuple[list[_Dot], list[_Rule]]:
    """Shapes that may be bullets, and the upright edges of those that may be a table's borders."""
    dots, rules = [], set()
    for index in range(pdfium.FPDFPage_CountObjects(page.raw)):
        drawn = pdfium.FPDFPage_GetObject(page.raw, index)
        if pdfium.FPDFPageObj_GetType(drawn) == pdfium.FPDF_PAGEOBJ_PATH:
            left, bottom, right, top = _bounds(drawn)
            if 2 < right - left < 7 and abs((top - bottom) - (right - left)) < 0.5:
                dots.append((right, -(top + bottom) / 2))
            elif top - bottom > 8 and right - left < 3:
                rules.add(((left + right) / 2, -top, -bottom))
    return dots, sorted(rules)


def _with_bullets(spans: list[Span], dots: list[_Dot]) -> list[Span]:
    """Browsers print a list's bullets as small shapes, not as characters."""
    if not 0 < len(dots) <= _MOST_BULLETS:
        return spans
    return [
        span._replace(text=f"• {span.text}")
        if any(0.2 < (span.left - x) / span.size < 1.5 and 0.1 < (span.y - y) / span.size < 0.6 for x, y in dots)
        else span
        for span in spans
    ]


def _bounds(drawn: Any) -> list[float]:
    """Left, bottom, right and top."""
    edges = [ctypes.c_float() for _ in range(4)]
    pdfium.FPDFPageObj_GetBounds(drawn, *edges)
    return [edge.value for edge in edges]


def _characters(layer: Any) -> str:
    """The page's text, with one character for each of PDFium's indexes."""
    count = layer.count_chars()
    text: str = layer.get_text_range(errors="replace") if count > 0 else ""
    if len(text) == count:
        return text
    return "".join(chr(min(pdfium.FPDFText_GetUnicode(layer.raw, index), 0x10FFFF)) for index in range(count))


def _mended(text: str) -> str:
    """Undo what typesetting did to letters: ligatures, look-alike radicals, and accents drawn apart."""
    text = _TEX_LIGATURE.sub("ff", _HYPHEN.sub("-", text)).translate(_RADICALS)
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found.group()), text)
    text = _LOOSE_ACCENT.sub(lambda found: unicodedata.normalize("NFC", found[2] + _ACCENTS[found[1]]), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _looks_scanned(page: Any, has_text: bool) -> bool:
    """Whether pictures fill the page, or its letters were turned into outlines."""
    covered = outlines = 0.0
    for drawn in page.get_objects():
        if drawn.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = _bounds(drawn.raw)
            area = (right - left) * (top - bottom)
            # Inside a form the bounds are in the form's own units.
            covered += max(area, math.prod(drawn.get_px_size()) / 9) if drawn.level else area
        elif drawn.type == pdfium.FPDF_PAGEOBJ_PATH:
            outlines += pdfium.FPDFPath_CountSegments(drawn.raw)
    share = covered / max(1, math.prod(page.get_size()))
    return bool(share > 0.6 if has_text else share > 0.03 or outlines > 1000)


class _Layer:
    """Asks PDFium about words, not characters: each call is costly."""

    def __init__(self, handle: Any, rules: list[_Rule]) -> None:
        self.handle = handle
        self.rules = rules
        self.after_rule: set[int] = set()
        self.box = pdfium.FS_RECTF()
        self.matrix = pdfium.FS_MATRIX()
        self.font = ctypes.create_string_buffer(128)

    def spans(self, text: str) -> list[Span]:
        spans: list[Span] = []
        words: list[re.Match[str]] = []
        pieces: list[str] = []
        left = right = top = bottom = size = 0.0
        turn = 0
        for word in _WORD.finditer(text):
            first = self._box(word.start(), turn)
            middle = (first[2] + first[3]) / 2
            same_line = top - 0.2 * size <= middle <= bottom + 0.2 * size
            if self.rules and words and same_line and not turn and self._ruled(right, first[0], middle):
                self.after_rule.add(word.start())
                same_line = False
            if not (words and same_line and -size < first[0] - right < _SPAN_GAP * size):
                if words:
                    spans.append(self._span("".join(pieces), words, left, right, turn, len(spans)))
                size, turn = self._size_and_turn(word.start())
                left, _, top, bottom = self._box(word.start(), turn)
                words, pieces = [], []
            elif text[word.start() - 1] == " " or first[0] - right > 0.12 * size or word.group()[0].isdigit():
                # PDFium also breaks at raised and oddly placed characters. A note's number stays apart from its word.
                pieces.append(" ")
            words.append(word)
            pieces.append(word.group())
            right = max(left, self._box(word.end() - 1, turn)[1])
        if words:
            spans.append(self._span("".join(pieces), words, left, right, turn, len(spans)))
        return spans

    def _span(self, text: str, words: list[re.Match[str]], left: float, right: float, turn: int, order: int) -> Span:
        longest = max(words, key=lambda word: len(word.group()))
        typical = (longest.start() + longest.end()) // 2
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(self.handle, typical, x, y)
        baseline = (-y.value, x.value, y.value, -x.value)[turn % 4]
        text = text if text.isascii() and text.isprintable() else _mended(text)
        bold = all(self._is_bold(index) for index in (typical, words[0].start(), words[-1].start()))
        size = self._size_and_turn(typical)[0]
        return Span(text, left, right, baseline, size, bold, order, turn, words[0].start() in self.after_rule)

    def _ruled(self, left: float, right: float, y: float) -> bool:
        between = self.rules[bisect(self.rules, (left,)) : bisect(self.rules, (right,))]
        return any(top < y < bottom for _, top, bottom in between)

    def _box(self, index: int, turn: int) -> tuple[float, float, float, float]:
        """Left, right, top and bottom as a reader who turned the page upright sees them, with y downwards."""
        box = self.box
        pdfium.FPDFText_GetLooseCharBox(self.handle, index, box)
        match turn % 4:
            case 0:
                return box.left, box.right, -box.top, -box.bottom
            case 1:
                return box.bottom, box.top, box.left, box.right
            case 2:
                return -box.right, -box.left, box.bottom, box.top
        return -box.top, -box.bottom, -box.right, -box.left

    def _size_and_turn(self, index: int) -> tuple[float, int]:
        matrix = self.matrix
        pdfium.FPDFText_GetMatrix(self.handle, index, matrix)
        quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        # Slanted text, such as a watermark, is kept apart from the text that it crosses.
        turn = round(quarters) % 4 + 4 * (abs(quarters - round(quarters)) > 0.15)
        size = abs(pdfium.FPDFText_GetFontSize(self.handle, index)) * math.hypot(matrix.c, matrix.d)
        if not 2 < size < 500:
            _, _, top, bottom = self._box(index, turn)
            size = max(1.0, bottom - top)
        return round(size, 1), turn

    def _is_bold(self, index: int) -> bool:
        self.font.value = b""
        pdfium.FPDFText_GetFontInfo(self.handle, index, self.font, len(self.font), None)
        return bool(_BOLD_FONT.search(self.font.value))
