"""Fits the weights for long papers and for answers, and prints those tables of explorer/query/retrieve/weights.py.

    python benchmarks/documents_fit.py DATA [--sets cuad stard] [--work DIR] [--hold-out]

The sets weigh alike, but for one whose evidence is only a file. One question in four is also asked without vectors.
The examples are gathered with the present weights, so run it again after a large change.

--hold-out prints instead each set's figures with weights that were fitted on the other sets alone.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from documents import MEASURES, build_workspace, measured, questions, sets_in, shows
from scipy.optimize import minimize

from explorer import Workspace
from explorer.query.retrieve import weights
from explorer.query.retrieve.answering import Answering
from explorer.query.retrieve.hybrid import Query, rank
from explorer.query.retrieve.papers.catalogue import Catalogue
from explorer.query.retrieve.signals import softmax, weighed
from explorer.store.protocol import Store
from explorer.workspace.cards import Cards
from explorer.workspace.embedding import stored_embedder
from explorer.workspace.opening import open_store

TABLES = {"ROUGH": weights.ROUGH, "CLOSE": weights.CLOSE, "ANSWER": weights.ANSWER, "ABSENT": weights.ABSENT}
# Every other signal may only count in favour. The floors stand for what the sets lack: questions of a word or two,
# answers in a document's first lines, and short answers, which never cover half of a gold quote.
BOUNDS = {
    "opening": (-1.5, 0),
    "shortness": (None, 0),
    "few_words": (-2.5, 0),
    "length": (0, 0.7),
    "covered_to_best": (2.5, None),
    "asks_itself": (None, 0),
    "heads_table": (0, 0),
    "match_to_best": (0.5, None),
    "kind_of_answer": (1, None),
}
PENALTY, ABSENT_PENALTY = 2e-3, 4e-3
ROUGH_ROWS = 120
MOST_WRONGLY_REFUSED = 0.025


class Choice(NamedTuple):
    """Signals and priors have a row for each option. For `ABSENT` there is one, which is `right` with no gold."""

    source: str
    weight: float
    signals: dict[str, np.ndarray]
    priors: np.ndarray
    right: np.ndarray


def choices(store: Store, catalogue: Catalogue, query: Query, gold: list[dict]) -> Iterator[tuple]:
    ranking = rank(store, catalogue, query)
    if not ranking.hits:
        return
    answering = Answering(store.search, ranking)
    if answering.may_refuse():
        yield (
            "ABSENT",
            {name: np.array([value]) for name, value in answering.absence().items()},
            np.zeros(1),
            [not gold],
        )
    if gold and (papers := ranking.papers):
        chances = softmax(weighed(papers.rough, weights.ROUGH) + papers.priors)
        rows, close = np.argsort(-chances)[:ROUGH_ROWS], papers.shortlist(chances)
        passages = store.evidence.passages([papers.ids[row] for row in (*rows, *close)])

        def right(rows: list[int]) -> list[bool]:
            return [any(shows(passages[papers.ids[row]], each) for each in gold) for row in rows]

        yield "ROUGH", {name: own[rows] for name, own in papers.rough.items()}, papers.priors[rows], right(rows)
        yield "CLOSE", papers.close(close), papers.priors[close], right(close)
    rows = answering.eligible.nonzero()[0]
    # Any sentence of the right page is on the right page, so the quote is asked for too.
    quoted = [{key: value for key, value in each.items() if key != "page"} for each in gold if "quote" in each]
    is_right = [any(shows(answering.candidates[row].quote, each) for each in quoted) for row in rows]
    yield "ANSWER", {name: own[rows] for name, own in answering.signals.items()}, np.zeros(len(rows)), is_right


def collect(data: Path, sets: list[str], work: Path) -> dict[str, list[Choice]]:
    examples = defaultdict(list)
    for name in sets:
        store = open_store(str(build_workspace(data, name, work)), create=False, kind=None)
        catalogue = Catalogue(store, Cards(store).ledger)
        embedder, asked, totals = stored_embedder(store), questions(data, name), store.search.totals()
        is_placed = any(each.keys() & {"page", "quote"} for row in asked for each in row["gold"])
        weight = (1 if is_placed else 0.1) / max(len(asked), 60)

        @cache
        def embed(text: str, embedder=embedder) -> np.ndarray:
            return embedder.embed([text])[0]

        for number, row in enumerate(asked):
            text = row["question"]
            queries = [Query(text, 10, None, totals, embed), Query(text, 10, None, totals)]
            for query in queries[: 1 + (number % 4 == 0)]:
                for table, signals, priors, right in choices(store, catalogue, query, row["gold"]):
                    examples[table].append(Choice(name, weight, signals, priors, np.array(right)))
        store.close()
    return examples


def _matrix(examples: list[Choice]) -> tuple[list[str], np.ndarray]:
    names = list(examples[0].signals)
    return names, np.stack([np.concatenate([own.signals[name] for own in examples]) for name in names], axis=1)


def fit_ranking(examples: list[Choice]) -> dict[str, float]:
    """Makes some right option as likely as it can."""
    examples = [own for own in examples if own.right.any()]
    names, options = _matrix(examples)
    priors, right = (np.concatenate([getattr(own, field) for own in examples]) for field in ("priors", "right"))
    sizes = np.array([len(own.right) for own in examples])
    starts, owner = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    shares = np.array([own.weight for own in examples]) / sum(own.weight for own in examples)
    spread = np.maximum((options - (np.add.reduceat(options, starts) / sizes[:, None])[owner]).std(axis=0), 0.1)
    # A little credit for every option keeps a wrong label from pulling without end.
    credit = right + 1e-4

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        logits = options @ (scaled / spread).astype(np.float32) + priors
        odds = np.exp(logits - np.maximum.reduceat(logits, starts)[owner])
        total, wanted = np.add.reduceat(odds, starts), np.add.reduceat(odds * credit, starts)
        slopes = odds * ((shares / total)[owner] - credit * (shares / wanted)[owner])
        gradient = slopes.astype(np.float32) @ options / spread
        return shares @ np.log(total / wanted) + PENALTY * scaled @ scaled, gradient + 2 * PENALTY * scaled

    bounds = [
        [None if edge is None else edge * size for edge in BOUNDS.get(name, (0, None))]
        for name, size in zip(names, spread, strict=True)
    ]
    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6})
    return dict(zip(names, best.x / spread, strict=True))


def fit_absence(examples: list[Choice]) -> dict[str, float]:
    """A logistic regression, shifted so that few of any set's answerable questions are refused."""
    absent = np.array([own.right[0] for own in examples])
    if not absent.any():
        return {"constant": -1}
    names, options = _matrix(examples)

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        logits = options @ values
        errors = 1 / (1 + np.exp(-logits)) - absent
        penalised = values * [name != "constant" for name in names] * ABSENT_PENALTY / 10
        return (np.logaddexp(0, logits) - absent * logits).mean() + penalised @ values, errors @ options / len(
            absent
        ) + 2 * penalised

    bounds = [(None, None) if name in ("constant", "term_asked", "rarest_missing") else (None, 0) for name in names]
    values = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds).x.round(1)
    sources, logits = np.array([own.source for own in examples]), options @ values
    answerable = (logits[(sources == source) & ~absent] for source in set(sources[~absent]))
    edge = max(np.quantile(own, 1 - MOST_WRONGLY_REFUSED, method="inverted_cdf") for own in answerable)
    values[names.index("constant")] -= np.ceil(edge * 10) / 10
    return dict(zip(names, values, strict=True))


