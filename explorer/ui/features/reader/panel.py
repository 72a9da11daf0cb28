"""The reader: a document as its pages or its text, open at a quote."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QStackedWidget

from explorer.errors import ExplorerError
from explorer.model.evidence import Document
from explorer.model.graph import Quote
from explorer.model.parsed import page_at
from explorer.text import trimmed
from explorer.ui.features.corrections.card import open_card
from explorer.ui.features.corrections.facts import make_fact, make_node
from explorer.ui.features.reader import jobs
from explorer.ui.features.reader.find_bar import FindBar
from explorer.ui.features.reader.header import Header
from explorer.ui.features.reader.outline import Outline
from explorer.ui.features.reader.page_view import PageView
from explorer.ui.features.reader.text_view import TextView
from explorer.ui.features.reader.view import NOTHING, DocumentView, Span
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.cards import open_in_browser, show_document_node, show_folder_of, with_reference
from explorer.ui.shell.panel import Panel
from explorer.ui.shell.pinning import offer_pin, pin_action, pinned_quotes
from explorer.ui.widgets import Callout, Feed, boxed, column, empty_state, fill_menu, popup_menu, row
from explorer.ui.widgets.icons import icon

if TYPE_CHECKING:
    from explorer.model.findings import Pin
    from explorer.workspace.reading import EntitySpan, Reading

_OUTLINE_BESIDE_TEXT, _OUTLINE_BESIDE_PAGES = 900, 1_200
_TOO_NARROW_FOR_BOTH = 700
_SELECTION_MENU = ("copy", "cite", "pin", "", "fact", "node", "", "find", "ask", "select_all")


@dataclass(frozen=True)
class Spot:
    """`scroll` is the view's `scroll_place`, or None for wherever the quote is.

    A quote of last time has no words, and its offsets hold only while the document has this `stamp`.
    """

    quote: Quote
    scroll: float | None = None
    as_text: bool = False
    stamp: str = ""


class Reader(Panel):
    """`spot` is what was asked for. The pages of a PDF and the `reading` arrive apart, and whichever is first shows."""

    spot: Spot | None = None
    reading: "Reading | None" = None
    _fault = ""
    _wants_pages = _is_placed = False
    _outline_chosen: bool | None = None

    @property
    def view(self) -> DocumentView:
        return self.pages if self._wants_pages and not (self.spot and self.spot.as_text) else self.text

    def build(self) -> None:
        self.text, self.pages = TextView(), PageView(self.shell)
        self.commands = self._make_actions()
        offer_pin(self, self._pinned)
        self.header, self.finder, self.outline = Header(self.commands), FindBar(self.shell), Outline()
        self.note, self._empty, self._forms = Callout(tone="notice"), Feed(), QStackedWidget()
        advice = tr("Click a hit, a quote or a file to read it here.")
        self._empty.fill(None, empty_state("file", tr("No document open"), advice), 60)
        for view in (self.text, self.pages):
            self._forms.addWidget(view)
            view.moved.connect(self._follow)
            view.zoom_asked.connect(self.zoom)
            view.entity_clicked.connect(self.state.select)
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            view.customContextMenuRequested.connect(self._show_menu)
        self.state.selection.watch(lambda _: self._mark())
        self.pages.failed.connect(self._fall_back)
        self.header.page_asked.connect(self.go_to_page)
        self.outline.chosen.connect(lambda offset: self.view.reveal((offset, offset), at_top=True))
        self.finder.changed.connect(self._show_match)
        self.finder.closed.connect(lambda: self.view.setFocus())
        self.finder.asked.connect(self._ask)
        body = row(self.outline, self._forms, spacing=0)
        self._whole = boxed(column(self.header, self.finder, self.note, body, spacing=0, grow=body))
        self.setLayout(column(self._whole, self._empty, spacing=0))

    def load(self) -> None:
        self._whole.setVisible(self.spot is not None)
        self._empty.setVisible(self.spot is None)
        if not self.spot:
            return
        path = self.spot.quote.document
        if not self.reading:
            self._clear(path)
            self.text.is_loading = self.pages.is_loading = True
        if self._wants_pages:
            self.shell.run(
                jobs.page_sizes, path, engine=jobs.PAGES, done=self._sized, failed=self._fall_back, key="pages"
            )
        self.shell.run(
            jobs.read, path, engine="graph", on_event=self._read, done=self._named, failed=self._failed, key="reading"
        )

    def here(self) -> Spot | None:
        return replace(self.spot, scroll=self.view.scroll_place) if self.spot and self._is_placed else self.spot

    def go_to(self, spot: Spot | None) -> None:
        self.spot, self._is_placed = spot, False
        if spot and self.reading and self.reading.document.path == spot.quote.document:
            self._present()
        else:
            self.reading = None
            self.shell.discard("reading")
            self.shell.discard("pages")
            self.invalidate()

    def go_to_page(self, page: int) -> None:
        starts = self.reading.page_starts if self.reading else ()
        with self.shell.desk.history.step():
            if self.view is self.pages:
                self.pages.scroll_to(max(1, min(page, len(self.pages.sizes))) - 1)
            elif starts:
                offset = starts[max(1, min(page, len(starts))) - 1]
                self.text.reveal((offset, offset), at_top=True)
        self.view.setFocus()
        self._follow()

    def find_words(self) -> None:
        if self.spot:
            self.finder.begin(self._top_offset(), self.view.text[slice(*self.view.selection)])

    def zoom(self, factor: float | None) -> None:
        """None fits the width."""
        self.view.zoom = max(0.4, min(self.view.zoom * factor, 4)) if factor else 1
        self.view.lay_out()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.finder.isVisible():
            self.finder.dismiss()
        else:
            self.view.select(NOTHING)
            self.state.select()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # An outline that was opened on a wide page must not squeeze the document once the page is halved.
        if self._outline_chosen and event.oldSize().width() != self.width() < _TOO_NARROW_FOR_BOTH:
            self._outline_chosen = None
        if self.layout():
            self._fit_outline()

    def _make_actions(self) -> dict[str, QAction]:
        def make(text: str, act: Callable[[], object], picture: str = "", keys: str = "") -> QAction:
            action = QAction(text, self, shortcut=QKeySequence(keys), iconVisibleInMenu=False)
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            action.triggered.connect(lambda: act())
            if picture:
                action.setIcon(icon(picture))
            self.addAction(action)
            return action

        return {
            "outline": make(tr("Outline"), self._toggle_outline, "outline"),
            "find": make(tr("Find in the document"), self.find_words, "search"),
            "next": make(tr("Next match"), lambda: self.finder.step(1), keys="F3"),
            "previous": make(tr("Previous match"), lambda: self.finder.step(-1), keys="Shift+F3"),
            "ask": make(tr("Search this document only"), lambda: self._ask("")),
            "graph": make(tr("Show in the graph"), lambda: show_document_node(self.shell, self._path())),
            "card": make(tr("Document card…"), lambda: open_card(self.shell, self._path())),
            "form": make(tr("Text"), self._switch_form),
            "zoom_in": make(tr("Zoom in"), partial(self.zoom, 1.2), "plus"),
            "zoom_out": make(tr("Zoom out"), partial(self.zoom, 1 / 1.2), "minus"),
            "fit": make(tr("Fit to width"), partial(self.zoom, None), "width"),
            "folder": make(tr("Show the file's folder"), lambda: show_folder_of(self.shell, self._path())),
            "browser": make(tr("Open in the browser"), lambda: open_in_browser(self.header.url)),
            "copy": make(tr("Copy"), partial(self._copy, cite=False), keys="Ctrl+C"),
            "cite": make(tr("Copy with the reference"), partial(self._copy, cite=True), keys="Ctrl+Shift+C"),
            "pin": pin_action(self.shell, self, self._pinned),
            "fact": make(tr("Make a fact…"), lambda: self._with_words(self._make_fact), keys="Ctrl+Shift+R"),
            "node": make(
                tr("Make a node…"), lambda: self._with_words(partial(make_node, self.shell)), keys="Ctrl+Shift+E"
            ),
            "select_all": make(tr("Select all"), lambda: self.view.select((0, len(self.view.text))), keys="Ctrl+A"),
        }

    def _clear(self, path: str) -> None:
        self._wants_pages, self._fault = path.lower().endswith(".pdf"), ""
        self.header.describe(Document(path, "", "indexed"))
        self.pages.show_pages("", [])
        self.text.show_text(None)
        for view in (self.text, self.pages):
            view.entities, view.selection, view.is_loading = (), NOTHING, False
        self.outline.fill(())
        self._tell("")
        self._present()

    def _sized(self, sizes: list[tuple[float, float]]) -> None:
        if self.spot and sizes != self.pages.sizes:
            self.pages.show_pages(self._path(), sizes, (self.spot.quote.page or 1) - 1)
            self._present()

    def _fall_back(self, error: ExplorerError) -> None:
        """The stored text needs no file."""
        self._wants_pages = self._is_placed = False
        self._fault = localised(error)
        self.spot = self.spot and Spot(self.spot.quote)
        self._present()

    def _read(self, reading: "Reading") -> None:
        before, self.reading, self.text.is_loading = self.reading, reading, False
        self.header.describe(reading.document)
        if not before or (before.text, before.blocks) != (reading.text, reading.blocks):
            self.spot, self._is_placed = self.here(), False
            self.text.show_text(reading)
            if before:
                self.pages.sheets = {}
            self.outline.fill(reading.outline)
            self.finder.set_text(reading.text)
            self._present()

    def _in_sight(self, spot: Spot) -> Spot:
        """Hidden words are not on the page, so they are shown in the text."""
        is_hidden = self.reading and spot.quote.text and self.reading.document.hides(spot.quote.start, spot.quote.end)
        return replace(spot, as_text=True) if is_hidden and spot.scroll is None else spot

    def _named(self, entities: "list[EntitySpan]") -> None:
        self.text.entities = self.pages.entities = entities
        self.view.viewport().update()

    def _failed(self, error: ExplorerError) -> None:
        self.reading, self._is_placed = None, False
        self.shell.discard("pages")
        self._clear(self._path())
        self._tell(localised(error))

    def _present(self) -> None:
        """With whatever has arrived so far."""
        self.spot = self.spot and self._in_sight(self.spot)
        spot, reading, view = self.spot, self.reading, self.view
        had_focus = self.text.hasFocus() or self.pages.hasFocus()
        self._forms.setCurrentWidget(view)
        self.setFocusProxy(view)
        if had_focus:
            view.setFocus()
        self.commands["form"].setEnabled(self._wants_pages)
        self.commands["form"].setText(tr("Text") if view is self.pages else tr("Pages"))
        self._fit_outline()
        if spot and reading:
            self.pages.text, self.pages.starts = reading.text, reading.page_starts
            self.text.concealed = self.pages.concealed = reading.document.hidden
            span = _find_quote(reading.text, spot.quote) if spot.stamp in ("", reading.document.stamp) else NOTHING
            self.text.quote = self.pages.quote = span or NOTHING
            self._tell(self._fault or _caveat(reading.document, span))
        if spot and not self._is_placed:
            self._place(spot)
        self._mark()
        self._follow()

    def _place(self, spot: Spot) -> None:
        """Only a quote waits for the text. Otherwise its late arrival would throw back a reader who has scrolled."""
        view, seeks_quote = self.view, spot.scroll is None and spot.quote.start < spot.quote.end
        has_pages = view is self.pages and bool(self.pages.sizes)
        if (has_pages and not seeks_quote) or (self.reading and (has_pages or view is self.text)):
            self._is_placed = True
            if seeks_quote:
                view.reveal(view.quote)
            else:
                view.scroll_to(spot.scroll or 0)

    def _mark(self) -> None:
        for view in (self.text, self.pages):
            view.matches, view.match = self.finder.matches, self.finder.match
            view.chosen_nodes = self.state.selection.value.nodes
            view.viewport().update()

    def _show_match(self, scroll: bool) -> None:
        self._mark()
        room = self.view.viewport().rect().toRectF()
        if scroll and not any(map(room.contains, self.view.boxes_on_screen(self.finder.match))):
            self.view.reveal(self.finder.match)

    def _follow(self) -> None:
        starts, offset = self.reading.page_starts if self.reading else (), self._top_offset()
        if self.view is self.pages:
            self.header.show_page(self.pages.page, len(self.pages.sizes))
        else:
            self.header.show_page(page_at(starts, offset) or 0, len(starts))
        self.outline.follow(offset)

    def _top_offset(self) -> int:
        return self.view.offset_at(QPointF(self.view.viewport().width() / 2, 30))

    def _fit_outline(self) -> None:
        """It shows by itself where there is room, until the user says otherwise."""
        needed = _OUTLINE_BESIDE_PAGES if self.view is self.pages else _OUTLINE_BESIDE_TEXT
        wanted = self.width() >= needed if self._outline_chosen is None else self._outline_chosen
        self.outline.setVisible(wanted and self.outline.count() > 1)
        self.commands["outline"].setEnabled(self.outline.count() > 1)

    def _toggle_outline(self) -> None:
        self._outline_chosen = self.outline.isHidden()
        self._fit_outline()

    def _switch_form(self) -> None:
        if self.spot:
            is_at_quote, offset = self.view.boxes_on_screen(self.view.quote), self._top_offset()
            self.go_to(Spot(self.spot.quote, scroll=0, as_text=not self.spot.as_text))
            self.view.reveal(self.view.quote if is_at_quote else (offset, offset), at_top=not is_at_quote)

    def _chosen(self) -> list[Quote]:
        """The selection, or else the marked quote. What a page does not show must not come along unseen."""
        from explorer.gate.cuts import rest_of

        view, starts = self.view, self.reading.page_starts if self.reading else ()
        whole = view.selection if view.selection[0] < view.selection[1] else view.quote
        shown = rest_of(whole, list(view.concealed) if view is self.pages else []) if self.reading else []
        return [Quote(self._path(), page_at(starts, start), start, end, view.text[start:end]) for start, end in shown]

    def _copy(self, *, cite: bool) -> None:
        chosen = self._chosen()
        if words := "".join(quote.text for quote in chosen).strip():
            QApplication.clipboard().setText(with_reference(chosen[0]._replace(text=words)) if cite else words)

    def _pinned(self) -> "Pin | None":
        spans = ((quote, *trimmed(self.view.text, quote.start, quote.end)) for quote in self._chosen())
        return pinned_quotes(*(q._replace(start=a, end=b, text=self.view.text[a:b]) for q, a, b in spans if a < b))

    def _with_words(self, make: Callable[[Quote], object]) -> None:
        if chosen := [quote for quote in self._chosen() if quote.text.strip()]:
            make(max(chosen, key=lambda quote: len(quote.text)))
        else:
            self.shell.show_notice(tr("First select the words in the document."))

    def _make_fact(self, quote: Quote) -> None:
        named = [span.node for span in self.view.entities if quote.start < span.end and span.start < quote.end]
        make_fact(self.shell, quote, named)

    def _show_menu(self, at: QPoint) -> None:
        fill_menu(popup_menu(self), self.commands, _SELECTION_MENU).popup(self.view.viewport().mapToGlobal(at))

    def _ask(self, question: str) -> None:
        self.shell.search_in(self._path(), question)

    def _path(self) -> str:
        return self.spot.quote.document if self.spot else ""

    def _tell(self, note: str) -> None:
        self.note.tell(note, "notice")
        self.note.setVisible(bool(note))


def _caveat(document: Document, quote: Span | None) -> str:
    if not quote:
        return tr("The document has changed, and no longer holds these words.")
    concealed = tr("This file holds text that it does not show. It is tinted red here.") if document.hidden else ""
    return " ".join(filter(None, (localised(document.reason or ""), concealed)))


def _find_quote(text: str, quote: Quote) -> Span | None:
    """A quote without its words is taken at its offsets."""
    if not quote.text or text[quote.start : quote.end] == quote.text:
        return quote.start, quote.end
    return None if (start := text.find(quote.text)) < 0 else (start, start + len(quote.text))
