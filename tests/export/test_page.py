"""The exported page in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from explorer.export import export
from explorer.model.graph import Node, Relation, Theme
from explorer.store.sqlite import SqliteStore
from tests.export.folder import IMAGE, ODD_NAMES, SCRIPT, node_id

QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"]


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{feature}" for feature in QUIET)]
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        yield browser
        browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Exports and opens a page. Whatever a test does there, no request or error may come of it."""
    out, requests, errors = tmp_path / "page.html", [], []

    def show(store, locale="en-US", scheme="light", **options):
        show.report = export(store, "html", out, **options)
        page = browser.new_page(locale=locale, color_scheme=scheme, reduced_motion="reduce")
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto(out.as_uri())
        return page

    yield show
    for context in browser.contexts:
        context.close()
    assert (requests, errors) == ([out.as_uri()], [])


def click_at(page, point):
    """Click the canvas at a point of the graph, given as an expression of the page's script."""
    page.evaluate("network.redraw()")
    page.locator("canvas").click(position=page.evaluate(f"network.canvasToDOM({point})"))


def test_clicks_show_quotes_with_file_and_page(show, store):
    page = show(store, positions={node_id("Ida Berg"): (400, -300)})
    assert page.inner_text("#counts") == "13 nodes · 13 relations"
    click_at(page, "{x: 400, y: -300}")
    assert page.inner_text("#details h2") == "Ida Berg"
    assert page.locator("figure").first.inner_text().splitlines() == ["😀 Ida Berg leads Acme.", "plans/q3.pdf, p. 2"]
    assert page.locator("mark").first.inner_text() == "Ida Berg"

    page.keyboard.press("Escape")
    denial = "network.body.edges[edges.findIndex(edge => edge.kind === 'denial')]"
    assert page.evaluate(f"[Boolean({denial}.options.dashes), {denial}.options.arrows.to.enabled]") == [True, True]
    click_at(page, f"{denial}.edgeType.getPoint(0.5)")
    assert page.inner_text(".verb") == "↓ owns (denied)"
    assert page.inner_text("figure").splitlines() == ["Berg does not own Acme.", "plans/q3.pdf, p. 3"]


def test_the_graph_answers_to_mouse_and_keys(show, store):
    page = show(store, positions={node_id("Acme"): (0, 0)})
    box, at = page.locator("canvas").bounding_box(), page.evaluate("network.canvasToDOM({x: 0, y: 0})")
    page.mouse.move(box["x"] + at["x"], box["y"] + at["y"])
    page.mouse.down()
    page.mouse.move(box["x"] + at["x"] + 40, box["y"] + at["y"], steps=5)
    page.mouse.up()
    assert page.evaluate("nodes.find(node => node.name === 'Acme').x") > 10
    scale = page.evaluate("network.getScale()")
    page.keyboard.press("-", delay=300)
    assert page.evaluate("network.getScale()") < scale


def test_names_stay_text(show, store):
    themes = [Theme("theme", IMAGE, tuple(map(node_id, ODD_NAMES)), ())]
    page = show(store, title=SCRIPT, answer=IMAGE, themes=themes)
    assert page.title() == page.inner_text("h1") == SCRIPT
    assert page.locator(".prose").first.inner_text() == IMAGE
    for name in ODD_NAMES:
        page.fill("#search", name)
        page.keyboard.press("Enter")
        assert page.text_content("#details h2") == page.text_content("mark") == name
        page.locator("canvas").hover()
        page.click("#details .row")
        assert page.text_content("figure") == f"{name} uses Oslo{IMAGE}.md, p. {ODD_NAMES.index(name) + 1}"
    page.click(".theme")
    assert page.inner_text("#details h2") == IMAGE
    assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]
    policy = page.get_attribute("meta[http-equiv=Content-Security-Policy]", "content")
    assert policy.startswith("default-src 'none';")


def test_filters_and_search(show, store):
    page = show(store)
    page.get_by_label("person").uncheck()
    page.get_by_label("concept").uncheck()
    assert page.inner_text("#counts") == "4 / 13 nodes · 3 / 13 relations"
    assert page.evaluate("[network.body.nodeIndices.length, network.body.edgeIndices.length]") == [4, 3]
    page.keyboard.press("/")
    page.keyboard.type("волкову")
    page.keyboard.press("Enter")
    assert page.inner_text("#details h2") == "Пётр Волков"
    assert page.get_by_label("person").is_checked()
    page.fill("#search", "no such name")
    assert page.inner_text("#matches") == "Nothing has this name."


def test_the_page_follows_the_readers_language_and_colours(show, store):
    page = show(store, locale="ru-RU", scheme="dark", nodes=[node_id("Acme"), node_id("Oslo")])
    assert page.inner_text("#counts") == "2 узла · 1 связь"
    background = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(background) == "rgb(27, 31, 39)"
    page.click("#scheme")
    assert page.evaluate(background) == "rgb(255, 255, 255)"


def test_an_empty_page(show, store):
    assert show(store, nodes=[]).inner_text("#details") == "There is nothing in this graph."


def test_a_large_graph_says_what_is_left_out(show, tmp_path):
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
    page = show(store)
    store.close()
    assert (show.report.nodes, show.report.relations, len(show.report.left_out)) == (5_000, 20_000, 2)
    assert page.inner_text("#left-out") == "Left out of this page as less important: 100 nodes, 5,000 relations."
    page.fill("#search", "node 4999")
    page.keyboard.press("Enter")
    assert page.inner_text("#details h2") == "Node 4999"
    assert page.evaluate("view.focus.edges.filter(edge => network.body.edges[edge.id]).length") >= 4


def test_the_graph_stays_in_view_when_the_window_changes_size(show, store):
    page = show(store)
    outside = """nodes.map((node) => network.canvasToDOM(node))
        .filter(({x, y}) => x < 0 || y < 0 || x > container.clientWidth || y > container.clientHeight).length"""
    for width, height in [(1280, 1400), (1100, 500)]:
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_timeout(300)
        assert page.evaluate(outside) == 0
