"""Generated workspaces, and a meter of the event loop's stalls. As a script: FILE ENTITIES RELATIONS."""

import random
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Self

from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from explorer.model.evidence import form_id
from explorer.model.graph import Node, Relation
from explorer.store.sqlite import SqliteStore

_COMMUNITY = 100
_BETWEEN_COMMUNITIES = 0.1
_TYPES = ("person", "organization", "location", "concept")


def generate_workspace(file: Path, entities: int, relations: int) -> list[str]:
    """Communities of a hundred, with a tenth of the relations between them, and no documents. Returns the ids."""
    rng = random.Random(1)
    ids = [form_id(str(number), "") for number in range(entities)]
    nodes = [Node(id, f"Entity {n}", rng.choice(_TYPES), importance=rng.paretovariate(2)) for n, id in enumerate(ids)]
    pairs = set[tuple[str, str]]()
    while len(pairs) < relations:
        a = rng.randrange(entities)
        b = (
            rng.randrange(entities)
            if rng.random() < _BETWEEN_COMMUNITIES
            else a - a % _COMMUNITY + rng.randrange(_COMMUNITY)
        )
        if a != b:
            pairs.add((min(ids[a], ids[b]), max(ids[a], ids[b])))
    ties = [Relation(a, rng.choice(("related", "uses")), b, weight=rng.uniform(0.5, 3)) for a, b in sorted(pairs)]
    with closing(SqliteStore(file, create=True)) as store, store.writing():
        store.derivation.replace_nodes([], nodes, [])
        store.derivation.replace_relations(ids, ties)
    return ids


def wait_until(condition: Callable[[], object]) -> None:
    heartbeat = QTimer(interval=20)
    heartbeat.start()
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class StallMeter:
    """The longest gap between the ticks of a 2 ms timer, and the most CPU time that the UI thread used in one gap."""

    def __enter__(self) -> Self:
        self._last, self._longest = (time.perf_counter(), time.thread_time()), (0.0, 0.0)
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        return self

    def __exit__(self, *failure: object) -> None:
        self._tick()
        self._timer.stop()

    def __str__(self) -> str:
        return f"{self._longest[0] * 1000:.0f} ms ({self._longest[1] * 1000:.0f} ms of the UI thread's own work)"

    def _tick(self) -> None:
        now = time.perf_counter(), time.thread_time()
        self._longest = max(self._longest[0], now[0] - self._last[0]), max(self._longest[1], now[1] - self._last[1])
        self._last = now


if __name__ == "__main__":
    generate_workspace(Path(sys.argv[1]), *map(int, sys.argv[2:]))
