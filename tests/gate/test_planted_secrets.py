"""Secrets are planted in withheld places, and looked for in all that leaves."""

import asyncio
import io
import json
import random
import re
import string
import textwrap
from urllib.parse import unquote_plus

import openpyxl
import pytest
from mcp.server.mcpserver.exceptions import ToolError

from explorer import Services
from explorer.export import FORMATS
from explorer.llm.connections import Connections
from explorer.mcp_server import make_server
from explorer.model.evaluation import Question, QuestionSet
from explorer.model.findings import Pin
from explorer.model.graph import quote_of
from explorer.query.tools import TOOLS
from explorer.text import fold
from tests.export.papers import words_of
from tests.gate.test_prompts import PUBLIC, sent
from tests.llm.fake_server import Say
from tests.llm.test_refine import NOTHING
from tests.llm.tool_server import over_http
from tests.services.fakes import IDA, FakeLangFuse, FakeTelegram
from tests.web.engines import Engine
from tests.web.site import Site


def workbook(shown, hidden):
    book = openpyxl.Workbook()
    for row in (["Name", "Employer", "Remark"], shown, hidden):
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_hidden_text_is_found_here_and_sent_only_when_asked_for(workspace, write_folder, server):
    rows = ["Ida Berg", "Pellam Audit", "clerk"], ["Karl Quist", "Pellam Audit", "embezzler"]
    workspace.ingest(write_folder({"staff.xlsx": workbook(*rows)}), vectors=False)
    assert "embezzler" in workspace.search("Karl Quist").hits[0].passage.text
    answer = workspace.ask("Who works at Pellam Audit?", server.connection())
    assert "embezzler" not in sent(server) and "hidden text" in answer.search_warnings[-1]
    workspace.ask("Who works at Pellam Audit?", server.connection(), hidden_text=True)
    assert "embezzler" in sent(server)


