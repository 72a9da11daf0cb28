"""The headings of a document, beside it."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget

from explorer.ui.locale import tr

if TYPE_CHECKING:
    from explorer.workspace.reading import Bookmark

_MOST_LISTED = 5_000


class Outline(QListWidget):
    chosen = Signal(int)
    """Carries a heading's offset."""

    def __init__(self) -> None:
        super().__init__()
        self._offsets: list[int] = []
        self.setObjectName("outline")
        self.setAccessibleName(tr("Outline"))
        self.setFixedWidth(220)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemClicked.connect(lambda item: self.chosen.emit(self._offsets[self.row(item)]))
        self.currentRowChanged.connect(lambda row: self.chosen.emit(self._offsets[row]))

    def fill(self, bookmarks: Sequence["Bookmark"]) -> None:
        """Of very many headings, the deepest are left out."""
        listed = sorted(sorted(bookmarks, key=lambda mark: mark.level)[:_MOST_LISTED], key=lambda mark: mark.offset)
        top = min((mark.level for mark in listed), default=1)
        self._offsets = [mark.offset for mark in listed]
        with QSignalBlocker(self):
            self.clear()
            self.addItems(["\u2003" * min(mark.level - top, 4) + mark.title for mark in listed])

    def follow(self, offset: int) -> None:
        if not self.hasFocus():
            with QSignalBlocker(self):
                self.setCurrentRow(bisect_right(self._offsets, offset) - 1)
