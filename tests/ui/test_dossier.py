"""From a node's menu to its dossier, its timeline and the graph on a date."""

import json
import shutil

from PySide6.QtCore import QPoint, QRectF

from explorer import Filter
from explorer.ui.features.graph.as_of import AsOfBar
from explorer.ui.features.graph.overlays import Legend
from explorer.ui.features.graph.page import show_menu
from explorer.ui.shell.pinning import PIN_KEY
from explorer.ui.shell.state import Filters
from tests.dossier.conftest import holdings_graph  # noqa: F401
from tests.ui.assisting import words


def test_a_dossier_a_timeline_and_the_slider(launch, holdings_graph, tmp_path):  # noqa: F811
    app = launch().open(shutil.copy(holdings_graph, tmp_path))
    app.click_node("Tessaly Sports Ltd")
    show_menu(app.shell, QPoint())
    app.menu()["Dossier"].trigger()
    app.window.activateWindow()
    app.settle()
    dossier = app.window.panels["dossier"]
    line = app.card(dossier.feed, "12%: Imre Kaldor")
    app.click(line, at=QPoint(12, 8))
    app.until(lambda: app.marked_in_source() == "Imre Kaldor owns 80% of Arlen Holdings Ltd.")
    line.setFocus()
    app.keys(PIN_KEY)
    app.click(line.parentWidget().pin)
    app.press(dossier, "Save as…")
    app.dialog().file.setText(str(out := tmp_path / "dossier.md"))
    app.dialog().accept()
    app.window.activateWindow()
    app.settle()
    assert "52%" in out.read_text("utf-8")

    app.press(dossier, "On the time axis")
    timeline = app.window.panels["timeline"]
    app.click(timeline.documents, at=QPoint(6, timeline.documents.height() // 2))
    assert [row[0] for row in timeline.model.rows] == ["2013", "2018", "2020", "2021-05", "2022-06"]
    loan = next(shape for shape in timeline.axis.axis.shapes if shape.events == (4,))
    app.click(timeline.axis, at=QRectF(*loan[:4]).center().toPoint())
    app.until(lambda: "lent $5 million" in app.marked_in_source())
    timeline.axis.setFocus()
    app.keys("+", "Right", "Right", "Right")
    assert [row[0] for row in timeline.model.rows] == ["2018", "2020", "2021-05", "2022-06"]
    app.keys(PIN_KEY)
    pins = [finding.pin for finding in app.shell.workspace.findings.all()]
    assert [pin.title.partition(": ")[2] for pin in pins] == ["Ultimate owners", "Owners", "Timeline"]
    assert [len(pins[0].blocks[0].rows), len(pins[2].blocks[1].rows)] == [1, 4]

    def drawn():
        scene = app.canvas.scene
        return {(app.state.view.value.nodes[r.source].name, r.type): r.qualifiers for r in scene.relations}

    app.do("as_of")
    bar = app.shell.part(AsOfBar)
    assert drawn()["Imre Kaldor", "owns"].share == 80 and ("Olga Brandt", "works_at") not in drawn()
    app.keys("Home", "Right")
    assert bar.day.text() == "2013-01-01" and not drawn()["Olga Brandt", "works_at"].ended
    assert drawn()["Imre Kaldor", "owns"].share == 51 and ("Dunmore Bank", "lent_to") not in drawn()
    assert "undated" in [entry[0] for entry in app.shell.part(Legend).entries]
    app.do("export")
    app.dialog().format.setCurrentIndex(app.dialog().format.findData("json"))
    app.dialog().file.setText(str(out := tmp_path / "then.json"))
    app.dialog().accept()
    app.window.activateWindow()
    app.settle()
    assert json.loads(out.read_text("utf-8"))["as_of"] == "2013-01-01"
    bar.day.setFocus()
    bar.day.selectAll()
    app.type("soon")
    app.keys("Return")
    assert "not a date" in app.banner() and bar.day.text() == "2013-01-01"
    app.do("undo")
    assert bar.isHidden() and drawn()["Olga Brandt", "works_at"].ended


def test_a_dossier_its_file_and_a_timeline_keep_to_the_filters(launch, holdings_graph, tmp_path):  # noqa: F811
    def only(*paths):
        app.state.filters.set(Filters(within=Filter(paths=paths)))
        app.settle()

    app = launch().open(shutil.copy(holdings_graph, tmp_path))
    dossier = app.panel("dossier")
    dossier.turn_to(app.node("Arlen Holdings Ltd").id)
    app.settle()
    assert "Vera Lind" in words(dossier) and "pass the filters" not in words(dossier)
    only("2019*")
    assert "51%" in words(dossier) and "Vera Lind" not in words(dossier) and "pass the filters" in words(dossier)
    app.press(dossier, "Save as…")
    app.dialog().file.setText(str(out := tmp_path / "dossier.md"))
    app.press(app.dialog(), "Save")
    saved = out.read_text("utf-8")
    assert "51%" in saved and "Vera Lind" not in saved and "Some of the material was withheld" in saved
    only("letter.txt")
    assert "Nothing about it is left" in words(dossier) and not dossier.save.isEnabled()

    only("2019*")
    timeline = app.panel("timeline")
    assert {row[2] for row in timeline.model.rows} == {"2019-03-01 register.txt"}
    only()
    assert "2023-03-01 register.txt" in {row[2] for row in timeline.model.rows}
