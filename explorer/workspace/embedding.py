"""Which embedding model a workspace uses."""

from functools import lru_cache
from pathlib import Path

from explorer.errors import EmbeddingModelChangedError, ModelError
from explorer.llm.embeddings import Embedder, LocalEmbedder
from explorer.progress import Report
from explorer.settings import DEFAULT_EMBEDDING_MODEL
from explorer.store.protocol import Record, Store

_SETTING = ("setting", "embedding_model")


@lru_cache(maxsize=2)
def _embedder(name: str) -> Embedder:
    from explorer.llm.remote_embeddings import remote_embedder

    return remote_embedder(name) or LocalEmbedder(name)


def stored_model(store: Store) -> str | None:
    """The model that made the workspace's vectors; None before there are any."""
    name: str | None = store.records.get(*_SETTING)
    return name


def stored_embedder(store: Store) -> Embedder | None:
    name = stored_model(store)
    return _embedder(name) if name else None


def choose_model(store: Store, asked: str | None, *, reembed: bool) -> str:
    stored = stored_model(store)
    if asked and Path(asked).is_dir():
        asked = str(Path(asked).resolve())
    if asked and stored and asked != stored and not reembed:
        raise EmbeddingModelChangedError(
            "This workspace's vectors were made by {stored}, and cannot be compared with those of {asked}. "
            "Nothing was changed. To switch, embed everything again (--reembed).",
            stored=stored,
            asked=asked,
        )
    return asked or stored or DEFAULT_EMBEDDING_MODEL


def check_same_model(store: Store) -> None:
    """A server may put another model behind the same name. One that fails is told of when its vectors are needed."""
    embedder = stored_embedder(store)
    if not embedder or isinstance(embedder, LocalEmbedder) or not (stored := store.search.totals().dimensions):
        return
    try:
        size = embedder.embed(["test"]).shape[1]
    except ModelError:
        return
    if size != stored:
        raise EmbeddingModelChangedError(
            "{name} now gives vectors of {size} numbers, and this workspace's have {stored}, so it is another model. "
            "Nothing was changed. To switch, embed everything again (--reembed).",
            name=embedder.name,
            size=size,
            stored=stored,
        )


def adopt_model(store: Store, name: str, report: Report, *, reembed: bool) -> Embedder:
    """Make it the workspace's model. The old vectors go only once the new model is known to work."""
    embedder = _embedder(name)
    if isinstance(embedder, LocalEmbedder):
        embedder.load(report)
    if reembed or name != stored_model(store):
        embedder.embed(["test"])
        store.search.clear_vectors()
        store.records.put([Record(*_SETTING, name)])
    return embedder
