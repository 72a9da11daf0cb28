"""A workspace as a guest in a shared database."""

import logging
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import keyring
import pytest

from explorer import Workspace
from explorer.errors import Cancelled, ExplorerError, InputError, WorkspaceBusyError, WorkspaceError
from explorer.model.evidence import block_of
from explorer.model.graph import Node, Relation
from explorer.progress import silent
from explorer.store.neo4j.address import Address
from explorer.store.neo4j.vector_index import VectorIndex
from explorer.store.search_protocol import Sought
from explorer.workspace.opening import open_store, remember_password, server_workspaces
from tests.core.graphs import contents
from tests.stores.evidence import ACME, FOLDER, IDA, document, fill, passage, settle, unit

SECRET = "s3cret-word"


def opened(location):
    return closing(open_store(location, create=True, kind=None))


def name_of(location):
    return location.partition("#")[2]


def test_the_graph_reads_naturally(neo4j, write_folder):
    folder = write_folder({"cart.md": "# Cart\n\n## API\n\n### Totals\n\n- [ ] Tax is added #money\n"})
    with Workspace(location := neo4j.fresh("a")) as workspace, opened(location) as store:
        workspace.ingest(folder, profile="checklist", vectors=False)
        chain = (
            "MATCH (a:Article {workspace: $name})-[:CONTAINS]->(l:Layer)-[:CONTAINS*]->(t:Test) RETURN l.name, t.name"
        )
        assert neo4j.run(chain, name=name_of(location)) == [["API", "Tax is added"]]
        fill(store)
        workspace.edits.retype(ACME, "legal_act")
    leaders = "MATCH (p:Person {workspace: $name})-[r:LEADS|NOT_LEADS]->(o) RETURN p.name, type(r), r.weight, labels(o)"
    found = sorted([*row[:3], sorted(row[3])] for row in neo4j.run(leaders, name=name_of(location)))
    labels = ["GraphRAG_Node", "LegalAct"]
    assert found == [["Ida", "LEADS", 1.585, labels], ["Пётр", "NOT_LEADS", 1.0, labels]]


def test_labels_and_types_come_from_a_fixed_alphabet(neo4j):
    with opened(location := neo4j.fresh("a")) as store:
        nodes = [Node(IDA, "a", "x`) DETACH DELETE n //"), Node(ACME, "b", "GraphRAG_Workspace")]
        store.derivation.replace_nodes([block_of(IDA), block_of(ACME)], nodes, [])
        store.derivation.replace_relations([IDA], [Relation(IDA, "владеет`]", ACME)])
    query = "MATCH (a:GraphRAG_Node {workspace: $name})-[r]->(b) RETURN labels(a) + type(r) + labels(b)"
    assert set(neo4j.run(query, name=name_of(location))[0][0]) == {"GraphRAG_Node", "Other", "OTHER"}


def test_other_nodes_and_their_relationships_are_left_alone(neo4j):
    name = name_of(location := neo4j.fresh("a"))
    theirs = "MATCH (n:Person {theirs: $name}) RETURN properties(n), [(n)-[r]->(m) | [type(r), m.name, m.seen]]"
    with opened(location) as store:
        relations = fill(store).graph.relations([ACME])
        neo4j.run(
            """MATCH (acme:Organization {workspace: $name, id: $acme}), (ida:Person {workspace: $name, id: $ida})
            CREATE (:Person {theirs: $name, workspace: $name, id: $ida, name: 'Ida'})-[:LEADS {weight: 9}]->(acme),
            (ida)-[:KNOWS]->(acme) SET acme.seen = true""",
            name=name,
            acme=ACME,
            ida=IDA,
        )
        before = neo4j.run(theirs, name=name)
        assert (fill(store).graph.relations([ACME]), store.graph.degrees([ACME])) == (relations, {ACME: 4})
        assert neo4j.run(theirs, name=name) == before == [[before[0][0], [["LEADS", "Acme", True]]]]
        store.evidence.remove([file.document.path for file in FOLDER])
        settle(store)
    assert neo4j.run(theirs, name=name) == [[before[0][0], []]]
    neo4j.run("MATCH (n:Person {theirs: $name}) DELETE n", name=name)
    left = """MATCH (w:GraphRAG_Workspace {workspace: $name}) WITH w._key AS prefix
        MATCH (n) WHERE n._key STARTS WITH prefix RETURN labels(n)[0] AS label ORDER BY label"""
    assert neo4j.run(left, name=name) == [["GraphRAG_Lease"], ["GraphRAG_Workspace"]]


