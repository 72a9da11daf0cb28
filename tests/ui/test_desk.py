"""The centre of the window, what leads to it, and what it remembers."""

import json
import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QFrame, QLineEdit

from explorer.model.graph import Quote
from explorer.model.search import Filter
from explorer.settings import app_folder
from explorer.ui.shell.finder import Finder
from explorer.ui.shell.state import Filters
from explorer.ui.widgets import Card, Text
from tests.ui.assisting import words
from tests.ui.papers import TERMINATION

QUESTION = "terminate the sponsorship on written notice"


def ask(app, question):
    app.keys("Ctrl+1", "Ctrl+A")
    app.type(question + "\r")
    return app.window.panels["question"]


def test_pages_take_the_centre_alone_or_in_pairs_and_back_covers_them_all(desk):
    window, pages, tabs = desk.window, desk.shell.desk, desk.window.bar.tabs
    assert [key for key, tab in tabs.items() if tab.isVisible()] == ["graph", "tables", "chat", "source", "memo"]
    rail = [tab.text() for tab in window.findChild(QFrame, "rail").findChildren(QAbstractButton)]
    assert rail == ["Ask", "Files", "Explore", "Paths", "Filters", "Review", "Find"]

    width = desk.canvas.width()
    assert not window.details.isVisible() and width > 850
    desk.click_node("Olga Brandt")
    assert window.details.isVisible() and desk.canvas.width() < width - 250
    desk.click(desk.card(window.panels["inspector"].feed, "leads Pellam Audit"))
    assert pages.shown == ("source",)
    desk.keys("Esc")
    assert not window.details.isVisible() and window.panels["source"].width() == width

    desk.click(tabs["tables"])
    desk.keys("Ctrl+\\")
    assert pages.shown == ("tables", "source") and not window.panels["question"].isVisible()
    assert min(window.panels[key].width() for key in pages.shown) > 550
    desk.click(tabs["chat"])
    assert window.panels["question"].isVisible(), "the side panel returns with the room"
    desk.click(tabs["graph"], Qt.KeyboardModifier.ShiftModifier)

    visited = [pages.shown]
    while desk.shell.actions["back"].isEnabled():
        desk.do("back")
        visited.append(pages.shown)
    assert visited == [("graph", "chat"), ("chat",), ("tables", "source"), ("tables",), ("source",), ("graph",)]
    assert desk.state.selection.value.nodes == (desk.node("Olga Brandt").id,)
    desk.do("forward")
    assert desk.marked_in_source() == "Olga Brandt leads Pellam Audit."

    tools = {action.text(): action for action in window.menus["tools"].actions()}
    tools["Evaluation"].trigger()
    assert pages.shown == ("evaluation",) and tabs["evaluation"].isVisible() and "Cypher" in tools


def test_a_halved_page_keeps_what_was_in_its_middle(desk):
    reader, olga = desk.panel("source"), desk.node("Olga Brandt").id
    desk.shell.show_quote(Quote("guides/harbour.md", None, 0, 0, ""))
    desk.settle()
    for _ in range(1 + reader.outline.isVisible()):
        reader.commands["outline"].trigger()
    desk.panel("graph")
    desk.do("zoom_in")
    from_the_middle = desk.canvas.position_of(olga).x() - desk.canvas.width() / 2
    desk.keys("Alt+4", "Ctrl+\\")
    assert desk.shell.desk.shown == ("graph", "source")
    assert desk.canvas.position_of(olga).x() - desk.canvas.width() / 2 == pytest.approx(from_the_middle, abs=1)
    assert not reader.outline.isVisible() and reader.text.width() > 550


