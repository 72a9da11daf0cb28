"""Typed Cypher reads, within limits, and does nothing else."""

import json
import socket

import pytest

from explorer import Workspace
from explorer.errors import InputError
from explorer.store.neo4j.guard import check_text
from explorer.workspace.cypher import cell_text
from tests.stores.evidence import ACME, IDA, fill

LEADERS = "MATCH p = (a:Person {workspace: $workspace})-[r:LEADS]->(b) RETURN "


@pytest.fixture
def workspace(own_neo4j):
    with Workspace(own_neo4j.fresh("a")) as opened:
        yield opened


@pytest.fixture
def listener():
    """A web server's socket, to which nothing may connect."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}/a.csv"
        with pytest.raises(BlockingIOError):
            server.accept()


def test_results_as_a_table_and_a_graph(workspace, command):
    fill(workspace._store)
    for returned in ("p", "r", "{inside: [r]}"):
        graph = workspace.cypher(LEADERS + returned).graph
        assert ({node.id for node in graph.nodes}, [r.key for r in graph.relations]) == (
            {IDA, ACME},
            [(IDA, "leads", ACME, False)],
        )
    result = workspace.cypher(LEADERS + "p, r.weight AS weight, date('2024-01-05'), duration('P1D'), 0.0 / 0, null;")
    assert result.columns[:2] == ["p", "weight"]
    path = "[(:Person Ida), [:LEADS], (:Organization Acme)]"
    assert list(map(cell_text, result.rows[0])) == [path, "1.585", "2024-01-05", "P1D", "nan", "null"]
    done = command("cypher", LEADERS + "a.name AS name", "-w", workspace.location, "--json")
    assert json.loads(done.stdout) == {"columns": ["name"], "rows": [["Ida"]], "truncated": False}


def test_another_workspace_is_not_drawn(workspace, own_neo4j):
    with Workspace(own_neo4j.fresh("b")) as other:
        fill(workspace._store), fill(other._store)
        result = workspace.cypher(f"MATCH (n:Person {{workspace: '{other.location.partition('#')[2]}'}}) RETURN n")
    assert (len(result.rows), result.graph.nodes) == (2, ())


def test_limits(workspace):
    result = workspace.cypher("UNWIND range(1, 1000000000) AS n RETURN n", rows=3)
    assert (result.rows, result.truncated) == ([[1], [2], [3]], True)
    assert not workspace.cypher("UNWIND [1, 2, 3] AS n RETURN n", rows=3).truncated
    with pytest.raises(InputError, match=r"more than 0\.5 s"):
        workspace.cypher("UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b RETURN sum(a % b)", seconds=0.5)
    for query, limits in [(" ", {}), ("RETURN 1", {"rows": 0}), ("RETURN 1", {"seconds": 0})]:
        with pytest.raises(InputError):
            workspace.cypher(query, **limits)


def test_harmless_queries_that_look_otherwise(workspace):
    for query in (
        "RETURN 'LOAD CSV; CALL dbms.info() // x' AS `call a.b(` // CREATE (n)",
        "CALL () { RETURN duration.between(date(), date()) AS d } RETURN d",
        "CALL db.labels() YIELD label RETURN count(label)",
        "SHOW INDEXES",
    ):
        assert workspace.cypher(query).rows


def test_the_list_functions_of_newer_servers_pass_the_guard():
    check_text("RETURN coll.sort(coll.distinct([2, 1, 2])), coll.indexOf([1], 1)")
    with pytest.raises(InputError, match=r"apoc\.coll\.sort"):
        check_text("RETURN apoc.coll.sort([2, 1])")


REFUSED = {
    "CREATE (:Made)": "Only queries that read",
    "MATCH (n:Made) CALL (n) { DETACH DELETE n } RETURN 1": "Only queries that read",
    "CREATE INDEX made FOR (n:Made) ON n.x": "Only queries that read",
    "LOAD CSV FROM '{url}' AS line RETURN line": "LOAD CSV",
    "load/* x */csv FROM 'file:///a.csv' AS line RETURN line": "LOAD CSV",
    "\\u004cOAD CSV FROM '{url}' AS line RETURN line": "LOAD CSV",
    "RETURN COLLECT { LOAD CSV FROM '{url}' AS line RETURN line }": "LOAD CSV",
    "CALL dbms.listConfig()": "procedure dbms.listConfig",
    "CALL `dbms` . /* x */ `info`": "procedure dbms.info",
    "RETURN CASE WHEN true THEN COLLECT { CALL dbms.info() YIELD id RETURN id } END": "dbms.info is not allowed",
    "RETURN probe.answer()": "function probe.answer",
    "UNWIND [1] AS n RETURN [x IN [n] WHERE `probe`.`answer` () > 0]": "function probe.answer",
    "SHOW SETTINGS": "manage the server",
    "TERMINATE TRANSACTION 'neo4j-transaction-0'": "manage the server",
    "SHOW USERS": "manage the server",
    "PROFILE CREATE (:Made)": "cannot run",
    "RETURN 1; CREATE (:Made)": "cannot run",
    "MATCH (": "cannot run",
}


@pytest.mark.parametrize("text_is_checked", [True, False])
def test_refusals(workspace, own_neo4j, listener, monkeypatch, text_is_checked):
    """The plan alone is enough."""
    if not text_is_checked:
        monkeypatch.setattr("explorer.store.neo4j.console.check_text", lambda query: None)
    assert own_neo4j.run("RETURN probe.answer()") == [[42]]
    for query, reason in REFUSED.items():
        with pytest.raises(InputError, match=reason):
            workspace.cypher(query.replace("{url}", listener))
            pytest.fail(query)
    assert own_neo4j.run("MATCH (n:Made) RETURN count(n)") == [[0]]


def test_other_stores_say_so(tmp_path):
    with Workspace(tmp_path / "a.graph") as workspace, pytest.raises(InputError, match="needs a workspace in Neo4j"):
        workspace.cypher("RETURN 1")
