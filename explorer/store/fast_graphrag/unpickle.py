"""Reads the library's pickles without running anything that they name."""

import gzip
import io
import pickle
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from explorer.errors import WorkspaceError
from explorer.messages import Message
from explorer.store.fast_graphrag.files import CHUNKS_FILE, GRAPH_FILE
from explorer.text import well_formed

_LARGEST_GRAPH_BYTES = 2**31


class Entity(NamedTuple):
    name: str
    type: str
    description: str


class Edge(NamedTuple):
    source: Entity
    target: Entity
    description: str
    chunks: list[int]


class Chunk(NamedTuple):
    content: str
    metadata: dict[Any, Any]


class StockGraph(NamedTuple):
    entities: list[Entity]
    edges: list[Edge]
    chunks: dict[int, Chunk]


class _Inert:
    """Stands in for a class, and only remembers what it was given."""

    arguments: tuple[Any, ...] = ()
    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


def _integer(dtype: _Inert, content: bytes) -> int:
    return int.from_bytes(content, "big" if dtype.state[1] == ">" else "little", signed=dtype.arguments[0][0] != "u")


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        # Each is made afresh, since a pickle can set attributes on whatever it is handed.
        if (module, name) in {("igraph", "Graph"), ("fast_graphrag._types", "TChunk"), ("numpy", "dtype")}:
            return type(name, (_Inert,), {})
        if module in ("numpy.core.multiarray", "numpy._core.multiarray") and name == "scalar":
            return lambda dtype, content: _integer(dtype, content)
        raise pickle.UnpicklingError(
            Message("it names {module}.{name}, which is not on the list of safe types", module=module, name=name)
        )


def read_stock(folder: Path) -> StockGraph:
    file = folder / GRAPH_FILE
    try:
        with gzip.open(file) as packed:
            content = packed.read(_LARGEST_GRAPH_BYTES + 1)
        if len(content) > _LARGEST_GRAPH_BYTES:
            raise pickle.UnpicklingError(Message("it unpacks to more than {size} GB", size=_LARGEST_GRAPH_BYTES >> 30))
        entities, edges = _graph(_Unpickler(io.BytesIO(content)).load())
        file = folder / CHUNKS_FILE
        return StockGraph(entities, edges, _chunks(_Unpickler(io.BytesIO(file.read_bytes())).load()))
    except FileNotFoundError as error:
        raise WorkspaceError("{file} is missing, so the working directory cannot be read.", file=file) from error
    except (EOFError, pickle.UnpicklingError, gzip.BadGzipFile, zlib.error) as error:
        cut_off = isinstance(error, EOFError) or "truncated" in str(error)
        reason = Message("it is cut off") if cut_off else error
        raise WorkspaceError(
            "{file} was refused: {reason}. Nothing in it was run or changed.", file=file, reason=reason
        ) from error
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError, MemoryError) as error:
        raise WorkspaceError(
            "{file} was refused: it is not laid out as fast-graphrag 0.0.5 writes it.", file=file
        ) from error


def _graph(graph: _Inert) -> tuple[list[Entity], list[Edge]]:
    _, pairs, _, _, vertex_columns, edge_columns = graph.arguments
    names = vertex_columns.get("name", [])
    columns = (vertex_columns.get(column) or [""] * len(names) for column in Entity._fields)
    entities = [Entity(*map(_text, row)) for row in zip(*columns, strict=True)]
    descriptions, chunks = (edge_columns.get(column) or [None] * len(pairs) for column in ("description", "chunks"))
    edges = [
        Edge(entities[source], entities[target], _text(description), [int(chunk) for chunk in ids or ()])
        for (source, target), description, ids in zip(pairs, descriptions, chunks, strict=True)
    ]
    return entities, edges


def _chunks(stored: tuple[dict[int, _Inert], object, object]) -> dict[int, Chunk]:
    states = (chunk.state for chunk in stored[0].values())
    return {int(state["id"]): Chunk(_text(state["content"]), dict(state.get("metadata") or {})) for state in states}


def _text(value: object) -> str:
    if not isinstance(value, str | None):
        raise TypeError(value.__class__)
    return well_formed(value or "")
