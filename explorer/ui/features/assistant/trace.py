"""The steps behind an answer."""

import json
from collections.abc import Iterable
from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from explorer.model.answer import Step
from explorer.ui.features.assistant.wording import step_title
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.widgets import Card, Text, column, label, row

_LONGEST_OBSERVATION = 4000


class TraceView(QWidget):
    """A numbered line for each step. Pressing one shows what the model thought and what it got back."""

    def __init__(self, steps: Iterable[Step] = ()) -> None:
        super().__init__()
        self.steps: list[Step] = []
        self._layout = column(spacing=0)
        self.setLayout(self._layout)
        for step in steps:
            self.add(step)

    def add(self, step: Step) -> None:
        self.steps.append(step)
        self._layout.addWidget(_step_card(len(self.steps), step))


def _step_card(place: int, step: Step) -> Card:
    observation = localised(step.observation)
    if len(observation) > _LONGEST_OBSERVATION:
        observation = observation[:_LONGEST_OBSERVATION] + "…"
    told = ((tr("Thought"), step.thought), (tr("Result"), observation))
    details = [part for title, text in told if text.strip() for part in (Text(title, "caption"), Text(text, "small"))]
    more = QWidget()
    more.setLayout(column(4, *details, spacing=2))
    more.hide()
    count = label(f"{place}.", "muted")
    count.setAlignment(Qt.AlignmentFlag.AlignTop)
    detail = [Text(words, "small", lines=3)] if (words := _detail(step)) else []
    words_column = column(Text(step_title(step.action)), *detail, more, spacing=0)
    line = row(count, words_column, grow=words_column)
    return Card(line, on_click=(lambda: more.setVisible(more.isHidden())) if details else None, flat=True)


def _detail(step: Step) -> str:
    """A tool's arguments are JSON, of which the values say enough."""
    with suppress(ValueError):
        if isinstance(arguments := json.loads(step.detail), dict):
            return " · ".join(map(str, arguments.values()))
    return localised(step.detail)
