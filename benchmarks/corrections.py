"""The cost of one correction as the journal grows tenfold.

    python benchmarks/corrections.py

The folder is generated: 1,200 sentences in which one invented firm owns another.
"""

import random
import statistics
import tempfile
import time
from itertools import product
from pathlib import Path

from explorer import Workspace

LENGTHS = (100, 1_000)
TIMED = 50


def write_folder(folder: Path) -> None:
    firms = [f"{a}a{b}o{c}u{d} Ltd".title() for a, b, c, d in product("bdfklnprt", repeat=4) if a != b != c != d]
    random.Random(1).shuffle(firms)
    for start in range(0, 2_400, 20):
        sentences = (f"{firms[index]} owns {firms[index + 1]}." for index in range(start, start + 20, 2))
        (folder / f"{start}.txt").write_text("\n\n".join(sentences))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, Workspace(Path(scratch, "w.graph")) as workspace:
        write_folder(Path(scratch))
        workspace.ingest(scratch, vectors=False)
        edits = workspace.edits
        ids = iter(sorted(node.id for node in workspace.graph.top_nodes(10_000, roles=["entity"])))
        kinds = [
            lambda number: edits.merge(next(ids), next(ids)),
            lambda number: edits.relate(next(ids), "owns", next(ids)),
            lambda number: edits.tag(next(ids), f"tag {number % 7}"),
            lambda number: edits.rename(next(ids), f"Firm {number}"),
            lambda number: edits.note(next(ids), "Seen."),
        ]
        seconds = []
        for number in range(1, max(LENGTHS) + 1):
            started = time.process_time()
            kinds[number % len(kinds)](number)
            seconds.append(time.process_time() - started)
            if number in LENGTHS:
                print(f"{number:,} corrections: {1000 * statistics.mean(seconds[-TIMED:]):.1f} ms of CPU for one")


if __name__ == "__main__":
    main()
