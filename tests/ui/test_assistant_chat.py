import json
import re

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent, QTextCursor
from PySide6.QtWidgets import QAbstractButton, QApplication, QToolTip

from explorer.llm.connections import Connections
from explorer.model.answer import Source
from explorer.model.graph import Quote
from explorer.query.citations import check_citations
from explorer.query.memory.relations import RELATIONS
from explorer.query.tools import TOOLS
from explorer.ui.features.assistant.answer_text import AnswerText
from explorer.ui.features.assistant.wording import relation_of, step_title
from explorer.ui.locale.messages import localised
from tests.llm.fake_server import Fail, Say
from tests.ui.assisting import app, ask, begin, choose, send_to_llm, words  # noqa: F401

# ruff: noqa: F811

FOUNDER = "Who founded Orvane Logistics?"
SENTENCE = "Ingrid Halvorsen founded Orvane Logistics in 2009."


def citing(text, document="orvane.md"):
    """A reply in which {} is the number that the document has in the request."""
    return lambda request: text.format(re.search(rf"(\[\d+\]) {document}", request.prompt)[1])


def spot(text, wanted):
    cursor = QTextCursor(text.document())
    cursor.setPosition(text.toPlainText().index(wanted) + 1)
    return text.cursorRect(cursor).center()


def test_what_is_previewed_is_sent_and_the_answer_leads_to_its_source(app, server, firms, tmp_path):
    send_to_llm(app, "Who founded Orvane Logistics, and who acquired it?")
    dialog = app.dialog()
    assert "Local: text stays on this computer" in words(dialog) and "harbour notary" in dialog.exact.toPlainText()
    tick = next(tick for tick in dialog.ticks.values() if tick.accessibleName() == "tarnwick.md")
    tick.click()
    assert not dialog.confirm.isEnabled()
    app.settle()
    assert "held back" in words(dialog) and "acquired Orvane" not in dialog.exact.toPlainText()
    address, _, body = dialog.body.toPlainText().partition("\n\n")
    assert address == f"POST {server.url}/api/chat" and not server.requests

    server.reply(citing("Ingrid Halvorsen founded it in 2009 {}. It has 450 ships [9]."))
    app.qtbot.keyClick(tick, Qt.Key.Key_Return)
    app.settle()
    assert [chat.body for chat in server.chats] == [json.loads(body)]
    view = app.window.panels["chat"].transcript.views[0]
    for expected in ("cites [9], which is not among", "cited for them: 450", "Tokens: 11 in, 7 out", "Left out: 1"):
        assert expected in words(view)
    highlighted = {app.state.view.value.nodes[node].name for node in app.state.highlight.value.nodes}
    assert {"Ingrid Halvorsen", "Orvane Logistics"} <= highlighted and "Daniel Mercer" not in highlighted

    opened = []
    app.shell.quote_requested.connect(opened.append)
    app.click(view.text.viewport(), at=spot(view.text, "[9]"))
    app.click(view.text.viewport(), at=spot(view.text, "["))
    assert [(quote.document, quote.text) for quote in opened] == [("orvane.md", SENTENCE)]
    assert app.window.panels["source"].isVisible()

    app.click(view.good)
    assert [turn.question for turn in firms.chats.good()] == [view.question] and view.good.isChecked()
    app.click(view.pin)
    [pinned] = firms.findings.all()
    first, second, doubts = (line for block in pinned.pin.blocks for line in block.lines)
    assert [quote.text for quote in first.quotes] == [SENTENCE] and "not among its sources" in doubts.text
    assert (second.text, second.quotes) == ("It has 450 [not in the cited source] ships.", ())
    view.copy()
    assert f"orvane.md: “{SENTENCE}”" in QApplication.clipboard().text()
    view.export()
    export = app.dialog()
    export.file.setText(str(tmp_path / "answer.html"))
    app.press(export, "Export")
    page = (tmp_path / "answer.html").read_text("utf-8")
    assert "It has 450 [not in the cited source] ships" in page and "not among its sources" in page

    view.retry_requested.emit()
    app.settle()
    chat = app.panel("chat")
    name = chat.name
    chat.new_chat()
    chat.open_chat(name)
    app.settle()
    ask(app, "Who advised Tarnwick Holdings on the deal?")
    assert len(server.chats) == 3 and not any("harbour notary" in each.prompt for each in server.chats)


