"""From a dropped folder to an answer and a page, with nothing faked."""

from explorer.llm.connections import Connections
from explorer.settings import samples_folder
from tests.llm.real_servers import real_ollama  # noqa: F401
from tests.ui.assisting import send_to_llm, words

QUESTION = "Who founded Orvane Logistics?"


def test_the_main_job(launch, fresh_engines, real_ollama, tmp_path):  # noqa: F811
    # The model is tiny and reads slowly, so its window is small, and only the mechanics are asserted.
    Connections().save(real_ollama.changed(name="desk", context_length=640, temperature=0))
    app = launch()
    app.drop(samples_folder() / "due-diligence")
    app.press(app.dialog(), "Build")
    app.until(lambda: app.shell.idle and app.shown())
    app.settle()
    workspace = app.shell.workspace
    assert workspace.embedding_model() and {document.state for document in workspace.status()} == {"indexed"}
    assert "Orvane Logistics" in app.shown() and app.canvas.isVisible()

    send_to_llm(app, QUESTION)
    search = app.window.panels["question"]
    assert search.mode.currentData() == "hybrid" and search.found.result.warnings == ()
    assert "Halvorsen" in search.found.result.hits[0].passage.text
    preview = app.dialog()
    assert "Halvorsen" in preview.exact.toPlainText() and "Local: text stays on this computer" in words(preview)

    app.press(preview, "Send")
    view = app.window.panels["chat"].transcript.views[0]
    answer = view.answer
    assert answer.text and view.text.toPlainText() and answer.model == real_ollama.model
    assert answer.usage.completion_tokens > 0 and not answer.usage.estimated
    assert view.verdict.isVisible() != answer.complete
    assert app.node("Orvane Logistics").id in app.state.highlight.value.nodes
    assert workspace.chats.read(view.turn.chat)[0].answer == answer

    view.export()
    export = app.dialog()
    export.file.setText(str(tmp_path / "answer.html"))
    app.press(export, "Export")
    page = (tmp_path / "answer.html").read_text("utf-8")
    assert app.banner().startswith("Saved answer.html") and QUESTION in page and "Halvorsen" in page
