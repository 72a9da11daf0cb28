import json
import threading
from pathlib import Path

import pytest

from explorer import Cancelled, ExplorerError, Services
from tests.llm.fake_server import Say
from tests.web.engines import Engine, grade, plan
from tests.web.site import article

pytestmark = pytest.mark.usefixtures("own_home", "reading_here")
QUESTION = "Who audits Orvane Logistics?"
NEWS = "Pellam Audit audits Orvane Logistics."


@pytest.fixture
def engine(request, site, other_site, own_home):
    other_site.pages["/news"] = article("Auditors", NEWS)
    results = [
        {"url": "javascript:alert(1)", "title": "Odd", "content": "No address."},
        {"url": f"{other_site.url}/news", "title": "Auditors", "content": NEWS},
        {"url": f"{other_site.url}/news", "title": "Again", "content": "The same page."},
        {"url": f"{other_site.url}/bare", "title": "No text"},
    ]
    return Engine(site, getattr(request, "param", "searxng"), results)


@pytest.fixture
def ask(firms, server):
    return lambda **options: firms.ask(QUESTION, server.connection(), **{"strategy": "adaptive", "web": True} | options)


def calling(tool, query):
    return Say(calls=[(tool, {"query": query})])


@pytest.mark.parametrize("engine", ["searxng", "tavily"], indirect=True)
def test_the_web_route_cites_a_marked_source_after_the_folders(engine, other_site, server, ask):
    server.reply(plan("web", "Orvane auditor"), grade(1), "Pellam Audit does [2].")
    answer = ask()
    assert engine.queries == ["Orvane auditor"] and other_site.asked == []
    assert [source.outside and source.outside.title for source in answer.sources] == [None, "Auditors"]
    (citation,) = answer.citations
    assert (citation.document, citation.quote) == (f"web: {other_site.url}/news", NEWS) and answer.warnings == ()
    assert [step.action for step in answer.trace][-2:] == ["grade", "web_search"]
    assert "results: 1" in engine.service.test()


def test_the_web_is_asked_only_when_the_folder_has_no_answer(engine, server, ask):
    server.reply(plan("simple", "Orvane auditor"), grade(1, next_query="Orvane auditor"), "It carries fish [1].")
    assert ask().status == "complete" and engine.queries == []
    server.reply(plan("simple", "Orvane auditor"), grade(1), "NOT FOUND", "Pellam Audit [2].")
    assert ask().citations[0].outside and engine.queries == ["Orvane auditor"]


def test_nothing_goes_without_both_the_service_and_the_option(engine, server, firms, ask):
    server.reply(plan("web", "Orvane auditor"), grade())
    assert ask(web=False).status == "not_found" and "- web:" not in server.chats[0].prompt
    server.reply(calling("search", "audit"), calling("web_search", "audit"))
    assert "no tool web_search" in ask(strategy="agent", web=False).trace[1].observation
    server.reply(plan("web", "Orvane auditor"), grade())
    assert "hidden text" in ask(hidden_text=True).search_warnings[0]
    preview = firms.assistant.prepare(QUESTION, server.connection(), strategy="agent", web=True)
    assert engine.service.place in " ".join(preview.warnings)
    with pytest.raises(ExplorerError, match="adaptive or the agent"):
        ask(strategy="rag")
    Services().change("searxng", on=False)
    with pytest.raises(ExplorerError, match="No web search service is on"):
        ask()
    assert engine.queries == []


def test_the_agent_searches_the_folder_first_and_sends_a_few_short_cleared_queries(engine, server, ask):
    queries = ["long " * 50, f"!!g :fr {Path.home()}/deal", "two", "three", "four", "five"]
    server.reply(calling("web_search", "early"), calling("search", "Orvane"))
    server.reply(*(calling("web_search", query) for query in queries))
    answer = ask(strategy="agent")
    assert engine.queries == ["g fr ~/deal", "two", "three", "four"]
    refused = [step.observation.startswith("Error") for step in answer.trace[:8]]
    assert refused == [True, False, True, False, False, False, False, True]


