import pytest

from tests.core.graphs import analyse_in_this_process


@pytest.fixture
def ingested(workspace, write_folder, monkeypatch):
    """Writes files into the folder `docs`, ingests it without vectors, and returns the workspace."""
    analyse_in_this_process(monkeypatch)

    def ingest(files, **settings):
        workspace.ingest(write_folder(files), vectors=False, **settings)
        return workspace

    return ingest
