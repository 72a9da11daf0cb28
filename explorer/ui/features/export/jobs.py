"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.export import ExportReport
    from explorer.workspace import Workspace


def export(workspace: "Workspace", emit: Emit, out: Path, format: str, selection: Mapping[str, Any]) -> "ExportReport":
    return workspace.export(out, format, **selection)


def drawing(workspace: "Workspace", emit: Emit, selection: Mapping[str, Any]) -> tuple[bytes, "ExportReport"]:
    """The SVG, for the window to paint: an engine has no fonts."""
    with TemporaryDirectory() as folder:
        report = workspace.export(Path(folder, "drawing.svg"), **selection)
        return report.files[0].read_bytes(), report
