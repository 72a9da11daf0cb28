"""Dialogs open without a nested event loop, and answer through a callback."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QWidget,
)

from explorer.ui.locale import tr
from explorer.ui.shell.background import Job
from explorer.ui.shell.window import TITLE_BAR
from explorer.ui.widgets import Part, Text, boxed, button, column, having, label

_SCROLL_BAR = 16


class Dialog(QDialog):
    """A heading, some parts, and `verb` and Cancel, or with no verb just Close. It deletes itself when closed."""

    def __init__(self, parent: QWidget, title: str, verb: str = "", width: int = 460) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self._width, self._is_closed, self._scrolls = width, False, False
        self._job: Job | None = None
        self._buttons = QDialogButtonBox()
        self.confirm = self._buttons.addButton(verb or tr("Close"), QDialogButtonBox.ButtonRole.AcceptRole)
        if verb:
            self._buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
        self.confirm.setAutoDefault(False)
        self.confirm.setDefault(True)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)

    def add_button(self, text: str, on_click: Callable[[], object]) -> QPushButton:
        """Set apart from those that close the dialog."""
        made = button(text, on_click)
        self._buttons.addButton(made, QDialogButtonBox.ButtonRole.ResetRole)
        return made

    def wait_for(self, job: Job | None) -> None:
        """The job waited for so far is discarded, and so will this one be when the dialog closes."""
        if self._job:
            self._job.discard()
        self._job = job
        if job and self._is_closed:
            job.discard()

    def done(self, result: int) -> None:
        self._is_closed = True
        self.wait_for(None)
        super().done(result)

    def present(self, *parts: Part, accepted: Callable[[], object] | None = None, grow: Part = None) -> None:
        heading = Text(self.windowTitle(), "heading")
        self._body = boxed(column(*parts, *([] if grow else [None]), spacing=10, grow=grow))
        self._layout = column(heading, self._body, 4, self._buttons, spacing=10, margin=20, grow=self._body)
        self.setLayout(self._layout)
        if accepted:
            self.accepted.connect(accepted)
        self.fit()
        self.open()

    def fit(self) -> None:
        """Call it after showing or hiding a part. Taller than the screen, it scrolls above its buttons."""
        if self._scrolls:
            return
        for layout in filter(None, (self._body.layout(), self._layout)):
            layout.activate()
        room = self.screen().availableGeometry().adjusted(0, TITLE_BAR.height(), 0, 0)
        width = max(self._width, self._layout.minimumSize().width())
        if (height := self._layout.totalHeightForWidth(width)) > room.height():
            self._scroll_body()
        self.resize(width + self._scrolls * _SCROLL_BAR, min(height, room.height()))
        if self.isVisible() and (overhang := self.geometry().bottom() - room.bottom()) > 0:
            self.move(self.x(), self.y() - overhang)

    def _scroll_body(self) -> None:
        self._scrolls, focus = True, self.focusWidget()
        area = having(QScrollArea(widgetResizable=True), focusPolicy=Qt.FocusPolicy.NoFocus)
        self._layout.replaceWidget(self._body, area)
        area.setWidget(self._body)
        self._layout.activate()
        (focus or self).setFocus()


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout(horizontalSpacing=14, verticalSpacing=8)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for caption, field in rows:
        name = label(caption, "muted")
        if not isinstance(field, Text):
            name.setMinimumHeight(min(field.sizeHint().height(), 2 * name.sizeHint().height()))
        layout.addRow(name, field)
        if isinstance(field, QWidget):
            field.setAccessibleName(caption)
    return layout


def ask_text(parent: QWidget, title: str, verb: str, text: str, then: Callable[[str], object]) -> None:
    dialog, field = Dialog(parent, title, verb), having(QLineEdit(text), accessibleName=title)
    field.selectAll()
    field.textChanged.connect(lambda typed: dialog.confirm.setEnabled(bool(typed.strip())))
    dialog.confirm.setEnabled(bool(text.strip()))
    dialog.present(field, accepted=lambda: then(field.text().strip()))
    field.setFocus()


def confirm(parent: QWidget, title: str, verb: str, explanation: str, then: Callable[[], object]) -> None:
    Dialog(parent, title, verb).present(Text(explanation), accepted=then)


def inform(parent: QWidget, title: str, *parts: Part) -> None:
    Dialog(parent, title, width=520).present(*parts)


def choose_path(
    parent: QWidget,
    kind: Literal["folder", "file", "files", "save"],
    title: str,
    then: Callable[[list[Path]], object],
    *,
    start: Path | None = None,
    pattern: str = "",
    suffix: str = "",
) -> None:
    dialog = QFileDialog(parent, title, str(start or ""), pattern)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    modes = QFileDialog.FileMode
    dialog.setFileMode(
        {"folder": modes.Directory, "file": modes.ExistingFile, "files": modes.ExistingFiles}.get(kind, modes.AnyFile)
    )
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, kind == "folder")
    if kind == "save":
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
    dialog.accepted.connect(lambda: then([Path(file) for file in dialog.selectedFiles()]))
    dialog.open()
