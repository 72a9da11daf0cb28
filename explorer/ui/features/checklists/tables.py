"""Two more tables, there while the workspace has tests: the tests themselves, and their coverage."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QPoint, QSortFilterProxyModel, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QStyledItemDelegate, QStyleOptionViewItem

from explorer.model.graph import Counts, Node, breadcrumb
from explorer.text import fold
from explorer.ui.features.checklists import jobs
from explorer.ui.features.checklists.wording import field_title, status_words
from explorer.ui.features.export.saving import with_hidden_nodes
from explorer.ui.features.export.withheld import Withheld
from explorer.ui.features.graph.navigator import Navigator
from explorer.ui.features.graph.page import NODE_MENU
from explorer.ui.features.tables.panel import Tables
from explorer.ui.locale import tr, trn
from explorer.ui.shell.dialogs import Dialog, choose_path
from explorer.ui.shell.panel import Panel
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Text, button, column, drop_down, fill_menu, plain_table, popup_menu, row, search_field
from explorer.ui.widgets.grid import Grid, Index

if TYPE_CHECKING:
    from explorer.graph.coverage import Coverage, Placed

_HEAD = (12, 8, 12, 4)
_NARROWEST_NAME, _WIDEST_FIELD = 220, 150


class _Trails(QStyledItemDelegate):
    """A breadcrumb that does not fit loses its outer levels."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.textElideMode = Qt.TextElideMode.ElideLeft


