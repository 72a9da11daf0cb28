"""Both directions, against the real library. Only its LLM is scripted."""

import datetime
import gzip
import os
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from explorer import Workspace
from explorer.errors import InputError, WorkspaceError
from explorer.llm.embeddings import LocalEmbedder
from explorer.settings import DEFAULT_EMBEDDING_MODEL
from explorer.store.fast_graphrag import files
from explorer.store.fast_graphrag.unpickle import read_stock

fast_graphrag = pytest.importorskip("fast_graphrag", reason="the fast-graphrag extra is not installed")
from fast_graphrag._llm._base import BaseEmbeddingService, BaseLLMService  # noqa: E402
from fast_graphrag._models import TQueryEntities  # noqa: E402
from fast_graphrag._types import TEntity, TGraph, TRelation  # noqa: E402

DOCUMENTS = {
    "owner.txt": "Ida Berg owns Tarnwick Holdings. She lives in Oslo.",
    "deal.txt": "Tarnwick Holdings acquired Calder Optics. The price was kept secret.",
    "horses.txt": "Peter Whitlock breeds horses in Perth.",
}
STOCK_TEXT = "The mill was quiet. Nora Quill runs Fenwick Mill. It grinds rye."


class ScriptedLLM(BaseLLMService):
    async def send_message(self, prompt, response_model=None, **_):
        if response_model is TQueryEntities:
            return TQueryEntities(named=["Tarnwick Holdings"], generic=[]), []
        entities = [
            TEntity("NORA QUILL", "PERSON", "A miller"),
            TEntity("FENWICK MILL", "ORGANIZATION", "A mill"),
            TEntity("RYE", "GRAIN", "A cereal"),
        ]
        return TGraph(entities, [TRelation("NORA QUILL", "FENWICK MILL", "manages it")]), []


class Embeddings(BaseEmbeddingService):
    embedder = LocalEmbedder(DEFAULT_EMBEDDING_MODEL)

    async def encode(self, texts, model=None):
        return self.embedder.embed(texts)


def stock_rag(directory, **options):
    config = fast_graphrag.GraphRAG.Config(llm_service=ScriptedLLM(""), embedding_service=Embeddings(384))
    return fast_graphrag.GraphRAG(str(directory), "mills", "", ["person", "organization"], config=config, **options)


def stock_chunks(directory):
    context = stock_rag(directory).query("Tarnwick Holdings", fast_graphrag.QueryParam(only_context=True)).context
    return {chunk.metadata["document"] for chunk, _ in context.chunks}


def snapshot(directory):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in directory.rglob("*") if path.is_file()}


@pytest.fixture
def ours(tmp_path, write_folder):
    with Workspace(tmp_path / "deal", store="fast-graphrag") as workspace:
        assert not workspace.ingest(write_folder(DOCUMENTS)).warnings
        yield workspace


@pytest.fixture
def stock(tmp_path):
    stock_rag(tmp_path / "stock").insert(STOCK_TEXT, {"source": "/home/someone/mill.txt"}, show_progress=False)
    return tmp_path / "stock"


