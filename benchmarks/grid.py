"""How often a cell of the review grid holds the labelled clause, and how long the grid takes, as Markdown tables.

    python benchmarks/grid.py DATA [--every-kind] [--work DIR]

DATA is as for `documents.py`, and has `cuad`. Each of its questions names a contract, and has a `kind` of clause. Here
the contract's name is cut off and every contract is asked: once in the set's own full wording, and once by the kind's
name alone. Only the five kinds below are asked, unless `--every-kind` is given. Times are processor seconds.

A label says that the clause is present or absent, and its cell is an answer, doubtful or blank. A clause is held if the
cell's quote shows it, by the rule of `documents.py`.
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

from documents import build_workspace, questions, shows

from explorer import Workspace

SHORT = {
    "governing law": "governing law?",
    "expiration date": "expiry?",
    "anti-assignment": "assignment?",
    "audit rights": "audit rights?",
    "cap on liability": "cap on liability?",
}
_ABSENT = "absent clause"


def full(row: dict) -> str:
    return row["question"].rpartition(": ")[2]


def tally(workspace: Workspace, labelled: list[tuple[str, dict]]) -> tuple[Counter, int, float]:
    """`labelled` has each label with the question to ask. Also gives the number of cells, and the time."""
    started = time.process_time()
    grid = workspace.grid.fill([question for question, _ in labelled])
    seconds, counts = time.process_time() - started, Counter()
    columns = {column.question: {Path(p).name: cell for p, cell in column.cells.items()} for column in grid.columns}
    for question, row in labelled:
        cell, label = columns[question][row["scope"]], "present" if row["gold"] else "absent"
        counts.update([label, f"{label} {cell.state}"])
        if cell.quote and any(shows(cell.quote, gold) for gold in row["gold"]):
            counts.update(["held", f"held {cell.state}"])
    return counts, len(grid.documents) * len(grid.columns), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds the sets")
    parser.add_argument("--every-kind", action="store_true")
    parser.add_argument("--work", type=Path, help="keep the workspace here for the next run")
    options = parser.parse_args()
    rows = questions(options.data, "cuad")
    kinds = {full(row): row["kind"] for row in rows if row["kind"] != _ABSENT}
    chosen = [(row, kinds.get(full(row))) for row in rows if options.every_kind or kinds.get(full(row)) in SHORT]
    wordings = {
        "full": [(full(row), row) for row, _ in chosen],
        # A kind that is only ever labelled absent has no name in the set.
        "short": [(SHORT.get(kind, f"{kind}?"), row) for row, kind in chosen if kind],
    }
    with (
        tempfile.TemporaryDirectory() as scratch,
        Workspace(build_workspace(options.data, "cuad", options.work or Path(scratch))) as workspace,
    ):
        workspace.search("Load the model before anything is timed.")
        started = time.process_time()
        for row in rows:
            workspace.search(row["question"])
        print(f"{len(rows)} searches: {time.process_time() - started:.1f} s\n")
        measures = ["present", "held", "held answer", "present answer", "present doubtful", "present blank"]
        measures += ["absent", "absent blank", "absent doubtful", "absent answer"]
        print(f"| Wording | Cells | Seconds | {' | '.join(measures)} |\n{'|---' * (len(measures) + 3)}|")
        for name, labelled in wordings.items():
            counts, cells, seconds = tally(workspace, labelled)
            print(f"| {name} | {cells} | {seconds:.1f} | {' | '.join(str(counts[each]) for each in measures)} |")


if __name__ == "__main__":
    main()
