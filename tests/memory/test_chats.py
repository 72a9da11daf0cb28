import json
import pickle
from pathlib import Path
from typing import get_args

import pytest
from markdown_it import MarkdownIt

from explorer import Workspace
from explorer.errors import Cancelled, InputError, ModelError
from explorer.llm.protocol import Request
from explorer.llm.tokens import request_tokens
from explorer.model.answer import NOT_FOUND, ChatMessage, Stopped
from explorer.model.chat import MemoryKind
from tests.firms import ELSEWHERE
from tests.llm.fake_server import Fail, Say

ACQUIRED = "Who acquired Orvane Logistics?"
OLYA = "Меня зовут Оля. Работаю в Яндексе, интересуюсь React"


def known(chats):
    return {(fact.relation, fact.value, fact.negated) for fact in chats.facts()}


def weights(chats):
    return {fact.value: fact.weight for fact in chats.facts()}


def on_disk(workspace, text):
    stored = b"".join(file.read_bytes() for file in Path(workspace.location).parent.glob("firms.graph*"))
    return any(form.encode() in stored for form in (text, json.dumps(text)[1:-1]))


def test_a_chat_is_saved_listed_and_copied(firms, server, llm, tmp_path):
    server.reply("Tarnwick Holdings acquired it [1].")
    turn = firms.chats.ask("deal", ACQUIRED, llm, memory="buffer")
    firms.chats.ask("me", "I live in Oslo", llm, memory="graph")
    assert turn.answer.citations
    assert pickle.loads(pickle.dumps(turn)) == turn
    firms.copy_to(tmp_path / "copy.graph")
    with Workspace(tmp_path / "copy.graph") as copy:
        assert copy.chats.read("deal") == [turn]
        assert [(c.name, c.title, c.memory, c.turns) for c in copy.chats.all()] == [
            ("me", "I live in Oslo", "graph", 1),
            ("deal", ACQUIRED, "buffer", 1),
        ]
        assert known(copy.chats) == {("lives_in", "Oslo", False)}


def test_a_follow_up_finds_what_the_bare_question_cannot(firms, server, llm):
    server.reply("Tarnwick Holdings did [1].")
    firms.chats.ask("c", ACQUIRED, llm)
    assert "Mercer" not in firms.assistant.prepare("and who runs it?", llm).text
    preview = firms.chats.prepare("c", "and who runs it?", llm)
    assert "Daniel Mercer leads" in preview.text
    firms.chats.ask("c", "and who runs it?", llm)
    assert server.chats[-1].body == preview.body
    assert firms.chats.prepare("c", "And why?", llm).found.question.endswith("Tarnwick Holdings, Orvane Logistics")


@pytest.mark.parametrize(
    ("first", "reply", "second", "query"),
    [
        (ACQUIRED, "Tarnwick Holdings.", "Who collects old barometers at home?", ""),
        (ACQUIRED, "Tarnwick Holdings.", "Who founded Globex and when did it grow?", ""),
        (ACQUIRED, "Tarnwick Holdings.", "Who owns the firm that carries fish?", ""),
        (ACQUIRED, "Tarnwick Holdings.", "What about Globex?", "Who acquired ?"),
        ("Кто купил Яндекс?", "Его купил Сбербанк.", "А кто им владеет?", "Сбербанк, Яндекс"),
        ("谁收购了华为？", "腾讯公司收购了。", "它在哪里？", "腾讯公司, 华为"),
    ],
)
def test_only_follow_ups_gain_context(chats, server, llm, first, reply, second, query):
    server.reply(reply)
    chats.ask("c", first, llm, strategy="direct")
    assert chats.prepare("c", second, llm).found.question == f"{second} {query}".strip()


@pytest.mark.parametrize("memory", get_args(MemoryKind))
def test_every_memory_stays_inside_a_small_window(chats, server, memory):
    llm = server.connection(context_length=1024)
    server.default = Say("Tarnwick Holdings acquired it [1]. " + "Очень длинный ответ. 很长的回答。" * 40, piece=400)
    for number in range(8):
        turn = chats.ask("c", f"I like Topic{number}. {ACQUIRED}", llm, memory=memory)
        assert turn.answer.sources
        assert not [left for left in turn.answer.left_out if "conversation" in left.label or "memory" in left.label]
    for request in server.chats:
        assert request_tokens(Request([ChatMessage(**m) for m in request.body["messages"]])) <= llm.prompt_tokens
    assert len(chats.prepare("c", ACQUIRED, llm).text.split("Topic")) > 1 or memory == "summary"


