"""The look-ups that ranking is written over. Each is batched and bounded, so none reads the whole graph.

A passage's *tokens* are `text.tokens(passage.embedded_text)`, and its *length* is their number. A *phrase* is one or
more tokens joined by spaces, as `text.name_key` gives; a passage *holds* it if they occur there in a row. Its
*subjects* are `subjects.subjects_of(passage)`. All three depend on the passage alone, so they are stored with it.
It also holds the tokens that `index_entries.indexed_words` adds: other spellings, and its document's path.

`within` narrows the passages returned, never the counts. Ties are broken by passage id. Ids that the store does not
have are passed over, and an empty collection is a valid argument everywhere.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from explorer.model.graph import Node, Relation
from explorer.model.search import Filter
from explorer.progress import Report
from explorer.store.subjects import Subjects

Vector = NDArray[np.float32]
"""Of unit length."""

SATURATION, LENGTH_WEIGHT = 1.2, 0.75
"""BM25's k1 and b."""


class Totals(NamedTuple):
    """`embedded` counts the passages that have a vector, and `dimensions` is 0 while there are none."""

    passages: int
    embedded: int
    mean_length: float
    dimensions: int


class Holders(NamedTuple):
    """`total` counts passages in the whole workspace. `ids` is sorted, and empty if `total` is above the limit."""

    total: int
    ids: Sequence[str]


class Sought(NamedTuple):
    """`phrases` may be names, and most are not. `names` are phrases too, and `nodes` are ids."""

    phrases: Collection[str] = ()
    names: Collection[str] = ()
    nodes: Collection[str] = ()


class Reach(NamedTuple):
    """Whatever leads to no passage is left out.

    `about` has the passages with each phrase as a main or loose subject, by `start` and then id. `holders` are those
    of these subjects and of the names. `mentioning` is by node, with one more than the most holders.
    """

    about: dict[str, list[str]]
    holders: dict[str, Holders]
    mentioning: dict[str, list[str]]


class Measures(NamedTuple):
    """A row for each of `ids`. `counts` has a column for each phrase; a cosine is NaN if either vector is missing."""

    ids: Sequence[str]
    counts: NDArray[np.float32]
    lengths: NDArray[np.float32]
    cosines: NDArray[np.float32]
    subjects: Sequence[Subjects]


class NodeMention(NamedTuple):
    """Offsets are into the document's text. `node` is None if the name has no node, as after a rejection."""

    start: int
    end: int
    node: Node | None


class SearchIndex(Protocol):
    def totals(self) -> Totals:
        """Asked once a query: keep it until the revision changes."""

    def keyword(
        self, queries: Sequence[Sequence[str]], limit: int, within: Filter | None = None
    ) -> list[dict[str, float]]:
        """For each list of distinct tokens, the passages that hold any of them, with their BM25 scores, best first.

        Any engine's BM25 will do: hybrid ranking takes only the ids, and scores them itself from `measure`.
        """

    def nearest(self, vector: Vector, limit: int, within: Filter | None = None) -> dict[str, float]:
        """Cosines (-1 to 1) by passage id, best first. The search may be approximate."""

    def holding(self, phrases: Collection[str], limit: int, within: Filter | None = None) -> dict[str, Holders]:
        """The passages that hold each phrase. One that none holds is left out. A limit of 0 asks for counts alone."""

    def reach(self, sought: Sought, most_about: int, most_holders: int, within: Filter | None = None) -> Reach:
        """Where names lead. It is one look-up, since each step of a search would otherwise make three trips."""

    def measure(
        self, ids: Sequence[str], phrases: Sequence[str], vector: Vector | None, within: Filter | None = None
    ) -> Measures:
        """How often each passage holds each phrase, and its exact cosine to `vector`. Rows keep the order of `ids`."""

    def documents(self, within: Filter) -> set[str]:
        """The paths of the documents that have a passage within the filter."""

    def passages_of(self, paths: Collection[str]) -> dict[str, list[str]]:
        """The ids of each document's passages, in the order of its text. One that has none is left out."""

    def entities_named(self, phrases: Collection[str], limit_each: int) -> dict[str, list[Node]]:
        """Nodes with the role entity that have the phrase among their `keys`, the most important first.

        Ties are broken by node id. A phrase that names none is left out.
        """

    def mentions_in(self, ids: Collection[str]) -> dict[str, list[NodeMention]]:
        """The mentions in each passage of names with the role entity, by offsets. A passage with none is left out.

        A name that has no node is left out while its block is pending.
        """

    def mentioning(
        self, node_ids: Collection[str], limit_each: int, within: Filter | None = None
    ) -> dict[str, list[str]]:
        """The first passages, by id, that mention each node. A node with none is left out."""

    def stated_in(self, ids: Collection[str], limit: int) -> list[Relation]:
        """Relations that a statement in one of these passages supports, each once.

        Facts come first, then `related`, then structure; each group heaviest first, then by key.
        """

    def unembedded(self) -> list[str]:
        """The id of one passage for each digest that has no vector."""

    def vectors(self, digests: Collection[str]) -> dict[str, Vector]: ...

    def put_vectors(self, vectors: Mapping[str, Vector]) -> None:
        """By passage digest. A digest that no passage has any more is passed over."""

    def tidy_vectors(self, report: Report) -> None:
        """After a run of `put_vectors`, a store may rearrange its index. Searches go on meanwhile."""

    def clear_vectors(self) -> None: ...
