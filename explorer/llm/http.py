"""JSON over HTTP, for the providers that need no SDK."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import httpx

from explorer.llm.connections import Connection
from explorer.llm.failures import refusal, status_in_stream, timed_out
from explorer.llm.keys import find_key
from explorer.llm.line import Line
from explorer.llm.network import client_for
from explorer.llm.protocol import Json, ServiceError
from explorer.messages import Message

CONNECT_TIMEOUT = 10
LONGEST_REPLY_MB = 64


class Http:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def call(self, url: str, body: Json | None = None) -> Any:
        """POST the body, or GET with none."""
        with self.open(url, body, Line()) as response:
            return self.parse(self._whole(response))

    @contextmanager
    def open(self, url: str, body: Json | None, line: Line) -> Iterator[httpx.Response]:
        connection = self._connection
        client = client_for(
            url,
            connection.ca_bundle_file,
            headers={"Content-Type": "application/json", **self._credentials(url)},
            timeout=httpx.Timeout(connection.timeout, connect=min(CONNECT_TIMEOUT, connection.timeout)),
        )
        method = "GET" if body is None else "POST"
        content = None if body is None else json.dumps(body, ensure_ascii=False).encode("utf-8", "replace")
        with client, client.stream(method, url, content=content, extensions={"trace": line.trace}) as response:
            if response.status_code != httpx.codes.OK:
                raise refusal(connection, response.status_code, self._whole(response), response.headers, self._key)
            yield response

    def parse(self, data: bytes) -> Any:
        """One JSON object of a reply. Servers report some errors this way, under status 200."""
        parsed = json.loads(data.decode("utf-8", "replace"))
        if isinstance(parsed, dict) and (parsed.get("error") or parsed.get("object") == "error"):
            raise refusal(self._connection, status_in_stream(parsed), parsed, key=self._key)
        return parsed

    def _credentials(self, url: str) -> dict[str, str]:
        """At Azure's dated addresses a bearer is an Entra token, which is a JWT, and a key has a header of its own."""
        if not self._key:
            return {}
        is_azure_key = "?api-version=" in url and not self._key.startswith("eyJ")
        return {"api-key": self._key} if is_azure_key else {"Authorization": f"Bearer {self._key}"}

    def _whole(self, response: httpx.Response) -> bytes:
        deadline, chunks = time.monotonic() + self._connection.timeout, []
        for chunk in _chunks(response):
            if time.monotonic() > deadline:
                raise timed_out(self._connection)
            chunks.append(chunk)
        return b"".join(chunks)

    @cached_property
    def _key(self) -> str:
        return find_key(self._connection)


def byte_lines(response: httpx.Response) -> Iterator[bytes]:
    """Split as bytes: decoded text would also break at U+2028 and the like, which JSON leaves unescaped."""
    rest = bytearray()
    for chunk in _chunks(response):
        rest += chunk
        if b"\n" in chunk:
            *lines, rest = rest.split(b"\n")
            yield from (bytes(line.rstrip(b"\r")) for line in lines)
    if rest:
        yield bytes(rest)


def _chunks(response: httpx.Response) -> Iterator[bytes]:
    size = 0
    for chunk in response.iter_bytes():
        if (size := size + len(chunk)) > LONGEST_REPLY_MB * 2**20:
            raise ServiceError(Message("The server sent over {size} MB, and was cut off.", size=LONGEST_REPLY_MB))
        yield chunk
