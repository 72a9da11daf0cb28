"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.model.graph import Node
from explorer.model.paper import Paper
from explorer.model.search import Filter
from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.workspace import Workspace
    from explorer.workspace.papers import PaperReport


def read(
    workspace: "Workspace", emit: Emit, node_id: str, language: str, limit: int, within: Filter
) -> tuple[Node, Paper] | None:
    """None if a correction or a changed file has taken the node away."""
    node = workspace.graph.nodes([node_id]).get(node_id)
    return node and (node, workspace.dossier(node_id, language=language, limit=limit, within=within))


def write(
    workspace: "Workspace", emit: Emit, out: Path, options: Mapping[str, Any], node_id: str, limit: int, within: Filter
) -> "PaperReport":
    return workspace.export_dossier(node_id, out, limit=limit, within=within, **options)
