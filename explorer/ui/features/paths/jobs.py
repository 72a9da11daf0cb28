"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from explorer.model.graph import Hop
from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.workspace import Workspace


def paths(workspace: "Workspace", emit: Emit, start: str, goal: str, avoid: Collection[str]) -> list[list[Hop]]:
    """Chains of stated facts first, however long, and then those that rest on being named together."""
    stated = workspace.graph.paths(start, goal, avoid=avoid, stated_only=True)
    return stated + [path for path in workspace.graph.paths(start, goal, avoid=avoid) if not is_stated(path)]


def is_stated(path: list[Hop]) -> bool:
    return all(hop.relation.is_fact for hop in path)
