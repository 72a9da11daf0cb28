"""The banner for errors and notices, and the status bar's line of progress."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from explorer.progress import Progress
from explorer.ui.locale import number, tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.background import Job
from explorer.ui.widgets import Text, button, icon_button, menu_text, restyle, row

Offer = tuple[str, Callable[[], object]]
"""A button's text, and what it does."""

_NOTICE_MILLISECONDS = 12_000


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.message = Text(lines=6)
        self.offer = button("", self._accept, "link")
        self._action: Callable[[], object] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        close = icon_button("close", tr("Close"), self.hide)
        self.setLayout(row(self.message, self.offer, close, spacing=10, margin=(10, 1, 3, 1), grow=self.message))
        self.line_height = self.message.sizeHint().height() + 10
        self.hide()

    def present(self, text: str, offer: Offer | None, *, error: bool) -> None:
        self.message.setText(text)
        words, self._action = offer or ("", None)
        self.offer.setText(menu_text(words))
        self.offer.setVisible(offer is not None)
        restyle(self, "error" if error else "notice")
        self._timer.stop()
        if not error:
            self._timer.start(_NOTICE_MILLISECONDS if offer or len(text) > 90 else _NOTICE_MILLISECONDS // 3)
        self.show()

    def _accept(self) -> None:
        self.hide()
        if self._action:
            self._action()


class Line(NamedTuple):
    text: str = ""
    done: int = 0
    total: int = 0
    cancellable: bool = False


class Activity(QWidget):
    """Of several jobs under way, it shows the latest that can be cancelled, or else the latest."""

    changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[Job, Line] = {}
        self.text, self._bar = Text(kind="small", lines=1), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(140)
        self.cancel = button(tr("Cancel"), self._cancel, "link")
        self.setLayout(row(8, self._bar, self.cancel, self.text, spacing=8))
        self.setMaximumWidth(720)
        self._show()

    def report(self, job: Job, what: str | Progress, cancellable: bool) -> None:
        said = (what, 0, 0) if isinstance(what, str) else (_describe(what), what.done, what.total)
        self.lines[job] = Line(*said, cancellable)
        self._show()

    def end(self, job: Job) -> None:
        if self.lines.pop(job, None):
            self._show()

    def end_all(self) -> None:
        self.lines.clear()
        self._show()

    def _job(self) -> Job | None:
        return max(reversed(self.lines), key=lambda job: self.lines[job].cancellable, default=None)

    def _show(self) -> None:
        job = self._job()
        line = Line() if not job else Line(tr("Stopping…")) if job.cancelled_at else self.lines[job]
        self.text.setText(line.text)
        self.setVisible(bool(job))
        self._bar.setVisible(bool(job))
        set_fraction(self._bar, line.done, line.total)
        self.cancel.setVisible(line.cancellable)
        self.changed.emit(line)

    def _cancel(self) -> None:
        if job := self._job():
            job.cancel()
            self._show()


def set_fraction(bar: QProgressBar, done: int, total: int) -> None:
    """A download's bytes do not fit the bar's integers. With no total it shows only that work goes on."""
    bar.setRange(0, 1000 if total else 0)
    bar.setValue(min(1000, 1000 * done // total) if total else 0)


def _describe(progress: Progress) -> str:
    counts = {"done": number(progress.done), "total": number(progress.total)}
    under_way = counts | {"done": number(progress.done + 1)}
    match progress.stage:
        case "scan":
            return tr("Looking through the files…")
        case "fetch":
            doing = tr("Fetching page {done} of {total}", **under_way) if progress.total else tr("Reading the sitemap…")
            return f"{doing} · {progress.detail}"
        case "read":
            return tr("Reading files: {done} of {total}", **counts) + (progress.detail and f" · {progress.detail}")
        case "graph":
            return tr("Building the graph…")
        case "ready":
            return tr("The graph is ready.")
        case "model":
            return tr("Downloading the embedding model…") if progress.total else tr("Loading the embedding model…")
        case "vectors":
            return tr("Computing vectors: {done} of {total}. You can explore and search meanwhile.", **counts)
        case "find":
            return tr("Searching files: {done} of {total}", **counts)
        case "grid":
            return tr("Asking document {done} of {total}", **under_way) + f" · {progress.detail}"
        case "values":
            return tr("Picking out value {done} of {total}", **under_way)
        case "facts":
            return tr("Finding more facts: {done} of {total}. You can explore and search meanwhile.", **counts)
        case "copy":
            return tr("Copying documents: {done} of {total}", **counts)
        case "refine":
            return tr("Refining passage {done} of {total}", **under_way)
        case "summarise":
            return tr("Summarising theme {done} of {total}", **under_way)
        case "generate":
            return tr("Writing questions")
        case "evaluate":
            return tr("Evaluating")
    return localised(progress.detail)
