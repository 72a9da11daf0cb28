"""Refining the graph with an LLM: what it would cost, the run itself, and taking it back."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from explorer.batches import batches
from explorer.errors import ModelError
from explorer.ingest import refine_themes
from explorer.ingest.refine import RefinementCache, discard_refinements, forget_lost, lost_findings, with_refinements
from explorer.ingest.refine_reply import read_reply, request_for
from explorer.llm.chat import Chat
from explorer.llm.connections import Connection
from explorer.llm.protocol import Request, ServiceError, TooLongError
from explorer.llm.tokens import count_tokens, request_tokens
from explorer.messages import Message, sentences
from explorer.model.answer import Usage
from explorer.model.evidence import Passage
from explorer.model.graph import Theme
from explorer.progress import Progress, Report, silent
from explorer.store.protocol import Store
from explorer.workspace.browse import Browser
from explorer.workspace.indexing import refresh_graph, stored_settings
from explorer.workspace.outbox import Outbox

_DOCUMENTS_AT_ONCE = 100
_MOST_FAULTS_IN_A_ROW = 3
_REPLY_PER_PASSAGE_TOKEN = 1.5
_SUMMARY_TOKENS = 150


@dataclass(frozen=True, slots=True)
class Estimate:
    """Of the `passages` chosen, the `cached` ones cost nothing. The reply's length is a rough guess."""

    passages: int
    cached: int
    themes: int
    usage: Usage
    destination: str
    remote: bool

    def __str__(self) -> str:
        work = f"{self.passages - self.cached} passages to send ({self.cached} done before)"
        return f"{work}, {self.themes} themes: {self.usage}. To {self.destination}."


@dataclass(frozen=True, slots=True)
class Failure:
    """`place` is a document, or the label of a theme. The next run tries it again."""

    place: str
    reason: str
    passage: str = ""


@dataclass(slots=True)
class RefineReport:
    """`entities` and `relations` count what the new replies bore out, and `dropped` the items that they did not."""

    refined: int = 0
    cached: int = 0
    entities: int = 0
    relations: int = 0
    dropped: int = 0
    themes: int = 0
    failures: list[Failure] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)

    def __str__(self) -> str:
        return (
            f"Passages: {self.refined} refined, {self.cached} from the cache. Found {self.entities} entities and "
            f"{self.relations} relations; dropped {self.dropped} items. Themes summarised: {self.themes}. "
            f"Failed: {len(self.failures)}. Used {self.usage}."
        )