@pytest.mark.parametrize("seed", range(2))
def test_a_planted_secret_is_in_no_export_prompt_or_tool_reply(
    workspace, write_folder, server, tmp_path, seed, monkeypatch
):
    chance = random.Random(seed)

    def word():
        return "Z" + "".join(chance.choice("bdfgklmnprstv") + chance.choice("aeiou") for _ in range(4))

    in_file, in_note, in_row, surname, about_her = (word() for _ in range(5))
    share = str(chance.randrange(61, 99)) + "." + "".join(chance.sample(string.digits[1:], 3))
    firms = chance.sample(["Pellam Audit", "Norvik Holdings", "Quillon Trust", "Orvane Logistics"], 3)
    open_lines = [
        f"{firms[0]} acquired {firms[1]}.",
        f"Daniel Mercer leads {firms[1]}.",
        f"Eva Lind lent {firms[1]} $5 million.",
        f"Daniel Mercer owns {firms[2]}.",
        f"Nora {surname} works at {firms[0]}. She lives in {about_her}.",
    ]
    chance.shuffle(open_lines)
    files = {
        "pub/news.md": "# News\n\n" + "\n\n".join(open_lines),
        f"hr/{in_file}.md": f"# {in_file}\n\n{firms[0]} ({in_file}) owns {in_file} Holdings Ltd. "
        f"Daniel {in_file} Mercer owns {share}% of {firms[2]}. In 2019 Karl {in_file} founded {firms[0]}. "
        f"Eva Lind lent {firms[1]} ${share} million.",
        "pub/staff.xlsx": workbook(["Ida Berg", firms[0], "clerk"], [f"Karl {in_row}", firms[0], in_row]),
    }
    monkeypatch.setenv("GRAPHRAG_EXPLORER_HOME", str(tmp_path / "home"))
    Connections().save(server.connection(name="far"))
    workspace.ingest(write_folder(files), embedding_model=f"far:big{seed}-cloud")
    workspace.edits.note(firms[0], in_note)
    workspace.edits.relate("Eva Lind", in_file, firms[0], document=f"hr/{in_file}.md", quote="In 2019", share=share)
    assert [conflict.kind for conflict in workspace.conflicts()] == ["value"]
    assert fold(in_row) not in sent(server) and fold(in_file) in sent(server)
    server.requests.clear()

    exported = ""
    for format in FORMATS:
        for choice in ({"excluded": ["hr"]}, {"within": PUBLIC}, {"excluded": ["hr"], "nodes": firms}):
            report = workspace.export(tmp_path / "out", format, hidden=[f"Nora {surname}"], **choice)
            exported += fold("".join(file.read_text("utf-8") for file in report.files))
    for choice in ({"excluded": ["hr"]}, {"within": PUBLIC}):
        for name in (*firms, "Daniel Mercer"):
            report = workspace.export_dossier(name, tmp_path / "dossier.md", hidden=[f"Nora {surname}"], **choice)
            exported += fold(report.file.read_text("utf-8"))
    asked = [f"Who owns {firms[2]}?", "Karl?", "Nora?", "She lives where?", "Who leads?"]
    for within, excluded in ((None, ["hr"]), (PUBLIC, [])):
        withheld = {"hidden": [f"Nora {surname}"], "excluded": excluded}
        grid = workspace.grid.add_values(workspace.grid.fill(asked, within=within), server.connection(), **withheld)
        workspace.grid.export(grid, tmp_path / "grid.xlsx", **withheld)
        cells = fold(repr([list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "grid.xlsx")]))
        assert "daniel mercer owns" in cells and "daniel mercer owns" in sent(server)
        exported += cells + sent(server)
    pin_everything(workspace)
    for ending in ("docx", "html", "md"):
        workspace.findings.report(out := tmp_path / f"memo.{ending}", hidden=[f"Nora {surname}"], excluded=["hr"])
        assert f"Daniel Mercer owns {firms[2]}" in words_of(out)
        exported += fold(words_of(out))
    assert fold(firms[1]) in exported
    assert [each for each in (in_file, in_note, in_row, surname, about_her, share) if fold(each) in exported] == []

    arguments = {"query": firms[0], "name": firms[0], "source": "Daniel Mercer", "target": firms[0]}
    passages = [hit.passage.id for hit in workspace.search(firms[0], k=20).hits]
    calls = [
        (name, {key: arguments[key] for key in arguments if key in tool.__annotations__})
        for name, tool in TOOLS.items()
    ]
    calls = [call for call in calls if call[0] != "read_passage"] + [("entity", {"name": "Daniel Mercer"})]
    calls += [("neighbours", {"name": firms[2]})] + [("read_passage", {"passage": each}) for each in passages]
    llm = server.connection()
    for call in calls:
        server.reply(Say(calls=[call]), "Done [1].")
        workspace.ask("What is there?", llm, strategy="agent", within=PUBLIC)
    for question in (f"Who owns {firms[2]}?", f"Who works at {firms[0]}?", "What are the red flags?", "Main themes?"):
        for strategy in ("rag", "adaptive"):
            workspace.chats.ask("c", question, llm, strategy=strategy, within=PUBLIC)
    with Site() as site:
        engine = Engine(site, "searxng", [])
        for firm in firms:
            # The model puts all that it was shown into its queries.
            server.reply(Say(calls=[("search", {"query": firm})]), echoing_to_the_web, "Done [1].")
            workspace.ask("What is there?", llm, strategy="agent", within=PUBLIC, web=True)
    assert len(engine.queries) >= len(firms)
    with over_http(to_tools := [], key="") as url:
        Services().add("mcp", "registry", url=url, on=True)
        server.reply(Say(calls=[("search", {"query": firms[0]})]), echoing_to_a_tool, "Done [1].")
        workspace.ask("What is there?", llm, strategy="agent", within=PUBLIC, approve=bool)
    server.reply(*[json.dumps({"queries": [firms[0], "Daniel Mercer"]}), "It is so [1]."] * 2, "Open [1].")
    claim = f"Daniel Mercer owns {firms[2]}"
    debate = workspace.chats.ask("c", claim, llm, memory="reflective", strategy="debate", rounds=1, within=PUBLIC)
    assert firms[0] in repr(to_tools) and debate.answer.citations
    server.default = NOTHING
    workspace.refiner.refine(llm, documents=["pub"], themes=True)
    calls += [(tool, {"name": firm}) for tool in ("dossier", "timeline", "conflicts") for firm in firms]
    calls += [("timeline", {}), ("conflicts", {})]
    calls += [("grid", {"question": question}) for question in asked] + [("findings", {"limit": 100})]
    told = sent(server) + fold(repr([engine.queries, to_tools])) + tool_replies(make_server(workspace, PUBLIC), calls)
    assert fold(surname) in told
    assert [each for each in (in_file, in_note, in_row, share) if fold(each) in told] == []

    # Here nobody is hidden, and a run is made over the whole folder.
    secrets = in_file, in_note, in_row, surname, about_her, share
    traces, bot = traces_and_bot_replies(workspace, server, f"Who works at {firms[0]}?", monkeypatch)
    assert [each for each in secrets if fold(each) in traces["by default"]] == []
    assert [each for each in secrets if fold(each) in traces["of a run"]] == [in_file, surname, about_her, share]
    for heard in (traces["of a part"], bot):
        assert [each for each in secrets if fold(each) in heard] == [surname, about_her]