def test_hits_are_told_apart_walked_by_keyboard_and_narrowed_to_a_document(desk):
    panel, reader = ask(desk, QUESTION), desk.window.panels["source"]
    answers = len(panel.found.answers)
    cards = panel.feed.widget().findChildren(Card)
    first, second = cards[answers : answers + 2]
    assert "17.1 Termination" in words(cards[0])
    leads = [[text.text() for text in card.findChildren(Text)][:3] for card in (first, second)]
    assert leads[0] != leads[1] and all("17.1 Termination" in lead for lead in leads)
    assert {placed.excerpt.quote.page for placed in panel.found.placed[:2]} == {17}

    opened = []
    desk.keys(*["Down"] * answers)
    for _ in range(2):
        desk.keys("Down", "Return")
        assert desk.marked_in_source() == TERMINATION
        opened.append(reader.reading.document.path)
    assert sorted(opened) == ["deals/bank.pdf", "deals/golf.pdf"]
    desk.do("back")
    assert reader.reading.document.path == opened[0] and desk.marked_in_source() == TERMINATION
    desk.keys(*["Up"] * (answers + 2))
    assert panel.field.hasFocus()

    desk.press(second, "This document only")
    assert {hit.passage.document for hit in panel.found.result.hits} == {opened[1]}
    assert desk.state.filters.value == Filters() and desk.shell.desk.shown == ("source",)
    desk.click(panel.widen)
    assert {hit.passage.document for hit in panel.found.result.hits} >= set(opened)
    found = [words(card) for card in ask(desk, "gate code walrus").feed.widget().findChildren(Card)]
    assert {("walrus" in card, "Hidden text" in card) for card in found} == {(True, True), (False, False)}
    for name, is_hidden in (("Ines Varga", True), ("Olga Brandt", False)):
        desk.state.select(desk.shell.workspace.graph.node(name).id)
        desk.until(lambda name=name: name in words(desk.window.details))
        assert ("Hidden text" in words(desk.window.details)) == is_hidden


def test_files_are_a_tree_that_can_be_searched_and_has_a_menu(desk):
    panel = desk.panel("files")
    rows = {row.entry.path: row for row in panel.tree.rows()}
    assert rows["guides/harbour.md"].text(0) == "Harbour guide" and rows["guides/harbour.md"].parent() is rows["guides"]
    assert rows["old.zip/lease.pdf"].parent() is rows["old.zip"]
    desk.keys("Ctrl+2")
    desk.type("GUIDE harb")
    assert [row.entry.path for row in panel.tree.rows()] == ["guides/harbour.md"]
    desk.keys("Down", "Return")
    assert desk.window.panels["source"].header.title.text() == "Harbour guide" and "utf-8" in words(panel.card)

    panel.tree.customContextMenuRequested.emit(QPoint(20, 10))
    menu = desk.menu()
    menu["Show in the graph"].trigger()
    desk.settle()
    assert desk.state.selection.value.nodes == (desk.node("Harbour guide").id,) and desk.canvas.isVisible()
    menu["Filter by this source"].trigger()
    assert desk.state.filters.value.within == Filter(paths=("guides/harbour.md",))


def test_tables_are_searched_filtered_readable_and_copied(desk):
    table = desk.panel("entities")

    def names():
        desk.settle()
        return {node.name for node in table.model.rows}

    desk.keys("Ctrl+F")
    desk.type("PERSON l")
    assert names() == {"Alice Mercer", "Olga Brandt", "Peter Lang", "Hugo Sandoval"}
    table.search.clear()
    desk.state.filters.set(Filters(node_types=frozenset({"person"}), within=Filter(paths=("people.md",))))
    assert {"Pellam Audit", "Berlin"} <= names() and not {"Olga Brandt", "Calloway Bank"} & names()
    desk.state.filters.set(Filters(relation_types=frozenset({"related"})))
    relations = desk.panel("relations")
    assert relations.model.rows and all(row.relation.is_fact for row in relations.model.rows)

    desk.window.show_panel("relations", focus=True)
    desk.keys("Ctrl+A", "Ctrl+C")
    lines = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert lines[0][:3] == ["From", "Relation", "To"] and len(lines) == len(relations.model.rows) + 1
    assert ["Olga Brandt", "leads", "Pellam Audit"] in [line[:3] for line in lines]
    desk.keys("Ctrl+\\", "Ctrl+1")
    assert relations.width() < 500 and relations.table.columnWidth(0) >= 200


