"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.model.matches import FindResult
from explorer.model.search import Filter
from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.workspace import Workspace

ENGINE = "find"


def find(workspace: "Workspace", emit: Emit, query: str, within: Filter, each: int) -> FindResult:
    return workspace.find(query, within=within, each=each, progress=emit)


def export(
    workspace: "Workspace", emit: Emit, query: str, out: Path, choices: Mapping[str, Any]
) -> tuple[int, tuple[str, ...]]:
    """How many files were written, and what was left out."""
    written = workspace.export_matches(query, out, **choices, progress=emit)
    return written.total, written.warnings
