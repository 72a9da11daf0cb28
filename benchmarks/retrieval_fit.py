"""Fits the weights of hybrid ranking, and prints the tables of explorer/query/retrieve/weights.py.

    python benchmarks/retrieval_fit.py DATA [--work DIR] [--hold-out]

Only even-numbered questions are read. The weights make a question's gold passages, in any order, and then the end of
the chain as likely as they can. One question in four is also asked without vectors.

--hold-out prints instead the recall on each set with weights that were fitted on the other corpora alone.
"""

import argparse
import tempfile
from dataclasses import dataclass, field
from itertools import combinations, permutations
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from corpora import ROWS, build_workspace, questions
from retrieval import scores
from scipy.optimize import minimize

from explorer import Workspace
from explorer.query.retrieve import weights
from explorer.query.retrieve.chains import ChainSearch
from explorer.workspace.embedding import stored_embedder
from explorer.workspace.opening import open_store

# How many questions to take from each set, and its weight. Questions of one passage weigh about as much as the rest.
MIX = {
    "2wiki": (120, 0.6),
    "2wiki-untitled": (120, 0.6),
    "hotpotqa": (55, 0.8),
    "musique": (101, 1.6),
    "rubq": (300, 1.5),
    "cmrc": (150, 0.6),
    "xquad-ru-en": (150, 0.6),
}
TABLES = {"FIRST": weights.FIRST, "FOLLOWING": weights.FOLLOWING, "ENDING": weights.ENDING}
COLUMNS = [(table, name) for table, values in TABLES.items() for name in values]
# Every other signal may only count in a passage's favour. The floors stand for what the sets lack: questions of a word
# or two, answers in two sections of one document, and edges that a user added.
BOUNDS = {
    "match": (1, None),
    "about_settled_name": (-2, 0),
    "shares_asked_name": (-1, 0),
    "along_edge": (0.5, None),
}
LONGEST_CHAIN = 4
PENALTY = 3e-4


class Question(NamedTuple):
    """A path is the (choice, row) steps of one order of the gold passages."""

    corpus: str
    weight: float
    paths: list[tuple[tuple[int, int], ...]]


@dataclass
class Examples:
    """A choice is a matrix with a row for each option."""

    choices: list[np.ndarray] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def add(self, search: ChainSearch, gold: list[str], corpus: str, weight: float) -> None:
        pool, chosen = search.pool, {}
        for size in range(min(len(gold) + 1, LONGEST_CHAIN)):
            subsets = [part for part in combinations(gold, size) if all(id_ in pool.row_of for id_ in part)]
            chains = [tuple(sorted(pool.row_of[id_] for id_ in part)) for part in subsets]
            if size and chains:
                search.explore(chains)
            for part, chain in zip(subsets, chains, strict=True):
                options = [row for row in range(len(pool)) if row not in chain]
                matrix = _matrix(search, chain)[[*options, -1] if chain else options]
                places = {pool.ids[row]: place for place, row in enumerate(options)}
                chosen[frozenset(part)] = len(self.choices), places | {"end": len(options)}
                self.choices.append(matrix)
        paths = set()
        for order in permutations(gold):
            path = []
            for size, step in enumerate((*order, "end")[:LONGEST_CHAIN]):
                choice, places = chosen[frozenset(order[:size])]
                if step not in places:
                    break
                path.append((choice, places[step]))
            paths.add(tuple(path))
        if longest := max(map(len, paths)):
            self.questions.append(Question(corpus, weight, sorted(path for path in paths if len(path) == longest)))


def _matrix(search: ChainSearch, chain: tuple[int, ...]) -> np.ndarray:
    """A row for each passage of the pool, and a last one for the end of the chain."""
    matrix = np.zeros((len(search.pool) + 1, len(COLUMNS)), np.float32)
    table, signals = ("FOLLOWING", search.reading.following(chain)) if chain else ("FIRST", search.reading.first())
    for name in TABLES[table]:
        matrix[:-1, COLUMNS.index((table, name))] = signals[name]
    for name, value in search.reading.ending(chain).items() if chain else ():
        matrix[-1, COLUMNS.index(("ENDING", name))] = value
    return matrix


