import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer import Filter, Services, TelegramBot
from explorer.bot import polling
from explorer.bot.replies import Styled, reply_to, words_in
from explorer.errors import InputError
from tests.llm.fake_server import Fail, Say
from tests.services.fakes import IDA, KARL, STRANGER, TOKEN, Refused

QUESTION, ANSWER = "Who acquired Orvane Logistics?", "Tarnwick Holdings acquired it [1]."


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr(polling, "FIRST_PAUSE", 0.001)
    monkeypatch.setattr(polling, "HEARTBEAT", 0.02)


@pytest.fixture
def bot(firms, server, telegram):
    telegram.add()
    with telegram.serving(firms, server.connection(retries=0)):
        telegram.told("@audit_bot is answering")
        yield telegram


def test_it_refuses_to_start_without_a_list_or_consent(firms, server, telegram, run):
    command = "bot", "-w", firms.location, *server.flags()
    assert "services add telegram" in run(*command)[2]
    telegram.add(users=())
    code, _, said = run(*command)
    assert code == 1 and "lists none" in said
    telegram.write(IDA, "/start")
    assert f"{IDA} (User{IDA})" in run("services", "test", "telegram")[1]
    assert not Services().change("telegram", users=[IDA]).on
    with pytest.raises(InputError, match="is off"):
        TelegramBot(firms, server.connection())
    assert telegram.sent.empty()


def test_a_cited_answer_stays_text(bot, server):
    server.reply("🙂 **Tarnwick Holdings** acquired it [1]. <b>See</b> [this](https://docs.invalid/?q=1) _now_")
    bot.write(IDA, QUESTION)
    reply = bot.reply()
    assert reply["text"].startswith("🙂 Tarnwick Holdings acquired it [1]. <b>See</b> [this](https://")
    styled = dict(map(reversed, reply["styled"]))
    assert styled["Tarnwick Holdings"] == "bold" and styled["https://docs.invalid/?q=1)"] == "code"
    document, quote = reply["styled"][-2:]
    assert document[0] == "code" and document[1].endswith(".md") and f"[1] {document[1]}\n" in reply["text"]
    assert quote[0] == "expandable_blockquote" and quote[1] in server.chats[0].prompt
    assert reply["preview"] == {"is_disabled": True} and bot.menus.keys() == {"", "ru", "zh"}


def test_only_listed_users_are_served_and_only_in_private(bot, server):
    bot.write(STRANGER, QUESTION)
    bot.write(IDA, QUESTION, group=-5)
    assert "Спрашивайте" in bot.ask(IDA, "/start", language="ru-RU")
    assert bot.ask(KARL, None) == "I can read only text."
    assert bot.told("not listed").startswith(f"Ignored {STRANGER}") and not server.chats

    def strike_off(_):
        Services().change("telegram", users=[KARL], on=True)
        return ANSWER

    server.reply(strike_off)
    bot.write(IDA, QUESTION)
    while IDA in Services().get("telegram").users:
        bot.ask(KARL, "/help")
    bot.write(IDA, QUESTION)
    bot.told(f"Ignored {IDA}")
    assert "Ask me" in bot.ask(KARL, "/help") and bot.sent.empty()
    Services().change("telegram", on=False)
    bot.told("the bot has stopped")


def test_each_person_has_a_memory_of_their_own(bot, server, firms):
    server.default = ANSWER
    bot.ask(IDA, f"For project Heron: {QUESTION}")
    bot.ask(KARL, QUESTION)
    assert "Heron" not in server.chats[-1].prompt
    bot.ask(IDA, "Who founded it?")
    assert "Heron" in server.chats[-1].prompt
    assert "deleted" in bot.ask(IDA, "/new")
    assert [chat.name for chat in firms.chats.all()] == [f"Telegram {KARL}"]


