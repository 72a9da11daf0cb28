import json

from PySide6.QtWidgets import QPlainTextEdit

from explorer import Services
from tests.llm.fake_server import Say
from tests.llm.tool_server import over_http
from tests.ui.assisting import app, ask, begin, choose, words  # noqa: F401


def test_outside_calls_a_debate_and_the_reflective_memory_in_the_chat(app, server, firms):  # noqa: F811
    """One window serves all three, since its engine takes seconds to start."""
    chat = app.panel("chat")

    def prompted(*replies):
        server.reply(*replies)
        view = begin(app, "How is Orvane Logistics rated?").transcript.views[-1]
        app.until(lambda: view.approval)
        return view

    rating = Say(calls=[("registry_rating", {"firm": "<b>Orvane</b>"})])
    choose(chat.composer.strategy, "agent")
    with over_http(calls := [], key="") as url:
        Services().add("mcp", "registry", url=url, on=True)
        view = prompted(rating)
        assert "registry/rating" in words(view) and "<b>Orvane</b>" in view.findChild(QPlainTextEdit).toPlainText()
        chat.stop()
        app.settle()
        assert (view.approval, view.answer.status, calls) == (None, "stopped", [])
        view = prompted(rating, "It is rated BB [1].")
        app.press(view.approval, "Always allow this tool")
        app.settle()
    assert calls == [("rating", "<b>Orvane</b>")] and Services().get("registry").allowed == ("rating",)
    assert "From an outside tool: registry/rating" in words(view)
    assert "some without asking (registry)" in words(chat.composer)

    choose(chat.composer.strategy, "debate")
    chat.composer.rounds.setValue(1)
    server.reply(*['{"queries": []}', "It carries fish [1]."] * 2, "**Agreed:** it carries fish [1].")
    debate = ask(app, "Orvane Logistics carries frozen fish").text.toPlainText()
    assert debate.splitlines()[::2] == ["For, round 1", "Against, round 1", "The judge"]

    choose(chat.composer.strategy, "direct")
    choose(chat.composer.memory, "reflective")
    server.reply("I will.", json.dumps({"sentences": [{"number": 1, "kind": "wish"}]}))
    view = ask(app, "Always answer briefly.")
    assert "Undo" in words(view) and firms.chats.facts()
    app.press(view, "Undo")
    assert "Undo" not in words(view) and not firms.chats.facts()
    app.do("memory")
    app.dialog().tabs.setCurrentIndex(1)
    app.press(app.dialog().log, "Erase")
    app.press(app.dialog(), "Erase")
    assert not firms.chats.changes() and "briefly" not in words(chat)
