"""The frame: menus, a top bar, the centre for the graph and three areas of panels. Features fill it."""

from pathlib import Path
from typing import Literal

from PySide6.QtCore import QByteArray, QMimeData, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QGridLayout, QMainWindow, QSplitter, QStackedWidget, QTabWidget, QToolButton, QWidget

from explorer.ui.locale import tr
from explorer.ui.shell.notices import Activity, Banner
from explorer.ui.widgets import Text, boxed, column, having, icon_button, menu_text, row
from explorer.ui.widgets.icons import icon
from explorer.ui.widgets.theme import scaled_font

Area = Literal["left", "right", "bottom"]
Menu = Literal["file", "edit", "view", "graph", "tools", "help"]

PRODUCT = "GraphRAG Explorer"


class Window(QMainWindow):
    dropped = Signal(object)
    closed = Signal()
    panel_shown = Signal(str)

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self._settings = settings
        self.panels: dict[str, QWidget] = {}
        self._rail_buttons: dict[str, QToolButton] = {}
        self._panel_actions: dict[Area, list[QAction]] = {"left": [], "right": [], "bottom": []}
        self.setWindowTitle(PRODUCT)
        self.setAcceptDrops(True)
        titles = tr("&File"), tr("&Edit"), tr("&View"), tr("&Graph"), tr("&Tools"), tr("&Help")
        names = "file", "edit", "view", "graph", "tools", "help"
        self.menus = {name: self.menuBar().addMenu(title) for name, title in zip(names, titles, strict=True)}
        self.menus["tools"].menuAction().setVisible(False)

        self.banner, self.activity = Banner(), Activity()
        self.centre = having(QStackedWidget(), objectName="centre")
        self.bar_start, self.bar_middle, self.bar_end = row(spacing=2), row(spacing=2), row(spacing=6)
        bar = row(row(self.bar_start, None), self.bar_middle, row(None, self.bar_end), spacing=12)
        for side_of_bar in (0, 2):
            bar.setStretch(side_of_bar, 1)
        bar.setContentsMargins(10, 4, 10, 8)
        self._rail = column(None, spacing=3, margin=5)
        self._rail.addStrut(60)
        self._left, self._right, self._bottom = having(QStackedWidget(), objectName="side"), QTabWidget(), QTabWidget()
        self._areas: dict[str, QWidget] = {
            "left": self._left,
            "right": boxed(column(self._right), name="side"),
            "bottom": boxed(column(self._bottom), name="side"),
        }
        for name in ("left", "right"):
            self._areas[name].setMinimumWidth(270)
        for tabs in (self._right, self._bottom):
            tabs.currentChanged.connect(lambda index, tabs=tabs: self._announce(tabs.widget(index)))
        self._bottom.setCornerWidget(icon_button("close", tr("Close"), self._areas["bottom"].hide))
        self._areas["bottom"].hide()
        middle = QWidget()
        layers = QGridLayout(middle)
        layers.setContentsMargins(0, 0, 0, 0)
        layers.addWidget(self.centre, 0, 0)
        # It floats, so that a notice does not move the graph.
        floating = column(None, self.banner, spacing=0, margin=(36, 0, 36, 92))
        layers.addLayout(floating, 0, 0)
        self._down = _splitter(Qt.Orientation.Vertical, middle, [middle, self._areas["bottom"]], [560, 270])
        left, right = (320, 330) if self.screen().availableSize().width() > 1400 else (305, 285)
        sides = [self._left, self._down, self._areas["right"]]
        self._across = _splitter(Qt.Orientation.Horizontal, self._down, sides, [left, 720, right])
        body = row(boxed(self._rail, name="rail"), self._across, spacing=0)
        whole = column(boxed(bar, name="topbar"), body, spacing=0, grow=body)
        self.setCentralWidget(boxed(whole))
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addWidget(self.activity, 1)
        self.statusBar().setMinimumHeight(self.activity.cancel.sizeHint().height() + 6)

        words = Text(tr("Drop to build a graph from these documents"), "heading", centred=True)
        self._drop_hint = boxed(column(None, words, None), "dropping")
        self._drop_hint.setParent(self)
        self._drop_hint.hide()
        self.resize(QSize(1440, 900).boundedTo(self.screen().availableSize()))
        self._restore_layout()

    def add_to_menu(self, menu: Menu, action: QAction, separated: bool) -> None:
        if separated:
            self.menus[menu].addSeparator()
        self.menus[menu].addAction(action)
        self.menus[menu].menuAction().setVisible(True)

    def add_panel(self, key: str, title: str, widget: QWidget, area: Area, icon_name: str) -> None:
        self.panels[key] = widget
        action = QAction(menu_text(title), self)
        action.triggered.connect(lambda: self.show_panel(key, focus=True))
        self._panel_actions[area].append(action)
        if area != "left":
            (self._right if area == "right" else self._bottom).addTab(widget, menu_text(title))
            return
        self._left.addWidget(widget)
        if self._left.count() < 10:
            action.setShortcut(QKeySequence(f"Ctrl+{self._left.count()}"))
        tab = icon_button(icon_name, title, lambda: self.toggle_panel(key))
        tab.setText(menu_text(title))
        tab.setToolTip(action.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
        tab.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        tab.setIcon(icon(icon_name))
        tab.setIconSize(QSize(22, 22))
        tab.setFont(scaled_font(0.82))
        tab.setMinimumWidth(60)
        tab.setSizePolicy(self._left.sizePolicy().horizontalPolicy(), tab.sizePolicy().verticalPolicy())
        tab.setCheckable(True)
        self._rail.insertWidget(len(self._rail_buttons), tab)
        self._rail_buttons[key] = tab

    def show_panel(self, key: str, *, focus: bool = False) -> None:
        widget, area = self.panels[key], self._area_of(key)
        {"left": self._left, "right": self._right, "bottom": self._bottom}[area].setCurrentWidget(widget)  # type: ignore[attr-defined]
        self._areas[area].show()
        self._mark_rail()
        if focus:
            widget.setFocus()
        self.panel_shown.emit(key)

    def toggle_panel(self, key: str) -> None:
        if self.panels[key].isVisible():
            self.toggle_area(self._area_of(key))
        else:
            self.show_panel(key, focus=True)

    def widen_right(self, width: int) -> None:
        """As far as the graph can spare the room."""
        left, middle, right = self._across.sizes()
        if (taken := min(width - right, middle - 520)) > 0:
            self._across.setSizes([left, middle - taken, right + taken])

    def toggle_area(self, area: str) -> None:
        self._areas[area].setHidden(not self._areas[area].isHidden())
        self._mark_rail()

    def finish(self) -> None:
        """Once the features are in: close the menus, and go to the panel of last time."""
        panels = self.menus["view"].addMenu(tr("Go to a panel"))
        for actions in self._panel_actions.values():
            panels.addActions(actions)
            panels.addSeparator()
        leave = QAction(tr("Quit"), self, shortcut=QKeySequence("Ctrl+Q"), menuRole=QAction.MenuRole.QuitRole)
        leave.triggered.connect(self.close)
        self.add_to_menu("file", leave, separated=True)
        if (panel := self._settings.value("layout/panel")) in self._rail_buttons:
            self._left.setCurrentWidget(self.panels[panel])
        self._mark_rail()

    def closeEvent(self, event: QCloseEvent) -> None:
        layout = {
            "geometry": self.saveGeometry(),
            "across": self._across.saveState(),
            "down": self._down.saveState(),
            "panel": next((key for key, panel in self.panels.items() if panel is self._left.currentWidget()), ""),
        } | {f"{name}_hidden": area.isHidden() for name, area in self._areas.items()}
        for name, value in layout.items():
            self._settings.setValue(f"layout/{name}", value)
        self.hide()
        self.closed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if local_paths(event.mimeData()):
            accept_as_copy(event)
            self._drop_hint.setGeometry(self.rect().adjusted(4, self.menuBar().height(), -4, -4))
            self._drop_hint.raise_()
            self._drop_hint.show()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._drop_hint.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        self._drop_hint.hide()
        if paths := local_paths(event.mimeData()):
            accept_as_copy(event)
            self.dropped.emit(paths)

    def _restore_layout(self) -> None:
        for name, restore in (
            ("geometry", self.restoreGeometry),
            ("across", self._across.restoreState),
            ("down", self._down.restoreState),
        ):
            if isinstance(saved := self._settings.value(f"layout/{name}"), QByteArray):
                restore(saved)
        for name, area in self._areas.items():
            area.setHidden(bool(self._settings.value(f"layout/{name}_hidden", name == "bottom", bool)))

    def _area_of(self, key: str) -> str:
        return next(name for name, area in self._areas.items() if area.isAncestorOf(self.panels[key]))

    def _announce(self, widget: QWidget | None) -> None:
        for key, panel in self.panels.items():
            if panel is widget:
                self.panel_shown.emit(key)

    def _mark_rail(self) -> None:
        for key, tab in self._rail_buttons.items():
            tab.setChecked(not self._left.isHidden() and self.panels[key] is self._left.currentWidget())


def local_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def accept_as_copy(event: QDropEvent) -> None:
    """Never as a move, after which a file manager would delete the folder."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()


def _splitter(orientation: Qt.Orientation, main: QWidget, widgets: list[QWidget], sizes: list[int]) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for index, widget in enumerate(widgets):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, int(widget is main))
    splitter.setSizes(sizes)
    return splitter
