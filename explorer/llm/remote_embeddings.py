"""Vectors made by a saved connection's server."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from explorer.errors import ExplorerError, ModelError
from explorer.llm.chat import provider_for, with_retries
from explorer.llm.connections import Connection, Connections
from explorer.llm.failures import explained
from explorer.llm.protocol import Provider, ServiceError, TooLongError
from explorer.text import well_formed

EMBEDDING_BATCH = 32
SHORTEST_PIECE = 40
_TOO_MANY = re.compile(r"batch[ _]?size|too many (?:inputs|texts)", re.IGNORECASE)


class RemoteEmbedder:
    """An `Embedder` on a saved connection's server. The connection is looked up at first use."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._batch_size = EMBEDDING_BATCH

    @property
    def is_remote(self) -> bool:
        return self._connection.is_remote

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if not texts:
            return np.empty((0, 0), np.float32)
        # Servers reject an empty text.
        texts = [well_formed(text).strip() or "." for text in texts]
        try:
            with explained(self._connection):
                return self._in_batches(texts)
        except ExplorerError as error:
            raise ModelError("The embedding model {name} failed. {cause}", name=self.name, cause=error) from error

    def _in_batches(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A server that takes fewer texts at once, as DashScope does, says so, and gets fewer from then on."""
        done, start = [], 0
        while batch := texts[start : start + self._batch_size]:
            try:
                done.append(self._batch(batch))
                start += len(batch)
            except ServiceError as error:
                if len(batch) == 1 or not _TOO_MANY.search(error.said):
                    raise
                self._batch_size = len(batch) // 2
        return np.concatenate(done)

    def _batch(self, texts: Sequence[str]) -> NDArray[np.float32]:
        try:
            vectors = np.asarray(with_retries(self._connection, lambda: self._request(texts)), np.float32)
        except TooLongError:
            if len(texts) > 1:
                return np.concatenate([self._batch(texts[: len(texts) // 2]), self._batch(texts[len(texts) // 2 :])])
            if (middle := len(texts[0]) // 2) < SHORTEST_PIECE:
                raise
            # The mean of both halves keeps all of the text findable, which cutting it short would not.
            vectors = self._batch([texts[0][:middle], texts[0][middle:]]).mean(axis=0, keepdims=True)
        if vectors.ndim != 2 or len(vectors) != len(texts):
            raise ModelError("The server did not give one vector for each text.")
        lengths: NDArray[np.float32] = np.linalg.norm(vectors, axis=1, keepdims=True)
        if not (np.isfinite(lengths).all() and lengths.all()):
            raise ModelError("The server gave a vector that is empty or not a number.")
        return vectors / lengths

    def _request(self, texts: Sequence[str]) -> list[list[float]]:
        with explained(self._connection):
            return self._provider.embed(texts)

    @cached_property
    def _connection(self) -> Connection:
        name, _, model = self.name.partition(":")
        return Connections().get(name).changed(model=model)

    @cached_property
    def _provider(self) -> Provider:
        return provider_for(self._connection)


def remote_embedder(spec: str) -> RemoteEmbedder | None:
    """The embedder for a setting of the form CONNECTION:MODEL; None for an ordinary model's name or folder.

    Only a saved connection will do, so that a workspace from elsewhere cannot name a server to send text to.
    """
    if re.fullmatch(r"[\w .-]+:[^\\/].*", spec) and not Path(spec).is_dir():
        return RemoteEmbedder(spec)
    return None
