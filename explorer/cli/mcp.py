"""`mcp`: the workspace as tools for other assistants."""

from importlib.util import find_spec

import typer

from explorer.cli import options
from explorer.cli.options import WorkspaceOption, make_filter, open_workspace
from explorer.errors import MissingExtraError


def register(app: typer.Typer) -> None:
    app.command()(mcp)


def mcp(
    workspace: WorkspaceOption,
    paths: options.InOption = None,
    tags: options.TagOption = None,
    hidden_text: options.HiddenTextOption = False,
) -> None:
    """Serve read-only tools by the Model Context Protocol, on standard input and output."""
    if find_spec("mcp") is None:
        raise MissingExtraError.of("The MCP server", "mcp")
    from explorer.mcp_server import make_server

    with open_workspace(workspace) as opened:
        make_server(opened, make_filter(paths, tags), hidden_text=hidden_text).run()
