"""A drop-down whose choices explain themselves."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from explorer.ui.widgets import having, tooltip


def choice_box(name: str, choices: Mapping[str, tuple[str, str]], current: str) -> QComboBox:
    """`choices` gives each value's title and explanation. An unknown `current` is the first."""
    box = having(QComboBox(), accessibleName=name)
    for value, (title, explanation) in choices.items():
        box.addItem(title, value)
        box.setItemData(box.count() - 1, tooltip(explanation), Qt.ItemDataRole.ToolTipRole)
    box.setCurrentIndex(max(0, box.findData(current)))
    box.setMinimumWidth(80)

    def explain() -> None:
        box.setToolTip(box.currentData(Qt.ItemDataRole.ToolTipRole))

    box.currentIndexChanged.connect(explain)
    explain()
    return box
