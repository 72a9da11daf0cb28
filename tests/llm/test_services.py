"""What hosted services demand beyond the protocol that they share."""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from explorer import Workspace
from explorer.errors import EmbeddingModelChangedError, InputError, ModelError
from explorer.llm.chat import Chat
from explorer.llm.checking import check_connection, list_models
from explorer.llm.connections import Connections
from explorer.llm.protocol import Request
from explorer.llm.remote_embeddings import remote_embedder
from explorer.model.answer import ChatMessage, Conversation
from tests.llm.fake_server import MODEL, Fail, Say

HELLO = Request([ChatMessage("user", "Hello")])
EARLIER = Conversation((ChatMessage("user", "Hello"), ChatMessage("assistant", "Ask me.")))


@pytest.mark.parametrize("service", ["deepseek", "gemini", ""])
@pytest.mark.parametrize("conversation", [Conversation(), EARLIER])
def test_the_agent_hands_back_what_the_server_wants(firms, server, service, conversation):
    server.service = service
    both = [("search", {"query": "Orvane"}), ("search", {"query": "Halvorsen"})]
    thought = " Two searches.\n" if service == "deepseek" else ""
    server.reply(Say(reasoning=thought, calls=both), Say(calls=[("search", {"query": "fish"})]), "Halvorsen [1].")
    llm = server.connection("openai")
    answer = firms.ask("Who founded Orvane?", llm, strategy="agent", conversation=conversation)
    assert (answer.status, [step.action for step in answer.trace]) == ("complete", ["search"] * 3)
    assert [len(one.get("tool_calls", ())) for one in server.chats[-1].body["messages"][-5:]] == [2, 0, 0, 1, 0]


def test_the_connection_test_gives_a_model_room_to_reason(server, llm):
    server.reasoning_tokens = 300
    assert check_connection(llm).ok
    short = check_connection(llm.changed(max_tokens=200))
    assert not short.ok and "reasoning used up the output length of 200" in short.message


def test_the_connection_test_does_not_hear_out_a_talkative_model(server):
    server.reply(Say("OK, and more. " * 9, hang=True))
    assert check_connection(server.connection()).ok


def test_reasoning_effort(server, llm):
    for effort in ("", "low", "none"):
        reply = Chat(llm.changed(reasoning_effort=effort)).complete(HELLO)
    sent = [request.body.get("think", request.body.get("reasoning_effort")) for request in server.chats]
    expected = {"ollama": [False, "low", False], "openai": [None, "low", "none"], "gigachat": [None, "low", None]}
    assert (sent, bool(reply.warnings)) == (expected[llm.provider], llm.provider == "gigachat")


@pytest.mark.parametrize(
    ("path", "deployment"), [("/openai/deployments/mine/chat/completions", "mine"), ("/openai/", MODEL), ("", MODEL)]
)
def test_azures_dated_addresses(server, monkeypatch, path, deployment):
    server.service = "azure"
    monkeypatch.setenv("AZURE_KEY", "abc123")
    address = f"{server.url}{path}?api-version=2024-10-21"
    llm = server.connection("openai", name="azure", base_url=address, key_variable="AZURE_KEY")
    Connections().save(llm)
    assert Chat(llm).complete(HELLO).text == "OK" and list_models(llm) == [MODEL]
    assert len(remote_embedder(f"azure:{MODEL}").embed(["fish"])) == 1
    assert server.chats[0].path == f"/openai/deployments/{deployment}/chat/completions"
    assert server.chats[0].headers["api-key"] == "abc123"


@pytest.mark.parametrize(
    ("provider", "query"),
    [("openai", "key=secret"), ("openai", "api-version=1&key=secret"), ("ollama", "api-version=1")],
)
def test_any_other_query_is_refused(server, provider, query):
    with pytest.raises(InputError) as raised:
        server.connection(provider, base_url=f"{server.url}?{query}")
    assert "secret" not in str(raised.value)


def test_a_server_that_takes_ten_texts_at_once(server):
    server.service = "dashscope"
    Connections().save(server.connection("openai", name="box"))
    texts = [f"text {number} " * (number + 1) for number in range(40)]
    vectors = remote_embedder("box:m").embed(texts)
    assert [len(request.body["input"]) for request in server.requests] == [32, 16, 8, 8, 8, 8, 8]
    server.service = ""
    assert (vectors == remote_embedder("box:m").embed(texts)).all()


@pytest.mark.parametrize(("said", "is_shown"), [("<400> Arrearage", True), ("<html>Arrearage</html>", False)])
def test_only_a_web_page_is_left_out_of_an_error(server, said, is_shown):
    server.reply(Fail(400, said))
    with pytest.raises(ModelError) as raised:
        Chat(server.connection("openai")).complete(HELLO)
    assert ("Arrearage" in str(raised.value)) == is_shown


@pytest.mark.parametrize("error", [{"code": 429}, {"code": "502"}, {"code": None, "type": "rate_limit_error"}])
def test_a_passing_failure_inside_a_stream_is_retried_unless_text_has_come(server, error):
    chat, error = Chat(server.connection("openai")), error | {"message": "Slow down."}
    server.reply(Say(error=error), "Now.", Say("So far", error=error), Say(error={"code": 402, "message": "Pay."}))
    assert [chat.complete(HELLO).text for _ in range(2)] == ["Now.", "So far"]
    with pytest.raises(ModelError, match="Pay"):
        chat.complete(HELLO)


def test_gigachat_gets_one_request_at_a_time_from_all_our_processes(server):
    llm = server.connection("gigachat")
    script = "import sys, explorer.llm.checking as c; c.check_connection(c.Connection.model_validate_json(sys.argv[1]))"
    server.default = lambda request: time.sleep(0.3) or "OK"
    with subprocess.Popen([sys.executable, "-c", script, llm.model_dump_json()]) as other:
        while other.poll() is None and not server.chats:
            time.sleep(0.01)
        assert Chat(llm).complete(HELLO).text == "OK"
    assert (len(server.chats), server.most_at_once) == (2, 1)


def test_another_model_behind_the_same_name(server, tmp_path):
    Connections().save(server.connection("openai", name="resized"))
    (folder := tmp_path / "papers").mkdir()
    (folder / "a.txt").write_text("The trawler brought frozen fish.")
    with Workspace(tmp_path / "a.graph") as workspace:
        workspace.ingest(folder, embedding_model="resized:m")
        (folder / "b.txt").write_text("The mill spins wool.")
        server.vector_size, revision = 48, workspace.revision()
        with pytest.raises(EmbeddingModelChangedError, match=r"48.*32.*--reembed"):
            workspace.ingest(folder)
        assert workspace.revision() == revision
        assert workspace.ingest(folder, reembed=True).embedded == 2 and workspace.check() == []
        (folder / "c.txt").write_text("The quarry cuts slate.")
        done = workspace.ingest(folder, progress=lambda _: setattr(server, "vector_size", 16))
        assert not done.embedded and "differ in size" in done.warnings[0] and workspace.check() == []
    # As an earlier version left it.
    with closing(sqlite3.connect(tmp_path / "a.graph")) as sql, sql:
        sql.execute("UPDATE vectors SET vector = zeroblob(20) WHERE number = (SELECT max(number) FROM vectors)")
    with Workspace(tmp_path / "a.graph") as workspace:
        assert "--reembed" in workspace.check()[0]
        assert workspace.search("The mill spins wool.").hits
