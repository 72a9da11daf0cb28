"""Read-only Cypher, with its results as a table or on the canvas."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QFontDatabase, QKeySequence, QShortcut
from PySide6.QtWidgets import QPlainTextEdit

from explorer.errors import ExplorerError
from explorer.text import shortened
from explorer.ui.locale import tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell.locations import is_address
from explorer.ui.shell.panel import Panel
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Text, boxed, button, column, having, plain_table, row, tooltip

if TYPE_CHECKING:
    from explorer.workspace import Workspace
    from explorer.workspace.cypher import CypherResult

Index = QModelIndex | QPersistentModelIndex

EXAMPLE = "MATCH (p:Person {workspace: $workspace})-[r]->(o:Organization)\nRETURN p, r, o, r.weight\nLIMIT 25"
_ROOT = QModelIndex()
_LONGEST_CELL = 2_000
_WIDEST_COLUMN = 320


class Cells(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.columns: list[str] = []
        self.rows: list[list[str]] = []

    def put(self, columns: list[str], rows: list[list[str]]) -> None:
        self.beginResetModel()
        self.columns, self.rows = columns, rows
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        text = self.rows[index.row()][index.column()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(text)
        return text if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        shown = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self.columns[section] if shown else None


class CypherPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._result: CypherResult | None = None
        self._location: str | None = None

    def build(self) -> None:
        self.query = having(QPlainTextEdit(EXAMPLE), accessibleName=tr("Cypher query"), tabChangesFocus=True)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(0.95 * self.fontInfo().pointSizeF())
        self.query.setFont(font)
        self.run_button = button(tr("Run"), self.run, "primary")
        keys = QKeySequence("Ctrl+Return")
        self.run_button.setToolTip(keys.toString(QKeySequence.SequenceFormat.NativeText))
        QShortcut(keys, self.query, self.run, context=Qt.ShortcutContext.WidgetShortcut)
        self.draw_button = button(tr("Show as a graph"), self.draw)
        self.status, self.problem = Text(kind="small", lines=1), Text(kind="error", lines=4)
        self.cells = Cells(self)
        table = self.table = plain_table(self.cells)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        table.horizontalHeader().setStretchLastSection(True)
        self.query.setFixedHeight(3 * self.query.fontMetrics().lineSpacing() + 24)
        actions = column(self.run_button, self.draw_button, None, spacing=4)
        head = column(row(self.query, actions), self.status, self.problem, spacing=4, margin=8)
        whole = column(head, table, spacing=0, grow=table)
        self._console = boxed(whole)
        advice = Text(tr("Cypher runs on a workspace that is kept in Neo4j."), "muted", centred=True)
        copy = button(tr("Copy workspace to…"), self.shell.actions["copy"].trigger)
        self._elsewhere = boxed(column(None, advice, row(None, copy, None), None))
        self.setFocusProxy(self.query)
        self.setLayout(column(self._console, self._elsewhere, spacing=0))
        self._clear()

    def load(self) -> None:
        on_server = is_address(self.shell.location or "")
        self._console.setVisible(on_server)
        self._elsewhere.setVisible(not on_server)
        if self._location != self.shell.location:
            self._location = self.shell.location
            self._clear()

    def run(self) -> None:
        query = self.query.toPlainText()

        def work(workspace: "Workspace") -> tuple["CypherResult", list[list[str]]]:
            from explorer.workspace.cypher import cell_text

            result = workspace.cypher(query)
            return result, [[shortened(cell_text(cell), _LONGEST_CELL) for cell in cells] for cells in result.rows]

        # One at a time: each holds one of the window's few reading threads.
        if self.run_button.isEnabled():
            self._clear()
            self.run_button.setEnabled(False)
            self.status.setText(tr("Running…"))
            self.shell.read(work, lambda found: self._show(*found), failed=self._fail, key="cypher")

    def draw(self) -> None:
        if self._result:
            self.shell.show_subgraph(self._result.graph, tr("Cypher query"), alone=True)

    def _clear(self) -> None:
        self._result = None
        self.cells.put([], [])
        self.run_button.setEnabled(True)
        self.draw_button.setEnabled(False)
        self.problem.hide()
        self.status.show()
        self.status.setText(tr("Queries only read. $workspace is this workspace's name."))

    def _show(self, result: "CypherResult", rows: list[list[str]]) -> None:
        self._result = result
        self.cells.put(result.columns, rows)
        for index in range(len(result.columns) - 1):
            self.table.resizeColumnToContents(index)
            self.table.setColumnWidth(index, min(self.table.columnWidth(index) + 16, _WIDEST_COLUMN))
        self.run_button.setEnabled(True)
        self.draw_button.setEnabled(bool(result.graph.nodes))
        words = trn("{n} result row", "{n} result rows", len(rows))
        self.status.setText(tr("{rows}. The rest were left out.", rows=words) if result.truncated else words)

    def _fail(self, error: ExplorerError) -> None:
        self._clear()
        self.status.hide()
        self.problem.setText(localised(error))
        self.problem.setToolTip(tooltip(localised(error)))
        self.problem.show()
