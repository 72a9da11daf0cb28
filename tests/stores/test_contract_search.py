"""What `store/search_protocol.py` promises, on every store."""

import numpy as np
import pytest

from explorer.lang.tokens import name_key, tokens
from explorer.model.evidence import block_of
from explorer.model.search import Filter
from explorer.store.search_protocol import Sought
from explorer.store.subjects import subjects_of
from tests.stores.evidence import ACME, FOLDER, IDA, OSLO, PETR, document, fill, passage, settle, unit

EVERY = [p for file in FOLDER for p in file.passages]
NOTES = Filter(paths=("notes",))


def ids(*texts):
    return sorted(passage(text).id for text in texts)


def test_an_empty_index_and_empty_arguments(store):
    index = store.search
    assert index.totals() == (0, 0, 0, 0)
    assert (index.keyword([], 5), index.keyword([[], ["a"]], 5)) == ([], [{}, {}])
    assert index.measure([], ["a"], unit(1)).counts.shape == (0, 1)
    assert index.reach(Sought(), 5, 5) == ({}, {}, {})
    found = [index.nearest(unit(1), 5), index.holding([], 5), index.entities_named([], 5)]
    assert [*found, index.mentions_in([]), index.mentioning([], 5), index.vectors([])] == [{}] * 6
    assert (index.stated_in([], 5), index.unembedded()) == ([], [])


def test_keywords(store):
    index = fill(store).search
    best, russian, chinese, signs = index.keyword(list(map(tokens, ["Ida leads", "петра", "北京", "C++ and"])), 2)
    assert list(best) == [passage("Ida leads").id, passage("Today").id]
    assert [list(russian), list(chinese), list(signs)] == [ids("Пётр"), ids("北京"), ids("C++")]
    assert list(index.keyword([tokens("Ida leads")], 1, NOTES)[0]) == ids("Today")
    assert list(index.keyword([[*(f"w{n}" for n in range(1500)), "today"]], 5)[0]) == ids("Today")


def test_phrases_are_held_and_counted(store):
    index, leads = fill(store).search, name_key("Ida leads")
    assert index.holding([leads, "acm", "lead ida"], 2) == {leads: (2, ids("Ida leads", "Today")), "acm": (5, [])}
    assert index.holding([leads], 2, NOTES) == {leads: (2, ids("Today"))}
    measures = index.measure([passage("C++").id, "none", passage("Today").id], ["say", "say say", leads], None)
    assert list(measures.ids) == [passage("C++").id, passage("Today").id]
    assert (measures.counts.tolist(), measures.lengths.tolist()) == ([[3, 2, 0], [0, 0, 1]], [6, 5])
    assert list(measures.subjects) == [subjects_of(passage("C++")), subjects_of(passage("Today"))]
    assert np.isnan(measures.cosines).all()
    assert list(index.measure(ids("#hq", "Today"), [], None, NOTES).ids) == ids("Today")
    store.evidence.remove(["notes/в.md"])
    assert (index.holding(["acm", "say"], 0), index.totals().passages) == ({"acm": (3, [])}, 5)


def test_subjects_by_start(store):
    index = fill(store, [*FOLDER, late := document("notes/c.md", "Acme is old.")]).search
    first = late.passages[0].id
    assert index.reach(Sought(["acm", "nobodi"]), 5, 9).about == {"acm": [first, passage("#hq").id]}
    assert index.reach(Sought(["acm"]), 1, 9).about == {"acm": [first]}
    assert index.reach(Sought(["acm"]), 1, 9, Filter(tags=("hq",))).about == {"acm": ids("#hq")}
    store.evidence.remove(["notes/c.md"])
    assert index.reach(Sought(["acm"]), 5, 9).about == {"acm": ids("#hq")}


@pytest.mark.parametrize("within", [None, NOTES, Filter(tags=("hq",))])
def test_reach_gives_what_the_single_look_ups_do(store, within):
    """Another limit keeps those from being answered out of a store's memory."""
    index = fill(store).search
    reach = index.reach(Sought(["acm", "like", 'a"b'], ["ida", "nobodi"], [OSLO, "none"]), 5, 8, within)
    assert reach.holders == index.holding(["ida", *reach.about], 9, within) and "like" not in reach.holders
    assert reach.mentioning == index.mentioning([OSLO], 20, within)
    assert index.reach(Sought(names=["ida"], nodes=[OSLO]), 5, 1) == (
        {},
        {"ida": (reach.holders["ida"].total, [])},
        index.mentioning([OSLO], 2),
    )


