"""Work that must stay off the UI thread. No Qt here."""

from typing import TYPE_CHECKING

from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.workspace import Workspace
    from explorer.workspace.doctor import Finding


def check_installation(_: "Workspace | None", emit: Emit) -> "list[Finding]":
    from explorer.workspace.doctor import diagnose

    return list(diagnose())
