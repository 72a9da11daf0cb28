"""Pending blocks and stale nodes, kept as a log of batches: a node for each mark would double an ingest's writes."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from explorer.store.neo4j.database import Database, Transaction
from explorer.store.neo4j.layout import seek
from explorer.store.neo4j.server import Row

_ENTRIES = seek("m", "Marks", "STARTS WITH $w + $kind")
_LOG = f"{_ENTRIES} RETURN m.added, m.removed ORDER BY m._key"


@dataclass(frozen=True, slots=True)
class Marks:
    kind: str

    def read(self, database: Database) -> list[str]:
        return sorted(_replay(database.read(_LOG, kind=self.kind)))

    def change(self, transaction: Transaction, *, add: Collection[str] = (), remove: Collection[str] = ()) -> None:
        """At most once in a transaction."""
        if add or remove:
            transaction.run(
                "CREATE (:GraphRAG_Marks {_key: $w + $key, workspace: $workspace, added: $added, removed: $removed})",
                key=f"{self.kind}{transaction.number:016x}",
                added=" ".join(add),
                removed=" ".join(remove),
            )

    def compact(self, transaction: Transaction) -> None:
        marked = _replay(transaction.run(_LOG, kind=self.kind))
        transaction.run(f"{_ENTRIES} DETACH DELETE m", kind=self.kind)
        self.change(transaction, add=marked)


def _replay(log: Iterable[Row]) -> set[str]:
    marked: set[str] = set()
    for added, removed in log:
        marked.difference_update(removed.split())
        marked.update(added.split())
    return marked


PENDING_BLOCKS, STALE_NODES = Marks("pending"), Marks("stale")
