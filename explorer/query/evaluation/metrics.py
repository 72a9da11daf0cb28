"""Scores of one question, each from 0 to 1, and confidence intervals for their means."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import NormalDist, fmean

from explorer.lang import ANY
from explorer.lang.spelling import is_declined
from explorer.lang.tokens import tokens
from explorer.model.answer import Answer
from explorer.model.evaluation import Estimate, Question
from explorer.query.citations import check_citations, without_citations
from explorer.text import fold, is_han, words

PASSAGES_SEARCHED = 20
CUTOFFS = (1, 2, 5, 10)
PASS_MARK = 5

_Z = NormalDist().inv_cdf(0.975)


def names_of(path: str) -> set[str]:
    """The ways in which a question may name a file: by its name, with any number of the folders above it."""
    parts = file_key(path).split("/")
    return {"/".join(parts[start:]) for start in range(len(parts))}


def file_key(name: str) -> str:
    return fold(name).replace("\\", "/").removeprefix("./")


def file_ranks(needed: Sequence[str], found: Iterable[tuple[str, ...]]) -> dict[str, float]:
    """Each needed file's place among those found, from 1; infinite if it is not there. Copies share a place."""
    ranked = [{name for path in copies for name in names_of(path)} for copies in dict.fromkeys(found)]
    return {
        name: next((rank for rank, names in enumerate(ranked, 1) if file_key(name) in names), math.inf)
        for name in needed
    }


def retrieval_scores(ranks: Sequence[float]) -> dict[str, float]:
    return {f"recall@{k}": fmean(rank <= k for rank in ranks) for k in CUTOFFS} | {"mrr": 1 / min(ranks)}


def answer_scores(answer: Answer, question: Question) -> dict[str, float]:
    scores: dict[str, float] = {}
    if question.answers:
        said = _terms(without_citations(answer.text))
        references = [_terms(reference) for reference in question.answers]
        scores["exact_match"] = float(said in references)
        scores["f1"] = max(_f1(said, reference) for reference in references)
        scores["contains"] = float(any(f" {' '.join(each)} " in f" {' '.join(said)} " for each in references))
    if answer.strategy != "direct" and answer.status != "not_found" and answer.text:
        citations, doubts, _ = check_citations(answer.text, answer.sources, question.question)
        scores["citation_validity"] = float(bool(citations) and not doubts)
    return scores


def estimate(values: Sequence[float]) -> Estimate:
    """Wilson's interval. Scores between 0 and 1 vary less than yes-or-no ones, so for them it errs wide."""
    count, mean = len(values), fmean(values)
    spread = _Z**2 / count
    centre = (mean + spread / 2) / (1 + spread)
    reach = math.sqrt(spread * mean * (1 - mean) + spread**2 / 4) / (1 + spread)
    return Estimate(mean, max(0.0, min(mean, centre - reach)), min(1.0, max(mean, centre + reach)), count)


def paired_difference(differences: Sequence[float]) -> Estimate:
    """Agresti and Min's interval: half a win, half a loss and a tie are added, so that few pairs prove little."""
    count, mean = len(differences) + 2, fmean(differences)
    centre = sum(differences) / count
    reach = _Z * math.sqrt(((sum(each**2 for each in differences) + 1) / count - centre**2) / count)
    return Estimate(mean, max(-1.0, centre - reach), min(1.0, centre + reach), len(differences))


def _terms(text: str) -> list[str]:
    """Words without case, punctuation or articles. Case endings go, and Han characters count singly."""
    terms = [
        term
        for word in words(text)
        for term in (word if is_han(word) else tokens(word) if is_declined(word) else [word])
    ]
    return [term for term in terms if term not in ANY.grammar.articles] or terms or text.split()


def _f1(said: Sequence[str], reference: Sequence[str]) -> float:
    shared = (Counter(said) & Counter(reference)).total()
    return 2 * shared / (len(said) + len(reference)) if shared else 0.0
