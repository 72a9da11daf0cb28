import pytest


@pytest.fixture
def llm(server):
    return server.connection(retries=0)


@pytest.fixture
def chats(firms):
    return firms.chats
