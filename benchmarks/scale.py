"""Queries, memory, `--watch` and the window on large workspaces. Run it on an idle machine.

    python benchmarks/scale.py DATA --work DIR [--rows build query recall memory watch window ingest]

The workspaces are `musique` amid GENERATED text and vectors (see scale_corpus.py). They are kept in DIR, which needs
7 GB, and a later run uses them again. `window` needs a display, real or Xvfb. `ingest` runs only if it is
named: it reads the large folder from scratch, which takes about 20 minutes of processor time.
"""

import argparse
import multiprocessing
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import cached_property
from pathlib import Path

import numpy as np
from corpora import ROWS, build_workspace, file_stem, questions, read_lines, write_folder
from retrieval import scores
from scale_corpus import grow
from speed_tools import ingest, p95_ms, run

from explorer import Workspace
from explorer.batches import batches
from explorer.ingest.pipeline import ANALYSIS_VERSION
from explorer.store.sqlite import SqliteStore

Lines = Iterator[tuple[str, str, str]]

ROW = ROWS["musique"]
ROW_NAMES = ("build", "query", "recall", "memory", "watch", "window")
FILES, FEW_FILES, PASSAGES = 50_000, 500, 500_000
CHANGES = 7
_NO_FACTS = "--no-learned-facts"
"""The fact model would first read all of the generated text."""
_OTHER_QUESTIONS = ROWS["hotpotqa"]


class Benchmark:
    """Each row yields (measure, result, what is behind it)."""

    def __init__(self, data: Path, work: Path) -> None:
        self._data, self._work = data, work
        self._real = read_lines(data / ROW.corpus / "corpus.jsonl")
        self._asked = questions(data, ROW)
        self._questions = [question for question, _ in (*questions(data, _OTHER_QUESTIONS), *self._asked)]

    @cached_property
    def _small(self) -> Path:
        file = self._work / ROW.workspace_name / "scored.graph"
        return file if file.exists() else build_workspace(self._data, ROW, self._work)

    def _grown(self, passages: int) -> Path:
        place = self._work / str(passages)
        # With stamps of another version, an ingest would read all of it again.
        if not (mark := place / f"complete-{ANALYSIS_VERSION}").exists():
            grow(self._real, self._small, place, FILES, passages)
            mark.touch()
        return place / "scored.graph"

    def build(self) -> Lines:
        file = self._grown(PASSAGES)
        with Workspace(file) as workspace:
            counts = workspace.graph.counts()
        size = (
            f"{counts.documents:,} files, {counts.passages:,} passages, {sum(counts.node_types.values()):,} nodes, "
            f"{sum(counts.relation_types.values()):,} relations, {file.stat().st_size / 1e9:.1f} GB"
        )
        yield "The large workspace", size, "generated"

    def ingest(self) -> Lines:
        with tempfile.TemporaryDirectory(dir=self._work) as scratch:
            cost = ingest(self._grown(PASSAGES).with_name("docs"), Path(scratch, "new.graph"), "--no-vectors")
        yield "Peak memory while its whole folder is read", f"{cost.peak_bytes / 1e9:.2f} GB", f"{cost.seconds:.0f} s"

    def query(self) -> Lines:
        times, firsts = [], []
        for file in (self._grown(PASSAGES), self._small):
            with Workspace(file) as workspace:
                firsts.append(_seconds(workspace.search, self._questions[0]))
                times.append(p95_ms(workspace.search, self._questions[1:]))
        yield (
            f"Query p95 at {PASSAGES:,} passages, against {len(self._real):,}",
            f"{times[0] / times[1]:.1f}×",
            f"{times[0]:.0f} ms; {times[1]:.0f} ms. The first question, which loads the index: {firsts[0]:.1f} s",
        )

    def recall(self) -> Lines:
        for name, file in (("real", self._small), ("generated", self._grown(PASSAGES))):
            with Workspace(file) as workspace:
                found = statistics.mean(scores(workspace, ROW, self._asked, "hybrid"))
                kept = kept_of_exact(file, workspace.embedder().embed(self._questions))
            yield f"The exact first ten that vector search keeps, {name}", f"{kept:.1%}", f"Hybrid recall@5 {found:.1f}"

    def memory(self) -> Lines:
        file, listed = self._grown(PASSAGES), self._work / "questions.txt"
        listed.write_text("\n".join(self._questions), encoding="utf-8")
        peaks = {"searching": run("-m", "explorer", "search", "--questions", listed, "-w", file, "--json").peak_bytes}
        # Each run makes the files differ again.
        for each in sorted(file.with_name("docs").glob("*/*.md"))[:100]:
            each.write_bytes(each.read_bytes().replace(b".\n", b". Amen.\n"))
        peaks["reading and embedding 100 files"] = ingest(file.with_name("docs"), file, _NO_FACTS).peak_bytes
        detail = "; ".join(f"{stage} {peak / 1e9:.2f} GB" for stage, peak in peaks.items())
        yield f"Peak memory at {PASSAGES:,} passages, all processes", f"{max(peaks.values()) / 1e9:.2f} GB", detail

    def watch(self) -> Lines:
        few = write_folder(self._real[:FEW_FILES], self._work / "few" / "docs").with_name("scored.graph")
        ingest(few.with_name("docs"), few, _NO_FACTS)
        base, seconds = self._until_searchable(few), self._until_searchable(self._grown(FILES))
        yield (
            f"`--watch`: one file changed among {FILES:,}, against among {FEW_FILES}",
            f"{statistics.median(seconds) / statistics.median(base):.1f}×",
            "; ".join(f"{statistics.median(own):.1f} s ({min(own):.1f} to {max(own):.1f})" for own in (seconds, base)),
        )

    def window(self) -> Lines:
        """In a new process, since this one holds what the other rows have loaded."""
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            yield from pool.submit(_window_lines, self._grown(PASSAGES), self._questions[-10:]).result()

    def _until_searchable(self, file: Path) -> list[float]:
        """From saving a real file until its ingest has ended and another process's hybrid search finds the change."""
        command = [sys.executable, "-u", "-m", "explorer", "ingest", "--watch", _NO_FACTS, "-w", file]
        times = []
        with (
            Workspace(file) as workspace,
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as watching,
        ):
            try:
                reports = (line for line in watching.stdout if line.startswith("Files:"))
                next(reports)
                workspace.search(self._questions[0])
                for number, passage in enumerate(self._real[: CHANGES + 1]):
                    changed = file.with_name("docs") / f"{file_stem(passage['id'])}.md"
                    time.sleep(2)
                    word, began = f"zq{time.time_ns():x}", time.perf_counter()
                    changed.write_text(f"# {passage['title']}\n\n{passage['text']} See {word}.", encoding="utf-8")
                    next(reports)
                    result = workspace.search(f"{word} {passage['title']}")
                    assert any(word in hit.passage.text for hit in result.hits) and not result.warnings
                    # The first change also loads the models.
                    times += [time.perf_counter() - began] * bool(number)
            finally:
                watching.terminate()
        return times


