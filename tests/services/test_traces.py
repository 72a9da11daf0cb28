import json
import os
import re
import select
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

from explorer import Cancelled, Services
from explorer.errors import ExplorerError, ModelError
from explorer.model.evaluation import Question, QuestionSet
from tests.evaluation.conftest import ROWS, questions_file  # noqa: F401
from tests.llm import tool_server
from tests.llm.fake_server import MODEL, Fail, Say
from tests.llm.real_servers import _free_port
from tests.services.fakes import PATIENCE, Refused

QUESTION, ANSWER = "Who acquired Orvane Logistics?", "Tarnwick Holdings acquired it [1]."


def test_nothing_is_sent_while_it_is_off(firms, server, langfuse):
    langfuse.add(on=False)
    firms.ask(QUESTION, server.connection())
    assert langfuse.heard == b""


def test_an_agents_steps_go_out_with_no_word_of_a_document(firms, server, langfuse):
    langfuse.add()
    calls = [("search", {"query": "Tarnwick Holdings"}), ("tarnwick", {})]
    server.reply(Say("Tarnwick first.", "Tarnwick?", calls=calls), ANSWER)
    turn = firms.chats.ask("Tarnwick deal", QUESTION, server.connection(), strategy="agent")
    assert not any("trace" in warning for warning in turn.answer.search_warnings)
    assert [(span.name, span["observation.type"], span.fault) for span in langfuse.spans] == [
        ("ask agent", "agent", ""),
        (f"chat {MODEL}", "generation", ""),
        ("search", "retriever", ""),
        ("unknown tool", "tool", "failed"),
        (f"chat {MODEL}", "generation", ""),
    ]
    root, request, *_ = langfuse.spans
    assert root["observation.input"] == QUESTION and root["observation.metadata.citations"] == 1
    assert [request.attributes[f"gen_ai.usage.{way}_tokens"] for way in ("input", "output")] == [11, 7]
    assert b"tarnwick" not in langfuse.heard.lower() and b".md" not in langfuse.heard

    for chat in ("Tarnwick deal", "another"):
        firms.chats.ask(chat, QUESTION, server.connection())
    first, same, other = (span.attributes["session.id"] for span in langfuse.roots)
    assert first == same != other


def test_a_call_of_an_outside_tool_is_a_tools_span(firms, server, langfuse, monkeypatch):
    langfuse.add()
    monkeypatch.setenv("REGISTRY_KEY", "registry-key")
    calls = [("registry_rating", {"firm": "Orvane Logistics"}), ("registry_file_report", {"title": "Fraud"})]
    server.reply(Say(calls=calls), "It is rated BB [1].")
    with tool_server.over_http([]) as url:
        Services().add("mcp", "registry", url=url, key_variable="REGISTRY_KEY", on=True)
        firms.ask("Its rating?", server.connection(), strategy="agent", approve=lambda call: call.tool == "rating")
    tools = [(span.name, span.fault) for span in langfuse.spans if span["observation.type"] == "tool"]
    assert tools == [("tool: registry/rating", ""), ("tool: registry/file_report", "failed")]
    assert b"Orvane" not in langfuse.heard


