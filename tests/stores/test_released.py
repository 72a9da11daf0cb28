"""What release 0.1.0 stored opens whole in each store, and the user's work outlives reading the files again.

`tests/compatibility/release-0.1/make.py` wrote the workspaces, and lists that work. A node is found here by the
sentence that names it, since ids, names and passages are free to change.
"""

import base64
import gzip
import json
import shutil
from pathlib import Path

import pytest

from explorer import Workspace

RELEASE = Path(__file__).parents[1] / "compatibility/release-0.1"
NAME = "release-0.1"
EXPORT = json.loads((RELEASE / "export.json").read_bytes())


def load_dump(neo4j):
    def with_bytes(value):
        return base64.b64decode(value["base64"]) if "base64" in value else value

    dump = json.loads(gzip.decompress((RELEASE / "neo4j.json.gz").read_bytes()), object_hook=with_bytes)
    neo4j.empty(NAME)
    for statement in dump["schema"]:
        neo4j.run(statement.replace("` FOR ", "` IF NOT EXISTS FOR ", 1))
    neo4j.run(
        """UNWIND $nodes AS node CREATE (n:$(node.labels)) SET n = node.values
        WITH collect(n) AS made UNWIND $relationships AS row WITH row, made[row.start] AS a, made[row.end] AS b
        CREATE (a)-[r:$(row.type)]->(b) SET r = row.values""",
        **dump,
    )
    neo4j.run("CALL db.awaitIndexes()")
    return f"{neo4j.uri}#{NAME}"


@pytest.fixture(params=["sqlite", "fast-graphrag", "neo4j"])
def released(request, tmp_path):
    """The location of a workspace just as the release left it. Its source folder does not exist."""
    if request.param == "sqlite":
        yield shutil.copy(RELEASE / "papers.graph", tmp_path)
    elif request.param == "fast-graphrag":
        pytest.importorskip("fast_graphrag", reason="the fast-graphrag extra is not installed")
        yield shutil.copytree(RELEASE / "fast-graphrag", tmp_path / "folder")
    else:
        neo4j = request.getfixturevalue("neo4j")
        yield load_dump(neo4j)
        neo4j.empty(NAME)


class Graph:
    def __init__(self, workspace):
        self._graph = graph = workspace.graph
        self.nodes = {node.id: node for node in graph.top_nodes(10_000)}
        self.relations = graph.subgraph(self.nodes).relations
        self._texts = {document.path: graph.text(document.path) for document in workspace.status()}
        self._mentions = [(node, quote) for node in self.nodes.values() for quote in graph.mentions(node.id)]

    def at(self, marked):
        """The entity that the words in brackets name, or None."""
        before, words, after = marked.replace("]", "[").split("[")
        [(path, start)] = [
            (path, text.index(before + words + after) + len(before))
            for path, text in self._texts.items()
            if before + words + after in text
        ]
        there = [
            node
            for node, quote in self._mentions
            if node.role == "entity"
            and quote.document == path
            and quote.start < start + len(words)
            and start < quote.end
        ]
        return there[0] if there else None

    def named(self, name):
        return [node for node in self.nodes.values() if node.name == name]

    def quotes(self, source, type, target, negated=False):
        """What is quoted for a relation, or None if there is no such relation."""
        for relation in self.relations:
            if (relation.source, relation.type, relation.target, relation.negated) == (
                source.id,
                type,
                target.id,
                negated,
            ):
                return [quote.text for quote in self._graph.evidence(relation.key)]
        return None


def assert_corrections_hold(workspace):
    graph = Graph(workspace)
    at = graph.at
    assert at("The [Sevled Group] owns") == at("Компания «[Севлед]» находится") is not None
    clerk, surveyor, landlord = (at(f"[Daniel Mercer] works at {firm}") for firm in ("Orvane", "Brightwater", "Pelham"))
    assert (surveyor.name, surveyor.note) == ("Mercer the surveyor", "Met him at the port.")
    assert landlord.name == "Mercer the landlord"
    assert clerk not in (surveyor, landlord) and not clerk.note
    assert at("[Helena M. Brandt] signed").name == "Brandt the accountant" != at("[Helena Brandt] inspected").name
    assert at("[Kestrel Bay Capital] (KBC)").name == "The lender"
    assert at("[Rowan Ashcombe] works").name == "Rowan the auditor"
    assert [node.role for node in graph.named("Port survey, final")] == ["document"]
    assert at("[Northgate Freight] uses").type == "carrier"
    assert at("wrote to [Gullwing Insurance]") is None
    assert at("[Viktor Lanskoy] owns").note == "Ask about the trust."
    assert at("a [small harbour notary]").note == "Find its name."
    assert [node.note for node in graph.named("Ask for the share register")] == ["Asked on Monday."]
    assert [node.note for node in graph.named("The auditors") if node.note] == ["Answer by Friday."]
    assert graph.quotes(at("[Анна Соколова] работает"), "tagged", *graph.named("witness")) == []
    assert graph.quotes(at("[Viktor Lanskoy] owns"), "controls", at("[Pelham Estates] owns")) == []
    assert graph.quotes(at("[王建国]是"), "owns", at("[华星科技公司]位于"), negated=True) == []
    assert graph.quotes(at("[Ingrid Halvorsen] leads"), "leads", at("leads [Quillon Partners]")) is None
    martas = {at("[Marta Oyelaran] works").id, at("[Marta Oyelaren] wrote").id}
    assert len(martas) == 2 and martas not in [{a.id, b.id} for a, b in workspace.edits.suggestions()]

    assert [correction.undone for correction in workspace.edits.history()] == [False] * 19 + [True]
    assert not graph.named("Bjørgvin")
    workspace.edits.redo()
    assert Graph(workspace).at("located in [Bergen]").name == "Bjørgvin"
    workspace.edits.undo()


