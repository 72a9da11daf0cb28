"""One writer at a time, across machines.

The writer renews a lease every second. If it dies, or the server does, the lease runs out and the next writer takes
it. Every change checks the writer's token, so one that was only asleep can do no harm when it wakes.
"""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from explorer.errors import WorkspaceBusyError, WorkspaceError
from explorer.store.neo4j.database import WORKSPACE, Database, Transaction

WRITER_WAIT_SECONDS = 5.0
LEASE_SECONDS = 10.0
_RENEWALS_IN_A_LEASE = 10
_POLL_SECONDS = 0.1

# The lease is a node of its own, since a long change keeps the workspace's node locked. The clock is the server's.
_LEASE = "MATCH (l:GraphRAG_Lease {_key: $lease})"


class Lease:
    def __init__(self, database: Database) -> None:
        self._database = database

    @contextmanager
    def held(self) -> Iterator[None]:
        writer = self._database.writer
        if getattr(writer, "token", None):
            yield
            return
        token, done = secrets.token_hex(8), threading.Event()
        self._acquire(token)
        renewer = threading.Thread(target=self._renew, args=(token, done), name="neo4j-lease", daemon=True)
        renewer.start()
        writer.token = token
        try:
            yield
        finally:
            writer.token = None
            done.set()
            renewer.join()
            self._extend(token, 0)

    def hand_over_to_next_format(self, transaction: Transaction) -> None:
        """The old format's lease is kept for good, so a client of an older release that is still open cannot write."""
        transaction.run(
            f"{WORKSPACE} {_LEASE} SET w.format = w.format + 1, l.token = 'migrated', l.until = $never", never=2**62
        )

    def _acquire(self, token: str) -> None:
        """Gives up only on a holder that shows signs of life. A silent one is waited out."""
        deadline, ends_seen = time.monotonic() + WRITER_WAIT_SECONDS, set()
        while True:
            ends = self._database.column(f"{_LEASE} WHERE l.until > timestamp() RETURN l.until")
            if not ends and self._take(token):
                return
            ends_seen.update(ends)
            waited_out = time.monotonic() > deadline + LEASE_SECONDS
            if waited_out or (time.monotonic() > deadline and len(ends_seen) > 2):
                raise WorkspaceBusyError(
                    "Another ingest or correction is writing to {name}. Try again when it has finished.",
                    name=self._database.server.address,
                )
            time.sleep(_POLL_SECONDS)

    def _take(self, token: str) -> bool:
        return bool(
            self._database.write(
                f"""{WORKSPACE} MERGE (l:GraphRAG_Lease {{_key: $lease}}) SET l.workspace = $workspace
                WITH w, l WHERE coalesce(l.until, 0) <= timestamp() OR l.token = $token
                SET l.token = $token, l.until = timestamp() + $span, w.writer = $token RETURN true""",
                revises=False,
                token=token,
                span=int(1000 * LEASE_SECONDS),
            )
        )

    def _renew(self, token: str, done: threading.Event) -> None:
        while not done.wait(LEASE_SECONDS / _RENEWALS_IN_A_LEASE):
            self._extend(token, LEASE_SECONDS)

    def _extend(self, token: str, seconds: float) -> None:
        # The first SET takes the node's lock before the token is read. An unreachable server lets the lease run out.
        query = f"{_LEASE} SET l.workspace = $workspace WITH l WHERE l.token = $token SET l.until = timestamp() + $span"
        parameters = self._database.scope | {"token": token, "span": int(1000 * seconds)}
        with suppress(WorkspaceError):
            self._database.server.run(query, parameters, writes=True)
