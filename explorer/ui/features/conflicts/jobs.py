"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from typing import TYPE_CHECKING

from explorer.model.conflicts import Conflict
from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.workspace import Workspace


def conflicts(workspace: "Workspace", emit: Emit) -> tuple[list[Conflict], list[Conflict]]:
    """The open ones, and the settled."""
    return workspace.conflicts(), workspace.edits.settled()
