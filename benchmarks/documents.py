"""How often search finds the page and the sentence in folders of real documents, as a Markdown table.

    python benchmarks/documents.py DATA [--sets cuad stard] [--modes keyword hybrid] [--work DIR]

Each folder of DATA with `docs/` and `questions.jsonl` is a set. A question has `gold`, a list of its evidence: each a
`document` with a `page`, a `quote` or neither. An empty list means that the documents do not answer it.
"""

import argparse
import re
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from statistics import mean, quantiles

from corpora import read_lines

from explorer import Workspace
from explorer.model.evidence import Passage
from explorer.model.graph import Quote

MEASURES = ("evidence@1", "evidence@5", "answer@1", "wrongly refused", "rightly refused", "p95, ms")
_GRAM, _WHOLE_CLAUSE = 12, 80


def sets_in(data: Path) -> list[str]:
    return sorted(file.parent.name for file in data.glob("*/questions.jsonl") if (file.parent / "docs").is_dir())


def questions(data: Path, name: str) -> list[dict]:
    return [
        row | {"question": " ".join(row["question"].split())} for row in read_lines(data / name / "questions.jsonl")
    ]


def build_workspace(data: Path, name: str, work: Path) -> Path:
    """A workspace that an earlier run left is used as it is."""
    file = work / name / "scored.graph"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        with Workspace(file) as workspace:
            workspace.ingest(data / name / "docs")
    return file


@lru_cache(maxsize=20_000)
def _grams(text: str) -> frozenset[str]:
    letters = "".join(re.findall(r"[^\W_]", text)).casefold()
    return frozenset(letters[at : at + _GRAM] for at in range(max(1, len(letters) - _GRAM + 1)))


def shows(found: Passage | Quote, gold: dict) -> bool:
    """Whether it is on the gold page; or else holds half of the gold quote, or is itself half made of it."""
    if Path(found.document).name != Path(gold["document"]).name:
        return False
    if "page" in gold or "quote" not in gold:
        return found.page == gold.get("page", found.page)
    own, quoted = _grams(found.text), _grams(gold["quote"])
    return len(own & quoted) >= min(len(quoted), max(len(own), _WHOLE_CLAUSE)) / 2


def evidence(found: Sequence[Passage], gold: list[dict], k: int) -> float:
    """The share of the gold files whose evidence is among the first `k`."""
    shown = {each["document"] for each in gold if any(shows(passage, each) for passage in found[:k])}
    return len(shown) / min(k, len({each["document"] for each in gold}))


def measured(workspace: Workspace, asked: list[dict], mode: str = "hybrid") -> list[str]:
    """A cell for each of `MEASURES`."""
    values, times = defaultdict(list), []
    for row in asked:
        result, gold = workspace.search(row["question"], mode=mode), row["gold"]
        times.append(result.elapsed_ms)
        values["wrongly refused" if gold else "rightly refused"].append(not result.answers)
        if gold:
            for k in (1, 5):
                values[f"evidence@{k}"].append(evidence([hit.passage for hit in result.hits], gold, k))
            values["answer@1"].append(any(shows(answer, each) for answer in result.answers[:1] for each in gold))
    shares = [f"{100 * mean(values[name]):.1f}" if values[name] else "" for name in MEASURES[:-1]]
    return [*shares, f"{quantiles(times[1:], n=20)[-1]:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds the sets")
    parser.add_argument("--sets", nargs="+")
    parser.add_argument("--modes", nargs="+", choices=("keyword", "vector", "hybrid"), default=["hybrid"])
    parser.add_argument("--work", type=Path, help="keep the workspaces here for the next run")
    options = parser.parse_args()
    print(f"| Set | Mode | {' | '.join(MEASURES)} |\n{'|---' * (len(MEASURES) + 2)}|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.sets or sets_in(options.data):
            with Workspace(build_workspace(options.data, name, options.work or Path(scratch))) as workspace:
                for mode in options.modes:
                    cells = measured(workspace, questions(options.data, name), mode)
                    print(f"| {name} | {mode} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
