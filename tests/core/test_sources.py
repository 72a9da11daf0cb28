"""A source is found again when it moves, and nothing that may be an accident removes its documents."""

import os
import shutil
import unicodedata

import pytest
from typer.testing import CliRunner

from explorer import Cancelled, Workspace
from explorer.cli.commands import app
from explorer.errors import InputError
from tests.core.graphs import analyse_in_this_process, contents
from tests.core.test_corrections import CORRECTIONS, FILES, assert_corrected
from tests.stores.test_released import RELEASE

MANY = {f"old/{number}.txt": f"Crate {number} holds fish." for number in range(12)}


def paths(workspace):
    return {document.path for document in workspace.status()}


def run(*words, answer=""):
    return CliRunner().invoke(app, list(map(str, words)), input=answer)


@pytest.fixture
def project(tmp_path, write_folder, monkeypatch):
    """A folder with `docs` and their corrected workspace, `deal.graph`."""
    analyse_in_this_process(monkeypatch)
    (tmp_path / "project").mkdir()
    with Workspace(tmp_path / "project/deal.graph") as workspace:
        workspace.ingest(write_folder(FILES, "project/docs"), vectors=False)
        for correct in CORRECTIONS:
            correct(workspace.edits)
    return tmp_path / "project"


@pytest.mark.parametrize("given", [(), ("docs",), ("",)])
@pytest.mark.parametrize("machine", ["the same", "another"])
def test_a_workspace_copied_with_its_folder_follows_the_copy(project, tmp_path, monkeypatch, given, machine):
    copy = shutil.copytree(project, tmp_path / "elsewhere")
    (copy / "docs/d.txt").write_text("Rain fell.")
    if machine == "another":
        monkeypatch.setenv("GRAPHRAG_EXPLORER_HOME", str(tmp_path / ".home"))
    with Workspace(copy / "deal.graph") as workspace:
        assert not workspace.ingest(*(copy / name for name in given), vectors=False).warnings
        assert workspace.sources() == [copy if given == ("",) else copy / "docs"] and len(paths(workspace)) == 4
        assert_corrected(workspace)


def test_a_copy_in_another_layout_is_recognised_when_it_is_ingested(project, tmp_path):
    with Workspace(shutil.copy(project / "deal.graph", tmp_path)) as workspace:
        assert workspace.ingest(shutil.copytree(project / "docs", tmp_path / "papers"), vectors=False).read == 0
        assert workspace.sources() == [tmp_path / "papers"]


def test_a_released_workspace_finds_its_folder_beside_it(tmp_path, monkeypatch):
    analyse_in_this_process(monkeypatch)
    papers = shutil.copytree(RELEASE / "papers", tmp_path / "papers")
    with Workspace(shutil.copy(RELEASE / "papers.graph", tmp_path)) as workspace:
        assert not workspace.ingest(vectors=False).warnings and workspace.sources() == [papers]


def test_a_workspace_moved_alone_keeps_its_folder(project, write_folder, tmp_path):
    write_folder(dict.fromkeys(FILES, "Another project."))
    with Workspace(shutil.copy(project / "deal.graph", tmp_path)) as workspace:
        assert workspace.ingest(vectors=False).read == 0 and workspace.sources() == [project / "docs"]


def test_a_second_copy_of_a_folder_is_a_second_source(project):
    with Workspace(project / "deal.graph") as workspace:
        workspace.ingest(shutil.copytree(project / "docs", project / "again"), vectors=False)
        assert len(workspace.sources()) == 2 and len(paths(workspace)) == 6


def test_relocate_follows_a_folder_that_moved_and_changed(project, write_folder):
    graph, old = project / "deal.graph", project / "docs"
    new = write_folder({name: f"A new opening line.\n\n{text}" for name, text in FILES.items()}, "new")
    for wrong, complaint in [(project / "absent", "does not exist"), (write_folder({"x.txt": "X"}, "x"), "none of")]:
        assert complaint in str(run("relocate", old, wrong, "-w", graph).exception)
    assert run("relocate", old, new, "-w", graph).exit_code == 0
    with Workspace(graph) as workspace:
        assert workspace.ingest(vectors=False).read == 3 and workspace.source_file("a.txt") == new / "a.txt"
        assert_corrected(workspace)
        workspace.ingest(project.parent / "x", vectors=False)
        with pytest.raises(InputError, match="overlaps"):
            workspace.relocate(new, project.parent)


