from itertools import pairwise

from explorer.graph.tree_layout import ROW, tree_layout
from explorer.model.graph import Node, Relation


def nodes(role, *ids):
    return [Node(id, id, role, role) for id in ids]


def contains(*pairs):
    return [Relation(parent, "contains", child) for parent, child in pairs]


def test_levels_are_columns_with_tags_and_entities_beyond_them():
    points = tree_layout(
        nodes("tag", "smoke", "slow")
        + nodes("entity", "cart")
        + nodes("document", "article")
        + nodes("section", "layer")
        + nodes("item", "z", "y", "x"),
        [
            *contains(("layer", "x"), ("layer", "y"), ("layer", "z"), ("article", "layer")),
            Relation("x", "tagged", "smoke"),
            Relation("x", "tagged", "slow"),
            Relation("z", "mentions", "cart"),
        ],
    )
    assert all(points[a][0] < points[b][0] for a, b in pairwise(["article", "layer", "x", "smoke", "cart"]))
    assert [points[item][1] for item in "zyx"] == [0, ROW, 2 * ROW]
    assert points["layer"][1] == points["y"][1]
    assert (points["smoke"][1], points["slow"][1]) == (1.5 * ROW, 2.5 * ROW)
    assert points["cart"][1] == points["z"][1]


def test_cycles_shared_children_and_missing_ends_give_each_node_a_place_of_its_own():
    relations = contains("ab", "bc", "ca", "dc", "dd", ("d", "gone"), "de", "de")
    points = tree_layout(nodes("section", *"abcdef"), relations)
    assert set(points) == set("abcdef")
    assert len(set(points.values())) == 6


def test_a_very_deep_tree():
    ids = [str(number) for number in range(3000)]
    points = tree_layout(nodes("section", *ids), contains(*pairwise(ids)))
    assert len({x for x, _ in points.values()}) == 3000
