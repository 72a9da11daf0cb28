"""Buttons, menus, fields and lists."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Literal

from PySide6.QtCore import QAbstractItemModel, QEvent, QModelIndex, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QTableView,
    QToolButton,
    QWidget,
)

from explorer.ui.locale import tr
from explorer.ui.widgets.icons import icon
from explorer.ui.widgets.layout import having, row
from explorer.ui.widgets.text import menu_text, tooltip


def button(text: str, on_click: Callable[[], object], kind: Literal["", "primary", "link"] = "") -> QPushButton:
    made = QPushButton(menu_text(text))
    made.setProperty("kind", kind)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: on_click())
    if kind == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    return made


def icon_button(name: str, hint: str, on_click: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(name))
    made.setIconSize(QSize(18, 18))
    made.setToolTip(tooltip(hint))
    made.setAccessibleName(hint)
    made.clicked.connect(lambda: on_click())
    return made


def action_button(action: QAction, *, with_text: bool = False) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setIconSize(QSize(18, 18))
    if with_text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def link_row(text: str, on_click: Callable[[], object]) -> QBoxLayout:
    """A link on a line of its own."""
    return row(button(text, on_click, "link"), None)


def popup_menu(parent: QWidget) -> QMenu:
    """For one showing."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def fill_menu(menu: QMenu, actions: Mapping[str, QAction], names: Sequence[str]) -> QMenu:
    """With those of the named actions that apply just now. An empty name is a separator."""
    for name in names:
        if not name:
            menu.addSeparator()
        elif actions[name].isEnabled():
            menu.addAction(actions[name])
    return menu


def below(widget: QWidget) -> QPoint:
    """Where its menu opens."""
    return widget.mapToGlobal(widget.rect().bottomLeft())


def drop_down(titles: Mapping[str, str], current: object = None, name: str = "") -> QComboBox:
    """`titles` has the words for each value. An unknown `current` is the first."""
    box = having(QComboBox(), accessibleName=name)
    for value, title in titles.items():
        box.addItem(title, value)
    box.setCurrentIndex(max(0, box.findData(current)))
    return box


def explained_drop_down(choices: Mapping[str, tuple[str, str]], current: object, name: str) -> QComboBox:
    """`choices` has each value's title, and the explanation that its tooltip gives."""
    box = drop_down({value: title for value, (title, _) in choices.items()}, current, name)
    for index, (_, explanation) in enumerate(choices.values()):
        box.setItemData(index, tooltip(explanation), Qt.ItemDataRole.ToolTipRole)
    box.setMinimumWidth(80)

    def explain() -> None:
        box.setToolTip(box.currentData(Qt.ItemDataRole.ToolTipRole))

    box.currentIndexChanged.connect(explain)
    explain()
    return box


def narrow_drop_down(name: str, *, editable: bool = False) -> QComboBox:
    """Empty at first. A long item does not widen it, and what is typed is not added to its list."""
    box = QComboBox(editable=editable, insertPolicy=QComboBox.InsertPolicy.NoInsert, minimumContentsLength=8)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return having(box, accessibleName=name)


def search_field(placeholder: str) -> QLineEdit:
    field = having(QLineEdit(placeholderText=placeholder, clearButtonEnabled=True), accessibleName=placeholder)
    field.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
    field.setAcceptDrops(False)
    field.setMinimumWidth(130)
    return field


def copy_cells(rows: Iterable[Iterable[str]]) -> None:
    """To the clipboard, so that a spreadsheet takes each as one cell of text."""
    from explorer.export.tables import safe_cell

    lines = ("\t".join(str(safe_cell(" ".join(cell.split()))) for cell in cells) for cells in rows)
    QApplication.clipboard().setText("\n".join(lines))


def plain_table(model: QAbstractItemModel, copy: Callable[[], object] | None = None) -> QTableView:
    """Ctrl+C copies every selected cell, or calls `copy`."""

    def copy_selected() -> None:
        cells = sorted(table.selectedIndexes(), key=lambda index: (index.row(), index.column()))
        copy_cells([str(index.data()) for index in line] for _, line in groupby(cells, QModelIndex.row))

    table = having(QTableView(showGrid=False, wordWrap=False), tabKeyNavigation=False)
    table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    QShortcut(QKeySequence.StandardKey.Copy, table, copy or copy_selected, context=Qt.ShortcutContext.WidgetShortcut)
    table.setModel(model)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 10)
    return table


class QuestionField(QPlainTextEdit):
    """Enter submits, and Shift+Enter starts a line."""

    submitted = Signal()
    left_downwards = Signal()
    """Down was pressed on the last line."""

    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder, tabChangesFocus=True)
        self.setAccessibleName(tr("Question"))
        self.setAcceptDrops(False)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.submitted.emit()
        elif event.key() == Qt.Key.Key_Down and not self.textCursor().movePosition(QTextCursor.MoveOperation.Down):
            self.left_downwards.emit()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Polish:
            self._fit()
        return super().event(event)

    def _fit(self) -> None:
        """It grows with its text."""
        lines = max(2, min(self.document().lineCount(), 6))
        self.setFixedHeight(lines * (self.fontMetrics().lineSpacing() + 1) + 22)
