"""What a feature sees of the window. A feature is a module with `install(shell)`, listed in `app.py`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, QSettings, QTimer, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from explorer.errors import Cancelled, ExplorerError
from explorer.model.graph import Quote, Subgraph
from explorer.progress import Progress
from explorer.settings import app_folder
from explorer.ui.locale.messages import localised
from explorer.ui.shell.background import Dispatcher, Engine, Job, Readers
from explorer.ui.shell.collector import Collector
from explorer.ui.shell.desk import Page
from explorer.ui.shell.notices import Offer
from explorer.ui.shell.session import Session
from explorer.ui.shell.state import Observable, State
from explorer.ui.shell.undo import UndoStack
from explorer.ui.shell.window import Menu, Window
from explorer.ui.widgets.icons import icon as named_icon

if TYPE_CHECKING:
    from explorer.model.findings import Pin
    from explorer.workspace import Workspace

T = TypeVar("T")
Q = TypeVar("Q", bound=QObject)
Failed = Callable[[ExplorerError], object]

_POLL_MILLISECONDS = 2000
_SESSION_MILLISECONDS = 30_000


def preferences() -> QSettings:
    return QSettings(str(app_folder("config") / "window.ini"), QSettings.Format.IniFormat)


class Shell(QObject):
    """`workspace` is None until one is open. Never call it on the UI thread: use `read` or `run`."""

    workspace_changed = Signal()
    """Another workspace is open. Jobs on the old one have been discarded, and their callbacks will not run."""
    data_changed = Signal()
    """The workspace was opened, or someone changed its documents or its graph."""
    send_to_llm = Signal(object)
    """The question panel's button was pressed. Carries the `SearchResult`."""
    error_shown = Signal(object)
    closing = Signal()

    # Requests that one built-in feature answers for the others.
    quote_requested = Signal(object)
    subgraph_requested = Signal(object, str, bool, bool)
    export_requested = Signal(object, str, str, object, object)
    node_requested = Signal(str)
    search_requested = Signal(str, str)
    pin_requested = Signal(object)
    restart_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.settings = preferences()
        self.state = State()
        self.window = Window(self.settings)
        self.desk = self.window.desk
        self.session, self.undo = Session(), UndoStack()
        self.workspace: Workspace | None = None
        self.location: str | None = None
        self.opening = Observable(False)
        self.actions: dict[str, QAction] = {"back": self.window.bar.back, "forward": self.window.bar.forward}
        self._collector = Collector(self)
        self._dispatcher = Dispatcher(self)
        self._dispatcher.ended.connect(self.window.activity.end)
        self._readers = Readers(self._dispatcher)
        self._engines: dict[str, Engine] = {}
        self._retired: list[Engine] = []
        self._latest: dict[str, Job] = {}
        self._bound: list[Job] = []
        self._need_workspace: list[QAction] = []
        self._revision: int | None = None
        self._closed = False
        self.poll = QTimer(self, interval=_POLL_MILLISECONDS)
        self.poll.timeout.connect(self._poll)
        saving = QTimer(self, interval=_SESSION_MILLISECONDS)
        saving.timeout.connect(lambda: self.workspace and self.session.save())
        saving.start()
        self.session.keep("pages", lambda: list(self.desk.shown), self._show_pages)
        self.state.colouring.watch(lambda _: self.window.update())
        self.window.closed.connect(self.close)

    def open(
        self,
        location: str,
        *,
        create: bool = False,
        store: str | None = None,
        then: Callable[[], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        """Switch to a workspace, then call `then()`. On failure the old one stays, and `failed(error)` is called."""

        def connect() -> "Workspace":
            from explorer.workspace import Workspace

            return Workspace(location, create=create, store=store)

        def opened(workspace: "Workspace") -> None:
            self._leave_workspace()
            self.workspace, self.location = workspace, location
            self.state.reset()
            self.window.banner.hide()
            for action in self._need_workspace:
                action.setEnabled(True)
            self.poll.start()
            self.workspace_changed.emit()
            self._show_pages([])
            self.session.resume(location)
            self.desk.history.clear()
            self.undo.clear()
            self.refresh()
            if then:
                then()
            self.opening.set(False)

        def refused(error: ExplorerError) -> None:
            self.opening.set(False)
            (failed or self.show_error)(error)

        self.opening.set(True)
        self.call(connect, opened, failed=refused, key="open")

    def refresh(self) -> None:
        """Emit `data_changed` if the workspace has changed. `poll` does this every two seconds."""

        def compare(revision: int) -> None:
            if revision != self._revision:
                self._revision = revision
                self.data_changed.emit()

        self.read(lambda workspace: workspace.revision(), compare, failed=lambda error: None, key="revision")

    def call(
        self, work: Callable[[], T], done: Callable[[T], object] | None, *, failed: Failed | None = None, key: str = ""
    ) -> Job:
        """Run something light on a thread. A later job with the same `key` discards this one. Errors are shown."""
        job = self._register(Job(work, (), done, failed or self.show_error), key)
        if not self._closed:
            self._readers.submit(job)
        return job

    def read(
        self,
        work: Callable[["Workspace"], T],
        done: Callable[[T], object] | None,
        *,
        failed: Failed | None = None,
        key: str = "",
    ) -> Job | None:
        """`call` with the open workspace. With none open, nothing happens."""
        if not self.workspace:
            return None
        return self._bind(self.call(partial(work, self.workspace), done, failed=failed, key=key))

    def run(
        self,
        function: Callable[..., T],
        *arguments: Any,
        engine: str = "query",
        done: Callable[[T], object] | None = None,
        on_event: Callable[[Any], object] | None = None,
        failed: Failed | None = None,
        key: str = "",
        status: str = "",
    ) -> Job:
        """Run `function(workspace, emit, *arguments)` in a child process; `workspace` is None if none is open.

        The function belongs at the top level of a module that imports no Qt. Its arguments, events and result are
        pickled. Each `engine` name is a process of its own, which takes its jobs in turn: "query" keeps the embedder
        warm, and the window uses "graph", "ingest" and "files".

        With a `status`, the status bar has those words and Cancel, and it takes the job's `Progress` events.
        """

        def heard(event: Any) -> None:
            if status and isinstance(event, Progress):
                self.show_progress(job, event)
            elif on_event:
                on_event(event)

        job = self._bind(self._register(Job(function, arguments, done, failed or self.show_error, heard), key))
        if status:
            self.show_progress(job, status)
        if not self._closed:
            if engine not in self._engines:
                self._engines[engine] = Engine(self._dispatcher, self.location)
            self._engines[engine].submit(job)
        return job

    def discard(self, key: str) -> None:
        """The latest job with this key is no longer wanted."""
        if job := self._latest.pop(key, None):
            job.discard()

    def rest(self, engine: str) -> None:
        """Free an engine's memory. Its next job starts it again."""
        if engine in self._engines:
            self._engines[engine].rest()

    def part(self, kind: type[Q]) -> Q:
        """The one object of its class that an earlier feature made, such as the `Navigator` or the `Canvas`."""
        found = self.findChild(kind) or self.window.findChild(kind)
        assert found is not None
        return found

    @property
    def idle(self) -> bool:
        return not self._dispatcher.out

    def add_panel(self, key: str, title: str, widget: QWidget, *, icon: str) -> None:
        """A panel at the side, for lists that lead to the pages. Keep the title to one short word."""
        self.window.add_side_panel(key, title, widget, icon)

    def add_page(self, key: str, page: Page, shortcut: str = "") -> None:
        """A page that can take the centre."""
        self.window.add_page(key, page, shortcut)

    def show_panel(self, key: str) -> None:
        """Bring a panel or a page into sight."""
        self.window.show_panel(key)

    def add_action(
        self,
        menu: Menu,
        text: str,
        triggered: Callable[[], object],
        *,
        shortcut: str | QKeySequence.StandardKey = "",
        icon: str = "",
        name: str = "",
        needs_workspace: bool = True,
        separated: bool = False,
    ) -> QAction:
        """Add a menu item. With a `name` it is also kept in `actions`, for buttons and context menus."""
        action = QAction(text, self.window)
        action.triggered.connect(lambda: triggered())
        action.setShortcut(QKeySequence(shortcut))
        if icon:
            action.setIcon(named_icon(icon))
            action.setIconVisibleInMenu(False)
        if needs_workspace:
            action.setEnabled(self.workspace is not None)
            self._need_workspace.append(action)
        if name:
            self.actions[name] = action
        self.window.add_to_menu(menu, action, separated)
        return action

    def show_subgraph(self, graph: Subgraph, title: str, *, alone: bool = False, quietly: bool = False) -> None:
        """Highlight it in the present view, or show it `alone`. `quietly` leaves the centre to the page that has it."""
        self.subgraph_requested.emit(graph, title, alone, quietly)

    def show_node(self, node_id: str) -> None:
        """Bring a node into view and select it."""
        self.node_requested.emit(node_id)

    def show_quote(self, quote: Quote) -> None:
        """Open its document at the highlighted words."""
        self.quote_requested.emit(quote)

    def search_in(self, document: str, question: str = "") -> None:
        """Limit questions to one document, and ask this one or the present one."""
        self.search_requested.emit(document, question)

    def export_answer(
        self,
        graph: Subgraph,
        question: str,
        answer: str = "",
        drew_on: Sequence[Quote | None] = (),
        recalled: Sequence[Quote] = (),
    ) -> None:
        """Open the export dialog on an answer and the part of the graph behind it."""
        self.export_requested.emit(graph, question, answer, tuple(drew_on), tuple(recalled))

    def pin(self, what: "Pin | Callable[[Workspace], Pin] | None") -> None:
        """Add it to the findings. See `pinning.py`."""
        self.pin_requested.emit(what)

    def show_error(self, error: Exception | str, offer: Offer | None = None) -> None:
        """A banner that stays until it is closed. A cancellation is not an error, and shows nothing."""
        if not isinstance(error, Cancelled):
            self.window.banner.present(error if isinstance(error, str) else localised(error), offer, error=True)
            self.error_shown.emit(error)

    def show_notice(self, text: str, offer: Offer | None = None) -> None:
        self.window.banner.present(text, offer, error=False)

    def show_progress(self, job: Job, what: str | Progress, *, cancellable: bool = True) -> None:
        """A line in the status bar, until the job ends."""
        self.window.activity.report(job, what, cancellable)

    def close(self) -> None:
        if not self._closed:
            self._leave_workspace()
            self.closing.emit()
            self._closed = True
            for job in self._dispatcher.out:
                job.discard()
            self._readers.close()
            for engine in self._retired:
                engine.join()
            self.state.forget_watchers()
            self.settings.sync()
            self._collector.close()

    def _show_pages(self, keys: list[str]) -> None:
        self.desk.arrange([key for key in keys if key in self.desk.pages] or list(self.desk.pages)[:1])

    def _poll(self) -> None:
        asked = self._latest.get("revision")
        if not (asked and asked.running):
            self.refresh()

    def _register(self, job: Job, key: str) -> Job:
        if key:
            self.discard(key)
            self._latest[key] = job
        self._dispatcher.out.add(job)
        return job

    def _bind(self, job: Job) -> Job:
        self._bound = [*(other for other in self._bound if other.running), job]
        return job

    def _leave_workspace(self) -> None:
        self.poll.stop()
        for job in self._bound:
            job.discard()
        for engine in self._engines.values():
            engine.close()
        self._retired += self._engines.values()
        self._engines, self._revision = {}, None
        self.window.activity.end_all()
        if self.workspace:
            self.session.save()
            self._readers.submit(Job(self.workspace.close, (), None, lambda error: None))
            self.workspace = None
