"""Two people on one Neo4j workspace, who share a sign-in and each have their own machine."""

import shutil
from contextlib import contextmanager

import pytest

from explorer import Workspace
from explorer.errors import InputError
from tests.core.test_corrections import FILES
from tests.stores.test_released import NAME, load_dump


@pytest.fixture
def at_desk(neo4j, tmp_path, monkeypatch):
    shared = neo4j.fresh("a")

    @contextmanager
    def at_desk(person, location=shared):
        monkeypatch.setenv("GRAPHRAG_EXPLORER_HOME", str(tmp_path / person))
        with Workspace(location) as workspace:
            yield workspace

    return at_desk


def test_chats_memory_and_undo_belong_to_a_person(at_desk, write_folder, server, tmp_path, monkeypatch):
    llm, folder = server.connection(), write_folder(FILES)
    server.default = "Calder Bank owns it [1]."
    with at_desk("olga") as hers:
        hers.ingest(folder, vectors=False)
        hers.chats.ask("default", "I work at Globex.", llm, memory="graph")
        hers.chats.ask("deal", "Who owns Tessel Group?", llm)
        hers.edits.rename("Perth", "Hers")
    with at_desk("ivan") as his:
        assert his.chats.all() == his.chats.facts() == []
        his.chats.ask("default", "Where do I work?", llm, memory="graph")
        assert "Globex" not in server.chats[-1].prompt
        with pytest.raises(InputError, match="nothing to undo"):
            his.edits.undo()
        his.edits.rename("Peter Brandt", "His")
        his.chats.erase_all()
        his.copy_to(tmp_path / "his.graph")
    assert b"Globex" not in (tmp_path / "his.graph").read_bytes()
    with at_desk("ivan", tmp_path / "his.graph") as copy:
        assert [turn.question for turn in copy.chats.read("default")] == ["Where do I work?"]
    with at_desk("olga") as hers:
        assert [fact.value for fact in hers.chats.facts()] == ["Globex"] and len(hers.chats.read("default")) == 1
        assert "Hers" in hers.edits.undo().summary and hers.graph.node("His")
    with at_desk("ivan") as his:
        his.edits.note("His", "This does not end her redo.")
        his.forget(folder)
    with at_desk("olga") as hers:
        assert "Hers" in hers.edits.redo().summary
        assert "Calder Bank owns Tessel Group" not in repr(hers.chats.read("deal"))


def test_a_named_user_has_their_chats_on_any_machine_and_a_copy_is_theirs(at_desk, firms, server, monkeypatch):
    firms.chats.ask("mine", "I work at Globex.", server.connection(), memory="graph")
    with at_desk("ivan") as empty:
        location = empty.location
    monkeypatch.setenv("GRAPHRAG_EXPLORER_USER", "olga")
    firms.copy_to(location)
    with at_desk("her other laptop") as hers:
        assert [chat.name for chat in hers.chats.all()] == ["mine"] and hers.chats.facts()
    monkeypatch.delenv("GRAPHRAG_EXPLORER_USER")
    with at_desk("ivan") as his:
        assert his.chats.all() == his.chats.facts() == []


def test_released_chats_stay_reachable_and_reach_no_prompt_unasked(at_desk, neo4j, server):
    location, llm = load_dump(neo4j), server.connection()
    with at_desk("ivan", location) as his:
        his.chats.ask("new", "Where do I work?", llm, memory="graph")
        assert "Яндекс" not in server.chats[-1].prompt
    with at_desk("olga", location) as hers:
        hers.chats.ask("me", "I live in Oslo.", llm)
        hers.chats.ask("another", "Where do I work?", llm, memory="graph")
        assert "Яндекс" in server.chats[-1].prompt and len(hers.chats.read("me")) == 2
    with at_desk("ivan", location) as his:
        assert len(his.chats.read("me")) == 1 and "Oslo" not in repr(his.chats.facts())
    neo4j.empty(NAME)


def test_a_source_belongs_to_its_machine(at_desk, write_folder, tmp_path):
    folder = write_folder(FILES)
    with at_desk("olga") as hers:
        hers.ingest(folder, vectors=False)
    folder.rename(tmp_path / "her files")
    write_folder(dict.fromkeys(FILES, "His own papers."))
    with at_desk("ivan") as his:
        [warning] = his.ingest(vectors=False, yes=True).warnings
        assert "another machine" in warning and his.source_file("a.txt") is None
        assert his.ingest(folder, vectors=False).removed == 0
        assert "Nora" in his.graph.text("a.txt") and "His own" in his.graph.text("docs/a.txt")
        assert his.ingest(shutil.copytree(tmp_path / "her files", tmp_path / "from her"), vectors=False).read == 0
        assert his.source_file("a.txt") == tmp_path / "from her/a.txt"
    shutil.rmtree(folder)
    (tmp_path / "her files").rename(folder)
    with at_desk("olga") as hers:
        assert hers.ingest(vectors=False).unchanged == 3 and len(hers.status()) == 6
        assert hers.source_file("a.txt") == folder / "a.txt"
