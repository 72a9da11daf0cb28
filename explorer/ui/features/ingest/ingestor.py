"""From a drop to a graph: the dialog, the progress, Cancel, and watching the folders."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from explorer.errors import Cancelled, EmbeddingModelChangedError, ExplorerError
from explorer.progress import Progress
from explorer.text import stable_id
from explorer.ui.features.ingest import jobs
from explorer.ui.locale import number, tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell.background import Job
from explorer.ui.shell.dialogs import choose_path, confirm
from explorer.ui.shell.locations import location_name
from explorer.ui.shell.samples import sample_at
from explorer.ui.shell.shell import Shell

if TYPE_CHECKING:
    from explorer.ui.features.ingest.dialog import Stored
    from explorer.workspace import Workspace
    from explorer.workspace.indexing import IngestReport


class Ingestor(QObject):
    changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._jobs: list[Job] = []
        self._watcher: Job | None = None
        shell.window.dropped.connect(self.offer)
        shell.workspace_changed.connect(self._start_afresh)

    @property
    def busy(self) -> bool:
        return any(job.running for job in self._jobs)

    @property
    def watching(self) -> bool:
        return self._remembered("watch", False)

    def browse(self) -> None:
        choose_path(self._shell.window, "folder", tr("Choose a folder of documents"), self.offer)

    def browse_files(self) -> None:
        choose_path(self._shell.window, "files", tr("Choose documents"), self.offer)

    def browse_web(self) -> None:
        from explorer.ui.features.ingest.dialog import ask_addresses

        ask_addresses(self._shell.window, self.offer)

    def offer(self, paths: Sequence[Path | str]) -> None:
        """Ask where these go and with what settings. Text is a web address. A dropped workspace is simply opened."""
        from explorer.ui.features.ingest.dialog import IngestDialog

        shell, local = self._shell, [path for path in paths if isinstance(path, Path)]

        def stored(workspace: "Workspace") -> "tuple[Stored, bool]":
            sources = workspace.sources()
            is_own = sample_at(workspace.location) is None
            belongs = all((is_own and p.is_file()) or any(map(p.resolve().is_relative_to, sources)) for p in local)
            belongs &= is_own or local == list(paths)
            settings = workspace.settings()
            if paths:
                settings = settings.model_copy(update={"profile": workspace.profile_for(paths[0])})
            return (settings, workspace.embedding_model()), belongs or not sources

        def ask(found: "tuple[Stored, bool] | None") -> None:
            current = (location_name(shell.location or ""), found[0]) if found else None
            IngestDialog(shell.window, paths, current, bool(found and found[1]), go)

        def go(new: Path | None, options: dict[str, Any]) -> None:
            def begin() -> None:
                self._remember("vectors", options["vectors"])
                self.start(paths, options)

            if new:
                shell.open(str(new), create=True, then=begin)
            else:
                begin()

        if len(local) == 1 and local[0].suffix.lower() == ".graph":
            shell.open(str(local[0]))
        elif shell.workspace:
            shell.read(stored, ask, failed=lambda error: ask(None))
        else:
            ask(None)

    def start(
        self,
        paths: Sequence[Path | str] = (),
        options: Mapping[str, Any] | None = None,
        job: Callable[..., "IngestReport"] = jobs.ingest,
    ) -> None:
        options = {"vectors": self._remembered("vectors", True), "fetch": False, **(options or {})}
        # What a search found must never come back as an address that the user gave.
        is_saving = job is jobs.save_from_web
        again = partial(self.start, paths, options, job if is_saving else jobs.ingest)

        def failed(error: ExplorerError) -> None:
            self._finished()
            if isinstance(error, EmbeddingModelChangedError) and not is_saving:
                self._offer_reembedding(lambda: self.start(paths, {**options, "reembed": True}))
            elif isinstance(error, Cancelled):
                words = tr("Stopped. What was read so far is kept.")
                self._shell.show_notice(words, (tr("Continue"), again))
            else:
                self._shell.show_error(error, (tr("Try again"), again))

        def done(report: "IngestReport") -> None:
            if report.embedded or report.learned:
                self._shell.rest("ingest")
            self._finished()
            self._tell(report, () if is_saving else paths, quietly=job is jobs.ingest_only)

        self._enqueue(job, list(paths), options, done=done, failed=failed)

    def update(self) -> None:
        """The one start with no paths that also asks the web sites."""
        self.start((), {"fetch": True})

    def save_from_web(self, addresses: Sequence[str]) -> None:
        self.start(addresses, job=jobs.save_from_web)

    def add_vectors(self) -> None:
        self._remember("vectors", True)
        self.start()

    def forget(self, source: Path | str) -> None:
        self._enqueue(jobs.forget, source, done=lambda _: self._finished(), failed=self._failed)

    def relocate(self, source: Path, *, is_file: bool) -> None:
        def move(chosen: list[Path]) -> None:
            self._enqueue(jobs.relocate, source, chosen[0], done=lambda _: self.start(), failed=self._failed)

        choose_path(
            self._shell.window, "file" if is_file else "folder", tr("Where is “{name}” now?", name=source.name), move
        )

    def check_columns(self, paths: Sequence[str]) -> None:
        from explorer.ui.features.ingest.columns import Choices, open_columns

        def read_again(choices: Choices) -> None:
            self._enqueue(jobs.choose_columns, choices, done=lambda _: self._finished(), failed=self._failed)

        open_columns(self._shell, paths, read_again)

    def cancel(self) -> None:
        for job in self._jobs:
            job.cancel()

    def set_watching(self, on: bool) -> None:
        self._remember("watch", on)
        self._stop_watcher()
        self._resume_watching()
        self.changed.emit()

    def _enqueue(self, function: Callable[..., Any], *arguments: Any, **callbacks: Any) -> None:
        self._stop_watcher()
        job = self._shell.run(
            function, *arguments, engine="ingest", on_event=lambda p: self._progress(job, p), **callbacks
        )
        if not self.busy:
            self._progress(job, Progress("scan"))
        self._jobs = [*(other for other in self._jobs if other.running), job]
        self.changed.emit()

    def _progress(self, job: Job, progress: Progress) -> None:
        # The graph is read again when it is ready, not at every batch of files or vectors.
        self._shell.poll.stop()
        if progress.stage == "ready":
            self._shell.refresh()
        self._shell.show_progress(job, progress, cancellable=job is not self._watcher)

    def _finished(self) -> None:
        self._shell.poll.start()
        self._shell.refresh()
        self._resume_watching()
        self.changed.emit()

    def _failed(self, error: ExplorerError) -> None:
        self._finished()
        self._shell.show_error(error)

    def _tell(self, report: "IngestReport", paths: Sequence[Path | str] = (), *, quietly: bool) -> None:
        files = (tr("Show files"), lambda: self._shell.show_panel("files"))
        warnings = "\n".join(map(localised, report.warnings))
        if report.unconfirmed:
            from_web = any("site" in getattr(warning, "values", ()) for warning in report.warnings)
            remove = partial(self._offer_removal, report.unconfirmed, paths, from_web=from_web)
            self._shell.show_error(warnings, (tr("Remove…"), remove))
        elif warnings:
            self._shell.show_error(warnings)
        elif unfetched := [each for each in report.problems if each.url in paths and not each.fetched]:
            self._shell.show_error("\n".join(f"{each.url}: {localised(each.reason or '')}" for each in unfetched))
        elif report.problems and (report.read or any(isinstance(path, str) for path in paths)):
            words = trn(
                "{n} file could not be read in full.", "{n} files could not be read in full.", len(report.problems)
            )
            self._shell.show_notice(words, files)
        elif report.guessed:
            count = len(report.guessed)
            words = trn(
                "In {n} file the test's column is a guess.", "In {n} files the test's column is a guess.", count
            )
            self._shell.show_notice(words, (tr("Check the columns…"), lambda: self.check_columns(report.guessed)))
        elif not quietly:
            counts = {name: number(getattr(report, name)) for name in ("read", "unchanged", "removed")}
            self._shell.show_notice(
                tr("Up to date. Files read: {read}, unchanged: {unchanged}, removed: {removed}.", **counts)
            )

    def _offer_removal(self, count: int, paths: Sequence[Path | str], *, from_web: bool) -> None:
        title = trn("Remove {n} document?", "Remove {n} documents?", count)
        explanation = tr(
            "Their files are not in the folder. If it is on a drive or a share, check that the right one is there."
        )
        options = {"yes": True, "fetch": from_web}
        if from_web:
            explanation = tr("They are no longer in their folder, or on their site.")
        confirm(self._shell.window, title, tr("Remove"), explanation, lambda: self.start(paths, options))

    def _offer_reembedding(self, reembed: Callable[[], object]) -> None:
        explanation = tr(
            "This workspace's vectors were made by another model, and the two kinds cannot be compared. "
            "Nothing has been changed yet. Switching computes the vector of every passage again."
        )
        confirm(self._shell.window, tr("Switch the embedding model?"), tr("Embed again"), explanation, reembed)

    def _resume_watching(self) -> None:
        def on_event(event: "Progress | IngestReport") -> None:
            if not isinstance(event, Progress):
                self._tell(event, quietly=True)
            elif event.stage == "watch":
                self._rest(watcher)
            elif event.stage != "scan" and (event.total or event.stage != "read"):
                self._progress(watcher, event)

        def failed(error: ExplorerError) -> None:
            self.set_watching(False)
            self._shell.show_error(error, (tr("Watch again"), lambda: self.set_watching(True)))

        if self.watching and not self.busy and not self._watcher:
            vectors = self._remembered("vectors", True)
            watcher = self._shell.run(jobs.watch, vectors, engine="ingest", on_event=on_event, failed=failed)
            self._watcher = watcher

    def _rest(self, watcher: Job) -> None:
        self._shell.window.activity.end(watcher)
        if not self._shell.poll.isActive():
            self._shell.poll.start()

    def _stop_watcher(self) -> None:
        if self._watcher:
            self._watcher.cancel()
            self._watcher.discard()
            self._rest(self._watcher)
            self._watcher = None

    def _start_afresh(self) -> None:
        self._jobs, self._watcher = [], None
        self._resume_watching()
        self.changed.emit()

    def _remembered(self, name: str, default: bool) -> bool:
        return bool(self._shell.settings.value(f"{name}/{stable_id(self._shell.location)}", default, bool))

    def _remember(self, name: str, value: bool) -> None:
        self._shell.settings.setValue(f"{name}/{stable_id(self._shell.location)}", value)


def install(shell: Shell) -> None:
    ingestor = Ingestor(shell)
    add = shell.add_action
    add("file", tr("Add folder…"), ingestor.browse, shortcut="Ctrl+N", icon="add", name="add", needs_workspace=False)
    add("file", tr("Add files…"), ingestor.browse_files, needs_workspace=False)
    add("file", tr("Add web pages…"), ingestor.browse_web, needs_workspace=False)
    add("file", tr("Update from the folders"), ingestor.update, shortcut="F5", name="update")
    add("file", tr("Index settings…"), lambda: ingestor.offer([]), name="settings")
