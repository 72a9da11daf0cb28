"""What a colleague finds in pages that were exported from real folders."""

import itertools
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import ndimage
from selenium.webdriver import Keys
from typer.testing import CliRunner

from explorer import Filter, Workspace
from explorer.cli.commands import app
from explorer.graph.palette import type_color
from explorer.model.graph import quote_of
from explorer.settings import samples_folder
from tests.export.browsers import DESKTOP, PHONE

QUESTION = "Who founded Orvane Logistics?"
ANSWER = "Ingrid Halvorsen founded Orvane Logistics in 2009 with two leased trucks."
DEFINITION = "Smoke testing is a short run that shows whether a build is worth testing."
HANDBOOK = {
    f"diary/week-{week}.md": f"# Week {week}\n\n"
    + "\n\n".join(f"On day {day} of week {week} the team repeated **smoke testing** for an hour." for day in range(6))
    for week in range(9)
} | {
    "terms/smoke.md": f"# Smoke testing\n\nTeams differ on the name. {DEFINITION}\n\nKeep **smoke testing** short.",
    "contract.md": "Supply Agreement No. 77/QX\n\nDated 17 March 2019\n\nThis Agreement is made between "
    'Norvik Holdings Inc. (the "Buyer") and Pellam Audit Ltd (the "Supplier").',
}


