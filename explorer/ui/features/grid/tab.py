"""The Grid tab: questions are typed above the table, and each becomes a column."""

from functools import partial

from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QTableView

from explorer.model.findings import Pin
from explorer.model.paper import Line, paragraph, quotation, remark, table
from explorer.ui.features.export.saving import with_hidden_nodes
from explorer.ui.features.grid import jobs
from explorer.ui.features.grid.dialogs import SpreadsheetDialog, ValuesDialog
from explorer.ui.features.grid.filling import Filling
from explorer.ui.features.grid.table import QUOTE_LINES, CellPainter, Header, quoted
from explorer.ui.features.memo.page import Steps
from explorer.ui.locale import tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import ask_text
from explorer.ui.shell.panel import Panel
from explorer.ui.shell.pinning import offer_pin, pin_action, pin_button
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import (
    QuestionField,
    Text,
    boxed,
    button,
    column,
    empty_state,
    having,
    icon_button,
    plain_table,
    popup_menu,
    row,
)

_NARROWEST_COLUMN, _WIDEST_NAME = 225, 210


class GridTab(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.filling = Filling(shell, self)
        self.cells = self.filling.cells
        self._sorted_by = ""
        self.filling.idle.connect(self.invalidate)
        self.state.filters.watch(self.invalidate)

    def build(self) -> None:
        self.field = QuestionField(
            tr("A question for every document, such as “governing law?”. Paste several, one a line.")
        )
        self.field.submitted.connect(self.add)
        self.setFocusProxy(self.field)
        self._add = button(tr("Add"), self.add, "primary")
        self.tally, self.notes = Text(kind="small", lines=1), Text(kind="small", lines=2)
        self.stop = button(tr("Stop"), self.filling.cancel, "link")
        self.resume = button(tr("Continue"), self.filling.resume, "link")
        self.values = button(tr("Short values…"), self._offer_values, "link")
        self.pin = pin_button(self.shell, self._pinned)
        self.export = icon_button("export", tr("Export the grid"), self._export)
        self.table = self._make_table()
        self.field.left_downwards.connect(self.table.setFocus)
        advice = tr("Each question becomes a column, with every document's own words on it, or a blank.")
        self._empty = boxed(column(empty_state("table", tr("Ask all the documents at once"), advice), None))
        tools = row(self.tally, self.stop, self.resume, None, self.values, self.pin, self.export, spacing=8)
        asking = row(self.field, self._add, spacing=8, grow=self.field)
        head = column(asking, tools, self.notes, spacing=2, margin=(12, 8, 12, 2))
        layout = column(head, self.table, self._empty, spacing=0, grow=self.table)
        layout.setStretchFactor(self._empty, 1)
        self.setLayout(layout)
        self.filling.arranged.connect(self._arrange)
        self.filling.changed.connect(self._show_state)
        self._show_state()

    def load(self) -> None:
        self.filling.catch_up()

    def add(self) -> None:
        if self.filling.rows and (typed := self.field.toPlainText()).strip():
            self.filling.ask(tr("Add a question"), [*self.filling.questions, *typed.splitlines()])
            self.field.clear()
            self.table.updateGeometries()
            self.table.horizontalScrollBar().setValue(self.table.horizontalScrollBar().maximum())

    def edit(self, at: int) -> None:
        old = self.filling.questions[at]

        def change(new: str) -> None:
            self.filling.ask(tr("Edit a question"), [new if each == old else each for each in self.filling.questions])

        ask_text(self.window(), tr("Edit a question"), tr("Save"), old, change)

    def menu_at(self, at: int, index: QModelIndex | None = None) -> QMenu:
        """For a question, and for a cell below it."""
        menu, questions = popup_menu(self), list(self.filling.questions)
        if index is not None:
            if self._pinned():
                menu.addAction(pin_action(self.shell, menu, self._pinned))
            menu.addAction(tr("Ask this document"), partial(self._ask_document, index))
            menu.addSeparator()
        menu.addAction(tr("Edit the question…"), partial(self.edit, at))
        others = questions[:at] + questions[at + 1 :]
        for text, to in ((tr("Move left"), at - 1), (tr("Move right"), at + 1)):
            moved = partial(self.filling.ask, tr("Move a question"), [*others[:to], questions[at], *others[to:]])
            menu.addAction(text, moved).setEnabled(0 <= to < len(questions))
        is_sorted = self._sorted_by == questions[at]
        order = tr("Sort by file") if is_sorted else tr("Sort by this question")
        menu.addAction(order, partial(self._sort, "" if is_sorted else questions[at]))
        menu.addAction(tr("Remove the question"), partial(self.filling.ask, tr("Remove a question"), others))
        return menu

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._built:
            self._fit()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and not self.filling.waiting:
            self.shell.rest(jobs.ENGINE)

    def _make_table(self) -> QTableView:
        view = having(plain_table(self.cells), showGrid=True, wordWrap=True, accessibleName=tr("Review grid"))
        view.setItemDelegate(CellPainter(self.cells))
        view.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        view.setCornerButtonEnabled(False)
        view.setStyleSheet("QTableCornerButton::section { background: transparent; border: none; }")
        view.setVerticalHeader(names := Header(Qt.Orientation.Vertical))
        view.setHorizontalHeader(questions := Header(Qt.Orientation.Horizontal))
        names.show()
        names.setDefaultSectionSize((QUOTE_LINES + 1) * view.fontMetrics().lineSpacing() + 14)
        questions.sectionDoubleClicked.connect(self.edit)
        view.clicked.connect(self._open)
        view.activated.connect(self._activate)
        for widget, show in ((view, self._show_cell_menu), (questions, self._show_question_menu)):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(show)
        view.selectionModel().selectionChanged.connect(self._show_state)
        return offer_pin(view, self._pinned)

    def _arrange(self) -> None:
        documents = self.filling.rows.documents if self.filling.rows else ()
        if self._sorted_by in self.filling.questions:
            documents = tuple(self.cells.by_state(self._sorted_by, documents))
        self.cells.arrange(documents, self.filling.questions)
        self._fit()
        self._show_state()

    def _fit(self) -> None:
        self.table.verticalHeader().setFixedWidth(names := min(_WIDEST_NAME, self.width() // 4))
        share = (self.width() - names - 14) // max(1, len(self.cells.questions))
        self.table.horizontalHeader().setDefaultSectionSize(max(_NARROWEST_COLUMN, share))

    def _show_state(self) -> None:
        filling, rows = self.filling, self.filling.rows
        is_complete = bool(rows and rows.documents and filling.questions and not (filling.waiting or filling.is_busy))
        tally = trn("{n} document", "{n} documents", len(rows.documents)) if rows else ""
        self.tally.setText(tr("{documents}, by the filters", documents=tally) if rows and rows.within else tally)
        self.notes.setText(" ".join(map(localised, filling.grid.warnings)) if rows else "")
        self.notes.setVisible(bool(self.notes.text()))
        self.stop.setVisible(filling.is_busy)
        self.resume.setVisible(filling.paused and bool(filling.waiting))
        self._add.setEnabled(rows is not None)
        self.values.setEnabled(is_complete)
        self.export.setEnabled(is_complete)
        self.pin.setEnabled(any(cell and cell.quote for cell in map(self.cells.cell, self.table.selectedIndexes())))
        self.table.setVisible(bool(filling.questions))
        self._empty.setVisible(not filling.questions)

    def _sort(self, question: str) -> None:
        self._sorted_by = question
        self._arrange()

    def _open(self, index: QModelIndex) -> None:
        """A click that adds to the selection opens nothing."""
        if (cell := self.cells.cell(index)) and cell.quote and len(self.table.selectedIndexes()) < 2:
            self.shell.show_quote(cell.quote)

    def _activate(self, index: QModelIndex) -> None:
        if (cell := self.cells.cell(index)) and cell.state == "blank":
            self._ask_document(index)
        else:
            self._open(index)

    def _ask_document(self, index: QModelIndex) -> None:
        self.shell.search_in(self.cells.documents[index.row()].path, self.cells.questions[index.column()])

    def _show_cell_menu(self, at: QPoint) -> None:
        if (index := self.table.indexAt(at)).isValid():
            self.menu_at(index.column(), index).popup(self.table.viewport().mapToGlobal(at))

    def _show_question_menu(self, at: QPoint) -> None:
        header = self.table.horizontalHeader()
        if (section := header.logicalIndexAt(at)) >= 0:
            self.table.setFocus()  # Or Ctrl+Z would go to the field.
            self.menu_at(section).popup(header.mapToGlobal(at))

    def _pinned(self) -> Pin | None:
        """The selected cells that have a quote. Several make a table."""
        chosen = sorted(self.table.selectedIndexes(), key=lambda index: (index.row(), index.column()))
        cells = ((self.cells.questions[index.column()], self.cells.cell(index)) for index in chosen)
        found = [(question, cell, cell.quote) for question, cell in cells if cell and cell.quote]
        if not found:
            return None
        question, cell, quote = found[0]
        if len(found) == 1:
            blocks = [paragraph(Line(cell.value, (quote,), strong=True))] if cell.value else []
            doubt = [remark(Line(tr("Doubtful"), (quote,)))] if cell.state == "doubtful" else []
            return Pin("grid", question, (*blocks, quotation(quote), *doubt))
        is_one_question = all(own == question for own, _, _ in found)
        header = [tr("File"), *([] if is_one_question else [tr("Question")]), tr("Answer")]
        rows = []
        for own, cell, quote in found:
            doubt_mark = f"[{tr('Doubtful')}] " if cell.state == "doubtful" else ""
            answer = Line(doubt_mark + (cell.value or quoted(cell)), (quote,))
            rows.append([Line(quote.document), *([] if is_one_question else [Line(own)]), answer])
        return Pin("grid", question if is_one_question else tr("Review grid"), (table(header, rows),))

    def _offer_values(self) -> None:
        ValuesDialog(self.shell, self.filling.grid, self.filling.add_values, self.filling.remove_values)

    def _export(self) -> None:
        with_hidden_nodes(self.shell, partial(SpreadsheetDialog, self.shell, self.filling.grid))


def install(shell: Shell) -> None:
    shell.part(Steps).add("grid", tr("Grid"), GridTab(shell))
