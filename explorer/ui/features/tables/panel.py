"""Sortable tables of entities and relations, which share the selection with the canvas."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QHeaderView

from explorer.model.graph import Node
from explorer.text import shortened
from explorer.ui.features.graph.page import show_menu
from explorer.ui.features.tables import jobs
from explorer.ui.locale import decimal, number, relation_label, term, tr
from explorer.ui.shell.panel import Panel
from explorer.ui.shell.shell import Shell
from explorer.ui.shell.state import Selection
from explorer.ui.widgets import action_button, column, label, plain_table, row
from explorer.ui.widgets.theme import colours

Index = QModelIndex | QPersistentModelIndex
Kind = Literal["entities", "relations"]
Column = tuple[str, str, Callable[[Any], str]]
"""The name of its order, its title, and a row's text."""

_PAGE = 300
_ROOT = QModelIndex()
_NUMBERS = ("mentions", "documents", "importance", "weight", "support")


def _columns(kind: Kind) -> list[Column]:
    if kind == "entities":
        return [
            ("name", tr("Name"), lambda node: node.name),
            ("type", tr("Type"), lambda node: term(node.type)),
            ("mentions", tr("Mentions"), lambda node: number(node.mentions)),
            ("documents", tr("Documents"), lambda node: number(node.documents)),
            ("importance", tr("Importance"), lambda node: decimal(node.importance)),
        ]
    return [
        ("source", tr("From"), lambda row: row.source),
        ("type", tr("Relation"), lambda row: relation_label(row.relation)),
        ("target", tr("To"), lambda row: row.target),
        ("support", tr("Sentences"), lambda row: number(row.relation.support)),
        ("weight", tr("Weight"), lambda row: decimal(row.relation.weight, ".2f")),
    ]


class Rows(QAbstractTableModel):
    """Holds the pages that have been scrolled to, and calls `fetch` for the next."""

    def __init__(self, panel: "TablePanel", columns: list[Column]) -> None:
        super().__init__(panel)
        self.columns, self._fetch = columns, panel.fetch
        self.rows: list[Any] = []
        self.has_more = False

    def put(self, offset: int, rows: Sequence[Any], has_more: bool) -> None:
        self.has_more = has_more
        if not offset:
            self.beginResetModel()
            self.rows = list(rows)
            self.endResetModel()
        elif rows:
            self.beginInsertRows(_ROOT, offset, offset + len(rows) - 1)
            self.rows += rows
            self.endInsertRows()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def canFetchMore(self, parent: Index) -> bool:
        return self.has_more

    def fetchMore(self, parent: Index) -> None:
        self.has_more = False
        self._fetch(len(self.rows))

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        order, _, text = self.columns[index.column()]
        if role == Qt.ItemDataRole.DisplayRole:
            return shortened(text(self.rows[index.row()]), 200)
        if role == Qt.ItemDataRole.ForegroundRole and order == "type":
            return QColor(colours().muted)
        return _alignment(order) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            order, title, _ = self.columns[section]
            answers: dict[int, Any] = {
                Qt.ItemDataRole.DisplayRole: title,
                Qt.ItemDataRole.TextAlignmentRole: _alignment(order),
            }
            return answers.get(role)
        return None


