"""SQLite and Neo4j give the same answers, and a copy loses nothing."""

import json
import shutil
from contextlib import closing

import pytest

from explorer import Workspace
from explorer.errors import Cancelled, InputError, WorkspaceBusyError, WorkspaceError
from explorer.model.evaluation import Question, QuestionSet
from explorer.model.search import Filter
from explorer.settings import samples_folder
from explorer.store.protocol import Record
from explorer.workspace.opening import open_store
from tests.stores.evidence import FOLDER, document, fill, passage, unit


def exported(workspace, folder):
    workspace.export(folder / "graph.json", "json")
    return json.loads((folder / "graph.json").read_text("utf-8"))


def everything(location):
    with closing(open_store(str(location), create=False, kind=None)) as store:
        files = store.evidence.load([document.path for document in store.evidence.documents()])
        vectors = store.search.vectors([passage.digest for file in files for passage in file.passages])
        nodes = store.graph.top_nodes(100_000)
        return {
            "evidence": files,
            "vectors": {digest: vector.tolist() for digest, vector in vectors.items()},
            "records": store.records.find(),
            "nodes": nodes,
            "relations": store.graph.relations([node.id for node in nodes]),
        }


def give_verdicts(workspace):
    edits, [loan] = workspace.edits, workspace.conflicts()
    edits.settle(loan.id, [2])
    edits.add_node("hailan.md", "药品冷藏运输", "service")
    edits.relate("Eleni Markou", "uses", "药品冷藏运输", document="hailan.md", quote="主要经营药品", since="2020")
    edits.correct("Ingrid Halvorsen", "owns", "Tarnwick Holdings", share=18)


def test_the_same_export_after_ingest_corrections_and_deletions(neo4j, tmp_path):
    folder = shutil.copytree(samples_folder() / "due-diligence", tmp_path / "docs")
    with Workspace(tmp_path / "local.graph") as local, Workspace(neo4j.fresh("a")) as remote:
        seen = []

        def both(change):
            change(local), change(remote)
            graph = exported(local, tmp_path)
            assert exported(remote, tmp_path) == graph
            assert graph not in seen[-1:]
            seen.append(graph)

        def correct(workspace):
            edits = workspace.edits
            edits.merge(people[0], people[1]), edits.rename(firms[0], "Renamed"), edits.retype(firms[1], "legal_act")
            edits.reject(people[2]), edits.tag(firms[0], "watch"), edits.relate(people[0], "advises", firms[2])
            edits.split(firms[0], documents=[workspace.graph.mentions(firms[0])[0].document], name="Namesake")

        both(lambda workspace: workspace.ingest(folder, vectors=False))
        people, firms = ([n.id for n in local.graph.top_nodes(3, types=[kind])] for kind in ("person", "organization"))
        both(give_verdicts)
        both(correct)
        (folder / "sevled.md").unlink()
        (folder / "hailan.md").rename(folder / "moved.md")
        (folder / "orvane-profile.md").write_text("# News\n\nIda Berg founded Orvane Logistics.", encoding="utf-8")
        both(lambda workspace: workspace.ingest(vectors=False))
        both(lambda workspace: [workspace.edits.undo() for _ in range(9)])
        assert (remote.check(), remote.graph.counts()) == ([], local.graph.counts())
        both(lambda workspace: workspace.forget(folder))
    assert (len(seen[0]["relations"]) > 100, seen[-1]["nodes"]) == (True, [])


@pytest.mark.parametrize("within", [None, Filter(paths=("*.md",), types=("person",))])
def test_the_same_hits(neo4j, samples_on_server, samples, within):
    lines = (samples_folder() / "questions.jsonl").read_text("utf-8").splitlines()
    with Workspace(samples_on_server, create=False) as remote:
        for question in (json.loads(line)["question"] for line in lines[::3]):
            for mode in ("hybrid", "graph", "vector"):
                theirs, ours = (w.search(question, mode=mode, k=3, within=within) for w in (remote, samples))
                assert [hit.passage for hit in theirs.hits] == [hit.passage for hit in ours.hits]
                assert theirs.graph == ours.graph
        assert remote.graph.themes() == samples.graph.themes() != []


