import json
from pathlib import Path

import pytest

from explorer.errors import InputError
from explorer.export import FORMATS, export
from explorer.gate.local_paths import without_folders
from explorer.gate.redaction import Redactor
from explorer.model.evidence import Document, DocumentEvidence
from explorer.model.graph import Theme
from explorer.text import fold
from explorer.workspace import Workspace
from tests.export.folder import node_id


def written(store, tmp_path, format, **options):
    report = export(store, format, tmp_path / "out", **options)
    return fold("".join(file.read_text("utf-8") for file in report.files))


def theme(*names):
    return Theme("theme", " · ".join(names), tuple(map(node_id, names)), (), f"All about {names[0]}")


@pytest.mark.parametrize("format", FORMATS)
def test_hidden_nodes_are_absent_from_the_bytes(store, tmp_path, format):
    hidden = ["Пётр Волков", "Ida Berg", "海岚"]
    options = {"themes": [theme("Ida Berg", "Acme")], "title": "About Berg", "answer": "IDA BERG met Петра Волкова."}
    text = written(store, tmp_path, format, hidden=[*map(node_id, hidden)], **options)
    assert "acme" in text
    assert [trace for trace in ["волков", "петр", "berg", "海岚", *map(node_id, hidden)] if trace in text] == []


@pytest.mark.parametrize("format", FORMATS)
def test_excluded_sources_are_absent_from_the_bytes(store, tmp_path, format):
    text = written(store, tmp_path, format, excluded=["Secret"], themes=[theme("Zebulon Trust", "Karl Quist", "Acme")])
    assert "quist" in text
    assert [trace for trace in ["zebulon", "nightjar", "karl", "quietly", "side-letter"] if trace in text] == []


def test_a_node_is_hidden_by_name_and_a_slip_writes_nothing(store, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    with Workspace(store.path) as workspace:
        with pytest.raises(InputError, match="Similar: “Ida Berg”"):
            workspace.export("~/out.json", hidden=["Ida Burg"])
        assert list(tmp_path.iterdir()) == []
        report = workspace.export("~/out.json", nodes=["Acme", "Ida Berg", node_id("gone")], hidden=["Ida Berg"])
    assert report.nodes == 1 and "Berg" not in (tmp_path / "out.json").read_text("utf-8")


def test_offsets_hold_in_a_blotted_and_abridged_text(store, tmp_path):
    report = export(store, "json", tmp_path / "out", hidden=[node_id("Ida Berg")], excluded=["*.md"])
    graph = json.loads(report.files[0].read_bytes())
    (document,) = graph["documents"]
    (quote,) = next(relation for relation in graph["relations"] if relation["type"] == "located_in")["evidence"]
    assert quote["quote"] == document["text"][quote["start"] : quote["end"]]
    assert quote["quote"].startswith("Acme is in Oslo, says Quist; see ██")
    assert "[…]" in document["text"] and "leads" not in document["text"] and graph["withheld"]
    assert report.left_out == ("Hidden nodes, withheld with what is about them: 1.", "Excluded documents: 3.")


def test_untitled_documents_and_front_matter_tags_follow_their_source(tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (folder / "open.md").write_text("---\ntags: [public]\n---\nsee [the other](closed.md).\n")
    (folder / "closed.md").write_text("---\ntags: [takeover]\n---\nnothing more.\n")
    with Workspace(tmp_path / "test.graph", create=True) as workspace:
        workspace.ingest(folder, vectors=False)
        workspace.export(tmp_path / "out", "json", excluded=["*closed.md"])
    assert {node["name"] for node in json.loads((tmp_path / "out").read_bytes())["nodes"]} == {"open", "public"}


def test_a_name_that_the_user_gave_outlasts_an_excluded_source(workspace, write_folder, tmp_path):
    workspace.ingest(write_folder(dict.fromkeys(["a.txt", "b.txt"], "Ida Berg lives in Perth.")), vectors=False)
    workspace.edits.rename("Ida Berg", "The auditor")
    workspace.export(tmp_path / "out", "json", excluded=["b.txt"])
    assert "The auditor" in {node["name"] for node in json.loads((tmp_path / "out").read_bytes())["nodes"]}


@pytest.mark.parametrize("format", ["html", "json", "svg"])
def test_local_paths_are_absent(store, tmp_path, format):
    with store.writing():
        reason = f"Permission denied: '{tmp_path / 'My Files' / 'a.pdf'}'"
        store.evidence.replace([DocumentEvidence(Document("a.pdf", "a", "failed", reason))])
    text = written(store, tmp_path, format, title=str(store.path), answer=f"See {Path.home() / 'notes.md'}.")
    assert [path for path in (tmp_path, store.path.parent, Path.home() / "notes") if fold(str(path)) in text] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/home/ida/My Files/q3.graph", "q3.graph"),
        (r"Cannot open C:\Users\Ида\q3.pdf: denied", "Cannot open q3.pdf: denied"),
        (r"\\server\share\q3.pdf", "q3.pdf"),
        ("file:///C:/Users/ida/q3.pdf", "q3.pdf"),
        ("plans/2024/q3.pdf and/or https://example.org/a/b, 1 / 2 / 3", None),
    ],
)
def test_absolute_paths_lose_their_folders(text, expected):
    assert without_folders(text) == (expected or text)


@pytest.mark.parametrize(
    ("phrase", "text", "expected"),
    [
        ("Berg", "Berg's iceberg, ida_berg.md", "████'s iceberg, ida_████.md"),
        ("Ida Berg", "ＩＤＡ\nbe\u00adrg", "█████████"),
        ("Москва", "в Москве", "в ██████"),
        ("Волков", "Волкову, с Волковым", "███████, с ████████"),
        ("海岚", "向海岚Ltd出海", "向██Ltd出海"),
        ("C++", "C and C++", "C and ███"),
        ("★", "a ★", "a █"),
    ],
)
def test_a_phrase_is_blotted_in_every_spelling(phrase, text, expected):
    assert Redactor([phrase])(text) == expected
