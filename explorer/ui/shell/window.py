"""The frame: menus, a top bar, a side panel, the desk, the details and a status bar. Features fill it."""

from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QByteArray, QMimeData, QSettings, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDropEvent,
    QKeySequence,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QMainWindow, QMenu, QSplitter, QStackedWidget, QTabWidget, QToolButton, QWidget

from explorer.model.web import is_web_address
from explorer.ui.locale import tr
from explorer.ui.shell.desk import NARROWEST_PAGE, Desk, Page
from explorer.ui.shell.notices import Activity, Banner
from explorer.ui.shell.top_bar import TopBar
from explorer.ui.widgets import Text, boxed, column, having, icon_button, menu_text, row
from explorer.ui.widgets.theme import scaled_font

Menu = Literal["file", "edit", "view", "graph", "tools", "help"]

PRODUCT = "GraphRAG Explorer"
_SMALLEST, _USUAL = QSize(800, 480), QSize(1440, 900)
TITLE_BAR = QSize(8, 40)
_RAIL, _NARROWEST_SIDE, _SIDE = 71, 285, 320
_ROOMY_PAGE = 520


class Window(QMainWindow):
    """`panels` has everything that can be shown by its key: side panels, pages and their tabs, and the details."""

    dropped = Signal(object)
    closed = Signal()

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self._settings = settings
        self.panels: dict[str, QWidget] = {}
        self._rail_buttons: dict[str, QToolButton] = {}
        self._side_actions: dict[str, QAction] = {}
        self._side_menu = QMenu(tr("Go to a panel"), self)
        self._side_gave_way = self._is_split = False
        self.setWindowTitle(PRODUCT)
        self.setAcceptDrops(True)
        titles = tr("&File"), tr("&Edit"), tr("&View"), tr("&Graph"), tr("&Tools"), tr("&Help")
        names = "file", "edit", "view", "graph", "tools", "help"
        self.menus = {name: self.menuBar().addMenu(title) for name, title in zip(names, titles, strict=True)}

        self.desk = Desk()
        self.bar = TopBar(self.desk)
        self.menus["view"].addActions([self.bar.back, self.bar.forward, self.bar.split])
        self._pages_end = self.menus["view"].insertSeparator(self.bar.back)
        self._rail = boxed(column(None, spacing=3, margin=5), name="rail")
        self._rail.setMinimumWidth(_RAIL)
        self._side, self.details = (having(QStackedWidget(), objectName="side") for _ in range(2))
        self.details.hide()
        self._across = QSplitter(handleWidth=1, childrenCollapsible=False)
        for index, area in enumerate((self._side, self.desk, self.details)):
            self._across.addWidget(area)
            self._across.setStretchFactor(index, int(area is self.desk))
        for area in (self._side, self.details):
            area.setMinimumWidth(_NARROWEST_SIDE)
        self._across.setSizes([_SIDE, 720, _SIDE])
        self.desk.changed.connect(self._pages_changed)

        # Messages stand in the status bar, where they cover nothing and one line of them moves nothing.
        self.banner, self.activity = Banner(), Activity()
        self.status = row(self.activity, self.banner, None, margin=(0, 2, 0, 1))
        self.status.setStretchFactor(self.banner, 1_000)
        self.status.addStrut(self.banner.line_height)
        body = row(self._rail, self._across, spacing=0, grow=self._across)
        self.setCentralWidget(boxed(column(self.bar, body, boxed(self.status, name="status"), spacing=0, grow=body)))

        words = Text(tr("Drop to build a graph from these documents"), "heading", centred=True)
        self._drop_hint = boxed(column(None, words, None), "dropping")
        self._drop_hint.setParent(self)
        self._drop_hint.hide()
        self._restore_layout()

    def add_to_menu(self, menu: Menu, action: QAction, separated: bool) -> None:
        if separated:
            self.menus[menu].addSeparator()
        self.menus[menu].addAction(action)

    def add_page(self, key: str, page: Page, shortcut: str = "") -> None:
        self.panels[key] = page.widget
        self.desk.add(key, page)
        action = self.bar.add_page(key, page, shortcut)
        if page.daily:
            self.menus["view"].insertAction(self._pages_end, action)
        else:
            self.add_to_menu("tools", action, separated=False)

    def add_details(self, key: str, widget: QWidget) -> None:
        self.panels[key] = widget
        self.details.addWidget(widget)

    def add_side_panel(self, key: str, title: str, widget: QWidget, icon_name: str) -> None:
        self.panels[key] = widget
        self._side.addWidget(widget)
        action = QAction(menu_text(title), self, shortcut=QKeySequence(f"Ctrl+{self._side.count()}"))
        action.triggered.connect(lambda: self.show_panel(key, focus=True))
        self._side_actions[key] = action
        self._side_menu.addAction(action)
        tab = icon_button(icon_name, title, partial(self._toggle_side, key))
        tab.setText(menu_text(title))
        tab.setToolTip(action.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
        tab.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        tab.setIconSize(QSize(22, 22))
        tab.setFont(scaled_font(0.82))
        tab.setSizePolicy(self._side.sizePolicy().horizontalPolicy(), tab.sizePolicy().verticalPolicy())
        tab.setCheckable(True)
        self._rail.layout().insertWidget(len(self._rail_buttons), tab)  # type: ignore[union-attr]
        self._rail_buttons[key] = tab

    def offer_side_panel(self, key: str, offered: bool) -> None:
        """For one that only some workspaces have."""
        self._side_actions[key].setVisible(offered)
        self._rail_buttons[key].setVisible(offered)
        if not offered and self._side.currentWidget() is self.panels[key]:
            self._side.setCurrentIndex(0)
            self._show_side(not self._side.isHidden())

    def show_panel(self, key: str, *, focus: bool = False) -> None:
        widget = self.panels[key]
        if key in self.desk.pages:
            self.desk.open(key)
        elif page := next((name for name, page in self.desk.pages.items() if page.widget.isAncestorOf(widget)), None):
            self.desk.open(page)
            if isinstance(tabs := self.panels[page], QTabWidget):
                tabs.setCurrentWidget(widget)
        elif key in self._rail_buttons:
            self._side.setCurrentWidget(widget)
            self._show_side(True)
            if self._is_cramped(NARROWEST_PAGE):
                self.details.hide()
            self._unsplit_if_cramped()
        else:
            self.details.setCurrentWidget(widget)
            self.details.show()
            self._make_room(NARROWEST_PAGE)
        if focus:
            widget.setFocus()

    def hide_details(self) -> None:
        self.details.hide()
        self._make_room(NARROWEST_PAGE)

    def finish(self) -> None:
        """Once the features are in: close the menus, and go to the panel of last time."""
        self.menus["view"].addMenu(self._side_menu)
        leave = QAction(tr("Quit"), self, shortcut=QKeySequence("Ctrl+Q"), menuRole=QAction.MenuRole.QuitRole)
        leave.triggered.connect(self.close)
        self.add_to_menu("file", leave, separated=True)
        if (panel := self._settings.value("layout/panel")) in self._rail_buttons:
            self._side.setCurrentWidget(self.panels[panel])
        self._show_side(not self._side.isHidden())
        (self.desk.widget(0) if self._side.isHidden() else self._side.currentWidget()).setFocus()  # type: ignore[union-attr]

    def closeEvent(self, event: QCloseEvent) -> None:
        layout = {
            "geometry": self.saveGeometry(),
            "across": self._across.saveState(),
            "panel": next((key for key, panel in self.panels.items() if panel is self._side.currentWidget()), ""),
            "left_hidden": self._side.isHidden() and not self._side_gave_way,
        }
        for name, value in layout.items():
            self._settings.setValue(f"layout/{name}", value)
        self.closed.emit()
        self.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.bar.fit(self.width())
        self._make_room(NARROWEST_PAGE)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.BackButton:
            self.desk.history.back()
        elif event.button() == Qt.MouseButton.ForwardButton:
            self.desk.history.forward()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_sources(event.mimeData()):
            accept_as_copy(event)
            self._drop_hint.setGeometry(self.rect().adjusted(4, self.menuBar().height(), -4, -4))
            self._drop_hint.raise_()
            self._drop_hint.show()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._drop_hint.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        self._drop_hint.hide()
        if paths := dropped_sources(event.mimeData()):
            accept_as_copy(event)
            self.dropped.emit(paths)

    def _restore_layout(self) -> None:
        room = self.screen().availableSize() - TITLE_BAR
        self.setMinimumSize(_SMALLEST.boundedTo(room))
        self.resize(_USUAL.boundedTo(room))
        if self.size() != _USUAL and not self._settings.contains("layout/geometry"):
            self.setWindowState(Qt.WindowState.WindowMaximized)
        for name, restore in (("geometry", self.restoreGeometry), ("across", self._across.restoreState)):
            if isinstance(saved := self._settings.value(f"layout/{name}"), QByteArray):
                restore(saved)
        self._side.setHidden(bool(self._settings.value("layout/left_hidden", False, bool)))

    def _toggle_side(self, key: str) -> None:
        if self.panels[key].isVisible():
            self._show_side(False)
        else:
            self.show_panel(key, focus=True)

    def _show_side(self, shown: bool, *, gives_way: bool = False) -> None:
        if not shown and self._side.isAncestorOf(self.focusWidget() or self):
            self.desk.pages[self.desk.current].widget.setFocus()
        self._side.setVisible(shown)
        self._side_gave_way = gives_way
        for key, tab in self._rail_buttons.items():
            tab.setChecked(shown and self.panels[key] is self._side.currentWidget())

    def _pages_changed(self) -> None:
        was_split, self._is_split = self._is_split, len(self.desk.shown) > 1
        self._make_room(_ROOMY_PAGE if self._is_split and not was_split else NARROWEST_PAGE)

    def _make_room(self, page_width: int) -> None:
        """The side panel gives way to the pages, and comes back once they leave it room."""
        if self._side_gave_way and not self._is_cramped(_ROOMY_PAGE, with_side=True):
            self._show_side(True)
        elif not self._side.isHidden() and self._is_cramped(page_width):
            self._show_side(False, gives_way=True)
        self._unsplit_if_cramped()

    def _unsplit_if_cramped(self) -> None:
        if len(self.desk.shown) > 1 and self._is_cramped(NARROWEST_PAGE):
            self.desk.toggle_split()

    def _is_cramped(self, page_width: int, *, with_side: bool = False) -> bool:
        sides = [with_side or not self._side.isHidden(), not self.details.isHidden()].count(True)
        return _RAIL + sides * _NARROWEST_SIDE + len(self.desk.shown) * page_width > self.width()


def dropped_sources(data: QMimeData) -> list[Path | str]:
    """Files and folders, and web addresses as text. Some browsers give a link only as text."""
    given: list[Path | str] = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
    if given:
        return given
    written = [bytes(url.toEncoded().data()).decode() for url in data.urls()] or data.text().split()
    return list(dict.fromkeys(written)) if all(map(is_web_address, written)) else []


def accept_as_copy(event: QDropEvent) -> None:
    """Never as a move, after which a file manager would delete the folder."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()
