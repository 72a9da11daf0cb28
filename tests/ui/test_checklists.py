import openpyxl
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from explorer import Workspace
from tests.checklists.files import SHOP, write
from tests.core.graphs import analyse_in_this_process

DOOR = "Alpha,Beta,Status\nOpen the door,It is open,ok\nShut the door,It is shut,ok\n"


def test_working_with_tests(launch, tmp_path, monkeypatch):
    analyse_in_this_process(monkeypatch)
    write(tmp_path, "qa/web/shop.md", SHOP)
    with Workspace(tmp_path / "qa.graph") as workspace:
        report = workspace.ingest(write(tmp_path, "qa/door.csv", DOOR).parent, profile="checklist", vectors=False)
    assert report.guessed == ("door.csv",)
    app = launch().open(tmp_path / "qa.graph")

    def filter_by(tag):
        box = app.panel("filters").tag
        box.setEditText(tag)
        box.lineEdit().editingFinished.emit()
        app.settle()

    # A filter by tag leaves those tests under their sets, and not the others of their passage.
    filter_by("smoke")
    assert app.shown() == {"web", "Shop", "UI", "API", "Cart", "Add a book", "Create an order", "smoke"}
    filter_by("")

    # A selected test keeps its levels lit, and tells its place, fields and tags.
    app.click_node("Wrong password is refused")
    scene = app.canvas.scene
    lit = scene.emphasis(app.state.selection.value, app.state.highlight.value).lit
    names = {node.name for node, is_lit in zip(scene.nodes, lit, strict=True) if is_lit}
    assert names == {"web", "Shop", "UI", "Login", "Wrong password is refused", "negative"}
    details = app.panel("inspector").feed.texts()
    assert {"web", "Shop", "UI", "Login", "account", "Status: passed", "Bug: BUG-12"} <= set(details)

    search = app.panel("question")
    search.mode.setCurrentIndex(search.mode.findData("keyword"))
    search.ask("order")
    app.settle()
    assert "web › Shop › API › Cart" in search.feed.texts()
    lit = {app.state.view.value.nodes[node].name for node in app.state.highlight.value.nodes}
    assert lit == {"web", "Shop", "API", "Cart", "Create an order", "smoke"}

    # The tests of a cell are tagged in one step, and the tag filters.
    coverage = app.panel("coverage")
    assert coverage.grid.header == ["Sets", "Tests", "smoke", "account", "negative", "No tag"]
    assert coverage.grid.rows[1] == ["web › Shop › UI › Cart", 2, 1, 0, 0, 1]
    app.click(coverage.table.viewport(), at=coverage.table.visualRect(coverage.sorted.index(1, 1)).center())
    app.do("tag")
    dialog = app.dialog()
    dialog.findChild(QLineEdit).setText("release")
    app.click(dialog.confirm)
    filter_by("release")
    assert [row[0] for row in app.panel("tests").grid.rows] == ["Add a book", "Remove a book"]
    app.panel("coverage").write(tmp_path / "out.xlsx", ())
    app.settle()
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx")["Coverage"].values)
    assert rows == [("Set", "Tests", "release", "smoke"), ("web › Shop › UI › Cart", 2, 2, 1)]
    filter_by("")

    # The user says which column is the test.
    files = app.panel("files")
    files.tree.setCurrentItem(next(row for row in files.tree.rows() if row.entry.path == "door.csv"))
    app.press(files, "Columns…")
    dialog = app.dialog()
    assert dialog.column.currentText() == "Column 1: Alpha"
    at = dialog.preview.visualRect(dialog.grid.index(1, 1)).center()
    app.click(dialog.preview.viewport(), Qt.KeyboardModifier.NoModifier, at=at)
    app.click(dialog.confirm)
    assert [row[0] for row in app.panel("tests").grid.rows[:2]] == ["It is open", "It is shut"]
