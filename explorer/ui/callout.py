"""A few words on a tinted ground."""

from typing import Literal

from PySide6.QtWidgets import QFrame

from explorer.ui.widgets import Text, column, restyle

Tone = Literal["card", "notice", "error"]


class Callout(QFrame):
    def __init__(self, words: str = "", tone: Tone = "card", *, title: str = "", lines: int = 0) -> None:
        super().__init__()
        self.title, self.words = Text(kind="strong"), Text(lines=lines)
        layout = column(self.title, self.words, spacing=2)
        layout.setContentsMargins(10, 8, 10, 8)
        self.setLayout(layout)
        self.setStyleSheet("QFrame { border: none; border-radius: 8px; }")
        self.tell(words, tone, title)

    def tell(self, words: str, tone: Tone, title: str = "") -> None:
        for text, content in ((self.title, title), (self.words, words)):
            text.setText(content)
            text.setHidden(not content)
        restyle(self, tone)
