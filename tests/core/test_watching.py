"""A watch looks only at the files that were saved, and ends up where an ingest of everything would."""

import os
import zipfile

import pytest

from explorer import Cancelled, Workspace
from explorer.ingest.sources import watch
from tests.core.graphs import contents


def pack(file, **members):
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in members.items():
            archive.writestr(f"{name}.txt", text)


def save_by_renaming(docs):
    (docs / "sub/b.txt.new").write_text("Ida Berg leads Calder Bank.")
    (docs / "sub/b.txt.new").replace(docs / "sub/b.txt")


CHANGES = [
    (lambda docs: (docs / "a.txt").write_text("Edith Marlowe lives in Perth."), True, (1, 4, 0)),
    (save_by_renaming, True, (1, 4, 0)),
    (lambda docs: pack(docs / "c.zip", one="One."), True, (1, 3, 1)),
    (lambda docs: (docs / "a.txt").rename(docs / "sub/a.txt"), False, (1, 3, 1)),
    (lambda docs: (docs / "c.zip").unlink(), False, (0, 2, 2)),
]


def test_only_saved_files_are_looked_at(ingested, tmp_path, monkeypatch):
    (docs := tmp_path / "docs").mkdir()
    pack(docs / "c.zip", one="One.", two="Two.")
    workspace = ingested({"a.txt": "Edith Marlowe lives in Leeds.", "sub/b.txt": "Second."})
    listed, seen, waiting, scandir = [], [], [change for change, _, _ in CHANGES], os.scandir
    monkeypatch.setattr(os, "scandir", lambda folder: listed.append(folder) or scandir(folder))
    monkeypatch.setattr(watch, "_QUIET_SECONDS", 0.1)

    def act_when_idle(progress):
        if progress.stage == "watch" and len(waiting) + len(seen) == len(CHANGES):
            listed.clear()
            waiting.pop(0)(docs)

    def remember(report):
        seen.append((not listed, (report.read, report.unchanged, report.removed)))
        if not waiting:
            raise Cancelled

    with pytest.raises(Cancelled):
        workspace.watch(remember, vectors=False, progress=act_when_idle)
    assert seen == [(is_direct, counts) for _, is_direct, counts in CHANGES]
    with Workspace(tmp_path / "new.graph") as new:
        new.ingest(docs, vectors=False)
        assert contents(new) == contents(workspace)


def test_a_folder_that_is_always_being_written_is_still_looked_over(tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "_LOOK_ANYWAY_SECONDS", 0)
    watcher = watch.Watcher([watch.Source(tmp_path, "")], lambda path: False)
    watcher.on_any_event(watch.FileSystemEvent(str(tmp_path / "a.txt")))
    monkeypatch.setattr(watch, "_QUIET_SECONDS", 0)
    assert watcher.wait(lambda: None) == frozenset()
