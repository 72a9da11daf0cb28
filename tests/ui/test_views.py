"""Views of a workspace that is too large to show whole."""

import random
from contextlib import closing
from itertools import combinations

import pytest
from PySide6.QtCore import Qt

from explorer import Workspace
from explorer.model.evidence import form_id
from explorer.model.graph import Node, Relation
from explorer.store.sqlite import SqliteStore
from explorer.ui.features.graph.jobs import OVERVIEW_SIZE, Plan, arrange, minor_relations, survey
from explorer.ui.features.graph.navigator import Navigator
from explorer.ui.shell.state import Filters, View

GROUPS, MEMBERS = 10, 80
IDS = [form_id(str(number), "") for number in range(GROUPS * MEMBERS)]


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    file, rng = tmp_path_factory.mktemp("crowd") / "crowd.graph", random.Random(1)
    nodes = [Node(id, f"Entity {n:03}", "concept", mentions=2, importance=1 + rng.random()) for n, id in enumerate(IDS)]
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


def test_a_large_workspace_in_the_window(launch, crowd):
    app = launch().open(crowd)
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
