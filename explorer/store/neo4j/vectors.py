"""Vectors by passage digest, in a vector index of the workspace's own."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from explorer.errors import WorkspaceBusyError, WorkspaceError
from explorer.model.search import Filter
from explorer.progress import Report
from explorer.store.neo4j.database import WORKSPACE, Database, Transaction
from explorer.store.neo4j.filters import filter_values, passage_condition
from explorer.store.neo4j.layout import seek
from explorer.store.neo4j.lease import Lease
from explorer.store.neo4j.vector_index import VectorIndex
from explorer.store.search_protocol import Vector

ITS_VECTOR = seek("v", "Vector", "= p._digest")
_COSINE = "2 * vector.similarity.cosine(v.vector, $vector) - 1"
"""The server scales a cosine to lie from 0 to 1."""

_NEAR = "p.id, cosine"
_LEAST_CANDIDATES = 60
_DELETED_AT_ONCE = 20_000


def unpack(packed: bytes) -> Vector:
    """The index needs a list of numbers, but bytes are read many times as fast, so a vector is stored as both."""
    return np.frombuffer(packed, "<f4")


class Neo4jVectors:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.vector_index = VectorIndex(database)

    def nearest(self, vector: Vector, limit: int, within: Filter | None = None) -> dict[str, float]:
        if self._database.seen_state().dimensions != len(vector):
            return {}
        parameters = {"vector": vector.tolist(), "limit": limit, **filter_values(within)}
        condition, best = passage_condition(within), "ORDER BY cosine DESC, p.id LIMIT $limit"
        # The index looks at no more candidates than it is asked for, and misses good ones if those are few.
        # Cypher 25 has a clause in place of this procedure, but Cypher 5 is the one that every server speaks.
        rows = self._from_index(
            f"""CYPHER 5 CALL db.index.vector.queryNodes($index, $candidates, $vector) YIELD node AS v, score
            {seek("p", "Passage", "= v._key", "_digest")} AND {condition}
            WITH p, 2 * score - 1 AS cosine {best}""",
            self._database.seen_state().vector_slot,
            candidates=max(_LEAST_CANDIDATES, 2 * limit),
            **parameters,
        )
        if len(rows) < limit:
            # The index cannot filter, so what a narrow filter leaves is compared one by one.
            rows = self._database.table(
                f"""{seek("p", "Passage", "STARTS WITH $w")} AND {condition}
                WITH p {ITS_VECTOR} WITH p, {_COSINE} AS cosine {best}""",
                _NEAR,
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
            self.vector_index.start(sizes.pop())
        rows = [
            {"digest": digest, "vector": vector.tolist(), "packed": vector.astype("<f4").tobytes()}
            for digest, vector in vectors.items()
        ]

        def work(transaction: Transaction) -> None:
            old = f"UNWIND $digests AS digest {seek('v', 'Vector', '= $w + digest')} DETACH DELETE v"
            transaction.run(old, digests=list(vectors))
            transaction.run(
                f"""UNWIND $rows AS row WITH row
                WHERE EXISTS {{ {seek("p", "Passage", "= $w + row.digest", "_digest")} }}
                CREATE (v:GraphRAG_Vector:$($labels) {{_key: $w + row.digest, digest: row.digest, packed: row.packed}})
                WITH v, row CALL db.create.setNodeVectorProperty(v, 'vector', row.vector)""",
                rows=rows,
                labels=self.vector_index.labels,
            )
            transaction.run(f"{WORKSPACE} SET w.vectors_added = w.vectors_added + $count", count=len(rows))

        self._database.change(work)

    def clear_vectors(self) -> None:
        query = f"{seek('v', 'Vector', 'STARTS WITH $w')} WITH v LIMIT $limit DETACH DELETE v RETURN count(*)"
        while self._database.write(query, limit=_DELETED_AT_ONCE)[0][0]:
            pass
        self._database.write(f"{WORKSPACE} SET w.dimensions = 0")

    def tidy_vectors(self, report: Report) -> None:
        # If someone else is writing, the index stays as it is until more vectors come.
        if self.vector_index.is_fragmented():
            with suppress(WorkspaceBusyError), Lease(self._database).held():
                self.vector_index.rebuild(report)

    def _from_index(self, query: str, slot: int, **parameters: Any) -> list[list[Any]]:
        try:
            return self._database.table(query, _NEAR, index=self.vector_index.name(slot), **parameters)
        except WorkspaceError:
            if (now := self._database.fresh_state().vector_slot) == slot:
                raise
            return self._from_index(query, now, **parameters)
