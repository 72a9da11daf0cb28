"""Writes the graph in the library's format, through the library's own storages."""

import asyncio
import base64
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.batches import batches
from explorer.errors import WorkspaceError
from explorer.messages import Message
from explorer.model.evidence import Passage
from explorer.model.graph import Node
from explorer.model.wording import qualified
from explorer.progress import Progress, Report
from explorer.store.protocol import Record, Store
from explorer.text import stable_id

with warnings.catch_warnings(action="ignore"):
    from fast_graphrag import GraphRAG
    from fast_graphrag._llm._base import BaseEmbeddingService, BaseLLMService
    from fast_graphrag._types import TChunk, TEntity

VECTOR_RECORDS = "fast-graphrag-vector"
_DEFAULT_DIMENSIONS = 384
_LONGEST_DESCRIPTION = 300


class Embed(NamedTuple):
    model: str
    embed: Callable[[Sequence[str]], NDArray[np.float32]]


class _Edges(NamedTuple):
    ends: list[tuple[int, int]]
    descriptions: list[str]
    chunks: list[list[np.int64]]


def write_stock_files(store: Store, folder: Path, embed: Embed | None, report: Report) -> None:
    """With no embedder the entity index is empty, and the library finds nothing."""
    report(Progress("publish", detail=Message("Writing the fast-graphrag files")))
    nodes = store.graph.top_nodes(sum(store.graph.counts().node_types.values()))
    entities, edges = _entities(nodes), _edges(store, nodes, report)
    vectors = _vectors(store, [entity.to_str() for entity in entities], embed, report) if embed and nodes else None
    paths = [document.path for document in store.evidence.documents()]
    chunks = [_chunk(p) for batch in batches(paths, 200) for e in store.evidence.load(batch) for p in e.passages]
    # A thread of its own, because the caller may be inside an event loop already.
    with ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(asyncio.run, _write(folder, entities, edges, chunks, vectors)).result()
        except Exception as error:
            raise WorkspaceError("fast-graphrag could not write its files: {cause}", cause=error) from error
    # The library only logs a failure to save these two.
    if not all((folder / f"map_{name}_blob_data.pkl").read_bytes().endswith(b".") for name in ("e2r", "r2c")):
        raise WorkspaceError("fast-graphrag could not write its files. Is the disk full?")


def _entities(nodes: Sequence[Node]) -> list[Any]:
    """The library keys entities by upper-case name, so namesakes are numbered."""
    seen: Counter[str] = Counter()
    entities = []
    for node in nodes:
        name = base = node.name.upper()
        while seen[name]:
            seen[base] += 1
            name = f"{base} ({seen[base]})"
        seen[name] += 1
        entities.append(TEntity(name, node.type.upper(), node.description))
    return entities


def _edges(store: Store, nodes: Sequence[Node], report: Report) -> _Edges:
    """The format has no types, direction or qualifiers, so the description says them."""
    index = {node.id: position for position, node in enumerate(nodes)}
    edges, relations = _Edges([], [], []), store.graph.relations_among(index)
    for batch in batches(relations, 5_000):
        report(Progress("publish", len(edges.ends), len(relations), Message("Writing the fast-graphrag files")))
        evidence = store.graph.evidence([relation.key for relation in batch])
        for relation in batch:
            quotes = evidence.get(relation.key, [])
            source, target = index[relation.source], index[relation.target]
            verb = f"NOT {relation.type}" if relation.negated else relation.type
            words = f"{nodes[source].name} {qualified(verb, relation.type, relation.qualifiers)} {nodes[target].name}"
            quote = f": {quotes[0].text[:_LONGEST_DESCRIPTION]}" if quotes and relation.is_fact else ""
            edges.ends.append((source, target))
            edges.descriptions.append(words + quote)
            edges.chunks.append([_chunk_id(id_) for id_ in dict.fromkeys(q.passage for q in quotes if q.passage)])
    return edges


def _chunk_id(passage_id: str) -> np.int64:
    return np.int64(int(passage_id, 16) >> 1)


def _chunk(passage: Passage) -> Any:
    page = {} if passage.page is None else {"page": passage.page}
    return TChunk(_chunk_id(passage.id), passage.embedded_text, {"document": passage.document, **page})


def _vectors(store: Store, texts: Sequence[str], embed: Embed, report: Report) -> NDArray[np.float32]:
    """Kept in the workspace between runs, so that only new entities are embedded."""
    keys = [stable_id(embed.model, text) for text in texts]
    known = {record.key: record.value for record in store.records.find(VECTOR_RECORDS)}
    store.records.delete(VECTOR_RECORDS, known.keys() - set(keys))
    missing = sorted((item for item in zip(keys, texts, strict=True) if item[0] not in known), key=lambda i: len(i[1]))
    for number, batch in enumerate(batches(missing, 500)):
        report(Progress("publish", number * 500, len(missing), Message("Embedding entities for fast-graphrag")))
        vectors = embed.embed([text for _, text in batch]).astype("<f2")
        made = {key: base64.b64encode(row.tobytes()).decode() for (key, _), row in zip(batch, vectors, strict=True)}
        store.records.put([Record(VECTOR_RECORDS, key, value) for key, value in made.items()])
        known |= made
    return np.array([np.frombuffer(base64.b64decode(known[key]), "<f2") for key in keys], np.float32)


async def _write(
    folder: Path, entities: list[Any], edges: _Edges, chunks: list[Any], vectors: NDArray[np.float32] | None
) -> None:
    dimensions = _DEFAULT_DIMENSIONS if vectors is None else vectors.shape[1]
    # The library's default services would call OpenAI.
    services = GraphRAG.Config(
        llm_service=BaseLLMService(model=""), embedding_service=BaseEmbeddingService(dimensions, model=None)
    )
    state = GraphRAG(str(folder), domain="", example_queries="", entity_types=[], config=services).state_manager
    await state.insert_start()
    for entity in entities:
        await state.graph_storage.upsert_node(entity, None)
    attributes = {"description": edges.descriptions, "chunks": edges.chunks}
    await state.graph_storage.insert_edges(indices=edges.ends, attrs=attributes)
    if vectors is not None:
        await state.entity_storage.upsert(range(len(vectors)), vectors)
    await state.chunk_storage.upsert([chunk.id for chunk in chunks], chunks)
    await state.insert_done()
