"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from explorer.model.search import Filter, Mode, SearchResult
from explorer.ui.shell import excerpts
from explorer.ui.shell.engine_process import Emit
from explorer.ui.shell.excerpts import Excerpt

if TYPE_CHECKING:
    from explorer.workspace import Workspace


@dataclass(frozen=True)
class Found:
    result: SearchResult
    excerpts: tuple[Excerpt, ...]
    lacks_vectors: bool


def search(workspace: "Workspace", emit: Emit, question: str, mode: Mode, k: int, within: Filter) -> Found:
    result = workspace.search(question, mode=mode, k=k, within=within or None)
    shown = tuple(excerpts.of_hit(hit.passage, question, hit.why) for hit in result.hits)
    return Found(result, shown, bool(result.warnings) and workspace.views.lacks_vectors())


def warm_up(workspace: "Workspace", emit: Emit) -> None:
    """Load the embedder while the first question is being typed."""
    workspace.search("warm up", k=1)
