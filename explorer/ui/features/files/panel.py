"""The ledger: every file with its state, encoding and reason, and the folders that the workspace follows."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit

from explorer.graph.palette import DENIAL, NEUTRAL, type_color
from explorer.model.evidence import Document
from explorer.model.graph import Quote
from explorer.text import fold
from explorer.ui.features.ingest.ingestor import Ingestor
from explorer.ui.locale import number, term, tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import confirm
from explorer.ui.shell.panel import Panel, titled
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import (
    Card,
    Dot,
    Feed,
    Part,
    Text,
    button,
    column,
    empty_state,
    icon_button,
    link_row,
    row,
    section,
    tooltip,
)

_STEP = 40
_COLOURS = {"indexed": type_color("location"), "empty": NEUTRAL, "partial": type_color("set")}


class FilesPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._ingestor = shell.part(Ingestor)
        self._ingestor.changed.connect(self.invalidate)
        self._sources: list[Path] = []
        self._documents: list[Document] = []

    def build(self) -> None:
        self.watch = QCheckBox(tr("Watch the folders for changes"))
        self.watch.clicked.connect(self._ingestor.set_watching)
        self._update = button(tr("Update now"), self._ingestor.start)
        self._settings = button(tr("Settings…"), self.shell.actions["settings"].trigger)
        self.search = QLineEdit(placeholderText=tr("Find a file"), clearButtonEnabled=True)
        self.search.textChanged.connect(lambda _: self._show())
        self.setFocusProxy(self.search)
        self.feed = Feed()
        self.setLayout(
            titled(tr("Files"), [row(self._update, self._settings, None), self.watch, self.search], self.feed)
        )

    def load(self) -> None:
        def keep(found: tuple[list[Path], list[Document]]) -> None:
            self._sources, self._documents = found
            self._show()

        is_open = self.shell.workspace is not None
        self.watch.setEnabled(is_open)
        self.watch.setChecked(self._ingestor.watching)
        for each in (self._update, self._settings):
            each.setEnabled(is_open and not self._ingestor.busy)
        if not is_open:
            keep(([], []))
        self.shell.read(lambda workspace: (workspace.sources(), workspace.status()), keep, key="files")

    def _show(self, limit: int = _STEP) -> None:
        if not (self._sources or self._documents):
            self.feed.fill(empty_state("folder", tr("No files yet"), tr("Drop a folder anywhere on this window.")))
            return
        wanted = fold(self.search.text().strip())
        matching = [document for document in self._documents if wanted in fold(document.path)]
        unread, fine = ([d for d in matching if d.is_problem == bad] for bad in (True, False))
        parts: list[Part] = [] if wanted else [section(tr("Folders")), *map(self._source, self._sources)]
        if unread:
            retry = button(tr("Retry all"), partial(self._ingestor.start, (), {"retry": True}), "link")
            parts += [section(tr("Not read in full: {count}", count=number(len(unread))), retry)]
            parts += map(self._problem, unread[:limit])
        parts += [
            section(tr("Read: {count}", count=number(len(fine)))),
            column(*map(self._file, fine[:limit]), spacing=0),
        ]
        if max(len(fine), len(unread)) > limit:
            parts.append(link_row(tr("Show more"), partial(self._show, limit + _STEP)))
        self.feed.fill(*parts, keep_place=True)

    def _source(self, source: Path) -> Card:
        def ask() -> None:
            words = tr(
                "The documents of {folder} leave the graph. The files themselves are not touched.", folder=source
            )
            confirm(
                self, tr("Stop following this folder?"), tr("Remove"), words, partial(self._ingestor.forget, source)
            )

        card = Card(row(Text(source.name, "strong", lines=1), None, icon_button("close", tr("Remove"), ask)))
        card.body.setContentsMargins(10, 2, 4, 2)
        card.setToolTip(tooltip(str(source)))
        return card

    def _problem(self, document: Document) -> Card:
        retry = button(tr("Retry"), partial(self._ingestor.start, (), {"retry": [document.path]}), "link")
        state = row(Dot(_COLOURS.get(document.state, DENIAL)), Text(_about(document), "small", lines=1), None, retry)
        opening = partial(self._open, document) if document.state == "partial" else None
        return Card(
            Text(document.path, "strong", lines=2),
            Text(localised(document.reason or ""), lines=8),
            state,
            on_click=opening,
        )

    def _file(self, document: Document) -> Card:
        folder, _, name = document.path.rpartition("/")
        about = " · ".join(filter(None, (_about(document), localised(document.reason or ""), folder)))
        lines = (
            row(Dot(_COLOURS[document.state]), Text(name, lines=1)),
            row(16, Text(about, "small", lines=1), spacing=0),
        )
        card = Card(*lines, on_click=partial(self._open, document), flat=True)
        card.setToolTip(tooltip(document.path))
        return card

    def _open(self, document: Document) -> None:
        self.shell.show_quote(Quote(document.path, None, 0, 0, ""))


def _about(document: Document) -> str:
    return " · ".join(filter(None, (term(document.state), document.encoding)))


def install(shell: Shell) -> None:
    shell.add_panel("files", tr("Files"), FilesPanel(shell), icon="file")
