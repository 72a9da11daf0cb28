"""The steps behind an answer, and other details that stay folded until they are wanted."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from explorer.model.answer import Step
from explorer.ui.assistant.wording import step_title
from explorer.ui.i18n import tr
from explorer.ui.widgets import Card, Text, button, column, label, menu_text, row

_LONGEST_OBSERVATION = 4000


class Fold(QWidget):
    """A link that shows or hides what `make` returns. That is made when it is first shown."""

    def __init__(self, title: str, make: Callable[[], QWidget]) -> None:
        super().__init__()
        self._make = make
        self.body: QWidget | None = None
        self.is_open = False
        self.link = button("", lambda: self.set_open(not self.is_open), "link")
        self._layout = column(row(self.link, None), spacing=3)
        self.setLayout(self._layout)
        self.set_title(title)

    def set_title(self, title: str) -> None:
        self._title = title
        self.link.setText(("▾ " if self.is_open else "▸ ") + menu_text(title))
        self.link.setAccessibleName(title)

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        if is_open and not self.body:
            self.body = self._make()
            self._layout.addWidget(self.body)
        if self.body:
            self.body.setVisible(is_open)
        self.set_title(self._title)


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
    observation = step.observation[:_LONGEST_OBSERVATION] + "…" * (len(step.observation) > _LONGEST_OBSERVATION)
    told = ((tr("Thought"), step.thought), (tr("Result"), observation))
    details = [part for title, text in told if text.strip() for part in (Text(title, "caption"), Text(text, "small"))]
    more = QWidget()
    more.setLayout(column(4, *details, spacing=2))
    more.hide()
    count = label(f"{place}.", "muted")
    count.setAlignment(Qt.AlignmentFlag.AlignTop)
    detail = [Text(words, "small", lines=3)] if (words := _detail(step)) else []
    words_column = column(Text(step_title(step.action)), *detail, more, spacing=0)
    line = row(count, words_column)
    line.setStretchFactor(words_column, 1)
    return Card(line, on_click=(lambda: more.setVisible(more.isHidden())) if details else None, flat=True)


def _detail(step: Step) -> str:
    """A tool's arguments are JSON, of which the values say enough."""
    with suppress(ValueError):
        if isinstance(arguments := json.loads(step.detail), dict):
            return " · ".join(map(str, arguments.values()))
    return step.detail
