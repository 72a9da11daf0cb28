"""The folder is the truth."""

import errno
import os
import shutil
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer import Cancelled, Workspace
from explorer.errors import EmbeddingModelChangedError, InputError
from explorer.ingest import derive, documents, pipeline
from tests.core.graphs import analyse_in_this_process, contents

SENTENCES = [
    "Edith Marlowe founded Marlowe Optics in Leeds.",
    "E. Marlowe works at Calder Bank.",
    "Edgar Marlowe lives in Perth. Marlowe breeds horses.",
    "The European Space Agency (ESA) signed a contract with Gazprom.",
    "The Egyptian Sailing Association (ESA) is based in Cairo.",
    "ESA does not own Calder Bank.",
    "Совет директоров Газпрома одобрил сделку.",
    "Ольга Гайнутдинова работает в ПАО «Газпром».",
    "王建国在北京大学工作。",
    "# Plans #draft\n\n- Visit Leeds #travel\n- Read [[b]] and [more](sub/c.md)",
    "",
]
PATHS = st.sampled_from(["a.md", "b.md", "sub/b.md", "sub/c.md", "заметка.txt"])
TEXTS = st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=3).map("\n\n".join)
WRITE = st.tuples(st.just("write"), PATHS, TEXTS)
STEPS = WRITE | WRITE | st.tuples(st.just("rename"), PATHS, PATHS) | st.tuples(st.just("delete"), PATHS, st.none())


def act(folder, action, path, argument):
    if action == "write":
        (folder / path).write_text(argument, encoding="utf-8")
    elif (folder / path).exists():
        (folder / path).replace(folder / argument) if action == "rename" else (folder / path).unlink()


def ranking(workspace):
    hits = workspace.search("Marlowe ESA Газпром Leeds").hits
    return [(hit.passage.id, round(hit.score, 5)) for hit in hits]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(STEPS, min_size=1, max_size=4), min_size=2, max_size=5))
def test_any_history_equals_a_fresh_build(rounds):
    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch:
        analyse_in_this_process(patch)
        folder = Path(scratch, "docs")
        (folder / "sub").mkdir(parents=True)
        (folder / "never empty.txt").touch()
        with Workspace(Path(scratch, "kept.graph")) as kept, Workspace(Path(scratch, "fresh.graph")) as fresh:
            with pytest.MonkeyPatch.context() as small:
                small.setattr(derive, "_BLOCKS_AT_ONCE", 3)
                small.setattr(derive, "_NODES_AT_ONCE", 4)
                for steps in rounds:
                    for step in steps:
                        act(folder, *step)
                    kept.ingest(folder, vectors=False)
                    ranking(kept)
            fresh.ingest(folder, vectors=False)
            assert contents(kept) == contents(fresh)
            assert ranking(kept) == ranking(fresh)
            assert kept.check() == []


@pytest.mark.usefixtures("in_process")
def test_only_changed_text_is_processed_again(workspace, write_folder):
    folder = write_folder({"a.md": "# A\n## One\nFirst part.\n## Two\nSecond part.", "b.txt": "Other text."})
    assert workspace.ingest(folder).embedded == 3
    os.utime(folder / "b.txt")
    again = workspace.ingest(folder)
    assert (again.read, again.unchanged, again.embedded) == (0, 2, 0)
    write_folder({"a.md": "# A\n## One\nFirst part.\n## Two\nChanged part."})
    (folder / "b.txt").rename(folder / "c.txt")
    changed = workspace.ingest(folder)
    assert (changed.removed, changed.embedded) == (1, 1)


def test_a_file_too_large_to_hash_is_read_once_where_an_open_file_has_another_ctime(ingested, monkeypatch):
    def as_on_windows(descriptor):
        status = os.fstat(descriptor)
        return SimpleNamespace(st_size=status.st_size, st_mtime_ns=status.st_mtime_ns, st_ctime_ns=1)

    analyse_in_this_process(monkeypatch)
    monkeypatch.setattr(documents, "os", SimpleNamespace(fstat=as_on_windows))
    for module in (documents, pipeline):
        monkeypatch.setattr(module, "LARGEST_HASHED_BYTES", 1)
    assert ingested({"a.txt": "Paris"}).ingest(vectors=False).unchanged == 1


@pytest.mark.skipif(os.name == "nt", reason="Windows gives no time of a file's last change")
def test_an_edit_that_keeps_size_and_date_is_noticed(ingested, tmp_path):
    ingested({"a.txt": "Paris"})
    before = (tmp_path / "docs/a.txt").stat()
    (tmp_path / "docs/a.txt").write_text("Perth")
    os.utime(tmp_path / "docs/a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ingested({}).graph.text("a.txt") == "Perth"


@pytest.mark.usefixtures("in_process")
def test_deleted_text_is_gone_from_the_bytes(workspace, write_folder, tmp_path):
    secret = "Zanzibar Quokka founded Xylograph Holdings. Xylograph Holdings owns Calder Bank. #xylotag"
    folder = write_folder({"secret.txt": secret, "kept.txt": "Calder Bank is in Leeds."})
    workspace.ingest(folder)
    assert workspace.graph.themes()
    (folder / "secret.txt").unlink()
    workspace.ingest(folder)
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("test.graph*")).lower()
    assert b"calder" in stored and b"xylo" not in stored and b"quokka" not in stored
    assert [hit.passage.document for hit in workspace.search(secret, mode="vector").hits] == ["kept.txt"]


