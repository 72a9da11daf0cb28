"""The last stage of an ingest: the fact model's findings go into the workspace, a wave at a time."""

import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.batches import batches
from explorer.errors import Cancelled, ModelError, WorkspaceBusyError
from explorer.index_settings import IndexSettings
from explorer.ingest import learning
from explorer.ingest.learning import Result
from explorer.llm.model_files import model_folder
from explorer.progress import Progress, Report
from explorer.settings import DEFAULT_EMBEDDING_MODEL
from explorer.store.protocol import Store
from explorer.workspace.deadline import for_seconds
from explorer.workspace.embedding import stored_model
from explorer.workspace.succession import Succession

if TYPE_CHECKING:
    from explorer.llm.facts.model import FactModel

_WAVE_SECONDS = 60
_DOCUMENTS_AT_ONCE = 200


class Learner:
    """The writer's lock is held only while a wave is saved. `derive` then brings the graph in line with it."""

    def __init__(self, store: Store, settings: IndexSettings, derive: Callable[[Report], None], report: Report) -> None:
        self._store, self._profile, self._derive, self._report = store, settings.all_profiles, derive, report
        self._is_on, self._progress = settings.learned_facts, Progress("graph")

    def follow_settings(self, *, may_load: bool) -> int:
        """Returns how many documents the model read. Raises `ModelError`."""
        store = self._store
        if not self._is_on:
            self._save(learning.unlearn(store, learning.already_read(store.records), self._profile))
        elif may_load and (waiting := learning.unread(store)):
            model, self._progress = self._model(), Progress("facts", 0, len(waiting))
            self._save(learning.learn(store, waiting, model, self._profile, self._alive))
            return len(waiting)
        return 0

    def _model(self) -> "FactModel":
        """On a laptop with no network, the folder that was named as the embedder may hold the default one."""
        from explorer.llm.facts.model import load_fact_model

        if (name := stored_model(self._store)) and Path(name).is_dir():
            with suppress(ModelError):
                return load_fact_model(Path(name))
        return load_fact_model(model_folder(DEFAULT_EMBEDDING_MODEL, self._report))

    def _alive(self) -> None:
        self._report(self._progress)

    def _save(self, results: Generator[Result, None, None]) -> None:
        wave, began = list[Result](), time.monotonic()
        try:
            with closing(results):
                for done, result in enumerate(results, 1):
                    wave.append(result)
                    self._progress = replace(self._progress, done=done)
                    self._alive()
                    if time.monotonic() - began > _WAVE_SECONDS:
                        self._save_when_free(wave)
                        wave, began = [], time.monotonic()
            self._save_when_free(wave)
        except Cancelled:
            # What was found so far is worth keeping, unless saving it would keep the user waiting.
            with suppress(Cancelled, WorkspaceBusyError):
                self._save_wave(wave, for_seconds(3))
            raise

    def _save_when_free(self, wave: Sequence[Result]) -> None:
        while wave:
            with suppress(WorkspaceBusyError):
                self._save_wave(wave, lambda progress: self._alive())
                return
            self._alive()

    def _save_wave(self, wave: Sequence[Result], report: Report) -> None:
        """A document that another writer changed meanwhile is left for the next ingest."""
        store = self._store
        with store.writing():
            succession = Succession(store, self._profile)
            stamps = {document.path: document.stamp for document in store.evidence.documents()}
            for batch in batches((each for each in wave if stamps.get(each.path) == each.stamp), _DOCUMENTS_AT_ONCE):
                report(self._progress)
                changes = {result.path: result.change for result in batch if result.change}
                stored = {evidence.document.path: evidence for evidence in store.evidence.load(changes)}
                stale = {path for path, (before, _) in changes.items() if stored[path].findings != before}
                if changed := [path for path in changes if path not in stale]:
                    succession.before_change(changed)
                    store.evidence.replace([replace(stored[p], findings=changes[p][1], withdrawn=()) for p in changed])
                mark = learning.mark_read if self._is_on else learning.mark_unread
                mark(store.records, [result.path for result in batch if result.path not in stale])
            succession.settle(finished=True)
            self._derive(report)