def fit(examples: dict[str, list[Choice]], *, without: str = "") -> None:
    """Ranking reads the tables at each query."""
    for name, table in TABLES.items():
        values = (fit_absence if name == "ABSENT" else fit_ranking)([e for e in examples[name] if e.source != without])
        table.clear()
        table.update((signal, round(float(value), 1)) for signal, value in values.items() if abs(value) >= 0.05)


def tables() -> str:
    bodies = {name: "".join(f'    "{key}": {value},\n' for key, value in own.items()) for name, own in TABLES.items()}
    return "\n".join(f"{name} = {{\n{body}}}\n" for name, body in bodies.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds the sets")
    parser.add_argument("--sets", nargs="+")
    parser.add_argument("--work", type=Path, help="keep the workspaces here for the next run")
    parser.add_argument("--hold-out", action="store_true", help="score each set with weights that never saw it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sets, work = options.sets or sets_in(options.data), options.work or Path(scratch)
        examples = collect(options.data, sets, work)
        if not options.hold_out:
            fit(examples)
            print(tables(), end="")
            return
        print(f"| Set | {' | '.join(MEASURES)} |\n{'|---' * (len(MEASURES) + 1)}|")
        for name in sets:
            fit(examples, without=name)
            with Workspace(build_workspace(options.data, name, work)) as workspace:
                print(f"| {name} | {' | '.join(measured(workspace, questions(options.data, name)))} |", flush=True)


if __name__ == "__main__":
    main()