def test_turning_the_service_off_stops_an_answer_under_way(engine, server, ask):
    server.reply(plan("web", "Orvane auditor"), lambda _: Services().change("searxng", on=False) and grade(1), "[1]")
    assert "No web search service is on" in ask().search_warnings[-1] and engine.queries == []


@pytest.mark.parametrize(
    ("engine", "fault", "words"),
    [
        ("searxng", lambda engine, *_: engine.formats.pop(), "Add json to search.formats"),
        ("tavily", lambda _, __, patch: patch.setenv("SEARCH_KEY", "wrong"), "invalid API key"),
        ("searxng", lambda _, site, __: site.pages.update({"/search": "<html>"}), "not that of"),
        ("tavily", lambda _, site, __: site.pages.update({"/search": 432}), "432"),
    ],
    indirect=["engine"],
)
def test_an_engine_that_fails_leaves_the_folders_answer_and_a_warning(
    engine, fault, words, site, server, ask, monkeypatch
):
    fault(engine, site, monkeypatch)
    server.reply(plan("web", "one", "two"), grade(1), "It carries fish [1].")
    answer = ask()
    assert answer.citations[0].document == "orvane.md" and words in answer.search_warnings[-1]
    assert len(site.asked) == 1


def test_stop_works_while_the_engine_is_silent(engine, site, server, ask):
    asked, over = threading.Event(), threading.Event()
    site.pages["/search"] = lambda _: asked.set() or (over.wait(20) and 500)

    def stop(event):
        if asked.is_set():
            raise Cancelled

    server.reply(plan("web", "one"), grade())
    with pytest.raises(Cancelled):
        ask(on_event=stop)
    assert site.asked == []
    over.set()


def test_a_chat_goes_on_after_an_answer_from_the_web(engine, firms, server):
    server.reply(plan("web", "Orvane auditor"), grade(), "Pellam Audit [1].", "Ingrid Halvorsen [1].")
    firms.chats.ask("c", QUESTION, server.connection(), strategy="adaptive", web=True)
    turn = firms.chats.ask("c", "And who founded it?", server.connection())
    assert turn.answer.citations[0].document == "orvane.md" and "Pellam Audit" in server.chats[-1].prompt
    assert firms.chats.read("c")[0].answer.citations[0].outside.kind == "web" and "web: " in firms.chats.markdown("c")


def test_a_web_source_is_no_file_of_an_evaluation_and_takes_no_number_in_a_report(engine, other_site, firms, server):
    server.reply(plan("web", "Orvane auditor"), grade(1), "It carries fish [1]. Pellam Audit audits it [2].")
    turn = firms.chats.ask("c", QUESTION, server.connection(), strategy="adaptive", web=True)
    firms.chats.mark_good("c", turn.id)
    assert firms.evaluations.good_answers().questions[0].documents == ("orvane.md",)
    told, _ = firms.findings.pins().answer(turn.answer).blocks
    assert [(line.text, len(line.quotes)) for line in told.lines] == [
        ("It carries fish.", 1),
        (f"Pellam Audit audits it. (web: {other_site.url}/news)", 0),
    ]


@pytest.mark.parametrize("is_public", [False, True])
def test_the_command_saves_cited_pages_but_none_from_this_network(
    engine,
    other_site,
    firms,
    server,
    run,
    monkeypatch,
    is_public,
):
    monkeypatch.setattr("explorer.ingest.web.network.is_public", lambda _: is_public)
    monkeypatch.setattr("explorer.ingest.web.fetching.Visitor._wait", lambda *_: None)
    server.reply(plan("web", "Orvane auditor"), grade(), "Pellam Audit [1].")
    flags = ["--strategy", "adaptive", "--save-web", "--json", *server.flags()]
    code, out, said = run("ask", QUESTION, "-w", firms.location, *flags)
    assert json.loads(out)["citations"][0]["outside"]["url"] == f"{other_site.url}/news"
    if is_public:
        assert code == 0 and firms.search("audits").hits[0].passage.document == f"{other_site.folder}/news.html"
    else:
        assert code == 3 and "this computer or its network" in said and other_site.asked == []
