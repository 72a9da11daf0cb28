"""A field that finds any node as its name is typed."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem
from shiboken6 import isValid

from explorer.model.graph import Node
from explorer.text import shortened
from explorer.ui.locale import term, tr
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets.theme import colours

_PAUSE_MILLISECONDS = 90
_MOST_LISTED = 10
_TYPE, _COLOUR = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


class Finder(QLineEdit):
    """`node` is the one chosen, until the text is edited again. Enter takes the best match that `fits`."""

    chosen = Signal(object)

    def __init__(self, shell: Shell, placeholder: str, fits: Callable[[Node], bool] = lambda node: True) -> None:
        super().__init__(placeholderText=placeholder, clearButtonEnabled=True)
        self.setAccessibleName(placeholder)
        self._shell, self._fits = shell, fits
        self.node: Node | None = None
        self.matches: list[Node] = []
        self._matched, self._take_first = "", False
        self._model = QStandardItemModel(self)
        self._completer: QCompleter | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._look_up)
        self.textEdited.connect(self._edited)

    def set_node(self, node: Node | None) -> None:
        self.node = node
        self.setText(shortened(node.name, 200) if node else "")
        self.setCursorPosition(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self._completer.popup() if self._completer else None
        is_open = bool(popup and popup.isVisible())
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.node and self.text().strip():
            if self._matched == self.text():
                self._choose(max(0, popup.currentIndex().row()) if popup and is_open else 0)
            else:
                self._take_first = True
                self._look_up()
        elif is_open and event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Tab):
            event.ignore()
        else:
            super().keyPressEvent(event)

    def _edited(self) -> None:
        self.node, self._take_first, self._matched = None, False, ""
        self._pause.start()

    def _look_up(self) -> None:
        self._pause.stop()
        text = self.text()
        self._shell.read(
            lambda workspace: [*filter(self._fits, workspace.graph.find(text, 6 * _MOST_LISTED))][:_MOST_LISTED],
            lambda nodes: self._list(text, nodes),
            key=f"find {id(self)}",
        )

    def _list(self, text: str, nodes: list[Node]) -> None:
        # The field's dialog may have closed meanwhile.
        if not isValid(self) or text != self.text() or self.node:
            return
        self.matches, self._matched = nodes, text
        if self._take_first and nodes:
            self._choose(0)
            return
        self._model.clear()
        for node in nodes:
            item = QStandardItem(shortened(node.name, 200))
            item.setData(node.type, _TYPE)
            item.setData(self._shell.state.colour_of(node), _COLOUR)
            self._model.appendRow(item)
        if not nodes:
            nothing = QStandardItem(tr("No node has such a name"))
            nothing.setEnabled(False)
            self._model.appendRow(nothing)
        completer = self._completer = self._completer or self._make_completer()
        popup = completer.popup()
        assert popup
        if text.strip() and self.isVisible():
            completer.complete()
            popup.resize(popup.width(), popup.sizeHintForRow(0) * self._model.rowCount() + 10)
            popup.setCurrentIndex(completer.completionModel().index(0, 0))
        else:
            popup.hide()

    def _make_completer(self) -> QCompleter:
        completer = QCompleter(self._model, self)
        completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        completer.setMaxVisibleItems(12)
        completer.setWidget(self)
        popup = completer.popup()
        assert popup
        popup.setObjectName("popup")
        popup.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        popup.setItemDelegate(_MatchDelegate(popup))
        popup.clicked.connect(lambda index: self._choose(index.row()))
        return completer

    def _choose(self, index: int) -> None:
        if index < len(self.matches):
            if self._completer and (popup := self._completer.popup()):
                popup.hide()
            self.set_node(self.matches[index])
            self.chosen.emit(self.matches[index])


class _MatchDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(100, option.fontMetrics.height() + 14)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        kind, middle = index.data(_TYPE), Qt.AlignmentFlag.AlignVCenter
        box = option.rect.adjusted(26 if kind else 10, 0, -10, 0)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if kind and option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            painter.setBrush(QColor(colours().tint))
            painter.drawRoundedRect(option.rect, 5, 5)
        if kind:
            painter.setBrush(QColor(index.data(_COLOUR)))
            painter.drawEllipse(box.x() - 17, box.center().y() - 3, 9, 9)
            painter.setPen(QColor(colours().muted))
            painter.drawText(box, middle | Qt.AlignmentFlag.AlignRight, term(kind))
            box.setRight(box.right() - option.fontMetrics.horizontalAdvance(term(kind)) - 10)
        painter.setPen(QColor(colours().text if kind else colours().muted))
        painter.drawText(
            box, middle, option.fontMetrics.elidedText(index.data(), Qt.TextElideMode.ElideRight, box.width())
        )
        painter.restore()
