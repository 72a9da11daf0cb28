"""What people add to a PDF: the values of a form, typed remarks, notes, covers and attached files."""

import ctypes
import html
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from explorer.ingest.readers.builder import HIDDEN, PLAIN
from explorer.ingest.readers.page_layout import Note, Page, Span
from explorer.ingest.readers.pdf_drawings import Box

TICKED, UNTICKED = "☑", "☐"
_BLANK = re.compile(r"_{3,}|\.{5,}")
_NOT_SHOWN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD_FIELD = 1 << 13
# A link's contents describe it, and a pop-up repeats those of its parent.
_SAY_NOTHING = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP)
_COVER_NOTHING = (
    *(pdfium.FPDF_ANNOT_TEXT, pdfium.FPDF_ANNOT_UNDERLINE, pdfium.FPDF_ANNOT_SQUIGGLY),
    *(pdfium.FPDF_ANNOT_STRIKEOUT, pdfium.FPDF_ANNOT_FILEATTACHMENT),
)
_BOXES = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_LISTS = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
_NO_VALUE = (pdfium.FPDF_FORMFIELD_PUSHBUTTON, pdfium.FPDF_FORMFIELD_SIGNATURE)


class Entry(NamedTuple):
    """Text that was typed onto the page, or a box to tick."""

    text: str
    box: Box
    is_remark: bool


class Annotations:
    def __init__(self, page: Any) -> None:
        self.entries: list[Entry] = []
        self.notes: list[Note] = []
        self.covers: list[Box] = []
        self.strikes: list[Box] = []
        self.files: list[tuple[str, bytes]] = []
        for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
            if annotation := pdfium.FPDFPage_GetAnnot(page.raw, index):
                try:
                    self._add(annotation, page)
                finally:
                    pdfium.FPDFPage_CloseAnnot(annotation)

    def _add(self, annotation: Any, page: Any) -> None:
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        if kind in _SAY_NOTHING:
            return
        corners = pdfium.FS_RECTF()
        pdfium.FPDFAnnot_GetRect(annotation, corners)
        (left, right), (bottom, top) = sorted((corners.left, corners.right)), sorted((corners.bottom, corners.top))
        box = Box(left, bottom, right, top)
        shown = not pdfium.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN
        if kind == pdfium.FPDF_ANNOT_WIDGET:
            form = page.formenv.raw if page.formenv else None
            text = _field_value(form, annotation)
            is_password = form and max(0, pdfium.FPDFAnnot_GetFormFieldFlags(form, annotation)) & _PASSWORD_FIELD
            shown = shown and not is_password and box.width > 0
        else:
            rich = html.unescape(re.sub(r"<[^<>]*>", " ", _value(annotation, b"RC")))
            text = _value(annotation, b"Contents") or rich
        if text := " ".join(text.split()):
            if shown and kind in (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT):
                self.entries.append(Entry(text, box, kind == pdfium.FPDF_ANNOT_FREETEXT))
            elif shown or text not in (TICKED, UNTICKED):
                self.notes.append(Note(text, PLAIN if shown else HIDDEN))
        if kind == pdfium.FPDF_ANNOT_FILEATTACHMENT and (held := pdfium.FPDFAnnot_GetFileAttachment(annotation)):
            self.files.append(attached_file(pypdfium2.PdfAttachment(held, page.pdf)))
        if shown and kind == pdfium.FPDF_ANNOT_STRIKEOUT:
            self.strikes += [_line_through(marked) for marked in list(_marked_lines(annotation)) or [box]]
        if shown and kind not in _COVER_NOTHING:
            self.covers.append(box)


def attached_file(attachment: Any) -> tuple[str, bytes]:
    """The name and the content, which is empty if the file is only referred to."""
    # A portfolio puts the number of its folder before a file's name.
    name = re.sub(r"^<\d+>", "", _text(pdfium.FPDFAttachment_GetName, attachment.raw))
    try:
        return name, bytes(attachment.get_data())
    except pypdfium2.PdfiumError:
        return name, b""