def test_buffer_summary_keeps_recent_turns_whole_and_summarises_the_rest(chats, server, llm):
    server.default = lambda request: "They spoke of herring." if "Update the summary" in request.prompt else "Fine."
    turns = [chats.ask("c", f"Tell me about cargo number {n}, please", llm, strategy="direct") for n in range(6)]
    assert [turn.answer.usage.requests for turn in turns] == [1, 1, 1, 1, 2, 2]
    assert "They spoke of herring." in server.chats[-1].prompt
    text = chats.prepare("c", ACQUIRED, llm).text
    assert "They spoke of herring." in text
    assert [f"number {n}" in text for n in range(6)] == [False, False, True, True, True, True]
    assert "herring" not in chats.prepare("c", ACQUIRED, llm, memory="buffer").text


def test_a_failed_summary_loses_neither_the_answer_nor_the_turn(chats, server, llm):
    server.reply("Tarnwick Holdings did [1]. More words follow.", Fail(500))
    turn = chats.ask("c", ACQUIRED, llm, memory="summary")
    assert "summary was not updated" in turn.answer.warnings[-1]
    preview = chats.prepare("c", "Who collects barometers?", llm)
    assert [message.role for message in preview.messages] == ["system", "user"]
    assert f"{ACQUIRED} Assistant: Tarnwick Holdings did.\n" in preview.text


def test_vector_memory_finds_an_old_turn_by_meaning(samples, server, llm):
    topics = ["My dog is ill", *(f"Explain tax rule {n} on invoices" for n in range(7))]
    for topic in topics:
        samples.chats.ask("c", topic, llm, memory="vector", strategy="direct")
    history = samples.chats.prepare("c", "Нужен ли щенку ветеринар?", llm, strategy="direct").messages[1:-1:2]
    assert len(history) == 5
    assert (history[0].content, history[-1].content) == (topics[0], topics[-1])


def test_vector_memory_says_when_it_has_only_words(chats, llm):
    for topic in ["My dog is ill", "Explain invoices", "Explain taxes"]:
        chats.ask("c", topic, llm, memory="vector", strategy="direct")
    preview = chats.prepare("c", "What to feed a dog?", llm, strategy="direct")
    assert [message.content for message in preview.messages[1:-1:2]] == ["My dog is ill", "Explain taxes"]
    assert "by their words" in preview.warnings[-1]


def test_the_user_is_known_in_another_chat_and_nowhere_else(firms, server, llm, tmp_path):
    firms.chats.prepare("a", OLYA, llm, memory="graph")
    firms.chats.ask("plain", "I live in Oslo", llm)
    assert firms.chats.facts() == []
    firms.chats.ask("a", OLYA, llm, memory="graph")
    assert {fact[:2] for fact in known(firms.chats)} == {
        ("named", "Оля"),
        ("works_at", "Яндекс"),
        ("interested_in", "React"),
    }
    turn = firms.chats.ask("b", "Где я работаю?", llm, memory="graph")
    assert "The user works at Яндекс" in server.chats[-1].prompt
    assert (turn.answer.status, turn.answer.sources) == ("complete", ())
    assert not firms.graph.find("Яндекс") and not firms.search("React Яндекс").hits
    for format in ("json", "html", "graphml"):
        firms.export(tmp_path / "out", format)
        assert "Яндекс" not in (tmp_path / "out").read_text(encoding="utf-8")


def test_my_employer_is_searched_for_by_name(chats, llm):
    chats.ask("a", "I work at Tarnwick Holdings.", llm, memory="graph")
    assert "Daniel Mercer leads" in chats.prepare("b", "Who runs my employer?", llm, memory="graph").text


def test_a_change_of_mind_replaces_the_old_fact(chats, llm):
    chats.ask("c", "I live in Oslo and I like jazz and opera.", llm, memory="graph")
    chats.ask("c", "I moved to Bergen. I don't like jazz anymore.", llm)
    assert known(chats) == {("lives_in", "Bergen", False), ("likes", "jazz", True), ("likes", "opera", False)}


def test_use_strengthens_and_disuse_drops(chats, llm):
    chats.ask("c", "I live in Oslo. I like jazz.", llm, memory="graph")
    chats.ask("c", "Where do I live?", llm)
    assert weights(chats) == {"Oslo": 1.5, "jazz": 0.95}
    for _ in range(31):
        chats.ask("c", "Who sells old tractors here?", llm)
    assert list(weights(chats)) == ["Oslo"]


def test_episodic_keeps_traits_and_lets_events_fade(chats, llm):
    chats.ask("c", "I live in Oslo. Yesterday I visited Paris.", llm, memory="episodic")
    chats.ask("c", "Who sells old tractors here?", llm)
    assert weights(chats) == {"Oslo": 1.0, "Paris": 0.85}
    for _ in range(9):
        chats.ask("c", "Who sells old tractors here?", llm)
    assert weights(chats) == {"Oslo": 1.0}