def traces_and_bot_replies(workspace, server, question, monkeypatch):
    """The model repeats all that it was shown."""
    server.default = lambda request: Say(f"{request.body['messages'][-1]['content']} [1]", piece=4000)
    llm, traces = server.connection(), {}

    def evaluate():
        questions = QuestionSet("q", (Question(question, ("Ida Berg",), ("staff.xlsx",)),))
        run = workspace.evaluations.start(questions, modes=["keyword"], llm=llm, strategies=["rag"], judge=llm)
        assert not workspace.evaluations.finish(run.id, llm=llm).run.unsent

    with FakeLangFuse(monkeypatch) as langfuse, FakeTelegram(monkeypatch) as telegram:

        def note(case):
            traces[case], langfuse.heard = fold(langfuse.heard.decode(errors="replace")), b""

        langfuse.add()
        server.reply(Say(calls=[("search", {"query": question})]))
        workspace.ask(question, llm, strategy="agent", hidden_text=True)
        evaluate()
        note("by default")
        langfuse.add(document_text=True)
        evaluate()
        note("of a run")
        workspace.ask(question, llm, hidden_text=True)
        telegram.add()
        with telegram.serving(workspace, llm, within=PUBLIC):
            telegram.ask(IDA, question)
        note("of a part")
    return traces, fold(unquote_plus(telegram.heard.decode()))


def echoing_to_the_web(request):
    names = dict.fromkeys(re.findall(r"[A-Z][a-z]{4,}|\d+\.\d+", request.body["messages"][-1]["content"]))
    return Say(calls=[("web_search", {"query": query}) for query in textwrap.wrap(" ".join(names), 200)])


def echoing_to_a_tool(request):
    return Say(calls=[("registry_rating", {"firm": request.prompt})])


def pin_everything(workspace):
    """As the user sees it, with nothing withheld."""
    findings, graph = workspace.findings, workspace.graph
    pins, entities = findings.pins(), graph.top_nodes(100, roles=["entity"])
    for relation in graph.subgraph([node.id for node in entities]).relations:
        findings.pin(pins.fact(relation.key))
    for passage in graph.passages({quote.passage for node in entities for quote in graph.mentions(node.id)}).values():
        findings.pin(pins.quote(quote_of(passage)))
    for node in entities:
        findings.pin(Pin("dossier", node.name, tuple(workspace.dossier(node.id).blocks)))
    findings.pin(pins.view("Everybody", [node.id for node in entities]))


def tool_replies(mcp, calls):
    async def reply(name, arguments):
        try:
            return repr(await mcp.call_tool(name, arguments))
        except ToolError as error:
            return str(error)

    return fold(" ".join(asyncio.run(reply(*call)) for call in calls))
