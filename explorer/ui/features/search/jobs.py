"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from explorer.model.evidence import Document, Passage
from explorer.model.parsed import page_at
from explorer.model.search import Filter, Mode, SearchResult
from explorer.ui.shell import excerpts
from explorer.ui.shell.engine_process import Emit
from explorer.ui.shell.excerpts import Excerpt

if TYPE_CHECKING:
    from explorer.workspace import Workspace


@dataclass(frozen=True)
class Placed:
    """A hit as it is listed. `clause` is the heading or the numbered clause above it, or a test's breadcrumb."""

    document: Document
    clause: str
    excerpt: Excerpt


@dataclass(frozen=True)
class Found:
    result: SearchResult
    placed: tuple[Placed, ...]
    lacks_vectors: bool
    answers: tuple[Placed, ...] = ()
    silent: tuple[Document, ...] = ()


def search(workspace: "Workspace", emit: Emit, question: str, mode: Mode, k: int, within: Filter) -> Found:
    result = workspace.search(question, mode=mode, k=k, within=within or None)
    profile_of = workspace.settings().profile_of
    listed = [hit.passage for hit in result.hits if profile_of(hit.passage.document).reads_tests]
    if 2 * len(listed) > len(result.hits) and (tests := workspace.checklists.tests_in(listed)).nodes:
        result = replace(result, graph=tests)
    texts = {path: workspace.graph.text(path) for path in {hit.passage.document for hit in result.hits}}
    passages = {hit.passage.id: hit.passage for hit in result.hits}

    def place(passage: Passage, excerpt: Excerpt) -> Placed:
        return _placed(workspace, passage, excerpt, texts[passage.document])

    placed = tuple(place(hit.passage, excerpts.of_hit(hit, question)) for hit in result.hits)
    answers = tuple(place(passages[own.passage], excerpts.of_quote(own)) for own in result.answers)
    silent = tuple(filter(None, map(workspace.views.ledger().get, result.silent)))
    return Found(result, placed, bool(result.warnings) and workspace.views.lacks_vectors(), answers, silent)


def _placed(workspace: "Workspace", passage: Passage, excerpt: Excerpt, text: str) -> Placed:
    from explorer.workspace.clauses import clause_around

    document = workspace.views.ledger().get(passage.document) or Document(passage.document, "", "indexed")
    if passage.page and excerpt.quote.start > passage.start:
        # A passage knows only the page on which it begins.
        page = page_at(workspace.views.page_starts(document), excerpt.quote.start)
        excerpt = excerpt._replace(quote=excerpt.quote._replace(page=page))
    headings = [heading for heading in passage.heading.split(" › ") if heading and heading != document.title]
    if workspace.settings().profile_of(passage.document).reads_tests:
        # Sets of one name recur in many layers and articles, so only the whole way down tells them apart.
        path, test = PurePosixPath(passage.document), workspace.checklists.test_at(passage, excerpt.quote.start)
        trail = (*path.parts[:-1], document.title or path.stem, *headings, test)
        return Placed(document, " › ".join(filter(None, trail)), excerpt)
    clause = clause_around(text, excerpt.quote.start, headings[-1] if headings else "")
    return Placed(document, clause or " › ".join(headings[-2:]), excerpt)


def warm_up(workspace: "Workspace", emit: Emit) -> None:
    """Load the embedder while the first question is being typed."""
    workspace.search("warm up", k=1)
