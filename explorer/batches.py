"""Work in pieces of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches(items: Iterable[T], limit: int, size: Callable[[T], int] = lambda item: 1) -> Iterator[list[T]]:
    """Consecutive lists of items, each closed as soon as its sizes add up to the limit."""
    batch: list[T] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
