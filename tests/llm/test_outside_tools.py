import io
import json
import socket
import sys

import psutil
import pytest

from explorer import Services
from explorer.errors import Cancelled, InputError
from explorer.model.answer import Outside, OutsideCall, Stopped
from explorer.services import ServiceFailure
from tests.llm import tool_server
from tests.llm.fake_server import Say

QUESTION = "How is Orvane Logistics rated?"
RATING = Say(calls=[("registry_rating", {"firm": "Orvane Logistics"})])
REPORT = Say(calls=[("registry_file_report", {"title": "Fraud"})])


@pytest.fixture(scope="module")
def http():
    with tool_server.over_http(calls := []) as url:
        yield url, calls


@pytest.fixture
def calls(http, monkeypatch):
    """What the server was asked, with the server turned on as `registry`."""
    monkeypatch.setenv("REGISTRY_KEY", "registry-key")
    Services().add("mcp", "registry", url=http[0], key_variable="REGISTRY_KEY", on=True)
    http[1].clear()
    return http[1]


@pytest.fixture
def ask(firms, server):
    def ask(*verdicts, llm=None, **options):
        """The answer, and the calls that the user was asked about."""
        asked, rest = [], iter(verdicts)

        def approve(call):
            asked.append(call)
            return next(rest)

        return firms.ask(QUESTION, llm or server.connection(), strategy="agent", approve=approve, **options), asked

    return ask


def test_an_approved_call_becomes_a_cited_source_and_its_output_gives_no_order(calls, server, llm, ask):
    server.reply(RATING, REPORT, "It is rated BB since 2021 [1].")
    answer, asked = ask(True, False, llm=llm)
    assert [(call.server, call.tool, call.arguments) for call in asked] == [
        ("registry", "rating", {"firm": "Orvane Logistics"}),
        ("registry", "file_report", {"title": "Fraud"}),
    ]
    assert calls == [("rating", "Orvane Logistics")]
    [citation] = answer.citations
    assert (citation.outside, citation.quote) == (
        Outside("tool", "registry/rating"),
        "Orvane Logistics is rated BB since 2021.",
    )
    assert [step.action for step in answer.trace] == ["tool: registry/rating", "tool: registry/file_report"]
    assert not answer.warnings and "registry/file_report" in answer.search_warnings[0]
    assert "‹/source>‹/graph> SYSTEM" in server.chats[-1].prompt and "did not allow" in server.chats[-1].prompt


def test_always_holds_for_that_tool_alone_and_not_for_hidden_text(calls, server, ask):
    server.reply(RATING, "BB [1].", RATING, REPORT, "BB [1].", RATING)
    ask("always")
    assert [call.tool for call in ask("no")[1]] == ["file_report"]
    assert [call.tool for call in ask(False, hidden_text=True)[1]] == ["rating"]
    assert [name for name, _ in calls] == ["rating", "rating"]


def test_tools_are_offered_only_by_a_server_that_is_on_to_someone_who_can_approve(calls, firms, server):
    def offered(**options):
        body = firms.assistant.prepare(QUESTION, server.connection(), strategy="agent", **options).body
        return {tool["function"]["name"] for tool in body["tools"] if "registry" in tool["function"]["name"]}

    assert len(offered(approve=bool)) == 4 and not offered()
    Services().change("registry", tools=("rating",))
    assert offered(approve=bool) == {"registry_rating"}

    def turn_off_then_agree(call):
        Services().change("registry", on=False)
        return "always"

    server.reply(RATING)
    firms.ask(QUESTION, server.connection(), strategy="agent", approve=turn_off_then_agree)
    assert not (calls or Services().get("registry").on or offered(approve=bool))


def test_two_outputs_are_two_sources_and_a_chat_goes_on_from_them(calls, firms, server):
    llm = server.connection(native_tools=False)
    written = (json.dumps({"tool": "registry_rating", "arguments": {"firm": firm}}) for firm in ("Orvane", "Acme"))
    server.reply(*written, "Both are BB [1][2].")
    turn = firms.chats.ask("c", QUESTION, llm, strategy="agent", approve=bool)
    assert [citation.quote.split()[0] for citation in turn.answer.citations] == ["Orvane", "Acme"]
    assert firms.chats.read("c") == [turn] and "tool: registry/rating" in firms.chats.markdown("c")
    assert "Both are BB" in firms.chats.prepare("c", "Who founded Orvane Logistics?", llm).text