def test_a_missing_folder_deletes_nothing_and_a_moved_one_is_recognised(ingested, tmp_path):
    workspace = ingested({"a.txt": "Calder Bank is in Leeds."})
    before = contents(workspace)
    (tmp_path / "docs").rename(tmp_path / "moved")
    with pytest.raises(InputError, match="does not exist"):
        workspace.ingest(tmp_path / "docs", vectors=False)
    assert "is missing" in workspace.ingest(vectors=False).warnings[0]
    assert workspace.ingest(tmp_path / "moved", vectors=False).read == 0
    assert contents(workspace) == before and workspace.sources() == [tmp_path / "moved"]


def test_several_sources_keep_their_own_documents(ingested, write_folder, tmp_path):
    workspace = ingested({"README.md": "First."})
    other, single = write_folder({"README.md": "Second."}, "more"), write_folder({"README.md": "Third.", "b": ""}, "x")
    workspace.ingest(other, single / "README.md", vectors=False)
    texts = {document.path: workspace.graph.text(document.path).strip() for document in workspace.status()}
    assert texts == {"README.md": "First.", "more/README.md": "Second.", "README (2).md": "Third."}
    assert workspace.source_file("README (2).md") == single / "README.md"
    assert workspace.ingest(tmp_path / "docs", vectors=False).removed == 0
    workspace.forget(other)
    (single / "README.md").unlink()
    workspace.ingest(vectors=False)
    assert [document.path for document in workspace.status()] == ["README.md"]


@pytest.mark.usefixtures("in_process")
def test_clutter_loops_and_the_workspace_itself_are_skipped(write_folder):
    folder = write_folder({"a.txt": "Text.", "~$a.docx": "lock", ".git/b.txt": "hidden", "sub/c.txt": "More."})
    (folder / "sub/loop").symlink_to(folder)
    (folder / "sub/up").symlink_to(folder.parent)
    (folder / "self").symlink_to(folder / "self")
    (folder / "dangling.txt").symlink_to(folder / "nothing")
    with Workspace(folder / "own.db") as workspace:
        assert not workspace.ingest(folder, vectors=False).warnings
        assert [document.path for document in workspace.status()] == ["a.txt", "sub/c.txt", "sub/up"]


def test_watching_follows_changes(ingested, write_folder, tmp_path):
    workspace = ingested({"a.txt": "First."})
    changes = [lambda: write_folder({"new/b.txt": "Second."}), lambda: shutil.rmtree(tmp_path / "docs/new")]
    seen = []

    def act_when_idle(progress):
        if progress.stage == "watch" and len(changes) + len(seen) == 2:
            changes.pop(0)()

    def remember(report):
        seen.append([document.path for document in workspace.status()])
        if not changes:
            raise Cancelled

    with pytest.raises(Cancelled):
        workspace.watch(remember, vectors=False, progress=act_when_idle)
    assert seen == [["a.txt", "new/b.txt"], ["a.txt"]]


@pytest.mark.usefixtures("in_process")
def test_another_embedding_model_is_noticed_before_any_work(workspace, write_folder):
    workspace.ingest(write_folder({"a.txt": "A cat sleeps."}))
    folder, other = write_folder({"b.txt": "A dog barks."}), "sentence-transformers/all-MiniLM-L6-v2"
    with pytest.raises(EmbeddingModelChangedError, match="reembed"):
        workspace.ingest(folder, embedding_model=other)
    assert len(workspace.status()) == 1
    assert workspace.ingest(folder, embedding_model=other, reembed=True).embedded == 2
    assert workspace.search("puppy", mode="vector").hits[0].passage.document == "b.txt"


@pytest.mark.usefixtures("in_process")
def test_without_the_model_all_else_works(workspace, write_folder, tmp_path):
    report = workspace.ingest(write_folder({"a.txt": "A cat sleeps."}), embedding_model=str(tmp_path / "no model"))
    assert "Keyword and graph search work" in report.warnings[0]
    assert workspace.search("cat").hits and workspace.embedding_model() is None


@pytest.mark.parametrize("closed", ["docs", "docs/Acme Ltd.", "more"])
def test_a_folder_that_cannot_be_opened_deletes_nothing(ingested, write_folder, tmp_path, monkeypatch, closed):
    workspace = ingested({"Acme Ltd./a.txt": "First."})
    write_folder({"b.txt": "Second."}, "more")
    workspace.ingest(tmp_path / "more", vectors=False)
    scandir = os.scandir

    def refuse(path):
        if path == tmp_path / closed:
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    report = workspace.ingest(vectors=False)
    assert report.warnings == (f"Cannot open {tmp_path / closed}: Permission denied. Its documents were kept.",)
    assert len(workspace.status()) == 2


def test_a_source_on_a_drive_that_does_not_answer_counts_as_missing(ingested, tmp_path, monkeypatch):
    workspace, stat = ingested({"a.txt": "First."}), os.stat

    def refuse(path, **options):
        if str(path).startswith(str(tmp_path / "docs")):
            raise OSError(errno.EIO, "Input/output error")
        return stat(path, **options)

    monkeypatch.setattr(os, "stat", refuse)
    assert "is missing" in workspace.ingest(vectors=False).warnings[0]
    assert len(workspace.status()) == 1 and workspace.source_file("a.txt") is None
