"""A migration that is killed leaves a workspace that the release can use, and that a later start finishes."""

import os
import stat

import pytest

from explorer import Workspace
from explorer.errors import InputError, WorkspaceError
from explorer.store.neo4j import migrations
from explorer.store.neo4j.database import Database
from explorer.store.neo4j.vector_index import VectorIndex
from tests.stores.test_handling import Killed
from tests.stores.test_released import EXPORT, NAME, Graph, assert_the_graph_is_the_released_one, load_dump

OURS = "MATCH (w:GraphRAG_Workspace {workspace: $name}) MATCH (n) WHERE n._key STARTS WITH w._key"


def test_kills_part_way(neo4j, monkeypatch):
    def stored():
        rows = neo4j.run(f"{OURS} AND NOT n:GraphRAG_Workspace RETURN labels(n), properties(n)", name=NAME)
        return {(min(labels), values["_key"]): values for labels, values in rows}

    def stored_format():
        return neo4j.run("MATCH (w:GraphRAG_Workspace {workspace: $name}) RETURN w.format", name=NAME)[0][0]

    def change_until_killed(database, work, **options):
        if not allowed:
            raise Killed
        allowed.pop()
        return change(database, work, **options)

    location, change, formats = load_dump(neo4j), Database.change, []
    released = {key: values for key, values in stored().items() if "Lease" not in key[0]}
    monkeypatch.setattr(migrations, "_NODES_AT_ONCE", 70)
    with monkeypatch.context() as patch:
        patch.setattr(Database, "change", change_until_killed)
        while stored_format() < migrations.current_format():
            allowed = [True] * (2 * len(formats) + 1)
            try:
                Workspace(location, create=False).close()
            except Killed:
                formats.append(stored_format())
                if formats[-1] == 1:
                    now = stored()
                    assert all(now[key].items() >= values.items() for key, values in released.items())
    assert formats.count(1) > 2
    with Workspace(location, create=False) as workspace:
        assert_the_graph_is_the_released_one(workspace)
        assert workspace.check() == []
        assert not any({"stated", "_statements", "_subjects"} & values.keys() for values in stored().values())
        assert workspace.cypher("MATCH ({workspace: $workspace})-[r:OWNS]->() RETURN DISTINCT r.ended").rows == [
            [False]
        ]

        # The release asks for this lease before it writes, and this version checks the format.
        assert neo4j.run(
            f"{OURS} AND n:GraphRAG_Lease AND n._key = w._key RETURN n.until > timestamp()", name=NAME
        ) == [[True]]
        neo4j.run("MATCH (w:GraphRAG_Workspace {workspace: $name}) SET w.format = 99", name=NAME)
        with pytest.raises(WorkspaceError, match="Upgrade GraphRAG Explorer"):
            workspace.edits.undo()
    neo4j.empty(NAME)


def test_the_copy_before_an_upgrade_puts_the_released_workspace_back(neo4j, monkeypatch, tmp_path):
    def stored():
        nodes = neo4j.run(
            f"{OURS} AND NOT n:GraphRAG_Workspace|GraphRAG_Lease RETURN labels(n), properties(n)", name=NAME
        )
        relationships = neo4j.run(f"{OURS} MATCH (n)-[r]->(m) RETURN n._key, m._key, type(r), properties(r)", name=NAME)
        return (
            neo4j.run("MATCH (w:GraphRAG_Workspace {workspace: $name}) RETURN w.format, w.dimensions", name=NAME),
            {(frozenset(labels), values["_key"]): values for labels, values in nodes},
            {(source, target, type): values for source, target, type, values in relationships},
        )

    def killed(*_):
        raise Killed

    monkeypatch.setenv("GRAPHRAG_EXPLORER_HOME", str(tmp_path))
    location = load_dump(neo4j)
    released = stored()
    neo4j.run(f"{OURS} AND n:Person SET n.seen = date()", name=NAME)
    with Workspace(location, create=False) as workspace:
        workspace.edits.rename("Viktor Lanskoy", "Renamed later")
    [copy] = (tmp_path / "data").glob(f"{NAME}.*.before-upgrade-1.neo4j")
    assert os.name == "nt" or stat.S_IMODE(copy.stat().st_mode) == 0o600

    upgraded = stored()
    (cut := tmp_path / "cut.neo4j").write_bytes(copy.read_bytes()[:-20])
    with pytest.raises(InputError, match="not a whole copy"):
        Workspace.restore(cut, location)
    with pytest.raises(InputError, match=f"ends in #{NAME}"):
        Workspace.restore(copy, f"{neo4j.uri}#another")
    assert stored() == upgraded

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(VectorIndex, "start", killed)
        Workspace.restore(copy, location)
    with pytest.raises(WorkspaceError, match="was interrupted"):
        Workspace(location, create=False)
    [set_aside] = copy.parent.glob("*.before-restore-*.graph")
    with Workspace(set_aside) as workspace:
        assert Graph(workspace).named("Renamed later")

    assert Workspace.restore(copy, location).documents == len(EXPORT["documents"])
    assert stored() == released
    assert neo4j.run(f"{OURS} AND n:GraphRAG_Lease RETURN n", name=NAME) == []
    with Workspace(location, create=False) as workspace:
        assert_the_graph_is_the_released_one(workspace)
        assert (
            workspace.search("a technology firm in China", mode="vector").hits[0].passage.document.endswith("简报.txt")
        )
        assert workspace.check() == []
    neo4j.empty(NAME)
