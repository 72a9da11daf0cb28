"""The grid's cells as a Qt table."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QApplication, QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from explorer.model.evidence import Document
from explorer.model.grid import Cell, CellState
from explorer.text import shortened
from explorer.ui.locale import number, term, tr
from explorer.ui.locale.messages import localised
from explorer.ui.widgets import tooltip
from explorer.ui.widgets.grid import Index
from explorer.ui.widgets.theme import colours, mixed, scaled_font

QUOTE_LINES = 4

_ROOT = QModelIndex()
_ROLE = Qt.ItemDataRole
_PADDING = 12
_RANKS: Mapping[CellState, int] = {"answer": 0, "doubtful": 1, "unread": 2, "foreign": 3, "blank": 4}


class Cells(QAbstractTableModel):
    """`cells` are by question and path. One that is not there yet is still to come."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.documents: Sequence[Document] = ()
        self.questions: Sequence[str] = ()
        self.cells: dict[str, dict[str, Cell]] = {}
        self._rows: dict[str, int] = {}

    def arrange(self, documents: Sequence[Document], questions: Sequence[str]) -> None:
        self.beginResetModel()
        self.documents, self.questions = documents, questions
        self._rows = {document.path: row for row, document in enumerate(documents)}
        self.endResetModel()

    def put(self, question: str, cells: Mapping[str, Cell]) -> None:
        self.cells.setdefault(question, {}).update(cells)
        if question in self.questions and (rows := [self._rows[path] for path in cells if path in self._rows]):
            at = self.questions.index(question)
            self.dataChanged.emit(self.index(min(rows), at), self.index(max(rows), at))
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, at, at)

    def by_state(self, question: str, documents: Sequence[Document]) -> list[Document]:
        """The answers first, with equal values together, and the blanks last."""
        cells, waiting = self.cells.get(question, {}), Cell("blank")
        own = {document.path: cells.get(document.path, waiting) for document in documents}
        return sorted(documents, key=lambda each: (_RANKS[own[each.path].state], own[each.path].value.casefold()))

    def cell(self, index: Index) -> Cell | None:
        if not index.isValid():
            return None
        return self.cells.get(self.questions[index.column()], {}).get(self.documents[index.row()].path)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.documents)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.questions)

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if role not in (_ROLE.DisplayRole, _ROLE.ToolTipRole) or not (cell := self.cell(index)):
            return "" if role == _ROLE.DisplayRole else None
        if role == _ROLE.DisplayRole:
            return " · ".join(filter(None, (cell.value, quoted(cell), caption(cell))))
        document = self.documents[index.row()]
        advice = {
            "doubtful": tr("These are the nearest words, and they may not answer the question."),
            "blank": tr(
                "The document was searched, and no answer was found. Double-click to see the nearest passages."
            ),
            "foreign": tr("Edit the question, and add it in this document's language after a | sign."),
            "unread": localised(document.reason) if document.reason else term(document.state),
        }
        return tooltip("\n\n".join(filter(None, (quoted(cell), advice.get(cell.state)))))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        is_question = orientation == Qt.Orientation.Horizontal
        if role not in (_ROLE.DisplayRole, _ROLE.ToolTipRole):
            return None
        if section >= len(self.questions if is_question else self.documents):
            return None
        lines = self._question_lines(section) if is_question else self._document_lines(section)
        return "\n".join(lines) if role == _ROLE.DisplayRole else tooltip("\n".join(lines))

    def _question_lines(self, section: int) -> list[str]:
        states = [cell.state for cell in self.cells.get(self.questions[section], {}).values()]
        counts = {"found": number(states.count("answer")), "unsure": number(states.count("doubtful"))}
        return [self.questions[section], tr("{found} found, {unsure} doubtful", **counts) if states else ""]

    def _document_lines(self, section: int) -> list[str]:
        document = self.documents[section]
        path = PurePosixPath(document.path)
        title = "" if document.title == path.stem else document.title
        lines = (path.name, str(path.parent).removeprefix(".") and f"{path.parent}/", title, document.date)
        return [shortened(line, 200) for line in lines if line]


def quoted(cell: Cell) -> str:
    return " ".join(cell.quote.text.split()) if cell.quote else ""


def caption(cell: Cell) -> str:
    states = {"doubtful": tr("Doubtful"), "blank": tr("No answer found"), "unread": tr("File not read in full")}
    states["foreign"] = tr("In another language")
    page = tr("p. {page}", page=cell.quote.page) if cell.quote and cell.quote.page else ""
    return " · ".join(filter(None, (states.get(cell.state), page)))


