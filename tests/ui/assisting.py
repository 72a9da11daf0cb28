"""What the tests of the LLM side share: a keyring that child processes see too, and a chat."""

import json
import os
from pathlib import Path

import keyring.backend
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication

from explorer.llm.connections import Connections
from explorer.ui.widgets import Text


class FileKeyring(keyring.backend.KeyringBackend):
    """Chosen by PYTHON_KEYRING_BACKEND, and kept in the test's own home."""

    priority = 1

    def held(self):
        return json.loads(self._file().read_text()) if self._file().exists() else {}

    def get_password(self, service, username):
        return self.held().get(username)

    def set_password(self, service, username, password):
        self._file().write_text(json.dumps(self.held() | {username: password}))

    def delete_password(self, service, username):
        self._file().write_text(json.dumps({name: key for name, key in self.held().items() if name != username}))

    def _file(self):
        return Path(os.environ["GRAPHRAG_EXPLORER_HOME"]).parent / "keyring.json"


@pytest.fixture
def app(launch, server, firms):
    """A window on the three firms' documents, with the scripted server as its one connection."""
    Connections().save(server.connection(name="desk", retries=0))
    return launch().open(firms.location)


def words(widget):
    """All that can be read on it."""
    QApplication.processEvents()
    parts = [*widget.findChildren(Text), *widget.findChildren(QAbstractButton)]
    return "\n".join(part.text() for part in parts if part.isVisibleTo(widget))


def choose(box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def begin(app, question):
    """Type it and press Enter. Returns the chat panel, with the answer still to come."""
    chat = app.panel("chat")
    chat.composer.field.setPlainText(question)
    app.qtbot.keyClick(chat.composer.field, Qt.Key.Key_Return)
    return chat


def ask(app, question):
    chat = begin(app, question)
    app.settle()
    return chat.transcript.views[-1]


def send_to_llm(app, question):
    panel = app.panel("question")
    panel.ask(question)
    app.settle()
    app.click(panel.send)
