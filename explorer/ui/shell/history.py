"""Where the user has been, for Back and Forward."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

Place = TypeVar("Place")

_LONGEST = 60


class History(QObject, Generic[Place]):
    """`here` tells the present place, or None if it is not worth coming back to."""

    changed = Signal()

    def __init__(self, parent: QObject, here: Callable[[], Place | None], go_to: Callable[[Place], object]) -> None:
        super().__init__(parent)
        self._here, self._go_to = here, go_to
        self.behind: list[Place] = []
        self.ahead: list[Place] = []
        self._is_moving = False

    @contextmanager
    def step(self) -> Iterator[None]:
        """Whatever moves inside the block is one step."""
        before = None if self._is_moving else self._here()
        with self.unrecorded():
            yield
        if before is not None and before != self._here():
            self.behind, self.ahead = [*self.behind[-_LONGEST:], before], []
            self.changed.emit()

    @contextmanager
    def unrecorded(self) -> Iterator[None]:
        was_moving, self._is_moving = self._is_moving, True
        try:
            yield
        finally:
            self._is_moving = was_moving

    def back(self) -> None:
        self._move(self.behind, self.ahead)

    def forward(self) -> None:
        self._move(self.ahead, self.behind)

    def clear(self) -> None:
        self.behind, self.ahead = [], []
        self.changed.emit()

    def _move(self, source: list[Place], other: list[Place]) -> None:
        if source:
            if (here := self._here()) is not None:
                other.append(here)
            with self.unrecorded():
                self._go_to(source.pop())
            self.changed.emit()
