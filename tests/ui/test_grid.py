"""The review grid in the window."""

import shutil
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from explorer import Filter
from explorer.llm.connections import Connections
from tests.retrieval.test_grid import AUDIT, LAW, LEASE, deals_graph, sheet  # noqa: F401


def test_questions_are_added_stopped_opened_pinned_valued_exported_and_kept(launch, deals_graph, tmp_path, server):  # noqa: F811
    def shown(row):
        return [tab.cells.index(row, at).data() for at in range(tab.cells.columnCount())]

    def choose(at, text):
        next(action for action in tab.menu_at(at).actions() if action.text() == text).trigger()

    Connections().save(server.connection(name="desk", retries=0))
    app = launch().open(shutil.copy(deals_graph, tmp_path))
    tab = app.panel("grid")
    tab.field.setPlainText(f"{LAW}\nrent?")
    app.qtbot.keyClick(tab.field, Qt.Key.Key_Return)
    app.click(tab.stop)
    assert tab.resume.isVisible() and not tab.export.isEnabled()
    app.click(tab.resume)
    assert [shown(row)[0] for row in range(3)] == [LEASE, "No answer found", "File not read in full"]

    tab.edit(1)
    app.dialog().findChild(QLineEdit).setText(AUDIT)
    app.dialog().accept()
    choose(0, "Remove the question")
    app.settle()
    assert shown(0) == ["The Landlord may audit the books of the Tenant once a year."]
    app.do("undo")
    assert app.shell.workspace.grid.questions() == [LAW, AUDIT]

    server.default = '{"value": "Scotland"}'
    app.click(tab.values)
    assert not server.chats
    app.click(app.dialog().confirm)
    assert shown(0)[0] == f"Scotland · {LEASE}"

    pins = []
    app.shell.pin_requested.connect(pins.append)
    app.click(tab.table.viewport(), at=tab.table.visualRect(tab.cells.index(0, 0)).center())
    assert app.marked_in_source() == LEASE
    app.click(tab.pin)
    assert (pins[0].title, [block.line.text for block in pins[0].blocks]) == (LAW, ["Scotland", LEASE])

    app.state.filters.set(replace(app.state.filters.value, within=Filter(paths=("deals/l*",))))
    app.settle()
    app.click(tab.export)
    app.dialog().file.setText(str(out := tmp_path / "grid.xlsx"))
    app.dialog().accept()
    app.settle()
    assert [row[:2] for row in sheet(out)] == [["File", LAW], ["deals/lease.md", f"Scotland\n{LEASE}"]]
    app.click(tab.values)
    app.press(app.dialog(), "Remove all values")
    assert shown(0)[0] == LEASE
