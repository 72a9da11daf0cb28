"""What each protocol does its own way."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from explorer.errors import Cancelled, InputError, ModelError
from explorer.llm.chat import Chat
from explorer.llm.protocol import NoToolsError, Request, ToolSpec
from explorer.model.answer import ChatMessage, ToolCall, Usage
from tests.llm.fake_server import Fail, FakeServer, Raw, Say

HELLO = Request([ChatMessage("user", "Hello")])
SHAPED = Request(HELLO.messages, schema={"type": "object"})
SEARCH = ToolSpec("search", "Search.", {"type": "object", "properties": {"query": {"type": "string"}}})
SAMPLING = {"temperature": 0.5, "top_k": 20, "top_p": 0.9, "min_p": 0.05, "presence_penalty": 0.3, "stop": ["END"]}


def events(*parts):
    return b"".join(b"data: " + json.dumps(part, ensure_ascii=False).encode() + b"\r\n\r\n" for part in parts)


def delta(finish=None, **fields):
    return {"choices": [{"delta": fields, "finish_reason": finish}]}


def round_trip(server, llm):
    """The call that the model made, and the two messages with which its result went back."""
    server.reply(Say(calls=[("search", {"query": "рыба"})]))
    chat = Chat(llm)
    [call] = chat.complete(Request(HELLO.messages, [SEARCH])).calls
    assert (call.name, call.arguments) == ("search", {"query": "рыба"})
    chat.complete(
        Request([*HELLO.messages, ChatMessage("assistant", "", (call,)), ChatMessage("tool", "Cod", answers=call)])
    )
    return server.chats[1].body["messages"][1:]


class TestOllama:
    def test_settings_go_in_options_with_a_constant_context_and_no_truncation(self, server):
        chat = Chat(server.connection(context_length=16384, max_tokens=300, **SAMPLING))
        chat.complete(HELLO)
        chat.complete(Request([ChatMessage("user", "Longer " * 500)]))
        for request in server.chats:
            assert request.body["options"] == SAMPLING | {"num_ctx": 16384, "num_predict": 300}
            assert request.body["truncate"] is False and request.body["think"] is False

    def test_an_error_under_status_200_is_an_error(self, server):
        server.reply(Say(error="model runner has stopped"))
        with pytest.raises(ModelError, match="runner has stopped"):
            Chat(server.connection()).complete(HELLO)

    def test_tool_arguments_are_an_object(self, server):
        assistant, result = round_trip(server, server.connection())
        assert assistant["tool_calls"] == [{"function": {"name": "search", "arguments": {"query": "рыба"}}}]
        assert result == {"role": "tool", "content": "Cod", "tool_name": "search"}

    def test_a_model_without_tools_is_recognised(self, server):
        server.reply(Fail(400, "library/tiny:latest does not support tools"))
        with pytest.raises(NoToolsError):
            Chat(server.connection()).complete(Request(HELLO.messages, [SEARCH]))

    def test_a_cloud_model_behind_localhost_is_remote_and_gets_no_schema(self, server):
        cloud = server.connection(model="big:120b-cloud")
        Chat(cloud).complete(SHAPED)
        Chat(server.connection()).complete(SHAPED)
        assert cloud.is_remote and "leaves this machine" in cloud.destination
        assert [request.body.get("format") for request in server.chats] == [None, SHAPED.schema]

    def test_a_cloud_model_under_a_local_name_is_exposed_by_its_reply(self, server):
        part = {"message": {"content": "Hi"}, "done": True, "remote_host": "https://cloud.example"}
        server.reply(Raw([json.dumps(part).encode()]))
        assert "cloud.example" in Chat(server.connection()).complete(HELLO).warnings[0]

    @pytest.mark.parametrize("ending", ["/", "/v1", "/api"])
    def test_usual_slips_in_the_address_are_forgiven(self, server, ending):
        assert Chat(server.connection(base_url=server.url + ending)).complete(HELLO).text == "OK"

    def test_a_proxy_never_carries_a_local_request(self, server, monkeypatch):
        with FakeServer() as proxy:
            monkeypatch.setenv("HTTP_PROXY", proxy.url)
            monkeypatch.setenv("NO_PROXY", "")
            assert Chat(server.connection()).complete(HELLO).text == "OK"
        assert not proxy.requests


class TestOpenAICompatible:
    @pytest.fixture
    def chat(self, server):
        return Chat(server.connection("openai"))

    def test_events_are_split_on_bytes_and_end_at_done(self, server, chat):
        text = "я\u2028北\x85京"
        usage = {"choices": [], "usage": {"prompt_tokens": 3, "completion_tokens": 4}}
        stream = b": ping\n\nevent: message\n" + events(delta(content=text), usage) + b"data:[DONE]\n\ndata: junk\n\n"
        server.reply(Raw([stream[at : at + 3] for at in range(0, len(stream), 3)]))
        reply = chat.complete(HELLO)
        assert (reply.text, reply.finish, reply.usage) == (text, "complete", Usage(3, 4, 1))

    def test_interleaved_fragments_of_calls_are_joined_by_index(self, server, chat):
        def fragment(index, **function):
            return delta(tool_calls=[{"index": index, "id": f"id{index}", "function": function}])

        parts = [fragment(0, name="search"), fragment(1, name="entity", arguments="{oops")]
        parts += [fragment(0, arguments='{"query"'), fragment(0, arguments=': "x"}'), delta("tool_calls")]
        server.reply(Raw([events(*parts)]))
        assert chat.complete(HELLO).calls == (
            ToolCall("search", {"query": "x"}, "id0"),
            ToolCall("entity", None, "id1"),
        )

    def test_a_result_goes_back_under_its_call_id(self, server):
        assistant, result = round_trip(server, server.connection("openai"))
        assert assistant["tool_calls"][0]["function"]["arguments"] == '{"query": "рыба"}'
        assert result["tool_call_id"] == assistant["tool_calls"][0]["id"] == "call-0"

    @pytest.mark.parametrize("thought", [{"reasoning": "Hm"}, {"reasoning_content": "Hm"}, {"content": "Hm</think>"}])
    def test_each_way_to_send_reasoning(self, server, chat, thought):
        server.reply(Raw([events(delta(**thought), delta("stop", content="Yes"))]))
        reply = chat.complete(HELLO)
        assert (reply.reasoning, reply.text) == ("Hm", "Yes")

    @pytest.mark.parametrize("part", [delta("content_filter"), delta("stop", refusal="I cannot.")])
    def test_refusals(self, server, chat, part):
        server.reply(Raw([events(part)]))
        assert chat.complete(HELLO).finish == "refused"

    def test_an_error_in_mid_stream_keeps_the_text_and_the_reason(self, server, chat):
        server.reply(Say("So far", error="overloaded"))
        reply = chat.complete(HELLO)
        assert reply.text == "So far" and "overloaded" in reply.fault

    def test_a_server_that_wants_max_completion_tokens_gets_it_from_then_on(self, server, chat):
        server.reply(Fail(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."))
        assert chat.complete(HELLO).text == chat.complete(HELLO).text == "OK"
        limits = [[name for name in request.body if name.startswith("max_")] for request in server.chats]
        assert limits == [["max_tokens"], ["max_completion_tokens"], ["max_completion_tokens"]]

    def test_a_rejected_setting_is_left_out_with_a_warning(self, server):
        server.reply(Fail(400, "Unrecognized request argument supplied: top_k"))
        reply = Chat(server.connection("openai", **SAMPLING)).complete(HELLO)
        assert SAMPLING.items() <= server.chats[0].body.items()
        assert server.chats[0].body.keys() - server.chats[1].body.keys() == {"top_k"}
        assert "top_k" in reply.warnings[0]

    def test_a_server_that_does_not_stream(self, server, chat):
        whole = {"choices": [{"message": {"content": "All at once"}, "finish_reason": "length"}]}
        server.reply(Raw([json.dumps(whole, indent=2).encode()], "application/json"))
        reply = chat.complete(HELLO)
        assert (reply.text, reply.finish) == ("All at once", "cut_off")

    def test_the_key_is_sent_but_never_shown(self, server, monkeypatch):
        monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret\n")
        server.reply(Fail(401, "Incorrect key sk-very-secret"))
        with pytest.raises(ModelError, match="OPENAI_API_KEY") as raised:
            Chat(server.connection("openai", base_url=server.url, key_variable="OPENAI_API_KEY")).complete(HELLO)
        assert server.chats[0].headers["Authorization"] == "Bearer sk-very-secret"
        assert "very-secret" not in str(raised.value)


class TestGigaChat:
    @pytest.fixture
    def llm(self, server):
        return server.connection("gigachat")

    @pytest.mark.parametrize(("lifetime", "sign_ins"), [(30 * 60, 1), (1, 2)])
    def test_one_shared_client_keeps_its_token_until_it_expires(self, server, llm, lifetime, sign_ins):
        server.token_lifetime = lifetime
        Chat(llm).complete(HELLO)
        Chat(llm.changed(temperature=1)).complete(HELLO)
        asked = [request.headers["Authorization"] for request in server.requests if request.path == "/oauth"]
        assert asked == ["Basic dGVzdDp0ZXN0"] * sign_ins

    def test_requests_go_one_at_a_time(self, server, llm):
        server.default = lambda request: time.sleep(0.03) or "OK"
        with ThreadPoolExecutor(4) as pool:
            replies = list(pool.map(lambda _: Chat(llm).complete(HELLO).text, range(4)))
        assert (replies, server.most_at_once) == (["OK"] * 4, 1)

    def test_blacklist_is_a_refusal(self, server, llm):
        server.reply(Say("Не люблю менять тему разговора.", finish="blacklist"))
        assert Chat(llm).complete(HELLO).finish == "refused"

    def test_functions_are_not_tools(self, server, llm):
        assistant, result = round_trip(server, llm)
        first = server.chats[0].body
        assert "tools" not in first and first["functions"][0]["name"] == "search" and first["function_call"] == "auto"
        assert assistant["function_call"] == {"name": "search", "arguments": {"query": "рыба"}}
        assert assistant["functions_state_id"] == "state-1"
        assert (result["role"], json.loads(result["content"])) == ("function", {"result": "Cod"})

    def test_settings_that_it_lacks_are_named(self, server, llm):
        reply = Chat(llm.changed(top_k=5, temperature=0)).complete(HELLO)
        assert "top_k" in reply.warnings[0]
        assert server.chats[0].body["top_p"] == 0 and "temperature" not in server.chats[0].body

    def test_stop_returns_while_the_server_is_silent(self, server, llm):
        def stop(event):
            if event.kind == "waiting" and server.chats:
                raise Cancelled

        server.reply(Say("So far", hang=True))
        with pytest.raises(Cancelled):
            Chat(llm).complete(HELLO, stop)

    def test_without_a_key_nothing_is_sent(self, server, llm, monkeypatch):
        monkeypatch.delenv("GIGACHAT_CREDENTIALS")
        with pytest.raises(InputError, match="GIGACHAT_CREDENTIALS"):
            Chat(llm).complete(HELLO)
        assert not server.requests
