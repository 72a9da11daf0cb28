"""Views of a workspace that is too large to show whole."""

import random
from collections import Counter
from contextlib import closing
from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, Qt

from explorer import Workspace
from explorer.model.evidence import form_id
from explorer.model.graph import Node, Relation
from explorer.store.sqlite import SqliteStore
from explorer.ui.canvas.picture import FADED
from explorer.ui.features.graph.jobs import OVERVIEW_SIZE, Plan, arrange, minor_relations, survey
from explorer.ui.features.graph.navigator import Navigator
from explorer.ui.features.graph.overlays import Heading, Legend
from explorer.ui.shell.state import Filters, View
from explorer.ui.widgets.theme import DARK, LIGHT, mixed

GROUPS, MEMBERS = 10, 80
IDS = [form_id(str(number), "") for number in range(GROUPS * MEMBERS)]


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    file, rng = tmp_path_factory.mktemp("crowd") / "crowd.graph", random.Random(1)
    nodes = [Node(id, f"Entity {n:03}", "concept", mentions=2, importance=1 + rng.random()) for n, id in enumerate(IDS)]
    # The few people and firms are mostly too unimportant for the overview.
    kinds = {1: "person", 21: "organization"}
    nodes = [
        node._replace(type=kinds[n % 40], importance=0.1) if n % 40 in kinds else node for n, node in enumerate(nodes)
    ]
    groups = [IDS[first : first + MEMBERS] for first in range(0, len(IDS), MEMBERS)]
    pairs = {tuple(sorted(rng.sample(group, 2))) for group in groups for _ in range(900)}
    with closing(SqliteStore(file, create=True)) as store, store.writing():
        store.derivation.replace_nodes([], nodes, [])
        store.derivation.replace_relations(IDS, [Relation(a, "related", b) for a, b in sorted(pairs)])
    return file


def test_the_overview_samples_themes_and_sets_them_apart(crowd):
    with Workspace(crowd) as workspace:
        themes = survey(workspace, print).themes
        view = arrange(workspace, print, Plan(View(), Filters(), choose=OVERVIEW_SIZE), themes)
    assert view.in_islands
    assert 40 < len(view.nodes) <= OVERVIEW_SIZE
    islands = [[view.positions[node] for node in theme.nodes if node in view.nodes] for theme in themes]
    spans = [[(min(axis), max(axis)) for axis in zip(*island, strict=True)] for island in islands if island]
    assert len(spans) >= 8
    for first, second in combinations(spans, 2):
        assert any(a[1] < b[0] or b[1] < a[0] for a, b in zip(first, second, strict=True))


def test_co_mentions_are_thinned_but_no_fact_and_no_nodes_last_tie():
    ties = [Relation(a, "related", b, weight=1 + ord(a) / 100) for a, b in combinations("abcdefgh", 2)]
    facts = [Relation("a", "owns", "b"), Relation("a", "leads", "b", negated=True)]
    minor = minor_relations([*ties, *facts], {}, {})
    kept = [relation for relation in (*ties, *facts) if relation.key not in minor]
    assert set(facts) <= set(kept)
    assert ties[0] not in kept
    assert len(kept) <= 16
    assert {end for relation in kept for end in (relation.source, relation.target)} == set("abcdefgh")


def test_a_type_filter_refills_the_view_and_the_legend_lists_what_is_drawn(launch, crowd):
    app = launch().open(crowd)
    heading, legend = app.canvas.findChild(Heading), app.canvas.findChild(Legend)
    left_out = len(app.state.themes.value) - len(app.canvas.scene.islands)
    assert (
        left_out > 0
        and heading.other_themes.text().startswith(f"{left_out} theme")
        and heading.other_themes.isVisible()
    )
    assert [app.state.colour_of(node) for node in app.canvas.scene.nodes] == app.canvas.scene.colours
    assert sum(node.type != "concept" for node in app.canvas.scene.nodes) < 20

    panel = app.panel("filters")
    app.press(panel, "None")
    assert (app.shown(), legend.entries) == (set(), [])
    for kind in ("person", "organization"):
        app.click(panel.boxes["node_types", kind], at=QPoint(6, 10))
    assert Counter(node.type for node in app.canvas.scene.nodes) == {"person": 20, "organization": 20}
    assert heading.tally.text() == "showing 40 of 40 entities"
    assert [app.state.colour_of(node) for node in app.canvas.scene.nodes] == app.canvas.scene.colours
    app.state.hidden.set(frozenset(node.id for node in app.canvas.scene.nodes if node.type == "person"))
    assert [text for text, _, _, click in legend.entries if click] == ["organization"]

    app.press(app.canvas, "Reset filters")
    app.shell.part(Navigator).show_only(IDS[:450], "Many")
    app.settle()
    named = {what for _, kind, what in app.canvas.picture.labels if kind == "node"}
    by_degree = app.canvas.scene.degrees.argsort()[::-1].tolist()
    assert len(named.intersection(by_degree[:20])) >= 15
    assert len(named.intersection(by_degree[:20])) > 2 * len(named.intersection(by_degree[-20:]))


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_faded_labels_keep_a_contrast_that_can_be_read(theme):
    def luminance(colour):
        shares = (colour.redF(), colour.greenF(), colour.blueF())
        return 0.05 + sum(weight * share**2.2 for weight, share in zip((0.2126, 0.7152, 0.0722), shares, strict=True))

    dark, light = sorted(luminance(mixed(theme.text, theme.canvas, share)) for share in (0, FADED))
    assert light / dark > 4


def test_a_large_workspace_in_the_window(launch, crowd):
    app = launch().open(crowd)
    for _ in range(3):
        app.press(app.canvas, "Show more")
    scene, named = app.canvas.scene, {what for _, kind, what in app.canvas.picture.labels if kind == "node"}
    hubs = {members[scene.prominence[members].argmax()] for _, _, members in scene.islands}
    assert len(scene.nodes) > 400 and len(hubs) == GROUPS and hubs <= named
    caption, _, theme = next(label for label in app.canvas.picture.labels if label[1] == "theme")
    app.click(app.canvas, at=caption.center().toPoint())
    assert app.state.view.value.title == theme.label
    assert set(app.state.view.value.nodes) <= set(theme.nodes)

    table = app.panel("entities")
    table.table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    app.settle()
    assert len(table.model.rows) < len(IDS)
    while table.model.has_more:
        table.table.scrollToBottom()
        app.settle()
    assert [node.name for node in table.model.rows] == [f"Entity {n:03}" for n in range(len(IDS))]

    app.state.filters.set(Filters(every_tie=True))
    app.shell.part(Navigator).show_only(IDS, "Everything")
    app.settle()
    app.do("zoom_in")
    assert app.canvas.picture.camera == app.canvas.camera
    scene, middle = app.canvas.scene, complex(app.canvas.width(), app.canvas.height()) / 2
    central = scene.nodes[abs(scene.on_screen(app.canvas.camera)[0] - middle).argmin()]
    app.click_node(central.name)
    assert app.state.selection.value.nodes == (central.id,)
