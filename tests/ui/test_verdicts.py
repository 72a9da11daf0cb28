from PySide6.QtWidgets import QLineEdit

from explorer.model.facts import Qualifiers
from explorer.model.graph import Quote
from explorer.ui.shell.state import Selection

REST = "The remaining shares are held by Ingrid Halvorsen."


def test_a_fact_is_made_in_the_reader_and_corrected_and_a_conflict_is_settled(opened):
    app, graph = opened, opened.shell.workspace.graph
    start = graph.text("registry-extract.txt").index(REST)
    app.shell.show_quote(Quote("registry-extract.txt", None, 0, 0, ""))
    view = app.panel("source").view
    view.select((start, start + len(REST)))
    view.setFocus()
    app.keys("Ctrl+Shift+R")
    dialog = app.dialog()
    assert dialog.ends[0].node.name == "Ingrid Halvorsen" and not dialog.confirm.isEnabled()
    app.qtbot.keyClicks(dialog.ends[1], "Tarnwick Holdings\r")
    app.until(lambda: dialog.ends[1].node)
    dialog.kinds.setCurrentText("owns")
    app.qtbot.keyClicks(dialog.fields["share"], "180")
    assert "at most 100%" in dialog.fault.text() and not dialog.confirm.isEnabled()
    assert not dialog.fields["amount"].isEnabled()
    dialog.fields["share"].setText("28")
    app.click(dialog.confirm)

    def hers():
        [fact] = graph.facts([graph.node("Ingrid Halvorsen").id], ["owns"])
        return fact

    assert (hers().quote.text, hers().quote.origin, hers().quote.qualifiers) == (REST, "user", Qualifiers(share=28))
    tab = app.panel("conflicts")
    assert "The shares in Tarnwick Holdings add up to 110%" in tab.feed.texts()

    app.state.selection.set(Selection(relation=hers().relation))
    app.press(app.panel("inspector"), "Correct…")
    app.dialog().fields["share"].setText("18")
    app.click(app.dialog().confirm)
    app.press(app.panel("inspector"), "Confirm")
    assert hers().quote.confirmed and hers().relation.qualifiers.share == 18
    assert app.panel("conflicts").tally.text() == "1 open conflict"

    app.press(app.card(tab.feed, "11 million euros"), "This is right…")
    app.dialog().findChild(QLineEdit).setText("The loan agreement says so.")
    app.click(app.dialog().confirm)
    assert [fact.quote.qualifiers.amount for fact in graph.facts(types=["lent_to"])] == [11_000_000]
    assert {"No open conflicts", "Kept", "Overruled", "The loan agreement says so."} <= set(tab.feed.texts())
    app.press(tab, "Reopen")
    assert tab.tally.text() == "1 open conflict"
