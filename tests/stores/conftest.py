"""Neo4j is the server that NEO4J_URI names, or a throwaway one. Tests that kill it always use the throwaway one."""

import os
import secrets
from contextlib import closing
from dataclasses import dataclass

import pytest

from explorer import Workspace
from explorer.workspace.opening import open_store
from tests.stores.servers import JAVA_OPTIONS, make_server

RUN = f"test-{secrets.token_hex(4)}"


@dataclass
class Neo4j:
    uri: str
    username: str
    password: str

    def run(self, query, **parameters):
        """With the driver alone, as another user of the database would."""
        from neo4j import GraphDatabase

        with GraphDatabase.driver(self.uri, auth=(self.username, self.password)) as driver, driver.session() as session:
            return session.run(query, parameters).values()

    def sign_in(self, patch):
        patch.setenv("NEO4J_USERNAME", self.username)
        patch.setenv("NEO4J_PASSWORD", self.password)
        patch.setenv("GRAPHRAG_EXPLORER_SIGN_INS", "{}")

    def empty(self, workspace):
        self.run(
            """MATCH (w:GraphRAG_Workspace {workspace: $name}) WITH w._key AS prefix
            MATCH (n) WHERE n._key STARTS WITH prefix DETACH DELETE n""",
            name=workspace,
        )

    def fresh(self, name):
        """A location with nothing in it. Names are used again, since a new index makes the server plan anew."""
        self.empty(f"{RUN}-{name}")
        return f"{self.uri}#{RUN}-{name}"


@pytest.fixture(scope="package")
def own_server(tmp_path_factory):
    server = make_server(tmp_path_factory.mktemp("neo4j"))
    server.start(*JAVA_OPTIONS)
    yield server
    server.kill()


@pytest.fixture(scope="package")
def any_server(request):
    if not (uri := os.environ.get("NEO4J_URI")):
        server = request.getfixturevalue("own_server")
        yield Neo4j(server.uri, "neo4j", server.password)
        return
    yield (named := Neo4j(uri, os.environ.get("NEO4J_USERNAME", "neo4j"), os.environ.get("NEO4J_PASSWORD", "")))
    made = "MATCH (w:GraphRAG_Workspace) WHERE w.workspace STARTS WITH $run RETURN w.workspace, w._key"
    for name, prefix in named.run(made, run=RUN):
        named.empty(name)
        for (index,) in named.run("SHOW INDEXES YIELD name WHERE name CONTAINS $prefix RETURN name", prefix=prefix):
            named.run(f"DROP INDEX {index}")


@pytest.fixture
def neo4j(any_server, monkeypatch):
    any_server.sign_in(monkeypatch)
    return any_server


@pytest.fixture
def own_neo4j(own_server, monkeypatch):
    server = Neo4j(own_server.uri, "neo4j", own_server.password)
    server.sign_in(monkeypatch)
    return server


@pytest.fixture(scope="package")
def samples_on_server(any_server, samples_graph):
    """The location of a copy of the samples' workspace. It is only to be read."""
    with pytest.MonkeyPatch.context() as patch, Workspace(samples_graph) as source:
        any_server.sign_in(patch)
        source.copy_to(location := any_server.fresh("samples"))
    return location


@pytest.fixture(params=["sqlite", "neo4j"])
def location(request, tmp_path):
    """Of an empty workspace, in each store in turn."""
    return str(tmp_path / "test.graph") if request.param == "sqlite" else request.getfixturevalue("neo4j").fresh("a")


@pytest.fixture
def store(location):
    with closing(open_store(location, create=True, kind=None)) as opened:
        yield opened


@pytest.fixture
def short_waits(monkeypatch):
    monkeypatch.setattr("explorer.store.sqlite.WRITER_WAIT_SECONDS", 0.2)
    monkeypatch.setattr("explorer.store.neo4j.lease.WRITER_WAIT_SECONDS", 0.2)
    monkeypatch.setattr("explorer.store.neo4j.lease.LEASE_SECONDS", 3)
