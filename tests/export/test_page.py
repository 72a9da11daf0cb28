"""The exported page in real browsers: how it is worked, and that text stays text."""

import pytest
from selenium.webdriver import Keys

from explorer.export import export
from explorer.model.graph import Theme
from tests.export.folder import IMAGE, ODD_NAMES, SCRIPT, node_id

in_one_browser = pytest.mark.parametrize("browser", ["chromium"], indirect=True, scope="session")


@pytest.fixture
def show(reader, store, tmp_path):
    def show(**options):
        export(store, "html", tmp_path / "page.html", **options)
        return reader.open(tmp_path / "page.html")

    return show


@in_one_browser
def test_clicks_show_quotes_with_file_and_page(show):
    page = show()
    assert page.text("#counts") == "13 nodes · 13 relations"
    page.click_graph(page.dot("Ida Berg"))
    assert page.heading == "Ida Berg"
    assert ("😀 Ida Berg leads Acme.", "plans/q3.pdf, p. 2") in zip(
        *map(page.texts, ["blockquote", "cite"]), strict=True
    )
    assert page.text("mark") == "Ida Berg"

    page.press(Keys.ESCAPE)
    denial = "network.body.edges[edges.findIndex(edge => edge.kind === 'denial')]"
    assert page.value(f"[Boolean({denial}.options.dashes), {denial}.options.arrows.to.enabled]") == [True, True]
    x, y = page.value(f"screenSurface().place({denial}.edgeType.getPoint(0.5))")
    page.click_graph({"x": x, "y": y})
    assert page.heading == "Ida Berg ↓ owns (denied) Acme"
    assert (page.text("blockquote"), page.text("cite")) == ("Berg does not own Acme.", "plans/q3.pdf, p. 3")


def test_the_graph_answers_to_mouse_keys_and_the_windows_size(show):
    page = show()
    outside = """nodes.map((node) => network.canvasToDOM(node))
        .filter(({x, y}) => x < 0 || y < 0 || x > container.clientWidth || y > container.clientHeight).length"""
    for size in [(1280, 1400), (1100, 500)]:
        page.resize(size)
        page.until(lambda: page.value(outside) == 0)
    before = page.dot("Acme")
    page.click_graph(before, drag_by=60)
    assert page.dot("Acme")["x"] > before["x"] + 20
    scale = page.value("network.getScale()")
    page.press("-")
    page.until(lambda: page.value("network.getScale()") < scale)


@in_one_browser
def test_names_stay_text(show):
    page = show(title=SCRIPT, answer=IMAGE, themes=[Theme("theme", IMAGE, tuple(map(node_id, ODD_NAMES)), ())])
    assert page.driver.title == page.text("h1") == SCRIPT
    assert page.text(".prose") == IMAGE
    for number, name in enumerate(ODD_NAMES, 1):
        page.search(name.partition("\x07")[0], Keys.ENTER)
        assert page.value("['h2', 'mark'].map((tag) => details.querySelector(tag).textContent)") == [name, name]
        assert page.text("cite") == f"{IMAGE}.md, p. {number}"
    page.click(".theme")
    assert page.heading == IMAGE
    assert page.value("[window.hacked, document.images.length]") == [None, 0]
    policy = page.find("meta[http-equiv=Content-Security-Policy]").get_attribute("content")
    assert policy.startswith("default-src 'none';")


@in_one_browser
def test_a_search_brings_back_a_type_that_was_unticked(show):
    page = show()
    page.click("#legend label", "person")
    page.click("#legend label", "concept")
    assert page.text("#counts") == "4 / 13 nodes · 3 / 13 relations"
    assert page.value("[network.body.nodeIndices.length, network.body.edgeIndices.length]") == [4, 3]
    page.click("h1")
    page.search("волкову", Keys.ENTER)
    assert page.heading == "Пётр Волков" and page.text("#counts").startswith("7 / 13 nodes")
    page.search("no such name")
    assert page.heading == "Nothing has this name."


@in_one_browser
def test_the_reader_chooses_the_language_and_the_colours(show):
    page = show(nodes=[node_id("Acme"), node_id("Oslo")])
    background = "getComputedStyle(document.body).backgroundColor"
    assert page.value(background) == "rgb(255, 255, 255)"
    page.click("#scheme")
    page.click("#language")
    assert page.value(background) == "rgb(27, 31, 39)"
    assert page.text("#counts") == "Часть большого графа · 2 узла · 1 связь"


@in_one_browser
def test_an_empty_page(show):
    assert show(nodes=[]).text("#details") == "There is nothing in this graph."