class TablePanel(Panel):
    def __init__(self, shell: Shell, kind: Kind) -> None:
        super().__init__(shell)
        self._kind, self._syncing = kind, False
        for observable in (self.state.view, self.state.filters, self.state.hidden):
            observable.watch(lambda _: None if self.isVisible() and self.everything.isChecked() else self.invalidate())

    def build(self) -> None:
        self.model = Rows(self, _columns(self._kind))
        table = self.table = plain_table(self.model)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        if self._kind == "relations":
            table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        header = table.horizontalHeader()
        header.setHighlightSections(False)
        for index, (order, title, _) in enumerate(self.model.columns):
            if order in _NUMBERS:
                header.resizeSection(index, self.fontMetrics().horizontalAdvance(title) + 48)
            else:
                header.setSectionResizeMode(index, QHeaderView.ResizeMode.Stretch)
        header.setSortIndicator(len(self.model.columns) - 1, Qt.SortOrder.DescendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self.invalidate)
        table.selectionModel().selectionChanged.connect(self._rows_selected)
        table.activated.connect(self._reveal)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(lambda at: show_menu(self.shell, table.viewport().mapToGlobal(at)))
        self.state.selection.watch(lambda _: self._follow_selection())
        self.everything = QCheckBox(tr("Whole workspace"))
        self.everything.toggled.connect(self.invalidate)
        self._hint = label(kind="small")
        self.setFocusProxy(table)
        self.setLayout(column(table, row(8, self.everything, None, self._hint, 8, margin=3), spacing=0))

    def load(self) -> None:
        if self.shell.workspace:
            self.fetch(0)

    def fetch(self, offset: int) -> None:
        header, state, kind = self.table.horizontalHeader(), self.state, self._kind
        order = self.model.columns[header.sortIndicatorSection()][0]
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder

        def in_view() -> list[Any]:
            from explorer.workspace.listing import NODE_ORDERS, RELATION_ORDERS, relation_rows

            nodes, relations = state.visible()
            if kind == "entities":
                return sorted(nodes, key=NODE_ORDERS[order], reverse=descending)
            return sorted(relation_rows(nodes, relations), key=RELATION_ORDERS[order], reverse=descending)

        def show(rows: list[Any], paged: bool) -> None:
            self._syncing = True
            self.model.put(offset, rows, paged and len(rows) == _PAGE)
            self._syncing = False
            self._hint.setText(
                tr("Double-click a row to see it in the graph")
                if paged
                else tr("In view: {count}", count=number(len(rows)))
            )
            self._follow_selection(scroll=False)

        if self.everything.isChecked():
            self._hint.setText(tr("Loading…"))
            arguments = kind, order, descending, offset, _PAGE
            self.shell.run(jobs.table_page, *arguments, engine="files", done=lambda rows: show(rows, True), key=kind)
        else:
            self.shell.call(in_view, lambda rows: show(rows, False), key=kind)

    def _rows_selected(self) -> None:
        if not self._syncing:
            spans = self.table.selectionModel().selection()
            rows = [
                self.model.rows[i]
                for n in range(spans.count())
                for i in range(spans.at(n).top(), spans.at(n).bottom() + 1)
            ]
            self._syncing = True
            if rows and self._kind == "relations":
                self.state.selection.set(Selection(relation=rows[0].relation))
            else:
                self.state.select(*(node.id for node in rows))
            self._syncing = False

    def _follow_selection(self, scroll: bool = True) -> None:
        if self._syncing:
            return
        selection, model = self.state.selection.value, self.model
        if self._kind == "entities":
            ids = set(selection.nodes)
            chosen = [i for i, node in enumerate(model.rows) if node.id in ids]
        else:
            chosen = [i for i, each in enumerate(model.rows) if each.relation == selection.relation]
        runs: list[list[int]] = []
        for index in chosen:
            if runs and runs[-1][1] == index - 1:
                runs[-1][1] = index
            else:
                runs.append([index, index])
        wanted = QItemSelection()
        for first, last in runs:
            wanted.select(model.index(first, 0), model.index(last, model.columnCount() - 1))
        self._syncing = True
        self.table.selectionModel().select(wanted, self.table.selectionModel().SelectionFlag.ClearAndSelect)
        self._syncing = False
        if chosen and scroll:
            self.table.scrollTo(model.index(chosen[0], 0))

    def _reveal(self, index: QModelIndex) -> None:
        chosen = self.model.rows[index.row()]
        if isinstance(chosen, Node):
            self.shell.show_node(chosen.id)
        else:
            ends = chosen.relation.source, chosen.relation.target
            title = f"{chosen.source} … {chosen.target}"
            self.shell.read(
                lambda workspace: workspace.graph.subgraph(ends), lambda g: self.shell.show_subgraph(g, title)
            )


def _alignment(order: str) -> Qt.AlignmentFlag:
    return (
        Qt.AlignmentFlag.AlignRight if order in _NUMBERS else Qt.AlignmentFlag.AlignLeft
    ) | Qt.AlignmentFlag.AlignVCenter


def install(shell: Shell) -> None:
    shell.add_panel("entities", tr("Entities"), TablePanel(shell, "entities"), area="bottom")
    shell.add_panel("relations", tr("Relations"), TablePanel(shell, "relations"), area="bottom")
    toggle = shell.add_action(
        "view", tr("Tables"), lambda: shell.window.toggle_area("bottom"), shortcut="Ctrl+J", icon="table", name="tables"
    )
    shell.window.bar_end.insertWidget(0, action_button(toggle, with_text=True))
