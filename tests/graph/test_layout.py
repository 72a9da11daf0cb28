import math
import random
from statistics import median

import networkx as nx
import numpy as np
import pytest
from scipy.spatial import KDTree

from explorer.graph.layout import MIN_DISTANCE, force_layout


def parts(graph):
    return [str(node) for node in graph], [(str(a), str(b), w) for a, b, w in graph.edges(data="weight", default=1.0)]


def closest(points):
    rows = np.array(list(points.values()))
    return KDTree(rows).query(rows, 2)[0][:, 1].min()


def test_nothing_and_one_node():
    assert force_layout([], []) == {}
    assert force_layout(["a"], []) == {"a": (0, 0)}


@pytest.mark.parametrize(
    "graph",
    [
        nx.les_miserables_graph(),
        nx.complete_graph(40),
        nx.star_graph(300),
        nx.path_graph(200),
        nx.empty_graph(300),
        nx.gnm_random_graph(600, 350, seed=1),
        nx.barabasi_albert_graph(1200, 4, seed=1),
    ],
    ids=["novel", "clique", "star", "chain", "dust", "fragments", "hubs"],
)
def test_nodes_never_overlap(graph):
    points = force_layout(*parts(graph))
    assert len(points) == len(graph)
    assert closest(points) >= MIN_DISTANCE - 1e-6


def test_the_order_of_the_input_does_not_matter():
    nodes, edges = parts(nx.les_miserables_graph())
    expected = force_layout(nodes, edges)
    random.Random(1).shuffle(edges)
    assert force_layout(nodes[::-1], [(b, a, weight) for a, b, weight in edges]) == expected


def test_linked_nodes_lie_about_ninety_apart():
    nodes, edges = parts(nx.balanced_tree(3, 3))
    points = force_layout(nodes, edges)
    assert 75 < median(math.dist(points[a], points[b]) for a, b, _ in edges) < 120


@pytest.mark.parametrize("clusters", [5, 20])
def test_clusters_lie_apart(clusters):
    points = force_layout(*parts(nx.planted_partition_graph(clusters, 25, 0.35, 0.003, seed=2)))
    rows = np.array([points[str(node)] for node in range(len(points))])
    nearest = KDTree(rows).query(rows, 4)[1]
    assert (nearest // 25 == nearest[:, :1] // 25).mean() > 0.98


def test_components_are_packed_in_a_landscape():
    graph = nx.disjoint_union_all([nx.karate_club_graph(), *(nx.path_graph(size % 4 + 1) for size in range(60))])
    width, height = np.ptp(list(force_layout(*parts(graph)).values()), axis=0)
    assert 1.2 < width / height < 2.2
    assert width * height / len(graph) < 190**2


def test_added_nodes_come_beside_their_neighbour_and_disturb_little():
    graph = nx.les_miserables_graph()
    before = force_layout(*parts(graph))
    graph.add_edges_from([("Myriel", f"new{number}") for number in range(25)] + [("x", "y")])
    after = force_layout(*parts(graph), placed=before, pinned=["Myriel"])
    assert after["Myriel"] == before["Myriel"]
    assert max(math.dist(after[node], before[node]) for node in before) < 10
    assert max(math.dist(after[f"new{number}"], after["Myriel"]) for number in range(25)) < 400
    assert closest(after) > MIN_DISTANCE - 5


def test_new_nodes_find_room_in_a_pinned_crowd():
    placed = {f"{x},{y}": (x * 50.0, y * 50.0) for x in range(12) for y in range(12)}
    new = [f"new{number}" for number in range(30)]
    after = force_layout([*placed, *new], [("6,6", node, 1.0) for node in new], placed, placed)
    assert {node: after[node] for node in placed} == placed
    assert closest(after) >= MIN_DISTANCE - 1e-6


def test_a_graph_is_laid_out_around_a_few_pins():
    pins = {"Valjean": (1000.5, -300.25), "Myriel": (1500.0, 0.0)}
    points = force_layout(*parts(nx.les_miserables_graph()), pins, pins)
    assert {node: points[node] for node in pins} == pins
    assert math.dist(points["Napoleon"], pins["Myriel"]) < 250


def test_unusable_edges_and_places_are_passed_over():
    edges = [("a", "a", 1.0), ("a", "gone", 1.0), ("a", "b", math.nan), ("b", "c", -1.0), ("c", "d", 1e300)]
    points = force_layout([*"abcda"], edges, {"a": (math.inf, 0), "gone": (0, 0)}, ["b", "gone"])
    assert set(points) == set("abcd")
    assert closest(points) >= MIN_DISTANCE
