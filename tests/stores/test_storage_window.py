"""Choosing a store, copying and Cypher, as a user does them in the window."""

import shutil
from contextlib import closing

import pytest
from PySide6.QtWidgets import QLineEdit

from explorer.workspace.opening import open_store
from tests.stores.evidence import fill
from tests.ui.conftest import launch  # noqa: F401


@pytest.fixture
def app(launch, tmp_path):  # noqa: F811
    with closing(open_store(str(tmp_path / "local.graph"), create=True, kind=None)) as store:
        fill(store)
    return launch().open(tmp_path / "local.graph")


def test_copy_to_neo4j_and_query_it(app, neo4j, monkeypatch, tmp_path):
    monkeypatch.delenv("NEO4J_PASSWORD")
    address, name = neo4j.fresh("a").split("#")
    panel = app.panel("cypher")
    assert not panel.query.isVisible()
    app.press(panel, "Copy workspace to…")
    dialog = app.dialog()
    dialog.address.setText(address), dialog.name.setText(name), dialog.username.setText(neo4j.username)
    dialog.password.setText("wrong")
    app.press(dialog, "Make the copy")
    assert dialog.isVisible()
    assert dialog.problem.text() == "The server did not accept this user and password."
    dialog.password.setText(neo4j.password)
    app.press(dialog, "Test")
    assert dialog.outcome.text().startswith("Connected.")
    app.press(dialog, "Make the copy")
    assert app.banner() == f"Copied to {address}#{name}."
    app.press(app.window.banner, "Open the copy")
    assert (app.shell.location, "北京" in app.shown()) == (f"{address}#{name}", True)

    app.press(app.panel("cypher"), "Run")
    assert sorted(panel.cells.rows) == [
        ["(:Person Ida)", "[:LEADS]", "(:Organization Acme)", "1.585"],
        ["(:Person Пётр)", "[:NOT_LEADS]", "(:Organization Acme)", "1.0"],
    ]
    app.press(panel, "Show as a graph")
    assert app.shown() == {"Ida", "Пётр", "Acme"}
    panel.query.setPlainText("CREATE (:Made)")
    app.press(panel, "Run")
    assert (panel.cells.rows, panel.draw_button.isEnabled()) == ([], False)
    assert panel.problem.text().startswith("Only queries that read")

    app.shell.settings.sync()
    files = [file for file in (tmp_path / "home").rglob("*") if file.is_file()]
    assert any(name.encode() in file.read_bytes() for file in files)
    assert not any(neo4j.password.encode() in file.read_bytes() for file in files)


def test_a_new_workspace_in_neo4j(app, neo4j):
    app.do("store")
    dialog = app.dialog()
    dialog.address.setText(location := neo4j.fresh("a"))
    app.press(dialog, "Open")
    assert (app.shell.location, app.shell.workspace.status()) == (location, [])


def test_a_folder_and_a_file(app, tmp_path):
    pytest.importorskip("fast_graphrag", reason="the fast-graphrag extra is not installed")
    shutil.copy(app.shell.location, tmp_path / "taken.graph")
    for action, store, path in [("copy", "sqlite", "taken.graph"), ("store", "fast-graphrag", "new")]:
        app.do(action)
        dialog = app.dialog()
        dialog.store.setCurrentIndex(dialog.store.findData(store))
        assert (dialog.address.isVisible(), dialog.confirm.isEnabled()) == (False, False)
        dialog.path.setText(str(tmp_path / path))
        app.click(dialog.confirm)
        assert ("already holds a workspace" in app.banner()) == (action == "copy")
    assert (app.shell.location, (tmp_path / "new").is_dir()) == (str(tmp_path / "new"), True)


def test_back_up_restore_and_salvage(app, tmp_path):
    def choose(name):
        dialog = app.dialog()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / name))
        dialog.accept()
        app.settle()

    app.do("back_up")
    choose("backup.graph")
    assert app.banner() == f"Backed up to {tmp_path / 'backup.graph'}."
    app.shell.workspace.edits.rename("Ida", "A slip")
    app.shell.refresh()
    app.until(lambda: "A slip" in app.shown())

    app.do("restore")
    choose("backup.graph")
    app.press(app.dialog(), "Restore")
    app.until(lambda: "Ida" in app.shown())
    assert "local.before-restore-" in app.banner()

    app.do("salvage")
    choose("backup.graph")
    choose("saved.graph")
    app.press(app.window.banner, "Open it")
    assert (app.shell.location, "Ida" in app.shown()) == (str(tmp_path / "saved.graph"), True)
