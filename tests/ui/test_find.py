"""Every match, copies, undated hits and the scope of a chat, in the window."""

from dataclasses import replace

import openpyxl
import pytest
from PySide6.QtWidgets import QLabel

from explorer import Filter
from explorer.llm.connections import Connections
from tests.core.graphs import analyse_in_this_process
from tests.memory.test_scope import citing
from tests.retrieval.test_find import FILES
from tests.ui.assisting import ask, words


@pytest.fixture
def app(launch, make_graph, monkeypatch, server):
    analyse_in_this_process(monkeypatch)
    Connections().save(server.connection(name="desk", retries=0))
    return launch(size=(1280, 720)).open(make_graph("matches", FILES, vectors=False))


def test_every_match_is_counted_narrowed_opened_and_exported(app, tmp_path):
    def run(panel, query, submit):
        panel.field.setPlainText(query)
        submit()
        app.settle()
        return " | ".join(panel.feed.texts())

    panel = app.panel("find")
    assert "never closed" in run(panel, "𝒳 AND (penalty", panel.submit)
    assert panel.field.textCursor().selectedText() == "("
    shown = run(panel, "penalty", panel.submit)
    assert "5 of 6 files · 8 matches" in shown and "Same text in 1 more file: deals/old/a copy.md" in shown
    assert shown.count("A penalty is due") == 1 and "Hidden text" in shown
    app.press(panel.feed, "▸ 1 file was not read in full")
    assert "deals/scan.pdf" in panel.feed.texts()
    app.press(panel.feed, "1 more match")
    app.click(app.card(panel.feed, "Penalties are capped."))
    assert app.marked_in_source() == "Penalties are capped."

    years = panel.facets["year"]
    years.activated.emit(years.findText("2024 (2)"))
    assert "2 of 6 files · 4 matches" in panel.feed.texts()
    app.click(panel.export)
    app.dialog().accept()
    chooser = app.dialog()
    chooser.selectFile(str(out := tmp_path / "found.xlsx"))
    chooser.accept()
    app.settle()
    assert [row[0].value for row in openpyxl.load_workbook(out)["Files"].rows][1:] == [
        "deals/a.md",
        "deals/old/a copy.md",
    ]

    app.state.filters.set(replace(app.state.filters.value, within=Filter(since="2024-01-01")))
    undated = "Undated: the date filter cannot judge these"
    question = app.panel("question")
    for own, submit in ((question, question.search), (panel, panel.submit)):
        shown = run(own, "penalty", submit)
        assert shown.index("Same text in 1 more file") < shown.index("Ask about the penalty") and "=1+1" not in shown
        assert undated in [label.text() for label in own.feed.findChildren(QLabel)] + own.feed.texts()

    app.window.panels["source"].find_words()
    app.settle()
    panel.submit()
    app.window.panels["source"].finder.field.setText("capped")
    app.settle()
    assert panel.found, "finding words in the open document does not end the search of all files"


def test_a_chat_shows_the_documents_that_it_keeps_to_until_they_are_removed(app, server):
    server.reply(citing("deals/b.md"), "NOT FOUND", "NOT FOUND")
    ask(app, "What is the penalty in the Calloway Metals agreement?")
    composer = app.window.panels["chat"].composer
    assert "Follow-ups stay in b.md" in words(composer)
    assert "Searched only the documents under discussion: deals/b.md" in words(ask(app, "And is its penalty capped?"))
    assert "are capped" not in server.chats[-1].prompt
    app.click(composer.widen)
    assert "Follow-ups" not in words(composer)
    assert ask(app, "Are its penalties capped?").answer.scope == () and "are capped" in server.chats[-1].prompt
