import random

import networkx as nx
import pytest

from explorer.graph.communities import find_communities


def communities(graph):
    return find_communities([str(node) for node in graph], [(str(a), str(b), 1.0) for a, b in graph.edges])


def test_a_hub_does_not_glue_groups_together():
    graph = nx.ring_of_cliques(6, 5)
    edges = [(str(a), str(b), 1.0) for a, b in graph.edges] + [("hub", str(node), 4.0) for node in graph]
    found = find_communities(["hub", *map(str, graph)], edges)
    assert {frozenset(group) - {"hub"} for group in found} == {
        frozenset(str(5 * clique + place) for place in range(5)) for clique in range(6)
    }


@pytest.mark.parametrize("graph", [nx.karate_club_graph(), nx.powerlaw_cluster_graph(500, 3, 0.6, seed=1)])
def test_modularity_is_near_that_of_networkx(graph):
    ours = [{int(node) for node in group} for group in communities(graph)]
    theirs = nx.community.louvain_communities(graph, weight=None, seed=1)
    assert nx.community.modularity(graph, ours, None) > 0.92 * nx.community.modularity(graph, theirs, None)
    assert all(nx.is_connected(graph.subgraph(group)) for group in ours)


def test_the_order_of_the_input_does_not_matter():
    graph = nx.les_miserables_graph()
    edges = [(a, b, weight / 7) for a, b, weight in graph.edges(data="weight")] * 3
    expected = find_communities(list(graph), edges)
    random.Random(1).shuffle(edges)
    assert find_communities(list(graph)[::-1], [(b, a, weight) for a, b, weight in edges]) == expected


def test_lone_nodes_are_groups_of_one():
    assert find_communities([], []) == []
    assert find_communities([*"abc"], [("b", "c", 1.0)]) == [["b", "c"], ["a"]]
