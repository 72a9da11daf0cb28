import io
import json
import signal
import sys

import pytest

from explorer import cli
from explorer.llm.connections import Connection, Connections
from tests.firms import DOCUMENTS, ELSEWHERE
from tests.llm.fake_server import MODEL, Fail, Say
from tests.llm.test_refine import NOTHING, about_the_notary

FOUNDER = "Who founded Orvane Logistics?"


@pytest.fixture
def ask(run, firms, server):
    return lambda *words: run("ask", FOUNDER, "-w", firms.location, *server.flags("openai"), *words)


def test_ask_prints_the_json_of_the_interface(command, firms, server):
    server.reply("Ingrid Halvorsen founded it [1].")
    done = command("ask", FOUNDER, "-w", firms.location, *server.flags(), "--json")
    printed = json.loads(done.stdout)
    assert (done.returncode, printed["answer"], printed["warnings"]) == (0, "Ingrid Halvorsen founded it [1].", [])
    assert "no vectors" in printed["search_warnings"][0]
    cited = {
        "number": 1,
        "document": "orvane.md",
        "page": None,
        "quote": "Ingrid Halvorsen founded Orvane Logistics in 2009.",
    }
    assert cited.items() <= printed["citations"][0].items()


def test_ask_prints_the_answer_and_its_sources_as_text(ask, server):
    server.reply(Say("Halvorsen \x1b[2J founded it [1].", reasoning="Private thoughts."))
    code, out, err = ask("--set", "temperature=0.7", "--set", "stop=END")
    assert code == 0 and "[1] orvane.md: “Ingrid Halvorsen" in out and "11 tokens in" in err
    assert "\x1b" not in out and "Private" not in out
    assert (server.chats[0].body["temperature"], server.chats[0].body["stop"]) == (0.7, ["END"])


def test_reasoning_that_only_a_closing_tag_ends_stays_out_of_a_pipe(ask, server):
    server.reply("Private thoughts.</think>Halvorsen founded it [1].")
    code, out, _ = ask()
    assert code == 0 and out.startswith("Halvorsen founded it [1].\n") and "Private" not in out


def test_a_dry_run_shows_the_request_and_what_can_be_omitted(ask, server):
    code, out, _ = ask("--dry-run")
    assert code == 0 and f"POST {server.url}/v1/chat/completions" in out and "carries frozen fish" in out
    first = json.loads(ask("--dry-run", "--json")[1])["sources"][0]["passage"]
    assert "carries frozen fish" not in ask("--dry-run", "--omit", first)[1]
    assert ask("--omit", "mistyped")[0] == 2
    assert not server.requests


@pytest.mark.parametrize(
    ("reply", "expected"),
    [(Say("Hal [1]", finish="length"), 0), (Say("Hal [1]", finish=None), 1), (Say("No", finish="content_filter"), 1)],
)
def test_an_incomplete_answer_is_marked(ask, run, firms, server, reply, expected):
    server.default = reply
    code, out, _ = ask("--chat", "c")
    assert code == expected and "[incomplete]" in out
    assert "[incomplete]" in run("chats", "show", "c", "-w", firms.location)[1]
    printed = json.loads(ask("--json")[1])
    assert not printed["complete"] and printed["warnings"]


def test_ctrl_c_keeps_what_had_come(ask, firms, server, monkeypatch):
    def interrupt(text):
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(cli.ask, "printable", interrupt)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    server.reply(Say("Halvorsen [1] and", piece=99, hang=True))
    code, out, _ = ask("--chat", "c")
    assert code == 130 and "[incomplete]" in out
    assert firms.chats.read("c")[0].answer.text == "Halvorsen [1] and"


def test_an_off_topic_question_is_no_dead_end(run, firms, server):
    ask = ["ask", ELSEWHERE, "-w", firms.location, *server.flags()]
    code, out, err = run(*ask)
    assert (code, out) == (0, "Not found in the documents.\n") and "--anyway" in err and "collects barometers" in err
    assert json.loads(run(*ask, "--json")[1])["nearest"][0]["document"] == "private/mercer.md"
    assert not server.requests and run(*ask, "--anyway")[0] == 0 and "barometers" in server.chats[0].prompt


