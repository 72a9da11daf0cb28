"""Rows of text and counts that are all at hand."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from explorer.text import shortened
from explorer.ui.locale import number
from explorer.ui.widgets.text import tooltip
from explorer.ui.widgets.theme import colours

Index = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()
_ROLE = Qt.ItemDataRole


class Grid(QAbstractTableModel):
    """A count of nothing is a gap, and stands out. `UserRole` has the values to sort by."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.header: Sequence[str] = ()
        self.rows: Sequence[Sequence[str | int | None]] = ()

    def put(self, header: Sequence[str], rows: Sequence[Sequence[str | int | None]]) -> None:
        self.beginResetModel()
        self.header, self.rows = header, rows
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.header)

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        value = self.rows[index.row()][index.column()]
        if role == _ROLE.UserRole:
            return -1 if value is None else value
        if value is None:
            return "" if role == _ROLE.DisplayRole else None
        if isinstance(value, str):
            if role == _ROLE.DisplayRole:
                return shortened(value, 400)
            return tooltip(value) if role == _ROLE.ToolTipRole else None
        answers: dict[int, Any] = {
            _ROLE.DisplayRole: number(value),
            _ROLE.TextAlignmentRole: Qt.AlignmentFlag.AlignCenter,
            _ROLE.ForegroundRole: QColor(colours().text if value else colours().danger),
        }
        return answers.get(role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.header):
            return None
        if role == _ROLE.TextAlignmentRole and (not self.rows or isinstance(self.rows[0][section], str)):
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        return shortened(self.header[section], 40) if role == _ROLE.DisplayRole else None
