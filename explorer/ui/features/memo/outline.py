"""The findings in the report's order. It only asks for changes, and is filled again once they are saved."""

from collections.abc import Sequence
from itertools import takewhile

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QDropEvent, QFont, QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from explorer.model.findings import Finding
from explorer.text import shortened
from explorer.ui.locale import tr
from explorer.ui.widgets.icons import icon
from explorer.ui.widgets.theme import scaled_font

_ICONS = {
    "text": "edit",
    "quote": "quote",
    "fact": "fact",
    "path": "path",
    "answer": "ask",
    "view": "graph",
    "dossier": "file",
    "timeline": "recent",
    "conflict": "swap",
    "grid": "table",
}
_LONGEST = 110
_STEPS = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}
_REMOVING = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


class Outline(QListWidget):
    """A heading moves with all that stands under it."""

    moved = Signal(object, int)
    """The findings' numbers, and that of the one to go before."""
    removal_asked = Signal()
    title_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.findings: list[Finding] = []
        self.setAccessibleName(tr("Findings"))
        self.setWordWrap(True)
        self.setIconSize(QSize(16, 16))
        self.setSpacing(1)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setDragDropMode(self.DragDropMode.InternalMove)

    @property
    def current(self) -> Finding | None:
        return self.findings[self.currentRow()] if self.currentRow() >= 0 else None

    @property
    def chosen(self) -> list[int]:
        return [self.findings[row].number for row in self._rows()]

    def fill(self, findings: Sequence[Finding]) -> None:
        """The newest of those that it did not have becomes the current one."""
        numbers = [finding.number for finding in findings]
        new = set(numbers).difference(finding.number for finding in self.findings) if self.findings else set()
        kept = [max(new)] if new else [number for number in self.chosen if number in numbers]
        row = numbers.index(kept[0]) if kept else min(max(self.currentRow(), 0), len(numbers) - 1)
        place = self.verticalScrollBar().value()
        self.blockSignals(True)
        self.clear()
        self.findings = list(findings)
        for finding in findings:
            self.addItem(_item(finding))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(place)
        self.setCurrentRow(row)
        for number in kept:
            self.item(numbers.index(number)).setSelected(True)
        self.blockSignals(False)

    def step(self, by: int) -> None:
        """One place up or down; for a heading, past the whole of the next section."""
        if not (rows := self._with_sections(self._rows())):
            return
        is_section = self._is_heading(rows[0]) and len(rows) > 1
        stops = [row for row in range(len(self.findings)) if not is_section or self._is_heading(row)]
        above = [row for row in stops if row < rows[0]] or [0] * bool(rows[0])
        below = [*(row for row in stops if row > rows[-1]), len(self.findings)][1:]
        for target in above[-1:] if by < 0 else below[:1]:
            self._move(rows, target)

    def event(self, event: QEvent) -> bool:
        # Elsewhere these keys reject and rename the selected node.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.key() in (*_REMOVING, Qt.Key.Key_F2))
            return event.isAccepted()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _REMOVING:
            self.removal_asked.emit()
        elif event.key() == Qt.Key.Key_F2:
            self.title_asked.emit()
        elif event.key() in _STEPS and event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self.step(_STEPS[event.key()])
        else:
            super().keyPressEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        at = event.position().toPoint()
        under = (row for row in range(self.count()) if at.y() < self.visualItemRect(self.item(row)).center().y())
        self._move(self._with_sections(self._rows()), next(under, self.count()))
        # As a move, Qt would take the rows out itself.
        event.setDropAction(Qt.DropAction.IgnoreAction)
        event.accept()
        self.stopAutoScroll()
        self.setState(self.State.NoState)
        self.viewport().update()

    def _move(self, rows: Sequence[int], target: int) -> None:
        others = [row for row in range(len(self.findings)) if row not in rows]
        after = [row for row in others if row >= target]
        if [*others[: len(others) - len(after)], *rows, *after] != list(range(len(self.findings))):
            self.moved.emit([self.findings[row].number for row in rows], self.findings[after[0]].number if after else 0)

    def _rows(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())

    def _with_sections(self, rows: Sequence[int]) -> list[int]:
        def under(heading: int) -> list[int]:
            return list(takewhile(lambda row: not self._is_heading(row), range(heading + 1, len(self.findings))))

        return sorted({*rows, *(row for heading in filter(self._is_heading, rows) for row in under(heading))})

    def _is_heading(self, row: int) -> bool:
        return self.findings[row].pin.kind == "heading"


def _item(finding: Finding) -> QListWidgetItem:
    empty = tr("Erased with its source") if finding.erased else tr("Empty paragraph")
    item = QListWidgetItem("⚠ " * bool(finding.lost or finding.outdated) + shortened(finding.gist or empty, _LONGEST))
    if finding.pin.kind == "heading":
        item.setFont(scaled_font(1.08, QFont.Weight.DemiBold))
    else:
        item.setIcon(icon(_ICONS[finding.pin.kind]))
    return item
