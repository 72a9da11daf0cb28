"""What a dossier says, from real sentences."""

import shutil

import pytest
from docx import Document
from typer.testing import CliRunner

from explorer import ExplorerError, Workspace
from explorer.cli.commands import app
from explorer.graph.ownership import MOST_CHAINS, holdings_in, trace
from explorer.model.answer import ToolCall
from explorer.model.facts import Qualifiers
from explorer.model.graph import Hop, Node, Relation
from explorer.model.paper import quotes_in
from explorer.query.sources import Sources
from explorer.query.tools import run_tool

TESSALY = "Tessaly Sports Ltd"


def rows(paper, heading):
    """The rows from this heading to the next."""
    start = next(i for i, block in enumerate(paper.blocks) if block.kind == "heading" and block.line.text == heading)
    found = []
    for block in paper.blocks[start + 1 :]:
        if block.kind == "heading":
            break
        found += block.rows
    return found


def said(paper, heading, columns=2):
    return [" | ".join(line.text for line in row[:columns]) for row in rows(paper, heading)]


def test_shares_multiply_along_a_chain_and_parallel_chains_add(holdings):
    paper = holdings.dossier(TESSALY)
    ultimate = said(paper, "Ultimate owners")
    assert ultimate[:3] == ["Imre Kaldor | 52%", "Vera Lind | 13%", "Ivo Marrak | share unknown"]
    chain = rows(paper, "Ultimate owners")[0][2]
    assert "12%: Imre Kaldor → Arlen Holdings Ltd (80%) → Pindle Trading Ltd (60%)" in chain.text
    assert sorted(quote.text.partition("owns ")[2][:3] for quote in chain.quotes) == ["25%", "50%", "60%", "80%"]
    assert said(holdings.dossier("Imre Kaldor"), "Held through others")[0] == f"{TESSALY} | 52%"


def test_ended_denied_and_earlier_holdings_are_told_apart_and_not_counted(holdings):
    paper = holdings.dossier(TESSALY)
    assert said(paper, "Owners")[:2] == ["Arlen Holdings Ltd | 50%", "Pindle Trading Ltd | 25%"]
    assert "other 25% is not stated" in said(paper, "Owners")[2]
    assert said(paper, "Former owners and earlier shares", 3) == ["Dunmore Bank | 10% | until 2020"]
    assert "also denied: the holding of Lena Vorrick" in said(paper, "Ultimate owners")[-1]
    (conflict,) = rows(paper, "Denials and conflicts")
    assert [quote.document[11:] for quote in conflict[1].quotes] == ["register.txt", "statement.txt"]
    assert said(holdings.dossier("Arlen Holdings Ltd"), "Former owners and earlier shares") == ["Imre Kaldor | 51%"]


@pytest.mark.parametrize(
    ("firm", "now", "before"),
    [
        ("Ombra Beauty Ltd", "Corvane Capital Ltd | share unknown", "Merrow Partners Ltd | share unknown"),
        ("Wexcombe Retail Ltd", "Halbrook Foods Ltd | 100%", "Rita Oakhurst | 100%"),
        ("Norvik Marine Ltd", "Calder Capital Ltd | at least 15%", "Calder Capital Ltd | 10%"),
    ],
)
def test_a_later_purchase_changes_the_owner_or_adds_to_the_stake(holdings, firm, now, before):
    paper = holdings.dossier(firm)
    owner, end = said(paper, "Owners")
    assert (owner, said(paper, "Former owners and earlier shares")) == (now, [before])
    assert end.startswith("The chain stops at")


def test_a_circle_is_named_and_an_owner_outside_it_is_still_found(holdings):
    owner, circle = said(holdings.dossier("Tilbury Mills Ltd"), "Ultimate owners")
    assert owner == "Karl Quist | 28%" and "circle" in circle
    assert circle.endswith("Tilbury Mills Ltd → Askel Foods Ltd (30%) → Tilbury Mills Ltd (40%)")


def test_an_unknown_share_beside_a_known_one_is_a_floor_and_a_tangle_is_cut_short():
    firms = [Node(str(number), str(number), "organization") for number in range(12)]

    def owns(holder, held, share=None):
        return Hop(Relation(holder.id, "owns", held.id, qualifiers=Qualifiers(share=share)), holder, held, ())

    low, middle, top = firms[:3]
    held = holdings_in([owns(top, low, 30), owns(top, middle), owns(middle, low, 10)])
    (stake,) = trace(low, held, upwards=True).stakes
    assert (stake.other, stake.share, stake.at_least) == (top, 30, True)
    tangle = trace(low, holdings_in(owns(a, b, 5) for a in firms for b in firms), upwards=False)
    assert tangle.is_cut_short and sum(len(stake.chains) for stake in tangle.stakes) <= MOST_CHAINS


def test_officers_numbers_and_dealings_each_have_their_sentence(holdings):
    paper = holdings.dossier(TESSALY)
    assert said(paper, "Names and identifiers") == [f"Name | {TESSALY}", "Company number | 04512377"]
    assert said(paper, "Officers and staff") == ["Tomas Verrin | chief executive"]
    assert said(paper, "In the past", 1) == ["Nora Pellam", "Olga Brandt"]
    assert said(paper, "Dealings") == [f"Dunmore Bank lent to {TESSALY} (5 million USD, 2022-06)"]
    assert said(paper, "Documents", 1) == ["2023-04-01", "2023-03-01", "2019-03-01", ""]
    listed = [row for block in paper.blocks if block.kind in ("table", "bullets") for row in block.rows]
    assert all(any(line.quotes for line in row) for row in listed)
    assert all(holdings.graph.text(q.document)[q.start : q.end] == q.text != "" for q in quotes_in(paper.blocks))
    assert said(holdings.dossier(TESSALY, limit=1), "Documents")[1:] == ["Not listed: 3 more."]


