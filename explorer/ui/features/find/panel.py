"""Find: every file that matches a query, with counts and facets."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from explorer.errors import Cancelled, ExplorerError
from explorer.model.matches import Facet, FileMatches, FindResult, QueryError, facets_of
from explorer.model.search import Filter
from explorer.text import shortened
from explorer.ui.features.export.saving import with_hidden_nodes
from explorer.ui.features.find import jobs
from explorer.ui.features.find.export_dialog import MatchesDialog
from explorer.ui.features.find.file_card import file_card
from explorer.ui.locale import number, term, tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell.background import Job
from explorer.ui.shell.panel import Panel
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import (
    Feed,
    Fold,
    Part,
    QuestionField,
    Text,
    boxed,
    button,
    column,
    empty_state,
    icon_button,
    link_row,
    narrow_drop_down,
    row,
    section,
    tooltip,
    utf16_length,
)

if TYPE_CHECKING:
    from explorer.workspace import Workspace

_FILES_AT_ONCE, _MATCHES_AT_ONCE, _MOST_FORMS, _MOST_UNREAD, _MOST_VALUES = 20, 20, 12, 100, 200


class FindPanel(Panel):
    """`chosen` holds the values of facets that the listed files must have."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.found: FindResult | None = None
        self.chosen: dict[Facet, str] = {}
        self.facets: dict[Facet, QComboBox] = {}
        self._asked, self._within, self._listed = "", Filter(), _FILES_AT_ONCE
        self._job: Job | None = None
        self._ledger = 0
        shell.workspace_changed.connect(self._forget)
        self.state.filters.watch(self._filters_changed)

    def build(self) -> None:
        self.field = QuestionField(tr("Words or “phrases” to find in every file"))
        self.field.submitted.connect(self.submit)
        self.field.textChanged.connect(self._typed)
        self.shell.workspace_changed.connect(self.field.clear)
        self.setFocusProxy(self.field)
        self._find = button(tr("Find all"), self.submit, "primary")
        self.feed = Feed(margin=10, spacing=6)
        self.field.left_downwards.connect(lambda: self.feed.step(None))
        self.feed.left_upwards.connect(self.field.setFocus)
        self.export = icon_button("export", tr("Export the matches"), self._export)
        self._help = Fold(tr("How to write a query"), _syntax)
        self._help.link.hide()
        toggle = icon_button("ask", tr("How to write a query"), lambda: self._help.set_open(not self._help.is_open))
        head = column(self.field, row(toggle, self.export, None, self._find), self._help, margin=(10, 10, 10, 0))
        self.setLayout(column(head, self.feed, spacing=0))

    def load(self) -> None:
        """A count that the folder has outgrown would be wrong, so the query is run again once it has ended."""

        def compare(ledger: int) -> None:
            is_outdated = (ledger, self.state.filters.value.within) != (self._ledger, self._within)
            if self._asked and is_outdated and not (self._job and self._job.running):
                self._run()

        if self._asked:
            self.shell.read(_ledger_hash, compare, key="find_ledger")
        elif not self.field.toPlainText():
            self._typed()

    def submit(self) -> None:
        if (query := self.field.toPlainText()).strip() and self.shell.workspace:
            self._asked, self.chosen, self._listed, self.found = query, {}, _FILES_AT_ONCE, None
            self.export.setEnabled(False)
            self.feed.fill(24, Text(tr("Searching…"), "muted", centred=True))
            self._run()

    @property
    def files(self) -> list[FileMatches]:
        return self._with(self.chosen)

    def _with(self, chosen: dict[Facet, str]) -> list[FileMatches]:
        files = self.found.documents if self.found else ()
        return [file for file in files if all(value in file.values(facet) for facet, value in chosen.items())]

    def _run(self) -> None:
        self._within = self.state.filters.value.within
        arguments = self._asked, replace(self._within, undated=True), 1
        self.shell.read(_ledger_hash, partial(setattr, self, "_ledger"), key="find_ledger")
        self._job = self.shell.run(
            jobs.find,
            *arguments,
            engine=jobs.ENGINE,
            done=self._found,
            failed=self._failed,
            key="find",
            status=tr("Searching…"),
        )

    def _failed(self, error: ExplorerError) -> None:
        asked, self._asked, self.found = self._asked, "", None
        self.export.setEnabled(False)
        self.feed.fill(*([] if isinstance(error, Cancelled) else [Text(localised(error), "error"), _syntax()]))
        if isinstance(error, QueryError) and self.field.toPlainText() == asked:
            cursor = self.field.textCursor()
            cursor.setPosition(utf16_length(asked[: error.start]))
            cursor.setPosition(utf16_length(asked[: error.end]), QTextCursor.MoveMode.KeepAnchor)
            self.field.setTextCursor(cursor)
            self.field.setFocus()

    def _found(self, found: FindResult) -> None:
        self._job = None
        self._show(found)
        self.invalidate()

    def _show(self, found: FindResult) -> None:
        keep_place, self.found = self.found is not None, found
        files = self.files
        self.export.setEnabled(bool(files))
        parts = [*self._summary(found, files), self._facet_grid()]
        if not found.documents:
            parts.append(
                empty_state("search", tr("No file matches"), tr("Try fewer words, a prefix* or a near~ spelling."))
            )
        # Copies of one text share a card.
        listed: list[FileMatches] = []
        seen: set[tuple[str, bool]] = set()
        for file in files:
            if (file.path, file.undated) not in seen:
                listed.append(file)
                seen.update((copy, file.undated) for copy in file.copies)
        for before, file in zip([None, *listed], listed[: self._listed], strict=False):
            if file.undated and not (before and before.undated):
                parts.append(section(tr("Undated: the date filter cannot judge these")))
            parts.append(file_card(self.shell, file, partial(self._show_more_of, file)))
        if len(listed) > self._listed:
            parts.append(link_row(tr("Show more"), self._list_more))
        self.feed.fill(*parts, keep_place=keep_place)

    def _summary(self, found: FindResult, files: list[FileMatches]) -> list[Part]:
        tally = trn("{matching} of {n} file", "{matching} of {n} files", found.searched, matching=number(len(files)))
        places = trn("{n} match", "{n} matches", sum(file.count for file in files))
        parts: list[Part] = [Text(f"{tally} · {places}", "strong")]
        if found.forms and not self.chosen:
            forms = [f"{form} ({number(count)})" for form, count in list(found.forms.items())[:_MOST_FORMS]]
            parts.append(matched := Text(" · ".join(forms), "small", lines=2))
            matched.setToolTip(tooltip("\n".join(forms)))
        parts += (Text(localised(warning), "small") for warning in found.warnings)
        if self._within:
            parts.append(Text(tr("Only the sources that pass the filters were searched."), "small"))
        if found.unread:
            title = trn("{n} file was not read in full", "{n} files were not read in full", len(found.unread))
            parts.append(Fold(title, partial(_unread, found)))
        return parts

    def _facet_grid(self) -> QGridLayout:
        """A facet counts the files that the other facets leave. One that tells none apart is not shown."""
        titles = {"kind": tr("Any kind"), "year": tr("Any year"), "party": tr("Any party")}
        titles |= {"folder": tr("Any folder"), "tag": tr("Any tag")}
        grid, self.facets = QGridLayout(), {}
        grid.setSpacing(4)
        for facet, everywhere in facets_of(self._with({})).items():
            if len(everywhere) < 2 and facet not in self.chosen:
                continue
            box = narrow_drop_down(titles[facet])
            box.addItem(titles[facet], None)
            counts = facets_of(self._with({key: own for key, own in self.chosen.items() if key != facet}))[facet]
            counts |= {self.chosen[facet]: len(self.files)} if facet in self.chosen else {}
            for index, (value, count) in enumerate(counts.items()):
                if index < _MOST_VALUES or value in ("", self.chosen.get(facet)):
                    name = tr("Not stated") if not value else term(value) if facet == "kind" else shortened(value, 60)
                    box.addItem(f"{name} ({number(count)})", value)
            box.setCurrentIndex(box.findData(self.chosen[facet]) if facet in self.chosen else 0)
            box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 30)
            box.activated.connect(partial(self._choose, facet))
            grid.addWidget(box, *divmod(len(self.facets), 2))
            self.facets[facet] = box
        return grid

    def _choose(self, facet: Facet, index: int) -> None:
        self.chosen.pop(facet, None)
        if index:
            self.chosen[facet] = self.facets[facet].itemData(index)
        self._listed = _FILES_AT_ONCE
        if self.found:
            self._show(self.found)
            self.facets.get(facet, self.field).setFocus()

    def _list_more(self) -> None:
        self._listed += _FILES_AT_ONCE
        if self.found:
            self._show(self.found)

    def _show_more_of(self, file: FileMatches) -> None:
        def show(more: FindResult) -> None:
            if self.found and more.documents and self.found.query == more.query:
                longer = replace(file, matches=more.documents[0].matches)
                files = tuple(longer if each.path == file.path else each for each in self.found.documents)
                self._show(replace(self.found, documents=files))

        within = replace(self._within, documents=(file.path,), undated=True)
        arguments = self._asked, within, len(file.matches) + _MATCHES_AT_ONCE
        self.shell.run(jobs.find, *arguments, engine=jobs.ENGINE, done=show, key="find_more")

    def _export(self) -> None:
        shell, query = self.shell, self._asked
        within = (
            replace(self._within, documents=tuple(file.path for file in self.files)) if self.chosen else self._within
        )
        with_hidden_nodes(shell, lambda hidden: MatchesDialog(shell, query, within, hidden))

    def _typed(self) -> None:
        has_text = bool(self.field.toPlainText().strip())
        self._find.setEnabled(has_text and self.shell.workspace is not None)
        if not has_text:
            self._forget()
            self.export.setEnabled(False)
            advice = tr("Every file that has the words, in any of their forms, and not just the best few.")
            self.feed.fill(Text(advice, "muted"), _syntax())

    def _filters_changed(self, _: object) -> None:
        if self._asked and self.state.filters.value.within != self._within:
            self.invalidate()

    def _forget(self) -> None:
        self.shell.discard("find")
        self._asked, self.found, self.chosen = "", None, {}


