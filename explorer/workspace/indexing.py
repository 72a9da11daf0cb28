"""Ingest from end to end: files, then the graph, then vectors, then learned facts."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from explorer.edits.journal import Journal
from explorer.edits.replay import Replay
from explorer.errors import Cancelled, InputError, ModelError, WorkspaceBusyError
from explorer.garbage import fewer_collections
from explorer.index_settings import IndexSettings
from explorer.ingest.derive import derive, is_derived
from explorer.ingest.pipeline import Changes, Pipeline
from explorer.ingest.refine import lost_findings
from explorer.ingest.refine_themes import drop_summaries
from explorer.ingest.sources import Source, Sources, relocation
from explorer.ingest.vectors import embed_passages
from explorer.ingest.web.pages import Pages
from explorer.messages import Message, sentences
from explorer.model.evidence import Document
from explorer.model.web import WebRequest
from explorer.profile import Profile
from explorer.progress import Progress, Report, silent
from explorer.store.fast_graphrag import StockDirectory
from explorer.store.protocol import Record, Store
from explorer.workspace.card_corrections import correct_cards
from explorer.workspace.deadline import for_seconds
from explorer.workspace.embedding import adopt_model, check_same_model, choose_model
from explorer.workspace.learning import Learner
from explorer.workspace.own_tags import index_own_tags
from explorer.workspace.profiles import after_following, with_profile, without_source
from explorer.workspace.publishing import publish, refuse_new_sources
from explorer.workspace.restating import restate
from explorer.workspace.succession import Succession
from explorer.workspace.themes import forget_themes
from explorer.workspace.view_nodes import follow_viewed_nodes

if TYPE_CHECKING:
    from explorer.ingest.web.forgetting import Parting
    from explorer.ingest.web.refresh import Refresh

_SETTING = ("setting", "index")


@dataclass(frozen=True, slots=True)
class IngestReport:
    """`problems` lists every file of the workspace that is not wholly read, whether or not this run tried it.

    `unconfirmed` counts documents whose files are gone, and that are too many to remove without a yes.
    `guessed` are the checklists just read in which a table's test column is a guess.
    """

    read: int
    unchanged: int
    removed: int
    embedded: int
    problems: tuple[Document, ...]
    warnings: tuple[str, ...]
    unconfirmed: int = 0
    guessed: tuple[str, ...] = ()
    learned: int = 0
    """How many documents the fact model read."""


@dataclass(frozen=True, slots=True)
class IngestRequest:
    """With no `roots` and no addresses, all that is already followed. `settings` holds only those that change."""

    roots: Sequence[Path] = ()
    settings: dict[str, Any] = field(default_factory=dict)
    vectors: bool = True
    embedding_model: str | None = None
    reembed: bool = False
    retry: bool | Collection[str] = False
    yes: bool = False
    profile: Profile | None = None
    web: WebRequest = field(default_factory=WebRequest)
    written: Collection[Path] = ()
    """The only files that have changed, where a watcher knows them."""


def stored_settings(store: Store) -> IndexSettings:
    return IndexSettings.model_validate(store.records.get(*_SETTING) or {})


def _store_settings(store: Store, settings: IndexSettings) -> None:
    store.records.put([Record(*_SETTING, settings.model_dump(mode="json"))])


def refresh_graph(store: Store, report: Report = silent) -> None:
    """Follow a change of evidence or of the journal. The caller holds the writer's lock."""
    _derive_pending(store, report)
    publish(store, stored_settings(store).all_profiles, report)


def catch_up(store: Store, report: Report = silent) -> None:
    """Derive the graph of what a stopped ingest had read. The caller holds the writer's lock."""
    if not is_derived(store):
        Succession(store, stored_settings(store).all_profiles).settle(finished=False)
        _derive_pending(store, report)


def finish_pending_graph(store: Store) -> None:
    """For a store that gains evidence as it is opened."""
    if isinstance(store, StockDirectory) and not is_derived(store):
        with store.writing():
            _derive_pending(store, silent)


