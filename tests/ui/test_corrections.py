from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QListWidget, QPlainTextEdit

from explorer.ui.shell.finder import Finder
from explorer.ui.shell.state import Selection

ORVANE = "Orvane Logistics"


def correct(app, names, action, verb, fill=lambda dialog: None):
    app.state.select(*(app.node(name).id for name in names))
    app.do(action)
    dialog = app.dialog()
    fill(dialog)
    app.press(dialog, verb)


def type_in(text):
    return lambda dialog: dialog.findChild(QLineEdit).setText(text)


def test_every_correction_shows_at_once_and_is_undone_exactly(opened):
    def graph():
        whole = opened.shell.workspace.graph
        return whole.subgraph([node.id for node in whole.top_nodes(1000)])

    before, inspector = graph(), opened.window.panels["inspector"]
    assert not opened.shell.actions["undo"].isEnabled()
    correct(opened, ["Rotterdam"], "rename", "Rename", type_in("Роттердам"))
    correct(opened, ["Роттердам"], "retype", "Save", lambda dialog: dialog.findChild(QComboBox).setEditText("port"))
    assert opened.node("Роттердам").type == "port"
    correct(
        opened, ["Роттердам"], "note", "Save", lambda dialog: dialog.findChild(QPlainTextEdit).setPlainText("Check")
    )
    correct(opened, ["Роттердам"], "tag", "Add", type_in("risk"))
    assert {"Check", "risk"} <= set(inspector.feed.texts())

    correct(opened, ["Ingrid Halvorsen", "Pellam Audit"], "relate", "Add")
    [added] = [relation for relation in opened.canvas.scene.relations if relation.origin == "user"]
    assert added.key[:3] == (opened.node("Ingrid Halvorsen").id, "works_at", opened.node("Pellam Audit").id)
    opened.state.selection.set(Selection(relation=added))
    opened.do("reject")
    assert added not in opened.canvas.scene.relations

    correct(opened, ["Nicosia", ORVANE], "merge", "Merge")
    assert "Nicosia" not in opened.shown()
    assert "Nicosia" in opened.node(ORVANE).aliases

    def first_document(dialog):
        dialog.findChild(QListWidget).item(0).setCheckState(Qt.CheckState.Checked)
        type_in("The other Orvane")(dialog)

    correct(opened, [ORVANE], "split", "Split", first_document)
    assert opened.state.selection.value.nodes == (opened.node("The other Orvane").id,)
    opened.state.select(opened.node("Limassol").id)
    opened.do("reject")
    assert "Limassol" not in opened.shown()

    correct(opened, [ORVANE], "retype", "Save", lambda dialog: dialog.findChild(QComboBox).setEditText("не тип"))
    assert "cannot be a type" in opened.banner()
    assert "Reject “Limassol”" in opened.panel("review").feed.texts()
    while opened.shell.actions["undo"].isEnabled():
        opened.do("undo")
    assert graph() == before
    assert {"Rotterdam", "Nicosia", "Limassol"} <= opened.shown()
    opened.do("redo")
    assert "Роттердам" in opened.shown()


def test_a_suggested_merge_is_accepted_from_the_review_panel(launch, workspace, write_folder):
    files = {"a.md": "Jonathan Whitaker works at Pellam Audit.", "b.md": "Jonathon Whitaker lives in London."}
    workspace.ingest(write_folder(files), vectors=False)
    app = launch().open(workspace.location)
    app.press(app.panel("review"), "Merge")
    assert len([name for name in app.shown() if "Whitaker" in name]) == 1
    assert "No names look alike enough to ask about." in app.panel("review").feed.texts()


def test_review_lists_what_could_not_be_placed(launch, workspace, write_folder, server):
    workspace.ingest(write_folder({"a.txt": "Peter Brandt works at Calder Bank. Rain fell."}), vectors=False)
    advises = {"source": "Peter Brandt", "type": "advises", "target": "Calder Bank", "quote": "works at Calder Bank"}
    server.reply({"relations": [advises]})
    workspace.refiner.refine(server.connection())
    workspace.edits.note("Peter Brandt", "Call him.")
    workspace.edits.rename("Peter Brandt", "The clerk")
    workspace.ingest(write_folder({"a.txt": "Peter Bland works at Calder Bank. Rain fell."}), vectors=False)
    app = launch().open(workspace.location)
    review = app.panel("review")
    assert "1 of the LLM's relations lost its sentence. Refine the file again." in review.feed.texts()
    app.press(review, "Place on…")
    dialog = app.dialog()
    finder = dialog.findChild(Finder)
    finder.set_node(app.node("Peter Bland"))
    finder.chosen.emit(finder.node)
    app.press(dialog, "Place")
    assert app.node("Peter Bland").note == "Call him."
    app.press(review, "Discard")
    assert workspace.edits.unplaced() == []
