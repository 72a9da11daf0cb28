"""Keys, consent and bounds: what goes to a server, and what may come back."""

import io
import itertools
import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from explorer.errors import InputError, ModelError
from explorer.llm import http
from explorer.llm.chat import Chat
from explorer.llm.connections import Connection, Connections
from explorer.llm.keys import USUAL_VARIABLES, find_key
from explorer.llm.protocol import Request
from explorer.model.answer import ToolCall
from explorer.query.tools import run_tool
from explorer.workspace import Workspace
from tests.llm.fake_server import Fail, Raw
from tests.llm.test_refine import NOTHING

HELLO = Request.of("Be brief.", "Hello")


@pytest.mark.parametrize(
    ("provider", "address", "is_given"),
    [
        ("openai", "", True),
        ("openai", "https://eu.api.openai.com/v1", True),
        ("openai", "http://api.openai.com/v1", False),
        ("openai", "https://api.openai.com.example.org/v1", False),
        ("openai", "https://example.org/v1", False),
        ("ollama", "https://ollama.com", True),
        ("ollama", "http://example.org:11434", False),
        ("gigachat", "", True),
        ("gigachat", "https://example.org/v1", False),
    ],
)
def test_a_usual_variable_serves_its_own_provider_alone(monkeypatch, provider, address, is_given):
    monkeypatch.setenv(USUAL_VARIABLES[provider], "secret")
    assert find_key(Connection(provider=provider, base_url=address)) == ("secret" if is_given else "")


def test_no_key_follows_base_url_to_another_server(run, firms, server, monkeypatch):
    for variable in ("OPENAI_API_KEY", "WORK_KEY", "GIGACHAT_ACCESS_TOKEN"):
        monkeypatch.setenv(variable, "secret")
    saved = Connection(
        name="work", provider="openai", model="m", base_url="https://example.org", key_variable="WORK_KEY"
    )
    Connections().save(saved)
    ask = ["ask", "Who founded Orvane Logistics?", "-w", firms.location]
    assert run(*ask, *server.flags("openai"))[0] == run(*ask, "-c", "work", "--base-url", server.url)[0] == 0
    assert run(*ask, *server.flags("gigachat"), "--set", f"auth_url={server.url}/oauth")[0] == 1
    assert len(server.requests) == 2 and not any("Authorization" in each.headers for each in server.requests)


@pytest.mark.parametrize(("typed", "flags", "code"), [("n\n", [], 1), ("", [], 1), ("y\n", [], 0), ("", ["--yes"], 0)])
@pytest.mark.parametrize("words", [["refine"], ["ingest", "--extractor", "llm", "--no-vectors"]])
def test_a_remote_model_gets_nothing_without_a_yes(run, firms, server, monkeypatch, words, typed, flags, code):
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    server.default = NOTHING
    cloud = ["--llm", "ollama", "--model", "big:cloud", "--base-url", server.url]
    assert run(*words, "-w", firms.location, *cloud, *flags)[0] == code
    assert bool(server.requests) is (code == 0)


def test_a_watch_outlasts_a_failing_server(run, firms, server, monkeypatch):
    def watch(self, on_change, **_):
        server.default = NOTHING
        changes.append(on_change(self.ingest(vectors=False)))

    changes, server.default = [], Fail(500)
    monkeypatch.setattr(Workspace, "watch", watch)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    code, _, err = run("ingest", "-w", firms.location, "--no-vectors", "--watch", "--extractor", "llm", *server.flags())
    assert (code, changes) == (0, [True]) and "tried again at the next change" in err


def event(**delta):
    return b"data: " + json.dumps({"choices": [{"delta": delta}]}).encode() + b"\n\n"


def test_a_stream_without_end_is_cut_off(server):
    server.reply(Raw(itertools.repeat(event(content="word " * 20))))
    reply = Chat(server.connection("openai", max_tokens=100)).complete(HELLO)
    assert reply.finish == "cut_off" and len(reply.text) < 2_000 and server.hung_up.wait(5)


@pytest.mark.parametrize("chunk", [b": keep-alive\n\n", event(content=""), b" "])
def test_keep_alives_are_silence(server, chunk):
    server.reply(Raw(itertools.repeat(chunk)))
    with pytest.raises(ModelError, match="timed out"):
        Chat(server.connection("openai", timeout=0.2)).complete(HELLO)


def test_a_trickle_ends_too(server):
    server.reply(Raw(itertools.repeat(event(reasoning="."))))
    assert Chat(server.connection("openai", timeout=0.15)).complete(HELLO).finish == "interrupted"


def test_a_line_without_end_is_not_kept_in_memory(server, monkeypatch):
    monkeypatch.setattr(http, "LONGEST_REPLY_MB", 1)
    server.reply(Raw(itertools.repeat(b"x" * 100_000)))
    with pytest.raises(ModelError, match="over 1 MB"):
        Chat(server.connection("openai")).complete(HELLO)


@pytest.mark.parametrize(
    "question", ["What are the red flags?", "Anything I should worry about?", "Что настораживает?", "有什么风险？"]
)
def test_a_vague_question_goes_to_the_model(samples, server, question):
    assert samples.ask(question, server.connection()).sources and "<source>" in server.chats[0].prompt


def test_what_a_source_lacks_is_flagged_in_the_printed_answer(run, firms, server):
    server.default = "Ingrid Halvorsen founded it for 9 billion [1]."
    ask = ["ask", "Who founded Orvane Logistics?", "-w", firms.location, *server.flags()]
    assert "for 9 billion [not in the cited source] [1]." in run(*ask)[1]
    printed = json.loads(run(*ask, "--json")[1])
    assert printed["unsupported"] == [[32, 41]] and "9 billion" in printed["warnings"][0]


def test_a_path_from_a_shared_name_lists_its_bearers(workspace, write_folder):
    files = {"a.txt": "John Smith works at Pellam Audit.", "b.txt": "John Smith leads Norvik Holdings."}
    workspace.ingest(write_folder(files), vectors=False)
    workspace.edits.split("John Smith", documents=["b.txt"])
    with pytest.raises(InputError, match="Several nodes") as raised:
        workspace.graph.paths("John Smith", "Norvik Holdings")
    assert "a.txt" in str(raised.value) and "b.txt" in str(raised.value)
    with pytest.raises(InputError, match="Several nodes"):
        run_tool(workspace.assistant.library(), ToolCall("paths", {"source": "John Smith", "target": "Pellam Audit"}))


class Hub(BaseHTTPRequestHandler):
    """Has no model: it calls `acme/private` private, and is out of order for any other."""

    def do_GET(self):
        self.server.heard.append((self.path, self.headers))
        self.send_response(401 if "private" in self.path else 400)
        self.send_header("X-Error-Code", "RepoNotFound" if "private" in self.path else "Other")
        self.end_headers()

    def log_message(self, *_):
        pass


def test_the_hub_gets_no_telemetry_and_a_token_only_for_a_private_model(monkeypatch, tmp_path):
    from huggingface_hub import constants

    from explorer.llm.model_files import model_folder
    from explorer.progress import silent

    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.heard = []
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
        monkeypatch.setenv("HF_TOKEN", "hf_secret")
        for name in ("acme/public", "acme/private"):
            with pytest.raises(ModelError):
                model_folder(name, silent)
        hub.shutdown()
    assert ["Authorization" in headers for _, headers in hub.heard] == [False, False, True]
    assert not any("torch" in headers["User-Agent"] for _, headers in hub.heard)
