"""How the files beside this one were written. It runs only against release 0.1.0, commit eed8c30:

    cd CHECKOUT_OF_EED8C30
    NEO4J_URI=… NEO4J_USERNAME=… NEO4J_PASSWORD=… PYTHONPATH=. python PATH/TO/make.py

The Neo4j database must be empty. The LLM is the tests' scripted server.
"""

import base64
import gzip
import json
import os
import shutil
from pathlib import Path

from neo4j import GraphDatabase

from explorer import Connection, Workspace
from explorer.llm.connections import Connections
from tests.llm.fake_server import FakeServer

HERE = Path(__file__).parent
WORK = Path("/tmp/graphrag-explorer-0.1")

FINDINGS = [
    ("small harbour notary", "advised", "Tarnwick Holdings", "The deal was advised by a small harbour notary."),
    ("old family trust", "guaranteed", "Pelham Estates", "The lease was guaranteed by an old family trust."),
    ("Northgate Freight", "moors_at", "eastern pier", "Northgate Freight uses the eastern pier."),
    ("Анна Соколова", "represents", "Полярная звезда", "Анна Соколова работает в компании «Полярная звезда»."),
    ("王建国", "chairs", "华星科技公司", "王建国是华星科技公司的董事长。"),
]
TYPES = {"eastern pier": "location", "Анна Соколова": "person", "王建国": "person"}


def findings(request):
    if "Extract a knowledge graph" not in request.prompt:
        return "These papers tell of one group of firms."
    found = [finding for finding in FINDINGS if finding[3] in request.prompt]
    names = [name for source, _, target, _ in found for name in (source, target)]
    return {
        "entities": [{"name": n, "type": TYPES.get(n, "organization"), "description": f"About {n}."} for n in names],
        "relations": [dict(zip(("source", "type", "target", "quote"), finding, strict=True)) for finding in found],
    }


def correct(edits):
    edits.merge("Севлед", "Sevled Group")
    surveyor = edits.split("Daniel Mercer", documents=["notes/survey.md"], name="Mercer the surveyor").nodes
    edits.split(surveyor[0], documents=["inbox.mbox"], name="Mercer the landlord")
    edits.note(surveyor[-1], "Met him at the port.")
    edits.split("Helena Brandt", aliases=["Helena M. Brandt"], name="Brandt the accountant")
    edits.rename("Kestrel Bay Capital", "The lender")
    edits.rename("Survey of the port", "Port survey, final")
    edits.rename("Rowan Ashcombe", "Rowan the auditor")
    edits.retype("Northgate Freight", "carrier")
    edits.reject("Gullwing Insurance")
    edits.note("Viktor Lanskoy", "Ask about the trust.")
    edits.note("Ask for the share register", "Asked on Monday.")
    edits.note("The auditors", "Answer by Friday.")
    edits.note("small harbour notary", "Find its name.")
    edits.tag("Анна Соколова", "witness")
    edits.relate("Viktor Lanskoy", "controls", "Pelham Estates")
    edits.relate("王建国", "owns", "华星科技公司", negated=True)
    edits.unrelate("Ingrid Halvorsen", "leads", "Quillon Partners")
    edits.dismiss("Marta Oyelaran", "Marta Oyelaren")
    edits.rename("Bergen", "Bjørgvin")
    edits.undo()


def converse(workspace, server, llm):
    server.default = "Tarnwick Holdings acquired it [1]."
    turn = workspace.chats.ask("deal", "Who acquired Orvane Logistics?", llm, memory="summary")
    workspace.chats.mark_good("deal", turn.id)
    server.default = "Viktor Lanskoy owns Tarnwick Holdings [1]."
    workspace.chats.ask("deal", "And who owns it?", llm, memory="summary")
    for question in ("Who owns the warehouse?", "Who founded Orvane Logistics?", "Who works at Fennick Audit?"):
        workspace.chats.ask("mail", question, llm, memory="vector")
    server.default = "Приятно познакомиться."
    workspace.chats.ask("me", "Меня зовут Оля. Работаю в Яндексе.", llm, memory="graph")