def test_a_slow_answer_holds_up_nobody_else_and_can_be_stopped(bot, server):
    server.reply(lambda _: bot.news.put("asked") or Say("Tarn", hang=True), ANSWER)
    bot.write(IDA, QUESTION)
    bot.told("asked")
    assert bot.ask(KARL, QUESTION).startswith(ANSWER)
    assert bot.ask(IDA, "/stop") == "Stopped." and server.hung_up.wait(30) and IDA in bot.typing
    assert "nothing to stop" in bot.ask(IDA, "/stop")


def test_a_long_reply_is_split_and_comes_whole_through_limits_and_outages(bot, server):
    lines = [f"Point 😀 {'word ' * 20}[1]." for _ in range(70)]
    server.reply(Say("\n".join(lines), piece=2000))
    bot.troubles += [
        ("sendMessage", Refused(429, "Too Many Requests", 0.01)),
        ("sendMessage", Refused(502, "Bad Gateway")),
    ]
    first, second = bot.ask(IDA, QUESTION), bot.reply()["text"]
    assert f"{first}\n{second}".startswith("\n".join(lines))
    bot.troubles += [("getUpdates", Refused(502, f"No way to /bot{TOKEN}"))] * 3
    bot.ask(IDA, "/help")
    assert TOKEN not in bot.told("Cannot reach") and bot.told("is answering")


@settings(max_examples=25, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.text("a😀中 \n", max_size=9), st.integers(1, 700), st.booleans()), max_size=6),
    st.integers(1, 40),
)
def test_splitting_loses_nothing(pieces, times):
    whole = Styled()
    for text, count, is_bold in pieces * times:
        whole.add(text * (count // times), "bold" if is_bold else "")
    parts = list(whole.messages())
    assert "".join("".join(part.text for part in parts).split()) == "".join(whole.text.split())
    for part in parts:
        units = len(part.text.encode("utf-16-le")) // 2
        assert 0 < units <= 4096 and len(part.styles) <= 100 and all(style.end <= units for style in part.styles)


def test_a_failure_is_told_in_full_only_to_whoever_runs_it(bot, server):
    server.reply(Fail(500, "Out of memory"), "It paid 77 million [1].", Say("Tarnwick Hold", finish="length"))
    assert bot.ask(IDA, QUESTION).startswith("I could not answer.") and "Out of memory" in bot.told("failed")
    doubted = bot.ask(IDA, QUESTION)
    assert "[not in the cited source]" in doubted and "Check it against the quotes" in doubted
    assert "incomplete" in bot.ask(IDA, QUESTION)
    assert bot.ask(KARL, "Сколько лет черепахе?") == "В документах этого нет."


@pytest.mark.parametrize(
    ("speech", "is_doubted"),
    [("It was bought [1].", False), ("It was bought.", True), ("It was “sold for a song” [1].", True)],
)
def test_a_debate_is_doubted_for_any_of_its_speeches(firms, server, speech, is_doubted):
    no_searches, sound = {"queries": []}, "It has an owner [1]."
    server.reply(no_searches, sound, no_searches, speech, sound)
    answer = firms.ask("Orvane Logistics was acquired", server.connection(), strategy="debate", rounds=1)
    assert answer.complete and (words_in("en")["doubtful"] in reply_to(answer, words_in("en")).text) == is_doubted


def test_it_keeps_to_the_chosen_documents(firms, server, telegram):
    telegram.add()
    with telegram.serving(firms, server.connection(), within=Filter(paths=("orvane.md",))):
        telegram.ask(IDA, "Who founded Orvane Logistics?")
    assert "orvane.md" in server.chats[0].prompt and "tarnwick.md" not in server.chats[0].prompt


@pytest.mark.parametrize(
    ("trouble", "fault"),
    [(("getMe", Refused(401, "Unauthorized")), "does not know"), (("getUpdates", Refused(409, "Conflict")), "Another")],
)
def test_a_lasting_refusal_stops_it(firms, server, telegram, run, trouble, fault):
    telegram.add()
    telegram.troubles.append(trouble)
    code, _, said = run("bot", "-w", firms.location, *server.flags())
    assert code == 1 and fault in said and TOKEN not in said
