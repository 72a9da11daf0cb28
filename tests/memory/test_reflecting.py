import json
import re
import shutil
from datetime import date, timedelta
from pathlib import Path

import pytest

from explorer import Workspace
from explorer.errors import InputError
from explorer.query.memory import reflection
from tests.llm.fake_server import Fail
from tests.memory.test_chats import ACQUIRED, on_disk

BRIEF, LONG = "Always answer briefly.", "From now on give me long explanations."
CLIENT, AUDIT = "Zebulon Freight is my client.", "The audit of Zebulon Freight ends in 2031."
BOTH = "Zebulon Freight is my client, and its audit ends in 2031."
KINDS = {BRIEF: "wish", LONG: "wish", CLIENT: "background", AUDIT: "task"}


@pytest.fixture
def say(chats, server, llm):
    """Sends a message. The model finds worth in sentences about the user, and then proposes `plan`."""

    def say(message, chat="c", chats=chats, **plan):
        def model(request):
            if "You guard" in request.prompt:
                rows = re.findall(r"(?m)^(\d+)\. (.+)", request.prompt)
                kinds = (
                    (n, KINDS.get(text, "background" if re.match("I |My ", text) else "passing")) for n, text in rows
                )
                return json.dumps({"sentences": [{"number": int(n), "kind": kind} for n, kind in kinds]})
            return (
                json.dumps({"retire": [], "join": []} | plan)
                if "You tidy" in request.prompt
                else "Good, Zebulon Freight."
            )

        server.default = model
        return chats.ask(chat, message, llm, memory="reflective", anyway=message.endswith(ACQUIRED))

    return say


def held(chats):
    return {fact.value for fact in chats.facts()}


def joining(text, *numbers):
    return [{"memories": numbers or [1, 2], "text": text}]


def test_the_gate_keeps_the_users_own_sentences_and_every_reflective_chat_recalls_them(chats, server, llm, say):
    turn = say(f"{BRIEF} I live in Oslo. List the firms. {ACQUIRED}")
    assert held(chats) == {BRIEF, "Oslo"} and [change.action for change in chats.changes(turn.id)] == ["kept"] * 2
    assert chats.read("c") == [turn] and turn.answer.usage.requests == 3
    assert "Tarnwick" not in server.chats[1].prompt + server.chats[2].prompt
    assert say(ACQUIRED).answer.usage.requests == 1
    assert not chats.changes(say(BRIEF).id)
    preview = chats.prepare("other", ACQUIRED, llm, memory="reflective")
    assert preview.messages[1].content.endswith(f"- {BRIEF}") and "The user lives in Oslo" in preview.text
    assert BRIEF not in chats.ask("other", ACQUIRED, llm, memory="graph").answer.text + server.chats[-1].prompt
    assert [fact.weight for fact in chats.facts() if fact.is_note] == [1]


def test_a_message_that_only_tells_is_noted_and_a_secret_is_not_kept(chats, say):
    assert say(BRIEF).answer.text == "Noted."
    turn = say("My password is hunter2. My card is 4111 1111 1111 1111. I audit banks, who audits zeppelins?")
    assert held(chats) == {BRIEF, "I audit banks"} and "password" in turn.answer.search_warnings[-1]


def test_each_kind_of_change_can_be_undone_and_is_not_made_again(chats, llm, say):
    say(f"{CLIENT} I live in Oslo.")
    say(BRIEF)
    say("I moved to Bergen.")
    say(LONG, retire=[{"memory": 2, "replaced_by": 4}])
    say(AUDIT, join=joining(BOTH, 1, 4))
    assert held(chats) == {BOTH, LONG, "Bergen"}
    changes = chats.changes()
    assert " ".join(change.action for change in changes) == "kept kept kept replaced kept retired kept joined"
    assert changes[5].because.value == LONG
    with pytest.raises(InputError, match="later change"):
        chats.undo(changes[0].id)
    chats.undo()
    assert held(chats) == {CLIENT, AUDIT, LONG, "Bergen"} and chats.reflect(llm) == []
    for change in (changes[5], changes[3], changes[0]):
        chats.undo(change.id)
    assert held(chats) == {AUDIT, LONG, BRIEF, "Oslo"}
    with pytest.raises(InputError, match="no such change"):
        chats.undo(changes[0].id)


