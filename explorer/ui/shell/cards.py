"""How nodes and quotes look in the panels."""

from collections.abc import Callable
from pathlib import Path, PurePosixPath

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QEnterEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QToolButton

from explorer.model.evidence import Document
from explorer.model.graph import Node, Quote
from explorer.text import shortened
from explorer.ui.locale import term, tr
from explorer.ui.shell.excerpts import Excerpt
from explorer.ui.shell.pinning import Offer, offer_pin, pin_action, pin_button, pinned_quotes
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Dot, Part, Text, having, label, row, tooltip


def place_of(quote: Quote, *, whole_path: bool = False) -> str:
    name = quote.document if whole_path else PurePosixPath(quote.document).name
    return tr("{file}, p. {page}", file=name, page=quote.page) if quote.page else name


def with_reference(quote: Quote) -> str:
    return f"“{quote.text}” ({place_of(quote, whole_path=True)})"


def document_title(document: Document) -> str:
    path = PurePosixPath(document.path)
    return path.name if document.title in ("", path.stem) else document.title


def about_document(document: Document) -> str:
    """The line under its title that tells it from others: in Files, on hits and above the reader."""
    name = PurePosixPath(document.path)
    file = "" if document.title in ("", name.stem) else name.name
    parties = ", ".join(party.name for party in document.parties)
    # Of the sender of a message and the sides of a contract, the names say more than the kind.
    kind = term(document.kind) if document.kind and not parties else ""
    site = QUrl(document.url).host() if document.url else ""
    return " · ".join(filter(None, (document.date, parties, kind, site or file)))


def web_origin(document: Document) -> str:
    """Empty for a file."""
    address = QUrl(document.url or "").toDisplayString()
    return tr("{address}, fetched {date}", address=address, date=document.fetched) if document.fetched else address


def open_in_browser(address: str) -> None:
    """An address from somebody else's workspace may name a file or a program."""
    if (url := QUrl(address)).scheme() in ("http", "https"):
        QDesktopServices.openUrl(url)


def show_document_node(shell: Shell, path: str) -> None:
    shell.read(lambda workspace: workspace.views.node_of(path), shell.show_node)


def show_folder_of(shell: Shell, path: str) -> None:
    """The folder and not the file: a document from a stranger may be a program under another name."""

    def show(file: Path | None) -> None:
        if file:
            QDesktopServices.openUrl(QUrl.fromLocalFile(file.parent))
        else:
            shell.show_notice(tr("The file is no longer where it was read from."))

    shell.read(lambda workspace: workspace.source_file(path), show)


def hidden_text_mark() -> Text:
    return Text(tr("Hidden text: the file holds it but does not show it"), "error")


class _PinnableCard(Card):
    """Its button shows in a corner while the pointer is on it."""

    def __init__(self, shell: Shell, offer: Offer, *parts: Part, on_click: Callable[[], object]) -> None:
        super().__init__(*parts, on_click=on_click)
        self._shell, self._offer = shell, offer
        self._button: QToolButton | None = None
        offer_pin(self, offer)

    def enterEvent(self, event: QEnterEvent) -> None:
        if not self._button:
            self._button = having(
                pin_button(self._shell, self._offer), kind="corner", focusPolicy=Qt.FocusPolicy.NoFocus
            )
            self._button.setParent(self)
            self._button.adjustSize()
        self._button.move(self.width() - self._button.width() - 2, 2)
        self._button.show()

    def leaveEvent(self, event: QEvent) -> None:
        if self._button:
            self._button.hide()


def quote_card(
    shell: Shell,
    excerpt: Excerpt,
    *,
    above: Part = 0,
    below: Part = 0,
    lines: int = 6,
    placed: bool = False,
    pin: Offer | None = None,
) -> Card:
    """A click opens the source at the quote. Its menu, or Ctrl+C, copies it with its reference.

    With `placed`, the part `above` already tells of the document. It is pinned as a quote, or as `pin` says.
    """
    quote = excerpt.quote
    document = shell.state.concealing.value.get(quote.document)
    parts = (
        above,
        hidden_text_mark() if not placed and document and document.hides(quote.start, quote.end) else 0,
        Text(excerpt.text, marks=excerpt.marks, lines=lines),
        0 if placed else Text(place_of(quote), "source", lines=1),
        below,
    )
    offer = pin or (lambda: pinned_quotes(quote))
    card = _PinnableCard(shell, offer, *(part for part in parts if part != 0), on_click=lambda: shell.show_quote(quote))
    card.setToolTip(tooltip(place_of(quote, whole_path=True)))
    copy = QAction(tr("Copy with the reference"), card, shortcut=QKeySequence(QKeySequence.StandardKey.Copy))
    copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    copy.triggered.connect(lambda: QApplication.clipboard().setText(with_reference(quote)))
    card.addActions([copy, pin_action(shell, card, offer)])
    card.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    return card


def node_dot(shell: Shell, node: Node) -> Dot:
    return Dot(lambda: shell.state.colour_of(node))


def node_row(
    shell: Shell, node: Node, on_click: Callable[[], object], aside: str = "", *, strong: bool = False
) -> Card:
    name = Text(shortened(node.name, 200), "strong" if strong else "", lines=2 if strong else 1)
    return Card(row(node_dot(shell, node), name, label(aside, "small"), grow=name), on_click=on_click, flat=True)
