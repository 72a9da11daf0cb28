from PySide6.QtWidgets import QStatusBar

from explorer.ui.features.storage import jobs
from tests.ui.assisting import words


def test_the_copy_made_before_a_neo4j_upgrade_is_listed_and_asks_for_its_server(launch, tmp_path):
    (dump := tmp_path / "deal.1a2b3c.before-upgrade-1.neo4j").touch()
    app = launch()
    app.do("restore")
    chooser = app.dialog()
    assert chooser.nameFilters() == ["Backups (*.graph *.neo4j)"]
    chooser.selectFile(str(dump))
    chooser.accept()
    assert app.dialog().place().store == "neo4j" and dump.name in words(app.dialog())


def test_that_a_password_is_not_kept_is_told_once_the_workspace_is_open(launch, workspace, monkeypatch):
    app = launch()
    opening = app.shell.open
    monkeypatch.setattr(jobs, "sign_in", lambda place: False)
    monkeypatch.setattr(app.shell, "open", lambda *_, **__: opening(workspace.location))
    app.do("store")
    app.press(app.dialog(), "Open")
    assert "no system keyring" in app.banner() and not app.window.findChild(QStatusBar)
