"""A program that follows the manual of release 0.1.0 keeps working. Each argument is given a value that shows.

Add to these tests. Changing one breaks a promise, which needs an upgrade step in CHANGELOG.md.
"""

import json
import shutil
from pathlib import Path

import pytest

from explorer import Cancelled, Connection, ExplorerError, Filter, Workspace
from tests.core.graphs import analyse_in_this_process
from tests.llm.fake_server import Say

RELEASE = Path(__file__).parent / "release-0.1"
OWNER = "Who owns Tarnwick Holdings?"
OFF_TOPIC = "How long should I boil an egg?"


@pytest.fixture(scope="module")
def papers_graph(make_graph):
    return make_graph("papers", RELEASE / "papers")


@pytest.fixture
def papers(papers_graph, tmp_path):
    with Workspace(shutil.copy(papers_graph, tmp_path), create=False, store=None) as opened:
        yield opened


def has(record, attributes):
    return all(hasattr(record, attribute) for attribute in attributes.split())


def test_ingest_status_copy_and_forget(tmp_path, write_folder, monkeypatch):
    analyse_in_this_process(monkeypatch)
    folder = write_folder(
        {"a.md": "# Plan\n\n- [ ] Ring Ida Berg\n\n" + "The pier is long. " * 60, "b.pdf": b"%PDF-1.4 cut"}
    )
    steps = []
    with pytest.raises(ExplorerError):
        Workspace(tmp_path / "new.graph", create=False)
    workspace = Workspace(location=str(tmp_path / "new.graph"))
    report = workspace.ingest(
        str(folder),
        profile="checklist",
        chunk_size=64,
        chunk_overlap=0,
        thorough=False,
        vectors=False,
        embedding_model=None,
        reembed=False,
        progress=steps.append,
    )
    assert (report.read, report.unchanged, report.removed, report.embedded, len(report.warnings)) == (2, 0, 0, 0, 0)
    assert [document.path for document in report.problems] == ["b.pdf"]
    assert steps and all(has(step, "stage done total detail") for step in steps)
    assert workspace.graph.node("Ring Ida Berg").type == "test"
    assert max(len(hit.passage.text) for hit in workspace.search("pier").hits) < 500
    assert workspace.ingest(retry=True, vectors=False).read == 1
    plan, odd = workspace.status()
    assert (plan.path, plan.title, plan.state, odd.state) == ("a.md", "Plan", "indexed", "failed")
    assert odd.reason and has(plan, "encoding date")
    assert workspace.check() == [] and workspace.embedder() is None

    steps.clear()
    workspace.copy_to(location=tmp_path / "copy.graph", store=None, progress=steps.append)
    workspace.forget(source=folder)
    assert steps and not workspace.status()
    workspace.close()
    with Workspace(tmp_path / "copy.graph", create=False) as copy:
        assert len(copy.status()) == 2


def test_a_callback_cancels(workspace, write_folder):
    def stop(progress):
        raise Cancelled

    with pytest.raises(Cancelled):
        workspace.ingest(write_folder({"a.txt": "Ida Berg leads Acme."}), progress=stop)


def test_search(papers):
    result = papers.search(question=OWNER, mode="hybrid", k=2)
    hit, passage = result.hits[0], result.hits[0].passage
    assert len(result.hits) == 2 and result.relevant and result.elapsed_ms > 0 and not result.warnings
    assert hit.score > 0 and "Tarnwick Holdings" in hit.why and result.graph.nodes and result.graph.relations
    assert papers.graph.text(document=passage.document)[passage.start : passage.end] == passage.text
    assert papers.graph.passages(ids=[passage.id])[passage.id].heading == passage.heading and passage.page is None
    assert not papers.search(OWNER, mode="vector", max_distance=0.001).hits
    assert papers.embedder().embed(["size"]).shape[0] == 1

    def documents(within):
        return {hit.passage.document for hit in papers.search("Daniel Mercer", mode="keyword", within=within).hits}

    assert documents(Filter(paths=("notes/*",))) == documents(Filter(("notes",))) == {"notes/survey.md"}
    assert documents(Filter(types=("location",))) == {"notes/survey.md"}
    assert documents(Filter(since="2024-03-10", until="2024-03-20")) == {"deal.md"}
    assert not documents(Filter(tags=("absent",))) and not documents(Filter((), (), (), None, "2000-01-01"))


def test_the_graph(papers):
    graph = papers.graph
    owner = graph.node(name_or_id="Viktor Lanskoy")
    assert (owner.name, owner.type) == ("Viktor Lanskoy", "person") and owner.importance > 0
    assert "KBC" in graph.node("Kestrel Bay Capital").aliases
    assert [node.id for node in graph.find(text="Lanskoy", limit=1)] == [graph.node(owner.id).id]
    assert len(graph.top_nodes(limit=3)) == 3
    around = graph.neighbours(ids=[owner.id])
    [owns] = [r for r in around.relations if (r.source, r.type) == (owner.id, "owns")]
    assert owns.target in {node.id for node in around.nodes} and not owns.negated and owns.weight > 0
    for quote in (*graph.evidence(owns.key), *graph.mentions(node_id=owner.id)):
        assert graph.text(quote.document)[quote.start : quote.end] == quote.text and quote.page is None
    [[hop]] = graph.paths(start="Viktor Lanskoy", goal="Tarnwick Holdings", limit=1)
    assert (hop.source.name, hop.relation.type, hop.target.name) == ("Viktor Lanskoy", "owns", "Tarnwick Holdings")
    assert "Viktor Lanskoy owns Tarnwick Holdings." in hop.quotes[0].text
    theme = graph.themes()[0]
    assert theme.label and graph.node(theme.nodes[0]) and graph.passages(theme.passages)


