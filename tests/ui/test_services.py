from PySide6.QtWidgets import QApplication

from explorer import Services
from explorer.llm.connections import Connections
from explorer.model.evaluation import Question, QuestionSet
from explorer.ui.features.assistant.server_dialog import ENGINE
from tests.services.conftest import langfuse, telegram  # noqa: F401
from tests.services.fakes import IDA, PUBLIC_KEY, SECRET_KEY, STRANGER
from tests.ui import engine_jobs
from tests.ui.assisting import FileKeyring, words
from tests.ui.test_assistant_settings import named


def test_a_receiver_is_tested_agreed_to_sent_a_run_and_removed(launch, firms, langfuse, monkeypatch):  # noqa: F811
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "tests.ui.assisting.FileKeyring")
    questions = QuestionSet("q", (Question("Who collects barometers?", (), ("mercer.md",)),))
    firms.evaluations.finish(firms.evaluations.start(questions, modes=["keyword"]).id)
    app = launch().open(firms.location)
    app.do("services")
    listing = app.dialog()
    app.press(listing, "Add a service…")
    app.menu()["Traces and datasets to LangFuse"].trigger()
    dialog = app.dialog()
    assert "needs the project's public key" in words(dialog) and not dialog.agree.isEnabled()
    dialog.fields["url"].setText(langfuse.url)
    dialog.fields["public_key"].setText(PUBLIC_KEY)
    dialog.key.setText(SECRET_KEY)
    app.press(dialog, "Test")
    assert "project “Audit”" in words(dialog) and FileKeyring().held() == {}
    dialog.agree.click()
    dialog.fields["document_text"].click()
    assert "whole prompts" in words(dialog) and not dialog.agree.isChecked()
    app.press(dialog, "Save")
    assert list(FileKeyring().held().values()) == [SECRET_KEY] and not Services().get("langfuse").on

    app.press(listing, "Turn on…")
    assert "whole prompts" in words(app.dialog())
    app.press(app.dialog(), "Turn on")
    app.press(listing, "Close")
    panel = app.panel("evaluation")
    assert "Not sent to langfuse yet" in words(panel) and langfuse.heard == b""
    app.press(panel, "Send")
    assert len(langfuse.roots) == 1 and "Not sent" not in words(panel)

    app.do("services")
    app.click(named(listing := app.dialog(), "Delete langfuse"))
    # The list is closed while the deletion still waits its turn.
    ahead = app.shell.run(engine_jobs.count_forever, engine=ENGINE)
    app.dialog().accept()
    listing.reject()
    ahead.cancel()
    app.settle()
    assert Services().all() == [] and FileKeyring().held() == {}


def test_the_bot_runs_while_the_window_is_open(launch, firms, server, telegram):  # noqa: F811
    Connections().save(server.connection(name="desk"))
    telegram.add()
    server.default = "Tarnwick Holdings [1]."
    app = launch().open(firms.location)
    app.do("services")
    app.press(app.dialog(), "Start the bot…")
    app.dialog().confirm.click()
    app.until(lambda: "@audit_bot is answering" in app.window.activity.text.text())
    assert telegram.ask(IDA, "Who acquired Orvane Logistics?").startswith(server.default)
    telegram.write(STRANGER, "Hello")
    app.until(lambda: f"Ignored {STRANGER}" in app.banner())
    app.shell.actions["services"].trigger()
    app.until(lambda: "Stop the bot" in words(app.dialog()))
    app.press(app.dialog(), "Stop the bot")
    QApplication.processEvents()
    assert "Start the bot…" in words(app.dialog()) and not app.window.activity.isVisible()
