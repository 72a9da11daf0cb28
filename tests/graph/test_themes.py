from itertools import combinations

import pytest

from explorer.errors import WorkspaceError
from explorer.store.sqlite import SqliteStore
from explorer.workspace import Workspace
from explorer.workspace.themes import forget_themes, themes
from tests.export.folder import build, node_id

TOPICS = {
    "kitchen": ["oven", "flour", "yeast", "rye flour"],
    "harbour": ["crane", "tugboat", "berth", "pilot"],
    "space": ["orbit", "rocket", "payload", "booster"],
}


@pytest.fixture
def store(tmp_path):
    files = {
        f"{topic}/{number}.md": ["Notes.", f"The system, the system and the {a} need a {b} and a {words[0]}."]
        for topic, words in TOPICS.items()
        for number, (a, b) in enumerate(combinations(words, 2))
    }
    things = {word: ("concept",) for words in [*TOPICS.values(), ["system"]] for word in words}
    store = build(tmp_path / "test.graph", things, files)
    yield store
    store.close()


def test_each_topic_is_a_theme_labelled_by_its_own_words(store):
    found = {theme.label.split(" · ")[0]: theme for theme in themes(store)}
    assert set(found) == {"oven", "crane", "orbit"}
    for topic, words in TOPICS.items():
        theme = found[words[0]]
        assert set(theme.nodes) - {node_id("system")} == set(map(node_id, words))
        assert "system" not in theme.label
        documents = [passage.document for passage in store.evidence.passages(theme.passages).values()]
        assert len(set(documents)) == 5
        assert all(document.startswith(topic) for document in documents)
    assert found["oven"].label.count("flour") == 1


def test_themes_are_kept_until_they_are_forgotten(store, monkeypatch):
    first = themes(store)
    with monkeypatch.context() as patch:
        patch.setattr(store.graph, "mentions", None)
        assert themes(store) == first
    forget_themes(store)
    assert "oven" not in repr(store.records.find())
    assert themes(store) == first


def test_a_changed_graph_is_noticed_even_if_nobody_said_so(store):
    themes(store)
    with store.writing():
        store.derivation.replace_nodes([node_id("oven")[:12]], [], [])
    assert not any("oven" in theme.label for theme in themes(store))


def test_a_workspace_that_cannot_be_written_still_has_themes(store, monkeypatch):
    def refuse(records):
        raise WorkspaceError("The workspace is read-only.")

    monkeypatch.setattr(store.records, "put", refuse)
    assert len(themes(store)) == 3


def test_an_empty_workspace_has_none(tmp_path):
    store = SqliteStore(tmp_path / "empty.graph", create=True)
    assert themes(store) == []
    store.close()


def test_structure_serves_where_there_are_no_entities(tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (folder / "a.md").write_text("# baking\n\n## dough\n\n- wait #home\n\n## crust\n\n- look #home\n")
    (folder / "b.md").write_text("# sailing\n\n## knots\n\n- pull #sea\n\n## wind\n\n- turn #sea\n")
    with Workspace(tmp_path / "test.graph", create=True) as workspace:
        workspace.ingest(folder, vectors=False)
        labels = sorted(theme.label.lower() for theme in workspace.graph.themes())
    assert [label.split(" · ")[0] for label in labels] == ["baking", "sailing"]