def assert_findings_hold(workspace):
    graph = Graph(workspace)
    for source, type, target, words in [
        ("a [small harbour notary]", "advised", "owns [Tarnwick Holdings]", "was advised by"),
        ("an [old family trust]", "guaranteed", "[Pelham Estates] owns", "was guaranteed by"),
        ("[Northgate Freight] uses", "moors_at", "the [eastern pier]", "uses the eastern pier"),
        ("[Анна Соколова] работает", "represents", "«[Полярная звезда]»", "работает в компании"),
        ("[王建国]是", "chairs", "[华星科技公司]位于", "的董事长"),
    ]:
        [quote] = graph.quotes(graph.at(source), type, graph.at(target))
        assert words in quote
    assert graph.at("[Pelham Estates] owns").description == "About Pelham Estates."


def assert_the_rest_holds(workspace):
    assert {chat.name: chat.memory for chat in workspace.chats.all()} == {
        "deal": "summary",
        "mail": "vector",
        "me": "graph",
    }
    first, second = workspace.chats.read("deal")
    assert first.good and first.answer.citations[0].document == "deal.md"
    assert (second.question, second.answer.text) == ("And who owns it?", "Viktor Lanskoy owns Tarnwick Holdings [1].")
    assert {(fact.relation, fact.value) for fact in workspace.chats.facts()} == {
        ("named", "Оля"),
        ("works_at", "Яндекс"),
    }
    [run] = workspace.evaluations.runs()
    card = workspace.evaluations.scorecard(run.id)
    assert run.finished and len(card.retrieval) == 4
    assert {result.setup: result.scores["correct"].value for result in card.answers} == {"direct": 1, "rag": 1}
    view = workspace.views.saved()["owners"]
    assert [workspace.graph.node(id).name for id in (*view["pinned"], *view["hidden"])] == [
        "Viktor Lanskoy",
        "The lender",
    ]
    assert workspace.edits.unplaced() == [] and workspace.refiner.lost() == {}
    assert workspace.check() == []


def assert_the_graph_is_the_released_one(workspace):
    graph = workspace.graph
    assert {d.path: (d.title, d.state, graph.text(d.path)) for d in workspace.status()} == {
        d["path"]: (d["title"], d["state"], d["text"]) for d in EXPORT["documents"]
    }
    now = Graph(workspace)
    assert {
        n.id: (n.name, n.type, [(q.document, q.start, q.end) for q in graph.mentions(n.id)]) for n in now.nodes.values()
    } == {
        n["id"]: (n["name"], n["type"], [(m["document"], m["start"], m["end"]) for m in n["mentions"]])
        for n in EXPORT["nodes"]
    }
    assert {
        (r.source, r.type, r.target, r.negated): [q.text for q in graph.evidence(r.key)] for r in now.relations
    } == {
        (r["source"], r["type"], r["target"], r["negated"]): [e["quote"] for e in r["evidence"]]
        for r in EXPORT["relations"]
    }


def test_a_released_workspace_opens_whole_without_its_folder(released):
    with Workspace(released, create=False) as workspace:
        assert_the_graph_is_the_released_one(workspace)
        for mode, question in [("keyword", "北京"), ("vector", "a technology firm in China"), ("graph", "王建国")]:
            assert workspace.search(question, mode=mode).hits[0].passage.document == "notes/简报.txt"
        assert "These papers tell of one group of firms." in {theme.summary for theme in workspace.graph.themes()}
        assert_findings_hold(workspace)
        assert_corrections_hold(workspace)
        assert_the_rest_holds(workspace)


def test_a_released_workspace_keeps_the_users_work_when_its_files_are_read_again(released, tmp_path):
    papers = shutil.copytree(RELEASE / "papers", tmp_path / "papers")
    with Workspace(released, create=False) as workspace:
        # A changed setting has every file read again, whichever version of the analysis this is.
        report = workspace.ingest(papers, chunk_size=400, vectors=False)
        assert report.read >= len(EXPORT["documents"]) and not report.unchanged and not report.problems
        assert workspace.sources() == [papers]
        assert_findings_hold(workspace)
        assert_corrections_hold(workspace)
        assert_the_rest_holds(workspace)
