"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.ui.shell.engine_process import Emit, sparingly

if TYPE_CHECKING:
    from explorer.workspace import Workspace
    from explorer.workspace.indexing import IngestReport


def ingest(
    workspace: "Workspace", emit: Emit, paths: Sequence[Path | str], options: Mapping[str, Any]
) -> "IngestReport":
    return workspace.ingest(*paths, **options, progress=sparingly(emit))


def ingest_only(
    workspace: "Workspace", emit: Emit, paths: Sequence[Path], options: Mapping[str, Any]
) -> "IngestReport":
    """For the samples, whose folder moves when the product is installed elsewhere."""
    for source in set(workspace.sources()) - {path.resolve() for path in paths}:
        if source.name in {path.name for path in paths}:
            workspace.forget(source)
    return ingest(workspace, emit, paths, options)


def save_from_web(
    workspace: "Workspace", emit: Emit, addresses: Sequence[str], options: Mapping[str, Any]
) -> "IngestReport":
    return workspace.save_from_web(*addresses, vectors=options["vectors"], progress=sparingly(emit))


def choose_columns(workspace: "Workspace", emit: Emit, choices: Mapping[tuple[str, str], int | None]) -> None:
    for (document, table), column in choices.items():
        workspace.choose_test_column(document, table, column, progress=sparingly(emit))


def watch(workspace: "Workspace", emit: Emit, vectors: bool) -> None:
    workspace.watch(emit, vectors=vectors, progress=sparingly(emit))


def relocate(workspace: "Workspace", emit: Emit, source: Path, to: Path) -> None:
    workspace.relocate(source, to)


def forget(workspace: "Workspace", emit: Emit, source: Path | str) -> None:
    workspace.forget(source)
