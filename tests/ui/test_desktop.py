from collections import Counter

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from explorer.ui.features.appearance.menus import set_theme
from explorer.ui.features.workspaces import opening
from explorer.ui.shell.locations import location_name
from explorer.ui.shell.samples import sample_location
from explorer.ui.widgets.theme import DARK, LIGHT


def test_the_next_start_is_as_the_last_one_ended(opened, launch, tmp_path):
    def background(app):
        return app.canvas.picture.image.pixelColor(2, 2).name()

    assert background(opened) == LIGHT.canvas
    set_theme(opened.shell, "dark")
    opened.panel("files")
    assert background(opened) == DARK.canvas
    opened.keys("Alt+2", "Ctrl+\\", "Ctrl+2")

    location = opened.shell.location
    opened.open(tmp_path / "absent.graph")
    assert "There is no workspace at" in opened.banner()
    assert opened.shell.location == location
    opened.window.close()

    again = launch()
    opening.start(again.shell, None)
    again.settle()
    assert again.shell.location == location
    assert again.window.panels["files"].isVisible()
    assert again.window.panels["entities"].isVisible()
    assert background(again) == DARK.canvas


def test_the_first_start_is_on_the_samples(launch, monkeypatch):
    app, asked = launch(), []
    monkeypatch.setattr(app.shell, "open", lambda location, **how: asked.append((location, how["create"])))
    opening.start(app.shell, None)
    assert asked == [(sample_location("due-diligence"), True)]


def test_no_two_actions_share_a_shortcut(launch):
    keys = Counter(key.toString() for action in launch().window.findChildren(QAction) for key in action.shortcuts())
    assert len(keys) > 25
    assert [key for key, count in keys.items() if count > 1] == []


def test_a_password_in_an_address_is_not_shown():
    assert location_name("bolt://ada:secret@127.0.0.1:7687#cases") == "bolt://127.0.0.1:7687#cases"


def test_the_installation_is_checked_and_its_report_copied(launch):
    app = launch()
    app.do("doctor")
    app.press(app.dialog(), "Copy")
    lines = QApplication.clipboard().text().splitlines()
    assert lines[0].startswith("✓ Version: ") and any(line.startswith("✓ Logs: ") for line in lines)
