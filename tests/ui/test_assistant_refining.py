from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from explorer.ui.shell.state import Selection
from tests.llm.fake_server import Fail, Say
from tests.ui.assisting import app, words  # noqa: F401

# ruff: noqa: F811

NOTHING = {"entities": [], "relations": []}
BAROMETERS = {
    "entities": [{"name": "barometers", "type": "product"}, {"name": "Daniel Mercer", "type": "person"}],
    "relations": [
        {"source": "Daniel Mercer", "type": "collects", "target": "barometers", "quote": "He collects barometers."}
    ],
}


def test_chosen_files_are_estimated_refined_and_taken_back(app, server, firms):
    app.do("refine")
    dialog = app.dialog()
    assert "Tick the files" in words(dialog) and not dialog.confirm.isEnabled()
    for name in ("private/mercer.md", "tarnwick.md"):
        dialog.files.findItems(name, Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    app.settle()
    assert "2 passages to send\nTokens: ≈" in words(dialog) and not server.requests

    server.reply(BAROMETERS, Say("{", finish="length"))
    app.press(dialog, "Refine")
    report = app.dialog()
    assert "Failed: 1" in [label.text() for label in report.findChildren(QLabel)]
    assert "tarnwick.md\nThe reply was cut off" in words(report.feed)
    assert "collects" in app.state.counts.value.relation_types and len(server.chats) == 2
    server.reply(NOTHING)
    app.press(report, "Try these again")
    assert len(server.chats) == 3 and "Taken from earlier runs" in words(app.dialog())

    app.press(app.dialog(), "Undo…")
    app.press(app.dialog(), "Take out")
    assert "collects" not in firms.graph.counts().relation_types and "taken out" in app.banner()

    app.state.selection.set(Selection((firms.graph.top_nodes(1, roles=["document"])[0].id,)))
    app.do("refine")
    assert app.dialog().by_file.isChecked() and "Estimate\n" in words(app.dialog()) and app.dialog().confirm.isEnabled()


def test_a_run_on_the_selection_can_be_cancelled_and_continued(app, server):
    app.state.select(app.node("Orvane Logistics").id)
    app.do("refine")
    dialog = app.dialog()
    assert dialog.by_entity.isChecked() and "2 passages to send" in words(dialog)
    app.click(dialog.themes, at=dialog.themes.rect().center() - dialog.themes.rect().topRight() * 0.45)
    assert "theme" in dialog.estimate.words.text()
    server.reply(NOTHING, Say(hang=True))
    dialog.confirm.click()
    activity = app.window.activity
    app.until(lambda: activity.text.text() == "Refining passage 2 of 2" and len(server.chats) == 2)
    assert not app.shell.actions["refine"].isEnabled()
    app.click(activity.cancel)
    assert "What was refined so far is kept" in app.banner() and app.shell.actions["refine"].isEnabled()

    server.reply(Fail(401))
    app.press(app.window.banner, "Continue")
    assert "refused access" in app.banner()
    server.reply(NOTHING)
    server.default = "Firms that carry fish."
    app.press(app.window.banner, "Try again")
    assert "Themes summarised" in words(app.dialog())
    assert sum("frozen fish" in chat.prompt and "format" in chat.body for chat in server.chats) == 1
