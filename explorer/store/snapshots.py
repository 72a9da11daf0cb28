"""Reads that see one revision, while others write."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

T = TypeVar("T")
P = ParamSpec("P")


def in_one_snapshot(method: Callable[Concatenate[Any, P], T]) -> Callable[Concatenate[Any, P], T]:
    """For a method that reads its object's `_store` more than once."""

    @wraps(method)
    def isolated(self: Any, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        result: T = self._store.snapshot(lambda: method(self, *arguments, **keywords))
        return result

    return isolated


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
