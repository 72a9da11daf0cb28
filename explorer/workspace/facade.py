"""The workspace: one folder's graph, passages and vectors."""

import os
from collections.abc import Callable, Collection
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, Self, Unpack

from explorer.errors import InputError
from explorer.gate import Clearance, Gate
from explorer.index_settings import IndexSettings
from explorer.ingest.web.pages import Pages
from explorer.llm.connections import Connection
from explorer.model.answer import Answer, OnEvent, ignore
from explorer.model.evidence import Document
from explorer.model.search import Filter, Mode, SearchResult
from explorer.model.timeline import SECTION_LINES, Timeline
from explorer.model.web import PACE_SECONDS, WebRequest, is_web_address
from explorer.profile import Profile, load_profile
from explorer.progress import Report, silent
from explorer.workspace import backups
from explorer.workspace.assistant import AskOptions, Assistant
from explorer.workspace.browse import Browser
from explorer.workspace.copying import CopyReport, copy_workspace
from explorer.workspace.corrections import Corrections
from explorer.workspace.cypher import MOST_ROWS, MOST_SECONDS, CypherResult, run_cypher
from explorer.workspace.embedding import stored_embedder, stored_model
from explorer.workspace.indexing import Indexer, IngestReport, IngestRequest, finish_pending_graph, stored_settings
from explorer.workspace.integrity import faults
from explorer.workspace.opening import open_store, own_paths
from explorer.workspace.people import person_at
from explorer.workspace.profiles import profile_at
from explorer.workspace.views import Views

if TYPE_CHECKING:
    from explorer.export import ExportReport
    from explorer.llm.embeddings import Embedder
    from explorer.model.conflicts import Conflict
    from explorer.model.diagnosis import Diagnosis, RunFile
    from explorer.model.matches import FindResult
    from explorer.model.paper import Paper
    from explorer.query.retrieve import Retriever
    from explorer.workspace.chats import Chats
    from explorer.workspace.checklists import Checklists
    from explorer.workspace.evaluations import Evaluations
    from explorer.workspace.findings import Findings
    from explorer.workspace.grids import Grids
    from explorer.workspace.papers import PaperReport
    from explorer.workspace.refining import Refiner

AnyPath = str | os.PathLike[str]