def test_a_restart_brings_back_the_question_the_page_and_the_arrangement(desk, launch, firms):
    ask(desk, "Who leads Pellam Audit?")
    node, location = desk.node("Olga Brandt").id, desk.shell.location
    start = desk.canvas.position_of(node).toPoint()
    desk.drag(desk.canvas, start, start + QPoint(30, 20))
    hits = [hit.passage.id for hit in ask(desk, QUESTION).found.result.hits]
    desk.keys("Down", "Return")
    reader = desk.window.panels["source"]
    reader.go_to_page(9)
    desk.settle()
    document, view = reader.reading.document.path, desk.state.view.value
    desk.window.close()
    [kept] = (app_folder("config") / "sessions").iterdir()
    assert "ninety" not in kept.read_text(), "no words of a document are kept"

    again = launch(size=(1280, 720)).open(location)
    panel, reader = again.window.panels["question"], again.window.panels["source"]
    assert panel.field.toPlainText() == QUESTION and [hit.passage.id for hit in panel.found.result.hits] == hits
    assert (reader.isVisible(), reader.reading.document.path, reader.pages.page) == (True, document, 9)
    assert (again.state.view.value.positions, again.state.view.value.pinned) == (view.positions, view.pinned)
    panel.field.clear()
    assert panel.feed.texts() == [QUESTION, "Who leads Pellam Audit?"]

    again.open(firms.location)
    assert (panel.recent, reader.spot, again.shell.desk.shown) == ([], None, ("graph",))
    kept.write_text(json.dumps({"graph": {"title": 7}, "search": []}))
    assert again.open(location).shown() and again.banner() == ""


def test_undo_takes_back_the_last_thing_done_of_any_kind(desk):
    desk.click_node("Berlin")
    desk.keys("F2")
    desk.dialog().findChild(QLineEdit).setText("Берлин")
    desk.press(desk.dialog(), "Rename")
    desk.window.activateWindow()
    desk.click_node("Peter Lang")
    desk.keys("H")
    olga = desk.node("Olga Brandt").id
    place, start = desk.state.view.value.positions[olga], desk.canvas.position_of(olga).toPoint()
    desk.drag(desk.canvas, start, start + QPoint(30, 20))

    def state():
        return (
            desk.state.view.value.positions[olga] != place,
            "Peter Lang" not in desk.shown(),
            "Берлин" in desk.shown(),
        )

    seen = [state()]
    for _ in range(3):
        desk.keys("Ctrl+Z")
        seen.append(state())
        assert (
            not desk.window.banner.geometry()
            .translated(desk.window.banner.parentWidget().pos())
            .intersects(desk.canvas.rect().translated(desk.canvas.mapTo(desk.window.centralWidget(), QPoint())))
        ), "a message covers no node"
    assert seen == [(True, True, True), (False, True, True), (False, False, True), (False, False, False)]
    assert not desk.shell.actions["undo"].isEnabled()
    for expected in seen[-2::-1]:
        desk.do("redo")
        assert state() == expected


def test_paths_prefer_stated_facts_and_merge_offers_only_its_like(desk):
    panel, node = desk.window.panels["paths"], desk.shell.workspace.graph.node
    panel.between(node("Alice Mercer"), node("Peter Lang"))
    desk.settle()
    assert [hop.relation.type for hop in panel.paths[0]] == ["works_at", "leads", "founded", "works_at"]
    assert "No stated tie" not in words(panel) and "Only named together" in words(panel)
    desk.press(panel, "Rule out")
    assert "Ruled out: Pellam Audit" in words(panel) and "No stated tie" in words(panel)
    assert all("Pellam Audit" not in (hop.source.name, hop.target.name) for path in panel.paths for hop in path)
    assert not desk.state.highlight.value.nodes, "nothing is drawn as a tie"

    merge, guide = desk.shell.actions["merge"], node("Harbour guide")
    for chosen in ([guide], [guide, node("Berlin")]):
        desk.state.select(*(each.id for each in chosen))
        desk.settle()
        assert not merge.isEnabled() and "Merge" not in words(desk.window.details)
    desk.state.select(node("Berlin").id)
    desk.settle()
    desk.do("merge")
    finder = desk.dialog().findChild(Finder)
    desk.qtbot.keyClicks(finder, "Ber")
    desk.until(lambda: desk.shell.idle and finder._matched)
    assert any(each.role == "section" for each in desk.shell.workspace.graph.find("Ber"))
    assert all(each.role == "entity" and each.name != "Berlin" for each in finder.matches)


