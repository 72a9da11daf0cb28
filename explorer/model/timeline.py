"""What happened when."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from explorer.model.graph import Quote

SECTION_LINES = 40
"""Where a dossier cuts a list, unless it is asked for all."""


class Event(NamedTuple):
    """`date` may be partial. The best of its `quotes` comes first; only a fact of the user's own may have none."""

    date: str
    text: str
    quotes: tuple[Quote, ...]
    kind: Literal["start", "end", "denial", "document"] = "start"


class Timeline(NamedTuple):
    """`events` come oldest first. The counts are of what has no date, and so no place among them."""

    events: Sequence[Event] = ()
    undated_facts: int = 0
    undated_documents: int = 0
