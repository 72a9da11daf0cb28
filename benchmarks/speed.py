"""Ingest time, query time and memory, as ratios within one run. Run it on an idle machine.

    python benchmarks/speed.py DATA [--release CHECKOUT] [--rows graph vectors] [--work DIR]

DATA holds the `2wiki` question set, the `qa-handbook` folder and `documents/financebench`. CHECKOUT is one of an
earlier release, which is run with the same packages. B is the time that bare sentence-transformers takes to load the
same model in float32 and encode the same passages. The rows from `scale` on use generated text.
"""

import argparse
import os
import platform
import re
import tempfile
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from pathlib import Path

import numpy as np
from corpora import ROWS, questions, read_lines, write_folder
from speed_growth import correction_seconds, export_seconds
from speed_tools import CHECKOUT, Cost, bare_encode, bare_pdf_text, generate_vectors, ingest, multiplied, p95_ms, run

from explorer import Workspace
from explorer.llm.embeddings import LocalEmbedder
from explorer.settings import DEFAULT_EMBEDDING_MODEL
from explorer.workspace.opening import open_store

Lines = Iterator[tuple[str, str, str]]

ROW_NAMES = (
    *("graph", "vectors", "learned", "bare", "handbook", "pdf", "query"),
    *("scale", "export", "corrections", "text", "memory"),
)
AGAINST_RELEASE = {"graph", "vectors"}
MEMORY_PASSAGES = 100_000
REALLY_EMBEDDED = 1_000
RULES_ALONE = "--no-learned-facts"


