import pytest

from tests.llm.conftest import firms, firms_graph, server  # noqa: F401


@pytest.fixture
def llm(server):  # noqa: F811
    return server.connection(retries=0)


@pytest.fixture
def chats(firms):  # noqa: F811
    return firms.chats
