"""What the stores' snapshots share."""

import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


class Snapshots(threading.local):
    """Lets them nest, and keeps writes until they are over: a write would wait for its own thread's locks."""

    _waiting: list[Callable[[], object]] | None = None

    def run(self, isolate: Callable[[Callable[[], T]], T], work: Callable[[], T]) -> T:
        if self._waiting is not None:
            return work()
        waiting = self._waiting = []
        try:
            result = isolate(work)
        finally:
            self._waiting = None
        for action in waiting:
            action()
        return result

    def after(self, action: Callable[[], object]) -> None:
        if self._waiting is None:
            action()
        else:
            self._waiting.append(action)
