"""What `store/protocol.py` promises, on every store."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from explorer.errors import WorkspaceBusyError, WorkspaceError
from explorer.model.evidence import Document, DocumentEvidence, Findings, NameUse, block_of
from explorer.model.graph import Counts, Node, Quote, Relation, RelationKey
from explorer.model.search import Filter
from explorer.store.protocol import Record
from explorer.workspace.opening import open_store
from tests.stores.evidence import ACME, BEIJING, FOLDER, IDA, OSLO, PETR, document, fill, passage, settle, unit

LEADS, DENIAL = RelationKey(IDA, "leads", ACME), RelationKey(PETR, "leads", ACME, True)
LIKES = RelationKey(min(IDA, OSLO), "related", max(IDA, OSLO))
HOSTILE = "'\"`}) MATCH (n) DETACH DELETE n; DROP TABLE nodes; -- \\u0041 %_ $w"


def texts(quotes):
    return [quote.text for quote in quotes]


def test_an_empty_store_and_empty_arguments(store):
    graph, derivation, evidence = store.graph, store.derivation, store.evidence
    assert graph.counts() == Counts()
    evidence.replace([]), evidence.remove([]), evidence.restamp({}), store.records.put([]), evidence.prune()
    derivation.replace_nodes([], [], []), derivation.replace_relations([], []), derivation.mark_pending([])
    lists = [evidence.documents(), evidence.load([]), derivation.names([]), derivation.claims([]), graph.top_nodes(5)]
    lists += [graph.relations([]), graph.relations_among([]), graph.nodes_named(""), graph.nodes_containing([], 5)]
    lists += [derivation.pending_blocks(), derivation.stale_nodes(), store.records.find(), store.check()]
    assert lists == [[]] * len(lists)
    assert [graph.nodes([]), graph.mentions([]), graph.evidence([]), graph.degrees([])] == [{}] * 4
    assert (evidence.text("none"), evidence.passages(["none"]), graph.degrees(["none"])) == ("", {}, {"none": 0})


def test_evidence_comes_back_as_it_was_given(store):
    unread = DocumentEvidence(Document(f"{HOSTILE}{'/deep' * 2000}.pdf", HOSTILE, "locked", "It has a password."))
    given = sorted([*FOLDER, unread], key=lambda file: file.document.path)
    store.evidence.replace(given[::-1])
    assert store.evidence.documents() == [file.document for file in given]
    assert store.evidence.load([*(file.document.path for file in given), "a.md", "none"]) == given
    assert store.evidence.text("notes/b.md") == FOLDER[1].text
    assert store.evidence.passages([passage("#hq").id, "none"]) == {passage("#hq").id: passage("#hq")}


def test_quotes_are_exact_across_the_segments_of_a_long_text(store):
    lines = [f"😀 Ida leads Acme, фраза {number} {'字' * 900}." for number in range(40)]
    fill(store, [long := document("long.md", *lines, page_starts=(0, 20_000))])
    assert store.evidence.text("long.md") == long.text
    quotes = store.graph.evidence([LEADS])[LEADS]
    assert texts(quotes) == lines
    assert [quote.page for quote in quotes] == [1 + (quote.start >= 20_000) for quote in quotes]
    assert texts(store.graph.mentions([ACME])[ACME]) == ["Acme"] * 40


def test_replacing_and_removing_mark_the_blocks_of_old_and_new_names(store):
    fill(store).evidence.replace([document("a.md", "Пётр is in 北京.")])
    assert store.derivation.pending_blocks() == sorted(map(block_of, (IDA, ACME, OSLO, PETR, BEIJING)))
    settle(store)
    assert (store.derivation.pending_blocks(), store.derivation.stale_nodes()) == ([], [])
    assert store.evidence.passages([passage("#hq").id]) == {}
    store.evidence.remove(["notes/b.md", "none"])
    assert store.derivation.pending_blocks() == sorted(map(block_of, (IDA, ACME, OSLO)))
    settle(store)
    types = {"location": 1, "organization": 1, "person": 1}
    assert store.graph.counts() == Counts(2, 4, 3, types, {"leads": 1, "located_in": 1, "related": 1})
    assert store.check() == []


def test_marks_outlive_the_client_and_pruning(store, location):
    store.evidence.replace(FOLDER[:1])
    store.derivation.replace_nodes([block_of(IDA)], [Node(IDA, "Ida", "person")], [])
    store.derivation.mark_pending([block_of(PETR)])
    store.evidence.prune()
    with closing(open_store(location, create=False, kind=None)) as other:
        assert other.derivation.pending_blocks() == sorted(map(block_of, (ACME, OSLO, PETR)))
        assert other.derivation.stale_nodes() == [IDA]
        other.derivation.replace_nodes([block_of(IDA)], [], [])
    assert store.derivation.stale_nodes() == []


def test_names_are_found_by_their_block_or_by_what_they_stand_for(store):
    short = FOLDER[2].findings.names[0]._replace(stands_for=OSLO)
    store.evidence.replace([DocumentEvidence(Document("c.md", "", "empty"), findings=Findings((short,)))])
    assert store.derivation.pending_blocks() == sorted(map(block_of, (PETR, OSLO)))
    for blocks in ([PETR], [OSLO], [PETR, OSLO]):
        assert store.derivation.names(list(map(block_of, blocks))) == [NameUse("c.md", short, "")]


def test_claims_come_once_and_only_between_nodes(store):
    claims = fill(store).derivation.claims
    assert sorted(c.type for c in claims([IDA, ACME])) == ["leads"] * 3 + ["located_in"] + ["related"] * 3
    assert [(c.source, c.target, c.negated, c.document) for c in claims([PETR])] == [(PETR, ACME, True, "notes/в.md")]
    [use] = store.derivation.uses(PETR)
    store.derivation.replace_nodes([block_of(PETR)], [], [use._replace(node="")])
    assert PETR not in {claim.source for claim in claims([ACME])}
    assert (store.derivation.uses(PETR), store.graph.nodes([PETR]), store.graph.degrees([ACME])) == ([], {}, {ACME: 3})


def test_nodes_by_importance_name_and_fragment(store):
    nodes = [
        Node(ACME, "Acme Works", "organization", aliases=("ACME", HOSTILE), importance=10.5, lookalikes=(OSLO,)),
        Node(PETR, "Пётр Иванов", "person", importance=9, description="d", note="n", origin="user"),
        *sorted([Node(IDA, "acme", "person", importance=2), Node(OSLO, "Oslo", HOSTILE, "section", importance=2)]),
        Node(BEIJING, "北京" * 3000, "location", lookalikes=(IDA,)),
    ]
    store.derivation.replace_nodes([block_of(node.id) for node in nodes], nodes[::-1], [])
    graph, by_id = store.graph, {node.id: node for node in nodes}
    assert graph.nodes([*by_id, "none"]) == by_id
    assert (graph.top_nodes(9), graph.top_nodes(2, offset=1)) == (nodes, nodes[1:3])
    assert graph.top_nodes(9, roles=["section"]) == graph.top_nodes(9, types=[HOSTILE]) == [by_id[OSLO]]
    assert graph.top_nodes(9, roles=["entity"], types=["person"], offset=1) == [by_id[IDA]]
    assert graph.nodes_named("Acme!") == [by_id[ACME], by_id[IDA]]
    assert (graph.nodes_named("петра иванов"), graph.nodes_named(HOSTILE)) == ([by_id[PETR]], [by_id[ACME]])
    assert graph.nodes_containing(["петр", "иван", "acm"], 2) == [by_id[PETR], by_id[ACME]]
    assert graph.nodes_containing(["%x", ".*"], 9) == []
    assert (graph.nodes_with_lookalikes(9), graph.nodes_with_lookalikes(1)) == ([nodes[0], nodes[4]], nodes[:1])


def test_relations_are_heaviest_first_and_a_limit_keeps_facts(store):
    relations = [
        Relation(ACME, "related", OSLO, weight=5.0, support=9),
        Relation(IDA, HOSTILE, ACME, weight=2.0, origin="user"),
        Relation(IDA, "leads", ACME),
        Relation(IDA, "leads", ACME, negated=True),
        Relation(PETR, "mentions", OSLO, weight=0.5, origin="structure"),
    ]
    fill(store).derivation.replace_relations([IDA, PETR, ACME, OSLO, BEIJING], relations[::-1])
    graph = store.graph
    assert graph.relations([ACME, OSLO, IDA]) == relations
    assert graph.relations([ACME], 2) == relations[1:3]
    assert graph.relations([OSLO, IDA], 1) == relations[:2]
    assert graph.relations_among([IDA, ACME, PETR]) == relations[1:4]
    assert graph.degrees([ACME, BEIJING]) == {ACME: 4, BEIJING: 0}
    store.derivation.replace_relations([ACME], relations[2:3])
    assert graph.relations([IDA, OSLO]) == [relations[2], relations[4]]


def test_mentions_and_evidence_in_order_with_limits(store):
    graph = fill(store).graph
    assert graph.mentions([OSLO, "none"], 2) == {
        OSLO: [
            Quote("a.md", 2, 27, 31, "Oslo", passage("#hq").id),
            Quote("notes/b.md", None, 30, 34, "Oslo", passage("Oslo likes").id),
        ]
    }
    untrue = [LEADS._replace(negated=True), RelationKey(ACME, "leads", IDA), RelationKey("no", "leads", "none")]
    assert {key: texts(quotes) for key, quotes in graph.evidence([LEADS, DENIAL, LIKES, *untrue]).items()} == {
        LEADS: ["Ida leads Acme.", "😀 Today Ida leads Acme still."],
        DENIAL: ["Пётр never leads Acme."],
        LIKES: ["Oslo likes Ida.", "Ida likes Oslo too."],
    }
    said = FOLDER[0].findings.statements[0]
    assert graph.evidence([LEADS], 1) == {
        LEADS: [Quote("a.md", 1, 0, 15, "Ida leads Acme.", said.passage, said, "2024-01-05")]
    }


@pytest.mark.parametrize(
    ("within", "mentioned", "stated"),
    [
        (Filter(paths=("notes",)), ["notes/b.md", "notes/в.md", "notes/в.md"], ["notes/b.md"]),
        (Filter(paths=("*/в.??", "(a+")), ["notes/в.md", "notes/в.md"], []),
        (Filter(since="2024-01-05", until="2024-12-31"), ["a.md", "a.md"], ["a.md"]),
        (Filter(tags=("#HQ",)), ["a.md"], []),
        (Filter(types=("person",), paths=("a.md",)), ["a.md"], ["a.md"]),
    ],
)
def test_filters_apply_before_limits(store, within, mentioned, stated):
    graph = fill(store).graph
    assert [quote.document for quote in graph.mentions([ACME], None, within)[ACME]] == mentioned
    assert [quote.document for quote in graph.mentions([ACME], 1, within)[ACME]] == mentioned[:1]
    assert [quote.document for quote in graph.evidence([LEADS], 1, within).get(LEADS, [])] == stated


def test_records(store):
    kept = [Record("a", HOSTILE * 200, {"x": [1, 2.5, None, "я\ud800"]}), Record("a", "k", False), Record("ab", "k", 0)]
    store.records.put([Record("a", "k", "old"), Record("a", "gone", 1)])
    store.records.put(kept[::-1])
    store.records.delete("a", ["gone", "none"])
    assert (store.records.find(), store.records.find("a")) == (kept, kept[:2])
    assert (store.records.get("a", "k"), store.records.get("b", "k")) == (False, None)
    assert store.records.get_many("ab", ["k", "none"]) == {"k": 0}


def test_vectors_and_records_outlive_a_move_but_not_a_removal(store):
    digest = passage("Ida leads").digest
    fill(store).search.put_vectors({digest: unit(1)})
    store.records.put(records := [Record("cache", "bound", 1, digest), Record("cache", "free", 2)])
    store.evidence.remove(["a.md"])
    fill(store, [document("moved.md", "Ida leads Acme.")])
    assert (list(store.search.vectors([digest])), store.records.find()) == ([digest], records)
    store.evidence.remove(["moved.md"])
    store.evidence.prune()
    assert (store.search.vectors([digest]), store.records.find()) == ({}, records[1:])


def test_the_revision_follows_content_alone(store):
    revision = fill(store).revision()
    with store.writing():
        store.evidence.restamp({"a.md": "new", "none": "x"})
        store.records.put([Record("a", "k", 1)])
        store.evidence.prune()
    assert store.revision() == revision
    assert store.evidence.documents()[0] == replace(FOLDER[0].document, stamp="new")
    for change in (
        lambda: store.search.put_vectors({passage("#hq").digest: unit(1)}),
        store.search.clear_vectors,
        lambda: store.evidence.remove(["a.md"]),
        lambda: settle(store),
    ):
        change()
        assert revision < (revision := store.revision())


def test_there_is_one_writer_and_readers_do_not_wait(store, location, short_waits):
    def write(client):
        with client.writing():
            return True

    with closing(open_store(location, create=False, kind=None)) as other, ThreadPoolExecutor() as threads:
        with store.writing():
            fill(store)
            for rival in [threads.submit(write, client) for client in (other, store)]:
                assert isinstance(rival.exception(), WorkspaceBusyError)
            assert other.graph.counts().documents == 3
        assert write(other)


def test_missing_and_closed_workspaces(location):
    with pytest.raises(WorkspaceError, match="There is no workspace"):
        open_store(location, create=False, kind=None)
    (store := open_store(location, create=True, kind=None)).close()
    with pytest.raises(WorkspaceError, match="is closed"):
        store.revision()
