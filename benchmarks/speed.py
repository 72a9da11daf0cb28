"""Ingest time, query time and memory, as ratios within one run. Run it on an idle machine.

    python benchmarks/speed.py DATA [--rows ingest query] [--work DIR]

DATA holds the `2wiki` question set and the `qa-handbook` folder. B is the time that bare sentence-transformers takes to
load the same model in float32 and encode the same passages. The scale and memory rows use generated text and vectors.
"""

import argparse
import os
import platform
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
from corpora import ROWS, questions, read_lines, write_folder
from speed_tools import bare_encode, generate_vectors, ingest, multiplied, p95_ms, run

from explorer import Workspace
from explorer.llm.embeddings import LocalEmbedder
from explorer.settings import DEFAULT_EMBEDDING_MODEL

Lines = Iterator[tuple[str, str, str]]

ROW_NAMES = ("ingest", "handbook", "query", "scale", "memory")
MEMORY_PASSAGES = 100_000
REALLY_EMBEDDED = 1_000


class Benchmark:
    """Each row yields (measure, result, the times behind it)."""

    def __init__(self, data: Path, work: Path) -> None:
        self._data, self._work = data, work
        self._passages = read_lines(data / "2wiki" / "corpus.jsonl")
        self._questions = [question for question, _ in questions(data, ROWS["2wiki"])]
        self._folder = write_folder(self._passages, work / "2wiki")
        self._whole = work / "whole.graph"

    @cached_property
    def _graph_seconds(self) -> float:
        return ingest(self._folder, self._work / "graph.graph", "--no-vectors").seconds

    @cached_property
    def _whole_seconds(self) -> float:
        return ingest(self._folder, self._whole).seconds

    @cached_property
    def _query_ms(self) -> float:
        return self._hybrid_ms(self._embedded())

    def _embedded(self) -> Path:
        assert self._whole_seconds
        return self._whole

    def _hybrid_ms(self, file: Path) -> float:
        with Workspace(file) as workspace:
            return p95_ms(workspace.search, self._questions)

    def _generated(self, name: str, count: int) -> tuple[Path, Path]:
        return write_folder(multiplied(self._passages, count), self._work / name), self._work / f"{name}.graph"

    def ingest(self) -> Lines:
        times = {
            "`ingest --no-vectors` of `2wiki`": self._graph_seconds,
            "Whole ingest of `2wiki`": self._whole_seconds,
            "Ingest again with nothing changed": ingest(self._folder, self._whole).seconds,
        }
        baseline = bare_encode(self._whole)
        for measure, seconds in times.items():
            yield measure, f"{seconds / baseline:.3f} B", f"{seconds:.1f} s; B = {baseline:.0f} s"

    def handbook(self) -> Lines:
        file = self._work / "handbook.graph"
        seconds, baseline = ingest(self._data / "qa-handbook", file, "--no-vectors").seconds, bare_encode(file)
        measure = "`ingest --no-vectors` of `qa-handbook`"
        yield measure, f"{seconds / baseline:.3f} B", f"{seconds:.1f} s; B = {baseline:.0f} s"

    def query(self) -> Lines:
        hybrid, own = self._query_ms, LocalEmbedder(DEFAULT_EMBEDDING_MODEL)
        matrix = np.random.default_rng(0).random((len(self._passages), own.embed(["size"]).shape[1]), np.float32)
        fast = p95_ms(lambda question: np.argpartition(matrix @ own.embed([question])[0], -10), self._questions)

        import torch
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(
            DEFAULT_EMBEDDING_MODEL, device="cpu", local_files_only=True, model_kwargs={"dtype": torch.float32}
        )
        # NumPy's threads would fight torch's and flatter us, so torch does this scan itself.
        rows = torch.from_numpy(matrix)
        bare = p95_ms(
            lambda question: (rows @ model.encode(question, convert_to_tensor=True)).topk(10), self._questions
        )
        for embedder, baseline in (("bare sentence-transformers", bare), ("our 8-bit embedder", fast)):
            measure = f"Warm hybrid query, p95, against {embedder} and one flat scan"
            yield measure, f"{hybrid / baseline:.1f}×", f"{hybrid:.1f} ms; {baseline:.1f} ms"

    def scale(self) -> Lines:
        folder, file = self._generated("tenfold", 10 * len(self._passages))
        seconds, base = ingest(folder, file, "--no-vectors").seconds, self._graph_seconds
        yield (
            "Ten times the passages: ingest without vectors",
            f"{seconds / base:.1f}×",
            f"{seconds:.0f} s; {base:.1f} s",
        )
        generate_vectors(file, self._embedded())
        ms, base = self._hybrid_ms(file), self._query_ms
        yield "Ten times the passages: query p95", f"{ms / base:.1f}×", f"{ms:.1f} ms; {base:.1f} ms"

    def memory(self) -> Lines:
        folder, file = self._generated("large", MEMORY_PASSAGES)
        peaks = {"reading": ingest(folder, file, "--no-vectors").peak_bytes}
        generate_vectors(file, self._embedded(), leave=REALLY_EMBEDDED)
        peaks["embedding"] = ingest(folder, file).peak_bytes
        listed = self._work / "questions.txt"
        listed.write_text("\n".join(self._questions), encoding="utf-8")
        peaks["searching"] = run("-m", "explorer", "search", "--questions", listed, "-w", file, "--json").peak_bytes
        detail = "; ".join(f"{stage} {peak / 1e9:.2f} GB" for stage, peak in peaks.items())
        yield f"Peak memory at {MEMORY_PASSAGES:,} files, all processes", f"{max(peaks.values()) / 1e9:.2f} GB", detail


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", nargs="+", choices=ROW_NAMES, default=ROW_NAMES)
    parser.add_argument("--work", type=Path, help="where to make the temporary folder, which needs 3 GB")
    options = parser.parse_args()
    LocalEmbedder(DEFAULT_EMBEDDING_MODEL).load()  # The download is not timed.
    print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}\n")
    print("| Measure | Result | Behind it |\n|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory(dir=options.work) as work:
        benchmark = Benchmark(options.data, Path(work))
        for name in options.rows:
            for line in getattr(benchmark, name)():
                print(f"| {' | '.join(line)} |", flush=True)


if __name__ == "__main__":
    main()
