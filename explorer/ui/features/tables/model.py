"""The columns and rows of the two tables."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from explorer.text import shortened
from explorer.ui.locale import decimal, number, relation_label, term, tr
from explorer.ui.widgets import tooltip
from explorer.ui.widgets.theme import colours

Index = QModelIndex | QPersistentModelIndex
Kind = Literal["entities", "relations"]
Column = tuple[str, str, Callable[[Any], str]]
"""The name of its order, its title, and a row's text."""

_ROOT = QModelIndex()
NUMBERS = ("mentions", "documents", "importance", "weight", "support")


def columns_of(kind: Kind) -> list[Column]:
    if kind == "entities":
        return [
            ("name", tr("Name"), lambda node: node.name),
            ("type", tr("Type"), lambda node: term(node.type)),
            ("mentions", tr("Mentions"), lambda node: number(node.mentions)),
            ("documents", tr("Documents"), lambda node: number(node.documents)),
            ("importance", tr("Importance"), lambda node: decimal(node.importance)),
        ]
    return [
        ("source", tr("From"), lambda row: row.source),
        ("type", tr("Relation"), lambda row: relation_label(row.relation)),
        ("target", tr("To"), lambda row: row.target),
        ("support", tr("Sentences"), lambda row: number(row.relation.support)),
        ("weight", tr("Weight"), lambda row: decimal(row.relation.weight, ".2f")),
    ]


class Rows(QAbstractTableModel):
    """Holds the pages that have been scrolled to, and calls `fetch` for the next."""

    def __init__(self, parent: QObject, columns: list[Column], fetch: Callable[[int], object]) -> None:
        super().__init__(parent)
        self.columns, self._fetch = columns, fetch
        self.rows: list[Any] = []
        self.has_more = False

    def put(self, offset: int, rows: Sequence[Any], has_more: bool) -> None:
        self.has_more = has_more
        if not offset:
            self.beginResetModel()
            self.rows = list(rows)
            self.endResetModel()
        elif rows:
            self.beginInsertRows(_ROOT, offset, offset + len(rows) - 1)
            self.rows += rows
            self.endInsertRows()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def canFetchMore(self, parent: Index) -> bool:
        return self.has_more

    def fetchMore(self, parent: Index) -> None:
        self.has_more = False
        self._fetch(len(self.rows))

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        order, _, text = self.columns[index.column()]
        if role == Qt.ItemDataRole.DisplayRole:
            return shortened(text(self.rows[index.row()]), 200)
        if role == Qt.ItemDataRole.ToolTipRole and order not in NUMBERS:
            return tooltip(text(self.rows[index.row()]))
        if role == Qt.ItemDataRole.ForegroundRole and order == "type":
            return QColor(colours().muted)
        return _alignment(order) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            order, title, _ = self.columns[section]
            answers: dict[int, Any] = {
                Qt.ItemDataRole.DisplayRole: title,
                Qt.ItemDataRole.TextAlignmentRole: _alignment(order),
            }
            return answers.get(role)
        return None


def _alignment(order: str) -> Qt.AlignmentFlag:
    return (
        Qt.AlignmentFlag.AlignRight if order in NUMBERS else Qt.AlignmentFlag.AlignLeft
    ) | Qt.AlignmentFlag.AlignVCenter
