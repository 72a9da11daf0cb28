"""The Timeline tab: the axis, and under it the events that are in sight."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QHeaderView, QSplitter, QStackedWidget

from explorer.model.findings import Pin
from explorer.model.graph import Node, is_hidden
from explorer.model.timeline import Event, Timeline
from explorer.text import shortened
from explorer.ui.features.graph.as_of import show_as_of
from explorer.ui.features.memo.page import Steps
from explorer.ui.features.timeline import jobs
from explorer.ui.features.timeline.axis import TimeAxis
from explorer.ui.locale import language, number, relation_types, tr, trn
from explorer.ui.shell.cards import place_of
from explorer.ui.shell.finder import Finder
from explorer.ui.shell.panel import Panel
from explorer.ui.shell.pinning import Pinnable, offer_pin, pin_button
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import (
    Text,
    boxed,
    button,
    column,
    empty_state,
    icon_button,
    menu_text,
    plain_table,
    popup_menu,
    row,
)
from explorer.ui.widgets.grid import Grid

if TYPE_CHECKING:
    from explorer.workspace import Workspace

_MOST_PINNED = 200


class TimelineTab(Panel):
    """`subjects` are node ids; with none it shows the whole folder. `listed` are indices of the axis's events."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.subjects: tuple[str, ...] = ()
        self.listed: list[int] = []
        self._timeline, self._names, self._is_fresh = Timeline(), "", True
        shell.workspace_changed.connect(lambda: self.turn_to(()))
        self.state.watch_sources(lambda: self.turn_to(self.subjects))

    def build(self) -> None:
        self.search = Finder(self.shell, tr("The whole folder, or a name"))
        self.search.chosen.connect(lambda node: self.turn_to([node.id]))
        self.search.textEdited.connect(self._edited)
        self.search.setMaximumWidth(380)
        self.facts, self.documents = QCheckBox(tr("Facts")), QCheckBox(tr("Documents"))
        for box in (self.facts, self.documents):
            box.setChecked(True)
            box.toggled.connect(lambda _: self._draw(keep_place=False))
        self.axis, self.model, self.tally = TimeAxis(), Grid(self), Text(kind="small", lines=1)
        self.axis.setMinimumHeight(110)
        self.axis.moved.connect(self._list)
        self.axis.chosen.connect(self._choose)
        self._build_table()
        self.whole = button(tr("All dates"), self.axis.fit, "link")
        self.pin = pin_button(self.shell, lambda: self._pinned(self.listed))
        head = row(self.search, self.facts, self.documents, None, self.pin, spacing=10, margin=(14, 10, 10, 0))
        head.setStretch(0, 100)
        zoom_out = icon_button("minus", tr("Zoom out"), lambda: self.axis.zoom(1 / 1.5))
        zoom_in = icon_button("plus", tr("Zoom in"), lambda: self.axis.zoom(1.5))
        foot = row(self.tally, self.whole, zoom_out, zoom_in, spacing=2, grow=self.tally)
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        split.addWidget(boxed(column(self.axis, foot, spacing=0, margin=(14, 4, 10, 2), grow=self.axis)))
        split.addWidget(self.table)
        split.setSizes([1_000, 1_000])
        nothing = empty_state(
            "recent", tr("Nothing here has a date"), tr("Facts and documents appear once they have one.")
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(split)
        self._pages.addWidget(boxed(column(nothing, None)))
        self._narrowed = Text(tr("Only the sources that pass the filters were searched."), "small")
        self.setLayout(
            column(head, row(self._narrowed, margin=(14, 0, 14, 0)), self._pages, spacing=0, grow=self._pages)
        )
        self.setFocusProxy(self.table)
        offer_pin(self, lambda: self._pinned(self.listed))

    def _build_table(self) -> None:
        table = self.table = plain_table(self.model)
        self.model.put((tr("Date"), tr("Event"), tr("Source")), [])
        table.setAccessibleName(tr("Events"))
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        header = table.horizontalHeader()
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.resizeSection(0, self.fontMetrics().horizontalAdvance("0000-00-00") + 32)
        header.resizeSection(2, 170)
        table.clicked.connect(self._open)
        table.activated.connect(self._open)
        table.selectionModel().selectionChanged.connect(self._mark)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(self._menu)
        offer_pin(table, lambda: self._pinned(self._selected()))

    def turn_to(self, ids: Sequence[str]) -> None:
        self.subjects, self._is_fresh = tuple(ids), True
        self.invalidate()

    def _edited(self, text: str) -> None:
        if self.subjects and not text:
            self.turn_to(())

    def load(self) -> None:
        within = self.state.filters.value.within
        self._narrowed.setVisible(bool(within))
        if self._is_fresh:
            self._timeline = Timeline()
            self.axis.put(())
        if self.shell.workspace:
            arguments, status = (self.subjects, language(), within), tr("Reading the dates…")
            self.shell.run(jobs.read, *arguments, engine="graph", done=self._show, key="timeline", status=status)

    def _show(self, found: tuple[list[Node], Timeline]) -> None:
        nodes, timeline = found
        self.subjects, self._names = tuple(node.id for node in nodes), shortened(", ".join(n.name for n in nodes), 100)
        if not (self.search.hasFocus() and self.search.isModified()):
            self.search.set_node(nodes[0]._replace(name=self._names) if nodes else None)
        if self._is_fresh or timeline != self._timeline:
            self._timeline = timeline
            self._draw(keep_place=not self._is_fresh)
        self._is_fresh = False

    def _draw(self, *, keep_place: bool) -> None:
        wanted = {True: self.documents.isChecked(), False: self.facts.isChecked()}
        events = [event for event in self._timeline.events if wanted[event.kind == "document"]]
        self.listed = [-1]
        self.axis.put(events, keep_place=keep_place)
        self._pages.setCurrentIndex(0 if events else 1)

    def _list(self) -> None:
        events, timeline = self.axis.events, self._timeline
        if (listed := self.axis.in_sight()) != self.listed:
            self.listed = listed
            self.model.put(self.model.header, [self._cells(events[index]) for index in listed])
            self._mark()
        shown = trn("{part} of {n} event", "{part} of {n} events", len(events), part=number(len(listed)))
        facts, documents = number(timeline.undated_facts), number(timeline.undated_documents)
        undated = tr("undated facts: {facts}, undated documents: {documents}", facts=facts, documents=documents)
        self.tally.setText(f"{shown} · {undated}")
        self.whole.setVisible(self.axis.is_zoomed)
        self.pin.setEnabled(bool(listed))

    def _cells(self, event: Event) -> tuple[str, str, str]:
        if not event.quotes:
            return event.date, event.text, ""
        quote = event.quotes[0]
        is_marked = is_hidden(quote, self.state.concealing.value)
        return event.date, tr("Hidden text: {words}", words=event.text) if is_marked else event.text, place_of(quote)

    def _selected(self) -> list[int]:
        return sorted(self.listed[index.row()] for index in self.table.selectionModel().selectedRows())

    def _mark(self) -> None:
        self.axis.marked = set(self._selected())
        self.axis.update()

    def _choose(self, index: int) -> None:
        self.table.selectRow(self.listed.index(index))
        self._open(self.table.currentIndex())

    def _open(self, index: QModelIndex) -> None:
        if len(self._selected()) == 1 and (quotes := self.axis.events[self.listed[index.row()]].quotes):
            self.shell.show_quote(quotes[0])

    def _menu(self, at: QPoint) -> None:
        if not (chosen := self._selected()):
            return
        event, menu = self.axis.events[chosen[0]], popup_menu(self)
        menu.addAction(tr("Pin to the findings"), lambda: self.shell.pin(self._pinned(chosen)))
        menu.addAction(tr("Show the graph as of {date}", date=event.date), lambda: show_as_of(self.shell, event.date))
        menu.addSeparator()
        for quote in event.quotes:
            menu.addAction(menu_text(place_of(quote)), partial(self.shell.show_quote, quote))
        menu.popup(self.table.viewport().mapToGlobal(at))

    def _pinned(self, indices: Sequence[int]) -> Pinnable | None:
        events = [self.axis.events[index] for index in indices]
        title = f"{self._names}: {tr('Timeline')}" if self._names else tr("Timeline")

        def pin(workspace: "Workspace") -> Pin:
            from explorer.dossier.timeline import timeline_blocks
            from explorer.dossier.wording import Wording

            return Pin(
                "timeline", title, tuple(timeline_blocks(Wording(language(), relation_types, _MOST_PINNED), events))
            )

        return pin if events else None


def install(shell: Shell) -> None:
    tab = TimelineTab(shell)
    shell.part(Steps).add("timeline", tr("Timeline"), tab)
    shell.session.keep("timeline", lambda: tab.subjects, tab.turn_to)

    def show() -> None:
        tab.turn_to(shell.state.selection.value.nodes)
        shell.state.select()
        shell.show_panel("timeline")

    shell.add_action("graph", tr("Timeline"), show, icon="recent", name="timeline")