def test_the_chat_has_room_draws_tables_shows_quotes_and_outlasts_a_restart(app, server, launch, firms):
    server.reply(citing("| Who | Year |\n|---|---:|\n| **Ingrid Halvorsen** | 2009 {} |\n\nThat is all."))
    view, chat = ask(app, FOUNDER), app.window.panels["chat"]
    assert app.shell.desk.shown == ("chat",) and chat.transcript.width() > 800
    assert not chat.composer.strategy.isVisible() and "Local: text stays on this computer" in words(chat.composer)
    [table] = view.text.document().rootFrame().childFrames()
    assert (table.rows(), table.columns()) == (2, 2) and "|" not in view.text.toPlainText()
    assert table.cellAt(1, 0).firstCursorPosition().block().text() == "Ingrid Halvorsen"
    citation = spot(view.text, "[")
    QApplication.sendEvent(
        view.text.viewport(), QHelpEvent(QEvent.Type.ToolTip, citation, view.text.mapToGlobal(citation))
    )
    assert SENTENCE in QToolTip.text() and "orvane.md" in QToolTip.text()
    QToolTip.hideText()
    app.until(lambda: not QToolTip.isVisible())
    app.click(view.text.viewport(), at=citation)
    assert app.shell.desk.shown == ("chat", "source") and app.marked_in_source() == SENTENCE

    app.window.close()
    again = launch().open(firms.location)
    assert [each.question for each in again.window.panels["chat"].transcript.views] == [FOUNDER]


def test_hidden_text_is_sent_and_exported_only_when_asked_for(desk, server, tmp_path):
    Connections().save(server.connection(name="desk", retries=0))
    send_to_llm(desk, "What is the gate code?")
    dialog = desk.dialog()
    assert not dialog.hidden_text.isChecked() and "walrus" not in dialog.exact.toPlainText()
    dialog.hidden_text.click()
    desk.settle()
    server.reply("It is walrus.", "Peter Lang. And the code is walrus.", "She does, by all accounts.")
    desk.press(dialog, "Send")
    assert "walrus" in server.chats[0].prompt

    chat = desk.window.panels["chat"]
    chat.composer.field.setPlainText("Who works at Norvik Shipping?")
    desk.click(chat.composer.preview)
    dialog = desk.dialog()
    dialog.hidden_text.click()
    desk.settle()
    for tick in dialog.ticks.values():
        tick.setChecked(tick.accessibleName() == "people.md")
    desk.settle()
    desk.press(dialog, "Send")
    repeating = chat.transcript.views[-1]
    assert {source.quote.document for source in repeating.answer.sources} == {"people.md"}
    clean = ask(desk, "Who leads Pellam Audit?")
    assert "walrus" not in server.chats[2].prompt

    def exported(view, *, with_hidden_text=False):
        out = tmp_path / f"{view.turn.id}-{with_hidden_text}.html"
        view.export()
        dialog = desk.dialog()
        dialog.hidden_text.setChecked(with_hidden_text)
        dialog.file.setText(str(out))
        desk.press(dialog, "Export")
        return out.read_text("utf-8")

    assert "walrus" not in exported(repeating), "it only repeats what an earlier turn drew on"
    assert "the code is walrus" in exported(repeating, with_hidden_text=True)
    assert "by all accounts" in exported(clean)


def test_no_unfinished_answer_looks_complete(app, server):
    server.reply(Say("Ingrid Halvorsen fou", reasoning="Look at the first source.", hang=True))
    chat = begin(app, FOUNDER)
    view = chat.transcript.views[0]
    app.until(lambda: view.text.toPlainText() == "Ingrid Halvorsen fou")
    assert view.reasoning.text() == "Look at the first source." and not view.reasoning.isVisible()
    assert not chat.composer.send.isVisible() and not chat.new.isEnabled()
    app.press(chat, "Stop")
    assert server.hung_up.wait(10) and "Incomplete: stopped" in words(view)
    app.click(view.reasoning_fold.link)
    assert view.reasoning.isVisible() and not view.good.isEnabled()

    verdicts = {
        "Incomplete: cut off": Say("Ingrid Halv", finish="length"),
        "Incomplete: broken off": Say("Ingrid", error="out of memory"),
        "No answer": Say(""),
    }
    for verdict, reply in verdicts.items():
        server.reply(reply)
        assert verdict in words(ask(app, FOUNDER))
    chat.open_chat(chat.name)
    app.settle()
    app.until(lambda: all(view.verdict.isVisible() for view in chat.transcript.views))
    assert [view.verdict.title.text() for view in chat.transcript.views] == ["Incomplete: stopped", *verdicts]

    chat.new_chat()
    server.reply(Fail(400, "Too <b>unwell</b>"), citing("Ingrid Halvorsen {}."))
    assert "Too <b>unwell</b>" in words(ask(app, FOUNDER))
    app.press(chat, "Try again")
    assert [view.answer.status for view in chat.transcript.views] == ["complete"]

    Connections().save(server.connection("openai", name="desk"))
    app.shell.desk.arrange(["graph"])
    server.reply(Say("", finish="content_filter"))
    assert "The model refused" in words(ask(app, FOUNDER))