def test_failures_get_one_message(ask, run, firms, server):
    server.default = Fail(404, "model not found")
    for code, out, err in (ask("--json"), run("ask", FOUNDER, "-w", firms.location), ask("--set", "top_p=9")):
        assert (code, out, len(err.splitlines())) == (1, "", 1) and "unexpected" not in err
    assert ask("--set", "colour=red")[0] == 2


def test_a_saved_connection_and_its_key_serve_later_commands(run, firms, server, memory_keyring, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("sk-piped\n"))
    assert run("connections", "add", "desk", *server.flags("openai"), "--key")[0] == 0
    assert run("connections", "add", "desk", "--set", "seed=7", "--set", "temperature=")[0] == 0
    assert run("connections", "list")[1].startswith(f"* desk (openai): {MODEL} at {server.url}")
    assert run("connections", "models")[1] == f"{MODEL}\n"
    assert "Answered" in run("connections", "test", "desk")[1]
    assert run("ask", FOUNDER, "-w", firms.location)[0] == 0
    sent = server.chats[-1]
    assert (sent.headers["Authorization"], sent.body["seed"], sent.body.get("temperature")) == (
        "Bearer sk-piped",
        7,
        None,
    )
    assert run("connections", "remove", "desk")[0] == 0
    assert not memory_keyring.held and not Connections().all()


def test_a_key_is_not_left_behind_or_saved_in_vain(run, server, memory_keyring, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("sk-piped\n"))
    assert run("connections", "add", "desk", *server.flags(), "--key", "--set", "key_variable=MINE")[0] == 1
    assert run("connections", "add", "desk", *server.flags(), "--key")[0] == 0 and memory_keyring.held
    assert run("connections", "add", "desk", "--base-url", "https://other.example")[0] == 0
    assert not memory_keyring.held


def test_every_setting_can_be_unset(run, server):
    names = Connection.model_fields.keys() - {"name", "provider", "model", "base_url", "relayed_to"}
    run("connections", "add", "desk", *server.flags(), "--set", "timeout=5", "--set", "think=true")
    assert run("connections", "add", "desk", *(f"--set={name}=" for name in names))[0] == 0
    assert Connections().get("desk") == server.connection(name="desk", temperature=None)


def test_refine_estimates_first_and_reports_failures(run, firms, server):
    refine = ["refine", "-w", firms.location, *server.flags()]
    assert "3 passages to send" in run(*refine, "--dry-run")[1] and not server.requests
    server.default = "No JSON here."
    assert run(*refine)[0] == 1
    server.reply(NOTHING, "Nor here.", about_the_notary)
    code, out, err = run(*refine, "--json")
    assert (code, json.loads(out)["refined"]) == (3, 2) and "private/mercer.md: failed" in err
    assert firms.graph.node("small harbour notary").origin == "llm"
    assert run(*refine, "--undo")[0] == 0
    assert not [node for node in firms.graph.top_nodes(100) if node.origin == "llm"]


def test_ingest_can_refine_and_embed_through_a_connection(run, server, write_folder, tmp_path):
    server.default = lambda request: about_the_notary(request) if "format" in request.body else "The gist."
    workspace = ["-w", str(tmp_path / "new.graph")]
    run("connections", "add", "desk", *server.flags())
    ingest = ["ingest", str(write_folder(DOCUMENTS)), "--extractor", "llm", "--embedding-model", "desk:embedder"]
    assert run(*ingest, *workspace)[0] == 0
    assert "advised" in run("path", "small harbour notary", "Tarnwick Holdings", *workspace)[1]
    assert "The gist." in run("themes", *workspace)[1]
    found = json.loads(run("search", "Mercer collects barometers.", "--mode", "vector", "--json", *workspace)[1])
    assert found["hits"][0]["document"] == "private/mercer.md" and server.requests[-1].body["model"] == "embedder"