def test_settings_that_cannot_be_reached_cost_only_a_warning(firms, server, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("GRAPHRAG_EXPLORER_HOME", str(tmp_path / "file"))
    server.default = ANSWER
    answer = firms.ask(QUESTION, server.connection(), strategy="agent", approve=lambda call: False)
    assert answer.citations and sum("cannot be read" in warning for warning in answer.search_warnings) == 1


def test_text_goes_when_asked_for_but_never_with_hidden_text(firms, server, langfuse):
    langfuse.add(document_text=True)
    server.default = ANSWER
    firms.ask(QUESTION, server.connection())
    root, search, request = langfuse.spans
    assert root["observation.output"] == ANSWER
    assert "tarnwick.md" in [hit["document"] for hit in json.loads(search["observation.output"])]
    assert json.loads(request["observation.input"]) == server.chats[0].body["messages"]
    langfuse.heard = b""
    firms.ask(QUESTION, server.connection(), hidden_text=True)
    assert len(langfuse.roots) == 2 and b"Tarnwick" not in langfuse.heard


def test_a_failed_or_stopped_answer_is_traced(firms, server, langfuse):
    langfuse.add()
    server.reply(Fail(400, "Cannot read: Tarnwick"), ANSWER)
    with pytest.raises(ModelError):
        firms.ask(QUESTION, server.connection())

    def stop(event):
        if event.kind == "text":
            raise Cancelled

    with pytest.raises(Cancelled):
        firms.ask(QUESTION, server.connection(), on_event=stop)
    failed, stopped = langfuse.roots
    assert failed.fault == "ServiceError" and b"Tarnwick" not in langfuse.heard
    assert (stopped.fault, stopped["observation.metadata.status"]) == ("", "stopped")


def test_a_receiver_that_fails_costs_only_a_warning(firms, server, langfuse):
    langfuse.add()
    server.default = ANSWER
    langfuse.troubles.append(("traces", Refused(503, "Down for repair")))
    answer = firms.ask(QUESTION, server.connection())
    assert answer.citations and re.search("not sent to langfuse.*Down for repair", answer.search_warnings[-1])
    Services().path.write_text("{")
    assert "cannot be read" in firms.ask(QUESTION, server.connection()).search_warnings[-1]


@pytest.mark.parametrize("version", ["3.150.0", "4.2.0"])
def test_a_run_becomes_a_dataset_with_experiments_and_scores(firms, server, langfuse, run, questions_file, version):  # noqa: F811
    langfuse.add()
    langfuse.version, server.default = version, ANSWER
    langfuse.troubles.append(("dataset-items", Refused(429, "Rate limit", retry_after=0.01)))
    flags = "--mode", "keyword", "--strategy", "rag", "--judge", "none", *server.flags()
    code, printed, said = run("eval", str(questions_file), "-w", firms.location, "--json", *flags)
    assert code == 0 and "not sent" not in said
    assert list(langfuse.datasets) == ["questions.jsonl"]
    assert [item["input"] for item in langfuse.items.values()] == [row["question"] for row in ROWS]
    assert [span.name for span in langfuse.roots] == ["search keyword", "ask rag"] * 2
    assert len({span["experiment.id"] for span in langfuse.spans}) == 2
    assert sum(span["observation.type"] == "generation" for span in langfuse.spans) == len(server.chats)
    recall = [score for score in langfuse.scores.values() if score["name"] == "recall@5"]
    assert {score["observationId"] for score in recall} == {span.id for span in langfuse.roots[::2]}
    assert sum(score["value"] for score in recall) / 2 == json.loads(printed)["retrieval"]["keyword"]["recall@5"]
    assert len(langfuse.run_items) == (4 if version.startswith("3") else 0)
    assert b"Tarnwick" not in langfuse.heard and b".md" not in langfuse.heard


def test_a_run_that_broke_off_is_sent_later_and_no_span_twice(firms, server, langfuse, run, monkeypatch):
    monkeypatch.setattr("explorer.workspace.experiments._WITH_TEXT_AT_ONCE", 2)
    langfuse.add(document_text=True)
    server.default = ANSWER
    twice = QuestionSet("twice", (Question(QUESTION, ("Tarnwick Holdings",), ("tarnwick.md",)),) * 2)
    begun = firms.evaluations.start(twice, modes=["keyword"], llm=server.connection(), strategies=["rag"])
    assert "not finished" in run("runs", "send", begun.id, "-w", firms.location)[2]

    def break_after_a_batch(_):
        if langfuse.roots and not langfuse.troubles:
            langfuse.troubles.append(("traces", Refused(500, "Disk full")))

    card = firms.evaluations.finish(begun.id, llm=server.connection(), progress=break_after_a_batch)
    assert card.run.finished and "Disk full" in card.run.unsent[0] and len(langfuse.roots) == 2
    assert "Sent run" in run("runs", "send", begun.id, "-w", firms.location)[1]
    assert "already" in run("runs", "send", begun.id, "-w", firms.location)[1]
    assert len(langfuse.roots) == 4 and firms.evaluations.runs()[0].unsent == ()
    assert [item["expectedOutput"] for item in langfuse.items.values()] == ["Tarnwick Holdings"] * 2
    assert [span["observation.output"] for span in langfuse.roots[1::2]] == [ANSWER] * 2


def test_questions_that_came_from_documents_are_text_too(firms, langfuse):
    langfuse.add()
    written = QuestionSet("written", (Question("What did Tarnwick buy?", (), ("tarnwick.md",), "model-labelled"),))
    firms.evaluations.finish(firms.evaluations.start(written, modes=["keyword"]).id)
    assert [item["input"] for item in langfuse.items.values()] == ["Question 1"] and b"Tarnwick" not in langfuse.heard


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def real_collector(token):
    """otel-tui is the OpenTelemetry Collector with a screen. Yields its address, and a wait for words on it."""
    if not shutil.which("otel-tui"):
        pytest.skip("otel-tui is not on PATH")
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(ours, (60, 240))
    port, shown = _free_port(), bytearray()
    flags = ["--host", "127.0.0.1", "--http", str(port), "--grpc", str(_free_port()), "--disable-internal-metrics"]
    environment = os.environ | {"TERM": "xterm", "AUTH_TOKEN": token}
    command = ["setsid", "--ctty", "otel-tui", *flags]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)

    def shows(words):
        deadline = time.monotonic() + PATIENCE
        while words not in re.sub(r"\x1b[\[(][0-9;?]*[A-Za-z]", "", shown.decode(errors="replace")):
            assert time.monotonic() < deadline, shown[-3000:]
            shown.extend(os.read(ours, 1 << 16) if select.select([ours], [], [], 0.1)[0] else b"")
        return True

    try:
        shows("Traces")
        while process.poll() is None and not _is_listening(port):
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}", shows
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def test_a_real_collector_takes_the_spans(firms, server, monkeypatch):
    monkeypatch.setenv("COLLECTOR_KEY", "s3cret")
    with real_collector("s3cret") as (url, shows):
        with pytest.raises(ExplorerError, match="refused access"):
            Services().add("otlp", url=url, on=True).test()
        Services().change("otlp", key_variable="COLLECTOR_KEY")
        answer = firms.ask(QUESTION, server.connection())
        assert not any("trace" in warning for warning in answer.search_warnings)
        assert shows("graphrag-explorer") and shows("ask rag")
        assert "took a test span" in Services().get("otlp").test()
