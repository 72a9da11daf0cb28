"""Which PDF pages need OCR: scans, also under a stamp, and pages whose letters are outlines or garbled."""

import re
from typing import Any

import numpy as np

from explorer.ingest.readers.ocr import LONGEST_SIDE, Ocr
from explorer.ingest.readers.page_layout import Note, Page, merged, rows_of
from explorer.ingest.readers.pdf_drawings import Drawings
from explorer.ingest.readers.pdf_hidden import left_out

_GARBLED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\x80-\x9f\ue000-\uefff\ufffd]")
_LARGE_PICTURE, _SMALL_PICTURE = 0.55, 0.03
_OUTLINE_SEGMENTS = 1000
_GLANCE_PIXELS = 900
_FEWEST_CHARACTERS = 20


def with_scanned_text(typed: Page, page: Any, drawings: Drawings, number: int, ocr: Ocr) -> Page:
    """Of a page's typed and its scanned text, the longer is the body and the other follows it."""
    text = "".join(span.text for span in typed.spans)
    garbled = len(_GARBLED.findall(text)) > 0.2 * len(text)
    if not (garbled or _looks_scanned(page, drawings, bool(text))):
        return typed
    with left_out([] if garbled else drawings.texts):
        # A scan's page size is often arbitrary, so every page is drawn about as large as A4 at 300 dpi.
        scanned = ocr.read(number, lambda: _drawn(page, LONGEST_SIDE).to_pil())
    length = sum(len(span.text) for span in scanned.spans)
    if garbled:
        return scanned._replace(notes=typed.notes)
    if length > len(text):
        return scanned._replace(notes=(*_as_notes(typed), *typed.notes))
    return typed._replace(notes=(*_as_notes(scanned), *typed.notes)) if length >= _FEWEST_CHARACTERS else typed


def _looks_scanned(page: Any, drawings: Drawings, has_text: bool) -> bool:
    if not has_text:
        return drawings.picture_share > _SMALL_PICTURE or drawings.path_segments > _OUTLINE_SEGMENTS
    if drawings.picture_share < _LARGE_PICTURE:
        return False
    # A letterhead or a slide's background has little print beside the typed text, and a photograph is not paper.
    with left_out(drawings.texts):
        bare = _drawn(page, _GLANCE_PIXELS).to_numpy().astype(np.int16)
    strokes = _strokes(bare)
    typed = _strokes(_drawn(page, _GLANCE_PIXELS).to_numpy().astype(np.int16)) - strokes
    paper = np.median(bare)
    return bool(paper > 140 and np.mean(np.abs(bare - paper) < 40) > 0.6 and strokes > max(100, 0.25 * typed))


def _strokes(pixels: Any) -> int:
    """How many pixels are clearly darker than those to their left and right, as in print."""
    return int(np.count_nonzero(np.minimum(pixels[:, :-4], pixels[:, 4:]) - pixels[:, 2:-2] > 40))


def _drawn(page: Any, longest_side: int) -> Any:
    return page.render(scale=longest_side / max(page.get_size()), grayscale=True, may_draw_forms=False)


def _as_notes(page: Page) -> list[Note]:
    turns = sorted({span.turn for span in page.spans})
    return [Note(merged(row).text) for turn in turns for row in rows_of([s for s in page.spans if s.turn == turn])]