class Header(QHeaderView):
    """The first line wraps once, and the lines below it are quiet. Qt would cut all of them as one."""

    def __init__(self, orientation: Qt.Orientation) -> None:
        super().__init__(orientation)
        self.setSectionsClickable(True)

    def sectionSizeFromContents(self, section: int) -> QSize:
        return QSize(80, 3 * self.fontMetrics().lineSpacing() + 10)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        name, *rest = str(self.model().headerData(section, self.orientation()) or "").split("\n")
        ink, line, inner = colours(), self.fontMetrics().lineSpacing(), rect.adjusted(_PADDING, 5, -_PADDING, 0)
        painter.fillRect(rect, QColor(ink.panel))
        painter.setPen(QColor(ink.border))
        painter.drawPolyline([rect.topRight(), rect.bottomRight(), rect.bottomLeft()])
        is_question = self.orientation() == Qt.Orientation.Horizontal
        painter.setFont(scaled_font(1.0, QFont.Weight.DemiBold if is_question else QFont.Weight.Normal))
        metrics = painter.fontMetrics()
        cut = len(metrics.elidedText(name, Qt.TextElideMode.ElideRight, inner.width()).removesuffix("…"))
        cut = name.rfind(" ", 0, cut) + 1 or cut if is_question and cut < len(name) else cut
        # A file's name ends in what tells it from its neighbours.
        mode = Qt.TextElideMode.ElideRight if is_question else Qt.TextElideMode.ElideLeft
        lines = list(filter(None, (name[:cut], metrics.elidedText(name[cut:], mode, inner.width()))))
        painter.setPen(QColor(ink.text))
        for at, text in enumerate(lines):
            painter.drawText(inner.translated(0, at * line), Qt.AlignmentFlag.AlignLeft, text)
        painter.setFont(scaled_font(0.9, QFont.Weight.Normal))
        painter.setPen(QColor(ink.muted))
        for at, text in enumerate(rest, 2 if is_question else len(lines)):
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, inner.width())
            painter.drawText(inner.translated(0, at * line), Qt.AlignmentFlag.AlignLeft, shown)


class CellPainter(QStyledItemDelegate):
    """A line with the value, the state and the page, above the quote."""

    def __init__(self, cells: Cells) -> None:
        super().__init__(cells)
        self._cells = cells

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        ink, cell, rect = colours(), self._cells.cell(index), option.rect
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        state = cell.state if cell else None
        grounds = {"doubtful": mixed(ink.mark, ink.panel, 0.3), "unread": QColor(ink.danger_tint)}
        painter.save()
        painter.fillRect(rect, QColor(ink.tint) if is_selected else grounds.get(state or "", QColor(ink.panel)))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(ink.accent))
            painter.drawRect(rect.adjusted(0, 0, -1, -1))
        line = option.fontMetrics.lineSpacing()
        head = QRect(rect.left() + _PADDING, rect.top() + 5, rect.width() - 2 * _PADDING, line)
        label, small = caption(cell) if cell else "…", scaled_font(0.9, QFont.Weight.Normal)
        painter.setFont(small)
        painter.setPen(QColor(ink.danger if state == "unread" else ink.muted))
        painter.drawText(
            head, Qt.AlignmentFlag.AlignRight if cell and cell.value else Qt.AlignmentFlag.AlignLeft, label
        )
        if cell and cell.value:
            painter.setFont(bold := scaled_font(1.0, QFont.Weight.DemiBold))
            painter.setPen(QColor(ink.text))
            room = head.width() - QFontMetrics(small).horizontalAdvance(label) - 8
            value = QFontMetrics(bold).elidedText(shortened(cell.value, 200), Qt.TextElideMode.ElideRight, room)
            painter.drawText(head, Qt.AlignmentFlag.AlignLeft, value)
        painter.restore()
        if cell and cell.quote:
            body = QStyleOptionViewItem(option)
            body.rect = rect.adjusted(_PADDING - 3, 6 + line * bool(label or cell.value), 3 - _PADDING, -3)
            body.rect.setHeight(body.rect.height() // line * line)
            body.text, body.displayAlignment = quoted(cell), Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop
            body.features |= QStyleOptionViewItem.ViewItemFeature.HasDisplay
            body.state &= ~(QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus)
            QApplication.style().drawControl(QStyle.ControlElement.CE_ItemViewItem, body, painter)