def test_one_person_keeps_two_posts_until_leaving_the_firm(workspace, write_folder):
    text = (
        "Ida Berg is the chairman of Pellam Audit Ltd. Ida Berg is the finance director of Pellam Audit Ltd. "
        "Ida Berg works at Pellam Audit Ltd. Ida Berg is the group finance director of Pellam Audit Ltd. "
        "Karl Quist is the chief engineer of Pellam Audit Ltd."
    )
    files = {"2018-01-01 a.txt": text, "2021-01-01 b.txt": "Karl Quist left Pellam Audit Ltd in 2020."}
    workspace.ingest(write_folder(files), vectors=False)
    paper = workspace.dossier("Pellam Audit Ltd")
    assert said(paper, "Officers and staff") == ["Ida Berg | chairman", "Ida Berg | group finance director"]
    assert said(paper, "In the past", 3) == ["Karl Quist | chief engineer | until 2020"]


def test_the_users_own_facts_count_and_say_whose_they_are(holdings_graph, tmp_path):
    with Workspace(shutil.copy(holdings_graph, tmp_path)) as opened:
        words = "Ivo Marrak owns Pindle Trading Ltd."
        opened.edits.relate(
            "Ivo Marrak", "owns", "Pindle Trading Ltd", document="2023-03-01 register.txt", quote=words, share=40
        )
        opened.edits.relate("Karl Quist", "owns", "Ombra Beauty Ltd")
        assert "Ivo Marrak | 10%" in said(opened.dossier(TESSALY), "Ultimate owners")
        assert "Ivo Marrak (entered by the analyst) | 40%" in said(opened.dossier("Pindle Trading Ltd"), "Owners")
        assert "Karl Quist (added by the analyst, with no source)" in said(
            opened.dossier("Ombra Beauty Ltd"), "Owners", 1
        )


def test_the_samples_show_both_owners_of_tarnwick_and_the_chain_down_from_it(samples, tmp_path):
    owners = said(samples.dossier("Tarnwick Holdings"), "Owners")
    assert owners[:2] == ["Viktor Lanskoy | 82%", "Ingrid Halvorsen | share unknown"]
    assert said(samples.dossier("Sevled", language="ru"), "Конечные владельцы")[0] == "Виктор Ланской | 55,35%"
    report = samples.export_dossier("Tarnwick Holdings", tmp_path / "out.docx")
    cells = [cell.text for table in Document(report.file).tables for row in table.rows for cell in row.cells]
    assert any(cell.startswith("Ingrid Halvorsen\xa0[") for cell in cells)


def test_a_withheld_owner_leaves_no_name_and_no_share(holdings, tmp_path):
    out = tmp_path / "out.md"
    holdings.export_dossier(TESSALY, out, hidden=["Imre Kaldor"], excluded=["letter.txt"], title="On Imre Kaldor")
    text = out.read_text("utf-8").partition("base64")[0]
    assert "13%" in text and "withheld" in text
    assert [words for words in ("Kaldor", "52%", "04512377", "letter") if words in text] == []


def test_a_papers_date_goes_with_the_withheld_sentence_that_gives_it(workspace, write_folder, tmp_path):
    text = "Register extract\n\nIssued on 12 March 2025 to Karl Quist.\n\nIda Berg owns 30% of Pellam Audit Ltd."
    workspace.ingest(write_folder({"extract.txt": text}), vectors=False)
    for hidden, is_dated in (([], True), (["Karl Quist"], False)):
        page = workspace.export_dossier("Pellam Audit Ltd", tmp_path / "out.md", hidden=hidden).file.read_text("utf-8")
        assert "30%" in page and ("2025" in page) == is_dated


def test_what_cannot_have_a_dossier_is_refused_and_nothing_is_written(holdings, tmp_path):
    out = tmp_path / "out.md"
    for node, file, more, words in [
        ("Nobody Atall", out, {}, "No node"),
        (holdings.views.node_of("letter.txt"), out, {}, "is none"),
        (TESSALY, out, {"hidden": [TESSALY]}, "withheld"),
        (TESSALY, out, {"language": "fr"}, "no wording"),
        (TESSALY, out.with_suffix(".pdf"), {}, "docx"),
    ]:
        with pytest.raises(ExplorerError, match=words):
            holdings.export_dossier(node, file, **more)
    assert not list(tmp_path.iterdir())


def test_the_command_writes_nothing_if_an_id_to_hide_is_mistyped(holdings, tmp_path):
    right = holdings.graph.node(TESSALY).id
    wrong = right[:-1] + ("0" if right[-1] != "0" else "1")
    words = ["dossier", TESSALY, "-w", holdings.location, "-o", str(tmp_path / "d.md"), "--hide", wrong]
    assert "No node is called" in str(CliRunner().invoke(app, words).exception) and not (tmp_path / "d.md").exists()


def test_the_tool_cites_every_step_of_a_chain(holdings):
    material = run_tool(holdings.assistant.library(None), ToolCall("dossier", {"name": TESSALY}))
    lines = Sources().render(material, 8_000).text.splitlines()
    assert next(line for line in lines if line.startswith("Ultimate owners: Imre Kaldor | 52%")).count("[") == 4
