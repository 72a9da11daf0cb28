"""Timing of whole commands, the baselines, and generated folders for the scale rows."""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from explorer.batches import batches
from explorer.settings import DEFAULT_EMBEDDING_MODEL
from explorer.store.protocol import Record
from explorer.workspace.opening import open_store

_BARE_ENCODE = """
import json, sys, torch
from sentence_transformers import SentenceTransformer
model = SentenceTransformer(sys.argv[1], device="cpu", local_files_only=True, model_kwargs={"dtype": torch.float32})
model.encode(json.load(open(sys.argv[2], encoding="utf-8")))
"""
_BARE_PDF_TEXT = """
import pathlib, sys, pypdfium2
for file in pathlib.Path(sys.argv[1]).glob("*.pdf"):
    for page in pypdfium2.PdfDocument(file):
        page.get_textpage().get_text_range()
"""
CHECKOUT = Path(__file__).resolve().parents[1]
_CAPITALISED = re.compile(r"\b[A-Z][a-z]{3,}\b")
_SAMPLE_SECONDS = 0.2
_WARM_UP_QUESTIONS = 100


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int
    processor_seconds: float
    """0 on Windows."""

    def __str__(self) -> str:
        return (
            f"{self.seconds:.1f} s ({self.processor_seconds:.0f} s of processor time, {self.peak_bytes / 1e9:.2f} GB)"
        )


def run(*command: object, checkout: Path = CHECKOUT) -> Cost:
    """With that checkout's `explorer`. The peak is of the resident memory of the process and its children together."""
    started, spent, peak = time.perf_counter(), _spent_by_children(), 0
    # -P keeps the working folder, which may be another checkout, off the path.
    line, environment = [sys.executable, "-P", *map(str, command)], os.environ | {"PYTHONPATH": str(checkout)}
    with tempfile.TemporaryFile() as errors:
        process = psutil.Popen(line, env=environment, stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True))))
            with suppress(psutil.TimeoutExpired):
                process.wait(_SAMPLE_SECONDS)
        if process.wait() not in (0, 3):
            errors.seek(0)
            raise SystemExit(errors.read().decode(errors="replace")[-2000:])
    return Cost(time.perf_counter() - started, peak, _spent_by_children() - spent)


def _spent_by_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def ingest(folder: Path, workspace: Path, *flags: str, checkout: Path = CHECKOUT) -> Cost:
    return run("-m", "explorer", "ingest", folder, "-w", workspace, *flags, checkout=checkout)


def bare_pdf_text(folder: Path) -> float:
    """Seconds for pypdfium2 to give the text of every page."""
    return run("-c", _BARE_PDF_TEXT, folder).seconds


def bare_encode(workspace: Path) -> float:
    """B: seconds for sentence-transformers to load the model in float32 and encode the workspace's passages."""
    with closing(open_store(str(workspace), create=False, kind=None)) as store:
        files = store.evidence.load([document.path for document in store.evidence.documents()])
    listed = workspace.with_suffix(".json")
    listed.write_text(json.dumps([p.embedded_text for file in files for p in file.passages]), encoding="utf-8")
    return run("-c", _BARE_ENCODE, DEFAULT_EMBEDDING_MODEL, listed).seconds


def p95_ms(answer: Callable[[str], object], questions: Sequence[str]) -> float:
    """No timed question has been asked before."""
    times = []
    for question in questions:
        started = time.perf_counter()
        answer(question)
        times.append(time.perf_counter() - started)
    return 1000 * float(np.percentile(times[min(_WARM_UP_QUESTIONS, len(times) // 5) :], 95))


def multiplied(passages: list[dict], count: int) -> list[dict]:
    """The passages, and then copies in which every name is spelt anew, so that the graph grows with the text."""
    ordinary = {word for passage in passages for word in passage["text"].split() if word.islower()}

    def respelt(text: str, copy: int) -> str:
        def rename(match: re.Match[str]) -> str:
            word = match[0]
            if word.lower() in ordinary:
                return word
            return word[:2] + "bcdfgklmnprstvz"[copy % 15] + "aeiou"[copy // 15 % 5] + word[2:]

        return _CAPITALISED.sub(rename, text) if copy else text

    generated = []
    for index in range(count):
        copy, passage = index // len(passages), passages[index % len(passages)]
        generated.append({"id": f"{copy}/{passage['id']}"} | {f: respelt(passage[f], copy) for f in ("title", "text")})
    return generated


def generate_vectors(workspace: Path, real: Path, *, leave: int = 0) -> None:
    """Passages that `real` also has get their real vectors; all others but `leave` get noisy copies of those."""
    with closing(open_store(str(real), create=False, kind=None)) as store:
        files = store.evidence.load([document.path for document in store.evidence.documents()])
        known = store.search.vectors([passage.digest for file in files for passage in file.passages])
    models, noise, choose = list(known.values()), np.random.default_rng(0), random.Random(0).choice

    def generated() -> np.ndarray:
        vector = choose(models) + noise.normal(0, 0.02, len(models[0])).astype(np.float32)
        return vector / np.linalg.norm(vector)

    with closing(open_store(str(workspace), create=False, kind=None)) as store:
        store.records.put([Record("setting", "embedding_model", DEFAULT_EMBEDDING_MODEL)])
        for ids in batches(store.search.unembedded()[leave:], 2000):
            digests = [passage.digest for passage in store.evidence.passages(ids).values()]
            store.search.put_vectors({digest: known[digest] if digest in known else generated() for digest in digests})
