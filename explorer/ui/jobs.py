"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.errors import InputError
from explorer.model.graph import Hop, Quote
from explorer.model.search import Filter, Mode, SearchResult
from explorer.ui import excerpts
from explorer.ui.engine_process import Emit, sparingly
from explorer.ui.excerpts import Excerpt

if TYPE_CHECKING:
    from explorer.export import ExportReport
    from explorer.workspace import Workspace
    from explorer.workspace.corrections import Correction
    from explorer.workspace.indexing import IngestReport
    from explorer.workspace.page_images import PageImage

_TEXT_REACH = 6_000


@dataclass(frozen=True)
class Found:
    result: SearchResult
    excerpts: tuple[Excerpt, ...]
    lacks_vectors: bool


@dataclass(frozen=True)
class Reading:
    """A stretch of a document in three parts.

    `earlier` and `later` are the offsets of its ends, where the text goes on. `moved` says that the quote's words are
    no longer in the document.
    """

    before: str
    quote: str
    after: str
    earlier: int | None
    later: int | None
    moved: bool
    file: Path | None


def ingest(workspace: "Workspace", emit: Emit, paths: Sequence[Path], options: Mapping[str, Any]) -> "IngestReport":
    return workspace.ingest(*paths, **options, progress=sparingly(emit))


def ingest_only(
    workspace: "Workspace", emit: Emit, paths: Sequence[Path], options: Mapping[str, Any]
) -> "IngestReport":
    """For the samples, whose folder moves when the product is installed elsewhere."""
    for source in set(workspace.sources()) - {path.resolve() for path in paths}:
        if source.name in {path.name for path in paths}:
            workspace.forget(source)
    return ingest(workspace, emit, paths, options)


def watch(workspace: "Workspace", emit: Emit, vectors: bool) -> None:
    workspace.watch(emit, vectors=vectors, progress=sparingly(emit))


def forget(workspace: "Workspace", emit: Emit, source: Path) -> None:
    workspace.forget(source)


def search(workspace: "Workspace", emit: Emit, question: str, mode: Mode, k: int, within: Filter) -> Found:
    result = workspace.search(question, mode=mode, k=k, within=within or None)
    shown = tuple(excerpts.of_hit(hit.passage, question, hit.why) for hit in result.hits)
    return Found(result, shown, bool(result.warnings) and workspace.views.lacks_vectors())


def warm_up(workspace: "Workspace", emit: Emit) -> None:
    """Load the embedder while the first question is being typed."""
    workspace.search("warm up", k=1)


def paths(workspace: "Workspace", emit: Emit, start: str, goal: str) -> list[list[Hop]]:
    return workspace.graph.paths(start, goal)


def correct(workspace: "Workspace", emit: Emit, verb: str, arguments: Sequence[Any], options: Any) -> "Correction":
    correction: Correction = getattr(workspace.edits, verb)(*arguments, **options)
    return correction


def export(workspace: "Workspace", emit: Emit, out: Path, format: str, selection: Mapping[str, Any]) -> "ExportReport":
    return workspace.export(out, format, **selection)


def table_page(
    workspace: "Workspace", emit: Emit, kind: str, order: str, descending: bool, offset: int, limit: int
) -> Any:
    return getattr(workspace.views.listing, kind)(order, descending, offset, limit)


def read_around(workspace: "Workspace", emit: Emit, quote: Quote) -> Reading:
    text = workspace.graph.text(quote.document)
    start = quote.start if text[quote.start : quote.end] == quote.text else text.find(quote.text)
    moved = start < 0
    start, end = (0, 0) if moved else (start, start + len(quote.text))
    low, high = max(0, start - _TEXT_REACH), end + _TEXT_REACH
    file = workspace.source_file(quote.document)
    return Reading(
        text[low:start], text[start:end], text[end:high], low or None, high if high < len(text) else None, moved, file
    )


def render_page(
    workspace: "Workspace", emit: Emit, file: Path, page: int, width: int, quote: str, before: str, seek: bool
) -> "PageImage":
    from explorer.workspace.page_images import page_image

    if not file.is_file():
        raise InputError(f"{file} is no longer there.")
    image = page_image(file, page, width, quote, before)
    if quote and not image.boxes and seek and page < image.pages:
        # A hit knows only the page on which its passage begins.
        following = page_image(file, page + 1, width, quote, before)
        return following if following.boxes else image
    return image
