"""Where a workspace is: `neo4j://host:port/database#name`."""

import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from explorer.errors import InputError

SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")
DEFAULT_NAME = "default"
_DEFAULT_PORT = 7687


def is_address(location: str) -> bool:
    """Whether it names a server, of any kind, and not a file."""
    return bool(re.match(r"\s*[a-z][a-z0-9+]+://", location, re.IGNORECASE))


@dataclass(frozen=True, slots=True)
class Address:
    """With no `database`, the user's home database."""

    server: str
    database: str | None
    name: str

    @classmethod
    def parse(cls, location: str) -> Self:
        """No message repeats what was typed, since it may hold a password."""
        if "@" in location:
            raise InputError(
                "A Neo4j address must not hold a user name or a password. "
                "Set NEO4J_USERNAME and NEO4J_PASSWORD, or sign in from the window."
            )
        malformed = InputError(
            "A Neo4j address looks like neo4j://host:7687#name, or starts with bolt:// or neo4j+s://."
        )
        try:
            parts = urlsplit(location.strip())
            host, port = parts.hostname, parts.port or _DEFAULT_PORT
        except ValueError:
            raise malformed from None
        database, name = parts.path.strip("/"), parts.fragment.strip() or DEFAULT_NAME
        if parts.scheme not in SCHEMES or not host or parts.query or not re.fullmatch(r"[\w.-]*", database):
            raise malformed
        if not re.fullmatch(r"[\w-]+(?:\.[\w-]+)*\.?|[\da-f]*:[\da-f:.]+", host) or max(map(len, host.split("."))) > 63:
            raise malformed
        if not re.fullmatch(r"[\w .-]{1,100}", name):
            raise InputError("A workspace's name takes up to 100 letters, digits, spaces, dots, - and _.")
        return cls(f"{parts.scheme}://{f'[{host}]' if ':' in host else host}:{port}", database or None, name)

    def __str__(self) -> str:
        return f"{self.server}{f'/{self.database}' if self.database else ''}#{self.name}"
