"""A call reads one revision, whatever is written meanwhile."""

import json
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest

from explorer import Workspace
from explorer.store.protocol import Record
from explorer.workspace.opening import open_store
from tests.stores.evidence import document, fill


def path(workspace, _):
    return [
        [(hop.source.name, hop.target.name, hop.quotes) for hop in hops]
        for hops in workspace.graph.paths("Ida", "北京")
    ]


def export(workspace, out):
    return json.loads(workspace.export(out).files[0].read_bytes())


def search(workspace, _):
    found = workspace.search("Who leads Acme?", mode="graph")
    return [hit.passage for hit in found.hits], found.graph


def check(workspace, _):
    return workspace.check()


@pytest.mark.parametrize(
    ("call", "part", "step"),
    [
        (path, "graph", "evidence"),
        (export, "evidence", "text"),
        (search, "search", "stated_in"),
        (check, "derivation", "claims"),
    ],
)
def test_a_call_gives_the_answer_from_before_a_write_or_after_it(
    store, location, tmp_path, monkeypatch, call, part, step
):
    def rewrite():
        store.evidence.remove(["a.md"])
        fill(store, [document("notes/b.md", "Now Ida leads 北京."), document("notes/в.md", "Acme is in Oslo.")])

    fill(store)
    with Workspace(location) as reader, ThreadPoolExecutor(1) as writer:
        before, writes = call(reader, tmp_path / "before.json"), []
        read = getattr(getattr(reader._store, part), step)

        def write_then_read(*arguments, **keywords):
            if not writes:
                writes.append(writer.submit(rewrite))
                writes[0].result()
            return read(*arguments, **keywords)

        monkeypatch.setattr(getattr(reader._store, part), step, write_then_read)
        during = call(reader, tmp_path / "during.json")
        after = call(reader, tmp_path / "after.json")
    assert writes and during in (before, after)
    assert during == [] if call is check else before != after


def test_a_snapshot_holds_while_a_writer_keeps_at_it(store, location):
    def remove_one():
        store.evidence.remove(["a.md"])

    def count_twice():
        first = len(reader.evidence.documents())
        removals.append(writer.submit(remove_one))
        wait(removals, timeout=0.5)
        reader.after_snapshot(lambda: reader.records.put([Record("cache", "k", first)]))
        return first, reader.snapshot(lambda: len(reader.evidence.documents()))

    removals = []
    fill(store)
    with closing(open_store(location, create=False, kind=None)) as reader, ThreadPoolExecutor(1) as writer:
        with store.writing():
            assert reader.snapshot(count_twice) == (3, 3)
            removals[0].result()
        assert (len(reader.evidence.documents()), reader.records.get("cache", "k")) == (2, 3)