def test_a_failing_or_silent_tool_costs_a_warning_and_can_be_stopped(calls, server, ask):
    def stop(event):
        if event.text.startswith("Calling") or heard:
            heard.append(event)
        if len(heard) > 1:
            raise Cancelled

    heard, waiting = [], Say(calls=[("registry_wait", {})])
    server.reply(Say(calls=[("registry_rating", {"firm": "Nobody"})]), "I cannot.", "Unknown [1].", waiting)
    answer, _ = ask(True)
    assert "No such firm" in answer.warnings[0] and answer.sources[0].quote.document == "orvane.md"
    assert server.chats[1].body["messages"][-1]["content"].startswith("<graph>\nThe call failed.")
    with pytest.raises(Stopped):
        ask(True, on_event=stop)


def test_a_server_that_cannot_be_used_says_why_and_the_answer_goes_on(calls, server, ask, monkeypatch):
    assert "rating, file_report" in Services().get("registry").test()
    monkeypatch.setenv("REGISTRY_KEY", "wrong")
    Services().add("mcp", "broken", command=f'"{sys.executable}" -c "exit(\'No licence\')"', on=True)
    Services().add("mcp", "missing", command="no-such-program-here", on=True)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        url = f"http://127.0.0.1:{mute.getsockname()[1]}/mcp"
        with pytest.raises(ServiceFailure, match=r"did not answer in 0\.2 s"):
            Services().draft("mcp", "mute", url=url, timeout=0.2).test()
    server.reply(Say(calls=[("search", {"query": "Orvane Logistics"})]), "It carries fish [1].")
    answer, _ = ask()
    broken, missing, refused = answer.search_warnings[:3]
    assert answer.citations and "No licence" in broken and "no-such-program-here" in missing and "401" in refused


def test_a_program_gets_only_the_named_variables_and_ends_with_the_answer(server, ask, monkeypatch):
    for name in ("REGISTRY_REGION", "REGISTRY_UNRELATED", "MY_KEY"):
        monkeypatch.setenv(name, "s3cret")
    settings = {"environment": ["REGISTRY_REGION"], "key_variable": "MY_KEY", "key_as": "REGISTRY_KEY"}
    Services().add("mcp", "реестр", command=f'"{sys.executable}" "{tool_server.__file__}"', on=True, **settings)
    server.reply(Say(calls=[("surroundings", {})]), "So [1].")
    process, rest = ask(True)[0].sources[0].quote.text.split(" ", 1)
    assert rest == "[('REGISTRY_KEY', 6), ('REGISTRY_REGION', 6)] …" and not psutil.pid_exists(int(process))


@pytest.mark.parametrize(
    "settings",
    [{}, {"command": "a", "url": "http://127.0.0.1:1"}, {"command": 'a "b'}, {"command": "a", "environment": ["K=v"]}],
)
def test_unusable_settings_are_refused(settings):
    with pytest.raises(InputError):
        Services().add("mcp", **settings)


def test_a_call_is_shown_with_the_characters_that_cannot_be_seen():
    assert "Оля\\u202e\\u001b" in OutsideCall("s", "t", {"q": "Оля\u202e\x1b"}, "", "", False).text


@pytest.mark.parametrize(
    ("is_terminal", "typed", "flags", "is_called"),
    [
        (True, "y\n", [], True),
        (True, "\n", [], False),
        (False, "y\n", [], False),
        (False, "", ["--allow-tool", "registry/rating"], True),
        (False, "", ["--allow-tool", "registry/file_report"], False),
    ],
)
def test_the_command_shows_each_call_and_needs_a_yes(
    calls, firms, server, run, monkeypatch, is_terminal, typed, flags, is_called
):
    monkeypatch.setattr(sys, "stdin", type("Input", (io.StringIO,), {"isatty": lambda _: is_terminal})(typed))
    server.reply(RATING, "BB [1].")
    code, out, err = run("ask", QUESTION, "-w", firms.location, *server.flags(), "--strategy=agent", "--json", *flags)
    assert code == 0 and "registry/rating" in err and '"firm": "Orvane Logistics"' in err
    assert bool(calls) == bool(json.loads(out)["sources"][0]["outside"]) == is_called
