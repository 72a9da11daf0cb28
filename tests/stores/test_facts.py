"""Qualifiers, from the stores to paths, prompts, exports and Cypher."""

import csv
import json

import networkx
import pytest

from explorer import Filter, Workspace
from explorer.model.answer import ToolCall
from explorer.query.sources import Sources
from explorer.query.tools import run_tool
from explorer.workspace.browse import Browser
from tests.stores.dated import (
    ACQUIRED,
    DATED,
    HALBROOK,
    IMRE,
    LEADS,
    NEW_STAKE,
    NORA,
    OLD_STAKE,
    OWNS,
    PRICE,
    TERM,
    dated_graph,
)
from tests.stores.evidence import fill

OLD = Filter(paths=("a-2019.txt",))


@pytest.fixture
def dated(tmp_path):
    with Workspace(dated_graph(tmp_path)) as workspace:
        yield workspace


def test_stores_keep_qualifiers_and_find_facts_by_node_type_and_date(store):
    graph = fill(store, DATED).graph
    assert store.evidence.load(["a-2019.txt", "b-2022.txt"]) == DATED
    assert {r.key: (r.qualifiers, r.history) for r in graph.relations([HALBROOK, NORA])} == {
        OWNS: (NEW_STAKE, (OLD_STAKE,)),
        LEADS: (TERM, ()),
        ACQUIRED: (PRICE, ()),
    }
    [stake], [deal] = graph.evidence([OWNS, ACQUIRED], 1).values()
    assert (stake.qualifiers, stake.date, deal.origin, deal.confidence) == (NEW_STAKE, "2022-03-01", "llm", 0.8)

    def found(*arguments, **keywords):
        facts = Browser(store).facts(*arguments, **keywords)
        return [(fact.relation.type, fact.quote.qualifiers.since) for fact in facts]

    assert len(found()) == 6 and found([]) == []
    assert found([IMRE]) == [("owns", "2021"), ("owns", None), ("owns", "2019")]
    assert found([HALBROOK], ["acquired", "leads"]) == [("acquired", "2021-05-04")]
    assert found([HALBROOK], until="2020") == [("owns", "2019")]
    assert found(types=["leads"], since="2021") == [("leads", None), ("leads", "2013")]
    assert found(types=["leads"], since="2022") == []
    assert found([IMRE], within=OLD) == [("owns", "2019")]


def test_cypher_sees_plain_properties(neo4j, dated):
    dated.copy_to(location := neo4j.fresh("a"))
    with Workspace(location) as copy:
        result = copy.cypher(
            "MATCH ({workspace: $workspace})-[r]->() WHERE NOT r.ended "
            "RETURN r.share, r.amount, r.currency, r.since, r ORDER BY r.since"
        )
        assert [row[:4] for row in result.rows] == [[82, None, None, "2021"], [None, 410e6, "USD", "2021-05-04"]]
        assert copy.cypher("MATCH (a {workspace: $workspace})-[r:LEADS]->() RETURN r.until, r.ended").rows == [
            ["2021", True]
        ]


def test_a_path_says_that_a_hop_is_past(dated, run):
    lines = run("path", "Imre Kaldor", "Nora Pellam", "-w", dated.location)[1]
    assert "—owns 82% (since 2021)→" in lines and "—leads (chief executive, 2013 – 2021, past)→" in lines
    assert "owns 82% of Halbrook" in lines and "51%" not in lines


def test_a_model_reads_each_value_with_its_own_source(dated):
    def told(within=None, unticked=()):
        library = dated.assistant.library_for({"within": within, "unticked": [passage.id for passage in unticked]})
        return Sources().render(run_tool(library, ToolCall("neighbours", {"name": "Imre Kaldor"})), 2_000).text

    assert (
        "(owns 82% (since 2021)) Halbrook [1]\nAlso stated: Imre Kaldor (owns 51% (since 2019)) Halbrook [2]" in told()
    )
    for narrowed in (told(OLD), told(unticked=DATED[1].passages)):
        assert "51%" in narrowed and "82" not in narrowed
    [relation] = dated.graph.relations([IMRE], within=OLD).relations
    assert (relation.qualifiers, relation.history) == (OLD_STAKE, ())


