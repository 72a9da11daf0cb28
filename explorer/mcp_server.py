"""The agent's tools, served by the Model Context Protocol."""

import inspect
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from explorer.errors import ExplorerError
from explorer.llm.quoting import DATA_RULE
from explorer.model.answer import ToolCall
from explorer.model.search import Filter
from explorer.query.library import Library, Material
from explorer.query.sources import Sources
from explorer.query.tools import SERVED_TOOLS, parameters, run_tool
from explorer.settings import APP_NAME
from explorer.workspace import Workspace

LONGEST_RESULT_TOKENS = 16_000
_INSTRUCTIONS = (
    "Read-only tools over one folder of documents and the graph of the entities in them. "
    f"Source numbers start again in each result, so cite a source by its file and page. {DATA_RULE}"
)


def make_server(workspace: Workspace, within: Filter | None = None, *, hidden_text: bool = False) -> MCPServer:
    """The SDK runs calls on several threads at once, which a `Workspace` allows."""
    server = MCPServer(APP_NAME, instructions=_INSTRUCTIONS, version=version(APP_NAME), log_level="WARNING")
    library = workspace.assistant.library(within, hidden_text=hidden_text)
    reads_only = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)
    for name, tool in SERVED_TOOLS.items():
        handler, about = _handler(library, name), inspect.getdoc(tool)
        server.add_tool(handler, name, description=about, annotations=reads_only, structured_output=False)
    for make in (_grid_tool, _findings_tool):
        server.add_tool(make(workspace, within, hidden_text), annotations=reads_only, structured_output=False)
    return server


def _grid_tool(workspace: Workspace, within: Filter | None, hidden_text: bool) -> Callable[..., str]:
    """It is not among the agent's tools: a column would fill a small model's window."""

    def grid(
        question: Annotated[str, Field(min_length=1, description='What to ask each file, such as "governing law?"')],
        limit: Annotated[int, Field(ge=1, le=60, description="How many files to ask, up to 60")] = 30,
        skip: Annotated[int, Field(ge=0, description="How many files to pass over first")] = 0,
    ) -> str:
        """Ask every file the same question. Each gives its own sentence on it, or none."""
        return _reply(partial(workspace.grid.page, question, within, skip, limit, hidden_text=hidden_text))

    return grid


def _findings_tool(workspace: Workspace, within: Filter | None, hidden_text: bool) -> Callable[..., str]:
    def findings(
        limit: Annotated[int, Field(ge=1, le=100, description="How many lines, up to 100")] = 40,
        skip: Annotated[int, Field(ge=0, description="How many lines to pass over first")] = 0,
    ) -> str:
        """List the quotes and facts that the user has pinned for their report, in its order."""
        return _reply(partial(workspace.findings.material, within, skip, limit, hidden_text=hidden_text))

    return findings


def _reply(gather: Callable[[], Material]) -> str:
    try:
        material = gather()
    except ExplorerError as error:
        raise ToolError(str(error)) from error
    rendering = Sources(ids=True).render(material, LONGEST_RESULT_TOKENS)
    more = f"\n{len(rendering.left_out)} more results were left out for length." if rendering.left_out else ""
    return (rendering.text or "Nothing found.") + more


def _handler(library: Library, name: str) -> Callable[..., str]:
    def handle(**arguments: Any) -> str:
        return _reply(partial(run_tool, library, ToolCall(name, arguments)))

    # The SDK reads a tool's schema from its function's signature.
    handle.__name__ = name
    handle.__dict__["__signature__"] = inspect.Signature(parameters(name), return_annotation=str)
    return handle