def exported(graph, name, *options):
    out = graph.with_name(f"{name}.html")
    result = CliRunner().invoke(app, ["export", "-w", str(graph), "-o", str(out), *options], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return out


@pytest.fixture(scope="session")
def deal_graph(make_graph):
    return make_graph("deal", samples_folder() / "due-diligence", vectors=False)


@pytest.fixture(scope="session")
def checklists_graph(make_graph):
    return make_graph("checklists", samples_folder() / "checklists", profile="checklist", vectors=False)


@pytest.fixture(scope="session")
def deal(deal_graph):
    return exported(deal_graph, "deal")


@pytest.fixture(scope="session")
def question(deal_graph):
    return exported(deal_graph, "question", "--question", QUESTION)


@pytest.fixture(scope="session")
def around(deal_graph):
    return exported(deal_graph, "part", "--around", "Tarnwick Holdings")


@pytest.fixture(scope="session")
def checklists(checklists_graph):
    return exported(checklists_graph, "checklists")


@pytest.fixture(scope="session")
def handbook(make_graph):
    return exported(make_graph("handbook", HANDBOOK, vectors=False), "handbook")


@pytest.fixture(scope="session")
def payments(make_graph):
    syllables = [consonant + vowel for consonant in "bdklmnprvz" for vowel in "ao"]
    names = ("".join(parts).title() + "x" for parts in itertools.product(syllables, repeat=3))
    text = "".join(f"{name} Ltd paid in full.\n\n" * 2 for name in itertools.islice(names, 5_200))
    return exported(make_graph("payments", {"payments.txt": text}, vectors=False), "payments")


def overlap(one, other):
    return all(
        abs(one[axis] - other[axis]) < (one[size] + other[size]) / 2 - 3
        for axis, size in [("x", "width"), ("y", "height")]
    )


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_a_question_opens_on_its_answer(reader, question, size):
    page = reader.open(question, size)
    assert (page.text("h1"), page.text("blockquote")) == (QUESTION, ANSWER)
    assert page.text("cite").startswith("orvane-profile.md")
    assert page.value("details.querySelector('cite').getBoundingClientRect().bottom < innerHeight")
    assert "Ingrid Halvorsen — founded" in " ".join(page.value("view.focus.lit && view.focus.edges.map(claimOf)"))
    assert page.value("document.documentElement.scrollWidth <= innerWidth")
    assert page.violations() == []


def test_a_models_answer_comes_with_the_passages_that_it_cites(reader, deal_graph, tmp_path):
    with Workspace(deal_graph) as opened:
        hits = opened.search(QUESTION, within=Filter(paths=("orvane-profile.md",))).hits
        founded = next(hit.passage for hit in hits if ANSWER in hit.passage.text)
        other = next(hit.passage for hit in hits if hit.passage != founded)
        answer = {"answer": "It was Ingrid Halvorsen [3].", "drew_on": [quote_of(other), None, quote_of(founded)]}
        opened.export(tmp_path / "answer.html", nodes=["Orvane Logistics"], question=QUESTION, **answer)
        answer["answer"] = "Ingrid Halvorsen [2–3], in [2011–2012], by `rows[1-2]`【1】."
        opened.export(tmp_path / "range.html", nodes=["Orvane Logistics"], question=QUESTION, **answer)
    page = reader.open(tmp_path / "range.html")
    assert page.text(".prose") == "Ingrid Halvorsen [2, 3], in [2011–2012], by `rows[1-2]`[1]."
    assert page.texts(".cited") == ["3", "1"]
    page = reader.open(tmp_path / "answer.html")
    assert page.text(".prose") == "It was Ingrid Halvorsen [3]." and len(page.texts("blockquote")) == 1
    page.click(".cited")
    assert ANSWER in page.driver.switch_to.active_element.text


def test_a_part_says_what_it_is_about(reader, around):
    page = reader.open(around)
    assert page.text("h1") == page.heading == "Tarnwick Holdings"
    assert page.text("#counts").startswith("Part of a larger graph")
    assert page.value("nodes.filter((node) => node.size > 17).map(nameOf)") == ["Tarnwick Holdings"]
    assert any("82%" in claim for claim in page.texts(".claim"))
    assert any("2016" in claim for claim in page.texts(".claim"))
    assert page.violations() == []


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_a_click_on_a_label_opens_its_node(reader, deal, size):
    page = reader.open(deal, size)
    assert page.value("document.documentElement.scrollWidth <= innerWidth")
    for place in (0, 3, -1):
        label = [label for label in page.labels() if label["name"]][place]
        page.click_graph({"x": label["x"] + 0.4 * label["width"], "y": label["y"]})
        assert page.value("view.focus.centre.name") == label["name"]


def test_search_finds_the_exact_name_first_whatever_marks_it_has(reader, deal):
    page = reader.revisit(deal)
    for typed, name in [
        ("Руднев", "Александр Руднев"),
        ("Руднева", "Ольга Руднева"),
        ("«Полартех»", "Polartekh"),
        ('"Calloway Bank"', "Calloway Bank"),
        ("#risk", "#risk"),
    ]:
        page.search(typed, Keys.ENTER)
        assert page.heading == name


def test_back_returns_to_the_previous_node_and_a_node_has_a_link(reader, deal):
    page = reader.revisit(deal)
    page.search("Calloway", Keys.ENTER)
    for name in ("Orvane Logistics", "Ingrid Halvorsen", "Orvane Logistics"):
        page.click(".claim a", name)
    page.driver.back()
    page.until(lambda: page.heading == "Ingrid Halvorsen")
    page.click(".tools .copy")
    assert page.open(deal, address="#" + page.pasted().partition("#")[2]).heading == "Ingrid Halvorsen"


def test_two_relations_between_one_pair_are_both_readable(reader, deal):
    page = reader.revisit(deal)
    page.search("Halvorsen", Keys.ENTER)
    labels = page.labels()
    verbs = [label["text"] for label in labels if not label["name"]]
    assert [verb for verb in ("founded", "leads") if not any(text.startswith(verb) for text in verbs)] == []
    assert not any(itertools.starmap(overlap, itertools.combinations(labels, 2)))


def test_a_fact_is_reached_by_keys_copied_and_kept_while_the_legend_changes(reader, deal):
    page = reader.revisit(deal)
    page.search("Eleni Markou", Keys.ENTER)
    page.press(Keys.TAB, Keys.ENTER)
    assert re.fullmatch("Eleni Markou ↓ .* Tarnwick Holdings", page.heading)
    quote = "Eleni Markou | Managing director | Tarnwick Holdings"
    page.click("figure .copy")
    claim, source = page.pasted().splitlines()
    assert claim.startswith("Eleni Markou — ") and source == f"“{quote}” (board-minutes.docx)"
    page.click("#legend label", "person")
    assert page.text("blockquote") == quote and " / " in page.text("#counts")


def test_the_path_between_two_nodes_has_a_quote_for_each_step(reader, deal):
    page = reader.revisit(deal)
    page.search("Eleni Markou", Keys.ENTER)
    page.click(".tools a", "Path to")
    page.press("Calloway", Keys.ENTER)
    assert page.heading == "Eleni Markou … Calloway Bank"
    steps = page.texts("#details ul:first-of-type .proved")
    assert len(steps) == 3 and "Managing director |" in steps[0] and "14 million euros" in steps[-1]


def test_the_russian_page_is_russian(reader, deal):
    page = reader.revisit(deal)
    page.search("Ланской Виктор", Keys.ENTER)
    assert page.heading == "Viktor Lanskoy"
    page.click("#language")
    assert page.heading == "Виктор Ланской"
    ours = "h3, nav h2, nav label, .switch, .tools, .kind, .verb, .copy, #counts"
    said = page.value(f"[...document.querySelectorAll('{ours}')].map((each) => each.textContent)")
    said += page.value("[...document.querySelectorAll('[data-name]')].map((each) => each.ariaLabel)")
    assert [text for text in said if re.search("[a-z]{3}", text)] == []
    page.click("#scheme")
    assert page.violations() == []


def test_print_is_a_light_sheet_with_the_graph_and_its_quotes(reader, question):
    page = reader.open(question)
    page.click("#scheme")
    sheet = page.printed()[0]
    text = " ".join(sheet.get_textpage().get_text_bounded().split())
    assert QUESTION in text and ANSWER in text and "organization" in text and "Copy" not in text
    paper = np.array(sheet.render(2).to_pil().convert("RGB"), int)
    assert paper.mean() > 240
    is_firm = abs(paper - list(bytes.fromhex(type_color("organization")[1:]))).max(axis=2) < 12
    blobs = [is_firm[place] for place in ndimage.find_objects(ndimage.label(is_firm)[0])]
    height, width = max(blobs, key=np.sum).shape
    assert height > 12 and width == pytest.approx(height, abs=2), "a dot is round"
    words = sheet.get_textpage()
    left, bottom, _, _ = (round(2 * side) for side in words.get_charbox(words.search("organization").get_next()[0]))
    assert is_firm[-bottom - 16 : -bottom, left - 30 : left].any(), "the legend has its colours"


def test_a_checklist_has_an_outline_with_whole_names(reader, checklists):
    page = reader.open(checklists)
    page.click("[role=treeitem] > .row", "Sign-in form")
    assert page.heading == "Sign-in form"
    page.press(Keys.DOWN, Keys.RIGHT, Keys.RIGHT, Keys.ENTER)
    assert page.heading == "Email field"
    tests = [
        "An address with no domain is rejected",
        "Spaces around the address are ignored",
        "An address of 254 characters is accepted",
    ]
    assert page.texts("[aria-selected=true] li") == tests
    assert set(tests) <= {label["text"] for label in page.labels()}
    assert page.violations() == []
    page.press(Keys.LEFT)
    assert page.value("document.activeElement.lastChild.offsetParent") is None


def test_the_samples_fit_a_slide_with_whole_names_and_every_label(deal_graph, tmp_path):
    with Workspace(deal_graph) as opened:
        report = opened.export(tmp_path / "out.svg", title="Orvane")
    picture = ElementTree.parse(tmp_path / "out.svg").getroot()
    graph = picture.find("{*}g")
    # A slide is 960 by 540 points.
    points = min(960 / float(picture.get("width")), 540 / float(picture.get("height")))
    points *= float(re.search(r"scale\((.*)\)", graph.get("transform"))[1])
    boxes = [box for box in graph.findall(".//{*}g") if box.find("{*}title") is not None]
    assert len(boxes) == report.nodes > 20
    for box in boxes:
        lines = box.findall("{*}text")
        assert "".join(line.text for line in lines).replace(" ", "") == box.findtext("{*}title").replace(" ", "")
        assert float(lines[0].get("font-size")) * points >= 8
    assert len(graph.findall("{*}g/{*}text")) == report.relations


def test_a_picture_of_checklists_shows_the_top_of_their_outline(checklists_graph, tmp_path):
    with Workspace(checklists_graph) as opened:
        report = opened.export(tmp_path / "out.svg")
    names = re.findall("<g><title>(.*?)</title>", report.files[0].read_text("utf-8"))
    assert {"Sign-in form", "Корзина", "Email field"} <= set(names) and report.relations == report.nodes - 6


def test_a_tag_lists_the_tests_that_inherit_it(reader, checklists):
    page = reader.open(checklists, PHONE)
    page.search("#smoke", Keys.ENTER)
    rows = page.texts("#details ul:first-of-type .row")
    assert len(rows) == 13 and "The right password opens the order history through Signing in" in rows
    assert page.violations() == []


def test_a_term_opens_on_its_definition_and_a_document_on_its_card(reader, handbook):
    page = reader.open(handbook)
    page.search("smoke testing")
    page.click("#details .row", "concept")
    assert (page.text("blockquote"), page.text("h3")) == (DEFINITION, "QUOTES · 3 of 57")
    page.search("contract.md", Keys.ENTER)
    card = dict(zip(page.texts("dt"), page.texts("dd"), strict=True))
    assert (card["Kind"], card["Date"], card["Number"]) == ("contract", "2019-03-17", "77/QX")
    assert "Norvik Holdings" in card["Parties"] and "Supplier" in card["Parties"]


def test_a_part_of_a_huge_file_keeps_its_relations_and_a_common_word_finds_all(reader, payments):
    page = reader.open(payments, address="#search=ltd")
    assert page.text("#counts").startswith("5,000 nodes · 4,999 relations")
    assert page.text("#left-out") == "Left out as less important: 201 nodes."
    assert page.heading == "Found: 4,999"
    page.click("#details .more")
    assert page.value("details.querySelectorAll('.row').length") == 4_999
    page.press(Keys.ENTER)
    assert page.value("view.focus.edges.filter((edge) => network.body.edges[edge.id]).length") == 1
