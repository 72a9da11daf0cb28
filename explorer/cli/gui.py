"""`gui`: the window."""

from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(gui)


def gui(
    workspace: Annotated[str | None, typer.Option("--workspace", "-w", metavar="W", help="What to open.")] = None,
    screenshot: Annotated[Path | None, typer.Option(help="Save the window once the graph is drawn, and exit.")] = None,
) -> None:
    """Open the window."""
    from explorer.ui.app import run

    raise typer.Exit(run(workspace, screenshot))
