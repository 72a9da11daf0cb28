"""What the user has pinned for a report."""

from dataclasses import dataclass
from typing import Literal

from explorer.model.graph import Point, Quote, RelationKey
from explorer.model.paper import Block

FindingKind = Literal[
    "heading", "text", "quote", "fact", "path", "answer", "view", "dossier", "timeline", "conflict", "grid"
]


@dataclass(frozen=True, slots=True)
class Drawing:
    """A part of the graph. It is drawn anew for each report, so that the gate decides what is in the picture."""

    nodes: tuple[str, ...]
    relations: tuple[RelationKey, ...]
    positions: tuple[Point, ...] = ()


@dataclass(frozen=True, slots=True)
class Pin:
    """What was shown, as it will stand in the report under its `title`. It is kept as it is, with its quotes.

    It leaves the laptop only if all that it `drew_on`, cited or not, may.
    """

    kind: FindingKind
    title: str = ""
    blocks: tuple[Block, ...] = ()
    drawing: Drawing | None = None
    drew_on: tuple[Quote, ...] = ()
