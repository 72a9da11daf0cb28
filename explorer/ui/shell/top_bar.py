"""The bar above the desk: Back and Forward, a button for each page, and room for what features add."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QFrame, QToolButton

from explorer.ui.locale import tr
from explorer.ui.shell.desk import Desk, Page
from explorer.ui.widgets import action_button, boxed, menu_text, row
from explorer.ui.widgets.icons import icon


class TopBar(QFrame):
    """Features add to `start` and `middle`, and with `add_button` to its end."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.setObjectName("topbar")
        self._desk = desk
        self.tabs: dict[str, QToolButton] = {}
        self._buttons: list[QToolButton] = []
        keys = QKeySequence.StandardKey
        self.back = QAction(icon("back"), tr("Back"), self, shortcut=QKeySequence(keys.Back))
        self.forward = QAction(icon("forward"), tr("Forward"), self, shortcut=QKeySequence(keys.Forward))
        self.split = QAction(icon("split"), tr("Side by side"), self, shortcut=QKeySequence("Ctrl+\\"), checkable=True)
        self.split.setToolTip(tr("Side by side: this page and the one before it. Or Shift+click a page."))
        self.back.triggered.connect(desk.history.back)
        self.forward.triggered.connect(desk.history.forward)
        self.split.triggered.connect(self._toggle_split)
        for action in (self.back, self.forward, self.split):
            action.setIconVisibleInMenu(False)
        self.start, self.middle, self._end = row(spacing=2), row(spacing=2), row(spacing=4)
        self._tab_row = row(spacing=1, margin=2)
        steps = row(action_button(self.back), action_button(self.forward), spacing=0)
        pages = row(boxed(self._tab_row, name="pages"), action_button(self.split), spacing=3)
        layout = row(self.start, steps, pages, None, self.middle, self._end, spacing=10, margin=(8, 1, 8, 6))
        layout.setStretchFactor(self.middle, 20)
        self.setLayout(layout)
        desk.changed.connect(self._follow)
        desk.history.changed.connect(self._follow)
        self._follow()

    def add_page(self, key: str, page: Page, shortcut: str) -> QAction:
        action = QAction(menu_text(page.title), self, shortcut=QKeySequence(shortcut))
        action.triggered.connect(lambda: self._choose(key))
        tab = self.tabs[key] = QToolButton()
        tab.setText(action.text())
        tab.setAccessibleName(page.title)
        tab.setIcon(icon(page.icon))
        tab.setIconSize(QSize(18, 18))
        tab.setToolTip(f"{page.title}  {action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)}".strip())
        tab.setCheckable(True)
        tab.clicked.connect(lambda: self._choose(key, beside=bool(QApplication.keyboardModifiers())))
        self._tab_row.addWidget(tab)
        self._follow()
        return action

    def add_button(self, action: QAction) -> None:
        self._buttons.append(action_button(action))
        self._end.addWidget(self._buttons[-1])

    def fit(self, width: int) -> None:
        """Where words do not fit, the buttons at the end lose theirs, and then the pages' buttons."""
        styles, layout = Qt.ToolButtonStyle, self.layout()
        assert layout
        for made in (*self._buttons, *self.tabs.values()):
            made.setToolButtonStyle(styles.ToolButtonTextBesideIcon)
        for group in (self._buttons, list(self.tabs.values())):
            for each in (self._end, self._tab_row, layout):
                each.invalidate()
                each.activate()
            if layout.minimumSize().width() > width:
                for made in group:
                    made.setToolButtonStyle(styles.ToolButtonIconOnly)

    def _choose(self, key: str, *, beside: bool = False) -> None:
        self._desk.arrange([key, self._desk.current] if beside else [key])
        self._desk.pages[key].widget.setFocus()
        self._follow()

    def _toggle_split(self) -> None:
        self._desk.toggle_split()
        self._follow()

    def _follow(self) -> None:
        desk = self._desk
        self.back.setEnabled(bool(desk.history.behind))
        self.forward.setEnabled(bool(desk.history.ahead))
        self.split.setChecked(len(desk.shown) > 1)
        for key, tab in self.tabs.items():
            tab.setChecked(key in desk.shown)
            tab.setVisible(desk.pages[key].daily or key in desk.shown)
        self.fit(self.window().width())