def test_what_a_snapshot_has_read_does_not_outlive_its_document(store):
    def read():
        store.search.mentions_in(own := ids("Today"))
        return store.evidence.passages(own), store.graph.nodes([PETR])

    fill(store)
    assert all(store.snapshot(read))
    store.evidence.remove([passage("Today").document, "notes/в.md"])
    settle(store)
    assert store.snapshot(read) == read() == ({}, {})


def test_vectors(store):
    index = fill(store, [*FOLDER, twin := document("twin.md", "Ida leads Acme.")]).search
    assert len(index.unembedded()) == len(EVERY)
    vectors = {passage(text).digest: unit(*v) for text, v in [("Ida leads", [1]), ("Today", [3, 4]), ("C++", [-1])]}
    index.put_vectors({passage("Today").digest: unit(1)})
    index.put_vectors(vectors | {"of no passage": unit(1)})
    stored = index.vectors([*vectors, "of no passage"])
    assert {digest: v.tolist() for digest, v in stored.items()} == {digest: v.tolist() for digest, v in vectors.items()}
    mean_length = np.mean([len(tokens(p.text)) for p in (*EVERY, *twin.passages)])
    assert index.totals() == (9, 4, pytest.approx(mean_length), 384)
    assert len(index.unembedded()) == len(EVERY) - 3

    nearest = index.nearest(unit(1), 9)
    assert list(nearest) == [*sorted([*ids("Ida leads"), twin.passages[0].id]), *ids("Today"), *ids("C++")]
    assert list(nearest.values()) == pytest.approx([1, 1, 0.6, -1], abs=1e-5)
    assert list(index.nearest(unit(1), 1, NOTES)) == ids("Today")
    cosines = index.measure([passage("Today").id, passage("#hq").id], [], unit(1)).cosines
    assert cosines.tolist() == pytest.approx([0.6, np.nan], abs=1e-5, nan_ok=True)


def test_vectors_of_another_size_after_clearing(store):
    index, digest = fill(store).search, passage("Today").digest
    index.put_vectors({digest: unit(1)})
    assert index.nearest(unit(1, size=8), 1) == {}
    index.clear_vectors()
    assert (index.totals().dimensions, len(index.unembedded())) == (0, len(EVERY))
    index.put_vectors({digest: unit(1, size=8)})
    assert (list(index.nearest(unit(1, size=8), 1)), index.totals().dimensions) == (ids("Today"), 8)
    assert store.check() == []


def test_from_passages_to_the_graph_and_back(store):
    index, nodes = fill(store).search, store.graph.nodes([IDA, ACME, OSLO])
    assert index.entities_named(["ida", "acm s", "nobodi"], 3) == {"ida": [nodes[IDA]], "acm s": [nodes[ACME]]}
    assert index.mentions_in(ids("#hq", "C++")) == {passage("#hq").id: [(16, 20, nodes[ACME]), (27, 31, nodes[OSLO])]}
    assert index.mentioning([OSLO, "none"], 2) == {OSLO: ids("#hq", "Oslo likes", "Ida likes")[:2]}
    assert index.mentioning([OSLO], 1, Filter(tags=("hq",))) == {OSLO: ids("#hq")}
    stated = index.stated_in(ids("Oslo likes", "Ida likes", "Today", "never"), 9)
    assert [(r.type, r.negated) for r in stated] == [("leads", False), ("leads", True), ("related", False)]
    assert index.stated_in(ids("Oslo likes", "never"), 1) == stated[1:2]


def test_a_name_without_a_node_shows_once_its_block_is_settled(store):
    [use], [id_] = fill(store).derivation.uses(PETR), ids("never")
    store.derivation.replace_nodes([block_of(PETR)], [], [use._replace(node="")])
    assert [mention.node and mention.node.id for mention in store.search.mentions_in([id_])[id_]] == [None, ACME]
    store.derivation.mark_pending([block_of(PETR)])
    assert [mention.node.id for mention in store.search.mentions_in([id_])[id_]] == [ACME]
