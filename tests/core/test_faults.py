"""Whatever goes wrong, the workspace opens and the next ingest finishes the work."""

import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from functools import partial

import pytest
from threadpoolctl import threadpool_info

from explorer import Cancelled, Workspace
from explorer.errors import WorkspaceBusyError, WorkspaceError
from explorer.index_settings import IndexSettings
from explorer.ingest import pipeline
from explorer.ingest.documents import Entry, Job, Unavailable, read_and_analyse
from explorer.ingest.sources.stamps import Stamp
from explorer.ingest.workers import Limits, analyse_files
from explorer.store import sqlite as sqlite_store
from explorer.store.sqlite import migrations
from explorer.store.sqlite.database import Database
from tests.core.graphs import analyse_in_this_process, contents

FILES = {f"{n}.txt": f"Edith Marlowe works at Calder Bank. Nora Whitlock visited Leeds {n} times." for n in range(6)}


@pytest.fixture
def unbroken(tmp_path, write_folder, monkeypatch):
    """What an ingest of the folder gives when nothing goes wrong."""
    analyse_in_this_process(monkeypatch)
    with Workspace(tmp_path / "unbroken.graph") as workspace:
        workspace.ingest(write_folder(FILES), vectors=False)
        return contents(workspace)


def assert_recovers(file, folder, expected):
    with Workspace(file) as workspace:
        assert workspace.check() == []
        workspace.ingest(folder, vectors=False)
        assert contents(workspace) == expected


def misbehaving_parser(job, settings, tell):
    if job.path == "stalls.txt":
        time.sleep(600)
    tell(Entry(job.path, str(job.stamp)))
    match job.path:
        case "hangs.txt":
            time.sleep(600)
        case "crashes.txt":
            os._exit(139)
        case "swells.txt":
            tell(600)
            hoard = b"x" * 500 * 2**20
            time.sleep(len(hoard))
    yield from read_and_analyse(job, settings, lambda sign: (tell(sign), tell(60)))


@pytest.mark.usefixtures("in_process")
def test_a_file_that_brings_down_its_parser_costs_only_itself(workspace, write_folder, monkeypatch):
    names = ["a.txt", "crashes.txt", "hangs.txt", "m.txt", "stalls.txt", "swells.txt", "z.txt"]
    folder = write_folder(dict.fromkeys(names, "Plain text."))
    limited = partial(analyse_files, limits=Limits(3, 400 * 2**20), analyser=misbehaving_parser)
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "analyse_files", limited)
        reasons = {document.path: document.reason for document in workspace.ingest(folder, vectors=False).problems}
    assert reasons.keys() == set(names) - {"a.txt", "m.txt", "z.txt"}
    for name, cause in {"crashes": "crashed", "hangs": "no progress", "stalls": "drive", "swells": "memory"}.items():
        assert cause in reasons[f"{name}.txt"]
    assert workspace.ingest(folder, vectors=False).read == 1 and workspace.graph.text("stalls.txt")
    write_folder({"hangs.txt": "Saved again."})
    assert len(workspace.ingest(folder, vectors=False).problems) == 2
    assert workspace.ingest(folder, vectors=False, retry=True).problems == ()


def counting_threads(job, settings, tell):
    import numpy  # noqa: F401

    yield Unavailable(job.path, {pool["num_threads"] for pool in threadpool_info()})


def test_a_reader_keeps_to_one_core(tmp_path):
    """With a pool of threads in each, Russian text takes three times as long."""
    outcomes = analyse_files([Job(tmp_path, "a.txt", 1, Stamp("", ""))], IndexSettings(), analyser=counting_threads)
    assert [outcome.cause for outcome in outcomes if outcome] in ([{1}], [set()])  # Apple's BLAS is not listed.


def test_a_crash_at_every_commit(unbroken, write_folder, tmp_path, monkeypatch):
    """A copy of the files, taken with a transaction open, is what kill -9 would leave."""
    moments, changing = [], Database.changing

    def copy_then_change(database, **options):
        moments.append(tmp_path / f"moment {len(moments)}.graph")
        for ending in ("", "-wal"):
            if os.path.exists(f"{database.path}{ending}"):  # noqa: PTH110
                shutil.copy(f"{database.path}{ending}", f"{moments[-1]}{ending}")
        return changing(database, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Database, "changing", copy_then_change)
        patch.setattr(pipeline, "_BATCH_CHARACTERS", 100)
        with Workspace(tmp_path / "doomed.graph") as workspace:
            folder = write_folder({"1.txt": "E. Marlowe owns Tessel Group.", "gone.txt": "Peter Whitlock is in Perth."})
            workspace.ingest(folder, vectors=False)
            (folder / "gone.txt").unlink()
            workspace.ingest(write_folder(FILES), vectors=False)
    assert len(moments) > 12
    for moment in moments:
        assert_recovers(moment, folder, unbroken)


