"""Work that must stay off the UI thread. No Qt here."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.workspace import Workspace
    from explorer.workspace.copying import CopyReport


@dataclass(frozen=True)
class Place:
    """Where a workspace is, or is to be. With no `password`, the one already known is used."""

    location: str
    store: str
    username: str = ""
    password: str = field(default="", repr=False)


def workspaces_at(place: Place) -> list[str]:
    from explorer.workspace.opening import server_workspaces

    return server_workspaces(place.location, place.username, place.password)


def sign_in(place: Place) -> bool:
    """Keeps a password only if the server takes it. Returns false if it will be forgotten when the program ends."""
    from explorer.workspace.opening import remember_password

    workspaces_at(place)
    return not place.password or remember_password(place.location, place.username, place.password)


def copy(workspace: "Workspace", emit: Emit, place: Place) -> "CopyReport":
    if place.password:
        # This process may be older than the sign-in.
        sign_in(place)
    return workspace.copy_to(place.location, store=place.store, progress=emit)


def back_up(workspace: "Workspace", emit: Emit, out: Path) -> None:
    workspace.back_up(out, progress=emit)


def restore(_: "Workspace | None", emit: Emit, backup: Path, location: str) -> "CopyReport":
    from explorer.workspace import Workspace

    return Workspace.restore(backup, location, progress=emit)


def salvage(_: "Workspace | None", emit: Emit, damaged: Path, location: str) -> "CopyReport":
    from explorer.workspace import Workspace

    return Workspace.salvage(damaged, location, progress=emit)
