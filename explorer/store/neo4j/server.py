"""The connection to one database: sessions, retries, and the driver's failures in the user's words."""

import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import neo4j
from neo4j import exceptions

from explorer.errors import WorkspaceError
from explorer.messages import Message, sentences
from explorer.store.neo4j.address import Address
from explorer.store.neo4j.credentials import Credentials, SignInError

T = TypeVar("T")
Row = tuple[Any, ...]

_CONNECT_SECONDS = 10
_INDEX_SECONDS = 600
_RETRY_PAUSES = (0.05, 0.3, 1.0)
_DELETED_MEANWHILE = "Neo.ClientError.Statement.EntityNotFound"


class Server:
    def __init__(self, address: Address, credentials: Credentials | None) -> None:
        self.address, self._credentials, self._closed = address, credentials, False
        # Only with routing can a read go to a server that has not seen our last write.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager() if address.server.startswith("neo4j") else None
        with self.explaining():
            self._driver = neo4j.GraphDatabase.driver(
                address.server,
                auth=(credentials.username, credentials.password) if credentials else None,
                connection_timeout=_CONNECT_SECONDS,
                connection_acquisition_timeout=2 * _CONNECT_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )

    def session(self, *, writes: bool, fetch_size: int = -1) -> neo4j.Session:
        if self._closed:
            raise WorkspaceError("The workspace {name} is closed.", name=self.address)
        return self._driver.session(
            database=self.address.database,
            default_access_mode=neo4j.WRITE_ACCESS if writes else neo4j.READ_ACCESS,
            bookmark_manager=self._bookmarks,
            fetch_size=fetch_size,
        )

    def run(self, query: str, parameters: dict[str, Any] | None = None, *, writes: bool = False) -> list[Row]:
        """One statement as its own transaction, in one round trip."""
        return self.attempt(lambda session: list(map(tuple, session.run(query, parameters))), writes=writes)

    def attempt(self, work: Callable[[neo4j.Session], T], *, writes: bool) -> T:
        """`work` is run again after a deadlock or a dropped connection, so it must be safe to repeat."""
        pauses = list(_RETRY_PAUSES)
        with self.explaining():
            while True:
                try:
                    with self.session(writes=writes) as session:
                        return work(session)
                except (exceptions.Neo4jError, exceptions.DriverError) as error:
                    passing = error.is_retryable() or getattr(error, "code", "") == _DELETED_MEANWHILE
                    if not (passing and pauses) or _caused_by(error, ssl.SSLError, TimeoutError):
                        raise
                time.sleep(pauses.pop(0))

    def await_index(self, name: str) -> None:
        self.run("CALL db.awaitIndex($name, $seconds)", {"name": name, "seconds": _INDEX_SECONDS}, writes=True)

    def close(self) -> None:
        self._closed = True
        self._driver.close()

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except (exceptions.Neo4jError, exceptions.DriverError) as error:
            kind = SignInError if isinstance(error, exceptions.AuthError) else WorkspaceError
            raise kind(self._explain(error)) from error

    def _explain(self, error: exceptions.Neo4jError | exceptions.DriverError) -> Message:
        address, code = self.address.server, getattr(error, "code", None) or ""
        if code.endswith("AuthenticationRateLimit"):
            return Message(
                "Neo4j at {address} has seen too many wrong passwords. Wait a few seconds and try again.",
                address=address,
            )
        if code.endswith("CredentialsExpired"):
            return Message(
                "Neo4j at {address} wants this user's first password changed. "
                "Change it in Neo4j Browser or cypher-shell.",
                address=address,
            )
        if isinstance(error, exceptions.AuthError):
            remedy = Message("Set NEO4J_USERNAME and NEO4J_PASSWORD, or sign in from the window.")
            if self._credentials:
                return sentences(
                    Message("Neo4j at {address} refused the user name or the password.", address=address), remedy
                )
            return sentences(Message("Neo4j at {address} asks for a password.", address=address), remedy)
        if _caused_by(error, ssl.SSLCertVerificationError):
            return Message(
                "The TLS certificate of Neo4j at {address} is not trusted. "
                "Name its authority's certificate in SSL_CERT_FILE, or use +ssc in the address to accept a "
                "self-signed one.",
                address=address,
            )
        if isinstance(error, exceptions.ServiceUnavailable | exceptions.SessionExpired | exceptions.IncompleteCommit):
            return Message(
                "Neo4j at {address} does not answer. "
                "Check that it is running, its Bolt port, and whether the address needs +s for TLS. "
                "What was saved is intact: run this again when the server is back.",
                address=address,
            )
        if "OutOfMemory" in code:
            return Message(
                "Neo4j at {address} ran out of memory. "
                "What was saved is intact: give it a larger heap and run this again.",
                address=address,
            )
        return Message(
            "Neo4j at {address} failed: {cause}", address=address, cause=getattr(error, "message", None) or error
        )


def _caused_by(error: BaseException | None, *kinds: type[BaseException]) -> bool:
    if error is None:
        return False
    causes = error.exceptions if isinstance(error, BaseExceptionGroup) else (error.__cause__ or error.__context__,)
    return isinstance(error, kinds) or any(_caused_by(cause, *kinds) for cause in causes)
