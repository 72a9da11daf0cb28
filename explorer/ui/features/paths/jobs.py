"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from typing import TYPE_CHECKING

from explorer.model.graph import Hop
from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.workspace import Workspace


def paths(workspace: "Workspace", emit: Emit, start: str, goal: str) -> list[list[Hop]]:
    return workspace.graph.paths(start, goal)
