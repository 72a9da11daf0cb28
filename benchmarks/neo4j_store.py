"""Neo4j beside SQLite on 2wiki: recall, ingest time and query time, at its own size and at ten times that.

    python benchmarks/neo4j_store.py DATA [--rows ingest query recall query-later ingest-10x query-10x] [--work DIR]

It starts a throwaway server, or uses the one that NEO4J_URI names and leaves its workspaces there.
"""

import argparse
import json
import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from statistics import mean

from corpora import ROWS, build_workspace, questions, read_lines, write_folder
from retrieval import scores
from speed_tools import generate_vectors, ingest, multiplied, p95_ms

from explorer import Workspace

ROW = ROWS["2wiki"]
NAMES = ("ingest", "query", "recall", "query-later", "ingest-10x", "query-10x")
"""In the order they run: queries are timed before recall asks the same questions.

`query` meets a server that has answered nothing yet. `query-later` is on a new copy of the workspace in one that has,
as `query-10x` is.
"""
_WARM_UP_PASSAGES = 500


class Comparison:
    """Each measure returns SQLite's figure and then Neo4j's."""

    def __init__(self, data: Path, work: Path, scratch: Path, uri: str, most_questions: int | None) -> None:
        self.data, self.work, self.scratch, self.uri = data, work, scratch, uri
        self.passages = read_lines(data / ROW.corpus / "corpus.jsonl")
        self.asked = questions(data, ROW)[:most_questions]

    def recall(self) -> list[float]:
        return [mean(scores(workspace, ROW, self.asked, "hybrid")) for workspace in _each(self._embedded)]

    def ingest(self, times: int) -> list[float]:
        # A server in use has compiled its hot code; a new one would be timed doing that.
        warm_up = write_folder(self.passages[:_WARM_UP_PASSAGES], self.scratch / "warm-up")
        ingest(warm_up, self._new_address(), "--no-vectors")
        places = self.scratch / f"{times}.graph", self._new_address()
        return [ingest(self._folder(times), place, "--no-vectors").seconds for place in places]

    def measure(self, row: str) -> list[float]:
        return {
            "ingest": lambda: self.ingest(1),
            "query": lambda: self.query(self._embedded),
            "recall": self.recall,
            "query-later": lambda: self.query((self._local, self._copied(self._local))),
            "ingest-10x": lambda: self.ingest(10),
            "query-10x": lambda: self.query(self._with_generated_vectors(10)),
        }[row]()

    def query(self, places: tuple[Path, str]) -> list[float]:
        return [p95_ms(workspace.search, [question for question, _ in self.asked]) for workspace in _each(places)]

    @cached_property
    def _local(self) -> Path:
        return build_workspace(self.data, ROW, self.work)

    @cached_property
    def _embedded(self) -> tuple[Path, str]:
        return self._local, self._copied(self._local)

    def _with_generated_vectors(self, times: int) -> tuple[Path, str]:
        file = self.scratch / f"{times}.graph"
        if not file.exists():
            ingest(self._folder(times), file, "--no-vectors")
        generate_vectors(file, self._local)
        return file, self._copied(file)

    def _folder(self, times: int) -> Path:
        return write_folder(multiplied(self.passages, times * len(self.passages)), self.scratch / f"docs-{times}")

    def _copied(self, file: Path) -> str:
        with Workspace(file) as workspace:
            workspace.copy_to(address := self._new_address())
        return address

    def _new_address(self) -> str:
        return f"{self.uri}#benchmark-{secrets.token_hex(4)}"


def _each(places: tuple[Path, str]) -> Iterator[Workspace]:
    for place in places:
        with Workspace(place, create=False) as workspace:
            yield workspace


@contextmanager
def server() -> Iterator[str]:
    if uri := os.environ.get("NEO4J_URI"):
        yield uri
        return
    launcher = Path(__file__).parents[1] / "packaging/neo4j_server.py"
    with subprocess.Popen([sys.executable, launcher], stdout=subprocess.PIPE) as process:
        try:
            ready = json.loads(process.stdout.readline() or sys.exit(1))
            os.environ.update(NEO4J_USERNAME=ready["username"], NEO4J_PASSWORD=ready["password"])
            yield ready["uri"]
        finally:
            process.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds the question sets")
    parser.add_argument("--rows", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--work", type=Path, help="keep the embedded workspace here, as retrieval.py does")
    parser.add_argument("--questions", type=int, help="ask only the first so many")
    options = parser.parse_args()
    print("| Row | SQLite | Neo4j | Neo4j against SQLite |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as scratch, server() as uri:
        comparison = Comparison(options.data, options.work or Path(scratch), Path(scratch), uri, options.questions)
        for name in (name for name in NAMES if name in options.rows):
            kind, (local, remote) = name.partition("-")[0], comparison.measure(name)
            unit = {"recall": "%", "ingest": " s", "query": " ms"}[kind]
            against = f"{remote - local:+.1f} points" if kind == "recall" else f"{remote / local:.1f}×"
            print(f"| {name} | {local:.1f}{unit} | {remote:.1f}{unit} | {against} |", flush=True)


if __name__ == "__main__":
    main()