def test_corrections(papers):
    edits, node = papers.edits, papers.graph.node
    edits.merge("Севлед", "Sevled Group")
    assert node("Sevled Group").id == node("Севлед").id
    edits.split("Daniel Mercer", documents=["notes/survey.md"], name="The surveyor")
    assert {quote.document for quote in papers.graph.mentions(node("The surveyor").id)} == {"notes/survey.md"}
    edits.split(node="Helena Brandt", aliases=["Helena M. Brandt"], name="Brandt the accountant")
    edits.rename(node="Brandt the accountant", name="Hans Brandt")
    edits.retype(node="Hans Brandt", type="auditor")
    edits.reject(node="Hans Brandt")
    with pytest.raises(ExplorerError):
        node("Hans Brandt")
    edits.undo()
    edits.undo()
    assert node("Hans Brandt").type == "person"
    edits.redo()
    assert node("Hans Brandt").type == "auditor"


def test_export(papers, tmp_path):
    def exported(**options):
        report = papers.export(out=tmp_path / "out.txt", format="json", **options)
        [file] = report.files
        written = json.loads(Path(file).read_bytes())
        assert (report.nodes, report.relations) == (len(written["nodes"]), len(written["relations"]))
        assert hasattr(report, "left_out")
        return {node["name"] for node in written["nodes"]}

    pair = ["Viktor Lanskoy", "Tarnwick Holdings"]
    assert exported(nodes=pair) == set(pair)
    assert {"Bergen", *pair} <= exported()
    assert "Viktor Lanskoy" not in exported(hidden=["Viktor Lanskoy"])
    assert "Bergen" not in exported(within=Filter(paths=("deal.md",))) | exported(excluded=["notes/*"])
    papers.export(tmp_path / "out.html", title="Harbour papers")
    assert "<title>Harbour papers" in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_a_connection_takes_every_setting_by_keyword():
    numbers = "context_length max_tokens top_k seed timeout retries temperature top_p min_p repeat_penalty"
    settings = dict.fromkeys(f"{numbers} presence_penalty frequency_penalty".split(), 1)
    settings |= {"provider": "gigachat", "model": "m", "base_url": "https://llm.example/v1", "context_length": 4096}
    settings |= {"max_tokens": 500, "stop": ("END",), "think": True, "native_tools": False, "key_variable": "KEY"}
    settings |= {"ca_bundle_file": __file__, "scope": "GIGACHAT_API_B2B", "auth_url": "https://llm.example/oauth"}
    connection = Connection(**settings)
    assert {name: getattr(connection, name) for name in settings} == settings


def test_ask(papers, server):
    llm, events = server.connection(), []
    server.default = "Viktor Lanskoy owns Tarnwick Holdings [1]."
    answer = papers.ask(question=OWNER, llm=llm, on_event=events.append, mode="keyword", k=1)
    [citation] = answer.citations
    assert events and answer.complete and answer.text == server.default and not answer.warnings
    assert (citation.number, citation.document, citation.page) == (1, "deal.md", None) and "owns" in citation.quote
    assert "Brightwater" not in server.chats[-1].prompt and answer.status == "complete"

    papers.ask(OWNER, llm, strategy="direct")
    assert "Lanskoy" not in server.chats[-1].prompt
    papers.ask("Where does Daniel Mercer work?", llm, within=Filter(paths=("notes/*",)))
    assert "Brightwater" in server.chats[-1].prompt and "Pelham" not in server.chats[-1].prompt
    assert papers.ask(OWNER, llm, strategy="adaptive").trace

    sent = len(server.chats)
    assert papers.ask(OFF_TOPIC, llm).nearest and len(server.chats) == sent
    papers.ask(OFF_TOPIC, llm, anyway=True)
    assert len(server.chats) == sent + 1


@pytest.mark.timeout(60)
def test_a_previewed_answer_is_stopped(papers, server):
    llm = server.connection()
    preview = papers.assistant.prepare(OWNER, llm)
    assert server.url in preview.destination and "Viktor Lanskoy" in preview.text and not server.chats
    server.reply(Say("Perhaps", hang=True, piece=7))

    def stop_once_text_has_come(event):
        if "Perhaps" in str(event):
            raise Cancelled

    with pytest.raises(Cancelled) as stopped:
        papers.ask(preview.question, llm, found=preview.found, on_event=stop_once_text_has_come)
    assert stopped.value.answer.text == "Perhaps"


def test_chats(papers, server):
    server.default = "Noted."
    turn = papers.chats.ask("orvane", "I work at Fennick Audit.", server.connection(), memory="graph")
    assert turn.answer.text == "Noted." and "Fennick Audit" in str(papers.chats.facts())


def test_evaluation(papers, server, tmp_path):
    (tmp_path / "questions.csv").write_text(f"question,answer,documents\n{OWNER},Viktor Lanskoy,deal.md\n")
    verdict = {"reasoning": "They agree.", "verdict": "correct"}
    server.default = lambda request: verdict if request.body["model"] == "other" else "Viktor Lanskoy [1]."
    llm, other = server.connection(), server.connection(model="other")
    evaluations = papers.evaluations
    run = evaluations.start(evaluations.read_questions(str(tmp_path / "questions.csv")), llm=llm, judge=other)
    card = evaluations.finish(run.id, llm=llm, judge=other)
    assert card.retrieval and {result.scores["correct"].value for result in card.answers} == {1}