def test_an_export_blots_hidden_people_but_not_hidden_clutter(desk, tmp_path):
    node = desk.shell.workspace.graph.node
    desk.state.hidden.set(frozenset({node("Hugo Sandoval").id, node("Berlin").id}))
    desk.do("export")
    dialog = desk.dialog()
    items = [dialog.withheld.list.item(index) for index in range(2)]
    ticks = {item.text().split("  ")[0]: item.checkState() == Qt.CheckState.Checked for item in items}
    assert ticks == {"Hugo Sandoval": True, "Berlin": False}
    assert not dialog.notes.isChecked() and not dialog.hidden_text.isChecked()
    dialog.scope.setCurrentIndex(dialog.scope.findData("all"))
    dialog.format.setCurrentIndex(dialog.format.findData("json"))
    dialog.file.setText(str(tmp_path / "out.json"))
    desk.press(dialog, "Export")
    written = (tmp_path / "out.json").read_text("utf-8")
    assert "Alice Mercer lives in Berlin." in written and "Sandoval" not in written and "walrus" not in written
    assert "Berlin" not in {each["name"] for each in json.loads(written)["nodes"]}


def test_reset_clears_a_date_that_was_just_typed(desk):
    panel = desk.panel("filters")
    for ending in ("\r", ""):
        panel.since.setFocus()
        desk.type("2024" + ending)
        assert desk.state.filters.value.within.since == ("2024-01-01" if ending else None)
        desk.press(panel, "Reset filters")
        desk.qtbot.wait(20)
        assert (panel.since.text(), desk.state.filters.value) == ("", Filters())

    off = frozenset(desk.state.counts.value.node_types) - {"document"}
    desk.state.filters.set(Filters(node_types=off, within=Filter(paths=("guides/staff.html", "people.md"))))
    desk.settle()
    assert desk.shown() == {"People", "staff"}, "a document with no title passes a filter too"


FIT = """
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QApplication
from explorer.model.card import Party
from explorer.model.evidence import Document
from explorer.ui.app import make_shell
from explorer.ui.features.corrections.card import CardDialog
from explorer.ui.shell.background import Job
from explorer.ui.shell.shell import preferences
app = QApplication([])
preferences().setValue("language", "ru")
shell = make_shell()
window = shell.window
window.show()
shell.show_progress(Job(print, (), None, print), "Идёт работа")
for key in window.panels:
    window.show_panel(key)
    for _ in range(3):
        app.processEvents()
    assert window.screen().availableGeometry().contains(window.geometry()), (key, window.geometry())
    assert window.centralWidget().minimumSizeHint().width() <= window.width(), key
    for part in (window.activity.cancel, *window.bar.findChildren(QAbstractButton), window.panels[key]):
        assert window.rect().contains(part.rect().translated(part.mapTo(window, QPoint()))) or not part.isVisible(), key
assert window.activity.cancel.isVisible()
parties = tuple(Party(f"Firm {n}", quote="It is a party, with its seat and its number. " * 4) for n in range(12))
card = CardDialog(shell, Document("a.pdf", "A", "indexed", parties=parties))
app.processEvents()
for part in (card, card.confirm):
    assert window.screen().availableGeometry().contains(part.rect().translated(part.mapToGlobal(QPoint()))), part
window.close()
"""


@pytest.mark.parametrize(("width", "height", "scale"), [(1280, 720, 1), (1920, 1080, 2)])
def test_the_first_start_fits_the_screen(tmp_path, width, height, scale):
    (tmp_path / "screen.json").write_text(
        json.dumps({"screens": [{"name": "laptop", "width": width, "height": height}]})
    )
    screen = {"QT_QPA_PLATFORM": "offscreen:configfile=screen.json", "QT_SCALE_FACTOR": str(scale)}
    env = os.environ | screen | {"GRAPHRAG_EXPLORER_HOME": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([sys.executable, "-c", FIT], env=env, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
