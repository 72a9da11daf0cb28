import csv
import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import networkx as nx
import pytest

from explorer.errors import InputError
from explorer.export import FORMATS, export
from explorer.export.files import write_files
from explorer.model.graph import Node, Relation, RelationKey
from explorer.model.search import Filter
from explorer.store.sqlite import SqliteStore
from tests.export.folder import FILES, IMAGE, SCRIPT, THINGS, node_id


def exported_json(store, tmp_path, **options):
    export(store, "json", tmp_path / "out.json", **options)
    return json.loads((tmp_path / "out.json").read_bytes())


def names(graph):
    return {node["name"] for node in graph["nodes"]}


def test_json_holds_the_whole_graph_with_exact_quotes(store, tmp_path):
    graph = exported_json(store, tmp_path)
    texts = {document["path"]: document["text"] for document in graph["documents"]}
    assert graph["format"] == 1
    assert set(texts) == set(FILES)
    assert set(graph["documents"][0]) >= {"path", "title", "state", "reason", "text"}
    assert names(graph) == set(THINGS)
    assert next(node for node in graph["nodes"] if node["name"] == "Ida Berg") == {
        "id": node_id("Ida Berg"),
        "name": "Ida Berg",
        "type": "person",
        "aliases": ["Berg"],
        "importance": 3.0,
        "identifiers": [],
        "mentions": [
            {"document": "plans/q3.pdf", "text": "Ida Berg", "start": 20, "end": 28},
            {"document": "plans/q3.pdf", "text": "Berg", "start": 42, "end": 46},
            {"document": "secret/side-letter.md", "text": "Ida Berg", "start": 94, "end": 102},
        ],
    }
    assert next(relation for relation in graph["relations"] if relation["negated"]) == {
        "source": node_id("Ida Berg"),
        "target": node_id("Acme"),
        "type": "owns",
        "weight": 1.0,
        "negated": True,
        "support": 1,
        "origin": "rules",
        "ended": False,
        "history": [],
        "evidence": [
            {"document": "plans/q3.pdf", "page": 3, "quote": "Berg does not own Acme.", "start": 42, "end": 65}
            | {"origin": "rules", "confidence": 1.0, "confirmed": False, "ended": False}
        ],
    }
    quotes = [quote for relation in graph["relations"] for quote in relation["evidence"]]
    assert len(quotes) == 14
    assert all(texts[quote["document"]][quote["start"] : quote["end"]] == quote["quote"] for quote in quotes)


def test_a_part_of_the_graph(store, tmp_path):
    chosen = exported_json(store, tmp_path, nodes=[node_id("Ida Berg"), node_id("Acme"), "unknown"])
    assert (names(chosen), len(chosen["relations"])) == ({"Ida Berg", "Acme"}, 2)
    assert len(chosen["documents"]) == 3
    one = exported_json(store, tmp_path, relations=[RelationKey(node_id("Ida Berg"), "leads", node_id("Acme"))])
    assert (names(one), [relation["type"] for relation in one["relations"]]) == ({"Ida Berg", "Acme"}, ["leads"])
    plans = exported_json(store, tmp_path, within=Filter(paths=("plans",)))
    assert names(plans) == {"Ida Berg", "Acme", "Oslo", "Quist"}
    assert [document["path"] for document in plans["documents"]] == ["plans/q3.pdf"]


@pytest.mark.parametrize(("format", "read"), [("graphml", nx.read_graphml), ("gexf", nx.read_gexf)])
def test_networkx_reads_the_graph_back(store, tmp_path, format, read):
    report = export(store, format, tmp_path / "out", positions={node_id("Acme"): (5.0, 7.0)})
    graph = read(tmp_path / "out")
    assert (len(graph), graph.number_of_edges()) == (report.nodes, report.relations) == (13, 13)
    assert {SCRIPT, "Bell   Works", "Пётр Волков", "海岚"} <= {label for _, label in graph.nodes(data="label")}
    acme = graph.nodes[node_id("Acme")]
    position = acme["viz"]["position"] if format == "gexf" else acme
    assert (acme["type"], position["x"], position["y"]) == ("organization", 5, -7)
    parallel = graph[node_id("Ida Berg")][node_id("Acme")].values()
    assert {(edge["label"], edge["negated"], edge["page"]) for edge in parallel} == {
        ("leads", False, 2),
        ("owns (denied)", True, 3),
    }