@pytest.mark.parametrize("yes", [False, True])
def test_an_empty_mount_point_removes_nothing(ingested, write_folder, tmp_path, yes):
    workspace = ingested(FILES)
    workspace.ingest(write_folder({"one.txt": "Alone."}, "stick") / "one.txt", vectors=False)
    before = contents(workspace)
    for name in ("docs", "stick"):
        shutil.rmtree(tmp_path / name)
        write_folder({}, name)
    write_folder({".DS_Store": b"\0"})
    (tmp_path / "docs/sub").mkdir()
    empty, missing = sorted(workspace.ingest(vectors=False, yes=yes).warnings)
    assert "is empty" in empty and "is missing" in missing and contents(workspace) == before


def test_a_source_that_is_away_waits_to_join_its_parent(project, tmp_path):
    with Workspace(project / "deal.graph") as workspace:
        (project / "docs").rename(tmp_path / "unplugged")
        (project / "note.txt").write_text("Rain fell.")
        workspace.ingest(project, vectors=False)
        assert paths(workspace) == {*FILES, "project/note.txt"}
        (tmp_path / "unplugged").rename(project / "docs")
        workspace.ingest(vectors=False)
        assert workspace.sources() == [project] and len(paths(workspace)) == 4
        assert_corrected(workspace)


def test_another_folder_at_the_same_path_changes_nothing_without_a_yes(ingested, write_folder, tmp_path):
    workspace = ingested(FILES)
    before = contents(workspace)
    shutil.rmtree(tmp_path / "docs")
    write_folder({"other.txt": "Someone else's."})
    assert workspace.ingest(vectors=False).unconfirmed == 3 and contents(workspace) == before
    assert workspace.ingest(vectors=False, yes=True).removed == 3 and paths(workspace) == {"other.txt"}


@pytest.mark.parametrize(
    ("flags", "answer", "left"), [((), "", 15), ((), "n\n", 15), ((), "y\n", 3), (("--yes",), "", 3)]
)
def test_the_command_asks_before_a_large_removal(ingested, tmp_path, flags, answer, left):
    workspace = ingested(FILES | MANY)
    shutil.rmtree(tmp_path / "docs/old")
    result = run("ingest", "-w", workspace.location, "--no-vectors", *flags, answer=answer)
    assert len(paths(workspace)) == left and bool(result.exit_code) == (left == 15)
    assert ("Remove 12 documents" in result.stderr) == (not flags)


def test_moving_many_files_needs_no_yes(ingested, tmp_path):
    workspace = ingested(MANY)
    (tmp_path / "docs/old").rename(tmp_path / "docs/new")
    assert workspace.ingest(vectors=False).read == 12 == len(paths(workspace))


def test_watching_goes_on_past_a_large_removal(ingested, tmp_path):
    workspace, reports = ingested(FILES | MANY), []
    shutil.rmtree(tmp_path / "docs/old")

    def stop_when_idle(progress):
        if progress.stage == "watch":
            raise Cancelled

    with pytest.raises(Cancelled):
        workspace.watch(reports.append, vectors=False, progress=stop_when_idle)
    assert [report.unconfirmed for report in reports] == [12] and len(paths(workspace)) == 15


def test_two_spellings_of_one_folder_are_one_source(workspace, write_folder, monkeypatch):
    analyse_in_this_process(monkeypatch)
    composed, apart = (write_folder(FILES, unicodedata.normalize(form, "Отчёты")) for form in ("NFC", "NFD"))
    workspace.ingest(composed, vectors=False)
    monkeypatch.setattr(os.path, "samefile", lambda first, second: True)  # As on macOS.
    assert workspace.ingest(apart, vectors=False).unchanged == 3 and workspace.sources() == [composed]
