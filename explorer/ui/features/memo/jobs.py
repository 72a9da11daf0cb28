"""Engine jobs: each takes the workspace and `emit`, and runs in a child process."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.model.findings import Pin
from explorer.ui.shell.engine_process import Emit

if TYPE_CHECKING:
    from explorer.workspace import Workspace
    from explorer.workspace.papers import PaperReport


def report(workspace: "Workspace", emit: Emit, out: Path, options: Mapping[str, Any]) -> "PaperReport":
    return workspace.findings.report(out, **options)


def pictures(workspace: "Workspace", emit: Emit, pin: Pin, language: str) -> list[bytes]:
    """As PNG, just as a report has them: those of its blocks, and then its view."""
    from explorer.export.paper.typesetting import png

    drawings = [block.svg for block in pin.blocks if block.kind == "picture"]
    drawings += [workspace.findings.picture(pin.drawing, language)] if pin.drawing else []
    return [png(svg) for svg in drawings if svg]
