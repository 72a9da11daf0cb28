import pytest

from tests.export.folder import FILES, THINGS, build


@pytest.fixture
def store(tmp_path_factory):
    store = build(tmp_path_factory.mktemp("workspace") / "test.graph", THINGS, FILES)
    yield store
    store.close()