def _ledger_hash(workspace: "Workspace") -> int:
    """New vectors change the revision too, and no count."""
    return hash(tuple((each.path, each.stamp, each.card, each.parties) for each in workspace.status()))


def _unread(found: FindResult) -> QWidget:
    parts: list[Part] = [Text(tr("What they say is unknown, so they may match too."), "small")]
    for document in found.unread[:_MOST_UNREAD]:
        reason = localised(document.reason) if document.reason else term(document.state)
        parts.append(column(Text(document.path, "source", lines=2), Text(reason, "small", lines=2), spacing=0))
    if len(found.unread) > _MOST_UNREAD:
        parts.append(Text(tr("The Files panel lists them all."), "small"))
    return boxed(column(*parts, spacing=4))


def _syntax() -> QWidget:
    examples = (
        (tr("lease warehouse"), tr("both words")),
        (tr("“change of control”"), tr("the phrase")),
        (tr("(lease OR rent) NOT draft"), tr("either word, without the third")),
        (tr("notice NEAR/5 terminate"), tr("at most five words between")),
        (tr("indemn*"), tr("any ending")),
        (tr("Petrov~"), tr("near spellings")),
        (tr("=leases"), tr("this form only")),
    )
    lines = (column(Text(query, "caption"), Text(meaning, "small"), spacing=0) for query, meaning in examples)
    return boxed(column(*lines, spacing=6, margin=(0, 6, 0, 6)))


def install(shell: Shell) -> None:
    shell.add_panel("find", tr("Find"), FindPanel(shell), icon="search")
    show = partial(shell.window.show_panel, "find", focus=True)
    shell.add_action("edit", tr("Find in all files"), show, shortcut="Ctrl+Shift+F", name="find_all")