@pytest.mark.parametrize("stage", ["read", "graph"])
def test_kill_9(unbroken, tmp_path, stage):
    program = (
        "import sys, psutil, explorer\n"
        "def report(progress):\n"
        "    if progress.stage == sys.argv[3] and progress.done: psutil.Process().kill()\n"
        "explorer.Workspace(sys.argv[1]).ingest(sys.argv[2], vectors=False, progress=report)"
    )
    (tmp_path / "unguarded.py").write_text(program)
    arguments = [tmp_path / "unguarded.py", tmp_path / "killed.graph", tmp_path / "docs", stage]
    # The pipe closes only when the children have gone too.
    done = subprocess.run([sys.executable, *arguments], stderr=subprocess.PIPE)
    assert done.returncode != 0 and b"Traceback" not in done.stderr
    assert_recovers(tmp_path / "killed.graph", tmp_path / "docs", unbroken)


@pytest.mark.parametrize("stage", ["scan", "read", "graph"])
def test_cancel(unbroken, workspace, tmp_path, stage):
    def cancel(progress):
        if progress.stage == stage and progress.done:
            raise Cancelled

    with pytest.raises(Cancelled):
        workspace.ingest(tmp_path / "docs", vectors=False, progress=cancel)
    assert_recovers(workspace.location, tmp_path / "docs", unbroken)


def test_a_full_disk(unbroken, write_folder, tmp_path, monkeypatch):
    Workspace(tmp_path / "full.graph").close()
    connect = Database._connect

    def with_no_room(database):
        sql = connect(database)
        sql.execute("PRAGMA max_page_count = 1").fetchall()
        return sql

    folder = write_folder({"big.txt": "Some more words. " * 9_000})
    with monkeypatch.context() as patch:
        patch.setattr(Database, "_connect", with_no_room)
        with Workspace(tmp_path / "full.graph") as workspace, pytest.raises(WorkspaceError, match="is full"):
            workspace.ingest(folder, vectors=False)
    (folder / "big.txt").unlink()
    assert_recovers(tmp_path / "full.graph", folder, unbroken)


def test_a_second_writer_is_told_and_readers_go_on(ingested, write_folder, monkeypatch):
    monkeypatch.setattr(sqlite_store, "WRITER_WAIT_SECONDS", 0.1)
    workspace, found = ingested(FILES), []

    def intrude(progress):
        if progress.stage == "read":
            with Workspace(workspace.location) as second:
                found.append(second.search("Leeds", mode="keyword").hits)
                with pytest.raises(WorkspaceBusyError, match="Another ingest"):
                    second.ingest(vectors=False)

    workspace.ingest(write_folder({"new.txt": "More."}), vectors=False, progress=intrude)
    assert found and all(found)


def run_sql(file, statement):
    with closing(sqlite3.connect(file, isolation_level=None)) as sql:
        sql.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: run_sql(file, "PRAGMA user_version = 99"), "Upgrade GraphRAG Explorer"),
        (lambda file: file.write_text("My thesis. " * 99), "not a GraphRAG Explorer workspace"),
        (lambda file: (file.unlink(), run_sql(file, "CREATE TABLE mine (x)")), "not a GraphRAG Explorer workspace"),
        (lambda file: file.write_bytes(file.read_bytes()[:30_000]), "is damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:-4096] + b"\xff" * 4096), "is damaged"),
    ],
)
def test_foreign_newer_and_damaged_files_are_refused_untouched(unbroken, write_folder, tmp_path, spoil, message):
    file = tmp_path / "unbroken.graph"
    spoil(file)
    before = file.read_bytes()
    with pytest.raises(WorkspaceError, match=message), Workspace(file) as workspace:
        workspace.ingest(write_folder({"new.txt": "More."}), vectors=False)
    assert file.read_bytes() == before


def test_a_migration_applies_whole_or_not_at_all(unbroken, tmp_path, monkeypatch):
    def add_a_table(sql):
        sql.execute("CREATE TABLE later (x)")

    released = list(migrations.STEPS)
    monkeypatch.setattr(migrations, "STEPS", [*released, add_a_table, lambda sql: sql.execute("no such statement")])
    with pytest.raises(WorkspaceError):
        Workspace(tmp_path / "unbroken.graph")
    monkeypatch.setattr(migrations, "STEPS", [*released, add_a_table])
    with Workspace(tmp_path / "unbroken.graph") as workspace:
        assert contents(workspace) == unbroken


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("UPDATE passages SET text = 'forged'", "differs"),
        ("DELETE FROM nodes WHERE name = 'Leeds'", "do not exist"),
        ("DELETE FROM statements", "no sentence"),
    ],
)
def test_check_finds_faults(unbroken, tmp_path, statement, fault):
    run_sql(tmp_path / "unbroken.graph", statement)
    with Workspace(tmp_path / "unbroken.graph") as workspace:
        assert fault in workspace.check()[0]
