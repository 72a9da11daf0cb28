import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from explorer.errors import InputError, ModelError
from explorer.llm.embeddings import LocalEmbedder
from explorer.model.search import Filter
from explorer.query.retrieve import Retriever
from explorer.query.retrieve.intent import is_broad
from explorer.settings import samples_folder
from tests.retrieval.folder import FILES, documents

MODES = ("keyword", "vector", "graph", "hybrid")
TWO_STEPS = "Where was the director of the film The Salt Harbour born?"
CHAIN = ["films/harbour.md", "people/verhaegen.md"]


def test_hybrid_finds_the_second_step_that_keywords_and_vectors_miss(indexed):
    for mode in ("keyword", "vector"):
        assert CHAIN[1] not in documents(indexed.search(TWO_STEPS, mode=mode, k=5))
    result = indexed.search(TWO_STEPS)
    assert documents(result)[:2] == CHAIN
    assert result.relevant
    assert not result.warnings
    assert result.hits[1].why[0] == "Odile Verhaegen"
    assert result.hits[1].nodes[0] == indexed.graph.node("Odile Verhaegen").id
    assert all(hit.why for hit in result.hits)
    assert [hit.score for hit in result.hits] == sorted((hit.score for hit in result.hits), reverse=True)


@pytest.mark.parametrize("mode", ["graph", "hybrid"])
@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (TWO_STEPS.lower(), CHAIN),
        ("Where was the director of A Winter Orchard born?", ["films/orchard.md", "people/dunleavy.txt"]),
        ("Где училась глава «Северлита»?", ["ru/завод.txt", "ru/биография.txt"]),
        (
            "Which film has the director born earlier, The Salt Harbour or A Winter Orchard?",
            [*CHAIN, "films/orchard.md", "people/dunleavy.txt"],
        ),
    ],
)
def test_chains(indexed, mode, question, expected):
    assert set(expected) <= set(documents(indexed.search(question, mode=mode, k=len(expected) + 1)))


@pytest.mark.parametrize("mode", ["keyword", "hybrid"])
@pytest.mark.parametrize(
    ("question", "document"),
    [("北京", "zh/公司.txt"), ("петр", "code.txt"), ("C++", "code.txt"), ('who? "GPT-4 AND (', "code.txt")],
)
def test_words_in_any_script_and_with_any_punctuation(indexed, mode, question, document):
    assert documents(indexed.search(question, mode=mode))[0] == document


def test_vectors_cross_languages(indexed):
    for mode in ("vector", "hybrid"):
        result = indexed.search("Кто хранит замороженную сельдь?", mode=mode)
        assert (documents(result)[0], result.relevant) == ("firms/baltrade.md", True)
        assert "similar meaning" in result.hits[0].why


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("question", ["?!", "\x00\ud800", "́", "the", "Ida Berg " * 5000])
def test_odd_questions_do_not_fail(indexed, mode, question):
    assert len(indexed.search(question, mode=mode, k=3).hits) <= 3


@pytest.mark.parametrize("options", [{"question": " "}, {"mode": "magic"}, {"k": 0}, {"max_distance": float("nan")}])
def test_bad_arguments(indexed, options):
    with pytest.raises(InputError):
        indexed.search(**{"question": "film"} | options)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("within", "allowed"),
    [
        (Filter(paths=("firms/b*",)), {"firms/baltrade.md"}),
        (Filter(tags=("#Cinema",)), {"films/harbour.md", "films/orchard.md"}),
        (Filter(since="2020-06-01", until="2021-12-31"), {"people/verhaegen.md"}),
        (Filter(paths=("firms", "other"), types=("person",)), {"firms/baltrade.md", "firms/norvik.md"}),
    ],
)
def test_filters_hold_for_passages_and_edges(indexed, store, mode, within, allowed):
    result = indexed.search("Does Odile Verhaegen know Baltrade Holdings?", mode=mode, within=within)
    assert set() < set(documents(result)) <= allowed
    quotes = store.graph.evidence([relation.key for relation in result.graph.relations])
    assert all(allowed & {quote.document for quote in quotes[relation.key]} for relation in result.graph.relations)


@pytest.mark.parametrize("mode", MODES)
def test_the_distance_cut_off(indexed, mode):
    question = "Who leads Norvik Shipping?"
    first, second = indexed.search(question, mode="vector", k=2).hits
    result = indexed.search(question, mode=mode, max_distance=1 - (first.score + second.score) / 2)
    assert documents(result) == ["firms/norvik.md"]
    assert "Pavel Ostrander" not in {node.name for node in result.graph.nodes}
    nothing = indexed.search(question, mode=mode, max_distance=0)
    assert (nothing.hits, nothing.relevant, nothing.graph.nodes) == ((), False, ())
    assert nothing.warnings


def test_the_graph_behind_the_hits(indexed):
    graph = indexed.search("Who founded the company that Norvik Shipping acquired?", k=2).graph
    names = {node.id: node.name for node in graph.nodes}
    assert {(names[r.source], r.type, names[r.target]) for r in graph.relations} >= {
        ("Norvik Shipping", "acquired", "Baltrade Holdings"),
        ("Pavel Ostrander", "founded", "Baltrade Holdings"),
    }


