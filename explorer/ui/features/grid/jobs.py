"""Engine jobs: each takes the workspace and `emit`, and runs in a child process. An event is progress or a `Filled`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from explorer.model.grid import Cell, Column, Grid
from explorer.model.search import Filter
from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.llm.connections import Connection
    from explorer.workspace import Workspace
    from explorer.workspace.grids import ValuesEstimate

ENGINE = "grid"


class Filled(NamedTuple):
    question: str
    path: str
    cell: Cell


def fill(workspace: "Workspace", emit: Emit, question: str, within: Filter) -> tuple[Column, tuple[str, ...]]:
    grid = workspace.grid.fill([question], within=within, on_cell=lambda *cell: emit(Filled(*cell)), progress=emit)
    return workspace.grid.with_kept_values(grid.columns[0]), grid.warnings


def estimate(workspace: "Workspace", emit: Emit, grid: Grid, llm: "Connection") -> "ValuesEstimate":
    return workspace.grid.estimate(grid, llm)


def add_values(workspace: "Workspace", emit: Emit, grid: Grid, llm: "Connection") -> list[str]:
    """The run's own warnings."""
    valued = workspace.grid.add_values(grid, llm, on_cell=lambda *cell: emit(Filled(*cell)), progress=emit)
    return [warning for warning in valued.warnings if warning not in grid.warnings]


def export(workspace: "Workspace", emit: Emit, grid: Grid, out: Path, choices: Mapping[str, Any]) -> tuple[str, ...]:
    return workspace.grid.export(grid, out, **choices).warnings
