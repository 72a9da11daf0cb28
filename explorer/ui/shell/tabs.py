"""A page of the desk to which several features add tabs."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabWidget, QWidget

from explorer.ui.shell.desk import Command, Page
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import menu_text


class TabbedPage(QTabWidget):
    """`shell.show_panel(key)` opens a tab, and Ctrl+F reaches its `search` field if it has one."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.currentChanged.connect(lambda _: self.setFocusProxy(self.currentWidget()))

    def add(self, key: str, title: str, tab: QWidget) -> None:
        self._shell.window.panels[key] = tab
        self.addTab(tab, menu_text(title))

    def page(self, title: str, icon: str) -> Page:
        commands: dict[Command, Callable[[], object]] = {"find": self._find}
        return Page(title, icon, self, commands, self.currentIndex, self.setCurrentIndex, stays=True)

    def _find(self) -> None:
        if search := getattr(self.currentWidget(), "search", None):
            search.setFocus()
            search.selectAll()
