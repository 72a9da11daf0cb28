"""Narrowing the graph by type, relation, weight, confidence, tag, source and date."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QComboBox, QLineEdit, QSlider

from explorer.graph.palette import NEUTRAL, type_color
from explorer.text import fold
from explorer.ui.locale import decimal, number, relation_words, term, tr
from explorer.ui.shell.panel import Panel, titled
from explorer.ui.shell.shell import Shell
from explorer.ui.shell.state import Filters
from explorer.ui.widgets import (
    Dot,
    Feed,
    Part,
    Text,
    button,
    column,
    having,
    label,
    menu_text,
    narrow_drop_down,
    row,
    section,
)

if TYPE_CHECKING:
    from explorer.workspace import Workspace

_MOST_CHOICES = 400
_LOWEST_PERCENT = 70


class Choices(NamedTuple):
    """What a filter can name. Folders come before files, and `parties` are names by node id."""

    tags: Sequence[str] = ()
    paths: Sequence[str] = ()
    kinds: Sequence[str] = ()
    parties: Mapping[str, str] = {}
    has_learned_facts: bool = False


def read_choices(workspace: "Workspace") -> Choices:
    ledger = workspace.views.ledger()
    folders = {str(folder) for path in ledger for folder in PurePosixPath(path).parents[:-1]}
    parties = Counter((party.node, party.name) for document in ledger.values() for party in document.parties)
    return Choices(
        sorted(node.name for node in workspace.graph.top_nodes(_MOST_CHOICES, roles=["tag"])),
        [*(f"{folder}/" for folder in sorted(folders)), *ledger][:_MOST_CHOICES],
        sorted({document.kind for document in ledger.values() if document.kind}),
        dict(sorted((party for party, _ in parties.most_common(_MOST_CHOICES)), key=lambda party: fold(party[1]))),
        workspace.settings().learned_facts,
    )


class FiltersPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._mine = Filters()
        self.boxes: dict[tuple[str, str], QCheckBox] = {}
        self.state.counts.watch(self.invalidate)
        self.state.filters.watch(lambda filters: None if filters == self._mine else self.invalidate())

    def build(self) -> None:
        self.feed = Feed(spacing=4)
        self.setLayout(titled(tr("Filters"), [], self.feed))

    def load(self) -> None:
        if not self.shell.workspace:
            self._show(Choices())
        self.shell.read(read_choices, self._show, key="filters")

    def _show(self, choices: Choices) -> None:
        # The old fields lose the focus as they go, and must not apply what was typed in them once more.
        for field in self.feed.findChildren(QLineEdit):
            field.blockSignals(True)
        filters = self._mine = self.state.filters.value
        counts, within = self.state.counts.value, filters.within
        self.source = self._choice(tr("Any folder, file or pattern"), choices.paths, "paths", within.paths)
        self.tag = self._choice(tr("Any tag"), choices.tags, "tags", within.tags)
        self.kind = self._one_of(tr("Any kind of document"), {kind: term(kind) for kind in choices.kinds}, "kinds")
        self.party = self._one_of(tr("Any party"), choices.parties, "parties")
        self.since, self.until = self._date(tr("From"), "since"), self._date(tr("To"), "until")
        dates = row(self.since, label("–", "muted"), self.until)
        self._bad_date = Text(tr("Write a date as 2024-03-31, or just the year."), "error")
        self._bad_date.hide()
        self.weight = having(QSlider(Qt.Orientation.Horizontal), maximum=50, accessibleName=tr("Least weight"))
        self.weight.setValue(round(filters.least_weight * 10))
        weight = label(decimal(filters.least_weight), "small")
        self.weight.valueChanged.connect(lambda tenths: weight.setText(decimal(tenths / 10)))
        self.weight.valueChanged.connect(lambda tenths: self._set(least_weight=tenths / 10))
        self.every_tie = having(QCheckBox(tr("Draw every co-mention")), checked=filters.every_tie)
        self.every_tie.toggled.connect(lambda on: self._set(every_tie=on))
        self.boxes = {}
        self.feed.fill(
            section(tr("Sources"), button(tr("Reset filters"), self._reset, "link")),
            column(self.source, self.kind, self.party, self.tag, dates, self._bad_date),
            Text(tr("These also narrow questions. A date leaves out undated documents."), "small"),
            section(tr("Least weight"), weight),
            self.weight,
            self.every_tie,
            *(self._confidence(filters) if choices.has_learned_facts or filters.least_confidence else ()),
            *self._group(tr("Node types"), "node_types", counts.node_types if counts else {}),
            *self._group(tr("Relations"), "relation_types", counts.relation_types if counts else {}),
            keep_place=True,
        )

    def _confidence(self, filters: Filters) -> list[Part]:
        self.confidence = having(QSlider(Qt.Orientation.Horizontal), accessibleName=tr("Least confidence"))
        self.confidence.setRange(_LOWEST_PERCENT, 100)
        self.confidence.setValue(round(filters.least_confidence * 100))
        confidence = label(_confidence_words(self.confidence.value()), "small")
        self.confidence.valueChanged.connect(lambda percent: confidence.setText(_confidence_words(percent)))
        self.confidence.valueChanged.connect(
            lambda percent: self._set(least_confidence=percent / 100 if percent > _LOWEST_PERCENT else 0.0)
        )
        note = Text(tr("Only the facts that the model found are below 1."), "small")
        return [section(tr("Least confidence"), confidence), self.confidence, note]

    def _reset(self) -> None:
        self.shell.undo.change(tr("Reset filters"), self.state.filters, Filters())
        self.invalidate()

    def _group(self, title: str, field: str, counts: dict[str, int]) -> list[Part]:
        def everything(on: bool) -> None:
            self._set(**{field: frozenset(() if on else counts)})
            self.load()

        links = (
            button(tr("All"), partial(everything, True), "link"),
            button(tr("None"), partial(everything, False), "link"),
        )
        kinds = sorted(counts, key=lambda kind: -counts[kind])
        return [section(title, *links), *(self._box(field, kind, counts[kind]) for kind in kinds)] if counts else []

    def _box(self, field: str, kind: str, count: int) -> QBoxLayout:
        def switch(on: bool) -> None:
            off = getattr(self.state.filters.value, field)
            self._set(**{field: off - {kind} if on else off | {kind}})

        is_node = field == "node_types"
        box = self.boxes[field, kind] = QCheckBox(menu_text(term(kind) if is_node else relation_words(kind), 28))
        box.setChecked(kind not in getattr(self._mine, field))
        box.toggled.connect(switch)
        dot = Dot(lambda: type_color(kind) if self.state.colouring.value == "type" else NEUTRAL)
        return row(box, None, label(number(count), "small"), *([dot] if is_node else []))

    def _choice(self, placeholder: str, choices: Sequence[str], field: str, chosen: tuple[str, ...]) -> QComboBox:
        box = narrow_drop_down(placeholder, editable=True)
        box.addItems(["", *choices])
        box.setEditText("; ".join(chosen))
        line = box.lineEdit()
        assert line
        line.setPlaceholderText(placeholder)

        def apply() -> None:
            values = (value.strip() for value in line.text().split(";"))
            self._narrow(**{field: tuple(value.lstrip("#") if field == "tags" else value for value in values if value)})

        line.editingFinished.connect(apply)
        box.activated.connect(apply)
        return box

    def _one_of(self, any_text: str, choices: Mapping[str, str], field: str) -> QComboBox:
        box, chosen = narrow_drop_down(any_text), getattr(self._mine.within, field)
        box.addItem(any_text, "")
        for value, text in choices.items():
            box.addItem(text, value)
        if not choices:
            box.hide()
        box.setCurrentIndex(max(0, box.findData(chosen[0])) if chosen else 0)
        box.activated.connect(lambda index: self._narrow(**{field: (box.itemData(index),) if index else ()}))
        return box

    def _date(self, name: str, field: str) -> QLineEdit:
        line = having(
            QLineEdit(getattr(self._mine.within, field) or "", placeholderText=tr("YYYY-MM-DD")), accessibleName=name
        )

        def apply() -> None:
            text = line.text().strip()
            text += ("-01-01" if field == "since" else "-12-31") if len(text) == 4 else ""
            try:
                day = date.fromisoformat(text).isoformat() if text else None
            except ValueError:
                self._bad_date.show()
                return
            self._bad_date.hide()
            line.setText(day or "")
            self._narrow(**{field: day})

        line.editingFinished.connect(apply)
        return line

    def _narrow(self, **changes: Any) -> None:
        self._set(within=replace(self.state.filters.value.within, **changes))

    def _set(self, **changes: Any) -> None:
        self._mine = replace(self.state.filters.value, **changes)
        sliders = {"least_weight": tr("Least weight"), "least_confidence": tr("Least confidence")}
        slid = next((sliders[field] for field in changes if field in sliders), "")
        self.shell.undo.change(slid or tr("Filters"), self.state.filters, self._mine, joins=bool(slid))


def _confidence_words(percent: int) -> str:
    return decimal(percent / 100, ".2f") if percent > _LOWEST_PERCENT else tr("any")


def install(shell: Shell) -> None:
    shell.add_panel("filters", tr("Filters"), FiltersPanel(shell), icon="filter")
