from explorer import Filter, Workspace
from tests.checklists.files import IN_THREE_FORMATS, write

WALK = """MATCH (a:Article {workspace: $workspace})-[:CONTAINS]->(l:Layer)-[:CONTAINS]->(s:Set)-[:CONTAINS]->(t:Test)
RETURN a.name, l.name, s.name, t.name"""
TESTS = [
    (["Shop", "UI", "Cart", "Add a book"], {"status": "passed"}, ["smoke"]),
    (["Shop", "UI", "Cart", "Remove a book"], {"status": "untested"}, []),
    (
        ["Shop", "UI", "Login", "Wrong password is refused"],
        {"status": "passed", "bug": "BUG-12"},
        ["negative", "account"],
    ),
    (["Shop", "API", "Cart", "Create an order"], {"status": "untested"}, ["smoke"]),
]


def test_three_formats_give_the_same_tests_and_own_tags_filter(location, tmp_path):
    for name, text in IN_THREE_FORMATS.items():
        write(tmp_path / "qa", name, text)
    with Workspace(location) as workspace:
        workspace.ingest(tmp_path / "qa", profile="checklist", vectors=False)
        for name in IN_THREE_FORMATS:
            tests = workspace.checklists.coverage(within=Filter(paths=(name,))).tests
            told = [
                ([n.name for n in (*t.trail, t.node)], dict(t.node.fields), [n.name for n in t.tags]) for t in tests
            ]
            assert told == TESTS, name
        if "://" in location:
            assert sorted(map(list, workspace.cypher(WALK).rows)) == sorted([trail for trail, _, _ in TESTS] * 3)
        mine = Filter(tags=("mine",))
        assert not workspace.search("order", mode="keyword", within=mine).hits
        workspace.edits.tag([tests[-1].node.id], "mine")
        [hit] = workspace.search("order", mode="keyword", within=mine).hits
        assert hit.passage.document == name
