"""The Dossier tab."""

from itertools import accumulate, groupby

from explorer.errors import Cancelled, ExplorerError
from explorer.model.graph import Node
from explorer.model.paper import Paper
from explorer.model.timeline import SECTION_LINES
from explorer.ui.features.dossier import jobs
from explorer.ui.features.dossier.lines import Section
from explorer.ui.features.export.paper_dialog import save_paper
from explorer.ui.features.memo.page import Steps
from explorer.ui.features.timeline.tab import TimelineTab
from explorer.ui.locale import language, tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.finder import Finder
from explorer.ui.shell.panel import Panel
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Feed, Text, button, centred, column, empty_state, row


class DossierTab(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.subject: str | None = None
        self.paper: Paper | None = None
        self._limit = SECTION_LINES
        shell.workspace_changed.connect(lambda: self.turn_to(None))
        self.state.watch_sources(lambda: self.turn_to(self.subject))

    def build(self) -> None:
        self.search = Finder(self.shell, tr("A person or a company"), lambda node: node.role == "entity")
        self.search.chosen.connect(lambda node: self.turn_to(node.id))
        self.search.setMaximumWidth(380)
        self.save = button(tr("Save as…"), self._save)
        self.feed = Feed(margin=7)
        self.feed.left_upwards.connect(self.search.setFocus)
        self.setFocusProxy(self.search)
        head = row(self.search, None, self.save, margin=(14, 10, 14, 4))
        head.setStretch(0, 100)
        self._narrowed = Text(tr("Only the sources that pass the filters were searched."), "small")
        self.setLayout(column(head, row(self._narrowed, margin=(14, 0, 14, 0)), self.feed, spacing=0))

    def turn_to(self, node_id: str | None) -> None:
        self.subject, self.paper, self._limit = node_id, None, SECTION_LINES
        self.invalidate()

    def load(self) -> None:
        within = self.state.filters.value.within
        self.save.setEnabled(self.paper is not None)
        self._narrowed.setVisible(bool(self.subject and within))
        if not self.subject:
            self.shell.discard("dossier")
            self._show(None)
            return
        if not self.paper:
            self.feed.fill()
        arguments, status = (self.subject, language(), self._limit, within), tr("Compiling the dossier…")
        self.shell.run(
            jobs.read, *arguments, engine="graph", done=self._show, failed=self._failed, key="dossier", status=status
        )

    def _failed(self, error: ExplorerError) -> None:
        """The filters may leave nothing of the subject."""
        if not isinstance(error, Cancelled):
            self.paper = None
            self.save.setEnabled(False)
            self.feed.fill(row(7, Text(localised(error), "error"), spacing=0))

    def _show(self, found: tuple[Node, Paper] | None) -> None:
        before, (node, self.paper) = self.paper, found or (None, None)
        self.save.setEnabled(found is not None)
        if not (self.search.hasFocus() and self.search.isModified()):
            self.search.set_node(node)
            if self.search.hasFocus():
                self.search.selectAll()
        if not (paper := self.paper):
            advice = tr("Type a name above, or choose Dossier in a node's menu.")
            self.feed.fill(empty_state("file", tr("One page on an entity"), advice))
        elif paper != before:
            title = column(Text(paper.title, "title"), Text(paper.subtitle, "small"), spacing=0, margin=(7, 0, 7, 0))
            self.feed.fill(centred(column(title, *self._sections(paper), spacing=0), 900), keep_place=bool(before))

    def _sections(self, paper: Paper) -> list[Section]:
        numbers = accumulate(block.level == 1 for block in paper.blocks)
        sections, sources = [], paper.sources()
        for _, numbered in groupby(zip(numbers, paper.blocks, strict=True), key=lambda pair: pair[0]):
            blocks = [block for _, block in numbered]
            is_cut = any(len(block.rows) == self._limit for block in blocks)
            links = [button(tr("Show more"), self._more, "link")] if is_cut else []
            if any(block.kind == "picture" for block in blocks):
                links.append(button(tr("On the time axis"), self._show_axis, "link"))
            sections.append(Section(self.shell, paper.title, sources, blocks, row(*links, spacing=12)))
        return sections

    def _more(self) -> None:
        self._limit *= 2
        self.load()

    def _show_axis(self) -> None:
        self.shell.part(TimelineTab).turn_to([self.subject] if self.subject else [])
        self.shell.show_panel("timeline")

    def _save(self) -> None:
        if self.paper:
            arguments = self.subject, self._limit, self.state.filters.value.within
            save_paper(self.shell, tr("Save the dossier"), self.paper.title, jobs.write, *arguments)


def install(shell: Shell) -> None:
    tab = DossierTab(shell)
    shell.part(Steps).add("dossier", tr("Dossier"), tab)
    shell.session.keep("dossier", lambda: tab.subject, tab.turn_to)

    def chosen() -> str | None:
        ids, drawn = shell.state.selection.value.nodes, shell.state.view.value.nodes
        return ids[0] if len(ids) == 1 and (ids[0] not in drawn or drawn[ids[0]].role == "entity") else None

    def show() -> None:
        tab.turn_to(chosen())
        shell.state.select()
        shell.show_panel("dossier")

    action = shell.add_action(
        "graph", tr("Dossier"), show, icon="file", name="dossier", needs_workspace=False, separated=True
    )
    action.setEnabled(False)
    shell.state.selection.watch(lambda _: action.setEnabled(bool(chosen())))