def test_a_merge_leads_to_the_other_name(indexed):
    def found():
        return documents(indexed.search("What did Baltrade Holdings do wrong?", mode="graph"))

    assert "firms/lantern.txt" not in found()
    indexed.edits.merge("Baltrade Holdings", "Greyfield Trading")
    assert "firms/lantern.txt" in found()[:3]


def test_an_added_edge_is_followed_until_it_is_removed(indexed):
    indexed.edits.relate("Pavel Ostrander", "owns", "Greyfield Trading")
    hits = {hit.passage.document: hit for hit in indexed.search("Pavel Ostrander", mode="graph").hits}
    assert hits["firms/lantern.txt"].why == ("Pavel Ostrander", "Greyfield Trading")
    indexed.edits.undo()
    assert "firms/lantern.txt" not in documents(indexed.search("Pavel Ostrander", mode="graph"))


def test_a_rejected_name_ties_nothing(indexed):
    indexed.edits.reject("Odile Verhaegen")
    assert CHAIN[1] not in documents(indexed.search(TWO_STEPS, mode="graph"))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "question", ["What is the boiling point of mercury?", "Как приготовить борщ?", "如何种植水稻？"]
)
def test_a_question_about_nothing_in_the_folder(indexed, mode, question):
    assert not indexed.search(question, mode=mode).relevant


def test_the_samples_answer_their_questions(samples):
    lines = (samples_folder() / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    present = {document.path for document in samples.status()}
    rows = [row for row in map(json.loads, lines) if present.issuperset(row["documents"])]
    results = [samples.search(row["question"], k=8) for row in rows]
    assert all(result.relevant for result in results)
    whole = [set(row["documents"]) <= set(documents(result)) for row, result in zip(rows, results, strict=True)]
    assert sum(whole) >= 0.8 * len(rows) > 5


@pytest.mark.parametrize(
    ("question", "broad"),
    [
        ("main themes?", True),
        ("What are these documents about?", True),
        ("Summarise the folder", True),
        ("Каковы основные темы этих документов?", True),
        ("О чём эти файлы?", True),
        ("这些文档的主要主题是什么？", True),
        ("What are the main themes of The Salt Harbour?", False),
        ("Кратко о заводе «Северлит»", False),
        ("What is a document?", False),
    ],
)
def test_broad_questions_are_told_apart(question, broad):
    assert is_broad(question) == broad


def test_a_broad_question_draws_on_each_theme(samples):
    labels = [f"theme: {theme.label}" for theme in samples.graph.themes()]
    result = samples.search("What are the main themes?", k=3)
    assert [hit.why[0] for hit in result.hits] == labels[:3]
    assert result.relevant
    assert result.graph.relations
    narrowed = samples.search("What are the main themes?", within=Filter(paths=("*.md",)))
    assert {document[-3:] for document in documents(narrowed)} == {".md"}


def test_hybrid_uses_what_is_indexed_so_far(indexed, store):
    digests = [passage.digest for file in store.evidence.load(list(FILES)[-8:]) for passage in file.passages]
    some = store.search.vectors(digests)
    store.search.clear_vectors()
    result = indexed.search(TWO_STEPS, max_distance=0.1)
    assert documents(result)[:2] == CHAIN
    assert ["no vectors" in result.warnings[0], "cut-off" in result.warnings[1]] == [True, True]
    with pytest.raises(ModelError, match="no vectors"):
        indexed.search(TWO_STEPS, mode="vector")
    store.search.put_vectors(some)
    result = indexed.search(TWO_STEPS)
    assert documents(result)[:2] == CHAIN
    assert result.warnings == (f"Only 8 of {len(FILES)} passages have vectors so far.",)


def test_a_model_that_has_gone_is_a_warning(store, tmp_path):
    result = Retriever(store, lambda: LocalEmbedder(str(tmp_path / "gone")), list, dict).search(TWO_STEPS)
    assert documents(result)[:2] == CHAIN
    assert "does not exist" in result.warnings[0]


def test_an_empty_workspace(workspace):
    result = workspace.search("anything")
    assert (result.hits, result.relevant, len(result.warnings)) == ((), False, 1)


def test_a_workspace_built_in_steps_ranks_as_a_fresh_one(workspace, write_folder, indexed):
    english = {path: text for path, text in FILES.items() if text.isascii()}
    folder = write_folder(english | {"films/harbour.md": "An old draft.", "gone.md": "# Odile Verhaegen\n\nA draft."})
    workspace.ingest(folder)
    workspace.search(TWO_STEPS)
    (folder / "gone.md").unlink()
    workspace.ingest(write_folder(FILES))
    for mode in MODES:
        assert workspace.search(TWO_STEPS, mode=mode).hits == indexed.search(TWO_STEPS, mode=mode).hits


def test_threads_may_search_at_once(indexed):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(indexed.search, [TWO_STEPS] * 8))
    assert {result.hits for result in results} == {indexed.search(TWO_STEPS).hits}


def test_searching_imports_no_torch_and_prints_nothing(copied_file):
    script = """if True:
        import sys, explorer
        workspace = explorer.Workspace(sys.argv[1])
        assert workspace.search("film", mode="keyword").hits and "onnxruntime" not in sys.modules
        assert not workspace.search("film").warnings and "torch" not in sys.modules
    """
    done = subprocess.run([sys.executable, "-c", script, copied_file], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