def test_the_lines_in_the_manual_query_our_directory(ours, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "storage.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {"llm": ScriptedLLM("")}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names)
    assert {chunk.metadata["document"] for chunk, _ in names["context"].chunks[:2]} == {"owner.txt", "deal.txt"}
    assert any(r.description.startswith("Ida Berg owns Tarnwick Holdings") for r, _ in names["context"].relations)
    assert names["rag"].domain == ours.settings().profile.domain
    assert not [entry for entry in (tmp_path / "deal").iterdir() if entry.is_dir()]


def test_deletions_and_corrections_reach_the_stock_files(ours, tmp_path):
    before = snapshot(tmp_path / "deal")[tmp_path / "deal" / files.GRAPH_FILE]
    ours.ingest()
    assert snapshot(tmp_path / "deal")[tmp_path / "deal" / files.GRAPH_FILE] == before
    (tmp_path / "docs" / "deal.txt").unlink()
    ours.ingest()
    ours.edits.rename("Ida Berg", "Ida Lindqvist")
    graph = read_stock(tmp_path / "deal")
    assert "Calder" not in repr(graph) and "CALDER" not in repr(graph)
    assert "IDA LINDQVIST" in {entity.name for entity in graph.entities}


@pytest.mark.parametrize("files_done", [3, 9])
def test_a_crash_leaves_one_whole_set(ours, tmp_path, monkeypatch, files_done):
    """Seven files are flushed in the staging folder, and seven more as they replace the old ones."""
    crashed, flushes = tmp_path / "crashed", iter(range(99))

    def copy_the_moment(file):
        if next(flushes) == files_done:
            shutil.copytree(tmp_path / "deal", crashed)

    (tmp_path / "docs" / "deal.txt").unlink()
    with monkeypatch.context() as patch:
        patch.setattr(files, "_flush", copy_the_moment)
        ours.ingest()
    assert ("deal.txt" in stock_chunks(crashed)) == (files_done < 7)
    with Workspace(crashed) as workspace:
        workspace.ingest()
    assert "owner.txt" in stock_chunks(crashed) and "deal.txt" not in stock_chunks(crashed)
    assert not [entry for entry in crashed.iterdir() if entry.is_dir()]


def test_what_the_library_adds_to_our_directory_is_not_overwritten(ours, tmp_path):
    stock_rag(tmp_path / "deal").insert(STOCK_TEXT, show_progress=False)
    with pytest.raises(WorkspaceError, match="Another program has changed"):
        ours.ingest()
    assert STOCK_TEXT in {chunk.content for chunk in read_stock(tmp_path / "deal").chunks.values()}


def test_a_stock_directory_is_browsed_searched_and_exported_untouched(stock, tmp_path, write_folder):
    before = snapshot(stock)
    with Workspace(stock) as workspace:
        assert workspace.graph.node("Nora Quill").description == "A miller"
        [[hop]] = workspace.graph.paths("Nora Quill", "Fenwick Mill")
        assert [quote.text.split(": ")[-1] for quote in hop.quotes] == ["Nora Quill runs Fenwick Mill.", "manages it"]
        assert workspace.search("who runs the mill").hits[0].passage.document == "chunk 1/mill.txt"
        assert workspace.export(tmp_path / "graph.html").nodes == 3
        assert workspace.check() == []
        with pytest.raises(InputError, match="never modified"):
            workspace.ingest(write_folder(DOCUMENTS))
    assert snapshot(stock) == before


def test_the_highest_checkpoint_wins_and_the_library_is_not_needed(stock, tmp_path):
    directory = tmp_path / "checkpoints"
    shutil.copytree(stock, directory / "10")
    (directory / "9").mkdir()
    (directory / "9" / files.GRAPH_FILE).write_bytes(b"older")
    program = (
        "import sys; sys.modules.update(fast_graphrag=None, igraph=None, hnswlib=None)\n"
        "from explorer import Workspace; print(Workspace(sys.argv[1]).graph.node('rye').description)"
    )
    done = subprocess.run([sys.executable, "-c", program, directory], capture_output=True, text=True)
    assert done.stdout == "A cereal\n", done.stderr


class MakesAFolder:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.mark.parametrize("name", [files.GRAPH_FILE, files.CHUNKS_FILE])
def test_foreign_and_cut_off_pickles_are_refused(stock, tmp_path, name):
    whole, pack = (stock / name).read_bytes(), gzip.compress if name == files.GRAPH_FILE else bytes
    for content, reason in [
        (pack(pickle.dumps(MakesAFolder(tmp_path / "ran"))), "mkdir, which is not on the list"),
        (pack(pickle.dumps(datetime.date.min)), "datetime.date, which is not on the list"),
        (pack(pickle.dumps([1, 2])), "not laid out"),
        (whole[: len(whole) // 2], "cut off"),
        (b"", "cut off"),
    ]:
        (stock / name).write_bytes(content)
        with pytest.raises(WorkspaceError, match=reason):
            Workspace(stock)
    assert not (tmp_path / "ran").exists()


def test_a_folder_of_other_things_is_left_alone(write_folder):
    folder = write_folder(DOCUMENTS)
    with pytest.raises(WorkspaceError, match="not a fast-graphrag working directory"):
        Workspace(folder, store="fast-graphrag")
    assert {path.name for path in folder.iterdir()} == set(DOCUMENTS)
