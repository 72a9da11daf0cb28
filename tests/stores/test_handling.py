"""A workspace survives ordinary handling: copying its file, damage, kills, backups, upgrades and network shares."""

import os
import shutil
import sqlite3
import stat
import threading
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from explorer import Workspace
from explorer.errors import DamagedWorkspaceError, InputError, WorkspaceError
from explorer.store.sqlite import migrations
from explorer.workspace import copying
from tests.core.graphs import contents
from tests.stores.evidence import FOLDER, fill
from tests.stores.test_released import (
    RELEASE,
    assert_corrections_hold,
    assert_the_graph_is_the_released_one,
    assert_the_rest_holds,
)

posix_only = pytest.mark.skipif(os.name != "posix", reason="file modes are POSIX's")
FILES = {
    "a.txt": "Edith Marlowe works at Calder Bank. " + "The bank is old. " * 2_000,
    "b.txt": "Nora Whitlock lives in Leeds.",
}


class Killed(BaseException):
    pass


def kill(*_):
    raise Killed


def sql(file, query):
    with closing(sqlite3.connect(file)) as connection:
        return connection.execute(query).fetchall()


def mode(file):
    return stat.S_IMODE(Path(file).stat().st_mode)


@pytest.fixture
def deal(workspace, write_folder):
    """Open, with a correction and a saved view."""
    workspace.ingest(write_folder(FILES), vectors=False)
    workspace.edits.rename("Edith Marlowe", "The banker")
    workspace._store.records.put([copying.Record("view", "mine", {"a": 1})])
    return workspace


def test_a_copy_of_an_open_idle_file_is_whole(deal, tmp_path):
    with Workspace(shutil.copy(deal.location, tmp_path / "copy.graph"), create=False) as copy:
        assert contents(copy) == contents(deal) and copy.graph.node("The banker")
        assert copy._store.records.find() == deal._store.records.find()


def test_it_is_whole_once_a_reader_that_outlasted_the_writer_is_done(deal, tmp_path):
    def read_while_another_writes():
        reader.status()
        writer = threading.Thread(target=deal.edits.rename, args=("Nora Whitlock", "The witness"))
        writer.start(), writer.join()

    with Workspace(deal.location) as reader:
        reader._store.snapshot(read_while_another_writes)
        with Workspace(shutil.copy(deal.location, tmp_path / "copy.graph")) as copy:
            assert copy.graph.node("The witness")


@posix_only
def test_the_workspace_its_side_files_and_its_backups_are_private(deal, tmp_path):
    deal.back_up(tmp_path / "backup.graph")
    with deal._store.writing():
        modes = {file.name: mode(file) for file in tmp_path.glob("*.graph*")}
    assert modes.keys() >= {"test.graph", "test.graph-wal", "test.graph-shm", "test.graph.lock", "backup.graph"}
    assert set(modes.values()) == {0o600}


