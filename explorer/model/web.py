"""What the front ends know of web addresses and web search."""

import os
import re
from dataclasses import dataclass

from explorer.errors import InputError

MOST_PAGES = 500
"""How many of a sitemap's pages are taken, unless the user says otherwise."""
PACE_SECONDS = 1.0
WEB_STRATEGIES = ("adaptive", "agent")


@dataclass(frozen=True, slots=True)
class WebRequest:
    """Addresses that are not `is_typed`, such as a search engine's, may not lead into the user's own network.

    With `refresh`, an ingest of all that the workspace follows asks the sites for changes too.
    """

    addresses: tuple[str, ...] = ()
    sitemap: bool = False
    most_pages: int | None = None
    pace: float = PACE_SECONDS
    refresh: bool = False
    is_typed: bool = True

    def __post_init__(self) -> None:
        if (self.most_pages is not None and self.most_pages < 1) or not self.pace >= 0:
            raise InputError("The limit of pages must be 1 or more, and the pace 0 or more.")
        if self.sitemap and not self.addresses:
            raise InputError("A sitemap needs an address that begins with https:// or http://.")


def is_web_address(given: object) -> bool:
    """A `Path` is never one, nor is anything that names a file here."""
    return isinstance(given, str) and bool(re.match(r"(?i)https?://", given)) and not os.path.lexists(given)
