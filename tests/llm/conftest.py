import shutil

import keyring
import keyring.backend
import pytest

from explorer.llm import chat
from explorer.llm.keys import USUAL_VARIABLES
from tests.llm.fake_server import FakeServer

DOCUMENTS = {
    "orvane.md": "# Orvane\n\nOrvane Logistics carries frozen fish. Ingrid Halvorsen founded Orvane Logistics in 2009. "
    "Its revenue was 1,250,000 euros.\n",
    "tarnwick.md": "# Tarnwick\n\nTarnwick Holdings acquired Orvane Logistics in 2018. "
    "The deal was advised by a small harbour notary.\n",
    "private/mercer.md": "# Mercer\n\nDaniel Mercer leads Tarnwick Holdings. He collects barometers.\n",
}


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHRAG_EXPLORER_HOME", str(tmp_path / "home"))
    for variable in USUAL_VARIABLES.values():
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("GIGACHAT_CREDENTIALS", "dGVzdDp0ZXN0")
    monkeypatch.setattr(chat, "FIRST_PAUSE", 0.001)


@pytest.fixture
def server():
    with FakeServer() as fake:
        yield fake


@pytest.fixture(params=["ollama", "openai", "gigachat"])
def llm(request, server):
    return server.connection(request.param)


@pytest.fixture
def memory_keyring():
    class Memory(keyring.backend.KeyringBackend):
        priority = 1

        def __init__(self):
            self.held = {}

        def get_password(self, service, username):
            return self.held.get((service, username))

        def set_password(self, service, username, password):
            self.held[service, username] = password

        def delete_password(self, service, username):
            del self.held[service, username]

    before, memory = keyring.get_keyring(), Memory()
    keyring.set_keyring(memory)
    yield memory
    keyring.set_keyring(before)


@pytest.fixture(scope="session")
def firms_graph(tmp_path_factory):
    from explorer import Workspace

    folder = tmp_path_factory.mktemp("firms")
    for path, text in DOCUMENTS.items():
        (folder / "docs" / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / "docs" / path).write_text(text, encoding="utf-8")
    with Workspace(folder / "firms.graph") as opened:
        opened.ingest(folder / "docs", vectors=False)
    return folder / "firms.graph"


@pytest.fixture
def firms(firms_graph, tmp_path):
    """A workspace of DOCUMENTS, without vectors."""
    from explorer import Workspace

    with Workspace(shutil.copy(firms_graph, tmp_path / "firms.graph")) as opened:
        yield opened


@pytest.fixture
def assistant(firms):
    return firms.assistant
