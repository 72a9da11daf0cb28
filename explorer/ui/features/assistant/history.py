"""The list of saved chats, and what can be done to one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDate, QDateTime, QLocale, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.model.chat import ChatInfo
from explorer.text import fold, shortened
from explorer.ui.features.export.saving import suggested_file, tell_saved
from explorer.ui.locale import language, tr, trn
from explorer.ui.shell.dialogs import choose_path, confirm
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Feed, Part, Text, column, empty_state, icon_button, link_row, row

_STEP = 40


class History(QWidget):
    opened = Signal(str)
    deleted = Signal(str)

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.chats: list[ChatInfo] = []
        self.search = QLineEdit(placeholderText=tr("Find a chat"), clearButtonEnabled=True)
        self.search.textChanged.connect(lambda _: self._show())
        self.setFocusProxy(self.search)
        self.feed = Feed()
        head = column(self.search, margin=(14, 0, 14, 0))
        self.setLayout(column(head, self.feed, spacing=0))

    def load(self) -> None:
        def keep(chats: list[ChatInfo]) -> None:
            self.chats = chats
            self._show()

        keep([])
        if self._shell.workspace:
            self.feed.fill()
        self._shell.read(lambda workspace: workspace.chats.all(), keep, key="chats")

    def _show(self, limit: int = _STEP) -> None:
        wanted = fold(self.search.text().strip())
        matching = [chat for chat in self.chats if wanted in fold(f"{chat.title}\n{chat.name}")]
        parts: list[Part] = list(map(self._card, matching[:limit]))
        if len(matching) > limit:
            parts.append(link_row(tr("Show more"), partial(self._show, limit + _STEP)))
        if not self.chats:
            parts = [empty_state("chat", tr("No chats yet"), tr("Every chat is saved in its workspace."))]
        self.feed.fill(*parts or [Text(tr("Nothing found"), "muted", centred=True)], keep_place=limit > _STEP)

    def _card(self, chat: ChatInfo) -> Card:
        moment = QDateTime.fromString(chat.updated, Qt.DateFormat.ISODateWithMs).toLocalTime()
        when = QLocale(language()).toString(moment, "HH:mm" if moment.date() == QDate.currentDate() else "d MMM yyyy")
        about = Text(f"{trn('{n} question', '{n} questions', chat.turns)} · {when}", "small", lines=1)
        export = icon_button("export", tr("Export as Markdown…"), partial(export_chat, self._shell, chat.name))
        gone = partial(self.deleted.emit, chat.name)
        delete = icon_button(
            "close", tr("Delete the chat…"), partial(delete_chat, self._shell, chat.name, chat.title, gone)
        )
        foot = row(about, export, delete, spacing=0, grow=about)
        card = Card(Text(chat.title or chat.name, lines=2), foot, on_click=partial(self.opened.emit, chat.name))
        card.body.setContentsMargins(10, 8, 4, 2)
        card.body.setSpacing(0)
        return card


def export_chat(shell: Shell, name: str) -> None:
    def write(paths: list[Path]) -> None:
        shell.read(lambda workspace: workspace.chats.export(name, paths[0]), lambda _: tell_saved(shell, paths[0]))

    start = suggested_file(shell, name, "md")
    choose_path(shell.window, "save", tr("Export the chat"), write, start=start, pattern="Markdown (*.md)", suffix="md")


def delete_chat(shell: Shell, name: str, title: str, then: Callable[[], object]) -> None:
    words = tr(
        "“{title}” will be deleted for good, and so will the facts about you that come from it alone.",
        title=shortened(title or name, 80),
    )
    delete = partial(shell.read, lambda workspace: workspace.chats.delete(name), lambda _: then())
    confirm(shell.window, tr("Delete this chat?"), tr("Delete"), words, delete)
