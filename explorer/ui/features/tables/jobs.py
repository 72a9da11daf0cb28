"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from typing import TYPE_CHECKING, Any

from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.workspace import Workspace
    from explorer.workspace.listing import Wanted


def table_page(workspace: "Workspace", emit: Emit, kind: str, wanted: "Wanted", offset: int, limit: int) -> Any:
    return getattr(workspace.views.listing, kind)(wanted, offset, limit)