class Refiner:
    """`documents` are paths or globs, and `entities` are names or ids; with neither, all of the workspace is meant.

    `themes` also summarises the themes whose key passages are all among those chosen. Hidden text is sent only with
    `hidden_text`.
    """

    def __init__(self, store: Store, browser: Browser) -> None:
        self._store, self._browser = store, browser

    def estimate(
        self,
        llm: Connection,
        *,
        documents: Collection[str] = (),
        entities: Collection[str] = (),
        themes: bool = False,
        hidden_text: bool = False,
    ) -> Estimate:
        profile = stored_settings(self._store).all_profiles
        outbox = Outbox(self._store, self._browser, documents, entities, hidden_text=hidden_text)
        passages = {passage.digest: passage for passage in outbox.passages}
        cached = RefinementCache(self._store, llm.model, profile).known(passages)
        usage = Usage(estimated=True)
        for passage in (passage for digest, passage in passages.items() if digest not in cached):
            reply = min(llm.reply_tokens, round(count_tokens(passage.text) * _REPLY_PER_PASSAGE_TOKEN))
            usage += Usage(request_tokens(request_for(passage, profile)), reply, 1)
        unsummarised = list(self._unsummarised(llm, outbox)) if themes else []
        for _, _, request in unsummarised:
            usage += Usage(request_tokens(request), _SUMMARY_TOKENS, 1)
        return Estimate(len(passages), len(cached), len(unsummarised), usage, llm.destination, llm.is_remote)

    def refine(
        self,
        llm: Connection,
        *,
        documents: Collection[str] = (),
        entities: Collection[str] = (),
        themes: bool = False,
        hidden_text: bool = False,
        progress: Report = silent,
    ) -> RefineReport:
        """Each reply is saved as it comes, and reaches the graph even if the run is then cancelled or fails."""
        run, profile = _Run(Chat(llm), progress), stored_settings(self._store).all_profiles
        outbox = Outbox(self._store, self._browser, documents, entities, hidden_text=hidden_text)
        cache = RefinementCache(self._store, llm.model, profile)
        passages = {passage.digest: passage for passage in outbox.passages}
        cache.choose(cached := cache.known(passages))
        report = run.report
        report.cached = len(cached)
        waiting = [passage for digest, passage in passages.items() if digest not in cached]
        try:
            for done, passage in enumerate(waiting):
                step = Progress("refine", done, len(waiting), f"Refining {passage.document}")
                progress(step)
                if not (cleared := outbox.cleared([passage])):
                    continue
                with run.attempt(passage.document, passage.id):
                    found = read_reply(run.reply(request_for(cleared[0], profile), step), passage, profile)
                    if not outbox.cleared([passage]):
                        continue
                    cache.add(passage.digest, found)
                    report.refined += 1
                    report.entities += len(found.entities)
                    report.relations += len(found.relations)
                    report.dropped += found.dropped
        finally:
            self._apply({passage.document for passage in outbox.passages})
        if themes:
            self._summarise(run, outbox)
        return report

    def lost(self) -> dict[str, int]:
        """By document, how many relations lost their sentences in its last change. Refining it again clears that."""
        return lost_findings(self._store.records)

    def undo(self) -> None:
        """Take everything that an LLM added out of the graph. Refining again is free, except for the themes."""
        discard_refinements(self._store)
        refine_themes.drop_summaries(self._store, everything=True)
        self._apply([document.path for document in self._store.evidence.documents()])

    def _apply(self, paths: Collection[str]) -> None:
        store = self._store
        with store.writing():
            forget_lost(store.records, paths)
            for batch in batches(sorted(paths), _DOCUMENTS_AT_ONCE):
                stored = store.evidence.load(batch)
                pairs = zip(stored, with_refinements(store, stored, stored_settings(store).all_profiles), strict=True)
                if changed := [after for before, after in pairs if after != before]:
                    store.evidence.replace(changed)
            refresh_graph(store)

    def _summarise(self, run: "_Run", outbox: Outbox) -> None:
        llm = run.chat.connection
        waiting = list(self._unsummarised(llm, outbox))
        for done, (theme, passages, request) in enumerate(waiting):
            if not outbox.cleared(passages):
                continue
            with run.attempt(theme.label):
                text = run.reply(request, Progress("summarise", done, len(waiting), "Summarising themes"))
                if outbox.cleared(passages):
                    refine_themes.put_summary(self._store, theme, passages, llm.model, request, text)
                    run.report.themes += 1

    def _unsummarised(self, llm: Connection, outbox: Outbox) -> Iterator[tuple[Theme, list[Passage], Request]]:
        profile = stored_settings(self._store).all_profiles
        for theme, passages in outbox.themes():
            request = refine_themes.summary_request(theme, outbox.cleared(passages), profile, llm.prompt_tokens)
            if not refine_themes.has_summary(self._store, theme, llm.model, request):
                yield theme, passages, request


class _Run:
    """The requests of one run. A bad reply fails its own passage; a server that keeps failing ends the run."""

    def __init__(self, chat: Chat, progress: Report) -> None:
        self.chat, self.report, self._progress = chat, RefineReport(), progress
        self._faults_in_a_row = 0

    def reply(self, request: Request, step: Progress) -> str:
        self._progress(step)
        if request_tokens(request) > self.chat.connection.prompt_tokens:
            raise TooLongError(Message("The passage does not fit the model's window. Raise the context length."))
        reply = self.chat.complete(request, lambda _: self._progress(step))
        self._faults_in_a_row = 0
        self.report.usage += reply.usage
        self.report.warnings += [warning for warning in reply.warnings if warning not in self.report.warnings]
        if reply.fault:
            raise ModelError(reply.fault)
        return reply.text

    @contextmanager
    def attempt(self, place: str, passage: str = "") -> Iterator[None]:
        try:
            yield
        except ModelError as error:
            if isinstance(error, ServiceError) and not isinstance(error, TooLongError):
                self._faults_in_a_row += 1
                hopeless = error.status in (0, 401, 402, 403, 404) and not error.transient
                if hopeless or self._faults_in_a_row >= _MOST_FAULTS_IN_A_ROW:
                    raise ModelError(
                        sentences(error, Message("What was refined is kept: run it again to go on."))
                    ) from error
            self.report.failures.append(Failure(place, str(error), passage))