def with_entries(page: Page, entries: list[Entry]) -> Page:
    """Each entry stands in the line that it was typed on. A remark that is written across the text follows the page."""
    if not entries:
        return page
    typical = max(page.spans, key=lambda span: len(span.text), default=Span("", 0, 0, 0, 10, False, 0))
    spans, remarks = list(page.spans), []
    for entry in sorted(entries, key=lambda entry: entry.box.upright(typical.turn)):
        left, right, top, bottom = entry.box.upright(typical.turn)
        beside = [span for span in spans if span.turn == typical.turn and top < span.y - 0.3 * span.size < bottom]
        under = [span for span in beside if span.left < right and left + span.size < span.right]
        if entry.text not in (TICKED, UNTICKED) and (blank := next((s for s in under if _BLANK.search(s.text)), None)):
            spans[spans.index(blank)] = _filled_in(blank, entry.text, left)
        elif under and entry.is_remark:
            remarks.append(Note(entry.text))
        else:
            span = Span(entry.text, left, right, min(bottom, top + typical.size), typical.size, False, 0, typical.turn)
            if nearest := min(beside, key=lambda s: ((s.y - top) // s.size, abs(s.left - left)), default=None):
                span = span._replace(y=nearest.y, size=nearest.size)
            _insert(spans, span)
    spans = [span._replace(order=order) for order, span in enumerate(spans)]
    return page._replace(spans=spans, notes=(*remarks, *page.notes))


def _filled_in(span: Span, text: str, x: float) -> Span:
    place = len(span.text) * (x - span.left) / (span.right - span.left)
    blank = min(_BLANK.finditer(span.text), key=lambda found: abs(found.start() - place))
    return span._replace(
        text=f"{span.text[: blank.start()]} {text} {span.text[blank.end() :]}".strip().replace(" ,", ",")
    )


def _insert(spans: list[Span], entry: Span) -> None:
    """A box stays with the label that follows it."""
    line = [span for span in spans if span.turn == entry.turn and abs(span.y - entry.y) < 0.5 * entry.size]
    label = min((span for span in line if span.left > entry.left), key=lambda span: span.left, default=None)
    if entry.text in (TICKED, UNTICKED) and label and label.left - entry.right < 1.2 * entry.size:
        spans[spans.index(label)] = label._replace(text=f"{entry.text} {label.text}", left=entry.left)
        return
    before = [span for span in line if span.left <= entry.left] or [span for span in spans if span.y < entry.y]
    place = spans.index(max(before, key=lambda span: (round(span.y), span.left))) + 1 if before else 0
    right = min(entry.right, entry.left + 0.5 * entry.size * len(entry.text))
    spans.insert(place, entry._replace(left=entry.left + 0.3 * entry.size, right=right))


def _field_value(form: Any, widget: Any) -> str:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, widget) if form else -1
    if kind in _NO_VALUE:
        return ""
    if kind in _BOXES or (kind < 0 and _value(widget, b"AS")):
        state = _value(widget, b"AS")
        is_ticked = state != "Off" if state else pdfium.FPDFAnnot_IsChecked(form, widget)
        return TICKED if is_ticked else UNTICKED
    if kind < 0:  # Programs that merge files keep the fields and drop the form.
        return _value(widget, b"V")
    options = range(pdfium.FPDFAnnot_GetOptionCount(form, widget) if kind in _LISTS else 0)
    chosen = [option for option in options if pdfium.FPDFAnnot_IsOptionSelected(form, widget, option)]
    labels = ", ".join(_text(pdfium.FPDFAnnot_GetOptionLabel, form, widget, option) for option in chosen)
    return labels or _text(pdfium.FPDFAnnot_GetFormFieldValue, form, widget)


def _marked_lines(annotation: Any) -> Iterator[Box]:
    quad = pdfium.FS_QUADPOINTSF()
    for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield Box(min(xs), min(ys), max(xs), max(ys))


def _line_through(box: Box) -> Box:
    return box._replace(bottom=box.centre[1], top=box.centre[1])


def _value(annotation: Any, key: bytes) -> str:
    return _text(pdfium.FPDFAnnot_GetStringValue, annotation, key)


def _text(getter: Callable[..., int], *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    getter(*arguments, buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
