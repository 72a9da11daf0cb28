"""How long work reports, and how it is stopped."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Progress:
    """`stage` is a fixed word such as scan, read, graph, model, vectors or facts. `total` is 0 while unknown."""

    stage: str
    done: int = 0
    total: int = 0
    detail: str = ""


Report = Callable[[Progress], None]
"""Called about once a second or more often. It may raise `Cancelled` to stop the work."""


def silent(progress: Progress) -> None:
    """The report of a caller that does not watch."""