def test_an_agents_steps_show_live_and_a_remote_llm_is_always_previewed(app, server):
    Connections().save(server.connection(name="far", model="big:cloud"))
    chat = app.panel("chat")
    choose(chat.composer.picker.box, "far")
    choose(chat.composer.strategy, "agent")
    assert "Remote: text goes to ollama.com" in words(chat)
    begin(app, FOUNDER)
    dialog = app.dialog()
    app.settle()
    assert not server.requests and "This is the first request" in words(dialog)
    server.reply(Say(calls=[("entity", {"name": "Orvane Logistics"})]), Say(hang=True))
    dialog.confirm.click()
    view = chat.transcript.views[0]
    app.until(lambda: "Looked up an entity\nOrvane Logistics" in words(view) and len(server.chats) == 2)
    assert chat.busy
    app.qtbot.keyClick(chat.composer.field, Qt.Key.Key_Escape)
    app.settle()
    assert "Incomplete: stopped" in words(view) and "Steps: 1" in words(view) and not view.trace.isVisible()
    app.click(view.trace_fold.link)
    app.click(view.trace.layout().itemAt(0).widget())
    assert "Ingrid Halvorsen" in words(view.trace)


def test_chats_are_listed_reopened_exported_and_deleted(app, server, firms, tmp_path):
    server.reply(citing("Ingrid Halvorsen {}."), "Tarnwick Holdings.")
    ask(app, FOUNDER)
    ask(app, "And who acquired it?")
    assert FOUNDER in server.chats[1].prompt
    chat = app.panel("chat")
    app.click(chat.new)
    choose(chat.composer.memory, "buffer")
    ask(app, "Who leads Tarnwick Holdings?")
    assert FOUNDER not in server.chats[2].prompt

    app.press(chat, "All chats")
    assert [info.turns for info in chat.history.chats] == [1, 2]
    app.click(app.card(chat.history.feed, FOUNDER))
    assert [view.text.toPlainText()[:8] for view in chat.transcript.views] == ["Ingrid H", "Tarnwick"]
    assert chat.composer.memory.currentData() == "buffer-summary"
    for step, first in (("back", "Who leads Tarnwick Holdings?"), ("forward", FOUNDER)):
        app.do(step)
        assert chat.transcript.views[0].question == first

    app.press(chat, "All chats")
    export, delete = app.card(chat.history.feed, FOUNDER).findChildren(QAbstractButton)
    app.click(export)
    app.dialog().selectFile(str(tmp_path / "chat.md"))
    app.dialog().accept()
    app.settle()
    assert "orvane.md" in (tmp_path / "chat.md").read_text("utf-8")
    app.click(delete)
    app.press(app.dialog(), "Delete")
    assert [info.turns for info in firms.chats.all()] == [1] and not chat.transcript.views
    assert FOUNDER not in words(chat)


def test_the_memory_graph_is_shown_and_erased(app, firms):
    chat = app.panel("chat")
    choose(chat.composer.memory, "graph")
    ask(app, "My name is Olga. I work at Yandex. I am interested in React.")
    app.do("memory")
    dialog = app.dialog()
    assert {fact.value for fact in dialog.facts} == {"Olga", "Yandex", "React"}
    app.click(next(b for b in dialog.findChildren(QAbstractButton) if b.accessibleName() == "Erase Yandex"))
    app.press(app.dialog(), "Erase")
    assert {fact.value for fact in firms.chats.facts()} == {"Olga", "React"}
    assert "Yandex" not in words(dialog) + words(chat) and "Olga" in words(chat)
    app.press(dialog, "Erase everything…")
    app.press(app.dialog(), "Erase")
    assert firms.chats.facts() == [] and "Nothing is remembered" in words(dialog)


def test_leaving_the_workspace_ends_the_answer(app, server, workspace):
    server.reply(Say("Ingrid", hang=True))
    chat = begin(app, FOUNDER)
    app.until(lambda: server.chats)
    app.open(workspace.location)
    assert server.hung_up.wait(10) and not chat.busy and not chat.transcript.views


def test_markup_stays_text_and_only_real_citations_are_links(qtbot):
    hostile = '<img src="http://127.0.0.1:9/a.png"> <a href="file:///x">x</a> ![b](http://127.0.0.1:9/b) [2](http://x)'
    text = AnswerText()
    qtbot.addWidget(text)
    text.settle(f"# Title\n\n- **Bold [1]** and `list[2]`\n{hostile} [2, 7]", {1: "One.", 2: "Two."})
    assert text.toPlainText() == f"Title\n• Bold [1] and list[2]\n{hostile} [2, 7]"
    assert re.findall('<a href="(.*?)"', text.toHtml()) == ["source:1", "source:2"] and "<img" not in text.toHtml()


def test_what_the_workspace_says_is_put_into_russian(russian):
    from explorer.model.chat import UserFact

    sources = [
        Source(1, Quote("а.md", None, 0, 9, "Один два.")),
        Source(2, Quote("б.md", None, 0, 9, "Три и четыре и пять.")),
    ]
    answers = "«Такого там {нет} совсем» [1], «Три и четыре и пять» [1], 1,5 и 77 [3].", "Без ссылок."
    warnings = [localised(warning) for answer in answers for warning in check_citations(answer, sources)[1]]
    assert len(warnings) == 5 and not re.search("[a-z]", "".join(warnings))
    assert "Этого нет в указанных источниках: 1,5, 77." in warnings
    names = [*map(step_title, TOOLS), *(relation_of(UserFact("", relation, "")) for relation in RELATIONS)]
    assert not re.search("[a-z]", "".join(names))
