"""The SDK's own client, over the standard input and output of the real command."""

import asyncio
import os
import re
import sys

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from explorer.query.tools import TOOLS, tool_of
from tests.firms import ELSEWHERE


def talk(conversation, *words):
    async def run():
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "explorer", "mcp", *words], env={**os.environ}
        )
        async with stdio_client(server, sys.__stderr__) as streams, ClientSession(*streams) as session:
            await session.initialize()
            await conversation(session)

    asyncio.run(run())


def test_the_agents_tools_are_served_and_work_in_parallel(firms):
    calls = [
        ("search", {"query": "Who collects barometers?"}, "He collects barometers."),
        ("search", {"query": ELSEWHERE, "anyway": True}, "He collects barometers."),
        ("find", {"query": "barometer* NOT submarine"}, "1 of 3 files match"),
        ("entity", {"name": "Halvorsen"}, "Ingrid Halvorsen (person"),
        ("neighbours", {"name": "Tarnwick Holdings", "limit": 5}, "Daniel Mercer (leads) Tarnwick Holdings"),
        ("paths", {"source": "Daniel Mercer", "target": "Ingrid Halvorsen"}, "Path: "),
        ("conflicts", {}, "Open conflicts: 0."),
        ("grid", {"question": "barometers?"}, "He collects barometers."),
        ("findings", {}, "Pinned lines: 0."),
        ("themes", {}, "Theme: "),
    ] * 5

    async def conversation(session):
        tools = (await session.list_tools()).tools
        served = [(tool.name, tool.description, list(tool.input_schema["properties"])) for tool in tools]
        of_agent = (tool_of(function, None).spec for function in TOOLS.values())
        specs = [(spec.name, spec.description, list(spec.parameters["properties"])) for spec in of_agent]
        assert served[: len(specs)] == specs
        assert all(tool.annotations.read_only_hint for tool in tools)

        results = await asyncio.gather(*(session.call_tool(name, arguments) for name, arguments, _ in calls))
        for (_, _, expected), result in zip(calls, results, strict=True):
            assert not result.is_error and expected in result.content[0].text

        passage = re.search(r"passage (\w+)", results[0].content[0].text)[1]
        assert "barometers" in (await session.call_tool("read_passage", {"passage": passage})).content[0].text
        unknown = await session.call_tool("entity", {"name": "Zzyzx"})
        assert unknown.is_error and "No entity is named Zzyzx" in unknown.content[0].text
        assert (await session.call_tool("search", {"query": "fish", "limit": 0})).is_error

    revision = firms.revision()
    talk(conversation, "-w", firms.location)
    assert firms.revision() == revision
