"""The search index against plain loops over the stored evidence. Any store's `store` fixture will do."""

import math

import numpy as np
import pytest

from explorer.lang.tokens import name_key, tokens
from explorer.model.evidence import Passage
from explorer.model.search import Filter
from explorer.store.search_protocol import Sought
from explorer.store.subjects import Subjects, subjects_of

PHRASES = [*map(name_key, ["film", "Odile Verhaegen", "a film director", "Ковригиной", "北京大学", "C++", "film film"])]


def evidence(store):
    return store.evidence.load([document.path for document in store.evidence.documents()])


def passages(store):
    return {passage.id: passage for file in evidence(store) for passage in file.passages}


def count(phrase, passage):
    own, wanted = tokens(passage.embedded_text), phrase.split()
    return sum(own[start : start + len(wanted)] == wanted for start in range(len(own)))


def answers(store):
    index, every = store.search, passages(store)
    vector = np.full(384, 384**-0.5, np.float32)
    measures = index.measure(sorted(every), PHRASES, vector)
    return (
        index.totals(),
        index.keyword([tokens("film director born in Ghent")], 20),
        list(index.nearest(vector, 20).items()),
        index.holding(PHRASES, 50),
        index.reach(Sought(PHRASES), 5, 9).about,
        measures.counts.tolist(),
        measures.subjects,
    )


def test_phrases_are_counted_as_a_loop_counts_them(store):
    every = passages(store)
    ids = sorted(every, reverse=True)
    measures = store.search.measure([*ids, "no such id"], PHRASES, None)
    assert list(measures.ids) == ids
    assert measures.counts.tolist() == [[count(phrase, every[id_]) for phrase in PHRASES] for id_ in ids]
    assert measures.lengths.tolist() == [len(tokens(every[id_].embedded_text)) for id_ in ids]
    assert list(measures.subjects) == [subjects_of(every[id_]) for id_ in ids]
    assert np.isnan(measures.cosines).all()

    holders = {phrase: sorted(id_ for id_ in ids if count(phrase, every[id_])) for phrase in PHRASES}
    expected = {phrase: (len(own), own if len(own) <= 2 else []) for phrase, own in holders.items() if own}
    assert store.search.holding(PHRASES, 2) == expected
    assert len(expected) == len(PHRASES) - 1


def test_keyword_scores_are_bm25(store):
    words = {id_: tokens(passage.embedded_text) for id_, passage in passages(store).items()}
    mean, query = sum(map(len, words.values())) / len(words), tokens("film music Ghent")

    def score(own):
        total = 0
        for term in query:
            holders = sum(term in other for other in words.values())
            rarity = math.log(1 + (len(words) - holders + 0.5) / (holders + 0.5))
            total += rarity * own.count(term) / (own.count(term) + 1.2 * (0.25 + 0.75 * len(own) / mean))
        return total

    found, nothing = store.search.keyword([query, []], 100)
    assert found == pytest.approx({id_: score(own) for id_, own in words.items() if score(own)}, rel=1e-5)
    assert list(store.search.keyword([query], 4)[0]) == sorted(found, key=lambda id_: (-found[id_], id_))[:4]
    assert nothing == {}


def test_nearest_is_exact_and_filtered_before_the_limit(store):
    every = passages(store)
    vectors = store.search.vectors([passage.digest for passage in every.values()])
    query = next(vectors[p.digest] for p in every.values() if p.document == "other/0.md")
    cosines = {id_: float(vectors[passage.digest] @ query) for id_, passage in every.items()}
    assert store.search.nearest(query, 100) == pytest.approx(cosines, abs=1e-5)
    assert list(store.search.nearest(query, 3)) == sorted(cosines, key=cosines.get, reverse=True)[:3]
    assert {every[id_].document[:3] for id_ in store.search.nearest(query, 2, Filter(paths=("ru",)))} == {"ru/"}


def test_a_filter_narrows_passages_but_not_counts(store):
    every, people = passages(store), Filter(paths=("people",))
    key = name_key("Odile Verhaegen")
    [own] = [id_ for id_, passage in every.items() if passage.document == "people/verhaegen.md"]
    [node] = store.search.entities_named([key, "nobodi"], 3)[key]
    assert store.search.holding([key], 10, people) == {key: (2, [own])}
    assert store.search.reach(Sought([key]), 10, 9, people).about == {key: [own]}
    assert store.search.reach(Sought([key]), 10, 9, Filter(paths=("films",))).about == {}
    assert store.search.mentioning([node.id], 10, people) == {node.id: [own]}
    assert len(store.search.mentioning([node.id], 10)[node.id]) == 2
    assert len(store.search.measure(list(every), [], None, people).ids) == 2


def test_mentions_and_relations_of_a_passage(store):
    [id_] = [id_ for id_, passage in passages(store).items() if passage.document == "firms/norvik.md"]
    text, mentions = store.evidence.text("firms/norvik.md"), store.search.mentions_in([id_])[id_]
    assert all(text[start:end] == node.name for start, end, node in mentions)
    assert {"Baltrade Holdings", "Ida Berg"} <= {mention.node.name for mention in mentions}
    stated = store.search.stated_in([id_], 50)
    assert "acquired" in {relation.type for relation in stated}
    assert stated[0].is_fact
    quotes = store.graph.evidence([relation.key for relation in stated])
    assert all(id_ in {quote.passage for quote in quotes[relation.key]} for relation in stated)


def test_what_is_in_memory_follows_every_change(store):
    before = answers(store)
    [file] = store.evidence.load(["people/verhaegen.md"])
    vectors = store.search.vectors([passage.digest for passage in file.passages])
    store.evidence.remove([file.document.path])
    store.evidence.prune()
    assert store.search.reach(Sought(PHRASES), 5, 9).about == {}
    assert answers(store)[0].passages == before[0].passages - 1
    store.evidence.replace([file])
    assert answers(store)[0].embedded == before[0].embedded - 1
    store.search.put_vectors(vectors | {"of no passage": np.zeros(384, np.float32)})
    assert answers(store) == before
    store.search.clear_vectors()
    assert answers(store)[2] == []
    assert not store.check()


@pytest.mark.parametrize(
    ("heading", "text", "main", "loose"),
    [
        ("Mercury (planet)", "", ["Mercury planet", "Mercury"], []),
        ("Salem, Oregon", "", ["Salem Oregon"], ["Salem"]),
        ("Guide › Setup › Linux", "", ["Guide", "Linux"], ["Setup"]),
        ("", "Ida Berg (born 1970) leads a firm", ["Ida Berg"], []),
        ("", "Ida Berg is a lawyer", ["Ida Berg"], []),
        ("", "Томск — город в Сибири", ["Томск"], []),
        ("", "北京大学是一所大学", ["北京大学"], []),
        ("", "word " * 20 + ": too long to be a name", [], []),
        ("***", "...", [], []),
    ],
)
def test_subjects(heading, text, main, loose):
    expected = Subjects(tuple(map(name_key, main)), tuple(map(name_key, loose)))
    assert subjects_of(Passage("id", "a.md", 0, len(text), None, heading, text)) == expected
