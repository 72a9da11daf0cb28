"""A cited source that is no document of the workspace: a web page, or the output of a tool."""

from functools import partial

from PySide6.QtWidgets import QPlainTextEdit

from explorer.model.answer import Outside, Source
from explorer.text import shortened
from explorer.ui.features.ingest.ingestor import Ingestor
from explorer.ui.locale import tr
from explorer.ui.shell.cards import open_in_browser
from explorer.ui.shell.dialogs import Dialog
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Text, having

_LONGEST_SHOWN = 600


def outside_place(outside: Outside) -> str:
    if outside.kind == "web":
        return tr("From the web: {address}", address=outside.url)
    return tr("From an outside tool: {name}", name=outside.title)


def outside_card(shell: Shell, source: Source, quote: str) -> Card:
    assert source.outside
    words = Text(f"[{source.number}] {shortened(' '.join(quote.split()), _LONGEST_SHOWN)}", lines=3)
    place = Text(outside_place(source.outside), "source", lines=1)
    return Card(words, place, on_click=partial(show_outside, shell, source))


def show_outside(shell: Shell, source: Source) -> None:
    """The text as the model read it."""
    assert source.outside
    outside = source.outside
    dialog = Dialog(shell.window, outside.title, width=620)

    def save() -> None:
        dialog.accept()
        shell.part(Ingestor).save_from_web([outside.url])

    text = having(QPlainTextEdit(readOnly=True, tabChangesFocus=True), accessibleName=source.outside.title)
    text.setPlainText(source.quote.text)
    if outside.kind == "web":
        dialog.add_button(tr("Open in the browser"), partial(open_in_browser, outside.url))
        dialog.add_button(tr("Save into the workspace"), save)
    dialog.present(Text(outside_place(source.outside), "muted"), text, grow=text)