class Benchmark:
    """Each row yields (measure, result, the times behind it)."""

    def __init__(self, data: Path, work: Path, release: Path, megabytes: float) -> None:
        self._data, self._work, self._release, self._megabytes = data, work, release, megabytes
        self._passages = read_lines(data / "2wiki" / "corpus.jsonl")
        self._questions = [question for question, _ in questions(data, ROWS["2wiki"])]
        self._whole = work / "whole.graph"

    @cached_property
    def _folder(self) -> Path:
        return write_folder(self._passages, self._work / "2wiki")

    @cached_property
    def _graph_cost(self) -> Cost:
        return ingest(self._folder, self._work / "graph.graph", "--no-vectors")

    @cached_property
    def _whole_cost(self) -> Cost:
        return ingest(self._folder, self._whole, RULES_ALONE)

    @cached_property
    def _query_ms(self) -> float:
        return self._hybrid_ms(self._embedded())

    def _embedded(self) -> Path:
        assert self._whole_cost
        return self._whole

    def _hybrid_ms(self, file: Path) -> float:
        with Workspace(file) as workspace:
            return p95_ms(workspace.search, self._questions)

    def _generated(self, name: str, count: int) -> tuple[Path, Path]:
        return write_folder(multiplied(self._passages, count), self._work / name), self._work / f"{name}.graph"

    def graph(self) -> Lines:
        before = ingest(self._folder, self._work / "released.graph", "--no-vectors", checkout=self._release)
        yield _compared("Graph ready, `2wiki`, against the release", self._graph_cost, before)

    def vectors(self) -> Lines:
        before = ingest(self._folder, self._work / "released-whole.graph", checkout=self._release)
        yield _compared("Graph and vectors, against the release", self._whole_cost, before)

    def learned(self) -> Lines:
        cost = ingest(self._folder, self._work / "learned.graph", "--learned-facts")
        yield _compared("With learned facts too, against graph and vectors", cost, self._whole_cost)

    def bare(self) -> Lines:
        times = {
            "Graph ready, `2wiki`": self._graph_cost.seconds,
            "Graph and vectors": self._whole_cost.seconds,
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

    def pdf(self) -> Lines:
        folder, file = self._data / "documents" / "financebench" / "docs", self._work / "pdf.graph"
        graph, vectors = ingest(folder, file, "--no-vectors", RULES_ALONE).seconds, ingest(folder, file).seconds
        text, encoding = bare_pdf_text(folder), bare_encode(file)
        for stage, seconds in (("graph ready", graph), ("graph and vectors", graph + vectors)):
            measure = f"The PDFs of `financebench`, {stage}, against pypdfium2's bare text plus B"
            detail = f"{seconds:.0f} s; bare text {text:.0f} s, B = {encoding:.0f} s"
            yield measure, f"{seconds / (text + encoding):.2f}×", detail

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
        cost = ingest(folder, file, "--no-vectors")
        yield _compared("Ten times the passages, graph ready", cost, self._graph_cost)

    def export(self) -> Lines:
        few, many = (export_seconds(self._work, names) for names in (600, 6_000))
        worst = max(many[format] / few[format] for format in few)
        detail = "; ".join(f"{format} {many[format]:.2f} s, {few[format]:.2f} s" for format in few)
        yield "Export, with ten times the names in one document (600 to 6,000), at worst", f"{worst:.1f}×", detail

    def corrections(self) -> Lines:
        few, many = correction_seconds(self._work, (300, 3_000))
        measure = "One correction, with ten times the journal (300 to 3,000)"
        yield measure, f"{many / few:.1f}×", f"{1000 * many:.1f} ms; {1000 * few:.1f} ms"

    def text(self) -> Lines:
        """It is as thick with names as an encyclopedia, and they are new to the end."""
        size, file, workspace = int(self._megabytes * 1e6), self._work / "long.txt", self._work / "long.graph"
        copies = size // sum(len(passage["text"]) for passage in self._passages) + 1
        paragraphs = (passage["text"] for passage in multiplied(self._passages, copies * len(self._passages)))
        file.write_bytes("\n\n".join(paragraphs).encode()[:size].rpartition(b"\n\n")[0])
        cost = ingest(file, workspace, "--no-vectors")
        with closing(open_store(str(workspace), create=False, kind=None)) as store:
            problems = [document.reason for document in store.evidence.documents() if document.is_problem]
        result = problems[0] if problems else f"{cost.peak_bytes / 1e9:.2f} GB"
        yield f"Peak memory for a {self._megabytes:g} MB text file, all processes", result, str(cost)

    def memory(self) -> Lines:
        folder, file = self._generated("large", MEMORY_PASSAGES)
        peaks = {"reading": ingest(folder, file, "--no-vectors").peak_bytes}
        generate_vectors(file, self._embedded(), leave=REALLY_EMBEDDED)
        peaks["embedding"] = ingest(folder, file, RULES_ALONE).peak_bytes
        listed = self._work / "questions.txt"
        listed.write_text("\n".join(self._questions), encoding="utf-8")
        peaks["searching"] = run("-m", "explorer", "search", "--questions", listed, "-w", file, "--json").peak_bytes
        detail = "; ".join(f"{stage} {peak / 1e9:.2f} GB" for stage, peak in peaks.items())
        yield f"Peak memory at {MEMORY_PASSAGES:,} files, all processes", f"{max(peaks.values()) / 1e9:.2f} GB", detail


def _compared(measure: str, cost: Cost, base: Cost) -> tuple[str, str, str]:
    return measure, f"{cost.seconds / base.seconds:.2f}×", f"{cost}; {base}"


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", listing.read_text()) if listing.exists() else None
    return named[1] if named else platform.processor()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", nargs="+", choices=ROW_NAMES, default=ROW_NAMES)
    parser.add_argument("--work", type=Path, help="where to make the temporary folder, which needs 3 GB")
    parser.add_argument("--release", type=Path, help="the checkout that `graph` and `vectors` are measured against")
    parser.add_argument("--megabytes", type=float, default=50, help="of the file in the row `text`")
    options = parser.parse_args()
    release = (options.release or CHECKOUT).resolve()
    if AGAINST_RELEASE.intersection(options.rows) and not (options.release and (release / "explorer").is_dir()):
        parser.error("The rows `graph` and `vectors` need --release, the folder of a checkout.")
    for checkout in {CHECKOUT, release}:
        run("-m", "compileall", "-q", checkout / "explorer")  # Compiling is not timed, nor is the download.
    LocalEmbedder(DEFAULT_EMBEDDING_MODEL).load()
    print(f"{os.cpu_count()} cores of {_processor()}, {platform.platform()}, Python {platform.python_version()}\n")
    print("| Measure | Result | Behind it |\n|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory(dir=options.work) as work:
        benchmark = Benchmark(options.data, Path(work), release, options.megabytes)
        for name in options.rows:
            for line in getattr(benchmark, name)():
                print(f"| {' | '.join(line)} |", flush=True)


if __name__ == "__main__":
    main()
