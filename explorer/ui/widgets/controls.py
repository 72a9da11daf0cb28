"""Buttons, menus, fields and lists."""

from collections.abc import Callable, Mapping
from typing import Literal

from PySide6.QtCore import QAbstractItemModel, QEvent, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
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


def plain_table(model: QAbstractItemModel) -> QTableView:
    table = having(QTableView(showGrid=False, wordWrap=False), tabKeyNavigation=False)
    table.setModel(model)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 10)
    return table


class QuestionField(QPlainTextEdit):
    """Enter submits, and Shift+Enter starts a line."""

    submitted = Signal()

    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder, tabChangesFocus=True)
        self.setAccessibleName(tr("Question"))
        self.setAcceptDrops(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.submitted.emit()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Polish:
            self.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 22)
        return super().event(event)
