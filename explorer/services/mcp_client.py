"""The MCP SDK's asynchronous client, for a caller that waits and may be stopped."""

import json
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AsyncExitStack, ExitStack, contextmanager
from typing import Any, TextIO, TypeVar

import anyio
import httpx2
from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, StdioServerParameters, types
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from explorer.errors import ExplorerError, first_line
from explorer.llm.line import HEARTBEAT
from explorer.llm.network import proxy_for, trust
from explorer.messages import Message, sentences
from explorer.services.kinds.mcp import McpServer
from explorer.services.service import ServiceFailure
from explorer.text import shortened, well_formed

T = TypeVar("T")
_MOST_PAGES, _LONGEST_OUTPUT, _LONGEST_CAUSE = 20, 100_000, 300


@contextmanager
def connected(servers: Sequence[McpServer], waiting: Callable[[], object] = lambda: None) -> Iterator[list["Link"]]:
    """All start at once, and end with the block. `waiting` is called during every wait, and may raise to stop it."""
    with ExitStack() as stack:
        logs = [stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace")) for _ in servers]
        portal = stack.enter_context(start_blocking_portal())
        stack.callback(portal.call, portal.stop, True)
        yield [Link(server, portal, log, waiting) for server, log in zip(servers, logs, strict=True)]


class Link:
    """One session. The server is offered no model, no folders and no way to question the user."""

    def __init__(self, server: McpServer, portal: BlockingPortal, log: TextIO, waiting: Callable[[], object]) -> None:
        self.server, self._portal, self._log, self._waiting = server, portal, log, waiting
        self._key, self._status = "", 0
        self._listed: Future[list[types.Tool]] = Future()
        self._session = portal.start_task_soon(self._keep_session)

    def tools(self) -> list[types.Tool]:
        return self._result(self._listed)

    def call(self, tool: str, arguments: dict[str, Any]) -> tuple[str, bool]:
        """The output as text, and whether the tool says that it failed. A call is never repeated."""
        call = self._portal.start_task_soon(self._client.call_tool, tool, arguments)
        try:
            result = self._result(call)
        finally:
            call.cancel()
        text = "\n".join(map(_as_text, result.content))
        if not text.strip() and result.structured_content is not None:
            text = json.dumps(result.structured_content, ensure_ascii=False)
        return well_formed(self._without_key(text)[:_LONGEST_OUTPUT]).strip(), bool(result.is_error)

    async def _keep_session(self) -> None:
        """The SDK's contexts must end in the task that began them."""
        server = self.server
        self._key = server.key() if server.key_as or not server.command else ""
        async with AsyncExitStack() as stack:
            if server.command:
                given = {name: os.environ[name] for name in server.environment if name in os.environ}
                given |= {server.key_as: self._key} if self._key else {}
                program, *arguments = server.words
                transport = stdio_client(StdioServerParameters(command=program, args=arguments, env=given), self._log)
            else:
                http = httpx2.AsyncClient(
                    headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
                    proxy=proxy_for(server.url),
                    verify=trust(server.ca_bundle_file),
                    trust_env=False,
                    timeout=None,
                    event_hooks={"response": [self._note_status]},
                )
                transport = streamable_http_client(server.url, http_client=await stack.enter_async_context(http))
            # The output is only ever read as text, so a result that strays from its schema is still of use.
            self._client = await stack.enter_async_context(Client(transport, validate_tool_results=False))
            tools, cursor = [], None
            for _ in range(_MOST_PAGES if self._client.server_capabilities.tools else 0):
                page = await self._client.list_tools(cursor=cursor)
                tools += page.tools
                if not (cursor := page.next_cursor):
                    break
            self._listed.set_result(tools)
            await anyio.sleep_forever()

    async def _note_status(self, response: httpx2.Response) -> None:
        """The SDK's errors leave it out."""
        if response.request.method == "POST":
            self._status = response.status_code

    def _result(self, future: Future[T]) -> T:
        deadline = time.monotonic() + self.server.timeout
        awaited: list[Future[Any]] = [future, self._session]
        while not wait(awaited, HEARTBEAT, FIRST_COMPLETED).done:
            self._waiting()
            if time.monotonic() > deadline:
                raise ServiceFailure(
                    "The MCP server {name} did not answer in {seconds:g} s.",
                    name=self.server.name,
                    seconds=self.server.timeout,
                )
        if error := (future if future.done() else self._session).exception():
            raise self._explained(error) from error
        return future.result(0)

    def _explained(self, error: BaseException) -> ServiceFailure:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, ExplorerError):
            return ServiceFailure(str(error))
        if self._status in (401, 403):
            return ServiceFailure(
                "The server at {address} refused access ({status}).", address=self.server.url, status=self._status
            )
        self._log.seek(0)
        last_words = self._log.read().strip().rpartition("\n")[2]
        cause, said = (shortened(self._without_key(text), _LONGEST_CAUSE) for text in (first_line(error), last_words))
        if self._status >= 400:
            cause = f"{cause} (HTTP {self._status})"
        failed = Message("The MCP server {name} failed: {cause}.", name=self.server.name, cause=cause.rstrip("."))
        return ServiceFailure(sentences(failed, said and Message("It said: {words}", words=said)))

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "…") if self._key else text


def _as_text(block: types.ContentBlock) -> str:
    match block:
        case types.TextContent(text=text) | types.EmbeddedResource(resource=types.TextResourceContents(text=text)):
            return text
        case types.ResourceLink():
            return f"{block.name}: {block.uri}"
    return f"({block.type}, left out because it is not text)"
