import json
import shutil

import pytest

from explorer.errors import ExplorerError
from explorer.ingest.readers.ocr import find_tesseract
from explorer.llm import embeddings
from explorer.llm.connections import Connections
from explorer.workspace import doctor


def test_it_reports_the_installation_and_calls_an_llm_only_when_asked(
    samples_graph, command, server, tmp_path, monkeypatch
):
    monkeypatch.setenv("GRAPHRAG_EXPLORER_HOME", str(tmp_path))
    Connections().save(server.connection(name="desk"))

    def findings(*flags):
        return {row["topic"]: row for row in json.loads(command("doctor", "--json", *flags).stdout)["findings"]}

    found = findings()
    assert found["Embedding model"]["ok"] and "OCR" in found
    assert found["Logs"]["detail"] == str(tmp_path / "log")
    assert found["LLM desk"]["detail"].endswith("(not tested)") and not server.requests
    assert findings("--test-connections")["LLM desk"]["ok"] and server.requests


def test_a_missing_extra_gives_the_command_that_adds_it(monkeypatch):
    monkeypatch.setattr(doctor, "find_spec", lambda module: None)
    [finding] = [finding for finding in doctor.diagnose() if finding.topic == "torch"]
    assert not finding.ok and finding.detail.endswith('-m pip install "graphrag-explorer[torch]"')


def test_a_job_that_needs_torch_names_the_command(workspace, write_folder, monkeypatch):
    monkeypatch.setattr(embeddings, "find_spec", lambda module: None)
    with pytest.raises(ExplorerError, match=r'pip install "graphrag-explorer\[torch\]"'):
        workspace.ingest(write_folder({"a.txt": "Ida Berg leads Acme Ltd."}), thorough=True, vectors=False)


def test_the_model_folder_that_it_names_can_be_copied(tmp_path, monkeypatch):
    blobs, folder = tmp_path / "cache" / "blobs", tmp_path / "cache" / "snapshot"
    blobs.mkdir(parents=True)
    (folder / "pooling").mkdir(parents=True)
    (blobs / "ab12").write_text("{}")
    (folder / "pooling" / "config.json").symlink_to("../../blobs/ab12")
    monkeypatch.setattr(doctor, "cached_model", lambda name: folder)
    [finding] = [finding for finding in doctor.diagnose() if finding.topic == "Embedding model"]
    assert finding.detail.endswith(str(folder))
    copy = shutil.copytree(folder, tmp_path / "stick", symlinks=True)
    assert [(file.name, file.read_text()) for file in (copy / "pooling").iterdir()] == [("config.json", "{}")]


def test_tesseract_installed_for_one_user_is_found(tmp_path, monkeypatch):
    folder = tmp_path / "Programs" / "Tesseract-OCR"
    folder.mkdir(parents=True)
    program = shutil.copy(find_tesseract(), folder)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    assert find_tesseract() == program
