"""What a finding holds. A click on a source opens it."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.model.findings import Finding
from explorer.model.graph import Quote
from explorer.model.paper import Block, Line
from explorer.ui.locale import language, number, tr
from explorer.ui.shell.cards import place_of
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Callout, Card, Part, Text, section, tooltip

_MOST_ROWS, _MOST_SOURCES = 40, 4


class Picture(QWidget):
    """As wide as it has room for."""

    def __init__(self, content: bytes) -> None:
        super().__init__()
        self.image = QImage.fromData(content)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def heightForWidth(self, width: int) -> int:
        return width * self.image.height() // max(1, self.image.width())

    def paintEvent(self, event: QPaintEvent) -> None:
        size: QSize = self.size() * self.devicePixelRatio()
        shown = self.image.scaled(size, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation)
        shown.setDevicePixelRatio(self.devicePixelRatio())
        with QPainter(self) as painter:
            painter.drawImage(0, 0, shown)


def preview(shell: Shell, finding: Finding, pictures: Sequence[bytes] = ()) -> Iterator[Part]:
    from explorer.export.report import caveats

    drawn = map(Picture, pictures)
    yield from (Callout(line.text, "notice") for line in caveats(finding, language()))
    for block in finding.pin.blocks:
        if block.kind == "picture":
            yield next(drawn, 0)
        yield from _parts(shell, finding, block)
    yield from drawn


def _parts(shell: Shell, finding: Finding, block: Block) -> Iterator[Part]:
    if block.kind == "heading":
        yield section(block.line.text)
    elif block.kind in ("remark", "picture"):
        yield Text(block.line.text, "small") if block.line.text else 0
    elif block.kind == "quotation":
        quote = block.line.quotes[0]
        words = Text(" ".join(quote.text.split()), lines=30)
        yield Card(words, _place(finding, quote), on_click=partial(shell.show_quote, quote))
    else:
        yield from (_row(shell, finding, block, row) for row in block.rows[:_MOST_ROWS])
        if more := len(block.rows[_MOST_ROWS:]):
            yield Text(tr("And {n} more.", n=number(more)), "muted")


def _row(shell: Shell, finding: Finding, block: Block, row: Sequence[Line]) -> Card:
    def source(quote: Quote) -> Card:
        card = Card(_place(finding, quote), on_click=partial(shell.show_quote, quote), flat=True)
        card.body.setContentsMargins(0, 0, 0, 0)
        card.setToolTip(tooltip(quote.text[:600]))
        return card

    words = (" · " if block.kind == "table" else " ").join(line.text for line in row if line.text)
    quotes = list(dict.fromkeys(quote for line in row for quote in line.quotes))
    sources = map(source, quotes[:_MOST_SOURCES])
    return Card(
        Text(words, "strong" if row[0].strong and block.kind != "table" else "", lines=30),
        *sources,
        flat=block.kind == "paragraph",
    )


def _place(finding: Finding, quote: Quote) -> Text:
    standing = finding.standings[quote]
    news = {"edited": tr("changed since"), "changed": tr("no longer has these words"), "gone": tr("no longer there")}
    if standing in news:
        return Text(f"{place_of(quote)} · {news[standing]}", "source" if standing == "edited" else "error", lines=2)
    return Text(place_of(quote), "source", lines=1)
