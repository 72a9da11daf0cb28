from itertools import combinations

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from explorer.model.search import Filter
from explorer.ui.features.graph.navigator import Navigator
from explorer.ui.features.graph.overlays import Heading, Legend
from explorer.ui.shell.state import Filters

LEFT, SHIFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.NoModifier
ORVANE, TARNWICK = "Orvane Logistics", "Tarnwick Holdings"


def test_mouse_and_keyboard_on_the_canvas(opened, qtbot):
    canvas, state, orvane = opened.canvas, opened.state, opened.node(ORVANE).id
    total = state.counts.value.entities
    assert canvas.findChild(Heading).tally.text() == f"showing {len(opened.shown())} of {total} entities"
    boxes = [box for box, _, _ in canvas.picture.labels]
    assert len(boxes) > 30
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))

    before = canvas.position_of(orvane)
    opened.drag(canvas, QPoint(8, 100), QPoint(38, 120))
    assert (canvas.position_of(orvane) - before).toPoint() == QPoint(30, 20)
    under, scale = canvas.position_of(orvane), canvas.camera.scale
    turn = QWheelEvent(
        under, under, QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(canvas, turn)
    assert canvas.camera.scale > scale
    assert (canvas.position_of(orvane) - under).manhattanLength() < 0.01
    opened.do("fit")

    opened.click_node(ORVANE)
    opened.click_node(TARNWICK, SHIFT)
    assert state.selection.value.nodes == (orvane, opened.node(TARNWICK).id)
    qtbot.keyClick(canvas, Qt.Key.Key_Escape)
    opened.drag(canvas, QPoint(4, 60), QPoint(canvas.width() - 4, canvas.height() - 4), SHIFT)
    assert len(state.selection.value.nodes) == len(opened.shown())

    state.select(orvane)
    qtbot.keyClick(canvas, Qt.Key.Key_Right)
    opened.settle()
    [reached] = state.selection.value.nodes
    assert canvas.position_of(reached).x() > canvas.position_of(orvane).x()

    start = canvas.position_of(orvane).toPoint()
    opened.drag(canvas, start, start + QPoint(25, 10))
    assert state.view.value.pinned == {orvane}
    assert (canvas.position_of(orvane).toPoint() - start - QPoint(25, 10)).manhattanLength() <= 1
    put = state.view.value.positions[orvane]
    opened.do("rearrange")
    assert state.view.value.positions[orvane] == put

    canvas.setFocus()
    qtbot.keyClick(canvas, Qt.Key.Key_H)
    opened.settle()
    assert ORVANE not in opened.shown()
    opened.do("undo")
    assert ORVANE in opened.shown()


def test_finding_expanding_history_and_saved_views(opened, qtbot):
    state, navigator = opened.state, opened.shell.part(Navigator)
    navigator.show_only([opened.node("Rotterdam").id], "Start")
    opened.settle()
    finder = opened.window.findChild(QLineEdit, "finder")
    qtbot.keyClicks(finder, "Tarnwik holding")
    qtbot.keyClick(finder, Qt.Key.Key_Return)
    opened.settle()
    assert state.selection.value.nodes == (opened.node(TARNWICK).id,)
    assert {"Rotterdam", ORVANE, "Limassol"} <= opened.shown()

    few, places = opened.shown(), dict(state.view.value.positions)
    qtbot.mouseDClick(opened.canvas, LEFT, pos=opened.canvas.position_of(opened.node(ORVANE).id).toPoint())
    opened.settle()
    many = opened.shown()
    assert "Daniel Mercer" in many - few
    assert {node: state.view.value.positions[node] for node in places} == places
    opened.do("collapse")
    assert opened.shown() == few
    opened.do("back")
    assert opened.shown() == many
    opened.do("forward")
    assert opened.shown() == few

    state.filters.set(Filters(node_types=frozenset({"location"})))
    opened.do("save_view")
    dialog = opened.dialog()
    dialog.findChild(QLineEdit).setText("Owners & <b>friends</b>")
    opened.press(dialog, "Save")
    saved, location = opened.shown(), opened.shell.location
    opened.open(location)
    opened.do("home")
    assert opened.shown() > saved
    opened.click(opened.card(opened.panel("explore").feed, "Owners & <b>friends</b>"))
    assert opened.shown() == saved
    assert {node: state.view.value.positions[node] for node in places} == places


def test_filters_tables_and_the_tree(opened):
    state, canvas, panel = opened.state, opened.canvas, opened.panel("filters")
    legend = canvas.findChild(Legend)
    box = legend.boxes(legend.width())[[entry[0] for entry in legend.entries].index("person")]
    opened.click(legend, at=box.center())
    assert "person" not in {node.type for node in canvas.scene.nodes}
    assert not panel.boxes["node_types", "person"].isChecked()
    panel.boxes["relation_types", "located_in"].click()
    panel.weight.setValue(10)
    opened.settle()
    assert canvas.scene.relations
    assert all(r.type != "located_in" and r.weight >= 1 for r in canvas.scene.relations)
    opened.press(canvas, "Reset filters")

    panel.source.setEditText("registry-extract.txt")
    panel.source.lineEdit().editingFinished.emit()
    opened.settle()
    assert TARNWICK in opened.shown()
    assert "Quillon Software" not in opened.shown()
    panel.since.setText("last May")
    panel.since.editingFinished.emit()
    assert state.filters.value.within == Filter(paths=("registry-extract.txt",))
    panel.since.setText("2999")
    panel.since.editingFinished.emit()
    opened.settle()
    assert opened.shown() == set()
    opened.press(canvas, "Reset filters")

    entities = opened.panel("entities")
    entities.table.sortByColumn(2, Qt.SortOrder.AscendingOrder)
    opened.settle()
    mentions = [node.mentions for node in entities.model.rows]
    assert mentions == sorted(mentions)
    assert len(mentions) == state.counts.value.entities
    entities.table.selectRow(len(mentions) - 1)
    assert state.selection.value.nodes == (opened.node(ORVANE).id,)
    state.select(opened.node(TARNWICK).id)
    assert [index.data() for index in entities.table.selectionModel().selectedRows()] == [TARNWICK]
    relations = opened.panel("relations")
    relations.table.selectRow(0)
    assert state.selection.value.relation.weight == max(row.relation.weight for row in relations.model.rows)

    opened.do("tree")
    view = state.view.value
    branches = [r for r in view.relations if r.type == "contains"]
    assert branches
    assert all(view.positions[r.source][0] < view.positions[r.target][0] for r in branches)
    opened.click_node("company")
    lit = {node.name for node, is_lit in zip(canvas.scene.nodes, canvas.emphasis.lit, strict=True) if is_lit}
    assert {"Company profile", "History", "Subsidiaries"} <= lit and not {"Audit letter", "Scope"} & lit
    state.select(branches[0].source)
    opened.do("collapse")
    assert branches[0].target not in state.view.value.nodes
    opened.do("expand")
    assert branches[0].target in state.view.value.nodes
