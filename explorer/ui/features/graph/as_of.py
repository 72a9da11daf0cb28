"""The slider under the graph, which shows it as it was on a date."""

from bisect import bisect_right
from dataclasses import replace
from datetime import date

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame, QLineEdit, QSlider

from explorer.errors import InputError
from explorer.model.as_of import is_undated, turning_days
from explorer.model.dates import period
from explorer.ui.locale import number, tr
from explorer.ui.shell.shell import Shell
from explorer.ui.shell.state import View
from explorer.ui.widgets import having, icon_button, label, row


def show_as_of(shell: Shell, day: str | None, *, joins: bool = False) -> None:
    filters = shell.state.filters
    shell.undo.change(tr("As of a date"), filters, replace(filters.value, as_of=day), joins=joins)
    shell.show_panel("graph")


class AsOfBar(QFrame):
    """Each step of the slider is a day on which something in the view begins or ends."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._state = shell, shell.state
        self._view: View | None = None
        self._days: list[date] = []
        self.setProperty("kind", "float")
        self.slider = having(QSlider(Qt.Orientation.Horizontal), accessibleName=tr("As of a date"), minimumWidth=60)
        self.slider.valueChanged.connect(lambda step: show_as_of(shell, self._days[step].isoformat(), joins=True))
        self.day = having(QLineEdit(placeholderText=tr("YYYY-MM-DD")), accessibleName=tr("Date"))
        self.day.setFixedWidth(self.fontMetrics().horizontalAdvance("0000-00-00") + 28)
        self.day.editingFinished.connect(self._typed)
        self.tally = label(_tally(100, 100), "small")
        # A slider that changed its length would jump under the pointer.
        self.tally.setMinimumWidth(self.tally.sizeHint().width())
        close = icon_button("close", tr("Show all dates"), lambda: show_as_of(shell, None))
        parts = label(tr("As of"), "strong"), self.day, self.slider, self.tally, close
        self.setLayout(row(*parts, spacing=10, margin=(11, 3, 3, 3), grow=self.slider))
        self.action = shell.add_action(
            "view", tr("As of a date"), self._toggle, shortcut="Ctrl+Shift+T", icon="recent", name="as_of"
        )
        self.action.setCheckable(True)
        for observable in (self._state.view, self._state.filters, self._state.hidden):
            observable.watch(lambda _: self._show())
        self.hide()

    def _toggle(self) -> None:
        show_as_of(self._shell, None if self._state.filters.value.as_of else date.today().isoformat())
        self.slider.setFocus()

    def _typed(self) -> None:
        if not self.day.isModified():
            return
        self.day.setModified(False)
        try:
            period(day := self.day.text().strip())
        except InputError as error:
            self._shell.show_error(error)
            self._show()
        else:
            show_as_of(self._shell, day)

    def _show(self) -> None:
        view, day = self._state.view.value, self._state.filters.value.as_of
        self.action.setChecked(bool(day))
        self.setVisible(bool(day))
        if not day:
            return
        if view is not self._view:
            self._view, self._days = view, sorted({*turning_days(view.relations, view.said), date.today()})
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(self._days) - 1)
            self.slider.setPageStep(max(1, len(self._days) // 10))
            self.slider.setValue(max(0, bisect_right(self._days, period(day)[1]) - 1))
        self.day.setText(day)
        facts = [is_undated(relation) for relation in self._state.visible()[1] if relation.is_fact]
        self.tally.setText(_tally(facts.count(False), facts.count(True)))


def _tally(dated: int, undated: int) -> str:
    return tr("{dated} dated, {undated} undated", dated=number(dated), undated=number(undated))
