"""A hit, led by what tells it from the others: its document, clause and page."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from explorer.model.search import Hit
from explorer.ui.features.search.jobs import Placed
from explorer.ui.locale import tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell.cards import about_document, document_title, hidden_text_mark, quote_card
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Text, button, column, label, row, tooltip
from explorer.ui.widgets.theme import scaled_font

_MOST_COPIES = 30


def copies_line(copies: Sequence[str]) -> Text:
    """Its tooltip lists them."""
    counted = trn("Same text in {n} more file", "Same text in {n} more files", len(copies))
    line = Text(f"{counted}: {', '.join(copies[:_MOST_COPIES])}", "small", lines=2)
    line.setToolTip(tooltip("\n".join([*copies[:_MOST_COPIES], *["…"] * (len(copies) > _MOST_COPIES)])))
    return line


def hit_card(shell: Shell, hit: Hit, placed: Placed, *, is_scoped: bool) -> Card:
    """Where the search `is_scoped` to one document, that need not be named again."""
    document, page = placed.document, placed.excerpt.quote.page
    lines = [] if is_scoped else [Text(document_title(document), "strong", lines=1)]
    if not is_scoped and (about := about_document(document)):
        lines.append(Text(about, "small", lines=1))
    if hit.copies and not is_scoped:
        lines.append(copies_line(hit.copies))
    if placed.clause:
        lines.append(Text(placed.clause, "strong" if is_scoped else "source", lines=4))
    if document.hides(hit.passage.start, hit.passage.end):
        lines.append(hidden_text_mark())
    first, *rest = lines or [Text()]
    number = column(label(tr("p. {page}", page=page), "small"), None) if page else 0
    head = column(row(first, number, grow=first), *rest, spacing=0) if lines or page else 0
    narrow = partial(shell.search_in, document.path)
    reasons = tr("Via {reasons}", reasons=" · ".join(map(localised, hit.why))) if hit.why else ""
    why, link = Text(reasons, "small", lines=1), button(tr("This document only"), narrow, "link")
    why.setToolTip(tooltip(reasons))
    link.setFont(scaled_font(0.9))
    link.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    card = quote_card(
        shell,
        placed.excerpt,
        above=head,
        below=row(why, *([] if is_scoped else [link]), grow=why),
        lines=4,
        placed=True,
    )
    if not is_scoped:
        action = QAction(tr("Search this document only"), card)
        action.triggered.connect(lambda: narrow())
        card.addAction(action)
    return card
