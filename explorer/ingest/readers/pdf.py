"""PDF: positioned text from PDFium, or from OCR for a page that has none. Layout and prose are rebuilt from it."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from explorer.ingest.readers.builder import HIDDEN, Builder, Line, Look
from explorer.ingest.readers.metadata import created_on, shown_title
from explorer.ingest.readers.ocr import Ocr
from explorer.ingest.readers.page_layout import Note, Page
from explorer.ingest.readers.page_prose import add_pages
from explorer.ingest.readers.pdf_annotations import Annotations, attached_file, with_entries
from explorer.ingest.readers.pdf_drawings import Drawings
from explorer.ingest.readers.pdf_hidden import hidden_on, with_corrections_in_place
from explorer.ingest.readers.pdf_layer import WORD, Layer
from explorer.ingest.readers.pdf_links import Link, link_marks, links_on
from explorer.ingest.readers.pdf_overlays import drawn_boxes, struck_characters, watermarks
from explorer.ingest.readers.pdf_scans import with_scanned_text
from explorer.ingest.readers.pdf_spans import BLACKED_OUT, SET_ASIDE, mended, spans_of
from explorer.ingest.readers.source import Refusal, Source
from explorer.messages import Message
from explorer.model.parsed import Parsed

_STRUCK = Look(struck=True)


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
        if document.get_formtype() == pdfium.FORMTYPE_XFA_FULL:
            builder.problems.append(Message("It is an XFA form. Open it in Adobe Reader and print it to PDF."))
        else:
            document.init_forms(pdfium.FPDF_FORMFILLINFO(version=1))
        files = [attached_file(document.get_attachment(index)) for index in range(document.count_attachments())]
        for index in range(len(document)):
            try:
                with closing(document[index]) as page:
                    annotations, drawings = Annotations(page), Drawings(page)
                    files += annotations.files
                    with drawings.corrections_lifted():
                        text_page = page.get_textpage()  # It is closed with its page.
                    layer = Layer(text_page, drawings)
                    printed = _read_page(page, layer, drawings, annotations, index + 1, ocr)
                    linked = list(links_on(page, text_page, layer.characters))
            except pypdfium2.PdfiumError:
                printed, linked = Page([], 0), []
                ocr.miss(index + 1, Message("the page is damaged. Get another copy of the file."))
            pages.append(printed)
            links.append(linked)
            source.alive()
        try:
            title, created = map(document.get_metadata_value, ("Title", "CreationDate"))
        except UnicodeError:
            title = created = ""
    for name, content in dict.fromkeys(files):
        source.attach(name, content)
    add_pages(builder, pages, source.alive)
    parsed = ocr.finish(builder)
    return replace(
        parsed, title=shown_title(title, parsed.text), created=created_on(created), marks=link_marks(parsed, links)
    )


def _read_page(page: Any, layer: Layer, drawings: Drawings, annotations: Annotations, number: int, ocr: Ocr) -> Page:
    drawings.cover_with(annotations.covers)
    on_page = [word for word in layer.words if word.box.touches(drawings.shown)]
    hidden = hidden_on(page, layer, on_page, drawings)
    shown = [word for word in on_page if word.start not in hidden.characters]
    struck = struck_characters(layer, shown, drawings.level_rules + annotations.strikes) - hidden.characters
    notes = [Note(text, _STRUCK) for text in _passages(layer, struck)]
    words = with_corrections_in_place(layer.words, hidden.characters - hidden.blacked_out)
    for run, text in watermarks(shown, drawings.shown):
        notes.append(Note(mended(text), once=True))
        overlaid = {word.start for word in run}
        words = [word for word in words if word.start not in overlaid]
    notes += annotations.notes + [Note(text, HIDDEN) for text in _passages(layer, hidden.characters)]
    stand_ins = dict.fromkeys(hidden.characters | struck, SET_ASIDE) | dict.fromkeys(hidden.blacked_out, BLACKED_OUT)
    if stand_ins:
        words = [
            word._replace(text="".join(stand_ins.get(index, own) for index, own in enumerate(word.text, word.start)))
            for word in words
        ]
    typed = Page(spans_of(layer, words, drawings), page.get_height(), tuple(notes))
    typed = _in_its_own_alphabet(typed)
    turn = max(typed.spans, key=lambda span: len(span.text)).turn if typed.spans else 0
    *_, top, bottom = drawings.shown.upright(turn)
    entries = annotations.entries + drawn_boxes(drawings.small_shapes, shown)
    typed = with_entries(typed._replace(top=top, height=bottom - top), entries)
    return typed if hidden.has_scan_layer else with_scanned_text(typed, page, drawings, number, ocr)


def _passages(layer: Layer, indexes: set[int]) -> Iterator[str]:
    """The text of these characters, divided where other text or a gap comes between them."""
    if not indexes:
        return
    chosen = "".join(character if index in indexes else " " for index, character in enumerate(layer.characters))
    words = list(WORD.finditer(chosen))
    line = Line()
    for word, following in zip_longest(words, words[1:]):
        line.add(word.group().rstrip("\x02\ufffe"))
        between = layer.characters[word.end() : following.start()] if following else ""
        box = layer.box(word.end() - 1)
        if not following or between.strip() or abs(layer.box(following.start()).top - box.top) > 2 * box.height:
            if any(map(str.isalnum, line.text)):
                yield mended(line.text)
            line = Line()
        elif between:
            line.wrap()


def _in_its_own_alphabet(page: Page) -> Page:
    """Old Russian files map their fonts to Latin-1."""
    text = "".join(span.text for span in page.spans)
    if len(re.findall("[À-ÿ]", text)) <= 0.4 * len(text):
        return page
    meant = {code: bytes([code]).decode("cp1251") for code in (0xA8, 0xB8, 0xB9, *range(0xC0, 0x100))}
    return page._replace(
        spans=[span._replace(text=span.text.translate(meant)) for span in page.spans],
        notes=tuple(note._replace(text=note.text.translate(meant)) for note in page.notes),
    )
