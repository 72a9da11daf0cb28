"""Names of measures, set-ups and failures in the window's language."""

from datetime import datetime
from typing import TYPE_CHECKING

from explorer.ui.features.assistant.wording import strategies
from explorer.ui.locale import decimal, mode_names, tr
from explorer.ui.locale.messages import localised

if TYPE_CHECKING:
    from explorer.model.evaluation import Estimate, Run


def setup_name(setup: str) -> str:
    return mode_names().get(setup) or strategies()[setup][0]


def measure_words(measure: str) -> tuple[str, str]:
    """A column's heading, and what it measures."""
    if measure.startswith("recall@"):
        k = measure.removeprefix("recall@")
        return f"R@{k}", tr("Recall@{k}: needed files among the first {k} found", k=k)
    return {
        "mrr": ("MRR", tr("MRR: one over the rank of the first needed file")),
        "correct": (tr("Judge"), tr("Answers that the judge found correct")),
        "exact_match": ("EM", tr("Exact match with the reference")),
        "f1": ("F1", tr("F1: words shared with the reference")),
        "contains": (tr("Has"), tr("Answers that contain the reference")),
        "citation_validity": (tr("Cites"), tr("Answers whose citations, quotes and figures all check out")),
        "time": (tr("ms"), tr("Median time of a search, in milliseconds")),
        "tokens": (tr("Tokens"), tr("Tokens for one question, in and out")),
    }[measure]


def reason_words(reason: str) -> str:
    return {
        "missed": tr("a needed file was missed"),
        "incorrect": tr("judged incorrect"),
        "correct": tr("judged correct"),
        "unparsed": tr("the verdict could not be read"),
        "mismatch": tr("the reference is not in the answer"),
        "error": tr("the request failed"),
    }[reason]


def run_title(run: "Run") -> str:
    return f"{datetime.fromisoformat(run.started).astimezone():%Y-%m-%d %H:%M} · {localised(run.name)}"


def self_judged() -> str:
    return tr("The model judges its own answers, and may favour them. Choose another model as the judge.")


def with_interval(score: "Estimate", sign: str = "") -> str:
    low, high = (decimal(100 * end, f"{sign}.0f") for end in (score.low, score.high))
    return f"{decimal(100 * score.value, f'{sign}.1f')} ({low}…{high})"
