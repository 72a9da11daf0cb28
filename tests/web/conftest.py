import pytest

from tests.core.graphs import analyse_in_this_process
from tests.web.engines import KEY
from tests.web.site import Site


@pytest.fixture
def site():
    with Site() as served:
        yield served


@pytest.fixture
def other_site():
    with Site() as served:
        yield served


@pytest.fixture
def reading_here(monkeypatch):
    analyse_in_this_process(monkeypatch)


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHRAG_EXPLORER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SEARCH_KEY", KEY)
