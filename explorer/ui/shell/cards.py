"""How nodes and quotes look in the panels."""

from collections.abc import Callable
from pathlib import PurePosixPath

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication

from explorer.graph.palette import type_color
from explorer.model.graph import Node, Quote
from explorer.text import shortened
from explorer.ui.locale import tr
from explorer.ui.shell.excerpts import Excerpt
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Dot, Part, Text, label, row, tooltip


def place_of(quote: Quote, *, whole_path: bool = False) -> str:
    name = quote.document if whole_path else PurePosixPath(quote.document).name
    return tr("{file}, p. {page}", file=name, page=quote.page) if quote.page else name


def quote_card(shell: Shell, excerpt: Excerpt, *, above: Part = 0, below: Part = 0, lines: int = 6) -> Card:
    """A click opens the source at the quote. Its menu, or Ctrl+C, copies it with its reference."""
    quote = excerpt.quote
    parts = above, Text(excerpt.text, marks=excerpt.marks, lines=lines), Text(place_of(quote), "source", lines=1), below
    card = Card(*(part for part in parts if part != 0), on_click=lambda: shell.show_quote(quote))
    card.setToolTip(tooltip(place_of(quote, whole_path=True)))
    copy = QAction(tr("Copy with the reference"), card, shortcut=QKeySequence(QKeySequence.StandardKey.Copy))
    copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    copy.triggered.connect(
        lambda: QApplication.clipboard().setText(f"“{quote.text}” ({place_of(quote, whole_path=True)})")
    )
    card.addAction(copy)
    card.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    return card


def node_row(node: Node, on_click: Callable[[], object], aside: str = "", *, strong: bool = False) -> Card:
    name = Text(shortened(node.name, 200), "strong" if strong else "", lines=1)
    return Card(row(Dot(type_color(node.type)), name, label(aside, "small"), grow=name), on_click=on_click, flat=True)