def collect(data: Path, work: Path) -> Examples:
    examples = Examples()
    for name, (count, weight) in MIX.items():
        store = open_store(str(build_workspace(data, ROWS[name], work)), create=False, kind=None)
        paths = {Path(document.path).stem: document.path for document in store.evidence.documents()}
        even = questions(data, ROWS[name])[::2]
        asked = even[:: max(1, len(even) // count)][:count]
        vectors = stored_embedder(store).embed([question for question, _ in asked])
        for index, ((question, stems), vector) in enumerate(zip(asked, vectors, strict=True)):
            # Of a file's passages, the one nearest to the question stands for it.
            files = store.evidence.load([paths[stem] for stem in stems])
            measured = [store.search.measure([p.id for p in file.passages], [], vector) for file in files]
            gold = [measures.ids[measures.cosines.argmax()] for measures in measured]
            also_without = index % 4 == 0 and not ROWS[name].questions
            for used, share in [(vector, 1), (None, 0.5)][: 1 + also_without]:
                search = ChainSearch(store, store.search.totals(), question, used)
                if len(search.pool):
                    examples.add(search, gold, ROWS[name].corpus, share * weight / len(asked))
        store.close()
    return examples


def fit(examples: Examples, *, without: str = "") -> np.ndarray:
    asked = [question for question in examples.questions if question.corpus != without]
    options = np.concatenate(examples.choices)
    starts = np.cumsum([0, *map(len, examples.choices)])[:-1]
    choice_of = np.repeat(np.arange(len(starts)), list(map(len, examples.choices)))
    paths = [(number, path) for number, question in enumerate(asked) for path in question.paths]
    question_of = np.array([question for question, _ in paths])
    steps, path_of = np.array([(starts[c] + row, i) for i, (_, path) in enumerate(paths) for c, row in path]).T
    shares = np.array([question.weight for question in asked])
    shares /= shares.sum()
    # The penalty on a weight follows the usual size of its signal.
    sizes = np.maximum((options[steps] ** 2).sum(axis=0) / np.maximum((options[steps] != 0).sum(axis=0), 1), 0.04)

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        logits = options @ values.astype(np.float32)
        logits -= np.maximum.reduceat(logits, starts)[choice_of]
        odds = np.exp(logits)
        sums = np.add.reduceat(odds, starts)
        path_chances = np.exp(np.bincount(path_of, logits[steps] - np.log(sums)[choice_of[steps]]))
        chances = np.bincount(question_of, path_chances) + 1e-9
        credit = (path_chances * (shares / chances)[question_of])[path_of]
        slopes = odds * (np.bincount(choice_of[steps], credit, len(starts)) / sums).astype(np.float32)[choice_of]
        np.subtract.at(slopes, steps, credit)
        return PENALTY * sizes @ values**2 - shares @ np.log(chances), slopes @ options + 2 * PENALTY * sizes * values

    bounds = [(None, None) if table == "ENDING" else BOUNDS.get(name, (0, None)) for table, name in COLUMNS]
    best = minimize(loss, np.zeros(len(COLUMNS)), jac=True, method="L-BFGS-B", bounds=bounds, options={"maxcor": 40})
    return best.x


def tables(values: np.ndarray) -> str:
    lines = dict.fromkeys(TABLES, "")
    for (table, name), value in zip(COLUMNS, values, strict=True):
        lines[table] += f'    "{name}": {value:.1f},\n'
    return "\n".join(f"{table} = {{\n{body}}}\n" for table, body in lines.items())


def print_held_out(examples: Examples, data: Path, work: Path) -> None:
    print("| Set | Measure | Hybrid, fitted without this corpus |\n|---|---|---|")
    fitted = {corpus: fit(examples, without=corpus) for corpus in {row.corpus for row in ROWS.values()}}
    for row in ROWS.values():
        # Ranking reads the tables at each query.
        for (table, name), value in zip(COLUMNS, fitted[row.corpus], strict=True):
            TABLES[table][name] = round(float(value), 1)
        with Workspace(build_workspace(data, row, work)) as workspace:
            recall = mean(scores(workspace, row, questions(data, row), "hybrid"))
        print(f"| {row.name} | {row.measure} | {recall:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds the question sets")
    parser.add_argument("--work", type=Path, help="keep the workspaces here for the next run")
    parser.add_argument("--hold-out", action="store_true", help="score each set with weights that never saw it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = options.work or Path(scratch)
        examples = collect(options.data, work)
        if options.hold_out:
            print_held_out(examples, options.data, work)
        else:
            print(tables(fit(examples)), end="")


if __name__ == "__main__":
    main()
