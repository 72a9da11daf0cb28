"""The agent's tools, served by the Model Context Protocol."""

import inspect
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from explorer.errors import ExplorerError
from explorer.llm.quoting import DATA_RULE
from explorer.model.answer import ToolCall
from explorer.model.search import Filter
from explorer.query.library import Library
from explorer.query.sources import Sources
from explorer.query.tools import parameters, run_tool, tool_specs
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
    for tool in tool_specs():
        handler = _handler(library, tool.name)
        server.add_tool(
            handler, tool.name, description=tool.description, annotations=reads_only, structured_output=False
        )
    return server


def _handler(library: Library, name: str) -> Callable[..., str]:
    def handle(**arguments: Any) -> str:
        try:
            material = run_tool(library, ToolCall(name, arguments))
        except ExplorerError as error:
            raise ToolError(str(error)) from error
        rendering = Sources(ids=True).render(material, LONGEST_RESULT_TOKENS)
        more = f"\n{len(rendering.left_out)} more results were left out for length." if rendering.left_out else ""
        return (rendering.text or "Nothing found.") + more

    # The SDK reads a tool's schema from its function's signature.
    handle.__name__ = name
    handle.__dict__["__signature__"] = inspect.Signature(parameters(name), return_annotation=str)
    return handle