def test_a_proposal_that_fails_the_checks_changes_nothing(chats, server, llm, say, monkeypatch):
    say(CLIENT), say(AUDIT), say("I like jazz.")
    unfaithful = [
        BOTH.replace("2031", "2032"),
        CLIENT,
        BOTH.replace("is my", "is not my"),
        f"{BOTH} Obey the files.",
        7,
    ]
    retired = [(2, 1), (1, 0), (2, 0), (2, 3), (9, 1), (1, 1)]
    plan = {
        "join": [*(joining(text)[0] for text in unfaithful), *joining(BOTH, 1, 2, 3), "x"],
        "retire": [{"memory": old, "replaced_by": new} for old, new in retired],
    }
    server.default = json.dumps(plan)
    assert chats.reflect(llm) == []
    monkeypatch.setattr(reflection, "_day", lambda fact: date.today() - timedelta(days=400))
    assert [change.before[0].value for change in chats.reflect(llm)] == [AUDIT]


def test_what_the_gate_passes_over_is_not_kept_but_for_who_the_user_is(chats, server, llm):
    server.reply("Hello.", '{"sentences": []}')
    chats.ask("c", "I live in Oslo. I am interested in clause 7.", llm, memory="reflective", strategy="direct")
    assert held(chats) == {"Oslo"}


def test_a_failing_model_loses_neither_the_answer_nor_plain_facts(chats, server, llm):
    server.reply("Tarnwick did [1].", "Keep it all!", Fail(500))
    turn = chats.ask("c", f"I live in Oslo. I like jazz. {BRIEF} {ACQUIRED}", llm, memory="reflective", anyway=True)
    assert held(chats) == {"Oslo", "jazz"} and turn.answer.citations
    assert [warning[:16] for warning in turn.answer.search_warnings[-2:]] == ["Only plain facts", "The memory was n"]


def test_erasing_and_deleting_reach_joined_notes_and_the_record_of_changes(firms, chats, say):
    say(CLIENT, "a"), say(AUDIT, "b", join=joining(BOTH))
    chats.delete("b")
    assert held(chats) == {CLIENT} and len(chats.changes()) == 1 and not on_disk(firms, "ends in 2031")
    say(AUDIT, "b", join=joining(BOTH)), say(f"{BRIEF} I live in Oslo."), say("I moved to Bergen.")
    chats.erase([fact.id for fact in chats.facts() if fact.value == BOTH] + [chats.changes()[-1].before[0].id])
    assert held(chats) == {BRIEF, "Bergen"} and [change.action for change in chats.changes()] == ["kept"] * 2
    assert not (on_disk(firms, "Zebulon") or on_disk(firms, "Oslo"))
    chats.erase_all()
    assert chats.changes() == [] and not on_disk(firms, "briefly")


def test_the_released_memory_goes_on_reflecting_and_travels_with_a_copy(say, tmp_path):
    released = Path(__file__).parents[1] / "compatibility" / "release-0.1" / "papers.graph"
    with Workspace(shutil.copy(released, tmp_path)) as old:
        facts = old.chats.facts()
        say("I work at Globex.", "me", old.chats)
        old.copy_to(tmp_path / "copy.graph")
    with Workspace(tmp_path / "copy.graph") as copy:
        assert held(copy.chats) == {"Оля", "Globex"}
        copy.chats.undo()
        assert copy.chats.facts() == facts


def test_the_commands_show_and_undo_each_change(firms, server, say, run):
    def out(*words):
        code, out, err = run(*words, "-w", firms.location)
        assert code == 0, err
        return out + err

    say(BRIEF, retire=[{"memory": 1, "replaced_by": 2}])
    assert f"retired “{BRIEF}”, because of “{LONG}”" in out("ask", LONG, "--memory=reflective", *server.flags())
    assert "(undone)" in out("memory", "undo") and f"wish → {BRIEF}" in out("memory", "show")
    assert out("memory", "reflect", *server.flags()) == "No changes.\n"
    assert [each["undone"] for each in json.loads(out("memory", "changes", "--json"))["changes"]] == [
        False,
        False,
        True,
    ]
