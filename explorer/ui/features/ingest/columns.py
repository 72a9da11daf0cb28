"""The first rows of a checklist's tables, for the user to say which column is the test."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtWidgets import QAbstractItemView, QWidget

from explorer.model.checklist import TableReading
from explorer.model.evidence import Document
from explorer.text import shortened
from explorer.ui.locale import tr
from explorer.ui.shell.dialogs import Dialog, form
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Text, narrow_drop_down, plain_table
from explorer.ui.widgets.grid import Grid

Choices = dict[tuple[str, str], int | None]
"""The test's column, or None, by a document's path and a table's key."""


def open_columns(shell: Shell, paths: Collection[str], then: Callable[[Choices], object]) -> None:
    """All tables of one document; of several, those that were guessed at."""

    def show(ledger: dict[str, Document]) -> None:
        tables = [(path, table) for path in paths if path in ledger for table in ledger[path].tables]
        if tables := [each for each in tables if len(paths) == 1 or not each[1].is_sure]:
            ColumnsDialog(shell.window, tables, then)

    shell.read(lambda workspace: workspace.views.ledger(), show)


class ColumnsDialog(Dialog):
    """A guess that was looked at and left counts as confirmed."""

    def __init__(
        self, parent: QWidget, tables: Sequence[tuple[str, TableReading]], then: Callable[[Choices], object]
    ) -> None:
        super().__init__(parent, tr("Which column is the test?"), tr("Save"), width=760)
        self._tables = tables
        self._chosen: Choices = {}
        self.table, self.column = narrow_drop_down(tr("Table")), narrow_drop_down(tr("The test is in"))
        for number, (path, table) in enumerate(tables, 1):
            opening = shortened(", ".join(filter(None, table.rows[0])), 60)
            self.table.addItem(f"{number}/{len(tables)} · {path} · {opening}")
        self.grid = Grid(self)
        self.preview = plain_table(self.grid)
        self.preview.setShowGrid(True)
        self.preview.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectColumns)
        self.preview.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.preview.setFixedHeight(8 * self.preview.verticalHeader().defaultSectionSize())
        self._hint = Text(kind="muted")
        self._show_table()
        self.table.currentIndexChanged.connect(self._show_table)
        self.column.currentIndexChanged.connect(self._choose)
        self.preview.selectionModel().selectionChanged.connect(self._clicked)
        self.present(
            form((tr("Table"), self.table), (tr("The test is in"), self.column)),
            self.preview,
            self._hint,
            accepted=lambda: self._chosen and then(self._chosen),
        )

    def _show_table(self) -> None:
        path, table = self._tables[self.table.currentIndex()]
        width = max(map(len, table.rows))
        rows = [[*row, *[""] * (width - len(row))] for row in table.rows]
        self.grid.put([str(number + 1) for number in range(width)], rows)
        for number in range(width):
            self.preview.setColumnWidth(number, max(50, min(260, self.preview.sizeHintForColumn(number))))
        self.column.blockSignals(True)
        self.column.clear()
        self.column.addItem(tr("No column: this table holds no tests"))
        self.column.addItems([tr("Column {number}: {text}", number=n, text=text) for n, text in enumerate(rows[0], 1)])
        chosen = self._chosen.get((path, table.key), table.column)
        self.column.setCurrentIndex(0 if chosen is None else chosen + 1)
        self.column.blockSignals(False)
        remembered = tr("Your choice is remembered for this file's tables with this header.")
        self._hint.setText(remembered if table.is_sure else f"{tr('This column is a guess.')} {remembered}")
        self._choose()

    def _clicked(self) -> None:
        if cells := self.preview.selectedIndexes():
            self.column.setCurrentIndex(cells[0].column() + 1)

    def _choose(self) -> None:
        path, table = self._tables[self.table.currentIndex()]
        column = self.column.currentIndex() - 1 if self.column.currentIndex() > 0 else None
        self._chosen[path, table.key] = column
        if table.is_sure and column == table.column:
            del self._chosen[path, table.key]
        if column is None:
            self.preview.clearSelection()
        else:
            self.preview.selectColumn(column)
