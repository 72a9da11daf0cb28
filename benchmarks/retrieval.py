"""Recall of each search mode on public question sets, as a Markdown table.

    python benchmarks/retrieval.py DATA [--rows 2wiki musique] [--modes hybrid] [--work DIR]

The weights of hybrid ranking were fitted on even-numbered questions, so the odd ones are also shown alone.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

from corpora import ROWS, Row, build_workspace, questions

from explorer import Workspace

MODES = ("keyword", "vector", "graph", "hybrid")
_HITS = 20


def scores(workspace: Workspace, row: Row, asked: list[tuple[str, set[str]]], mode: str) -> list[float]:
    """Recall is counted over files, since a long passage is stored as several."""
    kind, depth = row.measure.split("@")
    found = []
    for question, gold in asked:
        hits = workspace.search(question, mode=mode, k=_HITS).hits
        files = list(dict.fromkeys(Path(hit.passage.document).stem for hit in hits))[: int(depth)]
        share = len(gold.intersection(files)) / len(gold)
        found.append(100 * (share if kind == "recall" else share == 1))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds the question sets")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--modes", nargs="+", choices=MODES, default=MODES)
    parser.add_argument("--work", type=Path, help="keep the workspaces here for the next run")
    options = parser.parse_args()
    modes = [mode for mode in MODES if mode in options.modes]
    print(f"| Set | Measure | {' | '.join(modes)} | {modes[-1]}, odd questions |")
    print("|---" * (len(modes) + 3) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for row in map(ROWS.get, options.rows):
            with Workspace(build_workspace(options.data, row, options.work or Path(scratch))) as workspace:
                columns = [scores(workspace, row, questions(options.data, row), mode) for mode in modes]
            cells = (f"{mean(column):.1f}" for column in (*columns, columns[-1][1::2]))
            print(f"| {row.name} | {row.measure} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
