"""The documents as a tree of folders, each with its title and a line about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from explorer.model.evidence import Document
from explorer.text import shortened
from explorer.ui.locale import number, term, tr
from explorer.ui.shell.cards import about_document, document_title
from explorer.ui.widgets import tooltip
from explorer.ui.widgets.theme import colours, scaled_font

_STEP = 200
_FEW = 30
_ABOUT, _COUNT, _IS_PROBLEM = (Qt.ItemDataRole.UserRole + n for n in range(3))


@dataclass(eq=False)
class Entry:
    """A folder, a document, or both, as a mailbox or an archive is. `count` is of the documents below it."""

    name: str
    path: str = ""
    document: Document | None = None
    children: dict[str, "Entry"] = field(default_factory=dict)
    count: int = 0


def by_folder(documents: Sequence[Document]) -> list[Entry]:
    root = Entry("")
    for document in documents:
        entry = root
        for name in document.path.split("/"):
            entry.count += 1
            if name not in entry.children:
                entry.children[name] = Entry(name, f"{entry.path}/{name}".removeprefix("/"))
            entry = entry.children[name]
        entry.document = document
    return _in_order(root)


def listed(documents: Sequence[Document]) -> list[Entry]:
    return [Entry(document.path, document.path, document) for document in documents]


def _in_order(entry: Entry) -> list[Entry]:
    return sorted(entry.children.values(), key=lambda child: child.document is not None)


class Row(QTreeWidgetItem):
    """With no `entry`, it stands for the `rest` of its folder, which a click lists."""

    def __init__(self, entry: Entry | None, rest: Sequence[Entry] = ()) -> None:
        super().__init__()
        self.entry, self.rest = entry, rest
        if not entry:
            self.setText(0, tr("Show more"))
            self.setData(0, _COUNT, number(len(rest)))
            return
        self.setText(0, document_title(entry.document) if entry.document else entry.name)
        self.setToolTip(0, tooltip(entry.path))
        if entry.children:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            self.setData(0, _COUNT, number(entry.count))
        if document := entry.document:
            state = "" if document.state == "indexed" else term(document.state)
            self.setData(0, _ABOUT, " · ".join(filter(None, (state, about_document(document)))))
            self.setData(0, _IS_PROBLEM, document.is_problem)


class FileTree(QTreeWidget):
    """A folder's rows are made when it is opened."""

    opened = Signal(object)
    """A document was clicked, or Enter pressed on it."""

    def __init__(self) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.setExpandsOnDoubleClick(False)
        self._is_open: dict[str, bool] = {}
        self._opens_all = False
        self.setAccessibleName(tr("Files"))
        self.setItemDelegate(_Painter(self))
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.itemExpanded.connect(self._expanded)
        self.itemCollapsed.connect(lambda row: self._is_open.update({row.entry.path: False}))
        self.itemClicked.connect(self._activate)

    @property
    def entry(self) -> Entry | None:
        row = self.currentItem()
        return row.entry if isinstance(row, Row) else None

    def fill(self, entries: Sequence[Entry]) -> None:
        """Open folders, the current row and the scroll stay as they were."""
        current, place = self.entry, self.verticalScrollBar().value()
        self._opens_all = sum(entry.count or 1 for entry in entries) <= _FEW
        self.clear()
        self._add(self.invisibleRootItem(), entries)
        if current and (
            row := next((row for row in self.rows() if row.entry and row.entry.path == current.path), None)
        ):
            self.setCurrentItem(row)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(place)

    def rows(self) -> list[Row]:
        flags = Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive
        return [row for row in self.findItems("", flags) if isinstance(row, Row)]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(row := self.currentItem(), Row):
            self._activate(row)
        else:
            super().keyPressEvent(event)

    def _add(self, parent: QTreeWidgetItem, entries: Sequence[Entry]) -> None:
        rows = [Row(entry) for entry in entries[:_STEP]]
        parent.addChildren([*rows, *([Row(None, entries[_STEP:])] if len(entries) > _STEP else [])])
        for row, entry in zip(rows, entries, strict=False):
            # The group of unread files has no path.
            if entry.children and self._is_open.get(entry.path, self._opens_all or len(entries) == 1 or not entry.path):
                row.setExpanded(True)

    def _expanded(self, row: Row) -> None:
        if row.entry:
            self._is_open[row.entry.path] = True
            if not row.childCount():
                self._add(row, _in_order(row.entry))

    def _activate(self, row: Row) -> None:
        if not row.entry:
            parent = row.parent() or self.invisibleRootItem()
            parent.removeChild(row)
            self._add(parent, row.rest)
        elif row.entry.children:
            row.setExpanded(not row.isExpanded())
        if row.entry and row.entry.document:
            self.opened.emit(row.entry.document)


class _Painter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(100, option.fontMetrics.height() * (2 if index.data(_ABOUT) else 1) + 10)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        def write(text: str, font: QFont, colour: str, where: Qt.AlignmentFlag) -> None:
            painter.setFont(font)
            painter.setPen(QColor(colour))
            painter.drawText(box, where, QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, box.width()))

        option.widget.style().drawPrimitive(
            QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, option.widget
        )
        box, count, small, ink = option.rect.adjusted(4, 5, -8, -5), index.data(_COUNT), scaled_font(0.9), colours()
        write(
            index.data(_ABOUT) or "",
            small,
            ink.danger if index.data(_IS_PROBLEM) else ink.muted,
            Qt.AlignmentFlag.AlignBottom,
        )
        if count:
            write(count, small, ink.muted, Qt.AlignmentFlag.AlignRight)
            box.setRight(box.right() - option.fontMetrics.horizontalAdvance(count) - 6)
        weight = QFont.Weight.DemiBold if count else QFont.Weight.Normal
        write(shortened(index.data(), 200), scaled_font(1, weight), ink.text, Qt.AlignmentFlag.AlignTop)
