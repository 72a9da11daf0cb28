import pytest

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
    """The real readers, without the second that a child process takes to load them."""
    from explorer.ingest.documents import read_and_analyse

    def analyse_files(jobs, settings):
        return (outcome for job in jobs for outcome in read_and_analyse(job, settings, lambda _: None))

    monkeypatch.setattr("explorer.ingest.pipeline.analyse_files", analyse_files)


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHRAG_EXPLORER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SEARCH_KEY", KEY)
