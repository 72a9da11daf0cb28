import json
import re
import shutil

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from explorer.graph.palette import type_color
from explorer.ingest.readers import read
from explorer.settings import samples_folder
from explorer.ui.features.workspaces.welcome import Welcome


def test_from_a_dropped_folder_to_an_exported_result(launch, qtbot, tmp_path):
    folder = shutil.copytree(samples_folder() / "due-diligence", tmp_path / "досье")
    app = launch()
    assert app.shell.part(Welcome).isVisible()
    progress = []
    app.window.activity.changed.connect(lambda: progress.append(app.window.activity.text.text()))

    assert app.drop(folder) == Qt.DropAction.CopyAction
    app.dialog().learned_facts.setChecked(False)
    app.press(app.dialog(), "Build")
    assert app.banner().startswith("Up to date. Files read: 13")
    assert any(line.startswith("Reading files") for line in progress)
    assert any(line.startswith("Computing vectors") for line in progress)
    assert app.window.windowTitle().startswith("досье")
    assert {"Orvane Logistics", "Tarnwick Holdings"} <= app.shown()

    panel = app.panel("question")
    qtbot.keyClicks(panel.field, "Who owns the company that acquired Orvane Logistics?")
    qtbot.keyClick(panel.field, Qt.Key.Key_Return)
    app.settle()
    result = panel.found.result
    assert result.warnings == ()
    assert {"orvane-profile.md", "registry-extract.txt"} <= {hit.passage.document for hit in result.hits}
    assert app.node("Tarnwick Holdings").id in app.state.highlight.value.nodes

    app.click(app.card(panel.feed, "orvane-profile.md"))
    source = app.window.panels["source"]
    assert source.isVisible()
    assert app.marked_in_source() == source.spot.quote.text != ""

    app.click(panel.export)
    dialog = app.dialog()
    dialog.file.setText(str(tmp_path / "answer.html"))
    app.press(dialog, "Export")
    page = (tmp_path / "answer.html").read_text("utf-8")
    lead = json.loads(re.search('<script id="data".*?>(.*?)</script>', page)[1])["about"]["lead"]
    assert "Tarnwick Holdings" in page and lead["quotes"] and lead["edges"]
    assert str(tmp_path) not in page
    assert app.banner().startswith("Saved answer.html")


def test_the_view_and_the_selection_export_what_is_shown(opened, tmp_path):
    def export(scope, ending, name):
        opened.do("export")
        dialog = opened.dialog()
        dialog.scope.setCurrentIndex(dialog.scope.findData(scope))
        dialog.file.setText(str(tmp_path / name))
        dialog.format.setCurrentIndex(dialog.format.findData(ending))
        opened.press(dialog, "Export")
        return tmp_path / f"{name}.{ending}"

    opened.click_node("Tarnwick Holdings")
    opened.do("hide")
    view = export("view", "json", "view")
    assert {node["id"] for node in json.loads(view.read_bytes())["nodes"]} == opened.canvas.scene.index.keys()
    assert "Tarnwick Holdings" not in view.read_text("utf-8")

    opened.state.select(opened.node("Orvane Logistics").id, opened.node("Rotterdam").id)
    chosen = json.loads(export("selection", "json", "chosen").read_bytes())
    assert {node["name"] for node in chosen["nodes"]} == {"Orvane Logistics", "Rotterdam"}
    picture = export("view", "png", "picture")
    image = QImage(str(picture))
    assert image.width() >= 2560 and round(image.width() / image.height() * 9) == 16
    # The title is at the top, and the legend at the bottom. The selection fades nothing.
    for band in (range(image.height() // 9), range(image.height() * 9 // 10, image.height())):
        assert any(image.pixelColor(x, y).lightness() < 128 for x in range(0, image.width() // 4, 8) for y in band)
    opened.state.select(opened.node("Rotterdam").id)
    assert QImage(str(export("view", "png", "other"))) == image
    assert read(picture).reason.startswith("Skipped: this program wrote it")

    before = view.read_bytes()
    export("selection", "json", "view")
    assert opened.dialog().windowTitle() == "Replace the file?"
    assert view.read_bytes() == before

    opened.dialog().reject()
    opened.dialog().reject()
    export("view", "png", "missing/picture")
    assert opened.banner().startswith("Cannot write")


def test_the_command_saves_a_screenshot_or_says_why_not(command, samples_graph, tmp_path):
    home = {"GRAPHRAG_EXPLORER_HOME": str(tmp_path / "home")}
    workspace = shutil.copy(samples_graph, tmp_path / "a.graph")
    done = command("gui", "-w", workspace, "--screenshot", tmp_path / "window.png", env=home)
    assert done.returncode == 0, done.stderr
    image = QImage(str(tmp_path / "window.png"))
    # Above the legend, which has the same colours.
    spots = [(x, y) for x in range(0, image.width(), 2) for y in range(0, image.height() * 2 // 3, 2)]
    assert {type_color("organization"), type_color("person")} <= {image.pixelColor(*spot).name() for spot in spots}

    (tmp_path / "notes.graph").write_text("Not a workspace. " * 20)
    failed = command("gui", "-w", tmp_path / "notes.graph", "--screenshot", tmp_path / "none.png", env=home)
    assert failed.returncode == 1
    assert "is not a GraphRAG Explorer workspace" in failed.stderr
    assert "Traceback" not in failed.stderr
