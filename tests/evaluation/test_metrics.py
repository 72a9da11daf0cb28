import math

import pytest
from scipy.stats import binomtest

from explorer.model.answer import Answer
from explorer.model.evaluation import Question
from explorer.query.evaluation import metrics
from explorer.query.evaluation.judge import read_verdict


def test_recall_counts_files_and_not_passages():
    found = ["a.md", "a.md", "a.md", "x/b.md", "c.md", "deep/x/Ёж.md"]
    ranks = metrics.file_ranks(["b.md", "x\\ёж.md", "y/c.md", ".md"], [(path,) for path in found])
    assert list(ranks.values()) == [2, 4, math.inf, math.inf]
    scores = metrics.retrieval_scores(list(ranks.values()))
    assert scores == {"recall@1": 0, "recall@2": 0.25, "recall@5": 0.5, "recall@10": 0.5, "mrr": 0.5}
    assert metrics.retrieval_scores([math.inf])["mrr"] == 0


@pytest.mark.parametrize(
    ("said", "references", "expected"),
    [
        ("The Eiffel Tower. [1]", ["eiffel tower"], (1, 1, 1)),
        ("It is in Paris", ["London", "Paris"], (0, 0.4, 1)),
        ("Parisian", ["Paris"], (0, 0, 0)),
        ("В Москве", ["Москва"], (0, 2 / 3, 1)),
        ("在北京。", ["北京"], (0, 0.8, 1)),
        ("15", ["1.5"], (0, 0, 0)),
        ("B", ["A"], (0, 0, 0)),
        ("", ["%"], (0, 0, 0)),
    ],
)
def test_exact_match_f1_and_contains(said, references, expected):
    scores = metrics.answer_scores(Answer("?", said, strategy="direct"), Question("?", tuple(references)))
    assert tuple(scores.values()) == pytest.approx(expected)


@pytest.mark.parametrize(("right", "count"), [(0, 1), (7, 10), (10, 10), (450, 500)])
def test_intervals_agree_with_scipy(right, count):
    ours = metrics.estimate([1.0] * right + [0.0] * (count - right))
    assert (ours.low, ours.high) == pytest.approx(binomtest(right, count).proportion_ci(method="wilson"))


def test_a_gain_is_believed_only_with_enough_questions():
    assert metrics.paired_difference([1, 1]).low < 0
    gain = metrics.paired_difference([1] * 30 + [0] * 60 + [-1] * 10)
    assert gain == pytest.approx((0.2, 0.079, 0.313, 100), abs=0.001)


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ('```json\n{"reasoning": "It is not incorrect.", "verdict": "Correct"}\n```', "correct"),
        ('{"reasoning": "The correct answer is X.", "verdict": "incorrect"}', "incorrect"),
        ("The correct city is Oslo.\n**Verdict:** INCORRECT.", "incorrect"),
        ("They agree.\ncorrect", "correct"),
        ('{"reasoning": "correct", "verdict": "partly correct"}', "unparsed"),
        ("This is not correct", "unparsed"),
        ("Verdict: correct or incorrect", "unparsed"),
        ('{"reasoning": "The answer is correct', "unparsed"),
        ("", "unparsed"),
    ],
)
def test_reading_a_verdict(reply, verdict):
    assert read_verdict(reply)[0] == verdict
