"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.model.search import Filter
from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.graph.coverage import Columns, Coverage, Rows
    from explorer.workspace import Workspace


def coverage(workspace: "Workspace", emit: Emit, rows: "Rows", columns: "Columns", within: Filter) -> "Coverage":
    return workspace.checklists.coverage(rows, columns, within or None)


def export_coverage(
    workspace: "Workspace",
    emit: Emit,
    out: Path,
    rows: "Rows",
    columns: "Columns",
    within: Filter,
    hidden: Collection[str],
) -> int:
    return len(workspace.checklists.export_coverage(out, rows, columns, within or None, hidden=hidden).tests)