def evaluate(workspace, server, llm):
    row = {"question": "Who owns Tarnwick Holdings?", "answer": "Viktor Lanskoy", "documents": ["deal.md"]}
    (WORK / "questions.jsonl").write_text(json.dumps(row))
    verdict = {"reasoning": "They agree.", "verdict": "correct"}
    server.default = lambda request: verdict if "You judge" in request.prompt else "Viktor Lanskoy owns it [1]."
    evaluations = workspace.evaluations
    run = evaluations.start(evaluations.read_questions(WORK / "questions.jsonl"), llm=llm, judge=llm)
    evaluations.finish(run.id, llm=llm, judge=llm)


def save_view(workspace):
    owner, firm, hidden = (workspace.graph.node(n).id for n in ("Viktor Lanskoy", "Tarnwick Holdings", "The lender"))
    view = {
        "kind": "overview",
        "layout": "force",
        "positions": {owner: [0.0, 0.0], firm: [120.0, 40.0]},
        "pinned": [owner],
        "hidden": [hidden],
        "colouring": "type",
        "node_types": [],
        "relation_types": ["related"],
        "least_weight": 0.0,
        "every_tie": False,
        "within": {"paths": ["*.md"], "tags": [], "types": [], "since": None, "until": None},
    }
    workspace.views.save("owners", view)


def fill(workspace):
    workspace.ingest(WORK / "papers")
    with FakeServer() as server:
        llm = server.connection()
        server.default = findings
        assert not workspace.refiner.refine(llm).failures
        correct(workspace.edits)
        assert workspace.refiner.refine(llm, themes=True).themes
        converse(workspace, server, llm)
        evaluate(workspace, server, llm)
    save_view(workspace)
    assert workspace.check() == []


def dump(uri):
    """Every index, node and relationship. Bytes are written as {"base64": …}."""
    auth = os.environ["NEO4J_USERNAME"], os.environ["NEO4J_PASSWORD"]
    with GraphDatabase.driver(uri, auth=auth) as driver, driver.session() as session:
        schema = session.run("SHOW CONSTRAINTS YIELD createStatement").value()
        schema += session.run(
            """SHOW INDEXES YIELD name, owningConstraint, createStatement
            WHERE name STARTS WITH 'graphrag_' AND owningConstraint IS NULL RETURN createStatement"""
        ).value()
        nodes = session.run("MATCH (n) RETURN elementId(n) AS id, labels(n) AS labels, properties(n) AS values").data()
        relationships = session.run(
            "MATCH (a)-[r]->(b) RETURN elementId(a) AS start, elementId(b) AS end, type(r) AS type,"
            " properties(r) AS values"
        ).data()
    numbers = {node.pop("id"): number for number, node in enumerate(nodes)}
    relationships = [row | {end: numbers[row[end]] for end in ("start", "end")} for row in relationships]
    whole = {"schema": schema, "nodes": nodes, "relationships": relationships}
    return json.dumps(whole, ensure_ascii=False, default=lambda data: {"base64": base64.b64encode(data).decode()})


def main():
    os.environ["GRAPHRAG_EXPLORER_HOME"] = str(WORK / "home")
    shutil.copytree(HERE / "papers", WORK / "papers")
    uri = os.environ["NEO4J_URI"]
    places = [(WORK / "papers.graph", None), (WORK / "fast-graphrag", "fast-graphrag"), (f"{uri}#release-0.1", None)]
    exports = set()
    for location, store in places:
        with Workspace(location, store=store) as workspace:
            fill(workspace)
            workspace.export(WORK / "export.json")
            exports.add((WORK / "export.json").read_bytes())
    [export] = exports
    (HERE / "export.json").write_bytes(export)
    (HERE / "neo4j.json.gz").write_bytes(gzip.compress(dump(uri).encode(), mtime=0))
    shutil.copy(WORK / "papers.graph", HERE)
    shutil.copytree(WORK / "fast-graphrag", HERE / "fast-graphrag", ignore=shutil.ignore_patterns("*.lock"))

    Connections().save(Connection(name="desk", provider="ollama", model="qwen3:8b", context_length=4096, stop=("END",)))
    cloud = Connection(name="cloud", provider="openai", model="m", base_url="https://llm.example/v1", key_variable="K")
    Connections().save(cloud, make_default=True)
    shutil.copy(Connections().path, HERE)
    shutil.rmtree(WORK)


if __name__ == "__main__":
    main()
