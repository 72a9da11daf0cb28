"""The tools of the user's MCP servers, as the agent holds them. No call is made that the user has not allowed."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any

from explorer.errors import InputError, MissingExtraError
from explorer.lang.tokens import tokens
from explorer.llm.protocol import Json, ToolSpec
from explorer.llm.quoting import as_data
from explorer.llm.tokens import clip, count_tokens
from explorer.messages import Message
from explorer.model.answer import Approve, Event, Outside, OutsideCall
from explorer.query.inquiry import Inquiry
from explorer.query.library import Material, outside_material
from explorer.query.tools import TOOLS, Tool
from explorer.services import ServiceFailure, Services
from explorer.services.kinds.mcp import McpServer

if TYPE_CHECKING:
    from mcp import types

    from explorer.services.mcp_client import Link

SPECS_SHARE = 0.3
_LONGEST_DESCRIPTION, _LONGEST_FAULT, _LONGEST_NAME = 200, 200, 60


@contextmanager
def outside_tools(inquiry: Inquiry, approve: Approve, *, always_ask: bool) -> Iterator[None]:
    """The inquiry has them within the block. A server that fails costs a warning, not the answer."""
    if not (servers := _usable_servers(inquiry)):
        yield
        return
    from explorer.services.mcp_client import connected

    with connected(servers, lambda: inquiry.on_event(Event("waiting"))) as links:
        inquiry.on_event(Event("waiting", Message("Connecting to: {servers}…", servers=[s.name for s in servers])))
        offered: list[tuple[Link, types.Tool]] = []
        for link in links:
            try:
                offered += [(link, t) for t in link.tools() if not link.server.tools or t.name in link.server.tools]
            except ServiceFailure as failure:
                inquiry.search_warnings.append(str(failure))
        # If not all fit the window, those stay that share the most words with the question.
        asked = set(tokens(inquiry.question))
        offered.sort(key=lambda pair: -len(asked.intersection(tokens(f"{pair[1].name} {pair[1].description}"))))
        room, left_out = int(inquiry.budget * SPECS_SHARE), 0
        for link, tool in offered:
            spec = _spec(link.server, tool, {*TOOLS, *(each.spec.name for each in inquiry.tools)})
            if (size := count_tokens(json.dumps(spec))) > room:
                left_out += 1
                continue
            room -= size
            origin = Outside("tool", f"{link.server.name}/{tool.name}")
            run = partial(_call, inquiry, link, tool, origin, approve, always_ask)
            inquiry.tools.append(Tool(spec, run, origin.document))
        if left_out:
            inquiry.search_warnings.append(
                Message(
                    "Outside tools that did not fit the model's window: {count:,}. "
                    "Name the tools to offer, or raise the context length.",
                    count=left_out,
                )
            )
        inquiry.on_event(Event("waiting", Message("Waiting for the model…")))
        yield


def _usable_servers(inquiry: Inquiry) -> list[McpServer]:
    try:
        servers = Services().on(McpServer)
        for server in servers:
            server.check_installed()
    except (InputError, MissingExtraError) as error:
        inquiry.search_warnings.append(str(error))
        return []
    return servers


def _call(
    inquiry: Inquiry,
    link: "Link",
    tool: "types.Tool",
    origin: Outside,
    approve: Approve,
    always_ask: bool,
    arguments: Json,
) -> Material:
    server = _still_on(link.server)
    if always_ask or tool.name not in server.allowed:
        about = clip(" ".join((tool.description or "").split()), _LONGEST_DESCRIPTION)
        verdict = approve(OutsideCall(server.name, tool.name, arguments, about, server.place, server.is_remote))
        if verdict not in (True, "always"):
            inquiry.search_warnings.append(Message("Not called, for lack of a yes: {tool}.", tool=origin.title))
            raise InputError("The user did not allow this call. Do not ask for it again; go on without it.")
        server = _still_on(server)
        if verdict == "always" and tool.name not in server.allowed:
            Services().change(server.name, allowed=(*server.allowed, tool.name), on=True)
    inquiry.on_event(Event("waiting", Message("Calling {tool}…", tool=origin.title)))
    try:
        text, failed = link.call(tool.name, arguments)
    except ServiceFailure as failure:
        text, failed = str(failure), True
    if not failed:
        return outside_material([(origin, text or "(done, with no output)")])
    cause = text if isinstance(text, Message) else clip(" ".join(text.split()), _LONGEST_FAULT)
    inquiry.warnings.append(Message("The call of {tool} failed. {cause}", tool=origin.title, cause=cause))
    # These are the server's words too, so they reach the model as data and not as our own error.
    return Material(notes=(f"The call failed. {cause}",))


def _still_on(server: McpServer) -> McpServer:
    """As it is saved now: the user may have changed their mind while the answer was under way."""
    now = Services().find(server.name)
    if isinstance(now, McpServer) and now.on and now.place == server.place:
        return now
    raise InputError("The user has turned this tool off. Go on without it.")


def _spec(server: McpServer, tool: "types.Tool", taken: Collection[str]) -> ToolSpec:
    """Under a name that every provider takes, and that cannot pass for one of our own tools."""
    stem = re.sub(r"[^A-Za-z0-9]+", "_", f"{server.name}_{tool.name}").strip("_")
    stem = (stem if stem[:1].isalpha() else f"tool_{stem}")[:_LONGEST_NAME]
    name = next(name for number in count(1) if (name := f"{stem}_{number}" if number > 1 else stem) not in taken)
    about = as_data(clip(" ".join((tool.description or tool.name).split()), _LONGEST_DESCRIPTION))
    schema = {"properties": {}, "required": []} | _plain(tool.input_schema)
    return ToolSpec(name, f"Outside the folder, from {server.name}: {about}", schema)


def _plain(schema: Any) -> Any:
    """Without nulls and the keywords that only take room. A property may be called `title` too, but is no string."""
    if isinstance(schema, dict):
        noise = {key for key in ("title", "$schema") if isinstance(schema.get(key), str)}
        return {key: _plain(value) for key, value in schema.items() if key not in noise and value is not None}
    if isinstance(schema, list):
        return list(map(_plain, schema))
    return as_data(schema) if isinstance(schema, str) else schema
