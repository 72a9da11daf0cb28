"""What holds for every provider."""

import pickle
import threading
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from explorer.errors import Cancelled, InputError, ModelError
from explorer.llm.chat import Chat
from explorer.llm.failures import retry_after
from explorer.llm.protocol import Request, ServiceError, TooLongError
from explorer.llm.reply_text import json_in
from explorer.llm.thinking import ThinkingSplitter
from explorer.model.answer import ChatMessage, Usage
from tests.llm.fake_server import Fail, FakeServer, Raw, Say, Silence

HELLO = Request([ChatMessage("user", "Привет, 北京")])


def test_text_and_reasoning_stream_apart_and_tokens_are_counted(server, llm):
    server.reply(Say("Здравствуйте, 世界!", reasoning="A greeting."))
    events = []
    reply = Chat(llm).complete(HELLO, events.append)
    pieces = [event.text for event in events if event.kind == "text"]
    assert len(pieces) > 1 and "".join(pieces) == reply.text == "Здравствуйте, 世界!"
    assert "".join(event.text for event in events if event.kind == "reasoning") == reply.reasoning == "A greeting."
    assert (reply.finish, reply.fault, reply.usage) == ("complete", "", Usage(11, 7, 1))


def test_the_body_shown_is_the_body_sent(server, llm):
    chat = Chat(llm.changed(top_p=0.9, repeat_penalty=1.1))
    chat.complete(HELLO)
    assert server.chats[0].body == chat.provider.body(HELLO)
    assert server.url + server.chats[0].path == chat.provider.chat_url


def test_tokens_are_estimated_when_the_server_gives_none(server, llm):
    server.reply(Say("Hello there", usage=None))
    usage = Chat(llm).complete(HELLO).usage
    assert usage.estimated and usage.prompt_tokens > 0 and usage.completion_tokens > 0


@pytest.mark.parametrize(
    ("said", "finish", "fault"),
    [
        (Say("Half a sen", finish="length"), "cut_off", "cut off"),
        (Say(reasoning="Hmm, hmm", finish="length"), "cut_off", "reasoning used up"),
        (Say("Half a sen", finish=None), "interrupted", "ended early"),
        (Say("Half a sen", error="out of memory"), "interrupted", "incomplete"),
        (Say(" \n"), "empty", "empty"),
    ],
)
def test_an_incomplete_reply_says_so_and_is_not_repeated(server, llm, said, finish, fault):
    server.reply(said)
    reply = Chat(llm).complete(HELLO)
    assert (reply.finish, reply.text, len(server.chats)) == (finish, said.text.strip(), 1)
    assert fault in reply.fault


def test_transient_failures_are_retried(server, llm):
    server.reply(Fail(429, headers={"Retry-After": "0.01"}), Fail(503), "At last")
    assert Chat(llm).complete(HELLO).text == "At last"


@pytest.mark.parametrize(
    ("failure", "requests", "words"),
    [
        (Fail(500, "kaput"), 3, "kaput"),
        (Fail(400, "bad"), 1, "400"),
        (Fail(403), 1, "refused access"),
        (Fail(404, "model not found"), 1, "model's name"),
        (Fail(429, headers={"Retry-After": "3600"}), 1, "wait 3600 s"),
        (Fail(307, headers={"Location": "/elsewhere"}), 1, "redirects"),
        (Say(finish=None), 3, "early"),
    ],
)
def test_retries_are_bounded_and_end_in_one_message(server, llm, failure, requests, words):
    server.default = failure
    with pytest.raises(ServiceError, match=words) as raised:
        Chat(llm).complete(HELLO)
    assert len(server.chats) == requests
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_a_prompt_that_is_too_long_is_told_apart(server, llm):
    server.reply(Fail(400, "the input length exceeds the context length"))
    with pytest.raises(TooLongError):
        Chat(llm).complete(HELLO)


def test_retry_after_is_seconds_or_a_date():
    assert retry_after("7") == 7
    assert 80 < retry_after(format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True)) <= 100
    assert retry_after("Wed, 21 Oct 2015 07:28:00 GMT") == retry_after("soon") == retry_after("") == 0


@pytest.mark.parametrize("provider", ["ollama", "openai", "gigachat"])
def test_a_server_that_is_gone_gets_one_clear_message(provider):
    with FakeServer() as gone:
        llm = gone.connection(provider)
    with pytest.raises(ModelError, match=f"Cannot connect to the LLM server at {gone.url}"):
        Chat(llm).complete(HELLO)


def test_a_web_page_is_not_taken_for_a_reply(server, llm):
    server.default = Raw([b"<html>Welcome</html>\n"], "text/html")
    with pytest.raises(ModelError, match=r"protocol|Content-Type"):
        Chat(llm).complete(HELLO)


def test_silence_times_out(server, llm):
    server.reply(Silence())
    with pytest.raises(ModelError, match="timed out"):
        Chat(llm.changed(timeout=0.3)).complete(HELLO)


@pytest.mark.parametrize("provider", ["ollama", "openai"])
@pytest.mark.parametrize("reply", [Silence(), Say("So far", hang=True)])
def test_stop_works_while_the_server_is_silent_and_hangs_up(server, provider, reply):
    def stop(event):
        if event.kind == "waiting" and server.chats:
            raise Cancelled

    server.reply(reply)
    with pytest.raises(Cancelled):
        Chat(server.connection(provider)).complete(HELLO, stop)
    assert server.hung_up.wait(10)
    for thread in threading.enumerate():
        if thread.name == "llm-reader":
            thread.join(10)
            assert not thread.is_alive()


def test_stop_works_between_retries(server, llm):
    def stop(event):
        if "Trying again" in event.text:
            raise Cancelled

    server.reply(Fail(429, headers={"Retry-After": "50"}))
    with pytest.raises(Cancelled):
        Chat(llm).complete(HELLO, stop)
    assert len(server.chats) == 1


def test_a_model_must_be_chosen(server):
    with pytest.raises(InputError, match="No model"):
        Chat(server.connection(model=""))


@pytest.mark.parametrize("size", [1, 2, 3, 100])
@pytest.mark.parametrize(
    ("written", "reasoning", "text"),
    [
        ("\n<think>Plan.</think>\n\nAnswer", "Plan.", "Answer"),
        ("Plan, a < b.</think>\nAnswer", "Plan, a < b.", "Answer"),
        ("<think>Never ends", "Never ends", ""),
        ("1 < 2, <b>and</b> <th", "", "1 < 2, <b>and</b> <th"),
        ("<think>Plan</think>The tag is </think>.", "Plan", "The tag is </think>."),
    ],
)
def test_think_tags_are_split_however_the_stream_is_cut(written, reasoning, text, size):
    splitter, shown = ThinkingSplitter(), ""
    events = [event for at in range(0, len(written), size) for event in splitter.add_text(written[at : at + size])]
    for event in [*events, *splitter.finish()]:
        shown = "" if event.kind == "reset" else shown + event.text * (event.kind == "text")
    assert (splitter.reasoning, splitter.text, shown) == (reasoning, text, text)


def test_json_is_found_inside_prose():
    assert json_in('Sure {so}:\n```json\n{"a": {"b": "\\ud800"}}\n``` Done.') == {"a": {"b": "?"}}
    assert json_in('{"a": [{"b": 1}') is None
    assert json_in("none") is None