class Workspace:
    """Open with `Workspace("notes.graph")`, best in a `with` block. Any thread may call it.

    `graph` reads nodes, relations, quotes, paths and themes; `edits` corrects them.
    """

    def __init__(self, location: AnyPath, *, create: bool = True, store: str | None = None) -> None:
        self.location = os.fspath(location)
        self._store = open_store(self.location, create=create, kind=store)
        finish_pending_graph(self._store)
        self._person = person_at(self.location)
        home = None if self._person else _absolute(self.location).parent
        self._indexer = Indexer(self._store, own_paths(self.location), home)
        self.graph = Browser(self._store)
        self.edits = Corrections(self._store, self.graph, self._person)
        self.views = Views(self._store, self.graph)
        self.assistant = Assistant(self._store, self.search, self.graph)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def ingest(
        self,
        *paths: AnyPath,
        profile: AnyPath | None = None,
        chunk_size: int | None = None,
        chunk_overlap: int | None = None,
        thorough: bool | None = None,
        learned_facts: bool | None = None,
        vectors: bool = True,
        embedding_model: str | None = None,
        reembed: bool = False,
        retry: bool | Collection[str] = False,
        yes: bool = False,
        sitemap: bool = False,
        max_pages: int | None = None,
        pace: float = PACE_SECONDS,
        fetch: bool = True,
        progress: Report = silent,
    ) -> IngestReport:
        """Bring the workspace in step with these files, folders and web addresses; with none, with all that it follows.

        `profile` is for these paths alone. Settings left as None stay as they were.
        `retry` reads unread files again: all of them, or those named.
        `yes` allows a large removal, which the report otherwise counts as `unconfirmed`.
        With `sitemap`, the addresses are sitemaps, sites or their sections, and `max_pages` of each are taken.
        `pace` is the seconds between two requests to a site. Without `fetch`, pages that are not named stay as kept.
        Progress of stage "ready" means that the graph and keyword search can be used while the vectors follow.
        The learned facts come last, and never without `vectors`.
        """
        settings = {"chunk_size": chunk_size, "chunk_overlap": chunk_overlap, "thorough": thorough}
        settings["learned_facts"] = learned_facts
        own = None if profile is None else load_profile(os.fspath(profile))
        changed = {name: value for name, value in settings.items() if value is not None}
        roots = [_absolute(path) for path in paths if not is_web_address(path)]
        web = WebRequest(tuple(map(str, filter(is_web_address, paths))), sitemap, max_pages, pace, fetch)
        request = IngestRequest(roots, changed, vectors, embedding_model, reembed, retry, yes, own, web)
        return self._indexer.ingest(request, progress)

    def save_from_web(self, *addresses: str, vectors: bool | None = None, progress: Report = silent) -> IngestReport:
        """Ingest pages that a search found. Unlike in `ingest`, none may lie on this computer or its network.

        They get vectors if the workspace has any, unless `vectors` says otherwise.
        """
        if not addresses:
            raise InputError("There is no web source to save.")
        vectors = self.embedding_model() is not None if vectors is None else vectors
        return self._indexer.ingest(IngestRequest(vectors=vectors, web=WebRequest(addresses, is_typed=False)), progress)

    def choose_test_column(
        self, document: str, table: str, column: int | None, *, progress: Report = silent
    ) -> IngestReport:
        """Read a checklist again with this column, from 0, as the test; with None the table holds no tests.

        `table` is the key of one of the document's `tables`. The choice lasts as long as that table keeps its header.
        """
        tables = next((each.tables for each in self.status() if each.path == document), ())
        widths = {reading.key: max(map(len, reading.rows)) for reading in tables}
        if not 0 <= (column or 0) < widths.get(table, 0):
            raise InputError("{file} has no such table or column.", file=document)
        chosen = self.settings().test_columns
        chosen = chosen | {document: chosen.get(document, {}) | {table: -1 if column is None else column}}
        request = IngestRequest((), {"test_columns": chosen}, vectors=self.embedding_model() is not None)
        return self._indexer.ingest(request, progress)

    def watch(
        self, on_change: Callable[[IngestReport], object], *, vectors: bool = True, progress: Report = silent
    ) -> NoReturn:
        """Ingest whenever a followed file changes, until a callback raises `Cancelled`."""
        self._indexer.watch(on_change, vectors, progress)

    def sources(self) -> list[Path]:
        return sorted({source.root for source in self._indexer.sources().on_disk})

    def sites(self) -> dict[str, str]:
        """The web sites that it has pages of, by the first part of those pages' paths."""
        return {source.prefix: source.site for source in self._indexer.sources().all if source.site}

    def profile_for(self, path: AnyPath) -> Profile:
        """What `ingest` reads this file or folder with, unless it is given another."""
        return profile_at(self.settings(), _absolute(path), self._indexer.sources())

    def forget(self, source: AnyPath) -> None:
        """Stop following a file, a folder, or a web page, sitemap or site.

        Its documents leave the workspace, saved answers and findings.
        """
        from explorer.workspace.forgetting import erase_from_answers
        from explorer.workspace.pinned import erase_from_findings

        before = {document.path for document in self.status()}
        what = str(source) if is_web_address(source) else _absolute(source)
        if isinstance(source, str) and source in self.sites() and what not in self.sources():
            what = Path(source)
        self._indexer.forget(what, partial(erase_from_findings, self._store))
        erase_from_answers(self._store.records, before.difference(document.path for document in self.status()))

    def relocate(self, source: AnyPath, to: AnyPath) -> None:
        """Follow a source at another place. Its documents keep their paths, and the next ingest looks there."""
        self._indexer.relocate(_absolute(source), _absolute(to))

    def source_file(self, document: str) -> Path | None:
        """Where a document's file is, if it is there at present. For a member, that is the file which holds it."""
        source = self._indexer.source_of(document)
        return source.file(document) if source and source.has(document) else None

    def source_bytes(self, document: str) -> bytes | None:
        """A document's original, unpacked if it lies in a mailbox, a message or an archive. None if it is not there."""
        from explorer.ingest.documents import kept_bytes, original_bytes

        if document.partition("/")[0] in self.sites():
            return kept_bytes(Pages(self._store.records), document)
        source = self._indexer.source_of(document)
        return original_bytes(source.file(document), source.path_within(document)) if source else None

    def status(self) -> list[Document]:
        """Every file seen, with its state, the reason and its card."""
        return list(self.views.ledger().values())

    def settings(self) -> IndexSettings:
        return stored_settings(self._store)

    def embedding_model(self) -> str | None:
        return stored_model(self._store)

    def embedder(self) -> "Embedder | None":
        """The model behind the vectors, for other programs that must embed alike. None before there are any."""
        return stored_embedder(self._store)

    def revision(self) -> int:
        """Grows whenever anyone changes the documents, the graph or the vectors."""
        return self._store.revision()

    def check(self) -> list[str]:
        """The workspace's faults, a sentence each; none if it is sound."""
        return faults(self._store)

    def search(
        self,
        question: str,
        *,
        mode: Mode = "hybrid",
        k: int = 10,
        within: Filter | None = None,
        max_distance: float | None = None,
    ) -> SearchResult:
        """The `k` best passages, and the part of the graph behind them. `max_distance` is 1 minus the least cosine."""
        return self._retriever.search(question, mode=mode, k=k, within=within, max_distance=max_distance)

    def find(
        self, query: str, *, within: Filter | None = None, each: int | None = 3, progress: Report = silent
    ) -> "FindResult":
        """Every file that matches, each with its first `each` matches, or with None all."""
        from explorer.workspace.matching import find_here

        return find_here(self._store, self.views, query, within, each, progress)

    def conflicts(self, nodes: Collection[str] | None = None) -> "list[Conflict]":
        """Sentences that cannot all be true, of these nodes or of any. `edits.settle` answers one."""
        from explorer.workspace.conflicts import conflicts_of

        ids = None if nodes is None else self.graph.ids(nodes)
        return self._store.snapshot(lambda: conflicts_of(self._store, ids=ids))

    def diagnose(self, log: "RunFile", *, coverage: "RunFile | None" = None, limit: int = 10) -> "Diagnosis":
        """The functions that may have made the tests in this log fail, in source read with the code profile.

        `coverage` is coverage.py's JSON with a context for each test. Each is a path, or as bytes the content.
        """
        from explorer.workspace.diagnosing import diagnose_here

        return diagnose_here(self._store, log, coverage, limit, self.source_file)

    def export_matches(
        self, query: str, out: AnyPath, *, hidden: Collection[str] = (), progress: Report = silent, **more: Any
    ) -> "FindResult":
        """Write every match to an XLSX or CSV file. `hidden` and `more` withhold as they do in `export`."""
        from explorer.workspace.matching import export_matches

        clearance = Clearance(hidden=self.graph.ids(hidden), **more)
        return export_matches(self._store, query, Path(out).expanduser(), clearance, progress)

    def dossier(
        self, node: str, *, within: Filter | None = None, language: str = "en", limit: int | None = SECTION_LINES
    ) -> "Paper":
        """One page on the entity with this name or id. Each list has up to `limit` lines."""
        from explorer.workspace.dossiers import dossier_through

        store, subject, everything = self._store, self.graph.meant(node).id, Clearance(within, hidden_text=True)
        return store.snapshot(lambda: dossier_through(store, Gate(store, everything), subject, language, limit))

    def export_dossier(
        self,
        node: str,
        out: AnyPath,
        *,
        language: str = "en",
        limit: int | None = SECTION_LINES,
        title: str = "",
        hidden: Collection[str] = (),
        **more: Any,
    ) -> "PaperReport":
        """Write a dossier as DOCX, HTML or Markdown. `hidden` and `more` withhold as they do in `export`."""
        from explorer.workspace.dossiers import dossier_through
        from explorer.workspace.papers import publish_paper

        subject = self.graph.meant(node).id
        compose = partial(dossier_through, self._store, node_id=subject, language=language, limit=limit, title=title)
        return publish_paper(self._store, Path(out), Clearance(hidden=self.graph.ids(hidden), **more), compose)

    def timeline(self, *nodes: str, within: Filter | None = None, language: str = "en") -> Timeline:
        """The dated facts and documents of these nodes, by name or id; with none, of the whole workspace."""
        from explorer.workspace.dossiers import timeline_through

        store, ids = self._store, [self.graph.meant(node).id for node in nodes]
        everything = Clearance(within, hidden_text=True)
        return store.snapshot(lambda: timeline_through(store, Gate(store, everything), ids, language))

    def ask(
        self, question: str, llm: Connection, *, on_event: OnEvent = ignore, **options: Unpack[AskOptions]
    ) -> Answer:
        """An LLM's answer from the documents, with checked citations. `on_event` receives it as it is written."""
        return self.assistant.ask(question, llm, on_event=on_event, **options)

    def export(
        self,
        out: AnyPath,
        format: str | None = None,
        *,
        nodes: Collection[str] | None = None,
        hidden: Collection[str] = (),
        **more: Any,
    ) -> "ExportReport":
        """Write the graph to a file, by default in the format of its ending, or else as HTML.

        `nodes` and `hidden` hold names or ids. `more` is `within`, `excluded`, `notes`, `hidden_text` or `title`.
        """
        from explorer.export import FORMATS, export
        from explorer.workspace.targets import refuse_source

        out = Path(out).expanduser()
        ending = out.suffix.lower().lstrip(".")
        format = format or (ending if ending in FORMATS else "html")
        if out.resolve() in own_paths(self.location):
            raise InputError("{path} is the workspace itself. Export to another file.", path=out)
        refuse_source(self._store, out)
        themes = self.graph.themes() if format in ("html", "csv", "graphml", "gexf") else ()
        chosen = None if nodes is None else self.graph.ids(nodes)
        hidden, schema = self.graph.ids(hidden), self.settings().all_profiles.relation_types
        return export(self._store, format, out, nodes=chosen, hidden=hidden, themes=themes, schema=schema, **more)

    @cached_property
    def findings(self) -> "Findings":
        from explorer.workspace.findings import Findings

        return Findings(self._store, self.graph, self._person)

    @cached_property
    def refiner(self) -> "Refiner":
        from explorer.workspace.refining import Refiner

        return Refiner(self._store, self.graph)

    @cached_property
    def grid(self) -> "Grids":
        from explorer.workspace.grids import Grids

        return Grids(self._store, self.graph, self._retriever)

    @cached_property
    def checklists(self) -> "Checklists":
        from explorer.workspace.checklists import Checklists

        return Checklists(self._store)

    @cached_property
    def chats(self) -> "Chats":
        from explorer.workspace.chats import Chats

        return Chats(self._store, self.assistant, self._person)

    @cached_property
    def evaluations(self) -> "Evaluations":
        from explorer.workspace.evaluations import Evaluations

        return Evaluations(self._store, self.search, self.assistant, self.chats)

    def copy_to(self, location: AnyPath, *, store: str | None = None, progress: Report = silent) -> CopyReport:
        """Copy everything to a new or empty workspace. An interrupted copy cannot be opened, only started again."""
        from explorer.query.memory.archive import handed_over

        target = os.fspath(location)
        hand_over = partial(handed_over, giver=self._person, taker=person_at(target))
        return copy_workspace(self._store, target, store, progress, hand_over)

    def back_up(self, out: AnyPath, *, progress: Report = silent) -> None:
        """Save everything as one new, private workspace file."""
        backups.back_up(self._store, _absolute(out), progress)

    @staticmethod
    def restore(
        backup: AnyPath, location: AnyPath, *, store: str | None = None, progress: Report = silent
    ) -> CopyReport:
        """Put a backup in a workspace's place, or in a new one. What was there is first saved as a backup."""
        return backups.restore(_absolute(backup), os.fspath(location), store, progress)

    @staticmethod
    def salvage(
        damaged: AnyPath, location: AnyPath, *, store: str | None = None, progress: Report = silent
    ) -> CopyReport:
        """Copy what can still be read from a damaged file to a new workspace."""
        return backups.salvage(_absolute(damaged), os.fspath(location), store, progress)

    def cypher(self, query: str, *, rows: int = MOST_ROWS, seconds: float = MOST_SECONDS) -> CypherResult:
        """Run a read-only query, if the workspace is in Neo4j. In it, `$workspace` is the workspace's name."""
        return run_cypher(self._store, query, rows, seconds)

    @cached_property
    def _retriever(self) -> "Retriever":
        from explorer.query.retrieve import Retriever

        return Retriever(self._store, lambda: stored_embedder(self._store), self.graph.themes, self.views.ledger)


def _absolute(path: AnyPath) -> Path:
    return Path(path).expanduser().resolve()
