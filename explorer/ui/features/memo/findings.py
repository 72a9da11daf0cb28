"""The Findings tab: the report's outline, beside the current finding with its title and note."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSplitter

from explorer.model.findings import Finding, Pin
from explorer.ui.features.corrections.actions import Corrector
from explorer.ui.features.export.paper_dialog import save_paper
from explorer.ui.features.memo import jobs
from explorer.ui.features.memo.outline import Outline
from explorer.ui.features.memo.preview import preview
from explorer.ui.locale import language, tr
from explorer.ui.shell.dialogs import ask_text
from explorer.ui.shell.locations import location_name
from explorer.ui.shell.panel import Panel
from explorer.ui.shell.pinning import pin_key
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Feed, boxed, button, column, empty_state, having, icon_button, row

_ROOM_FOR_TWO_COLUMNS = 640
_NOTE_LINES = 4


class FindingsTab(Panel):
    """`drafts` has the words that are typed and not yet saved, by finding. They outlast a refusal and a restart."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.drafts: dict[str, dict[str, str]] = {}
        self._sent: dict[str, dict[str, str]] = {}
        self._shown: Finding | None = None
        self._report_title = ""
        self._corrector = shell.part(Corrector)
        self._corrector.counted.connect(self.invalidate)
        shell.workspace_changed.connect(self._start_afresh)
        shell.session.keep("findings", lambda: {"drafts": dict(self.drafts), "title": self._report_title}, self._resume)

    def build(self) -> None:
        self.outline, self.feed, self._empty = Outline(), Feed(margin=0), Feed()
        self.title = having(QLineEdit(placeholderText=tr("Title")), accessibleName=tr("Title"))
        self.note = QPlainTextEdit(placeholderText=tr("Your own words on it, for the report"), tabChangesFocus=True)
        self.note.setAccessibleName(tr("Your note"))
        self.note.setFixedHeight(_NOTE_LINES * (self.fontMetrics().lineSpacing() + 1) + 22)
        for field in (self.title, self.note):
            field.setAcceptDrops(False)
            field.installEventFilter(self)
            field.textChanged.connect(self._typed)
        self.title.returnPressed.connect(self.note.setFocus)
        self.outline.currentRowChanged.connect(self._show_current)
        self.outline.moved.connect(lambda numbers, before: self._apply("move", *numbers, before=before))
        self.outline.removal_asked.connect(self._remove)
        self.outline.title_asked.connect(lambda: self.title.setFocus(Qt.FocusReason.ShortcutFocusReason))
        self.outline.activated.connect(lambda _: self.note.setFocus())
        self.setFocusProxy(self.outline)
        self._need_findings = (
            icon_button("up", tr("Move up (Alt+Up)"), partial(self.outline.step, -1)),
            icon_button("down", tr("Move down (Alt+Down)"), partial(self.outline.step, 1)),
            icon_button("close", tr("Remove (Del)"), self._remove),
            button(tr("Report…"), self.write_report, "primary"),
        )
        adding = button(tr("+ Heading"), self._add_heading, "link"), button(tr("+ Text"), self._add_text, "link")
        *arranging, report = self._need_findings
        head = row(*adding, row(*arranging, spacing=0), None, report, spacing=10, margin=(12, 8, 12, 8))
        self._body = QSplitter(handleWidth=1, childrenCollapsible=False)
        self._body.addWidget(boxed(column(self.outline, margin=(8, 6, 4, 0))))
        self._body.addWidget(boxed(column(self.title, self.note, self.feed, margin=(12, 10, 12, 0))))
        self._body.setSizes([4_000, 6_000])
        advice = tr(
            "{key} pins the quote, fact, path, answer or view that you are looking at. Here you put them in order, "
            "add your own words and write the report.",
            key=pin_key(),
        )
        self._empty.fill(empty_state("finding", tr("No findings yet"), advice))
        self.setLayout(column(boxed(head, name="header"), self._body, self._empty, spacing=0, grow=self._body))
        self._show([])

    def load(self) -> None:
        self.shell.read(lambda workspace: workspace.findings.all(), self._loaded, key="findings")

    def write_report(self) -> None:
        def remember(title: str) -> None:
            self._report_title = title

        self._save_drafts()
        title = self._report_title or location_name(self.shell.location or "")
        save_paper(self.shell, tr("Write the report"), title, jobs.report, titled=remember)

    def showEvent(self, event: QShowEvent) -> None:
        # A pin from the command line or from a colleague raises no revision.
        self._stale = True
        super().showEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.layout():
            self._fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self._save_drafts()
        return False

    def _fit(self) -> None:
        is_wide = self.width() >= _ROOM_FOR_TWO_COLUMNS
        self._body.setOrientation(Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical)

    def _loaded(self, findings: list[Finding]) -> None:
        saved = {str(finding.number): _words_of(finding) for finding in findings}
        self.drafts = {key: words for key, words in self.drafts.items() if saved.get(key, words) != words}
        self._sent, known = {}, {finding.number for finding in self.outline.findings}
        self._show(findings)
        if (new := self._shown) and new.pin.kind == "text" and not new.note and new.number not in known:
            self.note.setFocus()

    def _show(self, findings: list[Finding]) -> None:
        if findings != self.outline.findings:
            self.outline.fill(findings)
        self._fit()
        self._body.setVisible(bool(findings))
        self._empty.setHidden(bool(findings))
        for each in self._need_findings:
            each.setEnabled(bool(findings))
        self._show_current()

    def _show_current(self) -> None:
        was, finding = self._shown, self.outline.current
        self._shown = None
        words = self.drafts.get(str(finding.number), _words_of(finding)) if finding else {"title": "", "note": ""}
        is_same = was and finding and was.number == finding.number
        if not is_same or words != self._typed_words():
            self.title.setText(words["title"])
            self.note.setPlainText(words["note"])
        self._shown = finding
        if not (finding and was and replace(was, note=finding.note) == finding):
            self._preview(finding)

    def _preview(self, finding: Finding | None) -> None:
        def show(pictures: list[bytes]) -> None:
            self.feed.fill(*(preview(self.shell, finding, pictures) if finding else ()))

        show([])
        self.shell.discard("finding")
        if finding and (finding.pin.drawing or any(block.svg for block in finding.pin.blocks)):
            self.shell.run(jobs.pictures, finding.pin, language(), engine="files", done=show, key="finding")

    def _typed_words(self) -> dict[str, str]:
        title = " ".join(self.title.text().split())
        return {"title": title, "note": "\n".join(map(str.rstrip, self.note.toPlainText().strip().splitlines()))}

    def _typed(self) -> None:
        if finding := self._shown:
            words, key = self._typed_words(), str(finding.number)
            if finding.pin.kind == "heading":
                words["title"] = words["title"] or finding.pin.title
            self.drafts[key] = words
            if words == _words_of(finding) and key not in self._sent:
                del self.drafts[key]

    def _save_drafts(self) -> None:
        for key, words in self.drafts.items():
            if words != self._sent.get(key):
                self._sent[key] = words
                self._apply("write", int(key), **words)

    def _add_heading(self) -> None:
        """Above the current finding, or after the current heading's section. From the last of several, at the end."""
        row = max(0, self.outline.currentRow())
        rest = self.outline.findings[row:]
        if rest and (rest[0].pin.kind == "heading" or (row and len(rest) == 1)):
            rest = [finding for finding in rest[1:] if finding.pin.kind == "heading"]
        add = partial(self._apply, "heading", before=rest[0].number if rest else 0)
        ask_text(self.shell.window, tr("New heading"), tr("Add"), "", add)

    def _add_text(self) -> None:
        """Below the current finding."""
        rest = self.outline.findings[self.outline.currentRow() + 1 :]
        self._apply("pin", Pin("text"), before=rest[0].number if rest else 0)

    def _remove(self) -> None:
        if chosen := self.outline.chosen:
            self._apply("remove", *chosen)

    def _apply(self, verb: str, *arguments: Any, **options: Any) -> None:
        if self.shell.workspace:
            self._corrector.apply(f"findings.{verb}", *arguments, **options)

    def _resume(self, saved: dict[str, Any]) -> None:
        self.drafts, self._report_title = dict(saved["drafts"]), saved["title"]

    def _start_afresh(self) -> None:
        self.drafts, self._sent, self._report_title = {}, {}, ""
        if self.layout():
            self._show([])


def _words_of(finding: Finding) -> dict[str, str]:
    return {"title": finding.pin.title, "note": finding.note}
