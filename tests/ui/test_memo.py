"""The analyst's job, in the window alone."""

import re

import docx
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLineEdit

from explorer.settings import samples_folder
from explorer.ui.features.dossier.lines import Section
from explorer.ui.shell.pinning import PIN_KEY
from explorer.ui.widgets import Text
from tests.export.papers import words_of

REST = "The remaining shares are held by Ingrid Halvorsen."


def choose(app, finder, name):
    app.qtbot.keyClicks(finder, f"{name}\r")
    app.until(lambda: finder.node)
    app.settle()


def accept(app, dialog):
    app.click(dialog.confirm)
    with app.qtbot.waitActive(app.window):
        app.window.activateWindow()


def outline(tab):
    return [tab.outline.item(row).text() for row in range(tab.outline.count())]


def test_from_a_dropped_folder_to_a_memo(launch, tmp_path):
    app = launch((1366, 768))
    app.drop(samples_folder() / "due-diligence")
    app.dialog().vectors.setChecked(False)
    accept(app, app.dialog())

    app.keys("Ctrl+1")
    app.type("Who holds the remaining shares?\r")
    app.click(app.card(app.window.panels["question"].feed, REST))
    view = app.window.panels["source"].view
    view.select((start := view.text.index(REST), start + len(REST)))
    view.setFocus()
    app.keys("Ctrl+Shift+R")
    fact = app.dialog()
    choose(app, fact.ends[1], "Tarnwick Holdings")
    fact.kinds.setCurrentText("owns")
    app.qtbot.keyClicks(fact.fields["share"], "18")
    accept(app, fact)
    app.card(app.panel("inspector").feed, "18%").setFocus()
    app.keys(PIN_KEY)

    dossier = app.panel("dossier")
    choose(app, dossier.search, "Sevled")
    [owners] = (each for each in dossier.feed.widget().findChildren(Section) if each.findChild(Text).text() == "Owners")
    app.click(owners.pin)
    choose(app, app.panel("timeline").search, "Orvane Logistics")
    app.click(app.window.panels["timeline"].pin)
    app.card(app.panel("conflicts").feed, "11 million euros").setFocus()
    app.keys(PIN_KEY, PIN_KEY)
    assert app.banner() == "This is among the findings already."
    app.keys("Ctrl+4")
    choose(app, app.window.panels["paths"].start, "Lanskoy")
    choose(app, app.window.panels["paths"].goal, "Sevled")
    app.keys(PIN_KEY, "Alt+1", PIN_KEY)

    tab = app.panel("findings")
    tab.outline.setFocus()
    app.keys("Home", "Return")
    app.type("What Lanskoy does not own.")
    app.press(tab, "+ Heading")
    app.qtbot.keyClicks(app.dialog().findChild(QLineEdit), "Ownership")
    accept(app, app.dialog())
    tab.outline.setFocus()
    app.keys("Down", "Alt+Down")
    assert [line[:16] for line in outline(tab)[:3]] == ["Ownership", "Sevled: Owners", "Ingrid Halvorsen"]
    # The key must not reach the node that is selected in the graph.
    app.state.select(app.node("Sevled").id)
    app.keys("Del")
    assert len(outline(tab)) == 6 and app.node("Sevled")
    app.keys("Ctrl+Z")
    app.press(tab, "Report…")
    app.qtbot.keyClicks(app.dialog().title, "Orvane review")
    assert app.dialog().file.text().endswith("Orvane review.docx")
    app.dialog().file.setText(str(out := tmp_path / "memo.docx"))
    accept(app, app.dialog())
    assert app.banner() == "Saved memo.docx."

    memo, _, sources = words_of(out).rpartition("\nSources\n")
    in_order = (
        "Ownership\nSevled: Owners",
        "55.35%\nViktor Lanskoy → Tarnwick Holdings (82%) → Orvane Logistics (90%) → Sevled (75%)",
        "12.15%",
        "Ingrid Halvorsen — owns 18% — Tarnwick Holdings; entered by the analyst",
        f"What Lanskoy does not own.\n{REST}",
        "2009\nIngrid Halvorsen founded Orvane Logistics",
        "14 million euros",
        "11 million euros",
        "From Viktor Lanskoy to Sevled",
    )
    assert sorted(in_order, key=memo.index) == list(in_order)
    assert len(docx.Document(out).inline_shapes) == 2
    cited = {number for marks in re.findall(r"\[([\d, ]+)\]", memo) for number in marks.split(", ")}
    assert cited == {line.partition(".")[0] for line in sources.splitlines()}
    assert f"registry-extract.txt “{REST}”" in sources and "audit-letter.pdf, p. 1" in sources


def test_a_selection_is_pinned_sections_move_whole_and_a_note_outlasts_closing(launch, firms):
    app = launch().open(firms.location)
    app.keys("Ctrl+3", PIN_KEY)
    assert app.banner().startswith("Click a quote")
    [mention] = firms.graph.mentions(firms.graph.top_nodes(1, roles=["entity"])[0].id, 1)
    app.shell.show_quote(mention)
    view = app.panel("source").view
    view.select((mention.start, mention.end))
    view.setFocus()
    app.keys(PIN_KEY)
    firms.findings.heading("First", before=1)
    firms.findings.add(mention.document, mention.text[:3], before=firms.findings.heading("Third").number)
    firms.findings.heading("Second", before=4)
    tab = app.panel("findings")
    app.click(tab.outline.viewport(), at=QPoint(40, 8))
    app.keys("Home", "Alt+Down")
    assert outline(tab) == ["Second", mention.text[:3], "First", mention.text, "Third"]
    app.keys("Alt+Up", "Down", "Return")
    app.type("Half a thought")
    app.window.close()

    tab = (app := launch().open(firms.location)).panel("findings")
    tab.outline.setFocus()
    app.keys("Down", "Return", "Tab")
    assert firms.findings.all()[1].note == "Half a thought" and not tab.drafts