def test_an_erased_fact_leaves_the_file_and_every_memory(firms, server, llm):
    chats = firms.chats
    server.reply("Привет! Как дела в Яндексе?", "В Яндексе.", "Hi.", "Оля из Яндекса.")
    chats.ask("a", OLYA, llm, memory="graph")
    chats.ask("b", "Где я работаю?", llm, memory="graph")
    chats.ask("a", "Who am I?", llm, memory="summary")
    assert on_disk(firms, "Яндекс")
    chats.erase([fact.id for fact in chats.facts() if fact.relation == "works_at"])
    assert chats.read("a")[0].question == "Меня зовут Оля. Работаю в […], интересуюсь React"
    assert {fact.value for fact in chats.facts()} == {"Оля", "React"}
    assert on_disk(firms, "Оля") and not on_disk(firms, "Яндекс")
    firms.close()
    with Workspace(firms.location) as reopened:
        reopened.chats.erase_all()
        assert reopened.chats.facts() == []
    assert not (on_disk(firms, "Оля") or on_disk(firms, "React"))


def test_erasing_spares_what_the_documents_say(chats, server, llm):
    server.reply("Tarnwick Holdings did [1].")
    cited = chats.ask("deal", ACQUIRED, llm)
    chats.ask("me", "I work at Tarnwick Holdings", llm, memory="graph")
    chats.erase_all()
    assert chats.read("deal") == [cited]


def test_a_deleted_chat_takes_its_text_and_its_own_facts(firms, llm):
    firms.chats.ask("a", "My name is Zebulon. I like jazz.", llm, memory="graph")
    firms.chats.ask("b", "I like jazz.", llm, memory="graph")
    firms.chats.delete("a")
    assert known(firms.chats) == {("likes", "jazz", False)}
    assert [info.name for info in firms.chats.all()] == ["b"]
    assert not on_disk(firms, "Zebulon")


def test_markdown_has_citations_and_no_live_markup(chats, server, llm, tmp_path):
    server.reply(
        "**Tarnwick** did [1]. <script>x</script> ![a](http://127.0.0.1/a) \\<b>\n\n[1]: http://127.0.0.1\n```"
    )
    turn = chats.ask("<i>c</i>", ACQUIRED + " <img src=x>", llm)
    chats.export("<i>c</i>", tmp_path / "chat.md")
    page = MarkdownIt().render((tmp_path / "chat.md").read_text(encoding="utf-8"))
    assert f"[1] {turn.answer.citations[0].document}: “{turn.answer.citations[0].quote}”" in page
    assert "<strong>Tarnwick</strong>" in page
    assert not [tag for tag in ("<script", "<img", "<a ", "<i>", "<b>", "<pre") if tag in page]


def test_a_stopped_answer_is_kept_and_a_failed_one_is_not(chats, server, llm):
    def stop(event):
        if event.kind == "text":
            raise Cancelled

    server.reply(Fail(500), "Tarnwick Holdings did [1].")
    with pytest.raises(ModelError):
        chats.ask("c", ACQUIRED, llm)
    assert chats.all() == []
    with pytest.raises(Stopped):
        chats.ask("c", ACQUIRED, llm, on_event=stop)
    (turn,) = chats.read("c")
    assert turn.answer.status == "stopped"
    with pytest.raises(InputError, match="incomplete"):
        chats.mark_good("c", turn.id)


def test_a_question_sent_anyway_does_not_carry_its_own_not_found(chats, server, llm):
    assert chats.ask("c", ELSEWHERE, llm).answer.nearest == chats.read("c")[0].answer.nearest != ()
    chats.ask("c", ELSEWHERE, llm, anyway=True)
    assert "barometers" in server.chats[0].prompt and NOT_FOUND not in server.chats[0].prompt


def test_marking_good_can_be_taken_back(chats, llm):
    turn = chats.ask("c", ACQUIRED, llm)
    assert [chats.mark_good("c", turn.id)] == chats.good()
    chats.mark_good("c", turn.id, False)
    assert chats.good() == []


def test_bad_input_is_named(chats, llm):
    for call, message in [
        (lambda: chats.read("none"), "no chat named none"),
        (lambda: chats.delete("none"), "no chat named none"),
        (lambda: chats.erase(["x"]), "No remembered fact"),
        (lambda: chats.ask(" ", ACQUIRED, llm), "name"),
        (lambda: chats.ask("c", " ", llm), "empty"),
        (lambda: chats.ask("c", ACQUIRED, llm, memory="all"), "no memory all"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
