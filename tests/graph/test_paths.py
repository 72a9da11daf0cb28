from collections import defaultdict

import networkx as nx
import pytest

from explorer.graph.paths import find_paths
from explorer.model.graph import Relation


class Graph:
    """Relations written as "source type target", with a leading "!" for a denial. It counts what is read."""

    def __init__(self, *lines):
        self.touching, self.read, self.calls = defaultdict(list), 0, 0
        for line in lines:
            relation = Relation(*line.lstrip("!").split(), negated=line.startswith("!"))
            self.touching[relation.source].append(relation)
            self.touching[relation.target].append(relation)

    def expand(self, ids):
        found = list({relation for id in ids for relation in self.touching[id]})
        self.read, self.calls = self.read + len(found), self.calls + 1
        return found

    def paths(self, start="a", goal="z", **options):
        found = find_paths(start, goal, self.expand, lambda ids: {id: len(self.touching[id]) for id in ids}, **options)
        return [[f"{'!' * r.negated}{r.source} {r.type} {r.target}" for r in path] for path in found]


def test_a_path_runs_from_start_to_goal_and_relations_keep_their_direction():
    chain = ["a leads b", "c owns b", "c owns d", "z founded d"]
    assert Graph(*chain).paths() == [chain]
    assert Graph(*chain).paths("z", "a") == [chain[::-1]]
    assert Graph(*chain).paths(max_hops=3) == []


def test_no_path():
    graph = Graph("a owns b", "y owns z")
    assert graph.paths() == graph.paths("a", "a") == graph.paths("a", "unknown") == []


def test_facts_come_before_nearness_before_structure():
    facts, near = ["a leads b", "b owns c", "c owns z"], ["a related r", "r related z"]
    structure = ["d mentions a", "d mentions z"]
    assert Graph(*structure, *near, *facts, "a related b").paths() == [facts, near, structure]


def test_a_longer_path_beats_one_through_a_hub():
    quiet, busy = ["a leads b", "b owns c", "c owns z"], ["a located_in hub", "z located_in hub"]
    assert Graph(*quiet, *busy, *(f"n{n} located_in hub" for n in range(100))).paths() == [quiet, busy]


def test_a_denial_is_shown_directly_but_links_nothing():
    assert Graph("!a owns z", "a related z").paths() == [["!a owns z"]]
    assert Graph("!a owns b", "a related b", "b owns z").paths() == []
    assert Graph("!a owns b", "a leads b", "b owns z").paths() == [["a leads b", "b owns z"]]


def test_detours_from_a_listed_path_are_dropped():
    assert Graph("a owns b", "b owns z", "b owns c", "c owns z").paths() == [["a owns b", "b owns z"]]


def test_reading_is_batched_and_bounded():
    crowd = [f"a related n{n}" for n in range(300)] + [f"n{n} related m{m}" for n in range(300) for m in range(150)]
    graph = Graph(*crowd, *(f"m{m} related z" for m in range(150)), "a owns b", "b owns c", "c owns z")
    paths = graph.paths(limit=3)
    assert paths[0] == ["a owns b", "b owns c", "c owns z"]
    assert len({tuple(path) for path in paths}) == 3
    assert graph.calls <= 4
    assert graph.read < 41_000


@pytest.mark.parametrize("max_hops", [1, 2, 3, 4, 5])
def test_a_path_is_found_exactly_where_networkx_finds_one(max_hops):
    reference = nx.gnm_random_graph(60, 75, seed=3)
    graph = Graph(*(f"{a} owns {b}" for a, b in reference.edges))
    for start in range(5):
        reached = nx.single_source_shortest_path_length(reference, start, max_hops)
        for goal in range(5, 60):
            paths = graph.paths(str(start), str(goal), max_hops=max_hops)
            assert bool(paths) == (goal in reached)
            assert all(len(path) <= max_hops for path in paths)