def test_workspaces_in_one_database_do_not_affect_each_other(neo4j):
    def answers():
        index = ours.search
        found = index.keyword([["ida", "oslo"]], 9), index.nearest(unit(1), 1), index.holding(["ida"], 9)
        return (
            *found,
            index.reach(Sought(["acm"]), 9, 9),
            ours.graph.nodes_named("Ida"),
            ours.graph.relations([IDA]),
            ours.revision(),
        )

    with opened(neo4j.fresh("a")) as ours, opened(neo4j.fresh("b")) as other:
        fill(ours).search.put_vectors({passage("Today").digest: unit(1, 1)})
        before = answers()
        with ours.writing():
            fill(other, crowd := [*FOLDER, *(document(f"{n}.md", f"Ida likes Acme {n}") for n in range(150))])
        other.search.put_vectors({p.digest: unit(1, 0, n / 999) for n, f in enumerate(crowd) for p in f.passages})
        assert answers() == before
        other.evidence.remove([file.document.path for file in crowd])
        settle(other)
        assert (answers(), ours.check()) == (before, [])


def test_a_newer_format_is_refused_untouched(neo4j):
    Workspace(location := neo4j.fresh("a")).close()
    state = "MATCH (w:GraphRAG_Workspace {workspace: $name}) "
    before = neo4j.run(state + "SET w.format = 99 RETURN properties(w)", name=name_of(location))
    with pytest.raises(WorkspaceError, match=r"format 99.*left untouched"):
        Workspace(location)
    assert neo4j.run(state + "RETURN properties(w)", name=name_of(location)) == before


def test_check_finds_what_someone_deleted(neo4j):
    with opened(neo4j.fresh("a")) as store:
        fill(store)
        neo4j.run("MATCH (p:GraphRAG_Passage {_key: $key}) DELETE p", key=store.database.prefix + passage("Today").id)
        assert store.check() == ["The documents list 8 GraphRAG_Passage nodes, and the database holds 7."]


def test_the_vector_index_is_rebuilt_under_its_readers(neo4j, monkeypatch):
    monkeypatch.setattr("explorer.store.neo4j.vector_index.FEWEST_FOR_REBUILDING", 2)
    monkeypatch.setattr("explorer.store.neo4j.database._FRESH_SECONDS", 600)

    def build_and_stop(*arguments, build=VectorIndex._build):
        build(*arguments)
        raise Cancelled

    with opened(location := neo4j.fresh("rebuilt")) as writer, opened(location) as reader:

        def indexes():
            listing = "SHOW VECTOR INDEXES YIELD name WHERE name CONTAINS $prefix RETURN right(name, 1)"
            return neo4j.run(listing, prefix=writer.database.prefix)

        fill(writer).search.put_vectors({passage("Today").digest: unit(1)})
        writer.search.tidy_vectors(silent)
        assert indexes() == [["0"]]
        writer.search.put_vectors({passage("C++").digest: unit(0, 1)})
        assert list(reader.search.nearest(unit(0, 1), 1)) == [passage("C++").id]
        with pytest.raises(Cancelled), monkeypatch.context() as patch:
            patch.setattr(VectorIndex, "_build", build_and_stop)
            writer.search.tidy_vectors(silent)
        assert writer.check() == []
        writer.search.tidy_vectors(silent)
        assert (indexes(), writer.check()) == ([["1"]], [])
        # The reader still takes the dropped index for the one in use.
        assert list(reader.search.nearest(unit(0, 1), 1)) == [passage("C++").id]
        writer.search.put_vectors({passage("#hq").digest: unit(0, 0, 1)})
        assert list(reader.search.nearest(unit(0, 0, 1), 1)) == [passage("#hq").id]


def test_two_clients_ingesting_at_once(neo4j, tmp_path, write_folder):
    folder = write_folder({f"{n}.txt": f"Ida Berg founded Firm{n} Holdings. It is based in Oslo." for n in range(20)})
    location = neo4j.fresh("a")

    def ingest(where):
        with Workspace(where) as workspace, suppress(WorkspaceBusyError):
            return workspace.ingest(folder, vectors=False).read
        return 0

    ingest(tmp_path / "local.graph")
    with ThreadPoolExecutor() as threads:
        assert sorted(threads.map(ingest, [location, location])) == [0, 20]
    with Workspace(location) as remote, Workspace(tmp_path / "local.graph") as local:
        assert (contents(remote), remote.check()) == (contents(local), [])


_HOLDER = """
import sys
from explorer.store.neo4j import address, lease, store
lease.LEASE_SECONDS = 3
with store.Neo4jStore(address.Address.parse(sys.argv[1])).writing():
    print("holding", flush=True)
    input()
"""


