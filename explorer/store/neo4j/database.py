"""Reads and transactions within one workspace. Every query gets `$w`, the prefix of its keys, `$workspace`
and `$lease`, the key of the writer's lease.
"""

import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import neo4j

from explorer.errors import WorkspaceBusyError, WorkspaceError
from explorer.store.neo4j.layout import PREFIX_LENGTH
from explorer.store.neo4j.server import Row, Server
from explorer.text import stable_id

T = TypeVar("T")

_FRESH_SECONDS = 1
_SETTLING_SECONDS = 5
_LONGEST_SNAPSHOT_SECONDS = 600
WORKSPACE = "MATCH (w:GraphRAG_Workspace {_key: $w})"


class State(NamedTuple):
    """Whatever is remembered is good for as long as the state stays the same.

    A commit shows its revision a moment before its index entries, so the state changes once more, to `settled`.
    """

    revision: int
    dimensions: int
    vector_slot: int
    has_leftovers: bool
    settled: bool


class _Snapshot(threading.local):
    state: State | None = None


class Transaction:
    """`number` grows with each transaction of the workspace."""

    def __init__(self, transaction: neo4j.Transaction, scope: dict[str, str]) -> None:
        self._transaction, self._scope, self.number = transaction, scope, 0

    def run(self, query: str, **parameters: Any) -> list[Row]:
        return list(map(tuple, self._transaction.run(query, self._scope | parameters)))


class Database:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.prefix = stable_id("workspace", server.address.name, length=PREFIX_LENGTH)
        self.format = 1
        self.writer = threading.local()
        """Its `token` is set in the thread that holds the writer's lease."""
        self._snapshot = _Snapshot()
        self._seen: tuple[float, State] | None = None
        self._first_seen = -1, 0.0

    @property
    def scope(self) -> dict[str, str]:
        lease = self.prefix if self.format == 1 else f"{self.prefix}{self.format}"
        return {"w": self.prefix, "workspace": self.server.address.name, "lease": lease}

    @property
    def is_in_snapshot(self) -> bool:
        return self._snapshot.state is not None

    def read(self, query: str, **parameters: Any) -> list[Row]:
        """Queries return no nulls of their own, so a row with one is of something that a writer has just deleted."""
        return [row for row in self.server.run(query, self.scope | parameters) if None not in row]

    def table(self, query: str, columns: str, **parameters: Any) -> list[list[Any]]:
        """Like `read` of `query RETURN columns`, but as one record: the driver spends long on each."""
        [rows] = self.column(f"{query} RETURN collect([{columns}])", **parameters)
        return [row for row in rows if None not in row]

    def column(self, query: str, **parameters: Any) -> list[Any]:
        return [row[0] for row in self.read(query, **parameters)]

    def state(self) -> State:
        """In a snapshot it is that of the beginning, since work that meets a change is done again."""
        return self._snapshot.state or self.fresh_state()

    def fresh_state(self) -> State:
        state, _ = self._read_state()
        return state

    def seen_state(self) -> State:
        """As just asked for, unless this client has changed something since. Each search begins by asking."""
        seen = None if self._snapshot.state else self._seen
        return seen[1] if seen and time.monotonic() - seen[0] < _FRESH_SECONDS else self.state()

    def change(self, work: Callable[[Transaction], T], *, revises: bool = True) -> T:
        """Each change first locks the workspace's node, so changes run one at a time. `work` may be run twice."""
        token = getattr(self.writer, "token", None)

        def attempt(session: neo4j.Session) -> T:
            with session.begin_transaction() as opened:
                transaction = Transaction(opened, self.scope)
                state = transaction.run(
                    f"{WORKSPACE} SET w.changes = w.changes + 1, w.revision = w.revision + $step"
                    " RETURN w.changes, w.writer, w.format",
                    step=int(revises),
                )
                if not state:
                    raise self._deleted()
                [(transaction.number, writer, stored_format)] = state
                if stored_format != self.format:
                    raise self.newer(stored_format, self.format)
                if token and token != writer:
                    raise WorkspaceBusyError(
                        "Another writer took over {address} while this one was out of reach. "
                        "What was saved is intact: run this again.",
                        address=self.server.address,
                    )
                return work(transaction)

        try:
            return self.server.attempt(attempt, writes=True)
        finally:
            self._seen = None

    def write(self, query: str, *, revises: bool = True, **parameters: Any) -> list[Row]:
        return self.change(lambda transaction: transaction.run(query, **parameters), revises=revises)

    def repeat(self, query: str) -> None:
        """For a change with a LIMIT: until it finds nothing left to do."""
        while self.write(f"{query} RETURN count(*)", revises=False) != [(0,)]:
            pass

    def isolated(self, work: Callable[[], T]) -> T:
        """Neo4j has no snapshots. If a writer is about, or comes meanwhile, `work` is done while changes wait."""
        if getattr(self.writer, "token", None):
            return work()
        before, has_writer = self._read_state()
        if not has_writer:
            try:
                result = self._as_of(before, work)
            except Exception:
                if self.state().revision == before.revision:
                    raise
            else:
                if self.state().revision == before.revision:
                    return result
        with self.server.explaining(), self.server.session(writes=True) as session:
            # It is never committed. Its time limit frees the writers if this client falls asleep.
            lock = session.begin_transaction(timeout=_LONGEST_SNAPSHOT_SECONDS)
            lock.run(f"{WORKSPACE} SET w.changes = w.changes + 1", self.scope).consume()
            before = self.state()
            result = self._as_of(before, work)
            if self.state().revision != before.revision:
                raise WorkspaceBusyError("The workspace changed while it was being read. Try again.")
            return result

    def newer(self, found: int, known: int) -> WorkspaceError:
        return WorkspaceError(
            "{path} has format {found}, and this version reads up to {known}. "
            "Upgrade GraphRAG Explorer to open it. It was left untouched.",
            path=self.server.address,
            found=found,
            known=known,
        )

    def _as_of(self, state: State, work: Callable[[], T]) -> T:
        self._snapshot.state = state
        try:
            return work()
        finally:
            self._snapshot.state = None

    def _read_state(self) -> tuple[State, bool]:
        """With whether a writer holds the lease."""
        rows = self.read(
            f"""{WORKSPACE} RETURN w.revision, w.dimensions, w.vector_slot, w.has_leftovers,
            EXISTS {{ (l:GraphRAG_Lease {{_key: $lease}}) WHERE l.until > timestamp() }}"""
        )
        if not rows:
            raise self._deleted()
        now, [(revision, dimensions, slot, has_leftovers, has_writer)] = time.monotonic(), rows
        if revision != self._first_seen[0]:
            self._first_seen = revision, now
        state = State(revision, dimensions, slot, has_leftovers, now - self._first_seen[1] > _SETTLING_SECONDS)
        self._seen = now, state
        return state, has_writer

    def _deleted(self) -> WorkspaceError:
        return WorkspaceError("The workspace {address} has been deleted from the server.", address=self.server.address)