class _TestTable(Panel):
    """What is selected in it is selected everywhere, so it can be tagged."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.coverage: Coverage | None = None
        self.state.filters.watch(self.invalidate)

    def make_table(self, trails: int) -> None:
        """`trails` is the column of breadcrumbs."""
        self.grid = Grid(self)
        self.sorted = QSortFilterProxyModel(self, sortRole=Qt.ItemDataRole.UserRole)
        self.sorted.setSourceModel(self.grid)
        table = self.table = plain_table(self.sorted)
        table.horizontalHeader().setHighlightSections(False)
        table.horizontalHeader().setResizeContentsPrecision(100)
        table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        table.horizontalHeader().setSortIndicatorClearable(True)
        table.setSortingEnabled(True)
        table.setItemDelegateForColumn(trails, _Trails(table))
        table.selectionModel().selectionChanged.connect(self._selected)
        table.activated.connect(lambda index: self.open(self.sorted.mapToSource(index)))
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(self._show_menu)
        self.tally = Text(kind="small", lines=1)
        self.setFocusProxy(table)

    def read(self, rows: str, columns: str) -> None:
        def keep(coverage: "Coverage") -> None:
            self.coverage = coverage
            place = self.table.verticalScrollBar().value()
            self.fill()
            self.table.doItemsLayout()
            self.table.verticalScrollBar().setValue(place)

        if self.shell.workspace:
            within = self.state.filters.value.within
            self.shell.run(jobs.coverage, rows, columns, within, engine="files", done=keep, key=type(self).__name__)

    def fill(self) -> None:
        raise NotImplementedError

    def tests_at(self, index: QModelIndex) -> Sequence[str]:
        raise NotImplementedError

    def open(self, index: QModelIndex) -> None:
        raise NotImplementedError

    def fit_columns(self) -> None:
        raise NotImplementedError

    def share_width(self, *names: int) -> None:
        """Those columns take the room that the others leave."""
        others = [index for index in range(self.grid.columnCount()) if index not in names]
        for index in others:
            wanted = max(self.table.sizeHintForColumn(index), self.table.horizontalHeader().sectionSizeHint(index))
            self.table.setColumnWidth(index, min(_WIDEST_FIELD, wanted))
        spare = self.width() - 14 - sum(map(self.table.columnWidth, others))
        for index in names:
            self.table.setColumnWidth(index, max(_NARROWEST_NAME, self.width() * 2 // 5, spare // len(names)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.coverage:
            self.fit_columns()

    def _selected(self) -> None:
        cells = sorted(self.table.selectedIndexes(), key=lambda index: (index.row(), index.column()))
        self.state.select(*(test for cell in cells for test in self.tests_at(self.sorted.mapToSource(cell))))

    def _show_menu(self, at: QPoint) -> None:
        if self.state.selection.value:
            fill_menu(popup_menu(self), self.shell.actions, NODE_MENU).popup(self.table.viewport().mapToGlobal(at))


class TestsPanel(_TestTable):
    def build(self) -> None:
        self.make_table(trails=1)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self._listed: list[Node] = []
        self.search = search_field(tr("Search the table"))
        self.search.textChanged.connect(lambda _: self.fill())
        self.search.returnPressed.connect(self.table.setFocus)
        self.shell.workspace_changed.connect(self.search.clear)
        self.duplicates = QCheckBox(tr("Only near duplicates"))
        self.duplicates.toggled.connect(lambda _: self.fill())
        head = row(self.search, self.duplicates, self.tally, spacing=12, margin=_HEAD, grow=self.search)
        self.setLayout(column(head, self.table, spacing=0))

    def load(self) -> None:
        self.read("set", "status")

    def fill(self) -> None:
        if not (coverage := self.coverage):
            return
        is_grouped, words = self.duplicates.isChecked(), fold(self.search.text()).split()
        twins = [(number, test) for number, group in enumerate(coverage.duplicates, 1) for test in group]
        tests = twins if is_grouped else [(0, test) for test in coverage.tests]
        rows = [(test.node, group, _cells(test)) for group, test in tests]
        rows = [each for each in rows if all(word in fold("\n".join(each[2])) for word in words)]
        self._listed = [node for node, _, _ in rows]
        header = [tr("Name"), tr("Lies in"), *map(field_title, ("id", "status")), tr("Tags"), field_title("bug")]
        if is_grouped:
            self.grid.put([*header[:2], tr("Group"), *header[2:]], [(*c[:2], group, *c[2:]) for _, group, c in rows])
        else:
            self.grid.put(header, [cells for _, _, cells in rows])
        self.tally.setText(trn("{n} test", "{n} tests", len(rows)))
        self.fit_columns()

    def fit_columns(self) -> None:
        self.share_width(0, 1)

    def tests_at(self, index: QModelIndex) -> Sequence[str]:
        return [self._listed[index.row()].id]

    def open(self, index: QModelIndex) -> None:
        self.shell.show_node(self._listed[index.row()].id)


def _cells(test: "Placed") -> list[str]:
    fields, tags = dict(test.node.fields), ", ".join(tag.name for tag in test.tags)
    status = status_words(fields.get("status", ""))
    return [test.node.name, breadcrumb(test.trail), fields.get("id", ""), status, tags, fields.get("bug", "")]


class CoveragePanel(_TestTable):
    def build(self) -> None:
        self.make_table(trails=0)
        self.table.setShowGrid(True)
        self.rows = drop_down({"set": tr("Sets"), "layer": tr("Layers"), "article": tr("Articles")}, name=tr("Rows"))
        columns = {"tag": tr("By tag"), "status": tr("By status"), "priority": tr("By priority")}
        self.columns = drop_down(columns, name=tr("Columns"))
        for choice in (self.rows, self.columns):
            choice.currentIndexChanged.connect(self.invalidate)
        self.duplicates = button("", self._show_duplicates, "link")
        self.duplicates.hide()
        self.export = button(tr("Export to Excel…"), self._offer_export)
        head = row(self.rows, self.columns, self.tally, self.duplicates, self.export, margin=_HEAD, grow=self.tally)
        self.setLayout(column(head, self.table, spacing=0))

    def load(self) -> None:
        self.read(self.rows.currentData(), self.columns.currentData())

    def fill(self) -> None:
        assert self.coverage
        coverage, by = self.coverage, self.columns.currentData()
        nothing = {"tag": tr("No tag"), "status": tr("No status"), "priority": tr("No priority")}[by]
        titles = [(status_words(name) if by == "status" else name) or nothing for name in coverage.columns]
        rows = [[breadcrumb(line.trail), len(line.tests), *coverage.counts(line)] for line in coverage.rows]
        self.grid.put([self.rows.currentText(), tr("Tests"), *titles], rows)
        tallies = trn("{n} test", "{n} tests", len(coverage.tests)), trn("{n} gap", "{n} gaps", coverage.gaps)
        self.tally.setText(" · ".join(tallies))
        twins = sum(map(len, coverage.duplicates))
        self.duplicates.setText(trn("{n} near duplicate", "{n} near duplicates", twins))
        self.duplicates.setVisible(twins > 0)
        self.fit_columns()

    def fit_columns(self) -> None:
        self.share_width(0)

    def tests_at(self, index: QModelIndex) -> Sequence[str]:
        assert self.coverage
        line = self.coverage.rows[index.row()]
        return line.tests if index.column() < 2 else line.cells[index.column() - 2]

    def open(self, index: QModelIndex) -> None:
        assert self.coverage
        trail = self.coverage.rows[index.row()].trail
        title = breadcrumb(trail[-2:]) + (f" · {self.grid.header[index.column()]}" if index.column() > 1 else "")
        self.shell.part(Navigator).show_only([*(node.id for node in trail), *self.tests_at(index)], title, "tree")

    def _show_duplicates(self) -> None:
        self.shell.show_panel("tests")
        self.shell.part(TestsPanel).duplicates.setChecked(True)

    def _offer_export(self) -> None:
        def ask(hidden: list[Node]) -> None:
            withheld = Withheld(hidden)
            dialog = Dialog(self.shell.window, tr("Export the coverage"), tr("Export"))
            dialog.present(withheld, accepted=lambda: choose(withheld.ticked()))

        def choose(hidden: Sequence[str]) -> None:
            title, start = tr("Export the coverage"), Path.home() / "coverage.xlsx"
            choose_path(self, "save", title, lambda out: self.write(out[0], hidden), start=start, suffix="xlsx")

        if self.state.hidden.value:
            with_hidden_nodes(self.shell, ask)
        else:
            choose(())

    def write(self, out: Path, hidden: Sequence[str]) -> None:
        def done(count: int) -> None:
            self.shell.show_notice(trn("{n} test is in {file}.", "{n} tests are in {file}.", count, file=out))

        asked = self.rows.currentData(), self.columns.currentData(), self.state.filters.value.within
        self.shell.run(jobs.export_coverage, out, *asked, hidden, engine="files", done=done, status=tr("Exporting…"))


def install(shell: Shell) -> None:
    tables, panels = shell.part(Tables), (TestsPanel(shell), CoveragePanel(shell))
    tables.add("tests", tr("Tests"), panels[0])
    tables.add("coverage", tr("Coverage"), panels[1])

    def offer(counts: Counts | None) -> None:
        for panel in panels:
            tables.setTabVisible(tables.indexOf(panel), bool(counts and "test" in counts.node_types))

    offer(shell.state.counts.value)
    # While a workspace is being opened it has no counts, and the tab that it was left on must not be lost.
    shell.state.counts.watch(lambda counts: offer(counts) if counts else None)
