"""Set-ups side by side: a table of every measure, and a chart of the chosen one."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from explorer.model.evaluation import Result
from explorer.ui.features.evaluation.chart import Bar, BarChart
from explorer.ui.features.evaluation.wording import measure_words, setup_name, with_interval
from explorer.ui.locale import decimal, number, tr
from explorer.ui.widgets import Text, column, tooltip
from explorer.ui.widgets.theme import scaled_font

_COMPACT = """QTableView::item { padding: 0; } QHeaderView::section { padding: 4px 0; }
QHeaderView::section:vertical, QTableCornerButton::section { background: palette(base); border: none; }"""


class Comparison(QWidget):
    """`cost` is the last column: time or tokens. Choosing a column charts it."""

    def __init__(self, results: Sequence[Result], cost: str, first: str) -> None:
        super().__init__()
        self._results = results
        fullest = sorted(results, key=lambda result: -len(result.scores))
        scored = dict.fromkeys(name for result in fullest for name in result.scores)
        # Looking for the reference in the answer only stands in for a judge, and the panel is narrow.
        self.measures = [*(name for name in scored if name != "contains" or "correct" not in scored), cost]
        self.table, self.chart = self._table(), BarChart()
        self.caption, self.gains = Text(kind="small"), Text(kind="small")
        self.setLayout(column(self.table, 2, self.caption, self.chart, self.gains))
        self.table.currentCellChanged.connect(lambda _, place, *__: self._chart(self.measures[place]))
        self.table.setCurrentCell(0, self.measures.index(first) if first in self.measures else 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Columns keep the width of their content, and share what is left."""
        self.table.resizeColumnsToContents()
        spare = self.width() - self.table.verticalHeader().sizeHint().width() - self.table.horizontalHeader().length()
        for place in range(len(self.measures)):
            self.table.setColumnWidth(place, self.table.columnWidth(place) + max(0, spare - 2) // len(self.measures))

    def _table(self) -> QTableWidget:
        table = QTableWidget(len(self._results), len(self.measures))
        table.setAccessibleName(tr("Scores in per cent"))
        table.setStyleSheet(_COMPACT)
        table.setShowGrid(False)
        table.setTabKeyNavigation(False)
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectColumns)
        table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        table.setVerticalHeaderLabels([f"{setup_name(result.setup)} " for result in self._results])
        for place, measure in enumerate(self.measures):
            title, meaning = measure_words(measure)
            heading = QTableWidgetItem(title)
            heading.setToolTip(tooltip(meaning))
            table.setHorizontalHeaderItem(place, heading)
            for line, (result, bar) in enumerate(zip(self._results, self._bars(measure), strict=True)):
                score = result.scores.get(measure)
                cell = QTableWidgetItem(f"{100 * score.value:.0f}" if score else bar.figure)
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                cell.setToolTip(tooltip(bar.figure))
                table.setItem(line, place, cell)
        across, down = table.horizontalHeader(), table.verticalHeader()
        for part in (table, across, down):
            part.setFont(scaled_font(0.86))
        across.setMinimumSectionSize(24)
        across.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        down.setDefaultSectionSize(table.fontMetrics().height() + 10)
        for header in (across, down):
            header.setHighlightSections(False)
        down.setSectionsClickable(False)
        table.setCornerButtonEnabled(False)
        table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        room_to_scroll = table.horizontalScrollBar().sizeHint().height()
        table.setFixedHeight(across.sizeHint().height() + down.length() + room_to_scroll)
        return table

    def _bars(self, measure: str) -> list[Bar]:
        if measure in ("time", "tokens"):
            return self._costs(measure)
        return [
            Bar(setup_name(result.setup), with_interval(score), score.value, (score.low, score.high))
            if (score := result.scores.get(measure))
            else Bar(setup_name(result.setup), "–", 0)
            for result in self._results
        ]

    def _costs(self, measure: str) -> list[Bar]:
        costs = [
            r.median_ms
            if measure == "time"
            else (r.usage.prompt_tokens + r.usage.completion_tokens) / (r.questions or 1)
            for r in self._results
        ]
        return [
            Bar(
                setup_name(result.setup),
                decimal(cost) if measure == "time" else "≈" * result.usage.estimated + number(round(cost)),
                cost / (max(costs) or 1),
            )
            for result, cost in zip(self._results, costs, strict=True)
        ]

    def _chart(self, measure: str) -> None:
        meaning = measure_words(measure)[1]
        is_cost = measure == self.measures[-1]
        self.caption.setText(meaning if is_cost else tr("{measure}, in per cent, with 95% intervals", measure=meaning))
        self.chart.show_bars(self._bars(measure))
        gains = [
            f"{setup_name(r.setup)} {with_interval(r.gains[measure], '+')}" for r in self._results if measure in r.gains
        ]
        self.gains.setText(tr("Against no documents: {gains}", gains="".join(f"\n{gain}" for gain in gains)))
        self.gains.setHidden(not gains)
