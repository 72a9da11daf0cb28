import pytest

from tests.llm.conftest import isolated, memory_keyring  # noqa: F401
from tests.services.fakes import FakeLangFuse, FakeTelegram


@pytest.fixture
def langfuse(monkeypatch):
    with FakeLangFuse(monkeypatch) as fake:
        yield fake


@pytest.fixture
def telegram(monkeypatch):
    with FakeTelegram(monkeypatch) as fake:
        yield fake