def test_the_lock_of_a_killed_client_is_taken_over(neo4j, short_waits):
    with opened(location := neo4j.fresh("a")) as store:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, "-c", _HOLDER, location], **pipes) as holder:
            assert holder.stdout.readline().strip() == b"holding"
            with pytest.raises(WorkspaceBusyError):
                fill(store)
            holder.kill()
        assert fill(store).graph.counts().documents == 3


def test_a_writer_that_slept_through_its_lease_changes_nothing(neo4j, short_waits, monkeypatch):
    monkeypatch.setattr("explorer.store.neo4j.lease.LEASE_SECONDS", 0.5)
    monkeypatch.setattr("explorer.store.neo4j.lease.Lease._renew", lambda *_: None)
    with opened(location := neo4j.fresh("a")) as sleeper, opened(location) as other, sleeper.writing():
        fill(other)
        with pytest.raises(WorkspaceBusyError, match="took over"):
            sleeper.evidence.remove(["a.md"])
        assert other.graph.counts().documents == 3


@pytest.mark.parametrize("scheme", ["neo4j", "bolt+ssc", "neo4j+s"])
def test_routing_and_tls(own_neo4j, own_server, monkeypatch, scheme):
    monkeypatch.setenv("SSL_CERT_FILE", str(own_server.home / "certificates/bolt/public.crt"))
    with opened(own_neo4j.fresh("a").replace("bolt", scheme, 1).replace("#", "/neo4j#")) as store:
        store.evidence.replace(FOLDER)
        assert len(store.evidence.documents()) == 3


@pytest.mark.parametrize("scheme", ["bolt+s", "neo4j+s"])
def test_an_unknown_certificate_is_refused(own_neo4j, scheme):
    with pytest.raises(WorkspaceError, match=r"certificate .* is not trusted"):
        Workspace(own_neo4j.uri.replace("bolt", scheme))


def test_a_wrong_or_missing_password(own_neo4j, monkeypatch, caplog, command, tmp_path):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("NEO4J_PASSWORD", SECRET)
    with pytest.raises(WorkspaceError, match="refused the user name or the password"):
        Workspace(own_neo4j.uri)
    done = command("status", "-w", own_neo4j.uri, env={"GRAPHRAG_EXPLORER_HOME": str(tmp_path)})
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert SECRET not in caplog.text + done.stderr + "".join(file.read_text() for file in tmp_path.rglob("*.log"))
    monkeypatch.delenv("NEO4J_PASSWORD")
    with pytest.raises(WorkspaceError, match="asks for a password"):
        Workspace(own_neo4j.uri)


def test_a_password_in_the_keyring_serves_its_own_server_alone(own_neo4j, monkeypatch):
    saved = {}
    monkeypatch.setattr(keyring, "set_password", lambda service, account, value: saved.update({account: value}))
    monkeypatch.setattr(keyring, "get_password", lambda service, account: saved.get(account))
    monkeypatch.delenv("NEO4J_PASSWORD")
    location = own_neo4j.fresh("a").replace("bolt", "bolt+ssc", 1)
    assert remember_password(location, "neo4j", own_neo4j.password)
    Workspace(location).close()
    assert name_of(location) in server_workspaces(location)
    with pytest.raises(WorkspaceError, match="asks for a password"):
        server_workspaces(own_neo4j.uri)


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_server_that_is_down(scheme):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(WorkspaceError, match="does not answer"):
            Workspace(f"{scheme}://127.0.0.1:{not_listening.getsockname()[1]}")


@pytest.mark.parametrize(
    "typed",
    [
        f"bolt://neo4j:{SECRET}@host",
        f"neo4j://neo4j:a/b#{SECRET}@host",
        f"https://neo4j:{SECRET}@host",
        f"bolt://host?password={SECRET}",
        f"bolt://neo4j:{SECRET}",
        "bolt://#name",
        "bolt://a..b",
        "bolt://host#a'b",
    ],
)
def test_a_bad_address_is_refused_without_being_repeated(typed):
    with pytest.raises(InputError) as refusal:
        Address.parse(typed)
    assert SECRET not in str(refusal.value)


def test_addresses_and_kinds(tmp_path):
    assert str(Address.parse("neo4j+s://Graph.example")) == "neo4j+s://graph.example:7687#default"
    assert Address.parse("bolt://[::1]:7000/sales#Отчёт 2") == Address("bolt://[::1]:7000", "sales", "Отчёт 2")
    for kind, message in [("neo4j", "looks like neo4j://"), ("oracle", "no store called")]:
        with pytest.raises(ExplorerError, match=message):
            Workspace(tmp_path / "a.graph", store=kind)