def test_every_export_has_them(dated, tmp_path):
    def exported(format, **options):
        return dated.export(tmp_path / f"out.{format}", **options).files[0]

    owns, leads, acquired = json.loads(exported("json").read_bytes())["relations"]
    assert (owns["share"], owns["history"]) == (82, [{"since": "2019", "share": 51, "ended": False}])
    assert [(e.get("share"), e["ended"]) for e in owns["evidence"]] == [(82, False), (None, False), (51, False)]
    assert acquired["evidence"][0].items() >= ({"origin": "llm", "confidence": 0.8} | PRICE.stated).items()
    assert leads.items() >= TERM.stated.items()

    row = next(csv.DictReader(exported("csv").read_text("utf-8-sig").splitlines()))
    assert (row["label"], row["share"], row["history"]) == ("owns 82%", "82.0", "51%, since 2019")
    assert "82%" in row["quote"]
    for graph in (networkx.read_graphml(exported("graphml")), networkx.read_gexf(exported("gexf"))):
        edges = {edge["relation"]: edge for *_, edge in graph.edges(data=True)}
        assert (edges["acquired"]["amount"], edges["leads"]["ended"], edges["owns"]["ended"]) == (410e6, True, False)
    picture = exported("svg").read_text("utf-8")
    # The ended relation, and its sample in the legend.
    assert picture.count("stroke-dasharray") == 2 and ">leads (past)<" in picture
    page = exported("html").read_text("utf-8")
    assert page.count('"kind":"past"') == 1 and "владеет 51% (с 2019)" in page


@pytest.mark.parametrize("format", ["json", "csv", "graphml", "html"])
def test_an_excluded_documents_values_stay_out(dated, tmp_path, format):
    text = dated.export(tmp_path / f"out.{format}", excluded=["b-2022.txt"]).files[0].read_text("utf-8")
    assert "51%" in text
    assert not any(value in text for value in ("82%", '"share": 82', "82.0", "chief executive"))


def test_a_marriage_that_is_told_from_both_sides_is_one_fact(location, write_folder):
    files = {"a.txt": "Ida Berg married Olaf Strand in 2010.", "b.txt": "Olaf Strand divorced Ida Berg in 2015."}
    with Workspace(location) as workspace:
        workspace.ingest(write_folder(files), vectors=False)
        facts = workspace.graph.facts(types=["spouse_of"])
        [relation] = {fact.relation for fact in facts}
        assert {fact.quote.text for fact in facts} == set(files.values())
        assert (relation.qualifiers.since, relation.qualifiers.until) == ("2010", "2015")

        workspace.edits.unrelate("Ida Berg", "spouse_of", "Olaf Strand")
        assert workspace.graph.facts(types=["spouse_of"]) == []
        for gone, kept in (("a.txt", "b.txt"), ("b.txt", "a.txt")):
            workspace.ingest(write_folder({gone: "Nothing is known.", kept: files[kept]}), vectors=False)
            assert workspace.graph.facts(types=["spouse_of"]) == []


def test_a_dossier_a_timeline_and_an_earlier_graph_are_the_same_in_every_store(store, location, tmp_path):
    fill(store, DATED)
    with Workspace(location) as workspace:
        rows = [[line.text for line in row] for block in workspace.dossier("Halbrook").blocks for row in block.rows]
        assert [row[1] for row in rows if row[0] == "Imre Kaldor"] == ["82%", "51%"]
        dates = [event.date for event in workspace.timeline("Tessaly").events]
        assert dates == ["2013", "2019-12-31", "2021", "2021-05-04", "2022-03-01"]
        workspace.export(out := tmp_path / "then.json", as_of="2020")
    then = {each["type"]: each.get("share") for each in json.loads(out.read_text("utf-8"))["relations"]}
    assert then == {"owns": 51, "leads": None}
