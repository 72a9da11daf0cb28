"""A workspace's vector index, and building it anew with no pause for its readers.

The server adds a segment to the index with each transaction and searches every one, while an index that it builds from
stored vectors has a single segment. It allows one index to a label, so a vector has two labels, and the index takes
turns between these two *slots*.
"""

import time
from collections.abc import Mapping

from explorer.errors import WorkspaceError
from explorer.messages import Message
from explorer.progress import Progress, Report, silent
from explorer.store.neo4j.database import WORKSPACE, Database
from explorer.store.neo4j.layout import seek

FEWEST_FOR_REBUILDING = 1_000
_SHARE_FOR_REBUILDING = 0.2
_POLL_SECONDS = 0.1


class VectorIndex:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.labels = [f"GraphRAG_Vector_{database.prefix}_{slot}" for slot in (0, 1)]

    def name(self, slot: int) -> str:
        return f"graphrag_vectors_{self._database.prefix}_{slot}"

    def start(self, dimensions: int) -> None:
        """For the first vectors. An index left from an earlier model would ignore them if their size differs."""
        slot = self._database.state().vector_slot
        unusable = self._database.read(
            """SHOW VECTOR INDEXES YIELD name, state, options WHERE name = $name
            AND (state = 'FAILED' OR options.indexConfig['vector.dimensions'] <> $size) RETURN name""",
            name=self.name(slot),
            size=dimensions,
        )
        if unusable:
            self._drop(slot)
        self._build(slot, dimensions, silent)
        self._database.write(f"{WORKSPACE} SET w.dimensions = $dimensions", dimensions=dimensions)

    def is_fragmented(self) -> bool:
        [added] = self._database.column(f"{WORKSPACE} RETURN w.vectors_added")
        if added < FEWEST_FOR_REBUILDING:
            return False
        [stored] = self._database.column(f"{seek('v', 'Vector', 'STARTS WITH $w')} RETURN count(*)")
        return bool(stored and added >= _SHARE_FOR_REBUILDING * stored)

    def rebuild(self, report: Report) -> None:
        """The caller is the one writer. Wherever this stops, the slot in use has a whole index."""
        state = self._database.state()
        spare = 1 - state.vector_slot
        self._drop(spare)
        self._build(spare, state.dimensions, report)
        self._database.write(f"{WORKSPACE} SET w.vector_slot = $slot, w.vectors_added = 0", revises=False, slot=spare)
        self._drop(state.vector_slot)

    def faults(self, index_states: Mapping[str, str]) -> list[str]:
        state = self._database.state()
        if state.dimensions and index_states.get(name := self.name(state.vector_slot)) != "ONLINE":
            return [f"The vector index {name} is missing or has failed. Embed again (--reembed)."]
        return []

    def _build(self, slot: int, dimensions: int, report: Report) -> None:
        name, server = self.name(slot), self._database.server
        server.run(
            f"""CREATE VECTOR INDEX {name} IF NOT EXISTS FOR (v:{self.labels[slot]}) ON v.vector
            OPTIONS {{indexConfig: {{`vector.dimensions`: {dimensions}, `vector.similarity_function`: 'cosine',
            `vector.quantization.enabled`: false}}}}""",
            writes=True,
        )
        asking = "SHOW VECTOR INDEXES YIELD name, state WHERE name = $name RETURN state"
        while (states := server.run(asking, {"name": name}, writes=True)) == [("POPULATING",)]:
            report(Progress("index", detail=Message("Building the vector index")))
            time.sleep(_POLL_SECONDS)
        if states != [("ONLINE",)]:
            raise WorkspaceError("Neo4j could not build the vector index {name}. Its log has the reason.", name=name)

    def _drop(self, slot: int) -> None:
        self._database.server.run(f"DROP INDEX {self.name(slot)} IF EXISTS", writes=True)
