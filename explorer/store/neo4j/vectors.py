"""Vectors by passage digest, in a vector index of the workspace's own."""

from collections.abc import Collection, Mapping

import numpy as np

from explorer.errors import WorkspaceError
from explorer.model.search import Filter
from explorer.store.neo4j.database import WORKSPACE, Database, Transaction
from explorer.store.neo4j.filters import filter_values, passage_condition
from explorer.store.neo4j.layout import seek
from explorer.store.search_protocol import Vector

ITS_VECTOR = seek("v", "Vector", "= p._digest")
_COSINE = "2 * vector.similarity.cosine(v.vector, $vector) - 1"
"""The server scales a cosine to lie from 0 to 1."""

_LEAST_CANDIDATES = 60
_DELETED_AT_ONCE = 20_000


def unpack(packed: bytes) -> Vector:
    """The index needs a list of numbers, but bytes are read many times as fast, so a vector is stored as both."""
    return np.frombuffer(packed, "<f4")


class Neo4jVectors:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._label = f"GraphRAG_Vector_{database.prefix}"
        self._vector_index = f"graphrag_vectors_{database.prefix}"

    def nearest(self, vector: Vector, limit: int, within: Filter | None = None) -> dict[str, float]:
        if self._database.seen_state().dimensions != len(vector):
            return {}
        parameters = {"vector": vector.tolist(), "limit": limit, **filter_values(within)}
        condition, best = passage_condition(within), "ORDER BY cosine DESC, p.id LIMIT $limit"
        # The index looks at no more candidates than it is asked for, and misses good ones if those are few.
        rows = self._database.read(
            f"""CALL db.index.vector.queryNodes($index, $candidates, $vector) YIELD node AS v, score
            {seek("p", "Passage", "= v._key", "_digest")} AND {condition}
            RETURN p.id, 2 * score - 1 AS cosine {best}""",
            index=self._vector_index,
            candidates=max(_LEAST_CANDIDATES, 2 * limit),
            **parameters,
        )
        if len(rows) < limit:
            # The index cannot filter, so what a narrow filter leaves is compared one by one.
            rows = self._database.read(
                f"""{seek("p", "Passage", "STARTS WITH $w")} AND {condition}
                WITH p {ITS_VECTOR} RETURN p.id, {_COSINE} AS cosine {best}""",
                **parameters,
            )
        return dict(rows)

    def unembedded(self) -> list[str]:
        return self._database.column(
            f"""{seek("p", "Passage", "STARTS WITH $w", "_digest")} AND NOT EXISTS {{ {ITS_VECTOR} }}
            WITH p._digest AS digest, min(p.id) AS id RETURN id ORDER BY digest"""
        )

    def vectors(self, digests: Collection[str]) -> dict[str, Vector]:
        query = f"UNWIND $digests AS digest {seek('v', 'Vector', '= $w + digest')} RETURN digest, v.packed"
        rows = self._database.read(query, digests=list(digests))
        return {digest: unpack(packed) for digest, packed in rows}

    def put_vectors(self, vectors: Mapping[str, Vector]) -> None:
        if not vectors:
            return
        sizes = {len(vector) for vector in vectors.values()}
        stored = self._database.state().dimensions
        if len(sizes | {stored} - {0}) > 1:
            raise WorkspaceError("These vectors differ in size from the workspace's. Embed it again (--reembed).")
        if not stored:
            self._make_index(sizes.pop())
        rows = [[digest, vector.tolist(), vector.astype("<f4").tobytes()] for digest, vector in vectors.items()]

        def work(transaction: Transaction) -> None:
            old = f"UNWIND $digests AS digest {seek('v', 'Vector', '= $w + digest')} DETACH DELETE v"
            transaction.run(old, digests=list(vectors))
            transaction.run(
                f"""UNWIND $rows AS row WITH row WHERE EXISTS {{ {seek("p", "Passage", "= $w + row[0]", "_digest")} }}
                CREATE (v:GraphRAG_Vector:$($label) {{_key: $w + row[0], digest: row[0], packed: row[2]}})
                WITH v, row CALL db.create.setNodeVectorProperty(v, 'vector', row[1])""",
                rows=rows,
                label=self._label,
            )

        self._database.change(work)

    def clear_vectors(self) -> None:
        query = f"{seek('v', 'Vector', 'STARTS WITH $w')} WITH v LIMIT $limit DETACH DELETE v RETURN count(*)"
        while self._database.write(query, limit=_DELETED_AT_ONCE)[0][0]:
            pass
        self._database.write(f"{WORKSPACE} SET w.dimensions = 0")

    def index_faults(self, states: Mapping[str, str]) -> list[str]:
        if self._database.state().dimensions and states.get(self._vector_index) != "ONLINE":
            return [f"The vector index {self._vector_index} is missing or has failed. Embed again (--reembed)."]
        return []

    def _make_index(self, dimensions: int) -> None:
        server = self._database.server
        # One left from an earlier model would be kept by IF NOT EXISTS, and would ignore every new vector.
        other_size = self._database.read(
            "SHOW VECTOR INDEXES YIELD name, options"
            " WHERE name = $name AND options.indexConfig['vector.dimensions'] <> $size RETURN name",
            name=self._vector_index,
            size=dimensions,
        )
        if other_size:
            server.run(f"DROP INDEX {self._vector_index} IF EXISTS", writes=True)
        server.run(
            f"""CREATE VECTOR INDEX {self._vector_index} IF NOT EXISTS FOR (v:{self._label}) ON v.vector
            OPTIONS {{indexConfig: {{`vector.dimensions`: {dimensions}, `vector.similarity_function`: 'cosine',
            `vector.quantization.enabled`: false}}}}""",
            writes=True,
        )
        server.await_index(self._vector_index)
        self._database.write(f"{WORKSPACE} SET w.dimensions = $dimensions", dimensions=dimensions)
