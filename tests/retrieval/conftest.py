import shutil
from contextlib import closing

import pytest

from explorer import Workspace
from explorer.store.sqlite import SqliteStore
from tests.retrieval.folder import FILES


@pytest.fixture(scope="package")
def indexed_file(make_graph):
    return make_graph("folder", FILES)


@pytest.fixture
def copied_file(indexed_file, tmp_path):
    return shutil.copy(indexed_file, tmp_path / "copy.graph")


@pytest.fixture
def indexed(copied_file):
    with Workspace(copied_file) as workspace:
        yield workspace


@pytest.fixture
def store(copied_file):
    """A second client of the same workspace as `indexed`."""
    with closing(SqliteStore(copied_file)) as opened:
        yield opened
