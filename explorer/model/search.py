"""Questions and what they find."""

import re
from dataclasses import dataclass
from typing import Literal

from explorer.model.evidence import Passage
from explorer.model.graph import Subgraph
from explorer.text import fold

Mode = Literal["keyword", "vector", "graph", "hybrid"]

OWN_TAG = "own tag"
"""The kind of the records that list, by folded tag, the passages which a user's own tag selects."""


@dataclass(frozen=True, slots=True)
class Filter:
    """Narrows passages, and relations to those with evidence in such passages.

    Every field that is set must hold; within a field, any one value is enough. `paths` are globs in which `*`
    also crosses folders; a folder's name matches all below it. `types` are types of nodes that the passage
    mentions. Dates are YYYY-MM-DD and inclusive; an undated document fails a date filter. `kinds` and `parties`
    are those on a document's card, the parties as node ids.
    """

    paths: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    since: str | None = None
    until: str | None = None
    kinds: tuple[str, ...] = ()
    parties: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.paths or self.tags or self.types or self.since or self.until or self.kinds or self.parties)

    @property
    def folded_tags(self) -> list[str]:
        """As passages carry them."""
        return [fold(tag.lstrip("#")) for tag in self.tags]

    @property
    def path_pattern(self) -> str:
        """A regular expression for the whole path, in the syntax that Python and Java share."""
        wildcards = {"**/": "(?:.*/)?", "*": ".*", "?": "."}
        globs = (glob.replace("\\", "/").removeprefix("./").rstrip("/") for glob in self.paths)
        choices = (re.sub(r"\*\*/|.", lambda m: wildcards.get(m[0], re.escape(m[0])), glob) for glob in globs)
        return f"(?s)(?:{'|'.join(choices)})(?:/.*)?"


@dataclass(frozen=True, slots=True)
class Hit:
    """`why` names the entities and words that led here, and `nodes` holds the ids of those entities."""

    passage: Passage
    score: float
    why: tuple[str, ...] = ()
    nodes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class SearchResult:
    """`graph` is the part of the graph behind the hits. With `relevant` false, nothing here answers the question."""

    question: str
    hits: tuple[Hit, ...]
    graph: Subgraph
    elapsed_ms: float
    relevant: bool = True
    warnings: tuple[str, ...] = ()
