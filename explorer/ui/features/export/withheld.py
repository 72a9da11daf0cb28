"""Which hidden nodes an export also blots out. Hiding clutter is not redaction."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from explorer.model.graph import Node
from explorer.text import shortened
from explorer.ui.locale import term, tr
from explorer.ui.widgets import Text, column, having

_ROWS_IN_SIGHT = 5


class Withheld(QFrame):
    def __init__(self, hidden: Sequence[Node]) -> None:
        super().__init__()
        self._nodes = sorted(hidden, key=lambda node: (not _is_likely_secret(node), node.name.casefold()))
        self.list = having(QListWidget(), accessibleName=tr("Blot out"), objectName="popup")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSpacing(3)
        for node in self._nodes:
            item = QListWidgetItem(f"{shortened(node.name, 60)}  ·  {term(node.type)}", self.list)
            item.setCheckState(Qt.CheckState.Checked if _is_likely_secret(node) else Qt.CheckState.Unchecked)
        self.list.setFixedHeight(min(len(hidden), _ROWS_IN_SIGHT) * (self.fontMetrics().height() + 7) + 12)
        words = tr(
            "No hidden node is drawn. A ticked name is also blotted out of the text, and a ticked person, "
            "organization or document goes with all that is said of it."
        )
        self.setLayout(column(Text(tr("Blot out"), "caption"), self.list, Text(words, "small"), spacing=4))

    def ticked(self) -> list[str]:
        return [
            node.id for i, node in enumerate(self._nodes) if self.list.item(i).checkState() == Qt.CheckState.Checked
        ]


def _is_likely_secret(node: Node) -> bool:
    return node.type in ("person", "organization") or node.role not in ("entity", "tag")
