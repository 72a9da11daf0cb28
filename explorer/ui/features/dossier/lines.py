"""A dossier's sections as widgets. A click on a line opens its source, and each line can be pinned."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from explorer.model.findings import Pin
from explorer.model.graph import Quote, is_hidden
from explorer.model.paper import Block, Line
from explorer.text import shortened
from explorer.ui.locale import tr
from explorer.ui.shell.cards import hidden_text_mark, place_of
from explorer.ui.shell.pinning import offer_pin, pin_button
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import (
    Card,
    Part,
    Text,
    below,
    boxed,
    button,
    column,
    menu_text,
    popup_menu,
    row,
    section,
    tooltip,
)

_SOURCES_WIDTH, _MOST_LINKS, _MOST_IN_A_HINT = 78, 3, 6


class Section(QWidget):
    """`blocks` begin with its heading, and `numbers` are those of the whole dossier's sources."""

    def __init__(
        self, shell: Shell, subject: str, numbers: Mapping[Quote, int], blocks: Sequence[Block], links: Part
    ) -> None:
        super().__init__()
        self._shell, self._subject, self._caption = shell, subject, blocks[0].line.text
        self._numbers = numbers
        title, inside = f"{subject}: {self._caption}", blocks[1:]
        whole = Pin("dossier", title, tuple(replace(b, level=3) if b.kind == "heading" else b for b in inside))
        self.pin = pin_button(shell, lambda: whole)
        parts = (part for block in inside for part in self._parts(block))
        head = row(Text(self._caption, "heading", lines=1), self.pin, None, links, margin=(7, 12, 7, 0))
        self.setLayout(column(head, *parts, spacing=0))
        offer_pin(self, lambda: whole)

    def _parts(self, block: Block) -> Iterator[Part]:
        if block.kind == "heading":
            self._caption = block.line.text
            yield column(row(7, section(self._caption), spacing=0), 2, spacing=0)
        elif block.kind != "picture":
            shares = _shares(block)
            if block.columns:
                names = _cells([Text(name, "small", lines=1) for name in block.columns], shares)
                yield row(names, _SOURCES_WIDTH + 8, margin=(7, 2, 7, 0), spacing=0, grow=names)
            yield from (self._line(block, lines, shares) for lines in block.rows)

    def _line(self, block: Block, lines: tuple[Line, ...], shares: Sequence[int]) -> Card:
        shell, quotes = self._shell, list(dict.fromkeys(quote for line in lines for quote in line.quotes))
        texts = [Text(x.text, "muted" if block.kind == "remark" else "strong" if x.strong else "") for x in lines]
        pin = Pin("dossier", f"{self._subject}: {self._caption}", (replace(block, rows=(lines,)),))
        shown = [self._link(quote) for quote in quotes[:_MOST_LINKS]]
        if len(quotes) > _MOST_LINKS:
            shown[-1] = button(
                f"+{len(quotes) - _MOST_LINKS + 1}", lambda: self._menu(below(links), quotes, pin), "link"
            )
        links = boxed(row(None, *shown, spacing=2))
        links.setFixedWidth(_SOURCES_WIDTH)
        cells = _cells(texts, shares)
        parts: list[Part] = [row(cells, links, spacing=8, grow=cells)]
        if any(is_hidden(quote, shell.state.concealing.value) for quote in quotes):
            parts.append(hidden_text_mark())
        card = Card(*parts, on_click=partial(shell.show_quote, quotes[0]) if quotes else None, flat=True)
        card.setToolTip(tooltip("\n\n".join(map(_told, quotes[:_MOST_IN_A_HINT]))))
        card.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        card.customContextMenuRequested.connect(lambda at: self._menu(card.mapToGlobal(at), quotes, pin))
        return offer_pin(card, lambda: pin)

    def _link(self, quote: Quote) -> QWidget:
        link = button(f"[{self._numbers[quote]}]", partial(self._shell.show_quote, quote), "link")
        link.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        link.setToolTip(tooltip(_told(quote)))
        return link

    def _menu(self, at: QPoint, quotes: Sequence[Quote], pin: Pin) -> None:
        menu = popup_menu(self)
        menu.addAction(tr("Pin this line"), lambda: self._shell.pin(pin))
        menu.addSeparator()
        for quote in quotes:
            menu.addAction(menu_text(f"{place_of(quote)}: {quote.text}", 90), partial(self._shell.show_quote, quote))
        menu.popup(at)


def _told(quote: Quote) -> str:
    return f"{shortened(quote.text, 400)}\n{place_of(quote, whole_path=True)}"


def _shares(block: Block) -> list[int]:
    """How the columns share the width: by their longest text, but none is squeezed out."""
    rows = [[line.text for line in lines] for lines in block.rows] + [list(block.columns)] * bool(block.columns)
    return [min(max(*map(len, texts), 10) + 3, 70) for texts in zip(*rows, strict=False)]


def _cells(texts: Sequence[Text], shares: Sequence[int]) -> QBoxLayout:
    cells = row(spacing=10)
    for text, share in zip(texts, shares, strict=False):
        policy = text.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        text.setSizePolicy(policy)
        cells.addWidget(text, share)
    return cells
