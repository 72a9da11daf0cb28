"""A server that is killed. This file's name puts it last, since a restarted server is slow at first."""

import pytest

from explorer import Workspace
from explorer.errors import WorkspaceError
from tests.core.graphs import contents
from tests.stores.servers import JAVA_OPTIONS


def test_an_ingest_is_finished_after_the_server_was_killed(own_neo4j, own_server, write_folder, tmp_path, monkeypatch):
    monkeypatch.setattr("explorer.ingest.pipeline._BATCH_CHARACTERS", 1)
    folder = write_folder({f"{n}.txt": f"Ida Berg founded Firm{n} Holdings. It is based in Oslo." for n in range(6)})

    def kill(progress):
        if progress.stage == "read" and progress.done == 3:
            own_server.kill()

    with Workspace(own_neo4j.fresh("a")) as remote, Workspace(tmp_path / "local.graph") as local:
        try:
            with pytest.raises(WorkspaceError, match=r"does not answer.*What was saved is intact"):
                remote.ingest(folder, vectors=False, progress=kill)
        finally:
            own_server.kill()
            own_server.start(*JAVA_OPTIONS)
        report = remote.ingest(folder, vectors=False)
        local.ingest(folder, vectors=False)
        assert (report.unchanged, report.read) == (3, 3)
        assert contents(remote) == contents(local)
        assert remote.check() == []
        for n in range(6):
            assert remote.search(f"Firm{n}", mode="keyword").hits[0].passage.document == f"{n}.txt"
