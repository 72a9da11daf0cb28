"""The protocols against real servers. The model is too small to answer well, so only the mechanics are asserted."""

import pytest

from explorer.errors import Cancelled, ModelError
from explorer.llm.chat import Chat
from explorer.llm.checking import check_connection
from explorer.llm.protocol import Request, TooLongError
from explorer.llm.reply_text import json_in
from explorer.model.answer import ChatMessage
from tests.llm.real_servers import MODEL, real_llama_cpp, real_ollama  # noqa: F401
from tests.services.conftest import langfuse, telegram  # noqa: F401
from tests.services.fakes import IDA

STORY = Request([ChatMessage("user", "Tell a long story about a fox.")])


@pytest.fixture(scope="module", params=["real_ollama", "real_llama_cpp"])
def real(request):
    return request.getfixturevalue(request.param).changed(temperature=0)


def test_the_check_passes_and_lists_the_model(real):
    checked = check_connection(real)
    assert checked.ok and checked.models[0].startswith(MODEL) and not checked.connection.is_remote


def test_a_reply_streams_with_every_setting_and_is_cut_off_at_its_length(real):
    sampling = {"top_k": 20, "top_p": 0.9, "min_p": 0.05, "repeat_penalty": 1.1, "presence_penalty": 0.1, "seed": 1}
    events = []
    reply = Chat(real.changed(max_tokens=8, **sampling)).complete(STORY, events.append)
    assert sum(event.kind == "text" for event in events) > 3
    assert (reply.finish, reply.usage.completion_tokens, reply.usage.estimated, reply.warnings) == (
        "cut_off",
        8,
        False,
        (),
    )


def test_a_schema_is_enforced(real):
    schema = {
        "type": "object",
        "properties": {"fox": {"type": "boolean"}},
        "required": ["fox"],
        "additionalProperties": False,
    }
    reply = Chat(real).complete(Request(STORY.messages, schema=schema))
    assert reply.finish == "complete" and isinstance(json_in(reply.text)["fox"], bool)


def test_a_long_prompt_is_refused_rather_than_cut(real):
    with pytest.raises(TooLongError):
        Chat(real).complete(Request([ChatMessage("user", "fox " * 3000)]))


def test_the_server_goes_on_serving_after_a_stop(real):
    def stop(event):
        if event.kind == "text":
            raise Cancelled

    with pytest.raises(Cancelled):
        Chat(real.changed(max_tokens=1000)).complete(STORY, stop)
    assert Chat(real.changed(max_tokens=2)).complete(STORY).text


def test_the_bot_answers_and_the_trace_has_the_servers_counts(real_ollama, firms, langfuse, telegram):  # noqa: F811
    langfuse.add()
    telegram.add()
    with telegram.serving(firms, real_ollama.changed(max_tokens=4, temperature=0), strategy="direct"):
        reply = telegram.ask(IDA, "Tell a story.")
    [turn] = firms.chats.read(f"Telegram {IDA}")
    assert turn.answer.text and reply.startswith(turn.answer.text)
    assert langfuse.spans[-1].attributes["gen_ai.usage.output_tokens"] == turn.answer.usage.completion_tokens > 0


def test_a_question_is_answered_and_our_count_of_tokens_is_not_too_low(real, assistant):
    question, llm = "Who founded Orvane Logistics?", real.changed(max_tokens=12)
    answer = assistant.ask(question, llm, k=1)
    assert answer.text and answer.sources[0].quote.document == "orvane.md"
    assert 100 < answer.usage.prompt_tokens <= assistant.prepare(question, llm, k=1).tokens


def test_ollama_names_a_missing_model(real_ollama):  # noqa: F811
    with pytest.raises(ModelError, match="ollama pull absent"):
        Chat(real_ollama.changed(model="absent")).complete(STORY)


def test_the_agent_falls_back_when_ollama_has_no_tools_for_the_model(real_ollama, assistant):  # noqa: F811
    answer = assistant.ask("Who collects barometers?", real_ollama.changed(max_tokens=4), strategy="agent", k=1)
    assert answer.trace[0].action == "retry" and answer.usage.requests >= 1


def test_ollama_holds_a_debate_and_guards_the_memory(real_ollama, firms):  # noqa: F811
    llm, claim = real_ollama.changed(max_tokens=6), "I live in Oslo. Orvane Logistics carries frozen fish."
    answer = firms.chats.ask("c", claim, llm, memory="reflective", strategy="debate", rounds=1, k=1).answer
    assert answer.text.count("### ") == 3 and answer.usage.requests >= 5 and not answer.usage.estimated
    assert [change.after[0].value for change in firms.chats.changes()] == ["Oslo"]