def _window_lines(file: Path, asked: list[str]) -> list[tuple[str, str, str]]:
    from scale_window import use_window

    return list(use_window(file, asked))


def kept_of_exact(file: Path, asked: np.ndarray) -> float:
    """The share of each question's ten nearest, by a scan of all the floats, that the store finds."""
    with closing(SqliteStore(file, untouched=True)) as store:
        best = np.full((len(asked), 10), -1, np.float32)
        for documents in batches(store.evidence.documents(), 1_000):
            ids = [id_ for own in store.search.passages_of([each.path for each in documents]).values() for id_ in own]
            digests = [passage.digest for passage in store.evidence.passages(ids).values()]
            vectors = store.search.vectors(digests)
            cosines = asked @ np.stack([vectors[digest] for digest in digests]).T
            best = np.partition(np.hstack([best, cosines]), -10)[:, -10:]
        found = np.array([list(store.search.nearest(vector, 10).values()) for vector in asked])
    return float((found >= best.min(axis=1, keepdims=True) - 1e-6).mean())


def _seconds(call, *arguments) -> float:
    began = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--rows", nargs="+", choices=(*ROW_NAMES, "ingest"), default=ROW_NAMES)
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}\n")
    print("| Measure | Result | Behind it |\n|---|---|---|", flush=True)
    benchmark = Benchmark(options.data, options.work.resolve())
    for name in options.rows:
        for line in getattr(benchmark, name)():
            print(f"| {' | '.join(line)} |", flush=True)


if __name__ == "__main__":
    main()
