"""The analyst's job, in the window alone."""

import re

import docx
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

    app.click_node("Ingrid Halvorsen")
    app.click(app.card(app.panel("inspector").feed, REST))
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
        "Different sums: Calloway Bank lent to Orvane Logistics",
        "From Viktor Lanskoy to Sevled",
    )
    assert sorted(in_order, key=memo.index) == list(in_order)
    assert "14 million euros" in memo and "11 million euros" in memo
    assert len(docx.Document(out).inline_shapes) == 2
    cited = {number for marks in re.findall(r"\[([\d, ]+)\]", memo) for number in marks.split(", ")}
    assert cited == {line.partition(".")[0] for line in sources.splitlines()}
    assert f"registry-extract.txt “{REST}”" in sources and "audit-letter.pdf, p. 1" in sources
    go_on_in_the_same_window(app, tab)


def go_on_in_the_same_window(app, tab):
    """Selected words are pinned, a section moves whole, and a note that is being typed is in the saved session."""
    app.state.select()
    app.keys("Ctrl+3", PIN_KEY)
    assert app.banner().startswith("Click a quote")
    view = app.panel("source").view
    view.select((start := view.text.index("No charges"), start + len("No charges ")))
    view.setFocus()
    app.keys(PIN_KEY)
    findings = app.shell.workspace.findings
    findings.heading("Charges", before=findings.all()[-1].number)
    app.panel("findings").outline.setFocus()
    app.keys("Home", "Alt+Down")
    assert outline(tab)[:4] == ["Charges", "No charges", "Ownership", "Sevled: Owners"]
    app.keys("Alt+Up", "Home", "Return")
    app.type("Half a thought")
    app.shell.session.save()
    tab.drafts.clear()
    app.shell.session.resume(app.shell.location)
    app.keys("Tab")
    assert findings.all()[0].note == "Half a thought" and not tab.drafts
