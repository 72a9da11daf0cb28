import pytest
from PySide6.QtWidgets import QAbstractButton

from explorer.llm.connections import Connections
from explorer.ui.features.assistant.connections import whereabouts
from explorer.ui.features.assistant.preview import PreviewDialog
from tests.llm.fake_server import MODEL, Fail, Silence
from tests.ui.assisting import FileKeyring, send_to_llm, words
from tests.ui.assisting import choose as pick


def named(parent, name):
    return next(b for b in parent.findChildren(QAbstractButton) if b.accessibleName() == name and b.isVisible())


def test_a_question_waits_while_the_first_llm_is_set_up(launch, server, firms):
    app = launch().open(firms.location)
    send_to_llm(app, "Who founded Orvane Logistics?")
    chat = app.window.panels["chat"]
    assert "No LLM is set up" in words(chat) and "Your question is kept" in words(chat)
    app.press(chat, "Connect an LLM…")
    dialog = app.dialog()
    form = dialog.form
    assert not server.requests
    assert not form.key.isEnabled() and "environment variable" in form.key.advice.text()

    form.fields["base_url"].setText(server.url)
    app.press(dialog, "Save")
    assert "Choose a model" in words(dialog)
    app.press(dialog, "List models")
    assert form.model.currentText() == MODEL
    typed = {"context_length": "4 096", "max_tokens": "300", "temperature": "0,7", "top_k": "40", "top_p": "0.9"}
    typed |= {"min_p": "0.05", "repeat_penalty": "1.1", "presence_penalty": "-1", "frequency_penalty": "1", "seed": "7"}
    for name, text in typed.items():
        form.fields[name].setText(text)
    form.stop.setPlainText("END\n\\n\\nQ:")
    app.press(dialog, "Test")
    assert "Answered in" in words(dialog) and "Local: text stays on this computer" in words(dialog)
    app.press(dialog, "Save")

    preview = app.dialog()
    assert isinstance(preview, PreviewDialog) and Connections().default().name == MODEL
    app.press(preview, "Send")
    assert server.chats[-1].body["options"] == {
        "num_ctx": 4096,
        "num_predict": 300,
        "temperature": 0.7,
        "top_k": 40,
        "top_p": 0.9,
        "min_p": 0.05,
        "repeat_penalty": 1.1,
        "presence_penalty": -1,
        "frequency_penalty": 1,
        "seed": 7,
        "stop": ["END", "\n\nQ:"],
    }


def test_a_key_is_tried_kept_in_the_keyring_and_forgotten(launch, server, monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "tests.ui.assisting.FileKeyring")
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-another-company")
    app = launch()
    app.do("llm_settings")
    dialog = app.dialog()
    pick(dialog.form.provider, "openai")
    dialog.form.fields["base_url"].setText(f"{server.url}/v1")
    app.press(dialog, "List models")
    assert "Authorization" not in server.requests[-1].headers
    dialog.form.key.setText("s3cret")
    server.reply(Fail(401, "Bad key"))
    app.press(dialog, "Test")
    assert "refused access (401)" in words(dialog) and FileKeyring().held() == {}
    assert server.chats[-1].headers["Authorization"] == "Bearer s3cret"
    app.press(dialog, "Save")
    assert list(FileKeyring().held().values()) == ["s3cret"]
    assert "s3cret" not in Connections().path.read_text() and not Connections().get(MODEL).key_variable

    app.do("llm_settings")
    listing = app.dialog()
    app.click(named(listing, f"Edit {MODEL}"))
    dialog = app.dialog()
    assert dialog.form.key.placeholderText() == "Saved in the keyring"
    app.press(dialog, "Save")
    assert FileKeyring().held()
    app.click(named(listing, f"Edit {MODEL}"))
    app.press(app.dialog(), "Forget")
    app.press(app.dialog(), "Save")
    assert FileKeyring().held() == {}
    app.click(named(listing, f"Delete {MODEL}"))
    app.press(app.dialog(), "Delete")
    assert Connections().all() == [] and "No LLM is set up" in words(listing)


def test_bad_settings_gigachat_and_a_silent_server(launch, server, monkeypatch):
    monkeypatch.setenv("OWN_KEY", "dGVzdDp0ZXN0")
    Connections().save(server.connection(name="desk"))
    app = launch()
    app.do("llm_settings")
    app.press(app.dialog(), "Add a connection…")
    dialog = app.dialog()
    fields = dialog.form.fields
    fields["base_url"].setText(server.url)
    dialog.form.model.setCurrentText(MODEL)
    for name, text, advice in (
        ("temperature", "3", "Temperature must be a number (0 … 2)."),
        ("top_k", "1.5", "Top-k must be a whole number"),
        ("max_tokens", "8100", "no room for a question"),
        ("base_url", "localhost:1", "A server's address looks like"),
        ("key_variable", "sk-123", "not the key itself"),
        ("name", "desk", "no other connection has"),
    ):
        before = fields[name].text()
        fields[name].setText(text)
        app.press(dialog, "Save")
        assert advice in words(dialog) and dialog.focusWidget() is fields[name] and fields[name].isVisible()
        assert dialog.confirm.isDefault()
        fields[name].setText(before)
    assert len(Connections().all()) == 1

    pick(dialog.form.provider, "gigachat")
    for name, text in {"base_url": f"{server.url}/giga/v1", "auth_url": f"{server.url}/oauth"}.items():
        fields[name].setText(text)
    fields["key_variable"].setText("OWN_KEY")
    dialog.form.model.setCurrentText(MODEL)
    app.press(dialog, "Test")
    assert "Answered in" in words(dialog) and not fields["top_k"].isEnabled()
    assert (server.requests[0].path, server.requests[0].headers["Authorization"]) == ("/oauth", "Basic dGVzdDp0ZXN0")

    pick(dialog.form.provider, "ollama")
    fields["base_url"].setText(server.url)
    dialog.form.model.setCurrentText(MODEL)
    server.reply(Silence())
    dialog.test.click()
    app.until(lambda: len(server.chats) == 2)
    dialog.reject()
    app.until(server.hung_up.is_set)


def test_a_damaged_list_is_reported_and_left_alone(launch):
    Connections().path.write_text("{oops")
    assert "cannot be read" in words(launch().panel("chat"))
    assert Connections().path.read_text() == "{oops"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "Local: text stays on this computer"),
        ({"base_url": "https://llm.example/v1"}, "Remote: text goes to llm.example"),
        ({"model": "big:cloud"}, "Remote: text goes to ollama.com"),
        ({"relayed_to": "https://relay.example"}, "Remote: text goes to https://relay.example"),
    ],
)
def test_whereabouts(server, settings, expected):
    assert whereabouts(server.connection(**settings)) == expected
