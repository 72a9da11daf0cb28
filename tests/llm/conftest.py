import keyring
import keyring.backend
import pytest

from explorer.llm import chat


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHRAG_EXPLORER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GIGACHAT_CREDENTIALS", "dGVzdDp0ZXN0")
    monkeypatch.setattr(chat, "FIRST_PAUSE", 0.001)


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


@pytest.fixture
def assistant(firms):
    return firms.assistant
