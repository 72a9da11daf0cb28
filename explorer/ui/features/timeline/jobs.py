"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from explorer.model.graph import Node
from explorer.model.search import Filter
from explorer.model.timeline import Timeline
from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.workspace import Workspace


def read(
    workspace: "Workspace", emit: Emit, ids: Sequence[str], language: str, within: Filter
) -> tuple[list[Node], Timeline]:
    """Of those of the nodes that are still there, or else of the whole folder."""
    nodes = list(workspace.graph.nodes(ids).values())
    return nodes, workspace.timeline(*(node.id for node in nodes), within=within, language=language)
