"""The dialog that sets up a run."""

from collections.abc import Callable
from pathlib import Path
from typing import get_args

from PySide6.QtWidgets import QCheckBox, QLineEdit, QRadioButton, QSpinBox

from explorer.model.answer import Strategy
from explorer.ui.features.assistant.picker import ConnectionPicker
from explorer.ui.features.assistant.wording import strategies
from explorer.ui.features.evaluation.jobs import Plan
from explorer.ui.features.evaluation.wording import self_judged
from explorer.ui.locale import tr
from explorer.ui.shell.dialogs import Dialog, choose_path
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Callout, Text, button, having, row, section, tooltip

_LAST_FILE = "evaluation/file"


class PlanDialog(Dialog):
    def __init__(self, shell: Shell, then: Callable[[Plan], object]) -> None:
        super().__init__(shell.window, tr("New evaluation"), tr("Start"), 540)
        self._shell = shell
        self.from_file = having(QRadioButton(tr("From a file")), checked=True)
        self.from_good = QRadioButton(tr("Answers marked good"))
        self.from_llm = QRadioButton(tr("Written by the LLM, and marked as model-labelled"))
        self.file = QLineEdit(str(shell.settings.value(_LAST_FILE, "")), placeholderText="JSONL, CSV, XLSX")
        self.file.setAccessibleName(tr("From a file"))
        self.count = having(QSpinBox(minimum=1, maximum=1000, value=20), accessibleName=tr("Number of questions"))
        self.strategies = {name: QCheckBox(strategies()[name][0]) for name in get_args(Strategy)}
        for name, box in self.strategies.items():
            box.setToolTip(tooltip(strategies()[name][1]))
        self.llm, self.judge = (
            ConnectionPicker(shell, "evaluation"),
            ConnectionPicker(shell, "judge", follows_new=False),
        )
        self.judged = having(QCheckBox(tr("Have a judge compare each answer with the reference")), checked=True)
        self.warning = Callout(self_judged(), "notice")
        self.present(
            section(tr("Questions")),
            row(self.from_file, self.file, button(tr("Choose…"), self._choose)),
            self.from_good,
            row(self.from_llm, self.count, None),
            section(tr("Strategies to compare")),
            Text(tr("Every search mode is scored, with no LLM. To score answers too, tick some strategies."), "small"),
            row(*self.strategies.values(), None, spacing=12),
            self.llm,
            self.judged,
            self.judge,
            self.warning,
            accepted=lambda: then(self._accepted()),
        )
        for switch in (self.from_file, self.from_llm, self.judged, *self.strategies.values()):
            switch.toggled.connect(self._update)
        for signal in (self.file.textChanged, self.llm.changed, self.judge.changed):
            signal.connect(self._update)
        self._update()

    def plan(self) -> Plan:
        chosen = tuple(name for name, box in self.strategies.items() if box.isChecked())
        generate = self.count.value() if self.from_llm.isChecked() else 0
        return Plan(
            Path(self.file.text().strip().strip('"')) if self.from_file.isChecked() else None,
            generate,
            self.llm.connection if chosen or generate else None,
            chosen,
            self.judge.connection if chosen and self.judged.isChecked() else None,
        )

    def _accepted(self) -> Plan:
        self._shell.settings.setValue(_LAST_FILE, self.file.text())
        return self.plan()

    def _choose(self) -> None:
        def chosen(files: list[Path]) -> None:
            self.file.setText(str(files[0]))
            self.from_file.setChecked(True)

        pattern = "JSONL, CSV, XLSX (*.jsonl *.json *.csv *.tsv *.xlsx)"
        choose_path(self, "file", tr("Questions"), chosen, pattern=pattern)

    def _update(self, *_: object) -> None:
        plan = self.plan()
        needs_llm, needs_judge = (
            bool(plan.strategies or plan.generate),
            bool(plan.strategies) and self.judged.isChecked(),
        )
        self.file.setEnabled(self.from_file.isChecked())
        self.count.setEnabled(self.from_llm.isChecked())
        self.llm.setVisible(needs_llm)
        self.judged.setVisible(bool(plan.strategies))
        self.judge.setVisible(needs_judge)
        self.warning.setVisible(bool(plan.llm and plan.judge and plan.llm.model == plan.judge.model))
        lacking = (needs_llm and not plan.llm) or (needs_judge and not plan.judge)
        self.confirm.setEnabled(not lacking and bool(self.file.text().strip() or not plan.file))
        self.fit()
