"""A file that matches, with the sentences in which it does."""

import re
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from explorer.model.graph import Quote
from explorer.model.matches import FileMatches, Match
from explorer.ui.features.search.hit_card import copies_line
from explorer.ui.locale import number, tr, trn
from explorer.ui.shell.cards import about_document, document_title, quote_card
from explorer.ui.shell.excerpts import Excerpt
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Part, Text, boxed, button, column, label, row, tooltip
from explorer.ui.widgets.theme import scaled_font

_LEAD = 60


def file_card(shell: Shell, file: FileMatches, show_more: Callable[[], object]) -> QWidget:
    """The first match lies under the file's title, and any others in cards of their own below it."""
    title = Text(document_title(file.document), "strong", lines=1)
    lines: list[Part] = [row(title, label(number(file.count) if file.count else "", "small"), grow=title)]
    if about := about_document(file.document):
        lines.append(Text(about, "small", lines=1))
    if file.copies:
        lines.append(copies_line(file.copies))
    head = column(*lines, spacing=0)
    if not file.matches:
        card = Card(head, on_click=lambda: shell.show_quote(Quote(file.path, None, 0, 0, "")))
        card.setToolTip(tooltip(file.path))
        return card
    cards = []
    for index, match in enumerate(file.matches, 1):
        rest = file.count - index if index == len(file.matches) else 0
        cards.append(
            quote_card(
                shell,
                _excerpt(match),
                above=head if index == 1 else 0,
                below=_foot(match, rest, show_more),
                lines=3,
                placed=True,
            )
        )
    return boxed(column(cards[0], *(row(14, card, spacing=0) for card in cards[1:]), spacing=3))


def _foot(match: Match, rest: int, show_more: Callable[[], object]) -> Part:
    parts: list[Part] = [label(tr("p. {page}", page=match.quote.page), "small")] if match.quote.page else []
    if match.hidden:
        parts.append(Text(tr("Hidden text"), "error", lines=1))
    parts.append(None)
    if rest:
        parts.append(link := button(trn("{n} more match", "{n} more matches", rest), show_more, "link"))
        link.setFont(scaled_font(0.9))
    return row(*parts) if len(parts) > 1 else 0


def _excerpt(match: Match) -> Excerpt:
    """It begins near enough to the words for them to be in sight."""
    text, start = re.sub(r"\s", " ", match.quote.text), match.start - match.quote.start
    cut = 0 if start <= _LEAD else max(text.find(" ", start - _LEAD, start) + 1, start - _LEAD)
    lead = "… " * bool(cut) + text[cut:start]
    return Excerpt(match.quote, lead + text[start:], ((len(lead), len(lead) + match.end - match.start),))
