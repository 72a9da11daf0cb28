"""A migration that is killed leaves a workspace that the release can use, and that a later start finishes."""

import pytest

from explorer import Workspace
from explorer.errors import WorkspaceError
from explorer.store.neo4j import migrations
from explorer.store.neo4j.database import Database
from tests.stores.test_handling import Killed
from tests.stores.test_released import NAME, assert_the_graph_is_the_released_one, load_dump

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
