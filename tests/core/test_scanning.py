"""What a scan leaves out, and what it keeps when a file or a drive cannot be had."""

import errno
import os
import stat
import time
import unicodedata
from pathlib import Path
from types import SimpleNamespace

import pytest

from explorer import Workspace, processes
from explorer.ingest import pipeline
from explorer.workspace.evaluation_files import write_table
from tests.core.graphs import contents


def ledger(workspace):
    return {d.path: d.reason or workspace.graph.text(d.path).strip() for d in workspace.status()}


def test_keys_and_credentials_are_listed_as_skipped(ingested):
    names = [
        "id_rsa",
        "prod.env",
        "credentials.json",
        "aws/credentials",
        "client_secret_12.json",
        "secrets.yaml",
        "a.ppk",
    ]
    secrets = dict.fromkeys(names, "TOKEN=hunter2") | {
        "backup.txt": "-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2",
        "project-41.json": '{"type": "service_account", "private_key": "-----BEGIN PRIVATE KEY-----hunter2"}',
    }
    papers = dict.fromkeys(["credentials.md", "trade secrets.txt", "environment.txt", "keys.csv"], "A paper.")
    found = ledger(ingested(secrets | papers))
    assert {path for path, text in found.items() if text.startswith("Skipped: ")} == set(secrets)
    assert {found[path] for path in papers} == {"A paper."}


def test_links_to_outside_are_listed_as_skipped(ingested, write_folder):
    folder = write_folder({"a.txt": "Inside.", ".env": "hunter2"})
    outside = write_folder({"b.txt": "Outside."}, "elsewhere")
    for name, target in {"file": outside / "b.txt", "folder": outside, "env": ".env", "same": "a.txt"}.items():
        (folder / name).symlink_to(target)
    workspace = ingested({})
    found = ledger(workspace)
    assert found.pop("a.txt") == found.pop("same") == "Inside."
    assert {path: text[:21] for path, text in found.items()} == dict.fromkeys(found, "Skipped: it is a link")
    assert list(found) == ["env", "file", "folder"]
    revision = workspace.revision()
    assert ingested({}).revision() == revision


def test_our_own_exports_and_workspaces_bring_no_deleted_text_back(ingested, tmp_path):
    folder = tmp_path / "docs"
    workspace = ingested({"a.txt": "Zanzibar Quokka founded Xylograph Holdings.", "b.txt": "Other text."})
    for ending in ("json", "html", "graphml", "gexf", "csv"):
        workspace.export(folder / f"out.{ending}", ending)
    write_table(folder / "results.xlsx", [["Question"], ["Who is Zanzibar Quokka?"]])
    with Workspace(folder / "other.graph") as other:
        other.ingest(folder / "a.txt", vectors=False)
    for name in ("chunks_kv_data.pkl", "graph_igraph_data.pklz", "graphrag_arguments.json"):
        (folder / name).write_text("Zanzibar Quokka")
    (folder / "a.txt").unlink()
    report = workspace.ingest(folder, vectors=False)
    assert [d.path for d in workspace.status() if workspace.graph.text(d.path)] == ["b.txt"]
    assert report.problems == () and "Quokka" not in str(contents(workspace))


def test_the_hash_is_of_the_bytes_that_were_read(ingested, tmp_path, monkeypatch):
    file, hash_of_file = tmp_path / "docs/a.txt", pipeline.hash_of_file

    def change_after_hashing(path):
        digest = hash_of_file(path)
        file.write_text("Perth")
        return digest

    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "hash_of_file", change_after_hashing)
        assert ledger(ingested({"a.txt": "Paris"})) == {"a.txt": "Perth"}
    assert ledger(ingested({"a.txt": "Paris"})) == {"a.txt": "Paris"}


