"""Questions and what they find."""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from explorer.model.evidence import Passage
from explorer.model.graph import Quote, Subgraph
from explorer.model.parsed import CELL_SEPARATOR
from explorer.text import fold

Mode = Literal["keyword", "vector", "graph", "hybrid"]

OWN_TAG = "own tag"
"""The kind of the records that list, by folded tag, the passages which a user's own tag selects."""


@dataclass(frozen=True, slots=True)
class Filter:
    """Narrows passages, and relations to those with evidence in such passages.

    Every field that is set must hold; within a field, any one value is enough. `paths` are globs in which `*`
    also crosses folders; a folder's name matches all below it. `types` are types of nodes that the passage
    mentions. Dates are YYYY-MM-DD and inclusive; a document with no date fails a date filter, unless `undated` is
    set. `kinds` and `parties` are those on a document's card, the parties as node ids. `documents` are exact paths,
    and so are those that it is `without`.
    """

    paths: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    since: str | None = None
    until: str | None = None
    kinds: tuple[str, ...] = ()
    parties: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    undated: bool = False

    def __bool__(self) -> bool:
        return bool(self.paths or self.documents or self.without or self.needs_text)

    @property
    def is_dated(self) -> bool:
        return bool(self.since or self.until)

    @property
    def needs_text(self) -> bool:
        """Whether it asks for more than a path tells."""
        return bool(self.tags or self.types or self.is_dated or self.kinds or self.parties)

    def admits_path(self, path: str) -> bool:
        is_named = path in self.documents if self.documents else True
        return is_named and path not in self.without and not (self.paths and not re.fullmatch(self.path_pattern, path))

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
    """`why` names the entities and words that led here, and `nodes` holds the ids of those entities.

    `date` is its document's, and `copies` are the other files with the same whole text. It is `undated` if there was
    a date filter that could not judge it. `sentence` is the span in its document of its sentence that answers best.
    """

    passage: Passage
    score: float
    why: tuple[str, ...] = ()
    nodes: tuple[str, ...] = ()
    date: str | None = None
    copies: tuple[str, ...] = ()
    undated: bool = False
    sentence: tuple[int, int] | None = None

    @property
    def columns(self) -> str:
        """The column headers, if its `sentence` is a later row of a table."""
        start, end = (at - self.passage.start for at in self.sentence or (self.passage.start,) * 2)
        above = self.passage.text[:start].splitlines()
        rows = list(takewhile(lambda line: CELL_SEPARATOR in line, reversed(above)))
        carried = [line for line in self.passage.context.split("\n") if CELL_SEPARATOR in line]
        header = (carried if carried and len(rows) == len(above) else rows)[-1:]
        return header[0] if header and CELL_SEPARATOR in self.passage.text[start:end] else ""


@dataclass(frozen=True, slots=True)
class SearchResult:
    """`graph` is the part of the graph behind the hits. With `relevant` false, nothing here answers the question.

    `answers` are sentences or table rows out of the best hits, the best first. There are none if the question is
    about documents that are `silent` on it.
    """

    question: str
    hits: tuple[Hit, ...]
    graph: Subgraph
    elapsed_ms: float
    relevant: bool = True
    warnings: tuple[str, ...] = ()
    answers: tuple[Quote, ...] = ()
    silent: tuple[str, ...] = ()
