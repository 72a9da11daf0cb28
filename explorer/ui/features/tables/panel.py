"""Tables of entities and relations, which obey the filters and share the selection with the canvas."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QItemSelection, QModelIndex, QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QCheckBox

from explorer.model.graph import Node
from explorer.ui.features.graph.page import NODE_MENU
from explorer.ui.features.tables import jobs
from explorer.ui.features.tables.model import NUMBERS, Kind, Rows, columns_of
from explorer.ui.locale import relation_words, term, tr, trn
from explorer.ui.shell.panel import Panel
from explorer.ui.shell.shell import Shell
from explorer.ui.shell.state import Filters, Selection
from explorer.ui.shell.tabs import TabbedPage
from explorer.ui.widgets import (
    Text,
    column,
    copy_cells,
    fill_menu,
    plain_table,
    popup_menu,
    row,
    search_field,
)

_PAGE = 300
_EVERY_ROW = 10**9
_NARROWEST_NAME, _NARROWEST_TYPE = 200, 110


class TablePanel(Panel):
    def __init__(self, shell: Shell, kind: Kind) -> None:
        super().__init__(shell)
        self._kind, self._syncing = kind, False
        self.state.filters.watch(self.invalidate)
        for observable in (self.state.view, self.state.hidden):
            observable.watch(lambda _: self.invalidate() if self.layout() and self.in_view.isChecked() else None)

    def build(self) -> None:
        self.model = Rows(self, columns_of(self._kind), self.fetch)
        table = self.table = plain_table(self.model, self.copy)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        header = table.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicator(len(self.model.columns) - 1, Qt.SortOrder.DescendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self.invalidate)
        table.selectionModel().selectionChanged.connect(self._rows_selected)
        table.activated.connect(self._reveal)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(self._show_menu)
        self.state.selection.watch(lambda _: self._follow_selection())
        self.search = search_field(tr("Search the table"))
        self.search.textChanged.connect(self.invalidate)
        self.search.returnPressed.connect(table.setFocus)
        self.shell.workspace_changed.connect(self.search.clear)
        self.in_view = QCheckBox(tr("Only what the graph shows"))
        self.in_view.toggled.connect(self.invalidate)
        self.tally = Text(kind="small", lines=1)
        self.setFocusProxy(table)
        head = row(self.search, self.in_view, self.tally, spacing=12, margin=(12, 8, 12, 4), grow=self.search)
        self.setLayout(column(head, table, spacing=0))
        self._fit_columns()

    def load(self) -> None:
        if self.shell.workspace:
            self.fetch(0)

    def fetch(self, offset: int) -> None:
        def show(rows: list[Any], total: int) -> None:
            self._syncing = True
            self.model.put(offset, rows, offset + len(rows) < total)
            self._syncing = False
            is_filtered = replace(self.state.filters.value, every_tie=False) != Filters()
            count = trn("{n} row", "{n} rows", total)
            count = tr("{rows} after the filters", rows=count) if is_filtered else count
            self.tally.setText(tr("{rows} among the main entities", rows=count) if self._is_partial(total) else count)
            self._follow_selection(scroll=False)

        self._read(offset, _PAGE, show, key=self._kind)

    def copy(self) -> None:
        """The selected rows under their titles. Select all means those that have not been scrolled to as well."""

        def put(rows: list[Any], total: int = 0) -> None:
            columns = self.model.columns
            copy_cells([[title for _, title, _ in columns], *([text(each) for _, _, text in columns] for each in rows)])
            self.shell.show_notice(trn("{n} row copied.", "{n} rows copied.", len(rows)))

        chosen = self._chosen()
        if self.model.has_more and len(chosen) == len(self.model.rows):
            self._read(0, _EVERY_ROW, put, key="copy rows")
        elif chosen:
            put(chosen)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.layout():
            self._fit_columns()

    def _is_partial(self, total: int) -> bool:
        from explorer.workspace.listing import MOST_ENTITIES

        entities = counts.entities if (counts := self.state.counts.value) else 0
        return entities > MOST_ENTITIES and total != entities and not self.in_view.isChecked()

    def _fit_columns(self) -> None:
        """Names take the spare room. Where there is none, the table scrolls sideways before they shrink."""
        columns, advance = self.model.columns, self.fontMetrics().horizontalAdvance
        fixed = {order: advance(title) + 40 for order, title, _ in columns if order in NUMBERS}
        # A relation's words go on to its share, title or dates.
        fixed["type"] = max(_NARROWEST_TYPE, self.width() // (6 if self._kind == "entities" else 4))
        name = max(_NARROWEST_NAME, (self.width() - 14 - sum(fixed.values())) // (len(columns) - len(fixed)))
        for index, (order, _, _) in enumerate(columns):
            self.table.setColumnWidth(index, fixed.get(order, name))

    def _read(self, offset: int, limit: int, then: Callable[[list[Any], int], object], key: str) -> None:
        from explorer.workspace.listing import Wanted

        header, filters, counts = self.table.horizontalHeader(), self.state.filters.value, self.state.counts.value
        is_entities = self._kind == "entities"
        types = (counts.node_types if is_entities else counts.relation_types) if counts else {}
        wanted = Wanted(
            order=self.model.columns[header.sortIndicatorSection()][0],
            descending=header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
            text=self.search.text().strip(),
            node_types=filters.node_types,
            relation_types=filters.relation_types,
            least_weight=filters.least_weight,
            least_confidence=filters.least_confidence,
            within=filters.within,
            type_words={kind: term(kind) if is_entities else relation_words(kind) for kind in types},
        )

        def in_view() -> list[Any]:
            nodes, relations = self.state.visible()
            return wanted.entities(nodes) if is_entities else wanted.relations(nodes, relations)

        if self.in_view.isChecked():
            self.shell.call(in_view, lambda rows: then(rows, len(rows)), key=key)
        else:
            arguments = self._kind, wanted, offset, limit
            self.shell.run(jobs.table_page, *arguments, engine="files", done=lambda page: then(*page), key=key)

    def _chosen(self) -> list[Any]:
        spans = self.table.selectionModel().selection()
        places = {i for n in range(spans.count()) for i in range(spans.at(n).top(), spans.at(n).bottom() + 1)}
        return [self.model.rows[place] for place in sorted(places)]

    def _show_menu(self, at: QPoint) -> None:
        menu = popup_menu(self)
        menu.addAction(tr("Copy"), self.copy)
        menu.addSeparator()
        if self.state.selection.value:
            fill_menu(menu, self.shell.actions, NODE_MENU)
        menu.popup(self.table.viewport().mapToGlobal(at))

    def _rows_selected(self) -> None:
        if not self._syncing:
            rows, self._syncing = self._chosen(), True
            if self._kind == "entities":
                self.state.select(*(node.id for node in rows))
            else:
                self.state.selection.set(Selection(relation=rows[0].relation if len(rows) == 1 else None))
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


class Tables(TabbedPage):
    """The page of tables. Another feature may `add` one of its own."""


def install(shell: Shell) -> None:
    tables = Tables(shell)
    tables.add("entities", tr("Entities"), TablePanel(shell, "entities"))
    tables.add("relations", tr("Relations"), TablePanel(shell, "relations"))
    shell.add_page("tables", tables.page(tr("Tables"), "table"), "Alt+2")
    shell.session.keep("table", tables.currentIndex, tables.setCurrentIndex)
