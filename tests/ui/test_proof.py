import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QLabel

from explorer.model.evidence import Passage
from explorer.model.graph import Quote
from explorer.model.search import Hit
from explorer.ui.features.graph.navigator import Navigator
from explorer.ui.shell import excerpts
from explorer.ui.widgets import menu_text, tooltip


def test_an_edge_a_path_and_a_pdf_lead_to_their_quotes(opened):
    canvas, inspector = opened.canvas, opened.window.panels["inspector"]
    buyer, bought = opened.node("Tarnwick Holdings"), opened.node("Orvane Logistics")
    opened.shell.part(Navigator).show_only([buyer.id, bought.id], "")
    opened.settle()
    opened.click(canvas, at=((canvas.position_of(buyer.id) + canvas.position_of(bought.id)) / 2).toPoint())
    assert opened.state.selection.value.relation.key[:3] == (buyer.id, "acquired", bought.id)
    assert any("acquired by Tarnwick Holdings" in text for text in inspector.feed.texts())
    opened.do("home")

    opened.state.select(bought.id, opened.node("Limassol").id)
    opened.do("tie")
    paths = opened.window.panels["paths"]
    assert all(hop.quotes for hop in paths.paths[0])
    assert opened.state.highlight.value.relations == {hop.relation.key for hop in paths.paths[0]}
    assert "↑  acquired (2018)" in paths.feed.texts()

    opened.shell.show_node(opened.node("Pellam Audit").id)
    opened.settle()
    opened.click(opened.card(inspector.feed, "audit-letter.pdf, p. 1"))
    source = opened.window.panels["source"]
    assert source.pages.isVisible() and "Pellam Audit" in opened.marked_in_source()
    opened.press(source, "Text")
    assert "Pellam Audit" in opened.marked_in_source()

    opened.shell.show_quote(Quote("orvane-profile.md", None, 0, 9, "gone away"))
    opened.settle()
    assert "no longer holds these words" in source.note.words.text()


def test_markup_in_documents_stays_text_and_strangers_have_no_path(launch, workspace, write_folder):
    title = "<img src=x onerror=alert(1)> & =1+1"
    text = "🙂🙂 Some notes.\r\n\r\n🙂 Alice Mercer works at Pellam Audit, <b>not bold</b>."
    files = {"a.md": f'---\ntitle: "{title}"\n---\nOlga Brandt lives in Berlin.', "b.txt": text}
    workspace.ingest(write_folder(files), vectors=False)
    app = launch().open(workspace.location)
    inspector = app.window.panels["inspector"]
    app.shell.show_node(workspace.graph.node(title).id)
    app.settle()
    assert title in inspector.feed.texts()
    assert all(
        label.textFormat() == Qt.TextFormat.PlainText for label in inspector.findChildren(QLabel) if label.text()
    )

    app.click_node("Alice Mercer")
    app.click(app.card(inspector.feed, "<b>not bold</b>"))
    marked = app.marked_in_source()
    assert marked.lstrip("🙂 ") == "Alice Mercer works at Pellam Audit, <b>not bold</b>."

    question = app.panel("question")
    question.ask("Alice Mercer")
    question.field.clear()
    app.settle()
    assert question.found is None and not app.state.highlight.value.nodes, "a withdrawn question has no results"

    app.window.panels["paths"].between(app.node("Alice Mercer"), app.node("Olga Brandt"))
    app.settle()
    assert "No path" in app.window.panels["paths"].feed.texts()


def test_tooltips_and_menus_show_exactly_the_text(qapp):
    shown = QTextDocument()
    shown.setHtml(tooltip("</span><img src=x> &amp; R&D"))
    assert shown.toPlainText() == "</span><img src=x> &amp; R&D"
    assert menu_text("R&D\tCtrl+Q") == "R&&D Ctrl+Q"


@pytest.mark.parametrize(
    ("text", "name", "marked"),
    [
        ("Долю купили у Марины Ланской.", "Марина Ланская", "Марины Ланской"),
        ("周明远创办了启川。", "周明远", "周明远"),
        ("ООО «Полартех» снабжает ООО «Севлед».", "ООО «Полартех»", "Полартех"),
    ],
)
def test_names_are_marked_in_any_case_and_script(text, name, marked):
    excerpt = excerpts.of_quote(Quote("a", None, 0, len(text), text), [name])
    assert [excerpt.text[start:end] for start, end in excerpt.marks] == [marked]


def test_a_hit_opens_at_its_most_relevant_sentence():
    text = "The weather was fine all that week. The harbour crane was repaired by Voss in May."
    passage = Passage("p", "a.md", 100, 100 + len(text), None, "", text)
    quote = excerpts.of_hit(Hit(passage, 1, sentence=(136, 100 + len(text))), "Who repaired the crane?").quote
    assert (quote.text, quote.start) == ("The harbour crane was repaired by Voss in May.", 136)