def overwrite_root_page(table):
    def damage(file):
        [(page,)] = sql(file, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'")
        with file.open("rb+") as content:
            content.seek((page - 1) * 4096)
            content.write(b"\xff" * 4096)

    return damage


def test_a_damaged_file_refuses_every_write_and_is_not_backed_up(deal, tmp_path):
    deal.back_up(backup := tmp_path / "backup.graph")
    deal.close()
    overwrite_root_page("passages")(file := Path(deal.location))
    before = file.read_bytes()
    for write in (
        lambda opened: opened.edits.rename("Nora Whitlock", "The witness"),
        lambda opened: opened.edits.undo(),
        lambda opened: opened._store.records.delete("view", ["mine"]),
        lambda opened: opened.back_up(tmp_path / "new.graph"),
        lambda opened: Workspace.restore(backup, file),
    ):
        with Workspace(file) as opened, pytest.raises(DamagedWorkspaceError):
            write(opened)
    assert file.read_bytes() == before and not (tmp_path / "new.graph").exists()


@pytest.mark.parametrize(
    "damage",
    [
        *map(overwrite_root_page, ["passages", "documents", "nodes"]),
        lambda file: os.truncate(file, file.stat().st_size - 9_000),
    ],
)
def test_salvage_and_ingest_bring_back_the_users_work(deal, tmp_path, damage):
    expected = contents(deal)
    deal.close()
    damage(file := Path(deal.location))
    before = file.read_bytes()
    assert "0 known to be lost" in Workspace.salvage(file, tmp_path / "new.graph").warnings[0]
    with Workspace(tmp_path / "new.graph", create=False) as saved:
        saved.ingest(vectors=False)
        assert contents(saved) == expected and saved.graph.node("The banker") and saved.check() == []
        assert saved._store.records.get("view", "mine") == {"a": 1}
    assert file.read_bytes() == before


def test_salvage_counts_lost_records_and_refuses_what_is_no_workspace(deal, tmp_path):
    records = len(deal._store.records.find())
    deal.close()
    overwrite_root_page("records")(Path(deal.location))
    report = Workspace.salvage(deal.location, tmp_path / "new.graph")
    assert report.documents == 2 and f"0 saved, {records} known to be lost" in report.warnings[0]
    with pytest.raises(WorkspaceError, match="Nothing can be read"):
        Workspace.salvage(tmp_path / "docs/a.txt", tmp_path / "other.graph")
    assert not (tmp_path / "other.graph").exists()


def test_a_copy_killed_just_after_it_made_its_target_does_not_open(deal, location, tmp_path, monkeypatch):
    target = location.replace("test.graph", "copy.graph")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(copying, "_require_room", kill)
        deal.copy_to(target)
    with pytest.raises(WorkspaceError, match="was interrupted"):
        Workspace(target)
    assert deal.copy_to(target).documents == 2


def test_a_copy_killed_before_its_first_commit_is_no_workspace(deal, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(migrations, "put_records", kill)
        deal.copy_to(tmp_path / "copy.graph")
    with pytest.raises(WorkspaceError, match="There is no workspace"):
        Workspace(tmp_path / "copy.graph", create=False)


def test_a_restore_goes_back_to_the_backup_and_keeps_what_it_replaced(store, location, tmp_path):
    fill(store, FOLDER[:2])
    with Workspace(location) as workspace:
        workspace.edits.rename("Ida", "Then")
        then = contents(workspace)
        workspace.back_up(backup := tmp_path / "backup.graph")
        with pytest.raises(InputError, match="exists already"):
            workspace.back_up(backup)
        fill(store, FOLDER[2:])
        workspace.edits.rename("Then", "Now")
        now, saved = contents(workspace), backup.read_bytes()
        assert workspace.search("北京", mode="keyword").hits

        Workspace.restore(backup, location)
        assert contents(workspace) == then and not workspace.search("北京", mode="keyword").hits
    assert backup.read_bytes() == saved
    with Workspace(*tmp_path.glob("*.before-restore-*.graph")) as replaced:
        assert contents(replaced) == now
    with pytest.raises(InputError, match="the workspace itself"):
        Workspace.restore(backup, backup)


def test_the_commands(deal, tmp_path, run):
    backup, restored, salvaged = (tmp_path / f"{name}.graph" for name in "abc")
    assert run("backup", "-w", deal.location, "-o", backup)[0] == 0
    assert "Copied 2 documents" in run("restore", backup, "-w", restored)[1]
    assert "Copied 2 documents" in run("salvage", restored, salvaged)[1]


@pytest.fixture
def released_file(tmp_path):
    (file := Path(shutil.copy(RELEASE / "papers.graph", tmp_path))).chmod(0o644)
    return file


def test_an_upgrade_first_makes_a_copy_and_a_killed_one_leaves_the_old_format(released_file, tmp_path, monkeypatch):
    before, moment = sql(released_file, "SELECT * FROM sqlite_master"), tmp_path / "killed.graph"

    def copy_the_files_as_a_kill_would_leave_them(connection):
        connection.execute("PRAGMA cache_size = 0")
        connection.execute("UPDATE documents SET title = 'half done'")
        for ending in ("", "-wal"):
            shutil.copy(f"{released_file}{ending}", f"{moment}{ending}")
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(migrations, "STEPS", [*migrations.STEPS, copy_the_files_as_a_kill_would_leave_them])
        Workspace(released_file)
    for file in (moment, released_file, tmp_path / "papers.before-upgrade-1.graph"):
        assert (sql(file, "PRAGMA user_version"), sql(file, "SELECT * FROM sqlite_master")) == ([(1,)], before)
        with Workspace(file, create=False) as workspace:
            assert_the_graph_is_the_released_one(workspace)
    assert os.name != "posix" or mode(released_file) == 0o600


def test_a_damaged_file_of_the_release_is_not_upgraded_but_can_be_salvaged(released_file, tmp_path):
    overwrite_root_page("relations")(released_file)
    with pytest.raises(DamagedWorkspaceError):
        Workspace(released_file)
    Workspace.salvage(released_file, tmp_path / "saved.graph")
    with Workspace(tmp_path / "saved.graph") as saved:
        assert_corrections_hold(saved)
        assert_the_rest_holds(saved)


def test_an_old_file_that_cannot_be_written_is_read_as_it_is(released_file, tmp_path, monkeypatch):
    before, access = released_file.read_bytes(), os.access
    monkeypatch.setattr(os, "access", lambda path, how: path != tmp_path and access(path, how))
    with Workspace(released_file, create=False) as workspace:
        assert_the_graph_is_the_released_one(workspace)
        with pytest.raises(WorkspaceError, match="Cannot write"):
            workspace.edits.undo()
    assert released_file.read_bytes() == before and not list(tmp_path.glob("*.before-upgrade*"))


@posix_only
@pytest.mark.parametrize(("system", "journal"), [("cifs", "delete"), ("nfs4", "delete"), ("ext4", "wal")])
def test_a_network_share_gets_no_write_ahead_log(deal, tmp_path, monkeypatch, system, journal):
    deal.close()
    mounts = [("/", "ext4"), (tmp_path, "autofs"), (tmp_path, system), (tmp_path / "docs", "ext4")]
    with monkeypatch.context() as patch:
        listed = [SimpleNamespace(mountpoint=str(place), fstype=kind) for place, kind in mounts]
        patch.setattr("psutil.disk_partitions", lambda all: listed)
        for file in (deal.location, tmp_path / "new.graph"):
            with Workspace(file) as workspace:
                workspace.ingest(tmp_path / "docs", vectors=False)
                assert workspace.export(tmp_path / f"{Path(file).stem}.html").nodes
                assert Path(f"{file}-wal").exists() == (journal == "wal")
    # The machine that holds the share sees a local disk.
    Workspace(deal.location).close()
    assert sql(deal.location, "PRAGMA journal_mode") == [(journal,)]