def test_gexf_gives_each_edge_between_two_nodes_a_kind_of_its_own(store, tmp_path):
    export(store, "gexf", tmp_path / "out")
    root = ElementTree.parse(tmp_path / "out").getroot()
    assert (root.tag, root.get("version")) == ("{http://gexf.net/1.3}gexf", "1.3")
    edges = [(edge.get("source"), edge.get("target"), edge.get("kind")) for edge in root.findall(".//{*}edge")]
    assert len(set(edges)) == len(edges)
    assert {kind for source, _, kind in edges if source == node_id("Ida Berg")} == {"leads", "not owns"}


def test_csv_cells_stay_text(store, tmp_path):
    report = export(store, "csv", tmp_path / "out.csv")
    assert [file.name for file in report.files] == ["out.csv", "out.nodes.csv"]
    relations, nodes = (list(csv.DictReader(f.read_text("utf-8-sig").splitlines())) for f in report.files)
    assert {"'=1+1", SCRIPT, IMAGE, "海岚"} <= {node["label"] for node in nodes}
    assert {"'=1+1 uses Oslo", "Berg does not own Acme."} <= {relation["quote"] for relation in relations}
    assert not [cell for row in relations + nodes for cell in row.values() if cell.startswith(tuple("=+-@"))]
    assert report.files[0].read_bytes().startswith(b"\xef\xbb\xbf")


def test_svg_draws_nodes_labels_and_denials(store, tmp_path):
    export(store, "svg", tmp_path / "out.svg", title=SCRIPT)
    picture = ElementTree.parse(tmp_path / "out.svg")
    assert {e.tag.partition("}")[2] for e in picture.iter()} == {"svg", "title", "rect", "path", "g", "text"}
    assert {SCRIPT, "Ida Berg", "works at", "organization"} <= {text.text for text in picture.findall(".//{*}text")}
    assert len(picture.findall(".//{*}path[@stroke-dasharray]")) == 2, "the denial, and its sample in the legend"


def test_a_large_page_keeps_to_its_limits(tmp_path):
    ids = [node_id(f"n{number}") for number in range(5_100)]
    nodes = [Node(id, f"Node {number}", "concept", importance=6_000 - number) for number, id in enumerate(ids)]
    relations = [
        Relation(id, "related", ids[number // 50 * 50 + (number + step) % 50])
        for number, id in enumerate(ids)
        for step in range(1, 6)
    ]
    store = SqliteStore(tmp_path / "large.graph", create=True)
    with store.writing():
        store.derivation.replace_nodes([], nodes, [])
        store.derivation.replace_relations(ids, relations)
    grid = {id: (number % 70 * 60.0, number // 70 * 60.0) for number, id in enumerate(ids)}
    report = export(store, "html", tmp_path / "page.html", positions=grid)
    store.close()
    assert (report.nodes, report.relations, len(report.left_out)) == (5_000, 20_000, 2)
    assert '"leftOut":[100,5000]' in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_selection(store, tmp_path, format):
    report = export(store, format, tmp_path / "out", nodes=[])
    assert (report.nodes, report.relations) == (0, 0)
    assert set(tmp_path.iterdir()) == set(report.files)


def test_files_are_utf8_under_any_locale(store, tmp_path):
    script = """if True:
        import pathlib, sys
        from explorer.export import FORMATS, export
        from explorer.store.sqlite import SqliteStore
        store = SqliteStore(pathlib.Path(sys.argv[1]))
        for format in FORMATS:
            export(store, format, pathlib.Path(sys.argv[2], format))
    """
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([sys.executable, "-c", script, store.path, tmp_path], env=os.environ | ascii_only, check=True)
    assert all("Пётр Волков" in (tmp_path / format).read_text("utf-8") for format in FORMATS)


def test_bad_targets_get_a_clear_error(store, tmp_path):
    for target, message in [
        (tmp_path / "missing" / "out", "there is no folder"),
        (tmp_path, "it is a folder"),
        (tmp_path / ("x" * 300), "Cannot write"),
        (store.path, "is a workspace"),
    ]:
        with pytest.raises(InputError, match=message):
            export(store, "json", target)
    with pytest.raises(InputError, match="Choose one of html"):
        export(store, "png", tmp_path / "out")
    assert store.check() == []
    assert list(tmp_path.iterdir()) == []


def test_a_failed_write_keeps_the_earlier_files(tmp_path):
    def pieces():
        yield "half"
        raise OSError(28, "No space left on device")

    (tmp_path / "first").write_text("earlier")
    with pytest.raises(InputError, match="second: No space left"):
        write_files({tmp_path / "first": ["new"], tmp_path / "second": pieces()})
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"first": "earlier"}
