"""A document at the highlighted quote: its text, or for a PDF its rendered page."""

from functools import partial
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QPainter,
    QPaintEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QTextEdit, QWidget

from explorer.errors import ExplorerError
from explorer.model.graph import Quote
from explorer.ui.features.reader import jobs
from explorer.ui.features.reader.jobs import TextAround
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.panel import Panel
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import (
    Feed,
    Text,
    boxed,
    button,
    column,
    empty_state,
    having,
    icon_button,
    label,
    row,
    tooltip,
    utf16_length,
)
from explorer.ui.widgets.theme import LIGHT, colours

if TYPE_CHECKING:
    from explorer.workspace.page_images import PageImage


_PAGE_WIDTH = 480


class Sheet(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.page: PageImage | None = None
        self._image = QImage()

    def show_page(self, page: "PageImage") -> None:
        self.page = page
        self._image = QImage(page.pixels, page.width, page.height, page.stride, QImage.Format.Format_RGB888).copy()
        with QPainter(self._image) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            for left, top, right, bottom in page.boxes:
                painter.fillRect(
                    QRectF(left, top, right - left, bottom - top).adjusted(-2, -3, 2, 3), QColor(LIGHT.mark)
                )
        self._image.setDevicePixelRatio(self.devicePixelRatioF())
        self.resize(self._image.deviceIndependentSize().toSize())
        self.update()

    def sizeHint(self) -> QSize:
        return self.size()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._image)


class SourcePanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.quote: Quote | None = None
        self.reading: TextAround | None = None
        self._as_text, self._zoom = False, 1.2
        shell.quote_requested.connect(self._open)
        shell.workspace_changed.connect(partial(self._open, None))
        shell.theme_changed.connect(self.invalidate)

    def build(self) -> None:
        self.title, self._note = Text(kind="strong", lines=1), Text(kind="small")
        self._reveal = icon_button("folder", tr("Show the file's folder"), self._show_folder)
        self._switch = button("", self._switch_form, "link")
        self._page_number = label(kind="small")
        self._pager = boxed(
            row(
                icon_button("back", tr("Previous page"), partial(self._turn, -1)),
                self._page_number,
                icon_button("forward", tr("Next page"), partial(self._turn, 1)),
                None,
                icon_button("minus", tr("Zoom out"), partial(self._magnify, 1 / 1.35)),
                icon_button("plus", tr("Zoom in"), partial(self._magnify, 1.35)),
                spacing=2,
            )
        )
        self.text = having(QTextEdit(readOnly=True), accessibleName=tr("Source"))
        self.text.setProperty("kind", "page")
        self.text.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self._earlier = button(tr("Show earlier text"), partial(self._read_on, forward=False), "link")
        self._later = button(tr("Show later text"), partial(self._read_on, forward=True), "link")
        self.sheet, self._scroller = Sheet(), QScrollArea(alignment=Qt.AlignmentFlag.AlignHCenter)
        self._scroller.setWidget(self.sheet)
        self._empty = Feed()
        advice = tr("Click any quote to read it in its document.")
        self._empty.fill(empty_state("file", tr("No document open"), advice))
        self._prose = boxed(column(self.text, row(8, self._earlier, None, self._later, 8), spacing=0))
        self._forms = QStackedWidget()
        for form in (self._empty, self._prose, self._scroller):
            self._forms.addWidget(form)
        line = row(self.title, self._switch, self._reveal, spacing=2, grow=self.title)
        head = column(line, self._note, self._pager, spacing=2, margin=(13, 6, 8, 2))
        self._head = boxed(head)
        layout = column(self._head, self._forms, spacing=0, grow=self._forms)
        self.setLayout(layout)

    def load(self) -> None:
        if self.quote:
            self.shell.run(jobs.read_around, self.quote, engine="graph", done=self._show, key="source")
        else:
            self._head.hide()
            self._forms.setCurrentWidget(self._empty)

    def _open(self, quote: Quote | None) -> None:
        self.quote, self._as_text = quote, False
        self.invalidate()
        if quote:
            self.shell.show_panel("source")

    def _show(self, reading: TextAround) -> None:
        if not self.quote:
            return
        self.reading, document = reading, self.quote.document
        has_pages = bool(reading.file and reading.file.suffix.lower() == ".pdf")
        self._head.show()
        self.title.setText(PurePosixPath(document).name)
        self.title.setToolTip(tooltip(document))
        self._tell(tr("The document has changed, and no longer holds these words.") if reading.moved else "")
        self._reveal.setVisible(reading.file is not None)
        self._switch.setVisible(has_pages)
        self._switch.setText(tr("Page") if self._as_text else tr("Text"))
        if has_pages and not self._as_text:
            if not self.sheet.page:
                self.shell.window.widen_right(_PAGE_WIDTH)
            self._render(self.quote.page or 1, seek=True)
        else:
            self._show_text(reading)

    def _show_text(self, reading: TextAround) -> None:
        self._pager.hide()
        self._forms.setCurrentWidget(self._prose)
        self._earlier.setVisible(reading.earlier is not None)
        self._later.setVisible(reading.later is not None)
        # Qt would make one character of a CR LF, and shift the highlight.
        before, quote, after = (part.replace("\r", "") for part in (reading.before, reading.quote, reading.after))
        self.text.setPlainText(before + quote + after)
        cursor, spacing = self.text.textCursor(), QTextBlockFormat()
        spacing.setBottomMargin(6)
        spacing.setLineHeight(118, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.mergeBlockFormat(spacing)
        cursor.setPosition(utf16_length(before))
        self.text.setTextCursor(cursor)
        bar = self.text.verticalScrollBar()
        self.text.document().size()  # Finishes the layout, which Qt would do bit by bit.
        bar.setValue(bar.value() + self.text.cursorRect().top() - self.text.viewport().height() // 3)
        cursor.setPosition(utf16_length(before + quote), QTextCursor.MoveMode.KeepAnchor)
        mark, look = QTextEdit.ExtraSelection(), QTextCharFormat()
        look.setBackground(QColor(colours().mark))
        mark.cursor, mark.format = cursor, look
        self.text.setExtraSelections([mark])

    def _render(self, page: int, *, seek: bool = False) -> None:
        reading, quote = self.reading, self.quote
        if not (reading and reading.file and quote):
            return

        def failed(error: ExplorerError) -> None:
            self._show_text(reading)
            self._tell(localised(error))

        # A quote may begin on its passage's page and end on the next, or lie wholly there.
        words = reading.quote if 0 <= page - (quote.page or 1) <= 1 else ""
        width = round(max(self.width(), _PAGE_WIDTH) * self._zoom * self.devicePixelRatioF())
        arguments = reading.file, page, width, words, reading.before[-200:], seek
        self.shell.run(jobs.render_page, *arguments, engine="files", done=self._show_page, failed=failed, key="source")

    def _show_page(self, page: "PageImage") -> None:
        self._pager.show()
        self._page_number.setText(tr("Page {page} of {pages}", page=page.page, pages=page.pages))
        self._forms.setCurrentWidget(self._scroller)
        self.sheet.show_page(page)
        left, top = (round(edge / self.devicePixelRatioF()) for edge in (page.boxes[0] if page.boxes else (0, 0))[:2])
        self._scroller.horizontalScrollBar().setValue(
            min(left - 12, round(self.sheet.width() / 12) if self._zoom < 1.3 else left)
        )
        self._scroller.verticalScrollBar().setValue(top - self._scroller.height() // 3)
        if self.quote and self.quote.text and page.page == self.quote.page and not page.boxes:
            self._tell(tr("The words could not be marked on the page. The text view shows them."))

    def _tell(self, note: str) -> None:
        self._note.setText(note)
        self._note.setVisible(bool(note))

    def _turn(self, step: int) -> None:
        if self.sheet.page:
            self._tell("")
            self._render(self.sheet.page.page + step)

    def _magnify(self, factor: float) -> None:
        self._zoom = min(6, max(1, self._zoom * factor))
        self._turn(0)

    def _switch_form(self) -> None:
        self._as_text = not self._as_text
        self.load()

    def _read_on(self, *, forward: bool) -> None:
        if self.quote and self.reading and (offset := self.reading.later if forward else self.reading.earlier):
            self.quote = Quote(self.quote.document, self.quote.page, offset, offset, "")
            self.load()

    def _show_folder(self) -> None:
        """The folder and not the file: a document from a stranger may be a program under another name."""
        if self.reading and self.reading.file:
            QDesktopServices.openUrl(QUrl.fromLocalFile(self.reading.file.parent))


def install(shell: Shell) -> None:
    shell.add_panel("source", tr("Source"), SourcePanel(shell), area="right")
