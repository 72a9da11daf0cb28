"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.workspace import Workspace
    from explorer.workspace.corrections import Correction


def correct(workspace: "Workspace", emit: Emit, verb: str, arguments: Sequence[Any], options: Any) -> "Correction":
    """`verb` is a method of `Workspace.edits`, or names its facet, as "findings.pin" does."""
    correction: Correction = attrgetter(verb if "." in verb else f"edits.{verb}")(workspace)(*arguments, **options)
    return correction
