"""The look-ups that ranking is written over."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from explorer.model.search import Filter

Vector = NDArray[np.float32]
"""Of unit length."""


class SearchIndex(Protocol):
    def keyword(self, tokens: Sequence[str], limit: int, within: Filter | None = None) -> dict[str, float]:
        """BM25 scores by passage id, best first."""

    def nearest(self, vector: Vector, limit: int, within: Filter | None = None) -> dict[str, float]:
        """Cosines by passage id, best first."""

    def unembedded(self) -> list[str]:
        """The id of one passage for each digest that has no vector."""

    def vectors(self, digests: Collection[str]) -> dict[str, Vector]: ...

    def put_vectors(self, vectors: Mapping[str, Vector]) -> None:
        """By passage digest. A digest that no passage has any more is passed over."""

    def clear_vectors(self) -> None: ...