@pytest.mark.parametrize("opens_before_the_lock", [0, 1])
def test_a_locked_file_keeps_what_was_known_and_is_tried_again(
    ingested, write_folder, monkeypatch, opens_before_the_lock
):
    workspace, opened, open_ = ingested({"a.txt": "Paris"}), [], Path.open
    write_folder({"a.txt": "Perth", "new.txt": "Leeds"})

    def locked(path, *arguments, **options):
        opened.append(path)
        if path.parent.name == "docs" and opened.count(path) > opens_before_the_lock:
            raise PermissionError(errno.EACCES, "In use")
        return open_(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", locked)
        (warning,) = workspace.ingest(vectors=False).warnings
    assert "a.txt: In use. Its documents were kept." in warning
    assert ledger(workspace) == {"a.txt": "Paris", "new.txt": "It cannot be opened: In use."}
    assert ledger(ingested({})) == {"a.txt": "Perth", "new.txt": "Leeds"}


def test_a_share_that_drops_for_a_part_of_the_scan(ingested, tmp_path):
    workspace = ingested({"a/1.txt": "One.", "b/2.txt": "Two.", "c/3.txt": "Three."})
    before, places = ledger(workspace), [tmp_path / "docs", tmp_path / "away"]

    def drop(progress):
        if progress.stage == "scan" and progress.done and places[0].exists():
            places[0].rename(places[1])

    def is_back():
        return not places[1].rename(places[0])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pipeline.Source, "is_missing", lambda source: places[1].exists() and is_back())
        report = workspace.ingest(vectors=False, progress=drop)
    assert report.removed == 0 and len(report.warnings) == 2 and ledger(workspace) == before


def answer_when_asked(connection):
    connection.send(connection.recv())
    connection.recv()


def test_a_sleep_of_the_laptop_is_not_held_against_a_child(monkeypatch):
    child, slept = processes.Child(answer_when_asked), []
    poll = child._connection.poll

    def sleep_once(seconds):
        if slept:
            return poll(seconds)
        slept.append(3600)
        child.send("awake")
        return False

    monkeypatch.setattr(processes, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + sum(slept)))
    monkeypatch.setattr(child._connection, "poll", sleep_once)
    try:
        assert child.receive(lambda: None, 120) == "awake" and child.sleeps == 1
    finally:
        child.stop()


def give_attributes(monkeypatch, attributes):
    """What Windows reports of a file besides the rest."""
    real = Path.stat

    def with_attributes(path, **options):
        status = real(path, **options)
        fields = {name: getattr(status, name) for name in dir(status) if name.startswith("st_")}
        return SimpleNamespace(**fields | {"st_file_attributes": attributes.get(path.name, 0)})

    monkeypatch.setattr(Path, "stat", with_attributes)


def test_hidden_and_system_files_are_not_read(ingested, monkeypatch):
    hidden, system = stat.FILE_ATTRIBUTE_HIDDEN, stat.FILE_ATTRIBUTE_SYSTEM
    give_attributes(monkeypatch, {"docs": hidden | system, "b.txt": hidden, "sub": system})
    assert list(ledger(ingested(dict.fromkeys(["a.txt", "b.txt", "sub/c.txt"], "Text.")))) == ["a.txt"]


def test_placeholders_are_not_downloaded(ingested, write_folder, tmp_path, monkeypatch):
    workspace = ingested({"freed.txt": "Paris"})
    write_folder({"cloud.txt": "Perth"})
    os.utime(tmp_path / "docs/freed.txt")
    with monkeypatch.context() as patch:
        give_attributes(patch, {"freed.txt": 0x400000, "cloud.txt": 0x400000})
        patch.setattr(pipeline, "hash_of_file", lambda file: pytest.fail(f"{file} was opened"))
        workspace.ingest(vectors=False)
    assert ledger(workspace)["freed.txt"] == "Paris" and "only in the cloud" in ledger(workspace)["cloud.txt"]
    assert ledger(ingested({})) == {"freed.txt": "Paris", "cloud.txt": "Perth"}


def test_both_spellings_of_a_name_are_one_file(ingested, tmp_path):
    composed = "Мой отчёт/café.txt"
    apart = unicodedata.normalize("NFD", composed)
    workspace = ingested({apart: "Paris"})
    assert ledger(workspace) == {composed: "Paris"} and workspace.source_file(composed).read_text() == "Paris"
    assert ledger(ingested({composed: "Paris"})) == {composed: "Paris"}
    if not (tmp_path / "docs" / apart).samefile(tmp_path / "docs" / composed):
        assert ledger(ingested({apart: "Perth"})) == {composed: "Paris", apart: "Perth"}
