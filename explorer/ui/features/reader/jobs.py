"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from functools import lru_cache
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from explorer.errors import InputError
from explorer.model.evidence import Document
from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.workspace import Workspace
    from explorer.workspace.page_images import PageImage, Pdf
    from explorer.workspace.reading import EntitySpan

PAGES = "pages"
"""PDFs have an engine of their own, so that a slow page holds up nothing else."""


def read(workspace: "Workspace", emit: Emit, document: str) -> "list[EntitySpan]":
    """The `Reading` goes first, as an event, since finding the entities takes longer."""
    from explorer.workspace.reading import reading_of

    evidence = workspace.views.document(document)
    emit(reading_of(evidence))
    return workspace.views.entities_in(evidence)


def survey(workspace: "Workspace", emit: Emit) -> tuple[bool, dict[str, Document]]:
    """Whether there are PDFs, and the documents that hold hidden text."""
    ledger = workspace.views.ledger()
    concealing = {path: document for path, document in ledger.items() if document.hidden}
    return any(path.lower().endswith(".pdf") for path in ledger), concealing


def warm_up(workspace: "Workspace", emit: Emit) -> None:
    import pypdfium2  # noqa: F401


def page_sizes(workspace: "Workspace", emit: Emit, document: str) -> list[tuple[float, float]]:
    from explorer.workspace import page_images

    return page_images.page_sizes(_pdf(workspace, document))


def render_page(workspace: "Workspace", emit: Emit, document: str, index: int, width: int) -> "PageImage":
    from explorer.workspace.page_images import page_image

    return page_image(_pdf(workspace, document), index, width)


def _pdf(workspace: "Workspace", document: str) -> "Pdf":
    from explorer.workspace.page_images import Pdf

    name, file = PurePosixPath(document).name, workspace.source_file(document)
    modified = file.stat().st_mtime_ns if file else workspace.revision()  # A web page has no file.
    content = file if file and file.name == name else _unpacked(workspace, document, modified)
    if not content:
        raise InputError("{file} is no longer there.", file=name)
    return Pdf(name, content)


@lru_cache(maxsize=1)
def _unpacked(workspace: "Workspace", document: str, modified: int) -> bytes | None:
    return workspace.source_bytes(document)