def _derive_pending(store: Store, report: Report) -> None:
    revision, blocks = store.revision(), set[str]()
    if not is_derived(store):
        forget_themes(store)
        drop_summaries(store)
        correct_cards(store, journal := Journal(store))
        restate(store, journal)
        blocks = derive(store, Replay(journal), report)
        forget_themes(store)
        follow_viewed_nodes(store)
    index_own_tags(store, revision, blocks)
    store.evidence.prune()


def _guessed(store: Store, paths: Collection[str]) -> tuple[str, ...]:
    documents = store.evidence.documents() if paths else ()
    return tuple(d.path for d in documents if d.path in paths and not all(table.is_sure for table in d.tables))


def _problems(store: Store) -> tuple[Document, ...]:
    return tuple(document for document in store.evidence.documents() if document.is_problem)


def _count_unplaced(store: Store) -> int:
    return Journal(store).count_unplaced() + sum(lost_findings(store.records).values())


class Indexer:
    def __init__(self, store: Store, own_paths: Collection[Path], home: Path | None) -> None:
        self._store, self._is_own, self._home = store, own_paths.__contains__, home

    def sources(self) -> Sources:
        return Sources(self._store, self._home)

    def source_of(self, document: str) -> Source | None:
        sources = self.sources()
        source = sources.owner(document)
        return source if source and not source.site and relocation.is_here(sources, source) else None

    @fewer_collections()
    def ingest(self, request: IngestRequest, report: Report) -> IngestReport:
        model = choose_model(self._store, request.embedding_model, reembed=request.reembed)
        if request.vectors and not request.reembed:
            check_same_model(self._store)
        with self._store.writing():
            unplaced = _count_unplaced(self._store)
            changes = self._read(request, report)
            _derive_pending(self._store, report)
        report(Progress("ready"))
        embedded, learned, has_models = 0, 0, request.vectors
        if request.vectors and (request.reembed or self._store.search.unembedded()):
            try:
                embedder = adopt_model(self._store, model, report, reembed=request.reembed)
                embedded = embed_passages(self._store, embedder, report)
            except ModelError as error:
                has_models = False
                changes.warnings.append(
                    sentences(error, Message("Keyword and graph search work; ingest again to add the vectors."))
                )
        try:
            learner = Learner(self._store, stored_settings(self._store), partial(_derive_pending, self._store), report)
            learned = learner.follow_settings(may_load=has_models)
        except ModelError as error:
            advice = Message(
                "The rules' facts are there. Ingest again to add the model's, or switch learned facts off."
            )
            changes.warnings.append(sentences(error, advice))
        if (more := _count_unplaced(self._store) - unplaced) > 0:
            changes.warnings.append(
                Message(
                    "Corrections and LLM findings that could not be placed: {count:,}. "
                    "Review, or `edit unplaced`, lists them.",
                    count=more,
                )
            )
        changes.warnings += publish(self._store, stored_settings(self._store).all_profiles, report)
        unread = _problems(self._store)
        return IngestReport(
            len(changes.read),
            changes.unchanged,
            len(changes.removed),
            embedded,
            unread,
            tuple(changes.warnings),
            changes.unconfirmed,
            _guessed(self._store, set(changes.read)),
            learned,
        )

    def watch(self, on_change: Callable[[IngestReport], object], vectors: bool, report: Report) -> NoReturn:
        from explorer.ingest.sources.watch import Watcher

        warnings: tuple[str, ...] = ()
        written: Collection[Path] = ()
        with Watcher([source for source in self.sources().on_disk if not source.is_foreign], self._is_own) as watcher:
            while True:
                try:
                    done = self.ingest(IngestRequest(vectors=vectors, written=written), report)
                except WorkspaceBusyError:
                    report(Progress("watch"))
                    continue
                if done.read or done.removed or done.embedded or done.learned or done.warnings != warnings:
                    on_change(done)
                warnings = done.warnings
                changed = watcher.wait(lambda: report(Progress("watch")))
                # Only a look at everything tells whether what was warned of still holds.
                written = () if warnings else changed

    def forget(self, what: Path | str, before: Callable[[Callable[[str], bool]], None]) -> None:
        """Text is a web address. `before` is given a test for the paths of the documents that are about to go."""
        store = self._store
        with store.writing():
            sources, settings = self.sources(), stored_settings(store)
            succession = Succession(store, settings.all_profiles)
            source, parting = self._to_forget(sources, what)
            if parting and not parting.is_whole:
                before(parting.holds)
                parting.carry_out(Pages(store.records))
                succession.before_change(paths := list(filter(parting.holds, sources.owned_paths([source]))))
                store.evidence.remove(paths)
            else:
                before(lambda path: sources.owner(path) == source)
                if parting:
                    parting.carry_out(Pages(store.records))
                settings = without_source(settings, source, sources.all)
                sources.forget([source], succession.before_change)
                _store_settings(store, settings)
            succession.settle(finished=True)
            refresh_graph(store)

    def _to_forget(self, sources: Sources, what: Path | str) -> "tuple[Source, Parting | None]":
        if isinstance(what, Path) and not (source := sources.at(what)).site:
            return source, None
        from explorer.ingest.web.forgetting import parting_at, parting_with_site

        pages = Pages(self._store.records)
        parting = parting_with_site(pages, source) if isinstance(what, Path) else parting_at(pages, sources, what)
        return parting.source, parting

    def relocate(self, old: Path, new: Path) -> None:
        with self._store.writing():
            sources = self.sources()
            if (source := sources.at(old)).site:
                raise InputError("{site} is a web site, and has no folder to be found.", site=source.site)
            relocation.relocate(sources, source, new)

    def _read(self, request: IngestRequest, report: Report) -> Changes:
        store = self._store
        settings = stored_settings(store).changed(request.settings)
        if request.settings.get("thorough"):
            from explorer.ingest.extract.thorough import fetch_tagger

            fetch_tagger(report)
        sources = self.sources()
        is_everything = not (request.roots or request.web.addresses)
        if not is_everything:
            refuse_new_sources(store)
        relocation.find_again(sources, request.roots)
        sources.require(request.roots)
        retry = {document.path for document in _problems(store)} if request.retry is True else set(request.retry or ())
        web = self._planned_refresh(sources, request.web, is_everything, retry, report)
        succession, before = Succession(store, settings.all_profiles), sources.all
        chosen = sources.follow(request.roots, succession.before_change) if request.roots or is_everything else []
        sites = web.follow() if web else []
        chosen += [source for source in sources.all if source.site] if is_everything else sites
        settings = after_following(settings, before, sources)
        if request.profile:
            roots = [] if is_everything else [*request.roots, *(site.root for site in sites)]
            settings = with_profile(settings, request.profile, roots, sources)
        if settings != stored_settings(store):
            _store_settings(store, settings)
            chosen = sources.all
        if web:
            web.fetch(yes=request.yes)
        pipeline = Pipeline(store, settings, self._is_own, succession.before_change, report)
        try:
            changes = pipeline.synchronise(sources, chosen, retry, yes=request.yes, written=request.written)
        except Cancelled:
            # What was read so far is worth seeing, unless showing it would keep the user waiting.
            with suppress(Cancelled):
                catch_up(store, for_seconds(3))
            raise
        if web:
            sources.forget(web.deserted(), succession.before_change)
            changes.warnings[:0] = web.warnings
            changes.unconfirmed += web.unconfirmed
        succession.settle(finished=True)
        return changes

    def _planned_refresh(
        self, sources: Sources, request: WebRequest, is_everything: bool, retry: Collection[str], report: Report
    ) -> "Refresh | None":
        is_due = is_everything and (request.refresh or retry) and any(source.site for source in sources.all)
        if not (request.addresses or is_due):
            return None
        from explorer.ingest.web.refresh import Refresh

        refresh = Refresh(Pages(self._store.records), sources, request, report)
        refresh.plan(everything=is_everything and request.refresh, retry=retry)
        return refresh
