"""The line above a document: what it is, the page, and what can be done with it."""

from collections.abc import Mapping

from PySide6.QtCore import QRegularExpression, Qt, Signal
from PySide6.QtGui import QAction, QRegularExpressionValidator, QResizeEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from explorer.model.evidence import Document
from explorer.ui.locale import number, tr
from explorer.ui.shell.cards import about_document, document_title, web_origin
from explorer.ui.widgets import (
    Text,
    action_button,
    below,
    boxed,
    column,
    fill_menu,
    having,
    icon_button,
    label,
    popup_menu,
    row,
    tooltip,
)

_ROOMY = 640
_MENU = ("find", "ask", "graph", "card", "", "form", "zoom_in", "zoom_out", "fit", "", "folder", "browser")


class Header(QFrame):
    page_asked = Signal(int)

    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("header")
        self._actions, self.url = actions, ""
        self.title, self.about = Text(kind="strong", lines=1), Text(kind="small", lines=1)
        self.page = having(QLineEdit(alignment=Qt.AlignmentFlag.AlignCenter), accessibleName=tr("Go to page"))
        self.page.setToolTip(tr("Go to page"))
        self.page.setAcceptDrops(False)
        self.page.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,6}"), self))
        self.page.returnPressed.connect(lambda: self.page_asked.emit(int(self.page.text() or 1)))
        self._pages = label(kind="small")
        self._pager = boxed(row(self.page, self._pages, 4, spacing=5))
        self._form = action_button(actions["form"], with_text=True)
        zoom = (action_button(actions[name]) for name in ("zoom_out", "zoom_in", "fit"))
        self._extras = boxed(row(*zoom, self._form, spacing=0))
        self._more = icon_button("more", tr("More actions"), self._show_menu)
        names = column(self.title, self.about, spacing=0)
        tools = self._pager, self._extras, action_button(actions["find"]), self._more
        self.setLayout(
            row(action_button(actions["outline"]), 4, names, 6, *tools, spacing=1, margin=(6, 3, 6, 3), grow=names)
        )

    def describe(self, document: Document) -> None:
        self.title.setText(document_title(document))
        self.about.setText(about_document(document))
        self.about.setVisible(bool(self.about.text()))
        self.setToolTip(tooltip(web_origin(document) or document.path))
        self.url = document.url or ""
        self._actions["folder"].setVisible(not self.url)
        self._actions["browser"].setVisible(bool(self.url))

    def show_page(self, page: int, pages: int) -> None:
        self._pager.setVisible(pages > 0)
        self._form.setVisible(self._actions["form"].isEnabled())
        self._pages.setText(f"/ {number(pages)}")
        self.page.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * max(2, len(str(pages)))) + 26)
        if not self.page.hasFocus():
            self.page.setText(str(page))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._extras.setVisible(self.width() >= _ROOMY)

    def _show_menu(self) -> None:
        fill_menu(popup_menu(self), self._actions, _MENU).popup(below(self._more))
