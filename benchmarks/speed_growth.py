"""What an export and a correction cost as a workspace grows. The folders are generated: invented firms own others."""

import random
import statistics
import time
from collections.abc import Callable, Collection
from functools import partial
from itertools import product
from pathlib import Path

from explorer import Workspace
from explorer.batches import batches
from explorer.export.formats import FORMATS

_TIMED_CORRECTIONS = 50


def _workspace(folder: Path, names: int, names_in_a_file: int) -> Workspace:
    firms = [f"{a}a{b}o{c}u{d} Ltd".title() for a, b, c, d in product("bdfklmnprtz", repeat=4) if a != b != c != d]
    random.Random(1).shuffle(firms)
    folder.mkdir()
    for number, own in enumerate(batches(firms[:names], names_in_a_file)):
        sentences = (f"{owner} owns {owned}." for owner, owned in batches(own, 2))
        (folder / f"{number}.txt").write_text("\n\n".join(sentences), encoding="utf-8")
    workspace = Workspace(folder.with_suffix(".graph"))
    workspace.ingest(folder, vectors=False)
    return workspace


def _processor_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def export_seconds(work: Path, names: int) -> dict[str, float]:
    """By format, the better of two exports of one document with that many names. One of them is withheld."""
    with _workspace(work / f"names-{names}", names, names) as workspace:
        hidden = [workspace.graph.top_nodes(1, roles=["entity"])[0].id]
        seconds = {}
        for format in FORMATS:
            exports = (partial(workspace.export, work / f"{names}-{n}.{format}", format, hidden=hidden) for n in (1, 2))
            seconds[format] = min(map(_processor_seconds, exports))
        return seconds


def correction_seconds(work: Path, lengths: Collection[int]) -> list[float]:
    """The mean for one correction as the journal reaches each length."""
    with _workspace(work / "corrected", 2 * max(lengths), 20) as workspace:
        edits = workspace.edits
        ids = iter(sorted(node.id for node in workspace.graph.top_nodes(2 * max(lengths), roles=["entity"])))
        kinds = [
            lambda number: edits.merge(next(ids), next(ids)),
            lambda number: edits.relate(next(ids), "owns", next(ids)),
            lambda number: edits.tag(next(ids), f"tag {number % 7}"),
            lambda number: edits.rename(next(ids), f"Firm {number}"),
            lambda number: edits.note(next(ids), "Seen."),
        ]
        seconds = [_processor_seconds(partial(kinds[number % len(kinds)], number)) for number in range(max(lengths))]
    return [statistics.mean(seconds[length - _TIMED_CORRECTIONS : length]) for length in lengths]
