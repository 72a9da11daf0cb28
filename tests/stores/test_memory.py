"""What a SQLite client keeps in memory follows each change, and says what a new client would."""

import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from explorer.model.search import Filter
from explorer.store.search_protocol import Sought
from explorer.store.sqlite import SqliteStore, migrations, postings, search
from tests.stores.evidence import FOLDER, document, fill, settle

WORDS = ["Ida", "leads", "Acme", "is", "in", "Oslo", "C++", "北京", "Пётр", "said", "said."]
PHRASES = ["ida", "acm", "oslo", "c++", "北京", "ida lead", "said said", "is in oslo"]
FILTERS = [None, Filter(paths=("1*",)), Filter(without=("2.md", "gone.md"))]


@pytest.fixture
def local(tmp_path):
    with closing(SqliteStore(tmp_path / "a.graph", create=True)) as store:
        yield store


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


def embed(store, noise):
    digests = [passage.digest for passage in store.evidence.passages(store.search.unembedded()).values()]
    store.search.put_vectors(dict(zip(digests, unit(noise.normal(size=(len(digests), 8))), strict=True)))


def answers(store):
    index, vector, documents = store.search, unit(np.arange(8.0)), store.evidence.documents()
    ids = [id_ for own in index.passages_of([each.path for each in documents]).values() for id_ in own]
    found = [documents, store.evidence.text_entries(), index.totals()]
    for within in FILTERS:
        measures = index.measure(sorted(ids), PHRASES, vector, within)
        found += [
            [list(scores.items()) for scores in index.keyword([PHRASES[:3], PHRASES[3:5]], 3, within)],
            list(index.nearest(vector, 2, within).items()),
            index.holding(PHRASES, 4, within),
            index.reach(Sought(["ida", "acm", "said"]), 2, 9, within),
            [measures.ids, measures.counts.tolist(), np.nan_to_num(measures.cosines).tolist(), measures.subjects],
        ]
    return found


def answers_anew(store):
    with closing(SqliteStore(store.path)) as new:
        return answers(new)


@pytest.mark.parametrize("is_cramped", [False, True])
def test_a_reader_follows_any_run_of_changes(local, monkeypatch, is_cramped):
    if is_cramped:
        monkeypatch.setattr(postings, "_MOST_BYTES", 3_000)
        monkeypatch.setattr(postings, "_MOST_FOLLOWED", 2)
        monkeypatch.setattr(search, "_MOST_ROWS_UNUSED", 5)
    chance, noise = random.Random(is_cramped), np.random.default_rng(0)

    def written(path):
        lines = [" ".join(chance.choices(WORDS, k=chance.randint(1, 6))) + ", so" for _ in range(chance.randrange(4))]
        return document(path, *lines)

    steps = 4 * [lambda path: local.evidence.replace([written(path)])] + [
        lambda path: local.evidence.remove([path]),
        lambda path: local.evidence.restamp({path: str(chance.random())}),
        lambda _: local.evidence.prune(),
        lambda _: embed(local, noise),
        lambda _: embed(local, noise),
        lambda _: chance.random() < 0.3 and local.search.clear_vectors(),
    ]
    with closing(SqliteStore(local.path)) as reader:
        for _ in range(40):
            for step in chance.choices(steps, k=chance.randint(1, 3)):
                step(f"{chance.randrange(5)}.md")
            assert answers(reader) == answers_anew(local)


def test_one_change_reads_no_other_passage_or_vector_again(local):
    embed(fill(local), np.random.default_rng(0))
    answers(local)
    local.evidence.replace([document("a.md", "Ida leads Oslo.")])
    embed(local, np.random.default_rng(1))
    expected = answers_anew(local)
    # Behind the store's back, so that whatever is read again shows.
    with closing(sqlite3.connect(local.path)) as sql, sql:
        sql.execute("UPDATE documents SET title = 'read again' WHERE path != 'a.md'")
        sql.execute("UPDATE search_entries SET id = 'read again' WHERE passage <= 8")
        sql.execute("DELETE FROM passage_words WHERE rowid <= 8")
    assert answers(local) == expected


def test_an_older_snapshot_keeps_its_answers_while_another_thread_moves_on(local):
    embed(fill(local), np.random.default_rng(0))
    before = answers(local)

    def change():
        local.evidence.remove(["a.md"])
        local.evidence.replace([document("new.md", "Oslo said Ida leads.")])
        settle(local)
        return answers(local)

    with ThreadPoolExecutor(1) as other:
        after, during = local.snapshot(lambda: (other.submit(change).result(), answers(local)))
    assert during == before != after == answers(local)


def test_rounding_loses_none_of_the_nearest_among_close_vectors(local):
    """One large component leaves the others few of the 8 bits, and the vectors differ by less than a step."""
    noise, centre = np.random.default_rng(0), np.r_[12, np.ones(63)]
    files = [document(f"{name}.md", *(f"{name} {n}" for n in range(size))) for name, size in (("a", 900), ("b", 100))]
    fill(local, files)
    passages = [passage for file in files for passage in file.passages]
    vectors = unit(centre + noise.normal(0, 0.05, (len(passages), 64)))
    local.search.put_vectors({passage.digest: vector for passage, vector in zip(passages, vectors, strict=True)})
    for asked in unit(centre + noise.normal(0, 1, (10, 64))):
        for within, first in ((None, 0), (Filter(documents=("b.md",)), 900)):
            nearest = first + np.argsort(-np.einsum("ij,j->i", vectors[first:], asked))[:10]
            assert local.search.nearest(asked, 10, within).keys() == {passages[row].id for row in nearest}


def test_format_4_opens_whole_and_uses_no_number_again(local):
    embed(fill(local), np.random.default_rng(0))
    before = answers(local)
    with closing(sqlite3.connect(local.path)) as sql:
        sql.executescript(
            """DROP INDEX tags; DROP INDEX uncommon_relations; ALTER TABLE state DROP COLUMN last_document;
            ALTER TABLE state DROP COLUMN last_passage; ALTER TABLE state DROP COLUMN restamps;"""
            f"PRAGMA user_version = {migrations.STEPS.index(migrations.number_for_good)}"
        )
    with closing(SqliteStore(local.path)) as upgraded:
        assert answers(upgraded) == before
        upgraded.evidence.replace([document(FOLDER[-1].document.path, "Oslo said Ida leads.")])
        assert answers(upgraded) == answers_anew(local) != before
        assert not upgraded.check()