def test_chats_runs_and_views_are_shared_through_the_server(neo4j, firms, server):
    firms.copy_to(location := neo4j.fresh("a"))
    server.reply("Tarnwick Holdings acquired it [1].")
    questions = QuestionSet("one", (Question("Who acquired Orvane Logistics?", documents=("orvane.md",)),))
    with Workspace(location) as mine, Workspace(location) as theirs:
        turn = mine.chats.ask("deal", questions.questions[0].question, server.connection(retries=0), memory="buffer")
        card = mine.evaluations.finish(mine.evaluations.start(questions, modes=["keyword"]).id)
        mine.views.save("Сделка", {"nodes": ["a"]})
        assert turn.answer.citations and theirs.chats.read("deal") == [turn]
        assert theirs.evaluations.scorecard(card.run.id) == card
        assert card.retrieval[0].scores["recall@5"].value == 1
        assert theirs.views.saved() == {"Сделка": {"nodes": ["a"]}}
        theirs.chats.delete("deal"), theirs.evaluations.delete(card.run.id), theirs.views.delete("Сделка")
        assert (mine.chats.all(), mine.evaluations.runs(), mine.views.saved()) == ([], [], {})


def test_a_copy_there_and_back_is_whole(neo4j, samples, tmp_path, command):
    [person] = samples.graph.top_nodes(1, types=["person"])
    samples.edits.rename(person.id, "Renamed")
    samples.graph.themes()
    report = samples.copy_to(remote := neo4j.fresh("a"))
    done = command("copy", remote, tmp_path / "back.graph", "--json")
    original = everything(samples.location)
    assert everything(remote) == everything(tmp_path / "back.graph") == original
    assert report.vectors == len(original["vectors"]) == json.loads(done.stdout)["vectors"] > 30
    with Workspace(remote) as copy:
        copy.edits.undo()
        assert copy.graph.node(person.id).name == person.name


@pytest.fixture
def source(tmp_path):
    with closing(open_store(str(tmp_path / "source.graph"), create=True, kind=None)) as store:
        fill(store).search.put_vectors({passage("Today").digest: unit(1)})
        store.records.put([Record("chat", "first", ["hello"]), Record("cache", "x", 1, passage("Today").digest)])
        with Workspace(tmp_path / "source.graph") as workspace:
            yield workspace, store


def test_a_copy_refuses_a_workspace_in_use(source, store, location):
    fill(store, FOLDER[:1])
    before = everything(location), everything(source[0].location)
    for target in (location, source[0].location):
        with pytest.raises(InputError, match="already holds a workspace"):
            source[0].copy_to(target)
    assert (everything(location), everything(source[0].location)) == before


def test_an_interrupted_copy_is_not_opened_and_can_be_run_again(source, location):
    workspace, store = source

    def stop(progress):
        if progress.stage == "graph":
            raise Cancelled

    with pytest.raises(Cancelled):
        workspace.copy_to(location, progress=stop)
    with pytest.raises(WorkspaceError, match="interrupted"):
        Workspace(location)
    store.records.delete("chat", ["first"])
    store.evidence.remove(["a.md"])
    fill(store, [])
    workspace.copy_to(location)
    assert everything(location) == everything(workspace.location)


def test_a_source_that_changes_meanwhile_fails_the_copy(source, tmp_path):
    workspace, store = source
    with pytest.raises(WorkspaceBusyError, match="changed while"):
        workspace.copy_to(tmp_path / "to.graph", progress=lambda _: fill(store, [document("new.md", "Ida likes Oslo")]))
    with pytest.raises(WorkspaceError, match="interrupted"):
        Workspace(tmp_path / "to.graph")


def test_a_copy_through_fast_graphrag(source, tmp_path):
    pytest.importorskip("fast_graphrag", reason="the fast-graphrag extra is not installed")
    source[0].copy_to(tmp_path / "folder", store="fast-graphrag")
    assert (tmp_path / "folder/graph_igraph_data.pklz").exists()
    with Workspace(tmp_path / "folder", create=False) as folder:
        folder.copy_to(tmp_path / "back.graph")
    assert everything(tmp_path / "back.graph") == everything(source[0].location)
