"""The ledger: every file with its state, encoding and reason, and the folders that the workspace follows."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QApplication

from explorer.model.evidence import Document
from explorer.model.graph import Quote
from explorer.text import fold
from explorer.ui.features.corrections.card import open_card
from explorer.ui.features.files.tree import Entry, FileTree, by_folder, listed
from explorer.ui.features.ingest.ingestor import Ingestor
from explorer.ui.locale import term, tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.cards import about_document, open_in_browser, show_document_node, show_folder_of, web_origin
from explorer.ui.shell.dialogs import confirm
from explorer.ui.shell.panel import Panel
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import (
    Text,
    below,
    boxed,
    button,
    column,
    empty_state,
    icon_button,
    menu_text,
    popup_menu,
    row,
    search_field,
    tooltip,
)


class FilesPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._ingestor = shell.part(Ingestor)
        self._ingestor.changed.connect(self.invalidate)
        self._sources: list[Path] = []
        self._sites: dict[str, str] = {}
        self._documents: list[Document] = []

    def build(self) -> None:
        self.watch = QAction(tr("Watch the folders for changes"), self, checkable=True)
        self.watch.triggered.connect(self._ingestor.set_watching)
        self._update = icon_button("update", tr("Update from the folders"), self._ingestor.update)
        self._more = icon_button("more", tr("Folders and settings"), self._show_folders)
        self.search = search_field(tr("Find a file"))
        self.search.textChanged.connect(lambda _: self._arrange())
        self.shell.workspace_changed.connect(self.search.clear)
        self.setFocusProxy(self.search)
        self.tree = FileTree()
        self.tree.opened.connect(self._open)
        self.tree.currentItemChanged.connect(lambda *_: self._describe())
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(self._show_menu)
        self._empty = boxed(
            column(empty_state("folder", tr("No files yet"), tr("Drop a folder anywhere on this window.")), None)
        )
        self._no_match = Text(tr("Nothing found"), "muted", centred=True)
        self._path, self._reason = Text(kind="small", lines=3), Text(lines=6)
        self._about, self._retry = Text(kind="small", lines=4), button(tr("Retry"), self._retry_current, "link")
        self._open_card = button(tr("Card…"), self._show_card, "link")
        self._columns = button(tr("Columns…"), self._show_columns, "link")
        actions = row(self._about, self._columns, self._open_card, self._retry, grow=self._about)
        self.card = boxed(
            column(self._path, self._reason, actions, spacing=3, margin=10),
            name="footer",
        )
        head = row(self.search, self._update, self._more, spacing=2, margin=(10, 10, 6, 6))
        self.setLayout(column(head, self._no_match, self.tree, self._empty, self.card, spacing=0))
        self._show([])

    def load(self) -> None:
        def keep(found: tuple[list[Path], dict[str, str], list[Document]]) -> None:
            self._sources, self._sites, self._documents = found
            self._arrange()

        is_open = self.shell.workspace is not None
        self._more.setEnabled(is_open)
        self._update.setEnabled(is_open and not self._ingestor.busy)
        self.watch.setChecked(self._ingestor.watching)
        self.shell.read(
            lambda workspace: (workspace.sources(), workspace.sites(), workspace.status()), keep, key="files"
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Down and Enter lead from the field to the first row."""
        if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return) and (first := self.tree.topLevelItem(0)):
            self.tree.setCurrentItem(first)
            self.tree.setFocus()
        else:
            super().keyPressEvent(event)

    def _arrange(self) -> None:
        documents, wanted = self._documents, fold(self.search.text()).split()

        def matches(document: Document) -> bool:
            written = fold(f"{document.path} {document.title} {about_document(document)}")
            return all(word in written for word in wanted)

        def entries() -> list[Entry]:
            if wanted:
                return listed(list(filter(matches, documents)))
            unread = {entry.path: entry for entry in listed([each for each in documents if each.is_problem])}
            group = [Entry(tr("Not read in full"), children=unread, count=len(unread))] if unread else []
            return [*group, *by_folder([each for each in documents if not each.is_problem or each.state == "partial"])]

        self.shell.call(entries, self._show, key="file tree")

    def _show(self, entries: list[Entry]) -> None:
        self.tree.fill(entries)
        self.tree.setVisible(bool(self._documents))
        self._empty.setVisible(not self._documents)
        self._no_match.setVisible(bool(self._documents and not entries))
        if not self.tree.entry and entries and not entries[0].path:
            self.tree.setCurrentItem(self.tree.rows()[min(1, len(self.tree.rows()) - 1)])
        self._describe()

    def _describe(self) -> None:
        document = self.tree.entry.document if self.tree.entry else None
        self.card.setVisible(document is not None)
        if document:
            self._path.setText(web_origin(document) or document.path)
            self._reason.setText(localised(document.reason or ""))
            self._reason.setVisible(bool(document.reason))
            parties = ", ".join(party.name for party in document.parties)
            about = (
                document.kind and term(document.kind),
                document.date,
                parties,
                term(document.state),
                document.encoding,
            )
            self._about.setText(" · ".join(filter(None, about)))
            self._columns.setVisible(bool(document.tables))
            self._retry.setVisible(document.is_problem)
            self._open_card.setVisible(document.state in ("indexed", "partial"))

    def _show_card(self) -> None:
        if entry := self.tree.entry:
            open_card(self.shell, entry.path)

    def _show_columns(self) -> None:
        if entry := self.tree.entry:
            self._ingestor.check_columns([entry.path])

    def _show_menu(self, at: QPoint) -> None:
        if not (entry := self.tree.entry):
            return
        menu, shell, path = popup_menu(self), self.shell, entry.path
        if document := entry.document:
            menu.addAction(tr("Open"), partial(self._open, document))
            menu.addAction(tr("Search this document only"), partial(shell.search_in, path))
            menu.addAction(tr("Document card…"), self._show_card)
            if document.tables:
                menu.addAction(tr("Columns…"), self._show_columns)
            menu.addAction(tr("Show in the graph"), partial(show_document_node, shell, path))
        if path:
            menu.addAction(tr("Filter by this source"), partial(self._filter_by, path))
            menu.addSeparator()
            menu.addAction(tr("Copy the path"), partial(QApplication.clipboard().setText, path))
        if document and (url := document.url):
            menu.addAction(tr("Open in the browser"), partial(open_in_browser, url))
            if not document.container:
                menu.addAction(tr("Remove this page…"), partial(self._forget_web, url))
        elif document:
            menu.addAction(tr("Show the file's folder"), partial(show_folder_of, shell, path))
        if not path or (document and document.is_problem):
            menu.addAction(tr("Retry") if path else tr("Retry all"), self._retry_current)
        menu.popup(self.tree.viewport().mapToGlobal(at))

    def _show_folders(self) -> None:
        menu = popup_menu(self)
        menu.setToolTipsVisible(True)
        menu.addActions([self.shell.actions["add"], self.watch, self.shell.actions["settings"]])
        if any(document.is_problem for document in self._documents):
            menu.addAction(tr("Retry all"), partial(self._ingestor.start, (), {"retry": True}))
        menu.addSeparator()
        paths = {document.path for document in self._documents}
        for source in self._sources:
            relocate = partial(self._ingestor.relocate, source, is_file=source.name in paths)
            for text, act in (
                (tr("Locate “{name}”…", name=source.name), relocate),
                (tr("Remove “{name}”…", name=source.name), partial(self._forget, source)),
            ):
                menu.addAction(menu_text(text), act).setToolTip(tooltip(str(source)))
        for site in self._sites:
            menu.addAction(menu_text(tr("Remove “{name}”…", name=site)), partial(self._forget_web, site))
        menu.popup(below(self._more))

    def _forget_web(self, what: str) -> None:
        words = tr(
            "What was fetched from {address} leaves the graph, and its quotes are erased from findings and chats.",
            address=what,
        )
        confirm(self, tr("Remove from the workspace?"), tr("Remove"), words, partial(self._ingestor.forget, what))

    def _forget(self, source: Path) -> None:
        words = tr(
            "The documents of {folder} leave the graph, and their quotes are erased from findings and chats. "
            "The files themselves are not touched.",
            folder=source,
        )
        confirm(self, tr("Stop following this folder?"), tr("Remove"), words, partial(self._ingestor.forget, source))

    def _retry_current(self) -> None:
        if entry := self.tree.entry:
            self._ingestor.start((), {"retry": [entry.path] if entry.path else True})

    def _filter_by(self, path: str) -> None:
        filters = self.state.filters.value
        self.shell.undo.change(
            tr("Filters"), self.state.filters, replace(filters, within=replace(filters.within, paths=(path,)))
        )
        self.shell.show_notice(
            tr("The graph, the tables and questions are limited to {source}.", source=path),
            (tr("Undo"), self.shell.undo.undo),
        )

    def _open(self, document: Document) -> None:
        self.shell.show_quote(Quote(document.path, None, 0, 0, ""))


def install(shell: Shell) -> None:
    shell.add_panel("files", tr("Files"), FilesPanel(shell), icon="folder")
